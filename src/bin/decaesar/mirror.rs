//! `--out-dir`: giving each input an output of its own.

use std::ffi::OsString;
use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use decaesar::internal::{Note, Origin};
use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::identity::FileId;
use crate::inputs::{Entry, Listing};
use crate::output_file::OutputFile;
use crate::packing::Packing;
use crate::report::Reporter;
use crate::walk::is_private;

pub fn taken_by_another(target: &Path) -> Note {
    Note::failure(format!(
        "skipped, since its output {} belongs to another input",
        target.display()
    ))
}

/// A folder that gets a file for each input.
#[derive(Clone)]
pub struct Mirror {
    pub folder: PathBuf,
    /// Whether it had nothing in it.
    was_empty: bool,
    /// Whether no two outputs can be one file, so that they may be written in any order.
    pub are_apart: bool,
}

impl Mirror {
    /// Makes `folder`. Settles the name of each input's output in it, or takes the input off the list.
    pub fn plan(folder: &Path, listing: &mut Listing, reporter: &mut Reporter) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let was_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
        let mut mirror = Self { folder: folder.to_owned(), was_empty, are_apart: false };
        mirror.name_outputs(listing, reporter);
        mirror.are_apart = mirror.keeps_apart(listing);
        Ok(mirror)
    }

    /// Links can give a file a second name, and so can a file system that ignores case or accents.
    fn keeps_apart(&self, listing: &Listing) -> bool {
        let is_usual = |name: &Path| {
            self.was_empty
                || !self
                    .folder
                    .join(name)
                    .symlink_metadata()
                    .is_ok_and(|own| !own.is_file() && !own.is_dir())
        };
        let fold = |name: &Path| match name.to_string_lossy() {
            name if name.is_ascii() => name.to_ascii_lowercase(),
            name => name.to_lowercase().nfd().collect(),
        };
        let (mut seen, files) =
            (HashSet::default(), listing.entries.iter().map(|entry| entry.mirror.as_path()));
        files.chain(folders(listing)).all(|name| seen.insert(fold(name)) && is_usual(name))
    }

    /// Opens the output of `entry`, and returns its path too.
    pub fn open(&self, entry: &Entry, threads: usize) -> (PathBuf, io::Result<OutputFile>) {
        let path = self.folder.join(&entry.mirror);
        let open =
            if self.was_empty && self.are_apart { OutputFile::new_file } else { OutputFile::named };
        let output = open(&path, entry.is_private, threads).or_else(|_| {
            make_folders(&self.folder, entry).and_then(|()| open(&path, entry.is_private, threads))
        });
        (path, output)
    }

    fn name_outputs(&self, listing: &mut Listing, reporter: &mut Reporter) {
        let inputs: HashSet<FileId> = listing.entries.iter().filter_map(|entry| entry.id).collect();
        let is_packed = |entry: &Entry| Packing::of(&entry.mirror).is_some();
        let mut names = HashSet::<PathBuf>::default();
        if listing.entries.iter().any(is_packed) {
            names.extend(
                listing
                    .entries
                    .iter()
                    .flat_map(|entry| entry.mirror.ancestors())
                    .map(Path::to_owned),
            );
        }
        let mut taken = HashSet::<OsString>::default();
        listing.entries.retain_mut(|entry| {
            // A compressed input sheds its suffix, unless a file or a folder needs that name.
            let plain = is_packed(entry).then(|| entry.mirror.with_extension(""));
            if let Some(plain) =
                plain.filter(|plain| !names.contains(plain) && !taken.contains(plain.as_os_str()))
            {
                entry.mirror = plain;
            }
            let target = || self.folder.join(&entry.mirror);
            let is_other_input = !self.was_empty
                && FileId::at(&target())
                    .is_some_and(|id| inputs.contains(&id) && Some(id) != entry.id);
            let is_free = !is_other_input && taken.insert(entry.mirror.clone().into());
            if !is_free {
                reporter.note(entry.label(), &taken_by_another(&target()));
            }
            is_free
        });
    }
}

/// The folders that the outputs are in.
fn folders(listing: &Listing) -> HashSet<&Path> {
    let mut parents: Vec<_> =
        listing.entries.iter().filter_map(|entry| entry.mirror.parent()).collect();
    parents.dedup_by_key(|parent| parent.as_os_str());
    parents
        .into_iter()
        .flat_map(Path::ancestors)
        .filter(|name| !name.as_os_str().is_empty())
        .collect()
}

/// Makes the folders under `root` that the output of `entry` needs, each as private as its source.
fn make_folders(root: &Path, entry: &Entry) -> io::Result<()> {
    let Origin::Path(source) = &entry.origin else { return Ok(()) };
    let pairs = entry.mirror.ancestors().zip(source.ancestors()).skip(1);
    let missing: Vec<_> = pairs.take_while(|pair| !root.join(pair.0).is_dir()).collect();
    for (folder, source) in missing.into_iter().rev() {
        let mut builder = DirBuilder::new();
        if fs::metadata(source).is_ok_and(|metadata| is_private(&metadata)) {
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        }
        builder.recursive(true).create(root.join(folder))?;
    }
    Ok(())
}
