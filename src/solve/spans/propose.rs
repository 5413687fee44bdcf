//! The candidates that change only part of a message: one shift around the names and markup, the
//! best path of keys through the words, and stretches under other ciphers.

use std::borrow::Cow;
use std::ops::Range;

use super::markup::{self, Hole};
use super::path::{PLAIN, Path};
use super::recipes::CodedSpan;
use super::stretches::{Stretches, Window};
use crate::base::{Eighths, bits, terminal, text::cut_at_a_gap};
use crate::config::Config;
use crate::kernel::BARRED;
use crate::recipe::{Key, Plan, Recipe, Span, Spans};
use crate::score::{Scorer, WordTable, crib};
use crate::solve::candidate::{Candidate, Candidates, Kind};
use crate::solve::cascade::{Cascade, JUDGED_BYTES};
use crate::solve::odds::{lead, odds};
use crate::solve::prior::Prior;
use crate::solve::verdict::Detail;
use crate::tuning::spans::*;

/// A longer message is taken this many bytes at a time, so that memory stays flat. The last words of
/// each window are decided again in the next, which sees what follows them.
const WINDOW: usize = 4096;
const OVERLAP: usize = 24;
/// What stands in the place of a hole while the rest is read. Keys change freely at this mark.
const MASK: u8 = b'{';

/// What a message is read with.
pub struct Tools<'t, 'a> {
    pub scorer: &'t mut Scorer<'a>,
    pub cascade: &'t mut Cascade<'a>,
    pub prior: &'t Prior<'t>,
    pub detail: Detail,
}

pub struct Spanner<'a> {
    config: &'a Config,
    /// The key of each slot. A slot that stands for no key has shift 0.
    keys: Vec<Key>,
    path: Path,
    table: WordTable,
}

/// What the letters of a hole say.
struct WeighedHole {
    bytes: Range<usize>,
    /// The score of the hole as it stands.
    value: Eighths,
    /// What it costs to suppose that a shift passed the hole over.
    staying_cost: Eighths,
    /// For each slot: the score of the hole under that key, less the cost of supposing it shifted.
    shifted: Vec<Eighths>,
}

/// `spans` without what `holes` cover, and without the pieces that then have no letter or digit.
fn cut(spans: Spans, holes: &[Range<usize>], text: &[u8]) -> Spans {
    let mut pieces = Spans::new();
    let mut holes = holes.iter().peekable();
    let is_kept = |at: &usize| text[*at].is_ascii_alphanumeric() || !text[*at].is_ascii();
    for mut span in spans {
        while !span.bytes.is_empty() {
            while holes.next_if(|hole| hole.end <= span.bytes.start).is_some() {}
            let hole = holes.peek().map_or(usize::MAX..usize::MAX, |&hole| hole.clone());
            let piece = span.bytes.start..span.bytes.end.min(hole.start);
            let kept = piece.clone().find(is_kept).zip(piece.rev().find(is_kept));
            pieces
                .extend(kept.map(|(first, last)| Span { bytes: first..last + 1, ..span.clone() }));
            span.bytes.start = hole.end;
        }
    }
    pieces
}

/// The plan that has `key` for all of `text` but these `holes`.
fn around(text: &[u8], holes: &[Range<usize>], key: Key) -> Plan {
    let all = Span { bytes: 0..text.len(), recipe: Recipe::of_shift(key), confidence: 0 };
    Plan::of(cut(Spans::from_iter([all]), holes, text))
}

/// The number of letters in `text`, where any character beyond ASCII counts as one.
fn count_letters(text: &[u8]) -> Eighths {
    text.iter().filter(|byte| byte.is_ascii_alphabetic() || **byte >= 0xC0).count() as Eighths
}

/// `text` with these `places` blanked out.
fn masked<'t>(text: &'t [u8], places: &[Range<usize>]) -> Cow<'t, [u8]> {
    let mut masked = Cow::Borrowed(text);
    places.iter().for_each(|place| masked.to_mut()[place.clone()].fill(MASK));
    masked
}

/// The places of `holes`, and those of a terminal's escape sequences in `text`, in order.
fn places(text: &[u8], holes: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut places: Vec<_> = holes.chain(terminal::sequences(text)).collect();
    places.sort_by_key(|place| place.start);
    places
}

impl<'a> Spanner<'a> {
    pub fn new(config: &'a Config) -> Self {
        let languages = &config.languages;
        let mut keys = vec![Key::default(); languages.slots()];
        for (number, family) in languages.numbered() {
            for key in family.all_shifts().iter().map(|shift| Key::caesar(number, shift)) {
                keys[languages.slot(key)] = key;
            }
        }
        Self { config, keys, path: Path::default(), table: WordTable::default() }
    }

