//! What a survey counts for each file, and for each sender.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::options::Cipher;
use crate::recipe::Rule;

/// This many inputs have the key along them mapped.
const MOST_MAPPED: usize = 12;
/// The most columns of a map.
const COLUMNS: u64 = 128;
/// The most senders that are listed, and the most keys of each: the first that occur.
const MOST_GROUPS: usize = 100_000;
const MOST_KEYS: usize = 32;

/// The shifts along one input.
#[derive(Clone, Debug, Default)]
pub struct KeyMap {
    /// Each column is two to this power lines wide.
    pub scale: u32,
    /// The last line that has a message.
    pub lines: u64,
    /// By column, and by shift: the number of messages. `None` is for those that have no sure shift.
    pub cells: BTreeMap<(u64, Option<u8>), u64>,
}

impl KeyMap {
    pub(super) fn scale_for(lines: u64) -> u32 {
        lines.div_ceil(COLUMNS).next_power_of_two().ilog2()
    }

    fn add(&mut self, more: &Self) {
        let old = std::mem::take(self);
        let scale = old.scale.max(more.scale);
        (self.scale, self.lines) = (scale, old.lines.max(more.lines));
        for map in [&old, more] {
            for (&(column, shift), count) in &map.cells {
                *self.cells.entry((column >> (scale - map.scale), shift)).or_default() += count;
            }
        }
    }
}

/// What one input holds.
#[derive(Clone, Debug)]
pub struct Holding {
    /// The number of the input.
    pub input: usize,
    /// Its messages, by [`Class`](crate::cracker::Class).
    pub classes: [u64; 3],
    /// Only those that hold the most have one.
    pub map: Option<KeyMap>,
}

impl Holding {
    /// Whether any of its messages is decoded or unsure.
    pub fn has_any(&self) -> bool {
        self.classes[0] + self.classes[2] > 0
    }

    /// The more it hides, the lower.
    pub fn rank(&self) -> impl Ord + use<> {
        (Reverse((self.classes[0], self.classes[2])), self.input)
    }
}

/// The inputs that hold something, in their order, and the last whatever it holds.
#[derive(Clone, Debug, Default)]
pub struct Holdings {
    pub list: Vec<Holding>,
    /// The places of those before the last that have a map.
    mapped: Vec<usize>,
}

impl Holdings {
    pub(super) fn add(&mut self, more: &Holding) {
        if let Some(last) = self.list.last_mut().filter(|last| last.input == more.input) {
            last.classes.iter_mut().zip(more.classes).for_each(|(all, more)| *all += more);
            return last.map.iter_mut().zip(&more.map).for_each(|(all, more)| all.add(more));
        }
        if self.list.pop_if(|last| !last.has_any()).is_none() && !self.list.is_empty() {
            self.mapped.push(self.list.len() - 1);
            self.mapped.sort_by_key(|&place| self.list[place].rank());
            self.mapped
                .drain(self.mapped.len().min(MOST_MAPPED)..)
                .for_each(|place| self.list[place].map = None);
        }
        self.list.push(more.clone());
    }

    /// Those that hold something, the most first, and whether each is to be drawn.
    pub fn ranked(&self) -> Vec<(&Holding, bool)> {
        let mut ranked: Vec<_> = self.list.iter().filter(|own| own.has_any()).collect();
        ranked.sort_by_key(|own| own.rank());
        ranked.into_iter().zip(0..).map(|(own, place)| (own, place < MOST_MAPPED)).collect()
    }
}

/// A key that a sender has used.
#[derive(Clone, Debug)]
pub struct GroupKey {
    pub(super) rule: Rule,
    /// As in a message's own report.
    pub shift: u8,
    /// Likewise.
    pub cipher: Cipher,
    /// Likewise.
    pub key: String,
    /// How many messages are under it.
    pub count: u64,
}

/// One sender's messages.
#[derive(Clone, Debug)]
pub struct Group {
    /// As the input has it.
    pub name: String,
    /// By [`Class`](crate::cracker::Class).
    pub classes: [u64; 3],
    /// Of the messages that are not unsure.
    pub keys: Vec<GroupKey>,
}

/// The senders, in the order of their first messages.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    pub list: Vec<Group>,
    places: HashMap<u64, usize>,
    hashes: Vec<u64>,
    /// Whether there were more than are listed.
    pub is_cut: bool,
}

impl Groups {
    /// The sender whose name has this `hash`.
    pub(super) fn entry(&mut self, hash: u64, name: impl FnOnce() -> String) -> &mut Group {
        let place = *self.places.entry(hash).or_insert_with(|| {
            self.list.push(Group { name: name(), classes: [0; 3], keys: Vec::new() });
            self.hashes.push(hash);
            self.list.len() - 1
        });
        &mut self.list[place]
    }

    pub(super) fn add(&mut self, more: &Self) {
        for (more, &hash) in more.list.iter().zip(&more.hashes) {
            if self.list.len() == MOST_GROUPS && !self.places.contains_key(&hash) {
                self.is_cut = true;
                continue;
            }
            let Group { classes, keys, .. } = self.entry(hash, || more.name.clone());
            classes.iter_mut().zip(more.classes).for_each(|(all, more)| *all += more);
            for key in &more.keys {
                match keys.iter().position(|own| own.rule == key.rule) {
                    Some(place) => keys[place].count += key.count,
                    None => keys.extend((keys.len() < MOST_KEYS).then(|| key.clone())),
                }
            }
        }
    }
}
