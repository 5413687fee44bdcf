//! Giving a message spans where they explain it better than its one recipe does. Word rows show
//! quickly that most messages are plain throughout; the others get a path.

use std::ops::Range;

use super::found::BestPath;
use super::path::{Path, Start};
use super::{markup, recipes};
use crate::base::{Eighths, bits::among, terminal, text::cut_at_a_gap};
use crate::cipher::{Key, Plan, Recipe, Span, Spans};
use crate::kernel::BARRED;
use crate::model::reading::is_in_groups;
use crate::score::{GROUP, LONGEST_TEXT, WordScores};
use crate::solve::cascade::{Rescorer, looks_coded};
use crate::solve::odds;
use crate::solve::setup::Setup;
use crate::solve::verdict::{
    Answer, Detail, Standing, Texts, Verdict, Verdicts, confidence, probability,
};
use crate::solve::wide::Search;
use crate::tuning::spans::*;

/// A longer message is taken this many bytes at a time, so that memory stays flat. The last words of
/// each window are decided again in the next, which sees what follows them.
const WINDOW: usize = 4096;
const OVERLAP: usize = 24;

/// A text, and its number if it is among those that were loaded.
type Text<'a> = (&'a [u8], Option<usize>);

type Tools<'t, 'a> = (&'t mut WordScores<'a>, Option<&'t mut Search<'a>>);

pub struct Spanner<'a> {
    setup: &'a Setup,
    detail: Detail,
    /// For each slot: its key, and what that costs.
    keys: Vec<Key>,
    tolls: Vec<i16>,
    path: Path,
    rescorer: Rescorer<'a>,
}

