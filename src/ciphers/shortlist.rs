//! Keeping the cheapest few of the many keys that a cipher tries.

use smallvec::SmallVec;

use super::clues::Clues;
use crate::base::Eighths;
use crate::recipe::Rule;
use crate::tuning::proposals::{CLOSE_KEY, MOST_KEYS, SHORT_TEXT};

struct Entry {
    cost: Eighths,
    rule: Rule,
}

/// The cheapest few of the keys that have been offered.
pub struct Shortlist {
    /// The keys, with the cheapest first.
    entries: SmallVec<[Entry; 2 * MOST_KEYS]>,
    capacity: usize,
    /// A key is refused if it costs this much or more. The limit falls as keys are taken.
    pub limit: Eighths,
}

impl Shortlist {
    /// An empty list for keys that cost less than `limit`. A known cipher starts without a limit.
    pub fn new(clues: &Clues, limit: Eighths) -> Self {
        Self {
            entries: SmallVec::new(),
            capacity: if clues.sample.len() < SHORT_TEXT { 2 * MOST_KEYS } else { MOST_KEYS },
            limit: if clues.is_known { Eighths::MAX } else { limit },
        }
    }

    /// Offers a key at a rough `cost`. `rule` is called only if the cost is under the limit.
    #[inline]
    pub fn offer(&mut self, cost: Eighths, rule: impl FnOnce() -> Option<Rule>) {
        if cost < self.limit
            && let Some(rule) = rule()
        {
            self.entries.truncate(self.capacity - 1);
            let at = self.entries.partition_point(|entry| entry.cost <= cost);
            self.entries.insert(at, Entry { cost, rule });
            let last_if_full = self.entries.get(self.capacity - 1);
            self.limit = last_if_full.map_or(self.limit, |last| last.cost).min(cost + CLOSE_KEY);
        }
    }

    /// The keys that are close to the cheapest, with the cheapest first.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        let is_close = |entry: &&Entry| entry.cost < self.entries[0].cost + CLOSE_KEY;
        self.entries.iter().take_while(is_close).map(|entry| entry.rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Cipher;

    #[test]
    fn a_shortlist_keeps_what_sorting_all_keys_would() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let capacity = random.usize(1..=2 * MOST_KEYS);
            let limit = random.i32(0..4 * CLOSE_KEY);
            let key = |number| Entry {
                cost: random.i32(0..3 * CLOSE_KEY),
                rule: Rule::new(Cipher::Xor, 0, &[number]),
            };
            let mut keys: Vec<_> = (1..40).map(key).collect();
            let mut list = Shortlist { entries: SmallVec::new(), capacity, limit };
            keys.iter().for_each(|key| list.offer(key.cost, || Some(key.rule)));

            keys.sort_by_key(|key| key.cost);
            let close =
                keys.iter().take_while(|key| key.cost < limit.min(keys[0].cost + CLOSE_KEY));
            let expected: Vec<_> = close.take(capacity).map(|key| key.rule).collect();
            assert_eq!(list.rules().collect::<Vec<_>>(), expected);
        }
    }
}
