//! The parts of a message that a key may touch: the matches of `--only`, or else all of the message
//! but a terminal's escape sequences.

mod parts;
mod pattern;

pub use parts::{Picks, Selection, Stretch};
