//! From scores to probabilities: a softmax over the keys and "this is not language".

use super::verdict::{Odds, Standing, Verdict, confidence};
use crate::base::bits::{BIT, Eighths, weight};

/// The score of "not language". Every key starts at zero, so this is a prior of about one in 200.
const NOISE: Eighths = -3 * BIT;
/// A lead this large is clear evidence, which no neighbour overrules.
pub const CLEAR: Eighths = 10 * BIT;
/// A key further behind than this is beyond a neighbour's help.
pub const HOPELESS: Eighths = 20 * BIT;

/// The weight of a `lead`. Text is never quite like the training text, so it counts for a little
/// less than it says.
pub const fn tempered(lead: Eighths) -> f32 {
    weight(lead / 8 * 7 + lead % 8 * 7 / 8)
}

/// The chance of each of some alternatives that have these `costs`. Every confidence comes from
/// here, or from [`BY_GAP`], which holds the same weights.
pub fn softmax(costs: impl Iterator<Item = i64> + Clone) -> impl Iterator<Item = f32> {
    let least = costs.clone().min().unwrap_or(0);
    let weights = costs.map(move |cost| tempered((least - cost).max(-1000) as Eighths));
    let total: f32 = weights.clone().sum();
    weights.map(move |weight| weight / total)
}

/// A verdict for each of `odds`, which has the best first.
pub fn verdicts(odds: &[Odds]) -> impl Iterator<Item = Verdict> {
    let costs = odds.iter().map(|odds| odds.score).chain([NOISE]).map(|score| i64::from(-score));
    odds.iter().zip(softmax(costs)).map(|(&Odds { key, lang, .. }, chance)| Verdict {
        key,
        lang,
        standing: Standing::Unsure,
        confidence: confidence(chance),
    })
}

/// The verdict for the best key.
pub fn verdict(odds: &[Odds]) -> Verdict {
    let mut best = verdicts(odds).next().unwrap_or_default();
    if is_clear(odds) && odds.first().is_some_and(|best| is_language(best.score)) {
        best.standing = Standing::Sure;
    }
    best
}

/// Whether the best key has a clear lead over all others.
pub fn is_clear(odds: &[Odds]) -> bool {
    odds.get(1).is_none_or(|second| odds[0].score - second.score >= CLEAR)
}

/// Whether a key with this `score` and a clear lead may be leaned on.
pub fn is_language(score: Eighths) -> bool {
    score >= NOISE + CLEAR
}

/// The weight of the best key, where weights are whole numbers.
pub const BEST_WEIGHT: u32 = 1 << 24;

/// By how far a key is behind the best: its weight, which is none if it is hopeless.
pub static BY_GAP: [u32; 256] = {
    let (mut weights, mut gap) = ([0; 256], 0);
    while gap < HOPELESS {
        weights[gap as usize] = (tempered(-gap) * BEST_WEIGHT as f32) as u32;
        gap += 1;
    }
    weights
};

/// The weights of all keys that are these `gaps` behind the best `score`, and of "not language".
pub fn totals(score: Eighths, gaps: &[u8]) -> (f32, f32) {
    let keys: u64 = gaps.iter().map(|&gap| u64::from(BY_GAP[usize::from(gap)])).sum();
    (keys as f32, noise(score))
}

/// The weight of "not language", where the best key has this `score`.
pub fn noise(score: Eighths) -> f32 {
    tempered(NOISE - score) * BEST_WEIGHT as f32
}
