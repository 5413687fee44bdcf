//! From counts of symbol sequences to tables of costs.

use std::collections::BTreeMap;

use super::grams::BOUNDARY;
use crate::base::bits::cost;
use crate::tuning::learning::*;

/// A cost that fits a table's byte.
pub fn byte_cost(probability: f64) -> u8 {
    cost(probability).clamp(0, 255) as u8
}

/// The Witten-Bell probability of each symbol after every context of up to three symbols.
pub struct Smoothed {
    symbols: usize,
    /// By the length of the context, then by context and symbol as one number in base `symbols`.
    levels: Vec<Vec<f32>>,
}

impl Smoothed {
    /// Each of `grams` is three symbols of context and the symbol that followed. A context does
    /// not reach past the start of its word: it is padded with boundaries.
    pub fn new(symbols: usize, order: u8, grams: &BTreeMap<[u8; 4], f64>) -> Self {
        let mut smoothed = Self { symbols, levels: Vec::new() };
        for len in 0..usize::from(order) {
            let mut table = vec![0.0; symbols.pow(len as u32 + 1)];
            for (gram, &count) in grams {
                table[smoothed.index(&gram[3 - len..])] += count as f32;
            }
            let uniform = vec![1.0 / symbols as f32; symbols];
            let shorter = smoothed.levels.last().unwrap_or(&uniform).chunks(symbols).cycle();
            for (row, shorter) in table.chunks_mut(symbols).zip(shorter) {
                let total: f32 = row.iter().sum();
                let novel = row.iter().map(|count| count.min(1.0)).sum::<f32>().max(1.0);
                for (count, shorter) in row.iter_mut().zip(shorter) {
                    *count = (*count + novel * shorter) / (total + novel);
                }
            }
            smoothed.levels.push(table);
        }
        smoothed
    }

    fn index(&self, symbols: &[u8]) -> usize {
        symbols.iter().fold(0, |index, &symbol| index * self.symbols + usize::from(symbol))
    }

    fn probability(&self, context: &[u8], symbol: u8) -> f64 {
        let context = &context[context.len().saturating_sub(self.levels.len() - 1)..];
        self.levels[context.len()][self.index(context) * self.symbols + usize::from(symbol)].into()
    }

    /// The probability of each symbol after `context` once the spaces are gone, so that a word
    /// may end unseen after any letter. The boundary's entry is the chance that one ends here.
    fn without_spaces(&self, context: &[u8]) -> Vec<f64> {
        let opening = |letter| self.probability(&[BOUNDARY], letter);
        // Each way to place the unseen boundaries: the word so far, and how likely that is.
        let mut ways = vec![(Vec::new(), 1.0)];
        let ending = |ways: &[(Vec<u8>, f64)]| -> f64 {
            let can_end =
                ways.iter().filter(|(word, _)| word.last().is_some_and(|&s| s != BOUNDARY));
            can_end.map(|(word, odds)| odds * self.probability(word, BOUNDARY)).sum()
        };
        for &symbol in context {
            if symbol == BOUNDARY {
                ways = vec![(vec![BOUNDARY], 1.0)];
                continue;
            }
            let ended = ending(&ways);
            for (word, odds) in &mut ways {
                *odds *= self.probability(word, symbol);
                word.push(symbol);
            }
            ways.push((vec![BOUNDARY, symbol], ended * opening(symbol)));
        }
        let (total, ended) = (ways.iter().map(|way| way.1).sum::<f64>(), ending(&ways));
        let letters = (1..self.symbols as u8).map(|letter| {
            let inside = ways.iter().map(|(word, odds)| odds * self.probability(word, letter));
            inside.sum::<f64>() + ended * opening(letter)
        });
        std::iter::once(ended).chain(letters).map(|odds| odds / total).collect()
    }

    /// The cost of each symbol among letters.
    pub fn singles(&self) -> Vec<u8> {
        let letters = 1.0 - self.probability(&[], BOUNDARY);
        self.levels[0].iter().map(|&share| byte_cost(f64::from(share) / letters)).collect()
    }

    /// The cost of each symbol after each other, fair to text with and without spaces.
    pub fn pairs(&self) -> Vec<u8> {
        let mut costs = Vec::new();
        for before in 0..self.symbols as u8 {
            costs.extend((0..).zip(self.without_spaces(&[before])).map(|(symbol, joined)| {
                let spaced = self.probability(&[before], symbol);
                byte_cost(spaced + JOINED_SHARE * (joined - spaced))
            }));
        }
        costs
    }

    /// The table for ordinary words.
    pub fn spaced(&self) -> Vec<u8> {
        let longest = self.levels.last().into_iter().flatten();
        longest.map(|&probability| byte_cost(probability.into())).collect()
    }

    /// The table for words run together.
    pub fn joined(&self, order: u8) -> Vec<u8> {
        let len = u32::from(order) - 1;
        let digit = |index: usize, place| (index / self.symbols.pow(place) % self.symbols) as u8;
        (0..self.symbols.pow(len))
            .map(|index| (0..len).rev().map(|place| digit(index, place)).collect::<Vec<_>>())
            .flat_map(|context| self.without_spaces(&context))
            .map(byte_cost)
            .collect()
    }
}
