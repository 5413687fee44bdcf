//! Handing out the work of all inputs, in order. An item of work is one chunk of a large input, or
//! several whole small inputs. The members of an archive are handed out as inputs are.
//!
//! Each item has a ticket, which fixes its place in the output. A chunk also has a turn at the
//! sequencer. Tickets and turns are counted apart, since small inputs bypass the shared sequencer.

use std::collections::VecDeque;
use std::sync::Arc;

use super::cursor::{Cursor, Numbered};
use super::job::Job;
use super::sequencer::Wait;
use crate::base::describe;
use crate::format::TextProbe;
use crate::input::{
    Chunk, Chunker, Input, LARGEST_SMALL_MEMBER, ListChunker, Member, Members, Opened, Origin,
    OverlapChunker, SpareBuffer,
};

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
pub enum Work<'a> {
    /// Part of input number `input`, with its turn at the sequencer and what it may wait for there.
    Chunk { turn: u64, wait: Wait, input: usize, chunk: Box<Chunk> },
    /// Small inputs or members, which the thread opens and runs whole.
    Inputs(Vec<Numbered<'a>>),
}

/// Which inputs are small, so that one thread takes them whole.
#[derive(Clone, Copy)]
pub struct SmallLimits {
    /// The largest small input, if any input is small.
    input: Option<u64>,
    /// The largest small member of an archive, if any member is small.
    member: Option<u64>,
}

impl SmallLimits {
    /// The limits under which every input and member goes through the shared sequencer.
    pub const NONE: Self = Self { input: None, member: None };

    /// The limits for a run of `count` inputs.
    pub fn new(job: &Job, count: usize) -> Self {
        if job.links_inputs() {
            return Self::NONE;
        }
        let are_many = count >= MANY_INPUTS && count >= 2 * job.thread_count();
        let largest = if are_many { LARGEST_SMALL_INPUT } else { job.batch_bytes as u64 };
        Self { input: (count > 1).then_some(largest), member: Some(LARGEST_SMALL_MEMBER) }
    }

    pub fn is_small(self, input: &Input) -> bool {
        let limit = if input.member.is_some() { self.member } else { self.input };
        !input.live && input.size.zip(limit).is_some_and(|(size, largest)| size <= largest)
    }
}

/// What cuts an input into chunks.
enum Cutter<'a> {
    Bytes(Chunker<'a>),
    List(ListChunker<'a>),
    Overlapping(OverlapChunker<'a>),
    /// The input has no text. If that is because it could not be opened, here is the reason.
    Empty(Option<String>),
    Done,
}

/// The chunks of one input that are still to come.
pub struct Chunks<'a> {
    cutter: Cutter<'a>,
    member: Option<Arc<Member>>,
}

/// What an open input has to give.
pub enum Content<'a> {
    Chunks(Chunks<'a>),
    Members(Members<'a>),
}

impl<'a> Content<'a> {
    /// Opens `input`. Its first bytes are read into `spare`, and `judge` helps to recognise a
    /// header.
    pub fn open(job: &Job, input: &Input<'a>, spare: &mut SpareBuffer, judge: TextProbe) -> Self {
        let size = job.chunk_bytes(input);
        let cutter = match input.origin {
            Origin::List(list) => Cutter::List(ListChunker::new(list, size)),
            Origin::Nothing => Cutter::Empty(None),
            _ => match input.open(&job.read_options()) {
                Ok(Opened::Archive(members)) => return Self::Members(members),
                Ok(Opened::Text(feed)) if job.string_search().is_some() => {
                    Cutter::Overlapping(OverlapChunker::new(feed))
                }
                Ok(Opened::Text(feed)) => {
                    let layout = job.layout_for(input);
                    Chunker::open(input, feed, &layout, job.config.kernel, size, spare, judge)
                        .map_or_else(|cause| Cutter::Empty(Some(cause)), Cutter::Bytes)
                }
                Err(error) => Cutter::Empty(Some(describe(&error))),
            },
        };
        Self::Chunks(Chunks { cutter, member: input.member.clone() })
    }
}

impl Chunks<'_> {
    /// The next chunk. An input that could not be opened gives one empty chunk with the cause.
    pub fn next(&mut self, spare: &mut SpareBuffer) -> Option<Chunk> {
        let mut chunk = match &mut self.cutter {
            Cutter::Bytes(chunker) => chunker.next(spare),
            Cutter::List(chunker) => chunker.next(spare),
            Cutter::Overlapping(chunker) => chunker.next(spare),
            Cutter::Empty(failure) => Chunk::empty(failure.take()),
            Cutter::Done => return None,
        };
        if chunk.last {
            self.cutter = Cutter::Done;
        }
        chunk.member.clone_from(&self.member);
        Some(chunk)
    }
}

/// A chunk of a huge record that has been handed out.
struct Oversize {
    ticket: u64,
    bytes: usize,
}

/// The large input or member whose chunks are being handed out.
struct Current<'a> {
    source: Numbered<'a>,
    chunks: Chunks<'a>,
}

