//! XOR with a key of several bytes, over and over.
//!
//! Single bytes rank the periods, and leave a few key bytes for each column. The best path through
//! those by pairs of bytes is the key.

use std::sync::OnceLock;

use data_encoding::HEXLOWER_PERMISSIVE;

use super::kind::{Clues, CribKey, Keyed, Kind, Stage, repeating, shortest};
use crate::base::{Alphabet, BIT, Buffer, Eighths};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::{LONGEST_KEY, Rule};
use crate::score::Languages;
use crate::score::bytes;
use crate::tuning::long_keys::*;
use crate::tuning::priors::KEYWORD;

/// The most bytes of a part that are read, and of a column. The sums of those fit 16 bits.
const MOST_READ: usize = 1000;
const TALLEST: usize = 24;

#[derive(Default)]
pub struct RepeatingXor(OnceLock<Costs>);

struct Costs {
    /// For each byte of ciphertext: its cost under each key byte.
    singles: Vec<[u8; 256]>,
    pairs: Vec<[u8; 256]>,
}

/// The bytes of a column, each with the one after it.
type Column = Vec<(u8, Option<u8>)>;

fn columns(clues: &Clues, period: usize) -> Vec<Column> {
    let mut columns = vec![Column::new(); period];
    for part in clues.parts {
        for (at, column) in
            (0..part.len().min(MOST_READ).min(TALLEST * period)).zip((0..period).cycle())
        {
            let column = &mut columns[column];
            column.extend(
                (column.len() < 4 * TALLEST).then(|| (part[at], part.get(at + 1).copied())),
            );
        }
    }
    columns
}

impl Costs {
    #[inline(always)]
    fn of_keys(&self, column: &Column) -> [u16; 256] {
        let mut sums = [0; 256];
        for &(byte, _) in column {
            sums.iter_mut()
                .zip(&self.singles[usize::from(byte)])
                .for_each(|(sum, &cost)| *sum += u16::from(cost));
        }
        sums
    }

    /// What a byte costs under the best key of `period`, with its share of the key; in 16ths.
    #[inline(always)]
    fn promise(&self, columns: &[Column], len: usize) -> Eighths {
        let mut best = 0;
        for column in columns {
            best += Eighths::from(self.of_keys(column).into_iter().fold(u16::MAX, u16::min));
        }
        let read = columns.iter().map(Vec::len).sum::<usize>().max(1) as Eighths;
        16 * best / read + 16 * 8 * BIT * columns.len() as Eighths / len as Eighths
    }

    /// The likeliest key bytes of a column.
    fn choices(&self, column: &Column) -> Vec<u8> {
        let (costs, mut keys) = (self.of_keys(column), Vec::from_iter(0..=u8::MAX));
        keys.select_nth_unstable_by_key(KEY_BYTES, |&key| (costs[usize::from(key)], key));
        keys.truncate(KEY_BYTES);
        keys.sort_unstable();
        keys
    }

    /// The cost of the bytes after those of `column`, under its `key` and the `next`.
    fn link(&self, column: &Column, key: u8, next: u8) -> Eighths {
        let cost = |&(byte, after): &(u8, Option<u8>)| {
            Some(Eighths::from(self.pairs[usize::from(byte ^ key)][usize::from(after? ^ next)]))
        };
        column.iter().filter_map(cost).sum()
    }

    /// Viterbi's path, twice around so that both ends have their neighbour.
    fn best_key(&self, columns: &[Column]) -> Vec<u8> {
        let (choices, period): (Vec<_>, _) =
            (columns.iter().map(|column| self.choices(column)).collect(), columns.len());
        let (mut costs, mut ways) = (vec![0; KEY_BYTES], Vec::new());
        for at in (0..period).cycle().take(period + 4) {
            let step = |&next: &u8| {
                let each = choices[at].iter().zip(&costs).zip(0..);
                each.map(|((&key, cost), from)| (cost + self.link(&columns[at], key, next), from))
                    .min()
                    .unwrap_or_default()
            };
            let way: Vec<usize>;
            (costs, way) = choices[(at + 1) % period].iter().map(step).unzip();
            ways.push(way);
        }
        let (mut choice, mut key) =
            ((0..KEY_BYTES).min_by_key(|&choice| costs[choice]).unwrap_or(0), vec![0; period]);
        for (step, way) in ways.iter().enumerate().skip(2).rev() {
            choice = way[choice];
            key[step % period] = choices[step % period][choice];
        }
        key
    }
}

