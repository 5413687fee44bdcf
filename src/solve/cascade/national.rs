//! The step of the cascade for national alphabets, such as Polish's 32 letters beside A to Z.
//!
//! The other steps see only the common alphabets. This step looks at a text that those have not
//! explained well, if the text has an alphabet's own letters or the alphabet's language is to be
//! read. Letter pairs pick the alphabet's likely shifts. If there are any, the words are read again
//! under those shifts and under the common ones together.

use super::read::is_fluent;
use super::rescore::{JUDGED_BYTES, Request};
use super::screen::PairOutcome;
use super::standing::is_prose;
use super::steps::{Cascade, key_set_of};
use crate::base::{Eighths, Fine, fine, text};
use crate::config::Config;
use crate::kernel::CLOSE;
use crate::recipe::Key;
use crate::score::crib::Finds;
use crate::score::{Family, KeySet, LanguageCosts, Scorer, ShiftSet};
use crate::solve::candidate::Candidates;
use crate::solve::prior::Prior;
use crate::tuning::context::UNEXPECTED_LANGUAGE;
use crate::tuning::noise::ENCODED;
use crate::tuning::pairs::{FITS, NATIONAL_FITS};

/// The keys of national alphabets that are worth reading as words.
pub struct NationalKeys {
    keys: KeySet,
    /// The cribs that the text holds under any key of a national alphabet.
    finds: Finds,
}

/// The least cost of any language of `family`, or `None` if texts are read in none of them.
fn least_cost(family: &Family, languages: &LanguageCosts) -> Option<Eighths> {
    family.models.iter().filter_map(|own| languages.get(own.lang)).min()
}

/// Whether a crib has one of the own letters of `family`.
fn has_own_crib(config: &Config, family: &Family) -> bool {
    config.options.crib.iter().any(|crib| family.has_own_letters(crib.as_bytes()))
}

