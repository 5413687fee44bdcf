//! The likeliest key of each word of a text, by Viterbi's method, and how likely that path is.
//!
//! A *state* is the slot of a key in a word's row of scores, and slot 0 is plain text. A path earns
//! each word's score under its state. At each change of state it pays a *transition cost*, which
//! has three parts: for the kind of boundary between the words, for leaving a key, and for taking a
//! key up.

use std::ops::Range;

use crate::base::Eighths;
use crate::kernel::{BARRED, Kernel, Step};
use crate::score::{ScoredWord, WordTable};
use crate::solve::odds::odds;
use crate::tuning::spans::*;

/// The state of a word that is not shifted.
pub const PLAIN: usize = 0;

/// A word keeps coming back if it is twice among this many words before it.
const RECENT_WORDS: usize = 6;

/// The best path through the words of one text, and the working memory that finds it.
#[derive(Default)]
pub struct Path {
    /// For each slot, what taking up its key costs. The caller sets these before
    /// [`find`](Self::find), and gives [`BARRED`] to plain text and to each key that is ruled out.
    pub key_costs: Vec<i16>,
    /// The state of each word on the best path.
    pub states: Vec<usize>,
    /// For each word, what the boundary before it adds to a transition cost.
    boundary_costs: Vec<i16>,
    /// For each word and state, the word's score in that state, less its score as plain text.
    gains: Vec<i16>,
    /// For the start and after each word, the score of the best path to each state, less the score
    /// of the best path of all.
    standings: Vec<i16>,
}

/// One state in the sum over all paths.
struct StateWeight {
    slot: usize,
    /// The odds of all paths to this state, against the best path so far.
    weight: f64,
    /// The odds of taking up this state's key.
    entry_odds: f64,
}

/// What it costs to change the key across `gap`, which stands between two words.
#[inline]
fn boundary_cost(gap: &[u8]) -> Eighths {
    let of_byte = |byte: &u8| match byte {
        b'>' | b'[' | b']' | b'{' | b'}' | b'\t' => AT_A_MARK,
        b'.' | b'!' | b'?' | b':' | b'=' | b'"' | b'(' | b')' | b'<' | b'|' | b'\n' => AT_A_STOP,
        b',' | b';' => AT_A_COMMA,
        _ => AT_A_SPACE,
    };
    match gap {
        [b' '] => AT_A_SPACE,
        b": " => AT_A_MARK,
        [] | [b'\''] | b"\xE2\x80\x99" | br":\" => IN_A_WORD,
        [b'.'] | b"://" => IN_A_TOKEN,
        _ => match gap.iter().map(of_byte).min() {
            Some(cost) if cost < AT_A_SPACE || gap.iter().any(u8::is_ascii_whitespace) => cost,
            _ => IN_A_TOKEN,
        },
    }
}

impl Path {
    fn gains(&self, word: usize) -> &[i16] {
        &self.gains[word * self.key_costs.len()..][..self.key_costs.len()]
    }

    /// What a path pays just before `word`, to go from one state to another.
    pub fn transition_cost(&self, word: usize, from: usize, to: usize) -> Eighths {
        let leaving = if from == PLAIN { 0 } else { CLOSE };
        let entering = if to == PLAIN { 0 } else { self.key_costs[to].into() };
        if from == to { 0 } else { Eighths::from(self.boundary_costs[word]) + leaving + entering }
    }

    /// Finds the best path through `table`, which was read from `text`. `state_before` is the state
    /// of the word before `text`, or `None` if there is no earlier word in the message.
    pub fn find(
        &mut self,
        kernel: Kernel,
        table: &WordTable,
        text: &[u8],
        state_before: Option<usize>,
    ) {
        let width = self.key_costs.len();
        let word_count = table.words.len();
        self.boundary_costs.clear();
        self.gains.resize(word_count * width, 0);
        self.standings.resize((word_count + 1) * width, 0);
        self.standings[..width].fill(-BARRED);
        self.standings[state_before.unwrap_or(PLAIN)] = 0;
        let mut last_end = 0;
        for (number, (word, gains)) in
            table.words.iter().zip(self.gains.chunks_mut(width)).enumerate()
        {
            let gap = text.get(last_end..word.bytes.start).unwrap_or_default();
            let opens_message = state_before.is_none() && number == 0;
            let boundary = if opens_message { AT_A_MARK } else { boundary_cost(gap) } as i16;
            self.boundary_costs.push(boundary);
            last_end = word.bytes.end;

            // A repeated word is no new evidence for a key, but must still fall on the right side
            // of a span's edge. So it counts for a quarter.
            // A word that keeps coming back, as in a list of files, counts for next to nothing.
            let recent = &table.words[number.saturating_sub(RECENT_WORDS)..number];
            let is_same =
                |other: &&ScoredWord| text.get(other.bytes.clone()) == text.get(word.bytes.clone());
            let keeps_coming = recent.iter().filter(is_same).nth(1).is_some();
            let halvings = if keeps_coming { 6 } else { 2 * u32::from(word.is_repeat) };
            let row = table.row(word);
            let (before, after) = self.standings[number * width..][..2 * width].split_at_mut(width);
            // A path changes state either from plain text, or by leaving the best state, which
            // stands at zero.
            let free = before[PLAIN].max(-CLOSE as i16) - boundary;
            kernel.step(
                Step { row, halvings, transition_costs: &self.key_costs, before, free },
                gains,
                after,
            );
        }
        self.trace_back(word_count);
    }

