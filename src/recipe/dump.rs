//! Reading the dumps that `xxd`, `hexdump` and `od` write.
//!
//! Each *row* of a dump has an offset, some bytes as numbers, and maybe a *gutter* that shows those
//! bytes as characters. A `*` stands for repeats of the row above, and the last row may be only the
//! offset of the end.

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

/// The bytes of a row whose numbers all have one width, which tells their radix and their size. A
/// number of two bytes has its low byte first.
fn of_numbers(row: &[u8]) -> Option<Vec<u8>> {
    let gutter = memchr::memchr2(b'|', b'>', row).filter(|_| matches!(row, [.., b'|' | b'<']));
    let items = row[..gutter.unwrap_or(row.len())].split(|&byte| byte == b' ');
    let mut items = items.filter(|item| !item.is_empty()).peekable();
    let width = items.peek()?.len();
    let radix = if width.is_multiple_of(3) { 8 } else { 16 };
    let size = match width {
        2 | 3 => 1,
        4 | 6 => 2,
        _ => return None,
    };
    let mut bytes = Vec::new();
    for item in items {
        let value = (item.len() == width).then(|| number(item, radix))??;
        bytes.extend(&value.to_le_bytes()[..size]);
    }
    Some(bytes)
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
fn of_row(row: &[u8]) -> Option<Vec<u8>> {
    match row {
        [b':', groups @ ..] => of_xxd(groups),
        _ => of_numbers(row.trim_ascii_end()).or_else(|| of_characters(row)),
    }
}

/// A way to get the bytes of a row without its offset.
type RowReader = fn(&[u8]) -> Option<Vec<u8>>;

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
        // A dump in numbers of two bytes pads an odd last byte with a zero.
        if row.is_empty() && bytes.len() == start + 1 {
            bytes.pop_if(|last| *last == 0);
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

/// The bytes of `text`, if all of it is one dump.
pub fn read(text: &[u8]) -> Option<Vec<u8>> {
    // A row in decimal may pass for one in octal, so decimal is tried for the dump as a whole.
    let readers: [RowReader; 2] = [of_row, numbers::decimal];
    let read_with =
        |reader| [16, 8, 10].into_iter().find_map(|radix| read_rows(text, radix, reader));
    is_row(text).then(|| readers.into_iter().find_map(read_with))?
}

/// Whether all of `text` is one dump.
#[inline]
pub fn is_dump(text: &[u8]) -> bool {
    is_row(text) && read(text).is_some_and(|bytes| !bytes.is_empty())
}
