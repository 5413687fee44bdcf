//! The second pass over a batch. Each message that cannot stand on its first verdict gets its
//! candidates and its prior, and is decided.
//!
//! Asking for confidence adds candidates only after the choice, so it never changes a text.

use super::cascade::is_prose;
use super::context::{Member, is_in_opening};
use super::decide::{Decision, decide};
use super::findings::Known;
use super::other_ciphers::looks_symbol_shifted;
use super::prior::{Outlook, Prior};
use super::proposer::Scope;
use super::solver::{Solution, Solver};
use super::spans::has_markup;
use super::triage::{Needs, Subject};
use super::verdict::{Answer, Detail, Standing, Text, Texts, Verdict};
use crate::base::{Eighths, Message, bits};
use crate::recipe::{Key, Plan};
use crate::score::{LanguageCosts, noise};
use crate::tuning::context::DEAREST_LANGUAGE;
use crate::tuning::doubt::*;
use crate::tuning::spans::MOST_FOR_A_CRIB;

/// Which messages a message's prior comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reliance {
    /// None: each message is decided as if it were all of the input.
    Alone,
    /// Only earlier ones, since later ones have yet to arrive.
    Earlier,
    BothSides,
}

/// One message on its way to a decision.
struct Case<'c> {
    text: Text<'c>,
    first: Verdict,
    plan: Option<&'c Plan>,
    known: Known<'c>,
    needs: Needs,
    may_take_spans: bool,
    /// The costs of all languages, of which the prior has only the likelier ones.
    languages: &'c LanguageCosts,
}

/// Whether a letter of a short `text` is drawn out, as in `zzzzzz`.
fn is_drawn_out(text: &[u8]) -> bool {
    text.len() <= LONGEST_SWAYED
        && text.chunk_by(u8::eq).any(|run| run.len() >= DRAWN_OUT && run[0].is_ascii_alphabetic())
}

