//! Taking the sample of an input, between the two passes over a batch.
//!
//! A few messages are searched more widely than the rest, each on its own evidence alone. What they
//! show (their language, and whether they are plain, shifted or partly shifted) goes into the prior
//! of the other messages. `context/sample.rs` picks the messages and adds up the observations.

use super::candidate::{Candidate, Candidates, Kind};
use super::cascade::{is_fluent, is_prose};
use super::context::{Extent, Observation, is_in_opening, sampled};
use super::decide::{Decision, decide};
use super::findings::Known;
use super::odds::lead;
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Scope;
use super::solver::{Solution, Solver};
use super::spans::has_markup;
use super::triage::looks_odd;
use super::verdict::{Detail, Standing, Text, Texts, Verdict};
use crate::base::text::is_ascii;
use crate::base::{Eighths, Message, text::cut_at_a_gap};
use crate::recipe::Key;
use crate::score::RivalGains;
use crate::tuning::context::{
    ALWAYS_READ_BYTES, LEAST_HIDDENNESS, MOST_FOR_ONE_NAME, MOST_ODD_PAIRS, OBSERVED,
    OBSERVED_OVER_NOISE, SAMPLED_BYTES, SAMPLED_SPAN, UNEXPECTED_SPAN, WEAK_HIDDENNESS,
};
use crate::tuning::pairs::{ENOUGH, SHORTEST};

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

