//! Messages that end in NUL, as `find -print0` writes them.

use crate::base::{Buffer, Message};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, MessageRef, Sight};
use crate::format::found::Found;
use crate::format::lines::count_line_ends;
use crate::format::splice::SpliceError;

pub struct UpToNul;

impl Format for UpToNul {
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        memchr::memchr(0, bytes.get(from..)?).map(|at| from + at + 1)
    }

    fn ending(&self, bytes: &[u8], _: bool) -> Option<Ending> {
        memchr::memchr(0, bytes).map(|at| Ending::at(at..at + 1))
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        let mut start = 0;
        let mut line = 0;
        while start < bytes.len() {
            let end = memchr::memchr(0, &bytes[start..]).map_or(bytes.len(), |len| start + len);
            found.messages.push(Message::new(start..end, line));
            line += count_line_ends(&bytes[start..end]);
            start = end + 1;
        }
        found.line_ends = line;
        found.record_each(|end| bytes.len().min(end + 1));
    }

    fn splice(&self, _: MessageRef, change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
        out.push(change.new);
        if change.new.contains(&0) { Err(SpliceError::Misread("NUL")) } else { Ok(()) }
    }
}
