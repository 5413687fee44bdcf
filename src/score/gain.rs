//! How much the words of a plaintext could gain on random letters, at a fraction of the work of
//! pricing the plaintext. Nearly all the keys that ciphers propose give no words, and are dropped
//! here.

use super::family::Languages;
use crate::base::{Eighths, text::stray_bytes};
use crate::model::dictionary::{Hash, Role};
use crate::model::{BOUNDARY, Model};
use crate::tuning::gain::*;
use crate::tuning::noise::GAP_COST;

/// The most letters of a word. A longer run of letters is read in pieces.
const LONGEST_WORD: usize = 64;

/// A generous estimate of what the words of `plain` gain under `model`, whose letters must be A to
/// Z.
///
/// A word of the dictionary has its true cost, and any other word is costed by its letter pairs.
/// `letter_noise` is the cost of one random letter.
fn most_gain(model: &Model, letter_noise: Eighths, plain: &[u8]) -> Eighths {
    let dictionary = model.dictionary();
    let (costs, symbols) = model.pairs();
    let pair = |a: u8, b: u8| Eighths::from(costs[usize::from(a) * symbols + usize::from(b)]);
    let mut word = [0; LONGEST_WORD];
    let mut at = 0;
    let mut sum = UNSEEN_GAIN;
    while let Some(gap) = plain[at..].iter().position(u8::is_ascii_alphabetic) {
        let role = if gap == 1 && at > 0 && plain[at] == b'\'' { Role::Clitic } else { Role::Any };
        let mut before = BOUNDARY;
        let mut len = 0;
        let mut by_pairs = 0;
        let letters = plain[at + gap..].iter().take_while(|byte| byte.is_ascii_alphabetic());
        for (symbol, byte) in word.iter_mut().zip(letters) {
            // The five low bits of a letter, in either case, are its symbol from 1 to 26.
            *symbol = byte & 31;
            len += 1;
            by_pairs += pair(before, *symbol) - BEYOND_PAIRS;
            before = *symbol;
        }
        let known = dictionary.get(Hash::of(&word[..len], 26), role);
        let cost = known.unwrap_or(by_pairs + pair(before, BOUNDARY) + UNKNOWN_WORD);
        sum += (len as Eighths * letter_noise + GAP_COST - cost).max(WORST_WORD);
        at += gap + len;
    }
    sum
}

/// Whether the words of `plain` could gain as much as `least` on random letters, in any expected
/// language.
pub fn may_gain(languages: &Languages, plain: &[u8], least: Eighths) -> bool {
    let family = &languages.families[0];
    let lexicon = family.lexicon();
    if plain.is_ascii() && family.alphabet.is_latin() && lexicon.is_aligned() {
        let mut models = family.priced_models(true).map(|(_, own)| own);
        return models.any(|own| most_gain(&own.model, lexicon.letter_noise, plain) >= least);
    }
    // For any other text, each byte that may belong to a letter is granted the most that a letter
    // gains. The text may have been cut inside a character, so it counts as UTF-8 with up to three
    // stray bytes.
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
    fn the_estimate_passes_what_the_price_passes_and_stops_most_junk() {
        let languages = Languages::new(&Default::default()).unwrap();
        let mut pricer = Scorer::new(&languages, Default::default());
        let mut random = fastrand::Rng::with_seed(7);
        let mut paying = 0;
        let mut lost = Vec::new();
        let mut junk = 0;
        for sentence in include_str!("../../data/test/en-sentences.txt").lines() {
            let words: Vec<_> = sentence.split(' ').take(random.usize(2..12)).collect();
            let plain = words.join(" ");
            if pricer.price(plain.as_bytes()).score >= PRIOR {
                paying += 1;
                let wrong = crate::encode(&plain, random.i64(1..26));
                junk += usize::from(may_gain(&languages, wrong.as_bytes(), PRIOR));
                if !may_gain(&languages, plain.as_bytes(), PRIOR) {
                    lost.push(plain);
                }
            }
        }
        assert!(paying > 500 && lost.len() <= paying / 100, "{lost:?} of {paying}");
        assert!(junk <= paying / 20, "{junk} of {paying}");
    }
}
