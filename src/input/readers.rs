//! Small adaptors between an input and its feed.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A reader that can be shared, as inputs are.
#[derive(Clone, Copy)]
pub struct Pull<'a>(pub &'a (dyn Fn(&mut [u8]) -> io::Result<usize> + Sync));

impl Read for Pull<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0(into)
    }
}

/// The bytes that formats and encodings are told by.
const HEAD: usize = 1024;
/// Every magic number and byte order mark is told by this many.
const SHORTEST_HEAD: usize = 4;

pub const CUT_SHORT: &str = "the file was cut short while it was being read";

/// Reads once, again if a signal interrupts.
pub fn read_once(reader: &mut impl Read, into: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// The first bytes of `reader`.
pub fn head(reader: &mut impl Read, live: bool) -> io::Result<Vec<u8>> {
    let (head, end) = read_head(reader, live);
    end.transpose().map(|_| head)
}

/// Also returns how the reader ended, if it did. A `live` one is not waited on for long.
fn read_head(reader: &mut impl Read, live: bool) -> (Vec<u8>, Option<io::Result<()>>) {
    let (mut head, mut len, mut end) = (vec![0; HEAD], 0, None);
    while end.is_none()
        && len < HEAD
        && !(live && (len >= SHORTEST_HEAD || head[..len].contains(&b'\n')))
    {
        match read_once(reader, &mut head[len..]) {
            Ok(0) => end = Some(Ok(())),
            Ok(more) => len += more,
            Err(error) => end = Some(Err(error)),
        }
    }
    head.truncate(len);
    (head, end)
}

/// A stream whose first bytes can be looked at. An error met on the way comes after them.
pub struct Peeked<'a> {
    head: Cursor<Vec<u8>>,
    end: Option<io::Result<()>>,
    rest: Stream<'a>,
}

impl<'a> Peeked<'a> {
    pub fn new(mut rest: Stream<'a>, live: bool) -> Self {
        let (head, end) = read_head(&mut rest, live);
        Self { head: Cursor::new(head), end, rest }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl Read for Peeked<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match (self.head.read(into)?, &mut self.end) {
            (0, None) => self.rest.read(into),
            (0, Some(end)) => std::mem::replace(end, Ok(())).map(|()| 0),
            (len, _) => Ok(len),
        }
    }
}

/// Counts the bytes that pass.
pub struct Counted<R>(R, Arc<AtomicU64>);

impl<R> Counted<R> {
    pub fn new(reader: R, count: Arc<AtomicU64>) -> Self {
        Self(reader, count)
    }
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(into)?;
        self.1.fetch_add(len as u64, Ordering::Relaxed);
        Ok(len)
    }
}

/// A regular file that fails, in place of ending early, if it shrinks while it is read.
pub struct Whole {
    file: File,
    len: u64,
    read: u64,
    /// Whether a read has come up short at the length that the file was opened with.
    has_ended: bool,
}

impl Whole {
    pub fn new(file: File, len: u64) -> Self {
        Self { file, len, read: 0, has_ended: false }
    }
}

impl Read for Whole {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let len = self.file.read(into)?;
        self.read += len as u64;
        self.has_ended = self.read == self.len && len < into.len();
        // Files under /sys claim more than they hold, but their size does not change.
        if len == 0 && self.read < self.len && self.file.metadata()?.len() != self.len {
            return Err(io::Error::other(CUT_SHORT));
        }
        Ok(len)
    }
}

/// Typed lines, up to one that reads `ENDOFINPUT`.
#[derive(Default)]
pub struct Terminal {
    line: Cursor<Vec<u8>>,
    ended: bool,
}

impl Read for Terminal {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() && !self.ended {
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line)?;
            self.ended = !line.ends_with(b"\n");
            if crate::format::is_end_of_input(&line) {
                self.ended = true;
                line.clear();
            }
            self.line = Cursor::new(line);
        }
        self.line.read(into)
    }
}
