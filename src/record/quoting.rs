//! Taking a message out of its record's quoting, and putting another in its place.

use super::{cell, json, mime};
use crate::base::{Buffer, Quoting, limits::IS_PAGE};
use crate::cipher::Direction;

/// `raw` without its quoting, written into `room` if that differs.
pub fn unquote<'a>(raw: &'a [u8], quoting: Quoting, room: &'a mut Buffer) -> &'a [u8] {
    room.truncate(0);
    let mut fold = |pair: [u8; 2], with: u8| {
        let mut rest = raw;
        while let Some(at) = memchr::memchr(pair[0], rest) {
            room.push(&rest[..at]);
            room.push(&[with]);
            rest = rest[at..].strip_prefix(&pair).unwrap_or(&rest[at + 1..]);
        }
        room.push(rest);
    };
    match quoting {
        Quoting::None | Quoting::BareCell => return raw,
        Quoting::Returns => fold(*b"\r\n", b'\n'),
        Quoting::QuotedCell => fold(*b"\"\"", b'"'),
        Quoting::Json | Quoting::SimpleJson => json::unescape(raw, room),
        Quoting::Mail | Quoting::Mailbox if IS_PAGE => return raw,
        Quoting::Mail | Quoting::Mailbox => mime::read(raw, quoting == Quoting::Mailbox, room),
    }
    room
}

/// Appends `new` in place of `old`, which is `raw` without its quoting. It `is_aligned` if each
/// character has become one that needs no other escape than a quote does.
pub fn requote(
    [raw, old, new]: [&[u8]; 3],
    (quoting, is_aligned): (Quoting, bool),
    direction: Direction,
    out: &mut Buffer,
) {
    if new == old {
        out.push(raw);
    } else if matches!(quoting, Quoting::Mail | Quoting::Mailbox) && !IS_PAGE {
        mime::write(raw, new, quoting == Quoting::Mailbox, out);
    } else if matches!(quoting, Quoting::Json | Quoting::SimpleJson) {
        if is_aligned { json::escape_like(raw, new, out) } else { json::escape(new, out) }
    } else {
        // A guard in ciphertext would be decoded as part of the message.
        let guard = direction == Direction::Decrypt && cell::is_formula(new);
        cell::append(old, new, quoting, guard, out);
    }
}

/// Whether a message can be shifted as it is written, over an alphabet of letters.
#[inline]
pub fn shifts_in_place(raw: &[u8], quoting: Quoting) -> bool {
    let is_cell = matches!(quoting, Quoting::BareCell | Quoting::QuotedCell);
    !matches!(quoting, Quoting::Json | Quoting::Mail | Quoting::Mailbox)
        & !(is_cell & raw.first().is_some_and(|&first| cell::may_open_formula(first)))
}
