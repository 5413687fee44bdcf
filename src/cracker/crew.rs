//! Sharing rows that are in memory among threads, a batch at a time.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::available_parallelism;

use super::batch::Batch;
use super::engine::Engine;
use super::worker::Worker;
use crate::base::{Buffer, limits::MAX_THREADS};
use crate::solve::Detail;

/// The batches of some rows, and the threads that work on them.
pub struct Crew {
    batches: Vec<Range<usize>>,
    /// A pool of its own, since the global one would not survive a caller that forks.
    threads: Option<rayon::ThreadPool>,
}

impl Crew {
    /// Cuts `count` rows into batches of about `size` bytes, for `threads` threads or all cores.
    pub fn new<'a>(
        count: usize,
        row: impl Fn(usize) -> &'a [u8],
        size: usize,
        threads: Option<NonZeroUsize>,
    ) -> Self {
        let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
        for i in 0..count {
            // A row costs time even when it is empty.
            bytes += row(i).len() + 16;
            if bytes >= size || i + 1 == count {
                batches.push(start..i + 1);
                (start, bytes) = (i + 1, 0);
            }
        }
        let threads =
            threads.or_else(|| (batches.len() > 1).then(|| available_parallelism().ok())?);
        let threads =
            threads.map_or(1, |threads| threads.get().min(batches.len()).min(MAX_THREADS));
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Self { batches, threads: (threads > 1).then(pool).flatten() }
    }

    /// Does `work` on each batch. Each thread has one worker, one batch and one sum, and the sums
    /// come back in no order.
    pub fn fold<S: Default + Send>(
        &self,
        engine: &Engine,
        work: impl Fn(&mut S, &mut Worker, &mut Batch<Buffer>, Range<usize>) + Sync,
    ) -> Vec<S> {
        let next = AtomicUsize::new(0);
        let share = || {
            let (mut sum, mut worker, mut batch) =
                (S::default(), Worker::new(engine, Detail::Full), Batch::default());
            while let Some(range) = self.batches.get(next.fetch_add(1, Relaxed)) {
                work(&mut sum, &mut worker, &mut batch, range.clone());
            }
            sum
        };
        self.threads
            .as_ref()
            .map_or_else(|| vec![share()], |threads| threads.broadcast(|_| share()))
    }

    /// What `work` makes of each batch, in order.
    pub fn map<R: Send>(
        &self,
        engine: &Engine,
        work: impl Fn(&mut Worker, &mut Batch<Buffer>, Range<usize>) -> R + Sync,
    ) -> Vec<R> {
        let shares = self.fold(engine, |done: &mut Vec<_>, worker, batch, range| {
            done.push((range.start, work(worker, batch, range)));
        });
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|entry| entry.0);
        done.into_iter().map(|entry| entry.1).collect()
    }
}
