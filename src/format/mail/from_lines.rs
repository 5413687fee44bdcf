//! The `>From` escape of a mailbox. A line that starts with `From ` opens a new mail, so in a body
//! such a line is stored with a `>` before it. A line that already has such marks gets one more.

use crate::base::Buffer;

/// The number of `>` before the `From ` that `line` opens with, if it opens with any such thing.
fn from_marks(line: &[u8]) -> Option<usize> {
    let marks = line.iter().take_while(|&&byte| byte == b'>').count();
    line[marks..].starts_with(b"From ").then_some(marks)
}

/// Appends a body from a mailbox, less the `>` that keeps each `From ` line from opening a mail.
pub fn read_from_lines(source: &[u8], text: &mut Buffer) {
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        text.push(&line[from_marks(line).map_or(0, |marks| marks.min(1))..]);
    }
}

/// Appends a body to a mailbox, with one more `>` before each `From ` line.
pub fn write_from_lines(text: &[u8], out: &mut Buffer) {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        out.push(if from_marks(line).is_some() { b">" } else { b"" });
        out.push(line);
    }
}
