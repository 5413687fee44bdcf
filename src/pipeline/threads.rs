//! One pass over some inputs on all cores, with output in input order.
//!
//! Each thread takes a chunk all the way through the stages, so the chunk's bytes stay in one
//! core's cache. Two stages go in order: a chunk has a turn at the sequencer, and every item of
//! work has a ticket for delivery. Small inputs are taken whole, several at a time, and need only
//! the ticket. A thread that would have to wait takes more work instead, but holds only a little,
//! which bounds memory.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::batch::{Batch, Rendered};
use super::cursor::Numbered;
use super::delivery::Delivery;
use super::job::{Job, Store};
use super::lock::{OrderedLock, lock};
use super::one_key::{Pass, Pools};
use super::sequencer::{Sequencer, Wait};
use super::stopwatch::Stopwatch;
use super::work::{Work, WorkQueue};
use super::worker::Worker;
use crate::base::LazyPool;
use crate::input::Input;

/// The most items of work that a thread holds. With one item, the slowest core sets the pace for
/// all. With three, output has left the cache by the time that it is delivered.
const RUN_AHEAD: usize = 2;
/// The most items of work that a thread holds while the sink is idle. The thread is then not waiting
/// for the sink, but for a batch that is slower than the rest.
const RUN_AHEAD_OF_A_SLOW_BATCH: usize = 16;
/// A thread takes no more than [`RUN_AHEAD`] items once those that it holds have this many bytes.
const RUN_AHEAD_BYTES: usize = 1 << 20;
/// A small compressed input may have output of any size. With this much output in hand, a thread
/// waits for its ticket and delivers what it has.
const MOST_HELD_BYTES: usize = 8 << 20;
/// A small archive may have very many members with little output. This many parts in hand count as
/// [`MOST_HELD_BYTES`] do.
const MOST_HELD_PARTS: usize = 256;

/// What the threads of one pass share.
struct Shared<'pass, 'a, 'sink> {
    job: &'a Job<'a>,
    pass: Pass<'pass>,
    /// All the inputs of the run.
    inputs: &'a [Input<'a>],
    queue: Mutex<WorkQueue<'pass, 'a>>,
    sequencer: OrderedLock<Sequencer>,
    delivery: OrderedLock<&'pass mut Delivery<'sink>>,
    time_locked: Stopwatch,
    /// Set once the sink has failed or a thread has panicked, after which no more work is taken.
    has_stopped: AtomicBool,
}

/// Work that has yet to be rendered.
enum Pending<'a> {
    /// The batch waits for this turn at the sequencer.
    Solved { turn: u64, wait: Wait, batch: Box<Batch> },
    /// Small inputs that have yet to be opened.
    Inputs(Vec<Numbered<'a>>),
}

/// The parts of the output that have one ticket.
struct Finished {
    ticket: u64,
    parts: Vec<Rendered>,
}

/// What one thread holds.
struct ThreadState<'a> {
    worker: Worker<'a>,
    /// The items that have yet to be rendered, each after its ticket. The oldest is first.
    pending: VecDeque<(u64, Pending<'a>)>,
    /// The output that waits for delivery. The oldest is first.
    finished: VecDeque<Finished>,
}

impl<'a> ThreadState<'a> {
    fn new(job: &Job<'a>) -> Self {
        Self { worker: Worker::new(job), pending: VecDeque::new(), finished: VecDeque::new() }
    }

    /// The number of items of work that the thread holds.
    fn held(&self) -> usize {
        self.pending.len() + self.finished.len()
    }

    /// The bytes of input and of output that the thread holds.
    fn held_bytes(&self) -> usize {
        let input_len = |(_, pending): &(u64, Pending)| match pending {
            Pending::Solved { batch, .. } => batch.chunk.len(),
            Pending::Inputs(_) => 0,
        };
        let parts = self.finished.iter().flat_map(|finished| &finished.parts);
        self.pending.iter().map(input_len).chain(parts.map(|part| part.output.len())).sum()
    }
}

