//! One JSON document of any size, such as a chat export, or several documents in a row.
//!
//! A place to cut a document can only be found by reading from the document's start, so the
//! messages are found during the cutting. No batch ends inside a *record*:
//!
//! - If paths are given, the records are the elements of the last array on each path.
//! - Otherwise the records are the outermost elements that are not long lists themselves.
//! - A document with no such array is one record, and so is each string outside any other record.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::annotate::annotate;
use super::path::Paths;
use super::scanner::{Scanner, Stop, StringSearch};
use super::shifted;
use super::string;
use super::walk::{Container, Event, Walker};
use crate::base::{Buffer, Note, Severity, limits::MAX_RECORD};
use crate::format::change::Change;
use crate::format::contract::{Cut, Format, Insertion, MessageRef, Sight, Values};
use crate::format::found::{Found, MOST_MESSAGES, Record};
use crate::format::layout::{Layout, Split};
use crate::format::lines::LineCounter;
use crate::format::splice::SpliceError;
use crate::kernel::{Kernel, find_in_string, with_string_search};

/// With no paths given, an element that holds more records than this is a list, and no record.
const MOST_INNER_RECORDS: usize = 32;

/// An open container that is a record, unless it turns out to hold too much.
struct Candidate {
    /// The number of containers around the candidate.
    depth: usize,
    /// The offset after the token before the candidate, where a batch can end.
    checkpoint: usize,
    /// How many records the batch had when the container was opened.
    first_record: usize,
    /// How many candidates had been closed when the container was opened.
    closed_before: usize,
}

/// Something that is wrong with a batch. The offset becomes a line number once the batch has ended.
struct PendingNote {
    offset: usize,
    cause: String,
}

/// Where and why the reading of a batch has paused.
struct Pause {
    /// The offset after the last whole step of the walk.
    checkpoint: usize,
    /// How far the scanner got, which is past `checkpoint` if a step failed part of the way.
    reached: usize,
    /// Why a step failed, or `None` if the batch is simply large enough.
    stop: Option<Stop>,
}

/// How far the reading of a document has come.
#[derive(Default)]
struct ReadState {
    walker: Walker,
    /// The open candidates, from the outermost. No candidate is open between two batches.
    candidates: Vec<Candidate>,
    /// How many candidates have been closed as records so far.
    closed_candidates: usize,
    /// Where the records of the current batch lie.
    records: Vec<Range<usize>>,
    notes: Vec<PendingNote>,
    /// Whether the document is an array.
    is_array: bool,
    /// Whether bad JSON has been met, after which the rest is passed through.
    is_broken: bool,
}

pub struct Document {
    paths: Paths,
    /// What follows a path in the names of the members that `--annotate` adds.
    suffixes: Vec<String>,
    /// Whether comments and trailing commas are allowed. A user who names the format gets strict
    /// JSON, and so does one who annotates, since an added member could land inside a comment.
    is_lenient: bool,
    kernel: Kernel,
    /// Only the thread that cuts the next batch takes this lock.
    read_state: Mutex<ReadState>,
}

impl ReadState {
    /// Notes the container that has just been opened after `checkpoint`, if it may be a record.
    fn on_open(&mut self, paths: &Paths, checkpoint: usize) {
        let Some(container) = self.walker.open.last().filter(|last| last.is_scope) else { return };
        let depth = self.walker.open.len() - 1;
        let path_states = &self.walker.path_states[container.first_state..];
        let mut fields = path_states.iter().filter(|state| !paths.is_sender(state));
        let may_be_record = match depth {
            _ if paths.field_count == 0 => depth > 0 || !container.is_array,
            0 => fields.all(|state| !paths.has_array_ahead(state)),
            _ => fields.any(|state| !paths.has_array_ahead(state)),
        };
        self.is_array = if depth == 0 { container.is_array } else { self.is_array };
        if may_be_record {
            self.candidates.push(Candidate {
                depth,
                checkpoint,
                first_record: self.records.len(),
                closed_before: self.closed_candidates,
            });
        }
    }

    /// Gives up on the candidates that hold too much by the time that reading reaches `offset`.
    fn drop_large_candidates(&mut self, paths: &Paths, offset: usize) {
        let is_large = |candidate: &&Candidate| {
            let Some(container) = self.walker.open.get(candidate.depth) else { return false };
            let most_inner = if candidate.depth == 0 { 0 } else { MOST_INNER_RECORDS };
            let inner = self.closed_candidates - candidate.closed_before;
            offset - container.start >= MAX_RECORD
                || self.walker.hits.len() - container.first_hit >= MOST_MESSAGES
                || (paths.field_count == 0 && inner > most_inner)
        };
        let count = self.candidates.iter().take_while(is_large).count();
        self.candidates.drain(..count);
    }

