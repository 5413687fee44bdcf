//! Transcoding a stream from any encoding to UTF-8.
//!
//! Bytes that the encoding lacks become U+FFFD, and reading goes on. The error comes only at the
//! end of the stream, so that the user gets all of the text and is still told.

use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::readers::Stream;

/// This many bytes are transcoded at a time, so that the source and the UTF-8 both stay in cache.
const PORTION: usize = 32 << 10;

/// The error after an input that was read whole, but had bytes that its encoding lacks.
#[derive(Debug)]
pub struct Malformed {
    /// The number of the first line that has malformed bytes, from 1.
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

/// A reader that gives the text of its source in UTF-8.
pub struct Transcoder<'a> {
    decoder: Decoder,
    source: BufReader<Stream<'a>>,
    /// The UTF-8 of the latest portion, and how much of that has been passed on.
    transcoded: Cursor<Vec<u8>>,
    /// The number of line feeds so far. Counting stops at the first malformed byte.
    line_feeds: u64,
    is_malformed: bool,
    has_ended: bool,
}

impl<'a> Transcoder<'a> {
    pub fn new(encoding: &'static Encoding, stream: Stream<'a>) -> Self {
        Self {
            // UTF-8 keeps its byte order mark, as UTF-8 that is not transcoded does.
            decoder: if encoding == UTF_8 {
                encoding.new_decoder_without_bom_handling()
            } else {
                encoding.new_decoder_with_bom_removal()
            },
            source: BufReader::with_capacity(PORTION, stream),
            transcoded: Cursor::default(),
            line_feeds: 0,
            is_malformed: false,
            has_ended: false,
        }
    }

    /// Replaces `transcoded` with the next portion of the source.
    fn transcode_portion(&mut self) -> io::Result<()> {
        let mut input = self.source.fill_buf()?;
        let len = input.len();
        self.has_ended = len == 0;
        self.transcoded.set_position(0);
        let out = self.transcoded.get_mut();
        let mut filled = 0;
        // No byte becomes more than three, and a few may be left over from the last portion.
        out.resize(3 * len + 64, 0);
        loop {
            let (result, read, written) = self.decoder.decode_to_utf8_without_replacement(
                input,
                &mut out[filled..],
                self.has_ended,
            );
            if !self.is_malformed {
                let text = &out[filled..filled + written];
                self.line_feeds += memchr::memchr_iter(b'\n', text).count() as u64;
            }
            input = &input[read..];
            filled += written;
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => out.resize(2 * out.len(), 0),
                DecoderResult::Malformed(..) => {
                    out.resize(out.len() + 3, 0);
                    filled += char::REPLACEMENT_CHARACTER.encode_utf8(&mut out[filled..]).len();
                    self.is_malformed = true;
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
        while self.transcoded.fill_buf()?.is_empty() {
            if self.has_ended && self.is_malformed {
                let malformed =
                    Malformed { line: self.line_feeds + 1, encoding: self.decoder.encoding() };
                return Err(io::Error::other(malformed));
            } else if self.has_ended {
                return Ok(0);
            }
            self.transcode_portion()?;
        }
        self.transcoded.read(into)
    }
}
