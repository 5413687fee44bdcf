//! The last stage, which one thread is in at a time: output and notes go to the sink in order.

use std::io;

use super::flight::InFlight;
use super::job::{Sink, Totals};
use crate::base::{Note, Severity};

pub struct Writer<'a> {
    sink: &'a mut dyn Sink,
    /// The sink's number for the first input of this pass.
    pub first_input: usize,
    totals: Totals,
    error: Option<io::Error>,
    /// Whether the current input has had its one note on skipped text.
    skipped: bool,
    /// Whether the current input was cut short, so that what follows of it is not its own.
    lost: bool,
}

impl<'a> Writer<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        let (first_input, totals, error, skipped, lost) = Default::default();
        Self { sink, first_input, totals, error, skipped, lost }
    }

    pub fn has_stopped(&self) -> bool {
        self.error.is_some()
    }

    pub fn write(&mut self, flight: &mut InFlight) {
        if !self.has_stopped() {
            self.error = self.try_write(flight).err();
        }
    }

    fn try_write(&mut self, flight: &mut InFlight) -> io::Result<()> {
        let input = self.first_input + flight.input;
        if let Some(note) = flight.lost.take().filter(|_| !self.lost) {
            self.lost = true;
            self.sink.note(input, note);
        }
        if !self.lost {
            // A sink that shows progress needs to be called even with nothing to write.
            if !flight.output.is_empty() || flight.totals.survey.classes != [0; 3] {
                self.sink.write(input, &flight.output)?;
            }
            self.totals.add(&flight.totals);
            for note in flight.batch.found.notes.drain(..) {
                if note.severity != Severity::Skipped || !std::mem::replace(&mut self.skipped, true)
                {
                    let line = note.line.map(|line| flight.first_line - 1 + line);
                    self.sink.note(input, Note { line, ..note });
                }
            }
            if let Some(failure) = flight.batch.source.failure.take() {
                self.sink.note(input, failure);
            }
        }
        if flight.batch.source.last {
            (self.skipped, self.lost) = (false, false);
            self.sink.finish(input)?;
        }
        Ok(())
    }

    /// Reports an input that gives no batch at all.
    pub fn fail(&mut self, input: usize, note: Note) {
        self.sink.note(input, note);
        self.error = self.sink.finish(input).err();
    }

    pub fn finish(self) -> io::Result<Totals> {
        self.error.map_or(Ok(self.totals), Err)
    }
}
