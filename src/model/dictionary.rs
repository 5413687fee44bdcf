//! A model's dictionary: the cost of whole words, by the role that they play in a message.
//!
//! The hash and the numbers of the roles are part of the file format.

use super::grams::step;
use crate::base::{BIT, Eighths};
use crate::kernel::prefetch;

/// The number of entries in a bucket. A bucket fills one vector, so all its entries are compared at
/// once.
const SLOTS: usize = 8;
pub const BUCKET_BYTES: usize = SLOTS * 4;
/// The most buckets that are searched for a word, counted from the word's home bucket.
const LONGEST_PROBE: usize = 16;

/// How a word is written and what stands around it. "No" is a likelier message than "Of".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// Any word at all; the other roles fall back on this role.
    Any = 0,
    /// With a capital first letter.
    Title = 1,
    /// In capitals, as abbreviations are.
    Upper = 2,
    /// The only word of its message.
    Alone = 3,
    /// After an apostrophe, like the "ll" of "we'll".
    Clitic = 4,
    /// After a number, like the "AM" of "10:53 AM".
    Unit = 5,
    /// Between digits, like the "x" and the "f" of "0x1f3".
    Code = 6,
}

impl Role {
    pub(crate) const ALL: [Self; 7] =
        [Self::Any, Self::Title, Self::Upper, Self::Alone, Self::Clitic, Self::Unit, Self::Code];

    /// What a word pays in this role if the dictionary knows it only as [`Role::Any`].
    #[inline]
    pub(crate) fn fallback(self) -> Eighths {
        [0, 4 * BIT, 3 * BIT, 4 * BIT, 4 * BIT, 2 * BIT, 0][self as usize]
    }
}

/// A word as its first letter and a hash of its *steps*, the distances from each letter to the
/// next. All rotations of a word have the same steps and so the same bucket, where the first letter
/// tells them apart.
#[derive(Clone, Copy, Default)]
pub struct Hash {
    steps: u64,
    /// The symbol of the first letter.
    pub first: u8,
}

impl Hash {
    /// Hashes a `word` whose symbols run from 1 to `letters`.
    #[inline(always)]
    pub fn of(word: &[u8], letters: usize) -> Self {
        let mix = |hash: u64, pair: &[u8]| {
            hash.wrapping_add(step(pair[0], pair[1], letters) as u64)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Self {
            steps: word.windows(2).fold(1 << 40, mix),
            first: word.first().copied().unwrap_or(0),
        }
    }

    /// The word's *home*, which is the first of `buckets` to look in, and the 18-bit tag to look
    /// for. The tag is never zero, so that no entry looks like an empty slot.
    #[inline(always)]
    fn address(self, role: Role, buckets: usize) -> (usize, u32) {
        let mixed =
            (self.steps ^ self.steps >> 32 ^ role as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let bucket = ((mixed >> 32) * buckets as u64) >> 32;
        (bucket as usize, (mixed as u32 >> 14).max(1))
    }
}

type Bucket = [u8; BUCKET_BYTES];

/// The four bytes of an entry. The cost is the first byte, and the other three identify the word.
fn encode_entry(tag: u32, word: Hash, cost: u8) -> [u8; 4] {
    (tag << 14 | u32::from(word.first) << 8 | u32::from(cost)).to_le_bytes()
}

/// Whether the last slot of `bucket` is in use, so that entries may have spilled into the next
/// bucket.
#[inline(always)]
pub fn is_full(bucket: &Bucket) -> bool {
    bucket[BUCKET_BYTES - 4..] != [0; 4]
}

/// A hash table of 32-byte buckets. From its highest bit down, a 32-bit entry holds a tag, a first
/// letter in six bits, and a cost under 255. A slot that holds zero is empty.
#[derive(Clone, Copy)]
pub struct Dictionary<'a> {
    buckets: &'a [Bucket],
    /// What a word pays, on top of its spelling, for not being in the dictionary.
    pub escape: Eighths,
}

impl<'a> Dictionary<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], escape: u8) -> Self {
        Self { buckets: bytes.as_chunks().0, escape: escape.into() }
    }

    /// The buckets in which `word` may lie, and the tag to search for. A search may stop after the
    /// first bucket that is not full.
    #[inline(always)]
    pub fn buckets(&self, word: Hash, role: Role) -> (&'a [Bucket], u32) {
        let (home, tag) = word.address(role, self.buckets.len());
        (&self.buckets[home..self.buckets.len().min(home + LONGEST_PROBE)], tag)
    }

    /// Starts to load a word's bucket, so that the cache miss overlaps other work.
    #[inline(always)]
    pub fn prefetch(&self, word: Hash, role: Role) {
        let (home, _) = word.address(role, self.buckets.len());
        prefetch(self.buckets.as_ptr().wrapping_add(home));
    }

    /// The cost of `word` in `role`, if the dictionary lists the word in that very role.
    #[inline]
    pub fn get(&self, word: Hash, role: Role) -> Option<Eighths> {
        let (buckets, tag) = self.buckets(word, role);
        let wanted = tag << 6 | u32::from(word.first);
        for bucket in buckets {
            // Without a branch on each entry, the compiler compares them all at once.
            let entries = bucket.as_chunks::<4>().0.iter().map(|&entry| u32::from_le_bytes(entry));
            let found = entries
                .fold(0, |found, entry| found | if entry >> 8 == wanted { entry } else { 0 });
            if found != 0 {
                return Some((found & 0xFF) as i32).filter(|&cost| cost < 0xFF);
            }
            if !is_full(bucket) {
                break;
            }
        }
        None
    }
}

