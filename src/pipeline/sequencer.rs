//! The stage that sees all batches in order. The sequencer tells each batch its place in the input,
//! and passes context between neighbouring batches: the keys of the sure messages that an unsure
//! message may rely on.
//!
//! A batch whose last messages need later neighbours is held here, and the thread that brings the
//! next batch renders both. So no thread ever waits for a later chunk.

use std::collections::VecDeque;

use super::batch::Batch;
use super::one_key::Pools;
use crate::solve::context::{Grouping, Linker};
use crate::solve::verdict::Verdict;

/// How far the current input has come.
#[derive(Default)]
struct Progress {
    /// The number of line ends so far.
    lines: u64,
    /// How many places the messages so far have moved a keyword that runs on through all messages.
    steps: u64,
    /// The verdict on the overlong message whose pieces are coming in.
    overlong: Verdict,
}

/// Which later batches a batch may wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// The batch waits for nothing, since its input is live or the pass ends with it.
    Never,
    /// The batch may wait for later batches of its own input.
    WithinInput,
    /// The batch may wait for the batches of later inputs too, since a sender may come again there.
    AcrossInputs,
}

#[derive(Default)]
pub struct Sequencer {
    progress: Progress,
    /// The number of messages that have begun in all inputs so far.
    serial: u64,
    /// The batches that wait for later neighbours, or behind a batch that does. The oldest is
    /// first.
    held: VecDeque<Box<Batch>>,
    /// Carries context from each batch to the next.
    linker: Linker,
    /// The evidence of all batches so far, on the pass that pools evidence for one key.
    pub pools: Pools,
}

impl Sequencer {
    /// Gives `batch` its first line, its serial number and the position of any running keyword. A
    /// later piece of an overlong message also gets the verdict of the first piece.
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
        // A later piece of an overlong message is no new message.
        batch.serial = self.serial - u64::from(opens == Some(false));
        self.serial = batch.serial + batch.messages().len() as u64;
        progress.steps += batch.steps.iter().sum::<u64>();
        progress.lines += batch.found.line_ends as u64;
    }

    /// Takes the next batch, and returns the batches that can now be rendered, in order.
    pub fn admit(&mut self, mut batch: Box<Batch>, wait: Wait) -> impl Iterator<Item = Box<Batch>> {
        self.pools.merge(std::mem::take(&mut batch.pools));
        self.place(&mut batch);
        let file = batch.file();
        let ends_input = batch.chunk.last;
        let context = &mut batch.solution.context;
        self.linker.link(context, &batch.found.messages, batch.chunk.len());
        for earlier in &mut self.held {
            if earlier.file() == file || context.grouping == Grouping::Senders {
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
                _ => held.file() == file && !ends_input,
            };
            !may_wait || !self.linker.is_awaited_by(context)
        };
        let ready = self.held.iter().take_while(|held| is_ready(held)).count();
        self.held.drain(..ready)
    }
}
