//! The stages that find a batch's keys, on one thread.

use super::batch::{Batch, Bytes};
use super::engine::Class;
use super::engine::Engine;
use super::flaws::{self, Flaws};
use super::view::View;
use crate::base::Buffer;
use crate::cipher::Plan;
use crate::format::Look;
use crate::options::Keys;
use crate::solve::verdict::{Answer, Standing, probability};
use crate::solve::{Detail, Pool, Pooler, Ranker, Solver};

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

    /// Judges each message alone, or does what else `pass` is for.
    pub fn solve(&mut self, batch: &mut Batch<impl Bytes>, pass: Pass) {
        let (Engine { options, setup, .. }, verdicts) = (self.engine, &mut batch.verdicts);
        let format = batch.source.format();
        self.view.make(format, &batch.source, &batch.found, &mut batch.picks, &mut batch.scored);
        let texts = batch.scored.texts(&batch.source, &batch.found.messages);
        match pass {
            Pass::Crack => self.solver.solve(texts, verdicts),
            Pass::Pool if setup.spans => {
                self.solver.solve(texts, verdicts);
                batch.pool = Some(Pool::of_spans(texts, verdicts));
            }
            Pass::Pool => batch.pool = Some(Pooler::new(setup).gather(texts)),
            Pass::Apply(verdict) => self.solver.impose(verdict, texts, verdicts),
        }
        batch.steps.clear();
        if let Some(plan) = verdicts.plans.common.as_ref().filter(|plan| plan.runs_on) {
            batch
                .steps
                .extend(texts.iter().map(|text| setup.ciphers.steps(&plan.recipe().rule, text)));
        }
        if options.keys != Keys::Runs {
            verdicts.close();
        }
        self.view.shrink();
    }

    /// What `text` looks like on its own. The worker must not have been given the key.
    pub fn look(&mut self, text: &[u8]) -> Look {
        let mut batch = Batch::<Buffer>::default();
        batch.load([text].into_iter());
        self.solve(&mut batch, Pass::Crack);
        let verdict = batch.verdicts.list[0];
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

    /// A key that is given or pooled is no answer about any one message.
    fn is_audited(&self) -> bool {
        let setup = &self.engine.setup;
        setup.spans || (!setup.is_told() && !self.engine.pools())
    }

    /// Gives each message of a finished batch its class, and withholds the unsure.
    pub fn classify(&self, batch: &mut Batch<impl Bytes>) {
        let texts = batch.scored.texts(&batch.source, &batch.found.messages);
        batch.classes.clear();
        for (text, verdict) in texts.iter().zip(&mut batch.verdicts.list) {
            let class = self.engine.class(*verdict, (!batch.is_piece).then_some(text));
            verdict.standing =
                if class == Class::Unsure { Standing::Withheld } else { verdict.standing };
            batch.classes.push(class);
        }
    }

    /// The flaws of a sample of a finished batch of the input with this `number`.
    pub fn sample(&mut self, batch: &Batch<impl Bytes>, number: usize) -> Flaws {
        let first = flaws::first_number(number) + batch.setting.origin.message;
        if !self.is_audited() || flaws::numbers(first, batch.messages().len()).next().is_none() {
            return Flaws::default();
        }
        Flaws::of(
            (&mut self.solver, !self.engine.setup.ciphers.is_wide && !self.engine.setup.spans),
            first,
            batch.texts(),
            &batch.verdicts.list,
        )
    }

    /// Makes verdicts final: the unsure lean on their neighbours, later ones too if `ahead`, all are
    /// audited, and the doubtful are withheld. Then ranks the `top` keys of each message.
    pub fn finish(&mut self, batch: &mut Batch<impl Bytes>, ahead: bool, top: usize) {
        let (Engine { options, setup, .. }, messages) = (self.engine, &batch.found.messages);
        let texts = batch.scored.texts(&batch.source, messages);
        if let Some(recipe) = batch.verdicts.plans.common.as_ref().map(Plan::recipe) {
            let mut done = batch.setting.steps;
            for (index, steps) in batch.steps.iter().enumerate() {
                batch
                    .verdicts
                    .plans
                    .set(index, Plan::whole(recipe.with(recipe.rule.moved_on(done)), 0));
                done += steps;
            }
        }
        if !batch.verdicts.is_closed() {
            self.solver.lean((messages, &batch.setting), texts, ahead, &mut batch.verdicts);
        }
        if self.solver.detail == Detail::Full && self.is_audited() && !batch.is_piece {
            self.solver.audit(texts, &mut batch.verdicts.list);
        }
        if options.min_confidence > 0.0 {
            for verdict in &mut batch.verdicts.list {
                if probability(verdict.confidence) < options.min_confidence {
                    verdict.standing = Standing::Withheld;
                }
            }
        }
        batch.ranked.clear();
        if top > 0 {
            let mut ranker = Ranker::new(setup);
            let best = |(index, text)| {
                ranker.rank(text, batch.verdicts.answer(index)).into_iter().take(top).collect()
            };
            batch.ranked.extend(texts.iter().enumerate().map(best));
        }
    }
}
