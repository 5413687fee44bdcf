//! The first pass over a message that neither the pair sample nor word rows have answered. Such a
//! message is tested for being encoded data, and then goes through the screen and the rescorer.

use super::kin::differing_words;
use super::rescore::{JUDGED_BYTES, Request};
use super::screen::PairOutcome;
use super::scripts::evident_key;
use super::standing::{Leads, by_leads, by_pairs, first_verdict, is_prose};
use super::steps::{Cascade, key_set_of};
use crate::base::text::is_ascii;
use crate::base::{Fine, fine};
use crate::kernel::LANES;
use crate::recipe::Key;
use crate::score::noise::{self, Noisy};
use crate::score::{KeySet, Scorer};
use crate::solve::candidate::{Candidate, Candidates};
use crate::solve::findings::{Findings, Lanes};
use crate::solve::verdict::{Detail, SUREST, Standing, Verdict, Verdicts};
use crate::tuning::doubt::CLEAR;
use crate::tuning::noise::ENCODED;
use crate::tuning::pairs::BEYOND_DOUBT;

/// What the first pass over a batch fills in.
pub struct FirstPass<'a> {
    pub verdicts: &'a mut Verdicts,
    pub findings: &'a mut Findings,
    /// With full detail, the scores of a sure message are kept too, unless they leave no doubt.
    pub detail: Detail,
    /// How many of the first messages have too little context for their words to be left unread.
    pub with_little_context: usize,
}

/// Where a message goes that its pair sample has left open.
#[derive(Clone, Copy)]
pub enum Route {
    /// Past the screen, since samples of the message's quarters have settled `shift` by `margin`.
    Settled { shift: u8, margin: Fine },
    /// To word rows.
    WordRows,
    /// To the test for encoded data, which the message looks like.
    Noise(Noisy),
    /// To the screen, since the message is too long for word rows, or has a crib or another
    /// alphabet, which a sample cannot see.
    Screen,
}

/// Whether a second one of `candidates` is too near the best shift for the best to be clear.
fn has_close_rival(candidates: &Candidates) -> bool {
    let is_close = |candidate: &&Candidate| {
        candidates.best_shift().is_some_and(|best| best.score - candidate.score < CLEAR)
    };
    candidates.list.iter().filter(is_close).nth(1).is_some()
}

impl FirstPass<'_> {
    /// Records that message `index` is encoded data, under which all shifts score alike. `blank` is
    /// the run's [blank verdict](Verdict::blank).
    fn record_encoded(&mut self, index: usize, blank: Verdict) {
        let lanes = Lanes {
            message: index as u32,
            score: ENCODED as i16,
            gaps: std::array::from_fn(|lane| if lane < 26 { 0 } else { u8::MAX }),
            langs: [blank.lang; LANES],
        };
        let leads = Leads { over_rivals: 0, over_noise: ENCODED, plain_gap: 0, hidden_gap: 0 };
        self.verdicts.list[index] = by_leads(blank.key, blank.lang, leads);
        self.findings.keep(lanes, true);
    }

    /// Gives message `index` the verdict of its `candidates`, or `blank` if there are none, and
    /// keeps what the second pass will need.
    fn record_candidates(
        &mut self,
        index: usize,
        text: &[u8],
        candidates: &Candidates,
        blank: Verdict,
    ) {
        let verdict = first_verdict(candidates).map_or(blank, |(verdict, _)| verdict);
        let is_unsure = verdict.standing == Standing::Unsure;
        if is_unsure || (verdict.confidence == 0 && self.detail == Detail::Full) {
            self.findings.shifts.push((index as u32, candidates.clone()));
        }
        if is_unsure && is_prose(text) && has_close_rival(candidates) {
            self.findings.unexplained.push(index as u32);
        }
        self.verdicts.list[index] = verdict;
    }
}

