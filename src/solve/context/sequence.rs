//! The messages of one group in order: which of them need a decision, and the neighbourhood of
//! each.
//!
//! A message's *number* counts from the group's first message in the batch. Its *place* also counts
//! the group's messages from earlier batches, which come first.
//!
//! A message is *sure* if its own evidence for its key is clear. Its *hiddenness* is the log of its odds
//! of having a key, in half bits. A *source* is whatever made the group's messages, and *codes* are
//! messages such as part numbers, which are no language under any key.

use std::sync::LazyLock;

use super::batch::{Context, Group, Grouping, Position};
use super::trace::Trace;
use super::trend::{Questioned, list_questioned};
use crate::base::{BIT, Eighths, Message, bits};
use crate::recipe::{Key, Recipe};
use crate::score::noise::{is_capital_code, is_short_code, is_whole_base64};
use crate::solve::neighbourhood::{Neighbour, Neighbourhood, REACH};
use crate::solve::outlook::Outlook;
use crate::tuning::context::{
    FEWEST_TO_END_A_KEY, FEWEST_TO_TELL_CODES, FIELD_OF_CODES, MOST_HIDDENNESS, PLAIN_STRETCH,
    SETTLED_HIDDENNESS, SOURCES, WEAK_HIDDENNESS,
};

/// This is added to each number that is stored in [`Evidence`], so that none is negative.
const EVIDENCE_BIAS: Eighths = 8 * BIT;

/// Tables of what a message says of its source, indexed by the message's hiddenness.
///
/// The low 16 bits of an entry are the log odds of a mixed source against a plain one. The high 16
/// bits are the log odds of an all-hidden source against a plain one. So one sum over a window of
/// messages gives both totals.
struct Evidence {
    /// The table for most messages.
    usual: [u32; 256],
    /// The table for an unsure message in a source that [hides its codes](may_hide_codes).
    if_hidden: [u32; 256],
}

static EVIDENCE: LazyLock<Evidence> = LazyLock::new(|| {
    let usual = std::array::from_fn(|place| {
        let half_bits = Eighths::from(place as u8 as i8).clamp(-MOST_HIDDENNESS, MOST_HIDDENNESS);
        let odds = f64::from(bits::weight(half_bits * BIT / 2));
        let cost = |hidden: f32| bits::cost(1.0 + f64::from(hidden) * (odds - 1.0));
        let evidence = |kind: usize| {
            (cost(SOURCES[0].hidden) - cost(SOURCES[kind].hidden) + EVIDENCE_BIAS) as u32
        };
        evidence(1) | evidence(2) << 16
    });
    let if_hidden = std::array::from_fn(|place| usual[(place as u8 as i8).max(0) as usize]);
    Evidence { usual, if_hidden }
});

/// One group of a batch, between its earlier and its later messages.
#[derive(Default)]
pub struct Sequence {
    /// The trace at each place: the earlier messages, then the batch's own, then the later ones.
    traces: Vec<Trace>,
    /// The hiddenness of each trace, side by side so that vector code can add them up.
    hiddenness: Vec<i8>,
    /// The place of the batch's first message.
    first: usize,
    /// The place after the batch's last message.
    end: usize,
    /// The batch's messages that need a decision, in ascending order.
    pub questioned: Vec<Questioned>,
}

/// A message of a group, in the batch that it is being decided in.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub context: &'a Context,
    pub group: &'a Group,
    /// All the messages of the batch.
    pub messages: &'a [Message],
    /// The message's number, counted from the group's first message in the batch.
    pub number: usize,
}

/// The first two sure messages among `traces`, which lead away from the message being decided.
#[inline(always)]
fn nearest<'a>(traces: impl Iterator<Item = &'a Trace>) -> [Option<Neighbour>; 2] {
    let sure = traces.zip(1..).filter(|(trace, _)| trace.is_sure());
    let mut neighbours = sure.map(|(trace, distance)| Neighbour { key: trace.to_key(), distance });
    [neighbours.next(), neighbours.next()]
}

