//! The spans of one message, put together from the best paths through its windows.

use super::path::{PLAIN, Path, Start};
use crate::base::Eighths;
use crate::cipher::{Key, Recipe, Span, Spans};
use crate::score::WordScores;
use crate::solve::verdict::{Detail, confidence};
use crate::tuning::spans::*;

#[derive(Default)]
pub struct BestPath {
    pub spans: Spans,
    /// The state of all its words, if they have one.
    pub state: Option<usize>,
    /// The odds of the path against "not language".
    pub score: Eighths,
    /// What it gains over plain text, and what the message's own key does.
    pub gain: Eighths,
    pub whole: Eighths,
    /// Whether the message opens with a name.
    pub has_name: bool,
    /// The chance that another path is right.
    pub doubt: f32,
}

impl BestPath {
    /// For a message that opens with `path`, and whose own key has the slot `whole`.
    pub fn new(path: &Path, whole: usize) -> Self {
        let (state, whole) = (Some(path.states[0]), -Eighths::from(path.tolls[whole]));
        Self { state, whole, has_name: path.seams[0] > 0, ..Self::default() }
    }

    /// Adds a window whose `path` has this `gain` over plain text.
    pub fn weigh(&mut self, scored: &WordScores, path: &Path, mut gain: Eighths, whole: usize) {
        self.whole += path.total(whole);
        for (word, &state) in scored.words.iter().zip(&path.states).filter(|pair| !pair.0.is_repeat)
        {
            let (row, letters) =
                (scored.row(word), word.bytes.len().saturating_sub(CAPPED_LETTERS));
            let beyond = |slot: usize| {
                Eighths::from(row[slot] == u8::MAX) * letters as Eighths * BEYOND_THE_CAP
            };
            (gain, self.whole) =
                (gain + beyond(state) - beyond(PLAIN), self.whole + beyond(whole) - beyond(PLAIN));
            self.score += Eighths::from(row[PLAIN]) + beyond(PLAIN) - word.junk;
        }
        (self.gain, self.score) = (self.gain + gain, self.score + gain);
    }

    /// Adds the first `count` words of the window at `offset`. Returns where that leaves the path.
    pub fn note(
        &mut self,
        (scored, path, keys): (&WordScores, &Path, &[Key]),
        (offset, count): (usize, usize),
        start: Start,
        detail: Detail,
    ) -> Start {
        let (words, states) = (&scored.words, &path.states[..count]);
        let before = if let Start::After(state) = start { state } else { PLAIN };
        let certainty = |first, end| {
            if detail == Detail::Full { path.certainty(first, end, before) } else { 1.0 }
        };
        let (whole, mut first) = (certainty(0, count), 0);
        self.doubt = 1.0 - (1.0 - self.doubt) * whole;
        let is_alone = states.chunk_by(|a, b| a == b).filter(|run| run[0] != PLAIN).count() == 1;
        for run in states.chunk_by(|a, b| a == b) {
            let (state, end) = (run[0], first + run.len());
            self.state = self.state.filter(|&all| all == state);
            // An identifier's pieces gain much by being less like junk, and are still no words.
            let new = words[first..end].iter().filter(|word| !word.is_repeat);
            let score = new.map(|word| Eighths::from(scored.row(word)[state]) - word.junk);
            let is_expected = (first == 0 && (state == before || end == count))
                || (self.has_name && end == count)
                || Eighths::from(path.tolls[state]) < OPEN;
            if state != PLAIN && (is_expected || score.sum::<Eighths>() >= LEAST_SPAN) {
                // Its edges may be wrong by as much as the plain text beside it.
                let beside = |state: &&usize| **state == PLAIN;
                let left = states[..first].iter().rev().take_while(beside).count();
                let right = states[end..].iter().take_while(beside).count();
                let (from, to) = ((first - left).saturating_sub(1), count.min(end + right + 1));
                let own = confidence(if is_alone { whole } else { certainty(from, to) });
                let bytes = offset + words[first].bytes.start..offset + words[end - 1].bytes.end;
                let recipe = Recipe::of_shift(keys[state]);
                match self.spans.last_mut() {
                    Some(last) if first == 0 && state == before => {
                        (last.bytes.end, last.confidence) = (bytes.end, own.min(last.confidence))
                    }
                    _ => self.spans.push(Span { bytes, recipe, confidence: own }),
                }
            }
            first = end;
        }
        Start::After(states[count - 1])
    }
}
