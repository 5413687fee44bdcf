//! Cutting an input into chunks.
//!
//! The input's first bytes choose its format. The format then says where records end, and the
//! chunker looks further and further ahead until such a boundary is in sight. A record with no
//! boundary within [`MAX_RECORD`] bytes is *overlong*, and is handed out in pieces.

use std::io;
use std::sync::Arc;

use super::chunk::{Chunk, Part, Piece};
use super::encoding::Malformed;
use super::feed::{Feed, Lookahead, SpareBuffer};
use super::origin::Input;
use crate::base::limits::MAX_RECORD;
use crate::base::terminal::{self, LONGEST_SEQUENCE};
use crate::base::text::safe_cut;
use crate::base::{Note, Severity, describe};
use crate::format::{
    self, Cut, Ending, Format, Layout, Opening, Overlong, Sight, TextProbe, UNCLOSED,
    count_line_ends,
};
use crate::kernel::Kernel;

/// How far past a chunk's size the first search for a boundary looks. About this many bytes of an
/// overlong message are also held back, so that an `END` or an escape sequence across the edge of a
/// piece is seen whole.
const LOOK_AHEAD: usize = 2 * LONGEST_SEQUENCE;
/// Each look that finds too little is followed by one that reaches this many times as far.
const LOOK_GROWTH: usize = 4;
/// About the most lines in a chunk. A message takes up to 300 bytes of memory however short it is,
/// so tiny lines come in smaller chunks.
const MOST_LINES: usize = 8 << 10;

/// What becomes of an overlong record.
#[derive(Clone, Copy)]
enum Treatment {
    /// The record is one message, which is decoded a piece at a time.
    Decode,
    /// The format refused the record, so its bytes are copied as they are.
    PassThrough,
}

/// What the next chunk holds.
enum State {
    /// The `len` bytes before the first record, with any note on the choice of format.
    Preamble { len: usize, note: Option<Note> },
    /// Whole records, or else the first piece of an overlong record.
    Records,
    /// A later piece of an overlong record.
    Overlong(Treatment),
}

/// Hands out the chunks of one file or stream, in order.
pub struct Chunker<'a> {
    feed: Feed<'a>,
    format: Arc<dyn Format>,
    state: State,
    /// Whether each record is handed out as soon as it has arrived.
    is_live: bool,
    /// The number of bytes that a chunk should have, roughly.
    chunk_size: usize,
    /// The number of bytes that have been handed out.
    offset: u64,
}

impl<'a> Chunker<'a> {
    /// Starts to cut `feed`, which is the text of `input`, into chunks of about `size` bytes.
    ///
    /// # Errors
    /// Why the input cannot be read as `layout` asks.
    pub fn open(
        input: &Input,
        mut feed: Feed<'a>,
        layout: &Layout,
        kernel: Kernel,
        size: usize,
        spare: &mut SpareBuffer,
        judge: TextProbe,
    ) -> Result<Self, String> {
        feed.reuse_buffer(spare);
        let opening = choose_format(&mut feed, input, layout, kernel, size, judge)?;
        let state = if opening.preamble == 0 && opening.note.is_none() {
            State::Records
        } else {
            State::Preamble { len: opening.preamble, note: opening.note }
        };
        Ok(Self {
            feed,
            format: opening.format,
            state,
            is_live: input.live,
            chunk_size: size,
            offset: 0,
        })
    }

    /// The next chunk. Do not call this again after a chunk that is marked `last`.
    pub fn next(&mut self, spare: &mut SpareBuffer) -> Chunk {
        match std::mem::replace(&mut self.state, State::Records) {
            State::Preamble { len, note } => {
                Chunk { note, ..self.take_chunk(len, Part::Preamble, spare) }
            }
            State::Records => self.next_records(spare),
            State::Overlong(treatment) => self.next_piece(None, treatment, spare),
        }
    }

