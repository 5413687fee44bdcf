//! Opening an input as a feed of text, or as the members of an archive.
//!
//! A large regular file that needs no decoding is mapped. Any other input is read as a stream, and
//! is decompressed and transcoded to UTF-8 if its first bytes call for that.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

#[cfg(feature = "archives")]
use super::archive;
use super::compressed::{self, Compression};
use super::encoding::Transcoder;
use super::expansion::PackedSize;
use super::feed::Feed;
use super::head::{Peeked, read_file_head};
use super::map::MappedFile;
use super::member::Contents;
use super::origin::{Input, Members, Origin, ReadOptions};
use super::readers::{CheckedFile, Counted, Failing, Seekable, Stream, read_once};
use super::sniff::text_encoding;
use super::stdio::{TypedLines, stdin_as_file};
use crate::base::describe;

/// Under this size, reading a file costs less than mapping it.
const SMALLEST_MAP: u64 = 256 << 10;
/// Under this size, copying a file through a buffer costs less than a second system call.
const SMALLEST_DIRECT_READ: u64 = 16 << 10;

/// An input's bytes as they are stored, before any decompression or transcoding.
enum Stored<'a> {
    RegularFile { file: File, len: u64 },
    Stream(Stream<'a>),
}

/// What an input turns out to be.
pub enum Opened<'a> {
    Text(Feed<'a>),
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    Archive(Members<'a>),
}

impl<'a> Input<'a> {
    fn open_stored(&self) -> io::Result<Stored<'a>> {
        let file = match &self.origin {
            Origin::Path(path) => File::open(path)?,
            Origin::File(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                file
            }
            Origin::Stdin => match stdin_as_file() {
                Some(file) => file,
                None => return Ok(Stored::Stream(Box::new(io::stdin()))),
            },
            Origin::Terminal => return Ok(Stored::Stream(Box::new(TypedLines::default()))),
            Origin::Memory(bytes) => return Ok(Stored::Stream(Box::new(*bytes))),
            Origin::List(_) | Origin::Nothing => return Ok(Stored::Stream(Box::new(io::empty()))),
            Origin::Contents(contents) => return contents.clone().open().map(Stored::Stream),
            Origin::Reader(read) => return Ok(Stored::Stream(Box::new(*read))),
        };
        let metadata = file.metadata()?;
        Ok(if metadata.is_file() {
            Stored::RegularFile { file, len: metadata.len() }
        } else {
            Stored::Stream(Box::new(file))
        })
    }

    /// Whether the input is no file, and yet starts from its first byte each time that it is opened.
    fn is_repeatable(&self) -> bool {
        match &self.origin {
            Origin::Memory(_) | Origin::List(_) | Origin::Nothing => true,
            Origin::Contents(contents) => !contents.is_read_once(),
            _ => false,
        }
    }

    /// The input's stored bytes if they can be read only once, as a pipe's can. Returns `None` if
    /// opening the input again would start from its first byte.
    pub(crate) fn open_if_read_once(&self) -> io::Result<Option<Stream<'a>>> {
        Ok(match (&self.origin, self.open_stored()?) {
            _ if self.is_repeatable() => None,
            // Every handle on standard input shares one position in the file.
            (Origin::Stdin, Stored::RegularFile { file, .. }) => Some(Box::new(file)),
            (_, Stored::RegularFile { .. }) => None,
            (_, Stored::Stream(stream)) => Some(stream),
        })
    }

    /// This input in a form that can be read twice: a pipe is saved to a nameless temporary file.
    pub(crate) fn rereadable(&self) -> io::Result<Self> {
        if self.is_repeatable() {
            return Ok(self.clone());
        }
        let origin = match self.open_stored()? {
            Stored::RegularFile { file, .. } => Origin::File(Arc::new(file)),
            Stored::Stream(stream) => save_to_temporary_file(stream).map_err(|error| {
                let cause = describe(&error);
                io::Error::other(format!("cannot keep a temporary copy for --keys one: {cause}"))
            })?,
        };
        Ok(Self { member: self.member.clone(), ..Self::new(&self.name, origin) })
    }

    /// Opens the input. Fails if the input cannot be opened, or is neither text nor an archive.
    pub(crate) fn open(&self, options: &ReadOptions) -> io::Result<Opened<'a>> {
        // The bytes of a member have been counted as bytes of its archive.
        let is_member = self.member.is_some();
        let progress = if is_member { Arc::default() } else { options.progress.clone() };
        match self.open_stored()? {
            Stored::Stream(stream) => {
                let seekable = match self.origin {
                    Origin::Memory(bytes) => Some(Seekable::Memory(bytes)),
                    _ => None,
                };
                self.decode(Box::new(Counted::new(stream, progress)), seekable, options)
            }
            Stored::RegularFile { mut file, len } => {
                let may_map = options.mmap && len >= SMALLEST_MAP && !self.live;
                if may_map && let Some(mapped) = map_if_plain(&mut file, len, options, &progress)? {
                    return Ok(Opened::Text(Feed::mapped(mapped)));
                }
                // The buffer has a small file read in one call, though its head is looked at first.
                // The extra byte makes that read come up short, which shows that the file has
                // ended.
                let capacity = if len < SMALLEST_DIRECT_READ { len as usize + 1 } else { 0 };
                let file = Arc::new(file);
                let checked = CheckedFile::new(file.clone(), len);
                let stream =
                    Counted::new(io::BufReader::with_capacity(capacity, checked), progress);
                self.decode(Box::new(stream), Some(Seekable::File { file, len }), options)
            }
        }
    }

    /// Decompresses `stream`, and then lists its members or transcodes it to UTF-8, each only if that
    /// is needed. `seekable` has the same bytes as `stream`.
    fn decode(
        &self,
        stream: Stream<'a>,
        seekable: Option<Seekable<'a>>,
        options: &ReadOptions,
    ) -> io::Result<Opened<'a>> {
        let mut peeked = Peeked::new(stream, self.live);
        let mut packed_size = None;
        if let Some(compression) = Compression::detect(peeked.head()) {
            let size = packed_size.insert(PackedSize::new(seekable.as_ref().map(Seekable::size)));
            let mut unpacked = compressed::decompress(compression, size.count(Box::new(peeked)))?;
            if self.member.is_some() {
                unpacked = size.limit(unpacked);
            }
            peeked = Peeked::new(unpacked, self.live);
        }
        #[cfg(feature = "archives")]
        if let Some(kind) = archive::Kind::detect(peeked.head()).filter(|_| options.opens_archives)
        {
            let source =
                packed_size.map_or(archive::Source::Plain(seekable), archive::Source::Compressed);
            return archive::open(self, kind, peeked, source, options).map(Opened::Archive);
        }
        Ok(Opened::Text(Feed::stream(match text_encoding(peeked.head(), options)? {
            Some(encoding) => Box::new(Transcoder::new(encoding, Box::new(peeked))),
            None => Box::new(peeked),
        })))
    }
}

