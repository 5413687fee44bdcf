//! What stretches of a message gain under other shifts than the message's own.

use crate::base::Eighths;

/// The most that any stretch of a message's words gains under a rival of the message's shift. Each
/// gain is in eighths of a bit, and stops at 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RivalGains {
    /// The gain under the best rival.
    pub any: u8,
    /// The gain as plain text.
    pub plain: u8,
}

impl RivalGains {
    /// The larger of each pair of gains.
    pub fn max(self, other: Self) -> Self {
        Self { any: self.any.max(other.any), plain: self.plain.max(other.plain) }
    }

    /// The most that a stretch can gain if it runs from a text with these gains on into the `next`
    /// text.
    pub fn joined(self, next: Self) -> Self {
        Self {
            any: self.any.saturating_add(next.any),
            plain: self.plain.saturating_add(next.plain),
        }
    }

    /// The most that a message under `shift` gains by having spans, before the first span is paid
    /// for. In a shifted message, a stretch under another shift is a second span, and pays
    /// `span_cost` itself. A gain that has stopped at 255 may be of any size, so nothing is taken
    /// off such a gain.
    pub fn by_spans(self, shift: u8, span_cost: Eighths) -> u8 {
        if shift == 0 || self.any == u8::MAX {
            return self.any;
        }
        self.plain.max((Eighths::from(self.any) - span_cost).max(0) as u8)
    }
}

#[test]
fn a_second_shift_pays_for_its_span_unless_its_gain_is_beyond_measure() {
    let gains = RivalGains { any: 200, plain: 30 };
    assert_eq!(
        [gains.by_spans(0, 80), gains.by_spans(3, 80), gains.by_spans(3, 190)],
        [200, 120, 30]
    );
    assert_eq!(RivalGains { any: u8::MAX, plain: 0 }.by_spans(3, 80), u8::MAX);
}
