//! What passes from each batch to the next: its place in the input, and its sure messages.
//!
//! A batch whose last unsure message could still lean on the next batch is held here, and the
//! thread that brings the next one finishes both. So no thread ever waits for a later chunk.

use super::flight::{Flights, InFlight};
use crate::base::bits::split_mix;
use crate::cipher::Recipe;
use crate::solve::neighbours::{Past, Position, Setting, Side};
use crate::solve::senders::Senders;
use crate::solve::verdict::Verdict;
use crate::solve::{Pool, trend};

/// Among senders an input counts as at least this long, which bounds how many are held.
const LEAST_INPUT: u64 = 16 << 10;

/// How far one input has come.
#[derive(Default)]
struct Progress {
    next: Position,
    lines: u64,
    steps: u64,
    last_sure: Past,
    last_recipe: Option<Recipe>,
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
    senders: Senders,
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
        let (origin, before, recipes) =
            (progress.next, progress.last_sure, [progress.last_recipe, None]);
        batch.setting =
            Setting { origin, steps: progress.steps, before, after: Side::default(), recipes };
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
        progress.steps += batch.steps.iter().sum::<u64>();
        progress.next.byte += batch.source.len() as u64;
        progress.lines += batch.found.line_ends as u64;
        progress.last_sure = batch.run().last_sure();
        progress.last_recipe = progress.last_sure[0].and_then(|last| batch.run().recipe(last));
        for earlier in self.held.iter_mut().filter(|earlier| earlier.input == flight.input) {
            batch.run().lend(&mut earlier.batch.setting);
        }
        let (next, last, input) = (progress.next, batch.source.last, flight.input);
        let found = &batch.found;
        if has_senders || found.are_fields_apart {
            // Only a sender's key carries over from one input to the next.
            let salt = if found.senders.is_empty() { split_mix(0, input as u64) } else { 0 };
            let grouped = if found.has_groups() { &found.messages[..] } else { &[] };
            let group = |index| found.group(index).map(|group| group ^ salt);
            let heard = grouped.iter().enumerate().map(|(index, own)| (group(index), own.start));
            let len = batch.source.len() as u64
                + if last { LEAST_INPUT.saturating_sub(next.byte) } else { 0 };
            let links = self.senders.hear(&batch.verdicts, heard, len);
            flight.links = found.has_groups().then_some(links);
        }
        self.held.push_back(flight);
        while let Some(first) = self.held.front_mut() {
            let (run, is_ended) = (first.batch.run(), last || first.input != input);
            let waits = match first.links {
                Some(count) => (has_senders || !is_ended) && self.senders.awaits(count),
                None => !is_ended && (run.awaits(next) || trend::awaits(run, next)),
            };
            if waits && may_hold {
                break;
            }
            first.batch.verdicts.links = first.links.take().map(|count| self.senders.take(count));
            ready.extend(self.held.pop_front());
        }
        if last {
            *progress = Progress::default();
        }
    }
}
