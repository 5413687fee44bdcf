//! The search for a key that gives each column of a text its own shift.
//!
//! Single letters rank the periods. For the likeliest, a beam search then picks the key a letter at a
//! time by sequences of four.

use std::borrow::Cow;

use super::kind::{Clues, Letters, Stage, shortest};
use crate::base::{BIT, Eighths, bits::among};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::{LONGEST_KEY, Rule};
use crate::score::spelling::{CipherLetter, MOST_LETTERS, Rows, add_row};
use crate::tuning::keywords::*;
use crate::tuning::noise::GAP_COST;

/// The most letters that are read.
pub const MOST_READ: usize = 16 * LONGEST_KEY;

type Keys = Vec<(Eighths, Rule)>;

/// What to add to the letters of each column to get the plaintext, and what that costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Guess {
    cost: Eighths,
    lanes: [u8; LONGEST_KEY],
}

/// Most alphabets fit this many lanes, which is half the work of [`MOST_LETTERS`].
const FEW_LANES: usize = 32;

#[inline(always)]
fn add<const N: usize>(
    costs: &mut [u16; N],
    (rows, count): (&Rows, usize),
    row: usize,
    letter: CipherLetter,
) {
    let place = usize::from(letter.place);
    for (costs, first) in costs.as_chunks_mut::<32>().0.iter_mut().zip((0..).step_by(32)) {
        let lanes = match letter.is_mirrored {
            true => &rows.mirrored(row, place + count, first),
            false => rows.lanes(row, place + first),
        };
        *costs = add_row(*costs, lanes);
    }
}

