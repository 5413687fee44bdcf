//! One batch of messages through the solvers and the ciphers, and the public calls on text in memory.

mod answer;
mod batch;
mod calls;
mod class;
mod encoder;
mod engine;
mod lesson;
mod pen;
mod rows;
mod sample;
mod scheme;
mod school;
mod view;
mod worker;

pub use answer::{Cracked, Span};
pub use batch::Batch;
pub use calls::{Cracker, crack, encode, engine, with_kernel};
pub use class::Class;
pub use encoder::{EncodeKey, Encoder};
pub use engine::{Engine, LetterShares};
pub use lesson::{LESSON_BYTES, Lesson};
pub use pen::{HIGHLIGHT, Passage, Pen, Room};
pub use rows::Rows;
pub use rows::crack_rows;
pub use sample::Flaws;
pub use scheme::Scheme;
pub use school::teach;
pub use worker::{Pass, Worker};
