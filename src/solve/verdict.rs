//! The texts that are cracked, and what is concluded about them.
//!
//! A [`Verdict`] is eight bytes, and is all that a message under one shift needs. Any other recipe
//! has a [`Plan`] beside its verdict.

use std::ops::Range;

use crate::base::{Eighths, Message};
use crate::config::Config;
use crate::recipe::{Key, Plan, Plans, Recipe, Treatment};
use crate::tuning::context::WEAK_HIDDENNESS;

/// A confidence of one, in the ten-thousandths that confidences are kept in.
pub const CERTAIN: u16 = 10_000;
/// The most that evidence can earn. Such answers are measured to be right about this often.
pub const SUREST: u16 = CERTAIN - 1;

/// How much of a verdict is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only the key. The confidence and the language may be rough.
    Key,
    /// The key, its confidence and the language.
    Full,
}

/// The texts to score: ranges of `bytes` in order, with no quoting.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub bytes: &'a [u8],
    pub messages: &'a [Message],
    /// Whether the bytes are known to be ASCII.
    pub is_ascii: bool,
    /// Where one match of a pattern ends and another follows within a text, as offsets in `bytes`.
    /// The byte at each offset parts the two matches, and belongs to neither.
    pub joints: &'a [u32],
}

impl<'a> Texts<'a> {
    #[cfg(test)]
    pub fn new(bytes: &'a [u8], messages: &'a [Message]) -> Self {
        Self { bytes, messages, is_ascii: false, joints: &[] }
    }

    /// The bytes of text number `index`.
    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[self.messages[index].range()]
    }

    /// Text number `index`, with the joints in it.
    #[inline]
    pub fn text(self, index: usize) -> Text<'a> {
        let Message { start, end, .. } = self.messages[index];
        let later = &self.joints[self.joints.partition_point(|&joint| joint < start)..];
        Text {
            bytes: self.get(index),
            start,
            joints: &later[..later.partition_point(|&joint| joint < end)],
        }
    }

    /// The bytes of each text, in order.
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.messages.iter().map(|message| &self.bytes[message.range()])
    }
}

/// One text, which may be several matches of a pattern. A key starts again in each match.
#[derive(Clone, Copy, Default)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    /// Where the text starts among the offsets of `joints`.
    start: u32,
    /// The entries of [`Texts::joints`] that lie in this text.
    joints: &'a [u32],
}

impl<'a> Text<'a> {
    /// The first `len` bytes of the text.
    pub fn opening(self, len: usize) -> Self {
        let count = self.joints.partition_point(|&joint| ((joint - self.start) as usize) < len);
        Self { bytes: &self.bytes[..len], joints: &self.joints[..count], ..self }
    }

    /// Where each match lies in the text. A text without joints is one match.
    pub fn parts(self) -> impl Iterator<Item = Range<usize>> + 'a {
        let ends = self
            .joints
            .iter()
            .map(move |&joint| (joint - self.start) as usize)
            .chain([self.bytes.len()]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
    }
}

impl<'a> From<&'a [u8]> for Text<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { bytes, ..Self::default() }
    }
}

/// How a message stands towards its neighbours and the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// The message's own evidence is clear, so its key counts in its neighbours' priors.
    Sure,
    /// The message's key says nothing of its neighbours' keys. The message is unsure, is noise,
    /// was given its key, or has been decided in the second pass.
    Unsure,
    /// No key changes the message.
    #[default]
    Blank,
    /// Nothing explains the message well enough to change it, so it has the key 0.
    Unexplained,
    /// The message lacks the confidence that was asked for, and is written as it came whatever its
    /// key.
    Withheld,
}

/// The answer for one message.
// With this alignment, a verdict is loaded and stored as one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Verdict {
    /// The key that encrypted the message.
    pub key: Key,
    /// Which of the run's models fits. The language is exact only with [`Detail::Full`].
    pub lang: u8,
    /// How the message stands towards its neighbours and the output.
    pub standing: Standing,
    /// What the message's own words say for its being hidden rather than plain, in half bits.
    pub hiddenness: i8,
    /// The chance that the plaintext is right, in ten-thousandths. The confidence is exact only
    /// with [`Detail::Full`]. In a first verdict, 0 means that it has yet to be worked out.
    pub confidence: u16,
}

