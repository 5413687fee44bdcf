//! JSON Lines: the chosen string fields of each record, found where they are written.

use std::collections::BTreeMap;
use std::fmt;

use fearless_simd::Simd;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::flat::{self, Inside};
use super::found::Found;
use super::json;
use super::lines::{Lines, is_blank};
use crate::base::{Message, Note, Quoting, Severity, text::BOM};
use crate::kernel::{Kernel, dispatch};

pub fn split(kernel: Kernel, lines: &Lines, fields: &[String], found: &mut Found) {
    let are_flat = fields.iter().all(|field| flat::suits(field));
    dispatch!(kernel, simd => for line in 0..lines.len() {
        let before = found.messages.len();
        let is_read = are_flat && fields.iter().zip(0..=u8::MAX).all(#[inline(always)] |(name, field)| {
            let inside = flat::find(simd, lines.bytes, lines.range(line), name.as_bytes());
            inside.map(|inside| found.messages.push(message(inside, line, field))).is_some()
        });
        if !is_read {
            found.messages.truncate(before);
            read_record(lines, line, fields, found);
        }
    }, else (0..lines.len()).for_each(|line| read_record(lines, line, fields, found)));
    if fields.len() > 1 {
        found.messages.sort_by_key(|message| message.start);
        found.messages.dedup_by_key(|message| message.start);
    }
}

#[inline(always)]
fn message(Inside { range, is_simple }: Inside, line: usize, field: u8) -> Message {
    Message {
        quoting: if is_simple { Quoting::SimpleJson } else { Quoting::Json },
        field,
        ..Message::new(range, line)
    }
}

/// Reads any line.
fn read_record(lines: &Lines, line: usize, fields: &[String], found: &mut Found) {
    let record = lines.text(line);
    let record = record.strip_prefix(BOM).unwrap_or(record);
    if is_blank(record) {
        return;
    }
    let before = found.messages.len();
    for (path, field) in fields.iter().zip(0..=u8::MAX) {
        let value = find(record, path).map(|value| value.map(RawValue::get));
        let cause = match &value {
            Ok(Some("null")) => continue,
            Ok(Some(value)) if value.starts_with('"') => {
                let start = value.as_ptr().addr() - lines.bytes.as_ptr().addr();
                let range = start + 1..start + value.len() - 1;
                let is_simple = json::is_simple(&lines.bytes[range.clone()]);
                found.messages.push(message(Inside { range, is_simple }, line, field));
                continue;
            }
            Ok(Some(_)) => format!("the field '{path}' is not a string"),
            Ok(None) => format!("the record has no field '{path}'"),
            Err(error) if error.is_data() => "the record is not a JSON object".to_owned(),
            Err(error) => {
                format!("bad JSON: {}", error.to_string().replace("line 1 column", "column"))
            }
        };
        found.notes.push(Note::at(Severity::Broken, line, cause));
        if value.is_err() {
            found.messages.truncate(before);
            break;
        }
    }
}

/// Whether `object` has the key `name`, which ends in `suffix`.
pub fn has_key(object: &[u8], name: &str, suffix: &str) -> bool {
    let object = object.strip_prefix(BOM).unwrap_or(object);
    memchr::memmem::find(object, suffix.as_bytes()).is_some()
        && find(object, name).is_ok_and(|value| value.is_some())
}

/// The value of `path` in an object: a key of that name, or else keys within keys, with dots
/// between them. Of two equal keys the last counts, as in most readers.
fn find<'a>(object: &'a [u8], path: &str) -> serde_json::Result<Option<&'a RawValue>> {
    let mut reader = serde_json::Deserializer::from_slice(object);
    let value = reader.deserialize_map(Lookup(path))?;
    reader.end()?;
    Ok(value)
}

struct Lookup<'p>(&'p str);

impl<'de> Visitor<'de> for Lookup<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        // For each key that the path starts with: what is left of the path, and the last value.
        let (mut direct, mut parents) = (None, BTreeMap::new());
        // Read as text, a key with a lone surrogate would fail the whole record.
        while let Some(key) = map.next_key::<&RawValue>()? {
            match after_key(self.0, key).map(|rest| (rest, rest.strip_prefix('.'))) {
                Some(("", _)) => direct = Some(map.next_value()?),
                Some((_, Some(inner))) => {
                    parents.insert(inner.len(), (inner, map.next_value::<&RawValue>()?));
                }
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        let nested =
            |&(inner, parent): &(&str, &'de RawValue)| find(parent.get().as_bytes(), inner).ok()?;
        Ok(direct.or_else(|| parents.values().find_map(nested)))
    }
}

/// What is left of `path` after `key`, if it starts with that.
fn after_key<'p>(path: &'p str, key: &RawValue) -> Option<&'p str> {
    let written = key.get();
    if written.contains('\\') {
        return path.strip_prefix(&serde_json::from_str::<String>(written).ok()?);
    }
    path.strip_prefix(written.get(1..written.len() - 1)?)
}
