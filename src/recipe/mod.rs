//! Descriptions of how a message was made, and the code that undoes a shift or a layer. Nothing
//! here knows of scores.
//!
//! From the smallest description to the largest:
//!
//! - a [`Key`] is one shift over one alphabet;
//! - a [`Rule`] is any cipher with its key;
//! - a [`Recipe`] is a rule with the layers around it, such as Base64;
//! - a [`Plan`] gives a recipe to each [`Span`] of a message.
//!
//! Each [`Layer`] is taken off by one of `numbers`, `escapes`, `dump`, `packed` and `layout`.

mod caesar;
mod dump;
mod escapes;
mod key;
mod layer;
mod layout;
mod notations;
mod numbers;
mod packed;
mod plan;
mod rule;

pub use caesar::{Caesar, CaesarSettings, Direction};
pub use dump::{is_dump, is_row as is_dump_row};
pub use escapes::{Escaped, may_be_escaped};
pub use key::Key;
pub use layer::Layer;
pub use layout::{Layout, is_block_line};
pub use notations::Notations;
pub use numbers::number;
pub use plan::{Plan, Plans, Span, Spans, Treatment};
pub use rule::{LONGEST_KEY, Recipe, Rule};
