//! Where the messages are: splitters, quoting, and the parts of a message that a key may touch.

mod blocks;
pub mod cell;
mod csv;
mod flat;
mod found;
mod header;
pub mod json;
mod jsonl;
mod lens;
mod lines;
mod nul;
mod only;
mod paragraphs;
pub mod quoting;
mod splitter;

pub use blocks::{UNCLOSED, is_end_of_input};
pub use csv::Table;
pub use found::{Found, Overlong, Sight};
pub use header::Header;
pub use jsonl::has_key;
pub use lens::{Lens, Picks, Stretch};
pub use lines::{count_line_ends, line_at, lines_from};
pub use splitter::{Layout, Split, Splitter};
