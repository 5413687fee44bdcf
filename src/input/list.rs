//! A list of messages in memory, such as a data frame's column, as a source of chunks.

use super::chunk::{Chunk, Part};
use super::feed::{Bytes, SpareBuffer};
use super::origin::List;
use crate::base::{Message, limits::MAX_RECORD};
use crate::format::Found;

/// A row costs time and memory even when it is empty, so it counts as this many bytes more.
const ROW_OVERHEAD: usize = 16;

impl Chunk {
    /// A chunk that has each of `messages` on a line. A key is taken from the first [`MAX_RECORD`]
    /// bytes of a message, so no more than those are copied.
    fn of_messages<'a>(messages: impl Iterator<Item = &'a [u8]>, spare: &mut SpareBuffer) -> Self {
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
            bytes: Bytes::Buffered { buffer: bytes, start: 0 },
            part: Part::Records,
            found: Some(found),
            last: true,
            ..Self::default()
        }
    }

    /// A chunk that is all of an input, and has one `message`.
    pub fn of_message(message: &[u8], spare: &mut SpareBuffer) -> Self {
        Self::of_messages(std::iter::once(message), spare)
    }
}

/// Hands out the chunks of one list, in order.
pub struct ListChunker<'a> {
    list: &'a dyn List,
    /// The number of bytes that a chunk should have, roughly.
    chunk_size: usize,
    next_row: usize,
    /// The number of bytes that have been handed out.
    offset: u64,
}

impl<'a> ListChunker<'a> {
    /// Starts to cut `list` into chunks of about `size` bytes.
    pub fn new(list: &'a dyn List, size: usize) -> Self {
        Self { list, chunk_size: size, next_row: 0, offset: 0 }
    }

    /// The next chunk. Do not call this again after a chunk that is marked `last`.
    pub fn next(&mut self, spare: &mut SpareBuffer) -> Chunk {
        let first_row = self.next_row;
        let row_count = self.list.count();
        let mut counted_bytes = 0;
        let messages = (first_row..row_count).map_while(|row| {
            let message = (counted_bytes < self.chunk_size).then(|| self.list.message(row))?;
            counted_bytes += message.len() + ROW_OVERHEAD;
            Some(message)
        });
        let mut chunk = Chunk::of_messages(messages, spare);
        if let Some(found) = &mut chunk.found {
            self.next_row += found.messages.len();
            let senders = (first_row..self.next_row).map_while(|row| self.list.sender(row));
            for (index, sender) in senders.enumerate() {
                found.senders.name_up_to(index + 1, sender);
            }
        }
        chunk.last = self.next_row == row_count;
        chunk.offset = self.offset;
        self.offset += chunk.len() as u64;
        chunk
    }
}
