//! A cache of *word rows*. A word's row is its score under each of the 26 shifts of A to Z.
//!
//! A word is looked up by its *steps*, the distances from each letter to the next. No shift changes
//! the steps, so one entry serves all 26 spellings of a word. A miss works out the same integers
//! that a hit finds, so no result depends on what is in the cache.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x32, u16x32};

use super::family::Family;
use super::lanes;
use super::lexicon::Tables;
use crate::base::Eighths;
use crate::kernel::{LANES, prefetch};
use crate::model::reading::Word;

/// The most letters that a row is worked out from. The rest of a longer word is not read.
pub const LONGEST_WORD: usize = 16;
/// The highest value in a row. A row holds each score plus [`Word::junk`], so that no value is
/// negative. The cap is about 32 bits, which no neighbouring word outweighs.
pub const HIGHEST: Eighths = u8::MAX as Eighths;

/// The numbers of entries that a cache grows through. A cache starts at 4 KiB, so that a small
/// input touches little memory, and grows when it has missed once for each entry. The third size is
/// one huge page, which is quicker to get than a quarter as much memory in small pages. The last is
/// 4 MiB.
const SIZES: [usize; 4] = [64, 1 << 10, 1 << 15, 1 << 16];

/// What identifies a word under every shift: its steps, and its *class*. The class stands for all
/// that makes the same letters score differently, such as the word's role.
///
/// Sixteen steps of five bits and a class of eight are packed into twelve bytes, so that an id and
/// its row fill one cache line. The eight *early* steps come first in the word, then the eight
/// *late* ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct WordId {
    /// Each byte holds an early step, and above that the three low bits of a late step.
    low: u64,
    /// The lower half of each byte holds the two high bits of two late steps. The upper halves of
    /// the first two bytes hold the class.
    high: u32,
}

/// A byte times this number is that byte, eight times over.
pub const EACH_BYTE: u64 = u64::MAX / 255;

impl WordId {
    /// `early` and `late` hold one step under 32 in each byte, with zeros after the word's last
    /// step. The id has no class yet.
    #[inline(always)]
    pub fn new(early: u64, late: u64) -> Self {
        let late_tops = late >> 3 & (3 * EACH_BYTE);
        Self {
            low: early | (late & (7 * EACH_BYTE)) << 5,
            high: (late_tops | late_tops >> 30) as u32,
        }
    }

    /// This id with `class_bits`, which come from [`WordId::class_bits`].
    #[inline(always)]
    pub fn with_class(self, class_bits: u32) -> Self {
        Self { high: self.high | class_bits, ..self }
    }

    /// Spreads `class` over the bits of an id that the steps leave free. A class must not be zero,
    /// since an id of all zeros marks an empty slot.
    pub fn class_bits(class: u8) -> u32 {
        (u32::from(class) * 0x1001) & 0xF0F0
    }

    /// Unpacks the early and the late steps.
    fn steps(self) -> [[u8; 8]; 2] {
        let late_tops = (u64::from(self.high) | u64::from(self.high) << 30) & (3 * EACH_BYTE);
        let early = self.low & (31 * EACH_BYTE);
        let late = self.low >> 5 & (7 * EACH_BYTE) | late_tops << 3;
        [early, late].map(u64::to_le_bytes)
    }

    /// The symbols of the word, and their number. The word is spelled as if it started with A,
    /// which is symbol 1. Its rotation by `r` is then the spelling that starts with letter `r`.
    #[inline(always)]
    fn spelled(self) -> ([u8; LONGEST_WORD + 1], usize) {
        let mut symbols = [1; LONGEST_WORD + 1];
        let mut len = 1;
        for step in self.steps().as_flattened().iter().take_while(|&&step| step != 0) {
            let next = symbols[len - 1] + step - 1;
            symbols[len] = if next > 26 { next - 26 } else { next };
            len += 1;
        }
        (symbols, len)
    }

