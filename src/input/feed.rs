//! One way to look ahead in an input and take bytes from it, whether it is mapped or streamed.

use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::map::{Map, Window};
use super::readers::{Stream, read_once};
use crate::base::Buffer;

/// The most that one read asks for, so that a small input touches little memory.
const LARGEST_READ: usize = 1 << 20;
/// What a pipe holds at first.
const LIVE_READ: usize = 64 << 10;

/// A buffer that a finished chunk has given back.
pub type Spare = Buffer;

/// Bytes taken from a feed.
pub enum Bytes {
    Mapped { window: Arc<Window>, range: Range<usize>, _retired: Option<Arc<Window>> },
    Read(Buffer, usize),
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Read(Buffer::default(), 0)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped { window, range, .. } => &window.bytes()[range.clone()],
            Self::Read(buffer, start) => &buffer[*start..],
        }
    }
}

impl Bytes {
    /// Makes ready to read all of them.
    pub fn prepare(&self) {
        if let Self::Mapped { window, range, .. } = self {
            window.populate(range);
        }
    }

    /// Whether what has been read of these bytes was really the input's.
    pub fn is_intact(&self) -> bool {
        match self {
            Self::Mapped { window, range, .. } => window.is_intact(range.end),
            Self::Read(..) => true,
        }
    }

    /// Gives up the bytes, and keeps their memory in `spare`.
    pub fn recycle(self, spare: &mut Spare) {
        if let Self::Read(buffer, _) = self {
            *spare = buffer;
            spare.reset(LARGEST_READ);
        }
    }
}

enum Source<'a> {
    Mapped(Map),
    Stream { reader: Stream<'a>, buffer: Buffer, start: usize },
}

pub struct Feed<'a> {
    source: Source<'a>,
    /// How the input ended, once no more can be read. What came before an error stays available.
    end: Option<io::Result<()>>,
}

impl<'a> Feed<'a> {
    pub fn mapped(map: Map) -> Self {
        Self { source: Source::Mapped(map), end: None }
    }

    pub fn stream(reader: Stream<'a>) -> Self {
        Self { source: Source::Stream { reader, buffer: Buffer::default(), start: 0 }, end: None }
    }

    /// Reads into `spare` from now on, if nothing has been read yet.
    pub fn adopt(&mut self, spare: &mut Spare) {
        if let Source::Stream { buffer, .. } = &mut self.source
            && buffer.is_empty()
        {
            std::mem::swap(buffer, spare);
        }
    }

    fn available(&self) -> &[u8] {
        match &self.source {
            Source::Mapped(map) => map.available(),
            Source::Stream { buffer, start, .. } => &buffer[*start..],
        }
    }

    /// Tries once to have `want` bytes available.
    fn extend(&mut self, want: usize) {
        let more = match &mut self.source {
            Source::Mapped(map) => map.extend(want).map(|()| map.available().len() >= want),
            Source::Stream { reader, buffer, start } => {
                let missing = want - (buffer.len() - *start);
                let read =
                    read_once(reader, &mut buffer.room(missing)[..missing.min(LARGEST_READ)]);
                read.inspect(|&len| buffer.advance(len)).map(|len| len > 0)
            }
        };
        if !matches!(more, Ok(true)) {
            self.end = Some(more.map(drop));
        }
    }

    /// The next `want` bytes, or fewer and `true` if the input ends first. How the bytes arrive
    /// makes no difference, so batches have the same edges from a map and from a pipe.
    pub fn peek(&mut self, want: usize) -> (&[u8], bool) {
        while self.end.is_none() && self.available().len() < want {
            self.extend(want);
        }
        let available = self.available();
        (&available[..want.min(available.len())], available.len() < want)
    }

    /// What has arrived, after waiting for more than `seen` bytes, and whether that is all.
    pub fn arrived(&mut self, seen: usize) -> (&[u8], bool) {
        if self.end.is_none() && self.available().len() <= seen {
            self.extend(seen + LIVE_READ);
        }
        (self.available(), self.end.is_some())
    }

    /// Takes `len` of the bytes that were last looked at.
    pub fn take(&mut self, len: usize, spare: &mut Spare) -> Bytes {
        match &mut self.source {
            Source::Mapped(map) => {
                let (window, range) = map.take(len);
                Bytes::Mapped { window, range, _retired: map.retired.take() }
            }
            Source::Stream { buffer, start, .. } => {
                // Whichever part is the shorter gets copied.
                let (mut other, cut) = (std::mem::take(spare), *start + len);
                if cut < buffer.len() - cut {
                    other.push(&buffer[*start..cut]);
                    *start = cut;
                    return Bytes::Read(other, 0);
                }
                other.push(&buffer[cut..]);
                buffer.truncate(cut);
                Bytes::Read(std::mem::replace(buffer, other), std::mem::take(start))
            }
        }
    }

    /// How the input ended.
    pub fn finish(&mut self) -> io::Result<()> {
        self.end.replace(Ok(())).unwrap_or(Ok(()))
    }
}