    /// Takes the next `len` bytes of the feed as a chunk.
    fn take_chunk(&mut self, len: usize, part: Part, spare: &mut SpareBuffer) -> Chunk {
        let offset = self.offset;
        self.offset += len as u64;
        Chunk {
            bytes: self.feed.take(len, spare),
            offset,
            format: Some(self.format.clone()),
            part,
            member: None,
            found: None,
            last: false,
            note: None,
            failure: None,
        }
    }

    /// Takes the `len` bytes of records that end the input, along with any error that ended it.
    fn take_last_chunk(&mut self, len: usize, spare: &mut SpareBuffer) -> Chunk {
        let failure = self.feed.finish().err().as_ref().map(failure_note);
        Chunk { last: true, failure, ..self.take_chunk(len, Part::Records, spare) }
    }

    /// The next chunk of whole records, or the first piece of an overlong record.
    fn next_records(&mut self, spare: &mut SpareBuffer) -> Chunk {
        let mut seen = 0;
        let mut ahead = LOOK_AHEAD;
        // In a live feed, the bytes before this offset are known to have no boundary.
        let mut searched = 0;
        let overlong = loop {
            let Lookahead { bytes, at_end } = if self.is_live {
                self.feed.wait_for_more(seen)
            } else {
                self.feed.peek(self.chunk_size + ahead.min(MAX_RECORD))
            };
            let is_full = bytes.len() >= self.chunk_size + MAX_RECORD;
            let from = self.chunk_size.min(bytes_for_most_lines(bytes));
            let cut = if at_end {
                self.format.cut(bytes, from, Sight::All)
            } else if is_full {
                self.format.cut(bytes, from, Sight::Most)
            } else if !self.is_live {
                self.format.cut(bytes, from, Sight::Some)
            } else if has_new_line_end(bytes, seen) {
                // A boundary depends on the two lines before it at most.
                let third_last_line_feed = memchr::memrchr_iter(b'\n', bytes).nth(2).unwrap_or(0);
                let from = std::mem::replace(&mut searched, third_last_line_feed);
                self.format.cut(bytes, from, Sight::Live)
            } else {
                None
            };
            seen = bytes.len();
            ahead = ahead.saturating_mul(LOOK_GROWTH);
            match cut {
                Some(Cut { len, found }) if at_end && len == seen => {
                    return Chunk { found, ..self.take_last_chunk(len, spare) };
                }
                Some(Cut { len, found }) => {
                    return Chunk { found, ..self.take_chunk(len, Part::Records, spare) };
                }
                None if at_end => return self.take_last_chunk(seen, spare),
                None if is_full => break self.format.overlong(bytes),
                None => {}
            }
        };
        self.start_overlong(overlong, spare)
    }

    /// The first chunk of bytes that have no boundary and are too many to hold.
    fn start_overlong(&mut self, overlong: Overlong, spare: &mut SpareBuffer) -> Chunk {
        match overlong {
            Overlong::Cut(len) => self.take_chunk(len, Part::Records, spare),
            Overlong::Message(start) => self.next_piece(Some(start), Treatment::Decode, spare),
            Overlong::Refused(cause) => Chunk {
                note: Some(Note::at(Severity::Broken, 0, cause)),
                ..self.next_piece(Some(0), Treatment::PassThrough, spare)
            },
        }
    }

