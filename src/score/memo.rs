//! A memo of the scores of words under every shift, for the words that the cache in `cache.rs`
//! cannot hold: `café`, `h3ll0`, and all words of other alphabets. Many of these words are scored
//! one shift at a time, so their scores are worth keeping.

use fearless_simd::prelude::*;
use foldhash::HashMap;

use super::cache::LONGEST_WORD;
use super::lanes;
use super::lexicon::Tables;
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::Role;
use crate::model::reading::Word;

/// The most words that are kept, which take about 2 MiB. A full memo starts afresh.
const MOST_WORDS: usize = 10_000;

/// All that a word's scores depend on. Every shift of a word has the same signature.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    /// The [`Tables::id`] of the tables that score the word.
    tables: usize,
    role: Role,
    junk: u8,
    is_alone: bool,
    /// The codes of the word's letters, rotated so that the first letter that a key moves is the
    /// first of the alphabet. Each code is stored plus one, so that zero marks the end of the word.
    codes: [u16; LONGEST_WORD],
}

#[derive(Default)]
pub struct Memo {
    /// Where each word's scores start in `scores`.
    starts: HashMap<Signature, usize>,
    /// For each word: its score under each shift, twice over.
    scores: Vec<i16>,
}

impl Memo {
    /// The score of `word` under each shift. `letters` are its codes, at most [`LONGEST_WORD`] of
    /// them.
    pub fn row(&mut self, kernel: Kernel, tables: &Tables, letters: &[u32], word: Word) -> &[i16] {
        let ring_len = tables.ring_len;
        // A key moves only the letters whose codes are under `ring_len`.
        let first = letters.iter().copied().find(|&code| code < ring_len).unwrap_or(0);
        let mut rotated = [0; LONGEST_WORD];
        let mut codes = [0; LONGEST_WORD];
        for ((&code, rotated), stored) in letters.iter().zip(&mut rotated).zip(&mut codes) {
            *rotated = if code < ring_len {
                code.wrapping_sub(first).min(code + ring_len - first)
            } else {
                code
            };
            *stored = *rotated as u16 + 1;
        }
        if self.starts.len() >= MOST_WORDS {
            *self = Self::default();
        }
        let Word { role, junk, is_alone, .. } = word;
        let signature = Signature { tables: tables.id(), role, junk: junk as u8, is_alone, codes };
        let start = *self.starts.entry(signature).or_insert_with(|| {
            let start = self.scores.len();
            append_scores(kernel, tables, &rotated[..letters.len()], word, &mut self.scores);
            // With the scores there twice over, some slice of them is the row for any first letter.
            self.scores.extend_from_within(start..);
            start
        });
        &self.scores[start + (ring_len - first) as usize..][..ring_len as usize]
    }
}

/// Appends the score of `word` under each shift to `scores`: all at once in vectors if the tables
/// and the `letters` allow that, and otherwise one shift at a time.
#[inline]
fn append_scores(
    kernel: Kernel,
    tables: &Tables,
    letters: &[u32],
    word: Word,
    scores: &mut Vec<i16>,
) {
    let shifts = tables.ring_len;
    let symbols = &mut [0; LONGEST_WORD];
    let fits_lanes = tables.aligned && lanes::spell(tables, letters, symbols);
    dispatch!(if fits_lanes { kernel } else { Kernel::Table }, simd => {
        let [low, high] = lanes::score_word(simd, tables, word, &symbols[..letters.len()]);
        let by_rotation = low.combine(high).to_array();
        scores.extend((0..shifts as u8).map(|shift| by_rotation[tables.rotation(shift) % LANES]));
    }, else {
        scores.extend((0..shifts).map(|shift| tables.score(letters, word, shift, symbols) as i16));
    });
}
