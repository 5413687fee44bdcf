//! Finding the words of ASCII text, and all that their scores depend on, 64 bytes at a time.
//!
//! For `x 3 Wkh`, the words start at bytes 0 and 4. The *marks* of byte 4 say that it is a capital
//! after a digit and a space. The *steps* at bytes 5 and 6 are 15 and 24, one more than how far `k`
//! is from `w` and `h` from `k`; everywhere else the step is 0. `The` has the same steps, so steps
//! identify a word under every shift. The first 0 after a word's start gives the word's length.
//!
//! A *hump* is a capital after a small letter, as in camelCase. A hump starts a new word.

use fearless_simd::{i8x32, mask8x32, prelude::*, u8x32};

use super::scan::list_bits;

/// The number of zeros that a text needs before it, and after its last whole block of 64 bytes.
pub const MARGIN: usize = 64;

// The marks of a letter are one byte. The three low bits say what stands before the letter: they
// hold one of the next four values, or 0. `CAPITAL` and `GLUED` are flags above those bits.

/// The letter follows a digit.
pub const AFTER_DIGIT: u8 = 1;
/// The letter follows a digit and then a space.
pub const AFTER_DIGIT_AND_SPACE: u8 = 2;
/// The letter follows a letter and then an apostrophe.
pub const AFTER_APOSTROPHE: u8 = 3;
/// The letter is a capital that follows a small letter.
pub const HUMP: u8 = 4;
/// The letter is a capital.
pub const CAPITAL: u8 = 8;
/// A digit or a hump follows the letter.
pub const GLUED: u8 = 16;

/// The words of a text. Offsets count from the start of the margin before the text.
#[derive(Default)]
pub struct Words {
    /// The step at each byte, which is 0 unless the byte carries on a word.
    pub steps: Vec<u8>,
    /// The marks of each byte, which mean something only if the byte is a letter.
    pub marks: Vec<u8>,
    /// Where words start: `count` offsets, then 0, then some offsets that mean nothing.
    pub starts: Vec<u32>,
    /// The number of words.
    pub count: usize,
    blocks: Vec<Block>,
}

/// What [`Words::before`] needs to know of 64 bytes of the text.
#[derive(Clone, Copy, Default)]
struct Block {
    /// The number of words that start before the block.
    earlier_words: u32,
    /// One bit for each byte of the block, which is set if a word starts there.
    starts: u64,
}

impl Words {
    /// The number of words that start before `offset`.
    #[inline(always)]
    pub fn before(&self, offset: usize) -> usize {
        let Block { earlier_words, starts } = self.blocks[offset / 64];
        (earlier_words + (starts & !(u64::MAX << (offset % 64))).count_ones()) as usize
    }

    /// The marks of the last letter of the word that has a letter at `offset`.
    #[inline(always)]
    pub fn last_marks(&self, offset: usize) -> u8 {
        self.marks[offset + self.steps[offset + 1..].iter().take_while(|&&step| step != 0).count()]
    }

    /// Finds the words of `text`, which must be whole blocks with a [`MARGIN`] on each side.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, text: &[u8]) {
        /// This many starts are written for each block even if it has fewer, to spare a branch.
        const EAGER: usize = 16;
        if self.steps.len() < text.len() {
            self.steps.resize(text.len(), 0);
            self.marks.resize(text.len(), 0);
            self.starts.resize(text.len() + EAGER, 0);
        }
        // A call in the loop, such as `push` may make, has the compiler take masks apart by the
        // byte.
        self.blocks.resize(text.len() / 64 - 1, Block::default());
        let mut count = 0;
        let all_starts = &mut self.starts[..];
        let steps = self.steps.as_chunks_mut::<64>().0;
        let marks = self.marks.as_chunks_mut::<64>().0;
        // Block 0 is the margin.
        let blocks = self.blocks[1..].iter_mut().zip(steps[1..].iter_mut().zip(&mut marks[1..]));
        for ((block, (block_steps, block_marks)), at) in blocks.zip((MARGIN..).step_by(64)) {
            let around = &text[at - 2..][..67];
            let mut starts = 0;
            for half in [0, 32] {
                let found = read_half_block(simd, &around[half..][..35]);
                found.steps.store_slice(&mut block_steps[half..][..32]);
                found.marks.store_slice(&mut block_marks[half..][..32]);
                starts |= found.starts.to_bitmask() << half;
            }
            *block = Block { earlier_words: count as u32, starts };
            count += list_bits::<EAGER>(starts, at, &mut all_starts[count..]);
        }
        self.count = count;
        self.starts[count] = 0;
    }
}

/// Which of `bytes` are among the `len` values from `first` on. The range is moved to the bottom of
/// the signed numbers, where one comparison finds it.
#[inline(always)]
fn within<S: Simd>(bytes: u8x32<S>, first: u8, len: i8) -> mask8x32<S> {
    (bytes + 0x80_u8.wrapping_sub(first)).bitcast::<i8x32<S>>().simd_lt(i8::MIN + len)
}

/// `value` where `mask` is set, and 0 elsewhere.
#[inline(always)]
fn where_set<S: Simd>(mask: mask8x32<S>, value: u8) -> u8x32<S> {
    mask.to_vector().bitcast::<u8x32<S>>() & value
}

/// The steps and the marks of 32 bytes, and which of the bytes start a word.
struct HalfBlock<S: Simd> {
    steps: u8x32<S>,
    marks: u8x32<S>,
    starts: mask8x32<S>,
}

/// Reads 32 bytes. `around` has two more bytes before them, and one more after them.
#[inline(always)]
fn read_half_block<S: Simd>(simd: S, around: &[u8]) -> HalfBlock<S> {
    let two_back = u8x32::from_slice(simd, &around[..32]);
    let previous = u8x32::from_slice(simd, &around[1..33]);
    let here = u8x32::from_slice(simd, &around[2..34]);
    let next = u8x32::from_slice(simd, &around[3..35]);
    let is_capital = within(here, b'A', 26);
    let is_letter = within(here | 0x20, b'a', 26);
    let is_hump = is_capital & within(previous, b'a', 26);
    let continues_word = is_letter & within(previous | 0x20, b'a', 26) & !is_hump;
    // If the distance wraps below zero, adding 26 makes it the lesser of the two.
    let distance = (here | 0x20) - (previous | 0x20);
    let steps = (distance.min(distance + 26) + 1) & where_set(continues_word, u8::MAX);
    let is_glued = within(next, b'0', 10) | (!is_capital & within(next, b'A', 26));
    let marks = where_set(within(previous, b'0', 10), AFTER_DIGIT)
        | where_set(previous.simd_eq(b' ') & within(two_back, b'0', 10), AFTER_DIGIT_AND_SPACE)
        | where_set(previous.simd_eq(b'\'') & within(two_back | 0x20, b'a', 26), AFTER_APOSTROPHE)
        | where_set(is_hump, HUMP)
        | where_set(is_capital, CAPITAL)
        | where_set(is_glued, GLUED);
    HalfBlock { steps, marks, starts: is_letter & !continues_word }
}
