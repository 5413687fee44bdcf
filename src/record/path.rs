//! Following a path through JSON: `body`, `post.body`, `messages[].text`, `body?`.
//!
//! A path has no meaning of its own. It is matched against the keys that are there, the longest
//! first, so a key that has dots, brackets or a question mark in its name wins.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The deepest that a path is followed.
pub const DEEPEST: usize = 64;

/// What a path leads to.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    /// As it is written.
    pub value: &'a str,
    /// The innermost element of an array on the way there.
    pub element: Option<&'a str>,
}

/// Whether a record may lack `path`.
pub fn is_optional(path: &str) -> bool {
    path.ends_with('?') || path.contains("?.") || path.contains("?[]")
}

/// The step that `rest`, which is left of a path after a key or an index, takes next.
pub enum Step<'p> {
    End,
    Elements(&'p str),
    Key(&'p str),
}

pub fn step(rest: &str) -> Option<Step<'_>> {
    let rest = rest.strip_prefix('?').unwrap_or(rest);
    match rest.strip_prefix(".[]").or(rest.strip_prefix("[]")) {
        Some(inner) => Some(Step::Elements(inner)),
        None if rest.is_empty() => Some(Step::End),
        None => rest.strip_prefix('.').map(Step::Key),
    }
}

/// `path` as the rest that follows the top of a document.
pub fn from_the_top(path: &str) -> String {
    if path.starts_with("[]") || path.starts_with('.') { path.into() } else { format!(".{path}") }
}

/// What is left of `path` after a key that is `written` so, if it starts with that.
pub fn after_key<'p>(path: &'p str, written: &str) -> Option<&'p str> {
    let rest = match written.contains('\\') {
        true => path.strip_prefix(&serde_json::from_str::<String>(written).ok()?),
        false => path.strip_prefix(written.get(1..written.len() - 1)?),
    };
    rest.filter(|rest| step(rest).is_some())
}

/// Adds what `path` leads to in `record` to `hits`, and returns whether it has that path.
pub fn find<'a>(record: &'a [u8], path: &str, hits: &mut Vec<Hit<'a>>) -> serde_json::Result<bool> {
    if record.trim_ascii_start().starts_with(b"[")
        && let Some(Step::Elements(_)) = step(path)
    {
        let value: &RawValue = serde_json::from_slice(record)?;
        return Ok(follow(Hit { value: value.get(), element: None }, path, 0, hits));
    }
    let mut in_object = |path| in_object(record, None, path, 0, hits);
    Ok(in_object(path)? || path.strip_prefix('.').map_or(Ok(false), in_object)?)
}

/// The same for what is left of a path at a value that is known to be well formed.
pub fn follow<'a>(at: Hit<'a>, rest: &str, depth: usize, hits: &mut Vec<Hit<'a>>) -> bool {
    match step(rest).filter(|_| depth < DEEPEST) {
        None => false,
        Some(Step::End) => {
            hits.push(at);
            true
        }
        Some(Step::Key(path)) => {
            in_object(at.value.as_bytes(), at.element, path, depth, hits).unwrap_or(false)
        }
        Some(Step::Elements(rest)) => {
            let elements = serde_json::from_str::<Option<Vec<&RawValue>>>(at.value);
            for value in elements.iter().flatten().flatten().map(|element| element.get()) {
                follow(Hit { value, element: Some(value) }, rest, depth + 1, hits);
            }
            elements.is_ok()
        }
    }
}

fn in_object<'a>(
    object: &'a [u8],
    element: Option<&'a str>,
    path: &str,
    depth: usize,
    hits: &mut Vec<Hit<'a>>,
) -> serde_json::Result<bool> {
    let mut reader = serde_json::Deserializer::from_slice(object);
    let ways = reader.deserialize_map(Lookup(path))?;
    reader.end()?;
    Ok(ways
        .into_values()
        .any(|(rest, value)| follow(Hit { value, element }, rest, depth + 1, hits)))
}

struct Lookup<'p>(&'p str);

impl<'de, 'p> Visitor<'de> for Lookup<'p> {
    /// For each key that the path starts with, the longest first: what is left of the path, and
    /// the value. Of two equal keys the last counts, as in most readers.
    type Value = BTreeMap<usize, (&'p str, &'de str)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut ways = BTreeMap::new();
        // Read as text, a key with a lone surrogate would fail the whole record.
        while let Some(key) = map.next_key::<&RawValue>()? {
            match after_key(self.0, key.get()) {
                Some(rest) => {
                    _ = ways.insert(rest.len(), (rest, map.next_value::<&RawValue>()?.get()))
                }
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(ways)
    }
}

/// Whether `object` has a key of just this `name`, or the path that it spells with dots.
pub fn has_key(object: &[u8], name: &str) -> bool {
    let mut reader = serde_json::Deserializer::from_slice(object);
    let is_named = |(rest, value): (&str, &str)| {
        rest.is_empty()
            || rest.strip_prefix('.').is_some_and(|inner| has_key(value.as_bytes(), inner))
    };
    reader.deserialize_map(Lookup(name)).is_ok_and(|ways| ways.into_values().any(is_named))
}