impl Verdict {
    /// The verdict that takes a `shift` which the user has given on trust, over the first alphabet.
    pub fn given(config: &Config, shift: i64) -> Self {
        let lang = config.languages.families[0].models.first().map_or(0, |model| model.lang);
        Self {
            key: config.key_of_shift(shift),
            lang,
            standing: Standing::Unsure,
            hiddenness: 0,
            confidence: CERTAIN,
        }
    }

    /// The verdict on a message that no key changes: whatever the key, the text is right.
    pub fn blank(config: &Config) -> Self {
        Self { standing: Standing::Blank, ..Self::given(config, 0) }
    }

    /// Whether a first verdict cannot stand unless the message's neighbours back it. Either its key
    /// is unclear, or the message is so short that it may be some word under that key by chance.
    #[inline(always)]
    pub fn needs_backing(self) -> bool {
        let is_weakly_hidden = (self.standing == Standing::Sure)
            & ((self.key.shift != 0) | self.key.is_planned)
            & (Eighths::from(self.hiddenness) < WEAK_HIDDENNESS);
        (self.standing == Standing::Unsure) | is_weakly_hidden
    }

    /// The key to write the message under, unless it is to stay as it came.
    #[inline]
    pub fn applied(self) -> Option<Key> {
        (self.standing != Standing::Withheld).then_some(self.key)
    }

    /// Whether the message is known to be plain, or has been decoded.
    #[inline]
    pub fn is_explained(self) -> bool {
        !matches!(self.standing, Standing::Unexplained | Standing::Withheld)
    }

    /// How the message was made. `plan` is the message's plan, if it has one. Of several spans, the
    /// longest stands for all.
    pub fn recipe(self, plan: Option<&Plan>) -> Recipe {
        plan.filter(|_| self.key.is_planned).map_or(Recipe::of_shift(self.key), Plan::recipe)
    }

    /// How to write the message, which has this `plan` if the key is planned.
    #[inline]
    pub fn treatment(self, plan: Option<&Plan>) -> Treatment<'_> {
        Treatment::of(self.applied(), plan)
    }
}

/// A verdict with its plan, apart from any batch.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub verdict: Verdict,
    pub plan: Option<Plan>,
}

impl From<Verdict> for Answer {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, plan: None }
    }
}

/// The verdicts on a batch of messages.
#[derive(Debug, Default)]
pub struct Verdicts {
    pub list: Vec<Verdict>,
    /// The plans of the messages whose key is planned.
    pub plans: Plans,
    /// Whether the verdicts are final. They are final after the second pass, or at once if no
    /// decision is needed, as when the key was given.
    pub is_final: bool,
}

impl Verdicts {
    /// Gives each of `count` messages the same verdict.
    pub fn fill(&mut self, count: usize, verdict: Verdict) {
        self.list.clear();
        self.list.resize(count, verdict);
        self.plans.list.clear();
        self.plans.common = None;
        self.is_final = false;
    }

    /// The plan of message `index`, if it has one.
    pub fn plan(&self, index: usize) -> Option<&Plan> {
        self.plans.of(index).filter(|_| self.list[index].key.is_planned)
    }

    /// The verdict on message `index`, with a copy of its plan.
    pub fn answer(&self, index: usize) -> Answer {
        Answer { verdict: self.list[index], plan: self.plan(index).cloned() }
    }

    /// Replaces the verdict on message `index`, and its plan if the answer has one.
    pub fn set(&mut self, index: usize, Answer { verdict, plan }: Answer) {
        self.list[index] = verdict;
        if let Some(plan) = plan {
            self.plans.set(index, plan);
        }
    }
}

/// A confidence as a probability.
pub fn probability(confidence: u16) -> f64 {
    f64::from(confidence) / f64::from(CERTAIN)
}
