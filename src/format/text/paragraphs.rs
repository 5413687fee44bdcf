//! The format in which each paragraph is a message. A paragraph is the lines between blank lines.

use crate::base::{Buffer, Message};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, MessageRef, Sight};
use crate::format::found::Found;
use crate::format::lines::{Lines, after_line, is_blank, line_at, lines_from};
use crate::format::splice::SpliceError;
use crate::kernel::Kernel;

pub struct Paragraphs(pub Kernel);

fn split(lines: &Lines, found: &mut Found) {
    let mut first = None;
    for line in 0..=lines.len() {
        if line < lines.len() && !is_blank(lines.text(line)) {
            first.get_or_insert(line);
        } else if let Some(first) = first.take() {
            let text = lines.range(first).start..lines.range(line - 1).end;
            found.messages.push(Message::new(text, first));
        }
    }
}

impl Format for Paragraphs {
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        let line_start = if from == 0 { 0 } else { line_at(bytes, from, false)?.next };
        let mut lines = lines_from(bytes, line_start, false);
        lines.find(|line| is_blank(&bytes[line.text.clone()])).map(|line| line.next)
    }

    fn ending(&self, bytes: &[u8], at_end: bool) -> Option<Ending> {
        let mut lines = lines_from(bytes, 0, at_end);
        let mut last = lines.next()?;
        for line in lines {
            if is_blank(&bytes[line.text.clone()]) {
                return Some(Ending::at(last.text.end..last.next));
            }
            last = line;
        }
        at_end.then(|| Ending::at(last.text.end..last.next))
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        found.in_lines(self.0, bytes, split);
        // A record takes in the blank line that parts it from the next.
        found.record_each(|end| after_line(bytes, after_line(bytes, end)));
    }

    fn splice(&self, _: MessageRef, change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
        let text = change.new;
        out.push(text);
        let has_blank_line = lines_from(text, 0, true).any(|line| is_blank(&text[line.text]));
        if has_blank_line || matches!(text.last(), Some(b'\n' | b'\r')) {
            return Err(SpliceError::Misread("a blank line"));
        }
        Ok(())
    }
}
