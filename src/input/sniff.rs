//! Telling from an input's first bytes whether the input is text, and in which encoding.
//!
//! A binary file is refused with advice, since cracking its bytes would only print garbage.

use std::io;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::origin::ReadOptions;
use crate::base::text::bare_utf16;

/// The encoding to transcode an input from, or `None` if its bytes can be taken as they are. The
/// input starts with `head`. Fails if the input is UTF-32, or is not text.
pub fn text_encoding(head: &[u8], options: &ReadOptions) -> io::Result<Option<&'static Encoding>> {
    // Where NULs are expected they are no evidence, so only the bytes before the first are judged.
    let first_nul = options.has_nuls.then(|| memchr::memchr(0, head)).flatten();
    let head = &head[..first_nul.unwrap_or(head.len())];
    let encoding = detect_encoding(head, options.encoding)?;
    if let Some(file_type) = binary_file_type(head, encoding) {
        return Err(io::Error::other(format!(
            "this holds {} data ({}), which is not text; unpack or convert it first, or search it \
             with decaesar strings",
            file_type.extension(),
            file_type.mime_type()
        )));
    }
    if encoding.is_none() && !options.takes_binary && is_binary_data(head) {
        return Err(io::Error::other(
            "this holds binary data, which is not text; convert it first, search it with \
             decaesar strings, or read its raw bytes with --split whole",
        ));
    }
    Ok(encoding)
}

/// The encoding that a byte order mark names, or else the `given` one, or else UTF-16 if `head`
/// looks like that. UTF-8 is returned only if an encoding was given: otherwise UTF-8 is taken as
/// bytes, and is not validated.
fn detect_encoding(
    head: &[u8],
    given: Option<&'static Encoding>,
) -> io::Result<Option<&'static Encoding>> {
    if head.starts_with(b"\xFF\xFE\0\0") || head.starts_with(b"\0\0\xFE\xFF") {
        return Err(io::Error::other("this is UTF-32, which is not read; save it as UTF-8"));
    }
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    let found = marked.or(given).or_else(|| bare_utf16(head));
    Ok(found.filter(|&encoding| encoding != UTF_8 || given.is_some()))
}

/// The known type of binary file that starts with `head`, if there is one.
///
/// Ciphertext may well start with a magic number such as `MZ` or `GIF`, so a magic number alone is
/// not enough. The head must also look binary, which mostly means that it has a NUL. For an
/// archive, bytes that are not UTF-8 will do as well.
fn binary_file_type(head: &[u8], encoding: Option<&'static Encoding>) -> Option<infer::Type> {
    let is_utf16 = encoding.is_some_and(|encoding| [UTF_16LE, UTF_16BE].contains(&encoding));
    let looks_binary = !is_utf16 && content_inspector::inspect(head).is_binary();
    // An error with no length is only a character that the end of the head cuts in two.
    let is_invalid_utf8 =
        encoding.is_none() && str::from_utf8(head).is_err_and(|bad| bad.error_len().is_some());
    if !looks_binary && !is_invalid_utf8 {
        return None;
    }
    infer::get(head).filter(|file_type| match file_type.matcher_type() {
        infer::MatcherType::Text => false,
        infer::MatcherType::Archive => true,
        _ => looks_binary,
    })
}

/// Whether `head` is mostly NULs, or has more kinds of unusual control code than text has. A log
/// may have a few kinds for its colours, and a list of names may have NULs between the names.
fn is_binary_data(head: &[u8]) -> bool {
    /// The most kinds of unusual code in text that has a NUL. The NUL is one of the kinds.
    const MOST_KINDS_WITH_NUL: u32 = 2;
    const MOST_KINDS_WITHOUT_NUL: u32 = 8;
    /// Fewer NULs than this are not "mostly NULs", however short the head is.
    const MANY_NULS: usize = 16;

    let is_unusual = |&byte: &u8| (byte < b' ') & !matches!(byte, b'\x07'..=b'\r' | b'\x1B');
    // Most text has no such code, and a fold with no early exit compiles to vector code.
    if !head.iter().fold(false, |found, byte| found | is_unusual(byte)) {
        return false;
    }
    let kinds =
        head.iter().filter(|byte| is_unusual(byte)).fold(0_u32, |set, &byte| set | 1 << byte);
    let nuls = memchr::memchr_iter(0, head).count();
    let is_mostly_nuls = nuls >= MANY_NULS && 2 * nuls > head.len();
    let most_kinds = if nuls > 0 { MOST_KINDS_WITH_NUL } else { MOST_KINDS_WITHOUT_NUL };
    is_mostly_nuls || kinds.count_ones() > most_kinds
}