/// `spans` without what `holes` cover, and without the pieces that then have no letter or digit.
fn cut(spans: Spans, holes: &[Range<usize>], text: &[u8]) -> Spans {
    let (mut pieces, mut holes) = (Spans::new(), holes.iter().peekable());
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

impl<'a> Spanner<'a> {
    /// Spans may have only the shifts that are `allowed`. The fewer they are, the less each costs.
    pub fn new(setup: &'a Setup, detail: Detail, is_allowed: impl Fn(Key) -> bool) -> Self {
        let languages = &setup.languages;
        let (mut keys, mut tolls) =
            (vec![Key::default(); languages.slots()], vec![BARRED; languages.slots()]);
        for (number, family) in languages.numbered() {
            let all = family.all_shifts().iter().skip(1).map(|shift| Key::caesar(number, shift));
            let allowed: Vec<_> = all.filter(|&key| is_allowed(key)).collect();
            for &key in &allowed {
                let toll = OPEN - among(25) + among(allowed.len());
                (keys[languages.slot(key)], tolls[languages.slot(key)]) = (key, toll as i16);
            }
        }
        Self { setup, detail, keys, tolls, path: Path::default(), rescorer: Rescorer::new(setup) }
    }

    /// Follows the best path through `text`, a window at a time. `None` if it has no words. `whole`
    /// is the slot of the message's own key.
    fn walk(
        &mut self,
        words: &mut WordScores,
        (text, loaded): Text,
        whole: usize,
    ) -> Option<BestPath> {
        self.path.tolls.clone_from(&self.tolls);
        for find in &self.setup.find_cribs(text) {
            let toll = &mut self.path.tolls[self.setup.languages.slot(find.key)];
            let bonus = find.bonus.min(MOST_FOR_A_CRIB) as i16;
            *toll = if *toll == BARRED { BARRED } else { (*toll - bonus).max(0) };
        }
        let (mut found, mut done, mut start) = (None, 0, Start::Message);
        while done < text.len() {
            let window = &text[done..done + cut_at_a_gap(&text[done..], WINDOW)];
            words.read(window, loaded);
            let gain = self.path.find(self.setup.kernel, words, window, start);
            let goes_on = done + window.len() < text.len() && words.words.len() > 2 * OVERLAP;
            let count = words.words.len() - if goes_on { OVERLAP } else { 0 };
            if count > 0 {
                let found = found.get_or_insert_with(|| BestPath::new(&self.path, whole));
                found.weigh(words, &self.path, gain, whole);
                start =
                    found.note((words, &self.path, &self.keys), (done, count), start, self.detail);
            }
            done += if goes_on { words.words[count - 1].bytes.end } else { window.len() };
        }
        found
    }

    /// Whether `text` is better left under its own `key` than along the path that was `found`.
    fn keeps(&mut self, text: &[u8], key: Key, found: &BestPath) -> bool {
        // The path reads only words, and not groups of five or digits for letters.
        let is_odd =
            text.len() <= LONGEST_TEXT && (!odds::is_language(found.score) || is_in_groups(text));
        found.state.is_some()
            || (!found.has_name && found.gain < found.whole + OVER_WHOLE)
            || (is_odd && self.rescorer.score(text, key) - OPEN > found.score)
    }

    /// The answer for `text`, if it is not its `own`. Its `coded` spans have been found already.
    #[inline(never)]
    fn follow(
        &mut self,
        words: &mut WordScores,
        (text, loaded): Text,
        own: Verdict,
        coded: Vec<recipes::Candidate>,
    ) -> Option<Answer> {
        let (setup, slot) = (self.setup, self.setup.languages.slot(own.key));
        let is_allowed = own.key.shift == 0 || self.tolls[slot] != BARRED;
        let is_shifted = own.key.shift != 0 && is_allowed;
        let mut holes = markup::find(text);
        // A shift of the whole may turn markup into other markup.
        if is_shifted && !holes.is_empty() {
            let plain = setup.ciphers.decrypt(&Recipe::of_shift(own.key).rule, text);
            holes.truncate(if markup::find(&plain).len() > holes.len() { 0 } else { usize::MAX });
        }
        let has_holes = !holes.is_empty() || !coded.is_empty();
        holes.extend(terminal::sequences(text));
        holes.extend(coded.iter().map(|found| found.0.bytes.clone()));
        holes.sort_by_key(|hole| hole.start);
        let mut masked = if holes.is_empty() { Vec::new() } else { text.to_vec() };
        holes.iter().for_each(|hole| masked[hole.clone()].fill(b'{'));
        let read = if holes.is_empty() { (text, loaded) } else { (&masked[..], None) };

        let found = self.walk(words, read, slot);
        let is_kept = |found: &BestPath| match own.standing {
            _ if is_shifted => !has_holes && self.keeps(text, own.key, found),
            // The judge has already refused one shift for all of it.
            Standing::Withheld => {
                coded.is_empty() && (found.state.is_some() || found.spans.is_empty())
            }
            _ => is_allowed && coded.is_empty() && found.spans.is_empty(),
        };
        if found.as_ref().map_or(coded.is_empty() && own.key.shift == 0, is_kept) {
            return None;
        }
        let BestPath { spans: mut shifted, state, score, mut gain, doubt, .. } =
            found.unwrap_or_default();
        let (mut done, mut certainty) = (0, 1.0 - doubt);
        for span in &mut shifted {
            setup.take_in_digits(read.0, &mut span.bytes);
            span.bytes.start = span.bytes.start.max(std::mem::replace(&mut done, span.bytes.end));
        }
        let mut spans = if holes.is_empty() { shifted } else { cut(shifted, &holes, text) };
        if coded.is_empty() {
            certainty /= 1.0 + odds::noise(score) / odds::BEST_WEIGHT as f32;
        }
        for (span, lead) in coded {
            (gain, certainty) =
                (gain.saturating_add(lead), certainty * probability(span.confidence) as f32);
            spans.push(span);
        }
        spans.sort_by_key(|span| span.bytes.start);
        let longest = spans.iter().rev().max_by_key(|span| span.bytes.len());
        let is_planned = longest.is_some() && (has_holes || state.is_none());
        let plain = Recipe::of_shift(Key::caesar(setup.languages.home_of(text), 0));
        let (recipe, shown) = longest.map_or((plain, text), |s| (s.recipe, &text[s.bytes.clone()]));
        let named = (self.detail == Detail::Full && setup.languages.models.len() > 1).then(|| {
            let plain = setup.ciphers.undo(&recipe, shown, true)?;
            self.rescorer.language(&plain, Key::caesar(setup.languages.home_of(&plain), 0))
        });
        let (key, lang) = (Key { is_planned, ..recipe.key() }, named.flatten().unwrap_or(own.lang));
        let verdict =
            Verdict { key, lang, standing: Standing::Unsure, confidence: confidence(certainty) };
        Some(Answer {
            verdict,
            plan: is_planned.then_some(Plan { spans, lead: gain, runs_on: false }),
        })
    }

    /// Replaces the `verdicts` on whole messages that spans improve on. There is a `search` if spans
    /// may have other recipes than a shift.
    pub fn refine(&mut self, (words, mut search): Tools, texts: Texts, verdicts: &mut Verdicts) {
        let (setup, toll) = (self.setup, self.tolls.iter().copied().min().unwrap_or(BARRED));
        let least = Eighths::from(toll) - if setup.has_cribs() { MOST_FOR_A_CRIB } else { 0 };
        for (first, group) in (0..).step_by(GROUP).zip(texts.messages.chunks(GROUP)) {
            words.load(texts.bytes, group);
            for (number, message) in group.iter().enumerate() {
                let (index, text) = (first + number, &texts.bytes[message.range()]);
                let (mut own, mut coded) = (verdicts.list[index], Vec::new());
                if let Some(search) = search.as_deref_mut() {
                    let whole = verdicts.plan(index).map(Plan::recipe);
                    if whole.is_none() || text.len() <= WINDOW {
                        coded = recipes::find(search, text);
                    }
                    if let Some(whole) = whole {
                        let lead = (!coded.is_empty())
                            .then(|| recipes::lead_over(search, text, &coded, whole));
                        if lead.flatten() <= Some(0) {
                            continue;
                        }
                        own.key = Key::default();
                    }
                }
                let is_plain = coded.is_empty()
                    && own.key.shift == 0
                    && (text.is_empty()
                        || (own.standing != Standing::Sure && looks_coded(text))
                        || words.may_be_plain(text, number, least));
                if !is_plain
                    && let Some(answer) = self.follow(words, (text, Some(number)), own, coded)
                {
                    verdicts.set(index, answer);
                }
            }
        }
    }
}
