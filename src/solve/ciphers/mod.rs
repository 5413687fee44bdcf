//! The ciphers. Each file applies keys and proposes them, and knows nothing of the judge.

mod bytewise;
mod keyword;
mod kind;
mod linear;
mod rotation;
mod set;

pub use kind::{Clues, Parts, Stage};
pub use set::CipherSet;
