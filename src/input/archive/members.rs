//! From an archive's entries to inputs: naming each member, and leaving out what is no file.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use super::entry::{Body, Entries, Entry, MOST_ENTRIES, too_many_entries};
use super::kind::{Kind, document_type};
use super::{tar, zip};
use crate::base::describe;
use crate::input::expansion::{PackedSize, most_unpacked};
use crate::input::head::Peeked;
use crate::input::member::{Contents, Member};
use crate::input::origin::{Input, Members, Origin, ReadOptions};
use crate::input::readers::{Seekable, Stream};

/// The longest path of a member, in bytes. Linux opens no longer path.
const LONGEST_PATH: usize = 4096;

/// Where the bytes of an archive are.
pub enum Source<'a> {
    /// The input is the archive. A file or a slice can also be read at any offset.
    Plain(Option<Seekable<'a>>),
    /// The archive comes out of gzip or zstd data of this size.
    Compressed(PackedSize),
}

/// Opens `input`, which is an archive of this `kind` and whose bytes are in `stream`. Fails if the
/// input is a document, is itself a member, or cannot be listed.
pub fn open<'a>(
    input: &Input,
    kind: Kind,
    stream: Peeked<'a>,
    source: Source<'a>,
    options: &ReadOptions,
) -> io::Result<Members<'a>> {
    if kind == Kind::Zip
        && let Some(document) = document_type(&input.name, stream.head())
    {
        return Err(io::Error::other(format!(
            "this is a document ({document}), which is not read; save it as text first"
        )));
    }
    if input.member.is_some() {
        return Err(io::Error::other(format!(
            "this is a {} inside an archive, which is not read; unpack the outer archive first",
            kind.name()
        )));
    }
    let stream = Box::new(stream);
    let progress = options.progress.clone();
    // A tar of unknown size is held to its limit only as it is read.
    let no_limit = i64::MAX as u64;
    let entries = match (kind, source) {
        (Kind::Zip, Source::Plain(seekable)) => zip::entries(stream, seekable, progress)?,
        (Kind::Zip, Source::Compressed(size)) => zip::entries(size.limit(stream), None, progress)?,
        (Kind::Tar, Source::Plain(_)) => tar::entries(stream, no_limit),
        (Kind::Tar, Source::Compressed(size)) => {
            tar::entries(size.limit(stream), size.len.map_or(no_limit, most_unpacked))
        }
    };
    Ok(Box::new(MemberInputs {
        archive_name: input.name.clone(),
        entries,
        count: 0,
        is_empty: true,
    }))
}

/// The members of one archive that are still to come.
struct MemberInputs<'a> {
    archive_name: String,
    entries: Entries<'a>,
    /// The number of entries so far.
    count: u64,
    /// Whether no input has been given out so far.
    is_empty: bool,
}

impl<'a> MemberInputs<'a> {
    /// The input for `entry`, unless the entry has nothing to read or to report.
    fn input_for(&self, entry: Entry<'a>) -> Option<Input<'a>> {
        let mut path = tidied(&entry.path);
        let (origin, size) = match entry.body {
            Body::Nothing => return None,
            _ if path.len() > LONGEST_PATH => {
                path.truncate(LONGEST_PATH);
                (refused(format!("this member's name has more than {LONGEST_PATH} bytes")), 0)
            }
            Body::File { contents, .. } if is_finder_data(&path, &contents) => return None,
            Body::File { contents, size } => (Origin::Contents(contents), size),
            Body::Refused(cause) => (refused(cause), 0),
        };
        let slash = if self.archive_name.is_empty() { "" } else { "/" };
        let name = format!("{}{slash}{}", self.archive_name, String::from_utf8_lossy(&path));
        let is_private = entry.mode & 0o044 != 0o044;
        Some(input_of(Member { name, path: native_path(path), is_private }, origin, size))
    }

    /// The input that stands in for the archive itself, and reports its `fault` if it has one.
    fn stand_in(&self, fault: Option<io::Error>) -> Input<'a> {
        let name = self.archive_name.clone();
        let origin = fault.map_or(Origin::Nothing, |fault| refused(describe(&fault)));
        input_of(Member { name, path: PathBuf::new(), is_private: false }, origin, 0)
    }

    fn next_input(&mut self) -> Option<Input<'a>> {
        while let Some(entry) = self.entries.next() {
            self.count += 1;
            if self.count > MOST_ENTRIES {
                self.entries = Box::new(std::iter::empty());
                return Some(self.stand_in(Some(too_many_entries())));
            }
            let input = match entry {
                Ok(entry) => self.input_for(entry),
                Err(fault) => Some(self.stand_in(Some(fault))),
            };
            if input.is_some() {
                return input;
            }
        }
        self.is_empty.then(|| self.stand_in(None))
    }
}

impl<'a> Iterator for MemberInputs<'a> {
    type Item = Input<'a>;

    fn next(&mut self) -> Option<Input<'a>> {
        let input = self.next_input();
        self.is_empty = false;
        input
    }
}

fn input_of(member: Member, origin: Origin<'_>, size: u64) -> Input<'_> {
    let name = member.name.clone();
    Input { name, origin, live: false, size: Some(size), member: Some(Arc::new(member)) }
}

/// The contents of a member that cannot be read, with the reason.
struct Refusal(String);

impl Contents for Refusal {
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's,
    {
        Err(io::Error::other(self.0.clone()))
    }
}

fn refused<'a>(cause: String) -> Origin<'a> {
    Origin::Contents(Arc::new(Refusal(cause)))
}

/// `path` without its `.` parts and its doubled slashes. A path with no other parts becomes `.`.
fn tidied(path: &[u8]) -> Vec<u8> {
    let parts = path.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b"."));
    let relative = parts.collect::<Vec<_>>().join(&b'/');
    match path {
        _ if relative.is_empty() => b".".to_vec(),
        [b'/', ..] => [b"/", &relative[..]].concat(),
        _ => relative,
    }
}

#[cfg(unix)]
fn native_path(path: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(path).into()
}

#[cfg(not(unix))]
fn native_path(path: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&path).into_owned().into()
}

/// Whether a member is one of the files of attributes that macOS adds to an archive. The first
/// bytes must agree with the name, so that no text can hide behind such a name.
fn is_finder_data<'a>(path: &[u8], contents: &Arc<dyn Contents + 'a>) -> bool {
    let magic: &[u8; 8] = match path.rsplit(|&byte| byte == b'/').next() {
        Some([b'.', b'_', ..]) => b"\0\x05\x16\x07\0\x02\0\0",
        Some(b".DS_Store") => b"\0\0\0\x01Bud1",
        _ => return false,
    };
    let mut start = [0; 8];
    !contents.is_read_once()
        && contents.clone().open().and_then(|mut bytes| bytes.read_exact(&mut start)).is_ok()
        && start == *magic
}
