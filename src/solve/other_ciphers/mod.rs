//! The search for a message's recipe where one shift of the letters does not explain the message.
//!
//! - [`filter`] and [`symbols`] pick the messages that need a search.
//! - [`content`] sets aside a message's title and the gaps between its letters.
//! - [`layers`] and [`inner_codings`] find the codings around a cipher and inside it. What a layer
//!   leaves is a [`peeled`] text, and keys are proposed from a [`sample`] of that text.
//! - [`judge`] prices each recipe at the bits that it takes to describe the message that way.
//! - [`search`] and [`cribs`] bring keys to the judge, in the order that [`stages`] sets.
//! - [`queries`] has the questions that the rest of the solver asks of a search, and
//!   [`folded`] the question whether lines of letters are one message.
//! - [`escaped_spans`] says when escapes come off a span, and when off the whole message.
//! - [`unread`] tells the codes that must not pass for plain text if no recipe reads them.

mod content;
mod cribs;
mod escaped_spans;
mod filter;
mod folded;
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
mod unread;

pub use content::shows_layer;
pub use escaped_spans::{escaped_words, leaves_no_spans, only_unquotes};
pub use filter::{Doubted, Filter};
pub use layers::is_wrapped;
pub use queries::Best;
pub use search::Search;
pub use symbols::{ends_in_shifted_stop, looks_symbol_shifted};
pub use unread::{is_sealed, looks_like_a_code};
