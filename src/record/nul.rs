//! Messages that end in NUL, as `find -print0` writes them.

use super::found::Found;
use super::lines::count_line_ends;
use crate::base::Message;

pub fn boundary(bytes: &[u8], from: usize) -> Option<usize> {
    memchr::memchr(0, bytes.get(from..)?).map(|at| from + at + 1)
}

pub fn split(bytes: &[u8], found: &mut Found) {
    let (mut start, mut line) = (0, 0);
    while start < bytes.len() {
        let end = boundary(bytes, start).map_or(bytes.len(), |next| next - 1);
        found.messages.push(Message::new(start..end, line));
        (line, start) = (line + count_line_ends(&bytes[start..end]), end + 1);
    }
    found.line_ends = line;
}
