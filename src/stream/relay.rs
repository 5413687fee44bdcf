//! What passes from each batch to the next: its place in the input, and its sure messages.
//!
//! A batch whose last unsure message could still lean on the next batch is held here, and the
//! thread that brings the next one finishes both. So no thread ever waits for a later chunk.

use std::collections::VecDeque;

use super::parcel::Parcel;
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
    held: VecDeque<Parcel>,
    pub pool: Pool,
}

impl Relay {
    /// Takes the next batch, and moves those that can now be written to `ready`. With `may_hold`
    /// false, that is always this one.
    pub fn hand_over(&mut self, mut parcel: Parcel, may_hold: bool, ready: &mut Vec<Parcel>) {
        let (progress, batch) = (&mut self.progress, &mut parcel.batch);
        self.pool.merge(&std::mem::take(&mut batch.pool));
        batch.setting = Setting {
            origin: progress.next,
            before: progress.last_sure,
            after: Side::default(),
            recipes: [progress.last_recipe, None],
        };
        let opens = batch.source.piece().map(|piece| piece.opens);
        match (opens, batch.verdicts.list.first_mut()) {
            (Some(true), Some(verdict)) => progress.overlong = *verdict,
            (Some(false), Some(verdict)) => *verdict = progress.overlong,
            _ => {}
        }
        let count = batch.messages().len() as u64;
        (parcel.first_line, parcel.serial) =
            (progress.lines + 1, self.serial - u64::from(opens == Some(false)));
        self.serial = parcel.serial + count;
        progress.next.message += count;
        progress.next.byte += batch.source.len() as u64;
        progress.lines += batch.found.line_ends as u64;
        progress.last_sure = batch.run().last_sure();
        progress.last_recipe = progress.last_sure[0].and_then(|last| batch.run().recipe(last));
        for earlier in &mut self.held {
            batch.run().lend(&mut earlier.batch.setting);
        }

        let (next, last) = (progress.next, batch.source.last);
        self.held.push_back(parcel);
        let is_ready = |parcel: &mut Parcel| {
            let run = parcel.batch.run();
            last || !may_hold || !(run.awaits(next) || trend::awaits(run, next))
        };
        ready.extend(std::iter::from_fn(|| self.held.pop_front_if(is_ready)));
        if last {
            *progress = Progress::default();
        }
    }
}