/// The work of one pass that has not been handed out yet.
pub struct WorkQueue<'pass, 'a> {
    pub job: &'a Job<'a>,
    /// All the inputs of the run.
    pub inputs: &'a [Input<'a>],
    cursor: &'pass mut Cursor<'a>,
    small_limits: SmallLimits,
    /// Whether the pass ends before the first input that is not small.
    takes_only_small: bool,
    current: Option<Current<'a>>,
    next_ticket: u64,
    next_turn: u64,
    /// The number of bytes that have been handed out.
    handed_out: usize,
    /// The number of small inputs and members that have been handed out.
    small_count: usize,
    /// The oversize chunks that may not have been delivered yet, the oldest first.
    oversize: VecDeque<Oversize>,
}

impl<'pass, 'a> WorkQueue<'pass, 'a> {
    /// The queue of all that `cursor` has left, in a run of `job` over `inputs`.
    pub fn new(
        job: &'a Job,
        inputs: &'a [Input<'a>],
        cursor: &'pass mut Cursor<'a>,
        small_limits: SmallLimits,
    ) -> Self {
        Self {
            job,
            inputs,
            cursor,
            small_limits,
            takes_only_small: false,
            current: None,
            next_ticket: 0,
            next_turn: 0,
            handed_out: 0,
            small_count: 0,
            oversize: VecDeque::new(),
        }
    }

    /// Makes the queue end before the first input that is not small, which stays in the cursor.
    pub fn only_small(self) -> Self {
        Self { takes_only_small: true, ..self }
    }

    /// Whether enough work is in sight to start more threads. A live feed stays on one thread,
    /// since a thread that waits for input could not be told that the output has closed.
    pub fn is_worth_threads(&self) -> bool {
        let rest = self.cursor.rest();
        let has_passed_a_chunk = |next: &Input| self.handed_out >= self.job.chunk_bytes(next);
        let is_large = |next: &Input| next.size >= Some(4 * self.job.chunk_bytes(next) as u64);
        let has_much_work = match &self.current {
            Some(current) => has_passed_a_chunk(&current.source.input),
            None if rest.first().is_some_and(is_large) => true,
            None if self.cursor.is_in_archive() => {
                self.handed_out >= self.job.batch_bytes || self.small_count >= MANY_INPUTS
            }
            None => rest.first().is_some_and(has_passed_a_chunk),
        };
        !self.is_live() && (has_much_work || rest.len() >= MANY_INPUTS)
    }

    /// Whether the next chunk may be long in coming.
    pub fn is_live(&self) -> bool {
        match &self.current {
            Some(current) if current.source.input.member.is_none() => current.source.input.live,
            _ => self.cursor.is_live(),
        }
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

    /// The next small inputs, as many as have about a chunk's bytes together. The members of a live
    /// archive come one at a time, since the next may be long in coming.
    fn next_inputs(&mut self) -> Option<Work<'a>> {
        let chunk_bytes = self.job.chunk_bytes(self.cursor.peek()?);
        let most = if self.cursor.is_live() { 1 } else { MOST_GROUPED };
        let mut group = Vec::new();
        let mut bytes = 0;
        while group.len() < most
            && bytes < chunk_bytes
            && let Some(small) = self.cursor.take_if(|input| self.small_limits.is_small(input))
        {
            bytes += small.input.size.unwrap_or(0) as usize;
            group.push(small);
        }
        self.handed_out = self.handed_out.saturating_add(bytes);
        self.small_count += group.len();
        (!group.is_empty()).then_some(Work::Inputs(group))
    }

    /// The next chunk of the current input, if there is a current input.
    fn next_chunk(&mut self, spare: &mut SpareBuffer) -> Option<Work<'a>> {
        let Current { source, chunks } = self.current.as_mut()?;
        let chunk = chunks.next(spare)?;
        if chunk.len() > 4 * self.job.batch_bytes.max(64 << 10) {
            self.oversize.push_back(Oversize { ticket: self.next_ticket, bytes: chunk.len() });
        }
        // A list counts each of its rows as some bytes, even an empty row. So a chunk that comes
        // with its messages found, as a list's chunks do, counts as full unless it is the last.
        let is_full = chunk.found.is_some() && !chunk.last;
        let counted = if is_full { self.job.chunk_bytes(&source.input) } else { chunk.len() };
        self.handed_out = self.handed_out.saturating_add(counted);
        let wait = if source.input.live {
            Wait::Never
        } else if !self.job.has_senders() {
            Wait::WithinInput
        } else if chunk.last && self.cursor.peek().is_none() {
            Wait::Never
        } else {
            Wait::AcrossInputs
        };
        let input = source.number;
        if chunk.last {
            self.current = None;
        }
        let turn = self.next_turn;
        self.next_turn += 1;
        Some(Work::Chunk { turn, wait, input, chunk: Box::new(chunk) })
    }

    /// The next ticket and its item of work, or `None` once all inputs have been handed out.
    pub fn next(
        &mut self,
        spare: &mut SpareBuffer,
        mut judge: TextProbe,
    ) -> Option<(u64, Work<'a>)> {
        let work = loop {
            if let Some(work) = self.next_chunk(spare).or_else(|| self.next_inputs()) {
                break work;
            }
            let source = self.cursor.take_if(|_| !self.takes_only_small)?;
            let judge = judge.as_mut().map(|judge| &mut **judge as _);
            match Content::open(self.job, &source.input, spare, judge) {
                Content::Chunks(chunks) => self.current = Some(Current { source, chunks }),
                Content::Members(members) => self.cursor.enter(&source, members),
            }
        };
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        Some((ticket, work))
    }
}
