//! Which letter pairs speak for a wrong shift.

use super::family::Languages;
use crate::base::bits::weight;
use crate::kernel::OddPairs;
use crate::model::{BOUNDARY, Model};

/// A pair is odd if a wrong shift makes it this many times as often as the language does.
const ODD: f32 = 8.0;
/// The number of word ends for each letter.
const ENDS: f32 = 0.22;

/// For each of the run's first languages, as long as they are written in A to Z.
pub fn first_odd_pairs(languages: &Languages) -> Vec<OddPairs> {
    let family = &languages.families[0];
    let is_latin = family.alphabet.is_latin() && family.lexicon().is_aligned();
    let own = |((lang, model), place): (&(u8, Model), u8)| {
        (is_latin && *lang == place).then(|| odd_pairs(model))
    };
    family.models.iter().zip(0..).map_while(own).collect()
}

/// For a model whose letters are A to Z.
pub fn odd_pairs(model: &Model) -> OddPairs {
    let symbol = |place: usize| if place < 26 { place as u8 + 1 } else { BOUNDARY };
    let shares: [[f32; 27]; 27] = std::array::from_fn(|a| {
        let first = if a < 26 { weight(-i32::from(model.single(symbol(a)))) } else { ENDS };
        std::array::from_fn(|b| first * weight(-i32::from(model.pair(symbol(a), symbol(b)))))
    });
    // A shift keeps the step between two letters, and which side of a pair is a gap.
    let kind = |a: usize, b: usize| {
        if a == 26 {
            26
        } else if b == 26 {
            27
        } else {
            (b + 26 - a) % 26
        }
    };
    let pairs =
        || (0..27).flat_map(|a| (0..27).map(move |b| (a, b))).filter(|&pair| pair != (26, 26));
    let (mut of_kind, mut odd) = ([0.0; 28], [[0; 32]; 4]);
    pairs().for_each(|(a, b)| of_kind[kind(a, b)] += shares[a][b] / 26.0);
    for (a, b) in pairs().filter(|&(a, b)| of_kind[kind(a, b)] > ODD * shares[a][b]) {
        odd[b / 8][a] |= 1 << (b % 8);
    }
    odd
}
