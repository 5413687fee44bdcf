//! A batch of messages on its way through the stages, and what is left of it once it is rendered.

use std::ops::Range;
use std::sync::Arc;

use super::one_key::Pools;
use super::sink::Totals;
use super::texts::ScoredTexts;
use crate::base::{Buffer, Message, Note};
use crate::format::Found;
use crate::input::{Chunk, Member, SpareBuffer};
use crate::output::Class;
use crate::selection::Picks;
use crate::solve::verdict::Answer;
use crate::solve::{Solution, Texts};

/// A chunk, and all that is known of its messages so far. The three groups of fields are filled in
/// by solving, by the sequencer and by rendering. A batch is large, so it is boxed and used again.
#[derive(Default)]
pub struct Batch {
    /// The number of the batch's input.
    pub input: usize,
    pub chunk: Chunk,
    /// The messages and records that the format found in the chunk.
    pub found: Found,
    /// The matches of `--only` in each message, kept so that writing need not search again.
    pub picks: Picks,
    /// The texts that are scored, where they differ from the messages in the chunk.
    pub scored: ScoredTexts,
    /// The verdicts, and the context that they depend on.
    pub solution: Solution,
    /// The evidence for the input's one key, on the pass that gathers such evidence.
    pub pools: Pools,
    /// For each message, if one keyword runs on through all messages: how many places the message
    /// moves the keyword on.
    pub steps: Vec<u64>,

    /// How many places the input's earlier batches have moved a running keyword on.
    pub earlier_steps: u64,
    /// The number of the batch's first line in its input, from 1.
    pub first_line: u64,
    /// The number of the batch's first message among those of all inputs, from 0.
    pub serial: u64,

    /// The class of each message, if the job selects or counts classes.
    pub classes: Vec<Class>,
    /// The best answers for each message, if the job lists candidates.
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
    pub fn recycle(&mut self) -> SpareBuffer {
        let mut spare = SpareBuffer::default();
        std::mem::take(&mut self.chunk).bytes.recycle(&mut spare);
        self.scored.reset();
        spare
    }

    /// A value that is equal for two batches only if they are from one input, or from one member.
    pub fn file(&self) -> impl Copy + Eq + use<> {
        (self.input, self.chunk.member.as_ref().map(Arc::as_ptr))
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
    /// The member that the batch is from, if the input is an archive.
    pub member: Option<Arc<Member>>,
    pub output: Buffer,
    /// The stretches of `output` that were decoded, if those are to be shown in colour.
    pub highlights: Vec<Range<usize>>,
    /// The counts of this batch alone.
    pub totals: Totals,
    /// The notes on the batch. Their lines count from the input's start.
    pub notes: Vec<Note>,
    /// Set if the file was truncated while it was mapped, so that `output` was not made from the
    /// input's real bytes.
    pub lost: Option<Note>,
    /// Whether the input, or the member, ends with this batch.
    pub is_last: bool,
    /// Whether `output` is the name of the input, as `-l` prints it. A name is written only once
    /// for each input.
    pub is_name: bool,
}
