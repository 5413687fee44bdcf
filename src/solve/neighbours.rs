//! Where a batch stands in its input, and which sure messages are near each of its own.
//!
//! Only verdicts that stand on their own evidence are leaned on, and distances are counted over
//! the whole input, so the result does not depend on where batches end.

use super::verdict::{Link, Standing, Verdicts};
use crate::base::Message;
use crate::cipher::{Key, Plan, Recipe};

/// A neighbour is at most this many messages away, with at most this many bytes between. That bounds
/// what must be held back at the edge of a batch.
pub const REACH: usize = 32;
pub const REACH_BYTES: u64 = 64 << 10;

/// A place in an input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub message: u64,
    pub byte: u64,
}

/// A message's key and place.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub key: Key,
    pub index: u64,
    pub start: u64,
    pub end: u64,
}

impl Anchor {
    pub fn reaches(&self, later: Position) -> bool {
        later.message.wrapping_sub(self.index) <= REACH as u64
            && later.byte.saturating_sub(self.end) <= REACH_BYTES
    }

    pub fn position(&self) -> Position {
        Position { message: self.index, byte: self.start }
    }
}

/// Up to two sure messages on one side, the nearer first.
pub type Side = [Option<Anchor>; 2];
/// Up to four on the earlier side, which is enough to see a trend.
pub type Past = [Option<Anchor>; 4];

pub fn nearest<const N: usize>(anchors: impl Iterator<Item = Anchor>) -> [Option<Anchor>; N] {
    let mut anchors = anchors.fuse();
    std::array::from_fn(|_| anchors.next())
}

/// Where a batch stands in its input, and the sure messages beyond its edges.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    pub origin: Position,
    /// How far the messages before it have moved a key that runs on.
    pub steps: u64,
    pub before: Past,
    pub after: Side,
    /// The recipes of the nearest on each side, unless those are bare shifts.
    pub recipes: [Option<Recipe>; 2],
}

/// A batch's messages in their setting.
pub type Place<'a> = (&'a [Message], &'a Setting);

/// A batch's messages and verdicts, in their setting.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub messages: &'a [Message],
    pub verdicts: &'a Verdicts,
    pub setting: &'a Setting,
}

impl Run<'_> {
    pub fn anchor(&self, i: usize) -> Anchor {
        let (origin, message) = (self.setting.origin, self.messages[i]);
        let [start, end] = [message.start, message.end].map(|at| origin.byte + u64::from(at));
        Anchor { key: self.verdicts.list[i].key, index: origin.message + i as u64, start, end }
    }

    fn sure(&self, indexes: impl Iterator<Item = usize>) -> impl Iterator<Item = Anchor> {
        let is_sure =
            |&i: &usize| self.verdicts.list.get(i).is_some_and(|v| v.standing == Standing::Sure);
        indexes.take(REACH).filter(is_sure).map(|i| self.anchor(i))
    }

    /// The sure messages nearest from message `i` on.
    pub fn from(&self, i: usize) -> Side {
        let len = self.messages.len();
        let later = self.setting.after.into_iter().flatten().filter(|_| len - i < REACH);
        nearest(self.sure(i..len).chain(later))
    }

    /// The last sure messages, the latest first. They are what the next batch has before it.
    pub fn last_sure<const N: usize>(&self) -> [Option<Anchor>; N] {
        let list = &self.verdicts.list;
        let sure = (0..list.len()).rev().filter(|&i| list[i].standing == Standing::Sure);
        nearest(sure.map(|i| self.anchor(i)).chain(self.setting.before.into_iter().flatten()))
    }

    /// The recipe of a message that is in this batch, or is the nearest on one side of it.
    pub fn recipe(&self, anchor: Anchor) -> Option<Recipe> {
        match anchor.index.checked_sub(self.setting.origin.message).map(|index| index as usize) {
            None => self.setting.recipes[0],
            Some(index) if index < self.messages.len() => {
                self.verdicts.plan(index).map(Plan::recipe)
            }
            Some(_) => self.setting.recipes[1],
        }
    }

    /// For the nearest sure message on each side of message `i`, if it is in reach: its recipe.
    pub fn recipes_around(&self, i: usize) -> [Option<Option<Recipe>>; 2] {
        if let Some(links) = &self.verdicts.links {
            let link = links.binary_search_by_key(&i, |link| link.message).ok().map(|at| links[at]);
            return [0, 1]
                .map(|side| link.and_then(|link| link.keys[side][0].map(|_| link.recipes[side])));
        }
        let own = self.anchor(i);
        let before =
            self.sure((0..i).rev()).next().or(self.setting.before[0].filter(|_| i < REACH));
        let after = self.from(i + 1)[0].filter(|after| own.reaches(after.position()));
        [before.filter(|before| before.reaches(own.position())), after]
            .map(|side| side.map(|anchor| self.recipe(anchor)))
    }

    /// The messages that `link` knows of, as if they stood next to its own.
    pub fn sides_of(&self, link: &Link) -> [Side; 2] {
        let own = self.anchor(link.message);
        let anchor = |key: Option<Key>, far: i64| {
            Some(Anchor {
                key: key?,
                index: own.index.wrapping_add_signed(far),
                end: own.start,
                ..own
            })
        };
        let [before, after] = link.keys;
        [[anchor(before[0], -1), anchor(before[1], -2)], [anchor(after[0], 1), anchor(after[1], 2)]]
    }

    /// Tells an earlier batch of the sure messages that open this one.
    pub fn lend(&self, earlier: &mut Setting) {
        if earlier.after[0].is_none() {
            earlier.recipes[1] =
                self.sure(0..self.messages.len()).next().and_then(|first| self.recipe(first));
        }
        earlier.after =
            nearest(earlier.after.into_iter().flatten().chain(self.sure(0..self.messages.len())));
    }

    /// Whether a message at `next` or later could still be leaned on.
    pub fn awaits(&self, next: Position) -> bool {
        let lacks = |i: usize, sure: usize| {
            self.anchor(i).reaches(next) && self.from(i + 1)[sure].is_none()
        };
        let list = if self.verdicts.may_borrow { &self.verdicts.list[..] } else { &[] };
        self.verdicts.doubts().last().is_some_and(|doubt| lacks(doubt.message, 1))
            || list.iter().rposition(|verdict| verdict.may_borrow()).is_some_and(|i| lacks(i, 0))
    }
}
