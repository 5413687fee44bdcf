//! How well noise explains the letters of a text.

use super::data::is_hex_data;
use super::encoded::is_whole_base64;
use super::variety;
use crate::base::{Eighths, Flaw, bits, text};
use crate::model::reading::is_in_groups;
use crate::score::family::Languages;
use crate::score::letters;
use crate::tuning::context::LONGEST_CODE;
use crate::tuning::noise::*;

/// A text's script is told from this many of its first bytes.
const TELLING_BYTES: usize = 1024;
/// The fewest bytes of a text that is weighed as transposed. A shorter one may be a word or two.
const FEWEST_TRANSPOSED: usize = 24;
/// The most bytes that are so weighed, which is as many as are read as words.
const LONGEST_TRANSPOSED: usize = 512;
/// The most bytes in which repeats are counted, so that their gain fits a score.
const LONGEST_WITH_REPEATS: usize = 1 << 20;
/// A text is in a known script if it opens with this many known letters beyond ASCII.
const TELLING_LETTERS: usize = 6;

/// Whether `text` is ASCII, and the run's first alphabet has the letters of ASCII.
#[inline]
fn is_known_ascii(languages: &Languages, text: &[u8]) -> bool {
    languages.families[0].starts_symbol[usize::from(b'e')] && text::is_ascii(text)
}

/// Whether the run's first alphabet is A to Z, and `text` has at least twice as many of those
/// letters as it has bytes beyond ASCII. The text may have at most [`TELLING_BYTES`].
fn is_mostly_known_ascii(languages: &Languages, text: &[u8]) -> bool {
    let count = |test: fn(u8) -> bool| text.iter().map(|&byte| u16::from(test(byte))).sum::<u16>();
    languages.families[0].alphabet.is_latin()
        && count(text::is_letter) >= 2 * count(|byte| !byte.is_ascii())
}

/// What is wrong with `text`, if the run's languages know fewer than half of its letters, or if
/// much of the text is not UTF-8.
///
/// The flaw is [`Flaw::Language`] if the last unknown letter is Latin, Greek or Cyrillic, which
/// some built-in language would know, and otherwise [`Flaw::Script`].
pub fn foreign_script(languages: &Languages, text: &[u8]) -> Option<Flaw> {
    let families = languages.common();
    let text = &text[..text::safe_cut(text, text.len().min(TELLING_BYTES))];
    if is_known_ascii(languages, text) || is_mostly_known_ascii(languages, text) {
        return None;
    }
    // An alphabet is quicker to ask than the models are.
    let is_known = |c: char| {
        families.iter().any(|family| family.alphabet.keeps_case() && family.alphabet.contains(c))
            || families.iter().any(|family| family.lexicon().is_letter(c))
    };
    // Most text in a known script shows that in its first few letters beyond ASCII.
    let knows_ascii = languages.families[0].alphabet.is_latin();
    let is_telling = |&c: &char| !c.is_ascii() || (!knows_ascii && c.is_ascii_alphabetic());
    let is_known_letter = |c: &char| !c.is_ascii() && is_known(*c);
    let opening = text::chars(text).filter(is_telling).take_while(is_known_letter);
    if opening.take(TELLING_LETTERS).count() == TELLING_LETTERS {
        return None;
    }
    // Text in Latin-1 has only a few bytes that are not UTF-8. Raw data and other encodings have
    // many.
    if 3 * text::stray_bytes(text) > text.len() + 2 {
        return Some(Flaw::Script);
    }
    let mut known = 0;
    let mut unknown = 0;
    let mut last_unknown = ' ';
    for c in text::chars(text) {
        if is_known(c) {
            known += 1;
        } else if c.is_alphabetic() {
            unknown += 1;
            last_unknown = c;
        }
    }
    (unknown > known).then_some(match last_unknown {
        'A'..='z' | 'А'..='я' | 'Ё' | 'ё' | 'Ά'..='ώ' | 'Є'..='Ї' | 'є'..='ї' => {
            Flaw::Language
        }
        _ => Flaw::Script,
    })
}

/// Whether `text` is valid UTF-8, and mostly in a script that none of the `languages` has. No cipher
/// makes such a text by chance, and the few Latin letters in it are mostly names.
pub fn is_other_script(languages: &Languages, text: &[u8]) -> bool {
    !text::is_ascii(text)
        && text::stray_bytes(text) == 0
        && foreign_script(languages, text).is_some()
}

/// What `text` gains on random letters as the letters of the first language in no order, which is
/// what a transposition leaves. Such letters spell some words of some language by chance, unless
/// the text has gaps that those words must fit.
#[inline]
pub fn transposed(languages: &Languages, text: &[u8]) -> Eighths {
    let Some(opening) = text.first_chunk::<FEWEST_TRANSPOSED>() else { return 0 };
    // Nearly all prose fails this test, since a text without gaps is nearly always in one case.
    let is_in_case =
        |a: u8| !text::has_any(opening, |byte| !text::is_from(a, byte) & (byte != b' '));
    let has_one_case = is_in_case(b'A') | is_in_case(b'a');
    if !has_one_case || (text.trim_ascii().contains(&b' ') && !is_in_groups(text)) {
        return 0;
    }
    let family = &languages.families[0];
    let Some(first) = family.models.first().filter(|_| family.alphabet.is_latin()) else {
        return 0;
    };
    let counts = letters::count(&family.alphabet, &text[..text.len().min(LONGEST_TRANSPOSED)]);
    let shares = letters::shares(&family.alphabet, &first.model);
    let gain_of = |(&count, share): (&u32, f64)| {
        count as Eighths * (bits::choice_cost(26) - bits::cost(share))
    };
    counts.iter().zip(shares).map(gain_of).sum::<Eighths>().max(0)
}

