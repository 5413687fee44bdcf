//! JSON Lines and JSON documents. One walker reads both, in one pass that also checks the syntax.

mod annotate;
mod document;
mod lines;
mod path;
mod recognise;
mod scanner;
mod shifted;
mod string;
mod template;
mod walk;

pub use document::Document;
pub use lines::JsonLines;
pub use recognise::{Recognition, recognise};
pub use shifted::is_shifted_whole;
