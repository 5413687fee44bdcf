//! A chunk: a run of an input's bytes that can be split into messages, cracked and written without
//! the bytes around it.

use std::ops::{Deref, Range};
use std::sync::Arc;

use super::feed::Bytes;
use super::member::Member;
use super::readers::CUT_SHORT;
use crate::base::Note;
use crate::format::{Format, Found, WholeFile};

/// One chunk's share of a message that is too long to hold in memory.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Where the message's text lies in the chunk.
    pub text: Range<usize>,
    /// Whether the message starts in this piece.
    pub opens: bool,
    /// Whether the message ends in this piece.
    pub closes: bool,
}

/// What a chunk holds.
#[derive(Clone, Debug, Default)]
pub enum Part {
    /// Whole records.
    Records,
    /// What stands before the first record, such as a table's header.
    Preamble,
    /// Bytes that hold no message, such as part of a record that was refused as too long.
    #[default]
    Frame,
    /// Part of one overlong message.
    Piece(Piece),
}

#[derive(Default)]
pub struct Chunk {
    pub bytes: Bytes,
    /// The format of the input. A list has no format, nor has an input that could not be opened.
    pub(super) format: Option<Arc<dyn Format>>,
    /// The member of an archive that the chunk is from, if it is from one.
    pub member: Option<Arc<Member>>,
    pub part: Part,
    /// The number of bytes before the chunk in its input.
    pub offset: u64,
    /// The chunk's messages, if they were found while the chunk was cut.
    pub found: Option<Box<Found>>,
    /// Whether this is the last chunk of its input.
    pub last: bool,
    /// What to tell the user about the chunk. The note's line counts from the chunk's start.
    pub note: Option<Note>,
    /// Why the input could not be read whole. The failure's line counts from the input's start.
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

    /// The piece of an overlong message, if that is what the chunk holds.
    pub fn piece(&self) -> Option<&Piece> {
        if let Part::Piece(piece) = &self.part { Some(piece) } else { None }
    }

    /// The only chunk of an input that has no text, with the `failure` to open the input if there
    /// was one.
    pub fn empty(failure: Option<String>) -> Self {
        Self { last: true, failure: failure.map(Note::failure), ..Self::default() }
    }

    /// Fails if the chunk is mapped from a file that has since been cut short. Call this after
    /// reading the chunk, because the lost bytes read as zeros.
    pub fn check(&self) -> Result<(), Note> {
        if self.bytes.is_intact() { Ok(()) } else { Err(Note::failure(CUT_SHORT)) }
    }
}
