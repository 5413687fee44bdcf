//! The first pass over a batch, on one thread. It gives each message a verdict on its own evidence,
//! and takes the sample of the input. The second pass is in `conclude`.

use super::candidate::{Candidate, Candidates, Kind};
use super::cascade::{FirstPass, Request, first_verdict, is_prose};
use super::context::{Context, Extent, Observation, Sequence, is_in_opening, sampled};
use super::counting::Counting;
use super::decide::decide;
use super::findings::{Findings, Known};
use super::odds::lead;
use super::other_ciphers::{Filter, Search, looks_like_morse};
use super::prior::{Outlook, Prior};
use super::proposer::{Proposer, Scope};
use super::spans::has_markup;
use super::triage::Triage;
use super::verdict::{Answer, Detail, Standing, Text, Texts, Verdict, Verdicts};
use crate::base::{Eighths, Message, text::cut_at_a_gap};
use crate::config::Config;
use crate::recipe::{Plan, Recipe, Rule};
use crate::score::{Family, KeySet};
use crate::tuning::context::{
    EXPECTED_BYTE, MOST_FOR_ONE_NAME, OBSERVED, SAMPLED_BYTES, UNEXPECTED_SPAN,
};
use crate::tuning::noise::ENCODED;
use crate::tuning::pairs::ENOUGH;

/// All that is known of the messages of a batch.
#[derive(Default)]
pub struct Solution {
    pub verdicts: Verdicts,
    pub context: Context,
    pub(super) findings: Findings,
    /// The rule that was found for all of the input, if only the spans of messages may have it.
    pub(super) pooled: Option<Rule>,
    /// Whether each message has one key as a whole, as a judge's block has.
    pub keeps_whole: bool,
}

impl Solution {
    /// Forgets the last batch.
    pub fn clear(&mut self) {
        self.verdicts.fill(0, Verdict::default());
        self.context.clear();
    }
}

pub struct Solver<'a> {
    pub(super) config: &'a Config,
    pub(super) detail: Detail,
    pub(super) proposer: Proposer<'a>,
    pub(super) triage: Triage<'a>,
    pub(super) sequence: Sequence,
    pub(super) counting: Option<Counting<'a>>,
    /// There is none unless other ciphers or layers are searched for.
    filter: Option<Filter<'a>>,
}

impl<'a> Solver<'a> {
    pub fn new(config: &'a Config, detail: Detail) -> Self {
        Self {
            config,
            detail,
            proposer: Proposer::new(config),
            triage: Triage::new(config, detail),
            sequence: Sequence::default(),
            counting: Counting::new(config),
            filter: config.is_beyond_caesar.then(|| Filter::new(config)),
        }
    }

