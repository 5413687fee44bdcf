//! How a caller describes an input: where its bytes come from, and how they are to be read.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs::Encoding;

use super::member::{Contents, Member};
use super::readers::Pull;

/// Messages that are already in memory.
pub trait List: Sync {
    /// The number of messages.
    fn count(&self) -> usize;

    /// Message number `row`.
    fn message(&self, row: usize) -> &[u8];

    /// The name of the sender of message `row`, if the list has senders. An empty name is no
    /// sender.
    fn sender(&self, _row: usize) -> Option<&[u8]> {
        None
    }
}

impl<T: AsRef<[u8]> + Sync> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn message(&self, row: usize) -> &[u8] {
        self[row].as_ref()
    }
}

/// Where an input's bytes come from.
#[derive(Clone)]
pub enum Origin<'a> {
    /// A file, or anything else that has a path.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// Standard input as someone types it; a line `ENDOFINPUT` ends it.
    Terminal,
    /// An open regular file, from its start.
    File(Arc<File>),
    /// Bytes in memory.
    Memory(&'a [u8]),
    /// What a function reads, as [`std::io::Read::read`] does.
    Reader(Pull<'a>),
    /// Messages in memory, which need no splitting.
    List(&'a dyn List),
    /// Bytes that know how to open themselves, as those of an archive's member do.
    Contents(Arc<dyn Contents + 'a>),
    /// No text at all, not even an empty file that a format could find fault with.
    Nothing,
}

/// One input of a run.
#[derive(Clone)]
pub struct Input<'a> {
    /// What reports call the input. The name's extension may also choose the format.
    pub name: String,
    /// Where the input's bytes come from.
    pub origin: Origin<'a>,
    /// Whether to answer each message as it arrives.
    pub live: bool,
    /// The input's size as stored, if that is known before the input is opened. The size only
    /// guides the sharing of work.
    pub size: Option<u64>,
    /// Which member of an archive the input is, if it is one.
    pub member: Option<Arc<Member>>,
}

/// The members of an archive, in the archive's order. There is always at least one, though it may
/// only stand in for [the archive itself](Member::is_archive_itself).
pub type Members<'a> = Box<dyn Iterator<Item = Input<'a>> + Send + 'a>;

/// How to read inputs.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Whether large regular files are mapped. Mapping installs a handler for SIGBUS.
    pub mmap: bool,
    /// The encoding of inputs that have no byte order mark.
    pub encoding: Option<&'static Encoding>,
    /// Whether NULs are expected, and so are no sign of UTF-16 or of a binary format.
    pub has_nuls: bool,
    /// Whether binary data of an unknown kind is read, as it is under a cipher of bytes.
    pub takes_binary: bool,
    /// Whether a zip or a tar is read member by member, and not refused. This needs the feature
    /// `archives`.
    pub opens_archives: bool,
    /// Counts the bytes taken from inputs, as they are stored.
    pub progress: Arc<AtomicU64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            mmap: true,
            encoding: None,
            has_nuls: false,
            takes_binary: true,
            opens_archives: true,
            progress: Arc::default(),
        }
    }
}

impl<'a> Input<'a> {
    /// An input that is not live, and whose size is unknown.
    pub fn new(name: impl Into<String>, origin: Origin<'a>) -> Self {
        Self { name: name.into(), origin, live: false, size: None, member: None }
    }
}
