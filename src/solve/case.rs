//! The second pass over one message: proposing its candidates, choosing one, and finding how sure
//! that choice is.
//!
//! Asking for confidence adds candidates only after the choice, so it never changes a text. The
//! *holes* of a message are its names and markup, which a shift may have passed over.

use super::candidate::Kind;
use super::cascade::{is_prose, names_language};
use super::decide::{Decision, decide};
use super::findings::Known;
use super::other_ciphers::{is_sealed, looks_like_a_code, looks_symbol_shifted};
use super::prior::Prior;
use super::proposer::Scope;
use super::solver::Solver;
use super::spans::{CodedSpan, has_markup};
use super::triage::{Needs, has_doubtful_confidence, looks_odd};
use super::verdict::{Answer, Detail, Standing, Text, Verdict};
use crate::base::text::is_ascii;
use crate::base::{Eighths, bits};
use crate::recipe::{Key, Plan};
use crate::score::{LanguageCosts, noise};
use crate::tuning::context::UNEXPECTED_LANGUAGE;
use crate::tuning::doubt::{AMONG_SHIFTS, DRAWN_OUT, LONGEST_SWAYED, NEGLIGIBLE, SWAYED};
use crate::tuning::layers::UNREAD_CODE;
use crate::tuning::pairs::ENOUGH;
use crate::tuning::spans::{MOST_FOR_A_CRIB, SHORTEST_BESIDE_HOLES};

/// One message on its way to a decision.
#[derive(Clone, Copy)]
pub struct Case<'c> {
    pub text: Text<'c>,
    /// The verdict of the first pass.
    pub first: Verdict,
    /// The plan of the first verdict, if its key is planned.
    pub plan: Option<&'c Plan>,
    pub known: Known<'c>,
    pub needs: Needs,
    /// How many letter pairs that lie close together are odd under the first key, if those were
    /// counted.
    pub odd_count: Option<u8>,
    /// Whether the message may be written with spans.
    pub may_take_spans: bool,
    /// The costs of all languages. The message's prior starts with only the likelier languages.
    pub all_languages: &'c LanguageCosts,
}

/// The terms on which a message's candidates are proposed and weighed. The terms start narrow,
/// since that is cheap, and widen if the message calls for more.
struct Terms<'p> {
    prior: Prior<'p>,
    scope: Scope,
    /// Whether the first verdict's shift stands for all of the message but perhaps its holes.
    is_shift_settled: bool,
    /// The stretches of the message that are under other ciphers or codings.
    coded_spans: Vec<CodedSpan>,
}

impl Terms<'_> {
    /// Whether the only question within `scope` is which holes the first verdict's shift has left
    /// out.
    fn ask_only_of_holes(&self, scope: Scope) -> bool {
        self.is_shift_settled && scope == Scope { holes: true, ..Scope::default() }
    }
}

/// Whether a letter of a short `text` is drawn out, as in `zzzzzz`.
fn is_drawn_out(text: &[u8]) -> bool {
    text.len() <= LONGEST_SWAYED
        && text.chunk_by(u8::eq).any(|run| run.len() >= DRAWN_OUT && run[0].is_ascii_alphabetic())
}

/// Whether `case` may be shifted, and has names or markup that the shift could have left out.
fn may_have_holes(case: &Case) -> bool {
    let is_settled = case.first.standing == Standing::Sure || !case.needs.is_open;
    let is_plain = case.first.key.shift == 0 && is_settled;
    !is_plain && !case.known.is_encoded() && has_markup(case.text.bytes)
}

