//! Where a message lies in its batch.

use std::ops::Range;

/// How much the source of a message differs from its text, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quoting {
    /// The source is the text.
    #[default]
    None,
    /// Only marks and line ends are escaped, so letters can be scored and shifted where they stand.
    Marks,
    /// Letters can be scored where they stand, but a change may need more than new letters.
    Guarded,
    /// The source has letters that are not those of the text, as in `\n` or `<b>`.
    Letters,
}

/// A range of a batch's bytes that has one key. Batches are far smaller than 4 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte; a line end is not part of it.
    pub end: u32,
    /// The number of line ends before it in the batch.
    pub line: u32,
    /// How much its source differs from its text.
    pub quoting: Quoting,
}

impl Message {
    /// A message without quoting.
    #[inline]
    pub fn new(range: Range<usize>, line: usize) -> Self {
        let (start, end) = (range.start as u32, range.end as u32);
        Self { start, end, line: line as u32, quoting: Quoting::None }
    }

    /// The number of its bytes.
    #[inline]
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// Its place in the batch.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
