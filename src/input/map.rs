//! A regular file, mapped a window at a time so that resident memory stays bounded.
//!
//! Each chunk that is taken from the file shares ownership of the window that the chunk lies in. A
//! window is unmapped once the file has moved past it and its last chunk has been dropped.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{Mmap, MmapOptions};

use super::guard::Guard;
use super::readers::CUT_SHORT;

/// The usual length of a window. Each unmapping interrupts every core, so a window spans many
/// chunks. The last windows are unmapped when no other work is left, so a longer window delays the
/// end.
const WINDOW_LEN: usize = 4 << 20;
/// Linux maps this many bytes around a page that faults. Reading one byte of each such span takes half
/// the time that `MADV_POPULATE_READ` does.
const FAULT_SPAN: usize = 64 << 10;

/// One mapped part of a file.
struct Window {
    // The guard is declared first, so that it is dropped before its addresses are unmapped.
    guard: Guard,
    map: Mmap,
    /// Where the window starts in the file.
    offset: u64,
    file: Arc<File>,
}

impl Window {
    #[allow(unsafe_code)]
    fn new(file: Arc<File>, offset: u64, len: usize) -> io::Result<Self> {
        // SAFETY: this is sound only while no other process writes to the file, which nothing here
        // can ensure. Rust assumes that borrowed bytes stay the same, so such a write is undefined
        // behaviour: most likely garbled output or a panic, but that is not guaranteed. Like other
        // tools that map their input, we take that risk for speed, and `--no-mmap` is the way out.
        // Appending is harmless. If the file is cut short, the guard turns the fault into zeros,
        // and `MappedBytes::is_intact` reports the loss.
        let map = unsafe { MmapOptions::new().offset(offset).len(len).map(&*file)? };
        Ok(Self { guard: Guard::new(&map)?, map, offset, file })
    }
}

/// The bytes of one chunk of a mapped file.
pub struct MappedBytes {
    window: Arc<Window>,
    /// Where the bytes lie in the window.
    range: Range<usize>,
    /// An earlier window, which is held only so that it is dropped along with these bytes.
    _retired: Option<Arc<Window>>,
}

impl MappedBytes {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.window.map[self.range.clone()]
    }

    /// Adds the next `len` bytes of the window, which must have that many more.
    pub fn lengthen(&mut self, len: usize) {
        self.range.end += len;
    }

    /// Has the system map the chunk's pages before they are read, since a prefetch does nothing on a
    /// page that is not mapped.
    ///
    /// The next chunk is cut under a lock, where a fault would hold up other threads. So the pages
    /// where that chunk is likely to end are mapped first, and those where it starts are mapped too.
    pub fn populate(&self) {
        const MARGIN: usize = 1024;
        let Range { start, end } = self.range;
        let next_end = end + self.range.len();
        let around_next_end = [next_end.saturating_sub(MARGIN), next_end + MARGIN];
        let through_next_start = (start..end).step_by(FAULT_SPAN).chain([end + MARGIN]);
        for at in around_next_end.into_iter().chain(through_next_start) {
            std::hint::black_box(self.window.map.get(at).copied());
        }
    }

    /// Whether what was read of these bytes was really the file's. The last page of a file that was
    /// cut short reads as zeros without any fault, so the file's length is checked as well.
    pub fn is_intact(&self) -> bool {
        let end_in_file = self.window.offset + self.range.end as u64;
        !self.window.guard.has_faulted()
            && self.window.file.metadata().is_ok_and(|now| now.len() >= end_in_file)
    }
}

/// A file whose bytes are taken in order, through a window that moves along the file.
pub struct MappedFile {
    window: Arc<Window>,
    /// The previous window. Chunks are cut under a lock and unmapping is slow, so this window is
    /// handed to the next chunk, which is dropped outside the lock.
    retired: Option<Arc<Window>>,
    /// The length of the file when it was opened.
    len: u64,
    /// The number of bytes that have been taken.
    position: u64,
    /// A count, shared by all inputs, to which the bytes taken are added.
    progress: Arc<AtomicU64>,
}

impl MappedFile {
    pub fn new(file: File, len: u64, progress: Arc<AtomicU64>) -> io::Result<Self> {
        let window = Window::new(Arc::new(file), 0, len.min(WINDOW_LEN as u64) as usize)?;
        Ok(Self { window: Arc::new(window), retired: None, len, position: 0, progress })
    }

    /// Makes the next `want` bytes available, or as many as the file has.
    pub fn extend(&mut self, want: usize) -> io::Result<()> {
        let left = self.len - self.position;
        if self.window.guard.has_faulted() {
            return Err(io::Error::other(CUT_SHORT));
        }
        if (self.available().len() as u64) < left.min(want as u64) {
            let len = left.min(want.max(WINDOW_LEN) as u64) as usize;
            let next = Arc::new(Window::new(self.window.file.clone(), self.position, len)?);
            let previous = std::mem::replace(&mut self.window, next);
            self.retired.get_or_insert(previous);
        }
        Ok(())
    }

    /// The bytes of the current window that have not been taken.
    pub fn available(&self) -> &[u8] {
        &self.window.map[(self.position - self.window.offset) as usize..]
    }

    /// Takes the first `len` of the available bytes.
    pub fn take(&mut self, len: usize) -> MappedBytes {
        let start = (self.position - self.window.offset) as usize;
        self.position += len as u64;
        self.progress.fetch_add(len as u64, Ordering::Relaxed);
        MappedBytes {
            window: self.window.clone(),
            range: start..start + len,
            _retired: self.retired.take(),
        }
    }
}
