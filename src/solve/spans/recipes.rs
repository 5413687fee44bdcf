//! Finding the spans of a message that are under other ciphers, or in codings such as Base64.
//!
//! A stretch that is no text as it stands is a *suspect*, and is searched like a message of its
//! own. If a recipe is found, the span's edges are then moved to where the text around it is
//! cheapest.

use std::cmp::Reverse;
use std::ops::Range;

use super::lists;
use crate::base::{BIT, Eighths};
use crate::recipe::{Key, Recipe, Span};
use crate::score::noise::{is_coded, is_data, is_other_script};
use crate::score::{Junk, LanguageCosts, has_junk};
use crate::solve::decide::span_confidence;
use crate::solve::odds::odds;
use crate::solve::other_ciphers::{Best, Search, escaped_words, only_unquotes, signs};
use crate::solve::verdict::Text;
use crate::tuning::signs::{EXPECTED_JUNK, JUNK, ODD_TOKEN, SHORTEST_BASE64};
use crate::tuning::spans::*;

/// How many bytes an edge of a span may lie from the edge of its suspect.
const REACH: usize = 40;
/// The most bytes of one token that are priced.
const PRICED_BYTES: usize = 256;

/// A span that no bare shift explains.
pub struct CodedSpan {
    pub span: Span,
    /// The number of the plaintext's language.
    pub lang: u8,
    /// How far the recipe is ahead of leaving the span as it came.
    pub lead: Eighths,
    /// The odds of other keys and other edges.
    pub variants: f64,
}

impl CodedSpan {
    /// The span that gives the recipe `best` to `bytes`, if its `lead` is positive. `edge_odds` are
    /// the odds of other edges.
    fn if_ahead(bytes: Range<usize>, best: Best, lead: Eighths, edge_odds: f64) -> Option<Self> {
        let variants = best.variants + edge_odds;
        let confidence = span_confidence(variants + odds(-lead));
        let span = Span { bytes, recipe: best.recipe, confidence };
        (lead > 0).then_some(Self { span, lang: best.lang, lead, variants })
    }
}

