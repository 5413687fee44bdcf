//! A lock that threads take in a fixed order. Each piece of work has a ticket, numbered from 0, and
//! gets the lock only after all earlier tickets have had it.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long a waiting thread spins before it sleeps. A turn usually comes within the time of one
/// write. Waking a sleeping thread takes about as long, and the output is idle all that time.
const SPIN_TIME: Duration = Duration::from_micros(400);

/// A thread spins only if at most this many tickets are ahead of its own.
const SPIN_DISTANCE: u64 = 4;

/// Locks `mutex`, even if it is poisoned. A panic on another thread ends the run anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that threads get in the order of their tickets.
pub struct OrderedLock<T> {
    /// The ticket whose turn it is.
    turn: AtomicU64,
    state: Mutex<T>,
    /// The number of threads that wait on `changed`. With none, a change of turn needs no system
    /// call.
    sleepers: AtomicUsize,
    /// The mutex that goes with `changed`.
    waiting: Mutex<()>,
    /// Signalled when `turn` moves on.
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

    /// Waits for the turn of `ticket`, runs `work`, and gives the turn to the next ticket. This
    /// must be called once for each ticket from 0 up.
    pub fn in_turn(&self, ticket: u64, work: impl FnOnce(&mut T)) {
        self.with_turn_kept(ticket, work);
        self.advance(ticket + 1);
    }

    /// Waits for the turn of `ticket` and runs `work`, but keeps the turn for more work on that
    /// ticket.
    pub fn with_turn_kept(&self, ticket: u64, work: impl FnOnce(&mut T)) {
        self.wait_for(ticket);
        work(&mut lock(&self.state));
    }

    /// Whether every ticket before `ticket` has had its turn.
    pub fn is_due(&self, ticket: u64) -> bool {
        self.turn.load(SeqCst) >= ticket
    }

    /// Whether some thread is having its turn.
    pub fn is_in_use(&self) -> bool {
        self.state.try_lock().is_err()
    }

    /// Gives up the order, so that no thread waits for a turn from now on.
    pub fn abandon(&self) {
        self.advance(u64::MAX);
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn advance(&self, turn: u64) {
        self.turn.fetch_max(turn, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            // A sleeper holds this mutex from its last look at the turn until it sleeps. Taking the
            // mutex first means that the signal cannot fall into that gap and be lost.
            drop(lock(&self.waiting));
            self.changed.notify_all();
        }
    }

    /// Waits until every ticket before `turn` has had its turn.
    pub fn wait_for(&self, turn: u64) {
        let is_due = || self.is_due(turn);
        if is_due() {
            return;
        }
        // A spinning thread yields, in case there are more threads than cores and the thread whose
        // turn it is needs this core.
        let since = Instant::now();
        while !is_due()
            && self.is_due(turn.saturating_sub(SPIN_DISTANCE))
            && since.elapsed() < SPIN_TIME
        {
            std::thread::yield_now();
        }
        if !is_due() {
            self.sleepers.fetch_add(1, SeqCst);
            drop(self.changed.wait_while(lock(&self.waiting), |()| !is_due()));
            self.sleepers.fetch_sub(1, SeqCst);
        }
    }
}
