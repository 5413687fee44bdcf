//! The first step of the cascade: a sample of 32 letter pairs of every message of a batch.
//!
//! A sample *settles* its message if only one shift is left in the running, and that shift is far
//! enough ahead of noise. Any other message is *open*, and goes on to the later steps. A message of
//! middling length gets a second sample before it is left open, and a long one gets four.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::base::mask::{MASK_BITS, mask_where, places};
use crate::base::{Fine, HalfBits, Message, fine};
use crate::config::Config;
use crate::kernel::{
    Kernel, LONGEST_REPEATING, LONGEST_SAMPLED, PairSample, SAMPLE_ROWS, SampleGroup, WHOLE_SAMPLE,
};
use crate::solve::verdict::Texts;
use crate::tuning::pairs::*;

/// What a sample must be good for to be the whole answer, as the margins over noise that it must
/// have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Need {
    /// The margin for a message that is sampled whole.
    if_whole: HalfBits,
    /// The margin for a longer message.
    if_longer: HalfBits,
}

impl Need {
    /// The key alone.
    pub const KEY: Self = Self { if_whole: FITS, if_longer: SAMPLE_FITS };
    /// The key and the highest confidence.
    pub const CONFIDENCE: Self = Self { if_whole: BEYOND_DOUBT, if_longer: BEYOND_DOUBT };

    /// Whether the `sample` of a message of `len` bytes meets this need.
    #[inline(always)]
    pub fn is_met(self, sample: PairSample, len: usize) -> bool {
        is_single(sample.close) & self.has_margin(sample.margin, len.min(u8::MAX.into()) as u8)
    }

    /// The mask of the `samples` that [meet](Self::is_met) this need.
    #[inline(always)]
    pub fn met_in(self, samples: &SampleGroup) -> u32 {
        mask_where(|place| is_single(samples.closes[place]))
            & mask_where(|place| self.has_margin(samples.margins[place], samples.lens[place]))
    }

    /// No margin is enough for a message that is too short or too long for one sample.
    #[inline(always)]
    fn has_margin(self, margin: HalfBits, len: u8) -> bool {
        let needed = if len <= WHOLE_SAMPLE as u8 { self.if_whole } else { self.if_longer };
        (len >= SHORTEST as u8) & (len <= LONGEST_SAMPLED as u8) & (margin >= needed)
    }
}

/// Whether the mask of the shifts that are `close` to the best has only the best itself.
#[inline(always)]
fn is_single(close: u32) -> bool {
    close & close.wrapping_sub(1) == 0
}

/// The sample of message `number` among `groups`.
#[inline(always)]
fn sample_in(groups: &[SampleGroup], number: usize) -> PairSample {
    groups[number / MASK_BITS].get(number % MASK_BITS)
}

/// A sample that rules out no shift and backs none.
pub const NO_SAMPLE: PairSample =
    PairSample { close: u32::MAX, best: u8::MAX, margin: 0, plain_gap: 0 };

/// The sample of a message that repeats a word, which shows only how well plain text fits. Such a
/// message is left to be read as words, where a repeat counts only once.
fn blinded(sample: PairSample) -> PairSample {
    PairSample { plain_gap: sample.plain_gap, ..NO_SAMPLE }
}

/// Whether `sample` has been [`blinded`].
#[inline(always)]
pub fn is_blind(sample: PairSample) -> bool {
    sample.best == u8::MAX
}

/// The `sample` of a message of `len` bytes, or [`NO_SAMPLE`] if the message is too short to have
/// been sampled.
#[inline(always)]
pub fn if_taken(sample: PairSample, len: usize) -> PairSample {
    if len >= SHORTEST { sample } else { NO_SAMPLE }
}

/// The part of `message` that its second sample is taken from.
#[inline]
fn end_of(message: Message) -> Message {
    Message { start: message.end - (message.len() / 2).max(WHOLE_SAMPLE) as u32, ..message }
}

