//! Learning the jargon of one corpus: counting its words, and blending them into a model's
//! dictionary.

use foldhash::HashMap;

use super::dictionary::{self, Hash, Role};
use super::language::Model;
use super::reading::WordSplitter;
use super::smooth::byte_cost;
use crate::base::weight;
use crate::tuning::learning::*;

/// The most distinct words that go into a model; the commonest are kept.
const MOST_KEPT: usize = 30_000;
/// The most bytes of a word that is remembered.
const LONGEST_WORD: usize = 32;

/// A count for each [`Role`]. Every occurrence of a word counts as [`Role::Any`] too.
type RoleCounts = [u32; Role::ALL.len()];

/// The words that a corpus has had so far.
#[derive(Default)]
pub struct Jargon {
    /// How often each word has occurred, in lower case.
    counts: HashMap<Box<str>, RoleCounts>,
    /// The counts of all words together, even of those that are too long to remember.
    totals: RoleCounts,
    splitter: WordSplitter,
}

impl Jargon {
    /// Counts the words of one plaintext.
    pub fn add(&mut self, message: &[u8]) {
        self.splitter.each_word(message, |word, role| {
            let count = |counts: &mut RoleCounts| {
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
        // It is quicker to add the smaller map to the larger.
        if more.counts.len() > self.counts.len() {
            std::mem::swap(self, &mut more);
        }
        let add = |all: &mut RoleCounts, more: RoleCounts| {
            all.iter_mut().zip(more).for_each(|(all, more)| *all += more)
        };
        add(&mut self.totals, more.totals);
        for (word, counts) in more.counts {
            add(self.counts.entry(word).or_default(), counts);
        }
    }

    /// A copy of `model` in which the chance of each word is a blend of its chance in `model` and
    /// its share of the corpus.
    pub fn blended_with(&self, model: &Model) -> Model {
        let mut words: Vec<_> = self.counts.iter().collect();
        words.sort_unstable_by_key(|&(word, counts)| (u32::MAX - counts[Role::Any as usize], word));
        words.truncate(MOST_KEPT);
        let corpus_weight = self.weight_in_blend();
        let spaced = model.spaced();
        let known = model.dictionary();
        // The words that the corpus lacks keep only the model's part of the blend.
        model.edited(2 * words.len(), byte_cost(1.0 - corpus_weight), |bytes| {
            for (word, counts) in &words {
                let spell = |c| model.letter(c).map(|letter| letter.symbol);
                let Some(symbols) = word.chars().map(spell).collect::<Option<Vec<u8>>>() else {
                    continue;
                };
                let hash = Hash::of(&symbols, spaced.letters);
                let cost_as_any = known
                    .get(hash, Role::Any)
                    .unwrap_or_else(|| spaced.word(&symbols) + known.escape);
                for role in Role::ALL {
                    let Some(in_corpus) = self.chance(counts, role) else { continue };
                    let cost = known.get(hash, role).unwrap_or(cost_as_any + role.fallback());
                    let in_model = f64::from(weight(-cost));
                    let blend = corpus_weight * in_corpus + (1.0 - corpus_weight) * in_model;
                    dictionary::set(bytes, hash, role, byte_cost(blend).min(254));
                }
            }
        })
    }

    /// How much the corpus counts beside a model, from 0 to [`MOST_CORPUS_WEIGHT`]. The more often the corpus
    /// repeats its words, the better those words foretell the rest of the corpus.
    fn weight_in_blend(&self) -> f64 {
        let total = f64::from(self.totals[Role::Any as usize]);
        (1.0 - (self.counts.len() as f64 + UNHEARD) / (total + UNHEARD)).min(MOST_CORPUS_WEIGHT)
    }

    /// The chance that the corpus gives a word with these `counts` in `role`, or `None` if the
    /// corpus says nothing of the word in that role.
    fn chance(&self, counts: &RoleCounts, role: Role) -> Option<f64> {
        let share = |role: Role| {
            let unheard = if role == Role::Any { 0.0 } else { UNHEARD };
            f64::from(counts[role as usize]) / (f64::from(self.totals[role as usize]) + unheard)
        };
        match role {
            // Only sure answers are counted, and a message of one word is seldom sure. The few that
            // were are a poor guide, so the word's share of the whole corpus makes up half of its
            // chance.
            Role::Alone if counts[Role::Any as usize] > 2 => {
                Some((share(role) + share(Role::Any)) / 2.0)
            }
            _ if counts[role as usize] > 0 => Some(share(role)),
            _ => None,
        }
    }
}
