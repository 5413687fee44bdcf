//! Finding layers. Those outside a cipher show in its text. One inside shows only under the right key.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::mem::replace;

use super::sample::{Sample, is_indented};
use crate::base::Buffer;
use crate::ciphers::Parts;
use crate::config::Config;
use crate::model::shape::Shape;
use crate::options::Cipher;
use crate::recipe::{Direction, LONGEST_KEY, Layer, Recipe, Rule};
use crate::score::noise::{self, is_coded, is_data};
use crate::tuning::search::{FEWEST_IN_A_LIST, PERIOD_VARIANCES, SHORTEST, WORSE_REVERSED};

/// A longer text is not unwrapped.
const LONGEST: usize = 1 << 20;
/// The most texts that one message is unfolded into.
const MOST_TEXTS: usize = 10;
/// The bytes of a coded text that are tried under each key, and the most keys that pass.
const OPENING: usize = 24;
const MOST_KEYS: usize = 16;

/// What some layers leave of a message, and how many blanks and colour codes stood around them.
pub struct Peeled {
    pub recipe: Recipe,
    pub parts: Parts,
    pub frame: usize,
    /// Whether a reversal has spoilt its shape, which no cipher of letters could mend.
    pub is_backwards: bool,
    sample: OnceCell<Sample>,
}

impl Peeled {
    pub fn new(recipe: Recipe, parts: Parts, frame: usize) -> Self {
        Self { recipe, parts, frame, is_backwards: false, sample: OnceCell::new() }
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| Sample::of(&self.parts))
    }

    /// Whether the last layer that came off was a reversal.
    pub fn is_reversed(&self) -> bool {
        self.recipe.layers().last() == Some(Layer::Reverse)
    }

    pub fn is_data(&self) -> bool {
        self.parts.iter().all(|part| is_data(part))
    }

    fn peel(&self, layer: Layer, is_inner: bool) -> Option<Self> {
        let (recipe, mut frame) = (self.recipe.over(layer, is_inner)?, self.frame);
        let peel = |part: &Vec<u8>| {
            let extent = if self.recipe.has_coding() { 0..part.len() } else { recipe.extent(part) };
            frame += usize::from(extent.start > 0) + usize::from(extent.end < part.len());
            layer.peel(&part[extent])
        };
        let parts = self.parts.iter().map(peel).collect::<Option<_>>()?;
        Some(Self::new(recipe, parts, frame))
    }

    /// Sets `is_backwards`.
    pub fn compare_shapes(&mut self) {
        if let (true, [text]) = (self.is_reversed(), &self.parts[..]) {
            let cost = |text: &[u8]| Shape::of(text).cost;
            let forward =
                Layer::Reverse.peel(text).filter(|text| text.len() <= noise::LONGEST_DATA);
            self.is_backwards = forward.is_some_and(|own| cost(text) > cost(&own) + WORSE_REVERSED);
        }
    }

    /// Up to `most` bytes of its parts.
    fn opening(&self, most: usize) -> Cow<'_, [u8]> {
        match &self.parts[..] {
            [text] => text[..text.len().min(most)].into(),
            parts => parts.iter().flatten().copied().take(most).collect(),
        }
    }

    /// Whether it could be text under some key: nearly all its bytes lie within one half of all
    /// values. Random bytes end here.
    fn may_be_text(&self) -> bool {
        let (mut counts, opening) = ([0; 32], self.opening(4 * OPENING));
        opening.iter().for_each(|byte| counts[usize::from(byte >> 4)] += 1);
        counts.copy_within(..16, 16);
        let most = counts.windows(8).map(|half| half.iter().sum::<usize>()).max().unwrap_or(0);
        // The bytes of other scripts lie in a few places further apart.
        let places = counts[..16].iter().filter(|&&count| count > 0).count();
        let len = opening.len();
        let is_narrow =
            if len < OPENING { most + 1 >= len } else { 8 * most >= 7 * len || places <= 7 };
        let is_list =
            self.recipe.layers().any(|layer| layer == Layer::Decimal || layer == Layer::A1z26);
        (is_narrow && (!is_list || self.has_common_bytes())) || (!is_narrow && self.has_period())
    }

    /// Whether some bytes are as common as a text's are. Small numbers of any other kind end here.
    fn has_common_bytes(&self) -> bool {
        let (mut counts, opening) = ([0; 256], self.opening(4 * OPENING));
        let len = opening.len();
        let equal: usize = opening
            .iter()
            .map(|&byte| {
                counts[usize::from(byte)] += 1;
                counts[usize::from(byte)] - 1
            })
            .sum();
        len >= SHORTEST / 2
            && (len < 2 * OPENING || 2 * equal * FEWEST_IN_A_LIST >= len * (len - 1))
    }

    /// Whether the top bits of its bytes repeat, as they do where a text is under a repeating key.
    fn has_period(&self) -> bool {
        let (len, bits) = self
            .opening(128)
            .iter()
            .fold((0, 0_u128), |(len, bits), byte| (len + 1, bits << 1 | u128::from(byte >> 7)));
        (2..=LONGEST_KEY.min(len / 3)).any(|period| {
            let pairs = (len - period) as i32;
            let excess =
                pairs - 2 * ((bits ^ bits >> period) & ((1 << pairs) - 1)).count_ones() as i32;
            excess > 0 && excess * excess >= PERIOD_VARIANCES * pairs
        })
    }
}

