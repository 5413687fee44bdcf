//! The candidates that change only part of a message. There are three kinds:
//!
//! - one shift around the *holes*, which are names, markup and coded spans;
//! - the best *path*, which gives each word its own shift or none;
//! - the spans under other ciphers and codings.
//!
//! A *slot* is the index of a key in a row of scores, and a *width* is the number of slots in use.

use std::ops::Range;

use super::holes::{self, ScoredHole, are_apart, count_letters, cut_out, masked, with_escapes};
use super::markup::{Hole, HoleKind};
use super::path::Path;
use super::recipes::CodedSpan;
use super::stretches::{Stretches, Window};
use crate::base::{Eighths, bits, text::cut_at_a_gap};
use crate::config::Config;
use crate::kernel::BARRED;
use crate::recipe::{Key, Plan, Recipe, Spans};
use crate::score::{Scorer, WordTable, crib};
use crate::solve::candidate::{Candidate, Candidates, Kind};
use crate::solve::cascade::{Cascade, JUDGED_BYTES};
use crate::solve::odds::lead;
use crate::solve::prior::Prior;
use crate::solve::verdict::Detail;
use crate::tuning::spans::MOST_FOR_A_CRIB;

/// A longer message is taken this many bytes at a time, so that memory stays flat.
const WINDOW_BYTES: usize = 4096;
/// This many words at the end of a window are decided again in the next window, which sees what
/// follows them.
const OVERLAP_WORDS: usize = 24;

/// What a message is read with.
pub struct SpanContext<'t, 'a> {
    pub scorer: &'t mut Scorer<'a>,
    pub cascade: &'t mut Cascade<'a>,
    pub prior: &'t Prior<'t>,
    pub detail: Detail,
    /// Whether the best path is wanted, besides the shifts around the holes.
    pub seeks_path: bool,
}

/// Proposes spans for one message after another, and keeps its working memory between them.
pub struct SpanProposer<'a> {
    config: &'a Config,
    /// The key of each slot. A slot that stands for no key has shift 0.
    keys: Vec<Key>,
    path: Path,
    table: WordTable,
    /// Working memory for the words of a foreign text, as the first language reads them.
    loanwords: WordTable,
}

/// A message, and what is known of it before its path is sought.
struct Subject<'m> {
    text: &'m [u8],
    /// The text with all its holes and terminal escape sequences blanked out.
    rest: &'m [u8],
    holes: &'m [Hole],
    /// The scores of `holes`, in the same order.
    scored_holes: &'m [ScoredHole],
    /// The best single shift of `rest`.
    whole: Candidate,
    /// The number of slots that the text is scored in.
    width: usize,
}

impl Subject<'_> {
    /// Whether `spans` only say that the best single shift covers all but the holes. That answer is
    /// a candidate already.
    fn is_shift_around_holes(&self, spans: &Spans) -> bool {
        let covered = |text: &[u8]| {
            spans.iter().map(|span| count_letters(&text[span.bytes.clone()])).sum::<Eighths>()
        };
        !self.holes.is_empty()
            && spans.iter().all(|span| span.recipe == Recipe::of_shift(self.whole.key))
            && [covered(self.text), covered(self.rest)] == [count_letters(self.rest); 2]
    }
}

/// Rescores as names those words of `table` that lie in a name among `holes`. `table` was read from
/// the range `window` of the message.
fn read_names(table: &mut WordTable, holes: &[Hole], window: Range<usize>, prior: &Prior) {
    for hole in holes.iter().filter(|hole| window.contains(&hole.bytes.start)) {
        if let HoleKind::Name(usual_odds) = hole.kind {
            let in_window = hole.bytes.start - window.start..hole.bytes.end - window.start;
            table.read_as_name(in_window, prior.markup_odds(usual_odds).max(0));
        }
    }
}

/// Adds the candidate that decodes the `coded` spans. The rest of the message is written as by the
/// best candidate so far that does not shift the whole message.
fn add_coded(prior: &Prior, coded: &[CodedSpan], candidates: &mut Candidates) {
    let can_be_base = |candidate: &&Candidate| {
        !candidate.is_rival && (candidate.is_plain() || candidate.kind != Kind::Shift)
    };
    let with_prior = |candidate: &Candidate| candidate.score + lead(prior.of(candidate).into());
    let bases = candidates.list.iter().filter(can_be_base);
    let Some(&base) = bases.max_by_key(|candidate| with_prior(candidate)) else { return };

    let mut spans = candidates.plan(&base).map_or_else(Spans::new, |plan| plan.spans);
    spans.retain(|span| coded.iter().all(|coded| are_apart(&span.bytes, &coded.span.bytes)));
    spans.extend(coded.iter().map(|coded| coded.span.clone()));
    spans.sort_by_key(|span| span.bytes.start);

    let base_score = if base.is_plain() { base.score } else { with_prior(&base) };
    let score = coded.iter().fold(base_score, |score, coded| score.saturating_add(coded.lead));
    let variants = base.variants + coded.iter().map(|coded| coded.variants as f32).sum::<f32>();
    let longest = coded.iter().max_by_key(|coded| coded.span.bytes.len());
    let lang = longest.map_or(base.lang, |coded| coded.lang);
    candidates.add_plan(Plan::of(spans), Kind::Recipe, lang, score).variants = variants;
}