    /// Makes a record of a `container` that has just been closed at `end`, if the container is a
    /// candidate. That record replaces any records inside it. Returns whether a record was made.
    fn on_close(&mut self, container: &Container, end: usize) -> bool {
        let depth = self.walker.open.len();
        let Some(candidate) = self.candidates.pop_if(|last| last.depth == depth) else {
            return false;
        };
        self.walker.apply_sender(container);
        self.records.truncate(candidate.first_record);
        self.records.push(container.start..end);
        self.closed_candidates += 1;
        true
    }

    /// Reports, at `offset`, each field that is missing or wrong in the document that has just
    /// ended.
    fn end_document(&mut self, paths: &Paths, offset: usize) {
        for mut cause in self.walker.field_faults(paths, "document") {
            if self.is_array && !cause.contains("[]") {
                cause += ": the document is an array, so the path must start with '[].'";
            }
            self.notes.push(PendingNote { offset, cause });
        }
    }

    /// Reads on until a batch of about `size` bytes can end, or until a step of the walk fails.
    #[inline(always)]
    fn read(
        &mut self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
        size: usize,
    ) -> Pause {
        loop {
            let checkpoint = scanner.at;
            if checkpoint >= size && checkpoint < scanner.end && self.candidates.is_empty() {
                return Pause { checkpoint, reached: scanner.at, stop: None };
            }
            let state_count = self.walker.path_states.len();
            let hit_count = self.walker.hits.len();
            let mut record_start = None;
            self.walker.is_between_records = self.candidates.is_empty();
            match self.walker.step(paths, scanner) {
                Ok(Event::Opened) => self.on_open(paths, checkpoint),
                Ok(Event::Value) => {
                    // A message is a record, with its quotes, until a record around it is closed.
                    let string = self.walker.hits.get(hit_count).map(|hit| &hit.contents.range);
                    self.records
                        .extend(string.map(|contents| contents.start - 1..contents.end + 1));
                }
                Ok(Event::Closed(container)) => {
                    record_start = self.on_close(&container, scanner.at).then_some(container.start);
                }
                Err(stop) => {
                    self.walker.path_states.truncate(state_count);
                    return Pause { checkpoint, reached: scanner.at, stop: Some(stop) };
                }
            }
            if !self.candidates.is_empty() {
                self.drop_large_candidates(paths, scanner.at);
            }
            if self.walker.open.is_empty() {
                self.end_document(paths, record_start.unwrap_or(scanner.at));
            }
        }
    }

    /// Undoes the reading of the outermost open candidate, so that the next batch starts with that
    /// candidate. Returns the offset before the candidate, or `None` if no candidate is open.
    fn leave_candidates(&mut self) -> Option<usize> {
        let candidate = self.candidates.drain(..).next()?;
        self.walker.rewind_to(candidate.depth);
        self.records.truncate(candidate.first_record);
        if let Some(parent) = self.walker.open.last_mut() {
            parent.members -= 1;
        }
        Some(candidate.checkpoint)
    }

    /// Moves what has been found in the `bytes` of a batch into a new [`Found`].
    fn take_found(&mut self, paths: &Paths, bytes: &[u8]) -> Box<Found> {
        let mut found = Box::new(Found::default());
        found.are_fields_apart = paths.field_count == 0 || !paths.has_sender();
        let mut lines = LineCounter::new(bytes);
        self.walker.flush(paths, bytes, |offset| lines.before(offset), &mut found);
        found.line_ends = lines.before(bytes.len());
        let mut next = 0;
        for bytes in self.records.drain(..) {
            let rest = found.messages[next..].iter();
            let count = rest.take_while(|message| (message.start as usize) < bytes.end).count();
            if count > 0 {
                found.records.push(Record { bytes, messages: next..next + count });
            }
            next += count;
        }
        let mut lines = LineCounter::new(bytes);
        for PendingNote { offset, cause } in self.notes.drain(..) {
            found.notes.push(Note::at(Severity::Broken, lines.before(offset), cause));
        }
        self.walker.forget_batch();
        found
    }
}

