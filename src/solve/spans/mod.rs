//! Proposing the stretches of a message that have their own recipe.

mod markup;
mod path;
mod propose;
mod recipes;
mod stretches;

pub use markup::{has_markup, opens_with_name};
pub use propose::{Spanner, Tools};
pub use recipes::{CodedSpan, find as find_coded};
