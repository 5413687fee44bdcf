//! What a survey counts for each input and for each sender. Each batch is counted on its own, and
//! the `add` methods merge the batches in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::class::Class;
use crate::options::Cipher;
use crate::recipe::Rule;

/// This many inputs keep their [`KeyMap`]: those with the most decoded messages.
const MOST_MAPPED: usize = 12;
/// The most columns of a [`KeyMap`].
const COLUMNS: u64 = 128;
/// The most senders that are listed. The first senders to occur are kept.
const MOST_GROUPS: usize = 100_000;
/// A merge adds no more keys to a sender that has this many.
const MOST_KEYS: usize = 32;

/// The shifts along one input. The input's lines are divided into columns of equal width, and the
/// messages in each column are counted by shift.
#[derive(Clone, Debug, Default)]
pub struct KeyMap {
    /// Each column is two to this power lines wide.
    pub scale: u32,
    /// The last line that has a message.
    pub lines: u64,
    /// The number of messages, by column and by shift. The shift is `None` for the messages that
    /// are unsure, or are under another cipher than Caesar's.
    pub cells: BTreeMap<(u64, Option<u8>), u64>,
}

impl KeyMap {
    /// The least scale at which this many `lines` fit in [`COLUMNS`] columns.
    pub(super) fn scale_for(lines: u64) -> u32 {
        lines.div_ceil(COLUMNS).next_power_of_two().ilog2()
    }

    /// Adds the counts of `more`, at the coarser of the two scales.
    fn add(&mut self, more: &Self) {
        let old = std::mem::take(self);
        let scale = old.scale.max(more.scale);
        self.scale = scale;
        self.lines = old.lines.max(more.lines);
        for map in [&old, more] {
            for (&(column, shift), count) in &map.cells {
                *self.cells.entry((column >> (scale - map.scale), shift)).or_default() += count;
            }
        }
    }
}

/// The counts of one input.
#[derive(Clone, Debug)]
pub struct FileCounts {
    /// The number of the input.
    pub input: usize,
    /// The number of the input's messages in each [`Class`].
    pub classes: [u64; 3],
    /// The shifts along the input. Only the best ranked inputs, and the last input, keep this.
    pub map: Option<KeyMap>,
}

impl FileCounts {
    fn count(&self, class: Class) -> u64 {
        self.classes[class as usize]
    }

    /// Whether any of the input's messages is decoded or unsure.
    pub fn has_any(&self) -> bool {
        self.count(Class::Decoded) + self.count(Class::Unsure) > 0
    }

    /// A sort key that puts first the inputs with the most decoded messages, and among equals those
    /// with the most unsure messages.
    pub fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.count(Class::Decoded)), Reverse(self.count(Class::Unsure)), self.input)
    }
}

/// The counts of the inputs that are worth listing.
#[derive(Clone, Debug, Default)]
pub struct FileList {
    /// In the order of the run: the inputs that have a decoded or unsure message, and the last
    /// input in any case, since more of that input may come.
    pub list: Vec<FileCounts>,
    /// The indices in `list` of the finished inputs that still have their map.
    mapped: Vec<usize>,
}

impl FileList {
    /// Adds the counts of the next batch, which is of the last input or of a later one.
    pub(super) fn add(&mut self, more: &FileCounts) {
        if let Some(last) = self.list.last_mut().filter(|last| last.input == more.input) {
            add_each(&mut last.classes, &more.classes);
            if let (Some(map), Some(more_map)) = (&mut last.map, &more.map) {
                map.add(more_map);
            }
        } else {
            self.finish_last();
            self.list.push(more.clone());
        }
    }

    /// Ends the last input. It is dropped if it has only plain messages. Otherwise it is ranked,
    /// and any input that falls out of the best [`MOST_MAPPED`] loses its map.
    fn finish_last(&mut self) {
        let is_dropped = self.list.pop_if(|last| !last.has_any()).is_some();
        if is_dropped || self.list.is_empty() {
            return;
        }
        self.mapped.push(self.list.len() - 1);
        self.mapped.sort_by_key(|&index| self.list[index].rank());
        for index in self.mapped.drain(self.mapped.len().min(MOST_MAPPED)..) {
            self.list[index].map = None;
        }
    }

    /// The inputs that have a decoded or unsure message, in order of [`FileCounts::rank`]. With each
    /// comes whether its map is to be drawn.
    pub fn ranked(&self) -> Vec<(&FileCounts, bool)> {
        let mut ranked: Vec<_> = self.list.iter().filter(|file| file.has_any()).collect();
        ranked.sort_by_key(|file| file.rank());
        ranked.into_iter().zip(0..).map(|(file, rank)| (file, rank < MOST_MAPPED)).collect()
    }
}

/// A key that a sender has used.
#[derive(Clone, Debug)]
pub struct SenderKey {
    pub(super) rule: Rule,
    /// The key's shift, which is 0 unless the cipher is a shift of some kind.
    pub shift: u8,
    /// The cipher that the key belongs to.
    pub cipher: Cipher,
    /// The key as people write it.
    pub key: String,
    /// How many of the sender's messages are under the key.
    pub count: u64,
}

/// One sender's messages.
#[derive(Clone, Debug)]
pub struct Sender {
    /// The sender's name, as the input has it.
    pub name: String,
    /// The number of the sender's messages in each [`Class`].
    pub classes: [u64; 3],
    /// The keys of the messages that are neither unsure nor blank, in the order of their first use.
    pub keys: Vec<SenderKey>,
}

/// The senders, in the order of their first messages.
#[derive(Clone, Debug, Default)]
pub struct SenderList {
    pub list: Vec<Sender>,
    /// The index in `list` of each sender, by the hash of the sender's name.
    index_by_hash: HashMap<u64, usize>,
    /// The hash of the name of each sender in `list`.
    hashes: Vec<u64>,
    /// Whether there were more senders than are listed.
    pub is_cut: bool,
}

impl SenderList {
    /// The sender whose name has this `hash`. A new sender is added, and only then is `name`
    /// called.
    pub(super) fn entry(&mut self, hash: u64, name: impl FnOnce() -> String) -> &mut Sender {
        let index = *self.index_by_hash.entry(hash).or_insert_with(|| {
            self.list.push(Sender { name: name(), classes: [0; 3], keys: Vec::new() });
            self.hashes.push(hash);
            self.list.len() - 1
        });
        &mut self.list[index]
    }

    /// Adds the senders of the next batch.
    pub(super) fn add(&mut self, more: &Self) {
        for (more, &hash) in more.list.iter().zip(&more.hashes) {
            if self.list.len() == MOST_GROUPS && !self.index_by_hash.contains_key(&hash) {
                self.is_cut = true;
                continue;
            }
            let Sender { classes, keys, .. } = self.entry(hash, || more.name.clone());
            add_each(classes, &more.classes);
            for key in &more.keys {
                match keys.iter().position(|known| known.rule == key.rule) {
                    Some(index) => keys[index].count += key.count,
                    None if keys.len() < MOST_KEYS => keys.push(key.clone()),
                    None => {}
                }
            }
        }
    }
}

/// Adds each count of `more` to its counterpart in `totals`.
pub(super) fn add_each<const N: usize>(totals: &mut [u64; N], more: &[u64; N]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
}
