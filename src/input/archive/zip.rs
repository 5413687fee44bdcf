//! Reading a zip, whose list of members is at its end.
//!
//! The list is read first, and is checked against the limits. Each member is then unpacked by the
//! thread that opens it. The `rawzip` crate finds the members: unlike the `zip` crate, it keeps two
//! members that have one name, and it needs no JavaScript bindings on WebAssembly.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, RangeReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, ZipLocator,
};

use super::entry::{Body, Entries, Entry, IS_DEVICE, IS_LINK, MOST_ENTRIES, too_many_entries};
use crate::base::describe;
use crate::input::compressed::{Compression, decompress};
use crate::input::expansion::{most_unpacked, too_large};
use crate::input::member::Contents;
use crate::input::readers::{Seekable, Stream};

/// A zip on a pipe is kept in memory up to this size, and otherwise in a temporary file.
/// WebAssembly has no files.
const MOST_HELD_BYTES: u64 = if cfg!(target_family = "wasm") { u64::MAX } else { 8 << 20 };
/// Room for the longest record of a zip's list, whose name, extra fields and comment may each take
/// 64 KiB.
const RECORD_BYTES: usize = 200 << 10;

/// All the bytes of a zip, which any thread can read at any offset.
type Bytes<'a> = Arc<dyn ReaderAt + Send + Sync + 'a>;

/// The entries of the zip in `stream`. If the same bytes are `seekable` too, they are read that way,
/// and each member's packed size is added to `progress` when its turn comes.
pub fn entries<'a>(
    stream: Stream<'a>,
    seekable: Option<Seekable<'a>>,
    progress: Arc<AtomicU64>,
) -> io::Result<Entries<'a>> {
    let progress = if seekable.is_some() { progress } else { Arc::default() };
    let (bytes, len): (Bytes, u64) = match seekable {
        Some(Seekable::Memory(bytes)) => (Arc::new(bytes), bytes.len() as u64),
        Some(Seekable::File { file, len }) => (Arc::new(FileReader::from(file.try_clone()?)), len),
        None => save(stream)?,
    };
    let mut buffer = vec![0; RECORD_BYTES];
    let archive = ZipLocator::new().locate_in_reader(bytes, &mut buffer, len).map_err(|_| {
        io::Error::other("the zip is cut short or damaged: its list of members is missing")
    })?;
    let list = read_list(&Arc::new(archive), len, &mut buffer)?;
    Ok(Box::new(list.into_iter().map(move |listed| {
        let Listed { entry, packed_size } = listed?;
        progress.fetch_add(packed_size, Ordering::Relaxed);
        Ok(entry)
    })))
}

/// Keeps all of `stream` where it can be read at any offset. Returns the bytes and their number.
fn save<'a>(mut stream: Stream) -> io::Result<(Bytes<'a>, u64)> {
    let mut start = Vec::new();
    let len = stream.by_ref().take(MOST_HELD_BYTES).read_to_end(&mut start)? as u64;
    if len < MOST_HELD_BYTES {
        return Ok((Arc::new(start), len));
    }
    let failure = |error| {
        io::Error::other(format!("cannot keep a temporary copy of the zip: {}", describe(&error)))
    };
    let mut file = tempfile::tempfile().map_err(failure)?;
    let len = io::copy(&mut start.as_slice().chain(stream), &mut file).map_err(failure)?;
    Ok((Arc::new(FileReader::from(file)), len))
}

/// One entry of a zip's list.
struct Listed<'a> {
    entry: Entry<'a>,
    packed_size: u64,
}

/// The entries of `archive`, which has `len` bytes. If the list is damaged, an error follows the
/// sound entries. Fails if the zip is past a limit.
fn read_list<'a>(
    archive: &Arc<ZipArchive<Bytes<'a>>>,
    len: u64,
    buffer: &mut [u8],
) -> io::Result<Vec<io::Result<Listed<'a>>>> {
    if archive.entries_hint() > MOST_ENTRIES {
        return Err(too_many_entries());
    }
    let mut records = archive.entries(buffer);
    let mut list = Vec::new();
    let mut total_size = 0_u64;
    while let Ok(Some(record)) = records.next_entry() {
        let entry = Entry {
            path: path_of(&record),
            mode: record.mode().permissions(),
            body: body_of(archive, &record),
        };
        if let Body::File { size, .. } = entry.body {
            total_size = total_size.saturating_add(size);
        }
        list.push(Ok(Listed { entry, packed_size: record.compressed_size_hint() }));
        if list.len() as u64 > MOST_ENTRIES {
            return Err(too_many_entries());
        } else if total_size > most_unpacked(len) {
            return Err(too_large());
        }
    }
    // Some writers let the count wrap around at 65,536, so only the low bits are compared.
    if list.len() as u16 != archive.entries_hint() as u16 {
        let cause = format!("the zip's list of members is damaged after entry {}", list.len());
        list.push(Err(io::Error::other(cause)));
    }
    Ok(list)
}

