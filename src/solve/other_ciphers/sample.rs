//! The few bytes of a text that keys are proposed from, and which ciphers they rule out at sight.

use crate::base::text::{safe_cut, stray_bytes};
use crate::ciphers::Parts;
use crate::model::shape::Shape;
use crate::options::Cipher;
use crate::tuning::search::SHORTEST_REVERSED;

/// The most bytes of a sample from a text of one part.
const MOST_FROM_ONE_PART: usize = 96;
/// The most bytes of a sample from a text of several parts.
const MOST_FROM_SEVERAL_PARTS: usize = 256;

pub struct Sample {
    /// The sampled bytes, with each run of one byte cut to two.
    pub bytes: Vec<u8>,
    /// How many bytes were sampled before the runs were cut.
    pub covered: usize,
    pub shape: Shape,
    has_spaces: bool,
    /// Whether the spaces seem to be those of the plaintext. Among the ciphers that move bytes,
    /// only ascii94 leaves spaces alone.
    pub keeps_spaces: bool,
}

fn spaces(text: &[u8]) -> usize {
    memchr::memchr_iter(b' ', text).count()
}

/// Whether the opening of `text` has enough spaces to be made of words.
pub fn has_spaces(text: &[u8]) -> bool {
    let opening = &text[..text.len().min(MOST_FROM_ONE_PART)];
    14 * spaces(opening) >= opening.len()
}

/// Whether `text` opens with more spaces than a key would make of other bytes.
pub fn opens_with_spaces(text: &[u8]) -> bool {
    text.starts_with(b"   ")
}

/// Cuts each run of one byte in `bytes` to two, so that padding and ruled lines do not outweigh the
/// words.
fn cut_runs(bytes: &mut Vec<u8>) {
    let mut last = 0;
    let mut run = 0;
    bytes.retain(|&byte| {
        run = if byte == last { run + 1 } else { 1 };
        last = byte;
        run <= 2
    });
}

impl Sample {
    pub fn of(parts: &Parts) -> Self {
        let mut bytes: Vec<u8> = match &parts[..] {
            // The end is sampled too, since a text's only punctuation may be there.
            [text] if text.len() > MOST_FROM_ONE_PART => {
                let head_end = safe_cut(text, MOST_FROM_ONE_PART * 2 / 3);
                let tail_start = safe_cut(text, text.len() - MOST_FROM_ONE_PART / 3);
                [&text[..head_end], &text[tail_start..]].concat()
            }
            [text] => text.clone(),
            _ => parts.iter().flatten().copied().take(MOST_FROM_SEVERAL_PARTS).collect(),
        };
        let covered = bytes.len();
        let opens_with_spaces = opens_with_spaces(&bytes);
        cut_runs(&mut bytes);
        let shape = Shape::of(&bytes);
        let has_spaces = has_spaces(&bytes);
        let spaces = spaces(&bytes);
        let is_prose = has_spaces && 3 * shape.letters as usize > 2 * bytes.len();
        // No letter of a text is this common, so no key made these spaces of a letter.
        let has_many_spaces = spaces >= 3 && 5 * spaces >= bytes.len();
        let keeps_spaces = is_prose || opens_with_spaces || has_many_spaces;
        Self { bytes, covered, shape, has_spaces, keeps_spaces }
    }

    /// Whether the sample has only bytes that people type. A few bytes that are not UTF-8 are
    /// allowed, since the sample may end inside a character.
    pub fn is_typed(&self) -> bool {
        !self.has_controls() && stray_bytes(&self.bytes) <= 3
    }

    /// Whether the sample has a control character that no text has.
    pub fn has_controls(&self) -> bool {
        self.bytes.iter().any(|byte| byte.is_ascii_control() && !b"\t\n\r\x1b".contains(byte))
    }

    /// Whether `cipher` is worth trying on this sample of a reversed text. The plaintext must pay
    /// for both the reversal and the key.
    pub fn may_be_reversed(&self, cipher: Cipher) -> bool {
        let has_one_byte_key = cipher.moves_bytes() && cipher != Cipher::RepeatingXor;
        let needs_spaces = matches!(
            cipher,
            Cipher::Affine
                | Cipher::Atbash
                | Cipher::Progressive
                | Cipher::Vigenere
                | Cipher::Beaufort
        );
        let is_long = self.bytes.len() >= SHORTEST_REVERSED;
        cipher == Cipher::Caesar
            || (is_long && (has_one_byte_key || (needs_spaces && self.has_spaces)))
    }
}
