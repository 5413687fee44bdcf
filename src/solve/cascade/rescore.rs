//! The last step: the keys that are left are read as words, and a finding becomes a verdict.

use super::finding::{Finding, Support};
use crate::base::{Eighths, fine, text};
use crate::cipher::Key;
use crate::score::crib::{self, Finds};
use crate::score::{Brief, Excerpt, KeySet, Languages, Pricer, Reader, ShiftSet, variety};
use crate::solve::odds;
use crate::solve::setup::Setup;
use crate::solve::verdict::{Detail, Odds, SUREST, Standing, Verdict};
use crate::tuning::doubt::HOPELESS;
use crate::tuning::pairs::{BEYOND_DOUBT, ENOUGH};

/// The most bytes of one text that are read as words. Their scores then fit 16-bit lanes.
pub const JUDGED_BYTES: usize = 512;

/// The one key that is left, and what it rests on.
type Lone = (Key, Support);

pub struct Rescorer<'a> {
    setup: &'a Setup,
    reader: Reader,
    pricer: Pricer<'a>,
    excerpt: Excerpt,
    odds: Vec<Odds>,
}

impl<'a> Rescorer<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let (reader, excerpt, odds) = Default::default();
        Self { setup, reader, pricer: Pricer::new(&setup.languages), excerpt, odds }
    }

    /// The keys that the last verdict was chosen from, the best first; none if it was settled.
    pub fn odds(&self) -> &[Odds] {
        &self.odds
    }

    /// The verdict on `text`, which holds the cribs `finds`. Only one with no letters is left open.
    pub fn conclude(
        &mut self,
        found: Finding,
        text: &[u8],
        finds: &Finds,
        detail: Detail,
    ) -> Verdict {
        match found {
            Finding::Settled(key, support) => self.settled((key, support), text, finds, detail),
            Finding::Contenders(keys) => odds::verdict(self.weigh(text, &keys, finds, true)),
            Finding::Open => self.letterless(self.setup.has_digits(text)),
        }
    }

    /// The verdict among `keys` on some `words` of a message, whose others give each this `lead`.
    pub fn among(&mut self, keys: &KeySet, words: &[u8], lead: Eighths) -> Verdict {
        self.weigh_each(words, keys, &Finds::new());
        self.odds.iter_mut().for_each(|odds| odds.score += lead);
        odds::verdict(&self.odds)
    }

    /// Digits alone say nothing of their key, so all are left for a neighbour to choose from.
    pub fn letterless(&mut self, has_digits: bool) -> Verdict {
        let blank = self.setup.blank();
        self.odds.clear();
        if !has_digits {
            return blank;
        }
        let even = |shift| Odds { key: Key::caesar(0, shift), lang: blank.lang, score: 0 };
        self.odds.extend(self.setup.languages.families[0].all_shifts().iter().map(even));
        odds::verdict(&self.odds)
    }

    /// The words of a settled key are read only for its confidence, or for its language.
    pub fn settled(&mut self, lone: Lone, text: &[u8], finds: &Finds, detail: Detail) -> Verdict {
        let ((key, support), family) = (lone, self.setup.languages.family(lone.0));
        let mut verdict =
            Verdict { key, lang: family.models[0].0, standing: Standing::Sure, confidence: SUREST };
        if detail == Detail::Full {
            let is_weak = matches!(support, Support::Pairs(margin) if margin < fine(BEYOND_DOUBT));
            let has_doubt = is_weak || variety::is_narrow(&family.alphabet, text);
            if has_doubt || family.models.len() > 1 {
                let judged = odds::verdict(self.weigh_each(text, &only(key), finds));
                verdict.lang = judged.lang;
                verdict.confidence = if has_doubt { judged.confidence } else { SUREST };
            }
        }
        self.odds.clear();
        verdict
    }

    /// The score of `text` under `key` in the reading that suits it best, which word rows may lack.
    #[cold]
    pub fn score(&mut self, text: &[u8], key: Key) -> Eighths {
        self.weigh_each(text, &only(key), &Finds::new()).first().map_or(0, |odds| odds.score)
    }

    /// The language that `text` reads best in under `key`.
    pub fn language(&mut self, text: &[u8], key: Key) -> Option<u8> {
        self.weigh_each(text, &only(key), &Finds::new()).first().map(|odds| odds.lang)
    }

    /// Whether `text` reads so well under `key` that no neighbour could win it for `rival`.
    pub fn rules_out(&mut self, text: &[u8], key: Key, rival: Key) -> bool {
        let mut keys = only(key);
        keys[usize::from(key.family)].insert(rival.shift);
        key.family == rival.family
            && matches!(self.weigh_each(text, &keys, &self.setup.find_cribs(text)), [own, other]
                if own.key == key && own.score >= ENOUGH && own.score - other.score >= HOPELESS)
    }

    /// The odds of exactly these `keys`, the best first.
    pub fn weigh_each(&mut self, text: &[u8], keys: &KeySet, finds: &Finds) -> &[Odds] {
        self.weigh(text, keys, finds, false)
    }

    /// In a `contest`, hopeless keys are dropped, and keys that pairs misjudge may be added.
    fn weigh(&mut self, text: &[u8], keys: &KeySet, finds: &Finds, contest: bool) -> &[Odds] {
        let Self { setup, reader, pricer, excerpt, odds } = self;
        let text = excerpt.of(&setup.languages.families, text, JUDGED_BYTES);
        let within = (contest && finds.is_empty()).then_some(HOPELESS);
        let families =
            setup.languages.numbered().zip(keys).filter(|(_, shifts)| !shifts.is_empty());
        odds.clear();
        for ((number, family), &shifts) in families.clone() {
            let narrow = variety::gain(&family.alphabet, text);
            let brief = Brief { shifts, may_add: contest, within };
            let mut add = |shift, lang, score: Eighths| {
                let key = Key::caesar(number, shift);
                odds.push(Odds { key, lang, score: score - narrow + crib::bonus(finds, key) });
            };
            if family.alphabet.keeps_case() {
                reader.score_shifts(setup.kernel, family, text, brief, add);
                continue;
            }
            // A shift of symbols changes the shape too.
            for shift in shifts.iter() {
                let price = pricer.under(&family.alphabet, text, shift);
                add(shift, price.lang, price.score);
            }
        }
        if families.count() > 1 {
            reconcile(&setup.languages, text, odds);
        }
        odds.sort_by_key(|odds| -odds.score);
        odds
    }
}

