//! Language models: their tables, their file format, training, and what a word is.

mod builtin;
pub mod dictionary;
mod format;
pub mod grams;
mod jargon;
mod language;

pub mod reading;
pub mod shape;
mod smooth;
pub mod train;

pub use format::MAX_BYTES;
pub(crate) use format::MAX_SYMBOLS;
pub use grams::{BOUNDARY, Letter};
pub use jargon::Jargon;
pub use language::{Model, NumberedModel};
