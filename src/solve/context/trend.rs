//! Which messages their neighbours call into question, by the keys of the last sure messages.
//!
//! Three sure messages with one key are a *run*. A sure message needs a decision if it breaks a
//! run. A message *needs backing* if its own evidence is weak. Such a message gets a decision
//! unless its shift agrees with a run, or its shift is not 0 and the key changes with nearly every
//! message, so that neighbours say nothing. A key that is no bare shift is never backed.
//!
//! Every message goes through this test, so it works on masks that have one bit for each message.
//! The test at the end of this file has the same rules, one message at a time.

use std::hint::select_unpredictable;

use super::trace::Trace;
use crate::base::mask::{gather_bits, places};
use crate::solve::neighbourhood::REACH;

/// The key of a sure message is forgotten after this many messages that are not sure.
const LONGEST_GAP: usize = REACH / 4;
/// The number of earlier messages whose changes and repeats of the key are counted. With the gap
/// before them, they lie within [`REACH`], which is as far back as a batch can see.
const COUNTED: usize = REACH - LONGEST_GAP;
/// Keys are taken to be random after this many changes, and as many more for each repeat. A random
/// key repeats once in 26 times, and a key that lasts repeats more often than it changes.
const CHANGES_FOR_RANDOM: u32 = 3;

/// A message that its neighbours call into question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Questioned {
    /// The message's place among the traces that were tested.
    pub number: u32,
    /// Whether the keys nearby are random, so that the message is in question only because its
    /// words may not have been read yet.
    pub is_among_random_keys: bool,
}

/// A block of [`REACH`] messages in the high half of each mask, and the block before it in the low
/// half. Later messages have higher bits.
#[derive(Default)]
struct Window {
    sure: u64,
    needs_backing: u64,
    /// The messages whose key is no bare shift.
    is_recipe: u64,
    /// The messages whose key is that of the last sure message before them, however far back that
    /// is.
    same_key: u64,
    /// The key of the last sure message so far.
    last_key: u16,
}

impl Window {
    /// Moves on to the next `block`, whose first message gets bit `REACH + skipped`.
    #[inline(always)]
    fn advance(&mut self, skipped: usize, block: &[Trace]) {
        let mut facts = [0; REACH];
        for (fact, trace) in facts[skipped..].iter_mut().zip(block) {
            *fact = trace.flags() | u8::from(trace.key == self.last_key) << SAME_KEY_BIT;
            self.last_key = select_unpredictable(trace.is_sure(), trace.key, self.last_key);
        }
        let moved_on =
            |mask: u64, which| mask >> REACH | u64::from(gather_bits(&facts, which)) << REACH;
        self.sure = moved_on(self.sure, Trace::SURE_BIT);
        self.needs_backing = moved_on(self.needs_backing, Trace::NEEDS_BACKING_BIT);
        self.is_recipe = moved_on(self.is_recipe, Trace::RECIPE_BIT);
        self.same_key = moved_on(self.same_key, SAME_KEY_BIT);
    }

    /// The messages whose last earlier sure message is one of `some`, which must all be sure.
    #[inline(always)]
    fn following(&self, some: u64) -> u64 {
        // The carry of the sum passes through the messages that are not sure.
        (some << 1).wrapping_add(!self.sure) ^ !self.sure
    }

    /// Appends the messages of the latest `block` that need a decision to `questioned`. The block's
    /// messages are numbered from `first_number`.
    #[inline(always)]
    fn list_questioned(
        &self,
        block: &[Trace],
        first_number: u32,
        questioned: &mut Vec<Questioned>,
    ) {
        let follows_sure = (1..=LONGEST_GAP).fold(0, |near, distance| near | self.sure << distance);
        let agrees = self.same_key & follows_sure;
        let repeats = self.sure & agrees;
        let changes = self.sure & follows_sure & !agrees;
        let follows_run = self.following(repeats & self.following(repeats)) & follows_sure;
        let is_backed_by_run = follows_run & agrees & !self.is_recipe;
        let doubted = (self.needs_backing | (changes & follows_run)) & !is_backed_by_run;
        let may_be_among_random = if changes == 0 { 0 } else { !follows_run & !self.is_recipe };
        for place in places((doubted >> REACH) as u32) {
            let count =
                |mask: u64| (mask >> (LONGEST_GAP + place) & ((1 << COUNTED) - 1)).count_ones();
            let is_among_random_keys = may_be_among_random >> (REACH + place) & 1 != 0
                && count(changes) >= CHANGES_FOR_RANDOM * (1 + count(repeats));
            // A message that seems plain may not have been read yet, so only a run backs it.
            if !is_among_random_keys || block[place].key == 0 {
                let number = first_number + place as u32;
                questioned.push(Questioned { number, is_among_random_keys });
            }
        }
    }
}

