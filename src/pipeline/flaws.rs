//! Signs that a run's options do not suit its input, such as text in a script that no chosen
//! language has. The signs are sought only in the messages that the solver samples. The command
//! turns the commonest flaw into advice.

use std::collections::BTreeMap;

use crate::base::{Eighths, Flaw, Message, text::cut_at_a_gap};
use crate::config::Config;
use crate::score::noise::{foreign_script, is_data};
use crate::solve::context::{Extent, Observation, stride};
use crate::solve::verdict::Standing;
use crate::solve::{Solution, Texts, is_wrapped};
use crate::tuning::context::PLAIN_MARKUP;

/// At most this much of a message is searched for a foreign script, or for junk.
const READ_BYTES: usize = 1024;
/// A text of this many bytes is sure of its shift if it is language. If no shift explains such a
/// text, another cipher may.
const SHORTEST_JUNK: usize = 24;
/// A flaw is worth a note if at least one byte in this many is in a message with the flaw.
const RAREST_SHARE: u64 = 12;

/// How much of the text has each flaw, estimated from a sample.
#[derive(Clone, Debug, Default)]
pub struct Flaws {
    /// The bytes of all messages that have letters.
    bytes: u64,
    /// The bytes of the messages with each flaw.
    flawed: BTreeMap<Flaw, u64>,
}

/// The flaw of a sampled message, if it has one. `observation` is what the sampling found, and
/// `standing` is that of the message's final verdict.
fn flaw_of(
    config: &Config,
    observation: &Observation,
    text: &[u8],
    standing: Standing,
) -> Option<Flaw> {
    let opening = &text[..cut_at_a_gap(text, READ_BYTES)];
    let is_junk = || opening.trim_ascii().len() >= SHORTEST_JUNK && !is_data(opening);
    match observation.extent {
        Extent::Partial if !config.may_take_spans => Some(Flaw::Mixed),
        _ if !config.may_take_spans && Eighths::from(observation.markup) >= PLAIN_MARKUP => {
            Some(Flaw::Mixed)
        }
        Extent::Other => Some(Flaw::OtherCipher),
        _ if !matches!(standing, Standing::Unexplained | Standing::Blank | Standing::Withheld) => {
            None
        }
        _ => foreign_script(&config.languages, opening).or_else(|| {
            let is_hidden = standing == Standing::Unexplained && (is_junk() || is_wrapped(text));
            (is_hidden && !config.is_beyond_caesar).then_some(Flaw::OtherCipher)
        }),
    }
}

impl Flaws {
    /// The flaws of a batch whose `solution` is final. `messages` say where its `texts` lie in the
    /// batch.
    pub(crate) fn of(
        config: &Config,
        messages: &[Message],
        texts: Texts,
        solution: &Solution,
    ) -> Self {
        let context = &solution.context;
        let mut flaws = Self::default();
        for observation in &context.observations {
            let message = messages[observation.message];
            // A sampled message stands for all the bytes from one sampled place to the next.
            let bytes = stride(context.offset + u64::from(message.start)).max(message.len() as u64);
            let text = texts.get(observation.message);
            let standing = solution.verdicts.list[observation.message].standing;
            flaws.bytes += bytes;
            if let Some(flaw) = flaw_of(config, observation, text, standing) {
                *flaws.flawed.entry(flaw).or_default() += bytes;
            }
        }
        flaws
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.bytes += more.bytes;
        for (&flaw, bytes) in &more.flawed {
            *self.flawed.entry(flaw).or_default() += bytes;
        }
    }

    /// The flaw that affects the most text, unless even that flaw is rare.
    pub fn commonest(&self) -> Option<Flaw> {
        let (&flaw, bytes) = self.flawed.iter().max_by_key(|&(_, bytes)| bytes)?;
        (RAREST_SHARE * bytes >= self.bytes).then_some(flaw)
    }
}
