//! A lock that threads pass in the order of their tickets.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A turn usually comes within the time of one write, and waking a thread that slept takes about
/// as long, all of it with the output idle. So a thread stays awake for this long.
const PATIENCE: Duration = Duration::from_micros(400);

/// How many tickets before its own a thread starts to stay awake.
const NEAR: u64 = 4;

/// A panic elsewhere ends the run anyway, so a poisoned lock needs no handling of its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct OrderedLock<T> {
    turn: AtomicU64,
    state: Mutex<T>,
    sleepers: AtomicUsize,
    waiting: Mutex<()>,
    changed: Condvar,
}

impl<T> OrderedLock<T> {
    pub fn new(state: T) -> Self {
        Self {
            turn: AtomicU64::new(0),
            state: Mutex::new(state),
            sleepers: AtomicUsize::new(0),
            waiting: Mutex::new(()),
            changed: Condvar::new(),
        }
    }

    /// Runs `work` once every earlier ticket has passed. Each ticket from 0 up must pass once.
    pub fn pass(&self, ticket: u64, work: impl FnOnce(&mut T)) {
        self.visit(ticket, work);
        self.advance(ticket + 1);
    }

    /// Runs `work` once every earlier ticket has passed, and keeps the turn for `ticket`.
    pub fn visit(&self, ticket: u64, work: impl FnOnce(&mut T)) {
        self.wait_for(ticket);
        work(&mut lock(&self.state));
    }

    /// Whether every ticket before `ticket` has passed.
    pub fn is_due(&self, ticket: u64) -> bool {
        self.turn.load(SeqCst) >= ticket
    }

    /// Lets everyone through from now on.
    pub fn abandon(&self) {
        self.advance(u64::MAX);
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn advance(&self, turn: u64) {
        self.turn.fetch_max(turn, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            drop(lock(&self.waiting));
            self.changed.notify_all();
        }
    }

    /// Waits until `turn` is due.
    pub fn wait_for(&self, turn: u64) {
        let is_due = || self.is_due(turn);
        if is_due() {
            return;
        }
        // Only the next few in line stay awake. They yield, in case there are more threads than
        // cores and the one that they wait for needs this core.
        let since = Instant::now();
        while !is_due() && self.is_due(turn.saturating_sub(NEAR)) && since.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
        if !is_due() {
            self.sleepers.fetch_add(1, SeqCst);
            drop(self.changed.wait_while(lock(&self.waiting), |()| !is_due()));
            self.sleepers.fetch_sub(1, SeqCst);
        }
    }
}

/// Sums the time of the work that threads do one at a time.
pub struct Stopwatch(Option<Mutex<Duration>>);

impl Stopwatch {
    /// A stopwatch that is not on never looks at the clock.
    pub fn new(is_on: bool) -> Self {
        Self(is_on.then(Mutex::default))
    }

    pub fn time<R>(&self, work: impl FnOnce() -> R) -> R {
        let Some(sum) = &self.0 else { return work() };
        let start = Instant::now();
        let outcome = work();
        *lock(sum) += start.elapsed();
        outcome
    }

    pub fn sum(&self) -> Duration {
        self.0.as_ref().map(|sum| *lock(sum)).unwrap_or_default()
    }
}
