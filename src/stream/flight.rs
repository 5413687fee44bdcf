//! A batch on its way from an input to the output.

use std::collections::VecDeque;

use super::input::{Chunk, Spare};
use super::job::Totals;
use crate::base::{Buffer, Note};
use crate::cracker::Batch;

/// Batches in order. Each is large, and stays where it is while it changes hands.
pub type Flights = VecDeque<Box<InFlight>>;

#[derive(Default)]
pub struct InFlight {
    pub input: usize,
    pub batch: Batch<Chunk>,
    pub first_line: u64,
    /// The number of its first message among those of all inputs.
    pub serial: u64,
}

/// What is left of a batch when only the writing remains.
pub struct Rendered {
    pub input: usize,
    pub output: Buffer,
    pub totals: Totals,
    /// Lines count from the input's start.
    pub notes: Vec<Note>,
    /// Set if the file was cut under it, so that its output is not the input's.
    pub lost: Option<Note>,
    /// Whether the input ends with it.
    pub last: bool,
    /// Whether its output is the name of its input, which is written once.
    pub is_name: bool,
}

impl Rendered {
    /// Nothing yet of `input`.
    pub fn new(input: usize, output: Buffer) -> Self {
        let (totals, notes, lost, last, is_name) = Default::default();
        Self { input, output, totals, notes, lost, last, is_name }
    }
}

impl InFlight {
    pub fn begin(&mut self, input: usize, chunk: Chunk) {
        let Batch { picks, solution, steps, .. } = &mut self.batch;
        steps.clear();
        solution.verdicts.fill(0, Default::default());
        solution.context.clear();
        solution.context.offset = chunk.offset;
        picks.clear();
        (self.input, self.batch.source) = (input, chunk);
    }

    /// Empties it for another chunk, and returns the memory of this one.
    pub fn recycle(&mut self) -> Spare {
        let mut spare = Spare::default();
        std::mem::take(&mut self.batch.source).bytes.recycle(&mut spare);
        self.batch.scored.reset();

        spare
    }
}
