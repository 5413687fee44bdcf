//! Keys, and applying one to bytes. A cipher knows nothing of scores.

mod caesar;
mod plan;
mod rule;

pub use caesar::Caesar;
pub use plan::{Plan, Plans, Span, Spans, Treatment};
pub use rule::{Direction, Key, Spec};
