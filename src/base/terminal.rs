//! Terminal escape sequences, such as the colour code `ESC[1;31m`. Their letters are not text.

use std::ops::Range;

use super::buffer::Buffer;

/// The byte that opens a sequence in its 7-bit form.
pub const ESC: u8 = 0x1B;

/// The longest sequence, which leaves room for a hyperlink's address.
pub const LONGEST_SEQUENCE: usize = 2048;

/// Whether `byte` is the 8-bit form of SS3, DCS, CSI or OSC, either alone or encoded as UTF-8. The
/// byte `before` tells such a control from the last byte of another character.
#[inline(always)]
fn is_eight_bit(before: u8, byte: u8) -> bool {
    ((byte == 0x8F) | (byte == 0x90) | (byte == 0x9B) | (byte == 0x9D))
        & ((before < 0x80) | (before == 0xC2))
}

/// Whether a sequence starts anywhere in `range` of `text`. This compiles to vector code.
#[inline(always)]
pub fn starts_in(text: &[u8], range: Range<usize>) -> bool {
    let starts = |before: u8, byte: u8| (byte == ESC) | is_eight_bit(before, byte);
    // The first byte of the text has no byte before it, and is tested apart.
    let from = range.start.max(1).min(range.end);
    let pairs = text[from.saturating_sub(1)..].iter().zip(&text[from..range.end]);
    (range.start < from && starts(0, text[0]))
        | pairs.fold(false, |found, (&before, &byte)| found | starts(before, byte))
}

/// How many bytes of `rest` belong to a sequence, by ECMA-48. `rest` follows the one or two bytes
/// that open the sequence, and `kind` is the byte after ESC in the sequence's 7-bit form.
///
/// An unfinished sequence takes every printable byte that could belong to it. So no key can turn
/// the following text into the sequence's ending, and decoding finds the sequences that encoding
/// found.
fn sequence_len(kind: u8, rest: &[u8]) -> usize {
    let rest = &rest[..rest.len().min(LONGEST_SEQUENCE - 2)];
    match kind {
        b'[' | b'N' | b'O' => len_with_final_byte(rest, b'?'),
        b']' | b'P' | b'X' | b'^' | b'_' => control_string_len(rest),
        b' '..=b'/' => len_with_final_byte(rest, b'/'),
        _ => 0,
    }
}

/// The length of the run of bytes from a space up to `last_middle` that opens `rest`, together with
/// the printable byte that ends the sequence, if there is one.
fn len_with_final_byte(rest: &[u8], last_middle: u8) -> usize {
    let end = rest.iter().take_while(|byte| (b' '..=last_middle).contains(byte)).count();
    end + usize::from(rest.get(end).is_some_and(u8::is_ascii_graphic))
}

/// The length of the control string that opens `rest`, such as a window's title, with its
/// terminator. A string without a terminator is taken for text, and has the length zero.
fn control_string_len(rest: &[u8]) -> usize {
    let is_eight_bit_end =
        |at: usize| rest[at] == 0x9C && matches!(rest[..at].last(), None | Some(..0x80 | 0xC2));
    let end = (0..rest.len()).find(|&at| rest[at].is_ascii_control() || is_eight_bit_end(at));
    let Some(end) = end else { return 0 };
    match rest[end..] {
        [0x07 | 0x9C, ..] => end + 1,
        [ESC, b'\\', ..] => end + 2,
        _ => 0,
    }
}

/// The bytes that open a sequence.
struct Introducer {
    bytes: Range<usize>,
    /// The byte after ESC in the sequence's 7-bit form, or ESC itself if no printable byte follows.
    kind: u8,
}

impl Introducer {
    /// Reads the introducer whose control byte is `text[at]`. The bytes before `done` belong to
    /// earlier sequences.
    #[inline]
    fn read(text: &[u8], at: usize, done: usize) -> Self {
        match text[at..] {
            [ESC, kind @ b' '..=b'~', ..] => Self { bytes: at..at + 2, kind },
            [ESC, ..] => Self { bytes: at..at + 1, kind: ESC },
            _ => {
                let is_utf8 = text[done..at].ends_with(&[0xC2]);
                Self { bytes: at - usize::from(is_utf8)..at + 1, kind: text[at] - 0x40 }
            }
        }
    }
}

