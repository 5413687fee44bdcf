//! What a cipher is given when a search asks it to propose keys.

use crate::base::Eighths;
use crate::kernel::Kernel;
use crate::model::reading::is_in_groups;
use crate::model::shape::Shape;
use crate::score::Languages;
use crate::score::spelling::{CipherLetter, Spelling, read_letters};
use crate::tuning::proposals::{FEWEST_LETTERS, LEAST_FOR_A_NUMBER};

/// One message, or several texts that share a key. The key starts again in each part.
pub type Parts = Vec<Vec<u8>>;

/// The stages of a search. A search stops once it has a fluent plaintext, so the ciphers that are
/// cheap to solve come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Shifts, and XOR with one byte.
    Short,
    /// The affine and progressive ciphers, and the rail fence.
    Middling,
    /// Keywords, and XOR with several bytes.
    Long,
    /// A substitution, whose key is a whole alphabet.
    Alphabet,
    /// The ciphers of [`Long`](Self::Long) again, if they found anything, with a wider search that
    /// takes many times as long.
    Longer,
}

/// A ciphertext, and how good a key must be to be worth proposing.
pub struct Clues<'a> {
    pub languages: &'a Languages,
    pub kernel: Kernel,
    pub parts: &'a Parts,
    /// The shape of `sample`.
    pub shape: Shape,
    /// The first bytes of the parts, and also the last bytes if there is only one part. Long runs
    /// of one byte are cut short.
    pub sample: &'a [u8],
    /// The most that the plaintext of `sample` and its key may cost together.
    pub budget: Eighths,
    pub stage: Stage,
    /// Whether the cipher is known, so that some key is wanted however badly its plaintext reads.
    pub is_known: bool,
}

/// The letters of a ciphertext over one alphabet, with one language's costs for that alphabet.
#[derive(Clone)]
pub struct Letters<'a> {
    /// The number of the alphabet among those of the run.
    pub family: u8,
    pub spelling: &'a Spelling,
    pub list: Vec<CipherLetter>,
    /// Whether the ciphertext shows no word ends: it has no gaps, or is written in even groups.
    pub is_joined: bool,
}

/// Whether `text` has an ASCII character that is no letter, apart from white space at its ends.
fn has_gaps(text: &[u8]) -> bool {
    text.trim_ascii().iter().any(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
}

impl Clues<'_> {
    /// Whether a plaintext could be within the budget. A cheap model gives the plaintext
    /// `rough_cost`, and its full price is taken to be at least `eighths / 8` of that cost.
    pub fn allows(&self, rough_cost: Eighths, eighths: Eighths) -> bool {
        self.is_known || rough_cost * eighths / 8 < self.budget
    }

    /// Up to `most` letters of the ciphertext, once for each alphabet and language.
    ///
    /// The list is empty if no cipher of letters could be within the budget after paying for a key
    /// of `key_len` numbers.
    pub fn letters(&self, most: usize, key_len: Eighths) -> Vec<Letters<'_>> {
        let least_cost =
            self.shape.cost + self.shape.least_for_words() + key_len * LEAST_FOR_A_NUMBER;
        let fewest = if self.is_known { 1 } else { FEWEST_LETTERS };
        let openings = || self.parts.iter().map(|part| &part[..part.len().min(8 * most)]);
        let len = openings().map(<[u8]>::len).sum::<usize>();
        let mut all = Vec::new();
        if len < fewest || !self.allows(least_cost, 8) {
            return all;
        }
        for (number, family) in self.languages.scripts_of(self.sample) {
            let is_joined = openings().all(|text| is_in_groups(text) || !has_gaps(text));
            let mut list = Vec::with_capacity(len.min(most));
            for text in openings() {
                read_letters(&family.alphabet, text, most - list.len(), is_joined, &mut list);
            }
            if list.len() >= fewest {
                let in_language =
                    |spelling| Letters { family: number, spelling, list: list.clone(), is_joined };
                all.extend(family.spellings(self.sample.is_ascii()).map(in_language));
            }
        }
        all
    }
}