    /// The holes of `text` in order, with no overlap. `best` is the best shift of all of `text`.
    fn holes(&self, text: &[u8], best: Key, coded: &[CodedSpan]) -> Vec<Hole> {
        let mut holes = markup::find(text);
        let is_syntax = |hole: &Hole| hole.kind == markup::Kind::Syntax;
        if best.shift != 0 && holes.iter().any(is_syntax) {
            // A shift of the whole may have turned markup into other markup.
            let plain = self.config.decrypt(&Recipe::of_shift(best).rule, text);
            let revealed: Eighths =
                markup::syntax(&plain).into_iter().map(|own| count_letters(&plain[own])).sum();
            let seen = holes
                .iter()
                .filter(|hole| is_syntax(hole))
                .map(|hole| count_letters(&text[hole.bytes.clone()]));
            if revealed >= seen.sum() {
                holes.retain(|hole| !is_syntax(hole));
            }
        }
        let is_apart = |hole: &Hole, own: &Range<usize>| {
            own.end <= hole.bytes.start || hole.bytes.end <= own.start
        };
        holes.retain(|hole| coded.iter().all(|own| is_apart(hole, &own.span.bytes)));
        holes.extend(
            coded
                .iter()
                .map(|own| Hole { bytes: own.span.bytes.clone(), kind: markup::Kind::Coded }),
        );
        holes.sort_by_key(|hole| hole.bytes.start);
        holes.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
        holes
    }

    fn weigh(
        &mut self,
        tools: &mut Tools,
        text: &[u8],
        hole: &Hole,
        lang: u8,
        width: usize,
    ) -> WeighedHole {
        let inside = &text[hole.bytes.clone()];
        let inside = &inside[..cut_at_a_gap(inside, JUDGED_BYTES)];
        tools.scorer.read_words(inside, lang, width, &mut self.table);
        if let markup::Kind::Name(_) = hole.kind {
            self.table.read_as_name(0..inside.len(), 0);
        }
        let mut shifted = self.table.sums();
        let (value, stays) = match hole.kind {
            markup::Kind::Syntax => (
                shifted[PLAIN].max(MARKUP_LETTER * count_letters(inside).min(8)),
                tools.prior.markup_odds(0),
            ),
            markup::Kind::Name(custom) => (shifted[PLAIN], tools.prior.markup_odds(custom)),
            markup::Kind::Coded => (shifted[PLAIN].max(0), 0),
        };
        shifted.iter_mut().for_each(|score| *score -= stays.max(0));
        WeighedHole { bytes: hole.bytes.clone(), value, staying_cost: (-stays).max(0), shifted }
    }

    /// Turns `candidates`, which are the shifts of `text` without its `holes`, into those of all of it.
    fn add_holes(
        &self,
        text: &[u8],
        holes: &[WeighedHole],
        best: Key,
        candidates: &mut Candidates,
    ) {
        let slot = |key: Key| self.config.languages.slot(key);
        let margin = |hole: &WeighedHole| hole.value - hole.staying_cost - hole.shifted[slot(best)];
        // If all holes read better shifted, the whole message does, and all holes stay as its rival.
        let has_plain_hole = best.shift != 0 && holes.iter().any(|hole| margin(hole) > 0);
        let stays = |hole: &&WeighedHole| !has_plain_hole || margin(hole) > 0;
        let kept = places(text, holes.iter().filter(stays).map(|hole| hole.bytes.clone()));
        let plan = around(text, &kept, best);
        let plan = (!plan.spans.is_empty()).then(|| candidates.keep(plan));
        let flips = holes.iter().filter(|_| holes.len() > 1).map(|hole| odds(-margin(hole).abs()));
        let variants = flips.sum::<f64>() as f32;
        let as_they_stand: Eighths = holes.iter().map(|hole| hole.value).sum();
        candidates.noise += as_they_stand;
        for number in 0..candidates.list.len() {
            let own = candidates.list[number];
            if own.key.shift == 0 {
                candidates.list[number].score += as_they_stand;
                continue;
            }
            let shifted = |hole: &WeighedHole| hole.shifted[slot(own.key)];
            let whole = own.score + holes.iter().map(shifted).sum::<Eighths>();
            let part =
                |hole| if stays(&hole) { hole.value - hole.staying_cost } else { shifted(hole) };
            let partial = own.score + holes.iter().map(part).sum::<Eighths>();
            candidates.list[number].score = whole;
            let key = Key { is_planned: true, ..own.key };
            let around = |plan| Candidate {
                kind: Kind::AroundMarkup(plan),
                key,
                score: partial,
                variants: own.variants + variants,
                ..own
            };
            candidates.list.extend(plan.map(around));
        }
    }

