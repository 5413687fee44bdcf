//! The first verdicts on the messages that word rows have read, for 32 messages at a time.
//!
//! A test on the scores of one message is a long chain of steps that wait for each other. Here each
//! field of the scores is first copied into an array, so that the same tests become vector code.

use super::read::{is_final, may_need_joining};
use super::sample::{Need, if_taken};
use super::standing::{Leads, by_leads};
use crate::base::Eighths;
use crate::base::mask::{MASK_BITS, mask_where};
use crate::kernel::{Kernel, LANES, PairSample, SampleGroup, dispatch};
use crate::recipe::Key;
use crate::score::Scores;
use crate::solve::verdict::Verdict;
use crate::tuning::spans::{FEWEST_UNEVEN_WORDS, FLUENT_BYTE};

/// What word rows and the pair sample have found of up to 32 messages, with one array for each
/// field.
#[derive(Default)]
pub struct Columns {
    /// The length of each message, up to `u16::MAX`.
    lens: [u16; MASK_BITS],
    /// The messages' pair samples. Their own lengths are not filled in.
    samples: SampleGroup,
    /// The language that suits each message's best shift.
    langs: [u8; MASK_BITS],
    plain_gaps: [u8; MASK_BITS],
    scores: [i16; MASK_BITS],
    bests: [u8; MASK_BITS],
    leads: [u8; MASK_BITS],
    words: [u16; MASK_BITS],
    odd_words: [u16; MASK_BITS],
    may_be_groups: [bool; MASK_BITS],
}

/// What the words of up to 32 messages say. Each mask has one bit for each message.
pub struct ByWords {
    /// The verdict that each message's scores give, whether or not that verdict is final.
    pub verdicts: [Verdict; MASK_BITS],
    /// The verdict [needs backing](Verdict::needs_backing).
    pub needs_backing: u32,
    /// The scores [are final](is_final).
    pub is_final: u32,
    /// The message [may need joining](may_need_joining).
    pub may_need_joining: u32,
    /// The score is poor for the message's length, so the message may be in another language, or
    /// have two keys.
    pub scores_poorly: u32,
    /// The pair sample alone has settled the key.
    pub has_sampled_key: u32,
}

impl Columns {
    /// Enters the message at `place`, which has `len` bytes. `langs` has the language that suits
    /// each shift best.
    #[inline(always)]
    pub fn set(
        &mut self,
        place: usize,
        len: usize,
        sample: PairSample,
        scores: &Scores,
        langs: &[u8; LANES],
    ) {
        self.lens[place] = len.min(u16::MAX.into()) as u16;
        self.samples.set(place, sample);
        self.langs[place] = langs[usize::from(scores.best) % LANES];
        self.plain_gaps[place] = scores.gaps[0];
        self.scores[place] = scores.score;
        self.bests[place] = scores.best;
        self.leads[place] = scores.lead;
        self.words[place] = scores.words;
        self.odd_words[place] = scores.odd_words;
        self.may_be_groups[place] = scores.may_be_groups;
    }

    /// The scores at `place`, but for their gaps.
    #[inline(always)]
    fn scores(&self, place: usize) -> Scores {
        Scores {
            gaps: [0; LANES],
            score: self.scores[place],
            best: self.bests[place],
            lead: self.leads[place],
            words: self.words[place],
            odd_words: self.odd_words[place],
            may_be_groups: self.may_be_groups[place],
        }
    }

    #[inline(always)]
    fn verdict(&self, place: usize) -> Verdict {
        let lead = Eighths::from(self.leads[place]);
        let leads = Leads {
            over_rivals: lead,
            over_noise: self.scores[place].into(),
            plain_gap: self.plain_gaps[place].into(),
            hidden_gap: if self.bests[place] == 0 { lead } else { 0 },
        };
        by_leads(Key::caesar(0, self.bests[place]), self.langs[place], leads)
    }

    /// Tests all 32 places. The results for a place that was not entered mean nothing.
    pub fn test(&self, kernel: Kernel) -> ByWords {
        dispatch!(kernel, _simd => self.test_each(), else self.test_each())
    }

    #[inline(always)]
    fn test_each(&self) -> ByWords {
        let len = |place: usize| usize::from(self.lens[place]);
        let mut verdicts = [Verdict::default(); MASK_BITS];
        for (place, verdict) in verdicts.iter_mut().enumerate() {
            *verdict = self.verdict(place);
        }
        ByWords {
            verdicts,
            needs_backing: mask_where(
                #[inline(always)]
                |place| self.verdict(place).needs_backing(),
            ),
            is_final: mask_where(
                #[inline(always)]
                |place| {
                    let pairs = if_taken(self.samples.get(place), len(place));
                    is_final(&self.scores(place), len(place), pairs)
                },
            ),
            may_need_joining: mask_where(|place| may_need_joining(&self.scores(place), len(place))),
            scores_poorly: mask_where(|place| {
                (self.words[place] >= FEWEST_UNEVEN_WORDS)
                    & (Eighths::from(self.scores[place]) < FLUENT_BYTE * len(place) as Eighths)
            }),
            has_sampled_key: mask_where(|place| {
                Need::KEY.is_met(self.samples.get(place), len(place))
            }),
        }
    }
}
