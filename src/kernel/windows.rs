//! The two inner loops of the search for hidden strings: a filter that needs no key, and the costs
//! of all keys at once.
//!
//! A *window* is [`WINDOW`] characters in a row. In a *narrow* window each character is one byte.
//! In a *wide* window each is followed by a filler byte, as in UTF-16.
//!
//! ASCII keeps one of three traits under a key of one byte. Under XOR, all its bytes share their top
//! bit. Under addition, they lie within 95 values, which may wrap around. With their bits rotated,
//! they all lack one bit. Machine code and compressed data seldom have any of the traits for a whole
//! window. Tables of numbers often do, but they repeat their bytes at short distances, or move in
//! small steps.

use fearless_simd::{i8x32, prelude::*, u8x32};

use super::backend::{Kernel, dispatch};

/// The number of characters in a window.
pub const WINDOW: usize = 16;
/// The number of offsets that one [`Passed`] describes.
pub const PASSED_OFFSETS: usize = 32;
/// The distance from the lowest printable byte to the highest.
const WIDEST_SPREAD: u8 = b'~' - b' ';
/// The distances, in characters, at which a table of numbers repeats its bytes.
const REPEAT_DISTANCES: [usize; 4] = [1, 2, 3, 4];
/// The most repeats in a window that passes. A window of prose has three on average, and a window of
/// zeros has 54.
const MOST_REPEATS: u8 = 6;
/// The greatest difference between two neighbouring characters that is a small step.
const SMALL_STEP: u8 = 3;
/// The most small steps in a window that passes. A window of prose has three on average.
const MOST_SMALL_STEPS: u8 = 6;
/// The number of bytes that the windows at [`PASSED_OFFSETS`] offsets need.
const LOADED: usize = PASSED_OFFSETS + 2 * WINDOW;

/// One bit for each of [`PASSED_OFFSETS`] offsets, which is set if the window that starts there
/// passes the filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passed {
    pub narrow: u32,
    pub wide: u32,
}

/// A small cost for each of 32 keys. [`WINDOW`] such costs must add up to less than 256.
pub type KeyLanes = [u8; 32];

/// For each value of a byte, the costs under `32 * BLOCKS` keys.
pub type KeyRows<const BLOCKS: usize> = [[KeyLanes; BLOCKS]; 256];

impl Kernel {
    /// Replaces `passed` with the verdicts on the windows at all offsets of `bytes`. A window that
    /// would reach past the end does not pass.
    pub(crate) fn filter_windows(self, bytes: &[u8], passed: &mut Vec<Passed>) {
        passed.resize(bytes.len().div_ceil(PASSED_OFFSETS), Passed::default());
        dispatch!(self, simd => for (number, passed) in passed.iter_mut().enumerate() {
            let rest = &bytes[number * PASSED_OFFSETS..];
            *passed = match rest.first_chunk() {
                Some(loaded) => filter(simd, loaded),
                None => plain_filter(rest),
            };
        }, else for (number, passed) in passed.iter_mut().enumerate() {
            *passed = plain_filter(&bytes[number * PASSED_OFFSETS..]);
        })
    }

    /// Adds up the `rows` of the bytes of `window`, and calls `each` with the number of every key
    /// whose sum is at most `most`, and at most `within` above the lowest sum.
    #[inline(always)]
    pub(crate) fn cheap_keys<const BLOCKS: usize>(
        self,
        rows: &KeyRows<BLOCKS>,
        window: &[u8; WINDOW],
        most: u8,
        within: u8,
        mut each: impl FnMut(usize),
    ) {
        let cheap = dispatch!(
            self, simd => cheap_keys(simd, rows, window, most, within),
            else plain_cheap_keys(rows, window, most, within)
        );
        for (block, mut keys) in cheap.into_iter().enumerate() {
            while keys != 0 {
                each(32 * block + keys.trailing_zeros() as usize);
                keys &= keys - 1;
            }
        }
    }
}

/// Whether `byte` is as near to the byte `before` it as neighbours in a table often are.
#[inline]
pub fn is_small_step(before: u8, byte: u8) -> bool {
    byte.wrapping_sub(before).wrapping_add(SMALL_STEP) <= 2 * SMALL_STEP
}

