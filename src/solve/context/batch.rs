//! The messages of one batch by their groups, with what lies beyond the batch's edges.

use std::ops::Range;

use foldhash::HashMap;

use super::sample::{Counts, Observation, Sample};
use crate::base::Message;
use crate::recipe::{Key, Recipe};
use crate::solve::prior::{Outlook, REACH};
use crate::solve::verdict::{Standing, Verdict, Verdicts};

/// A place in a run, counted from the start of its first input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub message: u64,
    pub byte: u64,
}

impl Position {
    /// Whether `later` is at most `reach` ahead.
    #[inline]
    pub fn reaches(self, later: Self, reach: Self) -> bool {
        later.message - self.message <= reach.message
            && later.byte.saturating_sub(self.byte) <= reach.byte
    }
}

/// What its neighbours can know of a message.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
pub struct Trace {
    /// A number for the key: 0 for plain text, and [`Trace::RECIPE`] for any that is no bare shift.
    pub key: u16,
    standing: Standing,
    pub hiddenness: i8,
}

impl Trace {
    pub const RECIPE: u16 = u16::MAX;

    #[inline(always)]
    fn of(verdict: &Verdict) -> Self {
        let Verdict { key: Key { is_planned, family, shift }, standing, hiddenness, .. } = *verdict;
        let shifted = u16::from_le_bytes([shift, family * u8::from(shift != 0)]);
        Self { key: shifted | (Self::RECIPE * u16::from(is_planned)), standing, hiddenness }
    }

    /// Whether the message's own evidence for its key is clear.
    #[inline(always)]
    pub fn is_sure(self) -> bool {
        self.standing == Standing::Sure
    }

    /// Whether the message must be decided, whatever its neighbours are.
    #[inline(always)]
    pub fn is_unsure(self) -> bool {
        self.standing == Standing::Unsure
    }

    #[inline]
    pub fn to_key(self) -> Key {
        let [shift, family] = self.key.to_le_bytes();
        Key { is_planned: self.key == Self::RECIPE, family, shift }
    }
}

/// The last messages of a group.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// At most [`REACH`], the latest last.
    pub traces: Vec<Trace>,
    /// The recipe of the last sure message, unless that is a bare shift.
    pub recipe: Option<Box<Recipe>>,
}

/// The messages of one sender, column or path in a batch, or else all of the batch's messages.
#[derive(Default)]
pub struct Group {
    /// The messages that lack the sender which was asked for have none, and stand alone.
    pub id: Option<u64>,
    /// Where the group's messages lie among the batch's, when those are sorted by group.
    pub members: Range<usize>,
    pub before: History,
    /// The group's first messages in later batches, as far as any of its own may need them.
    pub after: Vec<(Trace, Position)>,
    /// The recipe of the first sure one of those, unless that is a bare shift.
    pub recipe_after: Option<Recipe>,
    /// The last message of the group that could need a later one, and how many messages it needs.
    pub waiting: Option<(Position, usize)>,
}

/// What the groups of an input are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// All messages are one group.
    #[default]
    Input,
    Fields,
    /// A group is a sender, who may come again in later inputs.
    Senders,
}

#[derive(Default)]
pub struct Context {
    pub grouping: Grouping,
    pub groups: Vec<Group>,
    /// The place of each group in `groups`, unless all messages are one group.
    places: HashMap<Option<u64>, u32>,
    /// The numbers of the messages, sorted by group, unless all messages are one group.
    order: Vec<u32>,
    /// For each message, sorted by group.
    pub traces: Vec<Trace>,
    /// The recipes of the sure messages that have no bare shift, by the numbers of the messages.
    recipes: Vec<(u32, Recipe)>,
    /// Where the batch starts in the run.
    pub origin: Position,
    /// The number of bytes before the batch in its own input.
    pub offset: u64,
    /// The sample of the input before the batch, and what the batch adds to the sample.
    pub sample: Sample,
    pub observations: Vec<Observation>,
    /// The sample of all of the input's opening, if the batch starts within that.
    pub(super) opening: Counts,
    /// Where the batch's input starts in the run.
    pub(super) input_start: u64,
}

impl Context {
    /// Forgets the last batch. Until [`gather`](Self::gather) is called, there are no neighbours.
    pub fn clear(&mut self) {
        self.groups.clear();
        self.places.clear();
        self.order.clear();
        self.traces.clear();
        self.recipes.clear();
        self.observations.clear();
        self.sample = Sample::default();
        self.opening = Counts::default();
    }

