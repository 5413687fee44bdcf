//! The results of the public calls: [`Cracked`] for a message, and [`Span`] for a stretch of a
//! message that had its own key.

use super::class::is_decoded;
use crate::config::Config;
use crate::format::Resize;
use crate::options::Cipher;
use crate::recipe::{Layer, Plan};
use crate::solve::verdict::{Verdict, probability};

/// One reading of a message. `T` is `String` for text and `Vec<u8>` for bytes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cracked<T = String> {
    /// The plaintext, or the message as it came if it was not `decoded`.
    pub text: T,
    /// Whether a key has changed the message. This is false for plain text, and for a message that
    /// was left because no key explains it well enough.
    pub decoded: bool,
    /// The shift that encrypted the message, from 0 to one less than the alphabet's length. If
    /// there are `spans`, it is the shift of the longest.
    pub shift: u8,
    /// The probability that `text` is right. It is 0 for a message that no key explains, and 1 only
    /// if the key was given or no key changes the message.
    pub confidence: f64,
    /// The language that fits best, such as `en`.
    pub lang: String,
    /// The alphabet that was shifted, such as `latin` or `ru33`.
    pub alphabet: String,
    /// The stretches that were decoded, in order, if only part of the message was. Under
    /// [`Options::spans`](crate::Options::spans), a message that was decoded as a whole has one
    /// too.
    pub spans: Vec<Span>,
    /// The cipher that the message was under. `shift` is 0 unless that is a shift of some kind.
    pub cipher: Cipher,
    /// The cipher's key, as [`Options::key`](crate::Options::key) takes it.
    pub key: String,
    /// The layers that were peeled off, from the outermost, such as `base64` or `reverse`.
    pub layers: Vec<&'static str>,
}

/// A stretch of a message that had its own key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// The offset of the stretch's first byte in [`Cracked::text`].
    pub start: usize,
    /// The offset after the stretch's last byte.
    pub end: usize,
    /// The shift that encrypted the stretch.
    pub shift: u8,
    /// The probability that the stretch's key and both its edges are right.
    pub confidence: f64,
    /// The cipher that the stretch was under.
    pub cipher: Cipher,
    /// The cipher's key, as [`Options::key`](crate::Options::key) takes it.
    pub key: String,
    /// The layers that were peeled off the stretch, from the outermost.
    pub layers: Vec<&'static str>,
}

impl<T> Cracked<T> {
    /// The result for the message `source`, whose plaintext under `verdict` and `plan` is `text`.
    pub(crate) fn new(
        config: &Config,
        source: &[u8],
        verdict: Verdict,
        plan: Option<&Plan>,
        text: T,
        spans: Vec<Span>,
    ) -> Self {
        let recipe = config.as_named(verdict.recipe(plan));
        Self {
            text,
            decoded: is_decoded(config, verdict, Some(source)),
            shift: verdict.key.shift,
            confidence: probability(verdict.confidence),
            lang: config.languages.name(verdict.lang).to_owned(),
            alphabet: config.languages.family(verdict.key).alphabet.name().to_owned(),
            spans,
            cipher: recipe.rule.cipher,
            key: config.show_key(recipe.rule),
            layers: recipe.layers().map(Layer::name).collect(),
        }
    }
}

impl Span {
    /// Whether a report lists the spans of a message that has this `plan`.
    #[inline]
    pub(crate) fn are_listed(config: &Config, plan: Option<&Plan>) -> bool {
        config.lists_spans() || plan.is_some_and(|plan| !plan.is_whole())
    }

    /// The spans to list for a message that was written under `verdict` and `plan`. `marks` are the
    /// places of the spans, which the writer recorded.
    pub(crate) fn all(
        config: &Config,
        verdict: Verdict,
        plan: Option<&Plan>,
        marks: &[Resize],
    ) -> impl Iterator<Item = Self> {
        let marks = if Self::are_listed(config, plan) { marks } else { &[] };
        marks.iter().enumerate().map(move |(number, mark)| {
            let span = plan.filter(|plan| !plan.is_whole()).map(|plan| &plan.spans[number]);
            let recipe = span.map_or(verdict.recipe(plan), |span| span.recipe);
            Self {
                start: mark.new.start,
                end: mark.new.end,
                shift: recipe.rule.shift(),
                confidence: probability(span.map_or(verdict.confidence, |span| span.confidence)),
                cipher: recipe.rule.cipher,
                key: config.show_key(recipe.rule),
                layers: recipe.layers().map(Layer::name).collect(),
            }
        })
    }
}
