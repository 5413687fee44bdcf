//! A feed: one way to look ahead in an input and to take bytes from its front, whether the input is
//! mapped or streamed.

use std::io;
use std::ops::Deref;

use super::map::{MappedBytes, MappedFile};
use super::readers::{Stream, read_once};
use crate::base::Buffer;

/// The most bytes that one read asks for, so that a small input touches little memory.
const LARGEST_READ: usize = 1 << 20;
/// The bytes that one read of a live input asks for. A pipe holds this many by default.
const LIVE_READ: usize = 64 << 10;

/// An empty buffer that a finished chunk has given back, so that the next chunk need not allocate.
pub type SpareBuffer = Buffer;

/// Bytes that were taken from a feed.
pub enum Bytes {
    Mapped(MappedBytes),
    /// The contents of `buffer` from `start` on.
    Buffered {
        buffer: Buffer,
        start: usize,
    },
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Buffered { buffer: Buffer::default(), start: 0 }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(mapped) => mapped.bytes(),
            Self::Buffered { buffer, start } => &buffer[*start..],
        }
    }
}

impl Bytes {
    /// Has the system load the pages of mapped bytes, which are all about to be read.
    pub fn prepare(&self) {
        if let Self::Mapped(mapped) = self {
            mapped.populate();
        }
    }

    /// Whether what has been read of these bytes was really the input's. Mapped bytes read as zeros
    /// once their file has been cut short.
    pub fn is_intact(&self) -> bool {
        match self {
            Self::Mapped(mapped) => mapped.is_intact(),
            Self::Buffered { .. } => true,
        }
    }

    /// Gives up the bytes, and keeps their buffer in `spare` unless the buffer is huge.
    pub fn recycle(self, spare: &mut SpareBuffer) {
        if let Self::Buffered { buffer, .. } = self {
            *spare = buffer;
            spare.reset(LARGEST_READ);
        }
    }
}

/// The next bytes of a feed, which have not been taken yet.
pub struct Lookahead<'a> {
    pub bytes: &'a [u8],
    /// Whether the input is known to end after `bytes`.
    pub at_end: bool,
}

enum Source<'a> {
    Mapped(MappedFile),
    /// The contents of `buffer` from `start` on have been read from `reader`, but not yet taken.
    Stream {
        reader: Stream<'a>,
        buffer: Buffer,
        start: usize,
    },
}

pub struct Feed<'a> {
    source: Source<'a>,
    /// How the input ended, once no more can be read. The bytes before an error stay available.
    end: Option<io::Result<()>>,
}

impl<'a> Feed<'a> {
    pub fn mapped(file: MappedFile) -> Self {
        Self { source: Source::Mapped(file), end: None }
    }

    pub fn stream(reader: Stream<'a>) -> Self {
        Self { source: Source::Stream { reader, buffer: Buffer::default(), start: 0 }, end: None }
    }

    /// Has a stream read into the memory of `spare`, if nothing has been read yet.
    pub fn reuse_buffer(&mut self, spare: &mut SpareBuffer) {
        if let Source::Stream { buffer, .. } = &mut self.source
            && buffer.is_empty()
        {
            std::mem::swap(buffer, spare);
        }
    }

    /// The bytes that have been mapped or read, but not yet taken.
    fn available(&self) -> &[u8] {
        match &self.source {
            Source::Mapped(file) => file.available(),
            Source::Stream { buffer, start, .. } => &buffer[*start..],
        }
    }

    /// Tries once to have `want` bytes available, and notes if the input ends or fails.
    fn extend(&mut self, want: usize) {
        let may_have_more = match &mut self.source {
            Source::Mapped(file) => file.extend(want).map(|()| file.available().len() >= want),
            Source::Stream { reader, buffer, start } => {
                let missing = want - (buffer.len() - *start);
                let room = &mut buffer.room(missing)[..missing.min(LARGEST_READ)];
                read_once(reader, room).inspect(|&len| buffer.advance(len)).map(|len| len > 0)
            }
        };
        match may_have_more {
            Ok(true) => {}
            Ok(false) => self.end = Some(Ok(())),
            Err(error) => self.end = Some(Err(error)),
        }
    }

    /// The next `want` bytes, or fewer if the input ends first. How the bytes arrive makes no
    /// difference, so chunks have the same edges from a mapped file and from a pipe.
    pub fn peek(&mut self, want: usize) -> Lookahead<'_> {
        while self.end.is_none() && self.available().len() < want {
            self.extend(want);
        }
        let available = self.available();
        Lookahead { bytes: &available[..want.min(available.len())], at_end: available.len() < want }
    }

    /// All the bytes that have arrived, once there are more than `seen` or the input has ended.
    pub fn wait_for_more(&mut self, seen: usize) -> Lookahead<'_> {
        if self.end.is_none() && self.available().len() <= seen {
            self.extend(seen + LIVE_READ);
        }
        Lookahead { bytes: self.available(), at_end: self.end.is_some() }
    }

    /// Takes the first `len` of the bytes that were last looked at.
    pub fn take(&mut self, len: usize, spare: &mut SpareBuffer) -> Bytes {
        match &mut self.source {
            Source::Mapped(file) => Bytes::Mapped(file.take(len)),
            Source::Stream { buffer, start, .. } => {
                // The bytes on the shorter side of the cut are copied, and the others stay put.
                let mut copy = std::mem::take(spare);
                let cut = *start + len;
                if cut < buffer.len() - cut {
                    copy.push(&buffer[*start..cut]);
                    *start = cut;
                    return Bytes::Buffered { buffer: copy, start: 0 };
                }
                copy.push(&buffer[cut..]);
                buffer.truncate(cut);
                Bytes::Buffered {
                    buffer: std::mem::replace(buffer, copy),
                    start: std::mem::take(start),
                }
            }
        }
    }

    /// Takes the first `len` bytes as [`take`](Self::take) does, and returns them with the next
    /// `overlap` bytes, which stay in the feed. All those bytes must have been looked at.
    pub fn take_overlapping(
        &mut self,
        len: usize,
        overlap: usize,
        spare: &mut SpareBuffer,
    ) -> Bytes {
        let mut bytes = self.take(len, spare);
        match &mut bytes {
            Bytes::Mapped(mapped) => mapped.lengthen(overlap),
            Bytes::Buffered { buffer, .. } => buffer.push(&self.available()[..overlap]),
        }
        bytes
    }

    /// Stops reading, and returns the error that ended the input, if there was one.
    pub fn finish(&mut self) -> io::Result<()> {
        self.end.replace(Ok(())).unwrap_or(Ok(()))
    }
}
