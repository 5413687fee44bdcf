//! What the formats are given.

use std::borrow::Cow;

use super::class::Class;
use super::message::{MessageWriter, Passage, Scratch};
use crate::base::{Buffer, Message, Note, Severity, text};
use crate::config::Config;
use crate::format::{Fault, Format, Found, Place, Senders};
use crate::recipe::{Direction, Plan, Plans, Recipe, Treatment};
use crate::selection::Picks;
use crate::solve::verdict::{Answer, Verdict};

/// A candidate shows at most this much of its plaintext, so that `--top` cannot multiply a huge
/// message.
const LONGEST_CANDIDATE: usize = 64 << 10;

/// Messages that are ready to be written.
#[derive(Clone, Copy)]
pub struct BatchView<'a> {
    pub writer: &'a MessageWriter<'a>,
    pub format: &'a dyn Format,
    pub bytes: &'a [u8],
    pub found: &'a Found,
    pub messages: &'a [Message],
    pub picks: &'a Picks,
    pub plans: &'a Plans,
    /// False if the batch's one message began on an earlier batch, or goes on on a later one.
    pub opens: bool,
    pub closes: bool,
}

impl<'a> BatchView<'a> {
    #[inline]
    pub(super) fn plan(&self, index: usize) -> Option<&'a Plan> {
        self.plans.of(index)
    }

    #[inline]
    pub fn passage(&self, index: usize) -> Passage<'a> {
        let place = Place { bytes: self.bytes, found: self.found, index };
        Passage { format: self.format, place, picks: self.picks.of(index) }
    }

    /// Appends message `index` as its format writes it, and adds a note if that went wrong.
    pub(super) fn write_source(
        &self,
        index: usize,
        how: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
        notes: &mut Vec<Note>,
    ) {
        let Err(fault) = self.writer.write_source(self.passage(index), how, scratch, out) else {
            return;
        };
        let (severity, cause) = match (fault, self.writer.direction()) {
            (Fault::Misread(what), Direction::Decrypt) => (
                Severity::Remark,
                format!(
                    "the plaintext holds {what}, so it reads as several messages; --format jsonl keeps it one"
                ),
            ),
            (Fault::Misread(what), Direction::Encrypt) => (
                Severity::Broken,
                format!(
                    "this key gives {what}, so the message cannot be decoded again; choose another key, or --split whole"
                ),
            ),
            (Fault::Unwritable(cause), Direction::Decrypt) => {
                (Severity::Broken, format!("{cause}; passed through, not decoded"))
            }
            (Fault::Unwritable(cause), Direction::Encrypt) => {
                (Severity::Broken, format!("{cause}; passed through, not encrypted"))
            }
        };
        notes.push(Note::at(severity, self.messages[index].line as usize, cause));
    }
}

/// A batch with all that is known of its messages.
pub struct Report<'a> {
    pub config: &'a Config,
    pub batch: BatchView<'a>,
    pub verdicts: &'a [Verdict],
    /// Empty unless there is a selection or a survey.
    pub classes: &'a [Class],
    /// The classes to write; if there are none, all.
    pub selected: &'a [Class],
    /// Empty unless candidates were asked for.
    pub ranked: &'a [Vec<Answer>],
    pub file: &'a str,
    /// If senders were asked for.
    pub senders: Option<&'a Senders>,
    /// Whether each message of plain text follows its file and line.
    pub has_places: bool,
    /// The number of the batch's first line.
    pub first_line: u64,
}

impl Report<'_> {
    #[inline]
    pub(super) fn is_selected(&self, index: usize) -> bool {
        self.selected.is_empty() || self.selected.contains(&self.classes[index])
    }

    /// The plan of message `index`, if it has one.
    #[inline]
    pub(super) fn plan(&self, index: usize) -> Option<&Plan> {
        self.verdicts[index].key.is_planned.then(|| self.batch.plan(index)).flatten()
    }

    /// How message `index` was made, by the names that the user knows.
    pub fn recipe(&self, index: usize) -> Recipe {
        self.config.as_named(self.verdicts[index].recipe(self.plan(index)))
    }

    pub(super) fn treatment(&self, index: usize) -> Treatment<'_> {
        self.verdicts[index].treatment(self.batch.plan(index))
    }

    pub(super) fn line(&self, message: Message) -> u64 {
        self.first_line + u64::from(message.line)
    }

    /// Puts the plaintext of message `index` into `plain`.
    #[inline]
    pub fn plaintext(
        &self,
        index: usize,
        how: Treatment,
        scratch: &mut Scratch,
        plain: &mut Buffer,
    ) {
        plain.truncate(0);
        self.batch.writer.write_text(self.batch.passage(index), how, scratch, plain);
    }

    /// The same, but only as much as a candidate shows.
    pub fn candidate(
        &self,
        index: usize,
        answer: &Answer,
        scratch: &mut Scratch,
        plain: &mut Buffer,
    ) {
        self.plaintext(index, answer.verdict.treatment(answer.plan.as_ref()), scratch, plain);
        plain.truncate(text::safe_cut(plain, LONGEST_CANDIDATE.min(plain.len())));
    }

    /// The name of a message's field, if there are several.
    pub(super) fn field(&self, index: usize) -> Option<Cow<'_, str>> {
        let has_fields = !self.batch.found.fields.is_empty();
        has_fields.then(|| self.batch.format.field_name(self.batch.passage(index).place)).flatten()
    }

    /// The name of a verdict's alphabet, if its language is written in more than one.
    pub(super) fn alphabet(&self, verdict: Verdict) -> Option<&str> {
        let families = self
            .config
            .languages
            .families
            .iter()
            .filter(|f| f.models.iter().any(|m| m.0 == verdict.lang));
        (families.count() > 1).then(|| self.config.languages.family(verdict.key).alphabet.name())
    }
}
