//! Signs that a text could be under another cipher or a coding, which need no key and cost little.
//!
//! Ciphertext of ordinary language nearly always has these signs, and plain text seldom does. A text
//! without them is searched only where its context makes other ciphers likely.

use super::layers::count;
use crate::base::text;
use crate::score::is_shouted;
use crate::score::noise::{is_coded, is_data};
use crate::tuning::signs::*;

/// The number of bytes at the start of a text that are counted.
const COUNTED_BYTES: usize = 128;

/// Whether `token`, a run of Base64's characters, is long enough for a coding of a few words, and is
/// mixed as a coding is.
pub fn may_be_coding(token: &[u8]) -> bool {
    let token = &token[..token.len().min(COUNTED_BYTES)];
    let len = token.len();
    let small = count(token, u8::is_ascii_lowercase);
    let capitals = count(token, u8::is_ascii_uppercase);
    let digits = count(token, u8::is_ascii_digit);
    if small.min(capitals) == 0 {
        // Hex and Base32 have digits, and no signs but for their padding.
        return len >= SHORTEST_HEX
            && digits > 0
            && count(token, |byte| b"+/-_".contains(byte)) == 0;
    }
    // Small letters, capitals and digits each have their own three high bits.
    let changes_of_kind = token.array_windows().filter(|[a, b]| a >> 5 != b >> 5).count();
    len >= SHORTEST_BASE64
        && 100 * changes_of_kind >= CHANGES_OF_KIND * len
        && 100 * small <= SMALL_IN_BASE64 * len
}

/// Whether this `percentage` of the symbols of `text` lie close together, as the letters of a
/// language do under any cipher that moves letters, symbols or bytes by a fixed key.
fn has_narrow_range(text: &[u8], percentage: usize) -> bool {
    // The printable symbols form a ring, which is cut into bins of four.
    const BINS: usize = 24;
    const BINS_IN_RANGE: usize = 8;
    let mut bins = [0; BINS + BINS_IN_RANGE];
    for byte in text.iter().filter(|byte| byte.is_ascii_graphic()) {
        bins[usize::from(byte - b'!') / 4] += 1;
    }
    let symbols: usize = bins.iter().sum();
    bins.copy_within(..BINS_IN_RANGE, BINS);
    let most = bins.windows(BINS_IN_RANGE).map(|range| range.iter().sum()).max().unwrap_or(0);
    symbols >= FEWEST_SYMBOLS && 100 * most >= percentage * symbols
}

/// Whether `text` has a byte that plain ASCII text lacks.
fn has_unusual_bytes(text: &[u8]) -> bool {
    count(text, |byte| !byte.is_ascii_graphic() & !byte.is_ascii_whitespace()) > 0
}

/// Whether `text` is a sentence in some language as it stands. Only a reversal would keep it
/// pronounceable, and a reversed sentence does not open with a capital.
pub fn is_plain_language(text: &[u8]) -> bool {
    let text = opening_of(text);
    let is_quote = |c: &char| !c.is_ascii() && !c.is_alphabetic();
    let first = text::chars(text).find(|c| !is_quote(c));
    first.is_some_and(char::is_uppercase)
        && text.contains(&b' ')
        && !is_shouted(text)
        && is_pronounceable(text)
}

/// Whether the `opening` of an indented line is long enough for ciphertext, and is neither figures nor
/// the mixed symbols of a program.
fn is_indented_ciphertext(opening: &[u8]) -> bool {
    let symbols = count(opening, u8::is_ascii_graphic);
    symbols >= FEWEST_INDENTED
        && 100 * count(opening, u8::is_ascii_digit) <= DIGITS_IF_INDENTED * symbols
        && has_narrow_range(opening, INDENTED_IN_ONE_RANGE)
}

/// The bytes of `text` that are counted.
fn opening_of(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    &text[..text.len().min(COUNTED_BYTES)]
}

/// Whether all of `text`, with no layer taken off, has the look of a usual plaintext under some cipher.
pub fn may_have_key(text: &[u8]) -> bool {
    let opening = opening_of(text);
    let has_usual_look = match text::is_indented(text) {
        true => is_indented_ciphertext(opening) || has_shifted_symbols(opening),
        // A coding has no spaces, whether or not a cipher has been applied to it.
        false => {
            has_narrow_range(opening, IN_ONE_RANGE)
                || (!opening.contains(&b' ') && opening.len() >= FEWEST_UNSPACED)
        }
    };
    has_usual_look || has_unusual_bytes(opening)
}

/// Whether all of `text` has the look of a usual plaintext under some cipher or coding.
pub fn may_be_ciphertext(text: &[u8]) -> bool {
    let opening = opening_of(text);
    let is_mostly_coded = |token: &[u8]| 2 * token.len() > opening.len() && may_be_coding(token);
    may_have_key(text)
        || opening.split(|&byte| !is_coded(byte)).any(is_mostly_coded)
        || is_data(opening)
}

