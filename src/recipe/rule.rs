//! How one text was made: a cipher with its key, and the layers on both sides of the cipher.

use std::ops::Range;

use super::key::Key;
use super::layer::Layer;
use super::layout::Layout;
use crate::base::terminal;
use crate::options::Cipher;

/// The most numbers of a key.
pub const LONGEST_KEY: usize = 40;
/// The most layers of one message.
const MOST_LAYERS: usize = 3;

/// A cipher and its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub cipher: Cipher,
    /// For a cipher of letters, the number of its alphabet among those of the run.
    pub family: u8,
    /// How many of `numbers` the key has. The rest are zero.
    len: u8,
    numbers: [u8; LONGEST_KEY],
}

impl Rule {
    /// The rule that leaves every text as it is.
    pub const PLAIN: Self =
        Self { cipher: Cipher::Caesar, family: 0, len: 1, numbers: [0; LONGEST_KEY] };

    /// Makes a rule of `key`, which must have from one to [`LONGEST_KEY`] numbers.
    pub fn new(cipher: Cipher, family: u8, key: &[u8]) -> Self {
        let mut numbers = [0; LONGEST_KEY];
        numbers[..key.len()].copy_from_slice(key);
        Self { cipher, family, len: key.len() as u8, numbers }
    }

    /// The key. Each cipher gives the numbers its own meaning.
    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.len.into()]
    }

    /// The rule whose repeating key starts `steps` numbers further on.
    pub fn moved_on(mut self, steps: u64) -> Self {
        self.numbers[..self.len.into()].rotate_left((steps % u64::from(self.len)) as usize);
        self
    }

    /// How far the rule moves every symbol, or zero if its cipher is not a shift.
    pub fn shift(&self) -> u8 {
        match self.cipher {
            Cipher::Caesar | Cipher::Ascii94 | Cipher::Ascii95 | Cipher::Bytes => self.numbers[0],
            Cipher::Space27 | Cipher::Alnum36 => self.numbers[0],
            _ => 0,
        }
    }
}

/// A rule, with the layers that lie outside its cipher and inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// The layers, with the outermost first.
    layers: [Option<Layer>; MOST_LAYERS],
    /// How many of the layers lie outside the cipher.
    outer_count: u8,
    pub rule: Rule,
}

impl Default for Recipe {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Recipe {
    /// The recipe that leaves every text as it is.
    pub const PLAIN: Self = Self { layers: [None; MOST_LAYERS], outer_count: 0, rule: Rule::PLAIN };

    /// The recipe of a bare shift. `key` must not be planned.
    pub fn of_shift(key: Key) -> Self {
        Self::PLAIN.with(Rule::new(Cipher::Caesar, key.family, &[key.shift]))
    }

    /// The key that stands for this recipe in a verdict. The key is planned unless the recipe is a
    /// bare shift.
    pub fn key(&self) -> Key {
        let is_planned = self.rule.cipher != Cipher::Caesar || self.layers[0].is_some();
        Key { is_planned, family: self.rule.family, shift: self.rule.shift() }
    }

