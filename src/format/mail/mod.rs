//! Mail and news: one message, or a mailbox of many. Each text part is a message of ours.

mod body;
mod charset;
mod headers;
mod mailbox;
mod parts;
mod plain;
mod recognise;
mod transfer;

pub use mailbox::Mailbox;
pub use recognise::{has_shifted_headers, recognise};
