//! The walk through JSON that finds its messages, their senders and their records.
//!
//! The walker reads one member of an array or object at each step, and keeps the open containers in
//! a list of its own. So a walk can pause at the end of one batch and go on in the next. For each
//! open container, the walker also keeps the state of every path that leads there. A string that a
//! path ends at is a *hit*. If no path was asked for, every string that is not a key is a hit.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::path::{self, Expects, PathState, Paths};
use super::scanner::{Scanner, Stop, StringContents, StringSearch};
use super::string;
use crate::base::{Buffer, Message, Quoting};
use crate::format::found::{Found, MOST_MESSAGES, TOO_MANY_MESSAGES};
use crate::format::names::LONGEST_NAME;
use crate::format::values;

/// The deepest that messages are looked for.
const DEEPEST: usize = 1024;
const TOO_DEEP: &str = "the JSON is nested more than 1,024 deep";

/// An escape has at most this many bytes for each byte of its text.
const LONGEST_ESCAPE: usize = 6;

/// A string that is a message.
pub struct Hit {
    pub contents: StringContents,
    /// The number of the path that was asked for, or else a hash of the string's own path.
    pub field: u32,
    /// Whether a later key of the same name has overruled the key that led here.
    pub is_dropped: bool,
    sender: Option<StringContents>,
}

impl Hit {
    #[inline(always)]
    pub fn new(contents: StringContents, field: u32) -> Self {
        Self { contents, field, is_dropped: false, sender: None }
    }
}

/// A value that may differ between two records of one form. Templates are built from these values.
pub struct VariableValue {
    /// Where the value lies, including the quotes of a string.
    pub bytes: Range<usize>,
    pub is_string: bool,
}

/// What a record has at the end of a path that was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Missing,
    Present,
    NotAString,
}

/// An array or an object that is open.
pub struct Container {
    /// The offset of the bracket or brace that opens the container.
    pub start: usize,
    pub is_array: bool,
    /// Whether the container is an element of an array, or the top of a record or document. Only
    /// such a container can be a record, or have a sender.
    pub is_scope: bool,
    /// Whether an array is open around the container.
    is_in_array: bool,
    /// How many members have been begun.
    pub members: usize,
    /// Where the states of the paths that lead to the container start in the walker's list.
    pub first_state: usize,
    /// How many hits had been found when the container was opened.
    pub first_hit: usize,
    /// A hash of the container's path, from which the fields of the hits inside are derived.
    path_hash: u32,
    /// The length of the container's path, if paths are spelled out.
    path_len: usize,
    /// The sender of the messages inside, if the container is a scope and one has been seen.
    sender: Option<StringContents>,
}

/// What one step of a walk has read.
pub enum Event {
    /// The start of a container, which is now the last of the open ones.
    Opened,
    /// A string, a number or a literal.
    Value,
    /// The end of a container.
    Closed(Container),
}

#[derive(Default)]
pub struct Walker {
    /// The open containers, from the outermost.
    pub open: Vec<Container>,
    /// The path states of each open container, and then those of the value that is being read.
    pub path_states: Vec<PathState>,
    /// The hits that have not been flushed yet.
    pub hits: Vec<Hit>,
    /// For each field that was asked for: what the current record has there.
    outcomes: Vec<Outcome>,
    /// Whether the JSON is a document. Any element of an array may then be a record with a sender.
    pub is_document: bool,
    /// Whether no record of a document is open.
    pub is_between_records: bool,
    /// Whether to spell out the path of each hit in `hit_paths`.
    pub spells_paths: bool,
    pub hit_paths: Vec<Box<[u8]>>,
    /// Whether to list the record's values in `values`, for a template to learn from.
    pub notes_values: bool,
    pub values: Vec<VariableValue>,
    /// The path of the value that is being read, if paths are spelled out.
    path: Vec<u8>,
    /// Working memory for a key or a name without its escapes.
    unescaped: Buffer,
}

/// The hash of a path after one more `key`. Keys that are numbers count as one key, since such an
/// object is a list.
#[inline(always)]
fn extend_hash(hash: u32, key: &[u8]) -> u32 {
    let key = if key.iter().all(u8::is_ascii_digit) { &[] } else { key };
    FixedState::with_seed(hash.into()).hash_one(key) as u32
}

impl Walker {
    /// Forgets the containers that are open beyond the first `depth`, and all that was found in
    /// them.
    #[inline(always)]
    pub fn rewind_to(&mut self, depth: usize) {
        if let Some(first) = self.open.get(depth) {
            self.path_states.truncate(first.first_state);
            self.hits.truncate(first.first_hit);
            self.hit_paths.truncate(first.first_hit);
            self.open.truncate(depth);
        }
    }

