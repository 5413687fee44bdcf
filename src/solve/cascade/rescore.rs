//! The last step of the cascade: the text is read as words under each key that is left, in any
//! alphabet, and each key becomes a candidate.

use super::by_language::{Hypothesis, PairsByLanguage};
use super::code::is_statement;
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
    /// The languages to read the text in, and what each costs.
    pub languages: LanguageCosts,
    /// Whether hopeless keys may be dropped, and keys that letter pairs misjudge may be added.
    pub is_contest: bool,
}

/// Scores keys by the words of a text, or of an excerpt if the text is long.
#[derive(Default)]
pub struct Rescorer {
    excerpt: Excerpt,
    /// Working memory for the letter pairs of a text.
    pairs: PairsByLanguage,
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
        let is_code = is_statement(text);
        let text = self.excerpt.of(&languages.families, text, JUDGED_BYTES);
        // A crib may lift a key from any distance, so no key is dropped if the text holds one.
        let within = (is_contest && finds.is_empty()).then_some(u8::MAX.into());
        // Words in ASCII are scored under all shifts of A to Z at once, which is quick enough.
        let is_slow = !text::is_ascii(text) || keys.len() > languages.common().len();
        let narrowed = (within.is_some() && is_slow)
            .then(|| narrow_by_pairs(&mut self.pairs, scorer, text, keys, &costs));
        let (keys, read_costs) =
            narrowed.as_ref().map_or((keys, costs), |(keys, costs)| (keys, *costs));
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
                    is_code,
                    languages: read_costs,
                };
                scorer.score_shifts(family, text, request, add);
                continue;
            }
            // A shift of symbols changes the shape too, and the shape alone shows most keys to be
            // hopeless. Plain text comes last, since it is in the running only by right.
            let mut floor = None;
            let plain = shifts.iter().filter(|&shift| shift == 0);
            for shift in shifts.iter().filter(|&shift| shift != 0).chain(plain) {
                if let Some(price) = scorer.price_under_shift(&family.alphabet, text, shift, floor)
                {
                    floor = floor.max(within.map(|within| price.score - within));
                    add(shift, price.lang, price.score);
                }
            }
            // Among equal scores, the first candidate counts as the best.
            candidates.list.sort_by_key(|candidate| candidate.key);
        }
        if families.count() > 1 {
            credit_other_scripts(languages, &mut candidates.list);
            merge_equal_plaintexts(languages, &costs, text, &mut candidates.list);
        }
        let family = candidates.best_shift().map_or(0, |best| best.key.family);
        candidates.noise = noise::score(languages, family, text);
    }
}

/// Those of the `keys` and of the languages in `costs` that the letter pairs of `text` leave in the
/// running. Keys over an alphabet of symbols all stay.
fn narrow_by_pairs(
    pairs: &mut PairsByLanguage,
    scorer: &Scorer,
    text: &[u8],
    keys: &KeySet,
    costs: &LanguageCosts,
) -> (KeySet, LanguageCosts) {
    let mut kept_keys = keys.clone();
    pairs.clear();
    for ((number, family), kept) in scorer.languages.numbered().zip(&mut kept_keys) {
        if family.alphabet.keeps_case() && !kept.is_empty() {
            let shifts = std::mem::take(kept);
            for (index, cost) in family.read_languages(costs) {
                let hypothesis =
                    Hypothesis { family: number, lang: family.models[index].lang, shifts };
                pairs.add(scorer, text, hypothesis, cost);
            }
        }
    }
    let mut kept_costs = LanguageCosts::NONE;
    for Hypothesis { family, lang, shifts } in pairs.in_the_running() {
        kept_keys[usize::from(family)] |= shifts;
        kept_costs.admit(lang, costs.get(lang).unwrap_or(0));
    }
    (kept_keys, kept_costs)
}

/// Makes the scores of keys in several scripts comparable.
///
/// A key leaves other scripts as they are, so the key shares in how well those read unshifted. It
/// takes only seven eighths of that score, so that the script with more to say names the language.
fn credit_other_scripts(languages: &Languages, list: &mut [Candidate]) {
    let script_of = |candidate: &Candidate| languages.family(candidate.key).script;
    let unshifted: Vec<_> = list
        .iter()
        .filter(|candidate| candidate.key.shift == 0)
        .map(|candidate| (script_of(candidate), candidate.score))
        .collect();
    for candidate in list {
        let others = unshifted.iter().filter(|(script, _)| *script != script_of(candidate));
        candidate.score += others.map(|&(_, score)| score.max(0)).max().unwrap_or(0) / 8 * 7;
    }
}

/// Keeps one candidate for each plaintext of `text`. Within a language, the first alphabet that
/// gives the plaintext is kept. Between languages, the candidate with the better score is kept.
/// Within a script, that score pays the `costs` of its language first.
fn merge_equal_plaintexts(
    languages: &Languages,
    costs: &LanguageCosts,
    text: &[u8],
    list: &mut Vec<Candidate>,
) {
    let script_of = |candidate: &Candidate| languages.family(candidate.key).script;
    let net_score =
        |candidate: &Candidate| candidate.score - costs.get(candidate.lang).unwrap_or(0);
    let is_better = |next: &Candidate, kept: &Candidate| match next.lang {
        _ if script_of(next) != script_of(kept) => next.score > kept.score,
        lang if lang == kept.lang => false,
        // Plain text is in no alphabet of its own.
        lang if languages.first_number(lang) == kept.lang && kept.is_plain() => false,
        _ => net_score(next) > net_score(kept),
    };
    let plaintext = |key: Key| {
        let alphabet = &languages.family(key).alphabet;
        text::chars(text)
            .map(move |c| alphabet.turn(c, alphabet.len() - usize::from(key.shift), false))
    };
    // Most plaintexts differ in their first letter, so that letter is kept beside each candidate.
    let first = text::chars(text).position(char::is_alphabetic).unwrap_or(0);
    let mut kept: Vec<(Option<char>, Candidate)> = Vec::with_capacity(list.len());
    for &next in list.iter() {
        let letter = plaintext(next.key).nth(first);
        let is_twin = |(other_letter, other): &&mut (_, Candidate)| {
            *other_letter == letter
                && other.key.family != next.key.family
                && plaintext(other.key).eq(plaintext(next.key))
        };
        match kept.iter_mut().find(is_twin).map(|(_, twin)| twin) {
            Some(twin) if is_better(&next, twin) => *twin = next,
            Some(_) => {}
            None => kept.push((letter, next)),
        }
    }
    list.clear();
    list.extend(kept.iter().map(|&(_, candidate)| candidate));
}
