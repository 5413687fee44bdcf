//! The messages of one batch by their groups, with what lies beyond the batch's edges.
//!
//! A message has two numbers here. Its *index* is its place in the batch. Its *member* number is
//! its place once the batch's messages are sorted by group, so that each group is a range of
//! members.

use std::ops::Range;

use foldhash::HashMap;

use super::sample::{Counts, Observation, Sample, is_in_opening};
use super::trace::Trace;
use crate::base::Message;
use crate::recipe::Recipe;
use crate::solve::findings::Findings;
use crate::solve::neighbourhood::REACH;
use crate::solve::outlook::{Outlook, OutlookRange};
use crate::solve::verdict::{Standing, Verdict, Verdicts};

/// A place in a run, counted from the start of its first input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// How many messages come before the place.
    pub message: u64,
    /// How many bytes come before the place.
    pub byte: u64,
}

impl Position {
    /// Whether `later` is at most `reach` ahead of this position, in messages and in bytes.
    #[inline]
    pub fn reaches(self, later: Self, reach: Self) -> bool {
        later.message - self.message <= reach.message
            && later.byte.saturating_sub(self.byte) <= reach.byte
    }
}

/// A message of a later batch, which counts as a neighbour for an earlier batch.
#[derive(Clone, Copy, Debug)]
pub struct LaterMessage {
    pub trace: Trace,
    pub start: Position,
}

/// What a group still wants of later batches.
#[derive(Clone, Copy, Debug)]
pub struct Waiting {
    /// Where the group's last message that could need a later one ends.
    pub since: Position,
    /// How many messages from later batches that message needs in all.
    pub needed: usize,
}

/// The last messages of a group.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The traces of at most [`REACH`] messages, the latest last.
    pub traces: Vec<Trace>,
    /// The recipe of the last sure message, unless that is a bare shift.
    pub recipe: Option<Box<Recipe>>,
}

/// The messages of one sender, column or path in a batch, or else all of the batch's messages.
#[derive(Default)]
pub struct Group {
    /// What names the group across batches. The messages that lack the sender which was asked for
    /// have `None`, and each of them is decided alone.
    pub id: Option<u64>,
    /// Where the group's messages lie among the batch's, when those are sorted by group.
    pub members: Range<usize>,
    /// The group's last messages in earlier batches.
    pub before: History,
    /// The group's first messages in later batches, as far as this batch may need them.
    pub after: Vec<LaterMessage>,
    /// The recipe of the first sure message in `after`, unless that is a bare shift.
    pub recipe_after: Option<Recipe>,
    /// This is `None` if the group needs nothing more from later batches.
    pub waiting: Option<Waiting>,
}

/// What the groups of an input are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// All messages are one group.
    #[default]
    Input,
    /// A group is a column or a path.
    Fields,
    /// A group is a sender, who may come again in later inputs.
    Senders,
}

/// The groups of one batch, their neighbours in other batches, and the sample of the input.
#[derive(Default)]
pub struct Context {
    pub grouping: Grouping,
    pub groups: Vec<Group>,
    /// The place of each group in `groups`, unless all messages are one group.
    places: HashMap<Option<u64>, u32>,
    /// The index of each member. The list is empty if all messages are one group.
    order: Vec<u32>,
    /// The trace of each member.
    pub traces: Vec<Trace>,
    /// The recipes of the sure messages that have no bare shift, each after its message's index.
    recipes: Vec<(u32, Recipe)>,
    /// Where the batch starts in the run.
    pub origin: Position,
    /// The number of bytes before the batch in its own input.
    pub offset: u64,
    /// The sample of the input before the batch.
    pub sample: Sample,
    /// What the batch adds to the sample, in the order of the messages.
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

    /// How many of the batch's `messages` lie in the opening of their input.
    pub fn count_in_opening(&self, messages: &[Message]) -> usize {
        messages.partition_point(|message| is_in_opening(self.offset + u64::from(message.start)))
    }

    /// The outlooks of the batch's `count` messages, in order. `alone` is the outlook without a
    /// sample.
    ///
    /// The first `opening` messages go by the sample of the input's whole opening, and each later
    /// message by the sampled messages before it. No message is swayed by its own observation.
    pub fn outlooks<'a>(
        &self,
        alone: Outlook<'a>,
        opening: usize,
        count: usize,
    ) -> Vec<OutlookRange<'a>> {
        let mut sample = self.sample.clone();
        let mut outlooks: Vec<OutlookRange> = Vec::new();
        let mut last_counts = None;
        // Gives the outlook of `counts` to the messages before `end` that have no outlook yet.
        let mut fill_up_to = |end: usize, counts: &Counts, sample: &Sample| {
            let start = outlooks.last().map_or(0, |last| last.messages.end);
            if start >= end {
                return;
            }
            // One column or sender may be hidden beside others that are plain.
            let lasting_key = sample.lasting_key().filter(|_| self.grouping == Grouping::Input);
            let is_same = |last: &&mut OutlookRange| {
                last_counts == Some(*counts) && last.outlook.lasting_key == lasting_key
            };
            match outlooks.last_mut().filter(is_same) {
                Some(last) => last.messages.end = end,
                None => {
                    let outlook = counts.outlook(Outlook { lasting_key, ..alone });
                    outlooks.push(OutlookRange { messages: start..end, outlook });
                }
            }
            last_counts = Some(*counts);
        };
        for observation in &self.observations {
            fill_up_to(observation.message.min(opening), &self.opening, &sample);
            let is_in_opening = observation.message < opening;
            let mut counts = if is_in_opening { self.opening } else { sample.counts };
            if is_in_opening && !counts.has_many_like(observation) {
                counts.remove(observation);
            }
            fill_up_to(observation.message + 1, &counts, &sample);
            sample.add(observation);
        }
        fill_up_to(opening, &self.opening, &sample);
        fill_up_to(count, &sample.counts, &sample);
        outlooks
    }

    /// Takes in the first `verdicts` and the `findings` on a batch. `group_of` gives the group of each
    /// message.
    pub fn gather(
        &mut self,
        verdicts: &Verdicts,
        findings: &Findings,
        grouping: Grouping,
        group_of: impl Fn(usize) -> Option<u64>,
    ) {
        let list = &verdicts.list;
        self.grouping = grouping;
        let is_sure = |(index, _): &&(u32, _)| list[*index as usize].standing == Standing::Sure;
        self.recipes.extend(
            verdicts.plans.list.iter().filter(is_sure).map(|(index, plan)| (*index, plan.recipe())),
        );
        if grouping == Grouping::Input {
            self.traces.extend(list.iter().map(Trace::of));
            for &index in &findings.coded_lines {
                self.traces[index as usize].mark_as_coded_line();
            }
            self.groups.push(Group { id: Some(0), members: 0..list.len(), ..Group::default() });
        } else {
            self.sort_into_groups(list, group_of);
        }
    }

    /// Fills in the groups, `order` and `traces`, by a counting sort of the messages that have the
    /// verdicts in `list`.
    #[inline]
    fn sort_into_groups(&mut self, list: &[Verdict], group_of: impl Fn(usize) -> Option<u64>) {
        // First the end of each group's range counts the group's messages.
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
        // Then each range starts out empty where the group belongs, and grows as it is filled.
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

    /// The index of the message that is `member`.
    #[inline]
    pub fn message(&self, member: usize) -> usize {
        self.order.get(member).map_or(member, |&index| index as usize)
    }

    /// The member numbers, in ascending order, of the `messages` with these ascending indexes.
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
        self.recipes
            .binary_search_by_key(&index, |&(index, _)| index)
            .ok()
            .map(|at| self.recipes[at].1)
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
