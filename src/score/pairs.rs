//! The first and cheapest scores: by letter pairs, for every shift at once.
//!
//! Each pair of symbols has a *row* that holds the pair's cost under each shift, so the costs of a
//! text are the sum of its pairs' rows. Only the differences between costs mean anything.

use std::sync::OnceLock;

use crate::base::{Alphabet, BIT, Buffer, Eighths, Fine, HalfBits, bits, fine, text, weight};
use crate::kernel::{
    self, CodePage, Kernel, LANES, MAX_ROW_COST, PairCosts, PairTable, SAMPLE_ROWS,
};
use crate::model::{BOUNDARY, Model, NumberedModel, shape};
use crate::tuning::noise::{GAP_COST, noise_cost};
use crate::tuning::pairs::*;
use crate::tuning::shape::UNKNOWN_LETTER;

/// The most bytes that are handed to the kernel at a time, so that its sums fit 16 bits.
const BLOCK: usize = 2000;

/// The rows of all pairs, for one alphabet and its expected languages.
///
/// The symbols are those of the alphabet, and then three more:
///
/// - *gap*, for a character that is no letter;
/// - *foreign*, for a character outside the alphabet that may be a letter, or stand for one;
/// - *stray*, for a letter that only a kindred alphabet has, such as `ё` beside `ru32`.
///
/// Beside the shifts, each pair has a cost as "not language", and as "spaced letters". The latter
/// is text such as `M E E T`, of which pairs say nothing true.
pub struct PairRows {
    table: PairTable,
    /// The characters that have the stray symbol.
    strays: Vec<char>,
    /// The symbol of each character, if the alphabet and its strays lie within one [`CodePage`].
    page: Option<CodePage>,
    /// The symbol of each character of ASCII.
    ascii_symbols: [u8; 128],
    sample_rows: OnceLock<SampleRows>,
}

/// The rows once more, in the layout that the sample kernel reads.
struct SampleRows {
    room: Vec<u8>,
    /// The offset of the first row in `room`, which is such that no row lies across two cache
    /// lines.
    start: usize,
}

/// What the pairs of a text cost, in half bits.
#[derive(Default)]
pub struct Tally {
    /// The cost under each shift.
    pub totals: Vec<u32>,
    /// The cost as "not language", and the cost as spaced letters.
    pub others: [u32; 2],
    /// Working memory for the symbols of the text.
    symbols: Buffer,
}

/// The best shift of a tally, and what the leading readings gain over "not language".
pub struct Leaders {
    pub shift: u8,
    /// The gain of the best shift, and the gain of the second best.
    pub gains: [Fine; 2],
    /// The gain of reading the text as spaced letters.
    pub spaced_letters: Fine,
}

impl Tally {
    /// Finds the best two shifts. Returns `None` if the tally has no totals.
    #[inline]
    pub fn leaders(&self, kernel: Kernel) -> Option<Leaders> {
        if self.totals.is_empty() {
            return None;
        }
        let (best, second_total) = kernel.least_two(&self.totals);
        let [as_noise, as_spaced_letters] = self.others;
        let gain = |total: u32| fine(as_noise) - fine(total);
        let gains = [self.totals[best], second_total].map(gain);
        Some(Leaders { shift: best as u8, gains, spaced_letters: gain(as_spaced_letters) })
    }
}

/// The symbol of `c`: its place in `alphabet`, or else gap, foreign or stray.
fn symbol(alphabet: &Alphabet, strays: &[char], c: char) -> u8 {
    let gap = alphabet.len() as u8;
    match alphabet.place(c) {
        Some(place) => place.index,
        None if c.is_ascii() && alphabet.is_latin() => kernel::latin_symbol(c as u8),
        None => gap + u8::from(!c.is_ascii()) + u8::from(!c.is_ascii() && strays.contains(&c)),
    }
}

