//! Decompressing gzip and zstd, which are recognised by their magic numbers.
//!
//! The libraries' own readers drop what a call had decoded when the call meets damage, and flate2's
//! readers reject gzip's zero padding. So this module drives the libraries' decoders itself. A
//! stream may hold several *frames* in a row, which gzip calls members.

use std::io::{self, BufRead, BufReader, Read};

use flate2::{Decompress, FlushDecompress, Status};
#[cfg(not(target_family = "wasm"))]
use zstd::stream::raw::{DParameter, Decoder, InBuffer, Operation, OutBuffer};

use super::readers::Stream;

/// The largest window, as a power of two, that `zstd --long` can write. Memory is only taken as
/// the stream fills its window.
#[cfg(not(target_family = "wasm"))]
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };
/// The largest window, as a power of two, that gzip has.
const GZIP_WINDOW_LOG: u8 = 15;
/// This many compressed bytes are read at a time.
const PORTION: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
    /// The data of gzip with no header or checksum, as a zip has it.
    #[cfg(feature = "archives")]
    Deflate,
}

impl Compression {
    /// The compression of an input that starts with `head`.
    pub fn detect(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            // A zstd stream starts with an ordinary frame or with a skippable frame.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// A stream of the decompressed bytes of `stream`.
pub fn decompress(compression: Compression, stream: Stream) -> io::Result<Stream> {
    let codec = match compression {
        Compression::Gzip => Codec::Gzip(Box::new(Decompress::new_gzip(GZIP_WINDOW_LOG))),
        #[cfg(feature = "archives")]
        Compression::Deflate => Codec::Deflate(Box::new(Decompress::new(false))),
        #[cfg(target_family = "wasm")]
        Compression::Zstd => {
            return Err(io::Error::other("zstd is not read here; unpack it first"));
        }
        #[cfg(not(target_family = "wasm"))]
        Compression::Zstd => {
            let mut decoder = Decoder::new()?;
            decoder.set_parameter(DParameter::WindowLogMax(ZSTD_WINDOW_LOG))?;
            Codec::Zstd(decoder)
        }
    };
    Ok(Box::new(Decompressor {
        codec,
        source: BufReader::with_capacity(PORTION, stream),
        is_between_frames: false,
        needs_input: true,
        damage: None,
    }))
}

enum Codec {
    Gzip(Box<Decompress>),
    #[cfg(feature = "archives")]
    Deflate(Box<Decompress>),
    #[cfg(not(target_family = "wasm"))]
    Zstd(Decoder<'static>),
}

/// What one call of a decoder did.
struct Step {
    read: usize,
    written: usize,
    /// Whether the frame ended, or else what is wrong with the frame.
    frame_ended: Result<bool, String>,
}

impl Codec {
    fn name(&self) -> &'static str {
        match self {
            Self::Gzip(_) => "gzip",
            #[cfg(feature = "archives")]
            Self::Deflate(_) => "deflate",
            #[cfg(not(target_family = "wasm"))]
            Self::Zstd(_) => "zstd",
        }
    }

    /// Whether another frame may follow the end of one.
    fn has_frames(&self) -> bool {
        match self {
            #[cfg(feature = "archives")]
            Self::Deflate(_) => false,
            _ => true,
        }
    }

    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        match self {
            Self::Gzip(gzip) => gzip_step(gzip, input, output),
            #[cfg(feature = "archives")]
            Self::Deflate(deflate) => inflate_step(deflate, input, output),
            #[cfg(not(target_family = "wasm"))]
            Self::Zstd(zstd) => zstd_step(zstd, input, output),
        }
    }
}

/// Decodes some of `input` into `output`.
fn inflate_step(decoder: &mut Decompress, input: &[u8], output: &mut [u8]) -> Step {
    let read_before = decoder.total_in();
    let written_before = decoder.total_out();
    let status = decoder.decompress(input, output, FlushDecompress::None);
    Step {
        read: (decoder.total_in() - read_before) as usize,
        written: (decoder.total_out() - written_before) as usize,
        frame_ended: status
            .map(|status| status == Status::StreamEnd)
            .map_err(|error| error.to_string()),
    }
}

/// Decodes some of `input` into `output`. After a frame's end, `gzip` is ready for the next frame.
fn gzip_step(gzip: &mut Decompress, input: &[u8], output: &mut [u8]) -> Step {
    let step = inflate_step(gzip, input, output);
    if step.frame_ended == Ok(true) {
        *gzip = Decompress::new_gzip(GZIP_WINDOW_LOG);
    }
    step
}

/// Writes what `zstd` has already decoded to `output`, or else decodes at most one more block.
///
/// A call of the library that fails reports no output. Giving each call only one of those two jobs
/// keeps damage from losing the blocks before the damage.
#[cfg(not(target_family = "wasm"))]
fn zstd_step(zstd: &mut Decoder<'static>, input: &[u8], output: &mut [u8]) -> Step {
    let mut output = OutBuffer::around(output);
    // Each call returns how many bytes the decoder wants next, which is zero at a frame's end.
    let mut wanted = zstd.run(&mut InBuffer::around(&[]), &mut output);
    let len = input.len().min(*wanted.as_ref().unwrap_or(&0));
    let mut input = InBuffer::around(&input[..len]);
    if output.pos() == 0 && !input.src.is_empty() {
        wanted = zstd.run(&mut input, &mut output);
    }
    let frame_ended = wanted.map(|wanted| wanted == 0).map_err(|error| error.to_string());
    Step { read: input.pos(), written: output.pos(), frame_ended }
}

struct Decompressor<'a> {
    codec: Codec,
    source: BufReader<Stream<'a>>,
    /// Whether a frame has just ended, so that padding or the end of the source may follow.
    is_between_frames: bool,
    /// Whether the decoder cannot go on without more input. Inside a frame, a read waits for the
    /// source only then, so that decoded bytes are not held back from a live input.
    needs_input: bool,
    /// What is wrong with the data. The error is returned after the bytes decoded before it.
    damage: Option<String>,
}

impl Read for Decompressor<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let name = self.codec.name();
        loop {
            if let Some(damage) = &self.damage {
                return Err(io::Error::other(format!("the {name} data is damaged: {damage}")));
            }
            let may_wait = self.needs_input || self.is_between_frames;
            let input = if may_wait { self.source.fill_buf()? } else { self.source.buffer() };
            if self.is_between_frames {
                let padding = input.iter().take_while(|&&byte| byte == 0).count();
                if input.is_empty() || !self.codec.has_frames() {
                    return Ok(0);
                } else if padding > 0 {
                    self.source.consume(padding);
                    continue;
                }
            } else if input.is_empty() && self.needs_input {
                return Err(io::Error::other(format!("the {name} data is cut short")));
            }
            let step = self.codec.step(input, into);
            self.source.consume(step.read);
            self.needs_input = step.written == 0 && step.read == 0;
            self.is_between_frames = step.frame_ended == Ok(true);
            self.damage = step.frame_ended.err();
            if step.written > 0 {
                return Ok(step.written);
            }
        }
    }
}
