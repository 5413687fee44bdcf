//! A regular file, mapped a window at a time so that resident memory stays bounded.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{Mmap, MmapOptions};

use super::guard::Guard;
use super::readers::CUT_SHORT;

/// Each unmapping interrupts every core, so a window spans many batches.
const WINDOW: usize = 8 << 20;

/// Part of a file. It is unmapped when its last batch has been written.
pub struct Window {
    // Declared first, so that it is dropped before the addresses that it watches are given up.
    guard: Guard,
    map: Mmap,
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
        // and `is_intact` tells.
        let map = unsafe { MmapOptions::new().offset(offset).len(len).map(&*file)? };
        Ok(Self { guard: Guard::new(&map)?, map, offset, file })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Has the system map the pages of the batch at `range` in one call, which costs less than a
    /// fault for each few. If it will not, they are mapped as they are read. Those where the next batch
    /// is likely to start and end come first, since it is cut under a lock.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn populate(&self, range: &Range<usize>) {
        #[cfg(target_os = "linux")]
        {
            const NEAR: usize = 1024;
            let next_end = (range.end + range.len()).saturating_sub(NEAR);
            for part in [next_end..next_end + 2 * NEAR, range.start..range.end + NEAR] {
                let len = part.end.min(self.map.len()).saturating_sub(part.start);
                if len > 0 {
                    let _ = self.map.advise_range(memmap2::Advice::PopulateRead, part.start, len);
                }
            }
        }
    }

    /// Whether what was read from before `end` was the file's. The last page of a cut file reads
    /// as zeros without any fault, so its length is checked as well.
    pub fn is_intact(&self, end: usize) -> bool {
        !self.guard.tripped()
            && self.file.metadata().is_ok_and(|now| now.len() >= self.offset + end as u64)
    }
}

pub struct Map {
    window: Arc<Window>,
    /// The one before. It leaves with the next batch, so that it is not unmapped under a lock.
    pub retired: Option<Arc<Window>>,
    len: u64,
    position: u64,
    progress: Arc<AtomicU64>,
}

impl Map {
    pub fn new(file: File, len: u64, progress: Arc<AtomicU64>) -> io::Result<Self> {
        let window = Arc::new(Window::new(Arc::new(file), 0, len.min(WINDOW as u64) as usize)?);
        Ok(Self { window, retired: None, len, position: 0, progress })
    }

    /// Makes the next `want` bytes available, or as many as the file has.
    pub fn extend(&mut self, want: usize) -> io::Result<()> {
        let left = self.len - self.position;
        if self.window.guard.tripped() {
            return Err(io::Error::other(CUT_SHORT));
        }
        if (self.available().len() as u64) < left.min(want as u64) {
            let len = left.min(want.max(WINDOW) as u64) as usize;
            let next = Arc::new(Window::new(self.window.file.clone(), self.position, len)?);
            self.retired.get_or_insert(std::mem::replace(&mut self.window, next));
        }
        Ok(())
    }

    pub fn available(&self) -> &[u8] {
        &self.window.map[(self.position - self.window.offset) as usize..]
    }

    pub fn take(&mut self, len: usize) -> (Arc<Window>, Range<usize>) {
        let start = (self.position - self.window.offset) as usize;
        self.position += len as u64;
        self.progress.fetch_add(len as u64, Ordering::Relaxed);
        (self.window.clone(), start..start + len)
    }
}
