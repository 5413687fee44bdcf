//! How much the words of a plaintext could gain on random letters, at a fraction of the work of
//! pricing it. Nearly all keys that ciphers propose give no words, and end here.

use super::family::Languages;
use crate::base::{Eighths, text::stray_bytes};
use crate::model::dictionary::{Hash, Role};
use crate::model::{BOUNDARY, Model};
use crate::tuning::gain::*;
use crate::tuning::noise::GAP_COST;

/// A longer run of letters is read in pieces.
const LONGEST_WORD: usize = 64;

/// A word of the dictionary counts in full, and any other by its letter pairs, generously.
fn in_language(model: &Model, letter_noise: Eighths, plain: &[u8]) -> Eighths {
    let (dictionary, (costs, symbols)) = (model.dictionary(), model.pairs());
    let pair = |a: u8, b: u8| Eighths::from(costs[usize::from(a) * symbols + usize::from(b)]);
    let (mut word, mut at, mut sum) = ([0; LONGEST_WORD], 0, UNSEEN_GAIN);
    while let Some(gap) = plain[at..].iter().position(u8::is_ascii_alphabetic) {
        let role = if gap == 1 && at > 0 && plain[at] == b'\'' { Role::Clitic } else { Role::Any };
        let (mut before, mut len, mut pairs) = (BOUNDARY, 0, 0);
        let letters = plain[at + gap..].iter().take_while(|byte| byte.is_ascii_alphabetic());
        for (symbol, byte) in word.iter_mut().zip(letters) {
            (*symbol, len) = (byte & 31, len + 1);
            pairs += pair(std::mem::replace(&mut before, *symbol), *symbol) - BEYOND_PAIRS;
        }
        let known = dictionary.get(Hash::of(&word[..len], 26), role);
        let cost = known.unwrap_or(pairs + pair(before, BOUNDARY) + UNKNOWN_WORD);
        sum += (len as Eighths * letter_noise + GAP_COST - cost).max(WORST_WORD);
        at += gap + len;
    }
    sum
}

/// Whether the words of `plain` could gain `least`.
pub fn may_gain(languages: &Languages, plain: &[u8], least: Eighths) -> bool {
    let (family, lexicon) = (&languages.families[0], languages.families[0].lexicon());
    if plain.is_ascii() && family.alphabet.is_latin() && lexicon.is_aligned() {
        let gain = |(_, model): &(u8, Model)| in_language(model, lexicon.letter_noise, plain);
        return family.expected_models().iter().any(|model| gain(model) >= least);
    }
    // An opening may end inside a character.
    let is_utf8 = stray_bytes(plain) <= 3;
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() | (is_utf8 & !byte.is_ascii());
    let letters: Eighths = plain.iter().map(|byte| Eighths::from(is_letter(byte))).sum();
    letters * MOST_FOR_A_LETTER >= least
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::BIT;
    use crate::score::Scorer;

    /// About what the dearest short key costs.
    const PRIOR: Eighths = 24 * BIT;

    #[test]
    fn it_passes_what_the_price_passes_and_stops_most_junk() {
        let languages = Languages::new(&Default::default()).unwrap();
        let (mut pricer, mut random) =
            (Scorer::new(&languages, Default::default()), fastrand::Rng::with_seed(7));
        let (mut paying, mut lost, mut junk) = (0, Vec::new(), 0);
        for sentence in include_str!("../../data/test/en-sentences.txt").lines() {
            let words: Vec<_> = sentence.split(' ').take(random.usize(2..12)).collect();
            let plain = words.join(" ");
            if pricer.price(plain.as_bytes()).score >= PRIOR {
                paying += 1;
                let wrong = crate::encode(&plain, random.i64(1..26));
                junk += usize::from(may_gain(&languages, wrong.as_bytes(), PRIOR));
                lost.extend((!may_gain(&languages, plain.as_bytes(), PRIOR)).then_some(plain));
            }
        }
        assert!(paying > 500 && lost.len() <= paying / 100, "{lost:?} of {paying}");
        assert!(junk <= paying / 20, "{junk} of {paying}");
    }
}
