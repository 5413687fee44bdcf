//! Paths through JSON, such as `body`, `post.body`, `messages[].text` and `body?`.
//!
//! A path is not parsed beforehand. The path is matched against the keys that are there, and the
//! longest key wins, so a key may have dots, brackets or a question mark in its name.

use std::borrow::Cow;

use crate::format::contract::MessageRef;
use crate::format::layout::Layout;

/// What a path asks of the value that it has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expects {
    /// The value is an object, and the path goes on with one of its keys.
    Key,
    /// The value is an array, and the path goes on in each element.
    Elements,
    /// The value is what the path names.
    End,
    /// The value is inside the list that the path names.
    InList,
}

/// How far one path has been followed on the way to some value.
#[derive(Clone, Copy, Debug)]
pub struct PathState {
    /// The number of the path.
    pub path: u16,
    pub expects: Expects,
    /// Where the rest of the path starts in its text. Once the path has ended, this is where its
    /// last key starts.
    offset: u32,
    /// If the value is an object: one more than the length of the key that the path has taken in
    /// the object, or 0 if the path has taken no key yet.
    pub taken_key: u32,
    /// How many messages had been found when the path took the key of `taken_key`.
    pub hits_before: u32,
}

/// The paths of the messages, followed by the path of the sender if one was asked for.
pub struct Paths {
    texts: Vec<String>,
    /// How many of the paths are those of messages. If there are none, every string is a message.
    pub field_count: usize,
    /// The states that the paths are in at the top of a record.
    pub starts: Vec<PathState>,
    /// Whether the sender's name is no message, though all other strings are.
    pub spares_senders: bool,
    /// Whether the messages are plaintext that is to be encrypted.
    pub is_encrypting: bool,
}

impl Paths {
    /// The paths that `layout` asks for. In a document, the sender is looked for from the top of
    /// each record, so only the part of the sender's path after its last `[]` is kept.
    pub fn new(layout: &Layout, is_document: bool) -> Self {
        let sender = layout.key_by.map(|path| match path.rsplit_once("[]") {
            Some((_, within_record)) if is_document => within_record,
            _ => path,
        });
        let texts = layout.fields.iter().cloned().chain(sender.map(str::to_owned)).collect();
        let mut paths = Self {
            texts,
            field_count: layout.fields.len(),
            starts: Vec::new(),
            spares_senders: layout.spares_senders(),
            is_encrypting: layout.is_encrypting,
        };
        for (text, path) in paths.texts.iter().zip(0..) {
            let start =
                PathState { path, expects: Expects::Key, offset: 0, taken_key: 0, hits_before: 0 };
            paths.starts.push(start);
            // A leading `.` or `[]` may be the start of a key, or may be a step. Both are followed.
            if text.starts_with('.') || text.starts_with("[]") {
                paths.starts.extend(paths.state_after(start, 0));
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
    pub fn is_sender(&self, state: &PathState) -> bool {
        usize::from(state.path) == self.field_count
    }

    /// The part of its path that `state` has yet to follow.
    #[inline(always)]
    fn rest(&self, state: &PathState) -> &[u8] {
        &self.texts[usize::from(state.path)].as_bytes()[state.offset as usize..]
    }

    /// The state that follows `state` after `len` more bytes of its path, if a step of the path can
    /// start there.
    #[inline(always)]
    fn state_after(&self, state: PathState, len: usize) -> Option<PathState> {
        let rest = self.rest(&state);
        let (expects, after) = match rest[len..].strip_prefix(b"?").unwrap_or(&rest[len..]) {
            [] => (Expects::End, rest),
            [b'.', b'[', b']', after @ ..] | [b'[', b']', after @ ..] => (Expects::Elements, after),
            [b'.', after @ ..] => (Expects::Key, after),
            _ => return None,
        };
        let offset = state.offset + (rest.len() - after.len()) as u32;
        Some(PathState { expects, offset, taken_key: 0, ..state })
    }

    /// The state that follows `state` under `key` of an object, if the path goes that way.
    #[inline(always)]
    pub fn under_key(&self, state: PathState, key: &[u8]) -> Option<PathState> {
        let rest = self.rest(&state);
        let fits = key.len() <= rest.len() && key.iter().zip(rest).all(|(a, b)| a == b);
        match state.expects {
            Expects::Key if fits => self.state_after(state, key.len()),
            // Telegram writes a formatted text as a list of strings and of objects with a `text`.
            Expects::InList if fits && !rest.is_empty() => {
                let is_last_key = self.state_after(state, key.len())?.expects == Expects::End;
                is_last_key.then_some(state)
            }
            _ => None,
        }
    }

    /// The state that follows `state` in an element of an array, if the path goes that way.
    #[inline(always)]
    pub fn in_element(&self, state: PathState) -> Option<PathState> {
        match state.expects {
            Expects::Elements => self.state_after(state, 0),
            Expects::End | Expects::InList => Some(PathState { expects: Expects::InList, ..state }),
            Expects::Key => None,
        }
    }

    /// Whether the path of `state` has still to go through an array.
    pub fn has_array_ahead(&self, state: &PathState) -> bool {
        state.expects == Expects::Elements
            || (state.expects == Expects::Key
                && self.rest(state).windows(2).any(|pair| pair == b"[]"))
    }

    /// What reports call the path of a message, unless only one path was asked for.
    pub fn name<'a>(&'a self, place: MessageRef<'a>) -> Option<Cow<'a, str>> {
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
