//! The values of tables and JSON that have letters and yet are no text: marks for a missing value,
//! and figures.

/// The most bytes of a mark for a missing value.
pub const LONGEST_NULL: usize = 7;

/// Whether `value` is what databases, spreadsheets, R or pandas write for a value that is missing.
#[inline]
pub fn is_null(value: &[u8]) -> bool {
    value.len() <= LONGEST_NULL
        && matches!(
            value,
            br"\N"
                | b"NULL"
                | b"null"
                | b"None"
                | b"NaN"
                | b"nan"
                | b"NaT"
                | b"NA"
                | b"<NA>"
                | b"N/A"
                | b"n/a"
                | b"#N/A"
                | b"#NULL!"
                | b"#NUM!"
                | b"#REF!"
                | b"#NAME?"
                | b"#VALUE!"
                | b"#DIV/0!"
        )
}

/// The most bytes of a figure. A longer value of digits and marks is more likely a coding, such as a
/// list of bytes.
const LONGEST_FIGURE: usize = 32;

/// Whether `value` is blank, or is a number, a date, a time or an amount.
#[inline]
pub fn is_figure(value: &[u8]) -> bool {
    let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b' ' | b'$' | b'%' | b'+'..=b'/' | b':');
    // The letters of `1.5e-3` and of `2026-03-02T10:00Z` follow a digit.
    let is_notation_letter = |at: usize| {
        matches!(value[..at], [.., b'0'..=b'9'])
            && matches!(value[at..], [b'e' | b'E' | b'T', b'0'..=b'9' | b'+' | b'-', ..] | [b'Z'])
    };
    value.len() <= LONGEST_FIGURE
        && value.iter().enumerate().all(|(at, byte)| is_part(byte) || is_notation_letter(at))
}

/// Whether `value` is a number of up to 64 bits in hexadecimal, such as `0x1f`.
#[inline]
fn is_hexadecimal(value: &[u8]) -> bool {
    let digits = value.trim_ascii().strip_prefix(b"0x");
    digits.is_some_and(|digits| digits.len() <= 16 && digits.iter().all(u8::is_ascii_hexdigit))
}

/// Whether `value` is a message in a table where no column has been named.
#[inline]
pub fn is_text(value: &[u8]) -> bool {
    !is_figure(value) && !is_null(value) && !is_hexadecimal(value)
}

/// Whether `value` is a date with a time, such as `2026-03-02T10:00Z`.
#[inline]
pub fn is_timestamp(value: &[u8]) -> bool {
    matches!(value.get(10..14), Some([b'T', _, _, b':'])) && is_figure(value)
}