fn only(key: Key) -> KeySet {
    let mut keys = KeySet::from_elem(ShiftSet::default(), usize::from(key.family));
    keys.push([key.shift].into_iter().collect());
    keys
}

/// Makes the scores of several alphabets comparable.
fn reconcile(languages: &Languages, text: &[u8], odds: &mut Vec<Odds>) {
    // A key leaves other scripts as they are, so it shares in how well those read unshifted.
    // It takes a little less, so that the script with more to say names the language.
    let script = |odds: &Odds| languages.family(odds.key).script;
    let unshifted: Vec<_> =
        odds.iter().filter(|o| o.key.shift == 0).map(|o| (script(o), o.score)).collect();
    for odds in odds.iter_mut() {
        let others = unshifted.iter().filter(|other| other.0 != script(odds));
        odds.score += others.map(|other| other.1.max(0)).max().unwrap_or(0) / 8 * 7;
    }
    // Keys that give the same plaintext are one answer, under the first alphabet that fits.
    let plaintext = |key: Key| {
        let alphabet = &languages.family(key).alphabet;
        text::chars(text)
            .map(move |c| alphabet.turn(c, alphabet.len() - usize::from(key.shift), false))
    };
    // Most differ in their first letter.
    let first = text::chars(text).position(char::is_alphabetic).unwrap_or(0);
    let mut kept: Vec<(Option<char>, Odds)> = Vec::with_capacity(odds.len());
    for &next in odds.iter() {
        let letter = plaintext(next.key).nth(first);
        let is_twin = |(own, other): &&mut (_, Odds)| {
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
    odds.clear();
    odds.extend(kept.iter().map(|entry| entry.1));
}

#[test]
fn the_rescorer_chooses_by_words_and_doubts_weak_support() {
    let (setup, finds) = (Setup::english(), Finds::new());
    let mut rescorer = Rescorer::new(&setup);
    let all = Finding::Contenders([ShiftSet::all(26)].into_iter().collect());
    assert_eq!(rescorer.conclude(all, b"ihuub", &finds, Detail::Full).key.shift, 3);
    assert!(rescorer.odds().is_sorted_by_key(|odds| -odds.score) && rescorer.odds().len() > 1);

    let key = Key::caesar(0, 3);
    let mut confidence = |by| rescorer.settled((key, by), b"xqzj", &finds, Detail::Full).confidence;
    assert!(confidence(Support::Pairs(0)) < SUREST / 2 && confidence(Support::Ample) == SUREST);
}

#[test]
fn only_good_words_rule_a_rival_out() {
    let setup = Setup::english();
    let (mut rescorer, [plain, three]) = (Rescorer::new(&setup), [0, 3].map(|s| Key::caesar(0, s)));
    assert!(rescorer.rules_out(b"Wkh ihuub ohdyhv dw qrrq", three, plain));
    assert!(!rescorer.rules_out(b"Wkh ihuub ohdyhv dw qrrq", plain, three));
    assert!(!rescorer.rules_out(b"dw", three, plain));
}
