//! One JSON document of any size, such as a chat export.
//!
//! A skimmer goes down the fields' paths, in turn and in little memory, as far as the elements of
//! their last arrays. Those are the *records*, which are then read in parallel as lines of JSON are.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::found::Found;
use super::jsonl::{Paths, add_strings, close_record};
use super::lines::count_line_ends;
use super::path::{self, DEEPEST, Hit, Step};
use crate::base::{Note, Severity};

/// The fields whose paths lead to a value: the number of each, and how much of its path is left.
type Ways = SmallVec<[(u8, u16); 4]>;

#[derive(Debug)]
struct Record {
    bytes: Range<usize>,
    ways: Ways,
    is_element: bool,
}

/// The records of one chunk.
#[derive(Debug)]
pub struct Skimmed {
    /// As they go on from the top of the document.
    paths: Arc<Paths>,
    records: Vec<Record>,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Value,
    Key,
    Colon,
    /// A comma, or the end of the array or object.
    Separator,
}

pub struct Skimmer {
    paths: Arc<Paths>,
    /// For each array and object that is open: the byte that closes it, and the ways to it.
    open: Vec<(u8, Ways)>,
    /// Those to the next value.
    ways: Ways,
    next: Next,
    /// Whether the last token opened an array or an object.
    is_first: bool,
    /// For each field: whether the document has been seen to have what leads to it.
    are_met: Vec<bool>,
    is_broken: bool,
}

/// The length of the value that `bytes` start with, or `None` if more of it may be to come.
fn value_len(bytes: &[u8], at_end: bool) -> Result<Option<usize>, (usize, String)> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Err(error)) if at_end || !error.is_eof() => {
            let cause = error.to_string();
            Err((
                error.line().saturating_sub(1),
                format!("bad JSON: {}", cause.split(" at line").next().unwrap_or_default()),
            ))
        }
        Some(Ok(_))
            if at_end || values.byte_offset() < bytes.len() || b"\"[{".contains(&bytes[0]) =>
        {
            Ok(Some(values.byte_offset()))
        }
        _ => Ok(None),
    }
}

impl Skimmed {
    pub fn new(fields: &[String], sender: Option<&str>) -> Self {
        let fields = fields.iter().map(|field| path::from_the_top(field)).collect();
        // A sender is looked for in the record, whether or not its path is spelled out that far.
        let sender = sender.map(|own| {
            own.rsplit_once("[]").map_or_else(|| path::from_the_top(own), |parts| parts.1.into())
        });
        Self { paths: Arc::new(Paths { fields, sender }), records: Vec::new() }
    }

    /// What is left of the path of `field` in the record that starts at `start`.
    pub fn path_within(&self, start: usize, field: u8) -> &str {
        let record =
            &self.records[self.records.partition_point(|record| record.bytes.start < start)];
        record.ways.iter().find(|way| way.0 == field).map_or("", |&way| rest(&self.paths, way))
    }

    pub fn split(&self, bytes: &[u8], found: &mut Found) {
        let (mut line, mut counted, mut hits) = (0, 0, Vec::new());
        let mut line_at = |at: usize| {
            line += count_line_ends(&bytes[counted.min(at)..at]);
            counted = counted.max(at);
            line
        };
        for Record { bytes: range, ways, is_element } in &self.records {
            let (first, line) = (found.messages.len(), line_at(range.start));
            let Ok(value) =
                serde_json::from_slice::<&RawValue>(&bytes[range.clone()]).map(RawValue::get)
            else {
                found.notes.push(Note::at(
                    Severity::Broken,
                    line,
                    "bad JSON: the record is not UTF-8",
                ));
                continue;
            };
            let record = Hit { value, element: is_element.then_some(value) };
            for &way in ways {
                hits.clear();
                let (rest, name) = (
                    rest(&self.paths, way),
                    self.paths.fields[usize::from(way.0)].trim_start_matches('.'),
                );
                let is_there = path::follow(record, rest, 0, &mut hits)
                    || *is_element
                    || path::is_optional(name);
                let cause = match add_strings(bytes, &hits, (line, way.0), found) {
                    true => format!("the field '{name}' is not a string"),
                    false if is_there => continue,
                    false if value.starts_with('[') => {
                        format!("the document is an array; its path is '[].{name}'")
                    }
                    false => format!("the document has no field '{name}'"),
                };
                found.notes.push(Note::at(Severity::Broken, line, cause));
            }
            hits.clear();
            let has_sender =
                self.paths.sender.as_ref().map(|rest| path::follow(record, rest, 0, &mut hits));
            close_record(bytes, first, has_sender.map(|_| &hits[..]), found);
            for message in &mut found.messages[first..] {
                message.line = line_at(message.start as usize) as u32;
            }
            found.records.extend((found.messages.len() > first).then(|| range.clone()));
        }
        found.line_ends = line_at(bytes.len());
    }
}

