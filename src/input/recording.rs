//! Reading the start of a pipe twice.
//!
//! A run may sample an input before it cracks the input. A pipe gives its bytes only once, so the
//! sampled bytes are recorded, and are played back ahead of the rest of the pipe.

use std::io::{self, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::readers::Stream;
use crate::base::describe;

/// A recording of more bytes than this moves to a temporary file. The sample of a text fits, even
/// with a record of the largest size. Only an archive needs more: all of a zip, or a tar's binary
/// members.
const MOST_HELD_BYTES: usize = 32 << 20;

/// A stream that can be rewound once. The default is an empty stream.
#[derive(Default)]
pub struct Recording<'a> {
    /// What has been read, until it has been played back.
    recorded: Option<SpooledTempFile>,
    /// The rest of the input, until that has ended.
    rest: Option<Stream<'a>>,
    /// The error that ended the input early, which is returned again on the second reading.
    failure: Option<io::Error>,
    is_recording: bool,
}

impl<'a> Recording<'a> {
    /// Starts to record what is read of `stream`.
    pub fn of(stream: Stream<'a>) -> Self {
        let recorded = Some(SpooledTempFile::new(MOST_HELD_BYTES));
        Self { recorded, rest: Some(stream), failure: None, is_recording: true }
    }

    /// Stops recording, and has the next read start at the input's first byte.
    pub fn rewind(&mut self) {
        self.is_recording = false;
        if let Some(Err(error)) = self.recorded.as_mut().map(Seek::rewind) {
            self.failure = Some(error);
        }
    }

    /// Reads as [`Read::read`] does: first any recorded bytes, and then the rest of the stream.
    pub fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if let Some(recorded) = self.recorded.as_mut().filter(|_| !self.is_recording) {
            match recorded.read(into)? {
                0 if !into.is_empty() => self.recorded = None,
                len => return Ok(len),
            }
        }
        if let Some(failure) = &self.failure {
            return Err(io::Error::new(failure.kind(), failure.to_string()));
        }
        match self.rest.as_mut().map_or(Ok(0), |rest| rest.read(into)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                self.failure = Some(error);
                self.read(into)
            }
            // An ended stream is dropped, since a terminal would wait for more if it were read
            // again.
            Ok(0) if !into.is_empty() => {
                self.rest = None;
                Ok(0)
            }
            Ok(len) if self.is_recording => {
                if let Some(Err(error)) =
                    self.recorded.as_mut().map(|all| all.write_all(&into[..len]))
                {
                    let cause =
                        format!("cannot keep a temporary copy for --learn: {}", describe(&error));
                    self.failure = Some(io::Error::other(cause));
                }
                Ok(len)
            }
            outcome => outcome,
        }
    }
}