/// What the `first` and the `second` sample of a message of `len` bytes say together.
#[inline(always)]
fn combine(first: PairSample, second: PairSample, len: usize) -> PairSample {
    let have_same_best = first.best == second.best;
    if Need::KEY.is_met(first, len) {
        // Only the confidence is in doubt. The pairs that both samples have seen must not count
        // twice.
        let new_margin = usize::from(second.margin) * (len - WHOLE_SAMPLE) / len;
        let margin = first.margin.saturating_add(new_margin as HalfBits * u8::from(have_same_best));
        return PairSample { margin, ..first };
    }
    let close_in_both = first.close & second.close;
    let settles_alone = Need::KEY.is_met(second, LONGEST_SAMPLED) & (close_in_both != 0);
    let settle_together = have_same_best
        & (close_in_both == 1 << (first.best % 32))
        & (first.margin.saturating_add(second.margin) >= BOTH_FIT)
        & (len >= FEWEST_TO_AGREE);
    let joint = PairSample { close: close_in_both, margin: SAMPLE_FITS, ..second };
    // The first sample alone sees too little of a longer message to say that plain text fits.
    let counted_gap = if len > 2 * WHOLE_SAMPLE { second.plain_gap } else { 0 };
    let open = PairSample { plain_gap: first.plain_gap.max(counted_gap), ..first };
    select_unpredictable(settles_alone, second, select_unpredictable(settle_together, joint, open))
}

/// Samples the messages of a batch, and holds the results. Messages go by their numbers in the
/// batch.
pub struct Sampler<'a> {
    kernel: Kernel,
    /// The cost of each letter pair under every shift.
    rows: &'a [u8; SAMPLE_ROWS],
    /// The samples of the batch's messages, in order.
    pub groups: Vec<SampleGroup>,
    /// The short messages that a sample has given a key, and in the end those of them that repeat a
    /// word.
    may_repeat: Vec<u32>,
    /// The open messages that are long enough for more samples.
    picked: Vec<u32>,
    /// The parts of the `picked` messages that are sampled.
    parts: Vec<Message>,
    /// The samples of the `parts`.
    part_groups: Vec<SampleGroup>,
    /// What the quarters of long messages have settled, in the order of the messages.
    votes: Vec<Vote>,
}

impl<'a> Sampler<'a> {
    /// Returns `None` unless the first alphabet is A to Z.
    pub fn new(config: &'a Config) -> Option<Self> {
        let family = config.languages.families.first().filter(|first| first.alphabet.is_latin())?;
        Some(Self {
            kernel: config.kernel,
            rows: family.pairs().sample_rows()?,
            groups: Vec::new(),
            may_repeat: Vec::new(),
            picked: Vec::new(),
            parts: Vec::new(),
            part_groups: Vec::new(),
            votes: Vec::new(),
        })
    }

    /// Samples a batch. A message gets more samples if it is long enough, and its first does not
    /// meet `need`.
    pub fn sample(&mut self, texts: Texts, need: Need) {
        let Texts { bytes, messages, .. } = texts;
        self.kernel.sample(self.rows, bytes, messages, SHORTEST as u8, &mut self.groups);
        self.pick_for_second_look(need);
        self.kernel.keep_repeating(bytes, messages, &mut self.may_repeat);
        for &number in &self.may_repeat {
            let number = number as usize;
            let sample = blinded(self.get(number));
            self.groups[number / MASK_BITS].set(number % MASK_BITS, sample);
        }
        self.sample_quarters(texts);
        self.sample_ends(texts);
    }

    /// The sample of message `number`, which means nothing if the message is too short for one.
    #[inline(always)]
    pub fn get(&self, number: usize) -> PairSample {
        sample_in(&self.groups, number)
    }

    /// Fills in `may_repeat` and `picked`. In a short message, a second sample would see much the
    /// same as the first.
    #[inline]
    fn pick_for_second_look(&mut self, need: Need) {
        self.may_repeat.clear();
        self.picked.clear();
        for (samples, first) in self.groups.iter().zip((0..).step_by(MASK_BITS)) {
            let numbers = |mask: u32| places(mask).map(|place| first + place as u32);
            let has_key = Need::KEY.met_in(samples);
            let is_settled = if need == Need::KEY { has_key } else { need.met_in(samples) };
            let is_short = mask_where(|place| samples.lens[place] <= LONGEST_REPEATING as u8);
            self.may_repeat.extend(numbers(is_short & has_key));
            self.picked.extend(numbers(!is_short & !is_settled));
        }
    }

    /// Fills in `votes`, by a sample from the middle of each quarter of the `picked` messages that
    /// are too long for one sample. Those messages are then no longer picked.
    fn sample_quarters(&mut self, texts: Texts) {
        let Self { kernel, rows, picked, parts, part_groups, votes, .. } = self;
        let range_of = |number: u32| texts.messages[number as usize].range();
        let long: Vec<_> =
            picked.extract_if(.., |number| range_of(*number).len() > LONGEST_SAMPLED).collect();
        parts.clear();
        parts.extend(long.iter().flat_map(|&number| middles_of_quarters(range_of(number))));
        kernel.sample(rows, texts.bytes, parts, SHORTEST as u8, part_groups);
        votes.clear();
        for (number, first) in long.into_iter().zip((0..).step_by(4)) {
            let samples = std::array::from_fn(|quarter| sample_in(part_groups, first + quarter));
            votes.extend(Vote::of(number, samples, parts[first].len()));
        }
    }

