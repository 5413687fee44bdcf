//! Keys, recipes and layers, and applying a shift to bytes. They know nothing of scores.

mod caesar;
mod layer;
mod numbers;
mod plan;

pub use caesar::{Caesar, Direction, Key, Spec};
pub use layer::Layer;
pub use plan::{LONGEST_KEY, Plan, Plans, Recipe, Rule, Span, Spans, Treatment};
