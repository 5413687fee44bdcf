//! A whole run: learning first if that is asked for, and then one or two passes over each input.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;

use super::cursor::Cursor;
use super::delivery::Delivery;
use super::inline::{in_passes, ready_for_passes};
use super::job::Job;
use super::learning::after_learning;
use super::lock::lock;
use super::one_key::Pass;
use super::sink::{Sink, Totals};
use super::threads::run_pass;
use super::work::{SmallLimits, WorkQueue};
use crate::config::Config;
use crate::input::{Input, List, Opened, Origin};
use crate::output::Rows;

/// The size of a batch of a list. Such a batch stays in a core's cache, and its results are enough
/// to make a worthwhile chunk of a table's column.
const LIST_BATCH_BYTES: usize = 1 << 20;

/// Runs `job` over `inputs`. What is wrong with an input goes to `sink` as a note, and the run goes
/// on.
///
/// # Errors
/// The first error of `sink`, which ends the run.
pub fn run(job: &Job, inputs: &[Input], sink: &mut dyn Sink) -> io::Result<Totals> {
    if job.learns() {
        return after_learning(job, inputs, run_inputs, |job, inputs| {
            run_inputs(job, inputs, sink)
        });
    }
    run_inputs(job, inputs, sink)
}

/// Runs a `job` that has nothing to learn first.
fn run_inputs(job: &Job, inputs: &[Input], sink: &mut dyn Sink) -> io::Result<Totals> {
    let mut delivery = Delivery::new(sink);
    if job.finds_one_key() {
        run_with_one_key(job, inputs, &mut delivery);
    } else {
        let mut cursor = Cursor::new(inputs, 0);
        let queue = WorkQueue::new(job, inputs, &mut cursor, SmallLimits::new(job, inputs.len()));
        run_pass(queue, Pass::Crack, &mut delivery);
    }
    delivery.finish()
}

/// Runs a `job` that finds one key for each input, and for each member of an archive.
///
/// A large input needs the threads to itself, for each of its two passes. Consecutive small inputs
/// share one pass, in which a thread makes both passes over an input.
fn run_with_one_key(job: &Job, inputs: &[Input], delivery: &mut Delivery) {
    let small_limits = SmallLimits::new(job, inputs.len());
    let mut cursor = Cursor::new(inputs, 0);
    while !delivery.has_stopped() && cursor.peek().is_some() {
        let Some(large) = cursor.take_if(|input| !small_limits.is_small(input)) else {
            let queue = WorkQueue::new(job, inputs, &mut cursor, small_limits).only_small();
            run_pass(queue, Pass::Crack, delivery);
            continue;
        };
        let input = match ready_for_passes(job, &large.input, large.number) {
            Ok(input) => input.into_owned(),
            Err(failure) => {
                delivery.deliver(&mut [*failure]);
                continue;
            }
        };
        if let Ok(Opened::Archive(members)) = input.open(&job.read_options()) {
            cursor.enter(&large, members);
            continue;
        }
        in_passes(job, |pass| {
            let mut alone = Cursor::new(std::slice::from_ref(&input), large.number);
            run_pass(WorkQueue::new(job, inputs, &mut alone, SmallLimits::NONE), pass, delivery)
        });
    }
}

/// Cracks the messages of `list` on `threads` threads, or else on all cores. The results equal
/// those of a file with one message on each line. Each batch of results goes through `convert` on
/// the thread that made it, and the outcomes come back in order.
pub fn run_list<R: Send>(
    config: &Config,
    list: &dyn List,
    threads: Option<NonZeroUsize>,
    convert: impl Fn(Rows) -> R + Sync,
) -> Vec<R> {
    let outcomes = Mutex::new(Vec::new());
    let collect = |rows: Rows| {
        if !rows.range.is_empty() {
            let outcome = (rows.range.start, convert(rows));
            lock(&outcomes).push(outcome);
        }
    };
    let job =
        Job { collect: Some(&collect), threads, batch_bytes: LIST_BATCH_BYTES, ..Job::new(config) };
    // A list has nothing to note, and this sink cannot fail.
    let _ = run(&job, &[Input::new("", Origin::List(list))], &mut (Vec::new(), Vec::new()));
    let mut outcomes = std::mem::take(&mut *lock(&outcomes));
    outcomes.sort_by_key(|&(first_row, _)| first_row);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
