//! Listing the members of a zip or a tar, each as an input of its own.
//!
//! `kind` recognises an archive by its first bytes. `zip` and `tar` each read one format, and give
//! the archive's entries in order. `members` turns those entries into inputs. An archive is listed
//! as the run goes, so a tar on a pipe needs no more memory than a few of its small members.

mod entry;
mod kind;
mod members;
mod tar;
mod zip;

pub use kind::Kind;
pub use members::{Source, open};