/// Saves all that can be read of `stream`. Fails only if the copy cannot be written.
fn save_to_temporary_file<'a>(mut stream: Stream) -> io::Result<Origin<'a>> {
    const PORTION: usize = 256 << 10;
    let mut file = tempfile::tempfile()?;
    let mut buffer = vec![0; PORTION];
    loop {
        match read_once(&mut stream, &mut buffer) {
            Ok(0) => return Ok(Origin::File(Arc::new(file))),
            Ok(len) => file.write_all(&buffer[..len])?,
            Err(error) => {
                return Ok(Origin::Contents(Arc::new(CutCopy { file, cause: describe(&error) })));
            }
        }
    }
}

/// The copy of a stream that failed, such as a member of a tar that is cut short. Reading the copy
/// gives the same bytes and then the same error.
struct CutCopy {
    file: File,
    cause: String,
}

impl Contents for CutCopy {
    fn open<'s>(self: Arc<Self>) -> io::Result<Stream<'s>>
    where
        Self: 's,
    {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(Box::new(file.chain(Failing(self.cause.clone()))))
    }
}

/// Maps `file` if it needs no unpacking, decompressing or transcoding. Otherwise leaves the file at
/// its start, ready to be read as a stream.
fn map_if_plain(
    file: &mut File,
    len: u64,
    options: &ReadOptions,
    progress: &Arc<AtomicU64>,
) -> io::Result<Option<MappedFile>> {
    let head = read_file_head(file)?;
    file.rewind()?;
    #[cfg(feature = "archives")]
    if archive::Kind::detect(&head).is_some() {
        return Ok(None);
    }
    if Compression::detect(&head).is_some() || text_encoding(&head, options)?.is_some() {
        return Ok(None);
    }
    // Not every file system can map, and reading gives the same bytes.
    let Ok(mapped) = MappedFile::new(file.try_clone()?, len, progress.clone()) else {
        return Ok(None);
    };
    // A process that shares standard input with this one expects the input to have been read.
    file.seek(io::SeekFrom::Start(len))?;
    Ok(Some(mapped))
}
