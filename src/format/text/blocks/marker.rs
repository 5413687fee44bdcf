//! The marker lines of the block format: `START`, `END` and `ENDOFINPUT`, in any letter case and
//! with any blanks around them.

use crate::base::text::BOM;
use crate::format::lines::is_blank;

/// The length of `ENDOFINPUT`.
const LONGEST_MARKER: usize = 10;
/// A line of this many bytes is no marker, even if most of the bytes are blanks from outside ASCII.
const TOO_LONG: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Start,
    End,
    EndOfInput,
}

/// The marker that `line` holds, if the line holds nothing else.
pub fn marker(line: &[u8]) -> Option<Marker> {
    // Files that were concatenated bring their byte order marks along.
    let mut word = line.strip_prefix(BOM).unwrap_or(line).trim_ascii();
    // A word with ASCII at both ends cannot be trimmed further, so its length alone rules it out.
    if word.len() >= TOO_LONG
        || (word.len() > LONGEST_MARKER && word[0].is_ascii() && word[word.len() - 1].is_ascii())
    {
        return None;
    } else if !word.is_ascii() {
        word = str::from_utf8(word).ok()?.trim().as_bytes();
    }
    let markers =
        [("START", Marker::Start), ("END", Marker::End), ("ENDOFINPUT", Marker::EndOfInput)];
    markers
        .into_iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes()))
        .map(|(_, marker)| marker)
}

pub fn is_end_of_input(line: &[u8]) -> bool {
    marker(line) == Some(Marker::EndOfInput)
}

/// Whether `line` holds nothing but blanks and a byte order mark.
pub fn is_empty(line: &[u8]) -> bool {
    is_blank(line.strip_prefix(BOM).unwrap_or(line))
}
