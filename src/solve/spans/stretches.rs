//! The shifted stretches of one message, put together from the best paths through its windows.

use std::ops::Range;

use super::path::{PLAIN, Path};
use crate::base::Eighths;
use crate::recipe::{Key, Recipe, Span, Spans};
use crate::score::{ScoredWord, WordTable};
use crate::solve::decide::span_confidence;
use crate::solve::odds::odds;
use crate::solve::verdict::Detail;
use crate::tuning::spans::{BEYOND_THE_CAP, CAPPED_LETTERS, JUNK_STRETCH};

#[derive(Default)]
pub struct Stretches {
    pub spans: Spans,
    /// Whether the words have more than one state.
    pub is_mixed: bool,
    /// The state of the last word so far.
    pub last_state: Option<usize>,
    /// The score of the path, after its costs, and that of one key for all words.
    pub score: Eighths,
    pub whole_score: Eighths,
    /// The odds of all other paths against this one.
    pub variants: f64,
}

/// The first words of a window, with the best path through the window.
pub struct Window<'a> {
    pub text: &'a [u8],
    pub table: &'a WordTable,
    pub path: &'a mut Path,
    /// Where the window starts in its message.
    pub offset: usize,
    /// How many words count. The rest are decided again in the next window.
    pub count: usize,
}

/// The score of `word` under the key in `slot`. A row's scores are capped, which long words pass.
fn score(table: &WordTable, word: &ScoredWord, slot: usize) -> Eighths {
    let own = table.row(word)[slot];
    let letters_beyond =
        if own == u8::MAX { word.bytes.len().saturating_sub(CAPPED_LETTERS) } else { 0 };
    let score = Eighths::from(own) - word.junk + letters_beyond as Eighths * BEYOND_THE_CAP;
    if word.is_repeat { 0 } else { score }
}

/// The runs of one state among `states`.
fn runs(states: &[usize]) -> Vec<Range<usize>> {
    let mut start = 0;
    let place = |run: &[usize]| {
        start += run.len();
        start - run.len()..start
    };
    states.chunk_by(|a, b| a == b).map(place).collect()
}

impl Stretches {
    /// Adds a window. `keys` has the key of each slot, and `whole` is the slot of the one key that the
    /// path is compared with. A span needs no words if its key `is_expected`.
    pub fn add(
        &mut self,
        window: Window,
        keys: &[Key],
        whole: usize,
        is_expected: impl Fn(Key) -> bool,
        detail: Detail,
    ) {
        let Window { text, table, path, offset, count } = window;
        let before = self.last_state.unwrap_or(PLAIN);
        let rivals = |path: &Path, words: Range<usize>| {
            if detail == Detail::Full { path.rivals(words, before) } else { 0.0 }
        };
        let mut junk_rivals = 0.0;
        let mut all_rivals = rivals(path, 0..count);
        let runs = runs(&path.states[..count]);
        let is_alone = runs.iter().filter(|run| path.states[run.start] != PLAIN).count() == 1;
        let mut dropped = Vec::new();
        for (number, run) in
            runs.iter().enumerate().filter(|entry| path.states[entry.1.start] != PLAIN)
        {
            let state = path.states[run.start];
            let goes_on = run.start == 0 && state == before;
            // The pieces of an identifier gain much by being less like junk, and are still no words.
            // Nor does a word count that also stands outside all spans.
            let plain_words =
                || table.words.iter().zip(&path.states).filter(|pair| *pair.1 == PLAIN);
            let counts = |word: &&ScoredWord| {
                run.len() > 2
                    || plain_words()
                        .all(|pair| text[pair.0.bytes.clone()] != text[word.bytes.clone()])
            };
            let words: Eighths = table.words[run.clone()]
                .iter()
                .filter(counts)
                .map(|word| score(table, word, state))
                .sum();
            let seams = path.price(run.start, PLAIN, state)
                + if run.end < count { path.price(run.end, state, PLAIN) } else { 0 };
            let over_junk = words - seams + JUNK_STRETCH;
            let may_be_junk = !goes_on && run.len() < count && !is_expected(keys[state]);
            if may_be_junk && over_junk < 0 {
                dropped.push((run.clone(), odds(over_junk)));
                continue;
            }
            let as_junk = if may_be_junk { odds(-over_junk) } else { 0.0 };
            junk_rivals += as_junk;
            // The span's edges may be wrong by as much as the plain text beside the span.
            let plain_run =
                |number: usize| runs.get(number).filter(|run| path.states[run.start] == PLAIN);
            let from = plain_run(number.wrapping_sub(1)).unwrap_or(run).start.saturating_sub(1);
            let to = count.min(plain_run(number + 1).unwrap_or(run).end + 1);
            let confidence = span_confidence(
                as_junk + if is_alone { all_rivals } else { rivals(path, from..to) },
            );
            let bytes = offset + table.words[run.start].bytes.start
                ..offset + table.words[run.end - 1].bytes.end;
            match self.spans.last_mut() {
                Some(last) if goes_on => {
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
            // The other paths were measured against one that is not taken.
            all_rivals = all_rivals.min(1.0) * f64::from(!self.spans.is_empty());
        }
        for (run, odds) in dropped {
            path.states[run].fill(PLAIN);
            junk_rivals += odds;
        }
        if detail == Detail::Full {
            self.variants = ((1.0 + self.variants) * (1.0 + all_rivals + junk_rivals) - 1.0)
                .min(f32::MAX.into());
        }
        for (number, (word, &state)) in table.words.iter().zip(&path.states[..count]).enumerate() {
            self.is_mixed |= self.last_state.is_some_and(|last| last != state);
            self.score += score(table, word, state)
                - path.price(number, self.last_state.unwrap_or(PLAIN), state);
            self.whole_score += score(table, word, whole);
            self.last_state = Some(state);
        }
    }
}
