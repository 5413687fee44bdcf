//! What every stage shares: errors, bytes, characters, alphabets, units and threads.

mod alphabet;
pub mod bits;
mod buffer;
mod choice;
pub mod entities;
mod error;
pub mod limits;
pub mod mask;
mod message;
mod note;
pub mod terminal;
pub mod text;
mod threads;

pub use alphabet::{Alphabet, caution};
pub use bits::{BIT, Eighths, FINE_BIT, Fine, HalfBits, fine, weight};
pub use buffer::Buffer;
pub(crate) use choice::choice;

pub use error::{Error, ErrorKind};
pub use message::{Message, Quoting};
pub use note::{Flaw, Note, Severity, describe};
pub use threads::LazyPool;
