//! The first step: a glance at 32 letter pairs of every message of a batch.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::finding::{BEYOND_DOUBT, FITS};
use crate::base::Message;
use crate::base::bits::{Fine, HalfBits, fine};
use crate::kernel::{
    GLANCE_ROWS, Glance, Kernel, LONGEST_ECHO, LONGEST_GLANCE, Margins, WHOLE_GLANCE,
};
use crate::solve::setup::Setup;
use crate::solve::verdict::Texts;

/// The margin that a glance needs if it sees only part of a message, which may mix two keys.
const SAMPLE_FITS: HalfBits = 24;
/// A shorter message is seldom settled by its pairs, and its words are read as quickly.
const SHORTEST: usize = 12;
/// In a shorter message, a second glance would see much the same as the first.
const FEWEST_FOR_TWO: usize = LONGEST_ECHO + 1;
/// From this length on the two overlap little. It is then enough that they agree, rule out all other
/// shifts between them, and have this margin together.
const FEWEST_TO_AGREE: usize = 80;
const BOTH_FIT: HalfBits = 20;

/// What a glance must be good for to be the whole answer.
#[derive(Clone, Copy)]
pub enum Need {
    Key,
    Confidence,
    /// More than a glance can tell, such as the language.
    More,
}

impl Need {
    fn margins(self) -> &'static Margins {
        const fn at_least(least: HalfBits) -> Margins {
            let (mut needed, mut len) = ([None; LONGEST_GLANCE + 2], SHORTEST);
            while len <= LONGEST_GLANCE {
                let fits = if len <= WHOLE_GLANCE { FITS } else { SAMPLE_FITS };
                needed[len] = Some(if fits > least { fits } else { least });
                len += 1;
            }
            needed
        }
        match self {
            Self::Key => &const { at_least(0) },
            Self::Confidence => &const { at_least(BEYOND_DOUBT) },
            Self::More => &[None; LONGEST_GLANCE + 2],
        }
    }
}

pub struct Glancer<'a> {
    kernel: Kernel,
    rows: &'a [u8; GLANCE_ROWS],
    /// The shift of each message that the last look settled.
    pub shifts: Vec<u8>,
    /// The others, by their number.
    pub open: Vec<(u32, Glance)>,
    /// The messages that are long enough for a glance, with their numbers as `line`.
    longer: Vec<Message>,
    /// The ends of open messages, with their places in `open` as `line`, and the glances at them.
    ends: Vec<Message>,
    seconds: Vec<(u32, Glance)>,
    /// A bit for each message.
    echoes: Vec<u32>,
}

impl<'a> Glancer<'a> {
    /// `None` unless the first alphabet is A to Z.
    pub fn new(setup: &'a Setup) -> Option<Self> {
        let family = setup.languages.families.first().filter(|first| first.alphabet.is_latin())?;
        let rows = family.pairs().glance_rows()?;
        let (shifts, open, longer, ends, seconds, echoes) = Default::default();
        Some(Self { kernel: setup.kernel, rows, shifts, open, longer, ends, seconds, echoes })
    }

    pub fn look(&mut self, Texts { bytes, messages }: Texts, need: Need) {
        if bytes.len() >= 2 * SHORTEST * messages.len() {
            return self.look_at(bytes, messages, need);
        }
        // Most are too short to be settled, so picking out the others pays.
        let mut longer = std::mem::take(&mut self.longer);
        let numbered = || messages.iter().zip(0..).filter(|(message, _)| message.len() >= SHORTEST);
        longer.clear();
        longer.extend(numbered().map(|(message, number)| Message { line: number, ..*message }));
        self.look_at(bytes, &longer, need);
        let Self { shifts, open, seconds: glances, .. } = self;
        let longer_shifts = std::mem::replace(shifts, vec![0; messages.len()]);
        std::mem::swap(open, glances);
        open.clear();
        let (mut glances, mut done) = (glances.iter().peekable(), 0);
        for ((message, shift), place) in longer.iter().zip(longer_shifts).zip(0..) {
            open.extend((done..message.line).map(|number| (number, Glance::default())));
            open.extend(
                glances.next_if(|entry| entry.0 == place).map(|entry| (message.line, entry.1)),
            );
            (shifts[message.line as usize], done) = (shift, message.line + 1);
        }
        open.extend((done..messages.len() as u32).map(|number| (number, Glance::default())));
        self.longer = longer;
    }

    fn look_at(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        let Self { kernel, rows, shifts, open, echoes, .. } = self;
        shifts.resize(messages.len(), 0);
        open.clear();
        // A short message that repeats a word is left to be read as words, where it counts once.
        kernel.echoes(bytes, messages, SHORTEST, echoes);
        kernel.glance((rows, need.margins()), bytes, (messages, echoes), shifts, open);
        self.look_again(bytes, messages, need);
    }

