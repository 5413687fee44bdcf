//! A growing byte buffer whose spare room stays initialised, so kernels can write ahead into it.

use std::ops::{Deref, DerefMut, Range};

/// How far a kernel may write past the bytes that it means to keep.
pub const SLACK: usize = 128;

/// Output that is being written. A buffer dereferences to its contents.
#[derive(Default)]
pub struct Buffer {
    /// The contents, followed by the spare room.
    storage: Vec<u8>,
    /// The length of the contents.
    len: usize,
}

impl Buffer {
    /// The spare room after the contents, which has at least `len` bytes and [`SLACK`] more.
    #[inline]
    pub fn room(&mut self, len: usize) -> &mut [u8] {
        if self.storage.len() - self.len < len + SLACK {
            self.grow(len);
        }
        &mut self.storage[self.len..]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Zeroed memory comes untouched from the system, so room that is never used costs nothing.
        // Batches differ a little in size, and the extra eighth lets the next one use the same pages.
        let needed = self.len + len + SLACK;
        let mut storage = vec![0; (needed + needed / 8).max(self.storage.len() * 2)];
        storage[..self.len].copy_from_slice(self);
        self.storage = storage;
    }

    /// Keeps the first `len` bytes that were written into [`room`](Self::room).
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    /// Appends `bytes`.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len())[..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends `range` of `bytes`. For a short range this is faster than [`push`](Self::push),
    /// because a copy of a fixed size needs no call.
    #[inline(always)]
    pub fn push_from(&mut self, bytes: &[u8], range: Range<usize>) {
        match bytes[range.start..].first_chunk::<64>().filter(|_| range.len() <= 64) {
            Some(padded) => {
                self.room(64)[..64].copy_from_slice(padded);
                self.len += range.len();
            }
            None => self.push(&bytes[range]),
        }
    }

    /// Appends `c` as UTF-8.
    #[inline]
    pub fn push_char(&mut self, c: char) {
        self.len += c.encode_utf8(self.room(4)).len();
    }

    /// Appends `bytes` with `prefix` before each of the `special` ones.
    pub fn push_prefixing(&mut self, bytes: &[u8], special: [u8; 2], prefix: u8) {
        let mut done = 0;
        for at in memchr::memchr2_iter(special[0], special[1], bytes) {
            self.push(&bytes[done..at]);
            self.push(&[prefix]);
            done = at;
        }
        self.push(&bytes[done..]);
    }

    /// The contents and the meaningless bytes after them, for kernels that read ahead.
    #[inline]
    pub fn padded(&self) -> &[u8] {
        &self.storage
    }

    /// Drops all but the first `len` bytes.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Empties the buffer, and frees its memory if it holds more than `keep` bytes.
    pub fn reset(&mut self, keep: usize) {
        self.len = 0;
        if self.storage.len() > keep {
            self.storage = Vec::new();
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[..self.len]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.storage[..self.len]
    }
}

impl From<Buffer> for Vec<u8> {
    fn from(mut buffer: Buffer) -> Self {
        buffer.storage.truncate(buffer.len);
        buffer.storage
    }
}

/// Escaping a long text asks for room for all the rest of it at every escape.
#[test]
fn asking_for_a_little_more_room_each_time_seldom_copies() {
    let mut buffer = Buffer::default();
    let mut sizes: Vec<_> = (100_000..110_000).map(|len| buffer.room(len).len()).collect();
    sizes.dedup();
    assert!(sizes.len() <= 2, "{}", sizes.len());
}
