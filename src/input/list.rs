//! A list of messages in memory, such as a data frame's column, as a source of chunks.

use std::ops::Range;

use super::chunks::{Chunk, Part};
use super::feed::{Bytes, Spare};
use super::origin::List;
use crate::base::{Message, limits::MAX_RECORD};
use crate::format::Found;

/// A row costs time and memory even when it is empty, so it counts as this many bytes more.
const BYTES_FOR_A_ROW: usize = 16;

impl Chunk {
    /// A chunk that has each of `messages` on a line, as far as its key is taken from.
    fn of_messages<'a>(messages: impl Iterator<Item = &'a [u8]>, spare: &mut Spare) -> Self {
        let mut bytes = std::mem::take(spare);
        let mut found = Box::<Found>::default();
        for (line, message) in messages.enumerate() {
            let start = bytes.len();
            bytes.push(&message[..message.len().min(MAX_RECORD)]);
            found.messages.push(Message::new(start..bytes.len(), line));
            bytes.push(b"\n");
        }
        found.line_ends = found.messages.len();
        Self {
            bytes: Bytes::Read(bytes, 0),
            part: Part::Records,
            found: Some(found),
            last: true,
            ..Self::default()
        }
    }

    /// A chunk that is all of an input, and has one `message`.
    pub fn of_message(message: &[u8], spare: &mut Spare) -> Self {
        Self::of_messages(std::iter::once(message), spare)
    }
}

/// Cuts a list into chunks of about `size` bytes.
pub struct ListChunker<'a> {
    list: &'a dyn List,
    size: usize,
    next_row: usize,
    /// The number of bytes that have been handed out.
    offset: u64,
}

impl<'a> ListChunker<'a> {
    pub fn new(list: &'a dyn List, size: usize) -> Self {
        Self { list, size, next_row: 0, offset: 0 }
    }

    /// The next chunk. There is none after one that is `last`.
    pub fn next(&mut self, spare: &mut Spare) -> Chunk {
        let mut bytes = 0;
        let rows: Range<usize> = self.next_row..self.list.count();
        let messages = rows.clone().map_while(|row| {
            let message = (bytes < self.size).then(|| self.list.message(row))?;
            bytes += message.len() + BYTES_FOR_A_ROW;
            Some(message)
        });
        let mut chunk = Chunk::of_messages(messages, spare);
        if let Some(found) = &mut chunk.found {
            self.next_row += found.messages.len();
            for (sender, end) in
                (rows.start..self.next_row).map_while(|row| self.list.sender(row)).zip(1..)
            {
                found.senders.name_up_to(end, sender);
            }
        }
        chunk.last = self.next_row == rows.end;
        chunk.offset = self.offset;
        self.offset += chunk.len() as u64;
        chunk
    }
}
