//! What every solver is given, and what it does.

use super::verdict::{Answer, Verdicts};
use crate::base::Message;

/// How much of a verdict is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The key; confidence and language may be rough.
    Key,
    /// The key, its confidence and the language.
    Full,
}

/// The texts to score: ranges of `bytes` in order, with no quoting.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub bytes: &'a [u8],
    pub messages: &'a [Message],
}

impl<'a> Texts<'a> {
    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[self.messages[index].range()]
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.messages.iter().map(|message| &self.bytes[message.range()])
    }
}

/// One thread's means of finding keys, with its own scratch space.
pub trait Solver {
    /// Judges each text alone.
    fn solve(&mut self, texts: Texts, detail: Detail, verdicts: &mut Verdicts);

    /// Gives each text the key of `pooled`, the verdict on all of its input.
    fn impose(&mut self, pooled: &Answer, texts: Texts, _: Detail, verdicts: &mut Verdicts) {
        verdicts.fill(texts.messages.len(), pooled.verdict);
        verdicts.plans.common.clone_from(&pooled.plan);
    }
}
