//! All the stages on one thread, with no locks: for a small input among many, and for a single
//! message.

use std::borrow::Cow;

use super::batch::{Batch, Rendered};
use super::job::Job;
use super::one_key::{Pass, Pools};
use super::sequencer::{Sequencer, Wait};
use super::work::Content;
use super::worker::Worker;
use crate::base::{Note, describe};
use crate::input::{Chunk, Input};
use crate::output::MessageWriter;
use crate::recipe::Direction;
use crate::solve::verdict::Answer;

/// `input`, which has this `number`, made ready for the passes that `job` makes over it. If that
/// fails, returns a part with no output and a note that says why.
pub fn ready_for_passes<'input, 'a>(
    job: &Job,
    input: &'input Input<'a>,
    number: usize,
) -> Result<Cow<'input, Input<'a>>, Box<Rendered>> {
    if !job.finds_one_key() {
        return Ok(Cow::Borrowed(input));
    }
    input.rereadable().map(Cow::Owned).map_err(|error| {
        Box::new(Rendered {
            input: number,
            member: input.member.clone(),
            notes: vec![Note::failure(describe(&error))],
            is_last: true,
            ..Rendered::default()
        })
    })
}

/// Calls `read` for each pass that `job` makes over an input. There is one pass, or two if the job
/// finds one key for the whole input.
pub fn in_passes(job: &Job, mut read: impl FnMut(Pass) -> Pools) {
    if job.finds_one_key() {
        let answers = read(Pass::Pool).conclude(job.config);
        read(Pass::Apply(&answers));
    } else {
        read(Pass::Crack);
    }
}

/// A function that gets each part of the output, and says whether to go on.
type TakePart<'take, 'a> = &'take mut dyn FnMut(&mut Worker<'a>, Rendered) -> bool;

impl<'a> Worker<'a> {
    /// Takes all of `input`, which has this `number`, through the stages. Returns false if `take`
    /// has asked to stop.
    pub(super) fn run_input(
        &mut self,
        input: &Input,
        number: usize,
        take: TakePart<'_, 'a>,
    ) -> bool {
        let job = &self.job.clone();
        let input = match ready_for_passes(job, input, number) {
            Ok(input) => input,
            Err(failure) => return take(self, *failure),
        };
        let mut goes_on = true;
        in_passes(job, |pass| {
            let mut sequencer = Sequencer::default();
            match self.with_read_context(|spare, judge| Content::open(job, &input, spare, judge)) {
                Content::Chunks(mut chunks) => {
                    while goes_on
                        && let Some(chunk) = self.with_read_context(|spare, _| chunks.next(spare))
                    {
                        let solved = self.solve(number, chunk, pass);
                        goes_on = sequencer.admit(solved, Wait::WithinInput).all(|batch| {
                            self.render(batch, &input, pass).is_none_or(|part| take(self, part))
                        });
                    }
                }
                // An archive has no key of its own. Each member gets both passes in its turn.
                Content::Members(_) if matches!(pass, Pass::Pool) => {}
                Content::Members(mut members) => {
                    goes_on = members.all(|member| self.run_input(&member, number, take));
                }
            }
            sequencer.pools
        });
        goes_on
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
