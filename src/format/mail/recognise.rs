//! Telling mail from other text by its first bytes.

use super::headers::{Headers, field_name};
use crate::base::text::BOM;
use crate::format::contract::Sight;
use crate::format::lines::{after_line, line_at};
use crate::format::vocabulary::is_shifted;

/// The fields that people type above a note too.
const EVERYDAY_FIELDS: [&str; 5] = ["from", "to", "cc", "subject", "date"];
/// The fields that only programs for mail and news write.
const TECHNICAL_FIELDS: [&str; 8] = [
    "received",
    "return-path",
    "delivered-to",
    "message-id",
    "mime-version",
    "content-type",
    "content-transfer-encoding",
    "newsgroups",
];
/// The fields of news that other kinds of text have too, and so do not count as technical.
const AMBIGUOUS_FIELDS: [&str; 1] = ["path"];

fn is_among(name: &[u8], known: &[&str]) -> bool {
    known.iter().any(|other| name.eq_ignore_ascii_case(other.as_bytes()))
}

fn is_known(name: &[u8]) -> bool {
    is_among(name, &EVERYDAY_FIELDS)
        || is_among(name, &TECHNICAL_FIELDS)
        || is_among(name, &AMBIGUOUS_FIELDS)
}

/// Whether `line` opens a mail in a mailbox beyond doubt, as `From al Mon Mar  2 ...` does.
fn is_dated_envelope(line: &[u8]) -> bool {
    let days = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.nth(2).is_some_and(|word| is_among(word.strip_suffix(b",").unwrap_or(word), &days))
}

/// Whether an input that opens with `head` is mail, or `None` to see more of it.
///
/// Mail has a `From` field and another that is known, or two technical ones, or a mailbox's `From `
/// line above any known field. A list of `name: text` lines, as in a chat, has none of those.
pub fn recognise(head: &[u8], sight: Sight) -> Option<bool> {
    let head = head.trim_ascii_start();
    let may_wait = matches!(sight, Sight::Some | Sight::Live);
    let Some(first) = line_at(head, 0, !may_wait) else {
        return (sight != Sight::Some).then_some(false);
    };
    let first_line = &head[first.text];
    let has_envelope = first_line.starts_with(b"From ") && field_name(first_line).is_none();
    let body = &head[if has_envelope { first.next } else { 0 }..];
    let headers = Headers::read(body);
    let count = |known: &[&str]| headers.names().filter(|name| is_among(name, known)).count();
    let known = headers.names().filter(|name| is_known(name)).count();
    let is_mail = (has_envelope && known > 0)
        || (count(&["from"]) == 1 && known > 1)
        || count(&TECHNICAL_FIELDS) > 1;
    // A live feed is waited for only if its first line speaks of mail.
    let is_worth_waiting = sight == Sight::Some
        || (has_envelope && is_dated_envelope(first_line))
        || field_name(first_line).is_some_and(is_known);
    let is_header_open = line_at(body, headers.end, false).is_none();
    let should_wait = !is_mail && may_wait && is_header_open && is_worth_waiting;
    if should_wait { None } else { Some(is_mail) }
}

/// Whether the header of the mail or mailbox that opens with `head` was shifted along with its
/// text.
pub fn has_shifted_headers(head: &[u8]) -> bool {
    let head = head.strip_prefix(BOM).unwrap_or(head).trim_ascii_start();
    let first_line = &head[..after_line(head, 0)];
    let start = if field_name(first_line).is_some() { 0 } else { first_line.len() };
    let known = [&EVERYDAY_FIELDS[..], &TECHNICAL_FIELDS, &AMBIGUOUS_FIELDS].concat();
    is_shifted(Headers::read(&head[start..]).names(), &known)
}
