//! Searches that memchr would restart for every short message: line ends, the ends of JSON strings,
//! and bytes that JSON must escape.

use fearless_simd::{i8x32, prelude::*, u8x32, u8x64};

use super::backend::{Kernel, dispatch, prefetch};

use crate::base::{Buffer, terminal, terminal::ESC};

/// The number of bytes that are searched between two appends to the list of line ends.
const SECTION: usize = 2048;
/// This many line ends are written for each 64 bytes even if there are fewer, to spare a branch.
const EAGER: usize = 4;

/// What else a search for line ends has come across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seen {
    pub carriage_return: bool,
    /// Whether a terminal escape sequence, such as a colour code, starts anywhere.
    pub escape: bool,
    pub beyond_ascii: bool,
}

impl Kernel {
    /// Appends the offset of the last byte of every LF, CRLF and lone CR to `ends`.
    pub fn line_ends(self, bytes: &[u8], ends: &mut Vec<u32>) -> Seen {
        dispatch!(
            self, simd => line_ends(simd, bytes, ends),
            else plain_line_ends(bytes, 0, ends, Seen::default())
        )
    }

    /// The offset of the first of `bytes` that is at least `least` and at most `most`.
    pub fn find_between(self, least: u8, most: u8, bytes: &[u8]) -> Option<usize> {
        let is_between = |byte: &u8| byte.wrapping_sub(least) <= most - least;
        let skipped = dispatch!(self, simd => {
            let mut skipped = 0;
            while let Some(block) = bytes[skipped..].first_chunk::<64>()
                && (u8x64::from_slice(simd, block) - least).simd_gt(most - least).all_true()
            {
                skipped += 64;
            }
            skipped
        }, else 0);
        bytes[skipped..].iter().position(is_between).map(|at| skipped + at)
    }

    /// Appends the first `len` of `bytes` to `out`, but stops at a control character, quote,
    /// backslash or byte outside ASCII. Returns the number of bytes that were appended.
    #[inline]
    pub fn copy_until_escape(self, bytes: &[u8], len: usize, out: &mut Buffer) -> usize {
        let room = out.room(len);
        let taken = dispatch!(
            self, simd => copy_until_escape(simd, bytes, len, room),
            else plain_copy_until_escape(&bytes[..len], room)
        );
        out.advance(taken);
        taken
    }
}

/// Appends the line ends from offset `from` on to `ends`. Returns `seen` with what else is found
/// there.
fn plain_line_ends(bytes: &[u8], from: usize, ends: &mut Vec<u32>, mut seen: Seen) -> Seen {
    seen.escape |= terminal::starts_in(bytes, from..bytes.len());
    seen.beyond_ascii |= !bytes[from..].is_ascii();
    for at in memchr::memchr2_iter(b'\n', b'\r', &bytes[from..]).map(|at| from + at) {
        seen.carriage_return |= bytes[at] == b'\r';
        if !bytes[at..].starts_with(b"\r\n") {
            ends.push(at as u32);
        }
    }
    seen
}

#[inline(always)]
fn line_ends<S: Simd>(simd: S, bytes: &[u8], ends: &mut Vec<u32>) -> Seen {
    let mut seen = Seen::default();
    let mut found = [0; SECTION + 64];
    let blocks_end = bytes.len() / 64 * 64;
    for (section, start) in bytes[..blocks_end].chunks(SECTION).zip((0..).step_by(SECTION)) {
        let mut count = 0;
        // The high bit of this union shows whether the section has a byte outside ASCII.
        let mut union = u8x64::splat(simd, 0);
        for (block, at) in section.chunks_exact(64).zip((start..).step_by(64)) {
            // The processor's own prefetching stops at the edge of each page, and this search is
            // the first to touch a mapped file.
            prefetch(block.as_ptr().wrapping_add(4096));
            let block = u8x64::from_slice(simd, block);
            let mut mask = block.simd_eq(b'\n').to_bitmask();
            union |= block;
            let returns = block.simd_eq(b'\r');
            let escapes = block.simd_eq(ESC);
            if (returns | escapes).any_true() {
                seen.carriage_return |= returns.any_true();
                seen.escape |= escapes.any_true();
                let next_is_lf = mask >> 1 | u64::from(bytes.get(at + 64) == Some(&b'\n')) << 63;
                mask |= returns.to_bitmask() & !next_is_lf;
            }
            count += list_bits::<EAGER>(mask, at, &mut found[count..]);
        }
        ends.extend_from_slice(&found[..count]);
        if union.simd_gt(0x7F).any_true() {
            seen.beyond_ascii = true;
            // An escape sequence may also start with a control code outside ASCII.
            seen.escape |= terminal::starts_in(bytes, start..start + section.len());
        }
    }
    plain_line_ends(bytes, blocks_end, ends, seen)
}

