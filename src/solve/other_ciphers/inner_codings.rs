//! Finding a coding inside a cipher, as where Base64 was shifted.
//!
//! Such a coding shows only under the right key. So each key of the ciphers that have few is tried
//! on the opening of the text, to see whether the result decodes to text.

use std::mem::replace;

use super::layers::{LONGEST_TEXT, count, opens_text, unfold};
use super::peeled::{COUNTED_BYTES, OPENING, Peeled};
use super::sample::opens_with_spaces;
use crate::base::Buffer;
use crate::ciphers::Stage;
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Direction, Layer, Recipe, Rule};
use crate::score::noise::is_coded;
use crate::tuning::search::SHORTEST;

/// The most keys under which the whole text is decrypted and unfolded.
const MOST_KEYS: usize = 16;

/// Whether `text` is pairs of letters or digits with a space or a colon between, as hex is often
/// written. There must be a letter among them.
pub fn is_in_pairs(text: &[u8]) -> bool {
    let is_in_place = |(at, byte): (usize, &u8)| {
        if at % 3 == 2 { b" :".contains(byte) } else { byte.is_ascii_alphanumeric() }
    };
    text.iter().enumerate().all(is_in_place) && text.iter().any(u8::is_ascii_alphabetic)
}

/// Whether the digits and signs of `text` stand where Base64 or hex of ASCII has them.
fn is_aligned(text: &[u8]) -> bool {
    let every_fourth = |first: usize| text.iter().skip(first).step_by(4);
    // In Base64, every fourth character is a letter. In hex, every second is a digit.
    let leading_letters = every_fourth(0).filter(|byte| byte.is_ascii_alphabetic()).count();
    let misplaced = every_fourth(1).filter(|byte| b"456789+/-_".contains(byte)).count()
        + every_fourth(2).filter(|byte| b"2367+/-_".contains(byte)).count();
    count(text, u8::is_ascii_alphabetic) < text.len()
        && (leading_letters == 0 || (leading_letters == text.len().div_ceil(4) && misplaced <= 1))
}

/// Whether the digits and the cases of `text`, which no cipher of letters changes, are those of a
/// coding. `text` has `distinct` different bytes.
fn has_coding_pattern(text: &[u8], distinct: usize) -> bool {
    let has_both_cases =
        count(text, u8::is_ascii_lowercase).min(count(text, u8::is_ascii_uppercase)) > 0;
    let fits_at_sight = if has_both_cases {
        // Short Base64 may have no digits or signs whose places could be checked.
        let leading_letters =
            text.iter().step_by(4).filter(|byte| byte.is_ascii_alphabetic()).count();
        text.len() < 2 * OPENING && leading_letters * 4 >= distinct
    } else {
        // Base32 has one case, and the digits from 2 to 7.
        count(text, |byte| b"0189".contains(byte)) == 0 && count(text, u8::is_ascii_digit) > 0
    };
    fits_at_sight || is_aligned(text)
}

/// What the opening of a ciphertext shows of the ciphers that could have made it of a coding.
struct Traits {
    /// The number of different bytes, or zero if all bytes are hex digits.
    distinct: usize,
    /// Whether the bytes are varied, and all are symbols of a coding or line ends.
    has_coding_symbols: bool,
    /// Whether, besides, [`has_coding_pattern`] holds.
    has_coding_pattern: bool,
    /// Whether the bytes are varied, and stand in pairs as spaced hex does.
    is_in_pairs: bool,
    /// Whether there is a space, and the first space is not where spaced hex has it.
    has_words: bool,
    opens_with_spaces: bool,
}

impl Traits {
    /// The traits of the trimmed `text`. Before trimming, the text may have been indented.
    fn of(text: &[u8], opens_with_spaces: bool) -> Self {
        let text = &text[..text.len().min(COUNTED_BYTES)];
        let mut distinct = 0;
        if count(text, u8::is_ascii_hexdigit) < text.len() {
            let mut seen = [false; 256];
            for &byte in text {
                distinct += usize::from(!replace(&mut seen[usize::from(byte)], true));
            }
        }
        let is_varied = distinct >= 9;
        let has_coding_symbols = is_varied
            && count(text, |&byte| is_coded(byte) | (byte == b'\r') | (byte == b'\n'))
                == text.len();
        Self {
            distinct,
            has_coding_symbols,
            has_coding_pattern: has_coding_symbols && has_coding_pattern(text, distinct),
            is_in_pairs: is_varied && is_in_pairs(text),
            has_words: text.iter().position(|&byte| byte == b' ').is_some_and(|first| first != 2),
            opens_with_spaces,
        }
    }

