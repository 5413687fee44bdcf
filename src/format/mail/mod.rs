//! Mail and news: one mail, or a mailbox of many. Each text part of a mail is one message to crack.
//!
//! `mailbox` cuts the input into mails, and `parts` finds the text parts of each. A part's text
//! lies under layers such as a transfer encoding and a charset, which `body` reads and writes
//! through.

mod base64;
mod body;
mod from_lines;
mod headers;
mod mailbox;
mod parts;
mod prose;
mod quoted_printable;
mod recognise;

pub use mailbox::Mailbox;
pub use recognise::{has_shifted_headers, recognise};
