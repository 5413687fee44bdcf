//! More than one shift: other ciphers and layers propose recipes, and one judge weighs them all by
//! the bits that each takes to describe the message.

mod borrow;
mod filter;
mod judge;
mod layers;
mod search;

pub use borrow::borrow;
pub use filter::{Filter, conclude};
pub use judge::Reading;
pub use search::Search;
