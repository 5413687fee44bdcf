//! A model's letter sequences, laid out for ciphers under which each letter has its own shift.
//!
//! A row holds the cost of each letter after some context, twice over. Read from the place of a
//! ciphertext letter `x` on, lane `t` is then the cost of the plaintext letter `x + t`.

use std::sync::OnceLock;

use crate::base::{Alphabet, terminal, text};
use crate::model::grams::Grams;
use crate::model::{BOUNDARY, MAX_SYMBOLS, Model};

/// The most letters that an alphabet may have. That many lanes fill two vectors.
pub const MOST_LETTERS: usize = 64;

/// Whether `alphabet` is one of letters that are few enough for a [`Spelling`].
pub fn is_spelled(alphabet: &Alphabet) -> bool {
    alphabet.keeps_case() && alphabet.len() <= MOST_LETTERS
}

/// One letter of a ciphertext.
#[derive(Clone, Copy, Debug)]
pub struct CipherLetter {
    /// The letter's place in the alphabet.
    pub place: u8,
    /// The number of letters before this one in its word, up to 3.
    pub depth: u8,
    pub ends_word: bool,
    /// The number of letters before this one in its message.
    pub index: u16,
    /// The number of characters of any kind before this letter in its message.
    pub offset: u16,
    /// Whether lane `t` stands for this letter moved `t` places back, instead of `t` places on.
    pub is_mirrored: bool,
}

/// Appends up to `most` letters of `text` to `letters`, and skips any terminal escape sequences. If
/// `is_joined`, the gaps in the text mean nothing, and all its letters are read as one word.
pub fn read_letters(
    alphabet: &Alphabet,
    text: &[u8],
    most: usize,
    is_joined: bool,
    letters: &mut Vec<CipherLetter>,
) {
    let first = letters.len();
    let mut depth = 0;
    for (c, offset) in terminal::between(text).flat_map(text::chars).zip(0..u16::MAX) {
        let index = letters.len() - first;
        match (alphabet.place(c), letters[first..].last_mut()) {
            (Some(_), _) if index == most => return,
            (Some(place), _) => {
                letters.push(CipherLetter {
                    place: place.index,
                    depth,
                    ends_word: false,
                    index: index as u16,
                    offset,
                    is_mirrored: false,
                });
                depth = (depth + 1).min(3);
            }
            // A letter outside the alphabet, such as one with an accent, does not end its word.
            (None, Some(last)) if !is_joined && depth > 0 && !c.is_alphabetic() => {
                last.ends_word = true;
                depth = 0;
            }
            (None, _) => {}
        }
    }
    if let Some(last) = letters[first..].last_mut() {
        last.ends_word = true;
    }
}

/// Adds `row` to `sums`, lane by lane and saturating. The compiler makes vector code of this, since
/// `sums` is a copy that cannot overlap the row.
#[inline(always)]
pub fn add_row(mut sums: [u16; 32], row: &[u8; 32]) -> [u16; 32] {
    for lane in 0..32 {
        sums[lane] = sums[lane].saturating_add(row[lane].into());
    }
    sums
}

/// The saturating sum of `rows`, lane by lane.
#[inline(always)]
pub fn add_up<'r>(rows: impl Iterator<Item = &'r [u8; 32]>) -> [u16; 32] {
    let mut sums = [0; 32];
    for row in rows {
        sums = add_row(sums, row);
    }
    sums
}

/// Rows that each hold the costs of an alphabet's letters twice over. There are [`MOST_LETTERS`]
/// spare bytes before the first row and after the last, so that a whole vector can be read from any
/// place.
pub struct Rows {
    costs: Vec<u8>,
    /// The length of a row, which is twice the number of letters.
    stride: usize,
}

impl Rows {
    /// Builds `rows` rows for `count` letters. `row_of(row)(letter)` gives each cost.
    fn new<F: Fn(usize) -> u8>(count: usize, rows: usize, row_of: impl Fn(usize) -> F) -> Self {
        Self::filled(count, rows, |row, costs| {
            let cost_of = row_of(row);
            costs.iter_mut().enumerate().for_each(|(letter, cost)| *cost = cost_of(letter));
        })
    }

