//! Adding the key, the confidence and the language of each message to its row.

use super::cell;
use super::columns::Columns;
use crate::base::Buffer;
use crate::format::contract::{Annotation, Insertion, Values};
use crate::format::found::{Found, Record};

/// The names of the columns that annotating adds: one for each listed column and each suffix.
fn added_names(columns: &Columns, suffixes: &[String]) -> Vec<String> {
    let stems = columns.listed.iter().map(|column| columns.stem(column));
    stems.flat_map(|stem| suffixes.iter().map(move |suffix| format!("{stem}{suffix}"))).collect()
}

/// Fails if the table has a column by one of the names that annotating it would add.
pub fn check_names(columns: &Columns, suffixes: &[String]) -> Result<(), String> {
    let mut labels: Vec<_> =
        columns.labels.iter().map(|label| label.to_ascii_lowercase()).collect();
    labels.sort_unstable();
    let is_taken = |name: &String| labels.binary_search(&name.to_ascii_lowercase()).is_ok();
    match added_names(columns, suffixes).into_iter().find(is_taken) {
        Some(name) => Err(format!("cannot annotate: there is a column '{name}' already")),
        None => Ok(()),
    }
}

/// Adds cells with these `texts` to the row at `start`, where that row reaches the table's width. A
/// short row is padded first. The new cells are quoted if all of the row's own cells are.
fn insert(columns: &Columns, bytes: &[u8], start: usize, texts: &[String]) -> Insertion {
    let delimiter = columns.dialect.delimiter;
    let width = columns.dialect.width.unwrap_or(usize::MAX);
    let mut end = start;
    let mut count = 0;
    let mut are_quoted = true;
    columns.dialect.row(bytes, start, true, |column, cell| {
        if column < width {
            end = cell.text.end + usize::from(cell.quoted);
            count = column + 1;
            are_quoted &= cell.quoted;
        }
    });
    let mut added = Buffer::default();
    added.push(&vec![delimiter; columns.dialect.width.map_or(0, |width| width - count)]);
    let quote = &b"\""[..usize::from(are_quoted)];
    for text in texts.iter().map(String::as_bytes) {
        added.push(&[delimiter]);
        added.push(quote);
        cell::append(b"", text, are_quoted, cell::is_formula(text), &mut added);
        added.push(quote);
    }
    let spaces = bytes[end..].iter().take_while(|&&byte| byte == b' ').count();
    Insertion { at: end + spaces, bytes: added }
}

/// The labels to add to the header, which ends `preamble`.
pub fn header(columns: &Columns, suffixes: &[String], preamble: &[u8]) -> Option<Insertion> {
    Some(insert(columns, preamble, columns.header?, &added_names(columns, suffixes)))
}

fn to_cell(annotation: Annotation) -> String {
    match annotation {
        Annotation::Number(text) | Annotation::Text(text) => text,
        // A spreadsheet would take `3-9` for a date.
        Annotation::Ranges(ranges) => {
            let pairs = ranges.iter().map(|range| format!("[{},{}]", range.start, range.end));
            pairs.collect::<Vec<_>>().join(" ")
        }
    }
}

/// The cells to add to a row. The added cells are empty for a column in which the row has no
/// message.
pub fn row(
    columns: &Columns,
    suffixes: &[String],
    bytes: &[u8],
    found: &Found,
    record: &Record,
    values: Values,
) -> Insertion {
    let mut texts = Vec::new();
    let mut messages = record.messages.clone().peekable();
    for column in &columns.listed {
        // `found.fields` is empty if only one column is read.
        let column_of =
            |index: usize| found.fields.get(index).map_or(column.number, |&number| number as usize);
        while messages.next_if(|&index| column_of(index) < column.number).is_some() {}
        let index = messages.next_if(|&index| column_of(index) == column.number);
        let text = |suffix: &String| index.map(|index| to_cell(values(index, suffix)));
        texts.extend(suffixes.iter().map(text).map(Option::unwrap_or_default));
    }
    insert(columns, bytes, record.bytes.start, &texts)
}
