//! Unpacking a zip or a tar, so that the page can treat its members as the files of a folder.

use std::io::{self, Read, Write};

use decaesar::internal::{describe, each_member, printable};
use serde::Serialize;

use crate::Outcome;
use crate::host::Channel;

/// Only this many bytes are read of a file that is no archive.
const HEAD_BYTES: u64 = 256 << 10;
/// The first bytes of a zip that has members.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

#[derive(Serialize)]
pub struct Member {
    /// The path is empty if the member stands in for an archive that is faulty or has no files.
    path: String,
    /// How many bytes of the member have been written.
    size: usize,
    /// Why the member could not be read whole.
    fault: Option<String>,
}

impl Member {
    /// Writes the bytes of `reader` to the worker. The size is right even if the reader fails.
    fn copy_from(&mut self, mut reader: impl Read) -> io::Result<()> {
        let mut buffer = [0; 32 << 10];
        loop {
            let count = reader.read(&mut buffer)?;
            if count == 0 {
                return Ok(());
            }
            Channel::Bytes.write_all(&buffer[..count])?;
            self.size += count;
        }
    }
}

/// Whether the file that starts with `head` is an archive. A zip is known by its signature, because
/// the library cannot open a zip without its end.
fn is_archive(name: &str, head: &[u8]) -> bool {
    head.starts_with(ZIP_SIGNATURE) || each_member(name, head, |_, _| {}).unwrap_or(false)
}

/// Lists the members of the file called `name`, and writes their bytes one after another. The list is
/// empty only if the file is no archive.
pub fn unpack(name: &str) -> Outcome<Vec<Member>> {
    let mut bytes = Vec::new();
    Channel::Bytes.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    let mut members = Vec::new();
    if is_archive(name, &bytes) {
        Channel::Bytes.read_to_end(&mut bytes)?;
        each_member(name, &bytes, |found, reader| {
            let path = printable(found.path.as_os_str().as_encoded_bytes()).into();
            let mut member = Member { path, size: 0, fault: None };
            if let Err(error) = reader.and_then(|reader| member.copy_from(reader)) {
                member.fault = Some(describe(&error));
            }
            members.push(member);
        })?;
    }
    Ok(members)
}