/// Whether the source of `window` may be hiding its codes too, so that unsure messages are no evidence
/// of a plain source. That is so if the `outlook` shows a hidden source, and `window` has a surely
/// hidden message.
#[inline(always)]
fn may_hide_codes(window: &[Trace], outlook: &Outlook) -> bool {
    outlook.is_hidden() && window.iter().any(|trace| trace.is_sure() & (trace.key != 0))
}

/// The [lasting key](Outlook::lasting_key) of `outlook`, unless several messages of `window` are sure of
/// another key, by evidence that is too strong to be a word by chance.
#[inline(always)]
fn key_lasting_through(window: &[Trace], outlook: &Outlook) -> Option<Key> {
    let lasting = outlook.lasting_key?;
    let others = window.iter().filter(|trace| trace.is_strong() && trace.to_key() != lasting);
    (others.count() < FEWEST_TO_END_A_KEY).then_some(lasting)
}

/// Whether `text` is likely to be a code, if it is a value of the column or path of `window`. A few
/// capitals are a code far more often than a hidden word, and so is any very short value of a very
/// short column. Neither holds beside a value that is clearly hidden.
#[inline(always)]
fn is_code_among(window: &[Trace], text: &[u8]) -> bool {
    let has_few_values = window.len() < FEWEST_TO_TELL_CODES;
    let may_be_code = if has_few_values { is_short_code(text) } else { is_capital_code(text) };
    may_be_code && !window.iter().any(|trace| trace.is_strong() && trace.key != 0)
}

/// For each kind of source: the log of the odds, against the plain kind, of the messages of
/// `window` other than the one that is being `decided`. That message must be in the window.
#[inline(always)]
fn source_odds(window: &[Trace], decided: &Trace, outlook: &Outlook) -> [Eighths; 3] {
    let evidence = &*EVIDENCE;
    let of_unsure =
        if may_hide_codes(window, outlook) { &evidence.if_hidden } else { &evidence.usual };
    // A look-up spares a branch on whether the message is sure.
    let tables = [of_unsure, &evidence.usual];
    let of_trace =
        |trace: &Trace| tables[usize::from(trace.is_sure())][usize::from(trace.hiddenness as u8)];
    let all = window.iter().map(of_trace).fold(0, u32::wrapping_add);
    let others = all.wrapping_sub(of_trace(decided));
    let bias = (window.len() - 1) as Eighths * EVIDENCE_BIAS;
    let mixed = (others & 0xFFFF) as Eighths - bias;
    let all_hidden = (others >> 16) as Eighths - bias;
    [0, mixed, all_hidden]
}

impl Sequence {
    /// Takes in `group`, and fills in `questioned`. If the group's messages stand `alone`, just the
    /// unsure ones need a decision, and no neighbourhood may be asked for.
    pub fn load(&mut self, context: &Context, group: &Group, alone: bool) {
        self.questioned.clear();
        if alone {
            let traces = context.traces[group.members.clone()].iter().zip(0..);
            let unsure = traces.filter(|(trace, _)| trace.is_unsure());
            self.questioned.extend(
                unsure.map(|(_, number)| Questioned { number, is_among_random_keys: false }),
            );
            return;
        }
        self.traces.clear();
        self.traces.extend(&group.before.traces);
        self.first = self.traces.len();
        self.traces.extend(&context.traces[group.members.clone()]);
        self.end = self.traces.len();
        self.traces.extend(group.after.iter().map(|later| later.trace));
        self.hiddenness.clear();
        self.hiddenness.extend(self.traces.iter().map(|trace| trace.hiddenness));

        let (earlier, in_batch) = self.traces[..self.end].split_at(self.first);
        list_questioned(earlier, in_batch, &mut self.questioned);
    }

    /// Whether message `number` is among the first of its group, which have few earlier ones to go
    /// by.
    #[inline]
    pub fn is_early(&self, number: usize) -> bool {
        self.first + number < REACH
    }

