//! The format of plain text that has a message on each line.

use super::folds;
use crate::base::{Buffer, Message};
use crate::format::change::Change;
use crate::format::contract::{Format, Frame, MessageRef, Sight};
use crate::format::found::Found;
use crate::format::lines::{Lines, after_line, has_line_end, line_at};
use crate::format::splice::SpliceError;
use crate::kernel::Kernel;

#[derive(Default)]
pub struct EachLine {
    pub kernel: Kernel,
    /// Whether consecutive lines may be one folded message, such as Base64. A batch must not end
    /// inside such a message.
    pub has_folds: bool,
}

fn split(lines: &Lines, found: &mut Found) {
    if lines.any_cr {
        found.messages.extend((0..lines.len()).map(|line| Message::new(lines.range(line), line)));
    } else {
        let ranges = lines.plain_ranges().enumerate();
        found.messages.extend(ranges.map(|(line, range)| Message::new(range, line)));
    }
}

/// Appends the new text of a message that is a line.
pub fn splice_line(change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
    out.push(change.new);
    if has_line_end(change.new) && !has_line_end(change.old) {
        return Err(SpliceError::Misread("a line end"));
    }
    Ok(())
}

impl Format for EachLine {
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        let next = line_at(bytes, from, false)?.next;
        if self.has_folds { folds::boundary(bytes, next) } else { Some(next) }
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        found.in_lines(self.kernel, bytes, split);
        found.record_each(|end| after_line(bytes, end));
    }

    fn splice(&self, _: MessageRef, change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
        splice_line(change, out)
    }

    fn frame(&self) -> Frame {
        Frame::LineEnds
    }

    fn may_have_folds(&self) -> bool {
        self.has_folds
    }
}
