//! Replacing a file whole or not at all. The new contents go to a temporary file in the target's
//! folder, which is renamed once it is complete. An error or a signal removes the temporary file.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use tempfile::TempPath;

use crate::attributes;

/// The temporary files being written. They are listed here so that a signal can remove them.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// Keeps a signal's clean-up from missing a file. A thread holds a read lock while it makes and
/// lists a temporary file, and while it renames one. The clean-up takes the write lock for good.
static SIGNAL_GATE: RwLock<()> = RwLock::new(());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files. While the returned guard is held, no file can be made or renamed.
#[cfg(unix)]
fn remove_unfinished() -> std::sync::RwLockWriteGuard<'static, ()> {
    let gate = SIGNAL_GATE.write().unwrap_or_else(PoisonError::into_inner);
    unfinished().iter().for_each(|path| drop(std::fs::remove_file(path)));
    gate
}

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path in [`UNFINISHED`], which leaves that list when this value is dropped.
struct UnfinishedEntry(PathBuf);

impl Drop for UnfinishedEntry {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

/// A temporary file that takes its name only when it is committed.
pub struct Replacement {
    // Fields are dropped in order, so the file is removed before its path leaves `UNFINISHED`.
    temporary: TempPath,
    _entry: UnfinishedEntry,
    target: PathBuf,
    /// Whether a file had the target's name when the replacement began.
    pub has_old: bool,
}

impl Replacement {
    /// Makes a temporary file that is to become `target`, with the attributes of the `old` file of
    /// that name. If there is no old file and `is_private` is set, only the owner can open the new
    /// file.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn begin(
        target: PathBuf,
        old: Option<&File>,
        is_private: bool,
    ) -> io::Result<(Self, File)> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        {
            static ONCE: std::sync::Once = std::sync::Once::new();
            ONCE.call_once(|| crate::signals::on_fatal_signal(remove_unfinished));
            // A replacement starts private too. Otherwise, a user who opened the file before it got
            // the old file's permissions could go on reading it.
            let mode = if old.is_some() || is_private { 0o600 } else { 0o666 };
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        }
        let _gate = SIGNAL_GATE.read();
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".decaesar-")
            .make_in(folder_of(&target), |path| options.open(path))?
            .into_parts();
        old.map_or(Ok(()), |old| attributes::copy(old, &file))?;
        unfinished().insert(temporary.to_path_buf());
        let _entry = UnfinishedEntry(temporary.to_path_buf());
        Ok((Self { temporary, _entry, target, has_old: old.is_some() }, file))
    }

    /// Renames `file` to the target, unless `may_replace` says no at the last moment. Returns
    /// whether the file was renamed.
    pub fn commit(self, file: File, may_replace: impl FnOnce() -> bool) -> io::Result<bool> {
        // Without this, a power cut could leave neither the old contents nor the new.
        if self.has_old {
            file.sync_all()?;
        }
        drop(file);
        let _gate = SIGNAL_GATE.read();
        let replaces = may_replace();
        if replaces {
            self.temporary.persist(&self.target)?;
        }
        Ok(replaces)
    }
}
