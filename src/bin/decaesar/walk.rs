//! Finding the files under a folder, on all cores.
//!
//! The tree is read breadth first, since the folders of one level can be read in parallel. The
//! results are then visited depth first, in order of name. Each file's metadata is read through its
//! open folder, which spares the system from resolving the file's whole path.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use decaesar::internal::LazyPool;
use rayon::prelude::*;

/// Reading the metadata of this many files takes longer than starting threads.
const MANY_FILES: usize = 500;
/// Reading this many folders takes longer than starting threads.
const MANY_FOLDERS: usize = 16;

/// Whether a regular file or a folder is closed to its group or to others.
pub fn is_private(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(metadata);
    #[cfg(not(unix))]
    let mode = 0o777;
    (metadata.is_file() && mode & 0o044 != 0o044) || (metadata.is_dir() && mode & 0o055 != 0o055)
}

/// A file or folder that the walk has reached.
pub struct WalkedPath {
    pub path: PathBuf,
    /// Whether any folder that the walk passed through on its way to `path` is private.
    pub is_in_private_folder: bool,
}

/// A folder that could not be read to its end.
pub struct WalkError {
    pub folder: PathBuf,
    pub error: io::Error,
}

/// One thing in a folder. `T` is what the caller makes of a file.
enum Item<T> {
    File(T),
    /// A subfolder. Its path is taken out when the next level is read, and the item stays to mark
    /// where the subfolder's contents belong.
    Folder(Option<WalkedPath>),
    Failure(WalkError),
}

/// The items of one folder, in order of name. `None` stands for an entry that the walk leaves out.
type Contents<T> = Vec<Option<Item<T>>>;

/// The contents of all the folders at one depth.
type Level<T> = Vec<Contents<T>>;

pub struct Walker {
    /// A folder to leave out, by its canonical path.
    skip: Option<PathBuf>,
    /// The threads that read folders, which start when there is first enough work.
    pool: LazyPool,
}

impl Walker {
    /// A walker that leaves out the folder `skip`.
    pub fn new(skip: Option<&Path>, threads: usize) -> Self {
        let skip = skip.and_then(|skip| skip.canonicalize().ok());
        Self { skip, pool: LazyPool::instead_of_caller(threads) }
    }

    /// Walks the tree under `root`. `convert` is called on any thread, for each regular file and
    /// each link to one. `visit` then gets the converted files, and the folders that could not be
    /// read, in order. Links to folders are not followed.
    pub fn walk<T: Send>(
        &self,
        root: &Path,
        convert: impl Fn(WalkedPath, Option<Metadata>) -> T + Sync,
        visit: impl FnMut(Result<T, WalkError>),
    ) {
        visit_depth_first(self.read_levels(root, &convert), visit);
    }

    /// Reads the tree under `root` breadth first. The first level has only the contents of `root`.
    fn read_levels<T: Send>(
        &self,
        root: &Path,
        convert: &(impl Fn(WalkedPath, Option<Metadata>) -> T + Sync),
    ) -> Vec<Level<T>> {
        let take_subfolder = |item: &mut Option<Item<T>>| match item {
            Some(Item::Folder(folder)) => folder.take(),
            _ => None,
        };
        let mut levels = Vec::new();
        let mut folders = vec![WalkedPath { path: root.to_owned(), is_in_private_folder: false }];
        while !folders.is_empty() {
            let mut level =
                self.map(folders, MANY_FOLDERS, |folder| self.read_folder(folder, convert));
            folders = level.iter_mut().flatten().filter_map(take_subfolder).collect();
            levels.push(level);
        }
        levels
    }

    /// The contents of `folder`. If an error kept some entries from being read, that error is the
    /// last item.
    fn read_folder<T: Send>(
        &self,
        folder: WalkedPath,
        convert: &(impl Fn(WalkedPath, Option<Metadata>) -> T + Sync),
    ) -> Contents<T> {
        let is_in_private_folder = folder.is_in_private_folder
            || fs::metadata(&folder.path).is_ok_and(|metadata| is_private(&metadata));
        let mut entries = Vec::new();
        let outcome = fs::read_dir(&folder.path).and_then(|mut all| {
            all.try_for_each(|entry| entry.map(|entry| entries.push((entry.path(), entry))))
        });
        entries.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        let mut contents = self.map(entries, MANY_FILES, |(path, entry)| {
            self.item(WalkedPath { path, is_in_private_folder }, &entry, convert)
        });
        if let Err(error) = outcome {
            contents.push(Some(Item::Failure(WalkError { folder: folder.path, error })));
        }
        contents
    }

    /// The item for one `entry` of a folder, or `None` if the walk leaves the entry out.
    fn item<T>(
        &self,
        walked: WalkedPath,
        entry: &DirEntry,
        convert: &impl Fn(WalkedPath, Option<Metadata>) -> T,
    ) -> Option<Item<T>> {
        let kind = entry.file_type().ok();
        if kind.is_some_and(|kind| kind.is_dir()) {
            let is_skipped = self.skip.is_some() && walked.path.canonicalize().ok() == self.skip;
            return (!is_skipped).then_some(Item::Folder(Some(walked)));
        }
        let is_link = kind.is_some_and(|kind| kind.is_symlink());
        let metadata = if is_link { fs::metadata(&walked.path) } else { entry.metadata() }.ok();
        // An entry with no metadata, such as a broken link, is kept so that opening it reports why.
        let is_file = metadata.as_ref().is_none_or(Metadata::is_file);
        is_file.then(|| Item::File(convert(walked, metadata)))
    }

    /// Maps `items` through `work` in order: on the pool if there are at least `parallel_from`
    /// items, and otherwise on this thread.
    fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        parallel_from: usize,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match (items.len() >= parallel_from).then(|| self.pool.start()).flatten() {
            Some(pool) => pool.install(|| items.into_par_iter().map(work).collect()),
            None => items.into_iter().map(work).collect(),
        }
    }
}

/// Gives `visit` the files and failures of `levels`, with each folder's contents in that folder's
/// place.
///
/// A depth-first walk meets the folders of one level in the order in which they were read. The
/// contents of a subfolder are therefore always the next unvisited ones of the level below.
fn visit_depth_first<T>(levels: Vec<Level<T>>, mut visit: impl FnMut(Result<T, WalkError>)) {
    let mut unvisited: Vec<_> = levels
        .into_iter()
        .map(|level| level.into_iter().map(|contents| contents.into_iter().flatten()))
        .collect();
    let mut stack = Vec::from_iter(unvisited[0].next());
    while let Some(contents) = stack.last_mut() {
        match contents.next() {
            Some(Item::File(file)) => visit(Ok(file)),
            Some(Item::Folder(_)) => stack.extend(unvisited[stack.len()].next()),
            Some(Item::Failure(failure)) => visit(Err(failure)),
            None => drop(stack.pop()),
        }
    }
}
