//! The messages of one group in order: which of them need a decision, and the neighbourhood of each.

use super::batch::{Context, Group, Grouping, Position, Trace};
use super::trend::Trends;
use crate::base::{BIT, Eighths, Message, bits};
use crate::recipe::Recipe;
use crate::solve::prior::{Neighbour, Neighbourhood, REACH};
use crate::tuning::context::{MOST_HIDDENNESS, PLAIN_STRETCH, SETTLED_HIDDENNESS, SOURCES};

/// This is added to each entry of [`EVIDENCE`], so that none is negative.
const EVIDENCE_BIAS: Eighths = 8 * BIT;

/// By a message's hiddenness: the log of its odds under the mixed kind of source against the plain
/// kind, and in the upper 16 bits the same for the all-hidden kind.
static EVIDENCE: std::sync::LazyLock<[u32; 256]> = std::sync::LazyLock::new(|| {
    std::array::from_fn(|place| {
        let half_bits = Eighths::from(place as u8 as i8).clamp(-MOST_HIDDENNESS, MOST_HIDDENNESS);
        let odds = f64::from(bits::weight(half_bits * BIT / 2));
        let cost = |hidden: f32| bits::cost(1.0 + f64::from(hidden) * (odds - 1.0));
        let evidence = |kind: usize| {
            (cost(SOURCES[0].hidden) - cost(SOURCES[kind].hidden) + EVIDENCE_BIAS) as u32
        };
        evidence(1) | evidence(2) << 16
    })
});

/// One group of a batch, between its earlier and its later messages.
#[derive(Default)]
pub struct Sequence {
    traces: Vec<Trace>,
    /// Where the batch's own messages start and end among `traces`.
    first: usize,
    end: usize,
    /// The batch's messages that need a decision, counted from the group's first.
    pub open: Vec<u32>,
    trends: Trends,
}

/// A message of a group, in the batch that it is being decided in.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub context: &'a Context,
    pub group: &'a Group,
    pub messages: &'a [Message],
    /// Counted from the group's first message in the batch.
    pub number: usize,
}

/// The first two sure messages among `traces`, which lead away from the one being decided.
#[inline(always)]
fn nearest<'a>(traces: impl Iterator<Item = &'a Trace>) -> [Option<Neighbour>; 2] {
    let sure = traces.zip(1..).filter(|(trace, _)| trace.is_sure());
    let mut neighbours = sure.map(|(trace, distance)| Neighbour { key: trace.to_key(), distance });
    [neighbours.next(), neighbours.next()]
}

impl Sequence {
    /// Takes in `group`. If its messages stand `alone`, just the unsure ones need a decision.
    pub fn load(&mut self, context: &Context, group: &Group, alone: bool) {
        if alone {
            let traces = context.traces[group.members.clone()].iter().zip(0..);
            self.open.clear();
            return self
                .open
                .extend(traces.filter(|entry| entry.0.is_unsure()).map(|entry| entry.1));
        }
        self.traces.clear();
        self.traces.extend(&group.before.traces);
        self.first = self.traces.len();
        self.traces.extend(&context.traces[group.members.clone()]);
        self.end = self.traces.len();
        self.traces.extend(group.after.iter().map(|later| later.0));

        let (earlier, own) = self.traces[..self.end].split_at(self.first);
        self.open.clear();
        self.open.extend(self.trends.open(earlier, own));
    }

    /// Whether the message is among the first of its group, which have few earlier ones to go by.
    #[inline]
    pub fn is_early(&self, number: usize) -> bool {
        self.first + number < REACH
    }

    /// Whether the message's words say nothing for any shift, and it follows a long plain stretch.
    /// No decision would change such a message.
    #[inline]
    pub fn is_among_plain(&self, number: usize) -> bool {
        let place = self.first + number;
        let Some(earlier) = self.traces[..place].last_chunk::<REACH>() else { return false };
        let is_hidden = |trace: &Trace| Eighths::from(trace.hiddenness) >= SETTLED_HIDDENNESS;
        let sum: Eighths = earlier.iter().map(|trace| Eighths::from(trace.hiddenness)).sum();
        let hidden: u32 = earlier.iter().map(|trace| u32::from(is_hidden(trace))).sum();
        let is_plain_stretch =
            sum <= PLAIN_STRETCH && hidden <= 1 && !earlier[REACH - 4..].iter().any(is_hidden);
        self.traces[place].is_unsure() && self.traces[place].hiddenness <= 0 && is_plain_stretch
    }

    /// How many of the places after `member`, up to `most`, are near enough to count.
    #[inline]
    fn count_in_reach(&self, member: Member, most: usize) -> usize {
        let Member { context, group, messages, number } = member;
        let place = self.first + number;
        let own = context.end(messages, context.message(group.members.start + number));
        let position = |later: usize| -> Position {
            match later.checked_sub(self.end) {
                Some(beyond) => group.after[beyond].1,
                None => context
                    .start(messages, context.message(group.members.start + later - self.first)),
            }
        };
        let most = most.min(self.traces.len() - place - 1);
        (1..=most).rfind(|&far| own.reaches(position(place + far), context.reach())).unwrap_or(0)
    }

    /// What the messages around `member` say of it. Later ones count only if it looks `ahead`.
    #[inline]
    pub fn neighbourhood(&self, member: Member, ahead: bool) -> Neighbourhood {
        let place = self.first + member.number;
        let earlier = place.min(REACH);
        let later = if ahead { self.count_in_reach(member, REACH) } else { 0 };
        let before = nearest(self.traces[place - earlier..place].iter().rev());
        let after = nearest(self.traces[place + 1..][..later].iter());
        // The window is filled up with later messages, and reaches at least to those two sure ones.
        let to_second = after[1].map_or(later, |second| second.distance);
        let later = (REACH - earlier).min(later).max(to_second);
        let evidence = &*EVIDENCE;
        let of_trace = |trace: &Trace| evidence[usize::from(trace.hiddenness as u8)];
        let window = self.traces[place - earlier..=place + later]
            .iter()
            .map(of_trace)
            .fold(0, u32::wrapping_add);
        let others = window.wrapping_sub(of_trace(&self.traces[place]));
        let sum = |bits: u32| {
            (others >> bits & 0xFFFF) as Eighths - (earlier + later) as Eighths * EVIDENCE_BIAS
        };
        let is_field = member.context.grouping == Grouping::Fields;
        Neighbourhood { kinds: [0, sum(0), sum(16)], before, after, is_field }
    }

    /// The recipes of the nearest sure messages in the `neighbourhood` of `member`.
    pub fn recipes(&self, member: Member, neighbourhood: &Neighbourhood) -> [Option<Recipe>; 2] {
        let Member { context, group, number, .. } = member;
        let place = self.first + number;
        let recipe = |at: usize| match at {
            _ if at < self.first => group.before.recipe.as_deref().copied(),
            _ if at < self.end => context.recipe(group.members.start + at - self.first),
            _ => group.recipe_after,
        };
        let planned = |side: [Option<Neighbour>; 2]| side[0].filter(|own| own.key.is_planned);
        [
            planned(neighbourhood.before).and_then(|own| recipe(place - own.distance)),
            planned(neighbourhood.after).and_then(|own| recipe(place + own.distance)),
        ]
    }
}