impl Solver<'_> {
    /// Whether spans could come within `margin` of the one key that `case` has at first.
    fn may_have_spans(&self, case: &Case, prior: &Prior, margin: Eighths) -> bool {
        let key = case.first.key;
        let crib = if self.config.has_cribs() { MOST_FOR_A_CRIB } else { 0 };
        let whole_cost = bits::cost(prior.of_shift(key).max(f32::MIN_POSITIVE).into());
        let needed = prior.span_cost() + AMONG_SHIFTS - whole_cost - crib - margin;
        // A span in the middle of a message leaves two plain stretches, of which one was measured.
        let gain =
            Eighths::from(case.needs.gain) * if key.shift != 0 && margin == 0 { 4 } else { 3 } / 3;
        let is_plain = key.shift == 0 && case.first.standing == Standing::Sure;
        !case.known.is_encoded()
            && (gain >= needed.min(u8::MAX.into())
                || key.is_planned
                || (!is_plain && has_markup(case.text.bytes)))
    }

    /// The final answer for `case`, unless that is its first verdict.
    fn decide_case(&mut self, case: &Case, mut prior: Prior) -> Option<Answer> {
        let Case { first, known, .. } = *case;
        let text = case.text.bytes;
        let detail = self.detail;
        let coded = if self.config.is_beyond_caesar {
            self.proposer.coded_spans(case.text, &known, &prior)
        } else {
            Vec::new()
        };
        let mut scope = Scope {
            spans: !coded.is_empty()
                || (case.needs.is_searched
                    && case.may_take_spans
                    && self.may_have_spans(case, &prior, 0)),
            symbols: case.needs.is_searched
                && first.key.shift != 0
                && looks_symbol_shifted(text, first.key.shift),
        };
        let weigh = |solver: &mut Self, scope: Scope, prior: &Prior| -> Decision {
            solver.proposer.shifts(text, &known, prior);
            solver.proposer.others(case.text, &known, &coded, scope, prior, detail);
            decide(&solver.proposer.candidates, prior)
        };
        // Prose that the usual languages do not explain is read in all of them.
        if first.standing == Standing::Unsure && is_prose(text) {
            prior.outlook.languages = *case.languages;
        }
        let mut decision = None;
        if case.needs.is_open || scope != Scope::default() {
            let mut own = weigh(self, scope, &prior);
            let chosen = |solver: &Self, own: &Decision| {
                own.choice.map(|number| solver.proposer.candidates.list[number])
            };
            if own.choice.is_none() && is_prose(text) && prior.outlook.languages != *case.languages
            {
                prior.outlook.languages = *case.languages;
                own = weigh(self, scope, &prior);
            }
            // A shifted message among plain ones is worth a closer look.
            let is_shifted = chosen(self, &own)
                .is_some_and(|chosen| chosen.key.shift != 0 && !chosen.key.is_planned);
            if is_shifted && !case.needs.is_searched && prior.of_shift(Key::default()) > 0.5 {
                scope = Scope { spans: case.may_take_spans, symbols: true };
                own = weigh(self, scope, &prior);
            }
            decision = Some(own);
        }
        let answer = decision.as_ref().map(|own| own.answer(&self.proposer.candidates, own.choice));
        if detail == Detail::Key {
            return answer;
        }

        let audited = Scope {
            spans: scope.spans
                || (self.config.can_see_spans && self.may_have_spans(case, &prior, NEGLIGIBLE)),
            symbols: scope.symbols || looks_symbol_shifted(text, first.key.shift),
        };
        let is_swayed = is_drawn_out(text);
        let is_doubted = first.confidence == 0
            || (Eighths::from(case.needs.gain) >= CLEAR / 2 && text.len() <= LONGEST_RESCORED);
        let is_named = prior.outlook.languages.count() == 1 && text.is_ascii();
        if audited == scope && !is_swayed && (answer.is_some() || (!is_doubted && is_named)) {
            return answer;
        }
        if answer.as_ref().is_some_and(|answer| answer.verdict.standing == Standing::Left) {
            return answer;
        }
        let mut answer =
            answer.unwrap_or_else(|| Answer { verdict: first, plan: case.plan.cloned() });
        if audited != scope || decision.is_none() {
            self.proposer.shifts(text, &known, &prior);
            self.proposer.others(case.text, &known, &coded, audited, &prior, detail);
        }
        let candidates = &mut self.proposer.candidates;
        let number = candidates.position(answer.verdict.key, answer.plan.as_ref());
        if let Some(chosen) = number.map(|number| &mut candidates.list[number]) {
            chosen.variants += if is_swayed && !chosen.is_plain() { SWAYED } else { 0.0 };
            answer.verdict.lang = chosen.lang;
        }
        let decision = decide(candidates, &prior);
        if answer.verdict.key.shift == 0 && answer.plan.is_none() && decision.choice.is_none() {
            return Some(decision.answer(candidates, None));
        }
        let is_hopeless = number.is_none() && answer.verdict.key != Key::default();
        answer.verdict.confidence =
            if is_hopeless { 0 } else { decision.confidence(candidates, number) };
        Some(answer)
    }

    /// The verdict on a message that no key changes, if its letters are of an unknown script.
    fn decide_blank(&mut self, text: &[u8], prior: &Prior) -> Option<Answer> {
        noise::foreign_script(&self.config.languages, text)?;
        let candidates = &mut self.proposer.candidates;
        self.proposer.cascade.propose_letterless(false, candidates);
        candidates.noise = noise::score(&self.config.languages, 0, text);
        Some(
            Verdict {
                confidence: decide(candidates, prior).confidence(candidates, None),
                ..Verdict::blank(self.config)
            }
            .into(),
        )
    }

    /// Makes the verdicts on `texts` final. `messages` say where those lie in their batch.
    pub fn conclude(
        &mut self,
        texts: Texts,
        messages: &[Message],
        reliance: Reliance,
        solution: &mut Solution,
    ) {
        let Solution { verdicts, context, findings, pooled, keeps_whole } = solution;
        if std::mem::replace(&mut verdicts.is_final, true) {
            return;
        }
        let config = self.config;
        let given = pooled.as_ref().map_or(&config.given[..], std::slice::from_ref);
        let opening = messages
            .partition_point(|message| is_in_opening(context.offset + u64::from(message.start)));
        let awaited = if reliance == Reliance::BothSides { opening } else { 0 };
        let all_languages =
            context.outlooks(Outlook::alone(config, given), awaited, messages.len());
        let mut outlooks = all_languages.clone();
        outlooks.iter_mut().for_each(|(_, own)| {
            own.languages =
                own.languages.up_to(DEAREST_LANGUAGE, config.languages.expected_models().len())
        });
        let outlooks = &outlooks;
        let may_take_spans = config.may_take_spans && (config.options.spans || !*keeps_whole);
        let is_alone = reliance == Reliance::Alone;
        let subject = Subject {
            texts,
            verdicts: &verdicts.list,
            findings,
            outlooks,
            opening,
            is_alone,
            may_take_spans,
        };
        self.triage.sort(&mut self.proposer.scorer, subject);

        let mut sequence = std::mem::take(&mut self.sequence);
        let needy = context.members(self.triage.needy());
        let mut needy = &needy[..];
        let mut hint = 0;
        for group in &context.groups {
            let is_alone = is_alone || group.id.is_none();
            sequence.load(context, group, is_alone);
            let mut open = &sequence.open[..];
            let mut place = 0;
            loop {
                let next_open = open.first().map_or(usize::MAX, |&number| number as usize);
                let next_needy =
                    needy.first().map_or(usize::MAX, |member| member - group.members.start);
                let number = next_open.min(next_needy);
                if number >= group.members.len() {
                    break;
                }
                let breaks_trend = number == next_open;
                open = &open[usize::from(breaks_trend)..];
                needy = &needy[usize::from(number == next_needy)..];
                let index = context.message(group.members.start + number);
                let mut needs = self.triage.needs[index];
                needs.is_open |= breaks_trend;
                if !is_alone
                    && needs.is_open
                    && sequence.is_among_plain(number)
                    && !needs.is_searched
                    && !config.is_beyond_caesar
                    && !is_prose(texts.get(index))
                {
                    needs.is_open = false;
                    verdicts.list[index] = Verdict { key: Key::default(), ..verdicts.list[index] };
                    if self.detail == Detail::Key {
                        continue;
                    }
                }
                place += outlooks[place..].iter().take_while(|own| own.0.end <= index).count();
                let member = Member { context, group, messages, number };
                // A batch waits for later neighbours only on behalf of these messages.
                let looks_ahead =
                    reliance == Reliance::BothSides && (breaks_trend || sequence.is_early(number));
                let neighbourhood = if is_alone {
                    Default::default()
                } else {
                    sequence.neighbourhood(member, looks_ahead)
                };
                let prior = Prior::new(&neighbourhood, outlooks[place].1);
                let mut known = findings.known(index, &mut hint);
                if config.is_beyond_caesar && needs.is_open {
                    known.borrowed = sequence.recipes(member, &neighbourhood);
                }
                let first = verdicts.list[index];
                let languages = &all_languages[place].1.languages;
                let case = Case {
                    text: texts.text(index),
                    first,
                    plan: verdicts.plan(index),
                    known,
                    needs,
                    may_take_spans,
                    languages,
                };
                let answer = match first.standing {
                    Standing::Blank => self.decide_case_of_blank(&case, prior),
                    _ => self.decide_case(&case, prior),
                };
                answer.into_iter().for_each(|answer| verdicts.set(index, answer));
            }
        }
        self.sequence = sequence;
    }

    /// The answer for a message that no shift changes, unless that is its first verdict.
    fn decide_case_of_blank(&mut self, case: &Case, prior: Prior) -> Option<Answer> {
        let has_recipes = self.config.is_beyond_caesar
            && (self.config.options.spans || case.known.borrowed != [None; 2]);
        let decoded = has_recipes.then(|| self.decide_case(case, prior.clone())).flatten();
        decoded
            .filter(|answer| answer.plan.is_some())
            .or_else(|| self.decide_blank(case.text.bytes, &prior))
    }
}
