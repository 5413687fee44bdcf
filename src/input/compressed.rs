//! gzip and zstd, known by their content.
//!
//! The libraries' own readers drop what a call had decoded when it meets damage, and flate2's
//! reject gzip's zero padding, so their decoders are driven from here.

use std::io::{self, BufRead, BufReader, Read};

use flate2::{Decompress, FlushDecompress, Status};
#[cfg(not(target_family = "wasm"))]
use zstd::stream::raw::{DParameter, Decoder, InBuffer, Operation, OutBuffer};

use super::readers::Stream;

/// The largest window, as a power of two, that `zstd --long` can write. Memory is only taken as
/// the stream fills its window.
#[cfg(not(target_family = "wasm"))]
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };
const GZIP_WINDOW_LOG: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gzip,
    Zstd,
}

/// The compression of an input that starts with `head`.
pub fn format(head: &[u8]) -> Option<Format> {
    match head {
        [0x1F, 0x8B, ..] => Some(Format::Gzip),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Format::Zstd),
        _ => None,
    }
}

pub fn reader(format: Format, stream: Stream) -> io::Result<Stream> {
    let codec = match format {
        Format::Gzip => Codec::Gzip(Box::new(Decompress::new_gzip(GZIP_WINDOW_LOG))),
        #[cfg(target_family = "wasm")]
        Format::Zstd => return Err(io::Error::other("zstd is not read here; unpack it first")),
        #[cfg(not(target_family = "wasm"))]
        Format::Zstd => {
            let mut decoder = Decoder::new()?;
            decoder.set_parameter(DParameter::WindowLogMax(ZSTD_WINDOW_LOG))?;
            Codec::Zstd(decoder)
        }
    };
    let source = BufReader::with_capacity(64 << 10, stream);
    Ok(Box::new(Decompressor { codec, source, between: false, starved: true, damage: None }))
}

enum Codec {
    Gzip(Box<Decompress>),
    #[cfg(not(target_family = "wasm"))]
    Zstd(Decoder<'static>),
}

/// What one call of a decoder did.
struct Step {
    read: usize,
    written: usize,
    /// Whether a member or frame ended, or what is wrong with it.
    ended: Result<bool, String>,
}

impl Codec {
    fn name(&self) -> &'static str {
        if matches!(self, Self::Gzip(_)) { "gzip" } else { "zstd" }
    }

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        match self {
            Self::Gzip(gzip) => {
                let before = (gzip.total_in(), gzip.total_out());
                let status = gzip.decompress(input, output, FlushDecompress::None);
                let step = Step {
                    read: (gzip.total_in() - before.0) as usize,
                    written: (gzip.total_out() - before.1) as usize,
                    ended: status.map(|own| own == Status::StreamEnd).map_err(|e| e.to_string()),
                };
                if step.ended == Ok(true) {
                    **gzip = Decompress::new_gzip(GZIP_WINDOW_LOG);
                }
                step
            }
            #[cfg(not(target_family = "wasm"))]
            Self::Zstd(zstd) => {
                // A call that fails reports no output, so each either writes what is already
                // decoded, or decodes at most one more block into the library's own buffer.
                let mut output = OutBuffer::around(output);
                let mut hint = zstd.run(&mut InBuffer::around(&[]), &mut output);
                let mut input =
                    InBuffer::around(&input[..input.len().min(*hint.as_ref().unwrap_or(&0))]);
                if output.pos() == 0 && !input.src.is_empty() {
                    hint = zstd.run(&mut input, &mut output);
                }
                let ended = hint.map(|hint| hint == 0).map_err(|error| error.to_string());
                Step { read: input.pos(), written: output.pos(), ended }
            }
        }
    }
}

struct Decompressor<'a> {
    codec: Codec,
    source: BufReader<Stream<'a>>,
    /// Whether the last member or frame has ended.
    between: bool,
    /// Whether the decoder needs more input to go on. Only then may a read wait for some.
    starved: bool,
    damage: Option<String>,
}

impl Read for Decompressor<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let name = self.codec.name();
        loop {
            if let Some(damage) = &self.damage {
                return Err(io::Error::other(format!("the {name} data is damaged: {damage}")));
            }
            let may_wait = self.starved || self.between;
            let input = if may_wait { self.source.fill_buf()? } else { self.source.buffer() };
            if self.between {
                let padding = input.iter().take_while(|&&byte| byte == 0).count();
                if input.is_empty() {
                    return Ok(0);
                } else if padding > 0 {
                    self.source.consume(padding);
                    continue;
                }
            } else if input.is_empty() && self.starved {
                return Err(io::Error::other(format!("the {name} data is cut short")));
            }
            let step = self.codec.step(input, into);
            self.source.consume(step.read);
            self.starved = step.written == 0 && step.read == 0;
            self.between = step.ended == Ok(true);
            self.damage = step.ended.err();
            if step.written > 0 {
                return Ok(step.written);
            }
        }
    }
}
