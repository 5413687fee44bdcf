//! The top rows of a table, and which of them opens the table.
//!
//! Neither the delimiter nor the first row is known beforehand, since a title may stand above the
//! table. So the top rows are summarised once for each possible delimiter, and the rows of all
//! those readings are ranked against each other.

use std::cmp::Reverse;

use super::row::{Cell, Dialect};
use crate::base::text::printable;
use crate::format::layout::Header;

/// The header is among this many rows, not counting blank ones.
const TOP_ROWS: usize = 50;
/// The most columns that an error lists.
const MOST_SHOWN_COLUMNS: usize = 40;
/// The most characters of a column's name that an error shows.
const LONGEST_SHOWN_NAME: usize = 40;
/// A cell with more words than this does not look like a label.
const LABEL_WORDS: usize = 3;
/// A cell with more bytes than this does not look like a label.
const LABEL_BYTES: usize = 32;
/// The number of ways in which a label can match a field's name. See [`Field::name_matches`].
const MATCH_KINDS: usize = 4;

/// What is kept of a row. The cells themselves are not kept, since there can be millions.
#[derive(Clone, Default)]
pub struct RowSummary {
    pub start: usize,
    /// Where the next row starts.
    pub next: usize,
    /// The number of cells.
    pub cells: usize,
    /// The number of cells that are not blank.
    pub filled: usize,
    /// The number of cells up to and including the last one that is not blank.
    reach: usize,
    /// Whether some cell is not blank, but has no letter.
    pub has_figure: bool,
    /// Whether each delimiter has a space after it, as punctuation has.
    is_prose: bool,
    /// For each field: the column whose cell best matches the field's name, if any cell matches.
    pub named: Vec<Option<usize>>,
    /// Whether the cells are short enough for labels. If there are fields, only the columns that
    /// the fields give by number count.
    has_labels: bool,
}

impl RowSummary {
    pub fn looks_like_labels(&self) -> bool {
        self.has_labels && !self.has_figure
    }
}

/// A column as the user asked for it: by name or by number, and with a `?` if it may be missing.
pub struct Field<'a> {
    pub name: &'a str,
    lowercase: String,
    /// The column, from 0, if the name is a number.
    pub number: Option<usize>,
    pub is_optional: bool,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str) -> Self {
        let name = name.trim();
        let bare = name.strip_suffix('?');
        let number =
            bare.unwrap_or(name).parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        Self { name, lowercase: name.to_lowercase(), number, is_optional: bare.is_some() }
    }

    /// Whether `label` matches the field's name in each way, from the best way to the worst:
    /// exactly, in another letter case, without the name's `?`, and with both of those differences.
    fn name_matches(&self, label: &str, lowercase_label: &str) -> [bool; MATCH_KINDS] {
        [
            label == self.name,
            lowercase_label == self.lowercase,
            self.name.strip_suffix('?') == Some(label),
            self.lowercase.strip_suffix('?') == Some(lowercase_label),
        ]
    }
}

/// Builds the summary of one row, a cell at a time.
struct Summariser<'a> {
    fields: &'a [Field<'a>],
    summary: RowSummary,
    /// For each field, and each way of matching its name: the first column that matches.
    matches: Vec<[Option<usize>; MATCH_KINDS]>,
    /// Whether an unquoted cell holds some delimiter before a quote.
    cuts_into_quotes: bool,
}

impl<'a> Summariser<'a> {
    fn new(fields: &'a [Field<'a>], start: usize) -> Self {
        Self {
            fields,
            summary: RowSummary {
                start,
                is_prose: true,
                has_labels: true,
                ..RowSummary::default()
            },
            matches: Vec::new(),
            cuts_into_quotes: false,
        }
    }

    fn add_cell(&mut self, head: &[u8], column: usize, cell: &Cell) {
        let Self { fields, summary, matches, cuts_into_quotes } = self;
        summary.is_prose &=
            column == 0 || (!cell.quoted && head.get(cell.text.start) == Some(&b' '));
        if cell.text.is_empty() {
            return;
        }
        let text = cell.label(head);
        if text.is_empty() {
            return;
        }
        let opens_cell = |pair: &[u8]| b",;\t|".contains(&pair[0]) && pair[1] == b'"';
        *cuts_into_quotes |= !cell.quoted && text.as_bytes().windows(2).any(opens_cell);
        summary.filled += 1;
        summary.reach = column + 1;
        summary.has_figure |= !text.contains(char::is_alphabetic);
        matches.resize(fields.len(), [None; MATCH_KINDS]);
        let lowercase = text.to_lowercase();
        for (field, columns) in fields.iter().zip(matches) {
            for (first, is_match) in columns.iter_mut().zip(field.name_matches(&text, &lowercase)) {
                *first = first.or(is_match.then_some(column));
            }
        }
        if fields.is_empty() || fields.iter().any(|field| field.number == Some(column)) {
            summary.has_labels &=
                text.len() <= LABEL_BYTES && text.split_whitespace().count() <= LABEL_WORDS;
        }
    }

    /// The summary of a row that has this many `cells`, and is followed by a row at `next`.
    fn finish(self, cells: usize, next: usize) -> RowSummary {
        let best_matches =
            self.matches.into_iter().map(|columns| columns.into_iter().flatten().next());
        RowSummary { next, cells, named: best_matches.collect(), ..self.summary }
    }
}

/// The top of the table as one delimiter would cut it.
pub struct TopRows {
    pub dialect: Dialect,
    /// The top rows, without those that are blank or have bad quotes.
    pub rows: Vec<RowSummary>,
    /// Whether more bytes could add to `rows`.
    pub is_partial: bool,
    /// Whether a cell holds another delimiter before a quote, as if a quoted cell began there.
    cuts_into_quotes: bool,
}

