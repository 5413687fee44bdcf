//! XOR with a repeating key of several bytes.
//!
//! The *period* is the length of the key, and a *column* is all the bytes that one key byte
//! encrypts. The costs of single bytes rank the periods, and leave a few candidates for each
//! column's key byte. The key is the path through those candidates that is cheapest by pairs of
//! bytes.

use std::sync::OnceLock;

use data_encoding::HEXLOWER_PERMISSIVE;

use super::clues::{Clues, Stage};
use super::keys::{key_of_stream, shortest_repeat};
use super::kind::{CipherImpl, CribKey, KeyContext};
use crate::base::{Alphabet, BIT, Buffer, Eighths};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::{LONGEST_KEY, Rule};
use crate::score::Languages;
use crate::score::bytes;
use crate::tuning::long_keys::*;
use crate::tuning::priors::KEYWORD;

/// The most bytes of one part that are read.
const MOST_READ: usize = 1000;
/// The most bytes that one part adds to a column.
const MOST_FROM_A_PART: usize = 24;
/// The most bytes of a column, which are few enough that the sum of their costs fits 16 bits.
const TALLEST_COLUMN: usize = 4 * MOST_FROM_A_PART;

#[derive(Default)]
pub struct RepeatingXor {
    costs: OnceLock<Costs>,
}

struct Costs {
    /// For each byte of ciphertext, the cost of its plaintext under each key byte.
    singles: Vec<[u8; 256]>,
    /// For each byte of plaintext, the cost of each byte that may follow.
    pairs: Vec<[u8; 256]>,
}

/// A byte of ciphertext in a column.
#[derive(Clone, Copy)]
struct Cell {
    byte: u8,
    /// The byte that follows in the text, and so lies in the next column.
    next: Option<u8>,
}

type Column = Vec<Cell>;

/// The candidates for the key byte of one column.
type KeyBytes = [u8; KEY_BYTES];

/// Deals the first bytes of each part into `period` columns.
fn columns(clues: &Clues, period: usize) -> Vec<Column> {
    let mut columns = vec![Column::new(); period];
    for part in clues.parts {
        let len = part.len().min(MOST_READ).min(MOST_FROM_A_PART * period);
        for (at, column) in (0..len).zip((0..period).cycle()) {
            let column = &mut columns[column];
            if column.len() < TALLEST_COLUMN {
                column.push(Cell { byte: part[at], next: part.get(at + 1).copied() });
            }
        }
    }
    columns
}

impl Costs {
    /// The cost of `column` by single bytes, under each key byte.
    #[inline(always)]
    fn of_keys(&self, column: &Column) -> [u16; 256] {
        let mut sums = [0; 256];
        for cell in column {
            sums.iter_mut()
                .zip(&self.singles[usize::from(cell.byte)])
                .for_each(|(sum, &cost)| *sum += u16::from(cost));
        }
        sums
    }

    /// Sixteen times what a byte costs if each of `columns` has its best key byte. The cost of the
    /// key is shared among the `text_len` bytes of the text.
    #[inline(always)]
    fn of_period(&self, columns: &[Column], text_len: usize) -> Eighths {
        let mut best = 0;
        for column in columns {
            best += Eighths::from(self.of_keys(column).into_iter().fold(u16::MAX, u16::min));
        }
        let bytes_read = columns.iter().map(Vec::len).sum::<usize>().max(1) as Eighths;
        let key_cost = 8 * BIT * columns.len() as Eighths;
        16 * best / bytes_read + 16 * key_cost / text_len as Eighths
    }

    /// The [`KEY_BYTES`] likeliest key bytes of `column`, in ascending order.
    fn candidates(&self, column: &Column) -> KeyBytes {
        let costs = self.of_keys(column);
        // With the key in the low byte, one comparison orders by cost and then by key.
        let mut ranked: [u32; 256] =
            std::array::from_fn(|key| u32::from(costs[key]) << 8 | key as u32);
        ranked.select_nth_unstable(KEY_BYTES);
        let mut keys: KeyBytes = std::array::from_fn(|rank| ranked[rank] as u8);
        keys.sort_unstable();
        keys
    }

