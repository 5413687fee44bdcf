//! Small readers that inputs are built from: one that calls a function, one that fails, one that
//! counts bytes, and one that notices a file being cut short.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The error for a file that shrinks during a run, whether the file is mapped or read.
pub const CUT_SHORT: &str = "the file was cut short while it was being read";

/// Any source of bytes that is read in order.
pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The bytes of an input that can be read at any offset, as a zip's must be.
#[cfg_attr(not(feature = "archives"), expect(dead_code))]
pub enum Seekable<'a> {
    File { file: Arc<File>, len: u64 },
    Memory(&'a [u8]),
}

impl Seekable<'_> {
    /// The number of bytes.
    pub fn size(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }
}

/// A function that works as [`Read::read`] does. Unlike a reader, the function can be copied and
/// shared between threads, as an input must be.
#[derive(Clone, Copy)]
pub struct Pull<'a>(pub &'a (dyn Fn(&mut [u8]) -> io::Result<usize> + Sync));

impl Read for Pull<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0(into)
    }
}

/// Makes one read, and repeats the read only if a signal interrupts it.
pub fn read_once(reader: &mut impl Read, into: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A reader that always fails, for this reason.
pub struct Failing(pub String);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.clone()))
    }
}

/// A reader that adds the number of bytes that it reads to a shared count.
pub struct Counted<R> {
    reader: R,
    count: Arc<AtomicU64>,
}

impl<R> Counted<R> {
    pub fn new(reader: R, count: Arc<AtomicU64>) -> Self {
        Self { reader, count }
    }
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(into)?;
        self.count.fetch_add(len as u64, Ordering::Relaxed);
        Ok(len)
    }
}

/// A regular file that fails, in place of ending early, if it shrinks while it is read.
pub struct CheckedFile {
    file: Arc<File>,
    /// The length of the file when it was opened.
    expected_len: u64,
    position: u64,
    /// Whether a read has come up short at exactly `expected_len`. Knowing that saves the system
    /// call that would return no bytes.
    has_ended: bool,
}

impl CheckedFile {
    pub fn new(file: Arc<File>, expected_len: u64) -> Self {
        Self { file, expected_len, position: 0, has_ended: false }
    }
}

impl Read for CheckedFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let len = self.file.read(into)?;
        self.position += len as u64;
        self.has_ended = self.position == self.expected_len && len < into.len();
        let ends_early = len == 0 && self.position < self.expected_len;
        // Files under /sys claim more bytes than they hold, but their size does not change.
        if ends_early && self.file.metadata()?.len() != self.expected_len {
            return Err(io::Error::other(CUT_SHORT));
        }
        Ok(len)
    }
}
