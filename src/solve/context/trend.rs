//! Which messages their neighbours call into question, by the keys of the last four sure messages.
//!
//! A sure message needs a decision if it breaks a run of one key. An unsure message needs one unless
//! it agrees with such a run, or the key changes with every message, so that neighbours say nothing.

use std::hint::select_unpredictable;

use super::batch::Trace;
use crate::solve::prior::REACH;

/// The keys of the last four sure messages, the latest in the lowest 16 bits.
#[derive(Clone, Copy)]
struct Trend(u64);

/// A trend is forgotten after this many messages that are not sure. So the last [`REACH`] messages
/// are enough to know it.
const LONGEST_GAP: u32 = REACH as u32 / 4;

impl Trend {
    /// Four numbers that no key has, and of which no two neighbours are equal.
    const UNKNOWN: Self = Self(0xFFFE_FFFD_FFFE_FFFD);

    /// Whether the last three sure messages have one key.
    #[inline(always)]
    fn is_run(self) -> bool {
        self.0 as u32 == (self.0 >> 16) as u32
    }

    /// Whether each of the last four sure messages has changed the key.
    #[inline(always)]
    fn is_random(self) -> bool {
        let changes = self.0 ^ self.0 >> 16;
        let is_known = !matches!(self.0 >> 48, 0xFFFD | 0xFFFE);
        is_known
            & (changes as u16 != 0)
            & ((changes >> 16) as u16 != 0)
            & ((changes >> 32) as u16 != 0)
    }

    /// Whether an unsure message with this `key` can keep it without a decision.
    #[inline(always)]
    fn backs(self, key: u16) -> bool {
        (key != Trace::RECIPE) & (self.is_random() | (self.is_run() & (self.0 as u16 == key)))
    }
}

/// Working memory: the messages that are unsure or break a run, each with the trend before it.
#[derive(Default)]
pub struct Trends(Vec<(u32, u64)>);

impl Trends {
    /// The numbers of the `own` messages that need a decision, after these `earlier` ones.
    #[inline]
    pub fn open(&mut self, earlier: &[Trace], own: &[Trace]) -> impl Iterator<Item = u32> {
        let mut trend = Trend::UNKNOWN;
        let mut gap = 0;
        let mut step = move |trace: Trace| {
            let before = trend;
            gap = select_unpredictable(trace.is_sure(), 0, gap + 1);
            trend = select_unpredictable(
                trace.is_sure(),
                Trend(trend.0 << 16 | u64::from(trace.key)),
                trend,
            );
            if gap == LONGEST_GAP {
                trend = Trend::UNKNOWN;
            }
            before
        };
        earlier.iter().for_each(|&trace| _ = step(trace));
        self.0.resize(self.0.len().max(own.len() + 1), (0, 0));
        let found = &mut self.0[..];
        let mut count = 0;
        for (&trace, number) in own.iter().zip(0..) {
            let trend = step(trace);
            found[count] = (number, trend.0);
            let breaks_run = trace.is_sure() & trend.is_run() & (trend.0 as u16 != trace.key);
            count += usize::from(trace.is_unsure() | breaks_run);
        }
        let is_open = |&&(number, trend): &&(u32, u64)| {
            let trace = own[number as usize];
            trace.is_sure() | !Trend(trend).backs(trace.key)
        };
        self.0[..count].iter().filter(is_open).map(|entry| entry.0)
    }
}
