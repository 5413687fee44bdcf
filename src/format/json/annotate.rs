//! Adding the key, the confidence and the language of each message to its JSON record.

use std::collections::BTreeMap;
use std::ops::Range;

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
struct PathGroup {
    /// The path within the record, without the marks of arrays.
    name: String,
    /// Whether the path goes through an array or has several messages, and so gets lists of values.
    is_list: bool,
    /// The numbers of the messages in the batch.
    messages: Vec<usize>,
}

/// The messages of `record`, grouped by their paths within the record. The groups are in the order
/// in which their paths first occur. The record's JSON lies at `object` of `bytes`.
fn group_by_path(
    bytes: &[u8],
    found: &Found,
    record: &Record,
    object: Range<usize>,
) -> Vec<PathGroup> {
    let Range { start, end } = object;
    let mut walker = Walker::default();
    walker.spells_paths = true;
    let mut scanner = Scanner {
        bytes,
        at: start,
        end,
        is_complete: true,
        is_lenient: false,
        search: find_in_string,
    };
    // The record has been read once already. If it is too deep for all its strings to be listed,
    // the messages before that place are still annotated.
    let _ = walker.record(&Paths::new(&Layout::default(), false), &mut scanner);
    let mut groups = Vec::<PathGroup>::new();
    let mut numbers = BTreeMap::new();
    let mut messages = record.messages.clone().peekable();
    for (hit, path) in walker.hits.iter().zip(&walker.hit_paths) {
        let is_here = |&index: &usize| found.messages[index].range() == hit.contents.range;
        let Some(index) = messages.next_if(is_here) else { continue };
        let path = String::from_utf8_lossy(path);
        let name = path.replace("[]", "");
        let number = *numbers.entry(name.clone()).or_insert(groups.len());
        if number == groups.len() {
            groups.push(PathGroup { name, is_list: false, messages: Vec::new() });
        }
        let group = &mut groups[number];
        group.messages.push(index);
        group.is_list |= path.contains("[]") || group.messages.len() > 1;
    }
    groups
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

/// The keys of `object`, if one of them could be the name of an annotation. Most records hold none
/// of the `suffixes` anywhere, and are not parsed.
fn keys_that_may_clash(object: &[u8], suffixes: &[String]) -> BTreeMap<String, IgnoredAny> {
    let may_clash =
        suffixes.iter().any(|suffix| memchr::memmem::find(object, suffix.as_bytes()).is_some());
    may_clash.then(|| serde_json::from_slice(object).ok()).flatten().unwrap_or_default()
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
    let keys = keys_that_may_clash(object, suffixes);
    // The new members get spaces if a space stands before the quote of the record's first message.
    let first = found.messages[record.messages.start].start as usize;
    let space = if bytes[first - 2] == b' ' { " " } else { "" };
    let mut added = Buffer::default();
    for group in group_by_path(bytes, found, record, end - object.len()..end) {
        for suffix in suffixes {
            let name = format!("{}{suffix}", group.name);
            if keys.contains_key(&name) {
                return Err(format!("the record already has a field '{name}'"));
            }
            let each = group.messages.iter().map(|&index| to_json(values(index, suffix)));
            let joined = each.collect::<Vec<_>>().join(",");
            let value = if group.is_list { format!("[{joined}]") } else { joined };
            added.push(format!(",{space}{}:{space}{value}", Value::from(name)).as_bytes());
        }
    }
    Ok(Some(Insertion { at: bytes[..end - 1].trim_ascii_end().len(), bytes: added }))
}
