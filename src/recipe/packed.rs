//! Unpacking the compressed bytes that a coding such as Base64 may hold.

use flate2::{Decompress, FlushDecompress, Status};

/// The most bytes that one message may unpack to.
const MOST_UNPACKED: usize = 1 << 20;
/// A message may unpack to at most this many times its packed size. This bounds the memory that a
/// batch of many small messages can take.
const MOST_GROWTH: usize = 100;
/// The largest window, as a power of two, that gzip has.
const GZIP_WINDOW_LOG: u8 = 15;
/// Compressors write a shorter stream of bare deflate as a single block, unless they are flushed.
const SHORTEST_OF_SEVERAL_BLOCKS: usize = 1024;

/// The most bytes that a message of `len` bytes may unpack to.
pub fn most_unpacked(len: usize) -> usize {
    len.saturating_mul(MOST_GROWTH).min(MOST_UNPACKED)
}

/// What `packed` unpacks to, if it is exactly one whole stream and keeps within the limits.
fn unpack(mut stream: Decompress, packed: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::with_capacity(most_unpacked(packed.len()));
    let status = stream.decompress_vec(packed, &mut plain, FlushDecompress::Finish).ok()?;
    let is_whole = status == Status::StreamEnd && stream.total_in() == packed.len() as u64;
    is_whole.then(|| plain.to_vec())
}

pub fn gzip(packed: &[u8]) -> Option<Vec<u8>> {
    let has_header = packed.starts_with(b"\x1F\x8B");
    has_header.then(|| unpack(Decompress::new_gzip(GZIP_WINDOW_LOG), packed))?
}

pub fn zlib(packed: &[u8]) -> Option<Vec<u8>> {
    let header = u16::from_be_bytes(*packed.first_chunk()?);
    let has_header = header & 0x8F00 == 0x0800 && header.is_multiple_of(31);
    has_header.then(|| unpack(Decompress::new(true), packed))?
}

/// Bare deflate has no header. But its first bit marks the last block, and the next two give the
/// kind of the first block, of which there are only three.
pub fn deflate(packed: &[u8]) -> Option<Vec<u8>> {
    let first = *packed.first()?;
    // A flushed stream ends with an empty stored block, and then with an empty last block.
    let may_have_more_blocks =
        packed.len() >= SHORTEST_OF_SEVERAL_BLOCKS || packed.ends_with(b"\0\0\xFF\xFF\x03\0");
    let may_be_deflate = first & 0b110 != 0b110 && (first & 1 == 1 || may_have_more_blocks);
    // A stored block gives its length twice, the second time inverted.
    let has_length = matches!(*packed, [_, a, b, c, d, ..] if [a, b] == [!c, !d]);
    let is_stored = first & 0b110 == 0;
    (may_be_deflate && (has_length || !is_stored))
        .then(|| unpack(Decompress::new(false), packed))?
}
