//! The last stage, which one thread is in at a time: output and notes go to the sink in order.

use std::io;

use super::flight::Rendered;
use super::job::{Sink, Totals};
use crate::base::Severity;

pub struct Writer<'a> {
    sink: &'a mut dyn Sink,
    pub totals: Totals,
    error: Option<io::Error>,
    /// Whether the current input has had its one note on skipped text.
    skipped: bool,
    /// Whether the current input was cut short, so that what follows of it is not its own.
    lost: bool,
    /// Whether its name has been written.
    is_named: bool,
}

impl<'a> Writer<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        let (totals, error, skipped, lost, is_named) = Default::default();
        Self { sink, totals, error, skipped, lost, is_named }
    }

    pub fn has_stopped(&self) -> bool {
        self.error.is_some()
    }

    pub fn write(&mut self, parts: &mut [Rendered]) {
        if !self.has_stopped() {
            let written = parts.iter_mut().try_for_each(|part| self.try_write(part));
            self.error = written.and_then(|()| self.sink.flush()).err();
        }
    }

    fn try_write(&mut self, part: &mut Rendered) -> io::Result<()> {
        if let Some(note) = part.lost.take().filter(|_| !self.lost) {
            self.lost = true;
            self.sink.note(part.input, note);
        }
        if !self.lost {
            let is_repeat = part.is_name && self.is_named;
            if !part.output.is_empty() && !is_repeat {
                self.is_named = true;
                self.sink.write(part.input, &part.output)?;
            }
            self.totals.add(&part.totals);
            for note in part.notes.drain(..) {
                if note.severity != Severity::Skipped || !std::mem::replace(&mut self.skipped, true)
                {
                    self.sink.flush()?;
                    self.sink.note(part.input, note);
                }
            }
        }
        if part.last {
            (self.skipped, self.lost, self.is_named) = (false, false, false);
            self.sink.finish(part.input)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<Totals> {
        self.error.map_or(Ok(self.totals), Err)
    }
}
