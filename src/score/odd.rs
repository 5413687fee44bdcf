//! Which letter pairs speak for a wrong shift.

use super::family::Languages;
use crate::base::weight;
use crate::kernel::OddPairs;
use crate::model::{BOUNDARY, Model};
use crate::tuning::pairs::*;

/// What it takes for a pair to be odd.
#[derive(Clone, Copy)]
pub struct Oddness {
    /// How many times as often as the language a wrong shift makes it.
    times: f32,
    /// The share of wrong shifts that are ROT13, beyond its even share.
    rot13: f32,
}

impl Oddness {
    /// For counting: noise has many such pairs, and half of all sentences have one.
    pub const MILD: Self = Self { times: 8.0, rot13: 0.0 };
    /// For a single pair to tell: one line in seven of prose has one, and all but a few of those
    /// with a shifted stretch. ROT13 is the commonest key of those, and hides best, since it turns
    /// `a` and `e` into `n` and `r`.
    pub const TELLING: Self = Self { times: 22.0, rot13: 0.33 };
}

/// For each of the run's first languages, as long as they are written in A to Z.
pub fn first_odd_pairs(languages: &Languages, oddness: Oddness) -> Vec<OddPairs> {
    let family = &languages.families[0];
    let is_latin = family.alphabet.is_latin() && family.lexicon().is_aligned();
    let own = |((lang, model), place): (&(u8, Model), u8)| {
        (is_latin && *lang == place).then(|| odd_pairs(model, oddness))
    };
    family.expected_models().iter().zip(0..).map_while(own).collect()
}

/// For a model whose letters are A to Z.
fn odd_pairs(model: &Model, Oddness { times, rot13 }: Oddness) -> OddPairs {
    let symbol = |place: usize| if place < 26 { place as u8 + 1 } else { BOUNDARY };
    let shares: [[f32; 27]; 27] = std::array::from_fn(|a| {
        let first = if a < 26 { weight(-i32::from(model.single(symbol(a)))) } else { ENDS };
        std::array::from_fn(|b| first * weight(-i32::from(model.pair(symbol(a), symbol(b)))))
    });
    // A shift keeps the step between two letters, and which side of a pair is a gap.
    let kind = |a: usize, b: usize| if a.max(b) == 26 { 27 - a / 26 } else { (b + 26 - a) % 26 };
    let pairs =
        || (0..27).flat_map(|a| (0..27).map(move |b| (a, b))).filter(|&pair| pair != (26, 26));
    let (mut of_kind, mut odd) = ([0.0; 28], [[0_u8; 32]; 4]);
    pairs().for_each(|(a, b)| of_kind[kind(a, b)] += shares[a][b] / 26.0);
    let turned = |place: usize| if place < 26 { (place + 13) % 26 } else { place };
    let shifted = |a, b| (1.0 - rot13) * of_kind[kind(a, b)] + rot13 * shares[turned(a)][turned(b)];
    for (a, b) in pairs().filter(|&(a, b)| shifted(a, b) > times * shares[a][b]) {
        odd[b / 8][a] |= 1 << (b % 8);
    }
    // The commonest three letters whose ROT13 has no odd pair: English `the` hides as `gur`.
    let hides = |a, b| odd[turned(b) / 8][turned(a)] >> (turned(b) % 8) & 1 == 0;
    let share = |a: usize, b: usize| if hides(a, b) { shares[a][b] } else { 0.0 };
    let most =
        |of: &dyn Fn(usize) -> f32| (0..26).max_by(|&a, &b| of(a).total_cmp(&of(b))).unwrap_or(0);
    let around: [_; 26] =
        std::array::from_fn(|b| [most(&|a| share(a, b)), b, most(&|c| share(b, c))]);
    let chance = |[a, b, c]: [usize; 3]| share(a, b) * share(b, c) / shares[b].iter().sum::<f32>();
    let triple = around[most(&|b| chance(around[b]))].map(|place| turned(place) as u8);
    OddPairs { bits: odd, triple }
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
