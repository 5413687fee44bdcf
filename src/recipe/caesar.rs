//! Caesar's cipher: one alphabet's rotation, with what becomes of digits.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::{Alphabet, Buffer, text};
use crate::kernel::{ByteMap, CodePage, Kernel, Ring, translate};
use crate::options::{Case, Digits};

/// All that is needed to encrypt or decrypt one message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Whether it only sums up a plan, which lies in a table beside the verdicts.
    pub is_planned: bool,
    /// Which of the run's alphabets.
    pub family: u8,
    /// How far it moves a symbol.
    pub shift: u8,
}

impl Key {
    /// A key of Caesar's cipher.
    pub fn caesar(family: u8, shift: u8) -> Self {
        Self { is_planned: false, family, shift }
    }

    /// Whether it is Caesar's over the first alphabet, as nearly all keys of most runs are.
    #[inline]
    pub fn is_usual(self) -> bool {
        !self.is_planned & (self.family == 0)
    }
}

/// Whether a key is being applied or taken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// What a cipher is set up for.
#[derive(Clone, Copy)]
pub struct Spec {
    pub digits: Digits,
    pub case: Case,
    pub direction: Direction,
    pub kernel: Kernel,
}

pub struct Caesar {
    alphabet: Alphabet,
    spec: Spec,
    /// The steps forward that apply each shift. Given steps, it gives the shift back.
    steps: [u8; 256],
    /// Set if the vector kernels can do the whole job.
    ring: Option<Ring>,
    /// By the number of steps forward. Only the ASCII half differs from the identity.
    tables: OnceLock<Vec<ByteMap>>,
    /// By the number of steps, if all that changes is on one page of two-byte characters.
    pages: OnceLock<Option<Vec<CodePage>>>,
}

impl Caesar {
    /// Appends `range` of `bytes` under `shift`, one character for each. It may read past the range.
    pub fn apply(&self, shift: u8, bytes: &[u8], range: Range<usize>, out: &mut Buffer) {
        let len = range.len();
        self.apply_each::<false>(bytes, std::iter::once((range, shift)), len, out);
    }

    pub fn new(alphabet: &Alphabet, spec: Spec) -> Self {
        let (symbols, len, upper) = (alphabet.symbols(), alphabet.len(), spec.case == Case::Upper);
        let is_ring = alphabet.is_ascii()
            && symbols.windows(2).all(|pair| u32::from(pair[0]) + 1 == u32::from(pair[1]))
            && (spec.digits == Digits::Keep && (!upper || alphabet.is_latin()));
        let (first, cased) = (symbols[0] as u8, alphabet.keeps_case());
        let ring = is_ring.then_some(Ring { first, len: len as u8, cased, upper });
        let steps = std::array::from_fn(|shift| match spec.direction {
            Direction::Decrypt if (1..len).contains(&shift) => (len - shift) as u8,
            _ => shift as u8,
        });
        let (tables, pages) = Default::default();
        Self { alphabet: alphabet.clone(), spec, steps, ring, tables, pages }
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// `c` with `shift` applied.
    pub fn apply_to(&self, shift: u8, c: char) -> char {
        self.turn(c, self.steps[usize::from(shift)])
    }

    fn turn(&self, c: char, steps: u8) -> char {
        let Spec { digits, case, direction, .. } = self.spec;
        if let Some(digit) = c.to_digit(10).filter(|_| digits != Digits::Keep) {
            let key = if digits == Digits::Rot5 { 5 } else { self.steps[usize::from(steps)] % 10 };
            let forward = if direction == Direction::Encrypt { key } else { 10 - key };
            return char::from(b'0' + (digit as u8 + forward) % 10);
        }
        let turned = self.alphabet.turn(c, steps.into(), case == Case::Upper);
        if case == Case::Upper { turned.to_ascii_uppercase() } else { turned }
    }

    fn tables(&self) -> &[ByteMap] {
        let entry =
            |byte: u8, steps| if byte < 0x80 { self.turn(byte.into(), steps) as u8 } else { byte };
        let table = |steps| std::array::from_fn(|byte| entry(byte as u8, steps));
        self.tables.get_or_init(|| (0..self.alphabet.len() as u8).map(table).collect())
    }

    fn pages(&self) -> Option<&[CodePage]> {
        let (all, len) = (|| self.alphabet.characters(), self.alphabet.len() as u8);
        let keeps_ascii = self.spec.digits == Digits::Keep && self.spec.case != Case::Upper;
        let page = |steps| {
            CodePage::of(all(), |c| self.turn(c, steps) as u8 & 127).filter(|_| keeps_ascii)
        };
        self.pages.get_or_init(|| (0..len).map(page).collect()).as_deref()
    }

    /// Appends ranges of `bytes`, each with its own shift applied and, if `NEWLINE`, a line feed
    /// after it. `total` is at least the length of all that, before the shift.
    #[inline]
    pub fn apply_each<const NEWLINE: bool>(
        &self,
        bytes: &[u8],
        pieces: impl Iterator<Item = (Range<usize>, u8)>,
        total: usize,
        out: &mut Buffer,
    ) {
        let pieces = pieces.map(|(range, shift)| (range, self.steps[usize::from(shift)]));
        if let Some(ring) = self.ring {
            let tables =
                if matches!(self.spec.kernel, Kernel::Table) { self.tables() } else { &[] };
            return self.spec.kernel.rotate::<NEWLINE>((ring, tables), bytes, pieces, total, out);
        }
        let is_ascii = self.alphabet.is_ascii();
        for (range, steps) in pieces {
            if is_ascii {
                translate(&self.tables()[usize::from(steps)], &bytes[range], out);
            } else if let Some(pages) = self.pages() {
                self.spec.kernel.rotate_page(&pages[usize::from(steps)], &bytes[range], out);
            } else {
                self.turn_chars(steps, &bytes[range], out);
            }
            out.push(&b"\n"[..usize::from(NEWLINE)]);
        }
    }

    /// The path for all other alphabets, where a symbol's length may change.
    fn turn_chars(&self, steps: u8, bytes: &[u8], out: &mut Buffer) {
        let mut at = 0;
        while at < bytes.len() {
            let stop = bytes.len().min(at + 1024);
            let room = out.room(4 * (stop - at));
            let mut written = 0;
            while at < stop {
                if let Some((c, len)) = text::first_char(&bytes[at..]) {
                    written += self.turn(c, steps).encode_utf8(&mut room[written..]).len();
                    at += len;
                } else {
                    room[written] = bytes[at];
                    (written, at) = (written + 1, at + 1);
                }
            }
            out.advance(written);
        }
    }
}
