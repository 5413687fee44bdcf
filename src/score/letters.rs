//! Scoring by single letters: how often each occurs in a text, and what that says for each shift.

use super::family::Family;
use crate::base::{Alphabet, FINE_BIT, Fine, text, weight};
use crate::kernel::{Kernel, LANES, MOST_LETTER_COST};
use crate::model::Model;
use crate::model::NumberedModel;
use crate::options::Method;
use crate::tuning::shape::UNKNOWN_LETTER;

/// The percentage of each letter in English, A to Z.
const ENGLISH: [f64; 26] = [
    8.08, 1.67, 3.18, 3.99, 12.56, 2.17, 1.80, 5.27, 7.24, 0.14, 0.63, 4.04, 2.60, 7.38, 7.47,
    1.91, 0.09, 6.42, 6.59, 9.15, 2.79, 1.00, 1.89, 0.21, 1.65, 0.07,
];

/// The most bytes that are tallied at a time, so that the sums of their rows fit 32 bits.
const LONGEST_PART: usize = 1 << 20;

/// How often each symbol of `alphabet` occurs in `bytes`.
pub fn count(alphabet: &Alphabet, bytes: &[u8]) -> [u32; 128] {
    let mut counts = [0; 128];
    if alphabet.is_latin() {
        let letters = bytes.iter().filter(|&&byte| text::is_letter(byte));
        letters.for_each(|letter| counts[usize::from(letter % 32 - 1)] += 1);
        return counts;
    }
    let places = text::chars(bytes).filter_map(|c| alphabet.place(c));
    places.for_each(|place| counts[usize::from(place.index)] += 1);
    counts
}

/// The share of each symbol of `alphabet` in the language of `model`.
pub fn shares(alphabet: &Alphabet, model: &Model) -> Vec<f64> {
    let of_letter = |lower: char| match model.letter(lower) {
        _ if model.is_built_in_english() && lower.is_ascii_lowercase() => {
            ENGLISH[lower as usize - 'a' as usize] / 100.0
        }
        Some(l) => weight(-i32::from(model.single(l.symbol)) - i32::from(l.extra)).into(),
        None => weight(-UNKNOWN_LETTER).into(),
    };
    // An alphabet may shift spaces, marks and capitals too, and rough shares serve for those.
    let share = |&c: &char| match c {
        ' ' => 0.2,
        '.' | ',' => 0.012,
        _ if c.is_uppercase() && alphabet.contains(text::lower(c)) => {
            0.04 * of_letter(text::lower(c))
        }
        _ if c.is_alphabetic() => of_letter(text::lower(c)),
        _ => 0.001,
    };
    let shares: Vec<f64> = alphabet.symbols().iter().map(share).collect();
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}

/// What each plaintext symbol adds to a shift's evidence, in an even mix of the family's languages.
///
/// Under [`Method::TopE`] only the commonest symbol counts. Otherwise a symbol counts by the log of
/// its share against an even share.
fn weights(family: &Family, method: Method) -> Vec<Fine> {
    let alphabet = &family.alphabet;
    let mut mean = vec![0.0; alphabet.len()];
    for NumberedModel { model, .. } in &family.models {
        for (mean, share) in mean.iter_mut().zip(shares(alphabet, model)) {
            *mean += share / family.models.len() as f64;
        }
    }
    let commonest = mean.iter().fold(0.0, |most: f64, &share| most.max(share));
    let weigh = |share: f64| match method {
        Method::TopE => i64::from(share == commonest) * 2 * FINE_BIT,
        _ => (libm::log2(share * alphabet.len() as f64) * FINE_BIT as f64) as i64,
    };
    mean.into_iter().map(weigh).collect()
}

/// What each symbol of a family says for each shift.
pub struct LetterRows {
    /// What each plaintext symbol adds to a shift's evidence.
    weights: Vec<Fine>,
    /// The highest of the weights.
    top: Fine,
    /// A row for each byte, if the alphabet is ASCII and has fewer than [`LANES`] symbols.
    ///
    /// A symbol's row has one lane for each shift, which holds how far the weight under that shift
    /// is below `top`. The last lane holds 1, so that a sum of rows counts the symbols too. Any
    /// other byte has a row of zeros.
    rows: Option<Box<Aligned>>,
}

