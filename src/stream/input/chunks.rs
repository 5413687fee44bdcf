//! Cutting an input into chunks that can be split, cracked and written on their own.

use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::encoding::Malformed;
use super::feed::{Bytes, Feed, Spare};
use super::origin::{Input, ReadOptions};
use super::readers::CUT_SHORT;
use crate::base::limits::{IS_PAGE, MAX_RECORD};
use crate::base::terminal::{self, LONGEST_SEQUENCE};
use crate::base::text::safe_cut;
use crate::base::{Note, Severity, describe};
use crate::kernel::Kernel;
use crate::record::{Layout, Overlong, Sight, Skimmer, Split, Splitter, UNCLOSED, count_line_ends};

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
    pub splitter: Splitter,
    pub part: Part,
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
    splitter: Splitter,
    /// For a JSON document, whose chunks can only be found from its start.
    skimmer: Option<Skimmer>,
    state: State,
    live: bool,
    kernel: Kernel,
    size: usize,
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
        layout: Layout,
        (kernel, size): (Kernel, usize),
        spare: &mut Spare,
    ) -> Result<Self, String> {
        let options = ReadOptions { has_nuls: layout.split == Split::Nul, ..options.clone() };
        let mut feed = input.open(&options).map_err(|error| describe(&error))?;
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
            match Splitter::open(layout.for_name(&input.name), head, sight) {
                Ok(Some(opening)) => break opening,
                Ok(None) => {}
                // A table that could not be read has no header; the first is the real cause.
                Err(cause) => {
                    return Err(feed.finish().map_or_else(|error| describe(&error), |()| cause));
                }
            }
        };
        let state = match opening.preamble {
            0 => State::Records,
            len => State::Preamble(len, opening.note),
        };
        let skimmer = if let Splitter::Json(own) = &opening.splitter {
            Some(Skimmer::new(own))
        } else {
            None
        };
        Ok(Self {
            feed,
            skimmer,
            splitter: opening.splitter,
            state,
            live: input.live,
            kernel,
            size,
        })
    }

    /// The next chunk. There is none after one that is `last`.
    pub fn next(&mut self, spare: &mut Spare) -> Chunk {
        match std::mem::replace(&mut self.state, State::Records) {
            State::Preamble(len, note) => {
                Chunk { note, ..self.cut(len, Part::Preamble, false, spare) }
            }
            State::Records if self.skimmer.is_some() && !IS_PAGE => self.document(spare),
            State::Records => self.records(spare),
            State::Overlong { decoded } => self.piece(None, decoded, spare),
        }
    }

    fn cut(&mut self, len: usize, part: Part, last: bool, spare: &mut Spare) -> Chunk {
        let failure = last.then(|| self.feed.finish().err()).flatten().as_ref().map(failure);
        let (bytes, splitter) = (self.feed.take(len, spare), self.splitter.clone());
        Chunk { bytes, splitter, part, last, note: None, failure }
    }

    fn document(&mut self, spare: &mut Spare) -> Chunk {
        let (mut seen, mut want) = (0, self.size + LOOK_AHEAD);
        while let Some(skimmer) = &mut self.skimmer {
            let (bytes, at_end) =
                if self.live { self.feed.arrived(seen) } else { self.feed.peek(want) };
            let (len, skimmed, note) =
                skimmer.skim(bytes, self.size, at_end, bytes.len() > MAX_RECORD);
            (seen, want) = (bytes.len(), (4 * want).min(MAX_RECORD + 1));
            if len > 0 || at_end {
                self.splitter = Splitter::Json(Arc::new(skimmed));
                return Chunk {
                    note,
                    ..self.cut(len, Part::Records, at_end && len == seen, spare)
                };
            }
        }
        self.records(spare)
    }

    fn records(&mut self, spare: &mut Spare) -> Chunk {
        let (splitter, live, kernel) = (&self.splitter, self.live, self.kernel);
        let last_boundary = |bytes: &[u8], from: usize, sight: Sight| {
            let next =
                |&at: &usize| splitter.boundary(kernel, &bytes[at..], 0, sight).map(|len| at + len);
            std::iter::successors(splitter.boundary(kernel, bytes, from, sight), next).last()
        };
        let (mut seen, mut ahead, mut searched) = (0, LOOK_AHEAD, 0);
        let overlong = loop {
            let (bytes, at_end) = if live {
                self.feed.arrived(seen)
            } else {
                self.feed.peek(self.size + ahead.min(MAX_RECORD))
            };
            let is_full = bytes.len() >= self.size + MAX_RECORD;
            let boundary = if !live {
                let sight = if at_end { Sight::All } else { Sight::Some };
                let full = || is_full.then(|| last_boundary(bytes, 0, sight)).flatten();
                let from = self.size.min(room_for_most_lines(bytes));
                splitter.boundary(kernel, bytes, from, sight).or_else(full)
            } else if has_new_line(bytes, seen) {
                // A boundary depends on the two lines before it at most.
                let third_last = memchr::memrchr_iter(b'\n', bytes).nth(2).unwrap_or(0);
                last_boundary(bytes, std::mem::replace(&mut searched, third_last), Sight::Live)
            } else {
                None
            };
            (seen, ahead) = (bytes.len(), ahead.saturating_mul(4));
            match boundary {
                Some(len) => return self.cut(len, Part::Records, false, spare),
                None if at_end => return self.cut(seen, Part::Records, true, spare),
                None if is_full => break splitter.overlong(bytes),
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
        let ending = self.splitter.ending(&bytes[start..], at_end);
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
