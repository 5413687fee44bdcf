//! Scoring one shift for a whole message apart from its holes.
//!
//! A *hole* is a part of a message that a shift may have passed over: markup, a name, or a span
//! that another recipe explains. A *slot* is the index of a key in a row of scores.

use std::borrow::Cow;
use std::ops::Range;

use super::markup::{self, Hole, HoleKind};
use super::path::PLAIN;
use super::recipes::CodedSpan;
use crate::base::{Eighths, terminal};
use crate::config::Config;
use crate::recipe::{Key, Plan, Recipe, Span, Spans};
use crate::score::WordTable;
use crate::solve::candidate::{Candidate, Candidates, Kind};
use crate::solve::odds::odds;
use crate::solve::prior::Prior;
use crate::tuning::spans::MARKUP_LETTER;

/// What stands in the place of a hole while the rest is read. A path changes keys at this mark
/// without paying for the boundary.
const MASK: u8 = b'{';

/// A hole, with what its letters say for and against its having been shifted.
pub struct ScoredHole {
    bytes: Range<usize>,
    /// The score of the hole as it stands.
    pub plain_score: Eighths,
    /// What it costs to suppose that a shift passed the hole over.
    staying_cost: Eighths,
    /// For each slot, the score of the hole under that key, less the cost of supposing it shifted.
    pub shifted_scores: Vec<Eighths>,
}

impl ScoredHole {
    /// Scores `hole`. `words` has been read from `inside`, which is the opening of the hole.
    pub fn new(hole: &Hole, inside: &[u8], words: &mut WordTable, prior: &Prior) -> Self {
        if hole.is_name() {
            words.read_as_name(0..inside.len(), 0);
        }
        let mut shifted_scores = words.sums();
        let as_words = shifted_scores[PLAIN];
        let plain_score = match hole.kind {
            HoleKind::Syntax => as_words.max(MARKUP_LETTER * count_letters(inside).min(8)),
            HoleKind::Name(_) => as_words,
            HoleKind::Coded => as_words.max(0),
        };
        let odds_of_staying = match hole.kind {
            HoleKind::Syntax => prior.markup_odds(0),
            HoleKind::Name(usual_odds) => prior.markup_odds(usual_odds),
            HoleKind::Coded => 0,
        };
        // Whichever supposition is the less likely pays the odds.
        shifted_scores.iter_mut().for_each(|score| *score -= odds_of_staying.max(0));
        let staying_cost = (-odds_of_staying).max(0);
        Self { bytes: hole.bytes.clone(), plain_score, staying_cost, shifted_scores }
    }

    /// The score of the hole if a shift of the message passed it over.
    fn staying_score(&self) -> Eighths {
        self.plain_score - self.staying_cost
    }
}

/// The number of letters in `text`, where any character beyond ASCII counts as one.
pub fn count_letters(text: &[u8]) -> Eighths {
    text.iter().filter(|byte| byte.is_ascii_alphabetic() || **byte >= 0xC0).count() as Eighths
}

/// Whether two ranges have no byte in common.
pub fn are_apart(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.end <= b.start || b.end <= a.start
}

/// `text` with these `ranges` blanked out.
pub fn masked<'t>(text: &'t [u8], ranges: &[Range<usize>]) -> Cow<'t, [u8]> {
    let mut masked = Cow::Borrowed(text);
    ranges.iter().for_each(|range| masked.to_mut()[range.clone()].fill(MASK));
    masked
}

