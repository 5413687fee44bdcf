//! A table of letter sequences, laid out so that all rotations of a sequence share one row.
//!
//! A row is named by the steps from letter to letter, which no rotation changes, and holds a cost
//! for each letter that the last step could start from. Row 0 is for a word's first letter.

/// Unused bytes on each side of a table, so that a vector can be loaded across any row's edge.
const MARGIN: usize = 64;

/// The cost of each symbol after the `order - 1` symbols before it.
#[derive(Clone, Copy)]
pub struct Grams<'a> {
    pub costs: &'a [u8],
    /// The number of letters, which is one less than that of symbols.
    pub letters: usize,
    pub order: u8,
}

/// The step from one letter to the next: one more than how far on it is.
#[inline(always)]
pub fn step(from: u8, to: u8, letters: usize) -> usize {
    let far = usize::from(to).wrapping_sub(from.into());
    far.min(far.wrapping_add(letters)) + 1
}

/// The length of a table.
pub fn table_len(symbols: usize, order: u8) -> usize {
    (symbols.pow(u32::from(order) - 1) + 1) * (symbols - 1) + 2 * MARGIN
}

impl Grams<'_> {
    /// Calls `each` for every letter of `word` and for its end, with where the row starts and
    /// which of its costs applies.
    #[inline(always)]
    pub fn walk(&self, word: &[u8], mut each: impl FnMut(usize, usize)) {
        let Some((&first, rest)) = word.split_first() else { return };
        each(MARGIN, usize::from(first - 1));
        let symbols = self.letters + 1;
        let older_weight = if self.order == 4 { symbols * symbols } else { 0 };
        // Steps across a word's edge are zero.
        let row = |older, newer, step| {
            MARGIN + (1 + older * older_weight + newer * symbols + step) * self.letters
        };
        let (mut older, mut newer, mut from) = (0, 0, first);
        for &to in rest {
            let step = step(from, to, self.letters);
            each(row(older, newer, step), usize::from(from - 1));
            (older, newer, from) = (newer, step, to);
        }
        each(row(older, newer, 0), usize::from(from - 1));
    }

    /// The cost of each symbol after the last letters of a word, which are all of it if under three.
    pub fn after(&self, context: &[u8]) -> impl Fn(u8) -> u8 + use<'_> {
        // The row for the word's end comes just before those for its steps.
        let (mut end, from) = ((MARGIN, 0), context.last().copied());
        self.walk(context, |row, place| end = (row, place));
        move |symbol| match (from, symbol) {
            (None, _) => self.costs[MARGIN + usize::from(symbol.max(1) - 1)],
            (_, BOUNDARY) => self.costs[end.0 + end.1],
            (Some(from), _) => {
                self.costs[end.0 + step(from, symbol, self.letters) * self.letters + end.1]
            }
        }
    }

    /// The cost of one word, its end included.
    #[inline]
    pub fn word(&self, word: &[u8]) -> i32 {
        let mut total = 0;
        self.walk(word, |row, place| total += i32::from(self.costs[row + place]));
        total
    }
}

/// Lays out `plain`, whose index is a sequence of `order` symbols read as a number, with the
/// context padded by boundaries.
pub fn arrange(plain: &[u8], symbols: usize, order: u8) -> Vec<u8> {
    let letters = symbols - 1;
    let mut table = vec![0; MARGIN];
    table.extend(&plain[1..symbols]);
    for row in 0..symbols.pow(u32::from(order) - 1) {
        let (older, newer, step) =
            (row / symbols / symbols, row / symbols % symbols, row % symbols);
        let along = |symbol: usize, step: usize, far: usize| match (symbol, step) {
            (0, _) | (_, 0) => usize::from(BOUNDARY),
            _ => (symbol - 1 + far) % letters + 1,
        };
        table.extend((1..symbols).map(|from| {
            let before = along(from, newer, symbols - newer);
            let sequence = [
                along(before, older, symbols - older),
                before,
                from,
                along(from, step, step.max(1) - 1),
            ];
            plain[sequence.iter().fold(0, |index, symbol| index * symbols + symbol)]
        }));
    }
    table.resize(table_len(symbols, order), 0);
    table
}

/// The symbol that stands before and after every word. Letters are numbered from 1.
pub const BOUNDARY: u8 = 0;

/// A lower-case letter that a model knows. Rare accented letters share the symbol of their base
/// letter, and pay `extra` for the accent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    pub char: char,
    pub symbol: u8,
    pub extra: u8,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arranged_table_gives_the_costs_of_the_plain_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for (symbols, order) in [(3, 3), (7, 4), (27, 3), (27, 4)] {
            let plain: Vec<u8> = (0..usize::pow(symbols, order)).map(|_| random.u8(..)).collect();
            let costs = arrange(&plain, symbols, order as u8);
            let grams = Grams { costs: &costs, letters: symbols - 1, order: order as u8 };
            for _ in 0..200 {
                let word: Vec<u8> =
                    (0..random.usize(1..9)).map(|_| random.u8(1..symbols as u8)).collect();
                let mut index = 0;
                let expected = word.iter().chain(&[BOUNDARY]).map(|&symbol| {
                    index = (index * symbols + usize::from(symbol)) % plain.len();
                    i32::from(plain[index])
                });
                assert_eq!(grams.word(&word), expected.sum::<i32>(), "{word:?}");
                let each = (0..=word.len()).map(|at| {
                    grams.after(&word[at.saturating_sub(3)..at])(
                        word.get(at).copied().unwrap_or(BOUNDARY),
                    )
                });
                assert_eq!(grams.word(&word), each.map(i32::from).sum::<i32>(), "{word:?}");
            }
        }
    }
}
