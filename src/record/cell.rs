//! Writing a changed CSV cell so that it stays one cell, and stays text.

use crate::base::{Buffer, Quoting};

/// Whether `word` names a spreadsheet's cell, as `B7` and `$AA$10` do.
fn is_reference(word: &[u8]) -> bool {
    let letters = word.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let first_digit = word.iter().position(u8::is_ascii_digit);
    (1..=3).contains(&letters)
        && first_digit.is_some_and(|at| word[at..].iter().all(u8::is_ascii_digit))
}

#[inline]
pub fn may_open_formula(first: u8) -> bool {
    matches!(first, b'=' | b'+' | b'-' | b'@') | first.is_ascii_whitespace()
}

/// Whether a spreadsheet would work something out from `cell`. After `+`, `-` or `@` that takes a
/// call, a reference or an operator: `- buy milk`, `-5` and `@sam hello` are left alone.
pub fn is_formula(cell: &[u8]) -> bool {
    let rest = match cell.trim_ascii_start() {
        [b'=', ..] => return true,
        [b'+' | b'-' | b'@', rest @ ..] => rest,
        _ => return false,
    };
    let is_operand = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || *byte == b'$';
    let is_after_operand = |at: usize| rest[..at].trim_ascii_end().last().is_some_and(is_operand);
    let acts = |(at, byte): (usize, &u8)| match byte {
        b'|' | b'&' => true,
        b'(' | b'[' => is_after_operand(at),
        b'+' | b'*' | b'^' | b'=' | b'<' | b'>' | b'!' => {
            at > 0 && rest[at - 1] != b' ' && rest.get(at + 1).is_some_and(is_operand)
        }
        _ => false,
    };
    rest.iter().enumerate().any(acts) || rest.split(|byte| !is_operand(byte)).any(is_reference)
}

/// Appends `new` in place of `old`; both are without their quoting. With `guard`, it gets the `'`
/// that makes a spreadsheet take it for text.
pub fn append(old: &[u8], new: &[u8], quoting: Quoting, guard: bool, out: &mut Buffer) {
    let opens_with_quote = |cell: &[u8]| cell.trim_ascii_start().starts_with(b"\"");
    let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
    let is_added = |&byte: &u8| new.contains(&byte) && !old.contains(&byte);
    let add_quotes = quoting == Quoting::BareCell
        && (b",;|\"\t\r\n".iter().any(is_added)
            || (opens_with_quote(new) && !opens_with_quote(old))
            || (is_blank(new) && !is_blank(old)));
    let quote = &b"\""[..usize::from(add_quotes)];
    out.push(quote);
    out.push(&b"'"[..usize::from(guard)]);
    if add_quotes || quoting == Quoting::QuotedCell {
        out.push_prefixing(new, [b'"'; 2], b'"');
    } else {
        out.push(new);
    }
    out.push(quote);
}
