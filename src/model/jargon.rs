//! The words of one corpus, and a model that knows them beside its own.

use foldhash::HashMap;

use super::dictionary::{self, Hash, Role};
use super::language::Model;
use super::reading::Words;
use super::smooth::byte_cost;
use crate::base::weight;
use crate::tuning::learning::*;

/// The most distinct words that go into a model; the commonest are kept.
const MOST_KEPT: usize = 30_000;
const LONGEST_WORD: usize = 32;

/// By role.
type Counts = [u32; Role::ALL.len()];

#[derive(Default)]
pub struct Jargon {
    counts: HashMap<Box<str>, Counts>,
    totals: Counts,
    words: Words,
}

impl Jargon {
    /// Counts the words of one plaintext.
    pub fn add(&mut self, message: &[u8]) {
        self.words.each(message, |word, role| {
            let count = |counts: &mut Counts| {
                counts[Role::Any as usize] += 1;
                counts[role as usize] += u32::from(role != Role::Any);
            };
            count(&mut self.totals);
            match self.counts.get_mut(word) {
                Some(counts) => count(counts),
                None if word.len() <= LONGEST_WORD => {
                    count(self.counts.entry(word.into()).or_default())
                }
                None => {}
            }
        });
    }

    /// Adds the counts of `more`.
    pub fn merge(&mut self, mut more: Self) {
        if more.counts.len() > self.counts.len() {
            std::mem::swap(self, &mut more);
        }
        let add = |all: &mut Counts, more: Counts| {
            all.iter_mut().zip(more).for_each(|(all, more)| *all += more)
        };
        add(&mut self.totals, more.totals);
        for (word, counts) in more.counts {
            add(self.counts.entry(word).or_default(), counts);
        }
    }

    /// `model`, with the chance of each of these words a blend of the two.
    pub fn blended_with(&self, model: &Model) -> Model {
        let mut words: Vec<_> = self.counts.iter().collect();
        words.sort_unstable_by_key(|&(word, counts)| (u32::MAX - counts[Role::Any as usize], word));
        words.truncate(MOST_KEPT);
        // The more often the corpus repeats its words, the better they foretell the rest of it.
        let total = f64::from(self.totals[Role::Any as usize]);
        let say = (1.0 - (self.counts.len() as f64 + UNHEARD) / (total + UNHEARD)).min(MOST_SAY);
        let (spaced, known) = (model.spaced(), model.dictionary());
        model.edited(2 * words.len(), byte_cost(1.0 - say), |bytes| {
            for (word, counts) in &words {
                let spell = |c| model.letter(c).map(|letter| letter.symbol);
                let Some(symbols) = word.chars().map(spell).collect::<Option<Vec<u8>>>() else {
                    continue;
                };
                let hash = Hash::of(&symbols, spaced.letters);
                let any = known
                    .get(hash, Role::Any)
                    .unwrap_or_else(|| spaced.word(&symbols) + known.escape);
                let share = |role: Role| {
                    f64::from(counts[role as usize])
                        / (f64::from(self.totals[role as usize])
                            + if role == Role::Any { 0.0 } else { UNHEARD })
                };
                for role in Role::ALL {
                    let own = match role {
                        // A word alone is seldom sure, so those that were are a poor guide to the rest.
                        Role::Alone if counts[Role::Any as usize] > 2 => {
                            (share(role) + share(Role::Any)) / 2.0
                        }
                        _ if counts[role as usize] > 0 => share(role),
                        _ => continue,
                    };
                    let before = known.get(hash, role).unwrap_or(any + role.fallback());
                    let blend = say * own + (1.0 - say) * f64::from(weight(-before));
                    dictionary::set(bytes, hash, role, byte_cost(blend).min(254));
                }
            }
        })
    }
}
