//! One JSON document of any size, such as a chat export, or several documents in a row.
//!
//! A place to cut a document can only be found from its start, so its messages are found while it
//! is cut. No batch ends inside a *record*. Where paths are given, the records are the elements of
//! their last arrays. Otherwise they are the outermost elements that are not long lists themselves.
//! A document with no such array is one record, and so is each string outside any other record.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::annotate::annotate;
use super::path::Paths;
use super::scanner::{Scanner, Stop, StringSearch};
use super::string;
use super::walk::{Container, Event, Walker};
use crate::base::{Buffer, Note, Severity, limits::MAX_RECORD};
use crate::format::contract::{Cut, Format, Insertion, Place, Sight, Values};
use crate::format::found::{Found, MOST_MESSAGES, Record};
use crate::format::layout::Layout;
use crate::format::lines::LineCounter;
use crate::format::splice::{Change, Fault};
use crate::kernel::{Kernel, with_string_search};

/// With no paths given, an element that holds more records than this is a list, and no record.
const MOST_INNER_RECORDS: usize = 32;

/// An open container that is a record, unless it turns out to hold too much.
struct Candidate {
    /// The number of containers around it.
    depth: usize,
    /// The offset after the token before it, where a batch can end.
    checkpoint: usize,
    /// How many records the batch had when the container was opened.
    first_record: usize,
    /// How many candidates had been closed by then.
    closed_before: usize,
}

/// How far the reading of a document has come.
#[derive(Default)]
struct Progress {
    walker: Walker,
    /// From the outermost. There are none between two batches.
    candidates: Vec<Candidate>,
    closed_candidates: usize,
    records: Vec<Range<usize>>,
    /// What is wrong with the batch, by offset.
    faults: Vec<(usize, String)>,
    /// Whether the document is an array.
    is_array: bool,
    /// Whether bad JSON has been met, after which the rest is passed through.
    is_broken: bool,
}

pub struct Document {
    paths: Paths,
    suffixes: Vec<String>,
    kernel: Kernel,
    /// Only the thread that cuts the next batch takes this lock.
    progress: Mutex<Progress>,
}

