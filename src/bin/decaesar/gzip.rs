//! Writing one gzip member on all cores, as pigz does. Each block is deflated on its own and ends
//! on a whole byte, so the blocks join into one stream.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use decaesar::internal::LazyPool;
use flate2::Crc;
use flate2::write::DeflateEncoder;

/// Deflate looks back 32 KiB, so a block of this size compresses about as well as the whole would.
const BLOCK_BYTES: usize = 1 << 20;

/// The header of a member with no name and no time, from an unknown system (RFC 1952).
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

/// One compressed block, and the checksum of the block's original bytes.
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

/// Compresses all that is written to it into a file. The file is complete only after `finish`.
pub struct GzipWriter {
    file: File,
    threads: usize,
    /// The threads that deflate, which start once a second block is needed.
    pool: LazyPool,
    /// The block that is being filled. A full block stays here until more bytes come, since the
    /// last block must end the stream. This is empty only if nothing has been written.
    block: Vec<u8>,
    /// The results of the blocks that were handed out and are not yet in the file, oldest first.
    pending: VecDeque<Receiver<io::Result<Deflated>>>,
    /// The checksum and length of the original bytes of the blocks that are in the file.
    checksum: Crc,
}

impl GzipWriter {
    pub fn new(mut file: File, threads: usize) -> io::Result<Self> {
        file.write_all(&HEADER)?;
        Ok(Self {
            file,
            threads,
            pool: LazyPool::instead_of_caller(threads),
            block: Vec::new(),
            pending: VecDeque::new(),
            checksum: Crc::new(),
        })
    }

    fn append(&mut self, deflated: &Deflated) -> io::Result<()> {
        self.checksum.combine(&deflated.checksum);
        self.file.write_all(&deflated.bytes)
    }

    /// Waits for the oldest pending blocks and writes them, until at most `left` are pending.
    fn drain(&mut self, left: usize) -> io::Result<()> {
        while self.pending.len() > left
            && let Some(oldest) = self.pending.pop_front()
        {
            self.append(&oldest.recv().map_err(io::Error::other)??)?;
        }
        Ok(())
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some((fitting, rest)) = bytes.split_at_checked(BLOCK_BYTES - self.block.len())
            && !rest.is_empty()
        {
            self.block.extend_from_slice(fitting);
            self.submit_block()?;
            bytes = rest;
        }
        self.block.extend_from_slice(bytes);
        Ok(())
    }

    /// Hands the full block out to be deflated, and starts an empty one.
    fn submit_block(&mut self) -> io::Result<()> {
        let block = std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK_BYTES));
        let (sender, receiver) = channel();
        let work = move || drop(sender.send(deflate(&block, false)));
        // With two blocks for each thread, a thread that ends a block finds the next one waiting.
        self.drain(2 * self.threads)?;
        self.pending.push_back(receiver);
        match self.pool.start() {
            Some(pool) => pool.spawn_fifo(work),
            None => work(),
        }
        Ok(())
    }

    /// Writes the remaining blocks and the member's trailer, and returns the file.
    pub fn finish(mut self) -> io::Result<File> {
        let last = deflate(&self.block, true)?;
        self.drain(0)?;
        self.append(&last)?;
        let trailer = [self.checksum.sum(), self.checksum.amount()].map(u32::to_le_bytes).concat();
        self.file.write_all(&trailer)?;
        Ok(self.file)
    }
}
