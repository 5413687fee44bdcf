//! Handing out the work of all inputs, in order. An item of work is one chunk of a large input, or
//! several whole small inputs.
//!
//! Each item has a ticket, which fixes its place in the output. A chunk also has a turn at the
//! sequencer. Tickets and turns are counted apart, since small inputs bypass the shared sequencer.

use std::collections::VecDeque;
use std::ops::Range;

use super::job::Job;
use crate::format::TextProbe;
use crate::input::{Chunk, Chunker, Input, ListChunker, Origin, OverlapChunker, SpareBuffer};

/// A chunk is oversize if it holds a huge record. A new chunk is taken only while the oversize
/// chunks that are being worked on have at most this many bytes together.
const OVERSIZE_BUDGET: usize = 8 << 20;
/// This many small inputs take longer than starting the threads does.
const MANY_INPUTS: usize = 16;
/// The most small inputs in one item of work. Each input takes about as long as 16 KiB of a large
/// input.
const MOST_GROUPED: usize = 32;
/// If there are inputs enough for all threads, an input of up to this size counts as small.
const LARGEST_SMALL_INPUT: u64 = 4 << 20;

/// What a thread takes at a time.
pub enum Work {
    /// Part of input number `input`, with its turn at the sequencer.
    Chunk { turn: u64, input: usize, chunk: Box<Chunk> },
    /// The numbers of small inputs, which the thread opens and runs whole.
    Inputs(Range<usize>),
}

/// The size up to which one thread takes an input whole, in a run of `count` inputs. This is `None`
/// if every input must go through the shared sequencer.
pub fn small_input_limit(job: &Job, count: usize) -> Option<u64> {
    let are_many = count >= MANY_INPUTS && count >= 2 * job.thread_count();
    let largest = if are_many { LARGEST_SMALL_INPUT } else { job.batch_bytes as u64 };
    (count > 1 && !job.links_inputs()).then_some(largest)
}

/// Whether one thread takes all of `input`. `small_limit` comes from [`small_input_limit`].
pub fn is_small(input: &Input, small_limit: Option<u64>) -> bool {
    !input.live && input.size.zip(small_limit).is_some_and(|(size, largest)| size <= largest)
}

/// The chunks of one input that are still to come.
pub enum Chunks<'a> {
    Bytes(Chunker<'a>),
    List(ListChunker<'a>),
    Overlapping(OverlapChunker<'a>),
    /// The input could not be opened, for this reason.
    Failed(String),
    Done,
}

impl<'a> Chunks<'a> {
    /// Opens `input`. Its first bytes are read into `spare`, and `judge` helps to recognise a
    /// header.
    pub fn open(job: &Job, input: &Input<'a>, spare: &mut SpareBuffer, judge: TextProbe) -> Self {
        let size = job.chunk_bytes(input);
        if let Origin::List(list) = input.origin {
            return Self::List(ListChunker::new(list, size));
        }
        if job.string_search().is_some() {
            return OverlapChunker::open(input, &job.read)
                .map_or_else(Self::Failed, Self::Overlapping);
        }
        let layout = job.layout_for(input);
        let chunker = Chunker::open(
            input,
            &job.read_options(),
            &layout,
            job.config.kernel,
            size,
            spare,
            judge,
        );
        chunker.map_or_else(Self::Failed, Self::Bytes)
    }

    /// The next chunk. An input that could not be opened gives one empty chunk with the cause.
    pub fn next(&mut self, spare: &mut SpareBuffer) -> Option<Chunk> {
        let chunk = match self {
            Self::Bytes(chunker) => chunker.next(spare),
            Self::List(chunker) => chunker.next(spare),
            Self::Overlapping(chunker) => chunker.next(spare),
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

/// The work of one pass that has not been handed out yet.
pub struct WorkQueue<'a> {
    pub job: &'a Job<'a>,
    pub inputs: &'a [Input<'a>],
    /// The number of the first of `inputs` in the run.
    pub first_input: usize,
    /// How many of `inputs` have been handed out to their end.
    ended: usize,
    /// The size up to which one thread takes an input whole, if any may be taken whole.
    small_limit: Option<u64>,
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
        small_limit: Option<u64>,
    ) -> Self {
        Self {
            job,
            inputs,
            first_input,
            ended: 0,
            small_limit,
            chunks: None,
            next_ticket: 0,
            next_turn: 0,
            handed_out: 0,
            oversize: VecDeque::new(),
        }
    }

    /// The inputs that have not been handed out to their end.
    fn rest(&self) -> &'a [Input<'a>] {
        &self.inputs[self.ended..]
    }

    /// Whether enough work is in sight to start more threads. A live feed stays on one thread,
    /// since a thread that waits for input could not be told that the output has closed.
    pub fn is_worth_threads(&self) -> bool {
        let has_much_work = |next: &Input| {
            self.handed_out >= self.job.chunk_bytes(next) || self.rest().len() >= MANY_INPUTS
        };
        self.rest().first().is_some_and(|next| !next.live && has_much_work(next))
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

    /// Stops counting the oldest oversize chunk against the memory budget, once it has been
    /// delivered.
    pub fn release_oldest_oversize(&mut self) {
        self.oversize.pop_front();
    }

    /// The next small inputs, as many as have about a chunk's bytes together.
    fn next_inputs(&mut self, chunk_bytes: usize) -> Option<Work> {
        let first = self.ended;
        let mut bytes = 0;
        for input in self.rest().iter().take(MOST_GROUPED) {
            if bytes >= chunk_bytes || !is_small(input, self.small_limit) {
                break;
            }
            bytes += input.size.unwrap_or(0) as usize;
            self.ended += 1;
        }
        self.handed_out = self.handed_out.saturating_add(bytes);
        (self.ended > first)
            .then(|| Work::Inputs(self.first_input + first..self.first_input + self.ended))
    }

    /// The next chunk of `input`, which is the first of the remaining inputs.
    fn next_chunk(
        &mut self,
        input: &Input<'a>,
        spare: &mut SpareBuffer,
        judge: TextProbe,
    ) -> Option<Work> {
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
        // A list counts each of its rows as some bytes, even an empty row. So a chunk that comes
        // with its messages found, as a list's chunks do, counts as full unless it is the last.
        let is_full = chunk.found.is_some() && !chunk.last;
        let counted = if is_full { self.job.chunk_bytes(input) } else { chunk.len() };
        self.handed_out = self.handed_out.saturating_add(counted);
        let turn = self.next_turn;
        self.next_turn += 1;
        Some(Work::Chunk { turn, input: number, chunk: Box::new(chunk) })
    }

    /// The next ticket and its item of work, or `None` once all inputs have been handed out.
    pub fn next(&mut self, spare: &mut SpareBuffer, judge: TextProbe) -> Option<(u64, Work)> {
        let input = self.rest().first()?;
        let work = self
            .next_inputs(self.job.chunk_bytes(input))
            .or_else(|| self.next_chunk(input, spare, judge))?;
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        Some((ticket, work))
    }
}
