//! What the second pass keeps in hand while it goes through one group of a batch: the messages of
//! one sender, column or path, or else all messages.

use super::context::Sequence;
use super::findings::Lanes;
use super::triage::Needs;

/// A message of a group that the second pass must look at.
#[derive(Clone, Copy)]
pub struct Visit {
    /// The message's number, counted from the group's first message in the batch.
    pub number: usize,
    /// The message's number in the batch.
    pub index: usize,
    /// The place of the message's outlook among those of the batch.
    pub outlook_place: usize,
    pub needs: Needs,
    /// Whether the group's [`Sequence`] asks for a decision, rather than only the triage.
    pub is_questioned: bool,
    /// Whether the message is questioned only because its words may not have been read.
    pub awaits_words: bool,
}

/// The working memory of the second pass.
#[derive(Default)]
pub struct Scratch {
    pub sequence: Sequence,
    /// The visits to the current group, in order.
    pub visits: Vec<Visit>,
    /// The numbers in the batch of those visited messages that the first pass has left unread.
    pub unread: Vec<u32>,
    /// The scores of the `unread` messages that word rows can answer, in order.
    pub late_lanes: Vec<Lanes>,
}
