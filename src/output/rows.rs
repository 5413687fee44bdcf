//! The results for one batch of a list of messages, in a form that suits the columns of a table.
//! Only the plaintexts and spans are stored, and all else is worked out on request.

use std::ops::Range;

use super::class::is_decoded;
use super::cracked::{Cracked, Span};
use super::message::Scratch;
use super::report::Report;
use crate::base::{Buffer, limits::MAX_RECORD};
use crate::input::List;
use crate::options::Cipher;
use crate::recipe::Layer;
use crate::solve::verdict::{Verdict, probability};

/// The results for consecutive rows of a list. The methods count rows from the first of these.
pub struct Rows<'a> {
    /// Which rows of the list these are.
    pub range: Range<usize>,
    /// The plaintexts, end to end.
    pub texts: Vec<u8>,
    /// Where each plaintext starts in `texts`, and where the last one ends.
    pub offsets: Vec<usize>,
    /// The spans of all rows, in order.
    spans: Vec<Span>,
    /// For each row: where its spans end in `spans`.
    span_ends: Vec<usize>,
    report: &'a Report<'a>,
}

impl<'a> Rows<'a> {
    /// The results of `report`, which is on some rows of `list`.
    pub(crate) fn of(report: &'a Report<'a>, list: &dyn List, scratch: &mut Scratch) -> Self {
        let batch = report.batch;
        // A list counts each row as one line.
        let first = report.first_line as usize - 1;
        let mut texts = Buffer::default();
        let mut offsets = vec![0];
        let mut spans = Vec::new();
        let mut span_ends = Vec::new();
        texts.room(batch.bytes.len());
        for (index, message) in batch.messages.iter().enumerate() {
            let start = texts.len();
            let treatment = report.treatment(index);
            if message.len() < MAX_RECORD {
                batch.writer.write_text(batch.passage(index), treatment, scratch, &mut texts);
            } else {
                // The batch holds only the opening of a huge row, so the whole comes from the list.
                let whole = list.message(first + index);
                batch.writer.write(whole, None, treatment, &mut scratch.marks, &mut texts);
            }
            offsets.push(texts.len());
            // The marks count from the start of `texts`, but a span counts from the start of its
            // row.
            let in_row =
                |span: Span| Span { start: span.start - start, end: span.end - start, ..span };
            let verdict = report.verdicts[index];
            let plan = report.plan(index);
            spans.extend(Span::all(report.config, verdict, plan, &scratch.marks).map(in_row));
            span_ends.push(spans.len());
        }
        Self {
            range: first..first + batch.messages.len(),
            texts: texts.into(),
            offsets,
            spans,
            span_ends,
            report,
        }
    }

    pub(crate) fn verdicts(&self) -> &[Verdict] {
        self.report.verdicts
    }

    /// The plaintext of `row`.
    pub fn text(&self, row: usize) -> &[u8] {
        &self.texts[self.offsets[row]..self.offsets[row + 1]]
    }

    /// The shift of `row`.
    pub fn shift(&self, row: usize) -> u8 {
        self.verdicts()[row].key.shift
    }

    /// The confidence of `row`.
    pub fn confidence(&self, row: usize) -> f64 {
        probability(self.verdicts()[row].confidence)
    }

    /// The language of `row`.
    pub fn lang(&self, row: usize) -> &'a str {
        self.report.config.languages.name(self.verdicts()[row].lang)
    }

    /// Whether a key has changed `row`.
    pub fn is_decoded(&self, row: usize) -> bool {
        let source = self.report.batch.passage(row).place.source();
        is_decoded(self.report.config, self.verdicts()[row], Some(source))
    }

    /// The cipher of `row`.
    pub fn cipher(&self, row: usize) -> Cipher {
        self.report.recipe(row).rule.cipher
    }

    /// The key of `row`, as people write it.
    pub fn key(&self, row: usize) -> String {
        self.report.config.show_key(self.report.recipe(row).rule)
    }

    /// The layers of `row`, from the outermost.
    pub fn layers(&self, row: usize) -> impl Iterator<Item = &'static str> {
        self.report.recipe(row).layers().map(Layer::name)
    }

    /// The spans of `row`.
    pub fn spans(&self, row: usize) -> &[Span] {
        let start = row.checked_sub(1).map_or(0, |before| self.span_ends[before]);
        &self.spans[start..self.span_ends[row]]
    }

    /// All that is known of `row`, with its plaintext as `text`.
    pub(crate) fn cracked<T>(&self, row: usize, text: T) -> Cracked<T> {
        let source = self.report.batch.passage(row).place.source();
        Cracked::new(
            self.report.config,
            source,
            self.verdicts()[row],
            self.report.plan(row),
            text,
            self.spans(row).to_vec(),
        )
    }
}
