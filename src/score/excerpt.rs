//! A fair sample of a long text.

use super::family::Family;
use crate::base::text;

/// An excerpt takes this many windows, spread evenly, so that no header or signature rules the
/// excerpt.
const WINDOWS: usize = 8;
/// The most bytes that a window's edge moves so as to fall between two words. Few words are longer.
const LONGEST_TRIM: usize = 10;

/// Room for an excerpt.
#[derive(Default)]
pub struct Excerpt(Vec<u8>);

impl Excerpt {
    /// All of `bytes` if there are at most `most`, and otherwise about `most` bytes from windows
    /// spread across them, each followed by a line end.
    ///
    /// A window skips ahead to a symbol of one of the `families`, so that a few words in a long
    /// table of figures are not missed.
    pub fn of<'a>(&'a mut self, families: &[Family], bytes: &'a [u8], most: usize) -> &'a [u8] {
        let room = &mut self.0;
        if bytes.len() <= most {
            return bytes;
        }
        room.clear();
        let is_symbol =
            |&byte: &u8| families.iter().any(|family| family.starts_symbol[usize::from(byte)]);
        let part_len = bytes.len().div_ceil(WINDOWS);
        for start in (0..bytes.len()).step_by(part_len) {
            let part = &bytes[start..bytes.len().min(start + part_len)];
            let Some(mut from) = part.iter().position(is_symbol) else { continue };
            // A symbol at the very start of a later part is probably in the middle of a word.
            if start > 0 && from < 2 {
                let space = part[from..].iter().take(LONGEST_TRIM).position(|&byte| byte == b' ');
                from += space.map_or(0, |at| at + 1);
            }
            let window = &part[from..];
            let end = text::safe_cut(window, window.len().min(most / WINDOWS));
            // A window that is cut short drops the broken word at its end.
            let trim = window[..end].iter().rev().take(LONGEST_TRIM).position(|&byte| byte == b' ');
            room.extend(&window[..end - trim.filter(|_| end < window.len()).unwrap_or(0)]);
            room.push(b'\n');
        }
        room
    }
}