    /// Builds `rows` rows for `count` letters. `fill` gets each row's number, and writes its costs.
    fn filled(count: usize, rows: usize, mut fill: impl FnMut(usize, &mut [u8])) -> Self {
        let stride = 2 * count;
        let mut costs = vec![0; rows * stride + 2 * MOST_LETTERS];
        for (row, twice) in costs[MOST_LETTERS..].chunks_exact_mut(stride).take(rows).enumerate() {
            fill(row, &mut twice[..count]);
            twice.copy_within(..count, count);
        }
        Self { costs, stride }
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

    /// The costs in `row` of 32 letters going backwards, starting `skipped` places before `last`.
    #[inline(always)]
    pub fn mirrored(&self, row: usize, last: usize, skipped: usize) -> [u8; 32] {
        let upto = &self.costs[..=MOST_LETTERS + row * self.stride + last - skipped];
        let mut lanes = *upto.last_chunk().unwrap_or(&[0; 32]);
        lanes.reverse();
        lanes
    }
}

/// How a model spells one letter of the alphabet.
#[derive(Clone, Copy)]
struct Spelled {
    symbol: u8,
    /// The cost of the letter's accent, or a high cost if the model does not know the letter.
    extra: u8,
}

/// One model's costs of the letters of one alphabet, in eighths of a bit.
pub struct Spelling {
    model: Model,
    /// The model's spelling of each letter of the alphabet.
    letters: Vec<Spelled>,
    /// The number of letters in the alphabet.
    pub count: usize,
    /// The costs by letter pairs. A row `r` under `count` is for a letter that lies `r` places
    /// after the letter before it. Row `count` is for a word's first letter, and the last row has
    /// the cost of ending a word after each letter.
    pub pairs: Rows,
    /// The costs of letters without context. The four rows are for a letter inside a word, at the
    /// start of a word, at the end of a word, and as a whole word.
    pub singles: Rows,
    /// What [`Spelling::sequences`] gives for text with gaps, and for text without.
    sequences: [OnceLock<[Rows; 2]>; 2],
}

impl Spelling {
    pub fn new(alphabet: &Alphabet, model: &Model) -> Self {
        let spell = |&c: &char| match model.letter(c) {
            Some(letter) => Spelled { symbol: letter.symbol, extra: letter.extra },
            None => Spelled { symbol: 1, extra: 128 },
        };
        let letters: Vec<_> = alphabet.symbols().iter().map(spell).collect();
        let count = alphabet.len();
        let spelled = &letters;
        let after = |before: u8, letter: usize| {
            model.pair(before, spelled[letter].symbol).saturating_add(spelled[letter].extra)
        };
        let ending = |letter: usize| model.pair(spelled[letter].symbol, BOUNDARY);
        let pairs = Rows::new(count, count + 2, |row| {
            move |letter| match row.checked_sub(count) {
                None => after(spelled[(letter + count - row) % count].symbol, letter),
                Some(0) => after(BOUNDARY, letter),
                Some(_) => ending(letter),
            }
        });
        let singles = Rows::new(count, 4, |row| {
            let starts_word = row % 2 == 1;
            let ends_word = row >= 2;
            move |letter| {
                let cost = if starts_word {
                    after(BOUNDARY, letter)
                } else {
                    model.single(spelled[letter].symbol).saturating_add(spelled[letter].extra)
                };
                cost.saturating_add(if ends_word { ending(letter) } else { 0 })
            }
        });
        Self { model: model.clone(), letters, count, pairs, singles, sequences: Default::default() }
    }

    /// The costs by longer sequences, in text without gaps if `is_joined`. They are built on first
    /// use.
    ///
    /// The first rows have the cost of a letter after a context of three letters. The second rows
    /// have the cost of ending a word after a letter, which itself follows a context of two.
    ///
    /// A row's number is its context in base `count + 2`, with the oldest letter first. The digits
    /// under `count` are letters, `count` is a word's edge, and `count + 1` is a letter that is not
    /// known.
    pub fn sequences(&self, is_joined: bool) -> &[Rows; 2] {
        self.sequences[usize::from(is_joined)].get_or_init(|| {
            let count = self.count;
            let base = count + 2;
            let grams = if is_joined { self.model.joined() } else { self.model.spaced() };
            let mut endings = Vec::with_capacity(base.pow(3));
            let is_own_symbol =
                |(own, symbol): (&Spelled, u8)| own.symbol == symbol && own.extra == 0;
            let is_in_order = self.letters.iter().zip(1..).all(is_own_symbol);
            let letter_rows = Rows::filled(count, base.pow(3), |number, row| {
                let context = [number / base / base, number / base % base, number % base];
                let costs = self.costs_after(&grams, context);
                endings.push(costs[usize::from(BOUNDARY)]);
                if is_in_order {
                    return row.copy_from_slice(&costs[1..=count]);
                }
                for (cost, &Spelled { symbol, extra }) in row.iter_mut().zip(&self.letters) {
                    *cost = costs[usize::from(symbol) % MAX_SYMBOLS].saturating_add(extra);
                }
            });
            let endings = &endings;
            [
                letter_rows,
                Rows::new(count, base.pow(2), |row| move |letter| endings[row * base + letter]),
            ]
        })
    }

    /// The cost of each of the model's symbols after a `context`, which is three digits of a row's number.
    #[inline]
    fn costs_after(&self, grams: &Grams, context: [usize; 3]) -> [u8; MAX_SYMBOLS] {
        let symbols =
            context.map(|digit| self.letters.get(digit).map_or(BOUNDARY, |own| own.symbol));
        let known = context.iter().rev().take_while(|&&digit| digit < self.count).count();
        let is_cut_off = context.iter().rev().nth(known).is_some_and(|&before| before > self.count);
        let mut costs = [0; MAX_SYMBOLS];
        if !is_cut_off {
            grams.after(&symbols[3 - known..], &mut costs);
            return costs;
        }
        // If an unknown letter cuts the context off, only pairs or single letters can be used.
        for (cost, next) in costs[..=grams.letters].iter_mut().zip(0..) {
            *cost = if known == 0 {
                self.model.single(next)
            } else {
                self.model.pair(symbols[2], next)
            };
        }
        costs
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
                let row = at / count;
                let place = at % count;
                let first = lane / 32 * 32;
                let cost = |letter: usize| costs[row * count + letter % count];
                assert_eq!(rows.lanes(row, place + first)[lane % 32], cost(place + lane));
                let mirrored = rows.mirrored(row, place + count, first);
                assert_eq!(mirrored[lane % 32], cost(place + count - lane));
            }
        }
    }
}
