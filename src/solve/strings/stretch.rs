//! Growing a find into a *stretch*: the bytes around the find that one key turns into text.
//!
//! A stretch may hold several strings, with NULs or line ends between them. Its *gain* is how much
//! less its bytes cost as text under the key than they do if nothing is hidden. Each end is put
//! where the gain is greatest, so a string needs no NUL to show where it stops.

use std::ops::Range;

use super::costs::{Costs, END, is_end, is_printable};
use super::key::{ByteKey, Width};
use crate::base::Eighths;
use crate::tuning::strings::*;

/// A file's bytes, as they read under one key and width.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    costs: &'a Costs,
    bytes: &'a [u8],
    pub key: ByteKey,
    pub width: Width,
    /// The byte that follows each character, if the characters are wide.
    filler: u8,
}

/// A range of bytes that reads as text.
#[derive(Clone)]
pub struct Stretch<'a> {
    pub reading: Reading<'a>,
    pub bytes: Range<usize>,
    pub gain: Eighths,
    /// The place of a word that the user is looking for, if the stretch was grown from one.
    pub crib: Option<CribMatch>,
}

#[derive(Clone)]
pub struct CribMatch {
    pub bytes: Range<usize>,
    /// Whether the word has the capitals that the user gave it.
    pub is_as_typed: bool,
}

/// The best place so far for one end of a stretch.
struct Edge {
    /// The offset of the outermost character.
    at: usize,
    gain: Eighths,
}

impl<'a> Reading<'a> {
    /// The reading that has a character at offset `at`. There is none if the characters are wide,
    /// and the next byte is no filler under `key`.
    pub fn new(
        costs: &'a Costs,
        bytes: &'a [u8],
        key: ByteKey,
        width: Width,
        at: usize,
    ) -> Option<Self> {
        let filler = if width == Width::Wide { *bytes.get(at + 1)? } else { 0 };
        (filler == 0 || key.decrypt(filler) == 0).then_some(Self {
            costs,
            bytes,
            key,
            width,
            filler,
        })
    }

    /// The offset of the character before the one at `at`. Before the first byte, the offset wraps
    /// around to one that lies past the last byte.
    #[inline]
    fn before(&self, at: usize) -> usize {
        at.wrapping_sub(self.width.bytes())
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        at.wrapping_add(self.width.bytes())
    }

