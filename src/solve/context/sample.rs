//! The sample of an input, which says whether its messages are partly shifted and what languages
//! they are in. The sample takes every message of an input's first few hundred bytes, and thins out
//! from there.
//!
//! An input's *opening* is its first 16 KiB. A message there is judged by the sample of the whole
//! opening, so a small input is its own sample. A later message is judged by the last sampled messages
//! before it.

use std::collections::VecDeque;

use crate::base::mask::{mask_where, places};
use crate::base::{Message, bits};
use crate::recipe::Key;
use crate::score::{LanguageCosts, MAX_MODELS};
use crate::solve::outlook::Outlook;
use crate::tuning::context::{
    FEWEST_FOR_A_LASTING_KEY, LONGEST_WITHOUT_SIGN, MANY_ALIKE, OPENING_BYTES, WIDEST_STRIDE,
};

/// The number of sampled messages that are remembered.
const REMEMBERED: usize = 64;

/// Whether a message that starts at this `offset` of its input lies in the input's opening, where
/// every message is searched for spans.
pub fn is_in_opening(offset: u64) -> bool {
    offset < OPENING_BYTES
}

/// The distance in bytes between the marks of the sample, at this `offset` of an input. The
/// distance doubles as the offset does, so each doubling adds about as many marks, up to
/// [`WIDEST_STRIDE`].
pub fn stride(offset: u64) -> u64 {
    (offset / 32 + 1).next_power_of_two().min(WIDEST_STRIDE)
}

/// The numbers of the sampled ones among the `messages` of a batch that starts at `origin`. A
/// message is sampled if it covers a multiple of the stride.
pub fn sampled(messages: &[Message], origin: u64) -> Vec<usize> {
    let offset = |at: u32| origin + u64::from(at);
    let mut numbers = Vec::with_capacity(messages.len().min(REMEMBERED));
    let mut next = 0;
    while let Some(message) = messages.get(next) {
        // The stride is a power of two.
        let below_stride = stride(offset(message.start)) - 1;
        let mark = (offset(message.start) + below_stride) & !below_stride;
        if offset(message.end) < mark {
            next += messages[next..].partition_point(|message| offset(message.end) < mark);
        }
        if messages.get(next).is_some_and(|message| offset(message.start) <= mark) {
            numbers.push(next);
            next += 1;
        }
    }
    numbers
}

/// How much of a sampled message is surely shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Nothing about the message is sure.
    Unsure,
    /// None of the message is shifted.
    Plain,
    /// Only some stretches of the message are shifted.
    Partial,
    /// All of the message is hidden, but perhaps for its names and markup.
    Whole,
    /// The message is under a cipher that the run does not search for.
    Other,
}

/// What one sampled message has shown.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// The number of the message in its batch.
    pub message: usize,
    /// Whether the message lies in the opening of its input.
    pub is_in_opening: bool,
    pub extent: Extent,
    /// The message's shift, if that surely covers [all](Extent::Whole) of the message.
    pub shift: Option<Key>,
    /// The message's language, if that is clear.
    pub lang: Option<u8>,
    /// The log odds that the message's names and markup stayed plain, in eighths of a bit.
    pub markup: i8,
}

impl Observation {
    /// The observation of a `message` that has shown nothing.
    pub fn unsure(message: usize, is_in_opening: bool) -> Self {
        Self { message, is_in_opening, extent: Extent::Unsure, shift: None, lang: None, markup: 0 }
    }
}

/// What some sampled messages have shown together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// How many messages had each [`Extent`].
    extents: [u16; 5],
    /// How many messages were clearly in each language.
    langs: [u16; MAX_MODELS],
    /// The sum of the messages' log odds that names and markup stayed plain, in eighths of a bit.
    markup: i16,
}

impl Counts {
    pub fn add(&mut self, observation: &Observation) {
        self.count(observation, 1);
    }

    /// Takes away an `observation` that was added before.
    pub fn remove(&mut self, observation: &Observation) {
        self.count(observation, -1);
    }

    /// Whether so many other observations are like this counted `observation` that it adds next to
    /// nothing.
    pub fn has_many_like(&self, observation: &Observation) -> bool {
        let are_many = |count: u16| count > MANY_ALIKE;
        are_many(self.extents[observation.extent as usize])
            && observation
                .lang
                .is_none_or(|lang| are_many(self.langs[usize::from(lang) % MAX_MODELS]))
            && observation.markup == 0
    }

