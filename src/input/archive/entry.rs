//! One entry of an archive, in the terms that zip and tar share.

use std::io;
use std::sync::Arc;

use crate::input::member::Contents;

/// The most entries of one archive. A zip's list is held in memory, at about 150 bytes an entry.
pub const MOST_ENTRIES: u64 = 1_000_000;

pub const IS_LINK: &str = "this member is a link, which is not followed";
pub const IS_DEVICE: &str = "this member is a device or a pipe, which is not read";

/// The error for an archive with more than [`MOST_ENTRIES`].
pub fn too_many_entries() -> io::Error {
    io::Error::other(format!(
        "this has more than {MOST_ENTRIES} members, which is the limit; unpack it first"
    ))
}

pub enum Body<'a> {
    /// A file that takes `size` bytes, packed or unpacked, whichever is more.
    File { contents: Arc<dyn Contents + 'a>, size: u64 },
    /// A folder, or a record about the archive as a whole. Neither has anything to read.
    Nothing,
    /// Something that cannot be read, for this reason.
    Refused(String),
}

pub struct Entry<'a> {
    /// The entry's path, with slashes between its parts, and in no known encoding.
    pub path: Vec<u8>,
    /// The entry's Unix permissions.
    pub mode: u32,
    pub body: Body<'a>,
}

/// The entries of an archive, in order. An error is about the archive as a whole, and more entries
/// may follow it.
pub type Entries<'a> = Box<dyn Iterator<Item = io::Result<Entry<'a>>> + Send + 'a>;
