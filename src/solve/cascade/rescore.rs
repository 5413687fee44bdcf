//! The last step: the keys that are left are read as words, and each becomes a candidate.

use crate::base::{Eighths, text};
use crate::recipe::Key;
use crate::score::crib::{self, Finds};
use crate::score::{Excerpt, KeySet, LanguageCosts, Languages, Scorer, ShiftRequest, noise};
use crate::solve::candidate::{Candidate, Candidates};

/// The most bytes of one text that are read as words. Their scores then fit 16-bit lanes.
pub const JUDGED_BYTES: usize = 512;

/// Which keys of a text to score, and how.
pub struct Request<'a> {
    pub keys: &'a KeySet,
    /// The cribs that the text holds.
    pub finds: &'a Finds,
    pub languages: LanguageCosts,
    /// Whether hopeless keys may be dropped, and keys that letter pairs misjudge may be added.
    pub is_contest: bool,
}

#[derive(Default)]
pub struct Rescorer {
    excerpt: Excerpt,
}

impl Rescorer {
    /// Replaces `candidates` with the shifts of `text` that `request` names.
    pub fn propose(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        request: Request,
        candidates: &mut Candidates,
    ) {
        let Request { keys, finds, languages: costs, is_contest } = request;
        let languages = scorer.languages;
        let text = self.excerpt.of(&languages.families, text, JUDGED_BYTES);
        let within = (is_contest && finds.is_empty()).then_some(u8::MAX.into());
        let families = languages.numbered().zip(keys).filter(|(_, shifts)| !shifts.is_empty());
        candidates.clear();
        for ((number, family), &shifts) in families.clone() {
            let mut add = |shift, lang, score: Eighths| {
                let key = Key::caesar(number, shift);
                candidates.list.push(Candidate::shift(key, lang, score + crib::bonus(finds, key)));
            };
            if family.alphabet.keeps_case() {
                let request = ShiftRequest {
                    shifts,
                    may_try_all_shifts: is_contest,
                    within,
                    languages: costs,
                };
                scorer.score_shifts(family, text, request, add);
                continue;
            }
            // A shift of symbols changes the shape too.
            for shift in shifts.iter() {
                let price = scorer.price_under_shift(&family.alphabet, text, shift);
                add(shift, price.lang, price.score);
            }
        }
        if families.count() > 1 {
            reconcile(languages, text, &mut candidates.list);
        }
        let family = candidates.best_shift().map_or(0, |best| best.key.family);
        candidates.noise = noise::score(languages, family, text);
    }
}

/// Makes the scores of several alphabets comparable.
fn reconcile(languages: &Languages, text: &[u8], list: &mut Vec<Candidate>) {
    // A key leaves other scripts as they are, so it shares in how well those read unshifted.
    // It takes a little less, so that the script with more to say names the language.
    let script = |own: &Candidate| languages.family(own.key).script;
    let unshifted: Vec<_> =
        list.iter().filter(|o| o.key.shift == 0).map(|o| (script(o), o.score)).collect();
    for own in list.iter_mut() {
        let others = unshifted.iter().filter(|other| other.0 != script(own));
        own.score += others.map(|other| other.1.max(0)).max().unwrap_or(0) / 8 * 7;
    }
    // Keys that give the same plaintext are one answer, under the first alphabet that fits.
    let plaintext = |key: Key| {
        let alphabet = &languages.family(key).alphabet;
        text::chars(text)
            .map(move |c| alphabet.turn(c, alphabet.len() - usize::from(key.shift), false))
    };
    // Most differ in their first letter.
    let first = text::chars(text).position(char::is_alphabetic).unwrap_or(0);
    let mut kept: Vec<(Option<char>, Candidate)> = Vec::with_capacity(list.len());
    for &next in list.iter() {
        let letter = plaintext(next.key).nth(first);
        let is_twin = |(own, other): &&mut (_, Candidate)| {
            *own == letter
                && other.key.family != next.key.family
                && plaintext(other.key).eq(plaintext(next.key))
        };
        match kept.iter_mut().find(is_twin).map(|twin| &mut twin.1) {
            Some(twin) if script(twin) != script(&next) && next.score > twin.score => *twin = next,
            Some(_) => {}
            None => kept.push((letter, next)),
        }
    }
    list.clear();
    list.extend(kept.iter().map(|entry| entry.1));
}
