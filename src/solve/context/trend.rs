//! Which messages their neighbours call into question, by the keys of the last sure messages.
//!
//! A sure message needs a decision if it breaks a run of one key. A message that needs backing gets
//! a decision unless it agrees with such a run, or it has a shift and the key changes with nearly
//! every message, so that neighbours say nothing.

use std::hint::select_unpredictable;

use super::trace::Trace;
use crate::solve::neighbourhood::REACH;

/// What the last sure messages say of how keys change.
#[derive(Clone, Copy)]
struct Trend {
    /// The keys of the last four sure messages, the latest in the lowest 16 bits.
    keys: u64,
    /// A bit for each of the last messages, the latest lowest. A bit is set if its message is sure,
    /// and has another key than the sure message before it.
    changes: u32,
    /// As `changes`, but for the sure messages that have the same key.
    repeats: u32,
}

/// The keys are forgotten after this many messages that are not sure.
const LONGEST_GAP: u32 = REACH as u32 / 4;
/// The messages whose changes and repeats are counted. With the gap before them, they lie within the
/// last [`REACH`] messages, which are therefore enough to know a trend.
const COUNTED: u32 = (1 << (REACH as u32 - LONGEST_GAP)) - 1;
/// Keys are taken to be random after this many changes, and as many more for each repeat. A random
/// key repeats once in 26 times, and a key that lasts repeats more often than it changes.
const CHANGES_FOR_RANDOM: u32 = 3;
/// The number of messages that are passed over together if none of them is in question.
const STRETCH: usize = 32;

impl Trend {
    /// The keys before any sure message: four numbers that no key has. No number equals the one
    /// beside it, so that they never look like a run.
    const NO_KEYS: u64 = 0xFFFE_FFFD_FFFE_FFFD;
    const UNKNOWN: Self = Self { keys: Self::NO_KEYS, changes: 0, repeats: 0 };

    /// The key of the last sure message.
    #[inline(always)]
    fn latest(self) -> u16 {
        self.keys as u16
    }

    /// Whether the last three sure messages have one key.
    #[inline(always)]
    fn is_run(self) -> bool {
        self.keys as u32 == (self.keys >> 16) as u32
    }

    /// Whether the key changes with nearly every sure message.
    #[inline(always)]
    fn is_random(self) -> bool {
        let repeats = (self.repeats & COUNTED).count_ones();
        !self.is_run()
            & ((self.changes & COUNTED).count_ones() >= CHANGES_FOR_RANDOM * (1 + repeats))
    }

    /// Whether the message of `trace` is sure of another key than the one that is running.
    #[inline(always)]
    fn is_broken_by(self, trace: Trace) -> bool {
        trace.is_sure() & self.is_run() & (self.latest() != trace.key)
    }

    /// Whether a message with this `key` can keep it without a decision. A message that seems plain
    /// may not have been read yet, so only a run of plain messages backs it.
    #[inline(always)]
    fn backs(self, key: u16) -> bool {
        let continues_run = self.is_run() & (self.latest() == key);
        (key != Trace::RECIPE) & (continues_run || ((key != 0) && self.is_random()))
    }

    /// The trend once the message of `trace` has followed.
    #[inline(always)]
    fn after(self, trace: Trace) -> Self {
        let has_key_before = self.keys != Self::NO_KEYS;
        let is_repeat = self.latest() == trace.key;
        let extended = self.keys << 16 | u64::from(trace.key);
        Self {
            keys: select_unpredictable(trace.is_sure(), extended, self.keys),
            changes: self.changes << 1 | u32::from(trace.is_sure() & has_key_before & !is_repeat),
            repeats: self.repeats << 1 | u32::from(trace.is_sure() & is_repeat),
        }
    }
}

/// Follows the trend from message to message.
struct Follower {
    trend: Trend,
    /// The number of messages since the last sure one.
    since_sure: u32,
}

impl Follower {
    /// The follower that has seen the last [`REACH`] of these `traces`.
    #[inline(always)]
    fn after(traces: &[Trace]) -> Self {
        let mut follower = Self { trend: Trend::UNKNOWN, since_sure: 0 };
        traces[traces.len().saturating_sub(REACH)..]
            .iter()
            .for_each(|&trace| _ = follower.step(trace));
        follower
    }