impl TopRows {
    /// Summarises the rows of `head` from offset `start` on, as `delimiter` cuts them.
    pub fn read(
        head: &[u8],
        mut start: usize,
        delimiter: u8,
        fields: &[Field],
        at_end: bool,
    ) -> Self {
        let dialect = Dialect { delimiter, width: None };
        let mut top =
            Self { dialect, rows: Vec::new(), is_partial: false, cuts_into_quotes: false };
        let mut seen = 0;
        while seen < TOP_ROWS {
            let mut summariser = Summariser::new(fields, start);
            let row = dialect
                .row(head, start, at_end, |column, cell| summariser.add_cell(head, column, &cell));
            top.cuts_into_quotes |= summariser.cuts_into_quotes;
            let Some(row) = row else { return Self { is_partial: !at_end, ..top } };
            start = row.next;
            let is_filled = summariser.summary.filled > 0;
            seen += usize::from(row.cells.is_err() || is_filled);
            if is_filled && let Ok(cells) = row.cells {
                top.rows.push(summariser.finish(cells, row.next));
            }
        }
        top
    }

    /// How many rows from `index` on are as wide as `row`.
    fn count_same_width(&self, row: &RowSummary, index: usize) -> usize {
        self.rows[index..].iter().filter(|other| other.cells == row.cells).count()
    }

    /// The table's first row, where row `usual` is the first of the commonest width. Above that may
    /// stand a title, which is left out, or a header that is narrower or wider than its data.
    pub fn first_row(&self, usual: usize, header: Header) -> &RowSummary {
        let row = &self.rows[usual];
        let above = &self.rows[..usual];
        // A title has one cell, or is a sentence that the delimiter cuts at its punctuation.
        let is_no_title =
            |upper: &&RowSummary| upper.filled > 1 && (row.is_prose || !upper.is_prose);
        let labels_above =
            above.iter().find(|upper| is_no_title(upper) && upper.looks_like_labels());
        if !row.looks_like_labels() {
            // If the user says that there is a header, a row above will do without looking like
            // one.
            let nearest_above =
                above.iter().rfind(is_no_title).or(above.last()).filter(|_| header == Header::Yes);
            return labels_above.or(nearest_above).unwrap_or(row);
        }
        // The usual row looks like a header too. It wins over narrower labels if data follows it.
        let data_follows = self.rows.get(usual + 1).is_some_and(|next| !next.looks_like_labels());
        labels_above.filter(|upper| upper.reach >= row.reach || !data_follows).unwrap_or(row)
    }

    /// The error for a `field` that `row` lacks.
    pub fn no_column_error(&self, head: &[u8], row: &RowSummary, field: &Field) -> String {
        let mut names = Vec::new();
        self.dialect.row(head, row.start, true, |column, cell| {
            let shown = || String::from_iter(cell.label(head).chars().take(LONGEST_SHOWN_NAME));
            names.extend((column < MOST_SHOWN_COLUMNS).then(shown));
        });
        if row.cells > MOST_SHOWN_COLUMNS {
            names.push(format!("and {} more", row.cells - MOST_SHOWN_COLUMNS));
        }
        format!(
            "no column '{}'; the columns are: {}",
            field.name,
            printable(names.join(", ").as_bytes())
        )
    }
}

/// One row of one reading of the table's top.
#[derive(Clone, Copy)]
pub struct RowChoice<'a> {
    pub top: &'a TopRows,
    /// The position of the row in `top.rows`.
    pub index: usize,
}

/// How well a row would do as the first of a table. Greater is better, and each field only breaks
/// ties in the fields above it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// A row with one filled cell may be a title.
    has_several_cells: bool,
    respects_quotes: bool,
    /// How many rows from this row on have its width.
    rows_of_same_width: usize,
    /// Delimiters that all have a space after them may be punctuation.
    is_not_prose: bool,
    is_cut_at_tabs: bool,
    width: usize,
    /// The higher row is the better one.
    start: Reverse<usize>,
}

impl<'a> RowChoice<'a> {
    pub fn row(&self) -> &'a RowSummary {
        &self.top.rows[self.index]
    }

    fn rank(&self) -> Rank {
        let row = self.row();
        Rank {
            has_several_cells: row.filled > 1,
            respects_quotes: !self.top.cuts_into_quotes,
            rows_of_same_width: self.top.count_same_width(row, self.index),
            is_not_prose: !row.is_prose,
            is_cut_at_tabs: self.top.dialect.delimiter == b'\t' && row.cells > 1,
            width: row.cells,
            start: Reverse(row.start),
        }
    }
}

/// Of the rows that `fits` accepts, the one that would do best as the first row of a table.
pub fn best_row(
    tops: &[TopRows],
    fits: impl Fn(&TopRows, &RowSummary) -> bool,
) -> Option<RowChoice<'_>> {
    // `max_by_key` keeps the last of equals. The order is reversed so that the first delimiter, the
    // comma, wins a tie.
    let choices = tops
        .iter()
        .rev()
        .flat_map(|top| (0..top.rows.len()).map(move |index| RowChoice { top, index }));
    choices.filter(|choice| fits(choice.top, choice.row())).max_by_key(RowChoice::rank)
}

/// The first row of the commonest width, under the delimiter that fits best.
pub fn usual_row(tops: &[TopRows]) -> Option<RowChoice<'_>> {
    // A delimiter that cuts few rows is likelier to be punctuation inside a lone column.
    let cuts_most = |top: &TopRows, row: &RowSummary| {
        2 * top.count_same_width(row, 0) > top.rows.len()
            || (!row.is_prose && (row.cells > 2 || row.start == top.rows[0].start))
    };
    best_row(tops, cuts_most).or_else(|| best_row(tops, |_, _| true))
}
