//! Adding the key, the confidence and the language of a field to its row or record.

use std::ops::Range;

use super::report::Report;
use crate::base::{Buffer, Note, Quoting, Severity, text::BOM};
use crate::cracker::Room;
use crate::record::{Splitter, Table, cell, has_key};
use crate::solve::verdict::probability;

/// What follows a field's name in those that are added: the first `count`, and that of spans.
pub fn suffixes(count: usize, has_spans: bool) -> &'static [&'static str] {
    const ALL: [&str; 7] = ["_shift", "_confidence", "_lang", "_cipher", "_key", "_layers", SPANS];
    match (count, has_spans) {
        (3, true) => &[ALL[0], ALL[1], ALL[2], SPANS],
        (5, true) => &[ALL[0], ALL[1], ALL[2], ALL[3], ALL[4], SPANS],
        _ => &ALL[..count + usize::from(has_spans)],
    }
}

const SPANS: &str = "_spans";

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

    /// The value that has `suffix` for message `index`, as JSON or as the text of a cell.
    fn value(
        report: &Report,
        index: usize,
        suffix: &str,
        is_json: bool,
        room: &mut Room,
    ) -> String {
        let (verdict, languages) = (report.verdicts[index], report.languages);
        let recipe = verdict.recipe(report.page.plan(index));
        let text = match suffix {
            "_shift" => return verdict.key.shift.to_string(),
            "_confidence" => return format!("{:.4}", probability(verdict.confidence)),
            "_lang" => languages.name(verdict.lang).to_owned(),
            "_cipher" => recipe.rule.cipher.to_string(),
            "_key" => report.ciphers.key(recipe.rule),
            "_layers" => recipe.layers().map(|layer| layer.name()).collect::<Vec<_>>().join(" "),
            _ => {
                report.plaintext(index, report.treatment(index), room, &mut Buffer::default());
                // A spreadsheet would take `3-9` for a date.
                let pairs: Vec<_> = room
                    .marks
                    .iter()
                    .map(|Range { start, end }| format!("[{start},{end}]"))
                    .collect();
                return if is_json { format!("[{}]", pairs.join(",")) } else { pairs.join(" ") };
            }
        };
        if is_json { serde_json::Value::from(text).to_string() } else { text }
    }

    /// What to add to a `record` that has the messages `numbers`, and where: after the last of them.
    pub fn annotate(
        &self,
        report: &Report,
        splitter: &Splitter,
        (record, numbers): (Range<usize>, Range<usize>),
        room: &mut Room,
    ) -> Result<(usize, Buffer), Note> {
        let (bytes, messages, mut added) =
            (report.page.bytes, report.page.messages, Buffer::default());
        if let Splitter::Csv(table) = splitter {
            let (at, lacking, is_quoted) = edge(table, bytes, record.start);
            added.push(&vec![table.dialect.delimiter; lacking]);
            // A row that is too short for a field gets empty cells for it.
            for number in 0..table.decoded_columns() {
                for suffix in self.suffixes {
                    let value = numbers
                        .clone()
                        .nth(number)
                        .map(|index| Self::value(report, index, suffix, false, room))
                        .unwrap_or_default();
                    push_cell(table.dialect.delimiter, &value, is_quoted, &mut added);
                }
            }
            return Ok((at, added));
        }
        let (object, first) = (bytes[record.clone()].trim_ascii_end(), messages[numbers.start]);
        let refuse = |cause: String| {
            Err(Note::at(
                Severity::Broken,
                first.line as usize,
                cause + "; decoded, but not annotated",
            ))
        };
        if !object.ends_with(b"}") {
            return refuse("the record is no object".into());
        }
        let (own, space) = (
            object.strip_prefix(BOM).unwrap_or(object),
            if bytes[first.start as usize - 2] == b' ' { " " } else { "" },
        );
        let mut fields: Vec<u8> = Vec::new();
        for field in numbers.clone().map(|index| messages[index].field) {
            fields.extend((!fields.contains(&field)).then_some(field));
        }
        for field in fields {
            let path = match splitter {
                Splitter::Json(skimmed) => {
                    skimmed.path_within(record.start, field).trim_start_matches(['?', '.'])
                }
                _ => &self.fields[usize::from(field)],
            };
            // A path through arrays has a list of values, one for each of its messages.
            let has_marks =
                (path.contains(['?', '[']) || path.starts_with('.')) && !has_key(own, path);
            let (is_list, bare) =
                (has_marks && path.contains("[]"), || path.replace("[]", "").replace('?', ""));
            let stem =
                if has_marks { bare().trim_start_matches('.').to_owned() } else { path.to_owned() };
            for suffix in self.suffixes {
                let name = format!("{stem}{suffix}");
                if memchr::memmem::find(own, suffix.as_bytes()).is_some() && has_key(own, &name) {
                    return refuse(format!("the record already has a field '{name}'"));
                }
                let indexes = numbers.clone().filter(|&index| messages[index].field == field);
                let values: Vec<_> =
                    indexes.map(|index| Self::value(report, index, suffix, true, room)).collect();
                let (name, [open, close]) =
                    (serde_json::Value::from(name), if is_list { ["[", "]"] } else { [""; 2] });
                added.push(
                    format!(",{space}{name}:{space}{open}{}{close}", values.join(",")).as_bytes(),
                );
            }
        }
        Ok((record.start + object[..object.len() - 1].trim_ascii_end().len(), added))
    }
}