    /// Counts `observation` once more or once less, by a `step` of 1 or -1.
    fn count(&mut self, observation: &Observation, step: i16) {
        self.markup += step * i16::from(observation.markup);
        let lang = observation.lang.map(|lang| &mut self.langs[usize::from(lang) % MAX_MODELS]);
        for count in lang.into_iter().chain([&mut self.extents[observation.extent as usize]]) {
            *count = count.wrapping_add_signed(step);
        }
    }

    /// What these counts make of the outlook that a message has `alone`.
    pub fn outlook<'a>(&self, alone: Outlook<'a>) -> Outlook<'a> {
        let log = |count: u16| bits::choice_cost(usize::from(count).min(REMEMBERED) + 1);
        let most = log(self.langs.iter().copied().fold(0, u16::max));
        let seen_languages = mask_where(|lang| self.langs[lang] > 0);
        // A language that was never seen gets dearer the more the commonest one was seen. A language
        // that the run never reads has the highest cost, and the saturating sum keeps that cost.
        let if_unseen = |cost: u8| cost.max(most as u8).saturating_add(most as u8);
        let mut languages = LanguageCosts(alone.languages.0.map(if_unseen));
        for lang in places(seen_languages & alone.languages.read()) {
            // Reading in a language takes time, so one that is seldom seen costs twice its rarity.
            languages.0[lang] = (2 * (most - log(self.langs[lang]))) as u8;
        }
        let count = |extent: Extent| u32::from(self.extents[extent as usize]);
        Outlook {
            languages,
            seen_languages,
            plain: count(Extent::Plain),
            partial: count(Extent::Partial),
            whole: count(Extent::Whole),
            other: count(Extent::Other),
            markup: Some(self.markup.into()),
            sampled: self.extents.iter().map(|&count| u32::from(count)).sum(),
            ..alone
        }
    }
}

/// The last sampled messages of an input.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    recent: VecDeque<Observation>,
    /// What the `recent` observations show together.
    pub counts: Counts,
    /// The [`Observation::shift`] of the last message that was not unsure.
    last_shift: Option<Key>,
    /// How many sampled messages in a row, not counting unsure ones, have had `last_shift`.
    streak: u32,
    /// How many unsure messages have been sampled since the last one that was not unsure.
    unsure_since: u32,
}

impl Sample {
    /// Adds `observation`, and forgets the oldest one if [`REMEMBERED`] are held already.
    pub fn add(&mut self, observation: &Observation) {
        if self.recent.len() == REMEMBERED
            && let Some(oldest) = self.recent.pop_front()
        {
            self.counts.remove(&oldest);
        }
        self.recent.reserve_exact(REMEMBERED - self.recent.len());
        self.recent.push_back(*observation);
        self.counts.add(observation);
        if observation.extent == Extent::Unsure {
            self.unsure_since = self.unsure_since.saturating_add(1);
        } else {
            self.unsure_since = 0;
            let earlier = if observation.shift == self.last_shift { self.streak } else { 0 };
            self.streak = earlier.saturating_add(1);
            self.last_shift = observation.shift;
        }
    }

    /// The shift that the last sampled messages have all had, if they are enough to show that it
    /// lasts, and have shown it lately.
    pub fn lasting_key(&self) -> Option<Key> {
        let is_recent = self.unsure_since <= LONGEST_WITHOUT_SIGN;
        self.last_shift.filter(|_| self.streak >= FEWEST_FOR_A_LASTING_KEY && is_recent)
    }
}

#[test]
fn the_sample_does_not_depend_on_where_batches_end() {
    let line = |number: usize| Message::new(37 * number..37 * number + 36, number);
    let whole = sampled(&Vec::from_iter((0..20_000).map(line)), 0);
    for size in [1, 7, 1000] {
        let batch = Vec::from_iter((0..size).map(line));
        let of_batch =
            |first: usize| sampled(&batch, 37 * first as u64).into_iter().map(move |n| first + n);
        let parts = (0..20_000).step_by(size).flat_map(of_batch).filter(|&number| number < 20_000);
        assert_eq!(parts.collect::<Vec<_>>(), whole);
    }
    assert!(whole.len() < 1000 && whole.last() > Some(&19_000), "{whole:?}");
}
