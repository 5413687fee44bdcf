//! What is left of a message once some layers are taken off, and quick tests of whether that could
//! be a text under some key.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::sample::Sample;
use crate::ciphers::Parts;
use crate::model::shape::Shape;
use crate::options::Cipher;
use crate::recipe::{LONGEST_KEY, Layer, Recipe};
use crate::score::noise::{self, is_data};
use crate::tuning::layers::{FEWEST_IN_A_COLUMN, FEWEST_PAIRS};
use crate::tuning::search::{
    BYTES_FOR_A_SPACE, FEWEST_IN_A_LIST, PERIOD_VARIANCES, SHORTEST, WORSE_REVERSED,
};
use crate::tuning::signs::{FEWEST_DECODED, FEWEST_PAIRS_IN_A_LIST, ONE_BYTE};

/// The bytes at the start of a text that are decoded to see whether a layer or a key fits.
pub const OPENING: usize = 24;
/// The bytes at the start of a text whose kinds are counted. Each count fits in a byte.
pub const COUNTED_BYTES: usize = 4 * OPENING;

/// A message with some layers taken off.
pub struct Peeled {
    /// What has been taken off.
    pub recipe: Recipe,
    /// What is left.
    pub parts: Parts,
    /// How many ends of the parts had blanks or colour codes outside the outermost coding.
    pub trimmed_ends: usize,
    /// Whether a reversal has made the text's shape worse, which no cipher of letters could mend.
    /// This is false until [`check_reversed_shape`](Self::check_reversed_shape) is called.
    pub has_spoilt_shape: bool,
    /// Whether the last layer that came off was escapes that [only quote](Layer::only_quotes).
    pub was_only_quoted: bool,
    sample: OnceCell<Sample>,
}

impl Peeled {
    pub fn new(recipe: Recipe, parts: Parts, trimmed_ends: usize) -> Self {
        Self {
            recipe,
            parts,
            trimmed_ends,
            has_spoilt_shape: false,
            was_only_quoted: false,
            sample: OnceCell::new(),
        }
    }

    /// A message with nothing taken off.
    pub fn as_it_came(parts: Parts) -> Self {
        Self::new(Recipe::PLAIN, parts, 0)
    }

