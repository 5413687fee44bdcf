//! The stages that find a batch's keys, on one thread.

use super::batch::{Batch, Bytes};
use super::engine::Class;
use super::engine::Engine;
use super::view::View;
use crate::base::Buffer;
use crate::cipher::Plan;
use crate::format::{Frame, Look, WholeFile};
use crate::options::Keys;
use crate::solve::context::Grouping;
use crate::solve::verdict::{Answer, Standing, probability};
use crate::solve::{Detail, Pool, Pooler, Reliance, Solver};

/// What one pass over the messages is for.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// Judging each message.
    Crack,
    /// Gathering the evidence for one key.
    Pool,
    /// Giving every message this verdict.
    Apply(&'a Answer),
}

pub struct Worker<'a> {
    engine: &'a Engine,
    solver: Solver<'a>,
    view: View,
}

impl<'a> Worker<'a> {
    /// Confidence is worked out if `detail` or the options need it.
    pub fn new(engine: &'a Engine, detail: Detail) -> Self {
        let detail = if engine.options.min_confidence > 0.0 { Detail::Full } else { detail };
        Self { engine, solver: Solver::new(&engine.setup, detail), view: View::new(&engine.scheme) }
    }

    /// Gives each message its first verdict, or does what else `pass` is for.
    pub fn solve(&mut self, batch: &mut Batch<impl Bytes>, pass: Pass) {
        let Engine { options, setup, .. } = self.engine;
        let Batch { source, found, picks, scored, solution, .. } = batch;
        self.view.make(source.format(), source, found, picks, scored);
        self.view.shrink();
        let texts = scored.texts(source, found);
        batch.steps.clear();
        if matches!(pass, Pass::Pool) && !setup.spans {
            return batch.pool = Some(Pooler::new(setup).gather(texts));
        }
        solution.keeps_whole = batch.is_piece || source.format().frame() == Frame::Dropped;
        let pooled = if let Pass::Apply(answer) = pass { Some(answer) } else { None };
        self.solver.settle(texts, pooled, solution);
        if let Some(plan) = solution.verdicts.plans.common.as_ref().filter(|plan| plan.runs_on) {
            batch
                .steps
                .extend(texts.iter().map(|text| setup.ciphers.steps(&plan.recipe().rule, text)));
        }
        if solution.verdicts.is_final {
            return;
        }
        // The later pieces of a message get the verdict of the first, so that cannot wait for neighbours.
        let is_alone = options.keys != Keys::Runs || batch.is_piece;
        let grouping = match () {
            () if is_alone || !found.has_groups() => Grouping::Input,
            () if found.senders.is_empty() => Grouping::Fields,
            () => Grouping::Senders,
        };
        solution.context.gather(&solution.verdicts, grouping, |index| found.group(index));
        if is_alone {
            self.solver.conclude(texts, &found.messages, Reliance::Alone, solution);
            solution.context.clear();
        }
        self.solver.sample(texts, &found.messages, solution);
        if matches!(pass, Pass::Pool) {
            batch.pool = Some(Pool::of_spans(texts, &solution.verdicts));
        }
    }

    /// What `text` looks like on its own. The worker must not have been given the key.
    pub fn look(&mut self, text: &[u8]) -> Look {
        let mut batch = Batch::<Buffer>::default();
        batch.load([text].into_iter());
        self.view.make(
            &WholeFile,
            &batch.source,
            &batch.found,
            &mut batch.picks,
            &mut batch.scored,
        );
        self.solver.settle(
            batch.scored.texts(&batch.source, &batch.found),
            None,
            &mut batch.solution,
        );
        let verdict = batch.solution.verdicts.list[0];
        match verdict.standing {
            Standing::Sure if verdict.key.shift == 0 && !verdict.key.is_planned => Look::Plain,
            Standing::Sure => Look::Encrypted,
            _ => Look::Unclear,
        }
    }

    /// Whether a folded `block`, which opens with `lines`, is one message.
    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        self.solver.reads_as_one(block, lines)
    }

    /// Gives each message of a finished batch its class, and withholds the unsure.
    pub fn classify(&self, batch: &mut Batch<impl Bytes>) {
        let texts = batch.scored.texts(&batch.source, &batch.found);
        batch.classes.clear();
        for (text, verdict) in texts.iter().zip(&mut batch.solution.verdicts.list) {
            let class = self.engine.class(*verdict, (!batch.is_piece).then_some(text));
            verdict.standing =
                if class == Class::Unsure { Standing::Withheld } else { verdict.standing };
            batch.classes.push(class);
        }
    }

    /// Makes the verdicts final, with the help of later messages too if it may look `ahead`, and
    /// withholds the doubtful. Then ranks the `top` keys of each message.
    pub fn finish(&mut self, batch: &mut Batch<impl Bytes>, ahead: bool, top: usize) {
        let Batch { source, found, scored, solution, .. } = batch;
        let texts = scored.texts(source, found);
        let reliance = if ahead { Reliance::BothSides } else { Reliance::Earlier };
        self.solver.conclude(texts, &found.messages, reliance, solution);
        let verdicts = &mut solution.verdicts;
        if let Some(recipe) = verdicts.plans.common.as_ref().map(Plan::recipe) {
            let mut done = batch.earlier_steps;
            for (index, steps) in batch.steps.iter().enumerate() {
                verdicts.plans.set(index, Plan::whole(recipe.with(recipe.rule.moved_on(done))));
                done += steps;
            }
        }
        self.view.unquote_plans(source.format(), source, found, &mut verdicts.plans);
        batch.ranked.clear();
        for (index, text) in texts.iter().enumerate().filter(|_| top > 0) {
            let mut answers = self.solver.rank(text, verdicts.answer(index));
            answers.truncate(top);
            batch.ranked.push(answers);
        }
        let least = self.engine.options.min_confidence;
        for verdict in verdicts.list.iter_mut().take_while(|_| least > 0.0) {
            if probability(verdict.confidence) < least {
                verdict.standing = Standing::Withheld;
            }
        }
    }
}
