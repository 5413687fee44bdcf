//! Finding the lists of numbers inside a message that spell out some text, as in `key: 48 65 6c 6c`.

use std::ops::Range;

use crate::base::text::{has_any, is_digit};
use crate::recipe::number;
use crate::tuning::spans::SHORTEST_LIST;

/// The ways to write a printable character of ASCII as a number. Each way has a bit.
fn ways_to_read(item: &[u8]) -> u8 {
    let is_printable = |digits, radix| matches!(number(digits, radix), Some(0x20..=0x7E));
    match item {
        [b'0', b'x' | b'X', digits @ ..] if digits.len() == 2 => u8::from(is_printable(digits, 16)),
        [_, _] => u8::from(is_printable(item, 16)) << 1 | u8::from(is_printable(item, 10)) << 2,
        [_, _, _] => u8::from(is_printable(item, 10)) << 2,
        _ if item.len() == 8 => u8::from(is_printable(item, 2)) << 3,
        _ => 0,
    }
}

/// The runs of numbers in `text` that are all printable characters when read in one way, in order.
/// Tables of other numbers are common, and are not worth a search.
pub fn find(text: &[u8]) -> Vec<Range<usize>> {
    let mut lists = Vec::new();
    if !has_any(text, is_digit)
        || text.iter().filter(|byte| byte.is_ascii_digit()).count() < SHORTEST_LIST
    {
        return lists;
    }
    let mut list = 0..0;
    let mut count = 0;
    let mut ways = 0;
    let mut start = 0;
    // A word after the text closes the last list.
    for item in text.split(|byte| !byte.is_ascii_alphanumeric()).chain([&b"end"[..]]) {
        let range = start..start + item.len();
        start = range.end + 1;
        if item.is_empty() {
            continue;
        }
        let of_item = ways_to_read(item);
        let is_next = || matches!(text[list.end..range.start], [b' ' | b','] | [b',', b' ']);
        if ways & of_item != 0 && is_next() {
            list.end = range.end;
            count += 1;
            ways &= of_item;
        } else {
            lists.extend((count >= SHORTEST_LIST).then_some(list));
            list = range;
            count = 1;
            ways = of_item;
        }
    }
    lists
}

#[test]
fn only_lists_of_printable_characters_are_found() {
    let found =
        |text: &'static str| Vec::from_iter(find(text.as_bytes()).into_iter().map(|at| &text[at]));
    let hex = "4d 65 65 74 20 61 74 20 6e 69 6e 65";
    assert_eq!(found("be at 4d 65 65 74 20 61 74 20 6e 69 6e 65"), [hex]);
    assert_eq!(found("[77, 101, 101, 116, 32, 97, 116, 32, 110, 105, 110, 101] 7").len(), 1);
    assert!(found("rows 1 2 3 5 8 13 21 34 55 89 144 233 377 610").is_empty());
}
