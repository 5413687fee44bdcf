//! The kinds of byte in the *opening* of a message, which is its first 32 bytes.

use fearless_simd::{prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Message;
use crate::base::mask::places;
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
        let mut openings = Openings::default();
        let at_the_edge = dispatch!(self, simd => {
            let mut at_the_edge = 0;
            for place in places(wanted) {
                let message = messages[place];
                let start = message.start as usize;
                match bytes.get(start..start + LONGEST_OPENING).and_then(<[u8]>::first_chunk) {
                    Some(padded) => openings.add(simd, place, padded, message.len()),
                    None => at_the_edge |= 1 << place,
                }
            }
            at_the_edge
        }, else wanted);
        for place in places(at_the_edge) {
            openings.add_plainly(place, &bytes[messages[place].range()]);
        }
        openings
    }
}

impl Openings {
    /// Sets the bits at `place` for a message of `len` bytes. The `padded` bytes may go on past its
    /// end.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, place: usize, padded: &[u8; LONGEST_OPENING], len: usize) {
        let text = u8x32::from_slice(simd, padded);
        let inside = ((1_u64 << len.min(LONGEST_OPENING)) - 1) as u32;
        let letters = ((text | 0x20) - b'a').simd_lt(26).to_bitmask() as u32 & inside;
        let others = ((text - b'0').simd_lt(10) | text.simd_gt(0x7F)).to_bitmask() as u32 & inside;
        let leads = (text.simd_eq(b'0') | text.simd_eq(b'\\')).to_bitmask() as u32;
        let first_letter = letters & letters.wrapping_neg();
        let tabs = text.simd_eq(b'\t').to_bitmask() as u32 & inside;
        let spaces = text.simd_eq(b' ').to_bitmask() as u32 & inside;
        self.has_letter |= u32::from(letters != 0) << place;
        self.has_digit_or_foreign |= u32::from(others != 0) << place;
        self.may_be_hex |= u32::from(leads << 1 & first_letter != 0) << place;
        self.is_indented |= ((tabs | (spaces & spaces >> 1)) & 1) << place;
    }

    /// The plain version of [`Openings::add`].
    fn add_plainly(&mut self, place: usize, text: &[u8]) {
        let opening = &text[..text.len().min(LONGEST_OPENING)];
        let first_letter = opening.iter().position(u8::is_ascii_alphabetic);
        let has_other = opening.iter().any(|byte| byte.is_ascii_digit() || !byte.is_ascii());
        let may_be_hex = first_letter.is_some_and(|at| matches!(text[..at], [.., b'0' | b'\\']));
        self.has_letter |= u32::from(first_letter.is_some()) << place;
        self.has_digit_or_foreign |= u32::from(has_other) << place;
        self.may_be_hex |= u32::from(may_be_hex) << place;
        self.is_indented |= u32::from(is_indented(text)) << place;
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
