//! The search for a message's recipe where one shift of the letters does not explain the message.
//!
//! - [`filter`] and [`symbols`] pick the messages that need a search.
//! - [`layers`] and [`inner_codings`] find the codings around a cipher and inside it. What a layer
//!   leaves is a [`peeled`] text, and keys are proposed from a [`sample`] of that text.
//! - [`judge`] prices each recipe at the bits that it takes to describe the message that way.
//! - [`search`] and [`cribs`] bring keys to the judge, in the order that [`stages`] sets.
//! - [`queries`] has the questions that the rest of the solver asks of a search.

mod cribs;
mod filter;
mod inner_codings;
mod judge;
mod layers;
mod peeled;
mod queries;
mod sample;
mod search;
pub mod signs;
mod stages;
mod symbols;

pub use filter::{Filter, looks_like_morse};
pub use layers::is_wrapped;
pub use queries::Best;
pub use search::Search;
pub use symbols::{ends_in_shifted_stop, looks_symbol_shifted};
