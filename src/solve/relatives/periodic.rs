//! Vigenere's and Beaufort's ciphers. Beaufort's is Vigenere's on the mirrored alphabet.
//!
//! Single letters rank the periods. For the likeliest, a beam search then picks the key a letter at a
//! time by sequences of four, and the best few keys are read as words.

use fearless_simd::Simd;

use super::scale::{Parts, Scale};
use crate::base::bits::{BIT, Eighths, cost};
use crate::cipher::{LONGEST_KEY, Recipe, Rule};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::score::spelling::{Letter, MOST_LETTERS, Rows};
use crate::solve::menu::Script;

/// With fewer letters than this for each of the key, some key spells almost anything.
const FEWEST_FOR_EACH: usize = 3;
/// Where the cipher is not known either, a key must pay for that too, which takes this many more.
const FEWEST_SPARE: usize = 12;
/// The letters that a beam reads for each of the key. More would change nothing.
const ENOUGH_FOR_EACH: usize = 24;
/// The periods that are searched, each with a narrow beam first, and how close to the best they are.
const MOST_PERIODS: usize = 6;
const CLOSE_PERIOD: Eighths = 24 * BIT;
/// The widths of the beam. A wide one is used only where a narrow one has found something.
const WIDTHS: [usize; 2] = [12, 160];
/// That is, a key that is no further behind noise than this for each letter.
const FAINT: i64 = BIT as i64;
/// A key that is this far behind the best leaves the beam.
const BEAM: Eighths = 20 * BIT;
/// The most keys of a beam that are scored in full.
const MOST_RESCORED: usize = 64;
/// The most keys of one search that are read as words, and how close to the best they are.
const MOST_KEYS: usize = 10;
const CLOSE_KEY: Eighths = 12 * BIT;

/// The letters of a message in one language, as one of the two ciphers has them.
pub struct Stream<'a> {
    pub script: &'a Script,
    pub cipher: Cipher,
    pub letters: Vec<Letter>,
    pub is_joined: bool,
}

/// What to add to the letters of each column to get the plaintext, and what that costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Guess {
    cost: Eighths,
    lanes: [u8; LONGEST_KEY],
}

/// Most alphabets fit this many lanes, which is half the work of [`MOST_LETTERS`].
const FEW_LANES: usize = 32;

#[inline(always)]
fn add<const N: usize>(costs: &mut [u16; N], rows: &Rows, row: usize, letter: Letter) {
    for (costs, first) in costs.as_chunks_mut::<32>().0.iter_mut().zip((0..).step_by(32)) {
        let lanes = rows.lanes(row, usize::from(letter.place) + first);
        costs.iter_mut().zip(lanes).for_each(|(sum, &cost)| *sum = sum.saturating_add(cost.into()));
    }
}

/// No costs yet. The lanes past the `count` letters are as high as can be, and stay so.
#[inline(always)]
fn no_costs<const N: usize>(count: usize) -> [u16; N] {
    std::array::from_fn(|lane| if lane < count { 0 } else { u16::MAX })
}

#[inline(always)]
fn least<const N: usize>(costs: &[u16; N]) -> Eighths {
    costs.iter().copied().fold(u16::MAX, u16::min).into()
}

