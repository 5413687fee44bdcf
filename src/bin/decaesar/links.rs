//! Finding out what an output's name stands for: the file at the end of a chain of symbolic links,
//! or a descriptor that is already open.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// `path`, and then each path that it leads to, as long as the last component is a symbolic link.
pub fn chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).collect()
}

/// Duplicates the descriptor that a path in `chain` names, as `/dev/fd/3` and `/dev/stderr` do.
/// Opening such a name anew would lose the descriptor's position in its file.
///
/// Returns `None` if no path in `chain` names a descriptor.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn named_descriptor(chain: &[PathBuf]) -> Option<io::Result<File>> {
    let number = chain.iter().find_map(|link| {
        let number: u16 = link.file_name()?.to_str()?.parse().ok()?;
        let folder = crate::atomic::folder_of(link).canonicalize().ok()?;
        (folder == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
    })?;
    // SAFETY: `fcntl` fails if descriptor `number` is not open, and otherwise makes a new
    // descriptor that nothing else owns.
    Some(unsafe {
        match libc::fcntl(number.into(), libc::F_DUPFD_CLOEXEC, 0) {
            -1 => Err(io::Error::last_os_error()),
            duplicate => Ok(std::os::fd::FromRawFd::from_raw_fd(duplicate)),
        }
    })
}

/// Only Unix gives names to descriptors.
#[cfg(not(unix))]
pub fn named_descriptor(_: &[PathBuf]) -> Option<io::Result<File>> {
    None
}
