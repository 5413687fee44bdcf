//! The formats of plain text, whose messages have no escapes. A message is a line, a paragraph, a
//! block between `START` and `END`, the bytes up to a NUL, or the whole file.

pub mod blocks;
mod each_line;
pub mod folds;
mod line_ends;
mod nul;
mod paragraphs;
mod whole;

pub use blocks::{Blocks, UNCLOSED, is_end_of_input};
pub use each_line::{EachLine, splice_line};
pub use line_ends::LineEnds;
pub use nul::UpToNul;
pub use paragraphs::Paragraphs;
pub use whole::WholeFile;