/// Whether the `chosen` one of `candidates` is a shift that reads little better than noise. A code of a
/// few letters often has such a shift, and a decision is sure of it only because codes are rare.
fn is_chance_word(chosen: &Candidate, candidates: &Candidates) -> bool {
    extent_of(chosen) == Extent::Whole && chosen.score - candidates.noise < OBSERVED_OVER_NOISE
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

/// Whether a sampled message that has these `gains` under its `shift` is worth a search for spans.
fn may_have_span(gains: RivalGains, shift: u8) -> bool {
    Eighths::from(gains.by_spans(shift, UNEXPECTED_SPAN)) >= SAMPLED_SPAN
}

/// Whether the `first` verdict on `text`, which has `odd_count` odd pairs, is clear, and the text
/// shows no sign of anything else.
fn may_be_ordinary(text: &[u8], first: Verdict, odd_count: Option<u8>) -> bool {
    first.standing == Standing::Sure
        && !(LEAST_HIDDENNESS + 1..WEAK_HIDDENNESS).contains(&first.hiddenness.into())
        && is_ascii(text)
        && !looks_odd(text, first.key.shift, odd_count)
}

impl<'a> Solver<'a> {
    /// Takes the sample of a batch that has its first verdicts. `messages` say where the `texts`
    /// lie in the batch.
    pub fn sample(&mut self, texts: Texts, messages: &[Message], solution: &mut Solution) {
        let offset = solution.context.offset;
        let start_of = |index: usize| offset + u64::from(messages[index].start);
        let verdicts = &solution.verdicts.list;
        let may_be_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let mut numbers = sampled(messages, offset);
        numbers.retain(|&index| {
            verdicts[index].standing != Standing::Blank
                || texts.get(index).iter().any(may_be_letter)
        });
        let always_read = numbers.partition_point(|&index| start_of(index) < ALWAYS_READ_BYTES);
        // The second pass wants the odd pairs of all messages in the opening, so those are counted
        // once.
        let suspects = &mut self.triage.suspects;
        let opening = solution.context.count_in_opening(messages);
        let in_opening = suspects.count_odd_pairs(texts, verdicts, 0..opening);
        let (early, later) = numbers.split_at(numbers.partition_point(|&index| index < opening));
        let mut odd_counts = Vec::from_iter(early.iter().map(|&index| in_opening[index]));
        odd_counts.extend(suspects.count_odd_pairs(texts, verdicts, later.iter().copied()));
        solution.findings.odd_counts_in_opening = in_opening;
        let are_ordinary = self.find_ordinary(texts, verdicts, &numbers, &odd_counts, always_read);
        for (index, is_ordinary) in numbers.into_iter().zip(are_ordinary) {
            let mut observation = Observation::unsure(index, is_in_opening(start_of(index)));
            let first = solution.verdicts.list[index];
            if is_ordinary {
                observation.extent =
                    if first.key.shift == 0 { Extent::Plain } else { Extent::Whole };
                observation.lang = Some(first.lang);
                observation.shift = Some(first.key).filter(|key| key.shift != 0 && !key.is_planned);
            } else {
                let len = cut_at_a_gap(texts.get(index), SAMPLED_BYTES);
                self.observe(texts.text(index).opening(len), solution, &mut observation);
            }
            solution.context.observations.push(observation);
        }
    }

    /// For each of the messages with these `numbers` and `odd_counts`: whether its first verdict is
    /// all there is to it. That is so for most messages, which matters in a folder, where each
    /// small file has its own sample. Usual letter pairs are proof enough, except in the first
    /// `always_read` messages.
    fn find_ordinary(
        &mut self,
        texts: Texts,
        verdicts: &[Verdict],
        numbers: &[usize],
        odd_counts: &[Option<u8>],
        always_read: usize,
    ) -> Vec<bool> {
        let suspects = &mut self.triage.suspects;
        let mut are_ordinary = vec![false; numbers.len()];
        let mut to_read = Vec::with_capacity(numbers.len());
        for (place, (&index, &odd_count)) in numbers.iter().zip(odd_counts).enumerate() {
            let text = texts.get(index);
            if !may_be_ordinary(text, verdicts[index], odd_count) {
                continue;
            }
            // A message that is too short for a pair sample has been read as words already.
            are_ordinary[place] = text.len() < SHORTEST
                || (place >= always_read && odd_count.is_some_and(|odd| odd <= MOST_ODD_PAIRS));
            if !are_ordinary[place] && verdicts[index].lang == 0 && verdicts[index].key.is_usual() {
                to_read.push(index as u32);
            }
        }
        let scorer = &mut self.proposer.scorer;
        suspects.read_openings(
            scorer,
            texts,
            verdicts,
            &to_read,
            SAMPLED_BYTES,
            |index, opening| {
                let place = numbers.partition_point(|&number| number < index);
                are_ordinary[place] = opening.is_fluent()
                    && !may_have_span(opening.rival_gains(), verdicts[index].key.shift);
            },
        );
        are_ordinary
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
        if solution.findings.known(observation.message).is_encoded()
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
        let chosen = decision.choice.map(|number| candidates.list[number]);
        if !chosen.is_some_and(|chosen| is_chance_word(&chosen, candidates)) {
            observation.extent = sure_extent(&decision, candidates);
        }
        observation.markup = markup_odds(&decision, candidates);
        let whole = chosen.filter(|_| observation.extent == Extent::Whole);
        observation.shift = whole.map(|chosen| Key { is_planned: false, ..chosen.key });
        observation.lang = chosen.filter(|chosen| chosen.score >= ENOUGH).map(|chosen| chosen.lang);
    }

    /// Proposes the shifts of a sampled `text`, and returns the prior that they were read under.
    /// Prose that the expected languages do not explain is read again in all languages, and so is
    /// prose in a language that has a national alphabet too.
    fn propose_sampled_shifts(&mut self, text: &[u8]) -> Prior<'a> {
        let config = self.config;
        // The sample is to show whether there are spans and plain markup, so it assumes neither.
        let outlook =
            Outlook { expects_spans: false, markup: None, ..Outlook::alone(config, &config.given) };
        let expected_languages = self.proposer.cascade.expected_languages;
        let mut prior = Prior::alone(Outlook { languages: expected_languages, ..outlook });
        self.proposer.propose_shifts(text, &Known::default(), &prior);
        let is_doubtful = |best: Candidate| {
            !is_fluent(best.score, text) || config.languages.has_second_number(best.lang)
        };
        if self.proposer.candidates.best_shift().is_some_and(is_doubtful) && is_prose(text) {
            prior.outlook.languages = outlook.languages;
            self.proposer.propose_shifts(text, &Known::default(), &prior);
        }
        prior
    }

    /// Whether a sampled `text`, whose `best` shift is known, is worth a search for spans.
    fn may_be_partly_shifted(&mut self, text: &[u8], best: &Candidate) -> bool {
        let scorer = &mut self.proposer.scorer;
        let gains = self.triage.suspects.rival_gains(scorer, text, best.key, best.lang);
        may_have_span(gains, best.key.shift) || (best.key.shift != 0 && has_markup(text))
    }
}