    /// Sets what it costs a path through `text` to take up each key.
    fn set_costs(&mut self, prior: &Prior, text: &[u8], width: usize) {
        let span_cost = prior.span_cost();
        let cost = |key: Key| match prior.of_span_key(key) {
            chance if chance > 0.0 && self.config.has_shifts(prior.outlook.given) => {
                (span_cost + bits::cost(chance.into())) as i16
            }
            _ => BARRED,
        };
        // No alphabet has this shift, so it stands for all keys that the prior does not favour.
        let usual = cost(Key::caesar(0, u8::MAX));
        self.path.key_costs.clear();
        self.path.key_costs.extend(
            self.keys[..width].iter().map(|key| if key.shift == 0 { BARRED } else { usual }),
        );
        for key in prior.favoured_keys().filter(|key| key.shift != 0) {
            let slot = self.config.languages.slot(key);
            if slot < width && self.keys[slot] == key {
                self.path.key_costs[slot] = cost(key);
            }
        }
        for find in self.config.find_cribs(text).iter().filter(|_| prior.outlook.expects_spans) {
            let cost = self.path.key_costs.get_mut(self.config.languages.slot(find.key));
            if let Some(cost) = cost.filter(|cost| **cost != BARRED) {
                *cost = (*cost - find.bonus.min(MOST_FOR_A_CRIB) as i16).max(0);
            }
        }
    }

    /// Follows the best path through `text`, a window at a time, beside its best `whole` shift.
    fn walk(
        &mut self,
        tools: &mut Tools,
        text: &[u8],
        names: &[Hole],
        whole: Candidate,
        width: usize,
    ) -> Stretches {
        self.set_costs(tools.prior, text, width);
        let finds = self.config.find_cribs(text);
        let is_expected =
            |key| !tools.prior.outlook.given.is_empty() || finds.iter().any(|find| find.key == key);
        let whole_slot = self.config.languages.slot(whole.key);
        let mut found = Stretches::default();
        let mut offset = 0;
        while offset < text.len() {
            let window = &text[offset..offset + cut_at_a_gap(&text[offset..], WINDOW)];
            let table = &mut self.table;
            tools.scorer.read_words(window, whole.lang, width, table);
            for name in names
                .iter()
                .filter(|name| (offset..offset + window.len()).contains(&name.bytes.start))
            {
                let markup::Kind::Name(custom) = name.kind else { continue };
                table.read_as_name(
                    name.bytes.start - offset..name.bytes.end - offset,
                    tools.prior.markup_odds(custom).max(0),
                );
            }
            self.path.find(self.config.kernel, table, window, found.last_state);
            let goes_on = offset + window.len() < text.len() && table.words.len() > 2 * OVERLAP;
            let count = table.words.len() - if goes_on { OVERLAP } else { 0 };
            if count > 0 {
                let window = Window { text: window, table, path: &mut self.path, offset, count };
                found.add(window, &self.keys, whole_slot, is_expected, tools.detail);
            }
            offset += if goes_on { table.words[count - 1].bytes.end } else { window.len() };
        }
        let mut done = 0;
        for span in &mut found.spans {
            self.config.take_in_digits(text, &mut span.bytes);
            span.bytes.start = span.bytes.start.max(std::mem::replace(&mut done, span.bytes.end));
        }
        found
    }

    /// Adds the candidate that decodes the `coded` spans, and writes the rest as the best candidate
    /// so far does that leaves those spans alone.
    fn add_coded(&self, prior: &Prior, coded: &[CodedSpan], candidates: &mut Candidates) {
        let leaves_them =
            |own: &&Candidate| !own.is_rival && (own.is_plain() || own.kind != Kind::Shift);
        let chance = |own: &Candidate| own.score + lead(prior.of(own).into());
        let Some(&base) = candidates.list.iter().filter(leaves_them).max_by_key(|own| chance(own))
        else {
            return;
        };
        let mut spans = candidates.plan(&base).map_or_else(Spans::new, |plan| plan.spans);
        let places: Vec<_> = coded.iter().map(|own| own.span.bytes.clone()).collect();
        spans.retain(|span| {
            places.iter().all(|own| own.end <= span.bytes.start || span.bytes.end <= own.start)
        });
        let rest = if base.is_plain() { base.score } else { chance(&base) };
        let score = coded.iter().fold(rest, |score, own| score.saturating_add(own.lead));
        let variants = base.variants + coded.iter().map(|own| own.variants as f32).sum::<f32>();
        let lang =
            coded.iter().max_by_key(|own| own.span.bytes.len()).map_or(base.lang, |own| own.lang);
        spans.extend(coded.iter().map(|own| own.span.clone()));
        spans.sort_by_key(|span| span.bytes.start);
        candidates.add_plan(Plan::of(spans), Kind::Recipe, lang, score).variants = variants;
    }