/// The ranges `holes` and those of the terminal escape sequences in `text`, in order.
pub fn with_escapes(text: &[u8], holes: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = holes.chain(terminal::sequences(text)).collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// `spans` of `text` with the sorted `holes` cut out. Each piece is trimmed to its first and last
/// letter or digit, and is dropped if it has none.
pub fn cut_out(spans: Spans, holes: &[Range<usize>], text: &[u8]) -> Spans {
    let mut pieces = Spans::new();
    let mut holes = holes.iter().peekable();
    let is_kept = |at: &usize| text[*at].is_ascii_alphanumeric() || !text[*at].is_ascii();
    for mut span in spans {
        while !span.bytes.is_empty() {
            while holes.next_if(|hole| hole.end <= span.bytes.start).is_some() {}
            let hole = holes.peek().map_or(usize::MAX..usize::MAX, |&hole| hole.clone());
            let piece = span.bytes.start..span.bytes.end.min(hole.start);
            if let Some(first) = piece.clone().find(is_kept)
                && let Some(last) = piece.rev().find(is_kept)
            {
                pieces.push(Span { bytes: first..last + 1, ..span.clone() });
            }
            span.bytes.start = hole.end;
        }
    }
    pieces
}

/// The plan that has `key` for all of `text` but these `holes`.
fn plan_around(text: &[u8], holes: &[Range<usize>], key: Key) -> Plan {
    let all = Span { bytes: 0..text.len(), recipe: Recipe::of_shift(key), confidence: 0 };
    Plan::of(cut_out(Spans::from_iter([all]), holes, text))
}

/// Whether taking `key` off all of `text` shows at least as much syntax as `holes` have. The shift
/// has then turned markup into other markup by chance.
fn shift_reveals_syntax(config: &Config, text: &[u8], key: Key, holes: &[Hole]) -> bool {
    let plain = config.decrypt(&Recipe::of_shift(key).rule, text);
    let revealed: Eighths = markup::syntax(&plain).map(|range| count_letters(&plain[range])).sum();
    let syntax = holes.iter().filter(|hole| hole.is_syntax());
    revealed >= syntax.map(|hole| count_letters(&text[hole.bytes.clone()])).sum()
}

/// The holes of `text`, in order and with no overlap. `best` is the best shift of all of `text`,
/// and each of the `coded` spans becomes a hole.
pub fn find(config: &Config, text: &[u8], best: Key, coded: &[CodedSpan]) -> Vec<Hole> {
    let mut holes = markup::find(text);
    if best.shift != 0
        && holes.iter().any(Hole::is_syntax)
        && shift_reveals_syntax(config, text, best, &holes)
    {
        holes.retain(|hole| !hole.is_syntax());
    }
    holes.retain(|hole| coded.iter().all(|coded| are_apart(&hole.bytes, &coded.span.bytes)));
    holes.extend(
        coded.iter().map(|coded| Hole { bytes: coded.span.bytes.clone(), kind: HoleKind::Coded }),
    );
    holes.sort_by_key(|hole| hole.bytes.start);
    holes.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    holes
}

/// Adds the scores of `holes` to `candidates`, which are the shifts of `text` without its holes.
///
/// Each shift but zero also gets a second candidate, which passes over some holes. `best` is the
/// best of the shifts, and decides which holes those are.
pub fn add_to_candidates(
    config: &Config,
    text: &[u8],
    holes: &[ScoredHole],
    best: Key,
    candidates: &mut Candidates,
) {
    let shifted_score =
        |hole: &ScoredHole, key: Key| hole.shifted_scores[config.languages.slot(key)];
    let lead_of_staying = |hole: &ScoredHole| hole.staying_score() - shifted_score(hole, best);
    // If every hole reads better shifted, the rival of the whole shift is that every hole stays.
    let has_plain_hole = best.shift != 0 && holes.iter().any(|hole| lead_of_staying(hole) > 0);
    let stays = |hole: &ScoredHole| !has_plain_hole || lead_of_staying(hole) > 0;
    let staying = holes.iter().filter(|hole| stays(hole)).map(|hole| hole.bytes.clone());
    let plan = plan_around(text, &with_escapes(text, staying), best);
    let plan = (!plan.spans.is_empty()).then(|| candidates.keep(plan));
    // Each hole may have gone the other way. With only one hole, that is a candidate of its own.
    let flips =
        holes.iter().filter(|_| holes.len() > 1).map(|hole| odds(-lead_of_staying(hole).abs()));
    let variants = flips.sum::<f64>() as f32;
    let plain_score: Eighths = holes.iter().map(|hole| hole.plain_score).sum();
    candidates.noise += plain_score;
    for index in 0..candidates.list.len() {
        let shift = candidates.list[index];
        if shift.key.shift == 0 {
            candidates.list[index].score += plain_score;
            continue;
        }
        let all_shifted: Eighths = holes.iter().map(|hole| shifted_score(hole, shift.key)).sum();
        let some_staying: Eighths =
            holes
                .iter()
                .map(|hole| {
                    if stays(hole) { hole.staying_score() } else { shifted_score(hole, shift.key) }
                })
                .sum();
        candidates.list[index].score += all_shifted;
        candidates.list.extend(plan.map(|plan| Candidate {
            kind: Kind::AroundMarkup(plan),
            key: Key { is_planned: true, ..shift.key },
            score: shift.score + some_staying,
            variants: shift.variants + variants,
            ..shift
        }));
    }
}
