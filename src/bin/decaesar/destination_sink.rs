//! The sink of a run that decodes or encodes: output goes to the destination, and notes to the
//! user.

use std::io;
use std::sync::Arc;

use decaesar::internal::{Member, Note, Sink};

use crate::destination::Destination;
use crate::failure::{Failure, Outcome};
use crate::inputs::Listing;
use crate::output_file::Style;
use crate::report::Reporter;

pub struct DestinationSink<'a> {
    pub destination: Destination,
    pub reporter: Reporter,
    pub listing: &'a Listing,
    /// The failure of the destination that stopped the run, if there was one.
    pub failure: Option<Failure>,
}

impl DestinationSink<'_> {
    /// Keeps the failure in `outcome`, which the pipeline cannot carry, and returns a bare error
    /// that makes the pipeline stop.
    fn stop_on_failure(&mut self, outcome: Outcome) -> io::Result<()> {
        self.failure = outcome.err();
        if self.failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    }

    fn write_styled(&mut self, input: usize, bytes: &[u8], style: Style) -> io::Result<()> {
        let outcome = self.destination.write(input, bytes, style, self.listing, &mut self.reporter);
        self.stop_on_failure(outcome)
    }
}

impl Sink for DestinationSink<'_> {
    fn begin_member(&mut self, input: usize, member: &Arc<Member>) {
        self.destination.begin_member(input, member.clone());
    }

    fn write(&mut self, input: usize, bytes: &[u8]) -> io::Result<()> {
        self.write_styled(input, bytes, Style::Plain)
    }

    fn write_highlighted(&mut self, input: usize, bytes: &[u8]) -> io::Result<()> {
        self.write_styled(input, bytes, Style::Highlighted)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.reporter.update_progress();
        let outcome = self.destination.flush();
        self.stop_on_failure(outcome)
    }

    fn note(&mut self, input: usize, note: Note) {
        self.destination.record_note(note.severity);
        let entry = &self.listing.entries[input];
        self.reporter.note(&entry.label_of(self.destination.member()), &entry.with_advice(note));
    }

    fn finish(&mut self, input: usize) -> io::Result<()> {
        let outcome = self.destination.finish_input(input, self.listing, &mut self.reporter);
        self.stop_on_failure(outcome)
    }
}
