//! The search for a keyword, which gives each column of a text its own shift.
//!
//! The *period* is the length of the keyword, and a *column* is all the letters that one key letter
//! encrypts. The costs of single letters rank the periods. A beam search then finds the best
//! keywords of the likeliest periods.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::beam::{self, Guess};
use super::clues::{Clues, Letters, Stage};
use super::keys::shortest_repeat;
use crate::base::{Eighths, bits::choice_cost};
use crate::kernel::Kernel;
use crate::options::Cipher;
use crate::recipe::{LONGEST_KEY, Rule};
use crate::tuning::keywords::*;
use crate::tuning::noise::GAP_COST;

/// The most letters that are read.
pub const MOST_READ: usize = 16 * LONGEST_KEY;

/// A period that may be worth a beam search, in one language. Periods sort by cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedPeriod {
    /// How much more than random letters the plaintext and its key cost, by single letters.
    cost: Eighths,
    period: usize,
    /// The index of the [`Letters`], and so of the alphabet and the language.
    letters_index: usize,
}

/// A key that a beam search has found. Keys sort by gain.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FoundKey {
    /// How much less than random letters the plaintext and the key cost.
    gain: Eighths,
    rule: Rule,
}

/// What the first `len` of `letters` cost as random letters.
fn noise_cost(letters: &Letters, len: usize) -> Eighths {
    let letter_cost = choice_cost(letters.spelling.count);
    let list = &letters.list[..len.min(letters.list.len())];
    list.iter().map(|letter| letter_cost + GAP_COST * Eighths::from(letter.ends_word)).sum()
}

/// The periods for which there are enough `letters` to tell the right key from chance.
fn possible_periods(clues: &Clues, letters: &Letters) -> RangeInclusive<usize> {
    let len = letters.list.len();
    let letters_for_each = if letters.is_joined { FEWEST_JOINED } else { FEWEST_FOR_EACH };
    let longest = if clues.is_known {
        (len / FEWEST_FOR_EACH).max(1)
    } else {
        len.saturating_sub(FEWEST_SPARE) / letters_for_each
    };
    // The key starts again in each part, so no part shows more of the key than it has letters.
    let longest_part = letters.list.iter().map(|letter| usize::from(letter.index) + 1).max();
    1..=longest.min(LONGEST_KEY).min(longest_part.unwrap_or(0))
}

/// The periods that are worth a beam search, with the likeliest first. `all` and `in_columns` are
/// as in [`propose`].
fn rank_periods<'a>(
    clues: &Clues,
    cipher: Cipher,
    all: &'a [Letters],
    in_columns: &impl Fn(&'a Letters, usize) -> Cow<'a, Letters<'a>>,
) -> Vec<RankedPeriod> {
    let mut periods = Vec::new();
    for (letters_index, letters) in all.iter().enumerate() {
        let noise = noise_cost(letters, letters.list.len());
        for period in possible_periods(clues, letters) {
            let cost =
                beam::period_cost(clues.kernel, &in_columns(letters, period), period) - noise;
            periods.push(RankedPeriod { cost, period, letters_index });
        }
    }
    periods.sort_unstable();
    if matches!(cipher, Cipher::Vigenere | Cipher::VigenereChars) && !clues.is_known {
        // A keyword of one letter is a shift, which has been tried. If it fits best, no longer keyword
        // pays for its letters.
        let is_shift = |ranked: &RankedPeriod| ranked.period == 1;
        if periods.first().is_some_and(is_shift) {
            return Vec::new();
        }
        periods.retain(|ranked| !is_shift(ranked));
    }
    let least = periods.first().map_or(0, |first| first.cost);
    periods.retain(|ranked| {
        let limit =
            if all[ranked.letters_index].is_joined { DEAREST_JOINED } else { DEAREST_PERIOD };
        ranked.cost < least + CLOSE_PERIOD && (clues.is_known || ranked.cost < limit)
    });
    periods
}

/// The key of `cipher` that is undone by adding `lanes` to the columns of `letters`.
fn rule_of_lanes(cipher: Cipher, letters: &Letters, lanes: &[u8]) -> Rule {
    let alphabet_len = letters.spelling.count as u8;
    // An autokey's keyword is used only once, so a repeat within the keyword matters.
    let lanes = if cipher == Cipher::Autokey { lanes } else { shortest_repeat(lanes) };
    let key_letter = |&lane: &u8| {
        if cipher == Cipher::Beaufort { lane } else { (alphabet_len - lane) % alphabet_len }
    };
    Rule::new(cipher, letters.family, &lanes.iter().map(key_letter).collect::<Vec<_>>())
}

/// The best keys of `period` letters that a beam of `width` finds, with the best first.
fn best_keys(
    kernel: Kernel,
    cipher: Cipher,
    letters: &Letters,
    period: usize,
    width: usize,
) -> Vec<FoundKey> {
    let guesses = beam::best_guesses(kernel, letters, period, width);
    let read = beam::letters_read(letters, period);
    let noise = noise_cost(letters, read);
    let key_cost = period as Eighths * choice_cost(letters.spelling.count);
    let found_key = |guess: &Guess| FoundKey {
        // The letters that were not read are taken to gain at the rate of those that were.
        gain: (noise - guess.cost) * letters.list.len() as Eighths / read as Eighths - key_cost,
        rule: rule_of_lanes(cipher, letters, &guess.lanes[..period]),
    };
    let close = guesses.iter().take_while(|guess| guess.cost < guesses[0].cost + CLOSE_KEYWORD);
    close.take(MOST_KEYWORDS).map(found_key).collect()
}

/// Adds the likeliest keys of `cipher` to `rules`.
///
/// `all` has the letters of the ciphertext for each language. `in_columns` rewrites such letters
/// for a period, so that one shift for each column gives the plaintext.
pub fn propose<'a>(
    clues: &Clues,
    cipher: Cipher,
    all: &'a [Letters],
    in_columns: impl Fn(&'a Letters, usize) -> Cow<'a, Letters<'a>>,
    rules: &mut Vec<Rule>,
) {
    let periods = rank_periods(clues, cipher, all, &in_columns);
    let mut keys = Vec::new();
    for &RankedPeriod { period, letters_index, .. } in periods.iter().take(MOST_PERIODS) {
        let letters = &all[letters_index];
        let len = letters.list.len() as Eighths;
        let search = |period, width| {
            best_keys(clues.kernel, cipher, &in_columns(letters, period), period, width)
        };
        let found = search(period, NARROW_BEAM);
        let gain = found.first().map_or(Eighths::MIN, |best| best.gain);
        if gain < len * FAINT && !clues.is_known {
            continue;
        }
        if clues.stage == Stage::Longer {
            keys.extend(search(period, WIDE_BEAM));
            continue;
        }
        keys.extend(found);
        if gain > len * FLUENT_SPELLING {
            // This period may be a multiple of the true period. A multiple fits as well, but may
            // have got one of its letters wrong.
            let divisors = (2..period).filter(|divisor| period % divisor == 0);
            keys.extend(divisors.flat_map(|divisor| search(divisor, NARROW_BEAM)));
            // With few letters in each column, a narrow beam may have dropped the right key.
            if len < 12 * period as Eighths {
                keys.extend(search(period, 4 * NARROW_BEAM));
            }
            break;
        }
    }
    keys.sort_unstable_by(|a, b| b.cmp(a));
    let close = keys.iter().take_while(|key| key.gain > keys[0].gain - 2 * CLOSE_KEYWORD);
    rules.extend(close.take(2 * MOST_KEYWORDS).map(|key| key.rule));
}
