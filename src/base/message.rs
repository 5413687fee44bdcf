//! Where a message lies in its batch.

use std::ops::Range;

/// How a message is written inside its record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quoting {
    /// As itself.
    #[default]
    None,
    /// As lines that end in CR or CRLF, to be written with LF.
    Returns,
    /// As the inside of a JSON string.
    Json,
    /// The same, where only quotes and slashes are escaped.
    SimpleJson,
    /// As a cell without quotes.
    BareCell,
    /// As the inside of a quoted cell.
    QuotedCell,
    /// As a part of a mail, with its headers.
    Mail,
    /// The same in a mailbox, where no line may open with `From `.
    Mailbox,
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
    /// How to read and write it.
    pub quoting: Quoting,
    /// Which of the fields that were asked for it is.
    pub field: u8,
}

impl Message {
    /// A message without quoting.
    #[inline]
    pub fn new(range: Range<usize>, line: usize) -> Self {
        let (start, end) = (range.start as u32, range.end as u32);
        Self { start, end, line: line as u32, quoting: Quoting::None, field: 0 }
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
