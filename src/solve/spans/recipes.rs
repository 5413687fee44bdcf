//! Stretches under other ciphers, and codings inside a text. What is no text as it stands is searched
//! like a message of its own, and the judge's price then settles its edges.

use std::cmp::Reverse;

use crate::base::Eighths;
use crate::recipe::{Recipe, Span};
use crate::solve::decide::span_confidence;
use crate::solve::odds::odds;
use crate::solve::other_ciphers::{Best, Search};
use crate::solve::verdict::Text;
use crate::tuning::spans::*;

/// How far an edge may lie from that of the tokens that were searched.
const REACH: usize = 40;

type Bytes = std::ops::Range<usize>;

/// A stretch that no bare shift explains.
pub struct CodedSpan {
    pub span: Span,
    pub lang: u8,
    /// How far the recipe is ahead of leaving the stretch as it came.
    pub lead: Eighths,
    /// The odds of other keys and other edges.
    pub variants: f64,
}

/// The runs of bytes in `within` that are all `inside`.
fn runs(text: &[u8], within: Bytes, inside: impl Fn(&u8) -> bool) -> impl Iterator<Item = Bytes> {
    let mut start = within.start;
    text[within].split(move |byte| !inside(byte)).filter_map(move |run| {
        let range = start..start + run.len();
        start = range.end + 1;
        (!run.is_empty()).then_some(range)
    })
}

/// The span that `best` makes of `bytes`, if that has a `lead`. Other edges have the odds `edges`.
fn found(bytes: Bytes, best: Best, lead: Eighths, edges: f64) -> Option<CodedSpan> {
    let variants = best.variants + edges;
    let span =
        Span { bytes, recipe: best.recipe, confidence: span_confidence(variants + odds(-lead)) };
    (lead > 0).then_some(CodedSpan { span, lang: best.lang, lead, variants })
}

/// The tokens of `text` that wrap some text.
fn codings(search: &mut Search, text: &[u8]) -> Vec<CodedSpan> {
    let mut tokens = Vec::new();
    for signs in [&b"+/"[..], b"-_", b""] {
        let all =
            runs(text, 0..text.len(), |byte| byte.is_ascii_alphanumeric() || signs.contains(byte));
        tokens.extend(all.filter(|run| run.len() >= SHORTEST_CODING).map(|run| {
            run.start..run.end + text[run.end..].iter().take_while(|&&byte| byte == b'=').count()
        }));
    }
    tokens.sort_by_key(|token| (token.start, Reverse(token.end)));
    tokens.dedup();
    let mut spans = Vec::<CodedSpan>::new();
    for token in tokens {
        if spans.last().is_none_or(|last| last.span.bytes.end <= token.start) {
            let reading = search.best(vec![text[token.clone()].to_vec()]);
            let reading = reading.filter(|reading| reading.recipe.has_coding());
            spans.extend(reading.and_then(|best| found(token, best, best.lead - OPEN_RECIPE, 0.0)));
        }
    }
    spans
}

/// The stretches of `within` whose tokens cost more than text does, until others are `parted` cheaper.
fn suspects(search: &mut Search, text: &[u8], within: Bytes, parted: Eighths) -> Vec<Bytes> {
    let (mut all, mut open, mut sum, mut peak) = (Vec::new(), 0..0, 0, 0);
    for token in runs(text, within, |byte| !byte.is_ascii_whitespace()) {
        let opening = &text[token.start..token.end.min(token.start + 256)];
        open.start = if sum == 0 { token.start } else { open.start };
        sum += search.judge.scorer.price(opening).total
            - LONE_TOKEN
            - DEAREST_BYTE * opening.len() as Eighths;
        (peak, open.end) = if sum > peak { (sum, token.end) } else { (peak, open.end) };
        if sum <= 0 || sum < peak - parted {
            all.extend((peak >= SUSPECT).then(|| open.clone()));
            (sum, peak) = (0, 0);
        }
    }
    all.extend((peak >= SUSPECT).then_some(open));
    all
}

