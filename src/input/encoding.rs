//! Text encodings: telling UTF-16 from its bytes, and turning any encoding into UTF-8.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::readers::Stream;
use crate::base::text::bare_utf16;

/// Transcoded at a time, so that both forms stay in cache.
const PORTION: usize = 32 << 10;

/// The encoding of an input that starts with `head`, unless its bytes can be taken as they are.
/// A byte order mark outranks `given`.
pub fn detect(
    head: &[u8],
    given: Option<&'static Encoding>,
) -> io::Result<Option<&'static Encoding>> {
    if head.starts_with(b"\xFF\xFE\0\0") || head.starts_with(b"\0\0\xFE\xFF") {
        return Err(io::Error::other("this is UTF-32, which is not read; save it as UTF-8"));
    }
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    let found = marked.or(given).or_else(|| bare_utf16(head));
    Ok(found.filter(|&encoding| encoding != UTF_8 || given.is_some()))
}

/// The error after an input that was read whole, but had bytes that its encoding lacks.
#[derive(Debug)]
pub struct Malformed {
    /// The first line with such bytes.
    pub line: u64,
    encoding: &'static Encoding,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.encoding.name();
        write!(f, "bytes that are not valid {name}, here and maybe later, were written as U+FFFD")
    }
}

impl std::error::Error for Malformed {}

pub struct Transcoder<'a> {
    decoder: Decoder,
    source: BufReader<Stream<'a>>,
    ready: Cursor<Vec<u8>>,
    /// The line feeds before the first malformed byte.
    lines: u64,
    malformed: bool,
    ended: bool,
}

impl<'a> Transcoder<'a> {
    pub fn new(encoding: &'static Encoding, stream: Stream<'a>) -> Self {
        Self {
            // UTF-8 keeps its mark, as it does when it is taken as bytes.
            decoder: if encoding == UTF_8 {
                encoding.new_decoder_without_bom_handling()
            } else {
                encoding.new_decoder_with_bom_removal()
            },
            source: BufReader::with_capacity(PORTION, stream),
            ready: Cursor::default(),
            lines: 0,
            malformed: false,
            ended: false,
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut input = self.source.fill_buf()?;
        let len = input.len();
        self.ended = len == 0;
        self.ready.set_position(0);
        let (out, mut filled) = (self.ready.get_mut(), 0);
        // No byte becomes more than three, and a few may be left over from the last portion.
        out.resize(3 * len + 64, 0);
        loop {
            let (result, read, written) = self.decoder.decode_to_utf8_without_replacement(
                input,
                &mut out[filled..],
                self.ended,
            );
            if !self.malformed {
                self.lines +=
                    memchr::memchr_iter(b'\n', &out[filled..filled + written]).count() as u64;
            }
            (input, filled) = (&input[read..], filled + written);
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => out.resize(2 * out.len(), 0),
                DecoderResult::Malformed(..) => {
                    out.resize(out.len() + 3, 0);
                    filled += char::REPLACEMENT_CHARACTER.encode_utf8(&mut out[filled..]).len();
                    self.malformed = true;
                }
            }
        }
        out.truncate(filled);
        self.source.consume(len);
        Ok(())
    }
}

impl Read for Transcoder<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            if self.ended && self.malformed {
                let malformed =
                    Malformed { line: self.lines + 1, encoding: self.decoder.encoding() };
                return Err(io::Error::other(malformed));
            } else if self.ended {
                return Ok(0);
            }
            self.refill()?;
        }
        self.ready.read(into)
    }
}
