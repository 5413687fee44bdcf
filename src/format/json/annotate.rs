//! Adding the key, the confidence and the language of each message to its JSON record.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::path::Paths;
use super::scanner::Scanner;
use super::walk::Walker;
use crate::base::{Buffer, text::BOM};
use crate::format::contract::{Annotation, Insertion, Values};
use crate::format::found::{Found, Record};
use crate::format::layout::Layout;
use crate::kernel::find_in_string;

/// The messages of a record that have one path.
struct Field {
    /// The path within the record, without the marks of arrays.
    name: String,
    is_list: bool,
    messages: Vec<usize>,
}

/// The messages of `record` by their paths within it, in the order in which those first occur.
fn fields(bytes: &[u8], found: &Found, record: &Record, start: usize, end: usize) -> Vec<Field> {
    let mut walker = Walker::default();
    walker.spells_paths = true;
    let mut scanner = Scanner { bytes, at: start, end, is_complete: true, search: find_in_string };
    // The record has been read once already. If it is too deep for all its strings to be listed,
    // the messages before that place are still annotated.
    let _ = walker.record(&Paths::new(&Layout::default(), false), &mut scanner);
    let mut fields = Vec::<Field>::new();
    let mut numbers = BTreeMap::new();
    let mut messages = record.messages.clone().peekable();
    for (hit, path) in walker.hits.iter().zip(&walker.hit_paths) {
        let is_here = |&index: &usize| found.messages[index].range() == hit.inside.range;
        let Some(index) = messages.next_if(is_here) else { continue };
        let path = String::from_utf8_lossy(path);
        let name = path.replace("[]", "");
        let number = *numbers.entry(name.clone()).or_insert(fields.len());
        if number == fields.len() {
            fields.push(Field { name, is_list: false, messages: Vec::new() });
        }
        let field = &mut fields[number];
        field.messages.push(index);
        field.is_list |= path.contains("[]") || field.messages.len() > 1;
    }
    fields
}

fn to_json(annotation: Annotation) -> String {
    match annotation {
        Annotation::Number(number) => number,
        Annotation::Text(text) => Value::from(text).to_string(),
        Annotation::Ranges(ranges) => {
            Value::from_iter(ranges.iter().map(|range| [range.start, range.end])).to_string()
        }
    }
}

/// The members to add at the end of `record`: one for each path of its messages and each suffix. A
/// path through an array gets a list of values.
pub fn annotate(
    paths: &Paths,
    suffixes: &[String],
    bytes: &[u8],
    found: &Found,
    record: &Record,
    values: Values,
) -> Result<Option<Insertion>, String> {
    let written = bytes[record.bytes.clone()].trim_ascii_end();
    let object = written.strip_prefix(BOM).unwrap_or(written).trim_ascii_start();
    let end = record.bytes.start + written.len();
    if !object.starts_with(b"{") {
        return if paths.field_count == 0 {
            Ok(None)
        } else {
            Err("the record is no object".into())
        };
    }
    let may_clash =
        suffixes.iter().any(|own| memchr::memmem::find(object, own.as_bytes()).is_some());
    let keys: BTreeMap<String, IgnoredAny> =
        may_clash.then(|| serde_json::from_slice(object).ok()).flatten().unwrap_or_default();
    let first = found.messages[record.messages.start].start as usize;
    let space = if bytes[first - 2] == b' ' { " " } else { "" };
    let mut added = Buffer::default();
    for field in fields(bytes, found, record, end - object.len(), end) {
        for suffix in suffixes {
            let name = format!("{}{suffix}", field.name);
            if keys.contains_key(&name) {
                return Err(format!("the record already has a field '{name}'"));
            }
            let each = field.messages.iter().map(|&index| to_json(values(index, suffix)));
            let joined = each.collect::<Vec<_>>().join(",");
            let value = if field.is_list { format!("[{joined}]") } else { joined };
            added.push(format!(",{space}{}:{space}{value}", Value::from(name)).as_bytes());
        }
    }
    Ok(Some(Insertion { at: bytes[..end - 1].trim_ascii_end().len(), bytes: added }))
}
