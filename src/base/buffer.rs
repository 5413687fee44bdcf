//! A growing byte buffer whose spare room stays initialised, so kernels can write ahead into it.

use std::ops::{Deref, DerefMut, Range};

/// How far a kernel may write past the bytes that it means to keep.
pub const SLACK: usize = 128;

/// Bytes being written.
#[derive(Default)]
pub struct Buffer {
    room: Vec<u8>,
    len: usize,
}

impl Buffer {
    /// At least `len` bytes of room after the contents, and [`SLACK`] more.
    #[inline]
    pub fn room(&mut self, len: usize) -> &mut [u8] {
        if self.room.len() - self.len < len + SLACK {
            self.grow(len);
        }
        &mut self.room[self.len..]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Zeroed memory comes untouched from the system, so room that is never used costs nothing.
        let mut room = vec![0; (self.len + len + SLACK).max(self.room.len() * 2)];
        room[..self.len].copy_from_slice(self);
        self.room = room;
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

    /// Appends `range` of `bytes`, faster than [`push`](Self::push) if it is short.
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
        &self.room
    }

    /// Drops all but the first `len` bytes.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Empties the buffer, and gives back its memory if that is more than `keep` bytes.
    pub fn reset(&mut self, keep: usize) {
        self.len = 0;
        if self.room.len() > keep {
            self.room = Vec::new();
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.room[..self.len]
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.room[..self.len]
    }
}

impl From<Buffer> for Vec<u8> {
    fn from(mut buffer: Buffer) -> Self {
        buffer.room.truncate(buffer.len);
        buffer.room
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
