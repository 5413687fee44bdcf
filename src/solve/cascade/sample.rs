//! The first step of the cascade: a sample of 32 letter pairs of every message of a batch.
//!
//! A sample *settles* its message if only one shift is left in the running, and that shift is far
//! enough ahead of noise. Any other message is *open*, and goes on to the later steps. A message of
//! middling length gets a second sample before it is left open, and a long one gets four.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::base::{Fine, HalfBits, Message, fine};
use crate::config::Config;
use crate::kernel::{
    Kernel, LONGEST_REPEATING, LONGEST_SAMPLED, Margins, PairSample, SAMPLE_ROWS, SampledBatch,
    WHOLE_SAMPLE,
};
use crate::score::Family;
use crate::solve::verdict::Texts;
use crate::tuning::pairs::*;

/// In a shorter message, a second sample would see much the same as the first.
const FEWEST_FOR_TWO: usize = LONGEST_REPEATING + 1;

/// Stands in `Sampler::open` for the number of a message that its second sample has settled.
const SETTLED: u32 = u32::MAX;

/// What a sample must be good for to be the whole answer.
#[derive(Clone, Copy)]
pub enum Need {
    /// The key alone.
    Key,
    /// The key and the highest confidence.
    Confidence,
    /// More than any sample can tell. The kernel then leaves every message open, and so hands back
    /// every sample.
    More,
}

impl Need {
    /// The margin over noise that meets this need, for each length of a message.
    fn margins(self) -> &'static Margins {
        const fn at_least(least: HalfBits) -> Margins {
            let mut needed = [None; LONGEST_SAMPLED + 2];
            let mut len = SHORTEST;
            while len <= LONGEST_SAMPLED {
                let fits = if len <= WHOLE_SAMPLE { FITS } else { SAMPLE_FITS };
                needed[len] = Some(if fits > least { fits } else { least });
                len += 1;
            }
            needed
        }
        match self {
            Self::Key => &const { at_least(0) },
            Self::Confidence => &const { at_least(BEYOND_DOUBT) },
            Self::More => &[None; LONGEST_SAMPLED + 2],
        }
    }
}

/// Some of a batch's messages, or parts of them, that are picked out to be sampled.
#[derive(Default)]
struct Picked {
    messages: Vec<Message>,
    /// For each of `messages`: its place in the list that it was picked from.
    origins: Vec<u32>,
}

/// Samples the messages of a batch, and holds the results.
pub struct Sampler<'a> {
    kernel: Kernel,
    /// The cost of each letter pair under every shift.
    rows: &'a [u8; SAMPLE_ROWS],
    /// The shift of each message of the last batch. The entry of an open message means nothing.
    pub shifts: Vec<u8>,
    /// The number and the sample of each open message, in order.
    pub open: Vec<(u32, PairSample)>,
    /// The numbers of the messages that have a crib or a second alphabet, neither of which a sample
    /// can see. These messages are in `open` too.
    pub unseen: Vec<u32>,
    /// The messages that are long enough for a sample, picked from the batch.
    long_enough: Picked,
    /// The ends of the messages that get a second sample, picked from `open`.
    ends: Picked,
    /// The quarters of the long open messages. There is one origin for each message.
    quarters: Picked,
    /// What those quarters have settled, in the order of the messages.
    votes: Vec<Vote>,
    /// Working memory for samples that are not yet in `open`.
    spare_samples: Vec<(u32, PairSample)>,
    /// A bit for each sampled message, which is set if the message repeats a run of letters.
    repeats: Vec<u32>,
    /// Working memory for the search for cribs.
    crib_steps: Vec<u8>,
}

