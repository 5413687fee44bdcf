//! Working out which letter pairs are *odd*: rare in a language, but common in its wrong shifts. An
//! odd pair in a decrypted text hints that some stretch of the text has another key.
//!
//! A *place* here is 0 to 25 for the letters A to Z, or 26 for a gap between words.

use super::family::Languages;
use crate::base::weight;
use crate::kernel::OddPairs;
use crate::model::{BOUNDARY, Model};
use crate::tuning::pairs::*;

/// What it takes for a pair to be odd.
#[derive(Clone, Copy)]
pub struct Oddness {
    /// A pair is odd if wrong shifts make it more than this many times as often as the language
    /// does.
    times: f32,
    /// The share of wrong shifts that are taken to be ROT13. The rest are spread evenly over all
    /// shifts.
    rot13: f32,
}

impl Oddness {
    /// The threshold for counting odd pairs. Noise has many such pairs, and half of all sentences
    /// have one.
    pub const MILD: Self = Self { times: 8.0, rot13: 0.0 };
    /// The threshold at which a single odd pair tells. One line of prose in seven has such a pair,
    /// and so do nearly all lines with a shifted stretch. ROT13 is the commonest key of such
    /// stretches, and hides best, since it turns `a` and `e` into `n` and `r`.
    pub const TELLING: Self = Self { times: 22.0, rot13: 0.33 };
}

/// The odd pairs of each expected language, indexed by the language's number. The list stops at the
/// first language that is not written in A to Z, and so may be empty.
pub fn first_odd_pairs(languages: &Languages, oddness: Oddness) -> Vec<OddPairs> {
    let family = &languages.families[0];
    let is_latin = family.alphabet.is_latin() && family.lexicon().is_aligned();
    let models = family.expected_models().iter().zip(0..);
    models
        .take_while(|&(own, index)| is_latin && own.lang == index)
        .map(|(own, _)| odd_pairs(&own.model, oddness))
        .collect()
}

/// How common each pair is in a language, indexed by its first place and then by its second.
type Shares = [[f32; 27]; 27];
/// One bit for each pair, laid out as [`OddPairs::bits`] is.
type PairBits = [[u8; 32]; 4];

/// The odd pairs of a `model` whose letters are A to Z.
fn odd_pairs(model: &Model, oddness: Oddness) -> OddPairs {
    let shares = pair_shares(model);
    let bits = odd_bits(&shares, oddness);
    OddPairs { bits, triple: best_hidden_triple(&shares, &bits) }
}

/// What ROT13 turns a place into.
fn rot13(place: usize) -> usize {
    if place < 26 { (place + 13) % 26 } else { place }
}

fn pair_shares(model: &Model) -> Shares {
    let symbol = |place: usize| if place < 26 { place as u8 + 1 } else { BOUNDARY };
    std::array::from_fn(|a| {
        let first = if a < 26 { weight(-i32::from(model.single(symbol(a)))) } else { ENDS };
        std::array::from_fn(|b| first * weight(-i32::from(model.pair(symbol(a), symbol(b)))))
    })
}

/// Marks the pairs that wrong shifts make far more often than the language does.
fn odd_bits(shares: &Shares, oddness: Oddness) -> PairBits {
    // A shift turns a pair into another of the same kind: one with the same step between its two
    // letters, or one with its gap on the same side.
    let kind = |a: usize, b: usize| if a.max(b) == 26 { 27 - a / 26 } else { (b + 26 - a) % 26 };
    let pairs =
        || (0..27).flat_map(|a| (0..27).map(move |b| (a, b))).filter(|&pair| pair != (26, 26));
    let mut mean_of_kind = [0.0; 28];
    pairs().for_each(|(a, b)| mean_of_kind[kind(a, b)] += shares[a][b] / 26.0);
    let share_when_shifted = |a, b| {
        (1.0 - oddness.rot13) * mean_of_kind[kind(a, b)]
            + oddness.rot13 * shares[rot13(a)][rot13(b)]
    };
    let mut bits = [[0_u8; 32]; 4];
    for (a, b) in pairs().filter(|&(a, b)| share_when_shifted(a, b) > oddness.times * shares[a][b])
    {
        bits[b / 8][a] |= 1 << (b % 8);
    }
    bits
}

/// The ROT13 of the commonest three letters whose ROT13 has no `odd` pair. In English this is
/// `gur`, which hides `the`.
fn best_hidden_triple(shares: &Shares, odd: &PairBits) -> [u8; 3] {
    let hides = |a, b| odd[rot13(b) / 8][rot13(a)] >> (rot13(b) % 8) & 1 == 0;
    let share = |a: usize, b: usize| if hides(a, b) { shares[a][b] } else { 0.0 };
    let best_letter = |value: &dyn Fn(usize) -> f32| {
        (0..26).max_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap_or(0)
    };
    // For each middle letter, the likeliest letter before it and the likeliest after it.
    let around: [_; 26] =
        std::array::from_fn(|b| [best_letter(&|a| share(a, b)), b, best_letter(&|c| share(b, c))]);
    let chance = |[a, b, c]: [usize; 3]| share(a, b) * share(b, c) / shares[b].iter().sum::<f32>();
    around[best_letter(&|b| chance(around[b]))].map(|place| rot13(place) as u8)
}

#[test]
fn rot13_of_common_words_is_odd() {
    let languages = Languages::new(&Default::default()).unwrap();
    let OddPairs { bits, triple } = odd_pairs(&languages.models[0], Oddness::TELLING);
    let is_odd = |pair: &[u8; 2]| {
        let [a, b] = pair.map(|letter| usize::from(letter - b'a'));
        bits[b / 8][a] >> (b % 8) & 1 != 0
    };
    assert_eq!([b"qr", b"fv", b"gu", b"th"].map(is_odd), [true, true, false, false]);
    assert_eq!(&triple.map(|place| place + b'a'), b"gur");
}
