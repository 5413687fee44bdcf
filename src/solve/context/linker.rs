//! Passing context from each batch to the next, and back to the batches that still wait for some.
//!
//! A message near the edge of a batch has neighbours in other batches. The [`Linker`] remembers the
//! last messages of each group for the batches to come. A batch that needs later neighbours is held
//! back, and each new batch [lends](Context::lend) it the first messages of its groups.

use foldhash::HashMap;

use super::batch::{Context, Group, Grouping, History, LaterMessage, Position, Waiting};
use super::sample::{Counts, Sample, is_in_opening};
use super::trend::list_questioned;
use crate::base::Message;
use crate::solve::neighbourhood::REACH;

/// At least the last so many groups are remembered, and at most twice as many.
const REMEMBERED: usize = 1 << 16;
/// An input counts as at least this many bytes, which bounds how many inputs wait for a sender.
const LEAST_INPUT: u64 = 16 << 10;

/// The histories of the groups that were seen last, in two generations. When `recent` is full, it
/// replaces `older`, which bounds the memory.
#[derive(Default)]
struct Histories {
    recent: HashMap<u64, History>,
    older: HashMap<u64, History>,
}

impl Histories {
    /// The history of the group `id`, which is empty if the group is new or has been forgotten.
    fn of(&mut self, id: u64) -> &mut History {
        if self.recent.len() >= REMEMBERED && !self.recent.contains_key(&id) {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.entry(id).or_insert_with(|| self.older.remove(&id).unwrap_or_default())
    }
}

/// Carries context from batch to batch. It must see the batches of a run in order.
#[derive(Default)]
pub struct Linker {
    /// The groups that are senders, which go on from one input to the next.
    senders: Histories,
    /// The groups of the current input, if they are not senders.
    local: Histories,
    /// The sample of the current input so far.
    sample: Sample,
    /// The sample of the current input's opening so far.
    opening: Counts,
    /// Where the next batch starts.
    next: Position,
    /// The byte of the run at which the current input started.
    input_start: u64,
}

/// What `group`, which has its earlier messages, needs of later batches.
fn waiting(context: &Context, group: &Group, messages: &[Message]) -> Option<Waiting> {
    let earlier = &group.before.traces[..];
    let traces = &context.traces[group.members.clone()];
    let end_of =
        |number: usize| context.end(messages, context.message(group.members.start + number));
    // Until a group has filled a window of neighbours, all of its messages need later ones.
    let seen = earlier.len() + traces.len();
    if seen <= REACH + 1 || earlier.len() < REACH && traces.len() <= 2 * REACH {
        return Some(Waiting { since: end_of(traces.len().checked_sub(1)?), needed: REACH });
    }
    // After that, only a questioned message does, and only if it lacks two sure ones after it.
    let tail = traces.len().saturating_sub(REACH);
    let before_tail = [earlier, &traces[tail.saturating_sub(REACH)..tail]].concat();
    let mut questioned = Vec::new();
    list_questioned(&before_tail, &traces[tail..], &mut questioned);
    let last_questioned = tail + questioned.last()?.number as usize;
    let following = &traces[last_questioned + 1..];
    let sure_after = following.iter().filter(|trace| trace.is_sure()).count();
    (sure_after < 2)
        .then(|| Waiting { since: end_of(last_questioned), needed: REACH - following.len() })
}

/// Adds the messages that `group` has in the batch of `context` to the group's `history`.
fn remember(history: &mut History, context: &Context, group: &Group) {
    let traces = &context.traces[group.members.clone()];
    let newest = &traces[traces.len().saturating_sub(REACH)..];
    history.traces.drain(..(history.traces.len() + newest.len()).saturating_sub(REACH));
    history.traces.extend(newest);
    if let Some(last_sure) = traces.iter().rposition(|trace| trace.is_sure()) {
        history.recipe = context.recipe(group.members.start + last_sure).map(Box::new);
    }
}

impl Linker {
    /// Gives the next batch, which has `len` bytes, what came before it, and remembers the batch
    /// for those that follow.
    pub fn link(&mut self, context: &mut Context, messages: &[Message], len: usize) {
        context.origin = self.next;
        self.next.message += messages.len() as u64;
        self.next.byte += len as u64;
        context.sample.clone_from(&self.sample);
        context.observations.iter().for_each(|observation| self.sample.add(observation));
        context.count_opening(&mut self.opening);
        context.opening = self.opening;
        context.input_start = self.input_start;
        let histories =
            if context.grouping == Grouping::Senders { &mut self.senders } else { &mut self.local };
        let mut groups = std::mem::take(&mut context.groups);
        for group in groups.iter_mut().filter(|group| !group.members.is_empty()) {
            let Some(id) = group.id else { continue };
            let history = histories.of(id);
            group.before.clone_from(history);
            group.waiting = waiting(context, group, messages);
            remember(history, context, group);
        }
        context.groups = groups;
    }

    /// Ends an input. Only senders go on into the next.
    pub fn end_input(&mut self) {
        self.next.byte = self.next.byte.max(self.input_start + LEAST_INPUT);
        self.input_start = self.next.byte;
        self.local = Histories::default();
        self.sample = Sample::default();
        self.opening = Counts::default();
    }

    /// Whether a message of a batch yet to come could still count for a message of `context`, as a
    /// neighbour or in the sample of the opening.
    pub fn is_awaited_by(&self, context: &Context) -> bool {
        let waits = |group: &Group| {
            group.waiting.is_some_and(|waiting| waiting.since.reaches(self.next, context.reach()))
        };
        let is_opening = context.input_start == self.input_start
            && is_in_opening(self.next.byte - self.input_start);
        (is_opening && !context.groups.is_empty()) || context.groups.iter().any(waits)
    }
}

impl Context {
    /// Adds what the batch has sampled of its input's opening to `counts`.
    fn count_opening(&self, counts: &mut Counts) {
        let in_opening = self.observations.iter().take_while(|observed| observed.is_in_opening);
        in_opening.for_each(|observation| counts.add(observation));
    }

    /// Tells an `earlier` batch of this batch's sample, and of this batch's first messages in each
    /// group that the earlier batch waits for. `messages` are those of this batch.
    pub fn lend(&self, messages: &[Message], earlier: &mut Self) {
        if self.input_start == earlier.input_start {
            self.count_opening(&mut earlier.opening);
        }
        if self.grouping != earlier.grouping {
            return;
        }
        for group in &mut earlier.groups {
            let Some((Waiting { needed, .. }, continued)) = group.waiting.zip(self.group(group.id))
            else {
                continue;
            };
            for member in continued.members.clone().take(needed - group.after.len()) {
                let trace = self.traces[member];
                if trace.is_sure() && group.after.iter().all(|later| !later.trace.is_sure()) {
                    group.recipe_after = self.recipe(member);
                }
                let start = self.start(messages, self.message(member));
                group.after.push(LaterMessage { trace, start });
            }
            if group.after.len() == needed {
                group.waiting = None;
            }
        }
    }
}
