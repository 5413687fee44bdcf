//! Keys belong to senders: an unsure message is linked to the sure ones of its own, on both sides.
//!
//! This sees each message once, in order, so nothing depends on where batches end.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::neighbours::Position;
use super::verdict::{Link, Standing, Verdicts};
use crate::cipher::{Key, Plan, Recipe};

/// A later message counts if it is at most this many messages and bytes ahead.
const AHEAD: Position = Position { message: 8192, byte: 4 << 20 };
/// At least the last so many senders are remembered, and at most twice as many.
const REMEMBERED: usize = 1 << 16;

/// Whether `later` is within `AHEAD` of `place`. Both count from the start of the first input.
fn reaches(place: Position, later: Position) -> bool {
    later.message - place.message <= AHEAD.message && later.byte - place.byte <= AHEAD.byte
}

#[derive(Clone, Copy, Default)]
struct Sender {
    /// Those of the last sure messages, the latest first.
    keys: [Option<Key>; 2],
    recipe: Option<Recipe>,
    /// The number of the last link.
    last: Option<u64>,
}

/// A link that later messages may add to.
struct Open {
    link: Link,
    place: Position,
    /// The number of the same sender's link before it.
    earlier: Option<u64>,
}

#[derive(Default)]
pub struct Senders {
    /// By the hash of a name: those seen lately, and those seen before that.
    known: [HashMap<u64, Sender>; 2],
    open: VecDeque<Open>,
    /// How many links have been taken.
    taken: u64,
    /// Where the next batch starts.
    pub next: Position,
}

impl Senders {
    /// Hears a batch of `len` bytes, with each message's sender and start. Returns how many links
    /// it has.
    pub fn hear(
        &mut self,
        verdicts: &Verdicts,
        messages: impl Iterator<Item = (Option<u64>, u32)>,
        len: u64,
    ) -> usize {
        let Self { known: [recent, older], open, taken, next } = self;
        let before = open.len();
        for (index, (verdict, (name, start))) in verdicts.list.iter().zip(messages).enumerate() {
            let Some(name) = name.filter(|_| verdict.standing != Standing::Blank) else { continue };
            if recent.len() == REMEMBERED {
                std::mem::swap(recent, older);
                recent.clear();
            }
            let sender =
                recent.entry(name).or_insert_with(|| older.get(&name).copied().unwrap_or_default());
            let place = Position {
                message: next.message + index as u64,
                byte: next.byte + u64::from(start),
            };
            if verdict.standing != Standing::Sure {
                let link = Link {
                    message: index,
                    keys: [sender.keys, [None; 2]],
                    recipes: [sender.recipe, None],
                };
                open.push_back(Open {
                    link,
                    place,
                    earlier: sender.last.replace(*taken + open.len() as u64),
                });
                continue;
            }
            (sender.keys, sender.recipe) =
                ([Some(verdict.key), sender.keys[0]], verdicts.plan(index).map(Plan::recipe));
            let (mut number, mut is_waiting) = (sender.last, false);
            while let Some(own) =
                number.and_then(|number| open.get_mut(number.checked_sub(*taken)? as usize))
                && reaches(own.place, place)
                && let Some(free) = own.link.keys[1].iter().position(Option::is_none)
            {
                own.link.keys[1][free] = Some(verdict.key);
                own.link.recipes[1] = if free == 0 { sender.recipe } else { own.link.recipes[1] };
                (number, is_waiting) = (own.earlier, is_waiting || free == 0);
            }
            sender.last = sender.last.filter(|_| is_waiting);
        }
        *next =
            Position { message: next.message + verdicts.list.len() as u64, byte: next.byte + len };
        open.len() - before
    }

    /// Whether a later message could still add to the first `count` links.
    pub fn awaits(&self, count: usize) -> bool {
        count > 0 && reaches(self.open[count - 1].place, self.next)
    }

    /// The first `count` links, which are those of the oldest batch.
    pub fn take(&mut self, count: usize) -> Vec<Link> {
        self.taken += count as u64;
        self.open.drain(..count).map(|open| open.link).collect()
    }
}
