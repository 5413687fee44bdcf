//! Running a job on all cores, with output in input order.
//!
//! Each thread takes a chunk and carries it all the way, so its bytes stay in one core's cache:
//!
//! ```text
//! take a chunk -> split, solve -> relay -> lean, render -> write
//!   (in turn)      (parallel)   (in turn)   (parallel)   (in turn)
//! ```
//!
//! Small inputs are taken whole, several at a time, and only their writing is in turn.
//! A thread whose turn has not come takes another share, but holds only a few, which bounds memory.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::carrier::{Carrier, in_passes};
use super::flight::{InFlight, Rendered};
use super::input::Input;
use super::job::{Job, Sink, Task, Totals};
use super::learning;
use super::lock::{OrderedLock, Stopwatch, lock};
use super::relay::{Holding, Relay};
use super::source::{self, Share, Source};
use super::writer::Writer;
use crate::cracker::Pass;
use crate::solve::Pool;

/// The most shares that a thread holds. With one, the slowest core sets the pace for all;
/// with three, output has left the cache by the time it is written.
const RUN_AHEAD: usize = 2;
/// A small input may inflate without end. With this much output in hand, a thread waits its turn.
const MOST_HELD_BYTES: usize = 8 << 20;

/// Runs `job` over `inputs`. What is wrong with an input goes to `sink` as a note, and the run
/// goes on.
///
/// # Errors
/// The first error of `sink`, which ends the run.
pub fn run(job: &Job, inputs: &[Input], sink: &mut dyn Sink) -> io::Result<Totals> {
    match job.task {
        Task::Decode(engine) if engine.learns() => {
            learning::after_learning(job, engine, inputs, |job, inputs| passes(job, inputs, sink))
        }
        _ => passes(job, inputs, sink),
    }
}

fn passes(job: &Job, inputs: &[Input], sink: &mut dyn Sink) -> io::Result<Totals> {
    let (mut writer, mut first) = (Writer::new(sink), 0);
    let largest = source::largest_whole(job, inputs.len());
    // Only a large input with one key needs the threads to itself, for each of its passes.
    let is_apart = |input: &Input| job.pools() && !source::is_small(input, largest);
    for inputs in inputs.chunk_by(|one, other| !is_apart(one) && !is_apart(other)) {
        if is_apart(&inputs[0]) {
            let failure = in_passes(job, &inputs[0], first, |input, pass| {
                drive(job, pass, (std::slice::from_ref(input), first, None), &mut writer)
            });
            writer.write(Vec::from_iter(failure).as_mut_slice());
        } else {
            drive(job, Pass::Crack, (inputs, first, largest), &mut writer);
        }
        first += inputs.len();
        if writer.has_stopped() {
            break;
        }
    }
    writer.finish()
}

/// What the threads of one pass share.
struct Shared<'a, 'w> {
    job: &'a Job<'a>,
    pass: Pass<'a>,
    inputs: &'a [Input<'a>],
    /// The number of the first of them.
    first_input: usize,
    source: Mutex<Source<'a>>,
    relay: OrderedLock<Relay>,
    writer: OrderedLock<&'a mut Writer<'w>>,
    locked: Stopwatch,
    stopped: AtomicBool,
}

/// A share that has yet to be rendered.
enum Taken {
    /// It waits for this turn at the relay.
    Solved(u64, Box<InFlight>),
    Inputs(Range<usize>),
}

/// What one thread holds, with the tickets.
struct Held<'a> {
    carrier: Carrier<'a>,
    taken: VecDeque<(u64, Taken)>,
    rendered: VecDeque<(u64, Vec<Rendered>)>,
}

impl<'a> Held<'a> {
    fn new(job: &'a Job) -> Self {
        Self { carrier: Carrier::new(job), taken: VecDeque::new(), rendered: VecDeque::new() }
    }
}

/// One pass over `inputs`, which are numbered from `first_input`.
fn drive(
    job: &Job,
    pass: Pass,
    (inputs, first_input, largest_whole): (&[Input], usize, Option<u64>),
    writer: &mut Writer,
) -> Pool {
    let shared = Shared {
        job,
        pass,
        inputs,
        first_input,
        source: Mutex::new(Source::new(job, inputs, first_input, largest_whole)),
        relay: OrderedLock::new(Relay::default()),
        writer: OrderedLock::new(writer),
        locked: Stopwatch::new(job.time_locks),
        stopped: AtomicBool::new(false),
    };
    // Starting threads costs more than a small input does, so they wait for a sign of real work.
    let mut held = Held::new(job);
    while shared.step(&mut held) {
        if !cfg!(target_family = "wasm")
            && job.threads.is_none_or(|threads| threads.get() > 1)
            && lock(&shared.source).is_worth_threads()
        {
            shared.work_with_helpers(held);
            break;
        }
    }
    shared.writer.into_inner().totals.locked += shared.locked.sum();
    shared.relay.into_inner().pool
}