    /// Whether message `number` has words that say little for any shift, and follows a
    /// long plain stretch. No decision would change such a message. If the `outlook` shows a plain
    /// input, a stretch that shows nothing either way counts as plain.
    #[inline]
    pub fn is_among_plain(&self, number: usize, outlook: &Outlook) -> bool {
        let place = self.first + number;
        let Some(hiddenness) = self.hiddenness[..place].last_chunk::<REACH>() else { return false };
        let is_hidden = |&hiddenness: &i8| hiddenness >= SETTLED_HIDDENNESS as i8;
        let sum: i16 = hiddenness.iter().map(|&hiddenness| i16::from(hiddenness)).sum();
        let hidden: u8 = hiddenness.iter().map(|one| u8::from(is_hidden(one))).sum();
        let is_plain_stretch = Eighths::from(sum)
            <= if outlook.is_plain() { 0 } else { PLAIN_STRETCH }
            && (hidden == 0 || (hidden == 1 && !hiddenness[REACH - 4..].iter().any(is_hidden)));
        let trace = self.traces[place];
        let is_weak = trace.needs_backing() && Eighths::from(trace.hiddenness) < WEAK_HIDDENNESS;
        let window = &self.traces[place - REACH..place];
        is_weak
            && is_plain_stretch
            && !may_hide_codes(window, outlook)
            && key_lasting_through(window, outlook).is_none()
    }

    /// How many of the places after `member`, up to `most`, are near enough to count.
    #[inline]
    fn count_in_reach(&self, member: Member, most: usize) -> usize {
        let Member { context, group, messages, number } = member;
        let place = self.first + number;
        let member_end = context.end(messages, context.message(group.members.start + number));
        let position = |later: usize| -> Position {
            match later.checked_sub(self.end) {
                Some(beyond) => group.after[beyond].start,
                None => context
                    .start(messages, context.message(group.members.start + later - self.first)),
            }
        };
        let most = most.min(self.traces.len() - place - 1);
        let is_in_reach =
            |distance| member_end.reaches(position(place + distance), context.reach());
        (1..=most).rfind(|&distance| is_in_reach(distance)).unwrap_or(0)
    }

    /// What the messages around `member`, which has this `text`, say of it. Later messages count only
    /// if `looks_ahead`.
    #[inline]
    pub fn neighbourhood(
        &self,
        member: Member,
        text: &[u8],
        outlook: &Outlook,
        looks_ahead: bool,
    ) -> Neighbourhood {
        let place = self.first + member.number;
        let follows_data = self.traces[..place].last().is_some_and(|before| before.is_coded_data());
        if follows_data && is_whole_base64(text) {
            return Neighbourhood::within_data();
        }
        let earlier = place.min(REACH);
        let in_reach = if looks_ahead { self.count_in_reach(member, REACH) } else { 0 };
        let before = nearest(self.traces[place - earlier..place].iter().rev());
        let after = nearest(self.traces[place + 1..][..in_reach].iter());
        // Later messages fill the window up to its full size, and the window always goes as far as
        // the second sure message after `member`.
        let to_second = after[1].map_or(in_reach, |second| second.distance);
        let later = (REACH - earlier).min(in_reach).max(to_second);
        let window = &self.traces[place - earlier..=place + later];
        if let Some(key) = key_lasting_through(window, outlook) {
            return Neighbourhood::within_run(key);
        }
        let is_field = member.context.grouping == Grouping::Fields;
        let mut source_odds = source_odds(window, &self.traces[place], outlook);
        if is_field && is_code_among(window, text) {
            source_odds[0] += FIELD_OF_CODES;
        }
        Neighbourhood { source_odds, before, after, is_field }
    }

    /// The recipes of the nearest sure message before `member` and of the nearest after it, in its
    /// `neighbourhood`. A *recipe* is a cipher with its key and layers. A side has `None` if it has no
    /// sure message, or if that message has only a shift.
    pub fn recipes(&self, member: Member, neighbourhood: &Neighbourhood) -> [Option<Recipe>; 2] {
        let Member { context, group, number, .. } = member;
        let place = self.first + number;
        let recipe = |at: usize| match at {
            _ if at < self.first => group.before.recipe.as_deref().copied(),
            _ if at < self.end => context.recipe(group.members.start + at - self.first),
            _ => group.recipe_after,
        };
        let planned = |side: [Option<Neighbour>; 2]| side[0].filter(|near| near.key.is_planned);
        [
            planned(neighbourhood.before).and_then(|near| recipe(place - near.distance)),
            planned(neighbourhood.after).and_then(|near| recipe(place + near.distance)),
        ]
    }
}
