//! Finding keys by cribs, the words that the user expects in a plaintext.
//!
//! A text that holds a crib, such as a flag in a puzzle, need not look like language. The ciphers'
//! own proposals may therefore miss its key.

use super::judge::crib_bonus;
use super::peeled::Peeled;
use super::search::Search;
use crate::base::{Buffer, Eighths, bits::choice_cost, text::cut_at_a_gap};
use crate::recipe::{Direction, Rule};
use crate::score::{crib::bonus_for_length, noise};
use crate::tuning::priors::{CRIB_SYMBOL, KEYWORD};

/// The most small keys that are priced because they reveal a crib.
const MOST_SMALL_KEYS: usize = 16;
/// The most cribs that long keys are worked out from.
const MOST_CRIBS: usize = 16;
/// The most long keys that are priced.
const MOST_LONG_KEYS: usize = 32;

/// The prior of a long key that was worked out from `crib`, and that nothing else backs. `prior` is
/// the usual prior of the key's `rule`, and the crib lies somewhere in `text_len` bytes.
///
/// Any text gives some such key. So the part of the crib that went into the key must earn no more
/// than the key costs.
fn unbacked_prior(prior: Eighths, rule: &Rule, crib: &str, text_len: usize) -> Eighths {
    if crib.chars().all(|c| c.is_alphabetic() || c == ' ') {
        // Some key gives a word by chance. The crib's bonus is cancelled, so that the other words
        // of the plaintext must speak for the key.
        prior + bonus_for_length(crib.chars().count())
    } else {
        let key_len = rule.numbers().len() as Eighths;
        let position_cost = choice_cost(text_len.min(128));
        prior.max(key_len * CRIB_SYMBOL + KEYWORD) + position_cost
    }
}

impl Search<'_, '_> {
    /// Goes through all keys of the ciphers that have few, and prices those that reveal a crib in
    /// `text`.
    pub(super) fn try_small_keys_for_cribs(&mut self, text: &Peeled) {
        let config = self.config;
        let openings =
            || text.parts.iter().map(|part| &part[..cut_at_a_gap(part, noise::LONGEST_DATA)]);
        let mut plain = Buffer::default();
        let reveals_crib = |rule: &&Rule| {
            openings().any(|opening| {
                plain.truncate(0);
                config.apply(rule, Direction::Decrypt, opening, &mut plain);
                crib_bonus(config, &plain) > 0
            })
        };
        let ciphers = config.small_keys().iter().zip(config.crib_filters());
        let rules: Vec<&Rule> = ciphers
            .filter(|(_, filter)| openings().any(|opening| filter.passes(opening)))
            .flat_map(|(rules, _)| rules)
            .filter(reveals_crib)
            .take(MOST_SMALL_KEYS)
            .collect();
        for &rule in rules {
            self.try_rule(text, rule);
        }
    }

    /// Works out the long keys that would put a crib in the opening of `text`, and prices the
    /// likeliest of them.
    pub(super) fn try_long_keys_for_cribs(&mut self, text: &Peeled) {
        let config = self.config;
        let Some(part) = text.parts.first() else { return };
        let opening = &part[..part.len().min(noise::LONGEST_DATA)];
        let mut keys = Vec::new();
        for crib in config.options.crib.iter().take(MOST_CRIBS) {
            for &cipher in self.ciphers.iter().filter(|&&cipher| text.admits(cipher)) {
                for key in config.kind(cipher).keys_for_crib(&config.languages, opening, crib) {
                    let recipe = text.recipe.with(key.rule);
                    let mut prior = self.prior(text, recipe);
                    if !key.is_backed {
                        prior = unbacked_prior(prior, &key.rule, crib, opening.len());
                    }
                    keys.push((prior, recipe));
                }
            }
        }
        keys.sort_unstable();
        for &(prior, recipe) in keys.iter().take(MOST_LONG_KEYS) {
            self.judge.add(recipe, recipe.rule, &text.parts, prior);
        }
    }
}
