//! What is done to a message when one shift does not say it all.

use std::ops::Range;

use smallvec::SmallVec;

use super::rule::Key;

/// A shifted stretch of the text that was scored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub key: Key,
    pub confidence: u16,
}

/// In order, and with no overlap.
pub type Spans = SmallVec<[Span; 2]>;

/// What a planned [`Key`] stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    Spans(Spans),
}

/// How to write one message.
#[derive(Clone, Copy, Debug)]
pub enum Treatment<'a> {
    /// As it came.
    Leave,
    Shift(Key),
    Plan(&'a Plan),
}

impl<'a> Treatment<'a> {
    /// For a message that is written under `key`, if any, and has this `plan` if the key is planned.
    #[inline]
    pub fn of(key: Option<Key>, plan: Option<&'a Plan>) -> Self {
        match (key, plan) {
            (None, _) => Self::Leave,
            (Some(Key { is_planned: true, .. }), Some(plan)) => Self::Plan(plan),
            (Some(key), _) => Self::Shift(key),
        }
    }
}

/// The plans of a batch's messages, in their order.
#[derive(Debug, Default)]
pub struct Plans(pub Vec<(u32, Plan)>);

impl Plans {
    #[inline]
    pub fn of(&self, index: usize) -> Option<&Plan> {
        let at = self.0.binary_search_by_key(&(index as u32), |entry| entry.0).ok()?;
        Some(&self.0[at].1)
    }
}
