//! What a whole plaintext costs: its words, and its spaces, capitals, digits and punctuation.
//!
//! A shift over letters changes only the words. Ciphers that move other bytes too can be compared
//! with it, and with each other, only by this cost.

use std::ops::Range;

use super::family::{Family, Languages};
use super::lexicon::Lexicon;
use super::shape::{GAP_COST, endings};
use super::words::{Brief, Reader};
use crate::base::bits::{BIT, Eighths};
use crate::base::text;
use crate::kernel::Kernel;

/// What a byte that is not UTF-8 costs beyond the Latin-1 character that it is read as.
const STRAY_BYTE: Eighths = 8 * BIT;

/// The cost of a text in the language that suits it best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub total: Eighths,
    /// The odds of its words against "not language".
    pub score: Eighths,
    pub lang: u8,
}

pub struct Prose<'a> {
    languages: &'a Languages,
    reader: Reader,
}

impl<'a> Prose<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        Self { languages, reader: Reader::counting_repeats() }
    }

    /// For a text of up to 512 bytes, and families of letters.
    pub fn cost(&mut self, text: &[u8]) -> Cost {
        let mut best = Cost { total: Eighths::MAX, score: 0, lang: 0 };
        for (number, family) in self.languages.numbered() {
            if number > 0 && (family.script < usize::from(number) || !family.occurs_in(text)) {
                continue;
            }
            let (lexicon, mut found) = (family.lexicon(), (0, 0));
            let brief = Brief { shifts: [0].into_iter().collect(), may_add: false, within: None };
            // For one shift, vectors only add work.
            self.reader.score_shifts(Kernel::Table, family, text, brief, |_, lang, score| {
                found = (lang, score)
            });
            let ((lang, score), shape) = (found, shape(lexicon, text));
            best =
                best.min(Cost { total: shape + self.reader.noise(lexicon) - score, score, lang });
        }
        best
    }

    /// What `text` costs if its letters are random, and the rest is as in prose.
    pub fn noise(&self, text: &[u8]) -> Eighths {
        let of_family = |family: &Family| {
            let (lexicon, mut was_letter) = (family.lexicon(), false);
            let letters = text::chars(text).map(|c| {
                match (std::mem::replace(&mut was_letter, lexicon.is_letter(c)), was_letter) {
                    (_, false) => 0,
                    (true, true) => lexicon.letter_noise,
                    (false, true) => lexicon.letter_noise + GAP_COST,
                }
            });
            letters.sum::<Eighths>() + shape(lexicon, text)
        };
        self.languages.families.iter().map(of_family).min().unwrap_or(0)
    }
}

/// What a character costs beyond its shape, for being one that text does not have.
pub fn rarity(c: char) -> Eighths {
    if c.is_control() && !matches!(c, '\t' | '\n' | '\r') { 10 * BIT } else { 0 }
}

/// The cost of all but which letters `text` has.
fn shape(lexicon: &Lexicon, text: &[u8]) -> Eighths {
    let (costs, mut before) = (lexicon.ascii_costs(), ' ');
    let cost = |(c, bytes): (char, Range<usize>)| {
        let listed = costs.get(before as usize).and_then(|costs| costs.get(c as usize));
        let own = listed.map_or_else(|| lexicon.shape_cost(before, c), |&cost| cost.into());
        before = c;
        own + rarity(c) + if bytes.len() == c.len_utf8() { 0 } else { STRAY_BYTE }
    };
    text::char_ranges(text).map(cost).sum::<Eighths>() + endings(text)
}