    /// Forgets all that is open, and all that was found.
    pub fn reset(&mut self) {
        self.open.clear();
        self.path_states.clear();
        self.hits.clear();
        self.hit_paths.clear();
        self.values.clear();
    }

    /// Forgets the offsets and counts of a batch that ends while containers are open.
    pub fn forget_batch(&mut self) {
        for container in &mut self.open {
            container.first_hit = 0;
            container.sender = None;
        }
    }

    /// Reads one value, which must be all that the scanner has.
    #[inline(always)]
    pub fn record(
        &mut self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
    ) -> Result<(), Stop> {
        loop {
            if let Event::Closed(container) = self.step(paths, scanner)? {
                self.apply_sender(&container);
            }
            if self.hits.len() > MOST_MESSAGES {
                return Err(Stop::Refused(TOO_MANY_MESSAGES));
            } else if self.open.is_empty() {
                let more = scanner.peek();
                return more.map_or(Ok(()), |_| Err(Stop::Invalid("more follows the record")));
            }
        }
    }

    /// Reads the next member of the innermost container, or its end, or else the top of a record.
    /// After an error, `path_states` may have entries left over from that member.
    #[inline(always)]
    pub fn step(
        &mut self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
    ) -> Result<Event, Stop> {
        let first_state = self.path_states.len();
        let Some(parent) = self.open.last() else {
            self.path_states.extend_from_slice(&paths.starts);
            self.outcomes.clear();
            self.outcomes.resize(paths.field_count, Outcome::Missing);
            self.path.clear();
            return self.value(paths, scanner, first_state, 0);
        };
        let closing_mark = if parent.is_array { b']' } else { b'}' };
        let mut is_closed = scanner.peek()? == closing_mark;
        if !is_closed && parent.members > 0 {
            scanner.expect(b',', "expected `,` or the end of the list")?;
            is_closed = scanner.is_lenient && scanner.peek()? == closing_mark;
        }
        if is_closed {
            scanner.at += 1;
            return self.close().map(Event::Closed).ok_or(Stop::CutShort);
        }
        let path_hash = if parent.is_array {
            self.enter_element(paths)
        } else {
            scanner.expect(b'"', "expected a key")?;
            let key = scanner.string()?;
            scanner.expect(b':', "expected `:`")?;
            self.enter_key(paths, scanner.bytes, key)
        };
        self.value(paths, scanner, first_state, path_hash)
    }

    /// Follows the paths into the next element of the innermost array. Returns the hash of the
    /// element's path.
    #[inline(always)]
    fn enter_element(&mut self, paths: &Paths) -> u32 {
        let Some(array) = self.open.last() else { return 0 };
        for number in array.first_state..self.path_states.len() {
            self.path_states.extend(paths.in_element(self.path_states[number]));
        }
        if self.is_document {
            self.path_states.extend(paths.starts.iter().filter(|state| paths.is_sender(state)));
        }
        if self.spells_paths {
            self.path.truncate(array.path_len);
            self.path.extend(b"[]");
        }
        // An array in an array is a row of a table, and so is an array that is a line of JSON
        // Lines. Each position in a row is a column. The strings of any other array share a field.
        let is_row = array.is_scope && (array.is_in_array || !self.is_document);
        array.path_hash.wrapping_add(if is_row { array.members as u32 } else { 0 })
    }

    /// Follows the paths under `key` of the innermost object. Returns the hash of the value's path.
    #[inline(always)]
    fn enter_key(&mut self, paths: &Paths, bytes: &[u8], key: StringContents) -> u32 {
        let Some(object) = self.open.last() else { return 0 };
        let mut text = &bytes[key.range];
        if key.quoting != Quoting::None {
            self.unescaped.truncate(0);
            string::unescape(text, &mut self.unescaped);
            text = &self.unescaped;
        }
        for number in object.first_state..self.path_states.len() {
            let state = &mut self.path_states[number];
            let length = text.len() as u32 + 1;
            let onward = paths.under_key(*state, text).filter(|_| length >= state.taken_key);
            let Some(onward) = onward else { continue };
            // Of two keys that fit the path, the longer counts, and of two equal keys the last.
            // What lies outside a record may have left with an earlier batch, and so stays.
            if state.taken_key > 0 && !paths.is_sender(state) && !self.is_between_records {
                let earlier = self.hits.iter_mut().skip(state.hits_before as usize);
                earlier.for_each(|hit| hit.is_dropped |= hit.field == u32::from(state.path));
                if !object.is_in_array {
                    self.outcomes[usize::from(state.path)] = Outcome::Missing;
                }
            }
            state.taken_key = length;
            state.hits_before = self.hits.len() as u32;
            self.path_states.push(onward);
        }
        if self.spells_paths {
            self.path.truncate(object.path_len);
            self.path.extend(if self.path.is_empty() { None } else { Some(b'.') });
            self.path.extend(text);
        }
        if paths.field_count == 0 { extend_hash(object.path_hash, text) } else { 0 }
    }

