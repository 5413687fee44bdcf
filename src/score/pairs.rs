//! The first scores: letter pairs, for every shift at once.

use std::sync::OnceLock;

use crate::base::{Alphabet, BIT, Buffer, Eighths, Fine, HalfBits, bits, fine, text, weight};
use crate::kernel::{self, Kernel, LANES, MAX_ROW_COST, Page, PairCosts, PairTable, SAMPLE_ROWS};
use crate::model::{BOUNDARY, Model, shape};
use crate::tuning::noise::{GAP_COST, noise_cost};
use crate::tuning::pairs::*;
use crate::tuning::shape::UNKNOWN_LETTER;

/// Bytes handed to the kernel at a time, whose sums must fit 16 bits.
const BLOCK: usize = 2000;

/// A family's costs of pairs.
///
/// Its symbols are the alphabet's, then "gap" for what is no letter, "foreign" for what may be one,
/// and "stray". Beside the shifts it scores "not language", and "spaced letters": text such as
/// `M E E T`, on which pairs say nothing true.
pub struct PairRows {
    table: PairTable,
    strays: Vec<char>,
    /// The symbol of each character, if the alphabet lies on one page.
    page: Option<Page>,
    /// The same rows for a sample, from the given offset on. There none lies across two cache lines.
    sample_rows: OnceLock<(Vec<u8>, usize)>,
}

/// The cost of a text, in half bits.
#[derive(Default)]
pub struct Tally {
    /// For each shift.
    pub totals: Vec<u32>,
    /// As "not language", and as spaced letters.
    pub others: [u32; 2],
    symbols: Buffer,
}

/// What the best two shifts of a tally gain over "not language".
pub struct Leaders {
    pub shift: u8,
    pub gains: [Fine; 2],
    pub spaced_letters: Fine,
}

impl Tally {
    /// `None` if it is empty.
    #[inline]
    pub fn leaders(&self, kernel: Kernel) -> Option<Leaders> {
        let (best, second) = (!self.totals.is_empty()).then(|| kernel.least_two(&self.totals))?;
        let gain = |total: u32| fine(self.others[0]) - fine(total);
        let gains = [self.totals[best], second].map(gain);
        Some(Leaders { shift: best as u8, gains, spaced_letters: gain(self.others[1]) })
    }
}

fn symbol(alphabet: &Alphabet, strays: &[char], c: char) -> u8 {
    let gap = alphabet.len() as u8;
    match alphabet.place(c) {
        Some(place) => place.index,
        None if c.is_ascii() && alphabet.is_latin() => kernel::latin_symbol(c as u8),
        None => gap + u8::from(!c.is_ascii()) + u8::from(!c.is_ascii() && strays.contains(&c)),
    }
}

/// The cost of every pair of plaintext symbols, with the family's languages mixed evenly.
fn plain_costs(alphabet: &Alphabet, models: &[(u8, Model)]) -> Vec<Eighths> {
    let chars: Vec<char> = alphabet.symbols().iter().copied().chain([' ']).collect();
    let side = chars.len() + 1;
    let costs_in = |model: &Model| {
        let spell = |c: char| match model.letter(text::lower(c)) {
            Some(letter) => (letter.symbol, i32::from(letter.extra)),
            None => (BOUNDARY, if c.is_alphabetic() { UNKNOWN_LETTER } else { 0 }),
        };
        let spelled: Vec<_> = chars.iter().map(|&c| spell(c)).collect();
        // Nothing is known of what comes before a foreign byte, so all pay the same for one.
        let mut costs = vec![0; side * side];
        for (b, &(symbol, extra)) in spelled.iter().enumerate() {
            let shape = |before| {
                if alphabet.keeps_case() { 0 } else { shape::cost(Some(before), chars[b]) }
            };
            for (a, &(before, _)) in spelled.iter().enumerate() {
                let both_gaps = before == BOUNDARY && symbol == BOUNDARY;
                let pair = if both_gaps { 0 } else { model.pair(before, symbol).into() };
                costs[a * side + b] = pair + extra + shape(chars[a]);
            }
            let single = match symbol {
                BOUNDARY => 0,
                // After a digit it is most often part of a code, whose few letters recur.
                _ if alphabet.is_latin() => noise_cost(alphabet.len()),
                _ => model.single(symbol).into(),
            };
            costs[chars.len() * side + b] = single + extra + shape(' ');
        }
        costs
    };
    let mut all: Vec<_> = models.iter().map(|(_, model)| costs_in(model)).collect();
    if all.len() == 1 {
        return all.swap_remove(0);
    }
    let mean = |i: usize| all.iter().map(|costs| weight(-costs[i])).sum::<f32>() / all.len() as f32;
    (0..side * side).map(|i| bits::cost(mean(i).into())).collect()
}