/// What the `first` sample of a message and the `second`, from its last `end_len` bytes, say
/// together. Returns whether the second sample counts, and the sample to go by if it does.
#[inline(always)]
fn combine(first: PairSample, second: PairSample, end_len: usize) -> (bool, PairSample) {
    let close_in_both = first.close & second.close;
    let settles_alone = Sampler::settled_shift(second, LONGEST_SAMPLED).is_some();
    let settle_together = (first.best == second.best)
        & (close_in_both == 1 << (first.best % 32))
        & (first.margin.saturating_add(second.margin) >= BOTH_FIT)
        & (end_len >= FEWEST_TO_AGREE / 2);
    let joint = PairSample { close: close_in_both, margin: SAMPLE_FITS, ..second };
    let counts = settle_together | (settles_alone & (close_in_both != 0));
    (counts, select_unpredictable(settles_alone, second, joint))
}

impl<'a> Sampler<'a> {
    /// Returns `None` unless the first alphabet is A to Z.
    pub fn new(config: &'a Config) -> Option<Self> {
        let family = config.languages.families.first().filter(|first| first.alphabet.is_latin())?;
        Some(Self {
            kernel: config.kernel,
            rows: family.pairs().sample_rows()?,
            shifts: Vec::new(),
            open: Vec::new(),
            unseen: Vec::new(),
            long_enough: Picked::default(),
            ends: Picked::default(),
            quarters: Picked::default(),
            votes: Vec::new(),
            spare_samples: Vec::new(),
            repeats: Vec::new(),
            crib_steps: Vec::new(),
        })
    }

    /// Fills in `shifts` and `open` for a batch. A message is open unless its sample meets `need`.
    pub fn sample(&mut self, texts: Texts, need: Need) {
        let Texts { bytes, messages, .. } = texts;
        if bytes.len() >= 2 * SHORTEST * messages.len() {
            return self.sample_each(bytes, messages, need);
        }
        // Most messages are too short to be settled, so picking out the others pays.
        let mut picked = std::mem::take(&mut self.long_enough);
        let long_enough = messages.iter().zip(0..).filter(|(message, _)| message.len() >= SHORTEST);
        picked.origins.clear();
        picked.origins.extend(long_enough.map(|(_, number)| number));
        picked.messages.clear();
        picked.messages.extend(picked.origins.iter().map(|&number| messages[number as usize]));
        self.sample_each(bytes, &picked.messages, need);
        self.spread_over_batch(&picked.origins, messages.len());
        self.long_enough = picked;
    }

    /// Turns `shifts` and `open`, which are those of the messages with these `numbers`, into those
    /// of all `count` messages of the batch. A message that was not sampled is open.
    #[inline]
    fn spread_over_batch(&mut self, numbers: &[u32], count: usize) {
        let Self { shifts, open, spare_samples: picked_open, .. } = self;
        let picked_shifts = std::mem::replace(shifts, vec![0; count]);
        std::mem::swap(open, picked_open);
        open.clear();
        let unsampled = |number: u32| (number, PairSample::default());
        let mut picked_open = picked_open.iter().peekable();
        let mut next = 0;
        for ((&number, shift), place) in numbers.iter().zip(picked_shifts).zip(0..) {
            open.extend((next..number).map(unsampled));
            let still_open = picked_open.next_if(|(open_place, _)| *open_place == place);
            open.extend(still_open.map(|&(_, sample)| (number, sample)));
            shifts[number as usize] = shift;
            next = number + 1;
        }
        open.extend((next..count as u32).map(unsampled));
    }

    /// Fills in `shifts` and `open` for `messages`, which are numbered by their places in that
    /// list.
    fn sample_each(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        let Self { kernel, rows, shifts, open, repeats, .. } = self;
        shifts.resize(messages.len(), 0);
        open.clear();
        // A short message that repeats a word is left to be read as words, where a repeat counts
        // only once.
        kernel.repeats(bytes, messages, SHORTEST, repeats);
        kernel.sample(
            rows,
            need.margins(),
            SampledBatch { bytes, messages, blind: repeats },
            shifts,
            open,
        );
        self.sample_ends(bytes, messages, need);
    }

