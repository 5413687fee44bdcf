//! One batch of messages through the solvers and the ciphers, and the public calls on text in memory.

mod answer;
mod batch;
mod calls;
mod crew;

mod encoder;
mod engine;
mod flaws;
mod learning;
mod rows;
mod scheme;
mod writer;

mod view;
mod worker;

pub use answer::{Cracked, Span};
pub use batch::{Batch, Bytes};
pub use calls::{Cracker, crack, encode, engine, with_kernel};

pub use encoder::{EncodeKey, Encoder};
pub use engine::{Class, Engine, LetterShares};
pub use flaws::Flaws;
pub use learning::{LEARNED_BYTES, learn};
pub use rows::{Rows, crack_rows};
pub use scheme::Scheme;
pub use writer::{HIGHLIGHT, MessageWriter, Passage, Room};

pub use worker::{Pass, Worker};