impl Cascade<'_> {
    /// The keys of national alphabets that the letter pairs of `text` leave in the running, or
    /// `None` if there are none. A key must gain at least `least_gain` on "not language".
    ///
    /// `languages` are the ones to read, and a `prior` adds the keys that it favours.
    pub(super) fn national_keys(
        &mut self,
        text: &[u8],
        languages: &LanguageCosts,
        prior: Option<&Prior>,
        least_gain: Fine,
    ) -> Option<NationalKeys> {
        let config = self.config;
        let all = &config.languages;
        let is_read = |(_, family): (u8, &Family)| least_cost(family, languages).is_some();
        if text.is_ascii() && !all.national().any(is_read) {
            return None;
        }
        let whole_text = text;
        let mut finds = Finds::new();
        config.national_cribs.iter().for_each(|cribs| cribs.find(text, &mut finds));
        let tally = &mut self.national_tally;
        let text = self.national_excerpt.of(&all.families, text, JUDGED_BYTES);
        let mut keys = KeySet::new();
        for (number, family) in all.national() {
            let cost = least_cost(family, languages);
            let is_likely = cost.is_some_and(|cost| cost < UNEXPECTED_LANGUAGE);
            let needed_gain = match cost {
                _ if !is_likely && !all.families[family.script].occurs_in(text) => continue,
                _ if !family.occurs_in(text) => continue,
                _ if is_likely && prior.is_some_and(|prior| prior.outlook.has_seen(family)) => {
                    Fine::MIN
                }
                _ if family.has_own_letters(text) || has_own_crib(config, family) => fine(FITS),
                Some(_) if is_likely && prior.is_some() => fine(FITS),
                Some(_) if prior.is_some() && is_prose(text) => fine(NATIONAL_FITS),
                _ => continue,
            };
            family.pairs().tally(config.kernel, &family.alphabet, text, tally);
            let Some(leaders) = tally.leaders(config.kernel) else { continue };
            let best_gain = leaders.gains[0];
            let is_shared = all.shares_language(family);
            // Plain text in a shared language is left to the common family.
            let is_left = is_shared && leaders.shift == 0 && needed_gain > Fine::MIN;
            let mut shifts = ShiftSet::default();
            if best_gain >= needed_gain.max(least_gain) && !is_left {
                let least_total = tally.totals[usize::from(leaders.shift)];
                let is_close =
                    |&shift: &u8| tally.totals[usize::from(shift)] < least_total + u32::from(CLOSE);
                shifts = family.all_shifts().iter().filter(is_close).collect();
            }
            let favoured = prior.into_iter().flat_map(Prior::favoured_keys);
            let cribbed = finds.iter().map(|found| found.key);
            for key in favoured.chain(cribbed).filter(|key| key.family == number) {
                shifts.insert(key.shift);
            }
            if !shifts.is_empty() {
                shifts.insert(0);
                keys.resize(usize::from(number), ShiftSet::default());
                keys.push(shifts);
            }
        }
        // A national key writes its letters as UTF-8, which would spoil a text in another encoding.
        (!keys.is_empty() && text::stray_bytes(whole_text) == 0)
            .then_some(NationalKeys { keys, finds })
    }

    /// Replaces `candidates` with the `national` keys of `text`, and with their rivals over the
    /// common alphabets.
    ///
    /// A small shift over a national alphabet gets many letters right that were shifted over a
    /// common one. So both are read in the national alphabet's language, whatever `languages` say.
    pub(super) fn rescore_national(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        national: NationalKeys,
        mut languages: LanguageCosts,
        candidates: &mut Candidates,
    ) {
        let all = &self.config.languages;
        let NationalKeys { mut keys, mut finds } = national;
        let read = all.families.iter().zip(&keys).filter(|(_, shifts)| !shifts.is_empty());
        for own in read.flat_map(|(family, _)| &family.models) {
            languages.admit(own.lang, UNEXPECTED_LANGUAGE);
            languages.admit(all.first_number(own.lang), UNEXPECTED_LANGUAGE);
        }
        let common_keys = match self.screen_text(text) {
            PairOutcome::Settled(key, _) => key_set_of(key, all.common().len()),
            PairOutcome::Contenders(keys) => keys,
            PairOutcome::Open => KeySet::new(),
        };
        keys[..common_keys.len()].copy_from_slice(&common_keys);
        for (family, shifts) in all.common().iter().zip(&mut keys) {
            if family.occurs_in(text) {
                // The pairs of A to Z may be those of another language than the text's.
                *shifts = if family.alphabet.is_latin() { family.all_shifts() } else { *shifts };
                shifts.insert(0);
            }
        }
        finds.extend(self.config.find_cribs(text));
        let request = Request { keys: &keys, finds: &finds, languages, is_contest: true };
        self.rescorer.propose(scorer, text, request, candidates);
    }

    /// Replaces `candidates` with the likely keys of all alphabets, if `text` is prose and the sample
    /// has shown a national alphabet. Returns whether it did. Such a text would be read over that
    /// alphabet however well a common one explained it, so it is read only once.
    #[inline]
    pub(super) fn propose_seen_national(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        prior: &Prior,
        candidates: &mut Candidates,
    ) -> bool {
        let all = &self.config.languages;
        let is_seen = prior.outlook.has_seen_beyond(1)
            && all.national().any(|(_, family)| prior.outlook.has_seen(family));
        if !is_seen || !is_prose(text) {
            return false;
        }
        let languages = self.worth_reading(text, prior);
        let Some(national) = self.national_keys(text, &languages, Some(prior), Fine::MIN) else {
            return false;
        };
        self.rescore_national(scorer, text, national, languages, candidates);
        true
    }

    /// Adds the likely keys of national alphabets to `candidates`, which are the shifts of `text`
    /// over the common alphabets.
    #[inline]
    pub fn add_national(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        prior: &Prior,
        candidates: &mut Candidates,
    ) {
        let all = &self.config.languages;
        let languages = self.worth_reading(text, prior);
        let is_in_question = |(_, family): (u8, &Family)| least_cost(family, &languages).is_some();
        if text.is_ascii() && !all.national().any(is_in_question) {
            return;
        }
        let Some(best) = candidates.best_shift() else { return };
        // A text that is off in a few letters may still read well, in the language of a national
        // alphabet or in one that shares its script's letters.
        let has_national_rival = |(_, family): (u8, &Family)| {
            let is_same_language =
                family.models.iter().any(|own| all.first_number(own.lang) == best.lang);
            let is_only_in_family =
                !all.shares_language(family) && family.script == all.family(best.key).script;
            let is_unheard_of = !prior.outlook.has_seen(all.family(best.key));
            (is_same_language && best.key.shift != 0)
                || (is_only_in_family && (is_unheard_of || family.has_own_letters(text)))
                || prior.outlook.has_seen(family)
                || has_own_crib(self.config, family)
                || (best.key.shift != 0 && family.has_own_letters(text))
        };
        let is_explained = (is_fluent(best.score, text)
            || (best.key == Key::default() && best.score > 0 && text.is_ascii()))
            && !all.national().any(has_national_rival);
        if best.score != ENCODED
            && !is_explained
            && let Some(national) = self.national_keys(text, &languages, Some(prior), Fine::MIN)
        {
            self.rescore_national(scorer, text, national, languages, candidates);
        }
    }
}
