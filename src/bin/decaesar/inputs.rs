//! From the paths on the command line to the list of inputs.
//!
//! Folders are walked before anything is written, so a run never reads its own output.

use std::fs::{self, Metadata};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use decaesar::internal::{Input, Note, Origin, Severity, describe, duplicate};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::identity::{FileId, Stamp};
use crate::report::Reporter;

/// Looking at this many files takes longer than starting threads for it.
const MANY_FILES: usize = 500;

pub struct Entry {
    pub origin: Origin<'static>,
    name: String,
    /// For a regular file: how it was when the run began.
    pub stamp: Option<Stamp>,
    pub id: Option<FileId>,
    /// Where its output goes under `--out-dir`.
    pub mirror: PathBuf,
    /// Whether it was found in a folder, not named.
    pub walked: bool,
    /// Whether it, or a folder that it was found in, is closed to some users.
    pub is_private: bool,
}

/// Whether a regular file or a folder is closed to its group or to others.
pub fn is_private(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(metadata);
    #[cfg(not(unix))]
    let mode = 0o777;
    (metadata.is_file() && mode & 0o044 != 0o044) || (metadata.is_dir() && mode & 0o055 != 0o055)
}

impl Entry {
    fn new(origin: Origin<'static>, metadata: Option<Metadata>, mirror: PathBuf) -> Self {
        let is_private = metadata.as_ref().is_some_and(is_private);
        let id = match &origin {
            Origin::Path(path) => {
                metadata.as_ref().and_then(|metadata| FileId::described(metadata, path))
            }
            _ => duplicate(io::stdin()).ok().and_then(|file| FileId::of(&file)),
        };
        let name = if let Origin::Path(path) = &origin {
            path.to_string_lossy().into()
        } else {
            "-".into()
        };
        let stamp = metadata.and_then(Stamp::of);
        Self { origin, name, stamp, id, mirror, walked: false, is_private }
    }

    pub fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.len)
    }

    pub fn input(&self, live: bool) -> Input<'static> {
        Input { name: self.name.clone(), origin: self.origin.clone(), live, size: self.size() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// `note`, with advice if it is on a file that is not there, and whose name may be a message.
    pub fn explained(&self, mut note: Note) -> Note {
        if note.severity == Severity::Failed
            && matches!(&self.origin, Origin::Path(path) if path.symlink_metadata().is_err())
            && !looks_like_a_path(&self.name)
        {
            note.cause += "; for a message, use decaesar explain 'TEXT', or echo 'TEXT' | decaesar";
        }
        note
    }

    /// What to call it on stderr.
    pub fn label(&self) -> &str {
        if matches!(self.origin, Origin::Path(_)) { &self.name } else { "<stdin>" }
    }
}

/// Whether `text` has no spaces, and a folder or an extension.
pub fn looks_like_a_path(text: &str) -> bool {
    let has_extension =
        Path::new(text).extension().is_some_and(|ending| (1..=5).contains(&ending.len()));
    !text.contains(' ') && (has_extension || text.contains(['/', '\\']))
}

pub struct Listing {
    pub entries: Vec<Entry>,
}

impl Listing {
    /// Whether a new file that has text of all the inputs must be closed to other users.
    pub fn is_private(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_private)
    }

    pub fn total_size(&self) -> Option<u64> {
        self.entries.iter().map(Entry::size).sum()
    }
}

/// Lists `paths`, leaving out the folder `skip` where it lies inside one of them.
pub fn list(
    paths: &[PathBuf],
    skip: Option<&Path>,
    threads: usize,
    reporter: &mut Reporter,
) -> Listing {
    let stdin = [PathBuf::from("-")];
    let paths = if paths.is_empty() { &stdin } else { paths };
    let mut entries = Vec::new();
    for path in paths {
        let own_name = || PathBuf::from(path.file_name().unwrap_or_default());
        if path.as_os_str() == "-" {
            let origin = if io::stdin().is_terminal() { Origin::Terminal } else { Origin::Stdin };
            let metadata = duplicate(io::stdin()).and_then(|file| file.metadata()).ok();
            entries.push(Entry::new(origin, metadata, "stdin".into()));
            continue;
        }
        match fs::metadata(path).ok() {
            Some(metadata) if metadata.is_dir() => {
                // Like `cp -r`, several folders keep their names.
                let prefix = if paths.len() > 1 { own_name() } else { PathBuf::new() };
                walk(path, &prefix, (skip, threads), &mut entries, reporter);
            }
            // One that cannot be opened is reported in its turn.
            metadata => entries.push(Entry::new(Origin::Path(path.clone()), metadata, own_name())),
        }
    }
    Listing { entries }
}

/// Adds the regular files under `root` and the links to them. Links to folders are not followed.
fn walk(
    root: &Path,
    prefix: &Path,
    (skip, threads): (Option<&Path>, usize),
    entries: &mut Vec<Entry>,
    reporter: &mut Reporter,
) {
    let skip = skip.and_then(|skip| skip.canonicalize().ok());
    let is_skipped = |entry: &walkdir::DirEntry| {
        skip.is_some()
            && entry.depth() > 0
            && entry.file_type().is_dir()
            && entry.path().canonicalize().ok() == skip
    };
    // The depth of the outermost private folder that the walk is in.
    let (mut closed, mut files) = (None, Vec::new());
    // Names in one folder sort as their paths do, which need no parsing.
    let walk = WalkDir::new(root).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    for found in walk.into_iter().filter_entry(|entry| !is_skipped(entry)) {
        match found {
            Ok(found) => {
                closed = closed.filter(|&depth| depth < found.depth());
                if found.depth() > 0 && !found.file_type().is_dir() {
                    files.push((found.into_path(), closed.is_some()));
                } else if fs::metadata(found.path()).is_ok_and(|own| is_private(&own)) {
                    closed = closed.or(Some(found.depth()));
                }
            }
            Err(error) => {
                let name = error.path().unwrap_or(root).display().to_string();
                let cause = error.io_error().map_or_else(|| error.to_string(), describe);
                reporter.note(&name, &Note::failure(cause));
            }
        }
    }
    let entry = |(path, is_closed): (PathBuf, bool)| {
        let metadata = fs::metadata(&path).ok();
        metadata.as_ref().is_none_or(Metadata::is_file).then(|| {
            let mirror = prefix.join(path.strip_prefix(root).unwrap_or(&path));
            let entry = Entry::new(Origin::Path(path), metadata, mirror);
            Entry { walked: true, is_private: is_closed || entry.is_private, ..entry }
        })
    };
    let start = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok();
    match (threads > 1 && files.len() > MANY_FILES).then(start).flatten() {
        Some(pool) => pool.install(|| entries.par_extend(files.into_par_iter().filter_map(entry))),
        None => entries.extend(files.into_iter().filter_map(entry)),
    }
}
