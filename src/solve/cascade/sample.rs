//! The first step: a sample of 32 letter pairs of every message of a batch.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::base::{Fine, HalfBits, Message, fine};
use crate::config::Config;
use crate::kernel::{
    Kernel, LONGEST_REPEATING, LONGEST_SAMPLED, Margins, PairSample, SAMPLE_ROWS, WHOLE_SAMPLE,
};
use crate::score::Family;
use crate::solve::verdict::Texts;
use crate::tuning::pairs::*;

/// In a shorter message, a second sample would see much the same as the first.
const FEWEST_FOR_TWO: usize = LONGEST_REPEATING + 1;

/// What a sample must be good for to be the whole answer.
#[derive(Clone, Copy)]
pub enum Need {
    Key,
    Confidence,
    /// More than any sample can tell.
    More,
}

impl Need {
    fn margins(self) -> &'static Margins {
        const fn at_least(least: HalfBits) -> Margins {
            let (mut needed, mut len) = ([None; LONGEST_SAMPLED + 2], SHORTEST);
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

pub struct Sampler<'a> {
    kernel: Kernel,
    rows: &'a [u8; SAMPLE_ROWS],
    /// The shift of each message that the last look settled.
    pub shifts: Vec<u8>,
    /// The others, by their number.
    pub open: Vec<(u32, PairSample)>,
    /// The messages that are long enough for a sample, with their numbers as `line`.
    longer: Vec<Message>,
    /// The ends of open messages, with their places in `open` as `line`, and the samples of them.
    ends: Vec<Message>,
    seconds: Vec<(u32, PairSample)>,
    /// A bit for each message.
    repeats: Vec<u32>,
    /// The numbers of those that have a crib, or a second alphabet, which a sample cannot see.
    pub unseen: Vec<u32>,
    steps: Vec<u8>,
}

impl<'a> Sampler<'a> {
    /// `None` unless the first alphabet is A to Z.
    pub fn new(config: &'a Config) -> Option<Self> {
        let family = config.languages.families.first().filter(|first| first.alphabet.is_latin())?;
        let (rows, kernel) = (family.pairs().sample_rows()?, config.kernel);
        let (shifts, open, longer, ends, seconds, repeats, unseen, steps) = Default::default();
        Some(Self { kernel, rows, shifts, open, longer, ends, seconds, repeats, unseen, steps })
    }

    pub fn look(&mut self, Texts { bytes, messages, .. }: Texts, need: Need) {
        if bytes.len() >= 2 * SHORTEST * messages.len() {
            return self.look_at(bytes, messages, need);
        }
        // Most are too short to be settled, so picking out the others pays.
        let mut longer = std::mem::take(&mut self.longer);
        let numbered = || messages.iter().zip(0..).filter(|(message, _)| message.len() >= SHORTEST);
        longer.clear();
        longer.extend(numbered().map(|(message, number)| Message { line: number, ..*message }));
        self.look_at(bytes, &longer, need);
        let Self { shifts, open, seconds: samples, .. } = self;
        let longer_shifts = std::mem::replace(shifts, vec![0; messages.len()]);
        std::mem::swap(open, samples);
        open.clear();
        let (mut samples, mut done) = (samples.iter().peekable(), 0);
        for ((message, shift), place) in longer.iter().zip(longer_shifts).zip(0..) {
            open.extend((done..message.line).map(|number| (number, PairSample::default())));
            let own = samples.next_if(|entry| entry.0 == place);
            open.extend(own.map(|entry| (message.line, entry.1)));
            (shifts[message.line as usize], done) = (shift, message.line + 1);
        }
        open.extend((done..messages.len() as u32).map(|number| (number, PairSample::default())));
        self.longer = longer;
    }

    fn look_at(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        let Self { kernel, rows, shifts, open, repeats, .. } = self;
        shifts.resize(messages.len(), 0);
        open.clear();
        // A short message that repeats a word is left to be read as words, where it counts once.
        kernel.repeats(bytes, messages, SHORTEST, repeats);
        kernel.sample((rows, need.margins()), bytes, (messages, repeats), shifts, open);
        self.look_again(bytes, messages, need);
    }

    /// The spans of a line of code or of a log often fall on its indent, or on numbers. So a second
    /// sample goes to its end, and counts if the first left its shift in the running.
    fn look_again(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        const SETTLED: u32 = u32::MAX;
        let Self { kernel, shifts, open, ends, seconds, .. } = self;
        ends.resize(open.len() + 1, Message::default());
        let mut count = 0;
        for (&(number, sample), place) in open.iter().zip(0..) {
            let (message, len) = (messages[number as usize], messages[number as usize].len());
            let start = message.end.wrapping_sub((len / 2).max(WHOLE_SAMPLE) as u32);
            ends[count] = Message { start, line: place, ..message };
            let is_sampled = (FEWEST_FOR_TWO..=LONGEST_SAMPLED).contains(&len);
            count += usize::from(is_sampled & Self::settled(sample, len).is_none());
        }
        if count == 0 {
            return;
        }
        seconds.clear();
        let never = (self.rows, Need::More.margins());
        kernel.sample(never, bytes, (&ends[..count], &[]), &mut vec![0; count], seconds);
        for (part, &(_, second)) in ends.iter().zip(&*seconds) {
            let (number, first) = open[part.line as usize];
            let (both, is_alone) =
                (first.close & second.close, Self::settled(second, LONGEST_SAMPLED).is_some());
            let agree = (first.best == second.best)
                & (both == 1 << (first.best % 32))
                & (first.margin.saturating_add(second.margin) >= BOTH_FIT)
                & (part.len() >= FEWEST_TO_AGREE / 2);
            let joint = PairSample { close: both, margin: SAMPLE_FITS, ..second };
            let (counts, second) =
                (agree | (is_alone & (both != 0)), select_unpredictable(is_alone, second, joint));
            let is_settled = counts & second.settles(LONGEST_SAMPLED, need.margins());
            shifts[number as usize] = second.best;
            let number = select_unpredictable(is_settled, SETTLED, number);
            open[part.line as usize] = (number, select_unpredictable(counts, second, first));
        }
        let mut kept = 0;
        for place in 0..open.len() {
            let entry = open[place];
            (open[kept], kept) = (entry, kept + usize::from(entry.0 != SETTLED));
        }
        open.truncate(kept);
    }

