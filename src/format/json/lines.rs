//! JSON Lines: a record on each line.
//!
//! Each line is first tried against the template of an earlier record, which is quick. A line that
//! does not fit the template is walked in full.

use std::borrow::Cow;

use super::annotate::annotate;
use super::path::Paths;
use super::scanner::{Scanner, Stop, StringSearch};
use super::shifted;
use super::string;
use super::template::Template;
use super::walk::Walker;
use crate::base::{Buffer, Message, Note, Severity, text::BOM};
use crate::format::change::Change;
use crate::format::contract::{Format, Insertion, MessageRef, Overlong, Sight, Values};
use crate::format::found::{Found, Record};
use crate::format::layout::Layout;
use crate::format::lines::{Lines, is_blank, line_at};
use crate::format::splice::SpliceError;
use crate::format::text::splice_line;
use crate::kernel::{Kernel, with_string_search};

/// The number of the field that holds the lines which are no JSON.
const TEXT_LINE: u32 = u32::MAX;

pub struct JsonLines {
    paths: Paths,
    /// What follows a path in the names of the members that `--annotate` adds.
    suffixes: Vec<String>,
    /// Whether a line that is no JSON is a message, as in a log that has both kinds of line.
    has_text_lines: bool,
    kernel: Kernel,
}

impl JsonLines {
    /// `is_guessed` says that the format was recognised from the input's first lines, and was named
    /// neither by the user nor by the file's extension.
    pub fn new(layout: &Layout, is_guessed: bool, kernel: Kernel) -> Self {
        Self {
            paths: Paths::new(layout, false),
            suffixes: layout.suffixes.iter().map(|&suffix| suffix.into()).collect(),
            has_text_lines: is_guessed && layout.fields.is_empty(),
            kernel,
        }
    }

    #[inline(always)]
    fn split_lines(&self, lines: &Lines, search: impl StringSearch, found: &mut Found) {
        let bytes = lines.bytes;
        let mut walker = Walker::default();
        walker.spells_paths = found.is_detailed && self.paths.field_count == 0;
        let mut scanner =
            Scanner { bytes, at: 0, end: 0, is_complete: true, is_lenient: false, search };
        let mut template = Template::default();
        // A template keeps neither the paths of the messages nor their sender.
        let has_templates = !walker.spells_paths && !self.paths.has_sender();
        for line in 0..lines.len() {
            let range = lines.range(line);
            let first = found.messages.len();
            scanner.at = range.start;
            scanner.end = range.end;
            if has_templates && template.read(&mut scanner, &mut walker.hits).is_some() {
                walker.flush(&self.paths, bytes, |_| line, found);
                found.end_record(range.start..lines.next(line), first);
                continue;
            }
            walker.reset();
            walker.notes_values = has_templates && template.note_miss();
            let bom_len = if bytes[range.clone()].starts_with(BOM) { BOM.len() } else { 0 };
            scanner.at = range.start + bom_len;
            match walker.record(&self.paths, &mut scanner) {
                Ok(()) => {
                    if walker.notes_values && walker.has_all_fields() {
                        template.learn(range.clone(), &walker);
                    }
                    walker.flush(&self.paths, bytes, |_| line, found);
                    if !walker.has_all_fields() {
                        self.report_fields(&walker, &lines.text(line)[bom_len..], line, found);
                    }
                }
                Err(stop) => {
                    walker.reset();
                    self.take_bad_line(lines, line, stop, scanner.at - range.start, found);
                }
            }
            found.end_record(range.start..lines.next(line), first);
        }
    }

    /// Adds a note for each field that is missing or wrong in the `record` that was just walked.
    #[inline(never)]
    fn report_fields(&self, walker: &Walker, record: &[u8], line: usize, found: &mut Found) {
        for mut cause in walker.field_faults(&self.paths, "record") {
            if !record.trim_ascii_start().starts_with(b"{") {
                cause = "the record is not a JSON object".into();
            }
            found.notes.push(Note::at(Severity::Broken, line, cause));
        }
    }

    /// Takes a line that is no JSON as a message, or reports why reading stopped at `offset` in it.
    #[cold]
    fn take_bad_line(
        &self,
        lines: &Lines,
        line: usize,
        stop: Stop,
        offset: usize,
        found: &mut Found,
    ) {
        let text = lines.text(line).strip_prefix(BOM).unwrap_or(lines.text(line));
        if is_blank(text) {
            return;
        } else if self.has_text_lines && !text.trim_ascii_start().starts_with(b"{") {
            found.messages.push(Message::new(lines.range(line), line));
            found.fields.push(TEXT_LINE);
            if found.is_detailed {
                found.paths.name_up_to(found.messages.len(), b"");
            }
            if self.paths.has_sender() {
                found.senders.name_up_to(found.messages.len(), b"");
            }
            return;
        }
        let cause = match stop {
            Stop::CutShort => "bad JSON: the record is cut short".into(),
            Stop::Invalid(cause) => {
                let hint = shifted::hint(&lines.text(line)[offset..]);
                format!("bad JSON: {cause} at column {}{hint}", offset + 1)
            }
            Stop::Refused(cause) => cause.into(),
        };
        found.notes.push(Note::at(Severity::Broken, line, cause));
    }

    /// Whether the message that starts at `start` is a whole line of text. Any other message is a
    /// string, and so follows a quote.
    fn is_text_line(bytes: &[u8], start: u32) -> bool {
        bytes[..start as usize].last() != Some(&b'"')
    }
}

impl Format for JsonLines {
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        line_at(bytes, from, false).map(|line| line.next)
    }

    fn overlong(&self, _: &[u8]) -> Overlong {
        Overlong::Refused("the record is longer than 16 MiB")
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        found.are_fields_apart = self.paths.field_count == 0 || !self.paths.has_sender();
        found.in_lines(self.kernel, bytes, |lines, found| {
            with_string_search!(self.kernel, search => self.split_lines(lines, search, found));
        });
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        if Self::is_text_line(place.bytes, place.message().start) {
            text.push(place.source());
        } else {
            string::unescape(place.source(), text);
        }
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        if Self::is_text_line(place.bytes, place.message().start) {
            return splice_line(change, out);
        }
        string::splice(place, change, out)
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
