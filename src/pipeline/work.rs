//! Handing out the work of all inputs. Each item has a ticket that fixes its place in the output.

use std::collections::VecDeque;
use std::ops::Range;

use super::job::Job;
use crate::format::Judge;
use crate::input::{Chunk, Chunker, Input, ListChunker, Origin, Spare};

/// Chunks are small unless their records are huge. A new chunk is taken only while the huge ones that
/// are being worked on hold less than this many bytes.
const OVERSIZE_BUDGET: usize = 8 << 20;
/// This many small inputs take longer than starting the threads does.
const MANY_INPUTS: usize = 16;
/// The most inputs in one item of work. Each takes about as long as 16 KiB of a large input.
const MOST_GROUPED: usize = 32;
/// Where there are inputs enough for all threads, one thread takes all of an input of up to this size.
const LARGEST_WHOLE: u64 = 4 << 20;

/// What a thread takes at a time.
pub enum Work {
    /// Part of input number `input`, with its turn at the sequencer.
    Chunk { turn: u64, input: usize, chunk: Box<Chunk> },
    /// The numbers of small inputs, which the thread opens and runs whole.
    Inputs(Range<usize>),
}

/// The size of the largest of `count` inputs that one thread takes whole, or `None` if none may be.
pub fn largest_whole(job: &Job, count: usize) -> Option<u64> {
    let are_many = count >= MANY_INPUTS && count >= 2 * job.thread_count();
    let largest = if are_many { LARGEST_WHOLE } else { job.batch_bytes as u64 };
    (count > 1 && !job.links_inputs()).then_some(largest)
}

/// Whether one thread takes all of `input`.
pub fn is_small(input: &Input, largest_whole: Option<u64>) -> bool {
    !input.live && input.size.zip(largest_whole).is_some_and(|(size, largest)| size <= largest)
}

/// The chunks of one input that are still to come.
pub enum Chunks<'a> {
    Bytes(Chunker<'a>),
    List(ListChunker<'a>),
    /// The input could not be opened, for this reason.
    Failed(String),
    Done,
}

impl<'a> Chunks<'a> {
    pub fn open(job: &Job, input: &Input<'a>, spare: &mut Spare, judge: Judge) -> Self {
        let size = job.chunk_bytes(input);
        if let Origin::List(list) = input.origin {
            return Self::List(ListChunker::new(list, size));
        }
        let layout = job.layout_for(input);
        let chunker =
            Chunker::open(input, &job.reading(), &layout, job.config.kernel, size, spare, judge);
        chunker.map_or_else(Self::Failed, Self::Bytes)
    }

    pub fn next(&mut self, spare: &mut Spare) -> Option<Chunk> {
        let chunk = match self {
            Self::Bytes(chunker) => chunker.next(spare),
            Self::List(chunker) => chunker.next(spare),
            Self::Failed(cause) => Chunk::failed(std::mem::take(cause)),
            Self::Done => return None,
        };
        if chunk.last {
            *self = Self::Done;
        }
        Some(chunk)
    }
}

/// A chunk of a huge record that has been handed out.
struct Oversize {
    ticket: u64,
    bytes: usize,
}

pub struct WorkQueue<'a> {
    pub job: &'a Job<'a>,
    pub inputs: &'a [Input<'a>],
    /// The number of the first of `inputs` in the run.
    pub first_input: usize,
    /// How many of `inputs` have been handed out to their end.
    ended: usize,
    largest_whole: Option<u64>,
    /// The chunks of the next input, once that has been opened.
    chunks: Option<Chunks<'a>>,
    next_ticket: u64,
    next_turn: u64,
    /// The number of bytes that have been handed out.
    handed_out: usize,
    /// The oversize chunks that may not have been delivered yet, the oldest first.
    oversize: VecDeque<Oversize>,
}

impl<'a> WorkQueue<'a> {
    pub fn new(
        job: &'a Job,
        inputs: &'a [Input<'a>],
        first_input: usize,
        largest_whole: Option<u64>,
    ) -> Self {
        Self {
            job,
            inputs,
            first_input,
            ended: 0,
            largest_whole,
            chunks: None,
            next_ticket: 0,
            next_turn: 0,
            handed_out: 0,
            oversize: VecDeque::new(),
        }
    }

    fn rest(&self) -> &'a [Input<'a>] {
        &self.inputs[self.ended..]
    }

    /// Whether enough work is in sight to start more threads. A live feed stays on one thread, since a
    /// thread that waits for input could not be told that the output has closed.
    pub fn is_worth_threads(&self) -> bool {
        let is_much = |next: &Input| {
            self.handed_out >= self.job.chunk_bytes(next) || self.rest().len() >= MANY_INPUTS
        };
        self.rest().first().is_some_and(|next| !next.live && is_much(next))
    }

    /// Whether the next chunk may be long in coming.
    pub fn is_live(&self) -> bool {
        self.rest().first().is_some_and(|input| input.live)
    }

    /// The ticket that must be delivered before another chunk is taken, if memory is short.
    pub fn must_be_delivered(&self) -> Option<u64> {
        let held: usize = self.oversize.iter().map(|chunk| chunk.bytes).sum();
        self.oversize.front().filter(|_| held > OVERSIZE_BUDGET).map(|chunk| chunk.ticket)
    }

    /// Stops counting the oldest oversize chunk against the memory budget, once it has been delivered.
    pub fn forget_oldest(&mut self) {
        self.oversize.pop_front();
    }

    /// The next small inputs, as many as have about a chunk's bytes together.
    fn next_inputs(&mut self, chunk_bytes: usize) -> Option<Work> {
        let first = self.ended;
        let mut bytes = 0;
        for input in self.rest().iter().take(MOST_GROUPED) {
            if bytes >= chunk_bytes || !is_small(input, self.largest_whole) {
                break;
            }
            bytes += input.size.unwrap_or(0) as usize;
            self.ended += 1;
        }
        self.handed_out = self.handed_out.saturating_add(bytes);
        (self.ended > first)
            .then(|| Work::Inputs(self.first_input + first..self.first_input + self.ended))
    }

    fn next_chunk(&mut self, input: &Input<'a>, spare: &mut Spare, judge: Judge) -> Option<Work> {
        let number = self.first_input + self.ended;
        let chunk = self
            .chunks
            .get_or_insert_with(|| Chunks::open(self.job, input, spare, judge))
            .next(spare)?;
        if chunk.last {
            self.chunks = None;
            self.ended += 1;
        }
        if chunk.len() > 4 * self.job.batch_bytes.max(64 << 10) {
            self.oversize.push_back(Oversize { ticket: self.next_ticket, bytes: chunk.len() });
        }
        // A list counts each of its rows as some bytes, even an empty one.
        let counted = if chunk.last { chunk.len() } else { self.job.chunk_bytes(input) };
        self.handed_out = self.handed_out.saturating_add(if chunk.found.is_some() {
            counted
        } else {
            chunk.len()
        });
        self.next_turn += 1;
        Some(Work::Chunk { turn: self.next_turn - 1, input: number, chunk: Box::new(chunk) })
    }

    /// The next item of work, after its ticket.
    pub fn next(&mut self, spare: &mut Spare, judge: Judge) -> Option<(u64, Work)> {
        let input = self.rest().first()?;
        let work = self
            .next_inputs(self.job.chunk_bytes(input))
            .or_else(|| self.next_chunk(input, spare, judge))?;
        self.next_ticket += 1;
        Some((self.next_ticket - 1, work))
    }
}