/// How many bytes of a short `text` are of some kind.
#[inline(always)]
fn count(text: &[u8], is_in: impl Fn(&u8) -> bool) -> usize {
    text.iter().map(|byte| u8::from(is_in(byte))).sum::<u8>().into()
}

/// Adds to `texts` what up to three layers can wrap, the fewest layers first.
pub fn unfold(texts: &mut Vec<Peeled>, is_inner: bool) {
    let mut next = 0;
    while let Some(text) = texts.get(next) {
        let len: usize = text.parts.iter().map(Vec::len).sum();
        let reverse = (!text.is_reversed()).then_some(Layer::Reverse);
        // Hex digits are symbols of the other codings too, but no text gives so many of them alone.
        let opening = text.opening(4 * OPENING);
        let (is_hex, digits) = (
            len >= OPENING && count(&opening, u8::is_ascii_hexdigit) == opening.len(),
            count(&opening, u8::is_ascii_digit),
        );
        // The one letter of a list without separators is that of `0b`.
        let fewest = if is_hex { opening.len() - 1 } else { opening.len().div_ceil(5) };
        let is_list = digits >= fewest && !text.is_reversed();
        let is_likely = |layer: &Layer| match layer {
            _ if len < SHORTEST => false,
            Layer::Base64 | Layer::Base32 => !is_hex,
            Layer::Utf16 => text.recipe.has_coding() && !text.is_reversed(),
            Layer::Hex => true,
            _ => is_list,
        };
        let layers = Layer::CODINGS
            .into_iter()
            .chain(Layer::LISTS)
            .chain([Layer::Utf16])
            .filter(is_likely)
            .chain(reverse);
        let peeled =
            layers.filter(|_| len <= LONGEST).filter_map(|layer| text.peel(layer, is_inner));
        // Inside the cipher, each coding gives plain text or another coding.
        let is_wanted = |text: &Peeled| match is_inner {
            true => text.parts.iter().all(|part| is_text(&part[..part.len().min(OPENING)])),
            false => !text.recipe.has_coding() || text.may_be_text(),
        };
        let more: Vec<_> = peeled.filter(is_wanted).take(MOST_TEXTS - texts.len()).collect();
        texts.extend(more);
        next += 1;
    }
}

/// Whether `bytes` can be the start of a text.
#[inline]
fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| *byte >= b' ' || b"\t\r\n".contains(byte))
        && str::from_utf8(bytes).map_or_else(|bad| bad.error_len().is_none(), |_| true)
}

/// Whether `text` is pairs of characters with a space or a colon between, and some are letters.
pub fn is_in_pairs(text: &[u8]) -> bool {
    let is_in_place = |(at, byte): (usize, &u8)| {
        if at % 3 == 2 { b" :".contains(byte) } else { byte.is_ascii_alphanumeric() }
    };
    text.iter().enumerate().all(is_in_place) && text.iter().any(u8::is_ascii_alphabetic)
}

/// Whether the digits and signs of `text` stand where Base64 of ASCII, or hex, has them.
fn is_aligned(text: &[u8]) -> bool {
    let at = |first: usize| text.iter().skip(first).step_by(4);
    // In Base64, every fourth character is a letter. In hex, every second is a digit.
    let fourths = at(0).filter(|byte| byte.is_ascii_alphabetic()).count();
    let misplaced = at(1).filter(|byte| b"456789+/-_".contains(byte)).count()
        + at(2).filter(|byte| b"2367+/-_".contains(byte)).count();
    count(text, u8::is_ascii_alphabetic) < text.len()
        && (fourths == 0 || (fourths == text.len().div_ceil(4) && misplaced <= 1))
}

