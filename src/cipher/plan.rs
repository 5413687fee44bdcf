//! What is done to a message when one shift does not say it all.

use std::ops::Range;

use smallvec::SmallVec;

use super::recipe::Recipe;
use super::rule::Key;
use crate::options::Cipher;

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
    Recipe(Recipe),
}

impl Plan {
    pub fn recipe(&self) -> Option<Recipe> {
        if let Self::Recipe(recipe) = self { Some(*recipe) } else { None }
    }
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

/// The plans of a batch's messages.
#[derive(Debug, Default)]
pub struct Plans {
    /// By the numbers of their messages, in order.
    pub list: Vec<(u32, Plan)>,
    /// That of every other message whose key is planned.
    pub common: Option<Plan>,
}

impl Plans {
    #[inline]
    pub fn of(&self, index: usize) -> Option<&Plan> {
        let at = self.list.binary_search_by_key(&(index as u32), |entry| entry.0);
        at.ok().map(|at| &self.list[at].1).or(self.common.as_ref())
    }

    /// Whether any could change more than printable characters.
    pub fn moves_bytes(&self) -> bool {
        let all = self.list.iter().map(|entry| &entry.1).chain(&self.common);
        all.filter_map(Plan::recipe).any(|recipe| {
            recipe.layers().next().is_some()
                || matches!(recipe.rule.cipher, Cipher::Bytes | Cipher::Xor)
        })
    }

    pub fn set(&mut self, index: usize, plan: Plan) {
        match self.list.binary_search_by_key(&(index as u32), |entry| entry.0) {
            Ok(at) => self.list[at].1 = plan,
            Err(at) => self.list.insert(at, (index as u32, plan)),
        }
    }
}
