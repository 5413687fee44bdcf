//! Writing one gzip member on all cores, as pigz does. Each block is deflated on its own and ends on
//! a whole byte, so the blocks join into one stream.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use flate2::Crc;
use flate2::write::DeflateEncoder;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Deflate looks back 32 KiB, so a block of this size compresses about as well as the whole would.
const BLOCK: usize = 1 << 20;

/// A member with no name and no time, from an unknown system (RFC 1952).
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

struct Deflated {
    bytes: Vec<u8>,
    checksum: Crc,
}

fn deflate(block: &[u8], is_last: bool) -> io::Result<Deflated> {
    let mut checksum = Crc::new();
    checksum.update(block);
    let mut encoder = DeflateEncoder::new(Vec::new(), Default::default());
    encoder.write_all(block)?;
    let bytes = if is_last { encoder.finish()? } else { encoder.flush_finish()? };
    Ok(Deflated { bytes, checksum })
}

pub struct GzipWriter {
    file: File,
    threads: usize,
    /// Started with the second block. If the system gives no threads, the writer does the work.
    pool: OnceCell<Option<ThreadPool>>,
    /// The last block, which is empty only if the output is.
    block: Vec<u8>,
    pending: VecDeque<Receiver<io::Result<Deflated>>>,
    /// Of the blocks that have been written.
    checksum: Crc,
}

impl GzipWriter {
    pub fn new(mut file: File, threads: usize) -> io::Result<Self> {
        file.write_all(&HEADER)?;
        Ok(Self {
            file,
            threads,
            pool: OnceCell::new(),
            block: Vec::new(),
            pending: VecDeque::new(),
            checksum: Crc::new(),
        })
    }

    fn append(&mut self, deflated: &Deflated) -> io::Result<()> {
        self.checksum.combine(&deflated.checksum);
        self.file.write_all(&deflated.bytes)
    }

    /// Writes the oldest blocks, until only so many are `left`.
    fn drain(&mut self, left: usize) -> io::Result<()> {
        while self.pending.len() > left
            && let Some(oldest) = self.pending.pop_front()
        {
            self.append(&oldest.recv().map_err(io::Error::other)??)?;
        }
        Ok(())
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((last, rest)) = bytes.split_at_checked(BLOCK - self.block.len())
            && !rest.is_empty()
        {
            self.block.extend_from_slice(last);
            let block = std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK));
            let (sender, receiver) = channel();
            let work = move || drop(sender.send(deflate(&block, false)));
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
        let last = deflate(&self.block, true)?;
        self.drain(0)?;
        self.append(&last)?;
        self.file.write_all(
            &[self.checksum.sum(), self.checksum.amount()].map(u32::to_le_bytes).concat(),
        )?;
        Ok(self.file)
    }
}
