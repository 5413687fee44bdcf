//! Cutting an input into chunks that can be split, cracked and written on their own.

use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::encoding::Malformed;
use super::feed::{Bytes, Feed, Spare};
use super::origin::{Input, ReadOptions};
use super::readers::CUT_SHORT;
use crate::base::limits::MAX_RECORD;
use crate::base::terminal::{self, LONGEST_SEQUENCE};
use crate::base::text::safe_cut;
use crate::base::{Note, Severity, describe};
use crate::format::{
    self, Cut, Ending, Format, Found, Judge, Layout, Overlong, Sight, UNCLOSED, WholeFile,
    count_line_ends,
};
use crate::kernel::Kernel;

/// How far past a batch's size a boundary is looked for at first. It is also how much of an
/// overlong message is held back, so that an `END` or an escape sequence across the edge of a
/// piece is seen whole.
const LOOK_AHEAD: usize = 2 * LONGEST_SEQUENCE;
/// A message takes memory however short it is, up to 300 bytes, so tiny lines come in less than a
/// whole batch at a time.
const MOST_LINES: usize = 8 << 10;

/// A part of a message too long to hold.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: Range<usize>,
    pub opens: bool,
    pub closes: bool,
}

/// What a chunk holds.
#[derive(Clone, Debug, Default)]
pub enum Part {
    Records,
    /// What stands before the first record.
    Preamble,
    /// No messages: a refused record, say.
    #[default]
    Frame,
    Piece(Piece),
}

#[derive(Default)]
pub struct Chunk {
    pub bytes: Bytes,
    /// A list has no format, and nor has an input that could not be opened.
    pub(super) format: Option<Arc<dyn Format>>,
    pub part: Part,
    /// The number of bytes before the chunk in its input.
    pub offset: u64,
    /// The chunk's messages, if they were found while it was cut.
    pub found: Option<Box<Found>>,
    /// Whether the input ends with it.
    pub last: bool,
    /// Lines count from the chunk's start.
    pub note: Option<Note>,
    /// Why the input ended early. Lines count from the input's start.
    pub failure: Option<Note>,
}

impl Deref for Chunk {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Chunk {
    /// How the messages are written in the chunk's bytes.
    pub fn format(&self) -> &dyn Format {
        self.format.as_deref().unwrap_or(&WholeFile)
    }

    pub fn piece(&self) -> Option<&Piece> {
        if let Part::Piece(piece) = &self.part { Some(piece) } else { None }
    }

    /// All there is of an input that cannot be opened.
    pub fn failed(cause: String) -> Self {
        Self { last: true, failure: Some(Note::failure(cause)), ..Self::default() }
    }

    /// Fails if the file lost these bytes before they were read.
    pub fn check(&self) -> Result<(), Note> {
        if self.bytes.is_intact() { Ok(()) } else { Err(Note::failure(CUT_SHORT)) }
    }
}

enum State {
    Preamble(usize, Option<Note>),
    Records,
    /// Inside an overlong record, which is either decoded or passed through.
    Overlong {
        decoded: bool,
    },
}

pub struct Chunker<'a> {
    feed: Feed<'a>,
    format: Arc<dyn Format>,
    state: State,
    live: bool,
    size: usize,
    /// The number of bytes that have been handed out.
    offset: u64,
}

fn failure(error: &io::Error) -> Note {
    let malformed = error.get_ref().and_then(|inner| inner.downcast_ref::<Malformed>());
    Note { line: malformed.map(|malformed| malformed.line), ..Note::failure(describe(error)) }
}

/// How many bytes hold [`MOST_LINES`] lines like the first of `bytes`.
fn room_for_most_lines(bytes: &[u8]) -> usize {
    const SAMPLE: usize = 1024;
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    MOST_LINES * SAMPLE / (count_line_ends(sample) + memchr::memchr_iter(0, sample).count()).max(1)
}

/// Whether a line or a record may have ended since `seen` bytes had arrived. A CR ends one only with the next byte.
fn has_new_line(bytes: &[u8], seen: usize) -> bool {
    memchr::memchr3(b'\n', b'\r', 0, &bytes[seen.saturating_sub(1)..]).is_some()
}

impl<'a> Chunker<'a> {
    /// Opens `input` for chunks of about `size` bytes.
    pub fn open(
        input: &Input<'a>,
        options: &ReadOptions,
        layout: &Layout,
        kernel: Kernel,
        size: usize,
        spare: &mut Spare,
        mut judge: Judge,
    ) -> Result<Self, String> {
        let mut feed = input.open(options).map_err(|error| describe(&error))?;
        feed.adopt(spare);
        let mut seen = 0;
        let opening = loop {
            let (head, at_end) = if input.live {
                feed.arrived(seen)
            } else {
                feed.peek((4 * seen).clamp(size + LOOK_AHEAD, MAX_RECORD))
            };
            let is_news = !input.live || has_new_line(head, seen);
            seen = head.len();
            if !is_news && !at_end && seen < MAX_RECORD {
                continue;
            }
            let sight = match () {
                () if at_end => Sight::All,
                () if seen >= MAX_RECORD => Sight::Most,
                () if input.live => Sight::Live,
                () => Sight::Some,
            };
            let judge = judge.as_mut().map(|judge| &mut **judge as _);
            match format::open(layout, &input.name, head, sight, kernel, judge) {
                Ok(Some(opening)) => break opening,
                Ok(None) => {}
                // A table that could not be read has no header; the first is the real cause.
                Err(cause) => {
                    return Err(feed.finish().map_or_else(|error| describe(&error), |()| cause));
                }
            }
        };
        let state = match (opening.preamble, opening.note) {
            (0, None) => State::Records,
            (len, note) => State::Preamble(len, note),
        };
        Ok(Self { feed, format: opening.format, state, live: input.live, size, offset: 0 })
    }

