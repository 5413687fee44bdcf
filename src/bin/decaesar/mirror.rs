//! `--out-dir`: giving each input an output of its own.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use decaesar::internal::{Note, Origin};

use crate::identity::FileId;
use crate::inputs::{Entry, Listing, is_private};
use crate::packing::Packing;
use crate::report::Reporter;

pub fn taken_by_another(target: &Path) -> Note {
    Note::failure(format!(
        "skipped, since its output {} belongs to another input",
        target.display()
    ))
}

/// Settles the name of each input's output under `folder`, or takes the input off the list.
pub fn plan(folder: &Path, listing: &mut Listing, reporter: &mut Reporter) {
    let inputs: HashSet<FileId> = listing.entries.iter().filter_map(Entry::id).collect();
    let names = listing.entries.iter().flat_map(|entry| entry.mirror.ancestors());
    let names: HashSet<PathBuf> = names.map(Path::to_owned).collect();
    let mut taken = HashSet::new();
    listing.entries.retain_mut(|entry| {
        // A compressed input sheds its suffix, unless a file or a folder needs that name.
        let plain = entry.mirror.with_extension("");
        let is_needed = names.contains(&plain) || taken.contains(&plain);
        if Packing::of(&entry.mirror).is_some() && !is_needed {
            entry.mirror = plain;
        }
        let target = folder.join(&entry.mirror);
        let is_other_input =
            FileId::at(&target).is_some_and(|id| inputs.contains(&id) && Some(id) != entry.id());
        let is_free = !is_other_input && taken.insert(entry.mirror.clone());
        if !is_free {
            reporter.note(entry.label(), &taken_by_another(&target));
        }
        is_free
    });
}

/// Makes the folders under `root` that the output of `entry` needs, each as private as its source.
pub fn make_folders(root: &Path, entry: &Entry) -> io::Result<()> {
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