/// Whether the characters of `window` could be text under some key.
fn may_be_text(window: [u8; WINDOW]) -> bool {
    let repeats = REPEAT_DISTANCES.iter().map(|&distance| {
        window.iter().zip(&window[distance..]).filter(|(one, other)| one == other).count()
    });
    let spread = |flipped: u8| {
        let values = window.map(|byte| byte ^ flipped);
        values.into_iter().fold(0, u8::max) - values.into_iter().fold(u8::MAX, u8::min)
    };
    let may_be_xor = window.iter().all(|byte| (byte ^ window[0]) < 0x80);
    let may_be_added = spread(0).min(spread(0x80)) <= WIDEST_SPREAD;
    let may_be_rotated =
        !window.contains(&0) && window.iter().fold(0, |bits, byte| bits | byte) != u8::MAX;
    let small_steps = window.array_windows().filter(|&&[before, byte]| is_small_step(before, byte));
    let is_table = repeats.sum::<usize>() > MOST_REPEATS.into()
        || small_steps.count() > MOST_SMALL_STEPS.into();
    (may_be_xor || may_be_added || may_be_rotated) && !is_table
}

/// The plain version of [`filter`], which takes any number of `bytes`.
fn plain_filter(bytes: &[u8]) -> Passed {
    let mut passed = Passed::default();
    for at in 0..PASSED_OFFSETS.min(bytes.len()) {
        if let Some(&window) = bytes[at..].first_chunk() {
            passed.narrow |= u32::from(may_be_text(window)) << at;
        }
        if let Some(window) = bytes[at..].first_chunk::<{ 2 * WINDOW }>()
            && (1..WINDOW).all(|place| window[2 * place + 1] == window[1])
            && window[0] != window[1]
        {
            let characters = std::array::from_fn(|place| window[2 * place]);
            passed.wide |= u32::from(may_be_text(characters)) << at;
        }
    }
    passed
}

/// The verdicts on the windows at the first [`PASSED_OFFSETS`] offsets of `bytes`. Each lane of a
/// vector works on the window at one offset.
#[inline(always)]
fn filter<S: Simd>(simd: S, bytes: &[u8; LOADED]) -> Passed {
    let filler = load(simd, bytes, 1);
    let mut has_fillers = !filler.simd_eq(load(simd, bytes, 0));
    for place in 1..WINDOW {
        has_fillers &= filler.simd_eq(load(simd, bytes, 2 * place + 1));
    }
    let has_fillers = has_fillers.to_bitmask() as u32;
    Passed {
        narrow: texts::<S, 1>(simd, bytes),
        wide: if has_fillers == 0 { 0 } else { has_fillers & texts::<S, 2>(simd, bytes) },
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8; LOADED], at: usize) -> u8x32<S> {
    u8x32::from_slice(simd, &bytes[at..at + 32])
}

/// The vector version of [`may_be_text`], for characters that are `WIDTH` bytes apart.
#[inline(always)]
fn texts<S: Simd, const WIDTH: usize>(simd: S, bytes: &[u8; LOADED]) -> u32 {
    let first = load(simd, bytes, 0);
    let mut lowest = first;
    let mut highest = first;
    let mut lowest_signed: i8x32<S> = first.bitcast();
    let mut highest_signed = lowest_signed;
    let mut bits = first;
    let mut repeats = u8x32::splat(simd, 0);
    let mut small_steps = repeats;
    // The last four characters, the latest first. Each stands at a distance of its index plus one.
    let mut earlier = [first; 4];
    for place in 1..WINDOW {
        let character = load(simd, bytes, WIDTH * place);
        lowest = lowest.min(character);
        highest = highest.max(character);
        lowest_signed = lowest_signed.min(character.bitcast::<i8x32<S>>());
        highest_signed = highest_signed.max(character.bitcast::<i8x32<S>>());
        bits |= character;
        for distance in REPEAT_DISTANCES {
            if distance <= place {
                // A true lane of a mask is -1.
                let is_repeat = character.simd_eq(earlier[distance - 1]);
                repeats -= is_repeat.to_vector().bitcast::<u8x32<S>>();
            }
        }
        let is_small = (character - earlier[0] + SMALL_STEP).simd_le(2 * SMALL_STEP);
        small_steps -= is_small.to_vector().bitcast::<u8x32<S>>();
        earlier = [character, earlier[0], earlier[1], earlier[2]];
    }
    let signed_spread = highest_signed.bitcast::<u8x32<S>>() - lowest_signed.bitcast::<u8x32<S>>();
    let may_be_xor = (lowest ^ highest).simd_lt(0x80);
    let may_be_added = (highest - lowest).min(signed_spread).simd_le(WIDEST_SPREAD);
    let may_be_rotated = !(lowest.simd_eq(0) | bits.simd_eq(u8::MAX));
    let is_no_table = repeats.simd_le(MOST_REPEATS) & small_steps.simd_le(MOST_SMALL_STEPS);
    let passes = (may_be_xor | may_be_added | may_be_rotated) & is_no_table;
    passes.to_bitmask() as u32
}

