//! Whether some lines of letters are one ciphertext that was folded, or a message each.

use super::search::Search;
use crate::recipe::Recipe;
use crate::score::noise;
use crate::tuning::priors::DATA;
use crate::tuning::search::{PLAIN_WORDS, WORDY};

/// How many lines are searched alone, to compare their cost with that of the whole block.
const JUDGED_LINES: usize = 3;

fn lines(block: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    block.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty())
}

impl Search<'_, '_> {
    /// The least cost of `line` as a message of its own.
    fn cost_alone(&mut self, line: &[u8]) -> i64 {
        self.run(vec![line.to_vec()], None);
        let as_data = (DATA + noise::uniform_cost(line)).into();
        if self.judge.trials.is_empty() { as_data } else { self.judge.bound().min(as_data) }
    }

    /// Whether the last line of `block` reads better as it came than under `recipe`, as a signature
    /// does.
    fn spoils_last_line(&mut self, recipe: &Recipe, block: &[u8]) -> bool {
        let Some(plain) = self.config.undo(recipe, block, true) else { return true };
        let mut score = |text: &[u8]| {
            lines(text).next_back().map_or(0, |line| self.judge.scorer.price(line).score)
        };
        let as_it_came = score(block);
        as_it_came >= PLAIN_WORDS && as_it_came >= score(&plain) + 2 * PLAIN_WORDS
    }

    /// Whether one recipe reads all of `block`, at a lower cost for each byte than its first lines
    /// have alone. Lines that a bare shift reads gain nothing from being joined.
    pub fn is_one_ciphertext(&mut self, block: &[u8]) -> bool {
        let Some(first) = lines(block).next() else { return false };
        let mut cost_apart = self.cost_alone(first);
        let is_bare_shift = self.judge.best().is_some_and(|best| !best.recipe.key().is_planned);
        if is_bare_shift && self.judge.has_words(WORDY) {
            return false;
        }
        let Some(best) = self.best(vec![block.to_vec()]) else { return false };
        let cost_together = self.judge.bound();
        let mut judged_len = first.len();
        for line in lines(block).take(JUDGED_LINES).skip(1) {
            cost_apart += self.cost_alone(line);
            judged_len += line.len();
        }
        let block_len: usize = lines(block).map(<[u8]>::len).sum();
        cost_together * (judged_len as i64) < cost_apart * (block_len as i64)
            && !self.spoils_last_line(&best.recipe, block)
    }
}
