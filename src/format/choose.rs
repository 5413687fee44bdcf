//! Choosing the format of an input: as the user asks, or else by its name, or else by its content.

use std::sync::Arc;

use super::contract::{Format, Sight};
use super::csv;
use super::html::{self, WebPage};
use super::json::{self, Document, JsonLines};
use super::layout::{Judge, Layout, Split};
use super::mail::{self, Mailbox};
use super::text::{Blocks, EachLine, Paragraphs, UpToNul, WholeFile, blocks};
use crate::base::{Note, Severity, text::BOM};
use crate::kernel::Kernel;

/// A format is told from at most this many of an input's first bytes.
const TELLING_BYTES: usize = 64 << 10;

/// What the first bytes of an input show.
pub struct Opening {
    pub format: Arc<dyn Format>,
    /// The number of bytes before the first record: a byte order mark, a title or a table's header.
    pub preamble: usize,
    pub note: Option<Note>,
}

/// The format that the content shows, or `None` to see more of the content.
fn by_content(layout: &Layout, head: &[u8], sight: Sight) -> Option<Split> {
    let (telling, telling_sight) = match head.split_at_checked(TELLING_BYTES) {
        Some((telling, _)) => (telling, Sight::Most),
        None => (head, sight),
    };
    let telling = telling.strip_prefix(BOM).unwrap_or(telling);
    if let Some(split) = json::recognise(telling, telling_sight)? {
        return Some(split);
    } else if mail::recognise(telling, telling_sight)? {
        return Some(Split::Mail);
    } else if layout.expects_table {
        return Some(Split::Csv);
    }
    Some(if blocks::opens(head, sight)? { Split::Blocks } else { Split::Lines })
}

/// The format that the extension of `name` stands for. Markup that was shifted along with its text
/// is not markup until it has been decoded, so such a file is read as lines.
fn by_name(name: &str, head: &[u8], sight: Sight) -> Option<Option<Split>> {
    let split = Split::of_name(name);
    let telling = &head[..head.len().min(TELLING_BYTES)];
    let is_shifted_whole = match split {
        Some(Split::Html | Split::Mail) if sight == Sight::Some && head.len() < TELLING_BYTES => {
            return None;
        }
        Some(Split::Html) => html::has_shifted_tags(telling),
        Some(Split::Mail) => mail::has_shifted_headers(telling),
        _ => false,
    };
    Some(if is_shifted_whole { Some(Split::Lines) } else { split })
}

/// Chooses the format of the input called `name` from its first bytes, or returns `None` to see more
/// of them.
///
/// # Errors
/// Why the input cannot be read as `layout` asks.
pub fn open(
    layout: &Layout,
    name: &str,
    head: &[u8],
    sight: Sight,
    kernel: Kernel,
    judge: Judge,
) -> Result<Option<Opening>, String> {
    let is_auto = layout.split == Split::Auto;
    let declared = if is_auto { by_name(name, head, sight) } else { Some(Some(layout.split)) };
    let Some(declared) = declared else { return Ok(None) };
    let Some(split) = declared.or_else(|| by_content(layout, head, sight)) else { return Ok(None) };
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
            let Some((len, skipped)) = blocks::title(head, sight) else { return Ok(None) };
            preamble = preamble.max(len);
            note = skipped.filter(|_| !layout.is_encrypting);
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
            let Some(top) = csv::open(&layout, head, sight, kernel, judge)? else {
                return Ok(None);
            };
            preamble = top.preamble;
            note = top.note;
            Arc::new(top.table)
        }
    };
    Ok(Some(Opening { format, preamble, note }))
}
