//! Turning the best path through a message's words into spans, each with a confidence.
//!
//! A path gives each word a *state*: the slot of its key, or [`PLAIN`]. A long message is read in
//! windows, and a span may go on from one window into the next.

use std::ops::Range;

use super::path::{PLAIN, Path};
use crate::base::Eighths;
use crate::recipe::{Key, Recipe, Span, Spans};
use crate::score::{ScoredWord, WordTable};
use crate::solve::decide::span_confidence;
use crate::solve::odds::odds;
use crate::solve::verdict::Detail;
use crate::tuning::spans::{BEYOND_THE_CAP, CAPPED_LETTERS, JUNK_STRETCH};

/// The shifted spans of one message, over the windows that have been added so far.
#[derive(Default)]
pub struct Stretches {
    pub spans: Spans,
    /// Whether the words have more than one state.
    pub is_mixed: bool,
    /// The state of the last word so far.
    pub last_state: Option<usize>,
    /// The score of the path, less its transition costs.
    pub score: Eighths,
    /// The score of the same words if all have the message's best single shift.
    pub whole_score: Eighths,
    /// The odds of all other paths against this one. These are worked out only for
    /// [`Detail::Full`].
    pub variants: f64,
}

/// A part of a message, with its words and the best path through them.
pub struct Window<'a> {
    pub text: &'a [u8],
    pub table: &'a WordTable,
    pub path: &'a mut Path,
    /// Where the window starts in its message.
    pub offset: usize,
    /// How many of the words count. The rest are decided again in the next window.
    pub word_count: usize,
}

/// The score of `word` under the key in `slot`.
///
/// A row's scores are capped, so a long word that reaches the cap earns more for its further
/// letters. A repeated word earns nothing.
fn score(table: &WordTable, word: &ScoredWord, slot: usize) -> Eighths {
    let capped = table.row(word)[slot];
    let letters_beyond =
        if capped == u8::MAX { word.bytes.len().saturating_sub(CAPPED_LETTERS) } else { 0 };
    let score = Eighths::from(capped) - word.junk + letters_beyond as Eighths * BEYOND_THE_CAP;
    if word.is_repeat { 0 } else { score }
}

/// The ranges of `states` in which the state stays the same.
fn runs(states: &[usize]) -> Vec<Range<usize>> {
    let mut start = 0;
    let range_of = |run: &[usize]| {
        start += run.len();
        start - run.len()..start
    };
    states.chunk_by(|a, b| a == b).map(range_of).collect()
}

impl Window<'_> {
    /// The state of the words in `run`.
    fn state_of(&self, run: &Range<usize>) -> usize {
        self.path.states[run.start]
    }

    /// Where the words of `run` lie in the message.
    fn bytes_of(&self, run: &Range<usize>) -> Range<usize> {
        let words = &self.table.words;
        self.offset + words[run.start].bytes.start..self.offset + words[run.end - 1].bytes.end
    }

    /// Whether the path leaves a word plain that is spelled as `word` is.
    fn also_stands_plain(&self, word: &ScoredWord) -> bool {
        self.table.words.iter().zip(&self.path.states).any(|(other, &state)| {
            state == PLAIN && self.text[other.bytes.clone()] == self.text[word.bytes.clone()]
        })
    }

    /// How far the shifted `run` is ahead of being a stretch of junk in a plain message.
    ///
    /// The pieces of an identifier can gain much under some key just by being less like junk, and
    /// still be no words. In a run of one or two words, a word that also stands plain is no
    /// evidence.
    fn lead_over_junk(&self, run: &Range<usize>) -> Eighths {
        let state = self.state_of(run);
        let words_score: Eighths = self.table.words[run.clone()]
            .iter()
            .filter(|word| run.len() > 2 || !self.also_stands_plain(word))
            .map(|word| score(self.table, word, state))
            .sum();
        let entering = self.path.transition_cost(run.start, PLAIN, state);
        let leaving = if run.end < self.word_count {
            self.path.transition_cost(run.end, state, PLAIN)
        } else {
            0
        };
        words_score - (entering + leaving) + JUNK_STRETCH
    }

    /// The words within which the edges of `runs[index]` may be wrong: the run, the plain runs
    /// beside it, and one more word on each side.
    fn surroundings(&self, runs: &[Range<usize>], index: usize) -> Range<usize> {
        let plain_run = |index: usize| runs.get(index).filter(|run| self.state_of(run) == PLAIN);
        let first = plain_run(index.wrapping_sub(1)).unwrap_or(&runs[index]);
        let last = plain_run(index + 1).unwrap_or(&runs[index]);
        first.start.saturating_sub(1)..self.word_count.min(last.end + 1)
    }
}

