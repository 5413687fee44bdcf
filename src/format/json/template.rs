//! A short cut for JSON Lines. Most records differ from the one before only in their values, so the
//! bytes between the values are compared, and only the values are read.

use std::ops::Range;

use super::scanner::{Scanner, StringContents, StringSearch};
use super::walk::{Hit, Walker};

/// From this many misses in a row on, few records are learned.
const MANY_MISSES: u32 = 8;
/// After many misses, only one record in this many is learned.
const RETRY_INTERVAL: u32 = 64;

/// A value of the record, with what stands before it.
struct Slot {
    /// Where the bytes before the value lie in the batch. They include a string's opening quote.
    before: Range<usize>,
    is_string: bool,
    /// The number of the value's field, if the value is a message.
    field: Option<u32>,
}

/// The form of a record that the walker has read.
#[derive(Default)]
pub struct Template {
    slots: Vec<Slot>,
    /// Where the bytes after the last value lie in the batch.
    end: Range<usize>,
    /// How many records in a row have not fitted the template.
    misses: u32,
}

impl Template {
    /// Counts a record that did not fit the template, and returns whether to learn that record's
    /// form. Learning takes time, so it gets rarer while records keep differing.
    #[inline]
    pub fn note_miss(&mut self) -> bool {
        self.misses += 1;
        self.misses < MANY_MISSES || self.misses.is_multiple_of(RETRY_INTERVAL)
    }

    /// Takes the form of the `record` that `walker` has just read with `notes_values` set.
    pub fn learn(&mut self, record: Range<usize>, walker: &Walker) {
        let mut hits = walker.hits.iter().peekable();
        let mut done = record.start;
        self.slots.clear();
        for value in &walker.values {
            let start = value.bytes.start + usize::from(value.is_string);
            let hit = hits.next_if(|hit| hit.contents.range.start == start);
            let field = hit.filter(|hit| !hit.is_dropped).map(|hit| hit.field);
            self.slots.push(Slot { before: done..start, is_string: value.is_string, field });
            done = value.bytes.end;
        }
        self.end = done..record.end;
    }

    /// Adds the messages of the scanner's record to `hits`, if the record fits the template. After
    /// `None`, the caller must clear `hits` and set the scanner's position again.
    #[inline(always)]
    pub fn read(
        &mut self,
        scanner: &mut Scanner<impl StringSearch>,
        hits: &mut Vec<Hit>,
    ) -> Option<()> {
        for slot in &self.slots {
            scanner.skip_repeat(slot.before.clone())?;
            if !slot.is_string {
                scanner.scalar().ok()?;
                continue;
            }
            let contents: StringContents = scanner.string().ok()?;
            hits.extend(slot.field.map(|field| Hit::new(contents, field)));
        }
        scanner.skip_repeat(self.end.clone())?;
        (scanner.at == scanner.end && !self.slots.is_empty()).then(|| self.misses = 0)
    }
}
