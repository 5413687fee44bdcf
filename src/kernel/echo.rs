//! Whether a short message says something twice. Letter pairs count it twice, so that one name can
//! outvote the rest of a line.

use fearless_simd::{prelude::*, u8x32};

use super::backend::{Kernel, dispatch};
use crate::base::Message;

/// The longest message that is looked at, and how far apart the two may start.
pub const LONGEST_ECHO: usize = 40;
const DISTANCES: std::ops::Range<usize> = 4..24;
const SEEN: usize = 32 + DISTANCES.end;

/// `same` has a bit for each of the first 32 bytes that is a letter, and is there again `far` on.
#[inline(always)]
fn has_echo(len: usize, mut same: impl FnMut(usize) -> u32) -> bool {
    let inside = u64::MAX >> (64 - len);
    let threes = DISTANCES.fold(
        0,
        #[inline(always)]
        |threes, far| {
            let same = same(far) & (inside >> far) as u32;
            threes | same & same >> 1 & same >> 2
        },
    );
    threes != 0
}

impl Kernel {
    /// Keeps those of `messages`, each of 1 to [`LONGEST_ECHO`] bytes, in which three letters recur.
    pub(crate) fn keep_echoes(self, bytes: &[u8], messages: &mut Vec<Message>) {
        let padded = |message: &Message| -> [u8; SEEN] {
            std::array::from_fn(|i| bytes.get(message.start as usize + i).copied().unwrap_or(0))
        };
        let mut kept = 0;
        dispatch!(self, simd => for number in 0..messages.len() {
            let message = messages[number];
            let text = match bytes[message.start as usize..].first_chunk::<SEEN>() {
                Some(text) => text,
                None => &padded(&message),
            };
            let first = u8x32::from_slice(simd, &text[..32]);
            let letters = ((first | 0x20) - b'a').simd_lt(26).to_bitmask() as u32;
            let same = |far: usize| first.simd_eq(u8x32::from_slice(simd, &text[far..far + 32])).to_bitmask() as u32 & letters;
            (messages[kept], kept) = (message, kept + usize::from(has_echo(message.len(), same)));
        }, else for number in 0..messages.len() {
            let (message, text) = (messages[number], padded(&messages[number]));
            let same = |far: usize| (0..32).map(|i| u32::from(text[i].is_ascii_alphabetic() && text[i] == text[i + far]) << i).sum();
            (messages[kept], kept) = (message, kept + usize::from(has_echo(message.len(), same)));
        });
        messages.truncate(kept);
    }
}

#[test]
fn every_kernel_hears_the_same_echoes() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..3000).map(|_| *random.choice(b"abcdefA1 ").unwrap()).collect();
    let all: Vec<_> = (0..2960)
        .map(|start| Message::new(start..start + random.usize(1..=LONGEST_ECHO), 0))
        .collect();
    let kept = Vec::from_iter(Kernel::available().map(|kernel| {
        let mut messages = all.clone();
        kernel.keep_echoes(&bytes, &mut messages);
        messages
    }));
    assert!((100..1000).contains(&kept[0].len()) && kept.iter().all(|own| *own == kept[0]));
}