/// Makes one `pass` over the inputs of `queue`. Returns the evidence that the pass has pooled.
pub fn run_pass(queue: WorkQueue, pass: Pass, delivery: &mut Delivery) -> Pools {
    let job = queue.job;
    let shared = Shared {
        job,
        pass,
        inputs: queue.inputs,
        queue: Mutex::new(queue),
        sequencer: OrderedLock::new(Sequencer::default()),
        delivery: OrderedLock::new(delivery),
        time_locked: Stopwatch::new(job.time_locks),
        has_stopped: AtomicBool::new(false),
    };
    let may_start_threads =
        !cfg!(target_family = "wasm") && job.threads.is_none_or(|threads| threads.get() > 1);
    // Starting threads costs more than a small input does, so this thread works alone until
    // there is a sign of more work.
    let mut state = ThreadState::new(job);
    loop {
        if may_start_threads && lock(&shared.queue).is_worth_threads() {
            shared.work_with_helpers(state);
            break;
        } else if !shared.step(&mut state) {
            break;
        }
    }
    shared.delivery.into_inner().totals.locked += shared.time_locked.sum();
    shared.sequencer.into_inner().pools
}

/// Releases the other threads if its own thread panics. Otherwise they would wait forever for the
/// turns that the panicked thread holds.
struct PanicGuard<'shared, 'pass, 'a, 'sink> {
    shared: &'shared Shared<'pass, 'a, 'sink>,
}

impl Drop for PanicGuard<'_, '_, '_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.shared.has_stopped.store(true, Ordering::Relaxed);
            self.shared.sequencer.abandon();
            self.shared.delivery.abandon();
        }
    }
}

