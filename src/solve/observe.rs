//! Taking the sample of an input, between the two passes over a batch.
//!
//! A few messages are searched more widely than the rest, each on its own evidence alone. What they
//! show (their language, and whether they are plain, shifted or partly shifted) goes into the prior
//! of the other messages. `context/sample.rs` picks the messages and adds up the observations.

use super::candidate::{Candidate, Candidates, Kind};
use super::cascade::is_prose;
use super::context::{Extent, Observation, is_in_opening, sampled};
use super::decide::{Decision, decide};
use super::findings::Known;
use super::odds::lead;
use super::other_ciphers::looks_symbol_shifted;
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Scope;
use super::solver::{Solution, Solver};
use super::spans::has_markup;
use super::verdict::{Detail, Standing, Text, Texts, Verdict};
use crate::base::{Eighths, Message, text::cut_at_a_gap};
use crate::tuning::context::{
    ALWAYS_READ_BYTES, EXPECTED_BYTE, LEAST_HIDDENNESS, MOST_FOR_ONE_NAME, OBSERVED, SAMPLED_BYTES,
    SETTLED_HIDDENNESS, UNEXPECTED_SPAN,
};
use crate::tuning::pairs::ENOUGH;

/// How much of its message `candidate` says is shifted.
fn extent_of(candidate: &Candidate) -> Extent {
    match candidate.kind {
        Kind::Shift if candidate.is_plain() => Extent::Plain,
        Kind::Shift | Kind::AroundMarkup(_) => Extent::Whole,
        Kind::Spans(_) => Extent::Partial,
        Kind::Recipe(_) => Extent::Other,
    }
}

/// The extent whose `candidates` are together likely enough to be believed, if there is one.
fn sure_extent(decision: &Decision, candidates: &Candidates) -> Extent {
    let is_sure = |extent: &Extent| {
        decision.chance(candidates, |candidate| extent_of(candidate) == *extent) >= OBSERVED
    };
    [Extent::Plain, Extent::Whole, Extent::Partial, Extent::Other]
        .into_iter()
        .find(is_sure)
        .unwrap_or(Extent::Unsure)
}

/// The odds, in eighths of a bit, that a message's names and markup stayed plain when the rest was
/// shifted. A message that has no markup, or is probably not shifted, gives 0.
fn markup_odds(decision: &Decision, candidates: &Candidates) -> i8 {
    let is_around = |candidate: &Candidate| matches!(candidate.kind, Kind::AroundMarkup(_));
    let is_whole = |candidate: &Candidate| candidate.kind == Kind::Shift && !candidate.is_plain();
    let around = decision.chance(candidates, is_around);
    let whole = decision.chance(candidates, is_whole);
    if around > 0.0 && around + whole > 0.5 {
        lead(around / whole.max(1e-9)).clamp(-MOST_FOR_ONE_NAME, MOST_FOR_ONE_NAME) as i8
    } else {
        0
    }
}

impl<'a> Solver<'a> {
    /// Takes the sample of a batch that has its first verdicts. `messages` say where the `texts`
    /// lie in the batch.
    pub fn sample(&mut self, texts: Texts, messages: &[Message], solution: &mut Solution) {
        let offset = solution.context.offset;
        let may_be_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        for index in sampled(messages, offset) {
            let text = texts.get(index);
            let is_blank = solution.verdicts.list[index].standing == Standing::Blank;
            if is_blank && !text.iter().any(may_be_letter) {
                continue;
            }
            let start_of_text = texts.text(index).opening(cut_at_a_gap(text, SAMPLED_BYTES));
            let start = offset + u64::from(messages[index].start);
            let mut observation = Observation::unsure(index, is_in_opening(start));
            let first = solution.verdicts.list[index];
            if start >= ALWAYS_READ_BYTES && self.is_ordinary(texts, index, first) {
                observation.extent =
                    if first.key.shift == 0 { Extent::Plain } else { Extent::Whole };
                observation.lang = Some(first.lang);
            } else {
                self.observe(start_of_text, solution, &mut observation);
            }
            solution.context.observations.push(observation);
        }
    }

