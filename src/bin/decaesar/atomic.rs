//! Replacing a file whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use tempfile::TempPath;

use crate::attributes;

/// The temporary files being written. They are listed here so that a signal can remove them.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// Threads share this from making a file until it is listed. A signal takes it for good.
static MAKING: RwLock<()> = RwLock::new(());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files. While the result is held, no new one can be made.
#[cfg(unix)]
fn abandon() -> std::sync::RwLockWriteGuard<'static, ()> {
    let making = MAKING.write().unwrap_or_else(PoisonError::into_inner);
    unfinished().iter().for_each(|path| drop(std::fs::remove_file(path)));
    making
}

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A name on the list of unfinished files.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

/// A temporary file that takes its name only when it is committed.
pub struct Replacement {
    // Declared first, so that it is removed before it leaves the list.
    temporary: TempPath,
    _listed: Listed,
    target: PathBuf,
    pub has_old: bool,
}

impl Replacement {
    /// Starts a file that is to be `target`, in place of `old`. A new one that `is_private` is for
    /// its owner alone.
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
            ONCE.call_once(|| crate::signals::before_dying(abandon));
            // Whoever opened it before it had the old file's permissions could read it for good.
            let mode = if old.is_some() || is_private { 0o600 } else { 0o666 };
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        }
        let _making = MAKING.read();
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".decaesar-")
            .make_in(folder_of(&target), |path| options.open(path))?
            .into_parts();
        old.map_or(Ok(()), |old| attributes::copy(old, &file))?;
        unfinished().insert(temporary.to_path_buf());
        let _listed = Listed(temporary.to_path_buf());
        Ok((Self { temporary, _listed, target, has_old: old.is_some() }, file))
    }

    /// Gives `file` its name, unless `may_replace` says no at the last moment. Returns which.
    pub fn commit(self, file: File, may_replace: impl FnOnce() -> bool) -> io::Result<bool> {
        // Without this, a power cut could leave neither the old contents nor the new.
        if self.has_old {
            file.sync_all()?;
        }
        drop(file);
        let _making = MAKING.read();
        let replaces = may_replace();
        if replaces {
            self.temporary.persist(&self.target)?;
        }
        Ok(replaces)
    }
}
