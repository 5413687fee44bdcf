//! Reading the top of a table: its delimiter, its header, and the columns asked for.

use std::cmp::Reverse;

use super::csv::{Dialect, Table};
use super::found::Sight;
use super::lines::count_line_ends;
use crate::base::{Note, Severity, choice, text::printable};

choice! {
    /// Whether a table whose column is given by number has a header.
    Header {
        /// If its first row looks like labels.
        #[default]
        Auto = "auto",
        /// It has.
        Yes = "yes",
        /// It has not.
        No = "no",
    }
}

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many rows, not counting blank ones.
const TOP_ROWS: usize = 50;
/// The most columns that an error lists, and the most characters of each.
const LISTED: usize = 40;
/// A label has at most this many words and bytes.
const LABEL: (usize, usize) = (3, 32);

/// What is kept of a row. Its cells are not, since there can be millions.
#[derive(Clone, Default)]
struct TopRow {
    start: usize,
    next: usize,
    cells: usize,
    /// The cells that are not blank: how many, and how far they reach.
    filled: usize,
    reach: usize,
    /// Whether a cell has something, but no letter.
    has_figure: bool,
    /// Whether each delimiter has a space after it, as punctuation has.
    is_prose: bool,
    /// For each field: the column with its name, or else with that in another case.
    named: Vec<Option<usize>>,
    /// Whether the columns that fields give by number hold short labels.
    has_labels: bool,
}

impl TopRow {
    fn looks_like_labels(&self) -> bool {
        self.has_labels && !self.has_figure
    }
}

/// A field as it was asked for.
struct Field<'a> {
    name: &'a str,
    lower: String,
    /// The column, from 0, if the name is a number.
    number: Option<usize>,
    is_optional: bool,
}

impl<'a> Field<'a> {
    fn new(name: &'a str) -> Self {
        let (name, bare) = (name.trim(), name.trim().strip_suffix('?'));
        let number =
            bare.unwrap_or(name).parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        Self { name, lower: name.to_lowercase(), number, is_optional: bare.is_some() }
    }

    /// Whether a column with this `label` is the one: by the very name, by that in another case,
    /// and by the same without its question mark.
    fn is_named(&self, label: &str, lower: &str) -> [bool; 4] {
        let [bare, bare_lower] = [self.name, &self.lower].map(|own| own.strip_suffix('?'));
        [label == self.name, lower == self.lower, bare == Some(label), bare_lower == Some(lower)]
    }
}

/// The top of the table as one delimiter would cut it.
struct Top {
    dialect: Dialect,
    rows: Vec<TopRow>,
    /// Whether more bytes could add to `rows`.
    partial: bool,
}

impl Top {
    fn read(head: &[u8], mut start: usize, delimiter: u8, fields: &[Field], at_end: bool) -> Self {
        let mut top =
            Self { dialect: Dialect { delimiter, width: None }, rows: Vec::new(), partial: false };
        let mut seen = 0;
        while seen < TOP_ROWS {
            let mut summary =
                TopRow { start, is_prose: true, has_labels: true, ..TopRow::default() };
            let mut names = Vec::new();
            let row = top.dialect.row(head, start, at_end, |column, cell| {
                summary.is_prose &=
                    column == 0 || (!cell.quoted && head.get(cell.text.start) == Some(&b' '));
                let Some(text) = (!cell.text.is_empty()).then(|| cell.label(head)) else {
                    return;
                };
                if text.is_empty() {
                    return;
                }
                (summary.filled, summary.reach) = (summary.filled + 1, column + 1);
                summary.has_figure |= !text.contains(char::is_alphabetic);
                names.resize(fields.len(), [None; 4]);
                let lower = text.to_lowercase();
                for (field, columns) in fields.iter().zip(&mut names) {
                    for (known, is_named) in columns.iter_mut().zip(field.is_named(&text, &lower)) {
                        *known = known.or(is_named.then_some(column));
                    }
                    summary.has_labels &= field.number != Some(column)
                        || (text.len() <= LABEL.1 && text.split_whitespace().count() <= LABEL.0);
                }
            });
            let Some(row) = row else { return Self { partial: !at_end, ..top } };
            start = row.next;
            seen += usize::from(row.cells.is_err() || summary.filled > 0);
            if let (Ok(cells), 1..) = (row.cells, summary.filled) {
                let named =
                    names.into_iter().map(|columns| columns.into_iter().flatten().next()).collect();
                top.rows.push(TopRow { next: row.next, cells, named, ..summary });
            }
        }
        top
    }

    /// How many rows from `index` on are as wide as `row`.
    fn alike(&self, row: &TopRow, index: usize) -> usize {
        self.rows[index..].iter().filter(|other| other.cells == row.cells).count()
    }

    /// The table's first row, where row `usual` is the first of the commonest width. Above that may
    /// stand a title, which is left out, or a header that is narrower or wider than its data.
    fn first_row(&self, usual: usize, header: Header) -> &TopRow {
        let (row, above) = (&self.rows[usual], &self.rows[..usual]);
        let is_wide = |upper: &&TopRow| upper.filled > 1 && (row.is_prose || !upper.is_prose);
        let upper = above.iter().find(|upper| is_wide(upper) && upper.looks_like_labels());
        if !row.looks_like_labels() {
            let last =
                above.iter().rfind(is_wide).or(above.last()).filter(|_| header == Header::Yes);
            return upper.or(last).unwrap_or(row);
        }
        let stands_out = self.rows.get(usual + 1).is_some_and(|next| !next.looks_like_labels());
        upper.filter(|upper| upper.reach >= row.reach || !stands_out).unwrap_or(row)
    }

