//! A change to a message's text, and how the bytes of the new text line up with those of the old.
//!
//! A shift over A to Z keeps every byte in its place. Other keys can turn a character into one of
//! another length. A format must know where that happened, in order to keep escapes and markup
//! between the same characters.

use std::ops::Range;

use crate::base::text::char_ranges;
use crate::recipe::Direction;

/// A stretch of a text whose new bytes do not stand one for one in the places of the old bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resize {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// A text before and after a key was applied.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    /// The stretches whose bytes have moved, in order. A shift over A to Z has none.
    pub resizes: &'a [Resize],
    pub direction: Direction,
}

/// Adds the resizes that lead from `old` to `new` within one `stretch` of the two texts.
///
/// If the stretch has as many characters as before, each character that changed its length is a
/// resize. Otherwise all between the common prefix and the common suffix is one resize.
pub fn align(old: &[u8], new: &[u8], stretch: Resize, resizes: &mut Vec<Resize>) {
    let before = &old[stretch.old.clone()];
    let after = &new[stretch.new.clone()];
    let are_utf8 = || str::from_utf8(before).is_ok() && str::from_utf8(after).is_ok();
    if before.len() == after.len() && (!have_characters_moved(before, after) || !are_utf8()) {
        return;
    }
    let mut add = |old: Range<usize>, new: Range<usize>| {
        resizes.push(Resize {
            old: stretch.old.start + old.start..stretch.old.start + old.end,
            new: stretch.new.start + new.start..stretch.new.start + new.end,
        });
    };
    if are_utf8() && char_ranges(before).count() == char_ranges(after).count() {
        for ((_, old), (_, new)) in char_ranges(before).zip(char_ranges(after)) {
            if old.len() != new.len() {
                add(old, new);
            }
        }
        return;
    }
    // Bytes outside ASCII are not counted as common, so that no character is cut in two.
    let is_common = |(a, b): &(&u8, &u8)| a == b && a.is_ascii();
    let prefix = before.iter().zip(after).take_while(is_common).count();
    let from_the_ends = before[prefix..].iter().rev().zip(after[prefix..].iter().rev());
    let suffix = from_the_ends.take_while(is_common).count();
    add(prefix..before.len() - suffix, prefix..after.len() - suffix);
}

/// Whether a character starts at some offset in one of two equally long texts, but not in the
/// other.
#[inline]
fn have_characters_moved(before: &[u8], after: &[u8]) -> bool {
    let starts_character = |byte: u8| byte & 0xC0 != 0x80;
    let differ = |(&a, &b): (&u8, &u8)| starts_character(a) != starts_character(b);
    before.iter().zip(after).fold(false, |found, pair| found | differ(pair))
}
