//! The sample of an input, which says whether its messages are partly shifted and what languages
//! they are in. It takes every message at the start of an input, and thins out from there.
//!
//! A message in the opening goes by all of the opening, so a small input is its own sample. A later
//! message goes by the last sampled ones before it.

use std::collections::VecDeque;

use crate::base::{Message, bits};
use crate::score::{LanguageCosts, MAX_MODELS};
use crate::solve::prior::Outlook;
use crate::tuning::context::{OPENING_BYTES, WIDEST_STRIDE};

/// The number of sampled messages that are remembered.
const REMEMBERED: usize = 64;

/// Whether a message that starts at this `offset` of its input is among the first, all of which are
/// searched for spans.
pub fn is_in_opening(offset: u64) -> bool {
    offset < OPENING_BYTES
}

/// The distance between the marks of the sample, at this `offset` of an input.
pub fn stride(offset: u64) -> u64 {
    (offset / 32 + 1).next_power_of_two().min(WIDEST_STRIDE)
}

/// The numbers of the sampled ones among the `messages` of a batch that starts at `origin`. A message
/// is sampled if it covers a multiple of the stride.
pub fn sampled(messages: &[Message], origin: u64) -> Vec<usize> {
    let offset = |at: u32| origin + u64::from(at);
    let mut numbers = Vec::new();
    let mut next = 0;
    while let Some(message) = messages.get(next) {
        let mark = offset(message.start).next_multiple_of(stride(offset(message.start)));
        next += messages[next..].partition_point(|message| offset(message.end) < mark);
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
    Plain,
    Partial,
    Whole,
    /// The message is under a cipher that the run does not search for.
    Other,
}

/// What one sampled message has shown.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// The number of the message in its batch.
    pub message: usize,
    pub is_in_opening: bool,
    pub extent: Extent,
    /// The message's language, if that is clear.
    pub lang: Option<u8>,
    /// The odds that the message's names and markup stayed plain, in eighths of a bit.
    pub markup: i8,
}

/// What some sampled messages have shown together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// By extent, and by language.
    extents: [u16; 5],
    langs: [u16; MAX_MODELS],
    markup: i16,
}

impl Counts {
    /// Adds `observation` once, or takes it away again with a `step` of -1.
    pub fn add(&mut self, observation: &Observation, step: i16) {
        self.markup += step * i16::from(observation.markup);
        let lang = observation.lang.map(|lang| &mut self.langs[usize::from(lang) % MAX_MODELS]);
        for count in lang.into_iter().chain([&mut self.extents[observation.extent as usize]]) {
            *count = count.wrapping_add_signed(step);
        }
    }

    /// What these counts make of the outlook that a message has `alone`.
    pub fn outlook<'a>(&self, alone: Outlook<'a>) -> Outlook<'a> {
        let log = |count: u16| bits::among(usize::from(count).min(REMEMBERED) + 1);
        let most = log(self.langs.iter().copied().max().unwrap_or(0));
        let cost = |lang: usize| match alone.languages.get(lang as u8) {
            None => LanguageCosts::UNREAD,
            Some(cost) if self.langs[lang] == 0 => (cost.max(most) + most) as u8,
            // Reading in a language takes time, so one that is seldom seen costs twice its rarity.
            Some(_) => (2 * (most - log(self.langs[lang]))) as u8,
        };
        let count = |extent: Extent| u32::from(self.extents[extent as usize]);
        Outlook {
            languages: LanguageCosts(std::array::from_fn(cost)),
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
    pub counts: Counts,
}

impl Sample {
    pub fn add(&mut self, observation: &Observation) {
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front().into_iter().for_each(|oldest| self.counts.add(&oldest, -1));
        }
        self.recent.push_back(*observation);
        self.counts.add(observation, 1);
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
