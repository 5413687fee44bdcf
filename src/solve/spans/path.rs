//! The likeliest key of each word of a text, by Viterbi's method, and how likely that path is.
//!
//! A state is a key's slot, and slot 0 is plain text. A path earns each word's score under its
//! state, and pays for each change of state: for the seam, for leaving a key, and for taking one up.

use std::ops::Range;

use crate::base::Eighths;
use crate::kernel::{BARRED, Kernel, Step};
use crate::score::WordTable;
use crate::solve::odds::odds;
use crate::tuning::spans::*;

pub const PLAIN: usize = 0;

#[derive(Default)]
pub struct Path {
    /// For each slot: what taking up its key costs. That of plain text is [`BARRED`].
    pub key_costs: Vec<i16>,
    /// For each word.
    pub states: Vec<usize>,
    seams: Vec<i16>,
    /// For each word and state: its score there, less its score as plain text.
    gains: Vec<i16>,
    /// For the start, and after each word: the best path to each state, less the best of all.
    standings: Vec<i16>,
}

/// What it costs to change the key across what stands between two words.
#[inline]
fn seam(gap: &[u8]) -> Eighths {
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

    /// What the path pays before `word`, to go between two states.
    pub fn price(&self, word: usize, from: usize, to: usize) -> Eighths {
        let close = if from == PLAIN { 0 } else { CLOSE };
        let open = if to == PLAIN { 0 } else { self.key_costs[to].into() };
        if from == to { 0 } else { Eighths::from(self.seams[word]) + close + open }
    }

    /// Finds the best path through `table`, which was read from `text`. Unless `text` opens its
    /// message, the word `before` it has this state.
    pub fn find(&mut self, kernel: Kernel, table: &WordTable, text: &[u8], before: Option<usize>) {
        let (width, count) = (self.key_costs.len(), table.words.len());
        self.seams.clear();
        self.gains.resize(count * width, 0);
        self.standings.resize((count + 1) * width, 0);
        self.standings[..width].fill(-BARRED);
        self.standings[before.unwrap_or(PLAIN)] = 0;
        let opens_message = before.is_none();
        let mut end = 0;
        for (number, (word, gains)) in
            table.words.iter().zip(self.gains.chunks_mut(width)).enumerate()
        {
            let gap = text.get(end..word.bytes.start).unwrap_or_default();
            let seam = if opens_message && number == 0 { AT_A_MARK } else { seam(gap) } as i16;
            self.seams.push(seam);
            end = word.bytes.end;

            // A repeat is no new evidence for a key, but must still fall on the right side of an edge.
            let (row, halvings) = (table.row(word), 2 * u32::from(word.is_repeat));
            let (before, after) = self.standings[number * width..][..2 * width].split_at_mut(width);
            // The best state stands at zero.
            let free = before[PLAIN].max(-CLOSE as i16) - seam;
            kernel.step(
                Step { row, halvings, transition_costs: &self.key_costs, before, free },
                gains,
                after,
            );
        }
        self.trace_back(count);
    }

    fn trace_back(&mut self, count: usize) {
        let (width, mut states) = (self.key_costs.len(), std::mem::take(&mut self.states));
        let standings = |words: usize| &self.standings[words * width..][..width];
        let leader = |words: usize| {
            standings(words).iter().position(|&standing| standing == 0).unwrap_or(PLAIN)
        };
        states.resize(count, PLAIN);
        let mut state = leader(count);
        for word in (0..count).rev() {
            states[word] = state;
            let reach =
                |from: usize| Eighths::from(standings(word)[from]) - self.price(word, from, state);
            if standings(word)[state] < -self.seams[word] {
                let rivals = [PLAIN, leader(word)];
                state = rivals
                    .into_iter()
                    .fold(state, |best, from| if reach(from) > reach(best) { from } else { best });
            }
        }
        self.states = states;
    }

    /// The odds of all paths that differ from the best one within `words`, against the best one.
    /// `before` is the state before the path's first word.
    pub fn rivals(&self, words: Range<usize>, before: usize) -> f64 {
        let Range { start: first, end } = words;
        // Kindred alphabets often have two keys that give the same text.
        let shifted = || (first..end).filter(|&word| self.states[word] != PLAIN);
        let is_twin = |slot: usize| {
            shifted().next().is_some()
                && shifted().all(|word| {
                    self.states[word] != slot
                        && self.gains(word)[slot] == self.gains(word)[self.states[word]]
                })
        };
        let is_live =
            |&slot: &usize| slot == PLAIN || (self.key_costs[slot] != BARRED && !is_twin(slot));
        // The weights of all paths to each state, where that of the best path is one.
        let mut from = first.checked_sub(1).map_or(before, |word| self.states[word]);
        let mut weights: Vec<_> = (0..self.key_costs.len())
            .filter(is_live)
            .map(|slot| (slot, f64::from(slot == from), odds(-Eighths::from(self.key_costs[slot]))))
            .collect();
        for word in first..self.states.len().min(end + 1) {
            let (to, gains) = (self.states[word], self.gains(word));
            let plain = weights[PLAIN].1;
            let closed = weights[1..].iter().map(|state| state.1).sum::<f64>() * odds(-CLOSE);
            let seam = odds(-Eighths::from(self.seams[word]));
            let paid = odds(-self.price(word, from, to));
            for (slot, sum, entry) in &mut weights {
                let entering =
                    seam * if *slot == PLAIN { closed } else { (plain + closed) * *entry };
                let is_allowed = word < end || *slot == to;
                *sum = f64::from(is_allowed)
                    * (*sum + entering)
                    * odds((gains[*slot] - gains[to]).into())
                    / paid;
            }
            from = to;
        }
        (weights.iter().map(|state| state.1).sum::<f64>() - 1.0).max(0.0)
    }
}
