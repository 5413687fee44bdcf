//! Compressed output. Each block is a gzip member or a zstd frame of its own, so that all cores can
//! work on one file. Blocks have one size, so the bytes do not depend on how many do.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use std::sync::mpsc::{Receiver, channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Smaller blocks compress worse: zstd looks back about this far.
const BLOCK: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Packing {
    Gzip,
    Zstd,
}

impl Packing {
    /// The compression that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        if let Self::Gzip = self {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            return encoder.write_all(block).and_then(|()| encoder.finish());
        }
        let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        encoder.include_checksum(true).and_then(|()| encoder.compress(block))
    }
}

pub struct Packer {
    file: File,
    packing: Packing,
    threads: usize,
    /// Started with the second block. If the system gives no threads, the writer does the work.
    pool: OnceCell<Option<ThreadPool>>,
    /// The last block, which is empty only if the output is.
    block: Vec<u8>,
    pending: VecDeque<Receiver<io::Result<Vec<u8>>>>,
}

impl Packer {
    pub fn new(file: File, packing: Packing, threads: usize) -> Self {
        Self {
            file,
            packing,
            threads,
            pool: OnceCell::new(),
            block: Vec::new(),
            pending: VecDeque::new(),
        }
    }

    /// Writes the oldest blocks, until only so many are `left`.
    fn drain(&mut self, left: usize) -> io::Result<()> {
        let mut oldest = self.pending.drain(..self.pending.len().saturating_sub(left));
        oldest.try_for_each(|done| self.file.write_all(&done.recv().map_err(io::Error::other)??))
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((last, rest)) = bytes.split_at_checked(BLOCK - self.block.len())
            && !rest.is_empty()
        {
            self.block.extend_from_slice(last);
            let block = std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK));
            let ((sender, receiver), packing) = (channel(), self.packing);
            let work = move || drop(sender.send(packing.pack(&block)));
            // A thread that ends a block must find the next one waiting.
            self.drain(2 * self.threads)?;
            self.pending.push_back(receiver);
            let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
            match self.pool.get_or_init(|| (self.threads > 1).then(start)?) {
                Some(pool) => pool.spawn_fifo(work),
                None => work(),
            }
            bytes = rest;
        }
        self.block.extend_from_slice(bytes);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<File> {
        let last = self.packing.pack(&self.block)?;
        self.drain(0)?;
        self.file.write_all(&last).map(|()| self.file)
    }
}