/// The longest runs of bytes that pass `is_inside`, in the range `within` of `text`.
fn runs(
    text: &[u8],
    within: Range<usize>,
    is_inside: impl Fn(&u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = within.start;
    text[within].split(move |byte| !is_inside(byte)).filter_map(move |run| {
        let range = start..start + run.len();
        start = range.end + 1;
        (!run.is_empty()).then_some(range)
    })
}

/// Whether `text` has `len` of Base64's characters in a row. Each stretch of that length is read from
/// its end, so that most bytes are passed over.
fn has_coded_run(text: &[u8], len: usize) -> bool {
    let mut start = 0;
    while let Some(stretch) = text.get(start..start + len) {
        let Some(gap) = stretch.iter().rposition(|&byte| !is_coded(byte)) else { return true };
        start += gap + 1;
    }
    false
}

/// The tokens of `text` that may be a coding, with any padding, and its lists of numbers. They are in
/// order and may overlap, and the longest comes first among those that start together. There are
/// only lists unless some token has `shortest` bytes.
fn coding_tokens(text: &[u8], shortest: usize) -> Vec<Range<usize>> {
    let with_padding = |run: Range<usize>| {
        run.start..run.end + text[run.end..].iter().take_while(|&&byte| byte == b'=').count()
    };
    let mut tokens = lists::find(text);
    // Most messages have no token that is long enough.
    if !has_coded_run(text, shortest) {
        return tokens;
    }
    // These are the signs of standard Base64, of Base64 for URLs, and of the other codings.
    for signs in [&b"+/"[..], b"-_", b""] {
        let all =
            runs(text, 0..text.len(), |byte| byte.is_ascii_alphanumeric() || signs.contains(byte));
        tokens.extend(all.filter(|run| run.len() >= SHORTEST_CODING).map(with_padding));
    }
    tokens.sort_by_key(|token| (token.start, Reverse(token.end)));
    tokens.dedup();
    tokens
}

/// The tokens of `text` that are a coding of some text, in order and with no overlap.
fn codings(search: &mut Search, text: &[u8]) -> Vec<CodedSpan> {
    let mut spans = Vec::<CodedSpan>::new();
    search.wants_coding = true;
    let shortest = if search.is_sparing { SHORTEST_BASE64 } else { SHORTEST_CODING };
    let tokens = coding_tokens(text, shortest);
    // A line of nothing but Base64 has been searched as a whole, and its signs part nothing.
    let is_all_data =
        tokens.first() == Some(&(0..text.len())) && text.len().is_multiple_of(4) && is_data(text);
    for token in tokens.into_iter().filter(|_| !is_all_data) {
        if spans.last().is_none_or(|last| last.span.bytes.end <= token.start)
            && (!search.is_sparing || signs::may_be_coding(&text[token.clone()]))
            && let Some(best) = search.best(vec![text[token.clone()].to_vec()])
            && best.recipe.has_coding()
        {
            spans.extend(CodedSpan::if_ahead(token, best, best.lead - OPEN_RECIPE, 0.0));
        }
    }
    search.wants_coding = false;
    spans
}

/// The runs of words in a long `text` that are plain once their escapes are off, and that lie
/// outside the `known` spans.
fn unescaped_words(search: &mut Search, text: &[u8], known: &[CodedSpan]) -> Vec<CodedSpan> {
    let as_span = |words: Range<usize>| {
        let is_apart = |other: &Range<usize>| other.end <= words.start || words.end <= other.start;
        let is_free = known.iter().all(|coded| is_apart(&coded.span.bytes));
        let inside = Some(&text[words.clone()]).filter(|_| is_free)?;
        let best = search.best(vec![inside.to_vec()])?;
        let is_hidden = best.recipe.only_unescapes() && !only_unquotes(&best.recipe, inside);
        CodedSpan::if_ahead(words, best, best.lead - OPEN_RECIPE, 0.0).filter(|_| is_hidden)
    };
    escaped_words(text).into_iter().filter_map(as_span).collect()
}

/// The stretches in the range `within` of `text` whose tokens cost more than text does.
///
/// The excess cost of the tokens is summed. A stretch ends where that sum peaked, once the sum has
/// fallen to zero, or by more than `most_fall` from its peak.
fn suspects(
    search: &mut Search,
    text: &[u8],
    within: Range<usize>,
    most_fall: Eighths,
) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut stretch = 0..0;
    let mut excess = 0;
    let mut peak = 0;
    for token in runs(text, within, |byte| !byte.is_ascii_whitespace()) {
        let opening = &text[token.start..token.end.min(token.start + PRICED_BYTES)];
        if excess == 0 {
            stretch.start = token.start;
        }
        excess += search.judge.scorer.price(opening).total
            - LONE_TOKEN
            - DEAREST_BYTE * opening.len() as Eighths;
        if excess > peak {
            peak = excess;
            stretch.end = token.end;
        }
        if excess <= 0 || excess < peak - most_fall {
            if peak >= SUSPECT {
                all.push(stretch.clone());
            }
            excess = 0;
            peak = 0;
        }
    }
    if peak >= SUSPECT {
        all.push(stretch);
    }
    all
}

#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

/// A suspect and the text around it, in which the edges of a span are sought.
struct Surroundings<'t> {
    text: &'t [u8],
    suspect: Range<usize>,
    /// The range that a span must stay within.
    within: Range<usize>,
    /// The range that is priced: the suspect, and up to [`REACH`] bytes on each side.
    priced: Range<usize>,
}

/// One choice of edges for a span.
struct Attempt {
    span: Range<usize>,
    /// The surroundings, with the span decrypted.
    plain: Vec<u8>,
    /// The price of `plain`, and of changing the recipe at the span's edges.
    price: Eighths,
}

