//! From the paths on the command line to the list of inputs.
//!
//! Folders are walked before anything is written, so a run never reads its own output.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use decaesar::internal::{Input, Member, Note, Origin, Severity, describe, duplicate};

use crate::identity::{FileId, Stamp};
use crate::report::Reporter;
use crate::walk::{WalkError, WalkedPath, Walker, is_private};

/// One input, and what was known about it before the run began.
pub struct Entry {
    pub origin: Origin<'static>,
    /// The input's path, or `-` for standard input.
    name: String,
    /// The input's length and time of last change when the run began, if it is a regular file.
    pub stamp: Option<Stamp>,
    /// Which file the input is, if it is a regular file.
    pub id: Option<FileId>,
    /// The path of the input's output, relative to `--out-dir`.
    pub output_name: PathBuf,
    /// Whether the input was found by walking a folder, and not named on the command line.
    pub is_from_folder: bool,
    /// Whether the input, or a folder that the walk passed through, is closed to some users.
    pub is_private: bool,
}

impl Entry {
    fn new(origin: Origin<'static>, metadata: Option<Metadata>, output_name: PathBuf) -> Self {
        let is_private = metadata.as_ref().is_some_and(is_private);
        let id = match &origin {
            Origin::Path(path) => {
                metadata.as_ref().and_then(|metadata| FileId::with_metadata(metadata, path))
            }
            _ => duplicate(io::stdin()).ok().and_then(|file| FileId::of(&file)),
        };
        let name = if let Origin::Path(path) = &origin {
            path.to_string_lossy().into()
        } else {
            "-".into()
        };
        let stamp = metadata.and_then(Stamp::of);
        Self { origin, name, stamp, id, output_name, is_from_folder: false, is_private }
    }

    fn stdin() -> Self {
        let origin = if io::stdin().is_terminal() { Origin::Terminal } else { Origin::Stdin };
        let metadata = duplicate(io::stdin()).and_then(|file| file.metadata()).ok();
        Self::new(origin, metadata, "stdin".into())
    }

    /// The input's length in bytes, if it is a regular file.
    pub fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.len)
    }

    /// The input as the library takes it. A `live` input has each message answered as it arrives.
    pub fn input(&self, live: bool) -> Input<'static> {
        Input { live, size: self.size(), ..Input::new(&self.name, self.origin.clone()) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds advice to a `note` of failure if no such file exists and the name does not look like a
    /// path. The user has then probably typed a message in place of a file's name.
    pub fn with_advice(&self, mut note: Note) -> Note {
        if note.severity == Severity::Failed
            && matches!(&self.origin, Origin::Path(path) if path.symlink_metadata().is_err())
            && !looks_like_a_path(&self.name)
        {
            note.cause += "; for a message, use decaesar explain 'TEXT', or echo 'TEXT' | decaesar";
        }
        note
    }

    /// The input's name in notes on stderr.
    pub fn label(&self) -> &str {
        if matches!(self.origin, Origin::Path(_)) { &self.name } else { "<stdin>" }
    }

    /// The name in notes on stderr of the input's `member`, or of the input if there is no member.
    pub fn label_of(&self, member: Option<&Member>) -> Cow<'_, str> {
        match member.filter(|member| !member.is_archive_itself()) {
            Some(member) => format!("{}/{}", self.label(), member.path.display()).into(),
            None => self.label().into(),
        }
    }

    /// The path of the input's output with the input's own file name, even if that ends in `.gz`.
    pub fn unshed_output_name(&self) -> PathBuf {
        match &self.origin {
            Origin::Path(path) => {
                self.output_name.with_file_name(path.file_name().unwrap_or_default())
            }
            _ => self.output_name.clone(),
        }
    }
}

/// Whether `text` has no spaces, and has either a folder or a short extension.
pub fn looks_like_a_path(text: &str) -> bool {
    let has_extension =
        Path::new(text).extension().is_some_and(|ending| (1..=5).contains(&ending.len()));
    !text.contains(' ') && (has_extension || text.contains(['/', '\\']))
}

/// The inputs of a run, in order. An input's number is its index in `entries`.
pub struct Listing {
    pub entries: Vec<Entry>,
    /// Whether the command line named just one input, and that input is no folder.
    pub is_single_path: bool,
}

impl Listing {
    /// Whether a new file that has text of all the inputs must be closed to other users.
    pub fn is_private(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_private)
    }

    /// The bytes of all inputs, if every input's size is known.
    pub fn total_size(&self) -> Option<u64> {
        self.entries.iter().map(Entry::size).sum()
    }
}

/// Lists the inputs that `paths` name, or standard input if there are no paths. Folders are walked,
/// leaving out the folder `skip`. A folder that cannot be read is noted on `reporter`.
pub fn list(
    paths: &[PathBuf],
    skip: Option<&Path>,
    threads: usize,
    reporter: &mut Reporter,
) -> Listing {
    let stdin = [PathBuf::from("-")];
    let paths = if paths.is_empty() { &stdin } else { paths };
    let walker = Walker::new(skip, threads);
    let mut entries = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            entries.push(Entry::stdin());
            continue;
        }
        let file_name = || PathBuf::from(path.file_name().unwrap_or_default());
        match fs::metadata(path).ok() {
            Some(metadata) if metadata.is_dir() => {
                // As with `cp -r`, each of several folders keeps its name under `--out-dir`.
                let prefix = if paths.len() > 1 { file_name() } else { PathBuf::new() };
                list_folder(&walker, path, &prefix, &mut entries, reporter);
            }
            // A file that cannot be opened is listed too, and is reported when its turn comes.
            metadata => entries.push(Entry::new(Origin::Path(path.clone()), metadata, file_name())),
        }
    }
    let is_single_path = paths.len() == 1 && entries.iter().all(|entry| !entry.is_from_folder);
    Listing { entries, is_single_path }
}

/// Appends the files under `root` to `entries`. Each output's name starts with `prefix`.
fn list_folder(
    walker: &Walker,
    root: &Path,
    prefix: &Path,
    entries: &mut Vec<Entry>,
    reporter: &mut Reporter,
) {
    let to_entry = |file: WalkedPath, metadata| {
        let output_name = prefix.join(file.path.strip_prefix(root).unwrap_or(&file.path));
        let mut entry = Entry::new(Origin::Path(file.path), metadata, output_name);
        entry.is_from_folder = true;
        entry.is_private |= file.is_in_private_folder;
        entry
    };
    walker.walk(root, to_entry, |found| match found {
        Ok(entry) => entries.push(entry),
        Err(WalkError { folder, error }) => {
            reporter.note(&folder.display().to_string(), &Note::failure(describe(&error)));
        }
    });
}