    /// The error for a `field` that `row` lacks.
    fn no_column(&self, head: &[u8], row: &TopRow, field: &Field) -> String {
        let mut names = Vec::new();
        self.dialect.row(head, row.start, true, |column, cell| {
            let shown = || String::from_iter(cell.label(head).chars().take(LISTED));
            names.extend((column < LISTED).then(shown));
        });
        names.extend((row.cells > LISTED).then(|| format!("and {} more", row.cells - LISTED)));
        format!(
            "no column '{}'; the columns are: {}",
            field.name,
            printable(names.join(", ").as_bytes())
        )
    }
}

/// Of the rows that `fit`, the one that would do best as the first of a table: a row of several
/// cells beats a title, then one that more rows below it match in width, the wider, the higher.
fn best_row(tops: &[Top], fits: impl Fn(&Top, &TopRow) -> bool) -> Option<(&Top, usize)> {
    // Reversed, because of equals the last wins, and commas should.
    let rows = tops.iter().rev().flat_map(|top| (0..top.rows.len()).map(move |index| (top, index)));
    rows.filter(|&(top, index)| fits(top, &top.rows[index])).max_by_key(|&(top, index)| {
        let row = &top.rows[index];
        (row.filled > 1, top.alike(row, index), row.cells, Reverse(row.start))
    })
}

/// The table, where its data starts, and any guess to tell of; or `None` to see more of it.
pub fn open(
    head: &[u8],
    start: usize,
    (names, sender): (&[String], Option<&str>),
    header: Header,
    sight: Sight,
) -> Result<Option<(Table, usize, Option<Note>)>, String> {
    let fields: Vec<_> = names.iter().map(String::as_str).chain(sender).map(Field::new).collect();
    let at_end = matches!(sight, Sight::All | Sight::Most);
    let tops = DELIMITERS.map(|delimiter| Top::read(head, start, delimiter, &fields, at_end));
    let partial = tops.iter().any(|top| top.partial);
    if partial && sight == Sight::Some {
        return Ok(None);
    }
    let opening = |delimiter,
                   width,
                   columns: &mut dyn Iterator<Item = Option<usize>>,
                   header: Option<&TopRow>,
                   note| {
        let mut columns: Vec<_> =
            columns.zip(0..=u8::MAX).filter_map(|(column, field)| Some((column?, field))).collect();
        columns.sort_unstable();
        columns.dedup_by_key(|column| column.0);
        let table = Table {
            dialect: Dialect { delimiter, width: Some(width) },
            columns: columns.into(),
            sender: sender.map(|_| names.len() as u8),
            header: header.map(|row| row.start),
        };
        Ok(Some((table, header.map_or(start, |row| row.next), note)))
    };

    // A delimiter that cuts few rows is likelier to be punctuation inside a lone column.
    let cuts_most =
        |top: &Top, row: &TopRow| 2 * top.alike(row, 0) > top.rows.len() || row.cells > 2;
    let Some((top, usual)) = best_row(&tops, cuts_most).or_else(|| best_row(&tops, |_, _| true))
    else {
        return match fields.first() {
            _ if partial => Ok(None),
            Some(field) if !head[start..].trim_ascii().is_empty() => {
                Err(format!("no column '{}': no header row can be read", field.name))
            }
            _ => opening(b',', 1, &mut [Some(0)].into_iter(), None, None),
        };
    };
    let first = top.first_row(usual, header);
    let width = first.cells.max(top.rows[usual].cells);
    let by_number = |field: &Field| field.number.filter(|&column| column < width);
    if fields.iter().all(|field| by_number(field).is_some()) {
        let guessed = header == Header::Auto && first.looks_like_labels();
        let note = guessed.then(|| {
            let cause = "took this row for the header and left it; --header no decodes it";
            Note::at(Severity::Remark, count_line_ends(&head[..first.start]), cause)
        });
        let header = (guessed || header == Header::Yes).then_some(first);
        let columns = &mut fields.iter().map(by_number);
        return opening(top.dialect.delimiter, width, columns, header, note);
    }

    let column = |row: &TopRow, field: usize| by_number(&fields[field]).or(row.named[field]);
    let lacks =
        |row: &TopRow, field: usize| column(row, field).is_none() && !fields[field].is_optional;
    let lacking = |row: &TopRow| (0..fields.len()).find(|&field| lacks(row, field));
    let has_names = |row: &TopRow| lacking(row).is_none() && row.named.iter().any(Option::is_some);
    match best_row(&tops, |_, row| has_names(row)) {
        Some((top, index)) => {
            // A name that comes again further down is data there.
            let is_header = |row: &&TopRow| row.filled > 1 && has_names(row);
            let row = top.rows[..index].iter().find(is_header).unwrap_or(&top.rows[index]);
            let columns = &mut (0..fields.len()).map(|field| column(row, field));
            opening(top.dialect.delimiter, row.cells, columns, Some(row), None)
        }
        None if partial => Ok(None),
        None if lacking(first).is_none() => opening(
            top.dialect.delimiter,
            width,
            &mut fields.iter().map(by_number),
            Some(first),
            None,
        ),
        None => Err(top.no_column(head, first, &fields[lacking(first).unwrap_or(0)])),
    }
}