impl PairRows {
    pub fn new(alphabet: &Alphabet, strays: Vec<char>, models: &[(u8, Model)]) -> Self {
        let len = alphabet.len();
        let (gap, foreign, stray) = (len, len + 1, len + 2);
        let half_bits = |cost: Eighths| ((cost + BIT / 4) / (BIT / 2)).min(255) as HalfBits;
        let plain: Vec<_> = plain_costs(alphabet, models).into_iter().map(half_bits).collect();
        let (letter, word_end) = (half_bits(noise_cost(len)), half_bits(GAP_COST));
        let on =
            |symbol: usize, far: usize| if symbol < len { (symbol + far) % len } else { symbol };

        // One pair stands for all its shifts. The zeros before the first run are for the pairs that
        // have no letter.
        let (mut table, mut start) = (PairTable::zeroed(), 4 * LANES);
        let of_letters = (0..=stray).map(|b| (0, b)).chain((gap..=stray).map(|a| (a, 0)));
        for (a, b) in of_letters.chain((gap..=stray).map(|a| (a, stray))) {
            let (mut run, extra) = ([0; 128], if b == stray { STRAY } else { 0 });
            let is_letterless = a >= len && b >= len;
            for (shift, cost) in run[..len].iter_mut().enumerate() {
                let [a, b] = [a, b].map(|symbol| on(symbol, len - shift).min(foreign));
                *cost = extra.saturating_add(if is_letterless {
                    0
                } else {
                    plain[a * (foreign + 1) + b]
                });
            }
            let others = match (a < len, b < len) {
                (true, true) => [letter, HalfBits::MAX],
                (false, true) => [letter, letter],
                _ => [if b == gap { word_end } else { 0 }, 0],
            };
            let least = run[..len]
                .iter()
                .chain(&others)
                .fold(HalfBits::MAX, |least, &cost| least.min(cost));
            let relative = |cost: HalfBits| (cost - least).min(MAX_ROW_COST);
            for (cost, &own) in
                table.costs[start..start + 2 * len].iter_mut().zip(run[..len].iter().cycle())
            {
                *cost = relative(own);
            }
            for far in 0..len {
                let costs =
                    PairCosts { row: (start + len - far) as u16, others: others.map(relative) };
                table.set([on(a, far) as u8, on(b, far) as u8], costs);
            }
            start += 2 * len;
        }
        let page = Page::of(alphabet.characters().chain(strays.iter().copied()), |c| {
            symbol(alphabet, &strays, c)
        });
        Self { table, strays, page, sample_rows: OnceLock::new() }
    }

    /// The rows as the sample kernel takes them. They mean something to it only over A to Z.
    pub fn sample_rows(&self) -> Option<&[u8; SAMPLE_ROWS]> {
        let (room, start) = self.sample_rows.get_or_init(|| {
            let mut room = vec![0; SAMPLE_ROWS + LANES];
            let start = room.as_ptr().addr().wrapping_neg() % LANES;
            for (a, b) in (0..28).flat_map(|a| (0..28).map(move |b| (a, b))) {
                let (row, costs) = (
                    &mut room[start + (a * 32 + b) * LANES..][..LANES],
                    self.table.get([a as u8, b as u8]),
                );
                row[..26].copy_from_slice(&self.table.costs[costs.row.into()..][..26]);
                row[26..28].copy_from_slice(&costs.others);
                row[28..].fill(MAX_ROW_COST);
                if a == b {
                    // Or a row of one letter would settle on the shift that makes it `l`.
                    row[26] = 0;
                }
            }
            (room, start)
        });
        room[*start..].first_chunk()
    }

    /// What the stray letters in `bytes` cost.
    pub fn stray_cost(&self, bytes: &[u8]) -> Fine {
        let count = |stray: &char| {
            let mut room = [0; 4];
            let stray = stray.encode_utf8(&mut room).as_bytes();
            memchr::memchr_iter(stray[stray.len() - 1], bytes)
                .filter(|&at| bytes[..=at].ends_with(stray))
                .count()
        };
        self.strays.iter().filter(|stray| stray.is_lowercase()).map(count).sum::<usize>() as Fine
            * fine(STRAY)
    }

    /// Works out what `bytes` cost.
    pub fn tally(&self, kernel: Kernel, alphabet: &Alphabet, bytes: &[u8], tally: &mut Tally) {
        let (Tally { totals, others, symbols }, gap) = (tally, alphabet.len() as u8);
        totals.clear();
        totals.resize(alphabet.len().next_multiple_of(LANES), 0);
        *others = [0; 2];
        symbols.truncate(0);
        symbols.push(&[gap]);
        let mut rest = bytes;
        while !rest.is_empty() {
            let block;
            (block, rest) = rest.split_at(text::safe_cut(rest, BLOCK.min(rest.len())));
            match &self.page {
                Some(page) => kernel.symbols(page, gap, block, symbols),
                None => text::chars(block)
                    .for_each(|c| symbols.push(&[symbol(alphabet, &self.strays, c)])),
            }
            if rest.is_empty() {
                symbols.push(&[gap; 8]);
            }
            // The kernel takes eight pairs at a time, and the rest wait for the next block.
            let taken = (symbols.len() - 1) / 8 * 8;
            kernel.tally_pairs(&self.table, &symbols[..=taken], totals, others);
            if !rest.is_empty() {
                let left = symbols.len() - taken;
                symbols.copy_within(taken.., 0);
                symbols.truncate(left);
            }
        }
        totals.truncate(alphabet.len());
    }
}
