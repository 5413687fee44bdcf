//! Appending text to a buffer as a JSON string.
//!
//! Besides what JSON requires, the characters that a terminal would obey are escaped, and so are
//! those that some readers take for a line end. Bytes that are not UTF-8 become U+FFFD.

use crate::base::{Buffer, text::first_char, text::is_unprintable};
use crate::kernel::Kernel;

/// Appends `text` in quotes.
pub fn push_string(kernel: Kernel, text: &str, out: &mut Buffer) {
    out.push(b"\"");
    push_escaped(kernel, text.as_bytes(), text.len(), out);
    out.push(b"\"");
}

/// Appends the first `len` of `bytes` as the inside of a JSON string. Any further bytes are
/// padding, which lets the kernel read whole vectors.
#[inline(always)]
pub fn push_escaped(kernel: Kernel, bytes: &[u8], len: usize, out: &mut Buffer) {
    let mut at = 0;
    loop {
        at += kernel.copy_until_escape(&bytes[at..], len - at, out);
        if at == len {
            return;
        }
        at += push_special(&bytes[at..len], out);
    }
}

/// Appends the start of `bytes`, where the kernel stopped copying: either a run of characters
/// outside ASCII that need no escape, or one escaped or invalid character. Returns the bytes
/// consumed.
fn push_special(bytes: &[u8], out: &mut Buffer) -> usize {
    let is_verbatim =
        |c: char| !c.is_ascii() && !is_unprintable(c) && !matches!(c, '\u{2028}' | '\u{2029}');
    let mut verbatim = 0;
    while let Some((_, len)) = first_char(&bytes[verbatim..]).filter(|&(c, _)| is_verbatim(c)) {
        verbatim += len;
    }
    if verbatim > 0 {
        out.push(&bytes[..verbatim]);
        return verbatim;
    }
    let Some((c, len)) = first_char(bytes) else {
        out.push("\u{FFFD}".as_bytes());
        // One replacement stands for as many bytes as in `String::from_utf8_lossy`.
        let near = &bytes[..bytes.len().min(4)];
        return near.utf8_chunks().next().map_or(1, |chunk| chunk.invalid().len().max(1));
    };
    match c {
        '"' | '\\' => out.push(&[b'\\', c as u8]),
        '\n' => out.push(b"\\n"),
        '\r' => out.push(b"\\r"),
        '\t' => out.push(b"\\t"),
        _ => {
            let hex = |bits: u32| b"0123456789abcdef"[(u32::from(c) >> bits & 15) as usize];
            out.push(&[b'\\', b'u', hex(12), hex(8), hex(4), hex(0)]);
        }
    }
    len
}
