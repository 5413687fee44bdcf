//! Cutting a message into the stretches that a key shifts and the stretches that stay as they are.
//!
//! A *pick* is a part of a message that the pattern of `--only` matches.

use std::ops::Range;

use super::pattern::Pattern;
use crate::base::{Buffer, Error, terminal};

/// What a key does with a stretch of a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stretch {
    /// The key shifts the stretch.
    Shifted,
    /// The stretch lies outside the picks of `--only`, and stays as it is.
    Unpicked,
    /// The stretch is a terminal's escape sequence, and stays as it is.
    Sequence,
}

/// The picks of each message of a batch, which are kept so that writing need not search again.
#[derive(Default)]
pub struct Picks {
    /// The picks of all messages in order, each counted from the start of its own message.
    ranges: Vec<Range<usize>>,
    /// For each message: where its picks end in `ranges`.
    ends: Vec<usize>,
}

impl Picks {
    pub fn clear(&mut self) {
        self.ranges.clear();
        self.ends.clear();
    }

    /// The picks of message `index`, or `None` if that message was not searched.
    #[inline]
    pub fn of(&self, index: usize) -> Option<&[Range<usize>]> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Some(&self.ranges[start..end])
    }
}

/// The rule for which parts of a message a key shifts.
#[derive(Clone, Default)]
pub struct Selection {
    /// The pattern of `--only`. Without a pattern, the whole message counts as picked.
    only: Option<Pattern>,
    /// Whether escape sequences are taken for ordinary text.
    shifts_escapes: bool,
}

impl Selection {
    /// A selection of what the pattern `only` picks, or else of whole messages. Fails if the
    /// pattern cannot be compiled.
    pub fn new(only: Option<&str>) -> Result<Self, Error> {
        Ok(Self { only: only.map(Pattern::new).transpose()?, shifts_escapes: false })
    }

    /// A copy of this selection that takes escape sequences for ordinary text.
    pub fn shifting_escapes(&self) -> Self {
        Self { shifts_escapes: true, ..self.clone() }
    }

    /// Whether the selection has a pattern, and so must see each message whole in order to search
    /// it.
    pub fn searches(&self) -> bool {
        self.only.is_some()
    }

    /// Adds the picks of `text`, the next message of a batch, to `picks`. Does nothing if there is
    /// no pattern.
    pub fn pick(&self, text: &[u8], picks: &mut Picks) {
        if let Some(only) = &self.only {
            picks.ranges.extend(only.picks(text));
            picks.ends.push(picks.ranges.len());
        }
    }

    /// Whether a key is sure to shift all of `text`. A caller who knows that the text has no escape
    /// sequence sets `lacks_escapes`, which saves a scan.
    #[inline]
    pub fn covers(&self, text: &[u8], lacks_escapes: bool) -> bool {
        self.only.is_none()
            && (lacks_escapes || self.shifts_escapes || !terminal::starts_in(text, 0..text.len()))
    }

    /// Calls `each` with all of `text`, a stretch at a time. A caller who has the text's `picks`
    /// passes them, which saves a search.
    pub fn stretches(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        mut each: impl FnMut(Stretch, &[u8]),
    ) {
        let mut sequences =
            terminal::sequences(if self.shifts_escapes { b"" } else { text }).peekable();
        let mut done = 0;
        // Passes on the text before `end` as `kind`, apart from any escape sequences. A sequence is
        // always passed on whole, even if it reaches past `end`.
        let mut emit_up_to = |end: usize, kind: Stretch| {
            while done < end {
                let start = done;
                let kind = match sequences.next_if(|sequence| sequence.start == start) {
                    Some(sequence) => {
                        done = sequence.end;
                        Stretch::Sequence
                    }
                    None => {
                        done = sequences.peek().map_or(end, |next| next.start.min(end));
                        kind
                    }
                };
                each(kind, &text[start..done]);
            }
        };
        let Some(only) = &self.only else { return emit_up_to(text.len(), Stretch::Shifted) };
        let emit_through_pick = |pick: Range<usize>| {
            emit_up_to(pick.start, Stretch::Unpicked);
            emit_up_to(pick.end, Stretch::Shifted);
        };
        match picks {
            Some(picks) => picks.iter().cloned().for_each(emit_through_pick),
            None => only.picks(text).for_each(emit_through_pick),
        }
        emit_up_to(text.len(), Stretch::Unpicked);
    }

    /// Appends the shifted stretches of `text` to `out`, since only those are evidence of the key.
    ///
    /// Where unpicked text parts two picks, a line feed takes its place, so that the picks do not
    /// run together as one word. The offset in `out` of each such line feed is added to `joints`.
    pub fn append_shifted(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        out: &mut Buffer,
        joints: &mut Vec<u32>,
    ) {
        let start = out.len();
        let mut needs_joint = false;
        self.stretches(text, picks, |kind, stretch| match kind {
            Stretch::Shifted => {
                if std::mem::take(&mut needs_joint) {
                    joints.push(out.len() as u32);
                    out.push(b"\n");
                }
                out.push(stretch);
            }
            Stretch::Unpicked => needs_joint = out.len() > start,
            Stretch::Sequence => {}
        });
    }
}
