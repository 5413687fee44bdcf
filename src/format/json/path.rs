//! Paths through JSON, such as `body`, `post.body`, `messages[].text` and `body?`.
//!
//! A path is not parsed beforehand. It is matched against the keys that are there, and the longest
//! key wins, so a key may have dots, brackets or a question mark in its name.

use std::borrow::Cow;

use crate::format::contract::Place;
use crate::format::layout::Layout;

/// What a path asks of the value that it has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The value is an object, and the path goes on with one of its keys.
    Key,
    /// The value is an array, and the path goes on in each element.
    Elements,
    /// The value is what the path names.
    End,
    /// The value is inside the list that the path names.
    InList,
}

/// How far one path has been followed.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    /// The number of the path.
    pub path: u16,
    pub step: Step,
    /// Where the path goes on. After its end, this is where its last key starts.
    offset: u32,
    /// In an object: one more than the length of the key that the path has taken, or 0.
    pub taken_key: u32,
    /// In an object: how many strings had been found when the path took that key.
    pub hits_before: u32,
}

/// The paths of the messages, and after them that of the sender if there is one.
pub struct Paths {
    texts: Vec<String>,
    /// How many of the paths are those of messages. If there are none, every string is a message.
    pub field_count: usize,
    /// The trails that lead to the top of a record.
    pub starts: Vec<Trail>,
}

impl Paths {
    /// In a document, a sender is looked for in each record, whether or not its path is spelled out
    /// that far.
    pub fn new(layout: &Layout, is_document: bool) -> Self {
        let in_record = |path| str::rsplit_once(path, "[]").filter(|_| is_document);
        let sender = layout.key_by.map(|path| in_record(path).map_or(path, |parts| parts.1));
        let texts = layout.fields.iter().cloned().chain(sender.map(str::to_owned)).collect();
        let mut paths = Self { texts, field_count: layout.fields.len(), starts: Vec::new() };
        for (text, path) in paths.texts.iter().zip(0..) {
            let start = Trail { path, step: Step::Key, offset: 0, taken_key: 0, hits_before: 0 };
            paths.starts.push(start);
            if text.starts_with('.') || text.starts_with("[]") {
                paths.starts.extend(paths.trail_at(start, 0));
            }
        }
        paths
    }

    pub fn fields(&self) -> &[String] {
        &self.texts[..self.field_count]
    }

    pub fn has_sender(&self) -> bool {
        self.texts.len() > self.field_count
    }

    #[inline(always)]
    pub fn is_sender(&self, trail: &Trail) -> bool {
        usize::from(trail.path) == self.field_count
    }

    /// The part of its path that `trail` has yet to follow.
    #[inline(always)]
    fn rest(&self, trail: &Trail) -> &[u8] {
        &self.texts[usize::from(trail.path)].as_bytes()[trail.offset as usize..]
    }

    /// `trail` after `len` more bytes of its path, if a step of the path can start there.
    #[inline(always)]
    fn trail_at(&self, trail: Trail, len: usize) -> Option<Trail> {
        let rest = self.rest(&trail);
        let (step, after) = match rest[len..].strip_prefix(b"?").unwrap_or(&rest[len..]) {
            [] => (Step::End, rest),
            [b'.', b'[', b']', after @ ..] | [b'[', b']', after @ ..] => (Step::Elements, after),
            [b'.', after @ ..] => (Step::Key, after),
            _ => return None,
        };
        let offset = trail.offset + (rest.len() - after.len()) as u32;
        Some(Trail { step, offset, taken_key: 0, ..trail })
    }

    /// `trail`, which has reached an object, as it goes on under `key`.
    #[inline(always)]
    pub fn under_key(&self, trail: Trail, key: &[u8]) -> Option<Trail> {
        let rest = self.rest(&trail);
        let fits = key.len() <= rest.len() && key.iter().zip(rest).all(|(a, b)| a == b);
        match trail.step {
            Step::Key if fits => self.trail_at(trail, key.len()),
            // Telegram writes a formatted text as a list of strings and of objects with a `text`.
            Step::InList if fits && !rest.is_empty() => {
                let is_last_key = self.trail_at(trail, key.len())?.step == Step::End;
                is_last_key.then_some(trail)
            }
            _ => None,
        }
    }

    /// `trail`, which has reached an array, as it goes on in an element.
    #[inline(always)]
    pub fn in_element(&self, trail: Trail) -> Option<Trail> {
        match trail.step {
            Step::Elements => self.trail_at(trail, 0),
            Step::End | Step::InList => Some(Trail { step: Step::InList, ..trail }),
            Step::Key => None,
        }
    }

    /// Whether the path of `trail` goes through an array yet.
    pub fn has_array_ahead(&self, trail: &Trail) -> bool {
        trail.step == Step::Elements
            || (trail.step == Step::Key && self.rest(trail).windows(2).any(|pair| pair == b"[]"))
    }

    /// What reports call the path of a message, unless only one path was asked for.
    pub fn name<'a>(&'a self, place: Place<'a>) -> Option<Cow<'a, str>> {
        match self.fields() {
            [] => place.found.paths.get(place.index).map(String::from_utf8_lossy),
            [_] => None,
            fields => Some(fields[place.found.fields[place.index] as usize].as_str().into()),
        }
    }
}

/// Whether a record may lack `path`.
pub fn is_optional(path: &str) -> bool {
    path.ends_with('?') || path.contains("?.") || path.contains("?[]")
}
