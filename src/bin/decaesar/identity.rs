//! Telling whether two names or streams are one file, and whether a file has changed.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// Which regular file something is, whatever name or link leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    /// That of the file that `metadata` describes and `open` opens.
    #[cfg(unix)]
    pub fn new(metadata: &Metadata, _open: impl FnOnce() -> Option<File>) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| Self(metadata.dev(), metadata.ino()))
    }

    /// Here it is the hash of a handle, since a folder's worth of handles could not all stay open.
    /// A collision would only make a guard refuse.
    #[cfg(not(unix))]
    pub fn new(metadata: &Metadata, open: impl FnOnce() -> Option<File>) -> Option<Self> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let handle = same_file::Handle::from_file(metadata.is_file().then(open)??).ok()?;
        Some(Self(0, BuildHasherDefault::<DefaultHasher>::new().hash_one(handle)))
    }

    pub fn of(file: &File) -> Option<Self> {
        Self::new(&file.metadata().ok()?, || file.try_clone().ok())
    }

    /// That of the file at `path`, which `metadata` describes.
    pub fn described(metadata: &Metadata, path: &Path) -> Option<Self> {
        Self::new(metadata, || {
            File::open(path).or_else(|_| File::options().write(true).open(path)).ok()
        })
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::described(&fs::metadata(path).ok()?, path)
    }
}

/// What a write to a regular file changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub len: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self { len: metadata.len(), modified: metadata.modified().ok() })
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::of(fs::metadata(path).ok()?)
    }
}
