//! Paragraphs: the lines between blank lines.

use super::found::Found;
use super::lines::{Lines, is_blank, lines_from};
use crate::base::Message;

pub fn boundary(bytes: &[u8], line_start: usize) -> Option<usize> {
    let mut lines = lines_from(bytes, line_start, false);
    lines.find(|line| is_blank(&bytes[line.text.clone()])).map(|line| line.next)
}

pub fn split(lines: &Lines, found: &mut Found) {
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

/// The end of the text of a paragraph that `bytes` start inside, and of its last line.
pub fn ending(bytes: &[u8], at_end: bool) -> Option<(usize, usize)> {
    let mut lines = lines_from(bytes, 0, at_end);
    let mut last = lines.next()?;
    for line in lines {
        if is_blank(&bytes[line.text.clone()]) {
            return Some((last.text.end, last.next));
        }
        last = line;
    }
    at_end.then_some((last.text.end, last.next))
}