/// Keeps each row within one cache line.
#[repr(align(64))]
struct Aligned([[u16; LANES]; 256]);

impl LetterRows {
    pub fn new(family: &Family, method: Method) -> Self {
        let alphabet = &family.alphabet;
        let len = alphabet.len();
        let mut weights = weights(family, method);
        let top = weights.iter().copied().max().unwrap_or(0);
        // No weight may be further below the top than the kernel can add up.
        let lowest = top - Fine::from(MOST_LETTER_COST);
        weights.iter_mut().for_each(|weight| *weight = (*weight).max(lowest));
        let row = |byte: usize| {
            let Some(place) = alphabet.place(char::from(byte as u8)) else { return [0; LANES] };
            let cost =
                |shift| (top - weights[(usize::from(place.index) + len - shift) % len]) as u16;
            std::array::from_fn(|shift| if shift < len { cost(shift) } else { 1 })
        };
        let rows = (alphabet.is_ascii() && len < LANES)
            .then(|| Box::new(Aligned(std::array::from_fn(row))));
        Self { weights, top, rows }
    }

    /// Puts the evidence of `text` for each shift into `gains`, which must be empty. If the text
    /// has no symbol of the alphabet, `gains` stays empty.
    pub fn gains(&self, kernel: Kernel, alphabet: &Alphabet, text: &[u8], gains: &mut Vec<Fine>) {
        let Some(rows) = &self.rows else { return self.plain_gains(alphabet, text, gains) };
        for part in text.chunks(LONGEST_PART) {
            let mut costs = [0; LANES];
            kernel.tally_letters(&rows.0, part, &mut costs);
            if let letters @ 1.. = Fine::from(costs[LANES - 1]) {
                gains.resize(alphabet.len(), 0);
                for (gain, &cost) in gains.iter_mut().zip(&costs) {
                    *gain += letters * self.top - Fine::from(cost);
                }
            }
        }
    }

    /// The first shift with the most gain, found without listing the gains. Returns `None` if
    /// `text` has no symbols, if the text is longer than [`LONGEST_PART`], or if the alphabet has
    /// no rows.
    #[inline]
    pub fn best(&self, kernel: Kernel, text: &[u8]) -> Option<u8> {
        let rows = self.rows.as_ref().filter(|_| text.len() <= LONGEST_PART)?;
        let mut costs = [0; LANES];
        kernel.tally_letters(&rows.0, text, &mut costs);
        let letters = costs[LANES - 1];
        if letters == 0 {
            return None;
        }
        let (best, _) = kernel.least_two(&costs[..self.weights.len()]);
        Some(best as u8)
    }

    /// The plain version of [`LetterRows::gains`], which works from a histogram and serves any
    /// alphabet.
    fn plain_gains(&self, alphabet: &Alphabet, text: &[u8], gains: &mut Vec<Fine>) {
        let counts = &count(alphabet, text)[..alphabet.len()];
        let shifts = if counts.iter().any(|&count| count > 0) { counts.len() } else { 0 };
        gains.extend((0..shifts).map(|shift| {
            let plain = counts[shift..].iter().chain(&counts[..shift]);
            plain.zip(&self.weights).map(|(&n, weight)| Fine::from(n) * weight).sum::<Fine>()
        }));
    }
}

#[test]
fn rows_give_the_gains_of_a_histogram() {
    let languages = super::Languages::new(&Default::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let family = &languages.families[0];
    for method in [Method::Frequency, Method::TopE] {
        let rows = LetterRows::new(family, method);
        for len in (0..100).chain([LONGEST_PART + 9]) {
            let text = Vec::from_iter((0..len).map(|_| random.u8(..)));
            let mut fast = Vec::new();
            let mut plain = Vec::new();
            rows.gains(Kernel::default(), &family.alphabet, &text, &mut fast);
            rows.plain_gains(&family.alphabet, &text, &mut plain);
            assert_eq!(fast, plain);
            let best = (0..plain.len() as u8).min_by_key(|&shift| -plain[usize::from(shift)]);
            assert_eq!(rows.best(Kernel::default(), &text), best.filter(|_| len <= LONGEST_PART));
        }
    }
}
