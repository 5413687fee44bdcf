//! The texts that are cracked, and what is concluded about them.

use crate::base::{Eighths, Message};
use crate::cipher::{Key, Plan, Plans, Recipe, Treatment};
use crate::kernel::LANES;
use crate::score::Languages;

/// A confidence of one, in the ten-thousandths that confidences are kept in.
pub const CERTAIN: u16 = 10_000;
/// The most that evidence can earn. The measured error of such answers is about this.
pub const SUREST: u16 = CERTAIN - 1;

/// How much of a verdict is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The key; confidence and language may be rough.
    Key,
    /// The key, its confidence and the language.
    Full,
}

/// The texts to score: ranges of `bytes` in order, with no quoting.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub bytes: &'a [u8],
    pub messages: &'a [Message],
}

impl<'a> Texts<'a> {
    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[self.messages[index].range()]
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.messages.iter().map(|message| &self.bytes[message.range()])
    }
}

/// How a message stands towards its neighbours and the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// Its own evidence is clear, so others may lean on it.
    Sure,
    /// It vouches for no key: it is unsure, is noise, or was told its key.
    Unsure,
    /// No key changes it.
    #[default]
    Blank,
    /// Nothing explains it, or not with the confidence asked for. It is written as it came.
    Withheld,
}

/// The answer for one message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The key that encrypted it.
    pub key: Key,
    /// Which of the run's models fits. Like `confidence`, it is only exact on request.
    pub lang: u8,
    /// How it stands towards its neighbours.
    pub standing: Standing,
    /// The chance that the plaintext is right, in ten-thousandths.
    pub confidence: u16,
}

impl Verdict {
    /// The key to write the message under, unless it is to stay as it came.
    #[inline]
    pub fn applied(self) -> Option<Key> {
        (self.standing != Standing::Withheld).then_some(self.key)
    }

    /// Whether a neighbour's recipe could take its place.
    pub fn may_borrow(self) -> bool {
        matches!(self.standing, Standing::Unsure | Standing::Withheld)
    }

    /// How its message was made, if that has this `plan`. For spans, the longest stands for all.
    pub fn recipe(self, plan: Option<&Plan>) -> Recipe {
        plan.filter(|_| self.key.is_planned).map_or(Recipe::of_shift(self.key), Plan::recipe)
    }

    /// How to write its message, which has this `plan` if the key is planned.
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

/// How well one key reads, against the other keys of the same message.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    pub key: Key,
    pub lang: u8,
    /// The log of the odds against "not language".
    pub score: Eighths,
}

/// An unsure message, which its neighbours may give another key.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubt {
    pub message: usize,
    /// The score of its best key.
    pub score: Eighths,
    /// How much of that its few kinds of letter explain, if that was asked and is not yet taken off.
    pub excess: Eighths,
}

/// What the sure messages of its own sender say of an unsure one.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub message: usize,
    /// Before it and after it: the keys of two, the nearer first.
    pub keys: [[Option<Key>; 2]; 2],
    /// Those of the nearest on each side, unless they are bare shifts.
    pub recipes: [Option<Recipe>; 2],
}

/// The verdicts on a batch of messages.
#[derive(Debug, Default)]
pub struct Verdicts {
    pub list: Vec<Verdict>,
    /// For the messages whose key is planned.
    pub plans: Plans,
    /// In the order of their messages. Those past the count mean nothing.
    doubts: Vec<Doubt>,
    doubt_count: usize,
    is_closed: bool,
    /// Whether an unsure message may take the recipe of a neighbour.
    pub may_borrow: bool,
    /// If messages lean on their senders in place of their neighbours: in their order.
    pub links: Option<Vec<Link>>,
    /// For each doubt and each key's slot: how far that key is behind the best, up to 255.
    gaps: Vec<[u8; LANES]>,
    /// Likewise, if there are several languages: the one that fits that key best.
    langs: Vec<[u8; LANES]>,
    /// For each slot: the first language of its family, which a key has until it is scored.
    first_langs: Vec<[u8; LANES]>,
    /// The vectors that one doubt has in each of those.
    width: usize,
}

