//! Scoring the keys that give each column of a text its own shift, for one period.
//!
//! The *period* is the length of the key, and a *column* is all the letters that one key letter
//! encrypts. All shifts of a column are scored at once: *lane* `t` of a vector has the cost if the
//! column's letters are moved `t` places on.
//!
//! [`period_cost`] is a quick estimate by single letters. [`best_guesses`] is a beam search, which
//! picks the shifts one column at a time by sequences of four letters.

use super::clues::Letters;
use crate::base::{BIT, Eighths, bits::choice_cost};
use crate::kernel::{Kernel, dispatch};
use crate::recipe::LONGEST_KEY;
use crate::score::spelling::{CipherLetter, MOST_LETTERS, Rows, add_row};
use crate::tuning::keywords::{BEAM, ENOUGH_FOR_EACH, MOST_RESCORED};

/// Most alphabets fit this many lanes, which is half the work of [`MOST_LETTERS`].
const FEW_LANES: usize = 32;
/// The number of letters before a letter that its cost depends on.
const CONTEXT_LEN: usize = 3;

/// A shift for each column, and the cost of the plaintext that those shifts give.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guess {
    pub cost: Eighths,
    /// For each column, what to add to its letters to get the plaintext.
    pub lanes: [u8; LONGEST_KEY],
}

/// The costs of extending one guess by each shift of the next column.
struct Extensions<const N: usize> {
    /// The cost of the guess with its cheapest extension.
    least_total: Eighths,
    /// The cost of the next column alone, in each lane.
    costs: [u16; N],
}

/// The rows of the two tables of letter sequences that suit the letters before some letter.
#[derive(Clone, Copy)]
struct Context {
    /// The row with the cost of the letter.
    letter_row: usize,
    /// The row with the cost of ending a word after the letter.
    ending_row: usize,
}

/// Calls a function of `letters` in the vector code of `kernel`, with as few lanes as the alphabet
/// needs.
macro_rules! in_lanes {
    ($kernel:expr, $function:ident($letters:ident, $($argument:expr),*)) => {
        match $letters.spelling.count {
            ..=FEW_LANES => dispatch!(
                $kernel,
                simd => $function::<FEW_LANES>($letters, $($argument),*),
                else $function::<FEW_LANES>($letters, $($argument),*)
            ),
            _ => dispatch!(
                $kernel,
                simd => $function::<MOST_LETTERS>($letters, $($argument),*),
                else $function::<MOST_LETTERS>($letters, $($argument),*)
            ),
        }
    };
}

/// What `letters` and the key cost by single letters, if each of `period` columns has its best
/// shift.
#[inline]
pub fn period_cost(kernel: Kernel, letters: &Letters, period: usize) -> Eighths {
    in_lanes!(kernel, cost_by_singles(letters, period))
}

/// The best shifts for `period` columns, with the cheapest guess first. The search keeps up to
/// `width` guesses from each column to the next.
#[inline]
pub fn best_guesses(kernel: Kernel, letters: &Letters, period: usize, width: usize) -> Vec<Guess> {
    in_lanes!(kernel, beam_search(letters, period, width))
}

/// How many of `letters` the beam search reads, and so how many the cost of a guess covers.
#[inline(always)]
pub fn letters_read(letters: &Letters, period: usize) -> usize {
    letters.list.len().min(ENOUGH_FOR_EACH * period)
}

/// Adds to each lane of `costs` what `row` of `rows` charges for `letter` under that lane's shift.
#[inline(always)]
fn add_letter<const N: usize>(
    costs: &mut [u16; N],
    rows: &Rows,
    alphabet_len: usize,
    row: usize,
    letter: CipherLetter,
) {
    let place = usize::from(letter.place);
    for (costs, first) in costs.as_chunks_mut::<32>().0.iter_mut().zip((0..).step_by(32)) {
        let lanes = match letter.is_mirrored {
            true => &rows.mirrored(row, place + alphabet_len, first),
            false => rows.lanes(row, place + first),
        };
        *costs = add_row(*costs, lanes);
    }
}

