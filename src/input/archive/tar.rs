//! Reading a tar from its start to its end, with no seeking.
//!
//! A small member is copied to memory, so that any thread can take the member while the tar moves
//! on. A large member is read straight from the tar's stream.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tar::EntryType;

use super::entry::{Body, Entries, Entry, IS_DEVICE, IS_LINK};
use super::kind::TAR_BLOCK;
use crate::base::describe;
use crate::input::expansion::too_large;
use crate::input::member::{Contents, LARGEST_SMALL_MEMBER};
use crate::input::readers::{Failing, Stream};

/// This many bytes are read at a time, so that tiny members share a system call.
const PORTION: usize = 64 << 10;
/// The most bytes of headers before one member, with its long name and its extended attributes.
const MOST_HEADER_BYTES: u64 = 1 << 20;

const CUT_SHORT: &str = "the tar is cut short";
const IS_SPARSE: &str = "this member is a sparse file, which is not read; unpack it first";

/// The entries of the tar in `stream`. A header that would take the tar past `most_bytes` ends the
/// tar with an error.
pub fn entries(stream: Stream<'_>, most_bytes: u64) -> Entries<'_> {
    let reader = BufReader::with_capacity(PORTION, stream);
    let tape = Tape { reader, position: 0, member_end: 0, failure: None };
    Box::new(Tar {
        tape: Arc::new(Mutex::new(tape)),
        most_bytes,
        may_end: false,
        is_in_damage: false,
        has_ended: false,
    })
}

/// The stream of a tar, which the list of entries shares with the large member that is being read.
struct Tape<'a> {
    reader: BufReader<Stream<'a>>,
    /// The number of bytes that have been read.
    position: u64,
    /// Where the bytes of the latest member end.
    member_end: u64,
    /// Why the stream could not be read on, once a read has failed or has met the stream's end.
    failure: Option<String>,
}

/// The stream has to go on, so its end is an error here.
impl Read for Tape<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(cause) = &self.failure {
                return Err(io::Error::other(cause.clone()));
            }
            match self.reader.read(into) {
                Ok(0) if !into.is_empty() => self.failure = Some(CUT_SHORT.into()),
                Ok(len) => {
                    self.position += len as u64;
                    return Ok(len);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(describe(&error)),
            }
        }
    }
}

impl Tape<'_> {
    /// Moves past whatever is left of the latest member, to the start of the next block.
    fn skip_to_header(&mut self) -> io::Result<()> {
        let header = self.member_end.max(self.position).next_multiple_of(TAR_BLOCK as u64);
        let gap = header - self.position;
        io::copy(&mut self.by_ref().take(gap), &mut io::sink()).map(drop)
    }

    /// Reads the headers of one member. Returns `None` for a block of zeros.
    fn read_header(&mut self) -> io::Result<Option<Header>> {
        // The library's list of entries borrows its reader and cannot move between threads, so each
        // member gets a list of its own.
        let mut archive = tar::Archive::new(self.take(MOST_HEADER_BYTES));
        let Some(mut entry) = archive.entries()?.next().transpose()? else { return Ok(None) };
        let kind = entry.header().entry_type();
        let mut header = Header {
            path: entry.path_bytes().into_owned(),
            mode: entry.header().mode().unwrap_or(0o644),
            kind,
            size: if kind.is_gnu_sparse() { entry.header().entry_size()? } else { entry.size() },
        };
        // Asking a global header for its extensions would read its data, which is skipped later.
        if kind.is_file() {
            for extension in entry.pax_extensions()?.into_iter().flatten().flatten() {
                if extension.key_bytes().starts_with(b"GNU.sparse.") {
                    header.kind = EntryType::GNUSparse;
                }
                if extension.key_bytes() == b"GNU.sparse.name" {
                    header.path = extension.value_bytes().to_vec();
                }
            }
        }
        Ok(Some(header))
    }
}

fn lock<'guard, 'a>(tape: &'guard Mutex<Tape<'a>>) -> MutexGuard<'guard, Tape<'a>> {
    tape.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the headers before a member say.
struct Header {
    path: Vec<u8>,
    mode: u32,
    kind: EntryType,
    /// The number of bytes that follow the headers, without their padding.
    size: u64,
}

struct Tar<'a> {
    tape: Arc<Mutex<Tape<'a>>>,
    most_bytes: u64,
    /// Whether the stream may end here, because the latest block was the zeros that close a tar.
    may_end: bool,
    /// Whether a damaged header has been reported, and no sound header has been found since.
    is_in_damage: bool,
    has_ended: bool,
}