/// Adds `extra` to the cost of every word in the dictionary that `bytes` hold. No cost passes 254.
pub fn raise(bytes: &mut [u8], extra: u8) {
    for entry in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|entry| **entry != [0; 4]) {
        entry[0] = entry[0].saturating_add(extra).min(u8::MAX - 1);
    }
}

/// Gives a word a `cost` in the dictionary that `bytes` hold. A new word is left out if all its
/// buckets are full.
pub fn set(bytes: &mut [u8], word: Hash, role: Role, cost: u8) {
    let buckets = bytes.as_chunks_mut::<BUCKET_BYTES>().0;
    let (home, tag) = word.address(role, buckets.len());
    let entry = encode_entry(tag, word, cost);
    let mut near = buckets[home..]
        .iter_mut()
        .take(LONGEST_PROBE)
        .flat_map(|bucket| bucket.as_chunks_mut::<4>().0);
    if let Some(slot) = near.find(|slot| slot[1..] == entry[1..] || **slot == [0; 4]) {
        *slot = entry;
    }
}

/// Lays out a half-full dictionary of `entries`, each of which is a word, its role and its cost.
/// The entries must come cheapest first, so that the few that find no room are rare words.
pub fn build(entries: &[(Hash, Role, u8)]) -> Vec<u8> {
    let mut buckets = vec![Vec::new(); entries.len().div_ceil(SLOTS / 2)];
    for &(word, role, cost) in entries {
        let (home, tag) = word.address(role, buckets.len());
        let entry = encode_entry(tag, word, cost);
        // Two words with the same tag and first letter would be read as one, so the rarer is left
        // out.
        let around = &buckets[home.saturating_sub(LONGEST_PROBE)..];
        let mut others =
            around.iter().take(3 * LONGEST_PROBE).flat_map(|bucket: &Vec<u8>| bucket.chunks(4));
        if others.any(|other| other[1..] == entry[1..]) {
            continue;
        }
        let mut near = buckets[home..].iter_mut().take(LONGEST_PROBE);
        if let Some(bucket) = near.find(|bucket| bucket.len() < BUCKET_BYTES) {
            bucket.extend(entry);
        }
    }
    buckets.iter_mut().for_each(|bucket| bucket.resize(BUCKET_BYTES, 0));
    buckets.concat()
}