impl Stream<'_> {
    fn count(&self) -> usize {
        self.script.spelling.count
    }

    /// What single letters gain over noise if each column of `period` has its best shift.
    #[inline(always)]
    fn promise<const N: usize>(&self, period: usize) -> Eighths {
        let (mut column, mut ends, count) = (0, 0, self.count());
        let mut columns = [no_costs::<N>(count); LONGEST_KEY];
        for &letter in &self.letters {
            column = if letter.index == 0 || column + 1 == period { 0 } else { column + 1 };
            let row = usize::from(letter.depth == 0) + 2 * usize::from(letter.ends_word);
            add(&mut columns[column], &self.script.spelling.singles, row, letter);
            ends += Eighths::from(letter.ends_word);
        }
        let best: Eighths = columns[..period].iter().map(least).sum();
        // The best shift of a column stands for several that are nearly as good.
        let even = cost(1.0 / count as f64);
        self.letters.len() as Eighths * even + ends * (2 * BIT + BIT / 4)
            - best
            - period as Eighths * (even - BIT)
    }

    /// The rows of letter `i` under `guess`, of which the `known` columns before its own are set.
    #[inline(always)]
    fn context(&self, i: usize, lane_of: impl Fn(usize) -> u8, known: usize) -> [usize; 2] {
        let (count, depth) = (self.count(), usize::from(self.letters[i].depth));
        let before = |far: usize| match () {
            () if far > depth => count,
            () if far > known => count + 1,
            () => {
                let sum = usize::from(self.letters[i - far].place + lane_of(far));
                sum.min(sum.wrapping_sub(count))
            }
        };
        let last_two = before(2) * (count + 2) + before(1);
        [before(3) * (count + 2) * (count + 2) + last_two, last_two]
    }

    /// The best keys of `period` letters, the likeliest first.
    #[inline(always)]
    fn beam<const N: usize>(&self, period: usize, width: usize) -> Vec<Guess> {
        let ([next, end], none) =
            (self.script.spelling.sequences(self.is_joined), no_costs::<N>(self.count()));
        let letters = &self.letters[..self.letters.len().min(ENOUGH_FOR_EACH * period)];
        let mut columns = vec![Vec::new(); period];
        letters
            .iter()
            .enumerate()
            .for_each(|(i, letter)| columns[usize::from(letter.index) % period].push(i));
        let (mut beam, mut all, mut close) =
            (vec![Guess { cost: 0, lanes: [0; LONGEST_KEY] }], Vec::new(), Vec::new());
        for (column, members) in columns.iter().enumerate() {
            let mut best = Eighths::MAX;
            all.clear();
            for guess in &beam {
                let mut costs = none;
                for &i in members {
                    let rows = self.context(i, |far| guess.lanes[column - far], column);
                    add(&mut costs, next, rows[0], letters[i]);
                    if letters[i].ends_word {
                        add(&mut costs, end, rows[1], letters[i]);
                    }
                }
                let own = guess.cost + least(&costs);
                best = best.min(own);
                all.push((own, costs));
            }
            close.clear();
            for ((guess, (_, costs)), number) in
                beam.iter().zip(&all).zip(0_u64..).filter(|entry| entry.0.1.0 < best + BEAM)
            {
                // Which lanes are close is hard to predict, so each is written either way.
                let (mut kept, start) = (0, close.len());
                close.resize(start + N, 0);
                for (&cost, lane) in costs[..self.count()].iter().zip(0..) {
                    let cost = guess.cost + Eighths::from(cost);
                    close[start + kept] = (cost as u64) << 32 | number << 8 | lane;
                    kept += usize::from(cost < best + BEAM);
                }
                close.truncate(start + kept);
            }
            if close.len() > width {
                close.select_nth_unstable(width);
            }
            let longer = |&entry: &u64| {
                let mut lanes = beam[(entry as u32 >> 8) as usize].lanes;
                lanes[column] = entry as u8;
                Guess { cost: (entry >> 32) as Eighths, lanes }
            };
            beam = close.iter().take(width).map(longer).collect();
        }
        // The first columns were scored without the last, which come before them in the text.
        beam.sort_unstable();
        beam.truncate(MOST_RESCORED);
        for guess in &mut beam {
            for (column, members) in columns.iter().enumerate().take(3) {
                let lane_of = |far: usize| guess.lanes[(column + 3 * period - far) % period];
                for &i in members.iter().filter(|&&i| usize::from(letters[i].depth) > column) {
                    let place = usize::from(letters[i].place + guess.lanes[column]);
                    let cost = |rows: [usize; 2]| {
                        let ending =
                            if letters[i].ends_word { end.lanes(rows[1], place)[0] } else { 0 };
                        Eighths::from(next.lanes(rows[0], place)[0]) + Eighths::from(ending)
                    };
                    guess.cost +=
                        cost(self.context(i, lane_of, 3)) - cost(self.context(i, lane_of, column));
                }
            }
        }
        beam.sort_unstable();
        beam
    }

    /// The rule of a guess, with the shortest key that gives the same.
    fn rule(&self, lanes: &[u8]) -> Rule {
        let repeats = |&len: &usize| lanes.chunks(len).all(|part| *part == lanes[..len]);
        let (len, count) =
            ((1..lanes.len()).find(repeats).unwrap_or(lanes.len()), self.count() as u8);
        let key = |&lane: &u8| {
            if self.cipher == Cipher::Beaufort { lane } else { (count - lane) % count }
        };
        Rule::new(
            self.cipher,
            self.script.family,
            &lanes[..len].iter().map(key).collect::<Vec<_>>(),
        )
    }

    /// Weighs the best keys of `period` letters. Returns how far the first is ahead of noise.
    fn search(
        &self,
        scale: &mut Scale,
        (outer, parts): (Recipe, &Parts),
        period: usize,
        width: usize,
    ) -> i64 {
        let beam = match self.count() {
            ..=FEW_LANES => {
                dispatch!(scale.setup.kernel, simd => self.beam::<FEW_LANES>(period, width), else self.beam::<FEW_LANES>(period, width))
            }
            _ => {
                dispatch!(scale.setup.kernel, simd => self.beam::<MOST_LETTERS>(period, width), else self.beam::<MOST_LETTERS>(period, width))
            }
        };
        let close = beam.iter().take_while(|guess| guess.cost < beam[0].cost + CLOSE_KEY);
        for (rank, guess) in close.take(MOST_KEYS).enumerate() {
            let (rule, lead) = (self.rule(&guess.lanes[..period]), scale.lead());
            if !scale.has(outer.with(rule)) {
                scale.add(outer, rule, parts);
            }
            // The others differ from the first in a letter or two, and are no less hopeless.
            if rank == 0 && scale.lead_of(outer.with(rule)) < lead.max(0) - i64::from(3 * CLOSE_KEY)
            {
                break;
            }
        }
        scale.lead_of(outer.with(self.rule(&beam[0].lanes[..period])))
    }
}

