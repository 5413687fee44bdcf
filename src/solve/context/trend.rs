//! Which messages their neighbours call into question, by the keys of the last four sure messages.
//!
//! A sure message needs a decision if it breaks a run of one key. An unsure message needs one
//! unless it agrees with such a run, or the key changes with every message, so that neighbours say
//! nothing. A sure message that is only weakly hidden counts as unsure.

use std::hint::select_unpredictable;

use super::trace::Trace;
use crate::solve::neighbourhood::REACH;

/// The keys of the last four sure messages, the latest in the lowest 16 bits.
#[derive(Clone, Copy)]
struct Trend(u64);

/// A trend is forgotten after this many messages that are not sure. So the last [`REACH`] messages
/// are enough to know it.
const LONGEST_GAP: u32 = REACH as u32 / 4;

impl Trend {
    /// The trend before any sure message: four numbers that no key has. No number equals the one
    /// beside it, so that they never look like a run.
    const UNKNOWN: Self = Self(0xFFFE_FFFD_FFFE_FFFD);

    /// The key of the last sure message.
    #[inline(always)]
    fn latest(self) -> u16 {
        self.0 as u16
    }

    /// Whether the last three sure messages have one key.
    #[inline(always)]
    fn is_run(self) -> bool {
        self.0 as u32 == (self.0 >> 16) as u32
    }

    /// Whether there have been four sure messages, and the key changed from each to the next.
    #[inline(always)]
    fn is_random(self) -> bool {
        let changes = self.0 ^ self.0 >> 16;
        let is_known = !matches!(self.0 >> 48, 0xFFFD | 0xFFFE);
        is_known
            & (changes as u16 != 0)
            & ((changes >> 16) as u16 != 0)
            & ((changes >> 32) as u16 != 0)
    }

    /// Whether the message of `trace` is sure of another key than the one that is running.
    #[inline(always)]
    fn is_broken_by(self, trace: Trace) -> bool {
        trace.is_sure() & self.is_run() & (self.latest() != trace.key)
    }

    /// Whether an unsure message with this `key` can keep it without a decision.
    #[inline(always)]
    fn backs(self, key: u16) -> bool {
        (key != Trace::RECIPE) & (self.is_random() | (self.is_run() & (self.latest() == key)))
    }
}

/// Finds the messages that need a decision.
#[derive(Default)]
pub struct Trends {
    /// Working memory: the number of each message that is unsure or breaks a run, with the trend
    /// before that message.
    shortlist: Vec<(u32, Trend)>,
}

impl Trends {
    /// The places among `traces` of the messages that need a decision. The `earlier` messages come
    /// just before `traces`.
    #[inline]
    pub fn questioned(&mut self, earlier: &[Trace], traces: &[Trace]) -> impl Iterator<Item = u32> {
        let mut trend = Trend::UNKNOWN;
        let mut since_sure = 0;
        // Takes in one message, and returns the trend before that message.
        let mut step = move |trace: Trace| {
            let before = trend;
            let extended = Trend(trend.0 << 16 | u64::from(trace.key));
            since_sure = select_unpredictable(trace.is_sure(), 0, since_sure + 1);
            trend = select_unpredictable(trace.is_sure(), extended, trend);
            if since_sure == LONGEST_GAP {
                trend = Trend::UNKNOWN;
            }
            before
        };
        earlier.iter().for_each(|&trace| _ = step(trace));

        // Every message is written, to spare a branch. The next overwrites one that is not wanted.
        self.shortlist.resize(self.shortlist.len().max(traces.len() + 1), (0, Trend(0)));
        let shortlist = &mut self.shortlist[..];
        let mut count = 0;
        for (&trace, number) in traces.iter().zip(0..) {
            let trend = step(trace);
            shortlist[count] = (number, trend);
            count += usize::from(
                trace.is_unsure() | trace.is_weakly_hidden() | trend.is_broken_by(trace),
            );
        }
        let is_questioned = |&&(number, trend): &&(u32, Trend)| {
            let trace = traces[number as usize];
            trend.is_broken_by(trace) | !trend.backs(trace.key)
        };
        self.shortlist[..count].iter().filter(is_questioned).map(|&(number, _)| number)
    }
}
