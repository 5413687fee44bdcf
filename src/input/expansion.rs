//! The limit on how far an archive may expand. A few kilobytes can unpack to more than a disk holds.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::readers::{Counted, Stream};

/// Any archive may unpack to this many bytes, which take a few seconds to read.
const FREE_BYTES: u64 = 4 << 30;
/// An archive may unpack to this many more bytes for each of its own. Prose packs about 3 to 1, and
/// logs seldom better than 30 to 1.
const MOST_RATIO: u64 = 100;

/// The most bytes that `packed_len` bytes may unpack to.
pub fn most_unpacked(packed_len: u64) -> u64 {
    FREE_BYTES.saturating_add(packed_len.saturating_mul(MOST_RATIO))
}

/// The error for data that unpacks to more than [`most_unpacked`] allows.
pub fn too_large() -> io::Error {
    io::Error::other(format!(
        "this unpacks to more than {} GiB plus {MOST_RATIO} times its own size, which is the limit; \
         unpack it first if you trust it",
        FREE_BYTES >> 30
    ))
}

/// How many packed bytes a stream has, as far as that is known.
#[derive(Clone)]
pub struct PackedSize {
    /// The length of the stream, if the stream is a whole file.
    pub len: Option<u64>,
    bytes_read: Arc<AtomicU64>,
}

impl PackedSize {
    pub fn new(len: Option<u64>) -> Self {
        Self { len, bytes_read: Arc::default() }
    }

    /// `packed`, with its bytes counted toward this size as they are read.
    pub fn count<'a>(&self, packed: Stream<'a>) -> Stream<'a> {
        Box::new(Counted::new(packed, self.bytes_read.clone()))
    }

    /// `unpacked`, made to fail once it has given more bytes than this size allows.
    pub fn limit<'a>(&self, unpacked: Stream<'a>) -> Stream<'a> {
        Box::new(Limited { unpacked, bytes_read: 0, packed: self.clone() })
    }

    fn get(&self) -> u64 {
        self.len.unwrap_or_else(|| self.bytes_read.load(Ordering::Relaxed))
    }
}

struct Limited<'a> {
    unpacked: Stream<'a>,
    bytes_read: u64,
    packed: PackedSize,
}

impl Read for Limited<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.bytes_read > most_unpacked(self.packed.get()) {
            return Err(too_large());
        }
        let len = self.unpacked.read(into)?;
        self.bytes_read += len as u64;
        Ok(len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An endless stream that costs no time, since it leaves the reader's buffer as it is.
    struct Endless;

    impl Read for Endless {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            Ok(into.len())
        }
    }

    #[test]
    fn a_pipe_may_expand_by_what_has_been_read_of_it() {
        let size = PackedSize::new(None);
        let mut buffer = vec![0; 1 << 20];
        size.count(Box::new(Endless)).read_exact(&mut buffer).unwrap();
        let mut unpacked = size.limit(Box::new(Endless));
        let mebibytes = (0..10_000).take_while(|_| unpacked.read(&mut buffer).is_ok()).count();
        assert_eq!(mebibytes, 4096 + 100 + 1);
    }
}
