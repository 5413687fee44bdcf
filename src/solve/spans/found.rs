//! The spans of one message, put together from the best paths through its windows.

use super::path::{PLAIN, Path, Start};
use crate::base::bits::Eighths;
use crate::cipher::{Key, Span, Spans};
use crate::score::Strip;
use crate::solve::solver::Detail;
use crate::solve::verdict::confidence;

pub struct Found {
    pub spans: Spans,
    /// The state of all its words, if they have one.
    pub state: Option<usize>,
    /// The odds of the path against "not language".
    pub score: Eighths,
    /// What it gains over plain text.
    pub gain: Eighths,
    /// The chance that no other path is right.
    pub certainty: f32,
}

impl Found {
    /// For a message whose first word has this `state`.
    pub fn new(state: usize) -> Self {
        Self { spans: Spans::new(), state: Some(state), score: 0, gain: 0, certainty: 1.0 }
    }

    /// Adds a window whose path has this `gain` over plain text.
    pub fn weigh(&mut self, strip: &Strip, gain: Eighths) {
        let new = strip.words.iter().filter(|word| !word.is_repeat);
        let plain: Eighths =
            new.map(|word| Eighths::from(strip.row(word)[PLAIN]) - word.junk).sum();
        (self.gain, self.score) = (self.gain + gain, self.score + gain + plain);
    }

    /// Adds the first `count` words of the window at `offset`. Returns where that leaves the path.
    pub fn note(
        &mut self,
        (strip, path, keys): (&Strip, &Path, &[Key]),
        (offset, count): (usize, usize),
        start: Start,
        detail: Detail,
    ) -> Start {
        let (words, states) = (&strip.words, &path.states[..count]);
        let before = if let Start::After(state) = start { state } else { PLAIN };
        let certainty = |first, end| {
            if detail == Detail::Full { path.certainty(first, end, before) } else { 1.0 }
        };
        let (whole, mut first) = (certainty(0, count), 0);
        self.certainty *= whole;
        let is_alone = states.chunk_by(|a, b| a == b).filter(|run| run[0] != PLAIN).count() == 1;
        for run in states.chunk_by(|a, b| a == b) {
            let (state, end) = (run[0], first + run.len());
            self.state = self.state.filter(|&all| all == state);
            if state != PLAIN {
                // Its edges may be wrong by as much as the plain text beside it.
                let beside = |state: &&usize| **state == PLAIN;
                let [left, right] = [
                    states[..first].iter().rev().take_while(beside).count(),
                    states[end..].iter().take_while(beside).count(),
                ];
                let own = confidence(if is_alone {
                    whole
                } else {
                    certainty((first - left).saturating_sub(1), count.min(end + right + 1))
                });
                let bytes = offset + words[first].bytes.start..offset + words[end - 1].bytes.end;
                match self.spans.last_mut() {
                    Some(last) if first == 0 && state == before => {
                        (last.bytes.end, last.confidence) = (bytes.end, own.min(last.confidence))
                    }
                    _ => self.spans.push(Span { bytes, key: keys[state], confidence: own }),
                }
            }
            first = end;
        }
        Start::After(states[count - 1])
    }
}
