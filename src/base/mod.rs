//! What every stage shares: errors, bytes, characters, alphabets and units.

mod alphabet;
pub mod bits;
mod buffer;
mod choice;
mod error;
mod flaw;
pub mod limits;
mod message;
mod note;
pub mod terminal;
pub mod text;

pub(crate) use alphabet::Place;
pub use alphabet::{Alphabet, caution};
pub use buffer::Buffer;
pub(crate) use choice::choice;
pub use error::Error;
pub use flaw::Flaw;
pub use message::{Message, Quoting};
pub use note::{Note, Severity, describe};