    /// Lists the unseen messages, and opens them. Searches of the whole batch find them, so that the
    /// others pay next to nothing.
    pub fn find_unseen(&mut self, config: &Config, texts: Texts) {
        let (Texts { bytes, messages, is_ascii, .. }, Self { unseen, open, steps, .. }) =
            (texts, self);
        unseen.clear();
        for cribs in &config.cribs {
            cribs.suspects(config.kernel, (bytes, messages), steps, unseen);
        }
        unseen.retain(|&number| !config.find_cribs(texts.get(number as usize)).is_empty());
        let families = &config.languages.families;
        for (number, family) in families.iter().enumerate().skip(1) {
            let opens_alike = |other: &&Family| other.starts_symbol == family.starts_symbol;
            let is_absent = is_ascii && !family.starts_symbol[..128].contains(&true);
            if is_absent || families[1..number].iter().any(|other| opens_alike(&other)) {
                continue;
            }
            let mut next = 0;
            while let Some(from) = messages.get(next).map(|message| message.start as usize)
                && let Some(at) = family.next_opening(&bytes[from..])
            {
                next += messages[next..].iter().take_while(|m| m.end as usize <= from + at).count();
                let has_symbols = next < messages.len()
                    && families[number..]
                        .iter()
                        .filter(opens_alike)
                        .any(|own| own.occurs_in(texts.get(next)));
                unseen.extend(has_symbols.then_some(next as u32));
                next += 1;
            }
        }
        unseen.sort_unstable();
        unseen.dedup();
        if !unseen.is_empty() {
            open.extend(unseen.iter().map(|&number| (number, PairSample::default())));
            open.sort_by_key(|entry| entry.0);
            open.dedup_by_key(|entry| entry.0);
        }
    }

    /// The sample of a message of `len` bytes, if it is long enough to have had one.
    #[inline]
    pub fn taken(sample: PairSample, len: usize) -> Option<PairSample> {
        Self::is_long_enough(len).then_some(sample)
    }

    #[inline]
    pub fn is_long_enough(len: usize) -> bool {
        len >= SHORTEST
    }

    /// The shift of a message of `len` bytes, if its sample is enough for that.
    #[inline]
    pub fn settled(sample: PairSample, len: usize) -> Option<u8> {
        sample.settles(len, Need::Key.margins()).then_some(sample.best)
    }

    /// For a message too long for one sample: the shift that three of its quarters settle on, and
    /// the sum of their margins.
    #[inline]
    pub fn quarters(&self, bytes: &[u8], message: Message) -> Option<(u8, Fine)> {
        (message.len() > LONGEST_SAMPLED).then(|| self.vote(bytes, message.range())).flatten()
    }

    fn vote(&self, bytes: &[u8], range: Range<usize>) -> Option<(u8, Fine)> {
        let (quarter, len) = (range.len() / 4, (range.len() / 4).min(LONGEST_SAMPLED));
        let middles: [Message; 4] = std::array::from_fn(|i| {
            let start = range.start + i * quarter + (quarter - len) / 2;
            Message::new(start..start + len, 0)
        });
        let (mut samples, never) = (Vec::with_capacity(4), (self.rows, Need::More.margins()));
        self.kernel.sample(never, bytes, (&middles, &[]), &mut [0; 4], &mut samples);
        samples.retain(|(_, sample)| sample.settles(len, Need::Key.margins()));
        let agreeing =
            |shift| samples.iter().map(|entry| entry.1).filter(move |other| other.best == shift);
        let agreed =
            samples.iter().map(|entry| entry.1.best).find(|&shift| agreeing(shift).count() >= 3);
        agreed.map(|shift| (shift, agreeing(shift).map(|sample| fine(sample.margin)).sum()))
    }
}

#[test]
fn a_sample_settles_sentences_and_quarters_settle_what_three_agree_on() {
    let config = Config::english();
    let mut sampler = Sampler::new(&config).unwrap();
    let shifted = "wkh ihuub ohdyhv dw qrrq dqg zh vkdoo eh rq lw ";
    let plain = "and then we shall all be on the boat together ";
    let messages = [Message::new(0..shifted.len(), 0), Message::new(0..3, 0)];
    sampler.look(Texts::new(shifted.as_bytes(), &messages), Need::Key);
    let [(1, open)] = sampler.open[..] else { panic!("{:?}", sampler.open) };
    assert_eq!((sampler.shifts[0], Sampler::settled(open, 3)), (3, None));

    let line = " ".repeat(90) + shifted;
    let messages = &[Message::new(0..line.len(), 0)];
    sampler.look(Texts::new(line.as_bytes(), messages), Need::Key);
    assert_eq!((sampler.shifts[0], sampler.open.len()), (3, 0));

    let quarters = |plains: usize| {
        let text = plain.repeat(plains) + &shifted.repeat(16 - plains);
        sampler.quarters(text.as_bytes(), Message::new(0..text.len(), 0))
    };
    assert!(matches!(quarters(4), Some((3, _))));
    assert_eq!(quarters(8), None);
}
