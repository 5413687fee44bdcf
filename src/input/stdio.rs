//! The standard streams: using one as a file, and reading what a user types.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Seek};

use crate::format::is_end_of_input;

/// Standard input, if it is a regular file of which nothing has been read.
pub fn stdin_as_file() -> Option<File> {
    let mut file = duplicate(io::stdin()).ok()?;
    (file.metadata().ok()?.is_file() && file.stream_position().ok()? == 0).then_some(file)
}

/// Duplicates the descriptor of a standard stream, as a file that the caller owns.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Duplicates the handle of a standard stream, as a file that the caller owns.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Always fails, because this platform cannot use a standard stream as a file.
#[cfg(not(any(unix, windows)))]
pub fn duplicate<S>(_: S) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Reads the lines that a user types on standard input, up to a line that reads `ENDOFINPUT`.
#[derive(Default)]
pub struct TypedLines {
    /// The latest line, and how much of the line has been passed on.
    line: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Read for TypedLines {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() && !self.has_ended {
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line)?;
            self.has_ended = !line.ends_with(b"\n");
            if is_end_of_input(&line) {
                self.has_ended = true;
                line.clear();
            }
            self.line = Cursor::new(line);
        }
        self.line.read(into)
    }
}
