//! The scores of words under every shift, for those that word rows cannot hold: `café`, `h3ll0`, and
//! all of other alphabets. Many are worked out one shift at a time, so they are worth keeping.

use fearless_simd::prelude::*;
use foldhash::HashMap;

use super::cache::LONGEST_WORD;
use super::lanes;
use super::lexicon::Tables;
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::Role;
use crate::model::reading::Word;

/// The most words that are kept: about 2 MiB.
const MOST_WORDS: usize = 10_000;

/// The tables, how the word is written, and its letters, turned so that the first that moves is the
/// alphabet's first. One more than their codes, so that zero ends them.
type Name = (usize, (Role, u8, bool), [u16; LONGEST_WORD]);

#[derive(Default)]
pub struct Memo {
    /// Where each word's scores start.
    starts: HashMap<Name, usize>,
    scores: Vec<i16>,
}

impl Memo {
    /// By shift: the score of `word`, which has at most [`LONGEST_WORD`] `letters`.
    pub fn row(&mut self, kernel: Kernel, tables: &Tables, letters: &[u32], word: Word) -> &[i16] {
        let (ring, len) = (tables.ring_len, letters.len());
        let first = letters.iter().copied().find(|&code| code < ring).unwrap_or(0);
        let (mut turned, mut codes) = ([0; LONGEST_WORD], [0; LONGEST_WORD]);
        for ((&code, turned), name) in letters.iter().zip(&mut turned).zip(&mut codes) {
            *turned =
                if code < ring { code.wrapping_sub(first).min(code + ring - first) } else { code };
            *name = *turned as u16 + 1;
        }
        if self.starts.len() >= MOST_WORDS {
            *self = Self::default();
        }
        let name = (tables.id(), (word.role, word.junk as u8, word.is_alone), codes);
        let start = *self.starts.entry(name).or_insert_with(|| {
            let (start, room, all) = (self.scores.len(), &mut [0; LONGEST_WORD], &mut self.scores);
            let has_lanes = tables.aligned && lanes::spell(tables, &turned[..len], room);
            dispatch!(if has_lanes { kernel } else { Kernel::Table }, simd => {
                let [low, high] = lanes::score_word(simd, tables, word, &room[..len]);
                let lanes = low.combine(high).to_array();
                all.extend((0..ring as u8).map(|shift| lanes[tables.rotation(shift) % LANES]));
            }, else all.extend((0..ring).map(|shift| tables.score(&turned[..len], word, shift, room) as i16)));
            // Twice over, so that a slice of it is the row of any first letter.
            all.extend_from_within(start..);
            start
        });
        &self.scores[start + (ring - first) as usize..][..ring as usize]
    }
}