fn rest(paths: &Paths, (field, left): (u8, u16)) -> &str {
    let path = &paths.fields[usize::from(field)];
    &path[path.len() - usize::from(left)..]
}

impl Skimmer {
    pub fn new(Skimmed { paths, .. }: &Skimmed) -> Self {
        let (paths, are_met) = (paths.clone(), vec![false; paths.fields.len()]);
        Self {
            paths,
            open: Vec::new(),
            ways: Ways::new(),
            next: Next::Value,
            is_first: false,
            are_met,
            is_broken: false,
        }
    }

    /// The `ways` that go on after a `step`.
    fn onward(&self, ways: &Ways, step: impl Fn(Step) -> Option<usize>) -> Ways {
        let onward =
            |&way: &(u8, u16)| Some((way.0, step(path::step(rest(&self.paths, way))?)? as u16));
        ways.iter().filter_map(onward).collect()
    }

    /// Reads the value that `bytes` start with, or enters it. Returns its length, and whether it is
    /// a record.
    fn value(
        &mut self,
        bytes: &[u8],
        at_end: bool,
    ) -> Result<Option<(usize, bool)>, (usize, String)> {
        let is_element = self.open.last().is_some_and(|open| open.0 == b']');
        self.ways = match self.open.last() {
            None => (0..=u8::MAX)
                .zip(&self.paths.fields)
                .map(|(field, path)| (field, path.len().min(u16::MAX.into()) as u16))
                .collect(),
            Some((b']', ways)) => ways.clone(),
            Some(_) => self.ways.clone(),
        };
        let ends = self.ways.iter().filter(|&&way| !rest(&self.paths, way).contains("[]")).count();
        let is_record = ends > 0 && (is_element || ends == self.ways.len());
        if is_record || !b"[{".contains(&bytes[0]) {
            let Some(len) = value_len(bytes, at_end)? else { return Ok(None) };
            self.ways
                .iter()
                .filter(|_| is_record || bytes[0] == b'n')
                .for_each(|way| self.are_met[usize::from(way.0)] = true);
            self.next = if self.open.is_empty() { Next::Value } else { Next::Separator };
            return Ok(Some((len, is_record)));
        } else if self.open.len() == 16 * DEEPEST {
            return Err((0, format!("the document is nested more than {} deep", 16 * DEEPEST)));
        }
        let mut ways = std::mem::take(&mut self.ways);
        self.next = Next::Key;
        if bytes[0] == b'[' {
            ways = self.onward(&ways, |step| {
                if let Step::Elements(rest) = step { Some(rest.len()) } else { None }
            });
            ways.iter().for_each(|way| self.are_met[usize::from(way.0)] = true);
            self.next = Next::Value;
        }
        self.open.push((bytes[0] + 2, ways));
        Ok(Some((1, false)))
    }