/// The cost of every pair of plaintext symbols in the language of `model`.
///
/// The result is a square, with a row for each first symbol and a column for each second symbol.
/// Each side of the square covers the alphabet, gap and foreign.
fn plaintext_costs_in(alphabet: &Alphabet, model: &Model) -> Vec<Eighths> {
    // A space stands for every gap.
    let chars: Vec<char> = alphabet.symbols().iter().copied().chain([' ']).collect();
    let foreign = chars.len();
    let side = foreign + 1;
    let spell = |c: char| match model.letter(text::lower(c)) {
        Some(letter) => (letter.symbol, i32::from(letter.extra)),
        None => (BOUNDARY, if c.is_alphabetic() { UNKNOWN_LETTER } else { 0 }),
    };
    let spelled: Vec<_> = chars.iter().map(|&c| spell(c)).collect();
    // Nothing is known of what comes before a foreign symbol, so its column stays zero.
    let mut costs = vec![0; side * side];
    for (b, &(symbol, extra)) in spelled.iter().enumerate() {
        // A shift of letters leaves case and marks alone, so only other alphabets pay for those.
        let shape_after = |before| {
            if alphabet.keeps_case() { 0 } else { shape::cost(Some(before), chars[b]) }
        };
        for (a, &(before, _)) in spelled.iter().enumerate() {
            let both_gaps = before == BOUNDARY && symbol == BOUNDARY;
            let pair = if both_gaps { 0 } else { model.pair(before, symbol).into() };
            costs[a * side + b] = pair + extra + shape_after(chars[a]);
        }
        let after_foreign = match symbol {
            BOUNDARY => 0,
            // Over A to Z a digit is foreign too. A letter after a digit is most often part of a
            // code, whose few letters recur, so such a letter must favour no shift.
            _ if alphabet.is_latin() => noise_cost(alphabet.len()),
            _ => model.single(symbol).into(),
        };
        costs[foreign * side + b] = after_foreign + extra + shape_after(' ');
    }
    costs
}

/// The square of [`plaintext_costs_in`], for an even mix of the languages of `models`.
fn plaintext_costs(alphabet: &Alphabet, models: &[NumberedModel]) -> Vec<Eighths> {
    let side = alphabet.len() + 2;
    let mut all: Vec<_> =
        models.iter().map(|own| plaintext_costs_in(alphabet, &own.model)).collect();
    if all.len() == 1 {
        return all.swap_remove(0);
    }
    let mean = |i: usize| all.iter().map(|costs| weight(-costs[i])).sum::<f32>() / all.len() as f32;
    (0..side * side).map(|i| bits::cost(mean(i).into())).collect()
}

/// Builds the rows of all pairs of symbols.
///
/// The pairs that differ only by a shift have the same costs, in another order. So one *run* of
/// costs is stored for all of them, twice over, and each pair's row starts at another place in the
/// run.
fn pair_table(alphabet: &Alphabet, models: &[NumberedModel]) -> PairTable {
    let len = alphabet.len();
    let gap = len;
    let foreign = len + 1;
    let stray = len + 2;
    let half_bits = |cost: Eighths| ((cost + BIT / 4) / (BIT / 2)).min(255) as HalfBits;
    let plaintext: Vec<_> = plaintext_costs(alphabet, models).into_iter().map(half_bits).collect();
    let random_letter = half_bits(noise_cost(len));
    let word_end = half_bits(GAP_COST);
    let rotated =
        |symbol: usize, steps: usize| if symbol < len { (symbol + steps) % len } else { symbol };

    let mut table = PairTable::zeroed();
    // A pair that gets no run has its row at offset 0, and so reads the zeros before the first run.
    let mut start = 4 * LANES;
    // Among the pairs that share a run, the one whose first letter is symbol 0 stands for all. A
    // pair without a letter needs a run only if it ends in a stray, which has a cost.
    let with_letters = (0..=stray).map(|b| (0, b)).chain((gap..=stray).map(|a| (a, 0)));
    for (a, b) in with_letters.chain((gap..=stray).map(|a| (a, stray))) {
        let mut run = [0; 128];
        let run = &mut run[..len];
        let extra = if b == stray { STRAY } else { 0 };
        let is_letterless = a >= len && b >= len;
        for (shift, cost) in run.iter_mut().enumerate() {
            // Apart from its extra cost, a stray counts as foreign.
            let [a, b] = [a, b].map(|symbol| rotated(symbol, len - shift).min(foreign));
            let as_plaintext = if is_letterless { 0 } else { plaintext[a * (foreign + 1) + b] };
            *cost = extra.saturating_add(as_plaintext);
        }
        // These are the costs as "not language", and as spaced letters, where no two letters touch.
        let others = match (a < len, b < len) {
            (true, true) => [random_letter, HalfBits::MAX],
            (false, true) => [random_letter, random_letter],
            _ => [if b == gap { word_end } else { 0 }, 0],
        };

        // Each cost is stored as its distance from the pair's least, so that the cap cuts off
        // little.
        let least = run.iter().chain(&others).fold(HalfBits::MAX, |least, &cost| least.min(cost));
        let relative = |cost: HalfBits| (cost - least).min(MAX_ROW_COST);
        for (stored, &cost) in
            table.costs[start..start + 2 * len].iter_mut().zip(run.iter().cycle())
        {
            *stored = relative(cost);
        }
        for steps in 0..len {
            let costs =
                PairCosts { row: (start + len - steps) as u16, others: others.map(relative) };
            table.set([rotated(a, steps) as u8, rotated(b, steps) as u8], costs);
        }
        start += 2 * len;
    }
    table
}

