//! Finding messages. A splitter answers two questions: where an input may be cut into batches
//! that split alike on their own, and where the messages of one batch lie.

use std::sync::Arc;

use super::document::Skimmed;
use super::found::{Ending, Found, Overlong, Sight};
use super::header::{self, Header};
use super::jsonl::Paths;
use super::lines::{Lines, count_line_ends, line_at};
use super::mail::Mail;
use super::{blocks, csv, folds, jsonl, nul, paragraphs};
use crate::base::{Message, Note, choice, limits::IS_PAGE, text::BOM};
use crate::kernel::Kernel;

choice! {
    /// What a message is.
    Split {
        /// Blocks if the input opens with one, or else lines.
        #[default]
        Auto = "auto",
        /// The text between a START and an END line.
        Blocks = "blocks",
        /// A line.
        Lines = "lines",
        /// The lines between blank lines.
        Paragraphs = "paragraphs",
        /// A file.
        Whole = "whole",
        /// A field of a JSON object on a line.
        Jsonl = "jsonl",
        /// A cell of a row.
        Csv = "csv",
        /// The bytes up to a NUL.
        Nul = "nul",
 /// A field of one JSON document.
 Json = "json",
 /// A text part of a mail, or of each in a mailbox.
 Mail = "mail",
    }
}

/// How a user asks for an input to be split.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout<'a> {
    /// What a message is.
    pub split: Split,
    /// The fields or columns, for JSON Lines and CSV.
    pub fields: &'a [String],
    /// Whether a table whose column is a number has a header.
    pub header: Header,
    /// The field, column or mail header that names each message's sender.
    pub key_by: Option<&'a str>,
    /// Whether lines that `Auto` finds may be a folded coding.
    pub has_folds: bool,
    /// What follows a field's name in the columns that will be added for it.
    pub suffixes: &'a [&'a str],
}

impl Split {
    /// The kind of records that a file with this `name` has, compressed or not.
    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.')?.1 {
            "csv" | "tsv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "json" => Some(Self::Json),
            "eml" | "mbox" => Some(Self::Mail),
            _ => None,
        }
    }
}

impl Layout<'_> {
    /// Whether it names any part of a record.
    pub fn names_parts(&self) -> bool {
        !self.fields.is_empty() || self.key_by.is_some()
    }

    /// The same for the input called `name`, which says what its records are if only fields are given.
    pub(crate) fn for_name(self, name: &str) -> Self {
        let named =
            Split::of_name(name).filter(|_| self.split == Split::Auto && self.names_parts());
        Self { split: named.unwrap_or(self.split), ..self }
    }
}

/// How one input is split, once its opening has been seen.
#[derive(Clone, Debug, Default)]
pub enum Splitter {
    Blocks,
    #[default]
    Lines,
    /// The same, where several may be one message.
    Folded,
    Paragraphs,
    Whole,
    Nul,
    Jsonl(Arc<Paths>),
    /// With the records of the chunk that it comes with.
    Json(Arc<Skimmed>),
    Mail(Mail),
    Csv(csv::Table),
}

/// What an input's opening shows.
pub struct Opening {
    pub splitter: Splitter,
    /// The bytes before the first record: a byte order mark, or a table's title and header.
    pub preamble: usize,
    pub note: Option<Note>,
}

/// Fails if `table` has a column by one of the names that annotating it would add.
fn check_names(
    table: &csv::Table,
    head: &[u8],
    fields: &[String],
    suffixes: &[&str],
) -> Result<(), String> {
    let (added, mut clash) = (table.added_names(head, fields, suffixes), None);
    if !added.is_empty() {
        table.each_label(head, |_, label| {
            clash = clash.or(added.iter().find(|name| name.eq_ignore_ascii_case(label)))
        });
    }
    clash.map_or(Ok(()), |name| Err(format!("cannot annotate: there is a column '{name}' already")))
}

impl Splitter {
    /// Chooses a splitter from an input's first bytes, or returns `None` to see more of them.
    pub fn open(
        Layout { split, fields, header, key_by, has_folds, suffixes }: Layout,
        head: &[u8],
        sight: Sight,
    ) -> Result<Option<Opening>, String> {
        let bom = if head.starts_with(BOM) { BOM.len() } else { 0 };
        let splitter = match split {
            Split::Jsonl | Split::Json | Split::Csv | Split::Mail if IS_PAGE => {
                return Err("records are not read here".into());
            }
            Split::Auto => match blocks::opens(head, sight) {
                Some(true) => Self::Blocks,
                Some(false) if has_folds => Self::Folded,
                Some(false) => Self::Lines,
                None => return Ok(None),
            },
            Split::Blocks => Self::Blocks,
            Split::Lines => Self::Lines,
            Split::Paragraphs => Self::Paragraphs,
            Split::Nul => Self::Nul,
            Split::Whole => Self::Whole,
            Split::Jsonl | Split::Json | Split::Csv if fields.is_empty() => {
                return Err("--field must say where its messages are".into());
            }
            Split::Jsonl => Self::Jsonl(Arc::new(Paths {
                fields: fields.into(),
                sender: key_by.map(str::to_owned),
            })),
            Split::Json => Self::Json(Arc::new(Skimmed::new(fields, key_by))),
            Split::Mail => Self::Mail(Mail {
                is_mailbox: head[bom..].trim_ascii_start().starts_with(b"From "),
                sender: key_by.map(Arc::from),
            }),
            Split::Csv => {
                let opening =
                    |(own, preamble, note)| Opening { splitter: Self::Csv(own), preamble, note };
                let found = header::open(head, bom, (fields, key_by), header, sight)?;
                found.iter().try_for_each(|found| check_names(&found.0, head, fields, suffixes))?;
                return Ok(found.map(opening));
            }
        };
        Ok(Some(Opening { splitter, preamble: bom, note: None }))
    }

