//! What each kind of output is made from. A [`BatchView`] has a batch's messages and the means to
//! write them. A [`Report`] adds the verdicts, and what the run asks to have shown.

use std::borrow::Cow;

use super::class::Class;
use super::message::{MessageWriter, Passage, Scratch};
use crate::base::{Buffer, Message, Note, Severity, text};
use crate::config::Config;
use crate::format::{Format, Found, MessageRef, Senders, SpliceError};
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
    /// The bytes of the whole batch, as the input has them.
    pub bytes: &'a [u8],
    pub found: &'a Found,
    pub messages: &'a [Message],
    /// The matches of `--only` in each message, if they were kept from scoring.
    pub picks: &'a Picks,
    /// The plans of the messages whose key is more than one shift.
    pub plans: &'a Plans,
    /// False if the batch is a piece of one overlong message that began in an earlier batch.
    pub opens: bool,
    /// False if the batch is a piece of one overlong message that goes on in a later batch.
    pub closes: bool,
}

impl<'a> BatchView<'a> {
    #[inline]
    pub(super) fn plan(&self, index: usize) -> Option<&'a Plan> {
        self.plans.of(index)
    }

    /// Message `index`, as the writer takes it.
    #[inline]
    pub fn passage(&self, index: usize) -> Passage<'a> {
        let place = MessageRef { bytes: self.bytes, found: self.found, index };
        Passage { format: self.format, place, picks: self.picks.of(index) }
    }

    /// Appends message `index` under `treatment`, quoted as its format requires. If that goes
    /// wrong, a note is added to `notes`.
    pub(super) fn write_source(
        &self,
        index: usize,
        treatment: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
        notes: &mut Vec<Note>,
    ) {
        let Err(fault) = self.writer.write_source(self.passage(index), treatment, scratch, out)
        else {
            return;
        };
        let (severity, cause) = match (fault, self.writer.direction()) {
            (SpliceError::Misread(what), Direction::Decrypt) => (
                Severity::Remark,
                format!(
                    "the plaintext holds {what}, so it reads as several messages; --format jsonl keeps it one"
                ),
            ),
            (SpliceError::Misread(what), Direction::Encrypt) => (
                Severity::Broken,
                format!(
                    "this key gives {what}, so the message cannot be decoded again; choose another key, or --split whole"
                ),
            ),
            (SpliceError::Unwritable(cause), Direction::Decrypt) => {
                (Severity::Broken, format!("{cause}; passed through, not decoded"))
            }
            (SpliceError::Unwritable(cause), Direction::Encrypt) => {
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
    /// The final verdict on each message.
    pub verdicts: &'a [Verdict],
    /// The class of each message. This is empty unless there is a selection or a survey.
    pub classes: &'a [Class],
    /// The classes of message to write. If there are none, all messages are written.
    pub selected: &'a [Class],
    /// The best answers for each message. This is empty unless candidates were asked for.
    pub ranked: &'a [Vec<Answer>],
    /// The name of the batch's input.
    pub file: &'a str,
    /// The sender of each message, if `--key-by` asked for senders.
    pub senders: Option<&'a Senders>,
    /// Whether plain text output puts the file's name and the line before each message.
    pub has_places: bool,
    /// The number of the batch's first line in its input, from 1.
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

    /// What the writer is to do with message `index`.
    pub(super) fn treatment(&self, index: usize) -> Treatment<'_> {
        self.verdicts[index].treatment(self.batch.plan(index))
    }

    /// The number of the line that `message` starts on in its input, from 1.
    pub(super) fn line(&self, message: Message) -> u64 {
        self.first_line + u64::from(message.line)
    }

    /// Replaces the contents of `plain` with the text of message `index` under `treatment`.
    #[inline]
    pub fn plaintext(
        &self,
        index: usize,
        treatment: Treatment,
        scratch: &mut Scratch,
        plain: &mut Buffer,
    ) {
        plain.truncate(0);
        self.batch.writer.write_text(self.batch.passage(index), treatment, scratch, plain);
    }

    /// Replaces the contents of `plain` with the text of message `index` under `answer`, cut to
    /// [`LONGEST_CANDIDATE`] bytes.
    pub fn candidate_text(
        &self,
        index: usize,
        answer: &Answer,
        scratch: &mut Scratch,
        plain: &mut Buffer,
    ) {
        self.plaintext(index, answer.verdict.treatment(answer.plan.as_ref()), scratch, plain);
        plain.truncate(text::safe_cut(plain, LONGEST_CANDIDATE.min(plain.len())));
    }

    /// The name of the column or path of message `index`, if the input has several.
    pub(super) fn field(&self, index: usize) -> Option<Cow<'_, str>> {
        let has_fields = !self.batch.found.fields.is_empty();
        has_fields.then(|| self.batch.format.field_name(self.batch.passage(index).place)).flatten()
    }

    /// The name of the alphabet of `verdict`, if the verdict's language is written in more than
    /// one. A language that has a national alphabet beside A to Z names only the former.
    pub(super) fn alphabet(&self, verdict: Verdict) -> Option<&str> {
        let languages = &self.config.languages;
        let families = languages.families.iter();
        let of_language =
            families.filter(|family| family.models.iter().any(|model| model.lang == verdict.lang));
        let is_second = languages.first_number(verdict.lang) != verdict.lang;
        (is_second || of_language.count() > 1)
            .then(|| languages.family(verdict.key).alphabet.name())
    }
}