    /// The cost of the pairs that start in `column`, if that column has the key byte `key` and the
    /// next column has `next_key`.
    fn of_pairs(&self, column: &Column, key: u8, next_key: u8) -> Eighths {
        let cost = |cell: &Cell| {
            let after_byte = &self.pairs[usize::from(cell.byte ^ key)];
            Some(Eighths::from(after_byte[usize::from(cell.next? ^ next_key)]))
        };
        column.iter().filter_map(cost).sum()
    }

    /// The costs [by pairs](Self::of_pairs) of `column` under `key`, for each of the `next_keys`.
    fn of_pairs_before(&self, column: &Column, key: u8, next_keys: &KeyBytes) -> [u16; KEY_BYTES] {
        let mut sums = [0; KEY_BYTES];
        for cell in column {
            let Some(next) = cell.next else { continue };
            let after_byte = &self.pairs[usize::from(cell.byte ^ key)];
            for (sum, next_key) in sums.iter_mut().zip(next_keys) {
                *sum += u16::from(after_byte[usize::from(next ^ next_key)]);
            }
        }
        sums
    }

    /// The key that is cheapest by pairs, found by Viterbi's method.
    ///
    /// The columns form a ring. The path goes four steps further than once around, so that each key
    /// byte is chosen with both of its neighbours in view.
    fn best_key(&self, columns: &[Column]) -> Vec<u8> {
        let period = columns.len();
        let candidates: Vec<_> = columns.iter().map(|column| self.candidates(column)).collect();
        // The cost of the best path to each candidate of the current column.
        let mut costs = [0; KEY_BYTES];
        // For each step and each candidate after it, the candidate that its best path came from.
        let mut back_pointers = Vec::new();
        for at in (0..period).cycle().take(period + 4) {
            let next_keys = &candidates[(at + 1) % period];
            let mut next_costs = [Eighths::MAX; KEY_BYTES];
            let mut came_from = [0; KEY_BYTES];
            for (from, &key) in candidates[at].iter().enumerate() {
                let steps = self.of_pairs_before(&columns[at], key, next_keys);
                for (to, step) in steps.into_iter().enumerate() {
                    let cost = costs[from] + Eighths::from(step);
                    came_from[to] = if cost < next_costs[to] { from as u8 } else { came_from[to] };
                    next_costs[to] = next_costs[to].min(cost);
                }
            }
            costs = next_costs;
            back_pointers.push(came_from);
        }
        let mut choice = (0..KEY_BYTES).min_by_key(|&choice| costs[choice]).unwrap_or(0);
        let mut key = vec![0; period];
        for (step, came_from) in back_pointers.iter().enumerate().skip(2).rev() {
            choice = came_from[choice].into();
            key[step % period] = candidates[step % period][choice];
        }
        key
    }
}

impl RepeatingXor {
    fn costs(&self, languages: &Languages) -> &Costs {
        self.costs.get_or_init(|| {
            let costs = bytes::singles(languages);
            let singles =
                (0..256).map(|byte| std::array::from_fn(|key| costs[byte ^ key])).collect();
            Costs { singles, pairs: bytes::pairs(languages) }
        })
    }
}

/// The simplest rule that has the effect of `key`. A key that repeats itself is cut short, and a
/// key of one byte belongs to [`Cipher::Xor`].
fn rule(key: &[u8]) -> Rule {
    match shortest_repeat(key) {
        one @ [_] => Rule::new(Cipher::Xor, 0, one),
        key => Rule::new(Cipher::RepeatingXor, 0, key),
    }
}

