//! The last stage, which one thread is in at a time: the output and notes of each batch go to the
//! sink, in order, and the batch's counts are added to the run's totals.

use std::io;

use super::batch::Rendered;
use super::sink::{Sink, Totals};
use crate::base::Severity;

/// What has happened to the input, or the member, that is being delivered.
#[derive(Default)]
struct InputState {
    /// Whether the input has had its one note on skipped text.
    has_noted_skip: bool,
    /// Whether the input was truncated while it was mapped, so that its later batches are dropped.
    is_lost: bool,
    /// Whether any of the input's output has been written.
    has_output: bool,
    /// Whether the sink has been told which member this is.
    has_begun_member: bool,
}

/// The sink of a run, and what has been delivered to it so far.
pub struct Delivery<'a> {
    sink: &'a mut dyn Sink,
    pub totals: Totals,
    /// The sink's first error, which stops the run.
    error: Option<io::Error>,
    current: InputState,
    /// The number of inputs and members that have ended.
    finished: usize,
}

impl<'a> Delivery<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self {
            sink,
            totals: Totals::default(),
            error: None,
            current: InputState::default(),
            finished: 0,
        }
    }

    /// Whether the sink has failed, after which nothing more is delivered.
    pub fn has_stopped(&self) -> bool {
        self.error.is_some()
    }

    /// Delivers `parts`, which are the next in order, and flushes the sink.
    pub fn deliver(&mut self, parts: &mut [Rendered]) {
        if !self.has_stopped() {
            let outcome = parts.iter_mut().try_for_each(|part| self.deliver_one(part));
            self.error = outcome.and_then(|()| self.sink.flush()).err();
        }
    }

    /// Writes the output of `part`, with its highlighted stretches marked as such.
    fn write_output(&mut self, part: &Rendered) -> io::Result<()> {
        let mut done = 0;
        for highlight in &part.highlights {
            self.sink.write(part.input, &part.output[done..highlight.start])?;
            self.sink.write_highlighted(part.input, &part.output[highlight.clone()])?;
            done = highlight.end;
        }
        self.sink.write(part.input, &part.output[done..])
    }

    /// Gives the sink the notes of `part`. Of the notes on skipped text, an input gets only its
    /// first.
    fn deliver_notes(&mut self, part: &mut Rendered) -> io::Result<()> {
        for note in part.notes.drain(..) {
            let is_repeat = note.severity == Severity::Skipped
                && std::mem::replace(&mut self.current.has_noted_skip, true);
            if !is_repeat {
                // On a terminal, the note then appears after the output that it is about.
                self.sink.flush()?;
                self.sink.note(part.input, note);
            }
        }
        Ok(())
    }

    fn deliver_one(&mut self, part: &mut Rendered) -> io::Result<()> {
        if let Some(member) = part.member.as_ref().filter(|_| !self.current.has_begun_member) {
            self.current.has_begun_member = true;
            self.sink.begin_member(part.input, member);
        }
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
            // Only here is it known how many members the archives before this input had.
            if let Some(survey) = &mut part.totals.survey {
                survey.renumber(self.finished);
            }
            self.totals.add(&part.totals);
            self.deliver_notes(part)?;
        }
        if part.is_last {
            self.current = InputState::default();
            self.finished += 1;
            self.sink.finish(part.input)?;
        }
        Ok(())
    }

    /// The totals of the run, or the sink's error if the sink has failed.
    pub fn finish(self) -> io::Result<Totals> {
        self.error.map_or(Ok(self.totals), Err)
    }
}
