//! File formats. A [`Format`] finds the byte ranges of the messages in an input, and splices
//! changed messages back in. No format decodes a record and encodes it again as a whole, so every
//! byte outside a changed message stays as it was.
//!
//! A format sees an input a *batch* at a time: a run of whole records, which is the bytes of one of
//! the input's chunks. A message's *source* is its bytes as the input has them, and its *text* is
//! what the source stands for once any escapes and markup are taken out.

mod change;
mod charset;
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
mod values;
mod vocabulary;

pub use change::{Change, Resize, align};
pub use choose::{Opening, open};
pub use contract::{
    Annotation, Cut, Ending, Format, Frame, Insertion, MessageRef, Overlong, Sight,
};
pub use found::{Found, Record};
pub use layout::{Header, Layout, Look, Split, TextProbe};
pub use lines::count_line_ends;
pub use names::Senders;
pub use splice::SpliceError;
pub use text::{UNCLOSED, WholeFile, folds, is_end_of_input};