/// The place of `letter` in the alphabet under the shift of `lane`.
#[inline(always)]
fn shifted(letter: CipherLetter, lane: u8, alphabet_len: usize) -> usize {
    let steps = if letter.is_mirrored { alphabet_len - usize::from(lane) } else { lane.into() };
    let sum = usize::from(letter.place) + steps;
    sum.min(sum.wrapping_sub(alphabet_len))
}

/// The costs of an empty column. The lanes past the alphabet start at the highest cost, and
/// saturating sums keep them there.
#[inline(always)]
fn no_costs<const N: usize>(alphabet_len: usize) -> [u16; N] {
    std::array::from_fn(|lane| if lane < alphabet_len { 0 } else { u16::MAX })
}

#[inline(always)]
fn least<const N: usize>(costs: &[u16; N]) -> Eighths {
    costs.iter().copied().fold(u16::MAX, u16::min).into()
}

/// The body of [`period_cost`], for `N` lanes.
#[inline(always)]
fn cost_by_singles<const N: usize>(letters: &Letters, period: usize) -> Eighths {
    let alphabet_len = letters.spelling.count;
    let mut columns = vec![no_costs::<N>(alphabet_len); period];
    for &letter in &letters.list {
        let column = usize::from(letter.index % period as u16);
        let row = usize::from(letter.depth == 0) + 2 * usize::from(letter.ends_word);
        add_letter(&mut columns[column], &letters.spelling.singles, alphabet_len, row, letter);
    }
    let text_cost: Eighths = columns[..period].iter().map(least).sum();
    // Each key letter costs a bit less than its share, since the best shift of a column stands for
    // several that are nearly as good.
    text_cost + period as Eighths * (choice_cost(alphabet_len) - BIT)
}

/// The context of the letter at index `at`.
///
/// `lane_of(distance)` is the shift of the letter that lies `distance` letters earlier. That shift
/// has been chosen only for distances up to `known`.
#[inline(always)]
fn context(letters: &Letters, at: usize, lane_of: impl Fn(usize) -> u8, known: usize) -> Context {
    let alphabet_len = letters.spelling.count;
    let depth = usize::from(letters.list[at].depth);
    // A row's number has one digit for each earlier letter. Two more digits follow the alphabet.
    let word_edge = alphabet_len;
    let unknown = alphabet_len + 1;
    let base = alphabet_len + 2;
    let digit = |distance: usize| {
        if distance > depth {
            word_edge
        } else if distance > known {
            unknown
        } else {
            shifted(letters.list[at - distance], lane_of(distance), alphabet_len)
        }
    };
    let last_two = digit(2) * base + digit(1);
    Context { letter_row: digit(3) * base * base + last_two, ending_row: last_two }
}

