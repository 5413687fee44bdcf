//! Finding the strings that are hidden in a binary file under a key of one byte.
//!
//! Each step is dearer than the one before, and sees far fewer bytes:
//!
//! 1. The kernel's filter passes the windows that could be text under some key.
//! 2. `propose` finds the keys under which such a window has the bytes and the pairs of text.
//!    `cribs` finds the user's words under all keys.
//! 3. `stretch` grows each find to both sides, for as long as its key gives text.
//! 4. `judge` has the scorer price each stretch, and `decide` weigh it against the other keys, the
//!    plain string and data.
//!
//! Every step looks only at the bytes nearby, so a string's place in its file makes no difference.

mod costs;
mod cribs;
mod judge;
mod key;
mod propose;
mod search;
mod stretch;

pub use judge::HiddenString;
pub use key::Width;
pub use search::StringSearch;
