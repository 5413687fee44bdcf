//! What the sample of a run says is wrong with it, so that the run can name options that would do better.

use std::collections::BTreeMap;

use crate::base::{Eighths, Flaw, Message, text::cut_at_a_gap};
use crate::config::Config;
use crate::score::noise::{foreign_script, is_data};
use crate::solve::context::{Extent, Observation, stride};
use crate::solve::verdict::Standing;
use crate::solve::{Solution, Texts, is_wrapped};
use crate::tuning::context::PLAIN_MARKUP;

/// This much of a message is looked at.
const READ_BYTES: usize = 1024;
/// Any text this long is sure of its shift, if it is language.
const SHORTEST_JUNK: usize = 24;
/// A flaw is worth a note if one byte in this many has it.
const RAREST: u64 = 12;

/// Estimates from a sample: how many bytes the messages with letters have, and those with each flaw.
#[derive(Clone, Debug, Default)]
pub struct Flaws {
    bytes: u64,
    flawed: BTreeMap<Flaw, u64>,
}

/// The flaw of a sampled message, which has this `text` and has come to this `standing`.
fn flaw(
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
        _ if !matches!(standing, Standing::Left | Standing::Blank | Standing::Withheld) => None,
        _ => foreign_script(&config.languages, opening).or_else(|| {
            let is_hidden = standing == Standing::Left && (is_junk() || is_wrapped(text));
            (is_hidden && !config.is_beyond_caesar).then_some(Flaw::OtherCipher)
        }),
    }
}

impl Flaws {
    /// The flaws of a batch whose `solution` is final. `messages` say where its `texts` lie in the batch.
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
            let bytes = stride(context.offset + u64::from(message.start)).max(message.len() as u64);
            let text = texts.get(observation.message);
            let standing = solution.verdicts.list[observation.message].standing;
            flaws.bytes += bytes;
            if let Some(flaw) = flaw(config, observation, text, standing) {
                *flaws.flawed.entry(flaw).or_default() += bytes;
            }
        }
        flaws
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.bytes += more.bytes;
        more.flawed
            .iter()
            .for_each(|(&flaw, bytes)| *self.flawed.entry(flaw).or_default() += bytes);
    }

    /// The flaw that most of the text has, if a good share does.
    pub fn commonest(&self) -> Option<Flaw> {
        let (&flaw, bytes) = self.flawed.iter().max_by_key(|entry| entry.1)?;
        (RAREST * bytes >= self.bytes).then_some(flaw)
    }
}