    /// Whether the two words have the same steps, whatever their classes.
    pub fn has_steps_of(self, other: Self) -> bool {
        self.low == other.low && (self.high ^ other.high) & !Self::class_bits(u8::MAX) == 0
    }

    /// A hash of most bits of the steps, and of nothing else.
    #[inline(always)]
    pub fn hash_of_steps(self) -> u16 {
        (self.low.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    }

    /// A hash of the whole id, which chooses the word's slot in the cache.
    #[inline(always)]
    pub fn hash(self) -> u16 {
        let mixed = self.low.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed.wrapping_add(u64::from(self.high).wrapping_mul(0xD6E8_FEB8_6659_FD93)) >> 48) as u16
    }
}

/// A word's row and its id, which fill one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Entry {
    /// Byte `j` is the score of the spelling whose first letter is `j` places before A. The 26
    /// scores are there twice over, so a load at the right offset gives one lane for each shift.
    row: [u8; 52],
    id: WordId,
}

impl Entry {
    /// The score under each shift of the word whose ciphertext starts with the ASCII letter
    /// `first`, in either case. Lanes past the 26th mean nothing.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: u8) -> u8x32<S> {
        let line: &[u8; 64] = bytemuck::cast_ref(self);
        // The five low bits of a letter run from 1 for A to 26 for Z, so the offset is from 26 to
        // 1.
        u8x32::from_slice(simd, &line[usize::from(27_u8.wrapping_sub(first) % 32)..][..LANES])
    }

    /// The lane of [`Entry::lanes`] for one `shift`.
    #[inline(always)]
    pub fn lane(&self, first: u8, shift: u8) -> u8 {
        let line: &[u8; 64] = bytemuck::cast_ref(self);
        line[usize::from(27_u8.wrapping_sub(first) % 32 + shift % 32)]
    }
}

/// A read-only view of a cache's entries. Their number is a power of two, or zero before the cache
/// has been prepared.
#[derive(Clone, Copy)]
pub struct Entries<'a>(&'a [Entry]);

impl<'a> Entries<'a> {
    #[inline(always)]
    fn slot(self, hash: u16) -> usize {
        usize::from(hash) & self.0.len().wrapping_sub(1)
    }

    /// Starts to load the slot for `hash`, so that the wait for memory overlaps other work.
    #[inline(always)]
    pub fn prefetch(self, hash: u16) {
        prefetch(self.0.as_ptr().wrapping_add(self.slot(hash)));
    }

    /// Starts to load all that [`Cache::fill`] will read for the word with this `id` and `hash`.
    /// The models' tables are seldom in the processor's cache, and the waits of several words can
    /// overlap.
    #[inline(never)]
    pub fn prefetch_for_fill(self, tables: &Tables, id: WordId, hash: u16, word: Word) {
        self.prefetch(hash ^ 1);
        let (symbols, len) = id.spelled();
        lanes::prefetch_word(tables, word, &symbols[..len]);
    }

    /// The entry in the slot for `hash`, whichever word that entry is for.
    #[inline(always)]
    pub fn at(self, hash: u16) -> &'a Entry {
        &self.0[self.slot(hash)]
    }

    /// The entry for `id`, if that entry is in its slot. `hash` must be the hash of `id`.
    #[inline(always)]
    pub fn get(self, id: WordId, hash: u16) -> Option<&'a Entry> {
        self.0.get(self.slot(hash)).filter(|entry| entry.id == id)
    }
}

/// The rows of one model, for one thread.
#[derive(Default)]
pub struct Cache {
    /// The entries. They lie in a memory map, because a map is aligned and can ask for huge pages,
    /// which spare most look-ups a walk of the page table.
    memory: Option<Memory>,
    /// The number of rows that have been worked out since the cache last grew.
    misses: usize,
}

#[cfg(not(target_family = "wasm"))]
type Memory = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Memory = Vec<Entry>;

