//! Handing out the work of all inputs, each share with a ticket that fixes its place in the output.

use std::collections::VecDeque;
use std::ops::Range;

use super::input::{Chunk, Chunker, Input, Spare};
use super::job::Job;
use crate::format::Judge;

/// Chunks are small unless their records are huge. A new one is taken only when those being
/// worked on hold less than this, beyond the usual size.
const OVERSIZE_BUDGET: usize = 8 << 20;
/// This many small inputs take longer than starting the threads.
const MANY_INPUTS: usize = 16;
/// The most inputs in one share. Each takes about as long as 16 KiB of a large one.
const MOST_GROUPED: usize = 32;
/// Where there are inputs enough for all threads, one up to this size is left to one of them.
const LARGEST_WHOLE: u64 = 4 << 20;

/// What a thread takes at a time.
pub enum Share {
    /// Part of an input, with its turn at the relay.
    Chunk { turn: u64, input: usize, chunk: Box<Chunk> },
    /// Small inputs, which the thread opens and carries whole.
    Inputs(Range<usize>),
}

/// The largest of `count` inputs that one thread takes whole, or `None` if none may be.
pub fn largest_whole(job: &Job, count: usize) -> Option<u64> {
    let are_many = count >= MANY_INPUTS && count >= 2 * job.thread_count();
    let largest = if are_many { LARGEST_WHOLE } else { job.batch_bytes as u64 };
    (count > 1 && !job.links_inputs()).then_some(largest)
}

/// Whether one thread takes all of `input`.
pub fn is_small(input: &Input, largest_whole: Option<u64>) -> bool {
    !input.live && input.size.zip(largest_whole).is_some_and(|(size, largest)| size <= largest)
}

/// The chunks of `input`, to the last.
pub struct Chunks<'a>(Option<Result<Chunker<'a>, String>>);

impl<'a> Chunks<'a> {
    pub fn open(job: &Job, input: &Input<'a>, spare: &mut Spare, judge: Judge) -> Self {
        let layout = job.layout_for(input);
        let size = job.chunk_bytes(input);
        Self(Some(Chunker::open(
            input,
            &job.reading(),
            &layout,
            job.scheme().kernel,
            size,
            spare,
            judge,
        )))
    }

    pub fn next(&mut self, spare: &mut Spare) -> Option<Chunk> {
        let chunk = match self.0.as_mut()? {
            Ok(chunker) => chunker.next(spare),
            Err(cause) => Chunk::failed(std::mem::take(cause)),
        };
        self.0.take_if(|_| chunk.last);
        Some(chunk)
    }
}

pub struct Source<'a> {
    job: &'a Job<'a>,
    /// The inputs that are left, the first of which has the number `current`.
    inputs: &'a [Input<'a>],
    current: usize,
    largest_whole: Option<u64>,
    chunks: Option<Chunks<'a>>,
    ticket: u64,
    turn: u64,
    handed_out: usize,
    /// The tickets and sizes of the last oversize chunks.
    oversize: VecDeque<(u64, usize)>,
}

impl<'a> Source<'a> {
    /// The first of `inputs` has the number `first`.
    pub fn new(
        job: &'a Job,
        inputs: &'a [Input<'a>],
        first: usize,
        largest_whole: Option<u64>,
    ) -> Self {
        let (chunks, ticket, turn, handed_out, oversize) = Default::default();
        Self {
            job,
            inputs,
            current: first,
            largest_whole,
            chunks,
            ticket,
            turn,
            handed_out,
            oversize,
        }
    }

    /// Whether enough work is in sight to start more threads. A live feed stays on one, since a
    /// thread that waits for input could not be told that the output has closed.
    pub fn is_worth_threads(&self) -> bool {
        self.inputs.first().is_some_and(|next| {
            !next.live
                && (self.handed_out >= self.job.chunk_bytes(next)
                    || self.inputs.len() >= MANY_INPUTS)
        })
    }

    /// Whether the next chunk may be long in coming.
    pub fn is_live(&self) -> bool {
        self.inputs.first().is_some_and(|input| input.live)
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

    /// The next share, after its ticket.
    pub fn next(&mut self, spare: &mut Spare, judge: Judge) -> Option<(u64, Share)> {
        let (job, first, input) = (self.job, self.current, self.inputs.first()?);
        let (mut bytes, most) = (0, job.chunk_bytes(input));
        let fits = |input: &&Input| {
            let is_taken = bytes < most && is_small(input, self.largest_whole);
            bytes += if is_taken { input.size.unwrap_or(0) as usize } else { 0 };
            is_taken
        };
        let (ended, share) = match self.inputs.iter().take(MOST_GROUPED).take_while(fits).count() {
            0 => {
                let chunks =
                    self.chunks.get_or_insert_with(|| Chunks::open(job, input, spare, judge));
                let chunk = chunks.next(spare)?;
                self.chunks.take_if(|_| chunk.last);
                bytes = chunk.len();
                if bytes > 4 * job.batch_bytes.max(64 << 10) {
                    self.oversize.push_back((self.ticket, bytes));
                }
                self.turn += 1;
                (
                    usize::from(chunk.last),
                    Share::Chunk { turn: self.turn - 1, input: first, chunk: Box::new(chunk) },
                )
            }
            count => (count, Share::Inputs(first..first + count)),
        };
        (self.inputs, self.current) = (&self.inputs[ended..], first + ended);
        self.handed_out = self.handed_out.saturating_add(bytes);
        self.ticket += 1;
        Some((self.ticket - 1, share))
    }
}