/// The plain version of [`cheap_keys`].
fn plain_cheap_keys<const BLOCKS: usize>(
    rows: &KeyRows<BLOCKS>,
    window: &[u8; WINDOW],
    most: u8,
    within: u8,
) -> [u32; BLOCKS] {
    let sums: [KeyLanes; BLOCKS] = std::array::from_fn(|block| {
        std::array::from_fn(|lane| {
            window.iter().map(|&byte| rows[usize::from(byte)][block][lane]).sum()
        })
    });
    let lowest = sums.as_flattened().iter().copied().fold(u8::MAX, u8::min);
    let limit = most.min(lowest.saturating_add(within));
    sums.map(|sums| sums.iter().rev().fold(0, |keys, &sum| 2 * keys + u32::from(sum <= limit)))
}

/// One bit for each key, which is set if [`Kernel::cheap_keys`] reports the key.
#[inline(always)]
fn cheap_keys<S: Simd, const BLOCKS: usize>(
    simd: S,
    rows: &KeyRows<BLOCKS>,
    window: &[u8; WINDOW],
    most: u8,
    within: u8,
) -> [u32; BLOCKS] {
    let mut sums = [u8x32::splat(simd, 0); BLOCKS];
    for &byte in window {
        for (sum, costs) in sums.iter_mut().zip(&rows[usize::from(byte)]) {
            *sum += u8x32::from_slice(simd, costs);
        }
    }
    let mut lowest = sums[0];
    for &sum in &sums {
        lowest = lowest.min(sum);
    }
    let mut keys = [0; BLOCKS];
    if lowest.simd_le(most).any_true() {
        let lowest = lowest.to_array().into_iter().fold(u8::MAX, u8::min);
        let limit = most.min(lowest.saturating_add(within));
        for (keys, sum) in keys.iter_mut().zip(sums) {
            *keys = sum.simd_le(limit).to_bitmask() as u32;
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Stretches of bytes from random ranges, some of them with fillers.
    fn stretches(random: &mut Rng) -> Vec<u8> {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..8) {
            let lowest = random.u8(..);
            let spread = [2, 8, 95, 110, 255][random.usize(..5)];
            let turn = random.u32(..16).saturating_sub(8);
            let filler = random.bool().then(|| random.u8(..));
            for _ in 0..random.usize(..40) {
                bytes.push(lowest.wrapping_add(random.u8(..=spread)).rotate_left(turn));
                bytes.extend(filler);
            }
        }
        bytes
    }

    #[test]
    fn every_kernel_passes_the_same_windows() {
        let mut counts = [0; 2];
        for seed in 0..300 {
            let bytes = stretches(&mut Rng::with_seed(seed));
            let mut expected = Vec::new();
            Kernel::Table.filter_windows(&bytes, &mut expected);
            counts[0] += expected.iter().map(|passed| passed.narrow.count_ones()).sum::<u32>();
            counts[1] += expected.iter().map(|passed| passed.wide.count_ones()).sum::<u32>();
            for kernel in Kernel::available() {
                let mut passed = vec![Passed { narrow: 1, wide: 1 }; 5];
                kernel.filter_windows(&bytes, &mut passed);
                assert_eq!(passed, expected, "{kernel} {seed}");
            }
        }
        assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
    }

    #[test]
    fn text_passes_under_every_key_and_noise_does_not() {
        let text = *b"Wait by the dock";
        for key in 0..=u8::MAX {
            assert!(may_be_text(text.map(|byte| byte ^ key)));
            assert!(may_be_text(text.map(|byte| byte.wrapping_add(key))));
            assert!(may_be_text(text.map(|byte| byte.rotate_left(key.into()))));
        }
        let mut random = Rng::with_seed(1);
        let noise = (0..10_000).filter(|_| may_be_text(std::array::from_fn(|_| random.u8(..))));
        assert!(noise.count() < 10 && !may_be_text([0; WINDOW]));
    }

    #[test]
    fn every_kernel_finds_the_same_cheap_keys() {
        let mut random = Rng::with_seed(2);
        let mut rows = [[[0; 32]; 3]; 256];
        rows.as_flattened_mut().as_flattened_mut().fill_with(|| random.u8(..16));
        let mut found = 0;
        for _ in 0..500 {
            let window = std::array::from_fn(|_| random.u8(..));
            let most = random.u8(60..);
            let within = random.u8(..20);
            let by_kernel = Vec::from_iter(Kernel::available().map(|kernel| {
                let mut keys = Vec::new();
                kernel.cheap_keys(&rows, &window, most, within, |key| keys.push(key));
                keys
            }));
            found += by_kernel[0].len();
            assert!(by_kernel.iter().all(|keys| *keys == by_kernel[0]));
        }
        assert!(found > 500, "{found}");
    }
}