#[cfg(not(target_family = "wasm"))]
fn zeroed(entries: usize) -> Memory {
    let layout = std::alloc::Layout::new::<Entry>();
    let memory = Memory::map_anon(entries * layout.size());
    let memory = memory.unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
    #[cfg(target_os = "linux")]
    {
        let _ = memory.advise(memmap2::Advice::HugePage);
        // Each page would otherwise fault twice: when a look-up reads it, and when a row is
        // written.
        let _ = memory.advise(memmap2::Advice::PopulateWrite);
    }
    memory
}

#[cfg(target_family = "wasm")]
fn zeroed(entries: usize) -> Memory {
    vec![Entry::zeroed(); entries]
}

impl Cache {
    /// Grows the cache if it has no entries yet, or has missed once for each.
    #[inline(always)]
    pub fn prepare(&mut self) {
        let len = self.entries().0.len();
        if let Some(size) = SIZES.into_iter().find(|&size| size > len && self.misses >= len) {
            self.grow(size);
        }
    }

    /// Moves the rows into a cache of `size` entries.
    #[cold]
    fn grow(&mut self, size: usize) {
        let mut memory = zeroed(size);
        let entries: &mut [Entry] = bytemuck::cast_slice_mut(&mut memory);
        for old in self.entries().0.iter().filter(|old| old.id != WordId::default()) {
            let slot = Entries(entries).slot(old.id.hash());
            let is_taken = entries[slot].id != WordId::default();
            entries[slot ^ usize::from(is_taken)] = *old;
        }
        *self = Self { memory: Some(memory), misses: 0 };
    }

    #[inline(always)]
    pub fn entries(&self) -> Entries<'_> {
        Entries(self.memory.as_deref().map_or(&[], bytemuck::cast_slice))
    }

    /// The entry for the word with this `id` and `hash`, under model number `model` of `family`. On
    /// a miss, `word` is called to say how the word is written, and the row is worked out.
    #[inline(always)]
    pub fn row(
        &mut self,
        simd: impl Simd,
        family: &Family,
        model: usize,
        id: WordId,
        hash: u16,
        word: impl FnOnce() -> Word,
    ) -> &Entry {
        if self.entries().get(id, hash).is_none() {
            self.prepare();
            self.fill(simd, &family.tables(model), id, word());
        }
        self.entries().at(hash)
    }

    /// Puts the row of the word with this `id` into its slot. The cache must have been prepared.
    ///
    /// Slots are in pairs. A row that must give way moves to the other slot of its pair, and can
    /// come back from there without being worked out again.
    #[cold]
    #[inline(never)]
    pub fn fill(&mut self, simd: impl Simd, tables: &Tables, id: WordId, word: Word) {
        let slot = self.entries().slot(id.hash());
        let memory = self.memory.as_deref_mut().unwrap_or_default();
        let entries: &mut [Entry] = bytemuck::cast_slice_mut(memory);
        if entries[slot ^ 1].id == id {
            return entries.swap(slot, slot ^ 1);
        } else if entries[slot].id != WordId::default() {
            entries[slot ^ 1] = entries[slot];
        }
        let entry = &mut entries[slot];
        let (symbols, len) = id.spelled();
        entry.id = id;
        self.misses += 1;
        // This function is not inlined, so it must enter the instruction set anew.
        simd.vectorize(
            #[inline(always)]
            || {
                let [low, high] = lanes::score_word(simd, tables, word, &symbols[..len]);
                let by_first_letter = low.combine(high) + word.junk as i16;
                let (low, high) = by_first_letter.bitcast::<u16x32<_>>().split();
                // Once reversed, lanes 6 to 31 are for Z back to A. The row wants A first, and then
                // Z.
                let backwards = low.saturating_narrow(high).reverse().to_array();
                entry.row[0] = backwards[31];
                entry.row[1..27].copy_from_slice(&backwards[6..]);
                entry.row[27..].copy_from_slice(&backwards[6..31]);
            },
        );
    }
}