impl<'a> Shared<'a, '_> {
    fn work_with_helpers(&self, held: Held) {
        let helpers = self.job.thread_count() - 1;
        // If the system gives no threads, this one does all the work.
        match (helpers > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(helpers).build()) {
            Some(Ok(pool)) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| self.work(Held::new(self.job)));
                self.work(held);
            }),
            _ => self.work(held),
        }
    }

    fn work(&self, mut held: Held) {
        /// Lets the other threads go if this one panics, or they would wait for its turn forever.
        struct Rescue<'s, 'a, 'w>(&'s Shared<'a, 'w>);
        impl Drop for Rescue<'_, '_, '_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.stopped.store(true, Ordering::Relaxed);
                    self.0.relay.abandon();
                    self.0.writer.abandon();
                }
            }
        }
        let _rescue = Rescue(self);
        while self.step(&mut held) {}
    }

    /// Does the most urgent thing that this thread can: write, render, or take another share.
    /// It waits only if it can do none. Returns false when all its work is done.
    fn step(&self, held: &mut Held) -> bool {
        let to_write = held.rendered.front().map(|pending| pending.0);
        let can_render = held.taken.front().map(|pending| match pending.1 {
            Taken::Solved(turn, _) => self.relay.is_due(turn),
            Taken::Inputs(_) => true,
        });
        if to_write.is_some_and(|ticket| self.writer.is_due(ticket)) {
            self.write(&mut held.rendered, &mut held.carrier);
        } else if can_render == Some(true) {
            self.render(held);
        } else if held.rendered.len() + held.taken.len() < RUN_AHEAD && self.take(held) {
        } else if to_write.is_some() {
            self.write(&mut held.rendered, &mut held.carrier);
        } else if can_render.is_some() {
            self.render(held);
        } else {
            return false;
        }
        true
    }

    fn has_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Takes a share, if there is one to be had, and solves it if it is a chunk.
    fn take(&self, held: &mut Held) -> bool {
        let is_idle = held.rendered.is_empty() && held.taken.is_empty();
        // Whoever has the source may be waiting for input, or for this thread's batches.
        let source = if is_idle { Some(lock(&self.source)) } else { self.source.try_lock().ok() };
        let Some(mut source) = source else { return false };
        while let Some(ticket) = source.must_be_written() {
            if !is_idle && !self.writer.is_due(ticket + 1) {
                return false;
            }
            self.writer.wait_for(ticket + 1);
            source.forget_oldest();
        }
        if self.has_stopped() || (!is_idle && source.is_live()) {
            return false;
        }
        let next =
            self.locked.time(|| held.carrier.reading(|spare, judge| source.next(spare, judge)));
        drop(source);
        let Some((ticket, share)) = next else { return false };
        let taken = match share {
            Share::Chunk { turn, input, chunk } => {
                Taken::Solved(turn, held.carrier.solve(input, *chunk, self.pass))
            }
            Share::Inputs(numbers) => Taken::Inputs(numbers),
        };
        held.taken.push_back((ticket, taken));
        true
    }

    fn input(&self, number: usize) -> &'a Input<'a> {
        &self.inputs[number - self.first_input]
    }

    fn render(&self, held: &mut Held) {
        let Some((ticket, taken)) = held.taken.pop_front() else { return };
        let mut parts = Vec::new();
        match taken {
            Taken::Solved(turn, flight) => {
                let is_last = flight.batch.source.last
                    && flight.input + 1 == self.first_input + self.inputs.len();
                let may_hold = !self.input(flight.input).live && !is_last;
                let (holding, mut ready) =
                    (Holding { may_hold, has_senders: self.job.has_senders() }, VecDeque::new());
                self.relay.pass(turn, |relay| {
                    self.locked.time(|| relay.hand_over(flight, holding, &mut ready))
                });
                for flight in ready {
                    let input = self.input(flight.input);
                    parts.extend(held.carrier.render(flight, input, self.pass));
                }
            }
            Taken::Inputs(numbers) => {
                parts.reserve(numbers.len());
                for number in numbers.take_while(|_| !self.has_stopped()) {
                    self.carry(held, (ticket, number), &mut parts);
                }
            }
        }
        held.rendered.push_back((ticket, parts));
    }

    /// Adds the output of a whole input to `parts`, which belong to `ticket`.
    fn carry(&self, held: &mut Held, (ticket, number): (u64, usize), parts: &mut Vec<Rendered>) {
        let mut first = Some(parts.len());
        held.carrier.carry(self.input(number), number, &mut |carrier, part| {
            parts.push(part);
            if parts.iter().map(|part| part.output.len()).sum::<usize>() > MOST_HELD_BYTES {
                while !held.rendered.is_empty() {
                    self.write(&mut held.rendered, carrier);
                }
                self.writer.visit(ticket, |writer| self.hand_in(writer, parts));
                carrier.recycle(parts);
                first = None;
            }
            !self.has_stopped()
        });
        let (Some(store), Some(first)) = (self.job.store, first) else { return };
        let own = &mut parts[first..];
        let is_clean = own.last().is_some_and(|part| part.last)
            && own.iter().all(|part| part.notes.is_empty() && part.lost.is_none());
        if is_clean && store(number, &own.iter().map(|part| &part.output[..]).collect::<Vec<_>>()) {
            // The sink hears nothing of it.
            for part in own {
                part.output.truncate(0);
                part.last = false;
            }
        }
    }

    fn hand_in(&self, writer: &mut Writer, parts: &mut [Rendered]) {
        self.locked.time(|| writer.write(parts));
        if writer.has_stopped() {
            self.stopped.store(true, Ordering::Relaxed);
        }
    }

    fn write(&self, rendered: &mut VecDeque<(u64, Vec<Rendered>)>, carrier: &mut Carrier) {
        let Some((ticket, mut parts)) = rendered.pop_front() else { return };
        self.writer.pass(ticket, |writer| self.hand_in(writer, &mut parts));
        carrier.recycle(&mut parts);
    }
}
