//! The rail fence: the characters are written in a zigzag, and read off rail by rail.
//!
//! The key is the number of rails. Each number is tried in turn, and scored by pairs of bytes.

use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::clues::{Clues, Stage};
use super::keys::parse_number;
use super::kind::{CipherImpl, KeyContext};
use super::shortlist::Shortlist;
use crate::base::{Alphabet, BIT, Buffer, Eighths, text};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::score::bytes;
use crate::tuning::long_keys::*;

/// A text of more bytes than this is not searched.
const LONGEST_TEXT: usize = 64 << 10;
/// The most characters of each plaintext that are scored.
const SCORED_CHARS: usize = 128;

#[derive(Default)]
pub struct Railfence {
    /// For each byte, the cost of each byte that may follow.
    pair_costs: OnceLock<Vec<[u8; 256]>>,
}

/// The bytes of each character that the cipher moves. The line ends after the text stay where they
/// are, and are left out.
fn characters(text: &[u8]) -> Vec<&[u8]> {
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    let mut chars = Vec::with_capacity(end);
    chars.extend(text::char_ranges(&text[..end]).map(|(_, range)| &text[range]));
    chars
}

/// For each character of a plaintext of `len` characters, its position in the ciphertext.
fn positions(rails: usize, len: usize) -> impl Iterator<Item = usize> {
    // The zigzag goes down and up again in one cycle, and a phase is a position within a cycle.
    let cycle = 2 * rails - 2;
    let rail_at = move |phase: usize| phase.min(cycle - phase);
    let whole_cycles = len / cycle;
    let left_over = len % cycle;
    // The next free position of each rail. A rail starts where the rails above it end.
    let mut next: SmallVec<[usize; MOST_RAILS + 1]> = smallvec![0; rails + 1];
    for phase in 0..cycle {
        next[rail_at(phase) + 1] += whole_cycles + usize::from(phase < left_over);
    }
    for rail in 1..rails {
        next[rail] += next[rail - 1];
    }
    (0..cycle).cycle().take(len).map(move |phase| {
        next[rail_at(phase)] += 1;
        next[rail_at(phase)] - 1
    })
}

/// What `chars` cost by `pairs` when they are read in the order of `positions`. The sum stops once
/// it reaches `most`.
fn cost(
    pairs: &[[u8; 256]],
    chars: &[&[u8]],
    positions: impl Iterator<Item = usize>,
    most: Eighths,
) -> Eighths {
    let mut before = b' ';
    let mut sum = 0;
    for position in positions.take(SCORED_CHARS) {
        for &byte in chars[position] {
            sum += Eighths::from(pairs[usize::from(before)][usize::from(byte)]);
            before = byte;
        }
        if sum >= most {
            break;
        }
    }
    sum
}

impl CipherImpl for Railfence {
    fn parse(&self, _: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let rails = parse_number(key).filter(|rails| (2..256).contains(rails));
        Ok(vec![rails.ok_or("a number of rails, from 2 to 255")? as u8])
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let chars = characters(text);
        let start = out.len();
        let rails = keyed.rule.numbers()[0].into();
        let mut moved = chars.clone();
        for (in_plaintext, in_ciphertext) in positions(rails, chars.len()).enumerate() {
            match keyed.direction {
                Direction::Encrypt => moved[in_ciphertext] = chars[in_plaintext],
                Direction::Decrypt => moved[in_plaintext] = chars[in_ciphertext],
            }
        }
        moved.iter().for_each(|bytes| out.push(bytes));
        let line_ends = &text[out.len() - start..];
        out.push(line_ends);
    }

    fn key_cost(&self, key: &[u8], _: usize) -> Eighths {
        2 * BIT * key[0].ilog2() as Eighths + BIT
    }

    fn stage(&self) -> Stage {
        Stage::Middling
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let searchable = clues.parts.iter().filter(|part| part.len() <= LONGEST_TEXT);
        let Some(longest) = searchable.max_by_key(|part| part.len()) else { return };
        if !clues.is_known && clues.shape.letters < FEWEST_TRANSPOSED {
            return;
        }
        let chars = characters(longest);
        let len = chars.len();
        let pairs = self.pair_costs.get_or_init(|| bytes::pairs(clues.languages));
        let rule = |rails: usize| Rule::new(Cipher::Railfence, 0, &[rails as u8]);
        let all_rails = 2..=(len / 2).clamp(2, MOST_RAILS);
        // Pairs of bytes know little of the letters beyond ASCII, so they cannot rank the keys.
        if chars.iter().filter(|bytes| bytes.len() > 1).count() > len / 2 {
            return rules.extend(all_rails.map(rule));
        }
        // A plaintext must cost no more than a text does, and less than the ciphertext as it is.
        let most_for_text = len.min(SCORED_CHARS) as Eighths * DEAREST_TRANSPOSED;
        let limit = cost(pairs, &chars, 0..len, most_for_text).min(most_for_text);
        let mut best = Shortlist::new(clues, limit);
        for rails in all_rails {
            best.offer(cost(pairs, &chars, positions(rails, len), best.limit), || {
                Some(rule(rails))
            });
        }
        rules.extend(best.rules());
    }
}
