//! Giving a new file the owner and permissions of the file that it replaces, without letting anyone
//! new read the contents.

use std::fs::File;
use std::io;

/// Where Linux keeps a file's access control list.
#[cfg(unix)]
const ACL: &str = "system.posix_acl_access";

/// Copies the owner, group, extended attributes and permissions of `old` to `new`. The caller has
/// made `new` so that only its owner can open it.
#[cfg(unix)]
pub fn copy(old: &File, new: &File) -> io::Result<()> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use xattr::FileExt;

    let before = old.metadata()?;
    // Only root may give a file away, and only a member of a group may give a file to that group.
    let has_group = fchown(new, Some(before.uid()), Some(before.gid()))
        .or_else(|_| fchown(new, None, Some(before.gid())))
        .is_ok();
    // The new file may have inherited an ACL from its folder that the old file did not have.
    let _ = new.remove_xattr(ACL);
    // Listing fails where the file system has no attributes. The ACL is copied last, since it may
    // take away our own right to set the other attributes.
    let mut names: Vec<_> = old.list_xattr().into_iter().flatten().collect();
    names.sort_by_key(|name| name == ACL);
    for name in names.iter().filter(|&name| has_group || name != ACL) {
        let copied =
            old.get_xattr(name).and_then(|value| new.set_xattr(name, &value.unwrap_or_default()));
        // Other attributes, such as SELinux's labels, are the system's to set, so those may fail.
        if name == ACL || name.as_encoded_bytes().starts_with(b"user.") {
            copied?;
        }
    }
    let mode = if has_group { before.mode() } else { mode_for_another_group(before.mode()) };
    new.set_permissions(Permissions::from_mode(mode))
}

/// `mode`, made safe for a file that belongs to another group than before. The group keeps only the
/// rights that everyone has, and the set-group-ID bit is cleared.
#[cfg(unix)]
fn mode_for_another_group(mode: u32) -> u32 {
    const SET_GROUP_ID: u32 = 0o2000;
    const GROUP_RIGHTS: u32 = 0o070;
    let everyones_rights = (mode << 3) & GROUP_RIGHTS;
    (mode & !(SET_GROUP_ID | GROUP_RIGHTS)) | (mode & everyones_rights)
}

/// Copies the permissions of `old` to `new`.
#[cfg(not(unix))]
pub fn copy(old: &File, new: &File) -> io::Result<()> {
    new.set_permissions(old.metadata()?.permissions())
}