    /// Whether message `index` shows at a glance that its `first` verdict is all there is to it. Most
    /// messages do, which keeps a folder of small files quick although each file has its own sample.
    fn is_ordinary(&mut self, texts: Texts, index: usize, first: Verdict) -> bool {
        let text = texts.get(index);
        let shift = first.key.shift;
        let is_settled = first.standing == Standing::Sure
            && !(LEAST_HIDDENNESS + 1..SETTLED_HIDDENNESS).contains(&first.hiddenness.into())
            && text.is_ascii();
        let looks_odd = || has_markup(text) || looks_symbol_shifted(text, shift);
        is_settled
            && self.triage.suspects.odd_count(texts, index, first).is_some_and(|odd| odd <= 1)
            && (shift == 0 || !looks_odd())
    }

    /// Fills in what `text` shows by its own evidence. `observation` names the message, and starts
    /// out sure of nothing.
    fn observe(&mut self, text: Text, solution: &Solution, observation: &mut Observation) {
        let first = solution.verdicts.list[observation.message];
        if first.key.is_planned {
            // The first pass has found another cipher or a layer, so shifts need not be tried.
            if first.standing == Standing::Sure {
                observation.extent = Extent::Whole;
            }
            return;
        }
        if solution.findings.known(observation.message, &mut 0).is_encoded()
            || !self.config.has_shifts(&self.config.given)
        {
            return;
        }

        let prior = self.propose_sampled_shifts(text.bytes);
        let Some(best) = self.proposer.candidates.best_shift() else { return };
        let spans = self.config.can_see_spans
            && !solution.keeps_whole
            && self.may_be_partly_shifted(text.bytes, &best);
        let scope = Scope { stretches: spans, holes: spans, symbols: true };
        self.proposer.add_others(text, &Known::default(), &[], scope, &prior, Detail::Key);

        let candidates = &self.proposer.candidates;
        let decision = decide(candidates, &prior);
        observation.extent = sure_extent(&decision, candidates);
        observation.markup = markup_odds(&decision, candidates);
        let chosen = decision.choice.map(|number| candidates.list[number]);
        observation.lang = chosen.filter(|chosen| chosen.score >= ENOUGH).map(|chosen| chosen.lang);
    }

    /// Proposes the shifts of a sampled `text`, and returns the prior that they were read under.
    /// Prose that the expected languages do not explain is read again in all languages.
    fn propose_sampled_shifts(&mut self, text: &[u8]) -> Prior<'a> {
        let config = self.config;
        // The sample is to show whether there are spans and plain markup, so it assumes neither.
        let outlook =
            Outlook { expects_spans: false, markup: None, ..Outlook::alone(config, &config.given) };
        let expected_languages = self.proposer.cascade.expected_languages;
        let mut prior = Prior::alone(Outlook { languages: expected_languages, ..outlook });
        self.proposer.propose_shifts(text, &Known::default(), &prior);
        let enough = ENOUGH + EXPECTED_BYTE * text.len() as Eighths;
        if self.proposer.candidates.best_shift().is_some_and(|best| best.score < enough)
            && is_prose(text)
        {
            prior.outlook.languages = outlook.languages;
            self.proposer.propose_shifts(text, &Known::default(), &prior);
        }
        prior
    }

    /// Whether a sampled `text`, whose `best` shift is known, is worth a search for spans.
    fn may_be_partly_shifted(&mut self, text: &[u8], best: &Candidate) -> bool {
        let scorer = &mut self.proposer.scorer;
        let gain = self.triage.suspects.rival_gain(scorer, text, best.key, best.lang);
        Eighths::from(gain) >= UNEXPECTED_SPAN * 3 / 4 || (best.key.shift != 0 && has_markup(text))
    }
}