    /// The next chunk. There is none after one that is `last`.
    pub fn next(&mut self, spare: &mut Spare) -> Chunk {
        match std::mem::replace(&mut self.state, State::Records) {
            State::Preamble(len, note) => {
                Chunk { note, ..self.cut(len, Part::Preamble, false, spare) }
            }
            State::Records => self.records(spare),
            State::Overlong { decoded } => self.piece(None, decoded, spare),
        }
    }

    fn cut(&mut self, len: usize, part: Part, last: bool, spare: &mut Spare) -> Chunk {
        let failure = last.then(|| self.feed.finish().err()).flatten().as_ref().map(failure);
        let bytes = self.feed.take(len, spare);
        self.offset += len as u64;
        Chunk {
            bytes,
            offset: self.offset - len as u64,
            format: Some(self.format.clone()),
            part,
            found: None,
            last,
            note: None,
            failure,
        }
    }

    fn records(&mut self, spare: &mut Spare) -> Chunk {
        let mut seen = 0;
        let mut ahead = LOOK_AHEAD;
        let mut searched = 0;
        let overlong = loop {
            let (bytes, at_end) = if self.live {
                self.feed.arrived(seen)
            } else {
                self.feed.peek(self.size + ahead.min(MAX_RECORD))
            };
            let is_full = bytes.len() >= self.size + MAX_RECORD;
            let from = self.size.min(room_for_most_lines(bytes));
            let cut = match () {
                () if at_end => self.format.cut(bytes, from, Sight::All),
                () if is_full => self.format.cut(bytes, from, Sight::Most),
                () if !self.live => self.format.cut(bytes, from, Sight::Some),
                () if has_new_line(bytes, seen) => {
                    // A boundary depends on the two lines before it at most.
                    let third_last = memchr::memrchr_iter(b'\n', bytes).nth(2).unwrap_or(0);
                    self.format.cut(
                        bytes,
                        std::mem::replace(&mut searched, third_last),
                        Sight::Live,
                    )
                }
                () => None,
            };
            seen = bytes.len();
            ahead = ahead.saturating_mul(4);
            match cut {
                Some(Cut { len, found }) => {
                    let last = at_end && len == seen;
                    return Chunk { found, ..self.cut(len, Part::Records, last, spare) };
                }
                None if at_end => return self.cut(seen, Part::Records, true, spare),
                None if is_full => break self.format.overlong(bytes),
                None => {}
            }
        };
        match overlong {
            Overlong::Cut(len) => self.cut(len, Part::Records, false, spare),
            Overlong::Message(start) => self.piece(Some(start), true, spare),
            Overlong::Refused(cause) => Chunk {
                note: Some(Note::at(Severity::Broken, 0, cause)),
                ..self.piece(Some(0), false, spare)
            },
        }
    }

    /// The next piece of an overlong record; the first if `opens_at` says where its text starts.
    fn piece(&mut self, opens_at: Option<usize>, decoded: bool, spare: &mut Spare) -> Chunk {
        let start = opens_at.unwrap_or(0);
        let want = self.size + LOOK_AHEAD + opens_at.map_or(0, |start| start + MAX_RECORD);
        let (bytes, at_end) = self.feed.peek(want);
        let rest = bytes.len() - start;
        let ending = self.format.ending(&bytes[start..], at_end);
        let ending = ending.or(at_end.then(|| Ending::at(rest..rest)));
        let (end, len) = match &ending {
            Some(ending) => (start + ending.text, start + ending.next),
            None => {
                let cut = safe_cut(bytes, (bytes.len() - LOOK_AHEAD + 4).max(start));
                let across = terminal::sequences(bytes).find(|sequence| sequence.end > cut);
                let cut = across.filter(|code| code.start < cut).map_or(cut, |code| code.end);
                self.state = State::Overlong { decoded };
                (cut, cut)
            }
        };
        let piece = Piece { text: start..end, opens: opens_at.is_some(), closes: ending.is_some() };
        let note =
            ending.filter(|end| !end.closed).map(|_| Note::at(Severity::Broken, 0, UNCLOSED));
        let part = if decoded { Part::Piece(piece) } else { Part::Frame };
        Chunk { note, ..self.cut(len, part, false, spare) }
    }
}