    /// The file's byte at `at`, or a NUL outside the file.
    #[inline]
    fn stored(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    /// The character at `at`, which is [`END`] between two strings. There is none if the bytes
    /// there cannot be text.
    #[inline]
    fn character(&self, at: usize) -> Option<u8> {
        let stored = *self.bytes.get(at)?;
        if self.width == Width::Wide && self.bytes.get(at + 1) != Some(&self.filler) {
            return None;
        }
        let character = self.key.decrypt(stored);
        if is_end(character) || (stored == 0 && !self.reads_better_with(character, at)) {
            return Some(END);
        }
        is_printable(character).then_some(character)
    }

    /// Whether the NUL at `at` is the `character` that the key has turned into a NUL. Otherwise it
    /// ends a string, and was left out of the cipher.
    fn reads_better_with(&self, character: u8, at: usize) -> bool {
        let before = self.key.decrypt(self.stored(self.before(at)));
        let after = self.key.decrypt(self.stored(self.after(at)));
        let cost = |between: u8| self.costs.pair(before, between) + self.costs.pair(between, after);
        // Text has `www`, but four NULs in a row are padding, whatever character they would be.
        let nuls = |step: fn(&Self, usize) -> usize| {
            let offsets = std::iter::successors(Some(step(self, at)), |&at| Some(step(self, at)));
            offsets.take(3).take_while(|&at| self.stored(at) == 0).count()
        };
        let is_padding = nuls(Self::before) + nuls(Self::after) >= 3;
        is_printable(character) && !is_padding && cost(character) < cost(END) + BARE_NUL
    }

    /// The cost of the byte at `at` if nothing is hidden there.
    #[inline]
    fn unhidden(&self, at: usize) -> Eighths {
        let before = self.before(at);
        self.costs.unhidden([
            self.stored(self.before(before)),
            self.stored(before),
            self.stored(at),
        ])
    }

    /// What an end of a stretch gains from the byte just outside it, which is at `at`.
    #[inline]
    fn terminator_gain(&self, at: usize) -> Eighths {
        let stored = self.stored(at);
        if stored == 0 || is_end(self.key.decrypt(stored)) { TERMINATED } else { 0 }
    }

    /// The best end for a stretch that has a character at `from`. `step` leads outwards, and `pair`
    /// gives the cost of an inner character beside an outer one. No end lies before `floor`.
    #[inline(always)]
    fn edge(
        &self,
        from: usize,
        floor: usize,
        step: impl Fn(usize) -> usize,
        pair: impl Fn(u8, u8) -> Eighths,
    ) -> Edge {
        let closing = |at: usize, last: u8| self.terminator_gain(step(at)) - pair(last, END);
        let mut inner = self.key.decrypt(self.stored(from));
        let mut best = Edge { at: from, gain: closing(from, inner) };
        let mut gain = 0;
        let mut at = step(from);
        while at >= floor
            && gain + HOPELESS > best.gain
            && at.abs_diff(best.at) <= LONGEST_DIP * self.width.bytes()
            && let Some(outer) = self.character(at)
        {
            gain += self.unhidden(at) - pair(inner, outer);
            gain -= if outer == END && inner != END { ANOTHER_STRING } else { 0 };
            let if_closed = gain + closing(at, outer);
            // A NUL is a string's outermost character only if the string's own NUL is under the key.
            let may_close = self.stored(at) != 0 || self.key.decrypt(self.stored(step(at))) == 0;
            if outer != END && may_close && if_closed > best.gain {
                best = Edge { at, gain: if_closed };
            }
            inner = outer;
            at = step(at);
        }
        best
    }

    /// The stretch around the characters of `seed`, which starts no earlier than `floor` unless the
    /// seed does.
    pub fn grow(self, seed: Range<usize>, floor: usize) -> Stretch<'a> {
        let pair = |before, after| self.costs.pair(before, after);
        let first = self.edge(seed.start, floor, |at| self.before(at), |a, b| pair(b, a));
        let last = self.edge(self.before(seed.end), 0, |at| self.after(at), pair);
        Stretch {
            reading: self,
            bytes: first.at..self.after(last.at),
            gain: first.gain + self.unhidden(seed.start) + last.gain,
            crib: None,
        }
    }

    /// The offsets of the characters in `range`.
    fn offsets(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        range.step_by(self.width.bytes())
    }

    /// The bytes that the file has for the characters in `range`, without any fillers.
    pub fn ciphertext(&self, range: Range<usize>) -> impl Iterator<Item = u8> {
        self.offsets(range).map(|at| self.stored(at))
    }

    /// The gain of the one string `text`, whose first character is at `start`.
    pub fn gain(&self, start: usize, text: &[u8]) -> Eighths {
        let unhidden = self.offsets(start..start + text.len() * self.width.bytes());
        let before = [END].iter().chain(text);
        let pairs = before.zip(text.iter().chain(&[END])).map(|(&a, &b)| self.costs.pair(a, b));
        unhidden.map(|at| self.unhidden(at)).sum::<Eighths>() - pairs.sum::<Eighths>()
    }
}

impl Stretch<'_> {
    /// The number of characters.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.reading.width.bytes()
    }

    /// The characters, with [`END`] between two strings.
    pub fn plaintext(&self) -> impl Iterator<Item = u8> {
        let reading = &self.reading;
        reading.offsets(self.bytes.clone()).map(move |at| match &self.crib {
            Some(crib) if crib.bytes.contains(&at) => reading.key.decrypt(reading.stored(at)),
            _ => reading.character(at).unwrap_or(END),
        })
    }

    /// The place and the text of each string in the stretch.
    pub fn strings(&self) -> Vec<(Range<usize>, Vec<u8>)> {
        let width = self.reading.width.bytes();
        let mut start = self.bytes.start;
        let with_place = |string: &[u8]| {
            let bytes = start..start + string.len() * width;
            start = bytes.end + width;
            (bytes, string.to_vec())
        };
        Vec::from_iter(self.plaintext()).split(|&byte| byte == END).map(with_place).collect()
    }

    /// Whether this stretch and `other` are two accounts of mostly the same bytes. Neighbours may
    /// share a few bytes without being rivals.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        let shared = self.bytes.start.max(other.bytes.start)..self.bytes.end.min(other.bytes.end);
        2 * shared.len() > self.bytes.len().min(other.bytes.len())
    }
}
