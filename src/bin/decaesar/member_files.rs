//! `--out-dir` for an archive: giving each member a file, and keeping that file inside the folder.
//!
//! The outputs of ordinary inputs are named before the run. A tar on a pipe shows its members only
//! one by one, so a member's file is named when the member's turn comes.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use decaesar::internal::{Member, describe};

use crate::compression::Compression;
use crate::identity::FileId;
use crate::inputs::{Entry, Listing};
use crate::mirror::{self, Mirror};
use crate::output_file::{OutputFile, Style};
use crate::walk::is_private;

/// The files that the members of a run's archives get.
pub struct MemberFiles {
    /// Whether the run has one input, which is no folder. An archive's members then go straight into
    /// `--out-dir`, as the files of a single folder do.
    has_single_input: bool,
    /// The files of the run's inputs, which no member may replace.
    inputs: HashSet<FileId>,
    /// For each output that has shed an extension such as `.gz`: the path with that extension.
    full_paths: HashMap<PathBuf, PathBuf>,
}

impl MemberFiles {
    pub fn new(listing: &Listing) -> Self {
        Self {
            has_single_input: listing.is_single_path,
            inputs: listing.entries.iter().filter_map(|entry| entry.id).collect(),
            full_paths: HashMap::new(),
        }
    }

    /// Opens the file for a `member` of `archive`, and returns the file and its path. `written` has
    /// the files that the run has written so far.
    ///
    /// # Errors
    /// What to tell the user, if the member must be skipped.
    pub fn open(
        &mut self,
        mirror: &Mirror,
        archive: &Entry,
        member: &Member,
        written: &mut HashSet<FileId>,
        threads: usize,
    ) -> Result<(OutputFile, PathBuf), String> {
        if !member.path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!(
                "skipped, since its path leads out of {}",
                mirror.folder.display()
            ));
        }
        let name =
            if self.has_single_input { PathBuf::new() } else { archive.unshed_output_name() };
        let root = mirror.folder.join(&name);
        if FileId::at(&root).is_some_and(|id| Some(id) == archive.id) {
            return Err(
                "skipped, since an archive is never replaced; write to another folder".into()
            );
        }
        let full_path = root.join(&member.path);
        let failure = |error| format!("skipped: {}: {}", full_path.display(), describe(&error));
        for needed in full_path.ancestors() {
            self.free(needed, written, threads).map_err(failure)?;
        }
        let path = self.choose_path(&full_path, written);
        if FileId::at(&path).is_some_and(|id| self.is_taken(id, written)) {
            return Err(mirror::taken_by_another(&path));
        }
        // The run makes no links, but the folder may have had some that lead anywhere.
        let within = path.strip_prefix(&mirror.folder).unwrap_or(&path);
        let mut steps = within.ancestors().filter(|step| !step.as_os_str().is_empty());
        if let Some(special) = steps.find(|step| mirror.has_special_file(step)) {
            let special = mirror.folder.join(special);
            return Err(format!("skipped, since {} is a link or a device", special.display()));
        }
        let open = || OutputFile::named(&path, archive.is_private || member.is_private, threads);
        let file = open().or_else(|_| {
            mirror.make_folders(archive)?;
            mirror::make_folder(path.parent().unwrap_or(&root), archive.is_private)?;
            open()
        });
        let file = file.map_err(failure)?;
        if path != full_path {
            self.full_paths.insert(path.clone(), full_path);
        }
        Ok((file, path))
    }

    fn is_taken(&self, id: FileId, written: &HashSet<FileId>) -> bool {
        written.contains(&id) || self.inputs.contains(&id)
    }

    /// `full_path` without an extension such as `.gz`, unless a file or a folder needs the bare name.
    fn choose_path(&self, full_path: &Path, written: &HashSet<FileId>) -> PathBuf {
        let bare = Compression::of(full_path).map(|_| full_path.with_extension(""));
        let is_free = |bare: &PathBuf| {
            !bare.is_dir() && FileId::at(bare).is_none_or(|id| !self.is_taken(id, written))
        };
        bare.filter(is_free).unwrap_or_else(|| full_path.to_owned())
    }

    /// If an earlier member got `path` by shedding its extension, moves that member's output back to
    /// its full name, compressed. The outcome is then the same in whichever order the two come.
    fn free(
        &mut self,
        path: &Path,
        written: &mut HashSet<FileId>,
        threads: usize,
    ) -> io::Result<()> {
        let Some(full_path) = self.full_paths.remove(path) else { return Ok(()) };
        let is_blocked = match full_path.symlink_metadata() {
            Ok(old) => {
                !old.is_file()
                    || FileId::at(&full_path).is_some_and(|id| self.is_taken(id, written))
            }
            Err(_) => false,
        };
        // A file that is itself compressed would not be read back as the text that was written.
        if is_blocked || Compression::of(path).is_some() || !path.is_file() {
            return Ok(());
        }
        let source = File::open(path)?;
        let mut target = OutputFile::named(&full_path, is_private(&source.metadata()?), threads)?;
        let mut source = BufReader::new(source);
        while let bytes @ [_, ..] = source.fill_buf()? {
            let len = bytes.len();
            target.write(bytes, Style::Plain)?;
            source.consume(len);
        }
        target.finish(|| true)?;
        written.extend(FileId::at(&full_path));
        fs::remove_file(path)
    }
}
