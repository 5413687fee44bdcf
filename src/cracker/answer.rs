//! What the public calls give back.

use crate::cipher::{Layer, Plan};
use crate::format::Resize;
use crate::options::Cipher;
use crate::solve::ciphers::CipherSet;
use crate::solve::verdict::{Verdict, probability};

/// One reading of a message. `T` is `String` for text and `Vec<u8>` for bytes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cracked<T = String> {
    /// The plaintext.
    pub text: T,
    /// The shift that encrypted it, from 0 to one less than the alphabet's length.
    pub shift: u8,
    /// The probability that `text` is right, allowing that the message may be no shifted language
    /// at all. It is 1 only if the shift was given, or if no shift changes the message.
    pub confidence: f64,
    /// The language that fits best, such as `en`.
    pub lang: String,
    /// The alphabet that was shifted, such as `latin` or `ru33`.
    pub alphabet: String,
    /// Under [`Options::spans`](crate::Options::spans), the stretches that were decoded, in order. `shift` is then that of
    /// the longest.
    pub spans: Vec<Span>,
    /// The cipher that it was under. `shift` is 0 unless that is a shift of some kind.
    pub cipher: Cipher,
    /// Its key, as [`Options::key`](crate::Options::key) takes it.
    pub key: String,
    /// What was peeled off, from the outermost, such as `base64` or `reverse`.
    pub layers: Vec<&'static str>,
}

/// A stretch of a message that had its own key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// The offset of its first byte in [`Cracked::text`].
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// The shift that encrypted it.
    pub shift: u8,
    /// The probability that its key and both its edges are right.
    pub confidence: f64,
    /// As in [`Cracked`].
    pub cipher: Cipher,
    /// Likewise.
    pub key: String,
    /// Likewise.
    pub layers: Vec<&'static str>,
}

/// A shift keeps text as text. What a layer or a cipher of bytes gives that is not UTF-8 becomes U+FFFD.
pub(super) fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned())
}

impl Span {
    /// The spans of a message that was written under `verdict`, where they left these `marks`.
    pub(crate) fn all(
        ciphers: &CipherSet,
        verdict: Verdict,
        plan: Option<&Plan>,
        marks: &[Resize],
    ) -> impl Iterator<Item = Self> {
        marks.iter().enumerate().map(move |(number, mark)| {
            let span = plan.filter(|plan| !plan.is_whole()).map(|plan| &plan.spans[number]);
            let (recipe, own) = span.map_or((verdict.recipe(plan), verdict.confidence), |span| {
                (span.recipe, span.confidence)
            });
            let (rule, layers) = (recipe.rule, recipe.layers().map(Layer::name).collect());
            let (shift, confidence, key) = (rule.shift(), probability(own), ciphers.key(rule));
            Self {
                start: mark.new.start,
                end: mark.new.end,
                shift,
                confidence,
                cipher: rule.cipher,
                key,
                layers,
            }
        })
    }
}