/// `streams` are of `parts`. A `thorough` search goes on after it has found a fluent plaintext.
pub fn propose(
    scale: &mut Scale,
    outer: Recipe,
    parts: &Parts,
    streams: &[Stream],
    thorough: bool,
) {
    let mut periods = Vec::new();
    for (number, stream) in streams.iter().enumerate() {
        let reach =
            stream.letters.iter().map(|letter| usize::from(letter.index) + 1).max().unwrap_or(0);
        let longest = match scale.menu.is_sure_of_cipher() {
            true => (stream.letters.len() / FEWEST_FOR_EACH).max(1),
            false => stream.letters.len().saturating_sub(FEWEST_SPARE) / FEWEST_FOR_EACH,
        };
        for period in 1..=longest.min(LONGEST_KEY).min(reach) {
            let promise = match stream.count() {
                ..=FEW_LANES => {
                    dispatch!(scale.setup.kernel, simd => stream.promise::<FEW_LANES>(period), else stream.promise::<FEW_LANES>(period))
                }
                _ => {
                    dispatch!(scale.setup.kernel, simd => stream.promise::<MOST_LETTERS>(period), else stream.promise::<MOST_LETTERS>(period))
                }
            };
            periods.push((-promise, period, number));
        }
    }
    periods.sort_unstable();
    let Some(&(least, ..)) = periods.first() else { return };
    // What a real key gains grows with the text, so a long one that promises nothing is noise.
    let longest = streams.iter().map(|stream| stream.letters.len()).max().unwrap_or(0);
    if longest >= 40 && least > CLOSE_PERIOD / 2 && !scale.menu.is_sure_of_cipher() {
        return;
    }
    periods.retain(|entry| entry.0 < least + CLOSE_PERIOD);
    periods.truncate(MOST_PERIODS);
    let mut leads = [0; MOST_PERIODS];
    for width in WIDTHS {
        for (place, &(_, period, number)) in periods.iter().enumerate() {
            if width > WIDTHS[0]
                && !scale.menu.is_sure_of_cipher()
                && leads[place] < -FAINT * longest as i64
            {
                continue;
            }
            leads[place] = streams[number].search(scale, (outer, parts), period, width);
            // A multiple of the period fits as well, and may have got one of its letters wrong.
            if scale.is_settled() && !thorough {
                for divisor in (2..period).filter(|divisor| period % divisor == 0) {
                    streams[number].search(scale, (outer, parts), divisor, WIDTHS[0]);
                }
                if width == WIDTHS[0] && longest < 12 * period {
                    streams[number].search(scale, (outer, parts), period, 4 * width);
                }
                return;
            }
        }
    }
}
