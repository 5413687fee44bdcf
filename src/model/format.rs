//! The model file, as docs/models.md specifies it. Every release must open version 1.

use std::ops::Range;

use super::dictionary::BUCKET_BYTES;
use super::grams::Letter;
use super::grams::table_len;
use crate::base::{Alphabet, Error, ErrorKind, text};

const MAGIC: &[u8; 8] = b"DECAESAR";
const VERSION: u32 = 1;
/// The length of the magic number, the version and the checksum. The checksum covers all that
/// follows.
const PREAMBLE: usize = 16;
/// The length of the header, the preamble included.
const HEADER: usize = 32;
/// The length of a letter's entry: its code point, its symbol and the cost of its accent.
const LETTER_BYTES: usize = 6;

/// The most symbols that a model has, the boundary included.
pub const MAX_SYMBOLS: usize = 64;
/// The most letters that a model has. Accented letters may share a symbol, so this is more than
/// [`MAX_SYMBOLS`].
pub const MAX_LETTERS: usize = 1024;
/// The longest name, in bytes.
pub const MAX_NAME: usize = 64;
/// No model file is larger than this.
pub const MAX_BYTES: usize = 64 << 20;

/// A parsed model file: the small sections themselves, and the ranges of the file that hold the
/// tables. [`Contents`] says what each table is.
#[derive(Clone)]
pub struct Layout {
    pub name: String,
    pub alphabets: Vec<Alphabet>,
    pub letters: Vec<Letter>,
    /// The number of symbols, the boundary included.
    pub symbols: usize,
    pub spaced_order: u8,
    pub joined_order: u8,
    pub escape: u8,
    pub singles: Range<usize>,
    pub pairs: Range<usize>,
    pub spaced: Range<usize>,
    pub joined: Range<usize>,
    pub words: Range<usize>,
}

/// All that a model file holds.
pub struct Contents<'a> {
    pub name: &'a str,
    pub alphabets: &'a [Alphabet],
    pub letters: &'a [Letter],
    /// The length of the sequences in `spaced`: 3 or 4.
    pub spaced_order: u8,
    /// The length of the sequences in `joined`: 3 or 4.
    pub joined_order: u8,
    /// What a word pays for not being in the dictionary.
    pub escape: u8,
    /// The cost of each symbol without context.
    pub singles: &'a [u8],
    /// The cost of each symbol after each symbol.
    pub pairs: &'a [u8],
    /// The costs of letter sequences in ordinary words.
    pub spaced: &'a [u8],
    /// The costs of letter sequences in words run together.
    pub joined: &'a [u8],
    /// The buckets of the dictionary.
    pub words: &'a [u8],
}

fn damaged(how: &str) -> Error {
    Error::new(
        ErrorKind::BadModel,
        format!("the model is damaged ({how}); restore it or train it again"),
    )
}

/// Reads up to four bytes as a little-endian number.
fn number(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

pub fn is_valid_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len()) && !name.chars().any(text::is_unprintable)
}

/// Checks the magic number, the version and the checksum.
pub fn verify(bytes: &[u8]) -> Result<(), Error> {
    if !bytes.starts_with(MAGIC) {
        return Err(Error::new(
            ErrorKind::BadModel,
            "not a decaesar model; `decaesar train` makes one",
        ));
    }
    let preamble = bytes.get(..PREAMBLE).ok_or_else(|| damaged("cut short"))?;
    match number(&preamble[8..12]) {
        VERSION => {}
        0 => return Err(damaged("version 0")),
        newer => {
            return Err(Error::new(
                ErrorKind::BadModel,
                format!(
                    "the model has format version {newer}, newer than the version {VERSION} that \
                 this release reads; upgrade decaesar"
                ),
            ));
        }
    }
    if crc32fast::hash(&bytes[PREAMBLE..]) != number(&preamble[12..]) {
        return Err(damaged("its checksum does not match"));
    }
    Ok(())
}

