//! Running a job on all cores, with output in input order.
//!
//! Each thread takes a chunk and carries it all the way, so its bytes stay in one core's cache:
//!
//! ```text
//! take a chunk -> split, solve -> relay -> lean, render -> write
//!   (in turn)      (parallel)   (in turn)   (parallel)   (in turn)
//! ```
//!
//! A thread whose turn has not come takes another chunk, but holds only a few, which bounds memory.

use std::collections::VecDeque;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::flight::InFlight;
use super::input::{Input, Spare};
use super::job::{Job, Sink, Task, Totals};
use super::learning;
use super::lock::{OrderedLock, lock, lock_eagerly};
use super::relay::Relay;
use super::source::Source;
use super::stages::Stages;
use super::writer::Writer;
use crate::base::{Note, describe};
use crate::cracker::Pass;
use crate::solve::{Pool, Pooler};

/// The most chunks that a thread holds. With one, the slowest core sets the pace for all;
/// with three, output has left the cache by the time it is written.
const RUN_AHEAD: usize = 2;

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
    let mut writer = Writer::new(sink);
    let (true, Task::Decode(engine)) = (job.pools(), job.task) else {
        drive(job, Pass::Crack, inputs, 0, &mut writer);
        return writer.finish();
    };
    for (index, input) in inputs.iter().enumerate() {
        match input.rereadable() {
            Ok(input) => {
                let input = std::slice::from_ref(&input);
                let pool = drive(job, Pass::Pool, input, index, &mut writer);
                let verdict = Pooler::new(&engine.setup).conclude(&pool);
                drive(job, Pass::Apply(&verdict), input, index, &mut writer);
            }
            Err(error) => writer.fail(index, Note::failure(describe(&error))),
        }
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
    /// The sink's number for the first of them.
    first_input: usize,
    source: Mutex<Source<'a>>,
    relay: OrderedLock<Relay>,
    writer: OrderedLock<&'a mut Writer<'w>>,
    stopped: AtomicBool,
}

/// What one thread holds.
struct Held<'a> {
    stages: Stages<'a>,
    /// Batches that wait for their turn at the relay, and at the writer, with their tickets.
    solved: VecDeque<(u64, InFlight)>,
    rendered: VecDeque<(u64, Vec<InFlight>)>,
    spare: Vec<(InFlight, Spare)>,
}

impl<'a> Held<'a> {
    fn new(job: &'a Job) -> Self {
        let (solved, rendered, spare) = Default::default();
        Self { stages: Stages::new(job), solved, rendered, spare }
    }
}

/// One pass over `inputs`, which the sink numbers from `first_input`.
fn drive(job: &Job, pass: Pass, inputs: &[Input], first_input: usize, writer: &mut Writer) -> Pool {
    writer.first_input = first_input;
    let shared = Shared {
        job,
        pass,
        inputs,
        first_input,
        source: Mutex::new(Source::new(job, inputs)),
        relay: OrderedLock::new(Relay::default()),
        writer: OrderedLock::new(writer),
        stopped: AtomicBool::new(false),
    };
    // Starting threads costs more than a small input does, so they wait for a sign of real work.
    let mut held = Held::new(job);
    while shared.step(&mut held) {
        if job.threads.is_none_or(|threads| threads.get() > 1)
            && lock(&shared.source).is_worth_threads()
        {
            shared.work_with_helpers(held);
            break;
        }
    }
    shared.relay.into_inner().pool
}

impl Shared<'_, '_> {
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

    /// Does the most urgent thing that this thread can: write, render, or solve another chunk.
    /// It waits only if it can do none. Returns false when all its work is done.
    fn step(&self, held: &mut Held) -> bool {
        let to_write = held.rendered.front().map(|pending| pending.0);
        let to_render = held.solved.front().map(|pending| pending.0);
        if to_write.is_some_and(|ticket| self.writer.is_due(ticket)) {
            self.write(held);
        } else if to_render.is_some_and(|ticket| self.relay.is_due(ticket)) {
            self.render(held);
        } else if held.rendered.len() + held.solved.len() < RUN_AHEAD && self.solve(held) {
        } else if to_write.is_some() {
            self.write(held);
        } else if to_render.is_some() {
            self.render(held);
        } else {
            return false;
        }
        true
    }

    /// Takes a chunk and solves it, if there is one to be had.
    fn solve(&self, held: &mut Held) -> bool {
        let is_idle = held.rendered.is_empty() && held.solved.is_empty();
        // Whoever has the source may be waiting for input, or for this thread's batches.
        let Some(mut source) =
            (if is_idle { Some(lock_eagerly(&self.source)) } else { self.source.try_lock().ok() })
        else {
            return false;
        };
        while let Some(ticket) = source.must_be_written() {
            if !is_idle && !self.writer.is_due(ticket + 1) {
                return false;
            }
            self.writer.wait_for(ticket + 1);
            source.forget_oldest();
        }
        if self.stopped.load(Ordering::Relaxed) || (!is_idle && source.is_live()) {
            return false;
        }
        let (mut flight, mut buffer) = held.spare.pop().unwrap_or_default();
        let Some((ticket, input, chunk)) = source.next(&mut buffer) else { return false };
        drop(source);
        chunk.bytes.prepare();
        flight.begin(input, chunk);
        held.stages.solve(&mut flight.batch, self.pass);
        held.solved.push_back((ticket, flight));
        true
    }

    fn render(&self, held: &mut Held) {
        let Some((ticket, flight)) = held.solved.pop_front() else { return };
        let (input, mut ready) = (&self.inputs[flight.input], Vec::new());
        self.relay.pass(ticket, |relay| relay.hand_over(flight, !input.live, &mut ready));
        if !matches!(self.pass, Pass::Pool) {
            ready.iter_mut().for_each(|flight| held.stages.render(flight, input, self.first_input));
        }
        held.rendered.push_back((ticket, ready));
    }

    fn write(&self, held: &mut Held) {
        let Some((ticket, mut ready)) = held.rendered.pop_front() else { return };
        self.writer.pass(ticket, |writer| {
            if !matches!(self.pass, Pass::Pool) {
                ready.iter_mut().for_each(|flight| writer.write(flight));
            }
            if writer.has_stopped() {
                self.stopped.store(true, Ordering::Relaxed);
            }
        });
        for mut flight in ready {
            let buffer = flight.recycle();
            if held.spare.len() <= RUN_AHEAD {
                held.spare.push((flight, buffer));
            }
        }
    }
}
