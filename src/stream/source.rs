//! Handing out the chunks of all inputs, each with a ticket that fixes its place in the output.

use std::collections::VecDeque;

use super::input::{Chunk, Chunker, Input, Spare};
use super::job::Job;

/// Chunks are small unless their records are huge. A new one is taken only when those being
/// worked on hold less than this, beyond the usual size.
const OVERSIZE_BUDGET: usize = 8 << 20;
/// This many small inputs take longer than starting the threads.
const MANY_INPUTS: usize = 16;

pub struct Source<'a> {
    job: &'a Job<'a>,
    inputs: &'a [Input<'a>],
    current: usize,
    chunker: Option<Chunker<'a>>,
    ticket: u64,
    handed_out: usize,
    /// The tickets and sizes of the last oversize chunks.
    oversize: VecDeque<(u64, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(job: &'a Job, inputs: &'a [Input<'a>]) -> Self {
        let (current, chunker, ticket, handed_out, oversize) = Default::default();
        Self { job, inputs, current, chunker, ticket, handed_out, oversize }
    }

    /// Whether enough work is in sight to start more threads. A live feed stays on one, since a
    /// thread that waits for input could not be told that the output has closed.
    pub fn is_worth_threads(&self) -> bool {
        let left = &self.inputs[self.current..];
        left.first().is_some_and(|next| {
            !next.live && (self.handed_out >= self.job.batch_bytes || left.len() >= MANY_INPUTS)
        })
    }

    /// Whether the next chunk may be long in coming.
    pub fn is_live(&self) -> bool {
        self.inputs.get(self.current).is_some_and(|input| input.live)
    }

    /// The ticket that must be written before another chunk is taken, if memory is short.
    pub fn must_be_written(&self) -> Option<u64> {
        let held: usize = self.oversize.iter().map(|chunk| chunk.1).sum();
        self.oversize.front().filter(|_| held > OVERSIZE_BUDGET).map(|chunk| chunk.0)
    }

    /// Learns that it has been.
    pub fn forget_oldest(&mut self) {
        self.oversize.pop_front();
    }

    /// The next chunk, after its ticket and the number of its input.
    pub fn next(&mut self, spare: &mut Spare) -> Option<(u64, usize, Chunk)> {
        let (job, index, ticket) = (self.job, self.current, self.ticket);
        let input = self.inputs.get(index)?;
        let sizes = (job.scheme().kernel, job.chunk_bytes(input));
        let open = || Chunker::open(input, &job.read, job.layout, sizes, spare);
        let chunk = match self.chunker.take().map_or_else(open, Ok) {
            Ok(chunker) => self.chunker.insert(chunker).next(spare),
            Err(cause) => Chunk::failed(cause),
        };
        if chunk.last {
            (self.current, self.chunker) = (index + 1, None);
        }
        if chunk.bytes.len() > 4 * job.batch_bytes.max(64 << 10) {
            self.oversize.push_back((ticket, chunk.bytes.len()));
        }
        self.ticket += 1;
        self.handed_out = self.handed_out.saturating_add(chunk.bytes.len());
        Some((ticket, index, chunk))
    }
}
