//! Plain text output that goes a record at a time, so that records can be left out (`--select`),
//! labelled (`-H`, `-l`) or annotated (`--annotate`). A record is a line, a table's row or the
//! like, and may hold several messages.

use std::ops::Range;

use super::annotation;
use super::message::Scratch;
use super::report::Report;
use crate::base::{Buffer, Note, Severity, text::printable};
use crate::format::{Insertion, Record};

/// Writes the name of the file, if the batch has a selected message.
pub fn write_name(report: &Report, out: &mut Buffer) {
    if (0..report.batch.messages.len()).any(|index| report.is_selected(index)) {
        out.push(printable(report.file.as_bytes()).as_bytes());
        out.push(b"\n");
    }
}

/// Writes `FILE:LINE:` for message `index`, if the report asks for places.
fn write_place(report: &Report, index: usize, out: &mut Buffer) {
    if report.has_places && report.batch.opens {
        let line = report.line(report.batch.messages[index]);
        out.push(format!("{}:{line}:", printable(report.file.as_bytes())).as_bytes());
    }
}

/// Writes the bare text of each selected message, on a line of its own.
pub fn write_texts(report: &Report, scratch: &mut Scratch, out: &mut Buffer) {
    let batch = report.batch;
    for index in (0..batch.messages.len()).filter(|&index| report.is_selected(index)) {
        write_place(report, index, out);
        let start = out.len();
        batch.writer.write_text(batch.passage(index), report.treatment(index), scratch, out);
        let is_ended = batch.format.has_syntax() && out[start..].ends_with(b"\n");
        out.push(&b"\n"[..usize::from(batch.closes && !is_ended)]);
    }
}

/// Writes `range` of the batch's bytes, with the `messages` in that range under their keys and with
/// any `insertion` in its place. Returns the notes on messages that could not be written.
fn write_range(
    report: &Report,
    range: Range<usize>,
    messages: Range<usize>,
    mut insertion: Option<Insertion>,
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let batch = report.batch;
    let mut notes = Vec::new();
    // Copies bytes that lie between messages, which is where an insertion always is.
    let mut copy = |range: Range<usize>, out: &mut Buffer| {
        let due = insertion.take_if(|insertion| insertion.at <= range.end);
        let at = due.as_ref().map_or(range.end, |insertion| insertion.at);
        out.push(&batch.bytes[range.start..at]);
        out.push(due.as_ref().map_or(&[], |insertion| &insertion.bytes));
        out.push(&batch.bytes[at..range.end]);
    };
    let mut done = range.start;
    for index in messages {
        let message = batch.messages[index];
        if done < message.start as usize {
            copy(done..message.start as usize, out);
        }
        batch.write_source(index, report.treatment(index), scratch, out, &mut notes);
        done = message.end as usize;
    }
    copy(done..range.end, out);
    notes
}

/// Writes what stands before the first record, such as a table's header, whatever is selected.
pub fn write_preamble(
    report: &Report,
    annotates: bool,
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let batch = report.batch;
    let insertion = annotates.then(|| batch.format.annotate_preamble(batch.bytes)).flatten();
    write_range(report, 0..batch.bytes.len(), 0..batch.messages.len(), insertion, scratch, out)
}

/// The annotations to add to `record`, or a note on why none can be added.
fn annotate(
    report: &Report,
    record: &Record,
    scratch: &mut Scratch,
) -> Result<Option<Insertion>, Note> {
    let batch = report.batch;
    let mut value = |index: usize, suffix: &str| annotation::value(report, index, suffix, scratch);
    batch.format.annotate(batch.bytes, batch.found, record, &mut value).map_err(|cause| {
        let line = batch.messages[record.messages.start].line as usize;
        Note::at(Severity::Broken, line, cause + "; decoded, but not annotated")
    })
}

/// Writes the records that have a selected message. If there is no selection and no places are
/// shown, the bytes between the records are written too. Returns the notes on what could not be
/// written as it should be.
pub fn write(
    report: &Report,
    annotates: bool,
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let batch = report.batch;
    let keeps_all = report.selected.is_empty() && !report.has_places;
    let mut notes = Vec::new();
    let mut done = 0;
    for record in &batch.found.records {
        if keeps_all {
            out.push(&batch.bytes[done..record.bytes.start]);
            done = record.bytes.end;
        } else if record.messages.clone().any(|index| report.is_selected(index)) {
            write_place(report, record.messages.start, out);
        } else {
            continue;
        }
        let outcome = if annotates { annotate(report, record, scratch) } else { Ok(None) };
        let insertion = outcome.unwrap_or_else(|note| {
            notes.push(note);
            None
        });
        let Record { bytes, messages } = record.clone();
        notes.extend(write_range(report, bytes, messages, insertion, scratch, out));
        if !keeps_all && batch.format.has_unended_records() {
            out.push(b"\n");
        }
    }
    if keeps_all {
        out.push(&batch.bytes[done..]);
    }
    notes
}