    /// The next piece of an overlong record. For the first piece only, `opens_at` says where the
    /// record's text starts.
    fn next_piece(
        &mut self,
        opens_at: Option<usize>,
        treatment: Treatment,
        spare: &mut SpareBuffer,
    ) -> Chunk {
        let start = opens_at.unwrap_or(0);
        // The first piece is the largest, because the message's key is taken from that piece alone.
        let want = self.chunk_size + LOOK_AHEAD + opens_at.map_or(0, |start| start + MAX_RECORD);
        let Lookahead { bytes, at_end } = self.feed.peek(want);
        let text_len = bytes.len() - start;
        let ending = self.format.ending(&bytes[start..], at_end);
        let ending = ending.or(at_end.then(|| Ending::at(text_len..text_len)));
        let text_end = match &ending {
            Some(ending) => start + ending.text,
            None => {
                self.state = State::Overlong(treatment);
                piece_edge(bytes, start)
            }
        };
        let len = ending.as_ref().map_or(text_end, |ending| start + ending.next);
        let part = match treatment {
            Treatment::Decode => Part::Piece(Piece {
                text: start..text_end,
                opens: opens_at.is_some(),
                closes: ending.is_some(),
            }),
            Treatment::PassThrough => Part::Frame,
        };
        let is_unclosed = ending.is_some_and(|ending| !ending.closed);
        let note = is_unclosed.then(|| Note::at(Severity::Broken, 0, UNCLOSED));
        Chunk { note, ..self.take_chunk(len, part, spare) }
    }
}

/// Looks at more and more of the start of `feed`, until those bytes settle the format of `input`.
fn choose_format(
    feed: &mut Feed,
    input: &Input,
    layout: &Layout,
    kernel: Kernel,
    chunk_size: usize,
    mut judge: TextProbe,
) -> Result<Opening, String> {
    let mut seen = 0;
    loop {
        let Lookahead { bytes: head, at_end } = if input.live {
            feed.wait_for_more(seen)
        } else {
            feed.peek((LOOK_GROWTH * seen).clamp(chunk_size + LOOK_AHEAD, MAX_RECORD))
        };
        let may_tell_more = !input.live || has_new_line_end(head, seen);
        seen = head.len();
        let sight = if at_end {
            Sight::All
        } else if seen >= MAX_RECORD {
            Sight::Most
        } else if !may_tell_more {
            continue;
        } else if input.live {
            Sight::Live
        } else {
            Sight::Some
        };
        let judge = judge.as_mut().map(|judge| &mut **judge as _);
        match format::open(layout, &input.name, head, sight, kernel, judge) {
            Ok(Some(opening)) => return Ok(opening),
            Ok(None) => {}
            // A table seems to lack its header if reading failed, so a read error is reported
            // first.
            Err(cause) => {
                return Err(feed.finish().map_or_else(|error| describe(&error), |()| cause));
            }
        }
    }
}

/// Where to end a piece of an overlong message that goes on past `bytes`. The edge splits no
/// character, CRLF or escape sequence. The message's text starts at `start`.
fn piece_edge(bytes: &[u8], start: usize) -> usize {
    // `safe_cut` steps back by fewer than four bytes.
    let edge = safe_cut(bytes, (bytes.len() - LOOK_AHEAD + 4).max(start));
    let next_sequence = terminal::sequences(bytes).find(|sequence| sequence.end > edge);
    next_sequence.filter(|sequence| sequence.start < edge).map_or(edge, |sequence| sequence.end)
}

/// The note for the error that ended an input. An error of encoding comes with a line number.
fn failure_note(error: &io::Error) -> Note {
    let malformed = error.get_ref().and_then(|inner| inner.downcast_ref::<Malformed>());
    Note { line: malformed.map(|malformed| malformed.line), ..Note::failure(describe(error)) }
}

/// How many bytes hold [`MOST_LINES`] lines, if all lines are as long as the first ones in `bytes`.
/// A NUL counts as a line end, since it may end a record.
fn bytes_for_most_lines(bytes: &[u8]) -> usize {
    const SAMPLE: usize = 1024;
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let lines = count_line_ends(sample) + memchr::memchr_iter(0, sample).count();
    MOST_LINES * SAMPLE / lines.max(1)
}

/// Whether a line or a record may have ended since the first `seen` of `bytes` arrived. The last
/// byte that was seen counts too, because a CR ends a line only once the next byte is known.
fn has_new_line_end(bytes: &[u8], seen: usize) -> bool {
    memchr::memchr3(b'\n', b'\r', 0, &bytes[seen.saturating_sub(1)..]).is_some()
}
