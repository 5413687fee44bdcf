//! The stage that sees all batches in order. It tells each batch its place in the input, and passes
//! context from each batch to the next.
//!
//! A batch whose last messages need later neighbours is held here, and the thread that brings the next
//! batch renders both. So no thread ever waits for a later chunk.

use std::collections::VecDeque;

use super::batch::Batch;
use super::one_key::Pools;
use crate::solve::context::{Grouping, Linker};
use crate::solve::verdict::Verdict;

/// How far the current input has come.
#[derive(Default)]
struct Progress {
    lines: u64,
    /// How far the messages have moved a keyword that runs on through all of them.
    steps: u64,
    /// The verdict on the overlong message whose pieces are coming in.
    overlong: Verdict,
}

/// Which later batches a batch may wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// None: the input is live, or the run ends with this batch.
    Never,
    WithinInput,
    /// Those of later inputs too, since a sender may come again there.
    AcrossInputs,
}

#[derive(Default)]
pub struct Sequencer {
    progress: Progress,
    /// The number of messages that have begun in all inputs so far.
    serial: u64,
    held: VecDeque<Box<Batch>>,
    linker: Linker,
    /// The evidence of all batches so far, on the pass that pools it.
    pub pools: Pools,
}

impl Sequencer {
    /// Gives `batch` its line, its serial number and what else follows from the batches before it.
    fn place(&mut self, batch: &mut Batch) {
        let progress = &mut self.progress;
        let opens = batch.chunk.piece().map(|piece| piece.opens);
        match (opens, batch.solution.verdicts.list.first_mut()) {
            (Some(true), Some(verdict)) => progress.overlong = *verdict,
            (Some(false), Some(verdict)) => *verdict = progress.overlong,
            _ => {}
        }
        batch.earlier_steps = progress.steps;
        batch.first_line = progress.lines + 1;
        batch.serial = self.serial - u64::from(opens == Some(false));
        self.serial = batch.serial + batch.messages().len() as u64;
        progress.steps += batch.steps.iter().sum::<u64>();
        progress.lines += batch.found.line_ends as u64;
    }

    /// Takes the next batch, and returns the batches that can now be rendered, in order.
    pub fn admit(&mut self, mut batch: Box<Batch>, wait: Wait) -> impl Iterator<Item = Box<Batch>> {
        self.pools.merge(std::mem::take(&mut batch.pools));
        self.place(&mut batch);
        let input = batch.input;
        let ends_input = batch.chunk.last;
        let context = &mut batch.solution.context;
        self.linker.link(context, &batch.found.messages, batch.chunk.len());
        for earlier in &mut self.held {
            if earlier.input == input || context.grouping == Grouping::Senders {
                context.lend(&batch.found.messages, &mut earlier.solution.context);
            }
        }
        if ends_input {
            self.linker.end_input();
            self.progress = Progress::default();
        }
        self.held.push_back(batch);
        let is_ready = |held: &Batch| {
            let context = &held.solution.context;
            let may_wait = match wait {
                Wait::Never => false,
                Wait::AcrossInputs if context.grouping == Grouping::Senders => true,
                _ => held.input == input && !ends_input,
            };
            !may_wait || !self.linker.is_awaited_by(context)
        };
        let ready = self.held.iter().take_while(|held| is_ready(held)).count();
        self.held.drain(..ready)
    }
}
