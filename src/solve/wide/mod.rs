//! More than one shift: other ciphers and layers propose recipes, and one judge weighs them all by
//! the bits that each takes to describe the message.

mod borrow;
mod cribs;
mod filter;
mod judge;
mod layers;
mod sample;
mod search;
mod symbols;

pub use borrow::borrow;
pub use filter::{Filter, conclude};
pub use judge::Reading;
pub use search::Search;