    /// Takes in one message, and returns the trend before that message.
    #[inline(always)]
    fn step(&mut self, trace: Trace) -> Trend {
        let before = self.trend;
        self.trend = before.after(trace);
        self.since_sure = select_unpredictable(trace.is_sure(), 0, self.since_sure + 1);
        if self.since_sure == LONGEST_GAP {
            self.trend.keys = Trend::NO_KEYS;
        }
        before
    }
}

/// Whether none of the messages after the first three of `traces` can need a decision: all are sure,
/// none needs backing, and none breaks a run.
#[inline(always)]
fn is_calm(traces: &[Trace; 3 + STRETCH]) -> bool {
    let stand_alone = traces.iter().fold(true, |all, trace| all & trace.stands_alone());
    let keys = traces.map(|trace| trace.key);
    let breaks_run = |[a, b, c, d]: &[u16; 4]| (a == b) & (b == c) & (c != d);
    stand_alone && !keys.array_windows().fold(false, |found, four| found | breaks_run(four))
}

/// Finds the messages that need a decision.
#[derive(Default)]
pub struct Trends {
    /// Working memory: the place of each message that needs backing or breaks a run, with the trend
    /// before that message.
    shortlist: Vec<(u32, Trend)>,
}

impl Trends {
    /// The messages of `traces` that need a decision, from place `first` on. They are numbered from
    /// that place.
    #[inline]
    pub fn questioned(&mut self, traces: &[Trace], first: usize) -> impl Iterator<Item = u32> {
        // Every message is written, to spare a branch. The next overwrites one that is not wanted.
        self.shortlist.resize(self.shortlist.len().max(traces.len() + 1), (0, Trend::UNKNOWN));
        let shortlist = &mut self.shortlist[..];
        let mut count = 0;
        // This is `None` after a stretch that was passed over.
        let mut follower = None;
        for start in (first..traces.len()).step_by(STRETCH) {
            if start >= 3 && traces[start - 3..].first_chunk().is_some_and(is_calm) {
                follower = None;
                continue;
            }
            let mut moving = follower.unwrap_or_else(|| Follower::after(&traces[..start]));
            let stretch = &traces[start..traces.len().min(start + STRETCH)];
            for (&trace, place) in stretch.iter().zip(start as u32..) {
                let trend = moving.step(trace);
                shortlist[count] = (place, trend);
                count += usize::from(trace.needs_backing() | trend.is_broken_by(trace));
            }
            follower = Some(moving);
        }
        let is_questioned = |&&(place, trend): &&(u32, Trend)| {
            let trace = traces[place as usize];
            trend.is_broken_by(trace) | !trend.backs(trace.key)
        };
        let questioned = self.shortlist[..count].iter().filter(is_questioned);
        questioned.map(move |&(place, _)| place - first as u32)
    }
}

#[test]
fn the_questioned_messages_are_those_of_one_unbroken_walk() {
    use crate::recipe::Key;
    use crate::solve::verdict::{Standing, Verdict};

    let mut random = fastrand::Rng::with_seed(1);
    let mut total = 0;
    for _ in 0..300 {
        let one_unsure_in = [2, 5, 100][random.usize(..3)];
        let one_change_in = [1, 3, 100][random.usize(..3)];
        let mut shift = 0;
        let traces = Vec::from_iter((0..300).map(|_| {
            shift = if random.u32(..one_change_in) == 0 { random.u8(..26) } else { shift };
            let is_unsure = random.u32(..one_unsure_in) == 0;
            let standing = if is_unsure { Standing::Unsure } else { Standing::Sure };
            let key = Key::caesar(0, shift);
            Trace::of(&Verdict { key, standing, hiddenness: 16, ..Verdict::default() })
        }));
        let mut follower = Follower::after(&[]);
        let is_questioned = |&trace: &Trace| {
            let trend = follower.step(trace);
            trend.is_broken_by(trace) || (trace.needs_backing() && !trend.backs(trace.key))
        };
        let by_walk: Vec<bool> = traces.iter().map(is_questioned).collect();
        let first = random.usize(..300);
        let expected =
            Vec::from_iter((0..300 - first as u32).filter(|&n| by_walk[first + n as usize]));
        assert_eq!(Vec::from_iter(Trends::default().questioned(&traces, first)), expected);
        total += expected.len();
    }
    assert!(total > 1000, "{total}");
}
