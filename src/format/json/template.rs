//! A short cut for JSON Lines. Most records differ from the one before only in their values, so the
//! bytes between the values are compared, and only the values are read.

use std::ops::Range;

use super::scanner::{Inside, Scanner, StringSearch};
use super::walk::{Hit, Walker};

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
    /// How many records in a row have not had the form of the one before.
    misses: u32,
}

impl Template {
    /// Whether the next record that is walked is worth learning. That gets rarer while records differ.
    #[inline]
    pub fn wants_record(&mut self) -> bool {
        self.misses += 1;
        self.misses < 8 || self.misses.is_multiple_of(64)
    }

    /// Takes the form of the `record` that `walker` has just read, noting its values.
    pub fn learn(&mut self, record: Range<usize>, walker: &Walker) {
        let mut hits = walker.hits.iter().peekable();
        let mut done = record.start;
        self.slots.clear();
        for value in &walker.values {
            let start = value.bytes.start + usize::from(value.is_string);
            let hit = hits.next_if(|hit| hit.inside.range.start == start);
            let field = hit.filter(|hit| !hit.is_dropped).map(|hit| hit.field);
            self.slots.push(Slot { before: done..start, is_string: value.is_string, field });
            done = value.bytes.end;
        }
        self.end = done..record.end;
    }

    /// Reads the scanner's record into `hits` if it has this form. Otherwise `hits` means nothing.
    #[inline(always)]
    pub fn read(
        &mut self,
        scanner: &mut Scanner<impl StringSearch>,
        hits: &mut Vec<Hit>,
    ) -> Option<()> {
        for slot in &self.slots {
            scanner.skip_same(slot.before.clone())?;
            if !slot.is_string {
                scanner.scalar().ok()?;
                continue;
            }
            let inside: Inside = scanner.string().ok()?;
            hits.extend(slot.field.map(|field| Hit::new(inside, field)));
        }
        scanner.skip_same(self.end.clone())?;
        (scanner.at == scanner.end && !self.slots.is_empty()).then(|| self.misses = 0)
    }
}
