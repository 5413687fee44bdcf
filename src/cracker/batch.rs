//! What carries messages through the stages, whether they come from a file, a pipe or a list.

use std::ops::Deref;

use super::engine::Class;
use super::view::Scored;
use crate::base::{Buffer, Message, limits::MAX_RECORD};
use crate::format::{Format, Found, Picks, WholeFile};
use crate::solve::verdict::Answer;
use crate::solve::{Pool, Solution, Texts};

/// The bytes of a batch.
pub trait Bytes: Deref<Target = [u8]> {
    /// How the messages are written in the bytes.
    fn format(&self) -> &dyn Format {
        &WholeFile
    }
}

impl Bytes for Buffer {}

/// Each stage fills in the next field. `S` holds the bytes.
#[derive(Default)]
pub struct Batch<S> {
    pub source: S,
    pub found: Found,
    pub picks: Picks,
    pub scored: Scored,
    pub solution: Solution,
    /// In place of verdicts, on the first pass for one key.
    pub pool: Option<Pool>,
    /// For each message, if one key runs on through all: how far it moves that key.
    pub steps: Vec<u64>,
    /// How far the earlier batches of the input have moved that key.
    pub earlier_steps: u64,
    /// For each message, if it was asked for.
    pub classes: Vec<Class>,
    /// Whether its one message is a piece of a longer one, all of whose pieces must fare alike.
    pub is_piece: bool,
    /// For each message, if they were asked for: its best keys, the chosen one first.
    pub ranked: Vec<Vec<Answer>>,
}

impl<S: Deref<Target = [u8]>> Batch<S> {
    pub fn messages(&self) -> &[Message] {
        &self.found.messages
    }

    pub fn texts(&self) -> Texts<'_> {
        self.scored.texts(&self.source, &self.found)
    }
}

impl Batch<Buffer> {
    /// Makes `rows` its lines, each as far as its key is taken from.
    pub fn load<'a>(&mut self, rows: impl Iterator<Item = &'a [u8]>) {
        self.source.truncate(0);
        self.found.messages.clear();
        self.picks.clear();
        for row in rows.map(|row| &row[..row.len().min(MAX_RECORD)]) {
            let start = self.source.len();
            self.found.messages.push(Message::new(start..start + row.len(), 0));
            self.source.push(row);
            self.source.push(b"\n");
        }
    }
}
