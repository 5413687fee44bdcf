//! The shift's relatives and wrappings. Each file proposes recipes for a message that no shift has
//! explained, and all of them meet on one scale: the bits that it takes to describe the message.

mod borrow;
mod bytewise;
mod linear;
mod periodic;
mod scale;
mod search;
mod solver;
mod wrapped;

pub use borrow::borrow;
pub use search::{Effort, Search};
pub use solver::{Relatives, conclude};