    /// Takes a second sample from the end of open messages, and drops from `open` those that it
    /// settles. The first sample of a line of code or of a log often falls on its indent, or on
    /// numbers.
    fn sample_ends(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        let count = self.pick_ends(messages);
        if count == 0 {
            return;
        }
        let Self { kernel, rows, shifts, open, ends, spare_samples: seconds, .. } = self;
        seconds.clear();
        let never_settle = Need::More.margins();
        let end_messages = &ends.messages[..count];
        let batch = SampledBatch { bytes, messages: end_messages, blind: &[] };
        kernel.sample(rows, never_settle, batch, &mut vec![0; count], seconds);
        for ((end, &place), &(_, second)) in end_messages.iter().zip(&ends.origins).zip(&*seconds) {
            let (number, first) = open[place as usize];
            let (counts, combined) = combine(first, second, end.len());
            let is_settled = counts & combined.settles(LONGEST_SAMPLED, need.margins());
            shifts[number as usize] = combined.best;
            let number = select_unpredictable(is_settled, SETTLED, number);
            open[place as usize] = (number, select_unpredictable(counts, combined, first));
        }
        // This is `retain`, without a branch that would be hard to predict.
        let mut kept = 0;
        for place in 0..open.len() {
            let (number, sample) = open[place];
            open[kept] = (number, sample);
            kept += usize::from(number != SETTLED);
        }
        open.truncate(kept);
    }

    /// Puts the ends of the open `messages` that are worth a second sample at the front of `ends`,
    /// and returns how many there are.
    #[inline]
    fn pick_ends(&mut self, messages: &[Message]) -> usize {
        let room = self.open.len() + 1;
        self.ends.messages.resize(room, Message::default());
        self.ends.origins.resize(room, 0);
        let ends = &mut self.ends.messages[..room];
        let origins = &mut self.ends.origins[..room];
        let mut count = 0;
        for (&(number, sample), place) in self.open.iter().zip(0..) {
            // Every end is written, to spare a branch. The next end overwrites one that is not
            // wanted, so the start of a short message's end may wrap round without harm.
            let message = messages[number as usize];
            let len = message.len();
            let start = message.end.wrapping_sub((len / 2).max(WHOLE_SAMPLE) as u32);
            ends[count] = Message { start, ..message };
            origins[count] = place;
            let has_room_for_two = (FEWEST_FOR_TWO..=LONGEST_SAMPLED).contains(&len);
            count += usize::from(has_room_for_two & Self::settled_shift(sample, len).is_none());
        }
        count
    }

    /// Fills in `unseen`, and adds those messages to `open`. Searches of the whole batch find the
    /// unseen messages, so that the others pay next to nothing.
    pub fn find_unseen(&mut self, config: &Config, texts: Texts) {
        let Self { unseen, open, crib_steps, .. } = self;
        unseen.clear();
        for cribs in &config.cribs {
            cribs.suspects(config.kernel, texts.bytes, texts.messages, crib_steps, unseen);
        }
        unseen.retain(|&number| !config.find_cribs(texts.get(number as usize)).is_empty());
        find_later_alphabets(config, texts, unseen);
        unseen.sort_unstable();
        unseen.dedup();
        if !unseen.is_empty() {
            // The sort is stable, so a message that was open already keeps its sample.
            open.extend(unseen.iter().map(|&number| (number, PairSample::default())));
            open.sort_by_key(|&(number, _)| number);
            open.dedup_by_key(|&mut (number, _)| number);
        }
    }

    /// The `sample` of a message of `len` bytes, if the message is long enough to have had one.
    #[inline]
    pub fn if_taken(sample: PairSample, len: usize) -> Option<PairSample> {
        (len >= SHORTEST).then_some(sample)
    }

    /// The shift of a message of `len` bytes, if its `sample` is enough to settle the key.
    #[inline]
    pub fn settled_shift(sample: PairSample, len: usize) -> Option<u8> {
        sample.settles(len, Need::Key.margins()).then_some(sample.best)
    }

