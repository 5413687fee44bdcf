//! Plans: which recipe each part of a message has, for the answers that one shift cannot express.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::key::Key;
use super::rule::Recipe;

/// A range of the text that was scored, with its recipe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub recipe: Recipe,
    pub confidence: u16,
}

/// The spans of one message, in order and with no overlap.
pub type Spans = SmallVec<[Span; 1]>;

/// An answer that one shift cannot express. A planned [`Key`] stands for the plan in a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub spans: Spans,
    /// In a plan for a whole input, whether the key goes on in each message from where it stopped
    /// in the message before.
    pub runs_on: bool,
}

impl Plan {
    /// The plan that gives `recipe` to all of a message, however long the message is.
    pub fn whole(recipe: Recipe) -> Self {
        Self::of(smallvec![Span { bytes: 0..usize::MAX, recipe, confidence: 0 }])
    }

    pub fn of(spans: Spans) -> Self {
        Self { spans, runs_on: false }
    }

    /// Whether the plan was made by [`whole`](Self::whole).
    pub fn is_whole(&self) -> bool {
        self.spans.iter().any(|span| span.bytes.end == usize::MAX)
    }

    /// The recipe of the longest span. Among equally long spans, the first counts.
    pub fn recipe(&self) -> Recipe {
        let longest = self.spans.iter().rev().max_by_key(|span| span.bytes.len());
        longest.map_or(Recipe::PLAIN, |span| span.recipe)
    }
}

/// How to write one message.
#[derive(Clone, Copy, Debug)]
pub enum Treatment<'a> {
    /// Write the message as it came.
    Leave,
    /// Apply one shift to the whole message.
    Shift(Key),
    /// Apply each recipe of a plan to its span.
    Plan(&'a Plan),
}

impl<'a> Treatment<'a> {
    /// The treatment of a message that is written under `key`, or left alone if there is no key.
    /// `plan` counts only if the key is planned.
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
#[derive(Clone, Debug, Default)]
pub struct Plans {
    /// Each plan after the index of its message, sorted by that index.
    pub list: Vec<(u32, Plan)>,
    /// The plan of every message whose key is planned and that is not in `list`.
    pub common: Option<Plan>,
}

impl Plans {
    /// The plan of the message at `index`.
    #[inline]
    pub fn of(&self, index: usize) -> Option<&Plan> {
        let at = self.list.binary_search_by_key(&(index as u32), |entry| entry.0);
        at.ok().map(|at| &self.list[at].1).or(self.common.as_ref())
    }

    /// Gives `plan` to the message at `index`. Plans usually come in order, which needs no search.
    pub fn set(&mut self, index: usize, plan: Plan) {
        if self.list.last().is_none_or(|last| last.0 < index as u32) {
            return self.list.push((index as u32, plan));
        }
        match self.list.binary_search_by_key(&(index as u32), |entry| entry.0) {
            Ok(at) => self.list[at].1 = plan,
            Err(at) => self.list.insert(at, (index as u32, plan)),
        }
    }
}