impl Solver<'_> {
    /// The final answer for `case`, or `None` if its first verdict stands.
    #[inline]
    pub(super) fn final_answer(&mut self, case: &Case, prior: Prior) -> Option<Answer> {
        if case.first.standing == Standing::Unexplained && is_sealed(case.text.bytes) {
            return None;
        }
        if case.known.is_unsearched && prior.expects_recipes() {
            return self.search_and_answer(case, prior);
        }
        match case.first.standing {
            // This is a code that no search has read.
            Standing::Unexplained if !case.needs.is_open => None,
            Standing::Blank => self.decide_blank(case, prior),
            _ => self.decide_case(case, prior),
        }
    }

    /// The final answer for a `case` that the first pass has not searched for other ciphers in
    /// full.
    #[cold]
    fn search_and_answer(&mut self, case: &Case, prior: Prior) -> Option<Answer> {
        let recipes = self.proposer.search_in_full(case.text, &case.known, &prior);
        let mut searched = Case { known: Known { is_unsearched: false, ..case.known }, ..*case };
        if recipes.has_recipe() {
            searched.known.recipes = Some(&recipes);
            searched.needs.is_open = true;
        }
        self.final_answer(&searched, prior)
    }

    /// Chooses among the candidates for `case` if it needs a choice, and then finds the confidence
    /// if that was asked for. Returns `None` if the first verdict stands.
    fn decide_case(&mut self, case: &Case, prior: Prior) -> Option<Answer> {
        let mut terms = self.first_terms(case, prior);
        let needs_choice = case.needs.is_open || terms.scope != Scope::default();
        let answer = needs_choice.then(|| self.choose(case, &mut terms));
        match self.detail {
            Detail::Key => answer,
            Detail::Full => self.with_confidence(case, terms, answer),
        }
    }

    /// The terms on which `case` is weighed first.
    #[inline]
    fn first_terms<'p>(&mut self, case: &Case, mut prior: Prior<'p>) -> Terms<'p> {
        let text = case.text.bytes;
        let shift = case.first.key.shift;
        let is_searched = case.needs.is_searched;
        let coded_spans = if self.config.is_beyond_caesar {
            self.proposer.coded_spans(
                case.text,
                case.first.key,
                case.odd_count,
                &case.known,
                &prior,
            )
        } else {
            Vec::new()
        };
        let may_be_partial = is_searched && case.may_take_spans;
        let stretches =
            !coded_spans.is_empty() || (may_be_partial && self.may_have_stretches(case, &prior, 0));
        // A message may be here only for its confidence, which must not lead to another text.
        let is_in_question = case.needs.is_open
            || stretches
            || case.first.key.is_planned
            || (self.config.options.spans && self.config.is_beyond_caesar)
            || (is_searched && looks_odd(text, shift, case.odd_count));
        let scope = Scope {
            stretches,
            holes: is_in_question && may_be_partial && may_have_holes(case),
            symbols: is_in_question
                && is_searched
                && shift != 0
                && looks_symbol_shifted(text, shift),
        };
        // Prose that the expected languages do not explain is read in all languages. If the sample
        // has shown another language, a choice tries that one first.
        let expected = self.config.languages.expected_models().len();
        let has_likelier = case.needs.is_open && prior.outlook.has_seen_beyond(expected);
        if case.first.standing == Standing::Unsure && !has_likelier && is_prose(text) {
            prior.outlook.languages = *case.all_languages;
        }
        // The accents of a message may have shown a language that the sample has not. A text in
        // another script is read in that script's language anyway.
        let languages = &self.config.languages;
        let is_in_first_script = languages.family(case.first.key).script == 0;
        if case.first.standing == Standing::Sure && is_in_first_script && !is_ascii(text) {
            for lang in [case.first.lang, languages.first_number(case.first.lang)] {
                prior.outlook.languages.admit(lang, UNEXPECTED_LANGUAGE);
            }
        }
        let is_shift_settled = case.first.standing == Standing::Sure
            && case.first.key.is_usual()
            && text.len() >= SHORTEST_BESIDE_HOLES
            && !case.needs.is_open
            && case.known.recipes.is_none()
            && !self.config.has_cribs();
        Terms { prior, scope, is_shift_settled, coded_spans }
    }

    /// Whether stretches under other keys could come within `margin` of the one key that `case` has
    /// at first.
    fn may_have_stretches(&self, case: &Case, prior: &Prior, margin: Eighths) -> bool {
        let key = case.first.key;
        let crib_bonus = if self.config.has_cribs() { MOST_FOR_A_CRIB } else { 0 };
        let whole_cost = bits::cost(prior.of_shift(key).max(f32::MIN_POSITIVE).into());
        let span_cost = prior.span_cost() - crib_bonus;
        let needed = span_cost + AMONG_SHIFTS - whole_cost - margin;
        // A span in the middle of a message leaves two plain stretches, of which only one was
        // measured. So the gain of a message that seems shifted counts for a third more, unless a
        // `margin` makes up for that already.
        let thirds = if key.shift != 0 && margin == 0 { 4 } else { 3 };
        let gain = Eighths::from(case.needs.gains.by_spans(key.shift, span_cost)) * thirds / 3;
        !case.known.is_encoded() && (gain >= needed.min(u8::MAX.into()) || key.is_planned)
    }

    /// Replaces the proposer's candidates with those of `case` that lie within `scope`.
    #[inline]
    fn propose_within(&mut self, case: &Case, terms: &Terms, scope: Scope) {
        let Terms { prior, coded_spans, .. } = terms;
        if terms.ask_only_of_holes(scope) {
            return self.proposer.propose_around_holes(case.text.bytes, case.first, prior);
        }
        self.proposer.propose_shifts(case.text.bytes, &case.known, prior);
        self.proposer.add_others(case.text, &case.known, coded_spans, scope, prior, self.detail);
    }

    /// Proposes the candidates for `case` on these `terms`, and decides among the candidates.
    #[inline]
    fn weigh(&mut self, case: &Case, terms: &Terms) -> Decision {
        self.propose_within(case, terms, terms.scope);
        decide(&self.proposer.candidates, &terms.prior)
    }

    /// The answer that is likeliest for `case`. `terms` are left as wide as the choice needed.
    #[inline]
    fn choose(&mut self, case: &Case, terms: &mut Terms) -> Answer {
        let mut decision = self.weigh(case, terms);
        // Prose that no candidate explains may be in a language that has not been read. So may
        // prose that a shift explains poorly, or that is fluent in none of the likelier languages.
        let is_poor = |number: usize| {
            let chosen = &self.proposer.candidates.list[number];
            match case.first.standing {
                Standing::Unsure => !names_language(chosen.score, case.text.bytes),
                _ => chosen.key.shift != 0 && chosen.kind == Kind::Shift && chosen.score < ENOUGH,
            }
        };
        if decision.choice.is_none_or(is_poor)
            && is_prose(case.text.bytes)
            && terms.prior.outlook.languages != *case.all_languages
        {
            terms.prior.outlook.languages = *case.all_languages;
            decision = self.weigh(case, terms);
        }
        // A shifted message among plain messages is worth a closer look.
        let chosen = decision.choice.map(|number| self.proposer.candidates.list[number].key);
        let is_shifted = chosen.is_some_and(|key| key.shift != 0 && !key.is_planned);
        if is_shifted && !case.needs.is_searched && terms.prior.expects_plain() {
            let spans = case.may_take_spans;
            terms.scope = Scope { stretches: spans, holes: spans, symbols: true };
            decision = self.weigh(case, terms);
        }
        decision.answer(&self.proposer.candidates, decision.choice)
    }

    /// The answer for `case` with an exact confidence and language, or `None` if the first verdict
    /// has those already. `chosen` is the result of [`choose`](Self::choose), if that was called.
    #[inline]
    fn with_confidence(
        &mut self,
        case: &Case,
        mut terms: Terms,
        chosen: Option<Answer>,
    ) -> Option<Answer> {
        let scope = terms.scope;
        let prior = &terms.prior;
        let text = case.text.bytes;
        // Candidates that could not win may still be near enough to lower the confidence.
        let wider_scope = Scope {
            stretches: scope.stretches
                || (self.config.can_see_spans && self.may_have_stretches(case, prior, NEGLIGIBLE)),
            holes: scope.holes || (self.config.can_see_spans && may_have_holes(case)),
            symbols: scope.symbols || looks_symbol_shifted(text, case.first.key.shift),
        };
        let is_drawn_out = is_drawn_out(text);
        let is_language_known = is_ascii(text)
            && (prior.outlook.languages.count() == 1
                || !(case.needs.may_be_in_other_language || case.needs.is_open));
        let is_first_exact =
            !has_doubtful_confidence(case.first, case.needs, text) && is_language_known;
        let has_more_rivals =
            wider_scope != scope || (terms.ask_only_of_holes(scope) && !is_first_exact);
        terms.is_shift_settled &= is_first_exact;
        if !has_more_rivals && !is_drawn_out && (chosen.is_some() || is_first_exact) {
            return chosen;
        }
        if chosen.as_ref().is_some_and(|answer| answer.verdict.standing == Standing::Unexplained) {
            return chosen;
        }
        if has_more_rivals || chosen.is_none() {
            self.propose_within(case, &terms, wider_scope);
        }
        let answer =
            chosen.unwrap_or_else(|| Answer { verdict: case.first, plan: case.plan.cloned() });
        Some(self.weigh_against_rivals(answer, &terms.prior, is_drawn_out))
    }

    /// Gives `answer` the confidence and the language that it has among the proposer's candidates.
    #[inline]
    fn weigh_against_rivals(
        &mut self,
        mut answer: Answer,
        prior: &Prior,
        is_drawn_out: bool,
    ) -> Answer {
        let candidates = &mut self.proposer.candidates;
        let number = candidates.position(answer.verdict.key, answer.plan.as_ref());
        if let Some(chosen) = number.map(|number| &mut candidates.list[number]) {
            chosen.variants += if is_drawn_out && !chosen.is_plain() { SWAYED } else { 0.0 };
            answer.verdict.lang = chosen.lang;
        }
        let decision = decide(candidates, prior);
        // A message that nothing explains is reported as unexplained, not as plain. Its text is the
        // same.
        if answer.verdict.key.shift == 0 && answer.plan.is_none() && decision.choice.is_none() {
            return decision.answer(candidates, None);
        }
        let is_hopeless = number.is_none() && answer.verdict.key != Key::default();
        answer.verdict.confidence =
            if is_hopeless { 0 } else { decision.confidence(candidates, number) };
        answer
    }

    /// The answer for a message that no shift changes, or `None` if its first verdict stands. Such
    /// a message may still hold a coded span, or be under the recipe of a neighbour.
    fn decide_blank(&mut self, case: &Case, prior: Prior) -> Option<Answer> {
        let may_have_recipe =
            self.config.is_beyond_caesar && (self.config.options.spans || case.needs.is_open);
        let decoded = may_have_recipe.then(|| self.decide_case(case, prior.clone())).flatten();
        decoded
            .filter(|answer| answer.plan.is_some())
            .or_else(|| self.decide_unreadable(case.text.bytes, &prior))
    }

    /// The answer for a `text` that no key changes, if it is a code, or its letters are of a script
    /// that no language has. The text could be hidden for all that the run can tell, which lowers
    /// its confidence.
    fn decide_unreadable(&mut self, text: &[u8], prior: &Prior) -> Option<Answer> {
        let languages = &self.config.languages;
        let noise = match noise::foreign_script(languages, text) {
            Some(_) => noise::score(languages, 0, text),
            None => looks_like_a_code(text).then_some(UNREAD_CODE)?,
        };
        let candidates = &mut self.proposer.candidates;
        self.proposer.cascade.propose_letterless(false, candidates);
        candidates.noise = noise;
        let confidence = decide(candidates, prior).confidence(candidates, None);
        Some(Verdict { confidence, ..Verdict::blank(self.config) }.into())
    }
}
