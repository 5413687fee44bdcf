//! More than one shift: other ciphers and layers propose recipes, each at the bits that it takes to
//! describe the message.

mod filter;
mod judge;
mod layers;
mod sample;
mod search;
mod symbols;

pub use filter::{Filter, looks_like_morse};
pub use layers::is_wrapped;
pub use search::{Best, Search};
pub use symbols::{ends_in_shifted_stop, looks_symbol_shifted};
