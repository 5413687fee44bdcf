//! Passing context from each batch to the next, and back to the batches that still wait for some.

use foldhash::HashMap;

use super::batch::{Context, Group, Grouping, History, Position};
use super::sample::{Counts, Sample, is_in_opening};
use super::trend::Trends;
use crate::base::Message;
use crate::solve::prior::REACH;

/// At least the last so many groups are remembered, and at most twice as many.
const REMEMBERED: usize = 1 << 16;
/// An input counts as at least this many bytes, which bounds how many inputs wait for a sender.
const LEAST_INPUT: u64 = 16 << 10;

/// The histories of the groups that were seen last.
#[derive(Default)]
struct Histories {
    recent: HashMap<u64, History>,
    older: HashMap<u64, History>,
}

impl Histories {
    fn of(&mut self, id: u64) -> &mut History {
        if self.recent.len() >= REMEMBERED && !self.recent.contains_key(&id) {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.entry(id).or_insert_with(|| self.older.remove(&id).unwrap_or_default())
    }
}

/// Sees the batches of a run in order.
#[derive(Default)]
pub struct Linker {
    senders: Histories,
    /// The groups of the current input, if they are not senders.
    local: Histories,
    sample: Sample,
    opening: Counts,
    /// Where the next batch starts, and where the current input did.
    next: Position,
    input_start: u64,
}

/// The last message of `group` that could need a later one, and how many later ones it needs. Until
/// a group has filled a window, all of its messages need later ones.
fn waiting(context: &Context, group: &Group, messages: &[Message]) -> Option<(Position, usize)> {
    let own = &context.traces[group.members.clone()];
    let end_of =
        |number: usize| context.end(messages, context.message(group.members.start + number));
    let seen = group.before.traces.len() + own.len();
    if seen <= REACH + 1 || group.before.traces.len() < REACH && own.len() <= 2 * REACH {
        return Some((end_of(own.len().checked_sub(1)?), REACH));
    }
    let tail = own.len().saturating_sub(REACH);
    let earlier = [&group.before.traces[..], &own[tail.saturating_sub(REACH)..tail]].concat();
    let last_open = tail + Trends::default().open(&earlier, &own[tail..]).last()? as usize;
    let sure_after = own[last_open + 1..].iter().filter(|trace| trace.is_sure()).count();
    (sure_after < 2).then(|| (end_of(last_open), REACH - (own.len() - 1 - last_open)))
}

impl Linker {
    /// Gives the next batch, which has `len` bytes, what came before it.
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
            let own = &context.traces[group.members.clone()];
            let new = &own[own.len().saturating_sub(REACH)..];
            history.traces.drain(..(history.traces.len() + new.len()).saturating_sub(REACH));
            history.traces.extend(new);
            if let Some(last) = own.iter().rposition(|trace| trace.is_sure()) {
                history.recipe = context.recipe(group.members.start + last).map(Box::new);
            }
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

    /// Whether a message of a batch yet to come could still count for one of `context`.
    pub fn is_awaited_by(&self, context: &Context) -> bool {
        let waits = |group: &Group| {
            group.waiting.is_some_and(|own| own.0.reaches(self.next, context.reach()))
        };
        let is_opening = context.input_start == self.input_start
            && is_in_opening(self.next.byte - self.input_start);
        (is_opening && !context.groups.is_empty()) || context.groups.iter().any(waits)
    }
}

impl Context {
    /// Adds what the batch has sampled of its input's opening to `counts`.
    fn count_opening(&self, counts: &mut Counts) {
        self.observations
            .iter()
            .take_while(|own| own.is_in_opening)
            .for_each(|own| counts.add(own, 1));
    }

    /// Tells an `earlier` batch of this one's sample, and of the messages that open its groups here.
    pub fn lend(&self, messages: &[Message], earlier: &mut Self) {
        if self.input_start == earlier.input_start {
            self.count_opening(&mut earlier.opening);
        }
        if self.grouping != earlier.grouping {
            return;
        }
        for group in &mut earlier.groups {
            let Some(((_, needed), own)) = group.waiting.zip(self.group(group.id)) else {
                continue;
            };
            for member in own.members.clone().take(needed - group.after.len()) {
                let trace = self.traces[member];
                if trace.is_sure() && group.after.iter().all(|later| !later.0.is_sure()) {
                    group.recipe_after = self.recipe(member);
                }
                group.after.push((trace, self.start(messages, self.message(member))));
            }
            if group.after.len() == needed {
                group.waiting = None;
            }
        }
    }
}
