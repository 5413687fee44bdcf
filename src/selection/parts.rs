//! Cutting a message into the stretches that a key moves, and those that stay.

use std::ops::Range;

use super::pattern::Only;
use crate::base::{Buffer, Error, terminal};

/// What a key does with a stretch of a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stretch {
    Shifted,
    /// Outside the matches of `only`.
    Unpicked,
    /// A terminal's escape sequence.
    Sequence,
}

/// What `only` picked in each message of a batch, so that writing need not search again.
#[derive(Default)]
pub struct Picks {
    ranges: Vec<Range<usize>>,
    /// For each message: where its ranges end.
    ends: Vec<usize>,
}

impl Picks {
    pub fn clear(&mut self) {
        self.ranges.clear();
        self.ends.clear();
    }

    /// Those of message `index`, if they were kept.
    #[inline]
    pub fn of(&self, index: usize) -> Option<&[Range<usize>]> {
        let end = *self.ends.get(index)?;
        Some(&self.ranges[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}

#[derive(Clone, Default)]
pub struct Selection {
    only: Option<Only>,
    /// Whether escape sequences are taken for text.
    is_blind: bool,
}

impl Selection {
    pub fn new(only: Option<&str>) -> Result<Self, Error> {
        Ok(Self { only: only.map(Only::new).transpose()?, is_blind: false })
    }

    /// The same, but one that takes escape sequences for text.
    pub fn blind(&self) -> Self {
        Self { is_blind: true, ..self.clone() }
    }

    /// Whether it must see a message whole, to search it.
    pub fn searches(&self) -> bool {
        self.only.is_some()
    }

    /// Adds what is picked in `text`, the next message of a batch, to `picks`.
    pub fn pick(&self, text: &[u8], picks: &mut Picks) {
        if let Some(only) = &self.only {
            picks.ranges.extend(only.picks(text));
            picks.ends.push(picks.ranges.len());
        }
    }

    /// Whether all of `text` is shifted. It may be known that it `lacks_escapes`.
    #[inline]
    pub fn covers(&self, text: &[u8], lacks_escapes: bool) -> bool {
        self.only.is_none()
            && (lacks_escapes || self.is_blind || !terminal::starts_in(text, 0..text.len()))
    }

    /// Calls `each` with all of `text`, a stretch at a time. `picks` saves a search.
    pub fn stretches(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        mut each: impl FnMut(Stretch, &[u8]),
    ) {
        let (mut sequences, mut done) =
            (terminal::sequences(if self.is_blind { b"" } else { text }).peekable(), 0);
        let mut up_to = |end: usize, kind: Stretch| {
            while done < end {
                let (kind, stop) = match sequences.next_if(|sequence| sequence.start == done) {
                    Some(sequence) => (Stretch::Sequence, sequence.end),
                    None => (kind, sequences.peek().map_or(end, |next| next.start.min(end))),
                };
                each(kind, &text[std::mem::replace(&mut done, stop)..stop]);
            }
        };
        let Some(only) = &self.only else { return up_to(text.len(), Stretch::Shifted) };
        let take = |picked: Range<usize>| {
            up_to(picked.start, Stretch::Unpicked);
            up_to(picked.end, Stretch::Shifted);
        };
        match picks {
            Some(picks) => picks.iter().cloned().for_each(take),
            None => only.picks(text).for_each(take),
        }
        up_to(text.len(), Stretch::Unpicked);
    }

    /// Appends what `text` says of its key. One byte, which is in no alphabet, parts two picks,
    /// and its offset in `out` is added to `joints`.
    pub fn append_shifted(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        out: &mut Buffer,
        joints: &mut Vec<u32>,
    ) {
        let (start, mut has_gap) = (out.len(), false);
        self.stretches(text, picks, |kind, text| match kind {
            Stretch::Shifted => {
                if std::mem::take(&mut has_gap) {
                    joints.push(out.len() as u32);
                    out.push(b"\n");
                }
                out.push(text);
            }
            Stretch::Unpicked => has_gap = out.len() > start,
            Stretch::Sequence => {}
        });
    }
}
