//! Looking up the characters of one *page* of 128 code points: ASCII, or a run of two-byte
//! characters such as the Cyrillic of U+0400 to U+047F.
//!
//! `ж`, U+0436, is the *lead* byte `D0` and the *tail* byte `B6`. The leads of its page are `D0`
//! and `D1`. A character's *code* is its place on the page, which is the last bit of its lead and
//! the last six bits of its tail: `0x36`. The lanes of both bytes work that code out with the help
//! of their neighbour, and look the code up with eight 16-byte shuffles. To rotate a character,
//! each lane then writes its half of the new code. To make a symbol, the lead's lane is squeezed
//! out.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::{Buffer, text};

/// The most bytes of a text that are worked on at a time. They are copied between zeros, so that
/// even the first and the last byte have neighbours to load.
const PORTION: usize = 448;

/// What each character of a page becomes.
#[derive(Clone)]
pub struct CodePage {
    /// The first code point, a multiple of 128 under U+0800.
    pub first: u32,
    /// The entry for each code: a new code under 128 for [`Kernel::rotate_page`], or a symbol for
    /// [`Kernel::symbols`].
    pub map: [u8; 128],
}

impl CodePage {
    /// The page that holds all of `chars`, or `None` if no page does. `entry` gives the map's entry
    /// for each of the page's 128 characters.
    pub fn of(mut chars: impl Iterator<Item = char>, entry: impl Fn(char) -> u8) -> Option<Self> {
        let first = u32::from(chars.next()?) & !127;
        let character = |code: usize| char::from_u32(first + code as u32).unwrap_or_default();
        (first < 0x800 && chars.all(|c| u32::from(c) & !127 == first))
            .then(|| Self { first, map: std::array::from_fn(|code| entry(character(code))) })
    }

    /// The lead byte of the codes under 64. The lead of the other codes is one more.
    fn lead(&self) -> u8 {
        0xC0 | (self.first >> 6) as u8
    }

    /// The entry of the two-byte character that `bytes` start with, if it is on this page.
    fn entry(&self, bytes: &[u8]) -> Option<u8> {
        let (c, _) = text::first_char(bytes).filter(|&(_, len)| len == 2)?;
        self.map.get(u32::from(c).wrapping_sub(self.first) as usize).copied()
    }
}

impl Kernel {
    /// Appends `text` to `out`, with each character of a two-byte `page` replaced by the character
    /// whose code the page's map gives.
    pub fn rotate_page(self, page: &CodePage, text: &[u8], out: &mut Buffer) {
        dispatch!(self, simd => each_vector(simd, text, out, #[inline(always)] |around, _, out| {
            let Characters { leads, tails, entries } = two_byte_characters(simd, page, around);
            // A true lane of a mask is -1, so taking it off adds one to the lead.
            let lead = u8x32::splat(simd, page.lead())
                - entries.simd_gt(63).to_vector().bitcast::<u8x32<_>>();
            leads.select(lead, tails.select(entries & 63 | 0x80, around.here)).store_slice(out);
            0
        }), else {
            let encode = |code: u8| [page.lead() + (code >> 6), code & 63 | 0x80];
            let mut at = 0;
            while at < text.len() {
                let rotated = page.entry(&text[at..]).map(encode);
                let bytes = rotated.as_ref().map_or(&text[at..=at], |rotated| rotated);
                out.push(bytes);
                at += bytes.len();
            }
        })
    }

    /// Appends the symbols of `text` to `out`. A character of `page` becomes its entry in the map.
    /// Any other byte becomes `gap` if the byte is ASCII, and `gap + 1` if it is not.
    pub fn symbols(self, page: &CodePage, gap: u8, text: &[u8], out: &mut Buffer) {
        dispatch!(self, simd => each_vector(simd, text, out, #[inline(always)] |around, len, out| {
            let is_ascii = around.here.simd_lt(0x80);
            let foreign = u8x32::splat(simd, gap + 1);
            if page.first == 0 {
                is_ascii.select(look_up(&page.map, around.here), foreign).store_slice(out);
                return 0;
            }
            let Characters { leads, tails, entries } = two_byte_characters(simd, page, around);
            let others = is_ascii.select(u8x32::splat(simd, gap), foreign);
            tails.select(entries, others).compress(!leads).store_slice(out);
            (leads.to_bitmask() & !(u64::MAX << len)).count_ones() as usize
        }), else {
            let mut at = 0;
            while let Some(&byte) = text.get(at) {
                let two_byte = page.entry(&text[at..]);
                let other = gap + u8::from(!byte.is_ascii());
                let ascii = page.map.get(usize::from(byte)).copied().filter(|_| page.first == 0);
                out.push(&[two_byte.or(ascii).unwrap_or(other)]);
                at += 1 + usize::from(two_byte.is_some());
            }
        })
    }
}