    /// Whether `cipher` could have made the text of a coding, judging by what `cipher` leaves
    /// unchanged.
    fn allow(&self, cipher: Cipher) -> bool {
        let has_moved_symbols = self.distinct >= 12 && !self.has_coding_symbols;
        match cipher {
            Cipher::Ascii94 => has_moved_symbols && !self.has_words,
            _ if cipher.moves_bytes() => has_moved_symbols && !self.opens_with_spaces,
            Cipher::Caesar => self.has_coding_symbols || self.is_in_pairs,
            _ => self.has_coding_pattern,
        }
    }
}

/// The texts that are left of `outer` once `rule` and at least one more coding are taken off.
fn unfold_under(config: &Config, outer: &Peeled, rule: &Rule) -> Vec<Peeled> {
    let parts = outer.parts.iter().map(|part| config.decrypt(rule, part)).collect();
    let mut texts = vec![Peeled::new(outer.recipe.with(*rule), parts, outer.trimmed_ends)];
    unfold(&mut texts, true);
    let outer_layers = outer.recipe.layers().count();
    texts.retain(|text| {
        text.recipe.layers().skip(outer_layers).any(|layer| layer != Layer::Reverse)
    });
    texts
}

/// Whether a sparing [`find`] leaves out any keys that it would otherwise try on `outer`.
pub fn spares_keys(outer: &Peeled) -> bool {
    outer.parts.iter().any(|part| Traits::of(part.trim_ascii(), false).allow(Cipher::Affine))
}

/// The plaintexts that `outer` gives under a small key and then a coding. Each item has the
/// plaintexts of one key. A search that `is_sparing` leaves out the affine and the progressive
/// cipher, which have hundreds of keys.
pub fn find<'a>(
    config: &'a Config,
    outer: &'a Peeled,
    is_sparing: bool,
) -> impl Iterator<Item = Vec<Peeled>> + 'a {
    let longest = outer.parts.iter().max_by_key(|part| part.len()).map_or(&[][..], |part| part);
    // All codings are trimmed alike, so hex stands for any of them.
    let any_coding = Recipe::PLAIN.over(Layer::Hex, false).unwrap_or(Recipe::PLAIN);
    let trimmed = &longest[any_coding.extent(longest)];
    let has_usable_len = (2 * SHORTEST..=LONGEST_TEXT).contains(&trimmed.len());
    let traits = Traits::of(trimmed, opens_with_spaces(longest));
    let is_possible_cipher = move |rules: &&Vec<Rule>| {
        let is_spared = is_sparing && config.kind(rules[0].cipher).stage() != Stage::Short;
        has_usable_len && !is_spared && (config.given == **rules || traits.allow(rules[0].cipher))
    };

    let mut decrypted = Buffer::default();
    let mut decoded = [0; OPENING];
    let reveals_coding = move |rule: &&Rule| {
        let text = if Recipe::PLAIN.with(**rule).takes_blanks() { longest } else { trimmed };
        // Eight bytes are whole blocks of every coding, and rule out most keys. The longer test
        // stays clear of the last six bytes, which may be padding.
        [8, OPENING.min((text.len() - 6) / 8 * 8)].into_iter().all(|len| {
            decrypted.truncate(0);
            config.apply(rule, Direction::Decrypt, &text[..len], &mut decrypted);
            let gives_text =
                |layer: &Layer| layer.peek(&decrypted, &mut decoded).is_some_and(opens_text);
            decrypted.iter().all(|&byte| is_coded(byte) | (byte == b':') | (byte == b' '))
                && Layer::CODINGS.iter().any(gives_text)
        })
    };
    let rules = config.small_keys().iter().filter(is_possible_cipher).flatten();
    // A key over the letters of another script would leave the coding as it is.
    let changes_coding = |rule: &&Rule| {
        rule.cipher.moves_bytes()
            || config.languages.families[usize::from(rule.family)].starts_symbol[usize::from(b'e')]
    };
    rules
        .filter(changes_coding)
        .filter(reveals_coding)
        .take(MOST_KEYS)
        .map(move |rule| unfold_under(config, outer, rule))
}
