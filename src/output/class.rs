//! The class of a message: decoded, plain or unsure. `--select` picks messages by class, and a
//! survey counts them by class.

use crate::base::choice;
use crate::config::Config;
use crate::options::Digits;
use crate::solve::verdict::{Standing, Verdict, probability};
use crate::tuning::doubt::USUAL_LEAST;

choice! {
    /// Each message is in one class.
    Class {
        /// A key changed something.
        Decoded = "decoded",
        /// The message was plain already.
        #[default]
        Plain = "plain",
        /// The answer's confidence is too low.
        Unsure = "unsure",
    }
}

/// Whether the key of `verdict` changes its message. If the message's `text` is not at hand, the
/// message is taken to have letters and no digits.
#[inline]
pub fn is_decoded(config: &Config, verdict: Verdict, text: Option<&[u8]>) -> bool {
    let key = verdict.key;
    let has_letters = || {
        verdict.standing == Standing::Sure
            || text.is_none_or(|text| config.languages.family(key).occurs_in(text))
    };
    let moves_digits = match config.options.digits {
        Digits::Rot5 => key.shift != 0 || !config.options.spans,
        Digits::Shift => !key.shift.is_multiple_of(10),
        Digits::Keep => false,
    };
    let has_digits = || text.is_some_and(|text| text.iter().any(u8::is_ascii_digit));
    let has_plan_to_apply = || key.is_planned && text != Some(b"");
    verdict.applied().is_some()
        && (has_plan_to_apply()
            || (key.shift != 0 && has_letters())
            || (moves_digits && has_digits()))
}

impl Class {
    /// The class of a message that has this `verdict`. `text` is `None` if the message came in
    /// pieces.
    #[inline]
    pub(crate) fn of(config: &Config, verdict: Verdict, text: Option<&[u8]>) -> Self {
        let asked = config.options.min_confidence;
        let least = if asked > 0.0 { asked } else { USUAL_LEAST };
        if !verdict.is_explained() || probability(verdict.confidence) < least {
            Self::Unsure
        } else if is_decoded(config, verdict, text) {
            Self::Decoded
        } else {
            Self::Plain
        }
    }
}
