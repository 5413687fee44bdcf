//! A table of letter sequences, laid out so that all rotations of a sequence share one row.
//!
//! The *steps* from letter to letter, which no rotation changes, choose a sequence's row. The row
//! holds a cost for each letter that the last step could start from. Row 0 is for a word's first
//! letter.

/// The number of unused bytes on each side of a table, so that a vector can be loaded across any
/// row's edge.
const MARGIN: usize = 64;

/// The cost of each symbol after the `order - 1` symbols before it.
#[derive(Clone, Copy)]
pub struct Grams<'a> {
    /// The rows, with a margin on each side.
    pub costs: &'a [u8],
    /// The number of letters, which is also the length of a row. The boundary is one symbol more.
    pub letters: usize,
    /// The length of the sequences: 3 or 4.
    pub order: u8,
}

/// The step from one letter to the next: one more than how far `to` lies after `from`, around an
/// alphabet of `letters`. That leaves step 0 to stand for a word's edge.
#[inline(always)]
pub fn step(from: u8, to: u8, letters: usize) -> usize {
    let distance = usize::from(to).wrapping_sub(from.into());
    distance.min(distance.wrapping_add(letters)) + 1
}

/// The number of bytes in a table, its margins included.
pub fn table_len(symbols: usize, order: u8) -> usize {
    (symbols.pow(u32::from(order) - 1) + 1) * (symbols - 1) + 2 * MARGIN
}

impl Grams<'_> {
    /// Calls `each` for every letter of `word`, and then for the word's end. `each` gets the offset
    /// of a row in `costs`, and the column of that row that holds the cost.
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
        // `older` and `newer` are the two steps that led to the letter `from`.
        let mut older = 0;
        let mut newer = 0;
        let mut from = first;
        for &to in rest {
            let step = step(from, to, self.letters);
            each(row(older, newer, step), usize::from(from - 1));
            older = newer;
            newer = step;
            from = to;
        }
        each(row(older, newer, 0), usize::from(from - 1));
    }

    /// Writes the cost of each symbol after `context` to that symbol's place in `costs`. The context
    /// is the last three letters of the word so far, or all its letters if there are fewer.
    pub fn after(&self, context: &[u8], costs: &mut [u8]) {
        let costs = &mut costs[..=self.letters];
        let Some(&from) = context.last() else {
            costs[1..].copy_from_slice(&self.costs[MARGIN..][..self.letters]);
            costs[usize::from(BOUNDARY)] = costs[1];
            return;
        };
        // The walk stops at the row for a word that ends here, which is the row of step 0. The rows
        // of the other steps follow that row, and step 1 leads to the same letter again.
        let mut ending = MARGIN;
        self.walk(context, |row, column| ending = row + column);
        costs[usize::from(BOUNDARY)] = self.costs[ending];
        let (before, from_on) = costs[1..].split_at_mut(usize::from(from - 1));
        let mut at = ending;
        for part in [from_on, before] {
            for cost in part {
                at += self.letters;
                *cost = self.costs[at];
            }
        }
    }

    /// The cost of one word, its end included.
    #[inline]
    pub fn word(&self, word: &[u8]) -> i32 {
        let mut total = 0;
        self.walk(word, |row, column| total += i32::from(self.costs[row + column]));
        total
    }
}

/// Lays out the costs in `plain` as the rows of [`Grams`].
///
/// The index of `plain` is a sequence of `order` symbols, read as a number in base `symbols`. Near
/// the start of a word, the sequence is padded with boundaries.
pub fn arrange(plain: &[u8], symbols: usize, order: u8) -> Vec<u8> {
    let letters = symbols - 1;
    let mut table = vec![0; MARGIN];
    table.extend(&plain[1..symbols]);
    for row in 0..symbols.pow(u32::from(order) - 1) {
        let older = row / symbols / symbols;
        let newer = row / symbols % symbols;
        let step = row % symbols;
        // The letter `distance` places after `symbol`, or the boundary if `step` crosses a word's
        // edge. A distance of `symbols - step` undoes a step.
        let along = |symbol: usize, step: usize, distance: usize| match (symbol, step) {
            (0, _) | (_, 0) => usize::from(BOUNDARY),
            _ => (symbol - 1 + distance) % letters + 1,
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
    /// The cost of the accent, in eighths of a bit. A base letter has 0.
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
                    let mut costs = vec![0; symbols];
                    grams.after(&word[at.saturating_sub(3)..at], &mut costs);
                    costs[usize::from(word.get(at).copied().unwrap_or(BOUNDARY))]
                });
                assert_eq!(grams.word(&word), each.map(i32::from).sum::<i32>(), "{word:?}");
            }
        }
    }
}
