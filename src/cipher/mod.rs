//! Keys, and applying one to bytes. A cipher knows nothing of scores.

mod caesar;
mod layer;
mod plan;
mod recipe;
mod relative;
mod rule;

pub use caesar::Caesar;
pub use layer::Layer;
pub use plan::{Plan, Plans, Span, Spans, Treatment};
pub use recipe::Recipe;
pub use relative::{LONGEST_KEY, Rule, inverse};
pub use rule::{Direction, Key, Spec};