    /// A place to cut `bytes`, which start at such a place: soon after `from`, or the very first
    /// if `from` is 0. In a live feed a record ends as early as it can.
    pub fn boundary(
        &self,
        kernel: Kernel,
        bytes: &[u8],
        from: usize,
        sight: Sight,
    ) -> Option<usize> {
        let next_line = || line_at(bytes, from, false).map(|line| line.next);
        let line_start = || if from == 0 { Some(0) } else { next_line() };
        match self {
            Self::Folded => folds::boundary(bytes, next_line()?),
            Self::Lines | Self::Jsonl(_) => next_line(),
            Self::Blocks => blocks::boundary(bytes, line_start()?, sight == Sight::Live),
            Self::Paragraphs => paragraphs::boundary(bytes, line_start()?),
            Self::Csv(table) => table.dialect.boundary(kernel, bytes, from, sight == Sight::All),
            Self::Nul => nul::boundary(bytes, from),
            Self::Mail(mail) => mail.boundary(bytes, from),
            Self::Whole | Self::Json(_) => None,
        }
    }

    /// Whether its messages are named fields of records.
    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Jsonl(_) | Self::Json(_) | Self::Csv(_))
    }

    /// Finds the messages of a batch. `ends` is working memory.
    pub fn split(&self, kernel: Kernel, bytes: &[u8], ends: &mut Vec<u32>, found: &mut Found) {
        found.clear();
        match self {
            Self::Jsonl(_) | Self::Json(_) | Self::Csv(_) | Self::Mail(_) if IS_PAGE => return,
            Self::Whole => {
                found.messages.extend((!bytes.is_empty()).then(|| Message::new(0..bytes.len(), 0)));
                return found.line_ends = count_line_ends(bytes);
            }
            Self::Nul => return nul::split(bytes, found),
            Self::Json(skimmed) => return skimmed.split(bytes, found),
            Self::Mail(mail) => return mail.split(bytes, found),
            _ => {}
        }
        let lines = Lines::new(kernel, bytes, ends);
        (found.line_ends, found.lacks_escapes) = (lines.ended(), !lines.any_escape);
        match self {
            Self::Blocks => blocks::split(&lines, found),
            Self::Paragraphs => paragraphs::split(&lines, found),
            Self::Jsonl(fields) => jsonl::split(kernel, &lines, fields, found),
            Self::Csv(table) => table.split(kernel, &lines, found),
            _ => lines.split(found),
        }
    }

    /// For `bytes` that hold no boundary: where the overlong message in them starts, or why it
    /// is not one that can be streamed.
    pub fn overlong(&self, bytes: &[u8]) -> Overlong {
        match self {
            Self::Blocks => blocks::overlong(bytes),
            Self::Mail(_) => Overlong::Refused("the mail is longer than 16 MiB"),
            Self::Jsonl(_) | Self::Json(_) => Overlong::Refused("the record is longer than 16 MiB"),
            Self::Csv(_) => {
                Overlong::Refused("a quote is not closed, or the row is longer than 16 MiB")
            }
            Self::Lines | Self::Folded | Self::Paragraphs | Self::Whole | Self::Nul => {
                Overlong::Message(0)
            }
        }
    }

    /// Where an overlong message ends, if that is within `bytes`, which start inside it.
    pub fn ending(&self, bytes: &[u8], at_end: bool) -> Option<Ending> {
        let ending = match self {
            Self::Blocks => return blocks::ending(bytes, at_end),
            Self::Paragraphs => paragraphs::ending(bytes, at_end),
            Self::Whole => None,
            Self::Mail(mail) => mail.boundary(bytes, 0).map(|next| (next, next)),
            Self::Nul => nul::boundary(bytes, 0).map(|next| (next - 1, next)),
            _ => line_at(bytes, 0, at_end).map(|line| (line.text.end, line.next)),
        };
        let (text, next) = ending.or(at_end.then_some((bytes.len(), bytes.len())))?;
        Some(Ending { text, next, closed: true })
    }
}
