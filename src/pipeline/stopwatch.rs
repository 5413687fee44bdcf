//! Measuring, for `--stats`, the time of the work that threads must do one at a time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::lock::lock;

/// Sums the time of pieces of work, on any thread.
pub struct Stopwatch {
    /// The time so far, or `None` if the stopwatch is off.
    sum: Option<Mutex<Duration>>,
}

impl Stopwatch {
    /// A stopwatch that is not on never looks at the clock.
    pub fn new(is_on: bool) -> Self {
        Self { sum: is_on.then(Mutex::default) }
    }

    /// Runs `work`, and adds its time to the sum.
    pub fn time<R>(&self, work: impl FnOnce() -> R) -> R {
        let Some(sum) = &self.sum else { return work() };
        let start = Instant::now();
        let outcome = work();
        *lock(sum) += start.elapsed();
        outcome
    }

    pub fn sum(&self) -> Duration {
        self.sum.as_ref().map(|sum| *lock(sum)).unwrap_or_default()
    }
}