impl Stretches {
    /// Adds the spans and the scores of `window`.
    ///
    /// `keys` has the key of each slot, and `whole_slot` is the slot of the message's best single
    /// shift. A shifted run that is likelier junk is made plain, unless its key `is_expected`.
    pub fn add(
        &mut self,
        window: Window,
        keys: &[Key],
        whole_slot: usize,
        is_expected: impl Fn(Key) -> bool,
        detail: Detail,
    ) {
        let state_before = self.last_state.unwrap_or(PLAIN);
        let rival_odds = |words: Range<usize>| {
            if detail == Detail::Full { window.path.rival_odds(words, state_before) } else { 0.0 }
        };
        // The odds of other paths, and of the other verdict on whether a run is junk.
        let mut path_rivals = rival_odds(0..window.word_count);
        let mut junk_rivals = 0.0;
        let runs = runs(&window.path.states[..window.word_count]);
        let has_one_span = runs.iter().filter(|run| window.state_of(run) != PLAIN).count() == 1;
        let mut dropped = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let state = window.state_of(run);
            if state == PLAIN {
                continue;
            }
            let continues_span = run.start == 0 && state == state_before;
            let over_junk = window.lead_over_junk(run);
            let may_be_junk =
                !continues_span && run.len() < window.word_count && !is_expected(keys[state]);
            if may_be_junk && over_junk < 0 {
                dropped.push((run.clone(), odds(over_junk)));
                continue;
            }
            let as_junk = if may_be_junk { odds(-over_junk) } else { 0.0 };
            junk_rivals += as_junk;
            let nearby_rivals = if has_one_span {
                path_rivals
            } else {
                rival_odds(window.surroundings(&runs, index))
            };
            let confidence = span_confidence(as_junk + nearby_rivals);
            let bytes = window.bytes_of(run);
            match self.spans.last_mut() {
                Some(last) if continues_span => {
                    last.bytes.end = bytes.end;
                    last.confidence = last.confidence.min(confidence);
                }
                _ => self.spans.push(Span {
                    bytes,
                    recipe: Recipe::of_shift(keys[state]),
                    confidence,
                }),
            }
        }
        if !dropped.is_empty() {
            // The other paths were measured against a path that is no longer taken.
            path_rivals = path_rivals.min(1.0) * f64::from(!self.spans.is_empty());
        }
        for (run, odds_as_span) in dropped {
            window.path.states[run].fill(PLAIN);
            junk_rivals += odds_as_span;
        }
        if detail == Detail::Full {
            self.variants = ((1.0 + self.variants) * (1.0 + path_rivals + junk_rivals) - 1.0)
                .min(f32::MAX.into());
        }
        self.add_scores(&window, whole_slot);
    }

    /// Adds what the words of `window` score on the path, and under the key in `whole_slot`.
    fn add_scores(&mut self, window: &Window, whole_slot: usize) {
        let states = &window.path.states[..window.word_count];
        for (number, (word, &state)) in window.table.words.iter().zip(states).enumerate() {
            let transition =
                window.path.transition_cost(number, self.last_state.unwrap_or(PLAIN), state);
            self.is_mixed |= self.last_state.is_some_and(|last| last != state);
            self.score += score(window.table, word, state) - transition;
            self.whole_score += score(window.table, word, whole_slot);
            self.last_state = Some(state);
        }
    }
}
