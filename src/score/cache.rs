//! Word rows: a word's scores under all 26 shifts, worked out once and kept.
//!
//! A miss gives the same integers as a hit, so no result depends on what is in the table.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x32, u16x32};

use super::family::Family;
use super::lanes;
use super::lexicon::Tables;
use crate::base::Eighths;
use crate::kernel::{LANES, prefetch};
use crate::model::reading::Word;

/// The most letters of a word that has a row.
pub const LONGEST_WORD: usize = 16;
/// A row holds how far a word is above junk, up to this: 32 bits, which no neighbour outweighs.
pub const HIGHEST: Eighths = u8::MAX as Eighths;

/// A table starts at one page, so that a small input touches little memory, and grows when it has
/// missed once for each entry. The last size is 4 MiB.
const SIZES: [usize; 4] = [64, 1 << 10, 1 << 13, 1 << 16];

/// What names a word under every shift: its steps, and how it is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Name(u64, u32);

const EACH_BYTE: u64 = u64::MAX / 255;

impl Name {
    /// `steps` are bytes under 32, with zeros after the last.
    #[inline(always)]
    pub fn new([early, late]: [u64; 2], style: u32) -> Self {
        // Three bits of each late step fit above an early one. The other two go two to a byte.
        let tops = late >> 3 & (3 * EACH_BYTE);
        Self(early | (late & (7 * EACH_BYTE)) << 5, (tops | tops >> 30) as u32 | style)
    }

    /// Spreads `style` over bits that steps leave free. It tells apart all that makes the same
    /// letters score differently, and is not zero.
    pub fn style(style: u8) -> u32 {
        (u32::from(style) * 0x1001) & 0xF0F0
    }

    fn steps(self) -> [[u8; 8]; 2] {
        let tops = (u64::from(self.1) | u64::from(self.1) << 30) & (3 * EACH_BYTE);
        [self.0 & (31 * EACH_BYTE), self.0 >> 5 & (7 * EACH_BYTE) | tops << 3].map(u64::to_le_bytes)
    }

    /// Whether the two have the same steps, however they are written.
    pub fn is_spelled_as(self, other: Self) -> bool {
        self.0 == other.0 && (self.1 ^ other.1) & !Self::style(u8::MAX) == 0
    }

    /// A hash of the first steps alone.
    #[inline(always)]
    pub fn spelling(self) -> u16 {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    }

    #[inline(always)]
    pub fn hash(self) -> u16 {
        let mixed = self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed.wrapping_add(u64::from(self.1).wrapping_mul(0xD6E8_FEB8_6659_FD93)) >> 48) as u16
    }
}

/// One cache line. Byte `j` of the row is the score of the word whose first letter is `j` places
/// before A. It is there twice over, so a load at the right place gives one lane for each shift.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Entry {
    row: [u8; 52],
    name: Name,
}

impl Entry {
    /// The scores by shift of the word whose ciphertext starts with the letter `first`. Lanes
    /// past the 26th mean nothing.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: u8) -> u8x32<S> {
        let line: &[u8; 64] = bytemuck::cast_ref(self);
        u8x32::from_slice(simd, &line[usize::from(27_u8.wrapping_sub(first) % 32)..][..LANES])
    }

    /// One of those.
    #[inline(always)]
    pub fn lane(&self, first: u8, shift: u8) -> u8 {
        let line: &[u8; 64] = bytemuck::cast_ref(self);
        line[usize::from(27_u8.wrapping_sub(first) % 32 + shift % 32)]
    }
}

/// A table as it stands. Its length is a power of two.
#[derive(Clone, Copy)]
pub struct Entries<'a>(&'a [Entry]);

impl<'a> Entries<'a> {
    #[inline(always)]
    fn slot(self, hash: u16) -> usize {
        usize::from(hash) & self.0.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u16) {
        prefetch(self.0.as_ptr().wrapping_add(self.slot(hash)));
    }

    /// Whatever the slot for `hash` holds.
    #[inline(always)]
    pub fn at(self, hash: u16) -> &'a Entry {
        &self.0[self.slot(hash)]
    }

    #[inline(always)]
    pub fn get(self, name: Name, hash: u16) -> Option<&'a Entry> {
        self.0.get(self.slot(hash)).filter(|entry| entry.name == name)
    }
}

/// The rows of one model, for one thread.
#[derive(Default)]
pub struct Cache {
    /// The entries. A map starts at a page and can ask for huge ones, which spare a miss its walk of
    /// the page table.
    memory: Option<Memory>,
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
    let _ = memory.advise(memmap2::Advice::HugePage);
    memory
}

#[cfg(target_family = "wasm")]
fn zeroed(entries: usize) -> Memory {
    vec![Entry::zeroed(); entries]
}

impl Cache {
    /// Makes room for the words to come, dropping all rows if it grows.
    pub fn prepare(&mut self) {
        let len = self.entries().0.len();
        if let Some(size) = SIZES.into_iter().find(|&size| size > len && self.misses >= len) {
            *self = Self { memory: Some(zeroed(size)), misses: 0 };
        }
    }

    #[inline(always)]
    pub fn entries(&self) -> Entries<'_> {
        Entries(self.memory.as_deref().map_or(&[], bytemuck::cast_slice))
    }

    /// The row of the word called `name` under a family's model, kept or worked out.
    #[inline(always)]
    pub fn row(
        &mut self,
        simd: impl Simd,
        (family, model): (&Family, usize),
        name: Name,
        hash: u16,
        word: impl FnOnce() -> Word,
    ) -> &Entry {
        if self.entries().get(name, hash).is_none() {
            self.prepare();
            let tables = Tables::new(&family.models[model].1, family.lexicon(), model);
            self.fill(simd, &tables, name, word());
        }
        self.entries().at(hash)
    }

    /// Puts the row of the word called `name` into its slot. Slots are in pairs: a row
    /// that must give way moves next door, and comes back from there without being worked out again.
    #[cold]
    #[inline(never)]
    pub fn fill(&mut self, simd: impl Simd, tables: &Tables, name: Name, word: Word) {
        let (slot, memory) = (self.entries().slot(name.hash()), self.memory.as_deref_mut());
        let entries: &mut [Entry] = bytemuck::cast_slice_mut(memory.unwrap_or_default());
        if entries[slot ^ 1].name == name {
            return entries.swap(slot, slot ^ 1);
        } else if entries[slot].name != Name::default() {
            entries[slot ^ 1] = entries[slot];
        }
        let (entry, mut symbols, mut len) = (&mut entries[slot], [1; LONGEST_WORD + 1], 1);
        for step in name.steps().as_flattened().iter().take_while(|&&step| step != 0) {
            let far = symbols[len - 1] + step - 1;
            (symbols[len], len) = (if far > 26 { far - 26 } else { far }, len + 1);
        }
        (entry.name, self.misses) = (name, self.misses + 1);
        simd.vectorize(
            #[inline(always)]
            || {
                let [low, high] = lanes::score_word(simd, tables, word, &symbols[..len]);
                let by_first_letter = low.combine(high) + word.junk as i16;
                let (low, high) = by_first_letter.bitcast::<u16x32<_>>().split();
                // Reversed, lanes 6 to 31 are for Z back to A, and A is also what comes before Z.
                let backwards = low.saturating_narrow(high).reverse().to_array();
                entry.row[0] = backwards[31];
                entry.row[1..27].copy_from_slice(&backwards[6..]);
                entry.row[27..].copy_from_slice(&backwards[6..31]);
            },
        );
    }
}
