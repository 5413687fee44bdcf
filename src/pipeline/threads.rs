//! One pass over some inputs on all cores, with output in input order.
//!
//! Each thread takes a chunk all the way through the stages, so the chunk's bytes stay in one core's
//! cache. Small inputs are taken whole, several at a time, and only their delivery is in turn. A thread
//! whose turn has not come takes more work, but holds only a little, which bounds memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::batch::{Batch, Rendered};
use super::delivery::Delivery;
use super::job::Job;
use super::lock::{OrderedLock, Stopwatch, lock};
use super::one_key::{Pass, Pools};
use super::sequencer::{Sequencer, Wait};
use super::work::{Work, WorkQueue};
use super::worker::Worker;
use crate::input::Input;

/// The most items of work that a thread holds. With one, the slowest core sets the pace for all. With
/// three, output has left the cache by the time that it is delivered.
const RUN_AHEAD: usize = 2;
/// A small input may inflate without end. With this much output in hand, a thread waits for its turn.
const MOST_HELD_BYTES: usize = 8 << 20;

/// What the threads of one pass share.
struct Shared<'a, 'sink> {
    job: &'a Job<'a>,
    pass: Pass<'a>,
    inputs: &'a [Input<'a>],
    /// The number of the first of `inputs` in the run.
    first_input: usize,
    queue: Mutex<WorkQueue<'a>>,
    sequencer: OrderedLock<Sequencer>,
    delivery: OrderedLock<&'a mut Delivery<'sink>>,
    time_locked: Stopwatch,
    has_stopped: AtomicBool,
}

/// Work that has yet to be rendered.
enum Pending {
    /// The batch waits for this turn at the sequencer.
    Solved {
        turn: u64,
        batch: Box<Batch>,
    },
    Inputs(Range<usize>),
}

/// The parts of the output that have one ticket.
struct Finished {
    ticket: u64,
    parts: Vec<Rendered>,
}

/// What one thread holds.
struct ThreadState<'a> {
    worker: Worker<'a>,
    /// Each item with its ticket, the oldest first.
    pending: VecDeque<(u64, Pending)>,
    finished: VecDeque<Finished>,
}

impl<'a> ThreadState<'a> {
    fn new(job: &Job<'a>) -> Self {
        Self { worker: Worker::new(job), pending: VecDeque::new(), finished: VecDeque::new() }
    }

    fn held(&self) -> usize {
        self.pending.len() + self.finished.len()
    }
}

/// Makes one `pass` over the inputs of `queue`. Returns the evidence that the pass has pooled.
pub fn run_pass(queue: WorkQueue, pass: Pass, delivery: &mut Delivery) -> Pools {
    let job = queue.job;
    let shared = Shared {
        job,
        pass,
        inputs: queue.inputs,
        first_input: queue.first_input,
        queue: Mutex::new(queue),
        sequencer: OrderedLock::new(Sequencer::default()),
        delivery: OrderedLock::new(delivery),
        time_locked: Stopwatch::new(job.time_locks),
        has_stopped: AtomicBool::new(false),
    };
    let may_start_threads =
        !cfg!(target_family = "wasm") && job.threads.is_none_or(|threads| threads.get() > 1);
    // Starting threads costs more than a small input does, so they wait for a sign of real work.
    let mut state = ThreadState::new(job);
    while shared.step(&mut state) {
        if may_start_threads && lock(&shared.queue).is_worth_threads() {
            shared.work_with_helpers(state);
            break;
        }
    }
    shared.delivery.into_inner().totals.locked += shared.time_locked.sum();
    shared.sequencer.into_inner().pools
}

/// Lets the other threads go if its own thread panics, or they would wait for that thread's turn forever.
struct PanicGuard<'shared, 'a, 'sink>(&'shared Shared<'a, 'sink>);

impl Drop for PanicGuard<'_, '_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.has_stopped.store(true, Ordering::Relaxed);
            self.0.sequencer.abandon();
            self.0.delivery.abandon();
        }
    }
}

