//! How a message was made: a cipher with its key, the layers on both sides of it, and where they lie.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::caesar::Key;
use super::layer::Layer;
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
    /// Which of the run's alphabets, if it is a cipher of letters.
    pub family: u8,
    len: u8,
    numbers: [u8; LONGEST_KEY],
}

impl Rule {
    /// Leaves every text as it is.
    pub const PLAIN: Self =
        Self { cipher: Cipher::Caesar, family: 0, len: 1, numbers: [0; LONGEST_KEY] };

    /// `key` has from one to [`LONGEST_KEY`] numbers.
    pub fn new(cipher: Cipher, family: u8, key: &[u8]) -> Self {
        let mut numbers = [0; LONGEST_KEY];
        numbers[..key.len()].copy_from_slice(key);
        Self { cipher, family, len: key.len() as u8, numbers }
    }

    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.len.into()]
    }

    /// The same keyword from its letter number `steps` on.
    pub fn moved_on(mut self, steps: u64) -> Self {
        self.numbers[..self.len.into()].rotate_left((steps % u64::from(self.len)) as usize);
        self
    }

    /// How far it moves every symbol, or zero if it is no shift.
    pub fn shift(&self) -> u8 {
        if matches!(self.cipher, Cipher::Caesar | Cipher::Ascii94 | Cipher::Ascii95 | Cipher::Bytes)
        {
            self.numbers[0]
        } else {
            0
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    /// From the outermost.
    layers: [Option<Layer>; MOST_LAYERS],
    /// How many of them lie outside the cipher.
    outer: u8,
    pub rule: Rule,
}

impl Default for Recipe {
    fn default() -> Self {
        Self::PLAIN
    }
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

    pub fn has_coding(&self) -> bool {
        self.layers().any(|layer| layer != Layer::Reverse)
    }

    /// Whether blanks in its ciphertext stand for other bytes.
    pub fn takes_blanks(&self) -> bool {
        let is_outermost =
            self.layers().take(self.outer.into()).all(|layer| layer == Layer::Reverse);
        is_outermost
            && (self.rule.cipher.makes_any_byte()
                || matches!(self.rule.cipher, Cipher::Ascii95 | Cipher::Railfence))
    }

    /// The part of `text` that it was applied to. Blanks and colour codes around a coding are not.
    pub fn extent(&self, text: &[u8]) -> Range<usize> {
        let is_framed = self.has_coding() && !self.takes_blanks();
        if is_framed { terminal::trimmed(text, u8::is_ascii_whitespace) } else { 0..text.len() }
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
        let has_own_end = is_ended || after.contains(&b'\n');
        if self.has_coding() && has_own_end && plain.pop_if(|last| *last == b'\n').is_some() {
            plain.pop_if(|last| *last == b'\r');
        }
        Some([before, &plain, after].concat())
    }
}

/// A range of the text that was scored, with its recipe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub recipe: Recipe,
    pub confidence: u16,
}

/// In order, and with no overlap.
pub type Spans = SmallVec<[Span; 1]>;

/// An answer that one shift cannot say, which a planned [`Key`] stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub spans: Spans,
    /// For all of an input: whether the key goes on in each message where it stopped in the last.
    pub runs_on: bool,
}

impl Plan {
    /// For all of a message, however long.
    pub fn whole(recipe: Recipe) -> Self {
        Self::of(smallvec![Span { bytes: 0..usize::MAX, recipe, confidence: 0 }])
    }

    pub fn of(spans: Spans) -> Self {
        Self { spans, runs_on: false }
    }

    pub fn is_whole(&self) -> bool {
        self.spans.iter().any(|span| span.bytes.end == usize::MAX)
    }

    /// That of the longest span; of equals, the first.
    pub fn recipe(&self) -> Recipe {
        let longest = self.spans.iter().rev().max_by_key(|span| span.bytes.len());
        longest.map_or(Recipe::PLAIN, |span| span.recipe)
    }
}

/// How to write one message.
#[derive(Clone, Copy, Debug)]
pub enum Treatment<'a> {
    /// As it came.
    Leave,
    Shift(Key),
    Plan(&'a Plan),
}

impl<'a> Treatment<'a> {
    /// For a message that is written under `key`, if any, and has this `plan` if the key is planned.
    #[inline]
    pub fn of(key: Option<Key>, plan: Option<&'a Plan>) -> Self {
        match (key, plan) {
            (None, _) => Self::Leave,
            (Some(Key { is_planned: true, .. }), Some(plan)) => Self::Plan(plan),
            (Some(key), _) => Self::Shift(key),
        }
    }
}

/// The plans of a batch's messages.
#[derive(Clone, Debug, Default)]
pub struct Plans {
    /// By the numbers of their messages, in order.
    pub list: Vec<(u32, Plan)>,
    /// That of every other message whose key is planned.
    pub common: Option<Plan>,
}

impl Plans {
    #[inline]
    pub fn of(&self, index: usize) -> Option<&Plan> {
        let at = self.list.binary_search_by_key(&(index as u32), |entry| entry.0);
        at.ok().map(|at| &self.list[at].1).or(self.common.as_ref())
    }

    pub fn set(&mut self, index: usize, plan: Plan) {
        if self.list.last().is_none_or(|last| last.0 < index as u32) {
            return self.list.push((index as u32, plan));
        }
        match self.list.binary_search_by_key(&(index as u32), |entry| entry.0) {
            Ok(at) => self.list[at].1 = plan,
            Err(at) => self.list.insert(at, (index as u32, plan)),
        }
    }
}