/// The span that `reading` of the stretch `first` leads to, with the edges inside `within` that
/// make the text around it cheapest.
fn fit(search: &mut Search, text: &[u8], ranges: [Bytes; 2], reading: Best) -> Option<CodedSpan> {
    let ([first, within], config) = (ranges, search.config);
    let around =
        within.start.max(first.start.saturating_sub(REACH))..within.end.min(first.end + REACH);
    let mut price = |recipe: &Recipe, span: &Bytes| {
        let plain = config.undo(recipe, &text[span.clone()], true)?;
        let plain = [&text[around.start..span.start], &plain, &text[span.end..around.end]].concat();
        let seams = Eighths::from(span.start > within.start) + Eighths::from(span.end < within.end);
        Some((search.judge.scorer.price(&plain).total + seams * AT_A_STOP, plain))
    };
    let (mut best, mut edges) = (first.clone(), 0.0);
    for moves_start in [true, false] {
        let is_edge = |&at: &usize| match moves_start {
            true => at == within.start || b" \t\n\"'([{<>=:".contains(&text[at - 1]),
            false => at == within.end || b" \t\r\n\"')]}<>,.;".contains(&text[at]),
        };
        let own = if moves_start { first.start } else { first.end };
        let places = (around.start.max(own.saturating_sub(REACH))..=around.end.min(own + REACH))
            .filter(is_edge);
        let spans = places
            .map(|at| if moves_start { at..best.end } else { best.start..at })
            .filter(|span| !span.is_empty());
        let mut tried: Vec<_> =
            spans.filter_map(|span| Some((price(&reading.recipe, &span)?, span))).collect();
        tried.sort_by_key(|entry| (entry.0.0, entry.1.len()));
        let ((least, plain), span) = tried.first()?;
        let others = tried.iter().filter(|entry| entry.0.1 != *plain);
        edges += others.map(|entry| odds(least - entry.0.0)).sum::<f64>();
        best = span.clone();
    }
    let came = price(&Recipe::PLAIN, &around)?.0;
    let (before, after) = (price(&reading.recipe, &first)?.0, price(&reading.recipe, &best)?.0);
    // It must beat noise too, which only the search has weighed.
    let lead =
        (came - after - config.recipe_cost(reading.recipe)).min(reading.lead + before - after);
    found(best, reading, lead - OPEN_RECIPE, edges)
}

/// The spans of `text` that no bare shift explains, in order.
pub fn find(search: &mut Search, message: Text) -> Vec<CodedSpan> {
    let text = message.bytes;
    let config = search.config;
    let mut spans = if config.options.unwrap { codings(search, text) } else { Vec::new() };
    let edges = Vec::from_iter(
        spans.iter().flat_map(|found| [found.span.bytes.start, found.span.bytes.end]),
    );
    for &[start, end] in [&[0], &edges[..], &[text.len()]].concat().as_chunks().0 {
        let parts = message.parts().map(|part| part.start.max(start)..part.end.min(end));
        for mut within in parts.filter(|part| !part.is_empty()) {
            let mut open = suspects(search, text, within.clone(), PARTED);
            open.reverse();
            while let Some(mut first) = open.pop() {
                first.start = first.start.max(within.start);
                // Quotes around it would sway the choice of key. Its edges can take them back.
                if let Some([b'"' | b'\'' | b'(', inside @ ..]) = text.get(first.clone())
                    && let Some(len) = inside.iter().rposition(|byte| b"\"')".contains(byte))
                    && len + 3 > inside.len()
                {
                    first = first.start + 1..first.start + 1 + len;
                }
                let reading =
                    (!first.is_empty()).then(|| search.best(vec![text[first.clone()].to_vec()]));
                let reading = reading.flatten().filter(|reading| reading.recipe.key().is_planned);
                let ranges = [first.clone(), within.clone()];
                if let Some(found) = reading.and_then(|best| fit(search, text, ranges, best)) {
                    within.start = found.span.bytes.end;
                    spans.push(found);
                } else if !first.is_empty() {
                    // It may be two stretches, with a word or two between.
                    let parts = suspects(search, text, first.clone(), 0);
                    open.extend(parts.into_iter().rev().filter(|part| *part != first));
                }
            }
        }
    }
    spans.sort_by_key(|found| found.span.bytes.start);
    spans
}
