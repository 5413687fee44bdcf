//! JSON Lines: the chosen string fields of each record, found where they are written.

use fearless_simd::Simd;

use super::flat::{self, Inside};
use super::found::Found;
use super::json;
use super::lines::{Lines, is_blank};
use super::path::{self, Hit};
use crate::base::{Buffer, Message, Note, Quoting, Severity, text::BOM};
use crate::kernel::{Kernel, dispatch};

/// The paths of the messages in a record, and that of their sender.
#[derive(Debug)]
pub struct Paths {
    pub fields: Vec<String>,
    pub sender: Option<String>,
}

pub fn split(kernel: Kernel, lines: &Lines, paths: &Paths, found: &mut Found) {
    let are_flat = paths.fields.iter().chain(&paths.sender).all(|field| flat::suits(field));
    dispatch!(kernel, simd => for line in 0..lines.len() {
        let before = found.messages.len();
        if !are_flat || read_flat(simd, lines, line, paths, found).is_none() {
            found.messages.truncate(before);
            read_record(lines, line, paths, found);
        }
    }, else (0..lines.len()).for_each(|line| read_record(lines, line, paths, found)));
}

#[inline(always)]
fn read_flat<S: Simd>(
    simd: S,
    lines: &Lines,
    line: usize,
    paths: &Paths,
    found: &mut Found,
) -> Option<()> {
    let (before, sender) = (found.messages.len(), paths.sender.as_deref());
    let mut name = None;
    for (path, field) in paths.fields.iter().zip(0..=u8::MAX) {
        let inside;
        (inside, name) = flat::find(simd, lines.bytes, lines.range(line), path, sender)?;
        found.messages.extend(inside.map(|inside| message(inside, line, field)));
    }
    if paths.fields.len() > 1 {
        put_in_order(&mut found.messages, before);
    }
    if sender.is_some() {
        found.groups.name_up_to(found.messages.len(), name.map_or(&[], |name| &lines.bytes[name]));
    }
    Some(())
}

/// Sorts the messages from `first` on. Of two fields that name one string, the first has it.
fn put_in_order(messages: &mut Vec<Message>, first: usize) {
    if !messages[first..].is_sorted_by(|a, b| a.start < b.start) {
        let mut own = messages.split_off(first);
        own.sort_by_key(|message| message.start);
        own.dedup_by_key(|message| message.start);
        messages.append(&mut own);
    }
}

#[inline(always)]
fn message(Inside { range, is_simple }: Inside, line: usize, field: u8) -> Message {
    let quoting = if is_simple { Quoting::SimpleJson } else { Quoting::Json };
    Message { quoting, field, ..Message::new(range, line) }
}

/// Adds the strings among `hits`, which lie in `bytes`. Returns whether any other value is amiss:
/// it is neither null nor in an array.
pub fn add_strings(
    bytes: &[u8],
    hits: &[Hit],
    (line, field): (usize, u8),
    found: &mut Found,
) -> bool {
    for value in hits.iter().map(|hit| hit.value).filter(|value| value.starts_with('"')) {
        let start = value.as_ptr().addr() - bytes.as_ptr().addr();
        let range = start + 1..start + value.len() - 1;
        let is_simple = json::is_simple(&bytes[range.clone()]);
        found.messages.push(message(Inside { range, is_simple }, line, field));
    }
    hits.iter()
        .any(|hit| hit.element.is_none() && hit.value != "null" && !hit.value.starts_with('"'))
}

/// Ends a record, whose messages are those from `first` on. Each is of the one of `senders` that is
/// in its own element, or in none.
pub fn close_record(bytes: &[u8], first: usize, senders: Option<&[Hit]>, found: &mut Found) {
    put_in_order(&mut found.messages, first);
    let (Some(mut senders), mut name) = (senders, Buffer::default()) else { return };
    let place =
        |hit: &Hit| hit.element.map_or(bytes.as_ptr_range(), |own| own.as_bytes().as_ptr_range());
    for index in first..found.messages.len() {
        let at = bytes[found.messages[index].start as usize..].as_ptr();
        senders = &senders[senders.iter().take_while(|hit| place(hit).end <= at).count()..];
        name.truncate(0);
        match senders.first().filter(|hit| place(hit).contains(&at)).map(|hit| hit.value.as_bytes())
        {
            None | Some(b"null") => {}
            Some([b'"', inside @ .., b'"']) => json::unescape(inside, &mut name),
            Some(other) => name.push(other),
        }
        found.groups.name_up_to(index + 1, &name);
    }
}

/// What is wrong with a record that gave this `error`.
fn fault(error: &serde_json::Error) -> String {
    match error.is_data() {
        true => "the record is not a JSON object".to_owned(),
        false => format!("bad JSON: {}", error.to_string().replace("line 1 column", "column")),
    }
}

/// Reads any line.
fn read_record(lines: &Lines, line: usize, paths: &Paths, found: &mut Found) {
    let record = lines.text(line);
    let (record, before, mut hits) =
        (record.strip_prefix(BOM).unwrap_or(record), found.messages.len(), Vec::new());
    if is_blank(record) {
        return;
    }
    for (path, field) in paths.fields.iter().zip(0..=u8::MAX) {
        hits.clear();
        let cause = match path::find(record, path, &mut hits) {
            Ok(true) if !add_strings(lines.bytes, &hits, (line, field), found) => continue,
            Ok(true) => format!("the field '{path}' is not a string"),
            Ok(false) if path::is_optional(path) => continue,
            Ok(false) => format!("the record has no field '{path}'"),
            Err(error) => {
                found.messages.truncate(before);
                return found.notes.push(Note::at(Severity::Broken, line, fault(&error)));
            }
        };
        found.notes.push(Note::at(Severity::Broken, line, cause));
    }
    hits.clear();
    let has_sender = paths.sender.as_ref().map(|path| path::find(record, path, &mut hits));
    close_record(lines.bytes, before, has_sender.map(|_| &hits[..]), found);
}