impl Layout {
    /// Parses a header. Once this succeeds, no look-up in the tables can go out of bounds.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let header = bytes.get(..HEADER).ok_or_else(|| damaged("cut short"))?;
        let field = |range: Range<usize>| number(&header[range]) as usize;
        let symbols = field(16..17);
        let spaced_order = header[17];
        let joined_order = header[18];
        let escape = header[19];
        let letter_count = field(20..22);
        let name_len = field(22..24);
        let alphabets_len = field(24..28);
        let buckets = field(28..32);
        if !(2..=MAX_SYMBOLS).contains(&symbols)
            || [spaced_order, joined_order].iter().any(|order| !(3..=4).contains(order))
            || letter_count > MAX_LETTERS
            || alphabets_len > 4096
            || buckets > MAX_BYTES / BUCKET_BYTES
        {
            return Err(damaged("a size is out of range"));
        }

        // The sections lie end to end, so they must be taken in this order.
        let mut end = HEADER;
        let mut section = |len: usize| {
            end += len;
            end - len..end
        };
        let name = section(name_len);
        let alphabets = section(alphabets_len);
        let letters = section(letter_count * LETTER_BYTES);
        let singles = section(symbols);
        let pairs = section(symbols * symbols);
        let spaced = section(table_len(symbols, spaced_order));
        let joined = section(table_len(symbols, joined_order));
        let words_start = joined.end.next_multiple_of(BUCKET_BYTES);
        let words = words_start..words_start + buckets * BUCKET_BYTES;
        if words.end != bytes.len() {
            return Err(damaged("its length does not match its header"));
        }

        let text = |range: Range<usize>| str::from_utf8(&bytes[range]).ok();
        let name = text(name).filter(|name| is_valid_name(name));
        let alphabets = text(alphabets)
            .and_then(|list| list.split('\n').map(|spec| spec.parse().ok()).collect())
            .filter(|list: &Vec<Alphabet>| list.len() <= 4);
        Ok(Self {
            name: name.ok_or_else(|| damaged("bad name"))?.to_owned(),
            alphabets: alphabets.ok_or_else(|| damaged("bad alphabet"))?,
            letters: read_letters(&bytes[letters], symbols)
                .ok_or_else(|| damaged("bad letters"))?,
            symbols,
            spaced_order,
            joined_order,
            escape,
            singles,
            pairs,
            spaced,
            joined,
            words,
        })
    }
}

/// Parses the section of letters. Returns `None` unless every letter has a valid symbol and the
/// letters are sorted, as the binary search for a letter needs.
fn read_letters(bytes: &[u8], symbols: usize) -> Option<Vec<Letter>> {
    let letter = |entry: &[u8]| {
        let char = char::from_u32(number(&entry[..4]))?;
        let letter = Letter { char, symbol: entry[4], extra: entry[5] };
        (1..symbols).contains(&letter.symbol.into()).then_some(letter)
    };
    let letters: Vec<Letter> =
        bytes.chunks_exact(LETTER_BYTES).map(letter).collect::<Option<_>>()?;
    letters.is_sorted_by(|a, b| a.char < b.char).then_some(letters)
}

impl Contents<'_> {
    /// The bytes of the model file.
    pub fn write(&self) -> Vec<u8> {
        let alphabets = self.alphabets.iter().map(Alphabet::name).collect::<Vec<_>>().join("\n");
        let mut file = MAGIC.to_vec();
        file.extend(VERSION.to_le_bytes());
        // The checksum is filled in last.
        file.extend([0; 4]);
        file.extend([self.singles.len() as u8, self.spaced_order, self.joined_order, self.escape]);
        file.extend((self.letters.len() as u16).to_le_bytes());
        file.extend((self.name.len() as u16).to_le_bytes());
        file.extend((alphabets.len() as u32).to_le_bytes());
        file.extend(((self.words.len() / BUCKET_BYTES) as u32).to_le_bytes());
        file.extend(self.name.bytes().chain(alphabets.bytes()));
        for letter in self.letters {
            file.extend(u32::from(letter.char).to_le_bytes());
            file.extend([letter.symbol, letter.extra]);
        }
        file.extend([self.singles, self.pairs, self.spaced, self.joined].concat());
        file.resize(file.len().next_multiple_of(BUCKET_BYTES), 0);
        file.extend(self.words);
        let checksum = crc32fast::hash(&file[PREAMBLE..]);
        file[12..PREAMBLE].copy_from_slice(&checksum.to_le_bytes());
        file
    }
}