impl Document {
    pub fn new(layout: &Layout, kernel: Kernel) -> Self {
        let mut read_state = ReadState::default();
        read_state.walker.is_document = true;
        read_state.walker.spells_paths = layout.is_detailed && layout.fields.is_empty();
        Self {
            paths: Paths::new(layout, true),
            suffixes: layout.suffixes.iter().map(|&suffix| suffix.into()).collect(),
            is_lenient: layout.split == Split::Auto && layout.suffixes.is_empty(),
            kernel,
            read_state: Mutex::new(read_state),
        }
    }

    /// Reads the next batch of `bytes`, and returns the batch's length, which is 0 if more bytes
    /// must be seen. After bad JSON, the batch is all of `bytes`.
    fn read_batch(
        &self,
        read_state: &mut ReadState,
        bytes: &[u8],
        size: usize,
        sight: Sight,
    ) -> usize {
        let is_complete = sight == Sight::All;
        let is_lenient = self.is_lenient;
        let Pause { checkpoint, reached, stop } = with_string_search!(self.kernel, search => {
            let mut scanner = Scanner { bytes, at: 0, end: bytes.len(), is_complete, is_lenient, search };
            read_state.read(&self.paths, &mut scanner, size)
        });
        let mut rest = Scanner {
            bytes,
            at: checkpoint,
            end: bytes.len(),
            is_complete,
            is_lenient,
            search: find_in_string,
        };
        // A comment that may go on in the next bytes has to be read again from its start.
        let is_between_documents =
            read_state.walker.open.is_empty() && rest.peek().is_err() && rest.at == bytes.len();
        let cause = match stop {
            None => return checkpoint,
            // A CR at the very end may be half of a line end.
            Some(Stop::CutShort) if is_between_documents => {
                return bytes.len() - usize::from(!is_complete && bytes.ends_with(b"\r"));
            }
            Some(Stop::CutShort) if is_complete => "bad JSON: the document is cut short".into(),
            Some(Stop::CutShort) => {
                read_state.drop_large_candidates(&self.paths, bytes.len());
                let len = read_state.leave_candidates().unwrap_or(checkpoint);
                if len > 0 || sight != Sight::Most {
                    return len;
                }
                "a value is longer than 16 MiB".into()
            }
            Some(Stop::Invalid(cause)) => {
                format!("bad JSON: {cause}{}", shifted::hint(&bytes[reached..]))
            }
            Some(Stop::Refused(cause)) => cause.into(),
        };
        read_state.leave_candidates();
        let offset = match stop {
            Some(Stop::CutShort) if is_complete => bytes.trim_ascii_end().len(),
            Some(Stop::CutShort) => checkpoint,
            _ => reached,
        };
        read_state.notes.push(PendingNote { offset, cause });
        read_state.is_broken = true;
        bytes.len()
    }
}

impl Format for Document {
    /// No boundary can be found from bytes alone, so [`Self::cut`] does all the work.
    fn boundary(&self, _: &[u8], _: usize, _: Sight) -> Option<usize> {
        None
    }

    fn cut(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<Cut> {
        let read_state = &mut *self.read_state.lock().unwrap_or_else(PoisonError::into_inner);
        let size = if sight == Sight::Live { usize::MAX } else { from.max(1) };
        let len = if read_state.is_broken {
            bytes.len()
        } else {
            self.read_batch(read_state, bytes, size, sight)
        };
        (len > 0 || sight == Sight::All)
            .then(|| Cut { len, found: Some(read_state.take_found(&self.paths, &bytes[..len])) })
    }

    /// Does nothing, because the messages come with each [`Cut`].
    fn split(&self, _: &[u8], _: &mut Found) {}

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        string::unescape(place.source(), text);
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        string::splice(place, change, out)
    }

    fn lists_texts(&self, has_places: bool) -> bool {
        has_places
    }

    fn has_unended_records(&self) -> bool {
        true
    }

    fn has_syntax(&self) -> bool {
        true
    }

    fn field_name<'a>(&'a self, place: MessageRef<'a>) -> Option<Cow<'a, str>> {
        self.paths.name(place)
    }

    fn annotate(
        &self,
        bytes: &[u8],
        found: &Found,
        record: &Record,
        values: Values,
    ) -> Result<Option<Insertion>, String> {
        annotate(&self.paths, &self.suffixes, bytes, found, record, values)
    }
}
