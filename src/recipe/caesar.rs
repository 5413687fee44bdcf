//! Applying Caesar's cipher to bytes: the rotation of one alphabet, and what becomes of digits.
//!
//! The fastest way that suits the alphabet and the options is used: a vector rotation of
//! consecutive ASCII symbols, a table of bytes, a page of two-byte characters, or else one
//! character at a time.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::{Alphabet, Buffer, text};
use crate::kernel::{ByteMap, CodePage, Kernel, Ring, translate};
use crate::options::{Case, Digits};

/// Whether a key is being applied or taken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// The settings of a [`Caesar`], apart from its alphabet.
#[derive(Clone, Copy)]
pub struct CaesarSettings {
    pub digits: Digits,
    pub case: Case,
    pub direction: Direction,
    pub kernel: Kernel,
}

/// Caesar's cipher over one alphabet, in one direction.
///
/// A *shift* is always the key that encrypted. *Steps* are how far forward this direction moves a
/// symbol, so the two differ when decrypting.
pub struct Caesar {
    alphabet: Alphabet,
    spec: CaesarSettings,
    /// The steps for each shift. The table is its own inverse, so it also gives the shift for a
    /// number of steps.
    steps: [u8; 256],
    /// The alphabet as a range of ASCII, if the vector kernels can do the whole job.
    ring: Option<Ring>,
    /// A table of bytes for each number of steps. The bytes beyond ASCII map to themselves.
    tables: OnceLock<Vec<ByteMap>>,
    /// A code page for each number of steps, if every character that changes lies on one page of
    /// two-byte characters.
    pages: OnceLock<Option<Vec<CodePage>>>,
}

/// `alphabet` as a range of ASCII, if rotating that range does all that `spec` asks for.
fn ring_of(alphabet: &Alphabet, spec: CaesarSettings) -> Option<Ring> {
    let symbols = alphabet.symbols();
    let upper = spec.case == Case::Upper;
    let is_ring = alphabet.is_ascii()
        && symbols.windows(2).all(|pair| u32::from(pair[0]) + 1 == u32::from(pair[1]))
        && spec.digits == Digits::Keep
        && (!upper || alphabet.is_latin());
    is_ring.then_some(Ring {
        first: symbols[0] as u8,
        len: alphabet.len() as u8,
        cased: alphabet.keeps_case(),
        upper,
    })
}

impl Caesar {
    pub fn new(alphabet: &Alphabet, spec: CaesarSettings) -> Self {
        let len = alphabet.len();
        let steps = std::array::from_fn(|shift| match spec.direction {
            Direction::Decrypt if (1..len).contains(&shift) => (len - shift) as u8,
            _ => shift as u8,
        });
        Self {
            alphabet: alphabet.clone(),
            spec,
            steps,
            ring: ring_of(alphabet, spec),
            tables: OnceLock::new(),
            pages: OnceLock::new(),
        }
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Whether shift 0 leaves every byte as it is.
    pub fn keeps_plain_text(&self) -> bool {
        self.spec.digits == Digits::Keep && self.spec.case != Case::Upper
    }

    /// Appends `range` of `bytes` with `shift` applied, one character for each character. The
    /// kernels may read `bytes` past the range.
    pub fn apply(&self, shift: u8, bytes: &[u8], range: Range<usize>, out: &mut Buffer) {
        let len = range.len();
        self.apply_each::<false>(bytes, std::iter::once((range, shift)), len, out);
    }

    /// `c` with `shift` applied.
    pub fn apply_to(&self, shift: u8, c: char) -> char {
        self.turn(c, self.steps[usize::from(shift)])
    }

    /// `c` moved `steps` places forward, with digits and case treated as the settings say.
    fn turn(&self, c: char, steps: u8) -> char {
        let CaesarSettings { digits, case, direction, .. } = self.spec;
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
        let page = |steps| {
            let place_on_page = |c| self.turn(c, steps) as u8 & 127;
            CodePage::of(self.alphabet.characters(), place_on_page)
                .filter(|_| self.keeps_plain_text())
        };
        self.pages.get_or_init(|| (0..self.alphabet.len() as u8).map(page).collect()).as_deref()
    }

    /// Appends `pieces` of `bytes`, each with its own shift applied and, if `NEWLINE`, with a line
    /// feed after it. `total` is at least the length of the pieces and their line feeds together.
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
            return self.spec.kernel.rotate::<NEWLINE>(ring, tables, bytes, pieces, total, out);
        }
        let is_ascii = self.alphabet.is_ascii();
        for (range, steps) in pieces {
            if is_ascii {
                translate(&self.tables()[usize::from(steps)], &bytes[range], out);
            } else if let Some(pages) = self.pages() {
                self.spec.kernel.rotate_page(&pages[usize::from(steps)], &bytes[range], out);
            } else if steps == 0 && self.keeps_plain_text() {
                out.push(&bytes[range]);
            } else {
                self.turn_chars(steps, &bytes[range], out);
            }
            out.push(&b"\n"[..usize::from(NEWLINE)]);
        }
    }

    /// Appends `bytes` one character at a time. This serves any alphabet, even one in which a shift
    /// changes a symbol's length. Bytes that are not UTF-8 are copied.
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
                    written += 1;
                    at += 1;
                }
            }
            out.advance(written);
        }
    }
}
