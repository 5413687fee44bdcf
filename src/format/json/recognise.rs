//! Telling JSON from other text by its first bytes.

use super::path::Paths;
use super::scanner::{Scanner, Stop};
use super::walk::Walker;
use crate::format::contract::Sight;
use crate::format::layout::Layout;
use crate::format::lines::{has_line_end, is_blank, line_at};
use crate::kernel::find_in_string;

/// What the first bytes of an input show it to be.
pub enum Recognition {
    /// One JSON document, or several in a row.
    Document,
    /// JSON Lines.
    Lines,
    NotJson,
}

/// What kind of JSON the input that opens with `head` is, or `None` to see more of the input.
///
/// The first value must be an object or an array, with a string or a key in it, and nothing but
/// an object may follow on its line. So `[1] A footnote` and `[10:02] <al> hi` are text.
pub fn recognise(head: &[u8], sight: Sight) -> Option<Recognition> {
    let may_wait = matches!(sight, Sight::Some | Sight::Live);
    let start = head.len() - head.trim_ascii_start().len();
    match head.get(start) {
        Some(b'{' | b'[') => {}
        None if sight == Sight::Some => return None,
        _ => return Some(Recognition::NotJson),
    }
    let paths = Paths::new(&Layout::default(), true);
    let mut walker = Walker::default();
    let is_complete = sight == Sight::All;
    let mut scanner = Scanner {
        bytes: head,
        at: start,
        end: head.len(),
        is_complete,
        is_lenient: false,
        search: find_in_string,
    };
    // Reads the first value to its end.
    let outcome = loop {
        match walker.step(&paths, &mut scanner) {
            Ok(_) if !walker.open.is_empty() => {}
            outcome => break outcome.map(drop),
        }
    };
    let value = &head[start..scanner.at];
    let has_strings = value.contains(&b'"');
    let rest_of_line = line_at(head, scanner.at, true).map_or(&[][..], |line| &head[line.text]);
    let rest = rest_of_line.trim_ascii_start();
    Some(match outcome {
        Err(Stop::CutShort) if may_wait => return None,
        Err(Stop::CutShort) if has_strings => Recognition::Document,
        Ok(()) if !has_strings => Recognition::NotJson,
        Ok(()) if rest.starts_with(b"{") => Recognition::Document,
        Ok(()) if !rest.is_empty() => Recognition::NotJson,
        // A value on one line with nothing after it is a document, whose records are inside it.
        Ok(()) if sight == Sight::Some && is_blank(&head[scanner.at..]) => return None,
        Ok(()) if has_line_end(value) || (is_complete && is_blank(&head[scanner.at..])) => {
            Recognition::Document
        }
        Ok(()) => Recognition::Lines,
        Err(_) => Recognition::NotJson,
    })
}