    /// Adds to `candidates`, which are the shifts of all of `text`, those that change only part of it.
    /// The `coded` spans of `text` have been found already.
    pub fn propose(
        &mut self,
        mut tools: Tools,
        text: &[u8],
        coded: &[CodedSpan],
        candidates: &mut Candidates,
    ) {
        let best_key = candidates.best_shift().map_or(Key::default(), |best| best.key);
        let holes = self.holes(text, best_key, coded);
        let is_name = |hole: &&Hole| matches!(hole.kind, markup::Kind::Name(_));
        let all_places = places(text, holes.iter().map(|hole| hole.bytes.clone()));
        let rest = masked(text, &all_places);
        let has_letters =
            self.config.languages.families.iter().any(|family| family.occurs_in(&rest));
        if !has_letters && coded.is_empty() {
            return;
        } else if !holes.is_empty() {
            tools.cascade.propose(tools.scorer, &rest, tools.prior, candidates);
            tools.prior.keep_allowed(self.config, candidates);
        }
        let Some(whole) = candidates.best_shift() else { return };
        let width =
            if whole.key.family == 0 { tools.scorer.slots_for(text) } else { self.keys.len() };
        let weighed: Vec<_> = holes
            .iter()
            .map(|hole| self.weigh(&mut tools, text, hole, whole.lang, width))
            .collect();
        if !holes.is_empty() {
            candidates.list.retain(|own| self.config.languages.slot(own.key) < width);
            self.add_holes(text, &weighed, whole.key, candidates);
        }

        // A path may take in a name, but no markup.
        let places =
            places(text, holes.iter().filter(|hole| !is_name(hole)).map(|hole| hole.bytes.clone()));
        let found = self.walk(&mut tools, &masked(text, &places), &holes, whole, width);
        let mut of_names = 0;
        let mut of_markup = 0;
        for (hole, own) in holes.iter().zip(&weighed) {
            match is_name(&hole) {
                true if whole.key.shift != 0 => {
                    of_names += own.shifted[self.config.languages.slot(whole.key)]
                }
                true => of_names += own.value,
                false => of_markup += own.value,
            }
        }
        // A shift may have been scored on an excerpt, or in a reading that a path does not have.
        let finds = self.config.find_cribs(&rest);
        let mut score = whole.score + of_names - crib::bonus(&finds, whole.key) + found.score
            - found.whole_score;
        if text.len() <= JUDGED_BYTES && self.config.languages.families[0].alphabet.keeps_case() {
            score = score.min(found.score);
        }
        let has_key = |key: Key| {
            key.shift == 0 || found.spans.iter().any(|span| span.recipe == Recipe::of_shift(key))
        };
        score += of_markup
            + finds.iter().filter(|find| has_key(find.key)).map(|find| find.bonus).sum::<Eighths>();
        let spans = if places.is_empty() { found.spans } else { cut(found.spans, &places, text) };
        let covered = |text: &[u8]| {
            spans.iter().map(|span| count_letters(&text[span.bytes.clone()])).sum::<Eighths>()
        };
        let is_around_markup = !holes.is_empty()
            && spans.iter().all(|span| span.recipe == Recipe::of_shift(whole.key))
            && [covered(text), covered(&rest)] == [count_letters(&rest); 2];
        if found.is_mixed && !spans.is_empty() && !is_around_markup {
            candidates.add_plan(Plan::of(spans), Kind::Spans, whole.lang, score).variants =
                found.variants as f32;
        } else if found.variants > 0.0 {
            // The best path is a candidate already, and the others together are a rival.
            candidates
                .add_plan(Plan::of(spans), Kind::Spans, whole.lang, score + lead(found.variants))
                .is_rival = true;
        }
        if !coded.is_empty() {
            self.add_coded(tools.prior, coded, candidates);
        }
    }
}
