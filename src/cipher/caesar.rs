//! Caesar's cipher: one alphabet's rotation, with what becomes of digits.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::{Alphabet, Buffer, text};
use crate::kernel::{Kernel, Page, Ring, Table, translate};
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

    /// A number that no other key has.
    #[inline]
    pub fn number(self) -> u32 {
        u32::from_le_bytes([self.is_planned.into(), self.family, self.shift, 0])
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
#[derive(Clone)]
pub struct Spec {
    pub alphabet: Alphabet,
    pub digits: Digits,
    pub case: Case,
    pub direction: Direction,
    pub kernel: Kernel,
}

pub struct Caesar {
    alphabet: Alphabet,
    digits: Digits,
    upper: bool,
    direction: Direction,
    kernel: Kernel,
    /// The steps forward that apply each shift. Given steps, it gives the shift back.
    steps: [u8; 256],
    /// Set if the vector kernels can do the whole job.
    ring: Option<Ring>,
    /// By the number of steps forward. Only the ASCII half differs from the identity.
    tables: OnceLock<Vec<Table>>,
    /// By the number of steps, if all that changes is on one page of two-byte characters.
    pages: OnceLock<Option<Vec<Page>>>,
}

impl Caesar {
    /// Appends `range` of `bytes` under `shift`, one character for each. It may read past the range.
    pub fn apply(&self, shift: u8, bytes: &[u8], range: Range<usize>, out: &mut Buffer) {
        let len = range.len();
        self.apply_each::<false>(bytes, std::iter::once((range, shift)), len, out);
    }

    pub fn new(Spec { alphabet, digits, case, direction, kernel }: Spec) -> Self {
        let upper = case == Case::Upper;
        let symbols = alphabet.symbols();
        let consecutive = alphabet.is_ascii()
            && symbols.windows(2).all(|pair| u32::from(pair[0]) + 1 == u32::from(pair[1]));
        let ring =
            (consecutive && digits == Digits::Keep && (!upper || alphabet.is_latin())).then(|| {
                Ring {
                    first: symbols[0] as u8,
                    len: symbols.len() as u8,
                    cased: alphabet.keeps_case(),
                    upper,
                }
            });
        let len = symbols.len();
        let steps = std::array::from_fn(|shift| match direction {
            Direction::Decrypt if (1..len).contains(&shift) => (len - shift) as u8,
            _ => shift as u8,
        });
        Self {
            alphabet,
            digits,
            upper,
            direction,
            kernel,
            steps,
            ring,
            tables: OnceLock::new(),
            pages: OnceLock::new(),
        }
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// `c` with `shift` applied.
    pub fn apply_to(&self, shift: u8, c: char) -> char {
        self.turn(c, self.steps[usize::from(shift)])
    }

    fn turn(&self, c: char, steps: u8) -> char {
        if let Some(digit) = c.to_digit(10).filter(|_| self.digits != Digits::Keep) {
            let key =
                if self.digits == Digits::Rot5 { 5 } else { self.steps[usize::from(steps)] % 10 };
            let forward = if self.direction == Direction::Encrypt { key } else { 10 - key };
            return char::from(b'0' + (digit as u8 + forward) % 10);
        }
        let turned = self.alphabet.turn(c, steps.into(), self.upper);
        if self.upper { turned.to_ascii_uppercase() } else { turned }
    }

    fn tables(&self) -> &[Table] {
        self.tables.get_or_init(|| {
            let entry = |byte: u8, steps| match byte {
                0..0x80 => self.turn(byte.into(), steps) as u8,
                _ => byte,
            };
            (0..self.alphabet.len() as u8)
                .map(|steps| std::array::from_fn(|byte| entry(byte as u8, steps)))
                .collect()
        })
    }

    fn pages(&self) -> Option<&[Page]> {
        let page =
            |steps| Page::of(self.alphabet.characters(), |c| self.turn(c, steps) as u8 & 127);
        let keeps_ascii = self.digits == Digits::Keep && !self.upper;
        let all = || {
            (0..self.alphabet.len() as u8)
                .map(|steps| page(steps).filter(|_| keeps_ascii))
                .collect()
        };
        self.pages.get_or_init(all).as_deref()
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
            let tables = if matches!(self.kernel, Kernel::Table) { self.tables() } else { &[] };
            return self.kernel.rotate::<NEWLINE>((ring, tables), bytes, pieces, total, out);
        }
        let is_ascii = self.alphabet.is_ascii();
        for (range, steps) in pieces {
            if is_ascii {
                translate(&self.tables()[usize::from(steps)], &bytes[range], out);
            } else if let Some(pages) = self.pages() {
                self.kernel.rotate_page(&pages[usize::from(steps)], &bytes[range], out);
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
