//! Adding the key, the confidence and the language of a field to its row or record.

use std::ops::Range;

use super::report::Report;
use crate::base::{Buffer, Note, Quoting, Severity};
use crate::record::{Splitter, Table, cell, has_key, json};
use crate::solve::verdict::probability;

/// What follows a field's name in those that are added. The first three always are.
pub const SUFFIXES: [&str; 6] = ["_shift", "_confidence", "_lang", "_cipher", "_key", "_layers"];

pub struct Annotator<'a> {
    pub fields: &'a [String],
    pub suffixes: &'a [&'a str],
}

/// Appends `delimiter` and a cell, which is quoted if its neighbours are or if it must be.
fn push_cell(delimiter: u8, text: &str, is_quoted: bool, out: &mut Buffer) {
    let (quote, quoting) =
        if is_quoted { (&b"\""[..], Quoting::QuotedCell) } else { (&b""[..], Quoting::BareCell) };
    out.push(&[delimiter]);
    out.push(quote);
    cell::append(b"", text.as_bytes(), quoting, cell::is_formula(text.as_bytes()), out);
    out.push(quote);
}

/// Where the row at `start` has had the table's width, how many cells it lacks for that, and whether
/// all its cells are quoted.
fn edge(table: &Table, bytes: &[u8], start: usize) -> (usize, usize, bool) {
    let (width, mut edge, mut are_quoted) =
        (table.dialect.width.unwrap_or(usize::MAX), (start, 0), true);
    table.dialect.row(bytes, start, true, |column, cell| {
        if column < width {
            edge = (cell.text.end + usize::from(cell.quoted), column + 1);
            are_quoted &= cell.quoted;
        }
    });
    let spaces = bytes[edge.0..].iter().take_while(|&&byte| byte == b' ').count();
    (edge.0 + spaces, table.dialect.width.map_or(0, |width| width - edge.1), are_quoted)
}

impl Annotator<'_> {
    /// Writes `preamble`, which ends with the header of `table` if that has one.
    pub fn write_header(&self, table: &Table, preamble: &[u8], out: &mut Buffer) {
        let Some(start) = table.header else { return out.push(preamble) };
        let (at, lacking, is_quoted) = edge(table, preamble, start);
        out.push(&preamble[..at]);
        out.push(&vec![table.dialect.delimiter; lacking]);
        for name in table.added_names(preamble, self.fields, self.suffixes) {
            push_cell(table.dialect.delimiter, &name, is_quoted, out);
        }
        out.push(&preamble[at..]);
    }

    fn values(&self, report: &Report, index: usize) -> impl Iterator<Item = String> {
        let (verdict, languages) = (report.verdicts[index], report.languages);
        let recipe = verdict.recipe(report.page.plan(index));
        (0..self.suffixes.len()).map(move |number| match number {
            0 => verdict.key.shift.to_string(),
            1 => format!("{:.4}", probability(verdict.confidence)),
            2 => languages.name(verdict.lang).to_owned(),
            3 => recipe.rule.cipher.to_string(),
            4 => report.ciphers.key(recipe.rule),
            _ => recipe.layers().map(|layer| layer.name()).collect::<Vec<_>>().join(" "),
        })
    }

    /// What to add to a `record` that has the messages `numbers`, and where: after the last of them.
    pub fn annotate(
        &self,
        report: &Report,
        splitter: &Splitter,
        (record, numbers): (Range<usize>, Range<usize>),
    ) -> Result<(usize, Buffer), Note> {
        let (bytes, messages, mut added) =
            (report.page.bytes, report.page.messages, Buffer::default());
        if let Splitter::Csv(table) = splitter {
            let (at, lacking, is_quoted) = edge(table, bytes, record.start);
            added.push(&vec![table.dialect.delimiter; lacking]);
            // A row that is too short for a field gets empty cells for it.
            for number in 0..table.columns.len() {
                let mut values =
                    numbers.clone().nth(number).map(|index| self.values(report, index));
                for _ in self.suffixes {
                    let value = values.as_mut().and_then(Iterator::next).unwrap_or_default();
                    push_cell(table.dialect.delimiter, &value, is_quoted, &mut added);
                }
            }
            return Ok((at, added));
        }
        let (object, first) = (bytes[record.clone()].trim_ascii_end(), messages[numbers.start]);
        let space = &b" "[..usize::from(bytes[first.start as usize - 2] == b' ')];
        for index in numbers {
            let field = &self.fields[usize::from(messages[index].field)];
            for ((suffix, value), number) in
                self.suffixes.iter().zip(self.values(report, index)).zip(0..)
            {
                let name = format!("{field}{suffix}");
                if has_key(object, &name, suffix) {
                    let cause = format!(
                        "the record already has a field '{name}'; decoded, but not annotated"
                    );
                    return Err(Note::at(Severity::Broken, first.line as usize, cause));
                }
                let quote = &b"\""[..usize::from(number >= 2)];
                [b",", space, b"\""].into_iter().for_each(|part| added.push(part));
                json::escape(name.as_bytes(), &mut added);
                [b"\":", space, quote].into_iter().for_each(|part| added.push(part));
                json::escape(value.as_bytes(), &mut added);
                added.push(quote);
            }
        }
        Ok((record.start + object[..object.len() - 1].trim_ascii_end().len(), added))
    }
}
