//! Where a message lies in its batch.

use std::ops::Range;

/// How much the source of a message differs from its text, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quoting {
    /// The source is the text.
    #[default]
    None,
    /// Only punctuation and line ends are escaped, so letters can be scored and shifted where they
    /// stand.
    Marks,
    /// Letters can be scored where they stand, but writing a changed text may take more than
    /// replacing its letters.
    Guarded,
    /// The source has letters that are not those of the text, as in `\n` or `<b>`.
    Letters,
    /// The source marks a missing value, as `NULL` does. It has no text for a key to change, and
    /// reports show the mark itself.
    Null,
}

/// A range of a batch's bytes that has one key. Batches are far smaller than 4 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// The offset of the message's first byte.
    pub start: u32,
    /// The offset after the message's last byte. A line end is not part of the message.
    pub end: u32,
    /// The number of line ends before the message in the batch.
    pub line: u32,
    /// How much the message's source differs from its text.
    pub quoting: Quoting,
}

impl Message {
    /// A message without quoting.
    #[inline]
    pub fn new(range: Range<usize>, line: usize) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
            line: line as u32,
            quoting: Quoting::None,
        }
    }

    /// The length of the message in bytes.
    #[inline]
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// Where the message lies in the batch.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
