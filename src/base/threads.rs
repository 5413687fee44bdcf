//! The one place where threads are started.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool whose threads start when they are first needed, since starting them costs more than a
/// small input does. Each pool has its own threads, because rayon's global pool would not survive a
/// caller that forks.
pub struct LazyPool {
    /// The number of threads to start, which may be 0.
    size: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl LazyPool {
    /// A pool for work on `threads` threads in all, of which the calling thread is one.
    pub fn beside_caller(threads: usize) -> Self {
        Self { size: threads.saturating_sub(1), pool: OnceLock::new() }
    }

    /// A pool for work on `threads` threads, while the calling thread mostly waits. If one thread is
    /// asked for, that is the calling thread.
    pub fn instead_of_caller(threads: usize) -> Self {
        Self { size: if threads > 1 { threads } else { 0 }, pool: OnceLock::new() }
    }

    /// The pool, which is started by the first call. Returns `None` if the calling thread must do
    /// all the work: no other thread was asked for, or the system gives none.
    pub fn start(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.size).build().ok();
        self.pool.get_or_init(|| (self.size > 0).then(start)?).as_ref()
    }
}

#[test]
fn work_on_one_thread_starts_no_other() {
    let size = |pool: LazyPool| pool.start().map(ThreadPool::current_num_threads);
    assert_eq!([1, 3].map(LazyPool::beside_caller).map(size), [None, Some(2)]);
    assert_eq!([1, 3].map(LazyPool::instead_of_caller).map(size), [None, Some(3)]);
}