/// The path of a member. Windows tools may write backslashes, or a name in a local code page with
/// its UTF-8 in an extra field.
fn path_of(record: &ZipFileHeaderRecord) -> Vec<u8> {
    /// The field's version and a checksum come before the name.
    const NAME_START: usize = 5;
    let unicode_name = record
        .extra_fields()
        .find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)
        .and_then(|(_, field)| field.get(NAME_START..))
        .filter(|name| !name.is_empty());
    let name = unicode_name.unwrap_or(record.file_path().as_bytes());
    // In another encoding, the backslash's byte may be half of a character.
    match str::from_utf8(name) {
        Ok(name) => name.replace('\\', "/").into_bytes(),
        Err(_) => name.to_vec(),
    }
}

fn body_of<'a>(archive: &Arc<ZipArchive<Bytes<'a>>>, record: &ZipFileHeaderRecord) -> Body<'a> {
    const TYPE_BITS: u32 = 0o170_000;
    const FOLDER: u32 = 0o040_000;
    /// The types of a pipe, a character device, a block device and a socket.
    const DEVICES: [u32; 4] = [0o010_000, 0o020_000, 0o060_000, 0o140_000];

    let file_type = record.mode().value() & TYPE_BITS;
    let is_empty = record.uncompressed_size_hint() == 0;
    let has_folder_name = matches!(record.file_path().as_bytes().last(), Some(b'/' | b'\\'));
    if is_empty && (file_type == FOLDER || has_folder_name) {
        return Body::Nothing;
    } else if record.mode().is_symlink() {
        return Body::Refused(IS_LINK.into());
    } else if is_empty && DEVICES.contains(&file_type) {
        // Text that was piped into `zip` has the type of a pipe too, but is not empty.
        return Body::Refused(IS_DEVICE.into());
    } else if record.flags().is_encrypted() {
        return Body::Refused("this member is encrypted with a password; unpack it first".into());
    }
    let compression = match record.compression_method() {
        CompressionMethod::STORE => None,
        _ if record.compressed_size_hint() == 0 => None,
        CompressionMethod::DEFLATE => Some(Compression::Deflate),
        CompressionMethod::ZSTD => Some(Compression::Zstd),
        method => {
            return Body::Refused(format!(
                "this member is packed by method {method}, which is not read; unpack it first"
            ));
        }
    };
    let place = record.wayfinder();
    let contents = Packed { archive: archive.clone(), place, compression, crc: record.crc32() };
    let size = place.uncompressed_size_hint().max(place.compressed_size_hint());
    Body::File { contents: Arc::new(contents), size }
}

/// A member that is still in its zip.
struct Packed<'a> {
    archive: Arc<ZipArchive<Bytes<'a>>>,
    place: ZipArchiveEntryWayfinder,
    compression: Option<Compression>,
    /// The checksum of the unpacked bytes, as the zip's list has it.
    crc: u32,
}

impl Contents for Packed<'_> {
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's,
    {
        let entry = self.archive.get_entry(self.place);
        let (start, end) =
            entry.map_err(|_| damaged("its header is missing"))?.compressed_data_range();
        let packed = Box::new(RangeReader::new(self.archive.get_ref().clone(), start..end));
        let unpacked = match self.compression {
            Some(compression) => decompress(compression, packed)?,
            None => packed,
        };
        Ok(Box::new(Verified {
            unpacked,
            left: self.place.uncompressed_size_hint(),
            hasher: crc32fast::Hasher::new(),
            crc: self.crc,
        }))
    }
}

fn damaged(cause: &str) -> io::Error {
    io::Error::other(format!("this member is damaged: {cause}"))
}

/// A reader that holds a member to the size and the checksum in the zip's list. The library's own
/// reader for this drops the last bytes of a damaged member.
struct Verified<'a> {
    unpacked: Stream<'a>,
    /// How many more bytes the member should have.
    left: u64,
    hasher: crc32fast::Hasher,
    crc: u32,
}

impl Read for Verified<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.unpacked.by_ref().take(self.left).read(into)?;
        self.left -= len as u64;
        self.hasher.update(&into[..len]);
        if len > 0 || into.is_empty() {
            Ok(len)
        } else if self.left > 0 || self.unpacked.read(&mut [0])? > 0 {
            Err(damaged("its size is not the listed one"))
        } else if self.hasher.clone().finalize() != self.crc {
            Err(damaged("its checksum is wrong"))
        } else {
            Ok(0)
        }
    }
}
