//! The outlook of a message: what the options and the sample of the input lead one to expect of it.
//! Many messages in a row share one outlook, whereas each has its own neighbours.

use std::ops::Range;

use crate::base::{Eighths, bits};
use crate::config::Config;
use crate::recipe::Rule;
use crate::score::{Family, LanguageCosts};
use crate::tuning::context::{EXPECTED_SPAN, PLAIN_MARKUP, RAREST_SHIFTS, UNEXPECTED_SPAN};

/// What the user and a sample of the input say of one message.
#[derive(Clone, Copy, Debug)]
pub struct Outlook<'a> {
    /// What it costs to suppose each language.
    pub languages: LanguageCosts,
    /// A bit for each language number, which is set if a sampled message was in that language.
    pub seen_languages: u32,
    /// How many sampled messages were surely plain.
    pub plain: u32,
    /// How many sampled messages were surely shifted in part.
    pub partial: u32,
    /// How many sampled messages were surely hidden as a whole.
    pub whole: u32,
    /// How many sampled messages were surely under a cipher that the run does not search for.
    pub other: u32,
    /// How many messages were sampled, the unsure ones included.
    pub sampled: u32,
    /// Whether the user expects spans.
    pub expects_spans: bool,
    /// The log of the odds that names and markup stay plain in this input. A message that is being
    /// sampled has `None`, and goes by its own evidence alone.
    pub markup: Option<Eighths>,
    /// The only rules that a message may have besides being plain. If empty, any rule is allowed.
    pub given: &'a [Rule],
    /// Whether the message is known to be under the one cipher that is searched for.
    pub is_cipher_known: bool,
}

/// An outlook, and the numbers of the messages of a batch that share it.
#[derive(Clone, Debug)]
pub struct OutlookRange<'a> {
    pub messages: Range<usize>,
    pub outlook: Outlook<'a>,
}

impl<'a> Outlook<'a> {
    /// The outlook of a message without a sample. If any rules are `given`, its key is among them.
    pub fn alone(config: &Config, given: &'a [Rule]) -> Self {
        Self {
            languages: config.languages.costs,
            seen_languages: 0,
            plain: 0,
            partial: 0,
            whole: 0,
            other: 0,
            sampled: 0,
            expects_spans: config.options.spans,
            markup: Some(0),
            given,
            is_cipher_known: config.is_cipher_known(),
        }
    }

    /// What the sample adds to the log of the odds of a plain source. The sample has seen more than
    /// the neighbours, which may all lie in one table of codes.
    #[inline]
    pub(super) fn plain_odds(&self) -> Eighths {
        let log = |count: u32| bits::choice_cost((count as usize + 1).min(128));
        2 * (log(self.plain) - log(RAREST_SHIFTS * self.whole)).max(0)
    }

    /// Whether a sampled message was in a language of `family`, and texts are still read in it.
    pub fn has_seen(&self, family: &Family) -> bool {
        let mut langs = family.models.iter().map(|own| own.lang);
        langs.any(|lang| self.seen_languages >> lang & 1 != 0 && self.languages.get(lang).is_some())
    }

    /// Whether the sample has too few shifted messages for letter pairs alone to be believed.
    #[inline]
    pub fn doubts_shifts(&self) -> bool {
        RAREST_SHIFTS * (self.whole + self.partial) <= self.sampled
    }

    /// Whether the sample has messages of which only part is shifted, or more than the letters.
    pub fn shows_parts(&self) -> bool {
        self.partial + self.other > 0 || self.markup >= Some(PLAIN_MARKUP)
    }

    /// The least that supposing a span can cost, whatever the neighbours are.
    pub fn least_span_cost(&self) -> Eighths {
        if self.partial > 0 || self.expects_spans { EXPECTED_SPAN } else { UNEXPECTED_SPAN }
    }
}
