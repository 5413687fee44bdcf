//! The few bytes of a text that keys are proposed from, and which ciphers they rule out at sight.

use crate::base::text::{safe_cut, stray_bytes};
use crate::ciphers::Parts;
use crate::model::shape::Shape;
use crate::options::Cipher;
use crate::tuning::search::SHORTEST_REVERSED;

/// The most bytes of one message, and of several.
const LONGEST: [usize; 2] = [96, 256];

pub struct Sample {
    /// With long runs of one byte cut.
    pub bytes: Vec<u8>,
    /// How many bytes of the text they stand for.
    pub covered: usize,
    pub shape: Shape,
    has_spaces: bool,
    /// Whether its spaces are those of the plaintext. Only ascii94 of the ciphers of bytes leaves them.
    pub keeps_spaces: bool,
}

fn spaces(text: &[u8]) -> usize {
    memchr::memchr_iter(b' ', text).count()
}

/// Whether `text` has spaces between its words.
pub fn has_spaces(text: &[u8]) -> bool {
    let opening = &text[..text.len().min(LONGEST[0])];
    14 * spaces(opening) >= opening.len()
}

/// Whether `text` opens with more spaces than a key would make of other bytes.
pub fn is_indented(text: &[u8]) -> bool {
    text.starts_with(b"   ")
}

impl Sample {
    pub fn of(parts: &Parts) -> Self {
        let mut bytes: Vec<u8> = match &parts[..] {
            // Its only mark may be at its end.
            [text] if text.len() > LONGEST[0] => {
                let [head, tail] = [LONGEST[0] * 2 / 3, text.len() - LONGEST[0] / 3];
                [&text[..safe_cut(text, head)], &text[safe_cut(text, tail)..]].concat()
            }
            [text] => text.clone(),
            _ => parts.iter().flatten().copied().take(LONGEST[1]).collect(),
        };
        let (covered, is_indented, mut last, mut run) = (bytes.len(), is_indented(&bytes), 0, 0);
        bytes.retain(|&byte| {
            (run, last) = (if byte == last { run + 1 } else { 1 }, byte);
            run <= 2
        });
        let (shape, has_spaces, spaces) = (Shape::of(&bytes), has_spaces(&bytes), spaces(&bytes));
        let is_prose = has_spaces && 3 * shape.letters as usize > 2 * bytes.len();
        // No letter of a text is as common as this.
        let are_common = spaces >= 3 && 5 * spaces >= bytes.len();
        let keeps_spaces = is_prose || is_indented || are_common;
        Self { bytes, covered, shape, has_spaces, keeps_spaces }
    }

    /// Whether it has only bytes that people type.
    pub fn is_typed(&self) -> bool {
        let is_control = |byte: &u8| byte.is_ascii_control() && !b"\t\n\r\x1b".contains(byte);
        !self.bytes.iter().any(is_control) && stray_bytes(&self.bytes) <= 3
    }

    /// Whether `cipher` is worth trying on a reversed text, which must pay for both.
    pub fn may_be_reversed(&self, cipher: Cipher) -> bool {
        let is_short_key = cipher.moves_bytes() && cipher != Cipher::RepeatingXor;
        let is_worded = self.has_spaces
            && (is_short_key
                || matches!(
                    cipher,
                    Cipher::Affine
                        | Cipher::Atbash
                        | Cipher::Progressive
                        | Cipher::Vigenere
                        | Cipher::Beaufort
                ));
        let is_long = self.bytes.len() >= SHORTEST_REVERSED;
        cipher == Cipher::Caesar || (is_long && (is_short_key || is_worded))
    }
}
