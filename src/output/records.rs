//! Plain text a record at a time, so that some can be left out, and others annotated.

use std::ops::Range;

use super::annotation::Annotator;
use super::report::Report;
use crate::base::{Buffer, Note};
use crate::cracker::Room;
use crate::record::{Splitter, line_at, lines_from};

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
        Splitter::Lines => start..after_line(end),
        // With the blank line that parts it from the next.
        Splitter::Paragraphs => start..after_line(after_line(end)),
        Splitter::Nul => start..bytes.len().min(end + 1),
        Splitter::Whole | Splitter::Blocks => start..end,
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
    let is_table = matches!(splitter, Splitter::Jsonl(_) | Splitter::Csv(_));
    for group in page.messages.chunk_by(|a, b| is_table && a.line == b.line) {
        numbers = numbers.end..numbers.end + group.len();
        if !numbers.clone().any(|index| report.is_selected(index)) {
            continue;
        }
        let record = extent(report, splitter, &numbers, &mut line);
        if let Splitter::Blocks = splitter {
            let first = numbers.start;
            page.writer.write_text(page.passage(first), report.treatment(first), room, out);
            out.push(&b"\n"[..usize::from(page.closes)]);
            continue;
        }
        done = if report.selection.is_empty() { done } else { record.start };
        for (index, message) in numbers.clone().zip(group) {
            out.push(&page.bytes[done..message.start as usize]);
            page.writer.write_quoted(page.passage(index), report.treatment(index), room, out);
            done = message.end as usize;
        }
        if let Some(annotator) = annotator {
            match annotator.annotate(report, splitter, (record.clone(), numbers.clone())) {
                Ok((at, added)) => {
                    out.push(&page.bytes[std::mem::replace(&mut done, at)..at]);
                    out.push(&added);
                }
                Err(note) => notes.push(note),
            }
        }
        out.push(&page.bytes[std::mem::replace(&mut done, record.end)..record.end]);
    }
    if report.selection.is_empty() {
        out.push(&page.bytes[done..]);
    }
    notes
}