/// The bit that is free in a trace's flags to say that it has the key of the last sure message.
const SAME_KEY_BIT: u32 = 4;

/// Appends the messages among `traces` that need a decision to `questioned`. The `earlier` messages
/// come just before `traces`.
pub fn list_questioned(earlier: &[Trace], traces: &[Trace], questioned: &mut Vec<Questioned>) {
    let earlier = &earlier[earlier.len().saturating_sub(REACH)..];
    let mut window = Window::default();
    window.advance(REACH - earlier.len(), earlier);
    for (block, first_number) in traces.chunks(REACH).zip((0..).step_by(REACH)) {
        window.advance(0, block);
        window.list_questioned(block, first_number, questioned);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Key;
    use crate::solve::verdict::{Standing, Verdict};

    /// The place of the last sure message before `place`, unless its key has been forgotten.
    fn last_sure(traces: &[Trace], place: usize) -> Option<usize> {
        (place.saturating_sub(LONGEST_GAP)..place).rfind(|&other| traces[other].is_sure())
    }

    fn question(traces: &[Trace], place: usize, number: u32) -> Option<Questioned> {
        let agrees =
            |at: usize| last_sure(traces, at).map(|last| traces[last].key == traces[at].key);
        let sure_before =
            std::iter::successors(last_sure(traces, place), |&at| last_sure(traces, at));
        let follows_run = sure_before.take(2).filter(|&at| agrees(at) == Some(true)).count() == 2;
        let count = |is_repeat: bool| {
            let counted = place.saturating_sub(COUNTED)..place;
            counted.filter(|&at| traces[at].is_sure() && agrees(at) == Some(is_repeat)).count()
                as u32
        };
        let is_random = count(false) >= CHANGES_FOR_RANDOM * (1 + count(true));
        let trace = traces[place];
        let is_backed = trace.key != Trace::RECIPE
            && if follows_run { agrees(place) == Some(true) } else { trace.key != 0 && is_random };
        let breaks_run = trace.is_sure() && follows_run && agrees(place) == Some(false);
        let is_among_random_keys = is_random && !follows_run && trace.key == 0;
        (breaks_run || (trace.needs_backing() && !is_backed))
            .then_some(Questioned { number, is_among_random_keys })
    }

    #[test]
    fn the_masks_question_what_the_rules_do_wherever_a_batch_starts() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut total = 0;
        for _ in 0..500 {
            let unsure_percent = [1, 20, 80][random.usize(..3)];
            let one_change_in = [1, 3, 100][random.usize(..3)];
            let mut key = Key::default();
            let traces = Vec::from_iter((0..200).map(|_| {
                if random.u32(..one_change_in) == 0 {
                    key =
                        Key { is_planned: random.u8(..20) == 0, ..Key::caesar(0, random.u8(..26)) };
                }
                let is_unsure = random.u32(..100) < unsure_percent;
                let standing = if is_unsure { Standing::Unsure } else { Standing::Sure };
                Trace::of(&Verdict {
                    key,
                    standing,
                    hiddenness: random.i8(5..20),
                    ..Verdict::default()
                })
            }));
            let (earlier, later) = traces.split_at(random.usize(..100));
            let mut listed = Vec::new();
            list_questioned(earlier, later, &mut listed);
            let expected = (0..later.len())
                .filter_map(|number| question(&traces, earlier.len() + number, number as u32));
            assert_eq!(listed, Vec::from_iter(expected));
            total += listed.len();
        }
        assert!(total > 1000, "{total}");
    }
}