    /// The outlooks of the batch's `count` messages, each with the messages that it holds for. The
    /// first `opening` messages go by the sample of the whole opening, each without its own part in it.
    pub fn outlooks<'a>(
        &self,
        alone: Outlook<'a>,
        opening: usize,
        count: usize,
    ) -> Vec<(Range<usize>, Outlook<'a>)> {
        let mut sample = self.sample.clone();
        let mut outlooks: Vec<(Range<usize>, _)> = Vec::new();
        let mut up_to = |end: usize, counts: &Counts| {
            let start = outlooks.last().map_or(0, |last| last.0.end);
            outlooks.extend((start < end).then(|| (start..end, counts.outlook(alone))));
        };
        for observation in &self.observations {
            up_to(observation.message.min(opening), &self.opening);
            let mut counts = sample.counts;
            if observation.message < opening {
                counts = self.opening;
                counts.add(observation, -1);
            }
            up_to(observation.message + 1, &counts);
            sample.add(observation);
        }
        up_to(opening, &self.opening);
        up_to(count, &sample.counts);
        outlooks
    }

    /// Takes in the first `verdicts` on a batch. `group_of` gives the group of each message.
    pub fn gather(
        &mut self,
        verdicts: &Verdicts,
        grouping: Grouping,
        group_of: impl Fn(usize) -> Option<u64>,
    ) {
        let list = &verdicts.list;
        self.grouping = grouping;
        let is_sure = |entry: &&(u32, _)| list[entry.0 as usize].standing == Standing::Sure;
        self.recipes.extend(
            verdicts.plans.list.iter().filter(is_sure).map(|(index, plan)| (*index, plan.recipe())),
        );
        if grouping == Grouping::Input {
            self.traces.extend(list.iter().map(Trace::of));
            return self.groups.push(Group {
                id: Some(0),
                members: 0..list.len(),
                ..Group::default()
            });
        }
        let place_of = |index: usize| {
            let id = group_of(index);
            let place = *self.places.entry(id).or_insert_with(|| {
                self.groups.push(Group { id, ..Group::default() });
                self.groups.len() as u32 - 1
            });
            self.groups[place as usize].members.end += 1;
            place
        };
        let places: Vec<u32> = (0..list.len()).map(place_of).collect();
        let mut start = 0;
        for group in &mut self.groups {
            let count = group.members.end;
            group.members = start..start;
            start += count;
        }
        self.order.resize(list.len(), 0);
        self.traces.resize(list.len(), Trace::default());
        for ((place, verdict), index) in places.into_iter().zip(list).zip(0..) {
            let members = &mut self.groups[place as usize].members;
            self.order[members.end] = index;
            self.traces[members.end] = Trace::of(verdict);
            members.end += 1;
        }
    }

    /// The group that has this `id`.
    pub(super) fn group(&self, id: Option<u64>) -> Option<&Group> {
        match self.grouping {
            Grouping::Input => self.groups.first().filter(|only| only.id == id),
            _ => self.places.get(&id).map(|&place| &self.groups[place as usize]),
        }
    }

    /// The number of the message that is `member` when all are sorted by group.
    #[inline]
    pub fn message(&self, member: usize) -> usize {
        self.order.get(member).map_or(member, |&index| index as usize)
    }

    /// The places of these `messages` when all are sorted by group, in order.
    pub fn members(&self, messages: Vec<usize>) -> Vec<usize> {
        if self.order.is_empty() || messages.is_empty() {
            return messages;
        }
        let mut is_wanted = vec![false; self.order.len()];
        messages.into_iter().for_each(|index| is_wanted[index] = true);
        (0..self.order.len()).filter(|&member| is_wanted[self.order[member] as usize]).collect()
    }

    /// Where message `index` starts.
    #[inline]
    pub(super) fn start(&self, messages: &[Message], index: usize) -> Position {
        let byte = self.origin.byte + u64::from(messages[index].start);
        Position { message: self.origin.message + index as u64, byte }
    }

    /// Where message `index` ends.
    #[inline]
    pub(super) fn end(&self, messages: &[Message], index: usize) -> Position {
        Position {
            byte: self.origin.byte + u64::from(messages[index].end),
            ..self.start(messages, index)
        }
    }

    /// The recipe of the sure message that is `member`, unless that is a bare shift.
    pub(super) fn recipe(&self, member: usize) -> Option<Recipe> {
        let index = self.message(member) as u32;
        self.recipes.binary_search_by_key(&index, |entry| entry.0).ok().map(|at| self.recipes[at].1)
    }

    /// How far ahead a later message counts. This bounds what must be held back at a batch's edge.
    pub(super) fn reach(&self) -> Position {
        match self.grouping {
            Grouping::Senders => Position { message: 8192, byte: 4 << 20 },
            Grouping::Fields => Position { message: u64::MAX, byte: 64 << 10 },
            Grouping::Input => Position { message: REACH as u64, byte: 64 << 10 },
        }
    }
}
