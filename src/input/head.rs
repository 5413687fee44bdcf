//! Looking at the *head* of an input: the first bytes, which show its compression and its encoding.

use std::fs::File;
use std::io::{self, Cursor, Read};

use super::readers::{Stream, read_once};

/// The length of a head, unless the input is shorter or is live.
const HEAD_LEN: usize = 1024;
/// This many bytes are enough to recognise gzip, zstd and every byte order mark.
const SHORTEST_LIVE_HEAD: usize = 4;

struct Head {
    bytes: Vec<u8>,
    /// How the input ended, if it ended or failed while the head was read.
    end: Option<io::Result<()>>,
}

impl Head {
    /// Reads the head of `reader`. Waiting delays the answer to a live input, so a live head ends
    /// as soon as it has [`SHORTEST_LIVE_HEAD`] bytes or a whole line.
    fn read(reader: &mut impl Read, is_live: bool) -> Self {
        let is_enough = |head: &[u8]| {
            head.len() >= HEAD_LEN
                || (is_live && (head.len() >= SHORTEST_LIVE_HEAD || head.contains(&b'\n')))
        };
        let mut bytes = vec![0; HEAD_LEN];
        let mut len = 0;
        let mut end = None;
        while end.is_none() && !is_enough(&bytes[..len]) {
            match read_once(reader, &mut bytes[len..]) {
                Ok(0) => end = Some(Ok(())),
                Ok(more) => len += more,
                Err(error) => end = Some(Err(error)),
            }
        }
        bytes.truncate(len);
        Self { bytes, end }
    }
}

/// Reads the head of `file`, which moves the file's position.
pub fn read_file_head(file: &mut File) -> io::Result<Vec<u8>> {
    let head = Head::read(file, false);
    head.end.transpose().map(|_| head.bytes)
}

/// A stream whose head can be looked at, and is still read afterwards. An error that cut the head
/// short is returned once the bytes before the error have been read.
pub struct Peeked<'a> {
    head: Cursor<Vec<u8>>,
    /// How the stream ended, if it ended within the head.
    end: Option<io::Result<()>>,
    rest: Stream<'a>,
}

impl<'a> Peeked<'a> {
    pub fn new(mut stream: Stream<'a>, is_live: bool) -> Self {
        let head = Head::read(&mut stream, is_live);
        Self { head: Cursor::new(head.bytes), end: head.end, rest: stream }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl Read for Peeked<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.head.read(into)?;
        if len > 0 {
            return Ok(len);
        }
        match &mut self.end {
            None => self.rest.read(into),
            Some(end) => std::mem::replace(end, Ok(())).map(|()| 0),
        }
    }
}
