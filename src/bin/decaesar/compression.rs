//! Compressed output, in gzip or zstd.
//!
//! The output is one gzip member or one zstd frame, since many readers stop after the first. All
//! cores compress blocks of the output. The blocks have a fixed size, so the compressed bytes do
//! not depend on the number of cores.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use zstd::stream::raw::CParameter;

use crate::gzip::GzipWriter;

/// Smaller blocks compress worse: zstd looks back about this far.
const ZSTD_BLOCK_BYTES: u32 = 1 << 20;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// A writer that compresses into a file.
pub enum Compressor {
    Gzip(Box<GzipWriter>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Compressor {
    pub fn new(file: File, compression: Compression, threads: usize) -> io::Result<Self> {
        if let Compression::Gzip = compression {
            return GzipWriter::new(file, threads).map(Box::new).map(Self::Gzip);
        }
        let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        encoder.include_checksum(true)?;
        encoder.multithread(threads as u32)?;
        encoder.set_parameter(CParameter::JobSize(ZSTD_BLOCK_BYTES))?;
        Ok(Self::Zstd(encoder))
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Gzip(writer) => writer.write(bytes),
            Self::Zstd(encoder) => encoder.write_all(bytes),
        }
    }

    /// Ends the compressed stream, and returns the file.
    pub fn finish(self) -> io::Result<File> {
        match self {
            Self::Gzip(writer) => writer.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}