/// The body of [`best_guesses`], for `N` lanes.
#[inline(always)]
fn beam_search<const N: usize>(letters: &Letters, period: usize, width: usize) -> Vec<Guess> {
    let alphabet_len = letters.spelling.count;
    let [letter_rows, ending_rows] = letters.spelling.sequences(letters.is_joined);
    let empty_column = no_costs::<N>(alphabet_len);
    let list = &letters.list[..letters_read(letters, period)];
    // For each column, the indexes of its letters.
    let mut columns = vec![Vec::new(); period];
    for (at, letter) in list.iter().enumerate() {
        columns[usize::from(letter.index) % period].push(at);
    }
    let mut beam = vec![Guess { cost: 0, lanes: [0; LONGEST_KEY] }];
    let mut extensions = Vec::new();
    let mut packed = Vec::new();
    for (column, members) in columns.iter().enumerate() {
        let mut best = Eighths::MAX;
        extensions.clear();
        for guess in &beam {
            let mut costs = empty_column;
            for &at in members {
                let rows = context(letters, at, |distance| guess.lanes[column - distance], column);
                add_letter(&mut costs, letter_rows, alphabet_len, rows.letter_row, list[at]);
                if list[at].ends_word {
                    add_letter(&mut costs, ending_rows, alphabet_len, rows.ending_row, list[at]);
                }
            }
            let least_total = guess.cost + least(&costs);
            best = best.min(least_total);
            extensions.push(Extensions { least_total, costs });
        }
        pack_extensions(&beam, &extensions, alphabet_len, best + BEAM, &mut packed);
        if packed.len() > width {
            packed.select_nth_unstable(width);
        }
        beam = packed.iter().take(width).map(|&entry| unpack(entry, &beam, column)).collect();
    }
    beam.sort_unstable();
    beam.truncate(MOST_RESCORED);
    for guess in &mut beam {
        guess.cost += wrap_around_correction(letters, [letter_rows, ending_rows], &columns, guess);
    }
    beam.sort_unstable();
    beam
}

/// Fills `packed` with the extensions of `beam` that cost less than `limit`.
///
/// An entry has the cost in its high 32 bits, so that entries sort by cost. The next 24 bits are
/// the index of the guess in `beam`, and the low 8 bits are the lane.
#[inline(always)]
fn pack_extensions<const N: usize>(
    beam: &[Guess],
    extensions: &[Extensions<N>],
    alphabet_len: usize,
    limit: Eighths,
    packed: &mut Vec<u64>,
) {
    packed.clear();
    for ((guess, extensions), index) in beam.iter().zip(extensions).zip(0_u64..) {
        if extensions.least_total >= limit {
            continue;
        }
        // Which lanes are under the limit is hard to predict, so each lane is written either way.
        let start = packed.len();
        let mut kept = 0;
        packed.resize(start + N, 0);
        for (&cost, lane) in extensions.costs[..alphabet_len].iter().zip(0..) {
            let cost = guess.cost + Eighths::from(cost);
            packed[start + kept] = (cost as u64) << 32 | index << 8 | lane;
            kept += usize::from(cost < limit);
        }
        packed.truncate(start + kept);
    }
}

/// The guess that an `entry` of [`pack_extensions`] stands for, where `beam` is extended by
/// `column`.
#[inline(always)]
fn unpack(entry: u64, beam: &[Guess], column: usize) -> Guess {
    let mut lanes = beam[(entry as u32 >> 8) as usize].lanes;
    lanes[column] = entry as u8;
    Guess { cost: (entry >> 32) as Eighths, lanes }
}

/// What to add to the cost of a finished `guess`, to give its first columns their full context.
///
/// The letters before those columns lie in the last columns, whose shifts were not yet chosen when
/// the first columns were scored.
#[inline(always)]
fn wrap_around_correction(
    letters: &Letters,
    [letter_rows, ending_rows]: [&Rows; 2],
    columns: &[Vec<usize>],
    guess: &Guess,
) -> Eighths {
    let period = columns.len();
    let mut correction = 0;
    for (column, members) in columns.iter().enumerate().take(CONTEXT_LEN) {
        let lane_of =
            |distance: usize| guess.lanes[(column + CONTEXT_LEN * period - distance) % period];
        for &at in members.iter().filter(|&&at| usize::from(letters.list[at].depth) > column) {
            let letter = letters.list[at];
            let place = shifted(letter, guess.lanes[column], letters.spelling.count);
            let cost = |rows: Context| {
                let ending =
                    if letter.ends_word { ending_rows.lanes(rows.ending_row, place)[0] } else { 0 };
                Eighths::from(letter_rows.lanes(rows.letter_row, place)[0]) + Eighths::from(ending)
            };
            correction += cost(context(letters, at, lane_of, CONTEXT_LEN))
                - cost(context(letters, at, lane_of, column));
        }
    }
    correction
}
