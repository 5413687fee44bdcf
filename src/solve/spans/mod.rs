//! Proposing the answers in which only some spans of a message are hidden, or in which spans have
//! different recipes.
//!
//! - [`markup`] finds the *holes* of a message: the names and markup that a shift may have passed
//!   over. [`holes`] scores one shift around them.
//! - [`path`] finds the likeliest shift of each word, and [`stretches`] turns that path into spans.
//! - [`recipes`] finds the spans under other ciphers and codings, with the help of [`lists`].
//! - [`whole`] drops those spans where one recipe for the whole message does better.
//! - [`propose`] makes candidates of all these.

mod holes;
mod lists;
mod markup;
mod path;
mod propose;
mod recipes;
mod stretches;
mod whole;

pub use markup::{has_markup, opens_with_name};
pub use propose::{SpanContext, SpanProposer};
pub use recipes::{CodedSpan, WholeMessage, find as find_coded};
pub use whole::weigh_against_whole;
