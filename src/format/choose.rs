//! Choosing the format of an input: as the user asks, or else by its name, or else by its content.

use std::sync::Arc;

use super::contract::{Format, Sight};
use super::csv;
use super::html::{self, WebPage};
use super::json::{self, Document, JsonLines, Recognition};
use super::layout::{Layout, Split, TextProbe};
use super::lines::after_line;
use super::mail::{self, Mailbox};
use super::text::{Blocks, EachLine, Paragraphs, UpToNul, WholeFile, blocks};
use crate::base::{Note, Severity, text::BOM};
use crate::kernel::Kernel;

/// JSON, mail and shifted markup are recognised from at most this many of an input's first bytes.
const SAMPLE_BYTES: usize = 64 << 10;

const NOT_ANNOTATED: &str =
    "--annotate adds only to tables and JSON; --format jsonl shows the keys of any input";

/// What the first bytes of an input show.
pub struct Opening {
    pub format: Arc<dyn Format>,
    /// The number of bytes before the first record: a byte order mark, a title or a table's header.
    pub preamble: usize,
    /// What to tell the user about the choice of format, or about the preamble.
    pub note: Option<Note>,
}

/// The bytes of `head` that formats are recognised from, and how much of the input those are.
fn sample_of(head: &[u8], sight: Sight) -> (&[u8], Sight) {
    head.get(..SAMPLE_BYTES).map_or((head, sight), |sample| (sample, Sight::Most))
}

/// The format that the content shows, or `None` to see more of the content.
fn by_content(layout: &Layout, head: &[u8], sight: Sight) -> Option<Split> {
    let (sample, sample_sight) = sample_of(head, sight);
    let sample = sample.strip_prefix(BOM).unwrap_or(sample);
    match json::recognise(sample, sample_sight)? {
        Recognition::Document => Some(Split::Json),
        Recognition::Lines => Some(Split::Jsonl),
        Recognition::NotJson if mail::recognise(sample, sample_sight)? => Some(Split::Mail),
        Recognition::NotJson if layout.expects_table => Some(Split::Csv),
        Recognition::NotJson if blocks::recognise(head, sight)? => Some(Split::Blocks),
        Recognition::NotJson => Some(Split::Lines),
    }
}

/// The format to use for an input whose extension or content shows it to be `guessed`, or `None` to
/// see more of the content. Markup that was shifted along with its text is not markup until it has
/// been decoded, so such an input is read as lines.
fn confirm(
    layout: &Layout,
    guessed: Split,
    head: &[u8],
    sight: Sight,
    judge: TextProbe,
) -> Option<Split> {
    let (sample, sample_sight) = sample_of(head, sight);
    let may_follow = sample_sight == Sight::Some;
    let is_shifted_whole = match guessed {
        Split::Html | Split::Mail if may_follow => return None,
        Split::Html => html::has_shifted_tags(sample),
        Split::Mail => mail::has_shifted_headers(sample),
        // A user who names a key expects the keys to be plain.
        Split::Json | Split::Jsonl if layout.fields.is_empty() && layout.key_by.is_none() => {
            json::is_shifted_whole(sample, may_follow, judge)?
        }
        _ => false,
    };
    // A file that is called JSON Lines may hold an indented document, whose first line is a bracket.
    let first_line = || sample[..after_line(sample, 0)].trim_ascii();
    Some(match guessed {
        _ if is_shifted_whole => Split::Lines,
        Split::Jsonl if matches!(first_line(), b"[" | b"{") => {
            let is_document =
                matches!(json::recognise(sample, sample_sight)?, Recognition::Document);
            if is_document { Split::Json } else { guessed }
        }
        _ => guessed,
    })
}

fn remark(cause: &'static str) -> Note {
    Note { severity: Severity::Remark, line: None, cause: cause.into() }
}

/// Chooses the format of the input called `name` from its first bytes, or returns `None` to see
/// more of them.
///
/// # Errors
/// Why the input cannot be read as `layout` asks.
pub fn open(
    layout: &Layout,
    name: &str,
    head: &[u8],
    sight: Sight,
    kernel: Kernel,
    mut judge: TextProbe,
) -> Result<Option<Opening>, String> {
    let is_auto = layout.split == Split::Auto;
    let declared = if is_auto { Split::of_name(name) } else { Some(layout.split) };
    let split = match declared {
        Some(asked_for) if !is_auto => Some(asked_for),
        _ => declared.or_else(|| by_content(layout, head, sight)).and_then(|guessed| {
            let judge = judge.as_mut().map(|judge| &mut **judge as _);
            confirm(layout, guessed, head, sight, judge)
        }),
    };
    let Some(split) = split else { return Ok(None) };
    let mut preamble = if head.starts_with(BOM) { BOM.len() } else { 0 };
    let mut note = None;
    let format: Arc<dyn Format> = match split {
        Split::Auto | Split::Lines => {
            if is_auto && !layout.fields.is_empty() {
                note = Some(remark("read as plain text, which has no fields"));
            }
            Arc::new(EachLine { kernel, has_folds: is_auto && layout.has_folds })
        }
        Split::Blocks => {
            let Some(title) = blocks::title(head, sight) else { return Ok(None) };
            preamble = preamble.max(title.len);
            note = title.note.filter(|_| !layout.is_encrypting);
            Arc::new(Blocks(kernel))
        }
        Split::Paragraphs => Arc::new(Paragraphs(kernel)),
        Split::Nul => Arc::new(UpToNul),
        Split::Whole => Arc::new(WholeFile),
        Split::Jsonl => Arc::new(JsonLines::new(layout, declared.is_none(), kernel)),
        Split::Json => Arc::new(Document::new(layout, kernel)),
        Split::Html => {
            let (sample, sample_sight) = sample_of(head, sight);
            let Some(page) = WebPage::open(sample, sample_sight) else { return Ok(None) };
            Arc::new(page)
        }
        Split::Mail => {
            let Some(mailbox) = Mailbox::open(layout, &head[preamble..], sight) else {
                return Ok(None);
            };
            Arc::new(mailbox)
        }
        Split::Csv | Split::Tsv => {
            let layout = Layout { split, ..*layout };
            let Some(opened) = csv::open(&layout, head, sight, kernel, judge)? else {
                return Ok(None);
            };
            preamble = opened.preamble;
            note = opened.note;
            Arc::new(opened.table)
        }
    };
    let takes_annotations = matches!(split, Split::Csv | Split::Tsv | Split::Json | Split::Jsonl);
    if !layout.suffixes.is_empty() && !takes_annotations {
        note = note.or(Some(remark(NOT_ANNOTATED)));
    }
    Ok(Some(Opening { format, preamble, note }))
}