    /// Fills `self.states` from the standings, going back from the last word.
    fn trace_back(&mut self, word_count: usize) {
        let width = self.key_costs.len();
        let mut states = std::mem::take(&mut self.states);
        let standings_before = |word: usize| &self.standings[word * width..][..width];
        let leader_before = |word: usize| {
            standings_before(word).iter().position(|&standing| standing == 0).unwrap_or(PLAIN)
        };
        states.resize(word_count, PLAIN);
        let mut state = leader_before(word_count);
        for word in (0..word_count).rev() {
            states[word] = state;
            let score_via = |from: usize| {
                Eighths::from(standings_before(word)[from])
                    - self.transition_cost(word, from, state)
            };
            // A change of state can pay only if this state was further behind than the boundary
            // costs. The path then came from plain text or from the leader, or else stayed.
            if standings_before(word)[state] < -self.boundary_costs[word] {
                let better =
                    |best, from| if score_via(from) > score_via(best) { from } else { best };
                state = [PLAIN, leader_before(word)].into_iter().fold(state, better);
            }
        }
        self.states = states;
    }

    /// Whether the key in `slot` is not on the path, but scores just as the path does on every
    /// shifted word among `words`. Kindred alphabets often have two keys that give the same text.
    fn is_twin(&self, slot: usize, words: Range<usize>) -> bool {
        let shifted = || words.clone().filter(|&word| self.states[word] != PLAIN);
        shifted().next().is_some()
            && shifted().all(|word| {
                self.states[word] != slot
                    && self.gains(word)[slot] == self.gains(word)[self.states[word]]
            })
    }

    /// The odds of all paths that differ from the best path only within `words`, against the best
    /// path. `state_before` is the state before the path's first word.
    ///
    /// This is the forward algorithm, scaled at each word so that the best path has a weight of
    /// one.
    pub fn rival_odds(&self, words: Range<usize>, state_before: usize) -> f64 {
        let width = self.key_costs.len();
        // Most keys never come near the best path, and add nothing to the sum.
        let mut nearest = vec![i16::MIN; width];
        for standings in self.standings[words.start * width..].chunks(width).take(words.len() + 2) {
            nearest.iter_mut().zip(standings).for_each(|(best, &own)| *best = own.max(*best));
        }
        let is_live = |&slot: &usize| {
            let is_near = Eighths::from(nearest[slot]) > -FAR_BEHIND || self.states.contains(&slot);
            slot == PLAIN
                || (is_near && self.key_costs[slot] != BARRED && !self.is_twin(slot, words.clone()))
        };
        let mut from = words.start.checked_sub(1).map_or(state_before, |word| self.states[word]);
        let mut states: Vec<_> = (0..width)
            .filter(is_live)
            .map(|slot| StateWeight {
                slot,
                weight: f64::from(slot == from),
                entry_odds: odds(-Eighths::from(self.key_costs[slot])),
            })
            .collect();
        // At the word after `words`, every path must join the best path again.
        for word in words.start..self.states.len().min(words.end + 1) {
            let to = self.states[word];
            let gains = self.gains(word);
            let in_plain = states[PLAIN].weight;
            let leaving_keys =
                states[1..].iter().map(|state| state.weight).sum::<f64>() * odds(-CLOSE);
            let boundary = odds(-Eighths::from(self.boundary_costs[word]));
            let best_transition = odds(-self.transition_cost(word, from, to));
            for state in &mut states {
                let arriving = if state.slot == PLAIN {
                    leaving_keys
                } else {
                    (in_plain + leaving_keys) * state.entry_odds
                };
                let is_allowed = word < words.end || state.slot == to;
                state.weight = f64::from(is_allowed)
                    * (state.weight + boundary * arriving)
                    * odds((gains[state.slot] - gains[to]).into())
                    / best_transition;
            }
            from = to;
        }
        (states.iter().map(|state| state.weight).sum::<f64>() - 1.0).max(0.0)
    }
}