impl Progress {
    /// Notes the container that has just been opened after `checkpoint`, if it may be a record.
    fn opened(&mut self, paths: &Paths, checkpoint: usize) {
        let Some(container) = self.walker.open.last().filter(|last| last.is_scope) else { return };
        let depth = self.walker.open.len() - 1;
        let trails = &self.walker.trails[container.first_trail..];
        let mut fields = trails.iter().filter(|trail| !paths.is_sender(trail));
        let may_be_record = match depth {
            _ if paths.field_count == 0 => depth > 0 || !container.is_array,
            0 => fields.all(|trail| !paths.has_array_ahead(trail)),
            _ => fields.any(|trail| !paths.has_array_ahead(trail)),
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

    /// Makes a record of a `container` that has just been closed at `end`, if it is one.
    fn closed(&mut self, container: &Container, end: usize) -> bool {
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

    /// Reports the fields that the document lacks which has just ended, at `offset`.
    fn end_document(&mut self, paths: &Paths, offset: usize) {
        for mut cause in self.walker.field_faults(paths, "document") {
            if self.is_array && !cause.contains("[]") {
                cause += ": the document is an array, so the path must start with '[].'";
            }
            self.faults.push((offset, cause));
        }
    }

    /// Reads on until a batch of about `size` bytes can end. Returns where it ends, and why reading
    /// stopped before that.
    #[inline(always)]
    fn read(
        &mut self,
        paths: &Paths,
        scanner: &mut Scanner<impl StringSearch>,
        size: usize,
    ) -> (usize, Option<Stop>) {
        loop {
            let checkpoint = scanner.at;
            if checkpoint >= size && checkpoint < scanner.end && self.candidates.is_empty() {
                return (checkpoint, None);
            }
            let trail_count = self.walker.trails.len();
            let hit_count = self.walker.hits.len();
            let mut fault_offset = None;
            self.walker.is_between_records = self.candidates.is_empty();
            match self.walker.step(paths, scanner) {
                Ok(Event::Opened) => self.opened(paths, checkpoint),
                Ok(Event::Value) => {
                    let string = self.walker.hits.get(hit_count).map(|hit| &hit.inside.range);
                    self.records.extend(string.map(|inside| inside.start - 1..inside.end + 1));
                }
                Ok(Event::Closed(container)) => {
                    fault_offset = self.closed(&container, scanner.at).then_some(container.start);
                }
                Err(stop) => {
                    self.walker.trails.truncate(trail_count);
                    return (checkpoint, Some(stop));
                }
            }
            if !self.candidates.is_empty() {
                self.drop_large_candidates(paths, scanner.at);
            }
            if self.walker.open.is_empty() {
                self.end_document(paths, fault_offset.unwrap_or(scanner.at));
            }
        }
    }

    /// Goes back to before the outermost open candidate, and returns the offset there.
    fn leave_candidates(&mut self) -> Option<usize> {
        let candidate = self.candidates.drain(..).next()?;
        self.walker.back_to(candidate.depth);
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
            found
                .records
                .extend((count > 0).then_some(Record { bytes, messages: next..next + count }));
            next += count;
        }
        let mut lines = LineCounter::new(bytes);
        for (offset, cause) in self.faults.drain(..) {
            found.notes.push(Note::at(Severity::Broken, lines.before(offset), cause));
        }
        self.walker.forget_batch();
        found
    }
}

impl Document {
    pub fn new(layout: &Layout, kernel: Kernel) -> Self {
        let mut progress = Progress::default();
        progress.walker.is_document = true;
        progress.walker.spells_paths = layout.is_detailed && layout.fields.is_empty();
        Self {
            paths: Paths::new(layout, true),
            suffixes: layout.suffixes.iter().map(|&suffix| suffix.into()).collect(),
            kernel,
            progress: Mutex::new(progress),
        }
    }

    /// Reads the next batch of `bytes`, and returns its length, which is 0 if more must be seen.
    fn read_batch(
        &self,
        progress: &mut Progress,
        bytes: &[u8],
        size: usize,
        sight: Sight,
    ) -> usize {
        let is_complete = sight == Sight::All;
        let ((checkpoint, stop), reached) = with_string_search!(self.kernel, search => {
            let mut scanner = Scanner { bytes, at: 0, end: bytes.len(), is_complete, search };
            (progress.read(&self.paths, &mut scanner, size), scanner.at)
        });
        let is_between =
            progress.walker.open.is_empty() && bytes[checkpoint..].trim_ascii().is_empty();
        let cause = match stop {
            None => return checkpoint,
            // A CR at the very end may be half of a line end.
            Some(Stop::CutShort) if is_between => {
                return bytes.len() - usize::from(!is_complete && bytes.ends_with(b"\r"));
            }
            Some(Stop::CutShort) if is_complete => "bad JSON: the document is cut short".into(),
            Some(Stop::CutShort) => {
                progress.drop_large_candidates(&self.paths, bytes.len());
                let len = progress.leave_candidates().unwrap_or(checkpoint);
                if len > 0 || sight != Sight::Most {
                    return len;
                }
                "a value is longer than 16 MiB".into()
            }
            Some(Stop::Invalid(cause)) => format!("bad JSON: {cause}"),
            Some(Stop::Refused(cause)) => cause.into(),
        };
        progress.leave_candidates();
        let offset = match stop {
            Some(Stop::CutShort) if is_complete => bytes.trim_ascii_end().len(),
            Some(Stop::CutShort) => checkpoint,
            _ => reached,
        };
        progress.faults.push((offset, cause));
        progress.is_broken = true;
        bytes.len()
    }
}

impl Format for Document {
    fn boundary(&self, _: &[u8], _: usize, _: Sight) -> Option<usize> {
        None
    }

    fn cut(&self, bytes: &[u8], from: usize, sight: Sight) -> Option<Cut> {
        let progress = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let size = if sight == Sight::Live { usize::MAX } else { from.max(1) };
        let len = match progress.is_broken {
            true => bytes.len(),
            false => self.read_batch(progress, bytes, size, sight),
        };
        (len > 0 || sight == Sight::All)
            .then(|| Cut { len, found: Some(progress.take_found(&self.paths, &bytes[..len])) })
    }

    /// The messages come with each [`Cut`].
    fn split(&self, _: &[u8], _: &mut Found) {}

    fn read(&self, place: Place, text: &mut Buffer) {
        string::unescape(place.source(), text);
    }

    fn splice(&self, place: Place, change: Change, out: &mut Buffer) -> Result<(), Fault> {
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

    fn field_name<'a>(&'a self, place: Place<'a>) -> Option<Cow<'a, str>> {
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