    /// Fills in `votes`, by a sample from the middle of each quarter of the open `texts` that are too
    /// long for one sample.
    pub fn sample_quarters(&mut self, texts: Texts) {
        let Self { kernel, rows, open, votes, quarters, spare_samples: samples, .. } = self;
        quarters.messages.clear();
        quarters.origins.clear();
        for &(number, _) in open.iter() {
            let range = texts.messages[number as usize].range();
            if range.len() > LONGEST_SAMPLED {
                quarters.messages.extend(middles_of_quarters(range));
                quarters.origins.push(number);
            }
        }
        votes.clear();
        if quarters.origins.is_empty() {
            return;
        }
        samples.clear();
        let middles = &quarters.messages[..];
        let batch = SampledBatch { bytes: texts.bytes, messages: middles, blind: &[] };
        kernel.sample(rows, Need::More.margins(), batch, &mut vec![0; middles.len()], samples);
        for ((four, middles), &number) in
            samples.chunks(4).zip(middles.chunks(4)).zip(&quarters.origins)
        {
            votes.extend(Vote::of(number, four, middles[0].len()));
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

/// The shift that at least three quarters of a long message settle on.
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
    fn of(number: u32, samples: &[(u32, PairSample)], len: usize) -> Option<Self> {
        let all = samples.iter().map(|&(_, sample)| sample);
        let settled = all.filter(|sample| sample.settles(len, Need::Key.margins()));
        let backing = |shift: u8| settled.clone().filter(move |sample| sample.best == shift);
        let shift =
            settled.clone().map(|sample| sample.best).find(|&shift| backing(shift).count() >= 3)?;
        Some(Self { number, shift, margin: backing(shift).map(|sample| fine(sample.margin)).sum() })
    }
}

/// Adds to `numbers` the messages of `texts` that have a symbol of any common family but the first.
#[inline]
fn find_later_alphabets(config: &Config, texts: Texts, numbers: &mut Vec<u32>) {
    let Texts { bytes, messages, is_ascii, .. } = texts;
    let later = &config.languages.common()[1..];
    // One search serves all the families, since the first bytes of their symbols lie close together.
    let opening_bytes = || later.iter().flat_map(Family::opening_bytes).copied();
    let Some((least, most)) = opening_bytes().min().zip(opening_bytes().max()) else { return };
    if is_ascii && !least.is_ascii() {
        return;
    }
    let mut next = 0;
    while let Some(from) = messages.get(next).map(|message| message.start as usize)
        && let Some(at) = config.kernel.find_between(least, most, &bytes[from..])
    {
        let is_before = |message: &&Message| message.end as usize <= from + at;
        next += messages[next..].iter().take_while(is_before).count();
        let has_symbols =
            next < messages.len() && later.iter().any(|family| family.occurs_in(texts.get(next)));
        numbers.extend(has_symbols.then_some(next as u32));
        next += 1;
    }
}

#[test]
fn a_sample_settles_sentences_and_quarters_settle_what_three_agree_on() {
    let config = Config::english();
    let mut sampler = Sampler::new(&config).unwrap();
    let shifted = "wkh ihuub ohdyhv dw qrrq dqg zh vkdoo eh rq lw ";
    let plain = "and then we shall all be on the boat together ";
    let messages = [Message::new(0..shifted.len(), 0), Message::new(0..3, 0)];
    sampler.sample(Texts::new(shifted.as_bytes(), &messages), Need::Key);
    let [(1, open)] = sampler.open[..] else { panic!("{:?}", sampler.open) };
    assert_eq!((sampler.shifts[0], Sampler::settled_shift(open, 3)), (3, None));

    let line = " ".repeat(90) + shifted;
    let messages = &[Message::new(0..line.len(), 0)];
    sampler.sample(Texts::new(line.as_bytes(), messages), Need::Key);
    assert_eq!((sampler.shifts[0], sampler.open.len()), (3, 0));

    let mut quarters = |plains: usize| {
        let text = plain.repeat(plains) + &shifted.repeat(16 - plains);
        let messages = [Message::new(0..text.len(), 0)];
        let texts = Texts::new(text.as_bytes(), &messages);
        sampler.sample(texts, Need::Key);
        sampler.sample_quarters(texts);
        sampler.vote(0).map(|vote| vote.shift)
    };
    assert_eq!(quarters(4), Some(3));
    assert_eq!(quarters(8), None);
}
