//! The [`Format`] trait, which is all that the pipeline knows of a file format, and the types that
//! pass through the trait.
//!
//! An input is cut into *batches* of whole records. A format says where a batch may end, finds the
//! messages in a batch, and writes a changed message back. A message's *source* is its bytes as the
//! input has them, and its *text* is what the source stands for without its escapes.

use std::borrow::Cow;
use std::ops::Range;

use super::change::Change;
use super::found::{Found, Record};
use super::lines::line_at;
use super::splice::SpliceError;
use crate::base::{Buffer, Message, Quoting};

/// How much of an input is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// The bytes reach to the end of the input.
    All,
    /// The bytes are as many as may be held at once.
    Most,
    /// More bytes can be had for the asking.
    Some,
    /// The bytes are what has arrived of a live feed. Waiting for more delays the answer.
    Live,
}

/// A place where an input may be cut into batches.
pub struct Cut {
    /// The number of bytes before the place.
    pub len: usize,
    /// The messages in those bytes, if the format had to find them in order to find the place.
    pub found: Option<Box<Found>>,
}

/// What a stretch of input is that has no place to cut it, and is too long to hold.
pub enum Overlong {
    /// A message, whose text starts at this offset.
    Message(usize),
    /// A record that cannot be read in parts, for this reason.
    Refused(&'static str),
    /// Bytes with no open message at this offset, where they can be cut after all.
    Cut(usize),
}

/// The end of a message that is too long to hold.
pub struct Ending {
    /// The end of the message's text.
    pub text: usize,
    /// The start of what follows the message.
    pub next: usize,
    /// Whether the message ends as its format asks.
    pub closed: bool,
}

impl Ending {
    /// The ending of a message whose terminator lies at `terminator`.
    pub fn at(terminator: Range<usize>) -> Self {
        Self { text: terminator.start, next: terminator.end, closed: true }
    }
}

/// What becomes of the bytes around the messages in plain text output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// The bytes are kept.
    Kept,
    /// The bytes are kept, and are known to be only line ends.
    LineEnds,
    /// The bytes are dropped, and each message ends with a line feed.
    Dropped,
}

/// One message of a batch.
#[derive(Clone, Copy)]
pub struct MessageRef<'a> {
    /// The bytes of the whole batch.
    pub bytes: &'a [u8],
    pub found: &'a Found,
    /// The number of the message in the batch.
    pub index: usize,
}

impl<'a> MessageRef<'a> {
    #[inline]
    pub fn message(&self) -> Message {
        self.found.messages[self.index]
    }

    /// The message as the input has it, with all of its escapes.
    #[inline]
    pub fn source(&self) -> &'a [u8] {
        &self.bytes[self.message().range()]
    }
}

/// A value that `--annotate` adds to a record.
pub enum Annotation {
    /// A number that is already formatted, and needs no quotes.
    Number(String),
    Text(String),
    Ranges(Vec<Range<usize>>),
}

/// Gives an annotation, from the number of a message in its batch and a suffix such as `_shift`.
pub type Values<'a> = &'a mut dyn FnMut(usize, &str) -> Annotation;

/// Bytes to put into a record.
pub struct Insertion {
    /// The offset in the batch, which is not inside a message.
    pub at: usize,
    pub bytes: Buffer,
}

/// How one input is laid out. An input is cut into batches in order, and the batches are then split
/// and written in parallel.
pub trait Format: Send + Sync {
    /// A boundary between records, where `bytes` may be cut: one soon after `from`, or the very
    /// first if `from` is 0. `bytes` start at a boundary. In a live feed a record ends as early as
    /// it can.
    fn boundary(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<usize>;

    /// Where the next batch ends: soon after `from`, or at the last boundary if the input is live.
    /// If no more bytes can be held and none follows `from`, the last boundary is taken too.
    fn cut(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<Cut> {
        let last_boundary = |from: usize| {
            let next = |&at: &usize| self.boundary(&bytes[at..], 0, sight).map(|len| at + len);
            std::iter::successors(self.boundary(bytes, from, sight), next).last()
        };
        let len = match sight {
            Sight::Live => last_boundary(from),
            Sight::Most => self.boundary(bytes, from, sight).or_else(|| last_boundary(0)),
            Sight::Some | Sight::All => self.boundary(bytes, from, sight),
        };
        len.map(|len| Cut { len, found: None })
    }

    /// How to treat `bytes`, which have no boundary and are as many as may be held.
    fn overlong(&self, _bytes: &[u8]) -> Overlong {
        Overlong::Message(0)
    }

    /// Where an overlong record ends, if that is within `bytes`, which start inside the record.
    fn ending(&self, bytes: &[u8], at_end: bool) -> Option<Ending> {
        line_at(bytes, 0, at_end).map(|line| Ending::at(line.text.end..line.next))
    }

    /// Adds the messages of a batch to `found`.
    fn split(&self, bytes: &[u8], found: &mut Found);

    /// Adds the messages that stand before the first record, such as a table's title, to `found`.
    fn split_preamble(&self, _bytes: &[u8], _found: &mut Found) {}

    /// Appends the text that a message stands for.
    fn read(&self, place: MessageRef, text: &mut Buffer) {
        text.push(place.source());
    }

    /// The text that a message stands for. The text is put into `scratch` if it differs from the
    /// source.
    fn text<'a>(&self, place: MessageRef<'a>, scratch: &'a mut Buffer) -> &'a [u8] {
        match place.message().quoting {
            Quoting::None => return place.source(),
            Quoting::Null => return b"",
            _ => {}
        }
        scratch.truncate(0);
        self.read(place, scratch);
        scratch
    }

    /// Appends the source of a message, with `change` made to its text.
    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError>;

    /// What becomes of the bytes around the messages when they are decoded.
    fn frame(&self) -> Frame {
        Frame::Kept
    }

    /// Whether a selected message is shown as its bare text, in place of its record. A format says
    /// so if its records make no sense on their own. `has_places` tells whether the output puts a
    /// file name before each message.
    fn lists_texts(&self, _has_places: bool) -> bool {
        false
    }

    /// Whether a selected record needs a line end after it, because it has none of its own.
    fn has_unended_records(&self) -> bool {
        false
    }

    /// Whether each message is a whole file, with no line end of the format's own after it.
    fn is_one_message(&self) -> bool {
        false
    }

    /// Whether the messages lie inside a syntax. A record can then be malformed, and a colour code
    /// in the output would break the syntax.
    fn has_syntax(&self) -> bool {
        false
    }

    /// Whether consecutive lines may be one message, as Base64 that is folded into lines is.
    fn may_have_folds(&self) -> bool {
        false
    }

    /// What reports call the column or path of a message, if the input has several.
    fn field_name<'a>(&'a self, _place: MessageRef<'a>) -> Option<Cow<'a, str>> {
        None
    }

    /// What `--annotate` adds to the bytes before the first record.
    fn annotate_preamble(&self, _bytes: &[u8]) -> Option<Insertion> {
        None
    }

    /// What `--annotate` adds to `record`, if the format has a place for annotations.
    ///
    /// # Errors
    /// Why this record cannot take the annotations.
    fn annotate(
        &self,
        _bytes: &[u8],
        _found: &Found,
        _record: &Record,
        _values: Values,
    ) -> Result<Option<Insertion>, String> {
        Ok(None)
    }
}