    /// This recipe's layers with another `rule`.
    pub fn with(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// This recipe with `layer` as its new innermost layer, or `None` if there is no room for one.
    /// The layer lies inside the cipher if `is_inner`.
    pub fn over(mut self, layer: Layer, is_inner: bool) -> Option<Self> {
        *self.layers.iter_mut().find(|place| place.is_none())? = Some(layer);
        self.outer_count += u8::from(!is_inner);
        Some(self)
    }

    /// This recipe for the content of a message, with the message's [`Layout`] around it. Returns
    /// `None` if there is no room for another layer.
    pub fn in_layout(self) -> Option<Self> {
        let [layers @ .., None] = self.layers else { return None };
        let layers = [Some(Layer::Layout), layers[0], layers[1]];
        Some(Self { layers, outer_count: self.outer_count + 1, ..self })
    }

    /// This recipe without its outermost layer, which must lie outside the cipher.
    fn without_outermost(self) -> Self {
        let [_, second, third] = self.layers;
        Self { layers: [second, third, None], outer_count: self.outer_count - 1, ..self }
    }

    /// This recipe without its outermost layer, if that is escapes which `text` lacks. A key that
    /// makes marks gives escapes to some lines of a page, and none to others.
    pub fn fitted_to(self, text: &[u8]) -> Self {
        match self.outer_layers().next() {
            Some(layer) if layer.is_escapes() && layer.peel(text).is_none() => {
                self.without_outermost()
            }
            _ => self,
        }
    }

    /// The layers, with the outermost first.
    pub fn layers(&self) -> impl Iterator<Item = Layer> + use<> {
        self.layers.into_iter().flatten()
    }

    fn outer_layers(&self) -> impl Iterator<Item = Layer> + use<> {
        self.layers().take(self.outer_count.into())
    }

    fn inner_layers(&self) -> impl Iterator<Item = Layer> + use<> {
        self.layers().skip(self.outer_count.into())
    }

    /// Whether some layer is a coding, which is any layer but a reversal and the layout.
    pub fn has_coding(&self) -> bool {
        self.layers().any(|layer| layer != Layer::Reverse && layer != Layer::Layout)
    }

    /// Whether the recipe has layers, and all of them are escapes.
    pub fn has_only_escapes(&self) -> bool {
        self.has_coding() && self.layers().all(Layer::is_escapes)
    }

    /// Whether the recipe takes off escapes, and does nothing else.
    pub fn only_unescapes(&self) -> bool {
        self.rule == Rule::PLAIN && self.has_only_escapes()
    }

    /// Whether blanks in this recipe's ciphertext stand for other bytes, and so must not be
    /// trimmed.
    pub fn takes_blanks(&self) -> bool {
        let has_no_outer_coding = self.outer_layers().all(|layer| layer == Layer::Reverse);
        has_no_outer_coding
            && (self.rule.cipher.makes_any_byte()
                || matches!(
                    self.rule.cipher,
                    Cipher::Ascii95 | Cipher::Space27 | Cipher::Railfence
                ))
    }

    /// The part of `text` that this recipe made. Blanks and colour codes around a coding are left
    /// out.
    pub fn extent(&self, text: &[u8]) -> Range<usize> {
        let is_framed = self.has_coding() && !self.takes_blanks();
        if is_framed { terminal::trimmed(text, u8::is_ascii_whitespace) } else { 0..text.len() }
    }

    /// The plaintext, or `None` if `text` lacks one of the layers. `decrypt` takes the cipher off.
    ///
    /// `echo text | base64` encodes the line end too. That line end is dropped if the message has
    /// one of its own, either at the end of `text` or, if `is_ended`, just after `text`.
    pub fn undo(
        &self,
        text: &[u8],
        is_ended: bool,
        decrypt: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Option<Vec<u8>> {
        if self.layers[0] != Some(Layer::Layout) {
            return self.undo_content(text, is_ended, decrypt);
        }
        let layout = Layout::of(text)?;
        let content =
            self.without_outermost().undo_content(&layout.content(), is_ended, decrypt)?;
        Some(layout.refill(&content))
    }

    /// What [`undo`](Self::undo) gives for a recipe that has no layout.
    fn undo_content(
        &self,
        text: &[u8],
        is_ended: bool,
        decrypt: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Option<Vec<u8>> {
        let extent = self.extent(text);
        let before = &text[..extent.start];
        let after = &text[extent.end..];
        let mut layers_left = self.layers().count();
        let mut peel = |text: Vec<u8>, layer: Layer| {
            layers_left -= 1;
            let stays =
                layers_left == 0 && !self.rule.cipher.moves_bytes() && layer.only_quotes(&text);
            if stays { None } else { layer.peel(&text) }
        };
        let ciphertext = self.outer_layers().try_fold(text[extent].to_vec(), &mut peel)?;
        let mut plain = self.inner_layers().try_fold(decrypt(&ciphertext), peel)?;
        let has_own_end = is_ended || after.contains(&b'\n');
        if self.has_coding() && has_own_end && plain.pop_if(|last| *last == b'\n').is_some() {
            plain.pop_if(|last| *last == b'\r');
        }
        Some([before, &plain, after].concat())
    }
}
