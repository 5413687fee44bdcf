//! Plain text a record at a time, so that some can be left out, and others annotated.

use std::ops::Range;

use super::annotation::Annotator;
use super::report::Report;
use crate::base::{Buffer, Message, Note, text::printable};
use crate::cracker::Room;
use crate::record::{Splitter, line_at, lines_from};

/// The record of a JSON document that `message` is in.
fn record_at<'a>(report: &Report<'a>, message: Message) -> &'a Range<usize> {
    &report.records[report.records.partition_point(|record| record.end <= message.start as usize)]
}

/// Writes the name of the file, if it has a selected message.
pub fn write_name(report: &Report, out: &mut Buffer) {
    if (0..report.page.messages.len()).any(|index| report.is_selected(index)) {
        out.push(printable(report.file.as_bytes()).as_bytes());
        out.push(b"\n");
    }
}

/// Where the record of the messages `numbers` lies, with what ends it. `line` is the number and the
/// start of a line that is not after it.
fn extent(
    report: &Report,
    splitter: &Splitter,
    numbers: &Range<usize>,
    line: &mut (u32, usize),
) -> Range<usize> {
    let (bytes, first) = (report.page.bytes, report.page.messages[numbers.start]);
    let (start, end) = (first.start as usize, first.end as usize);
    let after_line = |at: usize| line_at(bytes, at, true).map_or(bytes.len(), |line| line.next);
    if let Splitter::Jsonl(_) | Splitter::Csv(_) = splitter {
        let passed = lines_from(bytes, line.1, true).take((first.line - line.0) as usize);
        *line = (first.line, passed.last().map_or(line.1, |last| last.next));
    }
    match splitter {
        Splitter::Lines | Splitter::Folded => start..after_line(end),
        // With the blank line that parts it from the next.
        Splitter::Paragraphs => start..after_line(after_line(end)),
        Splitter::Nul => start..bytes.len().min(end + 1),
        Splitter::Whole | Splitter::Blocks | Splitter::Mail(_) => start..end,
        Splitter::Json(_) => record_at(report, first).clone(),
        Splitter::Jsonl(_) => line.1..after_line(end),
        Splitter::Csv(table) => {
            let row = table.dialect.row(bytes, line.1, true, |_, _| {});
            line.1..row.map_or(bytes.len(), |row| row.next)
        }
    }
}

/// Writes the records that have a selected message; with no selection, what is between them too.
pub fn write(
    report: &Report,
    splitter: &Splitter,
    annotator: Option<&Annotator>,
    room: &mut Room,
    out: &mut Buffer,
) -> Vec<Note> {
    let (page, mut notes) = (report.page, Vec::new());
    let (mut numbers, mut line, mut done) = (0..0, (0, 0), 0);
    let keeps_all = report.selection.is_empty() && !report.has_places;
    // Part of a mail is no mail, nor has a line for its place any room for a record of many lines.
    let is_listed = match splitter {
        Splitter::Blocks | Splitter::Mail(_) => true,
        Splitter::Json(_) => report.has_places,
        _ => false,
    };
    let are_together = |a: &Message, b: &Message| match splitter {
        Splitter::Json(_) => !is_listed && record_at(report, *a) == record_at(report, *b),
        _ => splitter.has_fields() && a.line == b.line,
    };
    let file = printable(report.file.as_bytes());
    for group in page.messages.chunk_by(are_together) {
        numbers = numbers.end..numbers.end + group.len();
        if !numbers.clone().any(|index| report.is_selected(index)) {
            continue;
        }
        let record = extent(report, splitter, &numbers, &mut line);
        if report.has_places && page.opens {
            out.push(format!("{file}:{}:", report.line(group[0])).as_bytes());
        }
        if is_listed {
            let (first, start) = (numbers.start, out.len());
            page.writer.write_text(page.passage(first), report.treatment(first), room, out);
            let is_ended = matches!(splitter, Splitter::Mail(_)) && out[start..].ends_with(b"\n");
            out.push(&b"\n"[..usize::from(page.closes && !is_ended)]);
            continue;
        }
        done = if keeps_all { done } else { record.start };
        for (index, message) in numbers.clone().zip(group) {
            out.push(&page.bytes[done..message.start as usize]);
            page.writer.write_quoted(page.passage(index), report.treatment(index), room, out);
            done = message.end as usize;
        }
        if let Some(annotator) = annotator {
            match annotator.annotate(report, splitter, (record.clone(), numbers.clone()), room) {
                Ok((at, added)) => {
                    out.push(&page.bytes[std::mem::replace(&mut done, at)..at]);
                    out.push(&added);
                }
                Err(note) => notes.push(note),
            }
        }
        out.push(&page.bytes[std::mem::replace(&mut done, record.end)..record.end]);
        if !keeps_all && matches!(splitter, Splitter::Json(_)) {
            out.push(b"\n");
        }
    }
    if keeps_all {
        out.push(&page.bytes[done..]);
    }
    notes
}
