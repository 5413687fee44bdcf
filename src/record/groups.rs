//! Who sent each message of a batch.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::safe_cut;

/// Names are told apart by this many bytes.
const LONGEST_NAME: usize = 256;

/// The same for any letter case, and any way to write an accent.
fn hash(name: &[u8]) -> u64 {
    if !name.is_ascii() {
        let small: String = String::from_utf8_lossy(name).to_lowercase().nfc().collect();
        return FixedState::default().hash_one(small.as_bytes());
    }
    let small: SmallVec<[u8; 32]> = name.iter().map(u8::to_ascii_lowercase).collect();
    FixedState::default().hash_one(&small[..])
}

/// A name for each message, or none at all if the input has no senders.
#[derive(Default)]
pub struct Groups {
    names: Vec<u8>,
    places: Vec<Range<u32>>,
    /// For each message that has a sender: a hash of the name.
    pub hashes: Vec<Option<u64>>,
}

impl Groups {
    pub fn clear(&mut self) {
        self.names.clear();
        self.places.clear();
        self.hashes.clear();
    }

    /// Gives `name` to the messages before number `end` that have none yet. A blank is no sender.
    #[inline]
    pub fn name_up_to(&mut self, end: usize, name: &[u8]) {
        let (name, start) = (name.trim_ascii(), self.names.len() as u32);
        let name =
            if name.len() > LONGEST_NAME { &name[..safe_cut(name, LONGEST_NAME)] } else { name };
        self.names.extend_from_slice(name);
        self.places.resize(end, start..self.names.len() as u32);
        self.hashes.resize(end, (!name.is_empty()).then(|| hash(name)));
    }

    /// The sender of message `index`.
    pub fn name(&self, index: usize) -> Option<&[u8]> {
        let place = self.places.get(index).filter(|place| !place.is_empty())?;
        Some(&self.names[place.start as usize..place.end as usize])
    }
}