impl<'a> SpanProposer<'a> {
    pub fn new(config: &'a Config) -> Self {
        let languages = &config.languages;
        let mut keys = vec![Key::default(); languages.slots()];
        for (number, family) in languages.numbered() {
            for key in family.all_shifts().iter().map(|shift| Key::caesar(number, shift)) {
                keys[languages.slot(key)] = key;
            }
        }
        Self {
            config,
            keys,
            path: Path::default(),
            table: WordTable::default(),
            loanwords: WordTable::default(),
        }
    }

    /// Adds to `candidates`, which are the shifts of all of `text`, the candidates that change only
    /// part of `text`. The `coded` spans of `text` have been found already.
    pub fn propose(
        &mut self,
        mut tools: SpanContext,
        text: &[u8],
        coded: &[CodedSpan],
        candidates: &mut Candidates,
    ) {
        let config = self.config;
        let best_key = candidates.best_shift().map_or(Key::default(), |best| best.key);
        let holes = holes::find(config, text, best_key, coded);
        let rest = masked(text, &with_escapes(text, holes.iter().map(|hole| hole.bytes.clone())));
        let has_letters = config.languages.families.iter().any(|family| family.occurs_in(&rest));
        if !has_letters && coded.is_empty() {
            return;
        }
        if !holes.is_empty() {
            // The shifts are scored afresh without the holes, whose scores are then added.
            tools.cascade.propose(tools.scorer, &rest, tools.prior, candidates);
            tools.prior.keep_allowed(config, candidates);
        }
        let Some(whole) = candidates.best_shift() else { return };
        let width = tools.scorer.slots_for(text, whole.key);
        let scored_holes = self.add_holes(&mut tools, text, &holes, whole, candidates);
        let subject =
            Subject { text, rest: &rest, holes: &holes, scored_holes: &scored_holes, whole, width };
        if tools.seeks_path {
            self.add_path(&mut tools, &subject, candidates);
        }
        if !coded.is_empty() {
            add_coded(tools.prior, coded, candidates);
        }
    }

    /// Adds the scores of the holes of `text` to `candidates`, which are its shifts and count as
    /// having been scored without the holes. Each shift gets a second candidate, which passes over
    /// holes.
    pub fn propose_around_holes(
        &mut self,
        mut tools: SpanContext,
        text: &[u8],
        candidates: &mut Candidates,
    ) {
        let Some(whole) = candidates.best_shift() else { return };
        let holes = holes::find(self.config, text, whole.key, &[]);
        self.add_holes(&mut tools, text, &holes, whole, candidates);
    }

    /// Scores the `holes` of `text`, and [adds them](holes::add_to_candidates) to `candidates`, of
    /// which `whole` is the best shift. Returns the scores.
    fn add_holes(
        &mut self,
        tools: &mut SpanContext,
        text: &[u8],
        holes: &[Hole],
        whole: Candidate,
        candidates: &mut Candidates,
    ) -> Vec<ScoredHole> {
        let config = self.config;
        let width = tools.scorer.slots_for(text, whole.key);
        let scored: Vec<_> = holes
            .iter()
            .map(|hole| self.score_hole(tools, text, hole, whole.lang, width))
            .collect();
        if !holes.is_empty() {
            candidates.list.retain(|candidate| config.languages.slot(candidate.key) < width);
            holes::add_to_candidates(config, text, &scored, whole.key, candidates);
        }
        scored
    }

    /// Scores one `hole` of `text` in the language `lang`, under the keys of `width` slots.
    fn score_hole(
        &mut self,
        tools: &mut SpanContext,
        text: &[u8],
        hole: &Hole,
        lang: u8,
        width: usize,
    ) -> ScoredHole {
        let inside = &text[hole.bytes.clone()];
        let inside = &inside[..cut_at_a_gap(inside, JUDGED_BYTES)];
        tools.scorer.read_words(inside, lang, width, &mut self.table);
        ScoredHole::new(hole, inside, &mut self.table, tools.prior)
    }

