//! All that was done to a plaintext: a cipher, and the wrappings on both sides of it.

use std::ops::Range;

use super::layer::Layer;
use super::relative::Rule;
use super::rule::Key;
use crate::base::terminal;
use crate::options::Cipher;

/// The most wrappings of one message.
pub const MOST_LAYERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// From the outermost.
    layers: [Option<Layer>; MOST_LAYERS],
    /// How many of them lie outside the cipher.
    outer: u8,
    pub rule: Rule,
}

impl Recipe {
    pub const PLAIN: Self = Self { layers: [None; MOST_LAYERS], outer: 0, rule: Rule::PLAIN };

    /// That of a key which is not planned.
    pub fn of_shift(key: Key) -> Self {
        Self::PLAIN.with(Rule::new(Cipher::Caesar, key.family, &[key.shift]))
    }

    /// The key that stands for it in a verdict. A bare shift needs no plan.
    pub fn key(&self) -> Key {
        let is_planned = self.rule.cipher != Cipher::Caesar || self.layers[0].is_some();
        Key { is_planned, family: self.rule.family, shift: self.rule.shift() }
    }

    pub fn with(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// With one more layer under the others, if there is room; `is_inner` puts it inside the cipher.
    pub fn over(mut self, layer: Layer, is_inner: bool) -> Option<Self> {
        *self.layers.iter_mut().find(|place| place.is_none())? = Some(layer);
        self.outer += u8::from(!is_inner);
        Some(self)
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer> + use<> {
        self.layers.into_iter().flatten()
    }

    /// The part of `text` that it was applied to. Blanks and colour codes around a coding are not.
    pub fn extent(&self, text: &[u8]) -> Range<usize> {
        let takes_spaces =
            matches!(self.rule.cipher, Cipher::Ascii95 | Cipher::Bytes | Cipher::Xor);
        match self.layers().position(|layer| layer != Layer::Reverse) {
            Some(first) if first < self.outer.into() || !takes_spaces => {
                terminal::trimmed(text, u8::is_ascii_whitespace)
            }
            _ => 0..text.len(),
        }
    }

    /// The plaintext, unless `text` lacks one of the layers. `decrypt` takes the cipher off.
    ///
    /// `echo text | base64` wraps the line's end too, which is dropped where the message has one of
    /// its own: in `text`, or after it if it `is_ended`.
    pub fn undo(
        &self,
        text: &[u8],
        is_ended: bool,
        decrypt: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Option<Vec<u8>> {
        let (extent, peel) = (self.extent(text), |text: Vec<u8>, layer: Layer| layer.peel(&text));
        let (before, after) = (&text[..extent.start], &text[extent.end..]);
        let hidden = self.layers().take(self.outer.into()).try_fold(text[extent].to_vec(), peel)?;
        let mut plain = self.layers().skip(self.outer.into()).try_fold(decrypt(&hidden), peel)?;
        if self.layers().any(|layer| layer != Layer::Reverse)
            && (is_ended || after.contains(&b'\n'))
            && plain.pop_if(|last| *last == b'\n').is_some()
        {
            plain.pop_if(|last| *last == b'\r');
        }
        Some([before, &plain, after].concat())
    }
}
