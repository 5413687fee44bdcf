//! Replacing a file whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::attributes;

/// The temporary file being written. It is kept here so that a signal can remove it.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file. While the result is held, no new one can be made.
fn abandon() -> MutexGuard<'static, Option<TempPath>> {
    let mut unfinished = unfinished();
    unfinished.take();
    unfinished
}

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file that takes its name only when it is committed. There is one at a time.
pub struct Replacement {
    target: PathBuf,
    has_old: bool,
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
        let mut unfinished = unfinished();
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".decaesar-")
            .make_in(folder_of(&target), |path| options.open(path))?
            .into_parts();
        old.map_or(Ok(()), |old| attributes::copy(old, &file))?;
        *unfinished = Some(temporary);
        Ok((Self { target, has_old: old.is_some() }, file))
    }

    /// Gives `file` its name, unless `may_replace` says no at the last moment. Returns which.
    pub fn commit(self, file: File, may_replace: impl FnOnce() -> bool) -> io::Result<bool> {
        // Without this, a power cut could leave neither the old contents nor the new.
        if self.has_old {
            file.sync_all()?;
        }
        drop(file);
        let temporary = &mut *unfinished();
        let replaces = may_replace();
        if let Some(temporary) = temporary.take().filter(|_| replaces) {
            temporary.persist(&self.target)?;
        }
        Ok(replaces)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        drop(abandon());
    }
}
