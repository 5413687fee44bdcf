//! From scores to probabilities: a softmax over the keys and "this is not language".

use super::verdict::{Odds, Standing, Verdict, confidence};
use crate::base::{Eighths, weight};
use crate::tuning::doubt::*;

/// The weight of a `lead`.
pub const fn tempered(lead: Eighths) -> f32 {
    weight((lead as i64 * TEMPER / 16) as Eighths)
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
    let standing = Standing::Unsure;
    let all = odds.iter().zip(softmax(costs).map(confidence));
    all.map(move |(&Odds { key, lang, .. }, confidence)| Verdict {
        key,
        lang,
        standing,
        confidence,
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

/// The confidence in one `shift` among those.
#[inline]
pub fn of_lane(score: Eighths, gaps: &[u8], shift: u8) -> u16 {
    let (keys, noise) = totals(score, gaps);
    confidence(BY_GAP[usize::from(gaps[usize::from(shift)])] as f32 / (keys + noise))
}

/// The weight of "not language", where the best key has this `score`.
pub fn noise(score: Eighths) -> f32 {
    tempered(NOISE - score) * BEST_WEIGHT as f32
}
