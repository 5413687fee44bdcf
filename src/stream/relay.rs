//! What passes from each batch to the next: its place in the input, and its sure messages.
//!
//! A batch whose last unsure message could still lean on the next batch is held here, and the
//! thread that brings the next one finishes both. So no thread ever waits for a later chunk.

use super::flight::{Flights, InFlight};
use crate::solve::Pool;
use crate::solve::context::{Grouping, Linker};
use crate::solve::verdict::Verdict;

/// How far one input has come.
#[derive(Default)]
struct Progress {
    lines: u64,
    steps: u64,
    /// The verdict on the overlong message that is under way.
    overlong: Verdict,
}

/// Whether a batch may wait for later ones, and whether those of later inputs count.
#[derive(Clone, Copy)]
pub struct Holding {
    pub may_hold: bool,
    pub has_senders: bool,
}

#[derive(Default)]
pub struct Relay {
    progress: Progress,
    /// Messages begun in all inputs so far.
    serial: u64,
    held: Flights,
    linker: Linker,
    pub pool: Pool,
}

impl Relay {
    /// Takes the next batch, and moves those that can now be written to `ready`. With `may_hold`
    /// false, that is always this one.
    pub fn hand_over(
        &mut self,
        mut flight: Box<InFlight>,
        Holding { may_hold, has_senders }: Holding,
        ready: &mut Flights,
    ) {
        let (progress, batch) = (&mut self.progress, &mut flight.batch);
        if let Some(pool) = batch.pool.take() {
            self.pool.merge(&pool);
        }
        batch.earlier_steps = progress.steps;
        let opens = batch.source.piece().map(|piece| piece.opens);
        match (opens, batch.solution.verdicts.list.first_mut()) {
            (Some(true), Some(verdict)) => progress.overlong = *verdict,
            (Some(false), Some(verdict)) => *verdict = progress.overlong,
            _ => {}
        }
        let count = batch.messages().len() as u64;
        (flight.first_line, flight.serial) =
            (progress.lines + 1, self.serial - u64::from(opens == Some(false)));
        self.serial = flight.serial + count;
        progress.steps += batch.steps.iter().sum::<u64>();
        progress.lines += batch.found.line_ends as u64;
        let (last, input) = (batch.source.last, flight.input);
        let context = &mut batch.solution.context;
        self.linker.link(context, &batch.found.messages, batch.source.len());
        for earlier in &mut self.held {
            if earlier.input == input || context.grouping == Grouping::Senders {
                context.lend(&batch.found.messages, &mut earlier.batch.solution.context);
            }
        }
        if last {
            self.linker.end_input();
        }
        self.held.push_back(flight);
        while let Some(first) = self.held.front() {
            let context = &first.batch.solution.context;
            let may_go_on = (!last && first.input == input)
                || (has_senders && context.grouping == Grouping::Senders);
            if may_hold && may_go_on && self.linker.is_awaited_by(context) {
                break;
            }
            ready.extend(self.held.pop_front());
        }
        if last {
            *progress = Progress::default();
        }
    }
}