/// Whether `cipher` could have made `text` of a coding, by what it leaves as it is.
fn could_hide(text: &[u8], is_indented: bool) -> impl Fn(Cipher) -> bool + use<> {
    let text = &text[..text.len().min(4 * OPENING)];
    let (mut kinds, mut seen) = (0, [false; 256]);
    if count(text, u8::is_ascii_hexdigit) < text.len() {
        text.iter()
            .for_each(|&byte| kinds += usize::from(!replace(&mut seen[usize::from(byte)], true)));
    }
    let is_varied = kinds >= 9;
    let is_coded = is_varied
        && count(text, |&byte| is_coded(byte) | (byte == b'\r') | (byte == b'\n')) == text.len();
    let has_pattern = is_coded && {
        let fourths = text.iter().step_by(4).filter(|byte| byte.is_ascii_alphabetic()).count();
        match count(text, u8::is_ascii_lowercase).min(count(text, u8::is_ascii_uppercase)) {
            // Base32.
            0 if count(text, |byte| b"0189".contains(byte)) == 0
                && count(text, u8::is_ascii_digit) > 0 =>
            {
                true
            }
            1.. if text.len() < 2 * OPENING && fourths * 4 >= kinds => true,
            _ => is_aligned(text),
        }
    };
    let is_spaced = is_varied && is_in_pairs(text);
    let has_words = text.iter().position(|&byte| byte == b' ').is_some_and(|first| first != 2);
    move |cipher| match cipher {
        Cipher::Ascii94 => kinds >= 12 && !is_coded && !has_words,
        _ if cipher.moves_bytes() => kinds >= 12 && !is_coded && !is_indented,
        Cipher::Caesar => is_coded || is_spaced,
        _ => has_pattern,
    }
}

/// The plaintexts that small keys give of `outer` through a coding, with each rule's in one list.
pub fn inside<'a>(
    ciphers: &'a Config,
    outer: &'a Peeled,
) -> impl Iterator<Item = Vec<Peeled>> + 'a {
    let longest = outer.parts.iter().max_by_key(|part| part.len()).map_or(&[][..], |part| part);
    let bare =
        &longest[Recipe::PLAIN.over(Layer::Hex, false).unwrap_or(Recipe::PLAIN).extent(longest)];
    let is_sized = (2 * SHORTEST..=LONGEST).contains(&bare.len());
    let (could_hide, mut plain, mut room) =
        (could_hide(bare, is_indented(longest)), Buffer::default(), [0; OPENING]);
    let opens_coding = move |rule: &&Rule| {
        let text = if Recipe::PLAIN.with(**rule).takes_blanks() { longest } else { bare };
        // Padding may take the last six bytes.
        [8, OPENING.min((text.len() - 6) / 8 * 8)].into_iter().all(|len| {
            plain.truncate(0);
            ciphers.apply(rule, Direction::Decrypt, &text[..len], &mut plain);
            let opens = |layer: &Layer| layer.peek(&plain, &mut room).is_some_and(is_text);
            plain.iter().all(|&byte| is_coded(byte) | (byte == b':') | (byte == b' '))
                && Layer::CODINGS.iter().any(opens)
        })
    };
    let is_wanted = move |rules: &&Vec<Rule>| {
        is_sized && (ciphers.given == **rules || could_hide(rules[0].cipher))
    };
    let rules = ciphers.small_keys().iter().filter(is_wanted).flatten();
    rules.filter(opens_coding).take(MOST_KEYS).map(move |rule| {
        let parts = outer.parts.iter().map(|part| ciphers.decrypt(rule, part)).collect();
        let mut texts = vec![Peeled::new(outer.recipe.with(*rule), parts, outer.frame)];
        unfold(&mut texts, true);
        let known = outer.recipe.layers().count();
        texts.retain(|text| text.recipe.layers().skip(known).any(|own| own != Layer::Reverse));
        texts
    })
}

/// Whether `text` is a coding, such as Base64, of something that may be a text under some key.
pub fn is_wrapped(text: &[u8]) -> bool {
    let mut texts = vec![Peeled::new(Recipe::PLAIN, vec![text.to_vec()], 0)];
    unfold(&mut texts, false);
    texts.iter().any(|own| own.recipe.has_coding() && !own.is_data())
}