    /// For a shift that was given, finds only each message's alphabet and language.
    fn take_shift(&mut self, shift: i64, texts: Texts, verdicts: &mut Verdicts) {
        let told = Verdict::given(self.config, shift);
        let families = &self.config.languages.families;
        verdicts.fill(texts.messages.len(), told);
        if families.len() == 1 && (self.detail == Detail::Key || families[0].models.len() <= 1) {
            return;
        }
        let Proposer { scorer, cascade, candidates, .. } = &mut self.proposer;
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let given = |family: &Family| {
                family.occurs_in(text).then(|| family.alphabet.reduce(shift)).into_iter().collect()
            };
            let keys: &KeySet = &families.iter().map(given).collect();
            let finds = &self.config.find_cribs(text);
            let request =
                Request { keys, finds, languages: self.config.languages.costs, is_contest: false };
            cascade.rescorer.propose(scorer, text, request, candidates);
            if let Some(Candidate { key, lang, .. }) = candidates.best_shift() {
                *verdict = Verdict { key, lang, ..told };
            }
        }
    }

    /// Searches the messages whose shift does not stand for other ciphers and layers.
    fn search(
        &mut self,
        texts: Texts,
        given: &[Rule],
        verdicts: &mut Verdicts,
        findings: &mut Findings,
    ) {
        let Some(filter) = &mut self.filter else { return };
        let Proposer { scorer, cascade, .. } = &mut self.proposer;
        let has_shifts = self.config.has_shifts(given);
        let prior = Prior::alone(Outlook {
            languages: cascade.expected,
            ..Outlook::alone(self.config, given)
        });
        let is_narrow = Search::new(self.config, scorer, given).is_narrow();
        let rows = scorer.rows.as_mut().filter(|_| has_shifts && given.is_empty());
        for &index in filter.open(rows, is_narrow, texts, &verdicts.list) {
            let text = texts.get(index);
            let mut candidates = Candidates::default();
            if has_shifts {
                match findings.known(index, &mut 0) {
                    Known { lanes: Some(lanes), .. } => {
                        cascade.propose_lanes(lanes, &cascade.expected, text, None, &mut candidates)
                    }
                    Known { shifts: Some(shifts), .. } => candidates.clone_from(shifts),
                    _ => cascade.propose(scorer, text, &prior, &mut candidates),
                }
                prior.keep_allowed(self.config, &mut candidates);
            }
            let mut search = Search::new(self.config, scorer, given);
            search.propose_recipes(Search::parts(texts.text(index)), &mut candidates);
            let has_letters =
                self.config.languages.families.iter().any(|family| family.occurs_in(text));
            if !candidates.list.iter().any(|own| matches!(own.kind, Kind::Recipe(_))) {
                if looks_like_morse(text) {
                    verdicts.list[index] = Verdict {
                        standing: Standing::Left,
                        confidence: 0,
                        ..Verdict::blank(self.config)
                    };
                }
                if has_shifts || !has_letters {
                    continue;
                }
            }
            if candidates.list.is_empty() {
                let Verdict { key, lang, .. } = Verdict::blank(self.config);
                candidates.list.push(Candidate::shift(key, lang, ENCODED));
            }
            if let Some((verdict, best)) = first_verdict(&candidates) {
                verdicts.set(index, Answer { verdict, plan: candidates.plan(&best) });
            }
            findings.recipes.push((index as u32, candidates));
        }
    }

    /// Gives each text its first verdict. With a `pooled` answer, that is the key of all of the input.
    pub fn settle(&mut self, texts: Texts, pooled: Option<&Answer>, solution: &mut Solution) {
        let config = self.config;
        let Solution { verdicts, findings, context, .. } = solution;
        let count = texts.messages.len();
        findings.clear();
        context.clear();
        solution.pooled = pooled.map(|answer| answer.verdict.recipe(answer.plan.as_ref()).rule);
        let given = solution.pooled.as_ref().map_or(&config.given[..], std::slice::from_ref);
        match (pooled, given, config.options.shift, &mut self.counting) {
            (Some(pooled), ..) if !config.options.spans => {
                verdicts.fill(count, pooled.verdict);
                verdicts.plans.common.clone_from(&pooled.plan);
            }
            (_, &[rule], ..) if config.is_cipher_known() && !config.options.spans => {
                let recipe = Recipe::PLAIN.with(rule);
                verdicts.fill(count, Verdict { key: recipe.key(), ..Verdict::given(config, 0) });
                verdicts.plans.common = Some(Plan::whole(recipe));
            }
            (.., Some(shift), _) if !config.is_beyond_caesar && !config.options.spans => {
                self.take_shift(shift, texts, verdicts)
            }
            (.., Some(counting)) => {
                counting.solve(&mut self.proposer, texts, self.detail, verdicts)
            }
            _ => {
                if config.has_shifts(given) {
                    let pass = FirstPass { verdicts, findings, detail: self.detail };
                    self.proposer.cascade.settle(&mut self.proposer.scorer, texts, pass);
                } else {
                    verdicts.fill(count, Verdict::blank(config));
                }
                return self.search(texts, given, verdicts, findings);
            }
        }
        verdicts.is_final = true;
    }

    /// What the sample learns from `text`, which is message `index`, by its own evidence.
    fn observe(&mut self, index: usize, message: Text, solution: &Solution) -> Observation {
        let text = message.bytes;
        let verdict = solution.verdicts.list[index];
        let known = solution.findings.known(index, &mut 0);
        let outlook = Outlook {
            expects_spans: false,
            markup: None,
            ..Outlook::alone(self.config, &self.config.given)
        };
        let mut observation = Observation {
            message: index,
            is_in_opening: false,
            extent: Extent::Unsure,
            lang: None,
            markup: 0,
        };
        if verdict.key.is_planned && verdict.standing == Standing::Sure {
            return Observation { extent: Extent::Whole, ..observation };
        } else if verdict.key.is_planned
            || known.is_encoded()
            || !self.config.has_shifts(outlook.given)
        {
            return observation;
        }
        let mut prior =
            Prior::alone(Outlook { languages: self.proposer.cascade.expected, ..outlook });
        self.proposer.shifts(text, &Known::default(), &prior);
        let enough = ENOUGH + EXPECTED_BYTE * text.len() as Eighths;
        if self.proposer.candidates.best_shift().is_some_and(|best| best.score < enough)
            && is_prose(text)
        {
            prior.outlook.languages = outlook.languages;
            self.proposer.shifts(text, &Known::default(), &prior);
        }
        let Some(best) = self.proposer.candidates.best_shift() else { return observation };
        let mut may_be_partial = || {
            let gain = self.triage.suspects.gain(
                &mut self.proposer.scorer,
                text,
                Verdict { key: best.key, lang: best.lang, ..verdict },
            );
            Eighths::from(gain) >= UNEXPECTED_SPAN * 3 / 4
                || (best.key.shift != 0 && has_markup(text))
        };
        let scope = Scope {
            spans: self.config.can_see_spans && !solution.keeps_whole && may_be_partial(),
            symbols: true,
        };
        self.proposer.others(message, &Known::default(), &[], scope, &prior, Detail::Key);
        let candidates = &self.proposer.candidates;
        let decision = decide(candidates, &prior);
        let extent_of = |own: &Candidate| match own.kind {
            Kind::Shift if own.is_plain() => Extent::Plain,
            Kind::Shift | Kind::AroundMarkup(_) => Extent::Whole,
            Kind::Spans(_) => Extent::Partial,
            Kind::Recipe(_) => Extent::Other,
        };
        let is_sure = |extent: &Extent| {
            decision.chance(candidates, |own| extent_of(own) == *extent) >= OBSERVED
        };
        observation.extent = [Extent::Plain, Extent::Whole, Extent::Partial, Extent::Other]
            .into_iter()
            .find(is_sure)
            .unwrap_or(Extent::Unsure);
        let around = decision.chance(candidates, |own| matches!(own.kind, Kind::AroundMarkup(_)));
        let whole = decision.chance(candidates, |own| own.kind == Kind::Shift && !own.is_plain());
        if around > 0.0 && around + whole > 0.5 {
            observation.markup =
                lead(around / whole.max(1e-9)).clamp(-MOST_FOR_ONE_NAME, MOST_FOR_ONE_NAME) as i8;
        }
        let chosen = decision.choice.map(|number| candidates.list[number]);
        observation.lang = chosen.filter(|own| own.score >= ENOUGH).map(|own| own.lang);
        observation
    }

    /// Takes the sample of a batch that has its first verdicts. `messages` say where its texts lie in it.
    pub fn sample(&mut self, texts: Texts, messages: &[Message], solution: &mut Solution) {
        for index in sampled(messages, solution.context.offset) {
            let text = texts.get(index);
            let is_blank = solution.verdicts.list[index].standing == Standing::Blank;
            if !is_blank || text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) {
                let observation = self.observe(
                    index,
                    texts.text(index).opening(cut_at_a_gap(text, SAMPLED_BYTES)),
                    solution,
                );
                let is_in_opening =
                    is_in_opening(solution.context.offset + u64::from(messages[index].start));
                solution.context.observations.push(Observation { is_in_opening, ..observation });
            }
        }
    }

    /// Whether a folded `block`, which opens with `lines`, is one message.
    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        Search::new(self.config, &mut self.proposer.scorer, &self.config.given)
            .reads_as_one(block, lines)
    }
}
