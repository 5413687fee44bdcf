//! The Base64 transfer encoding of a mail's body. A changed body keeps the line breaks that it had.

use std::sync::LazyLock;

use data_encoding::{BASE64, BASE64_NOPAD, Encoding};

use crate::base::Buffer;

/// The longest line that Base64 in mail may have.
const WIDTH: usize = 76;

/// Base64 as mail programs write it: with blanks anywhere, and with or without padding.
static LENIENT_BASE64: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = BASE64_NOPAD.specification();
    specification.check_trailing_bits = false;
    specification.ignore = " \t\r\n".into();
    specification.encoding().unwrap_or(BASE64_NOPAD)
});

/// The bytes that `source` stands for, if the source is Base64. Padding may stand in the middle, so
/// each run between `=` signs is decoded on its own.
pub fn read_base64(source: &[u8]) -> Option<Vec<u8>> {
    let runs = source.split(|&byte| byte == b'=').map(|run| LENIENT_BASE64.decode(run).ok());
    runs.collect::<Option<Vec<_>>>().map(|runs| runs.concat())
}

/// Appends `bytes` as Base64, with blanks and line ends where the old `source` has them. Symbols
/// beyond those of the source fill its last line, and then go on new lines that end in `line_end`.
pub fn write_base64(source: &[u8], bytes: &[u8], line_end: &[u8], out: &mut Buffer) {
    let coded = BASE64.encode(bytes);
    let mut symbols = coded.as_bytes();
    let body = source.trim_ascii_end();
    let mut line_start = out.len();
    for &byte in body {
        if symbols.is_empty() {
            break;
        } else if byte.is_ascii_whitespace() {
            out.push(&[byte]);
            line_start = out.len();
        } else {
            out.push(symbols.split_off(..1).unwrap_or_default());
        }
    }
    let room = WIDTH.saturating_sub(out.len() - line_start).min(symbols.len());
    out.push(&symbols[..room]);
    for line in symbols[room..].chunks(WIDTH) {
        out.push(line_end);
        out.push(line);
    }
    out.push(&source[body.len()..]);
}
