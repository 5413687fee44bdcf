//! A whole run: learning first if that is asked for, and then one or two passes over each input.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;

use super::delivery::Delivery;
use super::inline::in_passes;
use super::job::Job;
use super::learning::after_learning;
use super::lock::lock;
use super::one_key::Pass;
use super::sink::{Sink, Totals};
use super::threads::run_pass;
use super::work::{WorkQueue, is_small, small_input_limit};
use crate::config::Config;
use crate::input::{Input, List, Origin};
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
    let small_limit = small_input_limit(job, inputs.len());
    // A large input with one key needs the threads to itself, for each of its two passes. Any other
    // consecutive inputs share one pass, in which a thread makes both passes over a small input.
    let runs_alone = |input: &Input| job.finds_one_key() && !is_small(input, small_limit);
    let mut first_input = 0;
    for group in inputs.chunk_by(|one, next| !runs_alone(one) && !runs_alone(next)) {
        if runs_alone(&group[0]) {
            let failure = in_passes(job, &group[0], first_input, |input, pass| {
                let queue = WorkQueue::new(job, std::slice::from_ref(input), first_input, None);
                run_pass(queue, pass, &mut delivery)
            });
            delivery.deliver(Vec::from_iter(failure).as_mut_slice());
        } else {
            let queue = WorkQueue::new(job, group, first_input, small_limit);
            run_pass(queue, Pass::Crack, &mut delivery);
        }
        first_input += group.len();
        if delivery.has_stopped() {
            break;
        }
    }
    delivery.finish()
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