impl<'a> Shared<'_, 'a, '_> {
    /// Starts the other threads, and works beside them to the end of the pass.
    fn work_with_helpers(&self, state: ThreadState<'a>) {
        match LazyPool::beside_caller(self.job.thread_count()).start() {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| self.work(ThreadState::new(self.job)));
                self.work(state);
            }),
            None => self.work(state),
        }
    }

    fn work(&self, mut state: ThreadState<'a>) {
        let _guard = PanicGuard { shared: self };
        while self.step(&mut state) {}
    }

    /// Does the most urgent thing that this thread can: deliver, render, or take more work. The
    /// thread waits only if it can do none of those. Returns false when all its work is done.
    fn step(&self, state: &mut ThreadState<'a>) -> bool {
        let next_ticket = state.finished.front().map(|finished| finished.ticket);
        let can_render = state.pending.front().map(|(_, pending)| match pending {
            Pending::Solved { turn, .. } => self.sequencer.is_due(*turn),
            Pending::Inputs(_) => true,
        });
        if next_ticket.is_some_and(|ticket| self.delivery.is_due(ticket)) {
            self.deliver_next(&mut state.finished, &mut state.worker);
        } else if can_render == Some(true) {
            self.render_next(state);
        } else if self.may_hold_more(state) && self.take_work(state) {
            return true;
        } else if next_ticket.is_some() {
            // Nothing can be done at once, so this call and the one below wait for their turn.
            self.deliver_next(&mut state.finished, &mut state.worker);
        } else if can_render.is_some() {
            self.render_next(state);
        } else {
            return false;
        }
        true
    }

    fn may_hold_more(&self, state: &ThreadState) -> bool {
        state.held() < RUN_AHEAD
            || (state.held() < RUN_AHEAD_OF_A_SLOW_BATCH
                && state.held_bytes() < RUN_AHEAD_BYTES
                && !self.delivery.is_in_use())
    }

    fn has_stopped(&self) -> bool {
        self.has_stopped.load(Ordering::Relaxed)
    }

    /// Takes an item of work if one is to be had, and solves the item if it is a chunk. Returns
    /// whether an item was taken. A thread that holds work never blocks here, since other threads
    /// may be waiting for that work.
    fn take_work(&self, state: &mut ThreadState<'a>) -> bool {
        let is_idle = state.held() == 0;
        // The thread that has locked the queue may be waiting for input, or for this thread's
        // batches.
        let queue = if is_idle { Some(lock(&self.queue)) } else { self.queue.try_lock().ok() };
        let Some(mut queue) = queue else { return false };
        while let Some(ticket) = queue.must_be_delivered() {
            if !is_idle && !self.delivery.is_due(ticket + 1) {
                return false;
            }
            self.delivery.wait_for(ticket + 1);
            queue.release_oldest_oversize();
        }
        if self.has_stopped() || (!is_idle && queue.is_live()) {
            return false;
        }
        let next = self
            .time_locked
            .time(|| state.worker.with_read_context(|spare, judge| queue.next(spare, judge)));
        drop(queue);
        let Some((ticket, work)) = next else { return false };
        let pending = match work {
            Work::Chunk { turn, wait, input, chunk } => {
                Pending::Solved { turn, wait, batch: state.worker.solve(input, *chunk, self.pass) }
            }
            Work::Inputs(inputs) => Pending::Inputs(inputs),
        };
        state.pending.push_back((ticket, pending));
        true
    }

    /// Renders the oldest of a thread's pending work. For a chunk, the output is that of the
    /// batches which the sequencer releases, and these may be earlier batches, or none.
    fn render_next(&self, state: &mut ThreadState) {
        let Some((ticket, pending)) = state.pending.pop_front() else { return };
        let mut finished = Finished { ticket, parts: Vec::new() };
        match pending {
            Pending::Solved { turn, wait, batch } => {
                let mut ready = Vec::new();
                self.sequencer.in_turn(turn, |sequencer| {
                    self.time_locked.time(|| ready.extend(sequencer.admit(batch, wait)))
                });
                for batch in ready {
                    let input = &self.inputs[batch.input];
                    finished.parts.extend(state.worker.render(batch, input, self.pass));
                }
            }
            Pending::Inputs(inputs) => {
                finished.parts.reserve(inputs.len());
                for small in inputs.iter().take_while(|_| !self.has_stopped()) {
                    self.run_small_input(state, small, &mut finished);
                }
            }
        }
        state.finished.push_back(finished);
    }

    /// Adds the output of all of a `small` input to `finished`, or gives it to the job's store.
    fn run_small_input(&self, state: &mut ThreadState, small: &Numbered, finished: &mut Finished) {
        let number = small.number;
        let Finished { ticket, parts } = finished;
        // Where the input's parts start, as long as none of them has been delivered.
        let mut first_part = Some(parts.len());
        state.worker.run_input(&small.input, number, &mut |worker, part| {
            parts.push(part);
            let held_bytes: usize = parts.iter().map(|part| part.output.len()).sum();
            if held_bytes > MOST_HELD_BYTES || parts.len() > MOST_HELD_PARTS {
                // This thread's earlier tickets must go first, or this ticket's turn would never
                // come.
                while !state.finished.is_empty() {
                    self.deliver_next(&mut state.finished, worker);
                }
                self.delivery.with_turn_kept(*ticket, |delivery| self.deliver(delivery, parts));
                worker.recycle_outputs(parts);
                first_part = None;
            }
            !self.has_stopped()
        });
        if let Some(store) = self.job.store
            && let Some(first_part) = first_part
        {
            offer_to_store(store, number, &mut parts[first_part..]);
        }
    }

    /// Delivers `parts`, and stops the pass if the sink fails.
    fn deliver(&self, delivery: &mut Delivery, parts: &mut [Rendered]) {
        self.time_locked.time(|| delivery.deliver(parts));
        if delivery.has_stopped() {
            self.has_stopped.store(true, Ordering::Relaxed);
        }
    }

    /// Delivers the oldest of a thread's `finished` work, once its turn has come.
    fn deliver_next(&self, finished: &mut VecDeque<Finished>, worker: &mut Worker) {
        let Some(Finished { ticket, mut parts }) = finished.pop_front() else { return };
        self.delivery.in_turn(ticket, |delivery| self.deliver(delivery, &mut parts));
        worker.recycle_outputs(&mut parts);
    }
}

/// Gives `store` the `parts` of input `number`, if they are all of its output and have no notes. If
/// the store takes them, they are emptied: the sink hears nothing of the input, but its totals
/// still count. An archive's members always go to the sink, since their names may clash.
fn offer_to_store(store: Store, number: usize, parts: &mut [Rendered]) {
    let is_clean = parts.last().is_some_and(|part| part.is_last)
        && parts.iter().all(|part| part.notes.is_empty() && part.lost.is_none())
        && parts.iter().all(|part| part.member.is_none());
    if is_clean && store(number, &parts.iter().map(|part| &part.output[..]).collect::<Vec<_>>()) {
        for part in parts {
            part.output.truncate(0);
            part.is_last = false;
        }
    }
}
