//! Which parts of a message a key may shift.
//!
//! Under `--only`, a key shifts just the *picks*: the parts that the user's pattern matches.
//! Otherwise a key shifts the whole message. Either way a terminal's escape sequences, such as
//! colour codes, are normally left alone.

mod linear_search;
mod pattern;
mod stretches;

pub use stretches::{Picks, Selection, Stretch};