    /// The same for any token.
    fn token(
        &mut self,
        bytes: &[u8],
        at_end: bool,
    ) -> Result<Option<(usize, bool)>, (usize, String)> {
        let (depth, closer) = (self.open.len(), self.open.last().map(|open| open.0));
        let mut read = Some((1, false));
        match (self.next, bytes[0]) {
            (next, byte) if Some(byte) == closer && (next == Next::Separator || self.is_first) => {
                self.open.pop();
                self.next = if depth == 1 { Next::Value } else { Next::Separator };
            }
            (Next::Separator, b',') => {
                self.next = if closer == Some(b']') { Next::Value } else { Next::Key }
            }
            (Next::Colon, b':') => self.next = Next::Value,
            (Next::Key, b'"') => {
                let Some(len) = value_len(bytes, at_end)? else { return Ok(None) };
                let key = String::from_utf8_lossy(&bytes[..len]);
                let inner = |step: Step| {
                    if let Step::Key(path) = step {
                        path::after_key(path, &key).map(str::len)
                    } else {
                        None
                    }
                };
                (self.ways, self.next, read) =
                    (self.onward(&self.open[depth - 1].1, inner), Next::Colon, Some((len, false)));
            }
            (Next::Value, _) => read = self.value(bytes, at_end)?,
            (Next::Key, _) => return Err((0, "bad JSON: expected a key".into())),
            (Next::Colon, _) => return Err((0, "bad JSON: expected `:`".into())),
            (Next::Separator, _) => {
                return Err((0, "bad JSON: expected `,` or the end of the list".into()));
            }
        }
        self.is_first = if read.is_some() { self.open.len() > depth } else { self.is_first };
        Ok(read)
    }

    /// Reads on through about `size` of `bytes`. Returns how many it has taken, with their records
    /// and any fault. After a fault, or a record that `is_too_long` to wait for, the rest has none.
    pub fn skim(
        &mut self,
        bytes: &[u8],
        size: usize,
        at_end: bool,
        is_too_long: bool,
    ) -> (usize, Skimmed, Option<Note>) {
        let (mut at, mut records, mut fault) = (0, Vec::new(), None);
        while !self.is_broken && fault.is_none() {
            let start = bytes.len() - bytes[at..].trim_ascii_start().len();
            if start == bytes.len() || at >= size {
                // A CR may be half of a line end.
                at = (start - usize::from(!at_end && bytes[..start].ends_with(b"\r"))).max(at);
                break;
            }
            let is_element = self.open.iter().any(|open| open.0 == b']');
            match self.token(&bytes[start..], at_end) {
                Ok(Some((len, is_record))) => {
                    at = start + len;
                    records.extend(is_record.then(|| Record {
                        bytes: start..at,
                        ways: self.ways.clone(),
                        is_element,
                    }));
                }
                Ok(None) if at == 0 && is_too_long => {
                    fault = Some((start, 0, "the record is longer than 16 MiB; a path such as messages[].text reads it in parts".into()))
                }
                Ok(None) => break,
                Err((lines, cause)) => fault = Some((start, lines, cause)),
            }
        }
        if at_end && at == bytes.len() && !self.is_broken && fault.is_none() {
            let fields = self.paths.fields.iter().zip(&self.are_met);
            let lacking = fields
                .filter(|(path, is_met)| !**is_met && !path::is_optional(path))
                .map(|pair| pair.0.trim_start_matches('.'))
                .next();
            let cause = match lacking.filter(|_| !bytes.trim_ascii().is_empty()) {
                _ if !self.open.is_empty() => Some("bad JSON: the document is cut short".into()),
                lacking => lacking.map(|path| format!("the document has no field '{path}'")),
            };
            let end = bytes.trim_ascii_end().len();
            fault = cause.map(|cause| (end, 0, cause));
        }
        let note = fault.map(|(at, lines, cause)| {
            Note::at(Severity::Broken, count_line_ends(&bytes[..at]) + lines, cause)
        });
        self.is_broken |= note.is_some();
        (
            if self.is_broken { bytes.len() } else { at },
            Skimmed { paths: self.paths.clone(), records },
            note,
        )
    }
}
