//! Opening an input, wherever it comes from.

use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::feed::{Feed, Spare};
use super::readers::{self, Counted, Pull, Stream, Terminal};
use super::{compressed, encoding, map};
use crate::base::{describe, text};

/// Under this size, reading a file costs less than mapping it.
const SMALLEST_MAP: u64 = 256 << 10;
/// Under this size, a copy costs less than a second call to the system.
const SMALLEST_DIRECT_READ: u64 = 16 << 10;

/// Messages that are already in memory.
pub trait List: Sync {
    /// The number of messages.
    fn count(&self) -> usize;

    /// Message number `row`.
    fn message(&self, row: usize) -> &[u8];

    /// The name of the sender of message `row`, if the list has senders. An empty name is no sender.
    fn sender(&self, _row: usize) -> Option<&[u8]> {
        None
    }
}

impl<T: AsRef<[u8]> + Sync> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn message(&self, row: usize) -> &[u8] {
        self[row].as_ref()
    }
}

/// Where an input's bytes come from.
#[derive(Clone)]
pub enum Origin<'a> {
    /// A file, or anything else that has a path.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// Standard input as someone types it; a line `ENDOFINPUT` ends it.
    Terminal,
    /// An open regular file, from its start.
    File(Arc<File>),
    /// Bytes in memory.
    Memory(&'a [u8]),
    /// What a function reads, as [`io::Read::read`] does.
    Reader(Pull<'a>),
    /// Messages in memory, which need no splitting.
    List(&'a dyn List),
}

/// One input of a run.
#[derive(Clone)]
pub struct Input<'a> {
    /// What to call it.
    pub name: String,
    /// Where it is.
    pub origin: Origin<'a>,
    /// Whether to answer each message as it arrives.
    pub live: bool,
    /// Its size as stored, if that is known before it is opened. It only guides the sharing of work.
    pub size: Option<u64>,
}

/// How to read inputs.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Whether large regular files are mapped. Mapping installs a handler for SIGBUS.
    pub mmap: bool,
    /// The encoding of inputs that have no byte order mark.
    pub encoding: Option<&'static Encoding>,
    /// Whether NULs are expected, and so are no sign of UTF-16 or of a binary format.
    pub has_nuls: bool,
    /// Whether binary data of an unknown kind is read, as it is under a cipher of bytes.
    pub takes_binary: bool,
    /// Counts the bytes taken from inputs, as they are stored.
    pub progress: Arc<AtomicU64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            mmap: true,
            encoding: None,
            has_nuls: false,
            takes_binary: true,
            progress: Arc::default(),
        }
    }
}

enum Raw<'a> {
    Regular(File, u64),
    Stream(Stream<'a>),
}

impl<'a> Input<'a> {
    /// One that is not live, and of unknown size.
    pub fn new(name: impl Into<String>, origin: Origin<'a>) -> Self {
        Self { name: name.into(), origin, live: false, size: None }
    }

    fn open_raw(&self) -> io::Result<Raw<'a>> {
        let file = match &self.origin {
            Origin::Path(path) => File::open(path)?,
            Origin::File(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                file
            }
            Origin::Stdin => match stdin_as_file() {
                Some(file) => file,
                None => return Ok(Raw::Stream(Box::new(io::stdin()))),
            },
            Origin::Terminal => return Ok(Raw::Stream(Box::new(Terminal::default()))),
            Origin::Memory(bytes) => return Ok(Raw::Stream(Box::new(*bytes))),
            Origin::List(_) => return Ok(Raw::Stream(Box::new(io::empty()))),
            Origin::Reader(read) => return Ok(Raw::Stream(Box::new(*read))),
        };
        let metadata = file.metadata()?;
        Ok(if metadata.is_file() {
            Raw::Regular(file, metadata.len())
        } else {
            Raw::Stream(Box::new(file))
        })
    }

    /// Its bytes as they are stored, if they can be had only once.
    pub(crate) fn fleeting(&self) -> io::Result<Option<Stream<'a>>> {
        Ok(match (&self.origin, self.open_raw()?) {
            (Origin::Memory(_) | Origin::List(_), _) => None,
            (Origin::Stdin, Raw::Regular(file, _)) => Some(Box::new(file)),
            (_, Raw::Regular(..)) => None,
            (_, Raw::Stream(stream)) => Some(stream),
        })
    }

    /// This input in a form that can be read twice: a pipe is saved to a nameless temporary file.
    pub(crate) fn rereadable(&self) -> io::Result<Self> {
        if matches!(self.origin, Origin::Memory(_) | Origin::List(_)) {
            return Ok(self.clone());
        }
        let file = match self.open_raw()? {
            Raw::Regular(file, _) => file,
            Raw::Stream(mut stream) => tempfile::tempfile()
                .and_then(|mut file| io::copy(&mut stream, &mut file).map(|_| file))
                .map_err(|error| {
                    let cause = describe(&error);
                    io::Error::other(format!(
                        "cannot keep a temporary copy for --keys one: {cause}"
                    ))
                })?,
        };
        Ok(Self::new(&self.name, Origin::File(Arc::new(file))))
    }

    pub(super) fn open(&self, options: &ReadOptions) -> io::Result<Feed<'a>> {
        let progress = options.progress.clone();
        match self.open_raw()? {
            Raw::Stream(stream) => {
                self.decode(Box::new(Counted::new(stream, progress)), options).map(Feed::stream)
            }
            Raw::Regular(mut file, len) => {
                if options.mmap && len >= SMALLEST_MAP && !self.live {
                    let head = readers::head(&mut file, false)?;
                    file.rewind()?;
                    let is_plain = compressed::format(&head).is_none()
                        && text_encoding(&head, options)?.is_none();
                    // Not every file system can map, and reading gives the same bytes.
                    if is_plain
                        && let Ok(map) = map::Map::new(file.try_clone()?, len, progress.clone())
                    {
                        // Whoever shares standard input with us expects it to have been read.
                        file.seek(io::SeekFrom::Start(len))?;
                        return Ok(Feed::mapped(map));
                    }
                }
                // A small file comes in one call, though its head is looked at first.
                let buffer = if len < SMALLEST_DIRECT_READ { len as usize + 1 } else { 0 };
                let file = io::BufReader::with_capacity(buffer, readers::Whole::new(file, len));
                self.decode(Box::new(Counted::new(file, progress)), options).map(Feed::stream)
            }
        }
    }

    /// Takes the compression off `stream`, and turns it into UTF-8.
    fn decode(&self, stream: Stream<'a>, options: &ReadOptions) -> io::Result<Stream<'a>> {
        let mut peeked = readers::Peeked::new(stream, self.live);
        if let Some(format) = compressed::format(peeked.head()) {
            peeked = readers::Peeked::new(compressed::reader(format, Box::new(peeked))?, self.live);
        }
        Ok(match text_encoding(peeked.head(), options)? {
            Some(encoding) => Box::new(encoding::Transcoder::new(encoding, Box::new(peeked))),
            None => Box::new(peeked),
        })
    }
}