impl<'t> Surroundings<'t> {
    fn new(text: &'t [u8], suspect: Range<usize>, within: Range<usize>) -> Self {
        let start = within.start.max(suspect.start.saturating_sub(REACH));
        let end = within.end.min(suspect.end + REACH);
        Self { text, suspect, within, priced: start..end }
    }

    /// Prices the surroundings with `recipe` taken off `span`. Returns `None` if the span lacks one
    /// of the recipe's layers.
    fn attempt(&self, search: &mut Search, recipe: &Recipe, span: Range<usize>) -> Option<Attempt> {
        let text = self.text;
        let inside = search.config.undo(recipe, &text[span.clone()], true)?;
        let plain =
            [&text[self.priced.start..span.start], &inside, &text[span.end..self.priced.end]]
                .concat();
        let transitions = Eighths::from(span.start > self.within.start)
            + Eighths::from(span.end < self.within.end);
        let price = search.judge.scorer.price(&plain).total + transitions * AT_A_STOP;
        Some(Attempt { span, plain, price })
    }

    /// The spans that `span` becomes if its `edge` moves to a boundary near that edge of the
    /// suspect.
    fn moves(&self, span: Range<usize>, edge: Edge) -> impl Iterator<Item = Range<usize>> {
        let is_boundary = move |&at: &usize| match edge {
            Edge::Start => {
                at == self.within.start || b" \t\n\"'([{<>=:".contains(&self.text[at - 1])
            }
            Edge::End => at == self.within.end || b" \t\r\n\"')]}<>,.;".contains(&self.text[at]),
        };
        let origin = match edge {
            Edge::Start => self.suspect.start,
            Edge::End => self.suspect.end,
        };
        let first = self.priced.start.max(origin.saturating_sub(REACH));
        let last = self.priced.end.min(origin + REACH);
        let moved = move |at| match edge {
            Edge::Start => at..span.end,
            Edge::End => span.start..at,
        };
        (first..=last).filter(is_boundary).map(moved).filter(|span| !span.is_empty())
    }

    /// The span of the recipe `best`, which a search found for the suspect, with the edges that
    /// make the surroundings cheapest. Returns `None` if the span does not pay for itself.
    fn fit(&self, search: &mut Search, best: Best) -> Option<CodedSpan> {
        let recipe = &best.recipe;
        let mut span = self.suspect.clone();
        let mut edge_odds = 0.0;
        for edge in [Edge::Start, Edge::End] {
            let mut attempts: Vec<_> = self
                .moves(span, edge)
                .filter_map(|span| self.attempt(search, recipe, span))
                .collect();
            attempts.sort_by_key(|attempt| (attempt.price, attempt.span.len()));
            let cheapest = attempts.first()?;
            let rivals = attempts.iter().filter(|attempt| attempt.plain != cheapest.plain);
            edge_odds += rivals.map(|rival| odds(cheapest.price - rival.price)).sum::<f64>();
            span = cheapest.span.clone();
        }
        let as_it_came = self.attempt(search, &Recipe::PLAIN, self.priced.clone())?.price;
        let unfitted = self.attempt(search, recipe, self.suspect.clone())?.price;
        let fitted = self.attempt(search, recipe, span.clone())?.price;
        let over_text = as_it_came - fitted - search.config.recipe_cost(best.recipe);
        // The span must beat noise too, which only the search has priced.
        let over_noise = best.lead + unfitted - fitted;
        CodedSpan::if_ahead(span, best, over_text.min(over_noise) - OPEN_RECIPE, edge_odds)
    }
}

/// The range `suspect` of `text` without the quotes or brackets around it, if it has any. One more
/// character may follow the closing quote.
fn without_quotes(text: &[u8], suspect: Range<usize>) -> Range<usize> {
    if let Some([b'"' | b'\'' | b'(', inside @ ..]) = text.get(suspect.clone())
        && let Some(len) = inside.iter().rposition(|byte| b"\"')".contains(byte))
        && len + 3 > inside.len()
    {
        return suspect.start + 1..suspect.start + 1 + len;
    }
    suspect
}

