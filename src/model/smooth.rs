//! Turning counts of symbol sequences into a model's tables of costs. Smoothing gives a sequence
//! that was never counted a probability too, by falling back on its shorter contexts.

use std::collections::BTreeMap;

use super::grams::BOUNDARY;
use crate::base::bits::cost;
use crate::tuning::learning::*;

/// The cost of `probability` in eighths of a bit, clamped so that it fits one byte of a table.
pub fn byte_cost(probability: f64) -> u8 {
    cost(probability).clamp(0, 255) as u8
}

/// The Witten-Bell probability of each symbol after every context of up to three symbols.
pub struct Smoothed {
    /// The number of symbols, the boundary included.
    symbols: usize,
    /// One table of probabilities for each length of context. A table's index is the context and
    /// then the symbol, read as one number in base `symbols`.
    levels: Vec<Vec<f32>>,
}

/// One way to cut a text without spaces into words.
struct Split {
    /// The symbols since the last cut, with the boundary that the cut stands for.
    word: Vec<u8>,
    /// How likely this way is, beside the other ways to cut the same text.
    odds: f64,
}

impl Smoothed {
    /// Smooths the counts in `grams`, for contexts of fewer than `order` symbols.
    ///
    /// Each gram is three symbols of context and the symbol that followed. A context does not reach
    /// past the start of its word: it is padded with boundaries.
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
                // The more kinds of symbol have followed a context, the more its shorter one
                // counts.
                let kinds = row.iter().map(|count| count.min(1.0)).sum::<f32>().max(1.0);
                for (count, shorter) in row.iter_mut().zip(shorter) {
                    *count = (*count + kinds * shorter) / (total + kinds);
                }
            }
            smoothed.levels.push(table);
        }
        smoothed
    }

    fn index(&self, symbols: &[u8]) -> usize {
        symbols.iter().fold(0, |index, &symbol| index * self.symbols + usize::from(symbol))
    }

    /// The probability of `symbol` after as much of the end of `context` as the order allows.
    fn probability(&self, context: &[u8], symbol: u8) -> f64 {
        let context = &context[context.len().saturating_sub(self.levels.len() - 1)..];
        self.levels[context.len()][self.index(context) * self.symbols + usize::from(symbol)].into()
    }

    /// The probability of each symbol after `context` once the spaces are gone, so that a word
    /// may end unseen after any letter. The boundary's entry is the chance that a word ends here.
    fn without_spaces(&self, context: &[u8]) -> Vec<f64> {
        let opening = |letter| self.probability(&[BOUNDARY], letter);
        // The odds that the last word of any of the splits ends here. An empty word cannot end.
        let ending = |splits: &[Split]| -> f64 {
            let can_end =
                splits.iter().filter(|split| split.word.last().is_some_and(|&s| s != BOUNDARY));
            can_end.map(|split| split.odds * self.probability(&split.word, BOUNDARY)).sum()
        };
        let mut splits = vec![Split { word: Vec::new(), odds: 1.0 }];
        for &symbol in context {
            if symbol == BOUNDARY {
                splits = vec![Split { word: vec![BOUNDARY], odds: 1.0 }];
                continue;
            }
            // The symbol either carries on the last word of a split, or opens a new word.
            let ended = ending(&splits);
            for split in &mut splits {
                split.odds *= self.probability(&split.word, symbol);
                split.word.push(symbol);
            }
            splits.push(Split { word: vec![BOUNDARY, symbol], odds: ended * opening(symbol) });
        }
        let total: f64 = splits.iter().map(|split| split.odds).sum();
        let ended = ending(&splits);
        let letters = (1..self.symbols as u8).map(|letter| {
            let inside =
                splits.iter().map(|split| split.odds * self.probability(&split.word, letter));
            inside.sum::<f64>() + ended * opening(letter)
        });
        std::iter::once(ended).chain(letters).map(|odds| odds / total).collect()
    }

    /// The cost of each symbol without context, by its share of all letters.
    pub fn singles(&self) -> Vec<u8> {
        let letters = 1.0 - self.probability(&[], BOUNDARY);
        self.levels[0].iter().map(|&share| byte_cost(f64::from(share) / letters)).collect()
    }

    /// The cost of each symbol after each symbol. The costs are a blend that is fair to text with
    /// and without spaces.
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

    /// The cost of each symbol after each longest context, in ordinary words.
    pub fn spaced(&self) -> Vec<u8> {
        let longest = self.levels.last().into_iter().flatten();
        longest.map(|&probability| byte_cost(probability.into())).collect()
    }

    /// The cost of each symbol after each context of `order - 1` symbols, in words run together.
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
