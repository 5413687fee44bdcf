//! How much the words of a plaintext could gain on random letters, at a fraction of the work of
//! pricing the plaintext. Nearly all the keys that ciphers propose give no words, and are dropped
//! here. Nearly all messages have no stretch of junk, and so need no search for spans under other
//! ciphers.

use super::family::{LanguageCosts, Languages};
use crate::base::{Eighths, text::stray_bytes};
use crate::model::dictionary::{Hash, Role};
use crate::model::{BOUNDARY, Model};
use crate::tuning::gain::*;
use crate::tuning::noise::GAP_COST;

/// The most letters of a word. A longer run of letters is read in pieces.
const LONGEST_WORD: usize = 64;

/// A generous estimate of what the first word of `text` gains under `model`, whose letters must be A
/// to Z, once `shift` is taken off. The word's length comes second.
///
/// A word of the dictionary has its true cost, and any other word is costed by its letter pairs.
/// `letter_noise` is the cost of one random letter.
#[inline(always)]
fn word_gain(
    model: &Model,
    letter_noise: Eighths,
    text: &[u8],
    shift: u8,
    role: Role,
) -> (Eighths, usize) {
    let (costs, symbols) = model.pairs();
    let pair = |a: u8, b: u8| Eighths::from(costs[usize::from(a) * symbols + usize::from(b)]);
    let mut word = [0; LONGEST_WORD];
    let mut before = BOUNDARY;
    let mut len = 0;
    let mut by_pairs = 0;
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic());
    for (symbol, byte) in word.iter_mut().zip(letters) {
        // The five low bits of a letter, in either case, are its symbol from 1 to 26.
        *symbol = (byte & 31) + if byte & 31 > shift { 0 } else { 26 } - shift;
        len += 1;
        by_pairs += pair(before, *symbol) - BEYOND_PAIRS;
        before = *symbol;
    }
    let known = model.dictionary().get(Hash::of(&word[..len], 26), role);
    let cost = known.unwrap_or(by_pairs + pair(before, BOUNDARY) + UNKNOWN_WORD);
    (len as Eighths * letter_noise + GAP_COST - cost, len)
}

/// The sum of [`word_gain`] over the words of `text`. `least` gives the least that a word of some
/// length is taken to gain.
#[inline(always)]
fn text_gain(
    model: &Model,
    letter_noise: Eighths,
    text: &[u8],
    shift: u8,
    least: impl Fn(usize) -> Eighths,
) -> Eighths {
    let mut at = 0;
    let mut sum = 0;
    while let Some(gap) = text[at..].iter().position(u8::is_ascii_alphabetic) {
        let role = if gap == 1 && at > 0 && text[at] == b'\'' { Role::Clitic } else { Role::Any };
        let (gain, len) = word_gain(model, letter_noise, &text[at + gap..], shift, role);
        sum += gain.max(least(len));
        at += gap + len;
    }
    sum
}

/// Whether `token` is written as a word of prose is: in letters with no capital after a small one,
/// and with only the usual marks around it or inside it.
fn is_prose_token(token: &[u8]) -> bool {
    let is_outer_mark = |byte: &&u8| b"\"'()[].,;:!?*".contains(byte);
    let word = &token[token.iter().take_while(is_outer_mark).count()..];
    let word = &word[..word.len() - word.iter().rev().take_while(is_outer_mark).count()];
    let is_inner =
        |byte: &u8| byte.is_ascii_alphabetic() || b"'-".contains(byte) || !byte.is_ascii();
    let is_hump = |[a, b]: &[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    word.iter().all(is_inner) && !word.array_windows().any(is_hump)
}

/// What counts as a stretch of junk.
#[derive(Clone, Copy)]
pub struct Junk {
    /// What the stretch's words must lose to random letters.
    pub least_loss: Eighths,
    /// What a token of some length loses if it is not written as a word of prose.
    pub odd_token_loss: fn(usize) -> Eighths,
}

/// Whether `text`, once `shift` is taken off, has a stretch of `junk` in every language that `costs`
/// allows. If the first alphabet is not A to Z, any text is taken to have one.
pub fn has_junk(
    languages: &Languages,
    costs: &LanguageCosts,
    text: &[u8],
    shift: u8,
    junk: Junk,
) -> bool {
    let family = &languages.families[0];
    let lexicon = family.lexicon();
    if !family.alphabet.is_latin() || !lexicon.is_aligned() {
        return true;
    }
    let least = |len: usize| {
        let len = len as Eighths;
        -WORST_JUNK_WORD.min(WORST_SHORT_LETTER * (len - 1)).max(WORST_JUNK_LETTER * len)
    };
    let has_junk_in = |model: &Model| {
        let mut loss = 0;
        text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).any(|token| {
            loss += match is_prose_token(token) {
                true => -text_gain(model, lexicon.letter_noise, token, shift, least),
                false => (junk.odd_token_loss)(token.len()),
            };
            loss = loss.max(0);
            loss >= junk.least_loss
        })
    };
    family
        .models
        .iter()
        .filter(|own| costs.get(own.lang).is_some())
        .all(|own| has_junk_in(&own.model))
}

/// Whether the words of `plain` could gain as much as `least` on random letters, in any expected
/// language.
pub fn may_gain(languages: &Languages, plain: &[u8], least: Eighths) -> bool {
    let family = &languages.families[0];
    let lexicon = family.lexicon();
    if plain.is_ascii() && family.alphabet.is_latin() && lexicon.is_aligned() {
        let mut models = family.expected_models().iter();
        let gain = |model| text_gain(model, lexicon.letter_noise, plain, 0, |_| WORST_WORD);
        return models.any(|own| UNSEEN_GAIN + gain(&own.model) >= least);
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
