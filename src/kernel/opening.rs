//! The kinds of byte in the *opening* of a message, which is its first 32 bytes.

use fearless_simd::{prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Message;
use crate::base::mask::{MASK_BITS, mask_where, places};
use crate::base::text::is_indented;

/// The most bytes of an opening.
pub const LONGEST_OPENING: usize = 32;

/// What the openings of up to 32 messages show. Each mask has one bit for each message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Openings {
    /// The opening has a letter of A to Z.
    pub has_letter: u32,
    /// The opening has a digit, or a byte beyond ASCII.
    pub has_digit_or_foreign: u32,
    /// The first letter follows a zero or a backslash, as the `x` of a hex number does.
    pub may_be_hex: u32,
    /// The message opens with a tab or two spaces.
    pub is_indented: u32,
}

impl Kernel {
    /// Tests the openings of the `wanted` ones of `messages`, which lie in `bytes`. The bits of the
    /// other messages are clear.
    pub(crate) fn openings(self, bytes: &[u8], messages: &[Message], wanted: u32) -> Openings {
        dispatch!(self, simd => {
            let mut kinds = ByteKinds::default();
            let mut at_the_edge = 0;
            for place in places(wanted) {
                let message = messages[place];
                match bytes[message.start as usize..].first_chunk() {
                    Some(padded) => kinds.set(simd, place, padded, message.len()),
                    None => at_the_edge |= 1 << place,
                }
            }
            kinds.openings().add_plainly(bytes, messages, at_the_edge)
        }, else Openings::default().add_plainly(bytes, messages, wanted))
    }
}

/// The kinds of byte in the openings of up to 32 messages. Each entry is for one message, and has one
/// bit for each byte. With one array for each kind, vector code tests all the messages at once.
#[derive(Default)]
struct ByteKinds {
    /// The bytes that belong to the message.
    inside: [u32; MASK_BITS],
    letters: [u32; MASK_BITS],
    digits_or_foreign: [u32; MASK_BITS],
    zeros_or_backslashes: [u32; MASK_BITS],
    /// The first two bytes themselves, with the first as the low byte.
    first_two: [u16; MASK_BITS],
}

impl ByteKinds {
    /// Enters the message of `len` bytes at `place`. The `padded` bytes may go on past its end.
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, place: usize, padded: &[u8; LONGEST_OPENING], len: usize) {
        let text = u8x32::from_slice(simd, padded);
        self.inside[place] = ((1_u64 << len.min(LONGEST_OPENING)) - 1) as u32;
        self.letters[place] = ((text | 0x20) - b'a').simd_lt(26).to_bitmask() as u32;
        self.digits_or_foreign[place] =
            ((text - b'0').simd_lt(10) | text.simd_gt(0x7F)).to_bitmask() as u32;
        self.zeros_or_backslashes[place] =
            (text.simd_eq(b'0') | text.simd_eq(b'\\')).to_bitmask() as u32;
        self.first_two[place] = u16::from_le_bytes([padded[0], padded[1]]);
    }

    #[inline(always)]
    fn openings(&self) -> Openings {
        let letters = |place: usize| self.letters[place] & self.inside[place];
        let first_letter = |place: usize| letters(place) & letters(place).wrapping_neg();
        let opens_with_tab =
            |place: usize| (self.first_two[place] as u8 == b'\t') & (self.inside[place] != 0);
        let opens_with_spaces = |place: usize| {
            (self.first_two[place] == u16::from_le_bytes(*b"  ")) & (self.inside[place] > 1)
        };
        Openings {
            has_letter: mask_where(|place| letters(place) != 0),
            has_digit_or_foreign: mask_where(|place| {
                self.digits_or_foreign[place] & self.inside[place] != 0
            }),
            may_be_hex: mask_where(|place| {
                self.zeros_or_backslashes[place] << 1 & first_letter(place) != 0
            }),
            is_indented: mask_where(|place| opens_with_tab(place) | opens_with_spaces(place)),
        }
    }
}

impl Openings {
    /// Adds the `wanted` ones of `messages`, which lie in `bytes`, without vectors.
    #[inline]
    fn add_plainly(mut self, bytes: &[u8], messages: &[Message], wanted: u32) -> Self {
        for place in places(wanted) {
            let text = &bytes[messages[place].range()];
            let opening = &text[..text.len().min(LONGEST_OPENING)];
            let first_letter = opening.iter().position(u8::is_ascii_alphabetic);
            let has_other = opening.iter().any(|byte| byte.is_ascii_digit() || !byte.is_ascii());
            let may_be_hex =
                first_letter.is_some_and(|at| matches!(text[..at], [.., b'0' | b'\\']));
            self.has_letter |= u32::from(first_letter.is_some()) << place;
            self.has_digit_or_foreign |= u32::from(has_other) << place;
            self.may_be_hex |= u32::from(may_be_hex) << place;
            self.is_indented |= u32::from(is_indented(text)) << place;
        }
        self
    }
}

#[test]
fn every_kernel_finds_the_same_openings() {
    let mut random = fastrand::Rng::with_seed(1);
    let byte = |_| if random.u8(..4) == 0 { random.u8(..) } else { b"\t  0\\;"[random.usize(..6)] };
    let bytes: Vec<u8> = (0..3200).map(byte).collect();
    let message = |start: usize| Message::new(start..bytes.len().min(start + start % 41), 0);
    let messages: Vec<_> = (0..bytes.len()).map(message).collect();
    for group in messages.chunks(32) {
        let wanted = random.u32(..);
        let expected = Kernel::Table.openings(&bytes, group, wanted);
        for kernel in Kernel::available() {
            assert_eq!(kernel.openings(&bytes, group, wanted), expected, "{kernel}");
        }
    }
}