/// Adds to `spans` the stretches in the range `within` of `text` that some recipe explains.
fn add_ciphers(
    search: &mut Search,
    text: &[u8],
    mut within: Range<usize>,
    spans: &mut Vec<CodedSpan>,
) {
    // This is a stack, with the first suspect on top.
    let mut pending = suspects(search, text, within.clone(), PARTED);
    pending.reverse();
    while let Some(mut suspect) = pending.pop() {
        // The span before may have grown into this suspect.
        suspect.start = suspect.start.max(within.start);
        // Quotes would sway the choice of key. Fitting the edges can take them back in.
        let suspect = without_quotes(text, suspect);
        if suspect.is_empty()
            || (search.is_sparing && signs::is_pronounceable(&text[suspect.clone()]))
        {
            continue;
        }
        let surroundings = Surroundings::new(text, suspect.clone(), within.clone());
        search.has_spared = false;
        if let Some(best) = search.best(vec![text[suspect.clone()].to_vec()])
            && best.recipe.key().is_planned
            && !only_unquotes(&best.recipe, &text[suspect.clone()])
            && let Some(found) = surroundings.fit(search, best)
        {
            within.start = found.span.bytes.end;
            spans.push(found);
        } else if !search.has_spared {
            // The suspect may be two stretches, with a word or two between.
            let pieces = suspects(search, text, suspect.clone(), 0);
            pending.extend(pieces.into_iter().rev().filter(|piece| *piece != suspect));
        }
    }
}

/// What is known of a whole message before its coded spans are sought.
#[derive(Clone, Copy)]
pub struct WholeMessage<'l> {
    /// The best key of the whole message.
    pub key: Key,
    /// The languages that the message may be in.
    pub languages: &'l LanguageCosts,
    /// Whether the message has so few odd letter pairs under its key that no long stretch is junk.
    pub has_few_odd_pairs: bool,
}

/// Whether `text`, which is part of a `whole` message, has a stretch that is worth a search for
/// ciphers. That is a stretch which reads in none of the message's languages.
fn may_hold_cipher(search: &Search, text: &[u8], whole: WholeMessage) -> bool {
    let WholeMessage { key, languages, has_few_odd_pairs } = whole;
    let junk = match search.is_sparing {
        true => Junk { least_loss: JUNK, odd_token_loss: |_| -ODD_TOKEN },
        false => Junk { least_loss: EXPECTED_JUNK, odd_token_loss: |len| len as Eighths * BIT },
    };
    let all_languages = &search.config.languages;
    let is_spared =
        search.is_sparing && (has_few_odd_pairs || is_other_script(all_languages, text));
    !key.is_usual()
        || search.is_narrow()
        || signs::has_shifted_symbols(text)
        || (!is_spared && has_junk(all_languages, languages, text, key.shift, junk))
}

/// The spans of `message` that no bare shift explains, in order.
pub fn find(search: &mut Search, message: Text, whole: WholeMessage) -> Vec<CodedSpan> {
    let text = message.bytes;
    let mut spans = if search.config.options.unwrap { codings(search, text) } else { Vec::new() };
    // Ciphers are sought before, between and after the codings.
    let mut gaps = Vec::new();
    let mut start = 0;
    for coding in &spans {
        gaps.push(start..coding.span.bytes.start);
        start = coding.span.bytes.end;
    }
    gaps.push(start..text.len());
    for gap in gaps {
        let parts = message.parts().map(|part| part.start.max(gap.start)..part.end.min(gap.end));
        for within in parts.filter(|part| !part.is_empty()) {
            if may_hold_cipher(search, &text[within.clone()], whole) {
                add_ciphers(search, text, within, &mut spans);
            }
        }
    }
    if search.config.options.unwrap {
        let unescaped = unescaped_words(search, text, &spans);
        spans.extend(unescaped);
    }
    spans.sort_by_key(|found| found.span.bytes.start);
    spans
}