impl CipherImpl for RepeatingXor {
    fn parse(&self, _: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let bytes = match key.strip_prefix("0x").or(key.strip_prefix("0X")) {
            Some(hex) => HEXLOWER_PERMISSIVE.decode(hex.as_bytes()).ok(),
            None => Some(key.into()),
        };
        let bytes = bytes.filter(|bytes| (1..=LONGEST_KEY).contains(&bytes.len()));
        bytes.ok_or(format!("up to {LONGEST_KEY} bytes, as text or in hex such as 0x9b33d9"))
    }

    fn show(&self, _: &Alphabet, key: &[u8]) -> String {
        format!("0x{}", HEXLOWER_PERMISSIVE.encode(key))
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let start = out.len();
        out.push(text);
        out[start..]
            .iter_mut()
            .zip(keyed.rule.numbers().iter().cycle())
            .for_each(|(byte, key)| *byte ^= key);
    }

    fn key_cost(&self, key: &[u8], _: usize) -> Eighths {
        // People's keys are often words.
        let byte_cost = if key.iter().all(u8::is_ascii_alphanumeric) { 6 * BIT } else { 8 * BIT };
        KEYWORD + key.len() as Eighths * byte_cost
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let len: usize = clues.parts.iter().map(|part| part.len().min(MOST_READ)).sum();
        let others = clues.sample.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
        // XOR seldom leaves a text that is nearly all letters and digits.
        let is_unlikely = len < SHORTEST_UNDER_XOR || 12 * others < clues.sample.len();
        if is_unlikely && !clues.is_known {
            return;
        }
        let costs = self.costs(clues.languages);
        let with_cost = |period| {
            let columns = columns(clues, period);
            let cost = dispatch!(
                clues.kernel,
                simd => costs.of_period(&columns, len),
                else costs.of_period(&columns, len)
            );
            (cost, period)
        };
        let longest = (len / BYTES_FOR_EACH).clamp(2, LONGEST_KEY);
        let mut periods: Vec<_> = (2..=longest).filter(|_| len > 0).map(with_cost).collect();
        periods.sort_unstable();
        for &(cost, period) in periods.iter().take(XOR_PERIODS) {
            if clues.is_known || cost < 16 * DEAREST_UNDER_XOR {
                rules.push(rule(&costs.best_key(&columns(clues, period))));
            }
        }
    }

    /// The rivals are the keys that differ from `best` in one byte, and cost little more by pairs.
    fn rivals(&self, clues: &Clues, best: &Rule, rules: &mut Vec<Rule>) {
        let costs = self.costs(clues.languages);
        let key = best.numbers();
        let period = key.len();
        let columns = columns(clues, period);
        for at in 0..period {
            let before = (at + period - 1) % period;
            let after = (at + 1) % period;
            let cost = |key_byte| {
                costs.of_pairs(&columns[before], key[before], key_byte)
                    + costs.of_pairs(&columns[at], key_byte, key[after])
            };
            for key_byte in costs.candidates(&columns[at]) {
                if cost(key_byte) < cost(key[at]) + NEAR_RIVAL {
                    rules.push(rule(&[&key[..at], &[key_byte], &key[at + 1..]].concat()));
                }
            }
        }
    }

    fn keys_for_crib(&self, _: &Languages, text: &[u8], crib: &str) -> Vec<CribKey> {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let key_at = |(at, window): (usize, &[u8])| {
            let stream = Vec::from_iter(window.iter().zip(crib.bytes()).map(|(a, b)| Some(a ^ b)));
            let key = key_of_stream(&stream, at)?;
            let gives_text =
                text.iter().zip(key.iter().cycle()).all(|(byte, key)| is_text(byte ^ key));
            // If the rest of the ciphertext has a byte that no text has, a wrong key would most
            // likely leave such a byte in the plaintext.
            let is_backed = at == 0 && !text[crib.len()..].iter().all(|&byte| is_text(byte));
            (gives_text || !crib.is_ascii()).then(|| CribKey { rule: rule(&key), is_backed })
        };
        text.windows(crib.len()).enumerate().filter_map(key_at).collect()
    }
}
