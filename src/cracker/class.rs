//! What became of a message, for those who want only some.

use super::engine::Engine;
use crate::base::choice;
use crate::options::Digits;
use crate::solve::verdict::{Standing, Verdict, probability};

/// The confidence under which a message is unsure, unless the options name another.
const USUAL_LEAST: f64 = 0.9;

choice! {
    /// Each message is in one class.
    Class {
        /// Something was changed.
        Decoded = "decoded",
        /// Nothing was.
        #[default]
        Plain = "plain",
        /// Its confidence is too low.
        Unsure = "unsure",
    }
}

impl Engine {
    /// The confidence under which a message is unsure.
    fn least_confidence(&self) -> f64 {
        if self.options.min_confidence > 0.0 { self.options.min_confidence } else { USUAL_LEAST }
    }

    /// The class of a message. Without its `text`, it is taken to have letters.
    #[inline]
    pub(crate) fn class(&self, verdict: Verdict, text: Option<&[u8]>) -> Class {
        let key = verdict.key;
        if verdict.standing == Standing::Withheld
            || probability(verdict.confidence) < self.least_confidence()
        {
            return Class::Unsure;
        }
        let has_letters = || {
            verdict.standing == Standing::Sure
                || text.is_none_or(|text| self.setup.languages.family(key).occurs_in(text))
        };
        let moves_digits = match self.options.digits {
            Digits::Rot5 => key.shift != 0 || !self.options.spans,
            Digits::Shift => !key.shift.is_multiple_of(10),
            _ => false,
        };
        let has_digits = || text.is_some_and(|text| text.iter().any(u8::is_ascii_digit));
        let is_changed = (key.is_planned && text != Some(b""))
            || (key.shift != 0 && has_letters())
            || (moves_digits && has_digits());
        if is_changed { Class::Decoded } else { Class::Plain }
    }
}
