//! Reading the start of a pipe twice.
//!
//! A run may sample an input before it cracks the input. A pipe gives its bytes only once, so the
//! sampled bytes are recorded, and are played back ahead of the rest of the pipe.

use std::io::{self, Read};

use super::readers::Stream;

/// A stream that can be rewound once. The default is an empty stream.
#[derive(Default)]
pub struct Recording<'a> {
    recorded: Vec<u8>,
    /// How many of the recorded bytes have been read since the last rewind.
    position: usize,
    /// The rest of the input, until that has ended.
    rest: Option<Stream<'a>>,
    /// The error that ended the input early, which is returned again on the second reading.
    failure: Option<io::Error>,
    is_recording: bool,
}

impl<'a> Recording<'a> {
    /// Starts to record what is read of `stream`.
    pub fn of(stream: Stream<'a>) -> Self {
        Self { rest: Some(stream), is_recording: true, ..Self::default() }
    }

    /// Stops recording, and has the next read start at the input's first byte.
    pub fn rewind(&mut self) {
        self.position = 0;
        self.is_recording = false;
    }

    /// Reads as [`Read::read`] does: first any recorded bytes, and then the rest of the stream.
    pub fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.position < self.recorded.len() {
            let len = (&self.recorded[self.position..]).read(into)?;
            self.position += len;
            return Ok(len);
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
                self.recorded.extend_from_slice(&into[..len]);
                self.position += len;
                Ok(len)
            }
            outcome => outcome,
        }
    }
}
