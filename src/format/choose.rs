//! Choosing the format of an input: as the user asks, or else by its name, or else by its content.

use std::sync::Arc;

use super::contract::{Format, Sight};
use super::csv;
use super::html::{self, WebPage};
use super::json::{self, Document, JsonLines, Recognition};
use super::layout::{Layout, Split, TextProbe};
use super::mail::{self, Mailbox};
use super::text::{Blocks, EachLine, Paragraphs, UpToNul, WholeFile, blocks};
use crate::base::{Note, Severity, text::BOM};
use crate::kernel::Kernel;

/// JSON, mail and shifted markup are recognised from at most this many of an input's first bytes.
const SAMPLE_BYTES: usize = 64 << 10;

/// What the first bytes of an input show.
pub struct Opening {
    pub format: Arc<dyn Format>,
    /// The number of bytes before the first record: a byte order mark, a title or a table's header.
    pub preamble: usize,
    /// What to tell the user about the choice of format, or about the preamble.
    pub note: Option<Note>,
}

/// The format that the content shows, or `None` to see more of the content.
fn by_content(layout: &Layout, head: &[u8], sight: Sight) -> Option<Split> {
    let sample = &head[..head.len().min(SAMPLE_BYTES)];
    let sample = sample.strip_prefix(BOM).unwrap_or(sample);
    let sample_sight = if head.len() >= SAMPLE_BYTES { Sight::Most } else { sight };
    match json::recognise(sample, sample_sight)? {
        Recognition::Document => Some(Split::Json),
        Recognition::Lines => Some(Split::Jsonl),
        Recognition::NotJson if mail::recognise(sample, sample_sight)? => Some(Split::Mail),
        Recognition::NotJson if layout.expects_table => Some(Split::Csv),
        Recognition::NotJson if blocks::recognise(head, sight)? => Some(Split::Blocks),
        Recognition::NotJson => Some(Split::Lines),
    }
}

/// The format to use for a file whose extension stands for `named`, or `None` to see more of the
/// content. Markup that was shifted along with its text is not markup until it has been decoded, so
/// such a file is read as lines.
fn confirm_named(named: Split, head: &[u8], sight: Sight) -> Option<Split> {
    let sample = &head[..head.len().min(SAMPLE_BYTES)];
    let is_shifted_whole = match named {
        Split::Html | Split::Mail if sight == Sight::Some && head.len() < SAMPLE_BYTES => {
            return None;
        }
        Split::Html => html::has_shifted_tags(sample),
        Split::Mail => mail::has_shifted_headers(sample),
        _ => false,
    };
    Some(if is_shifted_whole { Split::Lines } else { named })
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
    judge: TextProbe,
) -> Result<Option<Opening>, String> {
    let is_auto = layout.split == Split::Auto;
    let declared = if is_auto { Split::of_name(name) } else { Some(layout.split) };
    let split = match declared {
        Some(named) if is_auto => confirm_named(named, head, sight),
        Some(asked_for) => Some(asked_for),
        None => by_content(layout, head, sight),
    };
    let Some(split) = split else { return Ok(None) };
    let mut preamble = if head.starts_with(BOM) { BOM.len() } else { 0 };
    let mut note = None;
    let format: Arc<dyn Format> = match split {
        Split::Auto | Split::Lines => {
            if is_auto && !layout.fields.is_empty() {
                let cause = "read as plain text, which has no fields";
                note = Some(Note { severity: Severity::Remark, line: None, cause: cause.into() });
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
        Split::Html => Arc::new(WebPage),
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
    Ok(Some(Opening { format, preamble, note }))
}
