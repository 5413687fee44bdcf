//! What a whole plaintext costs: its words, and its spaces, capitals, digits and punctuation.
//!
//! A shift over letters changes only the words. Ciphers that move other bytes too can be compared
//! with it, and with each other, only by this cost.

use super::family::Languages;
use super::words::{Brief, Reader};
use crate::base::bits::Eighths;
use crate::base::text;
use crate::kernel::Kernel;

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
    kernel: Kernel,
    reader: Reader,
}

impl<'a> Prose<'a> {
    pub fn new(languages: &'a Languages, kernel: Kernel) -> Self {
        Self { languages, kernel, reader: Reader::counting_repeats() }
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
            self.reader.score_shifts(self.kernel, family, text, brief, |_, lang, score| {
                found = (lang, score)
            });
            let ((lang, score), mut before) = (found, ' ');
            let shape: Eighths = text::chars(text)
                .map(|c| lexicon.shape_cost(std::mem::replace(&mut before, c), c))
                .sum();
            best =
                best.min(Cost { total: shape + self.reader.noise(lexicon) - score, score, lang });
        }
        best
    }
}
