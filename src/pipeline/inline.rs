//! All the stages on one thread, with no locks: for a small input among many, and for a single
//! message.

use super::batch::{Batch, Rendered};
use super::job::Job;
use super::one_key::{Pass, Pools};
use super::sequencer::{Sequencer, Wait};
use super::work::Chunks;
use super::worker::Worker;
use crate::base::{Note, describe};
use crate::input::{Chunk, Input};
use crate::output::MessageWriter;
use crate::recipe::Direction;
use crate::solve::verdict::Answer;

/// Calls `read` for each pass that `job` makes over `input`, which has this `number`. There is one
/// pass, or two if the job finds one key for the whole input. If the input cannot be made ready for
/// two passes, returns a part with no output and a note that says why.
pub fn in_passes(
    job: &Job,
    input: &Input,
    number: usize,
    mut read: impl FnMut(&Input, Pass) -> Pools,
) -> Option<Rendered> {
    if !job.finds_one_key() {
        read(input, Pass::Crack);
        return None;
    }
    match input.rereadable() {
        Ok(input) => {
            let answers = read(&input, Pass::Pool).conclude(job.config);
            read(&input, Pass::Apply(&answers));
            None
        }
        Err(error) => {
            let notes = vec![Note::failure(describe(&error))];
            Some(Rendered { input: number, notes, is_last: true, ..Rendered::default() })
        }
    }
}

impl<'a> Worker<'a> {
    /// Takes all of `input`, which has this `number`, through the stages. `take` gets each part of
    /// the output, and says whether to go on.
    pub(super) fn run_input(
        &mut self,
        input: &Input,
        number: usize,
        take: &mut dyn FnMut(&mut Self, Rendered) -> bool,
    ) {
        let job = &self.job.clone();
        let failure = in_passes(job, input, number, |input, pass| {
            let mut sequencer = Sequencer::default();
            let mut chunks =
                self.with_read_context(|spare, judge| Chunks::open(job, input, spare, judge));
            'input: while let Some(chunk) = self.with_read_context(|spare, _| chunks.next(spare)) {
                for batch in sequencer.admit(self.solve(number, chunk, pass), Wait::WithinInput) {
                    if self.render(batch, input, pass).is_some_and(|part| !take(self, part)) {
                        break 'input;
                    }
                }
            }
            sequencer.pools
        });
        if let Some(part) = failure {
            take(self, part);
        }
    }

    /// Takes one `message` through the stages up to its decision, with `top` candidates ranked.
    /// Returns what `read` makes of the decided batch.
    fn run_message<R: Default>(
        &mut self,
        message: &[u8],
        top: usize,
        read: impl FnOnce(&mut Batch) -> R,
    ) -> R {
        let chunk = self.with_read_context(|spare, _| Chunk::of_message(message, spare));
        let solved = self.solve(0, chunk, Pass::Crack);
        let Some(mut batch) = Sequencer::default().admit(solved, Wait::Never).next() else {
            return R::default();
        };
        self.decide(&mut batch, false, top);
        let outcome = read(&mut batch);
        self.recycle_batch(batch);
        outcome
    }

    /// The answer for one `message` that is all of its input.
    pub fn answer(&mut self, message: &[u8]) -> Answer {
        self.run_message(message, 0, |batch| batch.solution.verdicts.answer(0))
    }

    /// Every answer for one `message` that is all of its input, the likeliest first.
    pub fn ranked(&mut self, message: &[u8]) -> Vec<Answer> {
        self.run_message(message, usize::MAX, |batch| batch.ranked.swap_remove(0))
    }

    /// The writer of this worker's plaintexts.
    pub fn writer(&mut self) -> &MessageWriter<'a> {
        let config = self.job.config;
        self.writer_keeping_frame.get_or_insert_with(|| {
            MessageWriter::new(config, Direction::Decrypt, config.options.case)
        })
    }
}
