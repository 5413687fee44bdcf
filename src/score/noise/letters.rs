//! How well noise explains the letters of a text.

use super::variety;
use crate::base::{Eighths, Flaw, text};
use crate::score::family::Languages;
use crate::tuning::noise::FOREIGN_SCRIPT;

/// A text's script is told from this many of its first bytes.
const TELLING_BYTES: usize = 1024;
/// A text is in a known script if it opens with this many known letters beyond ASCII.
const TELLING_LETTERS: usize = 6;

/// What is wrong with `text`, if the run's languages know fewer than half of its letters, or if
/// much of the text is not UTF-8.
///
/// The flaw is [`Flaw::Language`] if the last unknown letter is Latin or Russian, which some
/// built-in language would know, and otherwise [`Flaw::Script`].
pub fn foreign_script(languages: &Languages, text: &[u8]) -> Option<Flaw> {
    let families = &languages.families;
    let text = &text[..text::safe_cut(text, text.len().min(TELLING_BYTES))];
    if text.is_ascii() && families[0].starts_symbol[usize::from(b'e')] {
        return None;
    }
    let is_known = |c: char| families.iter().any(|family| family.lexicon().is_letter(c));
    // Most text in a known script shows that in its first word or two.
    let is_known_letter = |c: &char| !c.is_ascii() && is_known(*c);
    let opening = text::chars(text).filter(|&c| c != ' ').take_while(is_known_letter);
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
        'A'..='z' | 'А'..='я' | 'Ё' | 'ё' => Flaw::Language,
        _ => Flaw::Script,
    })
}

/// The log odds of noise for `text`, against random letters. `family` is the number of the family
/// that the text's best key belongs to.
#[inline]
pub fn score(languages: &Languages, family: u8, text: &[u8]) -> Eighths {
    let few_symbols = variety::gain(&languages.families[usize::from(family)].alphabet, text);
    let may_be_foreign = !(text.is_ascii() && languages.families[0].alphabet.is_latin());
    let is_foreign = may_be_foreign && foreign_script(languages, text).is_some();
    few_symbols + if is_foreign { FOREIGN_SCRIPT } else { 0 }
}