impl RepeatingXor {
    fn costs(&self, languages: &Languages) -> &Costs {
        self.0.get_or_init(|| {
            let costs = bytes::singles(languages);
            let singles =
                (0..256).map(|byte| std::array::from_fn(|key| costs[byte ^ key])).collect();
            Costs { singles, pairs: bytes::pairs(languages) }
        })
    }
}

/// The rule for `key`, or for the part of it that it repeats.
fn rule(key: &[u8]) -> Rule {
    match shortest(key) {
        one @ [_] => Rule::new(Cipher::Xor, 0, one),
        key => Rule::new(Cipher::RepeatingXor, 0, key),
    }
}

impl Kind for RepeatingXor {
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

    fn apply(&self, keyed: Keyed, text: &[u8], out: &mut Buffer) {
        let start = out.len();
        out.push(text);
        out[start..]
            .iter_mut()
            .zip(keyed.rule.numbers().iter().cycle())
            .for_each(|(byte, key)| *byte ^= key);
    }

    fn key_cost(&self, key: &[u8], _: usize) -> Eighths {
        // People's keys are often words.
        KEYWORD
            + key.len() as Eighths
                * if key.iter().all(u8::is_ascii_alphanumeric) { 6 * BIT } else { 8 * BIT }
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let len: usize = clues.parts.iter().map(|part| part.len().min(MOST_READ)).sum();
        let marks = clues.sample.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
        if !clues.is_known && (len < SHORTEST_UNDER_XOR || 12 * marks < clues.sample.len()) {
            return;
        }
        let (costs, kernel) = (self.costs(clues.languages), clues.kernel);
        let promise = |period| {
            let columns = columns(clues, period);
            (
                dispatch!(kernel, simd => costs.promise(&columns, len), else costs.promise(&columns, len)),
                period,
            )
        };
        let mut periods: Vec<_> = (2..=(len / BYTES_FOR_EACH).clamp(2, LONGEST_KEY))
            .filter(|_| len > 0)
            .map(promise)
            .collect();
        periods.sort_unstable();
        let is_hopeful =
            |entry: &&(Eighths, usize)| clues.is_known || entry.0 < 16 * DEAREST_UNDER_XOR;
        for &(_, period) in periods.iter().take(XOR_PERIODS).filter(is_hopeful) {
            rules.push(rule(&costs.best_key(&columns(clues, period))));
        }
    }

    fn rivals(&self, clues: &Clues, best: &Rule, rules: &mut Vec<Rule>) {
        let (costs, key) = (self.costs(clues.languages), best.numbers());
        let (columns, period) = (columns(clues, key.len()), key.len());
        for at in 0..period {
            let (before, next) = ((at + period - 1) % period, key[(at + 1) % period]);
            let cost = |own| {
                costs.link(&columns[before], key[before], own) + costs.link(&columns[at], own, next)
            };
            for own in costs
                .choices(&columns[at])
                .into_iter()
                .filter(|&own| cost(own) < cost(key[at]) + NEAR_RIVAL)
            {
                rules.push(rule(&[&key[..at], &[own], &key[at + 1..]].concat()));
            }
        }
    }

    fn keys_for_crib(&self, _: &Languages, text: &[u8], crib: &str) -> Vec<CribKey> {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let key_at = |(at, hidden): (usize, &[u8])| {
            let key = repeating(
                &Vec::from_iter(hidden.iter().zip(crib.bytes()).map(|(a, b)| a ^ b)),
                at,
            )?;
            // Where the ciphertext has a byte that no text has, a wrong key would most likely leave one.
            let is_clean =
                text.iter().zip(key.iter().cycle()).all(|(byte, key)| is_text(byte ^ key));
            let is_backed = at == 0 && !text[crib.len()..].iter().all(|&byte| is_text(byte));
            (is_clean || !crib.is_ascii()).then(|| CribKey { rule: rule(&key), is_backed })
        };
        text.windows(crib.len()).enumerate().filter_map(key_at).collect()
    }
}
