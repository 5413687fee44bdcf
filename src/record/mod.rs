//! Where the messages are: splitters, quoting, and the parts of a message that a key may touch.

mod blocks;
pub mod cell;
mod csv;
mod document;
mod flat;
pub mod folds;
mod found;
mod groups;
mod header;
mod html;
pub mod json;
mod jsonl;
mod lens;
mod lines;
mod mail;
mod mime;
mod nul;
mod only;
mod paragraphs;
mod path;
pub mod quoting;
mod splitter;

pub use blocks::{UNCLOSED, is_end_of_input};
pub use csv::Table;
pub use document::Skimmer;
pub use found::{Found, Overlong, Sight};
pub use groups::Groups;
pub use header::Header;
pub use lens::{Lens, Picks, Stretch};
pub use lines::{count_line_ends, line_at, lines_from};
pub use path::has_key;
pub use splitter::{Layout, Split, Splitter};