impl<'a> Tar<'a> {
    /// The next sound header, or `None` at the end of the stream.
    ///
    /// Reading goes on past the closing zeros. That finds the members of tars that were joined end
    /// to end, and lets gzip and zstd reach their checksums.
    fn next_header(&mut self) -> io::Result<Option<Header>> {
        let mut tape = lock(&self.tape);
        // An early return ends the tar, unless it is for a header that can be skipped.
        self.has_ended = true;
        loop {
            tape.skip_to_header()?;
            if (self.may_end || self.is_in_damage) && tape.reader.fill_buf()?.is_empty() {
                return Ok(None);
            }
            let start = tape.position;
            match tape.read_header() {
                Ok(None) => self.may_end = true,
                Ok(Some(header)) => {
                    let end = tape.position.checked_add(header.size);
                    tape.member_end =
                        end.filter(|&end| end <= self.most_bytes).ok_or_else(too_large)?;
                    self.may_end = false;
                    self.is_in_damage = false;
                    self.has_ended = false;
                    return Ok(Some(header));
                }
                Err(error) if tape.failure.is_some() => return Err(error),
                Err(_) if self.is_in_damage => {}
                Err(_) => {
                    self.is_in_damage = true;
                    self.has_ended = false;
                    return Err(io::Error::other(format!(
                        "the tar has a damaged header at byte {start}; skipped to the next member"
                    )));
                }
            }
        }
    }

    /// The contents of the member of `size` bytes whose header has just been read.
    fn contents(&self, size: u64) -> Arc<dyn Contents + 'a> {
        if size > LARGEST_SMALL_MEMBER {
            return Arc::new(Streamed(self.tape.clone()));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let outcome = lock(&self.tape).by_ref().take(size).read_to_end(&mut bytes);
        Arc::new(Held { bytes, failure: outcome.err().as_ref().map(describe) })
    }

    fn entry(&self, header: Header) -> Entry<'a> {
        /// GNU tar's types for the listing of a folder, and for the label of a volume.
        const GNU_RECORDS: [u8; 2] = [b'D', b'V'];
        let Header { path, mode, kind, size } = header;
        let body = match kind {
            EntryType::Directory | EntryType::XGlobalHeader => Body::Nothing,
            _ if GNU_RECORDS.contains(&kind.as_byte()) => Body::Nothing,
            // Old tars mark a folder only by the slash that ends its name.
            _ if size == 0 && path.ends_with(b"/") => Body::Nothing,
            EntryType::Link | EntryType::Symlink => Body::Refused(IS_LINK.into()),
            EntryType::Char | EntryType::Block | EntryType::Fifo => Body::Refused(IS_DEVICE.into()),
            EntryType::GNUSparse => Body::Refused(IS_SPARSE.into()),
            // POSIX has a member of an unknown type read as a regular file.
            _ => Body::File { contents: self.contents(size), size },
        };
        Entry { path, mode, body }
    }
}

impl<'a> Iterator for Tar<'a> {
    type Item = io::Result<Entry<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let header = self.next_header().transpose()?;
        Some(header.map(|header| self.entry(header)))
    }
}

/// A small member, in memory.
struct Held {
    bytes: Vec<u8>,
    /// Why the member has fewer bytes than its header says, if it has fewer.
    failure: Option<String>,
}

impl Contents for Held {
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's,
    {
        let bytes = Cursor::new(HeldBytes(self.clone()));
        Ok(match &self.failure {
            Some(cause) => Box::new(bytes.chain(Failing(cause.clone()))),
            None => Box::new(bytes),
        })
    }
}

/// The bytes of a small member, shared with one of the member's readers.
struct HeldBytes(Arc<Held>);

impl AsRef<[u8]> for HeldBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// A large member, whose bytes are the next ones on the tape.
struct Streamed<'a>(Arc<Mutex<Tape<'a>>>);

impl Contents for Streamed<'_> {
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's,
    {
        Ok(Box::new(Self(self.0.clone())))
    }

    fn is_read_once(&self) -> bool {
        true
    }
}

impl Read for Streamed<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let mut tape = lock(&self.0);
        let left = tape.member_end.saturating_sub(tape.position);
        tape.by_ref().take(left).read(into)
    }
}
