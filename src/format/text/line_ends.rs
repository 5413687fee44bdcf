//! The syntax of line ends. Each line end reads as one line feed, and keeps the form that the
//! source gave it when the text is written back.

use crate::base::Buffer;
use crate::format::splice::{Segment, SpliceError, Syntax};

pub struct LineEnds<'a> {
    /// How a new line end is written.
    pub usual: &'a [u8],
    /// Whether a CR with no LF after it ends a line.
    pub has_lone_returns: bool,
}

impl<'a> LineEnds<'a> {
    /// The syntax in which LF, CRLF and CR each end a line.
    pub fn any(usual: &'a [u8]) -> Self {
        Self { usual, has_lone_returns: true }
    }
}

impl Syntax for LineEnds<'_> {
    fn segments(&self, source: &[u8], mut each: impl FnMut(Segment)) {
        let mut done = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', source) {
            let len = match source[at..] {
                _ if at < done => continue,
                [b'\r', b'\n', ..] => 2,
                [b'\r', ..] if !self.has_lone_returns => continue,
                _ => 1,
            };
            each(Segment::Literal(&source[done..at]));
            done = at + len;
            each(Segment::Escape { source: &source[at..done], text: b"\n" });
        }
        each(Segment::Literal(&source[done..]));
    }

    fn is_literal(&self, byte: u8) -> bool {
        byte != b'\n'
    }

    fn escape(&self, text: &[u8], _: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        for (number, line) in text.split(|&byte| byte == b'\n').enumerate() {
            out.push(if number > 0 { self.usual } else { b"" });
            out.push(line);
        }
        Ok(())
    }
}