/// Whether a stretch of `text` is made of what ROT47 gives for small letters: the digits, marks and
/// capitals from `2` to `K`. A number or a name in capitals has only one of those kinds. A control
/// character counts too, since XOR and added bytes make those.
pub fn has_shifted_symbols(text: &[u8]) -> bool {
    if text::has_any(text, |byte| byte.is_ascii_control() & !byte.is_ascii_whitespace()) {
        return true;
    }
    let count_in = |part| count(part, |byte| (b'2'..=b'K').contains(byte));
    if text.chunks(COUNTED_BYTES).map(count_in).sum::<usize>() < FEWEST_SYMBOLS {
        return false;
    }
    let mut lead = 0_usize;
    let mut marks = 0;
    let mut capitals = 0;
    for &byte in text.iter().filter(|&&byte| byte != b' ') {
        lead = if (b'2'..=b'K').contains(&byte) { lead + 1 } else { lead.saturating_sub(3) };
        marks = if lead == 0 { 0 } else { marks + usize::from((b':'..=b'@').contains(&byte)) };
        capitals = if lead == 0 { 0 } else { capitals + usize::from(byte.is_ascii_uppercase()) };
        if lead >= FEWEST_SYMBOLS && marks > 0 && capitals > 0 {
            return true;
        }
    }
    false
}

/// Whether the vowels of `text` alternate with its consonants, as in most languages. A long key would
/// scatter the vowels. So if such a text is junk to every model, it is plain text in another language.
pub fn is_pronounceable(text: &[u8]) -> bool {
    /// A bit for each of `a`, `e`, `i`, `o`, `u` and `y`, by the five low bits of the letter.
    const VOWEL_BITS: u32 = 1 << 1 | 1 << 5 | 1 << 9 | 1 << 15 | 1 << 21 | 1 << 25;
    let is_vowel = |letter: &u8| VOWEL_BITS >> (letter % 32) & 1 != 0;
    let mut words = 0;
    let mut words_with_vowel = 0;
    let mut letters = 0;
    let mut vowels = 0;
    let mut mixed_pairs = 0;
    // A word of one letter has no pairs, and in some languages is a consonant.
    for word in text.split(|&byte| !text::is_letter(byte)).filter(|word| word.len() > 1) {
        let in_word = word.iter().filter(|letter| is_vowel(letter)).count();
        words += 1;
        words_with_vowel += usize::from(in_word > 0);
        letters += word.len();
        vowels += in_word;
        mixed_pairs += word.array_windows().filter(|[a, b]| is_vowel(a) != is_vowel(b)).count();
    }
    let pairs = letters - words;
    pairs >= FEWEST_PAIRS
        && 100 * vowels >= VOWELS * letters
        && 100 * mixed_pairs >= MIXED_PAIRS * pairs
        && 100 * words_with_vowel >= WORDS_WITH_VOWEL * words
}

#[cfg(test)]
mod tests {
    use data_encoding::{BASE32, BASE64, HEXLOWER};

    use super::*;

    const SENTENCES: &str = include_str!("../../../data/test/en-sentences.txt");

    /// The percentage of held-out sentences that pass `test`.
    fn percentage(mut test: impl FnMut(&[u8]) -> bool) -> usize {
        let passed = SENTENCES.lines().filter(|line| test(line.as_bytes())).count();
        100 * passed / SENTENCES.lines().count()
    }

    /// `text` with each symbol from `first` to `~` moved on by `key`.
    fn rotated(text: &[u8], first: u8, key: u8) -> Vec<u8> {
        let ring = first..=b'~';
        let turn = |byte: u8| first + (byte - first + key) % (b'~' + 1 - first);
        text.iter().map(|&byte| if ring.contains(&byte) { turn(byte) } else { byte }).collect()
    }

    #[test]
    fn ciphertext_has_the_signs() {
        let mut random = fastrand::Rng::with_seed(3);
        for first in [b' ', b'!'] {
            assert!(
                percentage(|text| may_be_ciphertext(&rotated(text, first, random.u8(1..94)))) >= 98
            );
        }
        let mut has_signs_under_xor = |text: &[u8]| {
            let key = random.u8(1..);
            may_be_ciphertext(&Vec::from_iter(text.iter().map(|byte| byte ^ key)))
        };
        assert!(percentage(&mut has_signs_under_xor) >= 98);
        assert!(percentage(|text| has_shifted_symbols(&rotated(text, b'!', 47))) >= 98);
        for coding in [BASE64, BASE32, HEXLOWER] {
            assert!(percentage(|text| may_be_coding(coding.encode(text).as_bytes())) >= 98);
        }
    }

    #[test]
    fn lines_of_programs_lack_the_signs() {
        for line in ["\tv0.AddArg2(x, y)", "c := auxIntToInt32(v.AuxInt)", "\tAF_VENDOR22 = 0x53"] {
            assert!(!may_be_ciphertext(line.as_bytes()), "{line}");
            assert!(!has_shifted_symbols(line.as_bytes()), "{line}");
        }
        assert!(!may_be_coding(b"readConfigurationFile") && !may_be_coding(b"MAX_BUFFER_SIZE_2"));
    }

    #[test]
    fn a_plain_language_is_told_from_a_substitution() {
        assert!(is_pronounceable(b"Habari za asubuhi, karibu sana nyumbani kwetu"));
        let mut random = fastrand::Rng::with_seed(4);
        let mut key: Vec<u8> = (b'a'..=b'z').collect();
        let mistaken = percentage(|text| {
            random.shuffle(&mut key);
            let substitute = |&byte: &u8| match byte.is_ascii_alphabetic() {
                true => key[usize::from(byte % 32 - 1)],
                false => byte,
            };
            is_pronounceable(&Vec::from_iter(text.iter().map(substitute)))
        });
        assert!(mistaken <= 4, "{mistaken}");
    }
}
