//! Whether one recipe for all of a message reads it better than the spans that were found in it.
//!
//! The scores of the two cannot tell. A recipe for the whole is scored on the message's opening, and
//! each span on its own stretch. So spans that only repeat that recipe badly may add up to more, and
//! a recipe that spoils a plain stretch beyond the opening loses nothing by that. Here both
//! plaintexts are priced in full.

use super::recipes::CodedSpan;
use crate::base::{Eighths, text::cut_at_a_gap};
use crate::recipe::{Key, Recipe, Span};
use crate::solve::cascade::JUDGED_BYTES;
use crate::solve::other_ciphers::Search;
use crate::solve::verdict::Text;
use crate::tuning::spans::OPEN_RECIPE;

/// The price of all of `plain`, in eighths of a bit.
fn full_price(search: &mut Search, mut plain: &[u8]) -> i64 {
    let mut total = 0;
    while !plain.is_empty() {
        let (piece, rest) = plain.split_at(cut_at_a_gap(plain, JUDGED_BYTES));
        total += i64::from(search.judge.scorer.price(piece).total);
        plain = rest;
    }
    total
}

/// What `text` costs with its `spans` decrypted, and with the recipe `between` taken off the rest.
fn cost_with_spans(
    search: &mut Search,
    text: &[u8],
    spans: &[CodedSpan],
    between: &Recipe,
) -> Option<i64> {
    let config = search.config;
    let mut plain = Vec::with_capacity(text.len());
    let mut cost_of_recipes = 0;
    let mut done = 0;
    for CodedSpan { span, .. } in spans {
        plain.extend(config.undo(between, text.get(done..span.bytes.start)?, true)?);
        plain.extend(config.undo(&span.recipe, &text[span.bytes.clone()], true)?);
        cost_of_recipes += i64::from(OPEN_RECIPE + config.recipe_cost(span.recipe));
        done = span.bytes.end;
    }
    plain.extend(config.undo(between, &text[done..], true)?);
    Some(full_price(search, &plain) + cost_of_recipes)
}

/// Whether the `coded` span of `text` costs less than it does under `key`, which is the best shift of
/// the text.
fn beats_shift(search: &mut Search, text: &[u8], coded: &CodedSpan, key: Key) -> bool {
    let config = search.config;
    let Span { bytes, recipe, .. } = &coded.span;
    let mut price_under = |recipe: &Recipe| {
        config.undo(recipe, &text[bytes.clone()], true).map(|plain| full_price(search, &plain))
    };
    let cost_of_recipe = i64::from(OPEN_RECIPE + config.recipe_cost(*recipe));
    key.shift == 0
        || price_under(recipe).map(|price| price + cost_of_recipe)
            < price_under(&Recipe::of_shift(key))
}

/// Whether `text` costs no more under the recipe `whole` than with its `spans`. The text between the
/// spans may be plain, or under `key`, which is the best shift of the text.
fn is_better_whole(
    search: &mut Search,
    text: &[u8],
    whole: Recipe,
    spans: &[CodedSpan],
    key: Key,
) -> bool {
    let Some(plain) = search.config.undo(&whole, text, true) else { return false };
    let cost_whole = full_price(search, &plain) + i64::from(search.config.recipe_cost(whole));
    let shifted = (key.shift != 0).then(|| Recipe::of_shift(key));
    [Recipe::PLAIN].into_iter().chain(shifted).all(|between| {
        cost_with_spans(search, text, spans, &between).is_some_and(|cost| cost_whole <= cost)
    })
}

/// Those of the `spans` of `message` that no recipe for all of the message does as well as. `whole` is
/// the best such recipe that a search has found, and `key` is the message's best shift.
pub fn weigh_against_whole(
    search: &mut Search,
    message: Text,
    mut spans: Vec<CodedSpan>,
    whole: Recipe,
    key: Key,
) -> Vec<CodedSpan> {
    let text = message.bytes;
    spans.retain(|coded| beats_shift(search, text, coded, key));
    if spans.is_empty()
        || (whole.key().is_planned && is_better_whole(search, text, whole, &spans, key))
    {
        return Vec::new();
    }
    // If the message's opening seemed plain, no search has tried the recipe of its spans on all of it.
    // A key starts again in each match of a pattern, which one span could not say.
    let longest = spans.iter().max_by_key(|coded| coded.span.bytes.len());
    if let Some(longest) = longest.filter(|_| spans.len() > 1 && message.parts().count() == 1)
        && is_better_whole(search, text, longest.span.recipe, &spans, key)
    {
        let span = Span { bytes: 0..text.len(), ..longest.span.clone() };
        let lead = spans.iter().fold(0, |sum: Eighths, coded| sum.saturating_add(coded.lead));
        return vec![CodedSpan { span, lead, ..*longest }];
    }
    spans
}
