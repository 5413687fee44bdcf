//! The outlook of a message: what the options and the sample of the input lead one to expect of it.
//! Many messages in a row share one outlook, whereas each has its own neighbours.
//!
//! A *source* is whatever made the messages, and a *hidden* message is one that has a key. *Codes* are
//! messages such as part numbers and opcodes, which are no language under any key.

use std::ops::Range;

use crate::base::{BIT, Eighths, bits};
use crate::config::Config;
use crate::recipe::{Key, Rule};
use crate::score::{Family, LanguageCosts};
use crate::tuning::context::{
    EXPECTED_SPAN, FEWEST_HIDDEN, FEWEST_PLAIN, MOST_UNSURE, PLAIN_MARKUP, RAREST_SHIFTS,
    UNEXPECTED_SPAN, UNSURE_FOR_A_PLAIN,
};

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
    /// The shift that many sampled messages in a row have had, if there is such a shift.
    pub lasting_key: Option<Key>,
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
    /// The outlook of a message without a sample. If any rules are `given`, the message is
    /// plain or under one of those rules.
    pub fn alone(config: &Config, given: &'a [Rule]) -> Self {
        Self {
            languages: config.languages.costs,
            seen_languages: 0,
            plain: 0,
            partial: 0,
            whole: 0,
            other: 0,
            sampled: 0,
            lasting_key: None,
            expects_spans: config.options.spans,
            markup: Some(0),
            given,
            is_cipher_known: config.is_cipher_known(),
        }
    }

    /// How many sampled messages showed nothing surely.
    #[inline]
    fn unsure(&self) -> u32 {
        self.sampled - self.plain - self.whole - self.partial - self.other
    }

    /// Whether the sample has shown the input to be a list of codes, of which few read as words.
    #[inline]
    pub fn is_mostly_codes(&self) -> bool {
        self.unsure() >= FEWEST_PLAIN.max(self.sampled * 3 / 4) && self.doubts_shifts()
    }

    /// What the sample adds to the log of the odds of a plain source. A message's neighbours may all
    /// be codes, which say nothing either way, whereas the sample is spread over the input. The odds are
    /// the square of the ratio of plain messages to hidden ones, which weigh [`RAREST_SHIFTS`] times as
    /// much. Each count is capped, since a sample may be too old to describe a message.
    #[inline]
    pub(super) fn plain_odds(&self) -> Eighths {
        let log = |count: u32| bits::choice_cost((count as usize + 1).min(128));
        2 * (log(self.plain + self.unsure() / UNSURE_FOR_A_PLAIN) - log(RAREST_SHIFTS * self.whole))
            .max(0)
    }

    /// Whether a sampled message was in language number `lang`, and that language is not too unlikely
    /// to be read.
    fn has_seen_language(&self, lang: u8) -> bool {
        self.seen_languages >> lang & 1 != 0 && self.languages.get(lang).is_some()
    }

    /// Whether a sampled message was in any language but the first `expected`.
    pub fn has_seen_beyond(&self, expected: usize) -> bool {
        self.seen_languages.unbounded_shr(expected as u32) != 0
    }

    /// Whether the sample [has seen](Self::has_seen_language) any language of `family`.
    pub fn has_seen(&self, family: &Family) -> bool {
        family.models.iter().any(|own| self.has_seen_language(own.lang))
    }

    /// Whether the sample has many plain messages, and no hidden one.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.whole + self.partial == 0 && self.plain >= FEWEST_PLAIN
    }

    /// Whether the sample has many hidden messages and few plain ones, and has more hidden messages
    /// than codes would give by chance.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.whole >= FEWEST_HIDDEN
            && self.whole >= RAREST_SHIFTS * self.plain
            && MOST_UNSURE * self.whole >= self.unsure()
    }

    /// Whether the sample has too few shifted messages for letter pairs alone to be believed.
    #[inline]
    pub fn doubts_shifts(&self) -> bool {
        RAREST_SHIFTS * (self.whole + self.partial) <= self.sampled
    }

    /// Whether the sample shows that one shift of all of a message's letters may not explain it. Some
    /// messages then have spans, are under another cipher, or have names and markup that stayed plain.
    pub fn shows_parts(&self) -> bool {
        self.partial + self.other > 0 || self.markup >= Some(PLAIN_MARKUP)
    }

    /// What it costs to suppose that only part of a message has a key. `among_plain` is how rare
    /// the message's neighbours make any hidden text.
    pub fn span_cost(&self, among_plain: Eighths) -> Eighths {
        let log = |count: u32| bits::choice_cost((count as usize).min(128));
        // Spans are less likely where the messages are nearly all plain, and also where many are
        // shifted as a whole.
        let among_whole = 3 * log(self.whole + 1) / 2;
        let cost_if_unseen = match self.expects_spans {
            true => (among_plain / 2).max(among_whole),
            false => UNEXPECTED_SPAN - EXPECTED_SPAN + among_plain.max(among_whole),
        };
        // One sampled message in many may have seemed partial by chance, so rarity counts thrice.
        let cost_by_sample = match self.partial {
            0 => cost_if_unseen,
            partial => 3 * (log(self.sampled) - log(partial) - BIT).max(0),
        };
        EXPECTED_SPAN + cost_by_sample.min(cost_if_unseen)
    }

    /// The least that supposing a span can cost, whatever the neighbours are.
    pub fn least_span_cost(&self) -> Eighths {
        self.span_cost(0)
    }
}
