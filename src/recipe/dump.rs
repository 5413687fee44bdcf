//! Reading the dumps that `xxd`, `hexdump` and `od` write.
//!
//! Each *row* of a dump has an offset, some bytes as numbers, and maybe a *gutter* that shows those
//! bytes as characters. A `*` stands for repeats of the row above, and the last row may be only the
//! offset of the end. A *word* is a number that holds several bytes.

use super::numbers::{self, number};
use super::packed::most_unpacked;

/// No tool writes an offset with fewer digits.
const SHORTEST_OFFSET: usize = 6;
/// A longer offset would not fit 32 bits.
const LONGEST_OFFSET: usize = 8;
/// The bytes of a full row, unless the tool is told otherwise.
const USUAL_ROW: usize = 16;
/// The columns that `od -c` gives to each byte.
const CHARACTER_COLUMNS: usize = 4;
/// The most bytes of a word.
const LONGEST_WORD: usize = 8;
/// The columns that `xxd -e` gives to the words of a row.
const XXD_WORD_COLUMNS: usize = 36;

/// Which byte of a word comes first in the text. A dump does not say, so both orders are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ByteOrder {
    LowFirst,
    HighFirst,
}

/// The number of hex digits that open `line`, up to one more than an offset may have.
fn offset_len(line: &[u8]) -> usize {
    line.iter().take(LONGEST_OFFSET + 1).take_while(|byte| byte.is_ascii_hexdigit()).count()
}

/// Whether `line` may be a row of a dump. The first byte rules out nearly every other line, since
/// the offsets of a dump that can be read start with a zero.
#[inline]
pub fn is_row(line: &[u8]) -> bool {
    match line {
        [b'0', ..] => {
            let len = offset_len(line);
            (SHORTEST_OFFSET..=LONGEST_OFFSET).contains(&len)
                && matches!(line[len..], [] | [b' ' | b'\r' | b'\n', ..] | [b':', b' ', ..])
        }
        _ => line == b"*",
    }
}

/// The bytes of a row of `xxd`, which has groups of digits and then two spaces. The digits are hex
/// digits, or bits under `xxd -b`.
fn of_xxd(row: &[u8]) -> Option<Vec<u8>> {
    let gutter = memchr::memmem::find(row, b"  ").unwrap_or(row.len());
    let groups = row[..gutter].trim_ascii();
    let is_byte =
        |group: &[u8]| group.len() == 8 && group.iter().all(|digit| b"01".contains(digit));
    let is_binary = groups.split(|&byte| byte == b' ').all(is_byte);
    if is_binary { numbers::bits(groups) } else { numbers::hex(groups) }
}

/// The bytes of a row of `xxd -e`, whose last word may be short and have spaces before it.
fn of_xxd_words(row: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for word in row[..row.len().min(XXD_WORD_COLUMNS)].split(|&byte| byte == b' ') {
        bytes.extend(numbers::hex(word)?.iter().rev());
    }
    Some(bytes)
}

/// How a dump writes each of its numbers.
#[derive(Clone, Copy)]
struct NumberForm {
    digits: usize,
    radix: u32,
    /// How many bytes a number holds.
    size: usize,
}

impl NumberForm {
    /// The form of the first number of `row`, which the count of its digits tells.
    fn of(row: &[u8]) -> Option<Self> {
        let digits = row.trim_ascii_start().iter().take_while(|c| c.is_ascii_hexdigit()).count();
        match digits {
            2 | 4 | 8 | 16 => Some(Self { digits, radix: 16, size: digits / 2 }),
            3 | 6 | 11 | 22 => Some(Self { digits, radix: 8, size: 3 * digits / 8 }),
            _ => None,
        }
    }

    /// The bytes of `numbers`, if all of them have this form and white space parts them.
    fn read(self, numbers: &[u8], order: ByteOrder) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for item in numbers.split(u8::is_ascii_whitespace).filter(|item| !item.is_empty()) {
            let digits = str::from_utf8(item).ok().filter(|_| item.len() == self.digits)?;
            let value = u64::from_str_radix(digits, self.radix).ok()?;
            match order {
                ByteOrder::LowFirst => bytes.extend(&value.to_le_bytes()[..self.size]),
                ByteOrder::HighFirst => {
                    bytes.extend(&value.to_be_bytes()[LONGEST_WORD - self.size..])
                }
            }
        }
        Some(bytes)
    }
}

/// The bytes of a row whose numbers all have one form.
fn of_numbers(row: &[u8], order: ByteOrder) -> Option<Vec<u8>> {
    let gutter = memchr::memchr2(b'|', b'>', row).filter(|_| matches!(row, [.., b'|' | b'<']));
    NumberForm::of(row)?.read(&row[..gutter.unwrap_or(row.len())], order)
}

