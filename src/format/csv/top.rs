//! The top rows of a table, as each delimiter would cut them, and which of them opens the table.

use std::cmp::Reverse;

use super::row::Dialect;
use crate::base::text::printable;
use crate::format::layout::Header;

/// The header is among this many rows, not counting blank ones.
const TOP_ROWS: usize = 50;
/// The most columns that an error lists, and the most characters of each.
const LISTED: usize = 40;
/// A label has at most this many words, and at most this many bytes.
const LABEL_WORDS: usize = 3;
const LABEL_BYTES: usize = 32;

/// What is kept of a row. Its cells are not, since there can be millions.
#[derive(Clone, Default)]
pub struct TopRow {
    pub start: usize,
    pub next: usize,
    pub cells: usize,
    /// The cells that are not blank: how many, and how far they reach.
    pub filled: usize,
    reach: usize,
    /// Whether a cell has something, but no letter.
    pub has_figure: bool,
    /// Whether each delimiter has a space after it, as punctuation has.
    is_prose: bool,
    /// For each field: the column with its name, or else with that in another case.
    pub named: Vec<Option<usize>>,
    /// Whether the columns that fields give by number hold short labels, or all if there is no field.
    has_labels: bool,
}

impl TopRow {
    pub fn looks_like_labels(&self) -> bool {
        self.has_labels && !self.has_figure
    }
}

/// A field as it was asked for.
pub struct Field<'a> {
    pub name: &'a str,
    lower: String,
    /// The column, from 0, if the name is a number.
    pub number: Option<usize>,
    pub is_optional: bool,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str) -> Self {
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
pub struct Top {
    pub dialect: Dialect,
    pub rows: Vec<TopRow>,
    /// Whether more bytes could add to `rows`.
    pub partial: bool,
    /// Whether a cell holds another delimiter before a quote, as if a quoted cell began there.
    cuts_into_quotes: bool,
}

impl Top {
    pub fn read(
        head: &[u8],
        mut start: usize,
        delimiter: u8,
        fields: &[Field],
        at_end: bool,
    ) -> Self {
        let mut top = Self {
            dialect: Dialect { delimiter, width: None },
            rows: Vec::new(),
            partial: false,
            cuts_into_quotes: false,
        };
        let mut seen = 0;
        while seen < TOP_ROWS {
            let mut summary =
                TopRow { start, is_prose: true, has_labels: true, ..TopRow::default() };
            let mut names = Vec::new();
            let dialect = top.dialect;
            let row = dialect.row(head, start, at_end, |column, cell| {
                summary.is_prose &=
                    column == 0 || (!cell.quoted && head.get(cell.text.start) == Some(&b' '));
                let Some(text) = (!cell.text.is_empty()).then(|| cell.label(head)) else {
                    return;
                };
                if text.is_empty() {
                    return;
                }
                let opens_cell = |pair: &[u8]| b",;\t|".contains(&pair[0]) && pair[1] == b'"';
                top.cuts_into_quotes |= !cell.quoted && text.as_bytes().windows(2).any(opens_cell);
                (summary.filled, summary.reach) = (summary.filled + 1, column + 1);
                summary.has_figure |= !text.contains(char::is_alphabetic);
                names.resize(fields.len(), [None; 4]);
                let lower = text.to_lowercase();
                for (field, columns) in fields.iter().zip(&mut names) {
                    for (known, is_named) in columns.iter_mut().zip(field.is_named(&text, &lower)) {
                        *known = known.or(is_named.then_some(column));
                    }
                }
                if fields.is_empty() || fields.iter().any(|field| field.number == Some(column)) {
                    summary.has_labels &=
                        text.len() <= LABEL_BYTES && text.split_whitespace().count() <= LABEL_WORDS;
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
    pub fn first_row(&self, usual: usize, header: Header) -> &TopRow {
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
    pub fn no_column(&self, head: &[u8], row: &TopRow, field: &Field) -> String {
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

/// Of the rows that `fit`, the one that would do best as the first of a table. A row of several cells
/// beats a title. Then wins a delimiter that respects the quotes, then the row that more rows below it match in width, then one that is cut at
/// no punctuation, then one that is cut at tabs, then the wider, and then the higher.
pub fn best_row(tops: &[Top], fits: impl Fn(&Top, &TopRow) -> bool) -> Option<(&Top, usize)> {
    // Reversed, because of equals the last wins, and commas should.
    let rows = tops.iter().rev().flat_map(|top| (0..top.rows.len()).map(move |index| (top, index)));
    rows.filter(|&(top, index)| fits(top, &top.rows[index])).max_by_key(|&(top, index)| {
        let row = &top.rows[index];
        let has_tabs = top.dialect.delimiter == b'\t' && row.cells > 1;
        let alike = top.alike(row, index);
        (
            row.filled > 1,
            !top.cuts_into_quotes,
            alike,
            !row.is_prose,
            has_tabs,
            row.cells,
            Reverse(row.start),
        )
    })
}

/// The first row of the commonest width, under the delimiter that fits best.
pub fn usual_row(tops: &[Top]) -> Option<(&Top, usize)> {
    // A delimiter that cuts few rows is likelier to be punctuation inside a lone column.
    let cuts_most = |top: &Top, row: &TopRow| {
        2 * top.alike(row, 0) > top.rows.len()
            || (!row.is_prose && (row.cells > 2 || row.start == top.rows[0].start))
    };
    best_row(tops, cuts_most).or_else(|| best_row(tops, |_, _| true))
}
