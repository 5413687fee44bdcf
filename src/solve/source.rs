//! The model of where messages come from, on which the prior is built.
//!
//! A source of messages is of one of three kinds ([`SOURCES`]): nearly all plain, mixed, or all
//! hidden. A source that hides messages also has one of three habits ([`HABITS`]), from choosing a
//! new key for each message to nearly always keeping its key. The messages nearby say how likely
//! each kind and each habit is.

use super::neighbourhood::{Neighbour, Neighbourhood, REACH};
use super::outlook::Outlook;
use crate::base::{BIT, weight};
use crate::recipe::Key;
use crate::tuning::context::{HABITS, SOURCES, SourceKind};

/// The number of shifts of A to Z that change a text.
pub const CHANGING_SHIFTS: f32 = 25.0;

/// One number for each of the [`HABITS`].
type ByHabit = [f32; 3];

/// The likelihood ratios of evidence that says nothing.
const NO_EVIDENCE: ByHabit = [1.0; 3];

/// By the distance between two messages: each habit's chance of keeping its key that far.
static KEPT: [ByHabit; 2 * REACH + 1] = {
    let mut kept = [[1.0; 3]; 2 * REACH + 1];
    let mut distance = 1;
    while distance < kept.len() {
        let mut habit = 0;
        while habit < HABITS.len() {
            kept[distance][habit] = kept[distance - 1][habit] * HABITS[habit].keeps_key;
            habit += 1;
        }
        distance += 1;
    }
    kept
};

fn product(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2]]
}

/// How likely the source of a message is to be of each kind.
#[derive(Clone, Copy)]
pub struct Source {
    /// The chance that the source is nearly all plain.
    pub plain: f32,
    /// The chance that the source hides every message.
    pub all_hidden: f32,
    /// The chance that the source is mixed or all hidden. This is never zero.
    pub hiding: f32,
    /// The share of its messages that the source hides, if it is mixed or all hidden.
    pub hidden_share: f32,
}

impl Source {
    /// What the `neighbourhood` and the `outlook` of a message say of its source.
    #[inline(always)]
    pub fn infer(neighbourhood: &Neighbourhood, outlook: &Outlook) -> Self {
        let mut odds = neighbourhood.source_odds;
        odds[0] += outlook.plain_odds();
        let most = odds[0].max(odds[1]).max(odds[2]);
        let likelihoods = odds.map(|odds| weight((odds - most).max(-40 * BIT)));
        let chance_of = |kind: &SourceKind| {
            if neighbourhood.is_field { kind.among_fields } else { kind.chance }
        };
        let weights = product(likelihoods, SOURCES.each_ref().map(chance_of));
        let total = weights[0] + weights[1] + weights[2];
        let [plain, mixed, all_hidden] = weights.map(|weight| weight / total);
        let hiding = (mixed + all_hidden).max(f32::MIN_POSITIVE);
        let share = (mixed * SOURCES[1].hidden + all_hidden * SOURCES[2].hidden) / hiding;
        Self { plain, all_hidden, hiding, hidden_share: share.max(SOURCES[1].hidden) }
    }

    /// The chance of `key` when a source that hides messages chooses afresh.
    #[inline(always)]
    pub fn fresh_chance(&self, key: Key) -> f32 {
        if key == Key::default() {
            1.0 - self.hidden_share
        } else {
            self.hidden_share / CHANGING_SHIFTS
        }
    }

    /// For each habit: how much likelier than by a fresh choice a message's key is, given that a
    /// message at this `distance` has `other_key`. `is_same` says whether the two keys are equal.
    #[inline(always)]
    fn transition(&self, other_key: Key, distance: usize, is_same: bool) -> ByHabit {
        let ratio_if_kept = if is_same { 1.0 / self.fresh_chance(other_key) } else { 0.0 };
        let ratio = |kept: f32| 1.0 - kept + kept * ratio_if_kept;
        let [first, second, third] = KEPT[distance];
        [ratio(first), ratio(second), ratio(third)]
    }

    /// What the keys of two neighbours say for each habit. `distance` finds how far apart the two
    /// are, from how far each is from the message.
    #[inline(always)]
    fn between(
        &self,
        first: Option<Neighbour>,
        second: Option<Neighbour>,
        distance: fn(usize, usize) -> usize,
    ) -> ByHabit {
        let Some((first, second)) = first.zip(second) else { return NO_EVIDENCE };
        // All planned keys of neighbours look alike, so their being equal shows nothing.
        let is_same = first.key == second.key && !first.key.is_planned;
        self.transition(first.key, distance(first.distance, second.distance), is_same)
    }
}

/// What the keys of a message's neighbours say of its own key, if its source hides messages.
pub struct KeyHabits {
    source: Source,
    /// The weight of each habit, by the two neighbours on each side of the message.
    weights: ByHabit,
    /// The chance that the source hides messages, over the likelihood of the neighbours' keys.
    scale: f32,
    nearest_before: Option<Neighbour>,
    nearest_after: Option<Neighbour>,
}

/// The likelihood of some `evidence`, summed over the habits by their `weights`.
#[inline(always)]
fn likelihood(weights: ByHabit, evidence: ByHabit) -> f32 {
    product(weights, evidence).iter().sum()
}

impl KeyHabits {
    #[inline(always)]
    pub fn infer(neighbourhood: &Neighbourhood, source: Source) -> Self {
        let Neighbourhood { before, after, .. } = *neighbourhood;
        let evidence = product(
            source.between(before[0], before[1], usize::abs_diff),
            source.between(after[0], after[1], usize::abs_diff),
        );
        let weights = product(evidence, HABITS.map(|habit| habit.chance));
        let across = source.between(before[0], after[0], |back, ahead| back + ahead);
        let scale = source.hiding / likelihood(weights, across);
        Self { source, weights, scale, nearest_before: before[0], nearest_after: after[0] }
    }

    /// What the [fresh chance](Source::fresh_chance) of `key` is multiplied by to give the chance
    /// that the source hides messages and this message has the key. `None` stands for any key that
    /// neither of the nearest neighbours has.
    #[inline(always)]
    pub fn factor(&self, key: Option<Key>) -> f32 {
        let side = |neighbour: Option<Neighbour>| {
            neighbour.map_or(NO_EVIDENCE, |near| {
                self.source.transition(near.key, near.distance, Some(near.key) == key)
            })
        };
        let both_sides = product(side(self.nearest_before), side(self.nearest_after));
        self.scale * likelihood(self.weights, both_sides)
    }
}
