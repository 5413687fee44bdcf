//! A file that is one message.

use crate::base::{Buffer, Message};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, MessageRef, Sight};
use crate::format::found::Found;
use crate::format::lines::count_line_ends;
use crate::format::splice::SpliceError;

pub struct WholeFile;

impl Format for WholeFile {
    fn boundary(&self, _: &[u8], _: usize, _: Sight) -> Option<usize> {
        None
    }

    fn ending(&self, _: &[u8], _: bool) -> Option<Ending> {
        None
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        found.messages.extend((!bytes.is_empty()).then(|| Message::new(0..bytes.len(), 0)));
        found.line_ends = count_line_ends(bytes);
        found.record_each(|end| end);
    }

    fn splice(&self, _: MessageRef, change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
        out.push(change.new);
        Ok(())
    }

    fn is_one_message(&self) -> bool {
        true
    }
}
