//! Telling whether two names or streams are one file, and whether a file has changed.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// Which regular file something is, whatever name or link leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    /// The inode's number, or a stand-in on a system that has no inodes.
    inode: u64,
}

impl FileId {
    /// The identity of the file that `metadata` describes, if that is a regular file.
    #[cfg(unix)]
    pub fn new(metadata: &Metadata, _open: impl FnOnce() -> Option<File>) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| Self { device: metadata.dev(), inode: metadata.ino() })
    }

    /// The identity of the file that `metadata` describes and `open` opens, if that is a regular
    /// file.
    ///
    /// The identity is the hash of a handle, since a folder's worth of handles could not all stay
    /// open. A collision would only make a guard against overwriting refuse.
    #[cfg(not(unix))]
    pub fn new(metadata: &Metadata, open: impl FnOnce() -> Option<File>) -> Option<Self> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let handle = same_file::Handle::from_file(metadata.is_file().then(open)??).ok()?;
        let inode = BuildHasherDefault::<DefaultHasher>::new().hash_one(handle);
        Some(Self { device: 0, inode })
    }

    /// The identity of an open `file`, if that is a regular file.
    pub fn of(file: &File) -> Option<Self> {
        Self::new(&file.metadata().ok()?, || file.try_clone().ok())
    }

    /// The identity of the file at `path`, for a caller that has the file's `metadata` already.
    pub fn with_metadata(metadata: &Metadata, path: &Path) -> Option<Self> {
        Self::new(metadata, || {
            File::open(path).or_else(|_| File::options().write(true).open(path)).ok()
        })
    }

    /// The identity of the regular file that `path` leads to, if there is one.
    pub fn at(path: &Path) -> Option<Self> {
        Self::with_metadata(&fs::metadata(path).ok()?, path)
    }
}

/// A regular file's length and time of last change. A write to the file changes the stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub len: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// The stamp of the file that `metadata` describes, if that is a regular file.
    pub fn of(metadata: Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self { len: metadata.len(), modified: metadata.modified().ok() })
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::of(fs::metadata(path).ok()?)
    }
}
