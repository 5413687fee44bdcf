//! The two functions that the worker provides. All bytes come and go through these functions.

use std::io::{self, Read, Write};

/// A stream of bytes in each direction. `web/page/worker.js` has the same numbers.
#[derive(Clone, Copy)]
pub enum Channel {
    /// A request comes in, and its answer goes out, as JSON.
    Request = 0,
    /// A file or a model comes in, and a plaintext goes out.
    Bytes = 1,
}

// Each function returns how many bytes it has moved, or a negative number if it has failed.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn host_read(channel: u32, into: *mut u8, len: usize) -> isize;
    fn host_write(channel: u32, from: *const u8, len: usize) -> isize;
}

fn byte_count(returned: isize) -> io::Result<usize> {
    usize::try_from(returned).map_err(|_| io::Error::other("the browser could not go on"))
}

impl Channel {
    /// All the bytes that the worker has on this channel.
    pub fn read_all(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Channel {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the worker writes at most `len` bytes at the pointer, and keeps no view of them.
        byte_count(unsafe { host_read(*self as u32, into.as_mut_ptr(), into.len()) })
    }
}

impl Write for Channel {
    fn write(&mut self, from: &[u8]) -> io::Result<usize> {
        // SAFETY: the worker only copies the `len` bytes at the pointer.
        byte_count(unsafe { host_write(*self as u32, from.as_ptr(), from.len()) })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
