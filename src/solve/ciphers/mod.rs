//! The ciphers. Each file applies keys and proposes them, and knows nothing of the judge.

mod autokey;
mod bytewise;
mod columns;
mod cribs;
mod keyword;
mod kind;
mod linear;
mod railfence;
mod rotation;
mod set;
mod substitution;
mod xor;

pub use cribs::CribFilter;
pub use kind::{Clues, Parts, Stage};
pub use set::CipherSet;
