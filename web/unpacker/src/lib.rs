//! Unpacks the page's engine and models. They are compressed with LZMA, which browsers cannot read, but
//! which makes the engine a fifth smaller than gzip does.
//!
//! The caller fills the buffer that [`reserve`] returns, calls [`unpack`], and reads the result at
//! [`buffer`].

use std::cell::RefCell;
use std::io::{self, Read};

use lzma_rust2::LzmaReader;

/// The most memory that the header of a file may ask for, in KiB. `web/build` asks for 8 MiB.
const MEMORY_LIMIT: u32 = 64 << 10;

thread_local! {
    /// Holds the packed bytes at first, and then the unpacked bytes.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

fn unpacked(packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(packed, MEMORY_LIMIT, None)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Makes the buffer `len` bytes long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(len: usize) -> *mut u8 {
    BUFFER.set(vec![0; len]);
    buffer()
}

/// Unpacks the buffer, and returns its new length. If the bytes are not LZMA, that length is 0.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> usize {
    BUFFER.with_borrow_mut(|bytes| {
        *bytes = unpacked(bytes).unwrap_or_default();
        bytes.len()
    })
}

/// The address of the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}