impl Verdicts {
    /// Gives each of `count` messages the same verdict.
    pub fn fill(&mut self, count: usize, verdict: Verdict) {
        self.list.clear();
        self.list.resize(count, verdict);
        self.plans.list.clear();
        (self.plans.common, self.links, self.may_borrow) = (None, None, false);
        (self.doubt_count, self.is_closed) = (0, false);
    }

    /// The plan of message `index`, if it has one.
    pub fn plan(&self, index: usize) -> Option<&Plan> {
        self.plans.of(index).filter(|_| self.list[index].key.is_planned)
    }

    pub fn answer(&self, index: usize) -> Answer {
        Answer { verdict: self.list[index], plan: self.plan(index).cloned() }
    }

    pub fn set(&mut self, index: usize, Answer { verdict, plan }: Answer) {
        self.list[index] = verdict;
        plan.into_iter().for_each(|plan| self.plans.set(index, plan));
    }

    /// How to write message `index`.
    #[inline]
    pub fn treatment(&self, index: usize) -> Treatment<'_> {
        self.list[index].treatment(self.plan(index))
    }

    /// A copy of the verdicts and plans alone.
    pub fn without_doubts(&self) -> Self {
        Self { list: self.list.clone(), plans: self.plans.clone(), ..Self::default() }
    }

    /// Lets no neighbour change them.
    pub fn close(&mut self) {
        (self.doubt_count, self.is_closed) = (0, true);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts[..self.doubt_count]
    }

    /// The gaps of doubt `number`, and its languages if there are several.
    pub fn slots(&self, number: usize) -> (&[u8], Option<&[u8]>) {
        let own = number * self.width..(number + 1) * self.width;
        (self.gaps[own.clone()].as_flattened(), self.langs.get(own).map(<[_]>::as_flattened))
    }

    /// Makes room for `more` doubts.
    pub fn expect_doubts(&mut self, languages: &Languages, more: usize) {
        let count = self.doubts.len().max(self.doubt_count + more + 1);
        self.width = languages.slots() / LANES;
        if self.first_langs.is_empty() {
            for family in &languages.families {
                let langs = [family.models.first().map_or(0, |model| model.0); LANES];
                self.first_langs.extend(vec![langs; family.alphabet.len().div_ceil(LANES)]);
            }
        }
        self.doubts.resize(count, Doubt::default());
        self.gaps.resize(count * self.width, [0; LANES]);
        self.langs
            .resize(if languages.models.len() > 1 { count * self.width } else { 0 }, [0; LANES]);
    }

    /// Notes that neighbours could still make another of `odds`, the best first, the key of `message`.
    pub fn doubt(&mut self, languages: &Languages, message: usize, odds: &[Odds]) {
        self.expect_doubts(languages, 1);
        let (start, score) = (self.doubt_count * self.width * LANES, odds[0].score);
        let langs = self.first_langs[0];
        self.doubt_lanes(Some(Doubt { message, score, excess: 0 }), &[u8::MAX; LANES], &langs);
        for odds in odds {
            let slot = start + languages.slot(odds.key);
            self.gaps.as_flattened_mut()[slot] = (score - odds.score).min(255) as u8;
            if let Some(lang) = self.langs.as_flattened_mut().get_mut(slot) {
                *lang = odds.lang;
            }
        }
    }

    /// The same for the keys that have the first slots, if there is a `doubt`. There must be room.
    /// Whether there is one is hard to predict, so it is written either way.
    #[inline(always)]
    pub fn doubt_lanes(&mut self, doubt: Option<Doubt>, gaps: &[u8; LANES], langs: &[u8; LANES]) {
        let start = self.doubt_count * self.width;
        (self.doubts[self.doubt_count], self.gaps[start]) = (doubt.unwrap_or_default(), *gaps);
        if self.width > 1 {
            self.gaps[start + 1..start + self.width].fill([u8::MAX; LANES]);
        }
        if let Some(own) = self.langs.get_mut(start..start + self.width) {
            own.copy_from_slice(&self.first_langs);
            own[0] = *langs;
        }
        self.doubt_count += usize::from(doubt.is_some());
    }
}

/// A probability as a confidence.
pub fn confidence(probability: f32) -> u16 {
    ((probability * f32::from(CERTAIN) + 0.5) as u16).min(SUREST)
}

/// A confidence as a probability.
pub fn probability(confidence: u16) -> f64 {
    f64::from(confidence) / f64::from(CERTAIN)
}