impl Cascade<'_> {
    /// Gives message `index` its first verdict, when word rows have not answered it.
    #[inline(never)]
    pub(super) fn settle_slowly(
        &mut self,
        scorer: &mut Scorer,
        index: usize,
        text: &[u8],
        route: Route,
        pass: &mut FirstPass,
    ) {
        let blank = Verdict::blank(self.config);
        if self.is_encoded(text, route) {
            pass.record_encoded(index, blank);
            if matches!(route, Route::Noise(_)) {
                pass.findings.coded_lines.push(index as u32);
            }
            return;
        }
        let finding = match route {
            Route::Settled { shift, margin } => PairOutcome::Settled(Key::caesar(0, shift), margin),
            _ => self.screen_for_first_verdict(text),
        };
        if !is_ascii(text) && self.settle_foreign(scorer, index, text, &finding, pass) {
            return;
        }
        if let PairOutcome::Settled(key, margin) = finding
            && let Some(verdict) = self.verdict_by_pairs(text, key, margin)
        {
            pass.verdicts.list[index] = verdict;
            return;
        }

        let mut candidates = std::mem::take(&mut self.candidates);
        match finding {
            PairOutcome::Open if !self.config.has_digits(text) => candidates.clear(),
            PairOutcome::Open => self.propose_letterless(true, &mut candidates),
            PairOutcome::Settled(key, _) => {
                let keys = key_set_of(key, self.config.languages.common().len());
                self.rescore(scorer, text, keys, self.expected_languages, &mut candidates);
            }
            PairOutcome::Contenders(keys) => {
                self.rescore_contenders(scorer, text, keys, &mut candidates)
            }
        }
        pass.record_candidates(index, text, &candidates, blank);
        self.candidates = candidates;
    }

    /// What the letter pairs of `text` say, without the keys that only a second alphabet has
    /// brought in.
    #[inline]
    fn screen_for_first_verdict(&mut self, text: &[u8]) -> PairOutcome {
        let finding = self.screen_text(text);
        if let PairOutcome::Contenders(keys) = &finding
            && !is_ascii(text)
            && let Some((key, margin)) =
                evident_key(&self.config.languages, &self.screen.evidence, keys)
        {
            return PairOutcome::Settled(key, margin);
        }
        finding
    }

    /// Gives message `index` its first verdict, if the accents of `text` show its language and key,
    /// or if a national alphabet has keys that can compete with the `finding` of the common
    /// alphabets. Returns whether a verdict was given.
    fn settle_foreign(
        &mut self,
        scorer: &mut Scorer,
        index: usize,
        text: &[u8],
        finding: &PairOutcome,
        pass: &mut FirstPass,
    ) -> bool {
        // The margin of a long text is cut to that of an excerpt, such as national pairs see.
        let least_gain = match *finding {
            PairOutcome::Settled(_, margin) => {
                margin * text.len().min(JUDGED_BYTES) as Fine / text.len() as Fine / 2
            }
            _ => Fine::MIN,
        };
        let languages = self.expected_languages;
        let is_settled = matches!(finding, PairOutcome::Settled(..));
        if !is_settled && self.settle_by_accents(scorer, index, text, pass) {
            return true;
        }
        let Some(national) = self.national_keys(text, &languages, None, least_gain) else {
            return false;
        };
        if is_settled && self.settle_by_accents(scorer, index, text, pass) {
            return true;
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        self.rescore_national(scorer, text, national, languages, &mut candidates);
        pass.record_candidates(index, text, &candidates, Verdict::blank(self.config));
        self.candidates = candidates;
        true
    }

    /// Gives message `index` its first verdict, if the pairs of the languages that have the accents
    /// of `text` settle its key. Returns whether a verdict was given.
    fn settle_by_accents(
        &mut self,
        scorer: &Scorer,
        index: usize,
        text: &[u8],
        pass: &mut FirstPass,
    ) -> bool {
        // Pairs cannot weigh a crib.
        let found = (!self.config.has_cribs()).then(|| self.accents.settle(scorer, text));
        let Some(found) = found.flatten() else { return false };
        let Some(verdict) = self.verdict_by_pairs(text, found.key, found.margin) else {
            return false;
        };
        pass.verdicts.list[index] = Verdict { lang: found.lang, ..verdict };
        true
    }

    /// Whether `text`, which came by this `route`, is encoded data whose words are not to be read.
    #[inline]
    fn is_encoded(&mut self, text: &[u8], route: Route) -> bool {
        // Under a crib or another alphabet, a long run of letters and digits may hide a text.
        let is_usual_run =
            || self.config.languages.families[0].alphabet.is_latin() && !self.config.has_cribs();
        match route {
            _ if noise::is_long_coding(text) && is_usual_run() => true,
            Route::Noise(Noisy::Surely) => true,
            Route::Noise(Noisy::Maybe) => self.screen.margin(text).is_some_and(|margin| margin < 0),
            Route::WordRows => text.iter().any(u8::is_ascii_alphabetic) && noise::is_data(text),
            Route::Settled { .. } | Route::Screen => false,
        }
    }

    /// The first verdict on `text`, whose pairs have settled `key` by this `margin`. Returns `None`
    /// if noise made of a few letters could have done that, so that the words must be read.
    fn verdict_by_pairs(&self, text: &[u8], key: Key, margin: Fine) -> Option<Verdict> {
        let lang = self.config.languages.family(key).models[0].lang;
        let confidence = if margin >= fine(BEYOND_DOUBT) { SUREST } else { 0 };
        let is_noisy = key.shift != 0 && noise::score(&self.config.languages, key.family, text) > 0;
        (!is_noisy).then_some(Verdict { confidence, ..by_pairs(key, lang) })
    }

    /// Replaces `candidates` with the `keys` that the screen has just left in the running for
    /// `text`.
    #[inline]
    fn rescore_contenders(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        keys: KeySet,
        candidates: &mut Candidates,
    ) {
        let languages = self.expected_languages;
        match differing_words(&self.config.languages, &self.screen.evidence, &keys, text) {
            Some((words, shared_score)) => {
                let finds = &Default::default();
                let request = Request { keys: &keys, finds, languages, is_contest: false };
                self.rescorer.propose(scorer, &words, request, candidates);
                candidates.list.iter_mut().for_each(|candidate| candidate.score += shared_score);
            }
            None => self.rescore(scorer, text, keys, languages, candidates),
        }
    }
}