/// The bytes of a row of `od -c`, which has a character, an escape or an octal number in each cell.
fn of_characters(row: &[u8]) -> Option<Vec<u8>> {
    let of_cell = |cell: &[u8]| match *cell {
        [b' ', b' ', b' ', byte] => Some(byte),
        [b' ', b' ', b'\\', name] => b"0abtnvfr"
            .iter()
            .position(|&known| known == name)
            .map(|at| b"\0\x07\x08\t\n\x0B\x0C\r"[at]),
        [b' ', _, _, _] => u8::try_from(number(&cell[1..], 8)?).ok(),
        // The spaces at the end of the last row may have been trimmed.
        _ => cell.trim_ascii().is_empty().then_some(b' '),
    };
    row.chunks(CHARACTER_COLUMNS).map(of_cell).collect()
}

/// The bytes of a `row` without its offset.
fn of_row(row: &[u8], order: ByteOrder) -> Option<Vec<u8>> {
    match row {
        [b':', words @ ..] if order == ByteOrder::LowFirst => of_xxd_words(words),
        [b':', groups @ ..] => of_xxd(groups),
        _ => of_numbers(row.trim_ascii_end(), order).or_else(|| of_characters(row)),
    }
}

/// Drops the zeros that fill up the last word of `bytes`, but keeps the `fewest` first bytes.
fn drop_padding(bytes: &mut Vec<u8>, fewest: usize) {
    while bytes.len() > fewest && bytes.pop_if(|last| *last == 0).is_some() {}
}

/// The bytes of `text`, if it is several words without offsets, as `od -An` writes them, with the low
/// byte first. Bytes that are written in their own order are a list of numbers, and no dump.
fn of_bare_words(text: &[u8]) -> Option<Vec<u8>> {
    let form = NumberForm::of(text).filter(|form| form.size > 1)?;
    let mut bytes = form.read(text, ByteOrder::LowFirst).filter(|bytes| bytes.len() > form.size)?;
    let fewest = bytes.len() - (form.size - 1);
    drop_padding(&mut bytes, fewest);
    Some(bytes)
}

/// A way to get the bytes of a row without its offset.
type RowReader<'a> = &'a dyn Fn(&[u8]) -> Option<Vec<u8>>;

/// The bytes of the dump `text`, if `read_row` reads all its rows, and its offsets in this `radix`
/// agree with those rows.
fn read_rows(text: &[u8], radix: u32, read_row: RowReader) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut first_offset = None;
    let mut last_row = Vec::new();
    let mut is_repeated = false;
    let mut rows = 0;
    for line in text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty()) {
        if line == b"*" {
            is_repeated = true;
            continue;
        }
        let (offset, row) = is_row(line).then(|| line.split_at(offset_len(line)))?;
        let offset = number(offset, radix)?;
        let start = offset.checked_sub(*first_offset.get_or_insert(offset))? as usize;
        if std::mem::take(&mut is_repeated) && start <= most_unpacked(text.len()) {
            bytes.extend(last_row.iter().cycle().take(start.saturating_sub(bytes.len())));
        }
        if row.is_empty() && bytes.len() < start + LONGEST_WORD {
            drop_padding(&mut bytes, start);
        }
        if bytes.len() != start {
            return None;
        }
        last_row = read_row(row)?;
        bytes.extend(&last_row);
        rows += 1;
    }
    // One row is a whole dump only if it is both the first row and the last.
    (rows > 1 || (first_offset == Some(0) && bytes.len() < USUAL_ROW)).then_some(bytes)
}

/// The bytes of `text`, if all of it is one dump with offsets.
fn of_rows(text: &[u8], order: ByteOrder) -> Option<Vec<u8>> {
    // A row in decimal may pass for one in octal, so decimal is tried for the dump as a whole.
    let readers: [RowReader; 2] = [&|row| of_row(row, order), &numbers::decimal];
    let read_with =
        |reader| [16, 8, 10].into_iter().find_map(|radix| read_rows(text, radix, reader));
    is_row(text).then(|| readers.into_iter().find_map(read_with))?
}

/// The bytes of `text`, if all of it is one dump whose words have this `order`.
pub fn read(text: &[u8], order: ByteOrder) -> Option<Vec<u8>> {
    // The first of some bare words in octal may look like an offset.
    of_rows(text, order).or_else(|| (order == ByteOrder::LowFirst).then(|| of_bare_words(text))?)
}

/// Whether all of `text` is one dump with offsets.
#[inline]
pub fn is_dump(text: &[u8]) -> bool {
    let has_bytes = |order| of_rows(text, order).is_some_and(|bytes| !bytes.is_empty());
    is_row(text) && (has_bytes(ByteOrder::HighFirst) || has_bytes(ByteOrder::LowFirst))
}
