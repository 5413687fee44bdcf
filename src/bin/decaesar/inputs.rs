//! From the paths on the command line to the list of inputs.
//!
//! Folders are walked before anything is written, so a run never reads its own output.

use std::fs::{self, Metadata};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use decaesar::internal::{Input, Note, Origin, Severity, describe, duplicate};

use crate::identity::{FileId, Stamp};
use crate::report::Reporter;
use crate::walk::{Place, Walker, is_private};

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
    let (mut entries, walker) = (Vec::new(), Walker::new(skip, threads));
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
                let entry = |found: Place, metadata| {
                    let mirror = prefix.join(found.path.strip_prefix(path).unwrap_or(&found.path));
                    let entry = Entry::new(Origin::Path(found.path), metadata, mirror);
                    Entry { walked: true, is_private: found.is_closed || entry.is_private, ..entry }
                };
                walker.walk(path, entry, |found| match found {
                    Ok(entry) => entries.push(entry),
                    Err((folder, error)) => reporter
                        .note(&folder.display().to_string(), &Note::failure(describe(&error))),
                });
            }
            // One that cannot be opened is reported in its turn.
            metadata => entries.push(Entry::new(Origin::Path(path.clone()), metadata, own_name())),
        }
    }
    Listing { entries }
}
