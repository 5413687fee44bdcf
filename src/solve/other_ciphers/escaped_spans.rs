//! Whether escapes and other layers come off a span of a message, or off the whole message.
//!
//! A recipe for the whole message takes escapes off wherever they stand. A span is needed only if
//! the escaped text has a key of its own, or lies beyond the opening that the judge reads.

use std::ops::Range;

use super::judge::JUDGED_BYTES;
use crate::recipe::{
    Escaped, Layer, Layout, Notations, Recipe, is_block_line, is_dump, may_be_escaped,
};

/// The escapes of `text` that the outermost layer of `recipe` takes off, if it is such a layer.
fn outer_escapes<'t>(recipe: &Recipe, text: &'t [u8]) -> Option<Escaped<'t>> {
    let Some(Layer::Escapes(notation)) = recipe.layers().next() else { return None };
    Escaped::find(notation, text)
}

/// Whether all that `recipe` does to `text` is to take off escapes that hide no letters of A to Z.
/// Within a longer message, such a text is a URL or a string literal.
pub fn only_unquotes(recipe: &Recipe, text: &[u8]) -> bool {
    recipe.only_unescapes() && !outer_escapes(recipe, text).is_some_and(|all| all.hides_letters())
}

/// Whether the recipe `whole`, which is the best for all of `text`, leaves no room for spans or for
/// plain markup. The leads of many short spans could add up to more than that of the whole.
pub fn leaves_no_spans(whole: &Recipe, text: &[u8]) -> bool {
    let is_one_piece = || is_dump(text) || is_block_line(text) || Layout::of(text).is_some();
    whole.key().is_planned
        && (is_one_piece() || outer_escapes(whole, text).is_some_and(|all| all.has_every_letter()))
}

/// The runs of words with concealing escapes in a `text` that is too long for the judge to read.
pub fn escaped_words(text: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    if text.len() <= JUDGED_BYTES || !may_be_escaped(text) {
        return runs;
    }
    let mut start = 0;
    for word in text.split(u8::is_ascii_whitespace) {
        let end = start + word.len();
        if Notations::seen_in(word).without_named_entities().iter().next().is_some() {
            match runs.last_mut() {
                Some(run) if run.end + 1 == start => run.end = end,
                _ => runs.push(start..end),
            }
        }
        start = end + 1;
    }
    runs.retain(|run| may_be_escaped(&text[run.clone()]));
    runs
}
