//! Converting between a lead in score and the odds that the lead stands for.
//!
//! Text is never quite like the training text, so only [`TEMPER`] sixteenths of a lead count.

use crate::base::{Eighths, bits, weight};
use crate::tuning::doubt::TEMPER;

/// The odds that a `lead` in score stands for.
#[inline]
pub const fn odds(lead: Eighths) -> f64 {
    weight((lead as i64 * TEMPER / 16) as Eighths) as f64
}

/// The lead in score that stands for these `odds`.
pub fn lead(odds: f64) -> Eighths {
    (i64::from(-bits::cost(odds.max(1e-30))) * 16 / TEMPER) as Eighths
}
