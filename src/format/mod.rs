//! File formats. A [`Format`] finds the byte ranges of the messages in an input, and splices changed
//! messages back in. No format decodes a record and encodes it again as a whole, so every byte
//! outside a changed message stays as it was.

mod choose;
mod contract;
mod csv;
mod found;
mod html;
mod json;
mod layout;
mod lines;
mod mail;
mod names;
mod splice;
mod text;
mod vocabulary;

pub use choose::open;
pub use contract::{Annotation, Cut, Ending, Format, Frame, Insertion, Overlong, Place, Sight};
pub use found::{Found, Record};
pub use layout::{Header, Judge, Layout, Look, Split};
pub use lines::count_line_ends;
pub use names::Senders;
pub use splice::{Change, Fault, Resize, align};
pub use text::{UNCLOSED, WholeFile, folds, is_end_of_input};