/// Whether `text` is ASCII without an escape byte, and so surely has no sequence.
#[inline]
fn lacks_sequences(text: &[u8]) -> bool {
    !super::text::has_any(text, |byte| (byte == ESC) | !byte.is_ascii())
}

/// Where the sequences of `text` lie, in order.
pub fn sequences(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut done = if lacks_sequences(text) { text.len() } else { 0 };
    std::iter::from_fn(move || {
        // Whole blocks are ruled out by vector code before any byte is tested alone.
        let blocks = (done..text.len()).step_by(64).map(|start| start..text.len().min(start + 64));
        let mut near = blocks.filter(|block| starts_in(text, block.clone())).flatten();
        let at = near.find(|&at| starts_in(text, at..at + 1))?;
        let Introducer { bytes, kind } = Introducer::read(text, at, done);
        done = bytes.end + sequence_len(kind, &text[bytes.end..]);
        Some(bytes.start..done)
    })
}

/// The range of `text` that is left once sequences and `blank` bytes are taken off both ends.
pub fn trimmed(text: &[u8], blank: impl Fn(&u8) -> bool) -> Range<usize> {
    let mut done = 0;
    let mut kept: Option<Range<usize>> = None;
    for gap in sequences(text).chain(std::iter::once(text.len()..text.len())) {
        let mut filled = (done..gap.start).filter(|&at| !blank(&text[at]));
        if let Some(first) = filled.next() {
            kept.get_or_insert(first..first).end = filled.next_back().unwrap_or(first) + 1;
        }
        done = gap.end;
    }
    kept.unwrap_or(0..0)
}

/// Copies the sequences of `text` to `out`, and calls `change` to write the text around them.
pub fn outside_sequences(
    text: &[u8],
    out: &mut Buffer,
    mut change: impl FnMut(&[u8], &mut Buffer),
) {
    if lacks_sequences(text) {
        return change(text, out);
    }
    let mut done = 0;
    for sequence in sequences(text) {
        change(&text[done..sequence.start], out);
        done = sequence.end;
        out.push(&text[sequence]);
    }
    change(&text[done..], out);
}

/// The text before, between and after the sequences.
pub fn between(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut done = 0;
    let gaps = sequences(text).chain(std::iter::once(text.len()..text.len()));
    gaps.map(move |gap| &text[std::mem::replace(&mut done, gap.end)..gap.start])
}

#[cfg(test)]
mod tests {
    #[test]
    fn sequences_are_what_their_grammar_says() {
        let grammar =
            r"(?-u)\x1b([\[NO][ -?]*[@-~]?|[\]PX^_]([^\x00-\x1f\x7f]*(\x07|\x1b\\))?|[ -/]*[0-~]?)";
        let grammar = regex::bytes::Regex::new(grammar).unwrap();
        let bytes = b"\x1b\x1b\x1b[[]PO\\(1;? ma\x07\n\xC3";
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: Vec<u8> =
                (0..random.usize(..16)).map(|_| *random.choice(bytes).unwrap()).collect();
            let expected = grammar.find_iter(&text).map(|found| found.range());
            assert!(super::sequences(&text).eq(expected), "{}", text.escape_ascii());
        }
    }

    #[test]
    fn eight_bit_forms_count_unless_they_end_another_character() {
        let left = |text: &[u8]| super::between(text).flatten().copied().collect::<Vec<_>>();
        assert_eq!(left(b"\x9b1ma\x8fAb\x90qq\x9cc\x9d0;t\x07d"), b"abcd");
        assert_eq!(left("\u{9b}1ma\u{8f}Ab\u{90}qЌq\u{9c}c".as_bytes()), b"abc");
        assert_eq!(left("Лm яA Аq”m".as_bytes()), "Лm яA Аq”m".as_bytes());
    }
}