/// 32 bytes of a text, and in the same lanes the byte before each and the byte after each.
#[derive(Clone, Copy)]
struct Around<S: Simd> {
    before: u8x32<S>,
    here: u8x32<S>,
    after: u8x32<S>,
}

/// Calls `work` for each 32 bytes of `text`, and appends what `work` writes to `out`.
///
/// `work` gets the bytes, the number of lanes that lie inside the text, and 32 bytes of room to
/// write in. It returns how many of those lanes it has squeezed out.
#[inline(always)]
fn each_vector<S: Simd>(
    simd: S,
    mut text: &[u8],
    out: &mut Buffer,
    mut work: impl FnMut(Around<S>, usize, &mut [u8]) -> usize,
) {
    let mut padded = [0; PORTION + 64];
    while !text.is_empty() {
        let (portion, rest) = text.split_at(text::safe_cut(text, text.len().min(PORTION)));
        text = rest;
        padded[1..=portion.len()].copy_from_slice(portion);
        padded[portion.len() + 1] = 0;
        let room = out.room(portion.len());
        let mut written = 0;
        for at in (0..portion.len()).step_by(32) {
            let load = |offset: usize| u8x32::from_slice(simd, &padded[at + offset..][..32]);
            let len = (portion.len() - at).min(32);
            let around = Around { before: load(0), here: load(1), after: load(2) };
            written += len - work(around, len, &mut room[written..][..32]);
        }
        out.advance(written);
    }
}

/// The two-byte characters of a page among 32 bytes.
struct Characters<S: Simd> {
    leads: mask8x32<S>,
    tails: mask8x32<S>,
    /// A character's entry in the map, in the lanes of both its bytes. Other lanes mean nothing.
    entries: u8x32<S>,
}

#[inline(always)]
fn two_byte_characters<S: Simd>(simd: S, page: &CodePage, around: Around<S>) -> Characters<S> {
    let Around { before, here, after } = around;
    let lead = u8x32::splat(simd, page.lead());
    let leads = (here & 0xFE).simd_eq(lead) & (after & 0xC0).simd_eq(0x80);
    let tails = (before & 0xFE).simd_eq(lead) & (here & 0xC0).simd_eq(0x80);
    let is_high = leads.select(here, before).simd_eq(lead | 1).to_vector().bitcast::<u8x32<S>>();
    let codes = is_high & 64 | leads.select(after, here) & 63;
    Characters { leads, tails, entries: look_up(&page.map, codes) }
}

/// The entry of `map` for each code under 128.
#[inline(always)]
fn look_up<S: Simd>(map: &[u8; 128], codes: u8x32<S>) -> u8x32<S> {
    let simd = codes.simd;
    let low = codes & 15;
    let high = codes & 0x70;
    let mut entries = u8x32::splat(simd, 0);
    // A shuffle reaches only 16 entries. Each lane keeps the shuffle that its high bits choose.
    for (sixteen, first) in map.as_chunks::<16>().0.iter().zip((0..128u8).step_by(16)) {
        let sixteen = u8x32::block_splat(u8x16::from_slice(simd, sixteen));
        entries |= sixteen.swizzle_dyn_within_blocks(low)
            & high.simd_eq(first).to_vector().bitcast::<u8x32<S>>();
    }
    entries
}
