//! A name for each message of a batch: its sender, or its path in JSON.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::safe_cut;

/// A name is cut to this many bytes.
pub const LONGEST_NAME: usize = 256;

/// A name for each message. Consecutive messages that have one name share its bytes.
#[derive(Default)]
pub struct Names {
    bytes: Vec<u8>,
    /// For each message: where its name lies in `bytes`.
    ranges: Vec<Range<u32>>,
}

impl Names {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ranges.clear();
    }

    /// Gives `name` to the messages before number `end` that have no name yet. Returns the name as
    /// it is kept, cut to [`LONGEST_NAME`] bytes.
    #[inline]
    pub fn name_up_to<'a>(&mut self, end: usize, name: &'a [u8]) -> &'a [u8] {
        let name = &name[..safe_cut(name, name.len().min(LONGEST_NAME))];
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(name);
        self.ranges.resize(end, start..self.bytes.len() as u32);
        name
    }

    /// The name of message `index`, unless the name is empty.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let range = self.ranges.get(index).filter(|range| !range.is_empty())?;
        Some(&self.bytes[range.start as usize..range.end as usize])
    }
}

/// A hash of a sender's name that ignores letter case, and the way in which an accent is written.
fn hash(name: &[u8]) -> u64 {
    if !name.is_ascii() {
        let lowercase: String = String::from_utf8_lossy(name).to_lowercase().nfc().collect();
        return FixedState::default().hash_one(lowercase.as_bytes());
    }
    let lowercase: SmallVec<[u8; 32]> = name.iter().map(u8::to_ascii_lowercase).collect();
    FixedState::default().hash_one(&lowercase[..])
}

/// Who sent each message. The list is empty if the input has no senders.
#[derive(Default)]
pub struct Senders {
    names: Names,
    hashes: Vec<Option<u64>>,
}

impl Senders {
    pub fn clear(&mut self) {
        self.names.clear();
        self.hashes.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// Gives the sender `name` to the messages before number `end` that have none yet. A blank name
    /// is no sender.
    #[inline]
    pub fn name_up_to(&mut self, end: usize, name: &[u8]) {
        let name = self.names.name_up_to(end, name.trim_ascii());
        self.hashes.resize(end, (!name.is_empty()).then(|| hash(name)));
    }

    /// The sender of message `index`.
    pub fn name(&self, index: usize) -> Option<&[u8]> {
        self.names.get(index)
    }

    /// A number that stands for the sender of message `index`.
    #[inline]
    pub fn hash(&self, index: usize) -> Option<u64> {
        *self.hashes.get(index)?
    }

    /// The number of messages that have a sender.
    pub fn count(&self) -> usize {
        self.hashes.iter().flatten().count()
    }
}
