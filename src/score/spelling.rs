//! A model's letter sequences, laid out for ciphers under which each letter has its own shift.
//!
//! A row holds the cost of each letter after some context, twice over. Read from the place of a
//! ciphertext letter `x` on, lane `t` is then the cost of the plaintext letter `x + t`.

use std::sync::OnceLock;

use crate::base::{Alphabet, terminal, text};
use crate::model::{BOUNDARY, Model};

/// The most letters of an alphabet, which are two vectors.
pub const MOST_LETTERS: usize = 64;

/// One letter of a ciphertext.
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub place: u8,
    /// How many letters of its word come before it, up to 3.
    pub depth: u8,
    pub ends_word: bool,
    /// How many letters of its message do.
    pub index: u16,
    /// How many characters do.
    pub offset: u16,
    /// Whether its shift is taken off it, where that of the others is added.
    pub is_mirrored: bool,
}

/// Appends up to `most` letters of `text`. If it `is_joined`, its gaps mean nothing.
pub fn read_letters(
    alphabet: &Alphabet,
    text: &[u8],
    (most, is_joined): (usize, bool),
    letters: &mut Vec<Letter>,
) {
    let (first, mut depth) = (letters.len(), 0);
    for (c, offset) in terminal::between(text).flat_map(text::chars).zip(0..u16::MAX) {
        let index = letters.len() - first;
        match (alphabet.place(c), letters[first..].last_mut()) {
            (Some(_), _) if index == most => return,
            (Some(place), _) => {
                let (place, index) = (place.index, index as u16);
                letters.push(Letter {
                    place,
                    depth,
                    ends_word: false,
                    index,
                    offset,
                    is_mirrored: false,
                });
                depth = (depth + 1).min(3);
            }
            // A letter with an accent neither moves nor ends its word.
            (None, Some(last)) if !is_joined && depth > 0 && !c.is_alphabetic() => {
                (last.ends_word, depth) = (true, 0)
            }
            (None, _) => {}
        }
    }
    letters[first..].last_mut().into_iter().for_each(|last| last.ends_word = true);
}

/// The compiler makes vector code of this, since `sums` is a copy that cannot overlap the row.
#[inline(always)]
pub fn add_row(mut sums: [u16; 32], row: &[u8; 32]) -> [u16; 32] {
    for lane in 0..32 {
        sums[lane] = sums[lane].saturating_add(row[lane].into());
    }
    sums
}

#[inline(always)]
pub fn add_up<'r>(rows: impl Iterator<Item = &'r [u8; 32]>) -> [u16; 32] {
    let mut sums = [0; 32];
    for row in rows {
        sums = add_row(sums, row);
    }
    sums
}

/// Rows of `2 * count` costs, with room on both sides for a whole vector to be read.
pub struct Rows {
    costs: Vec<u8>,
    stride: usize,
}

impl Rows {
    fn new<F: Fn(usize) -> u8>(count: usize, rows: usize, row_of: impl Fn(usize) -> F) -> Self {
        let mut costs = Vec::with_capacity(rows * 2 * count + 2 * MOST_LETTERS);
        costs.extend([0; MOST_LETTERS]);
        for row in 0..rows {
            costs.extend((0..count).map(row_of(row)));
            costs.extend_from_within(costs.len() - count..);
        }
        costs.extend([0; MOST_LETTERS]);
        Self { costs, stride: 2 * count }
    }

    /// The cost in `row` of one letter.
    #[inline(always)]
    pub fn get(&self, row: usize, letter: usize) -> u8 {
        self.costs[MOST_LETTERS + row * self.stride + letter]
    }

    /// The costs in `row` of the 32 letters from `first` on.
    #[inline(always)]
    pub fn lanes(&self, row: usize, first: usize) -> &[u8; 32] {
        self.costs[MOST_LETTERS + row * self.stride + first..].first_chunk().unwrap_or(&[0; 32])
    }

    /// Those of the 32 letters backwards from the one that is `skipped` before `last`.
    #[inline(always)]
    pub fn mirrored(&self, row: usize, last: usize, skipped: usize) -> [u8; 32] {
        let upto = &self.costs[..=MOST_LETTERS + row * self.stride + last - skipped];
        let mut lanes = *upto.last_chunk().unwrap_or(&[0; 32]);
        lanes.reverse();
        lanes
    }
}

