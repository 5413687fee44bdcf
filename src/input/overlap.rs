//! Cutting an input's stored bytes into chunks that overlap, for a search that knows no records.
//!
//! Each byte is *owned* by one chunk, which also has [`MARGIN`] bytes on each side of those that it
//! owns. The edges lie at fixed offsets, however the input is read.

use std::ops::Range;

use super::chunk::Chunk;
use super::feed::{Feed, Lookahead, SpareBuffer};
use crate::base::{Note, describe};

/// The distance between the starts of two chunks. The margins add 3% to the work at this size.
const STRIDE: usize = 256 << 10;
/// The number of bytes that a chunk has on each side of its own.
pub const MARGIN: usize = 4 << 10;

/// Hands out the overlapping chunks of one file or stream, in order.
pub struct OverlapChunker<'a> {
    feed: Feed<'a>,
    /// The offset in the input of the next chunk's first byte.
    offset: u64,
}

impl<'a> OverlapChunker<'a> {
    pub fn new(feed: Feed<'a>) -> Self {
        Self { feed, offset: 0 }
    }

    /// The next chunk, which holds no message. Do not call this again after the `last` chunk.
    pub fn next(&mut self, spare: &mut SpareBuffer) -> Chunk {
        let offset = self.offset;
        let Lookahead { bytes, at_end } = self.feed.peek(STRIDE + 2 * MARGIN);
        if at_end {
            let len = bytes.len();
            let failure = self.feed.finish().err().map(|error| Note::failure(describe(&error)));
            let bytes = self.feed.take(len, spare);
            return Chunk { bytes, offset, last: true, failure, ..Chunk::default() };
        }
        self.offset += STRIDE as u64;
        let bytes = self.feed.take_overlapping(STRIDE, 2 * MARGIN, spare);
        Chunk { bytes, offset, ..Chunk::default() }
    }
}

impl Chunk {
    /// The range that the chunk owns, if it comes from an [`OverlapChunker`].
    pub fn owned(&self) -> Range<usize> {
        let start = if self.offset == 0 { 0 } else { MARGIN.min(self.len()) };
        start..if self.last { self.len() } else { self.len() - MARGIN }
    }
}
