//! A batch of messages on its way through the stages, and what is left of it once it is rendered.

use std::ops::Range;

use super::one_key::Pools;
use super::sink::Totals;
use super::texts::ScoredTexts;
use crate::base::{Buffer, Message, Note};
use crate::format::Found;
use crate::input::{Chunk, Spare};
use crate::output::Class;
use crate::selection::Picks;
use crate::solve::verdict::Answer;
use crate::solve::{Solution, Texts};

/// Each stage fills in the next fields. A batch is large, so it is boxed and used again.
#[derive(Default)]
pub struct Batch {
    /// The number of the batch's input.
    pub input: usize,
    pub chunk: Chunk,
    pub found: Found,
    pub picks: Picks,
    pub scored: ScoredTexts,
    pub solution: Solution,
    /// The evidence for the input's one key, on the pass that gathers that.
    pub pools: Pools,
    /// For each message, if one keyword runs on through all: how far the message moves the keyword.
    pub steps: Vec<u64>,

    /// How far the input's earlier batches have moved that keyword.
    pub earlier_steps: u64,
    /// The number of the batch's first line in its input, from 1.
    pub first_line: u64,
    /// The number of the batch's first message among those of all inputs, from 0.
    pub serial: u64,

    /// For each message, if the job selects or counts classes.
    pub classes: Vec<Class>,
    /// For each message, if the job lists candidates: its best answers.
    pub ranked: Vec<Vec<Answer>>,
}

impl Batch {
    /// Starts on a `chunk` of input number `input`.
    pub fn begin(&mut self, input: usize, chunk: Chunk) {
        self.steps.clear();
        self.picks.clear();
        self.solution.clear();
        self.solution.context.offset = chunk.offset;
        self.input = input;
        self.chunk = chunk;
    }

    /// Gives up the chunk, and returns the memory that the chunk was read into.
    pub fn recycle(&mut self) -> Spare {
        let mut spare = Spare::default();
        std::mem::take(&mut self.chunk).bytes.recycle(&mut spare);
        self.scored.reset();
        spare
    }

    pub fn messages(&self) -> &[Message] {
        &self.found.messages
    }

    /// The messages as they are scored.
    pub fn texts(&self) -> Texts<'_> {
        self.scored.texts(&self.chunk, &self.found)
    }
}

/// What is left of a batch when only its delivery remains.
#[derive(Default)]
pub struct Rendered {
    /// The number of the batch's input.
    pub input: usize,
    pub output: Buffer,
    /// The stretches of `output` that were decoded, if those are to be shown in colour.
    pub highlights: Vec<Range<usize>>,
    pub totals: Totals,
    /// Their lines count from the input's start.
    pub notes: Vec<Note>,
    /// Set if the file was cut short while it was mapped, so that `output` is not the input's.
    pub lost: Option<Note>,
    /// Whether the input ends with this batch.
    pub is_last: bool,
    /// Whether `output` is the name of the input, which is written only once.
    pub is_name: bool,
}
