//! Setting a message's [`Layout`] aside for a search. Groups, line breaks, a plain title and
//! characters of no width say nothing of the key, so only the content is searched and priced.

use crate::ciphers::Parts;
use crate::options::Cipher;
use crate::recipe::{Layer, Layout, Recipe, is_dump, may_be_escaped};
use crate::score::Scorer;
use crate::tuning::layers::PLAIN_TITLE;

/// The most bytes of a title that are priced.
const PRICED_BYTES: usize = 256;

/// A message without its layout.
pub struct Content {
    pub text: Vec<u8>,
    pub has_title: bool,
}

impl Content {
    /// The content of a message of one part. Returns `None` if the message has no layout, or if its
    /// title is not plain and so may be under the same key as the rest.
    pub fn of(parts: &Parts, scorer: &mut Scorer) -> Option<Self> {
        let [message] = &parts[..] else { return None };
        let layout = Layout::of(message)?;
        let title = layout.title();
        let has_title = !title.is_empty();
        let opening = &title[..title.len().min(PRICED_BYTES)];
        let is_plain = !has_title || scorer.price(opening).score >= PLAIN_TITLE;
        is_plain.then(|| Self { text: layout.content(), has_title })
    }
}

/// The recipe for a whole message, whose content has this `recipe`. The layout is named as a layer
/// only if the recipe would otherwise change the layout, or be put out of step by it.
pub fn with_layout(recipe: Recipe, has_title: bool) -> Option<Recipe> {
    let cipher = recipe.rule.cipher;
    let skips_gaps =
        cipher == Cipher::Ascii94 || (cipher.has_alphabet() && cipher != Cipher::VigenereChars);
    let is_unaffected =
        !has_title && skips_gaps && recipe.layers().all(|layer| layer == Layer::Reverse);
    if recipe == Recipe::PLAIN || is_unaffected { Some(recipe) } else { recipe.in_layout() }
}

/// Whether `text` needs a search however plain its letters look: it is a dump, or has escapes
/// that may hide a text, or a title over a block of letters. Two quick passes rule out
/// nearly every text.
#[inline]
pub fn shows_layer(text: &[u8]) -> bool {
    let has_title = || Layout::of(text).is_some_and(|layout| !layout.title().is_empty());
    may_be_escaped(text)
        || (memchr::memchr(b'\n', text).is_some() && (is_dump(text) || has_title()))
}
