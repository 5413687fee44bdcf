//! What splitters are told, and what they answer.

use std::ops::Range;

use super::groups::Groups;
use crate::base::{Message, Note};

/// How much of an input is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// All of it.
    All,
    /// As much as may be held at once.
    Most,
    /// Some, and more can be had for the asking.
    Some,
    /// What has arrived of a live feed; waiting for more delays the answer.
    Live,
}

/// The messages of a batch, and what was wrong in it.
#[derive(Default)]
pub struct Found {
    pub messages: Vec<Message>,
    pub notes: Vec<Note>,
    pub line_ends: usize,
    /// Set if the batch is known to hold no escape sequence.
    pub lacks_escapes: bool,
    pub groups: Groups,
    /// In a JSON document: where the values lie that hold the messages.
    pub records: Vec<Range<usize>>,
}

impl Found {
    /// Forgets all but the notes.
    pub fn clear(&mut self) {
        self.messages.clear();
        self.groups.clear();
        self.records.clear();
        self.lacks_escapes = false;
    }
}

/// Where a message too long to hold ends.
pub struct Ending {
    /// The end of its text.
    pub text: usize,
    /// The start of what follows it.
    pub next: usize,
    /// Whether it ends as its format asks.
    pub closed: bool,
}

/// What a stretch of input without a boundary is.
pub enum Overlong {
    /// A message that starts here.
    Message(usize),
    /// A record that cannot be read in parts.
    Refused(&'static str),
    /// No message is open at its end, so it can be cut here.
    Cut(usize),
}