/// Whether `text` is one run of letters and many digits, as a serial number is. Leetspeak looks
/// much the same, but seldom has a 2, 6, 8 or 9, which stand for no common letter.
#[inline]
fn is_serial(text: &[u8]) -> bool {
    !text::has_any(text, |byte| !text::is_letter(byte) & !text::is_digit(byte))
        && 4 * text.iter().filter(|byte| byte.is_ascii_digit()).count() >= text.len().max(8)
        && text.iter().any(|byte| b"2689".contains(byte))
}

/// Whether `text` is mostly figures, and its letters are only short labels, as in a timestamp, a version
/// or a price.
#[inline]
fn is_labelled_figures(text: &[u8]) -> bool {
    let is_word = |bytes: &[u8; LONGEST_LABEL + 1]| bytes.iter().all(|&byte| text::is_letter(byte));
    if text.array_windows().any(is_word) {
        return false;
    }
    // Bytes beyond ASCII may be the letters of another alphabet.
    let letters = text.iter().filter(|&&byte| text::is_letter(byte) | !byte.is_ascii()).count();
    text.iter().filter(|byte| byte.is_ascii_digit()).count() >= letters.max(FEWEST_FIGURES)
}

/// Whether `text` has so few letters that it may be a code.
#[inline]
pub fn is_short_code(text: &[u8]) -> bool {
    text.iter().filter(|&&byte| text::is_letter(byte)).nth(LONGEST_CODE).is_none()
        && text.is_ascii()
}

/// Whether the letters of `text` are only a few capitals, as those of a country code or a postcode are.
#[inline]
pub fn is_capital_code(text: &[u8]) -> bool {
    is_short_code(text) && !text.iter().any(u8::is_ascii_lowercase)
}

/// Whether `text` is the short last line of some Base64, with its padding.
#[inline]
fn is_padded_coding(text: &[u8]) -> bool {
    text.ends_with(b"=") && is_whole_base64(text)
}

/// What `text` gains on random letters as hex numbers, such as a network address or a colour. A text
/// with spaces must have a letter beside a digit, since short words between figures may keep to `a` to
/// `f` by chance.
#[inline]
fn as_hex_numbers(text: &[u8]) -> Eighths {
    if !is_hex_data(text) {
        return 0;
    }
    let letters = text.iter().filter(|&&byte| text::is_letter(byte)).count();
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_mixed = |&[a, b]: &[u8; 2]| {
        a.is_ascii_hexdigit() && b.is_ascii_hexdigit() && a.is_ascii_digit() != b.is_ascii_digit()
    };
    let may_be_words = text.trim_ascii().contains(&b' ') && !text.array_windows().any(is_mixed);
    if letters + digits < FEWEST_HEX_DIGITS || may_be_words {
        return 0;
    }
    SERIAL + letters as Eighths * (bits::choice_cost(26) - bits::choice_cost(6))
}

/// What `text` gains on random letters as a coding of bytes that are mostly alike. Base64 makes `A` of
/// zeros, in runs or between other letters, and some shift makes that a letter which some language
/// draws out.
#[inline]
pub fn with_repeats(text: &[u8]) -> Eighths {
    if text.len() < SHORTEST_WITH_REPEATS || text::has_any(text, |byte| byte == b' ') {
        return 0;
    }
    let text = &text[..text.len().min(LONGEST_WITH_REPEATS)];
    let is_run = |run: &&[u8]| run.len() >= SHORTEST_RUN && text::is_letter(run[0]);
    let in_runs: usize = text.chunk_by(u8::eq).filter(is_run).map(|run| run.len() - 1).sum();
    let mut counts = [0; 128];
    text.iter()
        .filter(|&&byte| text::is_letter(byte))
        .for_each(|&byte| counts[usize::from(byte)] += 1);
    let of_commonest = counts.into_iter().fold(0, usize::max);
    let has_repeats = in_runs * BYTES_FOR_A_RUN >= text.len()
        || of_commonest * BYTES_FOR_THE_COMMONEST >= text.len();
    if has_repeats { in_runs.max(of_commonest) as Eighths * EACH_REPEAT } else { 0 }
}

/// The log odds of noise for `text`, against random letters. `family` is the number of the family
/// that the text's best key belongs to.
#[inline]
pub fn score(languages: &Languages, family: u8, text: &[u8]) -> Eighths {
    let few_symbols = variety::gain(&languages.families[usize::from(family)].alphabet, text);
    let is_foreign = !is_known_ascii(languages, text) && foreign_script(languages, text).is_some();
    let is_code = is_serial(text) || is_labelled_figures(text) || is_padded_coding(text);
    let as_code = as_hex_numbers(text).max(if is_code { SERIAL } else { 0 });
    few_symbols.max(transposed(languages, text)).max(as_code).max(with_repeats(text))
        + if is_foreign { FOREIGN_SCRIPT } else { 0 }
}
