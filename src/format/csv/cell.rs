//! Writing a changed cell so that it stays one cell and stays text.

use crate::base::Buffer;

/// Whether `word` names a spreadsheet's cell, as `B7` and `$AA$10` do.
fn is_reference(word: &[u8]) -> bool {
    let letters = word.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let first_digit = word.iter().position(u8::is_ascii_digit);
    (1..=3).contains(&letters)
        && first_digit.is_some_and(|at| word[at..].iter().all(u8::is_ascii_digit))
}

/// Whether a change of letters could make a formula of `cell`.
#[inline]
pub fn may_be_formula(cell: &[u8]) -> bool {
    let opens = |&first: &u8| matches!(first, b'=' | b'+' | b'-' | b'@') | (first <= b' ');
    cell.first().is_some_and(opens)
}

/// Whether a spreadsheet would evaluate `cell`. A cell that opens with `+`, `-` or `@` counts only
/// if it has a call, a reference or an operator: `- buy milk`, `-5` and `@sam hello` are left
/// alone.
pub fn is_formula(cell: &[u8]) -> bool {
    let rest = match cell.trim_ascii_start() {
        [b'=', ..] => return true,
        [b'+' | b'-' | b'@', rest @ ..] => rest,
        _ => return false,
    };
    let is_operand = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || *byte == b'$';
    let is_after_operand = |at: usize| rest[..at].trim_ascii_end().last().is_some_and(is_operand);
    let is_call_or_operator = |(at, byte): (usize, &u8)| match byte {
        b'|' | b'&' => true,
        b'(' | b'[' => is_after_operand(at),
        b'+' | b'*' | b'^' | b'=' | b'<' | b'>' | b'!' => {
            at > 0 && rest[at - 1] != b' ' && rest.get(at + 1).is_some_and(is_operand)
        }
        _ => false,
    };
    rest.iter().enumerate().any(is_call_or_operator)
        || rest.split(|byte| !is_operand(byte)).any(is_reference)
}

/// Appends the text `new` in place of the text `old`. If the cell `is_quoted`, its quotes lie
/// around what is appended; otherwise quotes are added if the new text needs them. With `guard`,
/// the text gets a leading `'`, which keeps a spreadsheet from evaluating it.
pub fn append(old: &[u8], new: &[u8], is_quoted: bool, guard: bool, out: &mut Buffer) {
    let opens_with_quote = |cell: &[u8]| cell.trim_ascii_start().starts_with(b"\"");
    let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
    let is_added = |&byte: &u8| new.contains(&byte) && !old.contains(&byte);
    let add_quotes = !is_quoted
        && (b",;|\"\t\r\n".iter().any(is_added)
            || (opens_with_quote(new) && !opens_with_quote(old))
            || (is_blank(new) && !is_blank(old)));
    let quote = &b"\""[..usize::from(add_quotes)];
    out.push(quote);
    out.push(&b"'"[..usize::from(guard)]);
    if add_quotes || is_quoted {
        out.push_prefixing(new, [b'"'; 2], b'"');
    } else {
        out.push(new);
    }
    out.push(quote);
}

/// Appends the text of a quoted cell, with one quote for each doubled quote. `inside` is what
/// stands between the cell's outer quotes.
pub fn unquote(mut inside: &[u8], text: &mut Buffer) {
    while let Some(at) = memchr::memchr(b'"', inside) {
        text.push(&inside[..=at]);
        inside = inside[at..].strip_prefix(b"\"\"").unwrap_or(&inside[at + 1..]);
    }
    text.push(inside);
}
