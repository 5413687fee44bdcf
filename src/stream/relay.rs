//! What passes from each batch to the next: its place in the input, and its sure messages.
//!
//! A batch whose last unsure message could still lean on the next batch is held here, and the
//! thread that brings the next one finishes both. So no thread ever waits for a later chunk.

use super::flight::{Flights, InFlight};
use crate::cipher::Recipe;
use crate::solve::neighbours::{Past, Position, Setting, Side};
use crate::solve::verdict::Verdict;
use crate::solve::{Pool, trend};

/// How far one input has come.
#[derive(Default)]
struct Progress {
    next: Position,
    lines: u64,
    last_sure: Past,
    last_recipe: Option<Recipe>,
    /// The verdict on the overlong message that is under way.
    overlong: Verdict,
}

#[derive(Default)]
pub struct Relay {
    progress: Progress,
    /// Messages begun in all inputs so far.
    serial: u64,
    held: Flights,
    pub pool: Pool,
}

impl Relay {
    /// Takes the next batch, and moves those that can now be written to `ready`. With `may_hold`
    /// false, that is always this one.
    pub fn hand_over(&mut self, mut flight: Box<InFlight>, may_hold: bool, ready: &mut Flights) {
        let (progress, batch) = (&mut self.progress, &mut flight.batch);
        if let Some(pool) = batch.pool.take() {
            self.pool.merge(&pool);
        }
        let (origin, before, recipes) =
            (progress.next, progress.last_sure, [progress.last_recipe, None]);
        batch.setting = Setting { origin, before, after: Side::default(), recipes };
        let opens = batch.source.piece().map(|piece| piece.opens);
        match (opens, batch.verdicts.list.first_mut()) {
            (Some(true), Some(verdict)) => progress.overlong = *verdict,
            (Some(false), Some(verdict)) => *verdict = progress.overlong,
            _ => {}
        }
        let count = batch.messages().len() as u64;
        (flight.first_line, flight.serial) =
            (progress.lines + 1, self.serial - u64::from(opens == Some(false)));
        self.serial = flight.serial + count;
        progress.next.message += count;
        progress.next.byte += batch.source.len() as u64;
        progress.lines += batch.found.line_ends as u64;
        progress.last_sure = batch.run().last_sure();
        progress.last_recipe = progress.last_sure[0].and_then(|last| batch.run().recipe(last));
        for earlier in &mut self.held {
            batch.run().lend(&mut earlier.batch.setting);
        }

        let (next, last) = (progress.next, batch.source.last);
        self.held.push_back(flight);
        let is_ready = |flight: &mut Box<InFlight>| {
            let run = flight.batch.run();
            last || !may_hold || !(run.awaits(next) || trend::awaits(run, next))
        };
        ready.extend(std::iter::from_fn(|| self.held.pop_front_if(is_ready)));
        if last {
            *progress = Progress::default();
        }
    }
}
