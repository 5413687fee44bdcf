//! `--out-dir`: giving each input an output file of its own, in a tree that mirrors the inputs'
//! folders. No output may overwrite another input, or another input's output.

use std::ffi::OsString;
use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use decaesar::internal::{Note, Origin};
use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::compression::Compression;
use crate::identity::FileId;
use crate::inputs::{Entry, Listing};
use crate::output_file::OutputFile;
use crate::report::Reporter;
use crate::walk::is_private;

/// What to say of an input that is skipped because its output, `target`, belongs to another input.
pub fn taken_by_another(target: &Path) -> String {
    format!("skipped, since its output {} belongs to another input", target.display())
}

/// A folder that gets a file for each input.
#[derive(Clone)]
pub struct Mirror {
    pub folder: PathBuf,
    /// Whether the folder was empty before the run, so that no output can meet an existing file.
    was_empty: bool,
    /// Whether no two outputs can be one file, so that the outputs may be written in any order.
    pub has_distinct_outputs: bool,
}

impl Mirror {
    /// Makes `folder`, and settles the name of each input's output. An input whose output would
    /// belong to another input is taken off `listing`, with a note.
    pub fn plan(folder: &Path, listing: &mut Listing, reporter: &mut Reporter) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let was_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
        let mut mirror = Self { folder: folder.to_owned(), was_empty, has_distinct_outputs: false };
        mirror.name_outputs(listing, reporter);
        mirror.has_distinct_outputs = mirror.are_outputs_distinct(listing);
        Ok(mirror)
    }

    /// Whether every output and every folder of outputs is surely a different file. Links can give
    /// a file a second name, and so can a file system that ignores case or how accents are encoded.
    fn are_outputs_distinct(&self, listing: &Listing) -> bool {
        let mut seen = HashSet::default();
        let files = listing.entries.iter().map(|entry| entry.output_name.as_path());
        files
            .chain(output_folders(listing))
            .all(|name| seen.insert(folded(name)) && !self.has_special_file(name))
    }

    /// Whether something other than a regular file or a folder, such as a link, exists at `name`.
    pub fn has_special_file(&self, name: &Path) -> bool {
        let is_special = |metadata: fs::Metadata| !metadata.is_file() && !metadata.is_dir();
        !self.was_empty && self.folder.join(name).symlink_metadata().is_ok_and(is_special)
    }

    /// The path of the output of `entry`.
    pub fn path_of(&self, entry: &Entry) -> PathBuf {
        self.folder.join(&entry.output_name)
    }

    /// Opens the output of `entry`, at the `path` that [`Self::path_of`] gave. Missing folders are
    /// made only after a first try fails, since most outputs find their folder there.
    pub fn open(&self, entry: &Entry, path: &Path, threads: usize) -> io::Result<OutputFile> {
        let open = if self.was_empty && self.has_distinct_outputs {
            OutputFile::new_file
        } else {
            OutputFile::named
        };
        open(path, entry.is_private, threads).or_else(|_| {
            self.make_folders(entry)?;
            open(path, entry.is_private, threads)
        })
    }

    /// Makes the folders that the output of `entry` needs, each as private as its source.
    pub fn make_folders(&self, entry: &Entry) -> io::Result<()> {
        let Origin::Path(source) = &entry.origin else { return Ok(()) };
        let pairs = entry.output_name.ancestors().zip(source.ancestors()).skip(1);
        let missing: Vec<_> =
            pairs.take_while(|(folder, _)| !self.folder.join(folder).is_dir()).collect();
        missing.into_iter().rev().try_for_each(|(folder, source)| {
            let is_private = fs::metadata(source).is_ok_and(|metadata| is_private(&metadata));
            make_folder(&self.folder.join(folder), is_private)
        })
    }

    /// Gives each input its final output name, or takes the input off `listing` if another input is
    /// that file or has claimed that name.
    fn name_outputs(&self, listing: &mut Listing, reporter: &mut Reporter) {
        let inputs: HashSet<FileId> = listing.entries.iter().filter_map(|entry| entry.id).collect();
        let reserved = reserved_names(listing);
        let mut taken = HashSet::<OsString>::default();
        listing.entries.retain_mut(|entry| {
            // A compressed input sheds its extension, unless a file or a folder needs the bare
            // name.
            if has_compressed_name(entry) {
                let bare = entry.output_name.with_extension("");
                if !reserved.contains(&bare) && !taken.contains(bare.as_os_str()) {
                    entry.output_name = bare;
                }
            }
            let is_other_input = !self.was_empty
                && FileId::at(&self.path_of(entry))
                    .is_some_and(|id| inputs.contains(&id) && Some(id) != entry.id);
            let is_free = !is_other_input && taken.insert(entry.output_name.clone().into());
            if !is_free {
                reporter
                    .note(entry.label(), &Note::failure(taken_by_another(&self.path_of(entry))));
            }
            is_free
        });
    }
}

fn has_compressed_name(entry: &Entry) -> bool {
    Compression::of(&entry.output_name).is_some()
}

/// The names that a compressed input may not take by shedding its extension: those of all outputs
/// and their folders. The set is left empty if no input has such an extension.
fn reserved_names(listing: &Listing) -> HashSet<PathBuf> {
    if !listing.entries.iter().any(has_compressed_name) {
        return HashSet::default();
    }
    let names = listing.entries.iter().flat_map(|entry| entry.output_name.ancestors());
    names.map(Path::to_owned).collect()
}

/// `name` in small letters with its accents decomposed, as the most lenient file system compares
/// it.
fn folded(name: &Path) -> String {
    match name.to_string_lossy() {
        name if name.is_ascii() => name.to_ascii_lowercase(),
        name => name.to_lowercase().nfd().collect(),
    }
}

/// The folders that the outputs are in, at any depth, relative to `--out-dir`.
fn output_folders(listing: &Listing) -> HashSet<&Path> {
    let mut parents: Vec<_> =
        listing.entries.iter().filter_map(|entry| entry.output_name.parent()).collect();
    parents.dedup_by_key(|parent| parent.as_os_str());
    parents
        .into_iter()
        .flat_map(Path::ancestors)
        .filter(|name| !name.as_os_str().is_empty())
        .collect()
}

/// Makes the folder at `path`, and any missing folders above it. If `is_private` is set, only their
/// owner can open the new folders.
pub fn make_folder(path: &Path, is_private: bool) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    }
    builder.recursive(true).create(path)
}
