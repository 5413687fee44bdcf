//! The last stage, which one thread is in at a time: output and notes go to the sink in order.

use std::io;

use super::batch::Rendered;
use super::sink::{Sink, Totals};
use crate::base::Severity;

/// What has happened to the input that is being delivered.
#[derive(Default)]
struct Current {
    /// Whether the input has had its one note on skipped text.
    has_noted_skip: bool,
    /// Whether the input was cut short, so that its later batches are not its own bytes.
    is_lost: bool,
    /// Whether any of the input's output has been written.
    has_output: bool,
}

pub struct Delivery<'a> {
    sink: &'a mut dyn Sink,
    pub totals: Totals,
    /// The sink's first error, which stops the run.
    error: Option<io::Error>,
    current: Current,
}

impl<'a> Delivery<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self { sink, totals: Totals::default(), error: None, current: Current::default() }
    }

    pub fn has_stopped(&self) -> bool {
        self.error.is_some()
    }

    pub fn deliver(&mut self, parts: &mut [Rendered]) {
        if !self.has_stopped() {
            let outcome = parts.iter_mut().try_for_each(|part| self.deliver_one(part));
            self.error = outcome.and_then(|()| self.sink.flush()).err();
        }
    }

    fn write_output(&mut self, part: &Rendered) -> io::Result<()> {
        let mut done = 0;
        for highlight in &part.highlights {
            self.sink.write(part.input, &part.output[done..highlight.start])?;
            self.sink.write_highlighted(part.input, &part.output[highlight.clone()])?;
            done = highlight.end;
        }
        self.sink.write(part.input, &part.output[done..])
    }

    fn deliver_one(&mut self, part: &mut Rendered) -> io::Result<()> {
        if let Some(note) = part.lost.take().filter(|_| !self.current.is_lost) {
            self.current.is_lost = true;
            self.sink.note(part.input, note);
        }
        if !self.current.is_lost {
            let is_repeated_name = part.is_name && self.current.has_output;
            if !part.output.is_empty() && !is_repeated_name {
                self.current.has_output = true;
                self.write_output(part)?;
            }
            self.totals.add(&part.totals);
            for note in part.notes.drain(..) {
                let is_repeat = note.severity == Severity::Skipped
                    && std::mem::replace(&mut self.current.has_noted_skip, true);
                if !is_repeat {
                    self.sink.flush()?;
                    self.sink.note(part.input, note);
                }
            }
        }
        if part.is_last {
            self.current = Current::default();
            self.sink.finish(part.input)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<Totals> {
        self.error.map_or(Ok(self.totals), Err)
    }
}