/// The offset of the first quote, backslash or control character from `from` on, or the length of
/// `bytes`. A byte outside ASCII counts too if the search `wants_ascii`.
pub fn find_in_string(bytes: &[u8], from: usize, wants_ascii: bool) -> usize {
    let stops = |&byte: &u8| matches!(byte, ..b' ' | b'"' | b'\\') || (wants_ascii && byte >= 0x80);
    bytes[from..].iter().position(stops).map_or(bytes.len(), |len| from + len)
}

/// The vector version of [`find_in_string`].
#[inline(always)]
pub fn find_in_string_with<S: Simd>(
    simd: S,
    bytes: &[u8],
    mut from: usize,
    wants_ascii: bool,
) -> usize {
    while let Some(block) = bytes[from..].first_chunk() {
        let block = u8x32::load_array_ref(simd, block);
        // As signed numbers, the bytes outside ASCII are under any control character too.
        let low = if wants_ascii {
            block.bitcast::<i8x32<S>>().simd_lt(0x20)
        } else {
            block.simd_lt(0x20)
        };
        let stops = (block.simd_eq(b'"') | block.simd_eq(b'\\') | low).to_bitmask();
        if stops != 0 {
            return from + stops.trailing_zeros() as usize;
        }
        from += 32;
    }
    find_in_string(bytes, from, wants_ascii)
}

/// Runs `$body`, compiled for the instruction set of `$kernel`, with `$search` bound to that
/// kernel's version of [`find_in_string`].
macro_rules! with_string_search {
    ($kernel:expr, $search:ident => $body:expr) => {
        $crate::kernel::dispatch!($kernel, simd => {
            // A closure may have an attribute as an argument, but not as the value of a `let`.
            let $search = std::convert::identity(
                #[inline(always)]
                |bytes: &[u8], from: usize, wants_ascii: bool| {
                    $crate::kernel::find_in_string_with(simd, bytes, from, wants_ascii)
                },
            );
            $body
        }, else {
            let $search = $crate::kernel::find_in_string;
            $body
        })
    };
}
pub(crate) use with_string_search;

fn plain_copy_until_escape(bytes: &[u8], out: &mut [u8]) -> usize {
    let is_plain = |byte: &&u8| matches!(byte, 0x20..0x7F) && !matches!(byte, b'"' | b'\\');
    let len = bytes.iter().take_while(is_plain).count();
    out[..len].copy_from_slice(&bytes[..len]);
    len
}

/// Copies whole blocks to `out`, and returns the number of bytes to keep: those before the first
/// byte that needs escaping, and at most `len`.
#[inline(always)]
fn copy_until_escape<S: Simd>(simd: S, bytes: &[u8], len: usize, out: &mut [u8]) -> usize {
    let mut at = 0;
    while let Some(block) = bytes[at..].first_chunk::<64>() {
        let mut stops = 0;
        for half in [0, 32] {
            let half_block = u8x32::from_slice(simd, &block[half..half + 32]);
            half_block.store_slice(&mut out[at + half..at + half + 32]);
            // As signed numbers plus one, DEL and the bytes outside ASCII are negative or zero.
            let signed: i8x32<S> = half_block.bitcast();
            let special = (signed + 1).simd_lt(0x21) | signed.simd_eq(0x22) | signed.simd_eq(0x5C);
            stops |= special.to_bitmask() << half;
        }
        let taken = (stops.trailing_zeros() as usize).min(len - at);
        at += taken;
        if taken < 64 {
            return at;
        }
    }
    at + plain_copy_until_escape(&bytes[at..len], &mut out[at..])
}

/// Writes `at` plus the position of each set bit of `mask` to `places`, and returns the number of
/// set bits. To spare a branch, `EAGER` places are written at a time, so `places` needs room for
/// some that mean nothing.
#[inline(always)]
pub(super) fn list_bits<const EAGER: usize>(mut mask: u64, at: usize, places: &mut [u32]) -> usize {
    let count = mask.count_ones() as usize;
    let mut slot = 0;
    loop {
        for place in &mut places[slot..slot + EAGER] {
            *place = at as u32 + mask.trailing_zeros();
            mask &= mask.wrapping_sub(1);
        }
        slot += EAGER;
        if mask == 0 {
            return count;
        }
    }
}
