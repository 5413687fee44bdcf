//! What a format finds in a batch: the messages, the records that hold them, the field and the
//! sender of each message, and notes on faulty records.

use std::ops::Range;

use super::lines::Lines;
use super::names::{Names, Senders};
use super::splice::LayeredMessage;
use crate::base::{Message, Note};
use crate::kernel::Kernel;

/// The most messages of one record. Each takes up to 300 bytes of memory, however short it is.
pub const MOST_MESSAGES: usize = 1 << 18;
pub const TOO_MANY_MESSAGES: &str = "the record holds more than 262,144 messages";

/// A row, a line of JSON or the like. Output that selects messages writes their whole records, and
/// `--annotate` adds to each record.
#[derive(Clone, Debug)]
pub struct Record {
    /// Where the record lies in the batch, with the line end after it if it has one.
    pub bytes: Range<usize>,
    /// The numbers of the record's messages.
    pub messages: Range<usize>,
}

/// The messages of a batch, and what was wrong in the batch.
#[derive(Default)]
pub struct Found {
    pub messages: Vec<Message>,
    pub notes: Vec<Note>,
    /// The number of line ends in the batch.
    pub line_ends: usize,
    /// Set if the batch is known to hold no escape sequence of a terminal.
    pub lacks_escapes: bool,
    /// Whether the batch is ASCII, if its lines have been searched.
    pub is_ascii: Option<bool>,
    /// For each message, if the input may have several columns or paths: a number that stands for
    /// the message's column or path.
    pub fields: Vec<u32>,
    /// Whether each column or path in `fields` has keys of its own.
    pub are_fields_apart: bool,
    /// The sender of each message, if senders were asked for.
    pub senders: Senders,
    /// Whether the output needs `records` and `paths`, which otherwise stay empty.
    pub is_detailed: bool,
    pub records: Vec<Record>,
    /// The path of each message of JSON, if no field was named.
    pub(super) paths: Names,
    /// For each message of mail: the part of the mail, which knows how its text is encoded.
    pub(super) parts: Vec<Box<dyn LayeredMessage>>,
    /// Working memory for [`Lines`].
    line_end_offsets: Vec<u32>,
}

impl Found {
    /// Forgets the last batch.
    pub fn clear(&mut self) {
        self.messages.clear();
        self.notes.clear();
        self.fields.clear();
        self.senders.clear();
        self.records.clear();
        self.paths.clear();
        self.parts.clear();
        self.lacks_escapes = false;
        self.is_ascii = None;
        self.are_fields_apart = false;
    }

    /// Finds the lines of `bytes`, and has `split` find the messages in those lines.
    #[inline]
    pub(super) fn in_lines(
        &mut self,
        kernel: Kernel,
        bytes: &[u8],
        split: impl FnOnce(&Lines, &mut Self),
    ) {
        let mut offsets = std::mem::take(&mut self.line_end_offsets);
        let lines = Lines::new(kernel, bytes, &mut offsets);
        self.line_ends = lines.ended();
        self.lacks_escapes = !lines.any_escape;
        self.is_ascii = Some(lines.is_ascii);
        split(&lines, self);
        self.line_end_offsets = offsets;
    }

    /// Makes a record of `bytes`, which hold the messages from number `first` on.
    #[inline]
    pub(super) fn end_record(&mut self, bytes: Range<usize>, first: usize) {
        if self.is_detailed && first < self.messages.len() {
            self.records.push(Record { bytes, messages: first..self.messages.len() });
        }
    }

    /// Makes a record of each message. `end` maps the end of a message to the end of its record.
    pub fn record_each(&mut self, end: impl Fn(usize) -> usize) {
        self.records.clear();
        if self.is_detailed {
            let record = |(index, message): (usize, &Message)| Record {
                bytes: message.start as usize..end(message.end as usize),
                messages: index..index + 1,
            };
            self.records.extend(self.messages.iter().enumerate().map(record));
        }
    }

    /// Whether the messages fall into groups, each of which has its own keys.
    pub fn has_groups(&self) -> bool {
        !self.senders.is_empty() || (self.are_fields_apart && !self.fields.is_empty())
    }

    /// The group of message `index`: its sender, its column or path, or both. A message that lacks
    /// the sender that was asked for is in no group.
    #[inline]
    pub fn group(&self, index: usize) -> Option<u64> {
        let field = self.fields.get(index).filter(|_| self.are_fields_apart);
        let field = field.map_or(0, |&field| u64::from(field) + 1);
        if self.senders.is_empty() {
            return Some(field);
        }
        self.senders.hash(index).map(|sender| sender.wrapping_add(field))
    }
}