    /// Adds the best path through the words of `subject` to `candidates`.
    fn add_path(
        &mut self,
        tools: &mut SpanContext,
        subject: &Subject,
        candidates: &mut Candidates,
    ) {
        let text = subject.text;
        // A path may shift a name, but no other hole.
        let other_holes = subject.holes.iter().filter(|hole| !hole.is_name());
        let skipped = with_escapes(text, other_holes.map(|hole| hole.bytes.clone()));
        let found = self.follow_path(tools, &masked(text, &skipped), subject);
        let score = self.path_score(subject, &found);
        let spans =
            if skipped.is_empty() { found.spans } else { cut_out(found.spans, &skipped, text) };
        let lang = subject.whole.lang;
        if found.is_mixed && !spans.is_empty() && !subject.is_shift_around_holes(&spans) {
            let candidate = candidates.add_plan(Plan::of(spans), Kind::Spans, lang, score);
            candidate.variants = found.variants as f32;
        } else if found.variants > 0.0 {
            // The best path is a candidate already, and all other paths together are one rival.
            // The path has had part of a crib's bonus already, as a cheaper key.
            let crib_bonus = crib::bonus(&self.config.find_cribs(subject.rest), subject.whole.key);
            let is_discounted = tools.prior.outlook.expects_spans && !spans.is_empty();
            let discount = if is_discounted { crib_bonus.min(MOST_FOR_A_CRIB) } else { 0 };
            let score = score - discount + lead(found.variants);
            candidates.add_plan(Plan::of(spans), Kind::Spans, lang, score).is_rival = true;
        }
    }

    /// The score of the path that was `found`, on the scale of the other candidates.
    fn path_score(&self, subject: &Subject, found: &Stretches) -> Eighths {
        let languages = &self.config.languages;
        let whole = subject.whole;
        let mut names_score = 0;
        let mut other_holes_score = 0;
        for (hole, scored) in subject.holes.iter().zip(subject.scored_holes) {
            if !hole.is_name() {
                other_holes_score += scored.plain_score;
            } else if whole.key.shift != 0 {
                names_score += scored.shifted_scores[languages.slot(whole.key)];
            } else {
                names_score += scored.plain_score;
            }
        }
        // The single shift may have been scored on an excerpt, or in a reading that a path does not
        // have. So the path gets that shift's score, and what the path gains on that shift.
        let cribs = self.config.find_cribs(subject.rest);
        let whole_score = whole.score + names_score - crib::bonus(&cribs, whole.key);
        let mut score = whole_score + found.score - found.whole_score;
        if subject.text.len() <= JUDGED_BYTES && languages.families[0].alphabet.keeps_case() {
            score = score.min(found.score);
        }
        let path_has_key = |key: Key| {
            key.shift == 0 || found.spans.iter().any(|span| span.recipe == Recipe::of_shift(key))
        };
        let crib_bonus: Eighths =
            cribs.iter().filter(|crib| path_has_key(crib.key)).map(|crib| crib.bonus).sum();
        score + (other_holes_score + crib_bonus)
    }

    /// Sets what it costs a path through `text` to take up the key of each of `width` slots.
    fn set_key_costs(&mut self, prior: &Prior, text: &[u8], width: usize) {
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
        for crib in self.config.find_cribs(text).iter().filter(|_| prior.outlook.expects_spans) {
            let cost = self.path.key_costs.get_mut(self.config.languages.slot(crib.key));
            if let Some(cost) = cost.filter(|cost| **cost != BARRED) {
                *cost = (*cost - crib.bonus.min(MOST_FOR_A_CRIB) as i16).max(0);
            }
        }
    }

    /// Finds the best path through `text`, a window at a time. `text` is the text of `subject`,
    /// with all that a path may not shift blanked out.
    fn follow_path(
        &mut self,
        tools: &mut SpanContext,
        text: &[u8],
        subject: &Subject,
    ) -> Stretches {
        self.set_key_costs(tools.prior, text, subject.width);
        let cribs = self.config.find_cribs(text);
        let is_expected =
            |key| !tools.prior.outlook.given.is_empty() || cribs.iter().any(|crib| crib.key == key);
        let whole_slot = self.config.languages.slot(subject.whole.key);
        let mut found = Stretches::default();
        let mut offset = 0;
        while offset < text.len() {
            let end = offset + cut_at_a_gap(&text[offset..], WINDOW_BYTES);
            let bytes = &text[offset..end];
            let table = &mut self.table;
            tools.scorer.read_words(bytes, subject.whole.lang, subject.width, table);
            if subject.whole.lang != 0 && subject.whole.key.shift == 0 {
                tools.scorer.allow_loanwords(bytes, table, &mut self.loanwords);
            }
            read_names(table, subject.holes, offset..end, tools.prior);
            self.path.find(self.config.kernel, table, bytes, found.last_state);
            let overlaps = end < text.len() && table.words.len() > 2 * OVERLAP_WORDS;
            let word_count = table.words.len() - if overlaps { OVERLAP_WORDS } else { 0 };
            if word_count > 0 {
                let window =
                    Window { text: bytes, table, path: &mut self.path, offset, word_count };
                found.add(window, &self.keys, whole_slot, is_expected, tools.detail);
            }
            offset = if overlaps { offset + table.words[word_count - 1].bytes.end } else { end };
        }
        // A span may grow over the digits beside it, but not into the span before.
        let mut last_end = 0;
        for span in &mut found.spans {
            self.config.take_in_digits(text, &mut span.bytes);
            span.bytes.start = span.bytes.start.max(last_end);
            last_end = span.bytes.end;
        }
        found
    }
}
