//! Settling a message that has accents by letter pairs alone. An *accent* is here any letter that no
//! common alphabet has, such as `é`, `ł` or Ukrainian's `ї`. The accents say which few languages the
//! message may be in, whether or not the user expects those languages.

use foldhash::HashMap;

use super::by_language::{Hypothesis, PairsByLanguage};
use super::rescore::JUDGED_BYTES;
use crate::base::{Fine, text};
use crate::recipe::Key;
use crate::score::{Excerpt, Languages, Scorer};
use crate::tuning::context::{TELLING_ACCENTS, USUAL_ACCENT};

/// Settles text after text by its accents. A set of languages is here a mask with a bit for each
/// language's [first number](Languages::first_number).
#[derive(Default)]
pub struct Accents {
    /// What [`languages_with`] has given for each character so far.
    known: HashMap<char, Option<u32>>,
    /// Working memory for the part of a long text that is read.
    excerpt: Excerpt,
    /// Working memory for the pairs of a text.
    pairs: PairsByLanguage,
}

/// The languages that often have the accent `c`, or have it in their alphabet. Returns `None` if `c`
/// is no accent.
fn languages_with(all: &Languages, c: char) -> Option<u32> {
    if !c.is_alphabetic() || all.common().iter().any(|family| family.alphabet.contains(c)) {
        return None;
    }
    let mut found = 0;
    for family in &all.families {
        for own in &family.models {
            let letter = own.model.letter(text::lower(c));
            let is_usual = letter.is_some_and(|letter| letter.extra <= USUAL_ACCENT);
            found |=
                u32::from(is_usual || family.alphabet.contains(c)) << all.first_number(own.lang);
        }
    }
    Some(found)
}

/// A key that the pairs of one language have settled.
pub struct SettledByAccents {
    pub key: Key,
    pub lang: u8,
    /// What the key's pairs gain on "not language".
    pub margin: Fine,
}

/// The script of `text`, unless the text has several. Pairs cannot weigh one script against another.
fn only_script(all: &Languages, text: &[u8]) -> Option<usize> {
    let mut scripts = all.scripts().filter(|(_, family)| family.occurs_in(text));
    let (_, first) = scripts.next()?;
    scripts.next().is_none().then_some(first.script)
}

impl Accents {
    /// The key of `text`, if the pairs of the languages that have the text's first few accents leave
    /// only one key in the running.
    pub fn settle(&mut self, scorer: &Scorer, text: &[u8]) -> Option<SettledByAccents> {
        let Self { known, excerpt, pairs } = self;
        let all = scorer.languages;
        let excerpt = excerpt.of(&all.families, text, JUDGED_BYTES);
        let beyond_ascii = text::chars(excerpt).filter(|c| !c.is_ascii());
        let of_accent = |c| *known.entry(c).or_insert_with(|| languages_with(all, c));
        let of_accents = beyond_ascii.filter_map(of_accent).take(TELLING_ACCENTS);
        let with_accents = of_accents.fold(0, |some, more| some | more);
        // A national key writes its letters as UTF-8, which would spoil a text in another encoding.
        if with_accents == 0 || text::stray_bytes(text) > 0 {
            return None;
        }
        let script = only_script(all, text)?;
        // A text in the first language of its script may have a foreign name.
        let wanted = with_accents | 1 << all.families[script].models.first()?.lang;

        pairs.clear();
        for (number, family) in all.numbered().filter(|(_, family)| family.script == script) {
            if !family.alphabet.keeps_case() {
                return None;
            }
            for lang in family.models.iter().map(|own| own.lang) {
                if wanted >> all.first_number(lang) & 1 != 0 {
                    let hypothesis =
                        Hypothesis { family: number, lang, shifts: family.all_shifts() };
                    pairs.add(scorer, excerpt, hypothesis, all.costs.get(lang)?);
                }
            }
        }

        let (best, margin) = pairs.best(script)?;
        let shift = pairs.in_the_running().next()?.shifts.iter().next()?;
        // Plain text is the same in every alphabet.
        let has_same_key = |other: Hypothesis| {
            other.shifts.iter().eq([shift]) && (shift == 0 || other.family == best.family)
        };
        if !pairs.in_the_running().all(has_same_key) {
            return None;
        }
        // Plain text goes by the common alphabet of its language, if the language has one.
        let first_number = all.first_number(best.lang);
        Some(if shift == 0 && first_number != best.lang {
            SettledByAccents { key: Key::caesar(script as u8, 0), lang: first_number, margin }
        } else {
            SettledByAccents { key: Key::caesar(best.family, shift), lang: best.lang, margin }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::score::Family;

    /// Whatever the pairs settle must be right, and they must settle most sentences.
    #[test]
    fn accents_settle_most_sentences_over_either_alphabet() {
        let config = Config::of("auto", Default::default());
        let all = &config.languages;
        let scorer = Scorer::new(all, config.kernel);
        let mut accents = Accents::default();
        for (name, sentences) in [
            ("pl", include_str!("../../../data/test/pl-sentences.txt")),
            ("cs", include_str!("../../../data/test/cs-sentences.txt")),
            ("fi", include_str!("../../../data/test/fi-sentences.txt")),
            ("uk", include_str!("../../../data/test/uk-sentences.txt")),
        ] {
            let has_language =
                |family: &&Family| family.models.iter().any(|own| own.model.name() == name);
            for family in all.families.iter().filter(has_language) {
                let mut settled = 0;
                for (plain, shift) in sentences.lines().zip((0..26).cycle()) {
                    let turn = |c| family.alphabet.turn(c, shift, false);
                    let hidden = String::from_iter(plain.chars().map(turn));
                    let Some(found) = accents.settle(&scorer, hidden.as_bytes()) else {
                        continue;
                    };
                    let alphabet = &all.family(found.key).alphabet;
                    let undo =
                        |c| alphabet.turn(c, alphabet.len() - usize::from(found.key.shift), false);
                    assert_eq!(String::from_iter(hidden.chars().map(undo)), plain);
                    settled += 1;
                }
                assert!(2 * settled > sentences.lines().count(), "{name}: {settled}");
            }
        }
    }
}