/// In a context, the letters are numbered from 0. A word's edge comes next, and then "unknown".
pub struct Spelling {
    model: Model,
    /// For each letter of the alphabet: the model's symbol, and the cost of its accent.
    symbols: Vec<(u8, u8)>,
    pub count: usize,
    /// By the step from the letter before, and then for the start of a word and for its end.
    pub pairs: Rows,
    /// Letters alone: inside a word, then at its start, at its end, and at both.
    pub singles: Rows,
    /// For text with gaps and without: by three letters of context, and for a word's end by two.
    sequences: [OnceLock<[Rows; 2]>; 2],
}

impl Spelling {
    pub fn new(alphabet: &Alphabet, model: &Model) -> Self {
        let symbol =
            |&c: &char| model.letter(c).map_or((1, 128), |letter| (letter.symbol, letter.extra));
        let (all_symbols, count): (Vec<_>, _) =
            (alphabet.symbols().iter().map(symbol).collect(), alphabet.len());
        let symbols = &all_symbols;
        let after = |before: u8, letter: usize| {
            model.pair(before, symbols[letter].0).saturating_add(symbols[letter].1)
        };
        let ending = |letter: usize| model.pair(symbols[letter].0, BOUNDARY);
        let pairs = Rows::new(count, count + 2, |row| {
            move |letter| match row.checked_sub(count) {
                None => after(symbols[(letter + count - row) % count].0, letter),
                Some(0) => after(BOUNDARY, letter),
                Some(_) => ending(letter),
            }
        });
        let singles = Rows::new(count, 4, |row| {
            move |letter| {
                let own = if row % 2 == 1 {
                    after(BOUNDARY, letter)
                } else {
                    model.single(symbols[letter].0).saturating_add(symbols[letter].1)
                };
                own.saturating_add(if row >= 2 { ending(letter) } else { 0 })
            }
        });
        let (model, sequences) = (model.clone(), Default::default());
        Self { model, symbols: all_symbols, count, pairs, singles, sequences }
    }

    /// The rows for a letter, whose context is a number in base `count + 2` with the oldest letter
    /// first, and those for the end of a word after that letter.
    pub fn sequences(&self, is_joined: bool) -> &[Rows; 2] {
        self.sequences[usize::from(is_joined)].get_or_init(|| {
            let (count, base, model) = (self.count, self.count + 2, &self.model);
            let grams = if is_joined { model.joined() } else { model.spaced() };
            let symbol = |number: usize| self.symbols.get(number).map_or(BOUNDARY, |entry| entry.0);
            let after = |context: [usize; 3]| {
                let known = context.iter().rev().take_while(|&&number| number < count).count();
                let is_cut_off =
                    context.iter().rev().nth(known).is_some_and(|&before| before > count);
                let whole = grams.after(&context.map(symbol)[3 - known..]);
                move |next: u8| match (is_cut_off, known) {
                    (false, _) => whole(next),
                    (true, 0) => model.single(next),
                    (true, _) => model.pair(symbol(context[2]), next),
                }
            };
            let next = |row: usize| {
                let cost = after([row / base / base, row / base % base, row % base]);
                move |letter: usize| {
                    cost(self.symbols[letter].0).saturating_add(self.symbols[letter].1)
                }
            };
            let end =
                |row: usize| move |letter: usize| after([row / base, row % base, letter])(BOUNDARY);
            [Rows::new(count, base.pow(3), next), Rows::new(count, base.pow(2), end)]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_of_a_row_hold_its_single_costs() {
        let mut random = fastrand::Rng::with_seed(3);
        for count in 2..=MOST_LETTERS {
            let costs: Vec<u8> = (0..3 * count).map(|_| random.u8(..)).collect();
            let costs = &costs;
            let rows = Rows::new(count, 3, |row| move |letter| costs[row * count + letter]);
            for (at, lane) in (0..costs.len()).flat_map(|at| (0..count).map(move |lane| (at, lane)))
            {
                let (row, place, first) = (at / count, at % count, lane / 32 * 32);
                let cost = |letter: usize| costs[row * count + letter % count];
                assert_eq!(rows.lanes(row, place + first)[lane % 32], cost(place + lane));
                let mirrored = rows.mirrored(row, place + count, first);
                assert_eq!(mirrored[lane % 32], cost(place + count - lane));
            }
        }
    }
}
