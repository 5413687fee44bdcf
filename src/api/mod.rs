//! The public calls: on one message, on a list, and from a reader to a writer.

mod cracker;
mod fetched;
mod letters;
mod stream;

pub use cracker::{Cracker, config, crack, encode, with_kernel};
pub use fetched::with_fetched_models;
pub use letters::{KeyTable, LetterShares, key_table, letter_shares};
pub use stream::crack_stream;
