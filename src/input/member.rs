//! A *member*: one file inside an archive. A run reads each member as an input of its own.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::readers::Stream;

/// A member of up to this many bytes can be opened on any thread, at any time, and more than once.
/// A tar has to hold such a member in memory, and each thread has at most a few of them.
pub const LARGEST_SMALL_MEMBER: u64 = 1 << 20;

/// What an archive says about one of its members.
#[derive(Debug)]
pub struct Member {
    /// What reports call the member: the archive's name, a slash, and the member's path.
    pub name: String,
    /// The member's path in the archive, without any `./`. The path is the archive's own claim, so
    /// it may be absolute or have `..` in it.
    pub path: PathBuf,
    /// Whether the archive marks the member as closed to its group or to others.
    pub is_private: bool,
}

impl Member {
    /// Whether this is no file, but a stand-in for the archive itself. A stand-in carries a fault
    /// that belongs to no member, or shows that an archive with no files has been read.
    pub fn is_archive_itself(&self) -> bool {
        self.path.as_os_str().is_empty()
    }
}

/// The bytes of a member.
pub trait Contents: Send + Sync {
    /// Starts to read the bytes, with the archive's own compression taken off.
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's;

    /// Whether the bytes are taken from the archive's own stream. They can then be read only once,
    /// and only until the next member is asked for.
    fn is_read_once(&self) -> bool {
        false
    }
}
