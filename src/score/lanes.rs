//! The scores of words under every rotation at once, one in each lane.
//!
//! These functions need *aligned* tables, whose model has the alphabet as its letters, in order. A
//! shift is then a rotation of the model's tables. [`Tables`] gives the same scores one shift at a
//! time.
//!
//! `wkh` and `the` take the same steps from letter to letter, 14 and 23, so they share their rows
//! of the sequence tables and their bucket of the dictionary. The row for a step from `w` is read
//! from column `w` on, around its end: lane `r` then holds the cost of the step from `w + r`, and
//! lane 23 that of `th`. In the bucket, the entry for a word that starts with `t` goes to lane 23.

use fearless_simd::{i16x16, prelude::*, u8x32, u32x8};

use super::lexicon::Tables;
use crate::kernel::{LANES, prefetch};
use crate::model::dictionary::{Dictionary, Hash, Role, is_full};
use crate::model::grams::Grams;
use crate::model::reading::Word;

/// One number for each rotation. Only short texts and excerpts are scored, so their sums fit 16
/// bits.
type Lanes<S> = [i16x16<S>; 2];

#[inline(always)]
fn widen<S: Simd>(bytes: u8x32<S>) -> Lanes<S> {
    let (low, high) = bytes.widen();
    [low.bitcast(), high.bitcast()]
}

/// The cost of `word` by its letter sequences in `grams`, under each rotation.
#[inline(always)]
fn sequence_costs<S: Simd>(simd: S, grams: &Grams, word: &[u8]) -> Lanes<S> {
    let lanes = u8x32::from_fn(simd, |lane| lane as u8);
    let mut total = [i16x16::splat(simd, 0); 2];
    grams.walk(
        word,
        #[inline(always)]
        |row, column| {
            // A lane that would run past the end of the row is read from one row's length earlier.
            let around = &grams.costs[row + column - grams.letters..][..grams.letters + LANES];
            let wrapped = &around[..LANES];
            let straight = &around[grams.letters..];
            let is_straight = lanes.simd_lt((grams.letters - column) as u8);
            let straight = u8x32::from_slice(simd, straight);
            let costs = widen(is_straight.select(straight, u8x32::from_slice(simd, wrapped)));
            total = [total[0].saturating_add(costs[0]), total[1].saturating_add(costs[1])];
        },
    );
    total
}

/// The dictionary's cost of `word` under each rotation, or 255 for a rotation that is not listed.
#[inline(always)]
fn listed_costs<S: Simd>(
    simd: S,
    dictionary: &Dictionary,
    word: Hash,
    role: Role,
    letters: usize,
) -> Lanes<S> {
    let lanes = u8x32::from_fn(simd, |lane| lane as u8);
    let mut costs = u8x32::splat(simd, u8::MAX);
    let (buckets, tag) = dictionary.buckets(word, role);
    for bucket in buckets {
        let entries: u32x8<S> = u8x32::from_slice(simd, bucket).bitcast();
        // All rotations of the word have the same tag, which is an entry's 18 high bits.
        let mut found = (entries >> 14).simd_eq(tag).to_bitmask();
        while found != 0 {
            let entry = &bucket.as_chunks::<4>().0[found.trailing_zeros() as usize % 8];
            // The first byte of an entry is the cost, and the second holds the first letter.
            let rotation = (entry[1] & 63).wrapping_sub(word.first);
            let rotation = rotation.min(rotation.wrapping_add(letters as u8));
            costs = lanes.simd_eq(rotation).select(costs.min(entry[0]), costs);
            found &= found - 1;
        }
        if !is_full(bucket) {
            break;
        }
    }
    widen(costs)
}

/// Writes the model's symbols for the codes in `letters` to `symbols`, with no shift taken off.
/// Returns false if some letter is one that no key moves, in which case the word cannot be scored
/// in lanes.
#[inline(always)]
pub fn spell(tables: &Tables, letters: &[u32], symbols: &mut [u8]) -> bool {
    let mut all_move = true;
    for (&code, symbol) in letters.iter().zip(symbols) {
        all_move &= code < tables.ring_len;
        *symbol = (code as u8).wrapping_add(1);
    }
    all_move
}

/// Starts to load what [`score_word`] will read.
#[inline(always)]
pub fn prefetch_word(tables: &Tables, word: Word, symbols: &[u8]) {
    let hash = Hash::of(symbols, tables.ring_len as usize);
    tables.dictionary.prefetch(hash, Role::Any);
    tables.dictionary.prefetch(hash, word.role);
    let may_be_joined = Tables::joined_penalty(word, symbols.len()).is_some();
    tables.spaced.walk(symbols, |row, column| {
        for grams in [&tables.spaced, if may_be_joined { &tables.joined } else { &tables.spaced }] {
            // The two loads of `sequence_costs` reach beyond the row on both sides.
            let at_column = grams.costs.as_ptr().wrapping_add(row + column);
            prefetch(at_column.wrapping_sub(grams.letters));
            prefetch(at_column.wrapping_add(LANES - 1));
        }
    });
}

/// The score of `word`, which `symbols` spell, under each rotation. [`Tables::score`] is the plain
/// version.
#[inline(always)]
pub fn score_word<S: Simd>(simd: S, tables: &Tables, word: Word, symbols: &[u8]) -> Lanes<S> {
    let letters = tables.ring_len as usize;
    let dictionary = &tables.dictionary;
    let hash = Hash::of(symbols, letters);
    dictionary.prefetch(hash, Role::Any);
    dictionary.prefetch(hash, word.role);
    // The cost as a new word, or as several words run together, is worked out while the buckets
    // load.
    let spaced = sequence_costs(simd, &tables.spaced, symbols);
    let escape = dictionary.escape as i16;
    let mut cost = [spaced[0].saturating_add(escape), spaced[1].saturating_add(escape)];
    if let Some(penalty) = Tables::joined_penalty(word, symbols.len()) {
        let joined = sequence_costs(simd, &tables.joined, symbols);
        for half in 0..2 {
            cost[half] = cost[half].min(joined[half].saturating_add(penalty as i16));
        }
    }
    // A listed word has the dictionary's cost instead, or the cost for its role if that is less.
    let any = listed_costs(simd, dictionary, hash, Role::Any, letters);
    for half in 0..2 {
        cost[half] =
            any[half].simd_eq(255).select(cost[half], any[half] + word.role.fallback() as i16);
    }
    if word.role != Role::Any {
        let in_role = listed_costs(simd, dictionary, hash, word.role, letters);
        for half in 0..2 {
            cost[half] =
                in_role[half].simd_eq(255).select(cost[half], cost[half].min(in_role[half]));
        }
    }
    let noise = i16x16::splat(simd, tables.noise(symbols.len()) as i16);
    [(noise - cost[0]).max(-word.junk as i16), (noise - cost[1]).max(-word.junk as i16)]
}

/// The score of `letters` as words run together, under each rotation. Returns `None` if some letter
/// is one that no key moves. `symbols` is room to spell the letters in.
#[inline(always)]
pub fn score_joined<S: Simd>(
    simd: S,
    tables: &Tables,
    letters: &[u32],
    symbols: &mut [u8],
) -> Option<[i16; LANES]> {
    if !spell(tables, letters, symbols) {
        return None;
    }
    let cost = sequence_costs(simd, &tables.joined, &symbols[..letters.len()]);
    let noise = i16x16::splat(simd, tables.noise(letters.len()) as i16);
    Some((noise - cost[0]).combine(noise - cost[1]).to_array())
}
