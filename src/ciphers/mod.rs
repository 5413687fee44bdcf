//! The ciphers. Each file applies keys and proposes them, and decides nothing.

mod autokey;
mod bytewise;
mod columns;
mod cribs;
mod keyword;
mod kind;
mod linear;
mod railfence;
mod rotation;
mod substitution;
mod table;
mod xor;

pub use cribs::CribFilter;
pub use kind::{Clues, Keyed, Kind, Parts, Stage};
pub use table::kind;