/// Standard input, if it is a regular file of which nothing has been read.
fn stdin_as_file() -> Option<File> {
    let mut file = duplicate(io::stdin()).ok()?;
    (file.metadata().ok()?.is_file() && file.stream_position().ok()? == 0).then_some(file)
}

/// A standard stream as a file of our own.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// The same for a handle.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// There are no standard streams here.
#[cfg(not(any(unix, windows)))]
pub fn duplicate<S>(_: S) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The encoding to read an input that starts with `head` in. Fails if that is a binary format.
fn text_encoding(head: &[u8], options: &ReadOptions) -> io::Result<Option<&'static Encoding>> {
    let first_nul = options.has_nuls.then(|| memchr::memchr(0, head)).flatten();
    let head = &head[..first_nul.unwrap_or(head.len())];
    let encoding = encoding::detect(head, options.encoding)?;
    // Ciphertext may well start with a magic number such as MZ or GIF, so that alone is not enough.
    let is_utf16 = encoding.is_some_and(|encoding| [UTF_16LE, UTF_16BE].contains(&encoding));
    let has_nuls = !is_utf16 && content_inspector::inspect(head).is_binary();
    let is_garbled =
        encoding.is_none() && str::from_utf8(head).is_err_and(|bad| bad.error_len().is_some());
    let is_binary = |kind: &infer::Type| match kind.matcher_type() {
        infer::MatcherType::Text => false,
        infer::MatcherType::Archive => true,
        _ => has_nuls,
    };
    match (has_nuls || is_garbled).then(|| infer::get(head)).flatten().filter(is_binary) {
        Some(kind) => Err(io::Error::other(format!(
            "this holds {} data ({}), which is not text; unpack or convert it first",
            kind.extension(),
            kind.mime_type()
        ))),
        None if encoding.is_none() && !options.takes_binary && is_binary_data(head) => {
            Err(io::Error::other(
                "this holds binary data, which is not text; convert it first, or read its raw bytes \
                 with --split whole",
            ))
        }
        None => Ok(encoding),
    }
}

/// Whether `head` has more kinds of control code than text has. A log may have a few kinds for its
/// colours, and a list of names may have NULs between them.
fn is_binary_data(head: &[u8]) -> bool {
    const KINDS_BESIDE_NUL: u32 = 2;
    const KINDS_WITHOUT_NUL: u32 = 8;
    let is_odd = |&byte: &u8| (byte < b' ') & !matches!(byte, b'\x07'..=b'\r' | b'\x1B');
    if !head.iter().fold(false, |found, byte| found | is_odd(byte)) {
        return false;
    }
    let kinds = head.iter().filter(|byte| is_odd(byte)).fold(0_u32, |set, &byte| set | 1 << byte);
    let nuls = memchr::memchr_iter(0, head).count();
    let has_many_nuls = nuls >= 16 && 2 * nuls > head.len();
    has_many_nuls
        || kinds.count_ones() > if nuls > 0 { KINDS_BESIDE_NUL } else { KINDS_WITHOUT_NUL }
}

/// Calls `each` with the text of `input`, decompressed and in UTF-8, some whole lines at a time.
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
        let (bytes, at_end) = feed.peek(PORTION);
        if at_end {
            each(bytes)?;
            return feed.finish();
        }
        let gap = memchr::memrchr(b'\n', bytes).or_else(|| memchr::memrchr(b' ', bytes));
        let len = gap.map_or(text::safe_cut(bytes, PORTION - 1), |at| at + 1);
        each(&bytes[..len])?;
        feed.take(len, &mut Spare::default());
    }
}