impl PairRows {
    /// The rows for an even mix of the languages of `models`. `strays` are the characters that only
    /// kindred alphabets have.
    pub fn new(alphabet: &Alphabet, strays: Vec<char>, models: &[NumberedModel]) -> Self {
        let table = pair_table(alphabet, models);
        let page = CodePage::of(alphabet.characters().chain(strays.iter().copied()), |c| {
            symbol(alphabet, &strays, c)
        });
        let ascii_symbols = std::array::from_fn(|c| symbol(alphabet, &strays, char::from(c as u8)));
        Self { table, strays, page, ascii_symbols, sample_rows: OnceLock::new() }
    }

    /// The rows as [`Kernel::sample`] takes them: 26 lanes for the shifts, one for "not language"
    /// and one for spaced letters. These rows make sense only if the alphabet is A to Z.
    pub fn sample_rows(&self) -> Option<&[u8; SAMPLE_ROWS]> {
        let SampleRows { room, start } = self.sample_rows.get_or_init(|| {
            let mut room = vec![0; SAMPLE_ROWS + LANES];
            let start = room.as_ptr().addr().wrapping_neg() % LANES;
            for (a, b) in (0..28).flat_map(|a| (0..28).map(move |b| (a, b))) {
                let row = &mut room[start + (a * 32 + b) * LANES..][..LANES];
                let costs = self.table.get([a as u8, b as u8]);
                row[..26].copy_from_slice(&self.table.costs[costs.row.into()..][..26]);
                row[26..28].copy_from_slice(&costs.others);
                row[28..].fill(MAX_ROW_COST);
                if a == b {
                    // A doubled symbol is free as "not language". Otherwise a long run of one
                    // letter would settle on the shift that turns the letter into `l`.
                    row[26] = 0;
                }
            }
            SampleRows { room, start }
        });
        room[*start..].first_chunk()
    }

    /// Appends the symbol of each character of `bytes` to `symbols`.
    fn push_symbols(&self, alphabet: &Alphabet, bytes: &[u8], symbols: &mut Buffer) {
        let mut count = 0;
        for (c, room) in text::chars(bytes).zip(symbols.room(bytes.len())) {
            let in_table = self.ascii_symbols.get(c as usize).copied();
            *room = in_table.unwrap_or_else(|| symbol(alphabet, &self.strays, c));
            count += 1;
        }
        symbols.advance(count);
    }

    /// Replaces `tally` with what the pairs of `bytes` cost. The text is read with a gap on each
    /// side.
    pub fn tally(&self, kernel: Kernel, alphabet: &Alphabet, bytes: &[u8], tally: &mut Tally) {
        let Tally { totals, others, symbols } = tally;
        let gap = alphabet.len() as u8;
        totals.clear();
        totals.resize(alphabet.len().next_multiple_of(LANES), 0);
        *others = [0; 2];
        symbols.truncate(0);
        symbols.push(&[gap]);
        let mut rest = bytes;
        while !rest.is_empty() {
            let (block, later) = rest.split_at(text::safe_cut(rest, BLOCK.min(rest.len())));
            rest = later;
            match &self.page {
                Some(page) => kernel.symbols(page, gap, block, symbols),
                None => self.push_symbols(alphabet, block, symbols),
            }
            if rest.is_empty() {
                // A pair of gaps costs nothing, so gaps can fill up the last eight pairs.
                symbols.push(&[gap; 8]);
            }
            // The kernel takes eight pairs at a time, and any pairs left over wait for the next
            // block.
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