    /// The number of bytes in all parts.
    pub fn len(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| Sample::of(&self.parts))
    }

    /// Whether the last layer that came off was a reversal.
    pub fn is_reversed(&self) -> bool {
        self.recipe.layers().last() == Some(Layer::Reverse)
    }

    /// Whether no layer but a reversal has come off.
    pub fn is_only_reordered(&self) -> bool {
        self.recipe.layers().all(|layer| layer == Layer::Reverse)
    }

    /// Whether some layer that came off was a compression.
    pub fn is_unpacked(&self) -> bool {
        self.recipe.layers().any(|layer| Layer::COMPRESSIONS.contains(&layer))
    }

    /// Whether `cipher` may be tried on this text. Escapes that only quote belong to the plaintext,
    /// unless a cipher has made the characters that they stand for.
    pub fn admits(&self, cipher: Cipher) -> bool {
        match cipher {
            _ if !self.was_only_quoted => true,
            Cipher::RepeatingXor => !self.sample().is_typed(),
            _ => cipher.moves_bytes(),
        }
    }

    /// Whether every part looks like data that is no language.
    pub fn is_data(&self) -> bool {
        self.parts.iter().all(|part| is_data(part))
    }

    /// This text with `layer` taken off too, where the layer lies inside the cipher if `is_inner`.
    /// Returns `None` if some part lacks the layer, or if the recipe has no room for another.
    pub fn peel(&self, layer: Layer, is_inner: bool) -> Option<Self> {
        let recipe = self.recipe.over(layer, is_inner)?;
        let mut trimmed_ends = self.trimmed_ends;
        let mut was_only_quoted = true;
        let peel = |part: &Vec<u8>| {
            let extent = if self.recipe.has_coding() { 0..part.len() } else { recipe.extent(part) };
            trimmed_ends += usize::from(extent.start > 0) + usize::from(extent.end < part.len());
            let inside = &part[extent];
            let plain = layer.peel(inside)?;
            was_only_quoted &= layer.only_quotes(inside);
            Some(plain)
        };
        let parts = self.parts.iter().map(peel).collect::<Option<_>>()?;
        Some(Self { was_only_quoted, ..Self::new(recipe, parts, trimmed_ends) })
    }

    /// Sets `has_spoilt_shape`, by comparing a short reversed text with its form before the
    /// reversal. A text of several parts is not compared.
    pub fn check_reversed_shape(&mut self) {
        if self.is_reversed()
            && let [text] = &self.parts[..]
        {
            let cost = |text: &[u8]| Shape::of(text).cost;
            let before = Layer::Reverse.peel(text).filter(|text| text.len() <= noise::LONGEST_DATA);
            self.has_spoilt_shape =
                before.is_some_and(|before| cost(text) > cost(&before) + WORSE_REVERSED);
        }
    }

    /// The first `most` bytes of the parts, joined together.
    pub fn opening(&self, most: usize) -> Cow<'_, [u8]> {
        match &self.parts[..] {
            [text] => text[..text.len().min(most)].into(),
            parts => parts.iter().flatten().copied().take(most).collect(),
        }
    }

    /// Whether these bytes could be a text under some key. Random bytes fail this test.
    pub fn may_be_text(&self) -> bool {
        match self.recipe.layers().last() {
            // Neither escapes nor a whole compressed stream come about by chance.
            Some(layer) if layer.is_escapes() || Layer::COMPRESSIONS.contains(&layer) => true,
            _ if !self.has_narrow_range() => self.has_period(),
            _ => self.has_usual_repeats(FEWEST_PAIRS),
        }
    }

    /// Whether the values of a list of small numbers repeat as the bytes of a text do, under a key of
    /// any length that leaves `fewest_pairs` to compare. Any other coding passes.
    fn has_usual_repeats(&self, fewest_pairs: usize) -> bool {
        let is_list = |layer| matches!(layer, Layer::Decimal | Layer::Octal | Layer::A1z26);
        !self.recipe.layers().any(is_list)
            || self.has_common_bytes()
            || self.has_spaced_letters()
            || self.has_common_bytes_in_columns(fewest_pairs)
    }

    /// Whether these bytes are as many and as varied as those of a few words are, under any key.
    pub fn may_be_words(&self) -> bool {
        let opening = self.opening(COUNTED_BYTES);
        let mut counts = [0_u8; 256];
        opening.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        let commonest = usize::from(counts.into_iter().fold(0, u8::max));
        opening.len() >= FEWEST_DECODED
            && 100 * commonest <= ONE_BYTE * opening.len()
            && self.has_usual_repeats(FEWEST_PAIRS_IN_A_LIST)
    }

    /// Whether nearly all the bytes lie within one half of all byte values, as those of ASCII do
    /// under a key of one byte.
    fn has_narrow_range(&self) -> bool {
        let opening = self.opening(COUNTED_BYTES);
        let len = opening.len();
        // The bytes are counted in 16 bands. The counts are then repeated, since a half may wrap
        // around from the last band to the first.
        let mut counts = [0; 32];
        opening.iter().for_each(|byte| counts[usize::from(byte >> 4)] += 1);
        counts.copy_within(..16, 16);
        let in_best_half =
            counts.windows(8).map(|half| half.iter().sum::<usize>()).max().unwrap_or(0);
        // The bytes of other scripts lie in a few bands that are further apart.
        let bands = counts[..16].iter().filter(|&&count| count > 0).count();
        if len < OPENING {
            in_best_half + 1 >= len
        } else {
            8 * in_best_half >= 7 * len || bands <= 7
        }
    }

    /// Whether two bytes are equal as often as they are in a text. A list of small numbers that is
    /// no text fails this test.
    fn has_common_bytes(&self) -> bool {
        let opening = self.opening(COUNTED_BYTES);
        let len = opening.len();
        let mut counts = [0; 256];
        let mut equal_pairs: usize = 0;
        for &byte in opening.iter() {
            equal_pairs += counts[usize::from(byte)];
            counts[usize::from(byte)] += 1;
        }
        len >= SHORTEST / 2
            && (len < 2 * OPENING || 2 * equal_pairs * FEWEST_IN_A_LIST >= len * (len - 1))
    }

    /// Whether most bytes are letters, with spaces between them as words have. A sentence full of names
    /// and figures passes this test, although its bytes seldom repeat.
    fn has_spaced_letters(&self) -> bool {
        let opening = self.opening(COUNTED_BYTES);
        let letters = opening.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        let spaces = opening.iter().filter(|&&byte| byte == b' ').count();
        2 * letters >= opening.len() && spaces * BYTES_FOR_A_SPACE >= opening.len().max(OPENING)
    }

    /// Whether, for some length of key, the bytes under each byte of the key are equal as often as
    /// those of a text are.
    fn has_common_bytes_in_columns(&self, fewest_pairs: usize) -> bool {
        let opening = self.opening(noise::LONGEST_DATA);
        let len = opening.len();
        let equal_at = |distance: usize| {
            opening.iter().zip(&opening[distance..]).map(|(a, b)| u8::from(a == b)).sum::<u8>()
        };
        let equal_by_distance = Vec::from_iter((0..len).map(equal_at));
        (2..=LONGEST_KEY).any(|period| {
            let distances = || (period..len).step_by(period);
            let pairs: usize = distances().map(|distance| len - distance).sum();
            let equal: usize = distances().map(|at| usize::from(equal_by_distance[at])).sum();
            pairs >= fewest_pairs && equal * FEWEST_IN_A_COLUMN >= pairs
        })
    }

    /// Whether the top bits of the bytes repeat, as they do where a text is under a repeating key.
    fn has_period(&self) -> bool {
        let opening = self.opening(128);
        let len = opening.len();
        let top_bits = opening.iter().fold(0_u128, |bits, byte| bits << 1 | u128::from(byte >> 7));
        (2..=LONGEST_KEY.min(len / 3)).any(|period| {
            let pairs = (len - period) as i32;
            let unequal =
                ((top_bits ^ top_bits >> period) & ((1 << pairs) - 1)).count_ones() as i32;
            // For random bits, the excess of equal pairs has a mean of 0 and a variance of `pairs`.
            let excess = pairs - 2 * unequal;
            excess > 0 && excess * excess >= PERIOD_VARIANCES * pairs
        })
    }
}