impl<'a> Shared<'a, '_> {
    /// This is the one place that starts threads. The pool is the run's own, since the global one would
    /// not survive a caller that forks.
    fn work_with_helpers(&self, state: ThreadState) {
        let helpers = self.job.thread_count() - 1;
        // If the system gives no threads, this one does all the work.
        match (helpers > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(helpers).build()) {
            Some(Ok(pool)) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| self.work(ThreadState::new(self.job)));
                self.work(state);
            }),
            _ => self.work(state),
        }
    }

    fn work(&self, mut state: ThreadState) {
        let _guard = PanicGuard(self);
        while self.step(&mut state) {}
    }

    /// Does the most urgent thing that this thread can: deliver, render, or take more work. The thread
    /// waits only if it can do none of those. Returns false when all its work is done.
    fn step(&self, state: &mut ThreadState) -> bool {
        let next_ticket = state.finished.front().map(|finished| finished.ticket);
        let can_render = state.pending.front().map(|(_, pending)| match pending {
            Pending::Solved { turn, .. } => self.sequencer.is_due(*turn),
            Pending::Inputs(_) => true,
        });
        if next_ticket.is_some_and(|ticket| self.delivery.is_due(ticket)) {
            self.deliver_next(&mut state.finished, &mut state.worker);
        } else if can_render == Some(true) {
            self.render_next(state);
        } else if state.held() < RUN_AHEAD && self.take_work(state) {
            return true;
        } else if next_ticket.is_some() {
            self.deliver_next(&mut state.finished, &mut state.worker);
        } else if can_render.is_some() {
            self.render_next(state);
        } else {
            return false;
        }
        true
    }

    fn has_stopped(&self) -> bool {
        self.has_stopped.load(Ordering::Relaxed)
    }

    /// Takes an item of work if one is to be had, and solves the item if it is a chunk.
    fn take_work(&self, state: &mut ThreadState) -> bool {
        let is_idle = state.held() == 0;
        // The thread that has the queue may be waiting for input, or for this thread's batches.
        let queue = if is_idle { Some(lock(&self.queue)) } else { self.queue.try_lock().ok() };
        let Some(mut queue) = queue else { return false };
        while let Some(ticket) = queue.must_be_delivered() {
            if !is_idle && !self.delivery.is_due(ticket + 1) {
                return false;
            }
            self.delivery.wait_for(ticket + 1);
            queue.forget_oldest();
        }
        if self.has_stopped() || (!is_idle && queue.is_live()) {
            return false;
        }
        let next =
            self.time_locked.time(|| state.worker.reading(|spare, judge| queue.next(spare, judge)));
        drop(queue);
        let Some((ticket, work)) = next else { return false };
        let pending = match work {
            Work::Chunk { turn, input, chunk } => {
                Pending::Solved { turn, batch: state.worker.solve(input, *chunk, self.pass) }
            }
            Work::Inputs(numbers) => Pending::Inputs(numbers),
        };
        state.pending.push_back((ticket, pending));
        true
    }

    fn input(&self, number: usize) -> &'a Input<'a> {
        &self.inputs[number - self.first_input]
    }

    /// Which later batches `batch` may wait for at the sequencer.
    fn wait_of(&self, batch: &Batch) -> Wait {
        let ends_pass = batch.chunk.last && batch.input + 1 == self.first_input + self.inputs.len();
        match () {
            () if ends_pass || self.input(batch.input).live => Wait::Never,
            () if self.job.has_senders() => Wait::AcrossInputs,
            () => Wait::WithinInput,
        }
    }

    fn render_next(&self, state: &mut ThreadState) {
        let Some((ticket, pending)) = state.pending.pop_front() else { return };
        let mut finished = Finished { ticket, parts: Vec::new() };
        match pending {
            Pending::Solved { turn, batch } => {
                let wait = self.wait_of(&batch);
                let mut ready = Vec::new();
                self.sequencer.pass(turn, |sequencer| {
                    self.time_locked.time(|| ready.extend(sequencer.admit(batch, wait)))
                });
                for batch in ready {
                    let input = self.input(batch.input);
                    finished.parts.extend(state.worker.render(batch, input, self.pass));
                }
            }
            Pending::Inputs(numbers) => {
                finished.parts.reserve(numbers.len());
                for number in numbers.take_while(|_| !self.has_stopped()) {
                    self.run_small_input(state, number, &mut finished);
                }
            }
        }
        state.finished.push_back(finished);
    }

    /// Adds the output of all of input `number` to `finished`, or gives it to the job's store.
    fn run_small_input(&self, state: &mut ThreadState, number: usize, finished: &mut Finished) {
        let Finished { ticket, parts } = finished;
        // Where the input's parts start, as long as none of them has been delivered.
        let mut first = Some(parts.len());
        state.worker.run_input(self.input(number), number, &mut |worker, part| {
            parts.push(part);
            if parts.iter().map(|part| part.output.len()).sum::<usize>() > MOST_HELD_BYTES {
                while !state.finished.is_empty() {
                    self.deliver_next(&mut state.finished, worker);
                }
                self.delivery.visit(*ticket, |delivery| self.deliver(delivery, parts));
                worker.recycle_outputs(parts);
                first = None;
            }
            !self.has_stopped()
        });
        let (Some(store), Some(first)) = (self.job.store, first) else { return };
        let parts = &mut parts[first..];
        let is_clean = parts.last().is_some_and(|part| part.is_last)
            && parts.iter().all(|part| part.notes.is_empty() && part.lost.is_none());
        if is_clean && store(number, &parts.iter().map(|part| &part.output[..]).collect::<Vec<_>>())
        {
            // The sink hears nothing of a stored input, but its totals still count.
            for part in parts {
                part.output.truncate(0);
                part.is_last = false;
            }
        }
    }

    fn deliver(&self, delivery: &mut Delivery, parts: &mut [Rendered]) {
        self.time_locked.time(|| delivery.deliver(parts));
        if delivery.has_stopped() {
            self.has_stopped.store(true, Ordering::Relaxed);
        }
    }

    /// Delivers the oldest of a thread's `finished` work, once its turn has come.
    fn deliver_next(&self, finished: &mut VecDeque<Finished>, worker: &mut Worker) {
        let Some(Finished { ticket, mut parts }) = finished.pop_front() else { return };
        self.delivery.pass(ticket, |delivery| self.deliver(delivery, &mut parts));
        worker.recycle_outputs(&mut parts);
    }
}