    /// Reads a string or a scalar, or opens a container. The path states from `first_state` on are
    /// those that lead to the value.
    #[inline(always)]
    fn value(
        &mut self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
        first_state: usize,
        path_hash: u32,
    ) -> Result<Event, Stop> {
        let first = scanner.peek()?;
        let start = scanner.at;
        let parent = self.open.last();
        let is_scope = parent.is_none_or(|parent| parent.is_array);
        let is_in_array = parent.is_some_and(|parent| parent.is_array | parent.is_in_array);
        let is_on_path = self.path_states.len() > first_state;
        let contents = self.read_token(paths, scanner, first, is_on_path)?;
        // On a path that was asked for, `null` and a number have different outcomes. So a scalar
        // there is not listed, and a template compares it like the bytes between values.
        if self.notes_values && (first == b'"' || !(is_on_path || matches!(first, b'[' | b'{'))) {
            self.values.push(VariableValue { bytes: start..scanner.at, is_string: first == b'"' });
        }
        let mut field = (paths.field_count == 0).then_some(path_hash);
        for number in first_state..self.path_states.len() {
            let state = self.path_states[number];
            if paths.is_sender(&state) {
                if state.expects == Expects::End && !b"[{".contains(&first) {
                    self.set_sender(first, contents.clone(), start..scanner.at);
                    field = field.filter(|_| !paths.spares_senders);
                }
            } else if self.note_outcome(state, first, is_in_array) {
                field = field.or(Some(state.path.into()));
            }
        }
        if let Some(parent) = self.open.last_mut() {
            parent.members += 1;
        }
        if let (Some(contents), Some(field)) = (contents, field) {
            self.hits.push(Hit::new(contents, field));
            if self.spells_paths {
                self.hit_paths.push(self.path[..self.path.len().min(2 * LONGEST_NAME)].into());
            }
        } else if matches!(first, b'[' | b'{') && self.open.len() < DEEPEST {
            self.open.push(Container {
                start,
                is_array: first == b'[',
                is_scope,
                is_in_array,
                members: 0,
                first_state,
                first_hit: self.hits.len(),
                path_hash,
                path_len: self.path.len(),
                sender: None,
            });
            return Ok(Event::Opened);
        }
        self.path_states.truncate(first_state);
        Ok(Event::Value)
    }

    /// Moves past the token that starts with the byte `first`, and returns the token's contents if
    /// it is a string. A container that is too deep to open is skipped whole, unless it may hold
    /// messages.
    #[inline(always)]
    fn read_token(
        &self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
        first: u8,
        is_on_path: bool,
    ) -> Result<Option<StringContents>, Stop> {
        match first {
            b'"' => {
                scanner.at += 1;
                return Ok(Some(scanner.string()?));
            }
            b'[' | b'{' if self.open.len() < DEEPEST => scanner.at += 1,
            b'[' | b'{' if is_on_path || paths.field_count == 0 => {
                return Err(Stop::Refused(TOO_DEEP));
            }
            b'[' | b'{' => scanner.skip_value()?,
            _ => scanner.scalar()?,
        }
        Ok(None)
    }

    /// Notes what a field's path has found on reaching a value that starts with the byte `first`.
    /// Returns whether the value is a message of that field.
    #[inline(always)]
    fn note_outcome(&mut self, state: PathState, first: u8, is_in_array: bool) -> bool {
        let outcome = &mut self.outcomes[usize::from(state.path)];
        match (state.expects, first) {
            (Expects::End | Expects::InList, b'"') => {
                *outcome = Outcome::Present;
                return true;
            }
            // A list, even an empty one, and a `null` both show that the record has the field.
            (Expects::End | Expects::Elements, b'[' | b'n') => *outcome = Outcome::Present,
            (Expects::End, _) if !is_in_array => *outcome = Outcome::NotAString,
            _ => {}
        }
        false
    }