/// The place of `letter` under the shift of `lane`.
#[inline(always)]
fn shifted(letter: CipherLetter, lane: u8, count: usize) -> usize {
    let sum = usize::from(letter.place)
        + if letter.is_mirrored { count - usize::from(lane) } else { lane.into() };
    sum.min(sum.wrapping_sub(count))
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

/// Calls a method of [`Letters`] with as few lanes as its alphabet needs.
macro_rules! in_lanes {
    ($kernel:expr, $letters:ident.$method:ident($($argument:expr),*)) => {
        match $letters.spelling.count {
            ..=FEW_LANES => dispatch!($kernel, simd => $letters.$method::<FEW_LANES>($($argument),*), else $letters.$method::<FEW_LANES>($($argument),*)),
            _ => dispatch!($kernel, simd => $letters.$method::<MOST_LETTERS>($($argument),*), else $letters.$method::<MOST_LETTERS>($($argument),*)),
        }
    };
}

impl Letters<'_> {
    /// What the first `len` cost as noise.
    fn noise(&self, len: usize) -> Eighths {
        let (list, even) = (&self.list[..len.min(self.list.len())], among(self.spelling.count));
        list.iter().map(|letter| even + GAP_COST * Eighths::from(letter.ends_word)).sum()
    }

    /// What single letters and the key cost, negated, if each column of `period` has its best shift.
    #[inline(always)]
    fn promise<const N: usize>(&self, period: usize) -> Eighths {
        let count = self.spelling.count;
        let mut columns = vec![no_costs::<N>(count); period];
        for &letter in &self.list {
            let column = usize::from(letter.index % period as u16);
            let row = usize::from(letter.depth == 0) + 2 * usize::from(letter.ends_word);
            add(&mut columns[column], (&self.spelling.singles, count), row, letter);
        }
        let best: Eighths = columns[..period].iter().map(least).sum();
        // The best shift of a column stands for several that are nearly as good.
        -best - period as Eighths * (among(count) - BIT)
    }

    /// The rows of letter `i` under `guess`, of which the `known` columns before its own are set.
    #[inline(always)]
    fn context(&self, i: usize, lane_of: impl Fn(usize) -> u8, known: usize) -> [usize; 2] {
        let (count, depth) = (self.spelling.count, usize::from(self.list[i].depth));
        let before = |far: usize| match () {
            () if far > depth => count,
            () if far > known => count + 1,
            () => shifted(self.list[i - far], lane_of(far), count),
        };
        let last_two = before(2) * (count + 2) + before(1);
        [before(3) * (count + 2) * (count + 2) + last_two, last_two]
    }

    /// The best keys of `period` letters, the likeliest first.
    #[inline(always)]
    fn beam<const N: usize>(&self, period: usize, width: usize) -> Vec<Guess> {
        let ([next, end], none) =
            (self.spelling.sequences(self.is_joined), no_costs::<N>(self.spelling.count));
        let letters = &self.list[..self.list.len().min(ENOUGH_FOR_EACH * period)];
        let mut columns = vec![Vec::new(); period];
        for (i, letter) in letters.iter().enumerate() {
            columns[usize::from(letter.index) % period].push(i);
        }
        let (mut beam, mut all, mut close) =
            (vec![Guess { cost: 0, lanes: [0; LONGEST_KEY] }], Vec::new(), Vec::new());
        for (column, members) in columns.iter().enumerate() {
            let mut best = Eighths::MAX;
            all.clear();
            for guess in &beam {
                let mut costs = none;
                for &i in members {
                    let rows = self.context(i, |far| guess.lanes[column - far], column);
                    add(&mut costs, (next, self.spelling.count), rows[0], letters[i]);
                    if letters[i].ends_word {
                        add(&mut costs, (end, self.spelling.count), rows[1], letters[i]);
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
                for (&cost, lane) in costs[..self.spelling.count].iter().zip(0..) {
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
                    let place = shifted(letters[i], guess.lanes[column], self.spelling.count);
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

    /// The best keys of `period` letters, each with what it gains on noise once it is paid for.
    fn search(&self, (kernel, cipher): (Kernel, Cipher), period: usize, width: usize) -> Keys {
        let (beam, count) =
            (in_lanes!(kernel, self.beam(period, width)), self.spelling.count as u8);
        let read = self.list.len().min(ENOUGH_FOR_EACH * period);
        let (noise, key) = (self.noise(read), period as Eighths * among(count.into()));
        let weigh = |Guess { cost, lanes }: &Guess| {
            let lanes = &lanes[..period];
            let lanes = if cipher == Cipher::Autokey { lanes } else { shortest(lanes) }.iter();
            let is_mirrored = cipher == Cipher::Beaufort;
            let letters =
                lanes.map(|&lane| if is_mirrored { lane } else { (count - lane) % count });
            let gain = (noise - cost) * self.list.len() as Eighths / read as Eighths - key;
            (gain, Rule::new(cipher, self.family, &letters.collect::<Vec<_>>()))
        };
        let close = beam.iter().take_while(|guess| guess.cost < beam[0].cost + CLOSE_KEYWORD);
        close.take(MOST_KEYWORDS).map(weigh).collect()
    }
}

/// Adds the likeliest keys of `cipher` to `rules`. `in_columns` makes `all` the letters such that one
/// shift for each column of a period gives the plaintext.
pub fn propose<'a>(
    (clues, cipher): (&Clues, Cipher),
    all: &'a [Letters],
    in_columns: impl Fn(&'a Letters, usize) -> Cow<'a, Letters<'a>>,
    rules: &mut Vec<Rule>,
) {
    let (kernel, mut periods) = (clues.kernel, Vec::new());
    for (number, letters) in all.iter().enumerate() {
        let (len, reach) = (
            letters.list.len(),
            letters.list.iter().map(|letter| usize::from(letter.index) + 1).max(),
        );
        let each = if letters.is_joined { FEWEST_JOINED } else { FEWEST_FOR_EACH };
        let longest = if clues.is_known {
            (len / FEWEST_FOR_EACH).max(1)
        } else {
            len.saturating_sub(FEWEST_SPARE) / each
        };
        // With one letter, it is no other than Vigenere's.
        let shortest = 1 + usize::from(cipher == Cipher::VigenereChars && !clues.is_known);
        let noise = letters.noise(len);
        for period in shortest..=longest.min(LONGEST_KEY).min(reach.unwrap_or(0)) {
            let letters = in_columns(letters, period);
            periods.push((-noise - in_lanes!(kernel, letters.promise(period)), period, number));
        }
    }
    periods.sort_unstable();
    let least = periods.first().map_or(0, |first| first.0);
    let dearest = |number: usize| {
        if all[number].is_joined { DEAREST_JOINED } else { DEAREST_PERIOD }
    };
    periods.retain(|&(cost, _, number)| {
        cost < least + CLOSE_PERIOD && (clues.is_known || cost < dearest(number))
    });
    let mut keys = Vec::new();
    for &(_, period, number) in periods.iter().take(MOST_PERIODS) {
        let (letters, len) = (&all[number], all[number].list.len() as Eighths);
        let search =
            |period, width| in_columns(letters, period).search((kernel, cipher), period, width);
        let mut found = search(period, NARROW_BEAM);
        let gain = found.first().map_or(Eighths::MIN, |best| best.0);
        if gain < len * FAINT && !clues.is_known {
            continue;
        } else if clues.stage == Stage::Longer {
            found = search(period, WIDE_BEAM);
        } else if gain > len * FLUENT_SPELLING {
            // A multiple of the period fits as well, and may have got one of its letters wrong.
            let divisors = (2..period).filter(|divisor| period % divisor == 0);
            found.extend(divisors.flat_map(|divisor| search(divisor, NARROW_BEAM)));
            if len < 12 * period as Eighths {
                found.extend(search(period, 4 * NARROW_BEAM));
            }
            keys.extend(found);
            break;
        }
        keys.extend(found);
    }
    keys.sort_unstable_by(|a, b| b.cmp(a));
    let close = keys.iter().take_while(|key| key.0 > keys[0].0 - 2 * CLOSE_KEYWORD);
    rules.extend(close.take(2 * MOST_KEYWORDS).map(|key| key.1));
}
