//! Finding the files under a folder, on all cores: a level of folders at a time, and each file
//! looked at through its open folder, which spares the system its whole path.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Looking at this many files, or reading this many folders, takes longer than starting threads.
const MANY_FILES: usize = 500;
const MANY_FOLDERS: usize = 16;

/// Whether a regular file or a folder is closed to its group or to others.
pub fn is_private(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(metadata);
    #[cfg(not(unix))]
    let mode = 0o777;
    (metadata.is_file() && mode & 0o044 != 0o044) || (metadata.is_dir() && mode & 0o055 != 0o055)
}

/// A path, and whether a folder that the walk took to it is private.
pub struct Place {
    pub path: PathBuf,
    pub is_closed: bool,
}

enum Found<T> {
    File(T),
    /// Until it is taken to be read.
    Folder(Option<Place>),
    Failure(PathBuf, io::Error),
}

pub struct Walker {
    /// A folder to leave out, by its canonical path.
    skip: Option<PathBuf>,
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Walker {
    pub fn new(skip: Option<&Path>, threads: usize) -> Self {
        let skip = skip.and_then(|skip| skip.canonicalize().ok());
        Self { skip, threads, pool: OnceLock::new() }
    }

    fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        many: usize,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        let is_worth = self.threads > 1 && items.len() >= many;
        match is_worth.then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.into_par_iter().map(work).collect()),
            _ => items.into_iter().map(work).collect(),
        }
    }

    /// What `folder` holds, by name, and last what kept the rest from being read.
    fn read<T: Send>(
        &self,
        folder: Place,
        file: &(impl Fn(Place, Option<Metadata>) -> T + Sync),
    ) -> Vec<Option<Found<T>>> {
        let is_closed =
            folder.is_closed || fs::metadata(&folder.path).is_ok_and(|own| is_private(&own));
        let mut entries = Vec::new();
        let read = fs::read_dir(&folder.path).and_then(|mut all| {
            all.try_for_each(|entry| entry.map(|entry| entries.push((entry.path(), entry))))
        });
        entries.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        let look = |(path, entry): (PathBuf, DirEntry)| {
            let (place, kind) = (Place { path, is_closed }, entry.file_type().ok());
            if kind.is_some_and(|kind| kind.is_dir()) {
                let is_skipped = self.skip.is_some() && place.path.canonicalize().ok() == self.skip;
                return (!is_skipped).then_some(Found::Folder(Some(place)));
            }
            let is_link = kind.is_some_and(|kind| kind.is_symlink());
            let metadata = if is_link { fs::metadata(&place.path) } else { entry.metadata() }.ok();
            let is_file = metadata.as_ref().is_none_or(Metadata::is_file);
            is_file.then(|| Found::File(file(place, metadata)))
        };
        let mut found = self.map(entries, MANY_FILES, look);
        found.extend(read.err().map(|error| Some(Found::Failure(folder.path, error))));
        found
    }

    /// Gives `each`, in order, what `file` makes of the regular files under `root` and of the links
    /// to them, and the folders that cannot be read. Links to folders are not followed.
    pub fn walk<T: Send>(
        &self,
        root: &Path,
        file: impl Fn(Place, Option<Metadata>) -> T + Sync,
        mut each: impl FnMut(Result<T, (PathBuf, io::Error)>),
    ) {
        let (mut folders, mut levels) =
            (vec![Place { path: root.to_owned(), is_closed: false }], Vec::new());
        while !folders.is_empty() {
            let mut level = self.map(folders, MANY_FOLDERS, |folder| self.read(folder, &file));
            let take = |found: &mut Option<Found<T>>| match found {
                Some(Found::Folder(place)) => place.take(),
                _ => None,
            };
            folders = level.iter_mut().flatten().filter_map(take).collect();
            levels.push(level.into_iter().map(|list| list.into_iter().flatten()));
        }
        // Depth first, the folders of each level come up in the order that they were read in.
        let mut open = Vec::from_iter(levels[0].next());
        while let Some(list) = open.last_mut() {
            match list.next() {
                Some(Found::File(file)) => each(Ok(file)),
                Some(Found::Folder(_)) => open.extend(levels[open.len()].next()),
                Some(Found::Failure(path, error)) => each(Err((path, error))),
                None => drop(open.pop()),
            }
        }
    }
}