    /// The spans of a line of code or of a log often fall on its indent, or on numbers. So a second
    /// glance goes to its end, and counts if the first left its shift in the running.
    fn look_again(&mut self, bytes: &[u8], messages: &[Message], need: Need) {
        const SETTLED: u32 = u32::MAX;
        let Self { kernel, shifts, open, ends, seconds, .. } = self;
        ends.resize(open.len() + 1, Message::default());
        let mut count = 0;
        for (&(number, glance), place) in open.iter().zip(0..) {
            let (message, len) = (messages[number as usize], messages[number as usize].len());
            let start = message.end.wrapping_sub((len / 2).max(WHOLE_GLANCE) as u32);
            ends[count] = Message { start, line: place, ..message };
            let is_sampled = (FEWEST_FOR_TWO..=LONGEST_GLANCE).contains(&len);
            count += usize::from(is_sampled & Self::settled(glance, len).is_none());
        }
        if count == 0 {
            return;
        }
        seconds.clear();
        let never = (self.rows, Need::More.margins());
        kernel.glance(never, bytes, (&ends[..count], &[]), &mut vec![0; count], seconds);
        for (part, &(_, second)) in ends.iter().zip(&*seconds) {
            let (number, first) = open[part.line as usize];
            let (both, is_alone) =
                (first.close & second.close, Self::settled(second, LONGEST_GLANCE).is_some());
            let agree = (first.best == second.best)
                & (both == 1 << (first.best % 32))
                & (first.margin.saturating_add(second.margin) >= BOTH_FIT)
                & (part.len() >= FEWEST_TO_AGREE / 2);
            let joint = Glance { close: both, margin: SAMPLE_FITS, ..second };
            let (counts, second) =
                (agree | (is_alone & (both != 0)), select_unpredictable(is_alone, second, joint));
            let is_settled = counts & second.settles(LONGEST_GLANCE, need.margins());
            shifts[number as usize] = second.best;
            open[part.line as usize] = (
                select_unpredictable(is_settled, SETTLED, number),
                select_unpredictable(counts, second, first),
            );
        }
        let mut kept = 0;
        for place in 0..open.len() {
            let entry = open[place];
            (open[kept], kept) = (entry, kept + usize::from(entry.0 != SETTLED));
        }
        open.truncate(kept);
    }

    /// Adds the messages with these `numbers`, which are in order, to the open ones.
    pub fn reopen(&mut self, numbers: &[u32]) {
        if !numbers.is_empty() {
            self.open.extend(numbers.iter().map(|&number| (number, Glance::default())));
            self.open.sort_by_key(|entry| entry.0);
            self.open.dedup_by_key(|entry| entry.0);
        }
    }

    /// The glance at a message of `len` bytes, if it is long enough to have had one.
    #[inline]
    pub fn taken(glance: Glance, len: usize) -> Option<Glance> {
        Self::is_long_enough(len).then_some(glance)
    }

    #[inline]
    pub fn is_long_enough(len: usize) -> bool {
        len >= SHORTEST
    }

    /// The shift of a message of `len` bytes, if its glance is enough for that.
    #[inline]
    pub fn settled(glance: Glance, len: usize) -> Option<u8> {
        glance.settles(len, Need::Key.margins()).then_some(glance.best)
    }

    /// For a message too long for one glance: the shift that three of its quarters settle on, and
    /// the sum of their margins.
    #[inline]
    pub fn quarters(&self, bytes: &[u8], message: Message) -> Option<(u8, Fine)> {
        (message.len() > LONGEST_GLANCE).then(|| self.vote(bytes, message.range())).flatten()
    }

    fn vote(&self, bytes: &[u8], range: Range<usize>) -> Option<(u8, Fine)> {
        let (quarter, len) = (range.len() / 4, (range.len() / 4).min(LONGEST_GLANCE));
        let middles: [Message; 4] = std::array::from_fn(|i| {
            let start = range.start + i * quarter + (quarter - len) / 2;
            Message::new(start..start + len, 0)
        });
        let mut glances = Vec::with_capacity(4);
        self.kernel.glance(
            (self.rows, Need::More.margins()),
            bytes,
            (&middles, &[]),
            &mut [0; 4],
            &mut glances,
        );
        glances.retain(|(_, glance)| glance.settles(len, Need::Key.margins()));
        let agreeing =
            |shift| glances.iter().map(|entry| entry.1).filter(move |other| other.best == shift);
        let agreed =
            glances.iter().map(|entry| entry.1.best).find(|&shift| agreeing(shift).count() >= 3);
        agreed.map(|shift| (shift, agreeing(shift).map(|glance| fine(glance.margin)).sum()))
    }
}

#[test]
fn a_glance_settles_sentences_and_quarters_settle_what_three_agree_on() {
    let setup = Setup::english();
    let mut glancer = Glancer::new(&setup).unwrap();
    let (shifted, plain) = (
        "wkh ihuub ohdyhv dw qrrq dqg zh vkdoo eh rq lw ",
        "and then we shall all be on the boat together ",
    );
    let messages = [Message::new(0..shifted.len(), 0), Message::new(0..3, 0)];
    glancer.look(Texts { bytes: shifted.as_bytes(), messages: &messages }, Need::Key);
    let [(1, open)] = glancer.open[..] else { panic!("{:?}", glancer.open) };
    assert_eq!((glancer.shifts[0], Glancer::settled(open, 3)), (3, None));

    let line = " ".repeat(90) + shifted;
    glancer.look(
        Texts { bytes: line.as_bytes(), messages: &[Message::new(0..line.len(), 0)] },
        Need::Key,
    );
    assert_eq!((glancer.shifts[0], glancer.open.len()), (3, 0));

    let quarters = |plains: usize| {
        let text = plain.repeat(plains) + &shifted.repeat(16 - plains);
        glancer.quarters(text.as_bytes(), Message::new(0..text.len(), 0))
    };
    assert!(matches!(quarters(4), Some((3, _))));
    assert_eq!(quarters(8), None);
}
