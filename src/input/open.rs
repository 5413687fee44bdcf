//! Opening an input as a feed of text.
//!
//! A large regular file that needs no decoding is mapped. Any other input is read as a stream, and
//! is decompressed and transcoded to UTF-8 if its first bytes call for that.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;

use super::compressed::{self, Compression};
use super::encoding::Transcoder;
use super::feed::{Feed, Lookahead, SpareBuffer};
use super::head::{Peeked, read_file_head};
use super::map::MappedFile;
use super::origin::{Input, Origin, ReadOptions};
use super::readers::{CheckedFile, Counted, Stream};
use super::sniff::text_encoding;
use super::stdio::{TypedLines, stdin_as_file};
use crate::base::{describe, text};

/// Under this size, reading a file costs less than mapping it.
const SMALLEST_MAP: u64 = 256 << 10;
/// Under this size, copying a file through a buffer costs less than a second system call.
const SMALLEST_DIRECT_READ: u64 = 16 << 10;

/// An input's bytes as they are stored, before any decompression or transcoding.
enum Stored<'a> {
    RegularFile { file: File, len: u64 },
    Stream(Stream<'a>),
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
            Origin::List(_) => return Ok(Stored::Stream(Box::new(io::empty()))),
            Origin::Reader(read) => return Ok(Stored::Stream(Box::new(*read))),
        };
        let metadata = file.metadata()?;
        Ok(if metadata.is_file() {
            Stored::RegularFile { file, len: metadata.len() }
        } else {
            Stored::Stream(Box::new(file))
        })
    }

    /// The input's stored bytes if they can be read only once, as a pipe's can. Returns `None` if
    /// opening the input again would start from its first byte.
    pub(crate) fn open_if_read_once(&self) -> io::Result<Option<Stream<'a>>> {
        Ok(match (&self.origin, self.open_stored()?) {
            (Origin::Memory(_) | Origin::List(_), _) => None,
            // Every handle on standard input shares one position in the file.
            (Origin::Stdin, Stored::RegularFile { file, .. }) => Some(Box::new(file)),
            (_, Stored::RegularFile { .. }) => None,
            (_, Stored::Stream(stream)) => Some(stream),
        })
    }

    /// This input in a form that can be read twice: a pipe is saved to a nameless temporary file.
    pub(crate) fn rereadable(&self) -> io::Result<Self> {
        if matches!(self.origin, Origin::Memory(_) | Origin::List(_)) {
            return Ok(self.clone());
        }
        let file = match self.open_stored()? {
            Stored::RegularFile { file, .. } => file,
            Stored::Stream(stream) => save_to_temporary_file(stream).map_err(|error| {
                let cause = describe(&error);
                io::Error::other(format!("cannot keep a temporary copy for --keys one: {cause}"))
            })?,
        };
        Ok(Self::new(&self.name, Origin::File(Arc::new(file))))
    }

    /// Opens the input as a feed of text. Fails if the input cannot be opened, or is not text.
    pub(super) fn open(&self, options: &ReadOptions) -> io::Result<Feed<'a>> {
        let progress = options.progress.clone();
        let stream: Stream = match self.open_stored()? {
            Stored::Stream(stream) => Box::new(Counted::new(stream, progress)),
            Stored::RegularFile { mut file, len } => {
                let may_map = options.mmap && len >= SMALLEST_MAP && !self.live;
                if may_map && let Some(mapped) = map_if_plain(&mut file, len, options)? {
                    return Ok(Feed::mapped(mapped));
                }
                // The buffer has a small file read in one call, though its head is looked at first.
                // The extra byte makes that read come up short, which shows that the file has
                // ended.
                let capacity = if len < SMALLEST_DIRECT_READ { len as usize + 1 } else { 0 };
                let file = io::BufReader::with_capacity(capacity, CheckedFile::new(file, len));
                Box::new(Counted::new(file, progress))
            }
        };
        self.decode(stream, options).map(Feed::stream)
    }

    /// Decompresses `stream` and transcodes it to UTF-8, each only if that is needed.
    fn decode(&self, stream: Stream<'a>, options: &ReadOptions) -> io::Result<Stream<'a>> {
        if options.is_verbatim {
            return Ok(stream);
        }
        let mut peeked = Peeked::new(stream, self.live);
        if let Some(compression) = Compression::detect(peeked.head()) {
            peeked = Peeked::new(compressed::decompress(compression, Box::new(peeked))?, self.live);
        }
        Ok(match text_encoding(peeked.head(), options)? {
            Some(encoding) => Box::new(Transcoder::new(encoding, Box::new(peeked))),
            None => Box::new(peeked),
        })
    }
}

fn save_to_temporary_file(mut stream: Stream) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    Ok(file)
}

/// Maps `file` if it needs neither decompressing nor transcoding. Otherwise leaves the file at its
/// start, ready to be read as a stream.
fn map_if_plain(
    file: &mut File,
    len: u64,
    options: &ReadOptions,
) -> io::Result<Option<MappedFile>> {
    let head = read_file_head(file)?;
    file.rewind()?;
    if !options.is_verbatim
        && (Compression::detect(&head).is_some() || text_encoding(&head, options)?.is_some())
    {
        return Ok(None);
    }
    // Not every file system can map, and reading gives the same bytes.
    let Ok(mapped) = MappedFile::new(file.try_clone()?, len, options.progress.clone()) else {
        return Ok(None);
    };
    // A process that shares standard input with this one expects the input to have been read.
    file.seek(io::SeekFrom::Start(len))?;
    Ok(Some(mapped))
}

/// Calls `each` with the text of `input`, decompressed and in UTF-8, some whole lines at a time. A
/// line of over a mebibyte is cut at a space, or else between two characters.
///
/// # Errors
/// If the input cannot be read to its end, or `each` fails.
pub fn read_all(
    input: &Input,
    options: &ReadOptions,
    mut each: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    const PORTION: usize = 1 << 20;
    let mut feed = input.open(&ReadOptions { mmap: false, ..options.clone() })?;
    loop {
        let Lookahead { bytes, at_end } = feed.peek(PORTION);
        if at_end {
            each(bytes)?;
            return feed.finish();
        }
        let gap = memchr::memrchr(b'\n', bytes).or_else(|| memchr::memrchr(b' ', bytes));
        let len = gap.map_or(text::safe_cut(bytes, PORTION - 1), |at| at + 1);
        each(&bytes[..len])?;
        feed.take(len, &mut SpareBuffer::default());
    }
}