    /// Makes a value, whose `first` byte shows its type, the sender in the innermost scope. A
    /// `null` leaves the scope without a sender.
    fn set_sender(&mut self, first: u8, string: Option<StringContents>, value: Range<usize>) {
        let literal =
            (first != b'n').then_some(StringContents { range: value, quoting: Quoting::None });
        if let Some(scope) = self.open.iter_mut().rfind(|container| container.is_scope) {
            scope.sender = string.or(literal);
        }
    }

    #[inline(always)]
    fn close(&mut self) -> Option<Container> {
        let container = self.open.pop()?;
        self.path_states.truncate(container.first_state);
        Some(container)
    }

    /// Gives the sender of a closed `container` to the messages in it that have none of their own.
    #[inline(always)]
    pub fn apply_sender(&mut self, container: &Container) {
        if let Some(sender) = &container.sender {
            for hit in &mut self.hits[container.first_hit..] {
                hit.sender.get_or_insert_with(|| sender.clone());
            }
        }
    }

    /// Whether the last record had what each path leads to.
    #[inline(always)]
    pub fn has_all_fields(&self) -> bool {
        self.outcomes.iter().all(|&outcome| outcome == Outcome::Present)
    }

    /// What is wrong with the fields of the last record. `whole` is what the errors call the
    /// record, such as "document".
    pub fn field_faults(&self, paths: &Paths, whole: &str) -> impl Iterator<Item = String> {
        let fault = move |(name, outcome): (&String, &Outcome)| match outcome {
            Outcome::NotAString => Some(format!("the field '{name}' is not a string")),
            Outcome::Missing if !path::is_optional(name) => {
                Some(format!("the {whole} has no field '{name}'"))
            }
            _ => None,
        };
        paths.fields().iter().zip(&self.outcomes).filter_map(fault)
    }

    /// Moves the hits into `found`. `line_of` gives the line of an offset in `bytes`. If no path was
    /// asked for, nulls and timestamps are left out. On a path that was asked for, a null is a
    /// message that only encrypting changes.
    #[inline(always)]
    pub fn flush(
        &mut self,
        paths: &Paths,
        bytes: &[u8],
        mut line_of: impl FnMut(usize) -> usize,
        found: &mut Found,
    ) {
        for (number, hit) in self.hits.iter().enumerate().filter(|(_, hit)| !hit.is_dropped) {
            let StringContents { range, mut quoting } = hit.contents.clone();
            let is_null = marks_null(bytes, &hit.contents, &mut self.unescaped);
            if paths.field_count == 0 && (is_null || values::is_timestamp(&bytes[range.clone()])) {
                continue;
            } else if is_null && !paths.is_encrypting {
                quoting = Quoting::Null;
            }
            let line = line_of(range.start);
            found.messages.push(Message { quoting, ..Message::new(range, line) });
            if paths.field_count != 1 {
                found.fields.push(hit.field);
            }
            if let Some(path) = self.hit_paths.get(number) {
                let name = if path.is_empty() { b"." } else { &path[..] };
                found.paths.name_up_to(found.messages.len(), name);
            }
            if paths.has_sender() {
                let name = sender_name(bytes, hit.sender.as_ref(), &mut self.unescaped);
                found.senders.name_up_to(found.messages.len(), name);
            }
        }
        self.hits.clear();
        self.hit_paths.clear();
    }
}

/// Whether a string marks a missing value, as `"NaN"` and `"N\/A"` do.
#[inline(always)]
fn marks_null(bytes: &[u8], contents: &StringContents, scratch: &mut Buffer) -> bool {
    let written = &bytes[contents.range.clone()];
    if contents.quoting == Quoting::None || written.len() > LONGEST_ESCAPE * values::LONGEST_NULL {
        return values::is_null(written);
    }
    scratch.truncate(0);
    string::unescape(written, scratch);
    values::is_null(scratch)
}

/// The part of a sender's name that counts, without its escapes.
#[inline(always)]
fn sender_name<'a>(
    bytes: &'a [u8],
    sender: Option<&StringContents>,
    scratch: &'a mut Buffer,
) -> &'a [u8] {
    let Some(StringContents { range, quoting }) = sender else { return b"" };
    let written = &bytes[range.start..range.end.min(range.start + LONGEST_ESCAPE * LONGEST_NAME)];
    if *quoting == Quoting::None {
        return written;
    }
    scratch.truncate(0);
    string::unescape(written, scratch);
    scratch
}