    /// Takes a second sample from the end of each `picked` message. The first sample of a line of
    /// code or of a log often falls on its indent, or on numbers.
    fn sample_ends(&mut self, texts: Texts) {
        let Self { kernel, rows, groups, picked, parts, part_groups, .. } = self;
        parts.clear();
        parts.extend(picked.iter().map(|&number| end_of(texts.messages[number as usize])));
        kernel.sample(rows, texts.bytes, parts, SHORTEST as u8, part_groups);
        for (part, &number) in picked.iter().enumerate() {
            let samples = &mut groups[number as usize / MASK_BITS];
            let place = number as usize % MASK_BITS;
            let second = sample_in(part_groups, part);
            samples.set(place, combine(samples.get(place), second, samples.lens[place].into()));
        }
    }

    /// What the quarters of the open message `number` have settled, if anything.
    #[inline]
    pub fn vote(&self, number: u32) -> Option<Vote> {
        self.votes.binary_search_by_key(&number, |vote| vote.number).ok().map(|at| self.votes[at])
    }
}

/// The part that is sampled of each quarter of `range`.
fn middles_of_quarters(range: Range<usize>) -> [Message; 4] {
    let quarter = range.len() / 4;
    let len = quarter.min(LONGEST_SAMPLED);
    std::array::from_fn(|number| {
        let start = range.start + number * quarter + (quarter - len) / 2;
        Message::new(start..start + len, 0)
    })
}

/// The shift that at least three of the four quarters of a long message settle on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    /// The number of the message in its batch.
    number: u32,
    pub shift: u8,
    /// The sum of those quarters' margins.
    pub margin: Fine,
}

impl Vote {
    /// The vote of message `number`, whose quarters have given these `samples` of `len` bytes each.
    fn of(number: u32, samples: [PairSample; 4], len: usize) -> Option<Self> {
        let shifts = samples.map(|sample| Need::KEY.is_met(sample, len).then_some(sample.best));
        let backing = |shift: u8| (0..4).filter(move |&quarter| shifts[quarter] == Some(shift));
        // If three quarters agree, one of the first two is among them.
        let shift =
            shifts[..2].iter().flatten().copied().find(|&shift| backing(shift).count() >= 3)?;
        let margin = backing(shift).map(|quarter| fine(samples[quarter].margin)).sum();
        Some(Self { number, shift, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIFTED: &str = "wkh ihuub ohdyhv dw qrrq dqg zh vkdoo eh rq lw ";
    const PLAIN: &str = "and then we shall all be on the boat together ";

    /// The shift that samples settle for `text`, which is all of its batch.
    fn settled_shift(text: &str) -> Option<u8> {
        let config = Config::english();
        let mut sampler = Sampler::new(&config).unwrap();
        sampler.sample(Texts::new(text.as_bytes(), &[Message::new(0..text.len(), 0)]), Need::KEY);
        let sample = sampler.get(0);
        let is_settled = Need::KEY.is_met(sample, text.len());
        sampler.vote(0).map(|vote| vote.shift).or(is_settled.then_some(sample.best))
    }

    #[test]
    fn a_sample_settles_a_sentence_but_not_a_word_or_a_repeat() {
        assert_eq!(settled_shift(SHIFTED), Some(3));
        assert_eq!(settled_shift("wkh"), None);
        assert_eq!(settled_shift("wkh ihuub dqg klv vklsv"), Some(3));
        assert_eq!(settled_shift("wkh ihuub dqg wkh vklsv"), None);
    }

    #[test]
    fn a_second_sample_gets_past_an_indent() {
        assert_eq!(settled_shift(&(" ".repeat(90) + SHIFTED)), Some(3));
    }

    #[test]
    fn quarters_settle_what_three_of_them_agree_on() {
        assert_eq!(settled_shift(&(PLAIN.repeat(4) + &SHIFTED.repeat(12))), Some(3));
        assert_eq!(settled_shift(&(PLAIN.repeat(8) + &SHIFTED.repeat(8))), None);
    }
}
