//! Writing a changed text back into a source that has escapes or markup.
//!
//! A [`Syntax`] cuts a source into segments, each of which stands for some text. Reading joins
//! those texts. Splicing goes through the segments again, and copies each segment whose text has
//! not changed. Syntaxes can be stacked, as HTML in a charset in quoted-printable is: the source
//! that the inner syntax writes is the new text for the outer one.

use std::borrow::Cow;

use super::change::{Change, Resize};
use crate::base::Buffer;

/// A stretch of a source, with the text that the stretch stands for.
#[derive(Clone, Copy)]
pub enum Segment<'a> {
    /// Bytes that stand for themselves.
    Literal(&'a [u8]),
    /// An escape such as `\n` or `&eacute;`, which is written anew if its text changes.
    Escape { source: &'a [u8], text: &'a [u8] },
    /// Bytes that always stay, such as a tag. Their text is empty, or a line end that parts words.
    Markup { source: &'a [u8], text: &'a [u8] },
}

impl<'a> Segment<'a> {
    /// Markup that stands for no text at all.
    pub fn hidden(source: &'a [u8]) -> Self {
        Self::Markup { source, text: b"" }
    }

    fn source(self) -> &'a [u8] {
        let (Self::Literal(source) | Self::Escape { source, .. } | Self::Markup { source, .. }) =
            self;
        source
    }

    fn text(self) -> &'a [u8] {
        let (Self::Literal(text) | Self::Escape { text, .. } | Self::Markup { text, .. }) = self;
        text
    }
}

/// Why a changed message would not be read back as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpliceError {
    /// The new text has been written, but holds this thing, which changes how the text is read
    /// back.
    Misread(&'static str),
    /// The format cannot hold the new text, for this reason. What has been written is to be
    /// dropped.
    Unwritable(Cow<'static, str>),
}

/// The rules by which a source stands for a text, such as those of a JSON string or of HTML.
pub trait Syntax {
    /// Calls `each` with all of `source`, a segment at a time.
    fn segments(&self, source: &[u8], each: impl FnMut(Segment));

    /// Whether a new `byte` of text can be written as itself.
    fn is_literal(&self, byte: u8) -> bool;

    /// Appends `text` with whatever escapes it needs. `replaced` is the source of the escape whose
    /// place the text takes, or is empty.
    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError>;
}

/// A message under a stack of syntaxes of its own, as a part of a mail is.
pub trait LayeredMessage: Send {
    /// The text of the message, which lies in `bytes`.
    fn read(&self, bytes: &[u8]) -> Buffer;

    /// Appends the source of the message, which lies in `bytes`, with `change` made to its text.
    fn splice(&self, bytes: &[u8], change: Change, out: &mut Buffer) -> Result<(), SpliceError>;
}

/// The new text that takes the place of one segment's old text.
#[derive(Clone, Copy)]
struct Replacement<'a> {
    text: &'a [u8],
    /// Whether each new byte stands in the place of one old byte.
    is_aligned: bool,
}

/// Steps through the old text and the new text of a change together.
struct Cursor<'a> {
    new: &'a [u8],
    /// The resizes that do not end before `old_at`.
    resizes: &'a [Resize],
    old_at: usize,
    new_at: usize,
}

impl<'a> Cursor<'a> {
    /// The replacement for the next `len` bytes of the old text. All the new text of a resize goes
    /// to the first segment that the resize touches.
    #[inline]
    fn take(&mut self, len: usize) -> Replacement<'a> {
        let start = self.new_at;
        let mut is_aligned = true;
        self.old_at += len;
        self.new_at += len;
        while let Some((resize, later)) = self.resizes.split_first()
            && (resize.old.start < self.old_at || resize.old.end <= self.old_at)
        {
            is_aligned = false;
            self.new_at = resize.new.end + self.old_at.saturating_sub(resize.old.end);
            if resize.old.end > self.old_at {
                break;
            }
            self.resizes = later;
        }
        Replacement { text: &self.new[start..self.new_at], is_aligned }
    }
}

/// Appends the text that `source` stands for.
pub fn read(syntax: &impl Syntax, source: &[u8], text: &mut Buffer) {
    syntax.segments(source, |segment| text.push(segment.text()));
}

/// Appends `new`, and escapes the bytes that need it. A byte that `old` has at the same offset
/// needs no escape, since it stood there without one. Returns whether nothing was escaped.
fn write_literal(
    syntax: &impl Syntax,
    old: &[u8],
    new: &[u8],
    out: &mut Buffer,
) -> Result<bool, SpliceError> {
    if new.iter().fold(true, |all, &byte| all & syntax.is_literal(byte)) {
        out.push(new);
        return Ok(true);
    }
    let stays = |at: &usize| syntax.is_literal(new[*at]) || old.get(*at) == Some(&new[*at]);
    let mut done = 0;
    let mut is_verbatim = true;
    while let Some(start) = (done..new.len()).find(|at| !stays(at)) {
        let end = (start..new.len()).find(stays).unwrap_or(new.len());
        out.push(&new[done..start]);
        syntax.escape(&new[start..end], b"", out)?;
        is_verbatim = false;
        done = end;
    }
    out.push(&new[done..]);
    Ok(is_verbatim)
}

/// Appends `segment` with its text replaced. Returns whether each byte has kept its place.
fn write_segment(
    syntax: &impl Syntax,
    segment: Segment,
    replacement: Replacement,
    out: &mut Buffer,
) -> Result<bool, SpliceError> {
    let Replacement { text: new, is_aligned } = replacement;
    match segment {
        Segment::Literal(old) if is_aligned => write_literal(syntax, old, new, out),
        _ if new == segment.text() => {
            out.push(segment.source());
            Ok(true)
        }
        Segment::Literal(_) => write_literal(syntax, b"", new, out).map(|_| false),
        Segment::Escape { source, .. } => {
            let start = out.len();
            syntax.escape(new, source, out)?;
            Ok(out.len() - start == source.len())
        }
        Segment::Markup { source, .. } => {
            out.push(source);
            write_literal(syntax, b"", new, out).map(|_| new.is_empty())
        }
    }
}

/// Appends `source` with `change` made to its text. `resized` is told of each stretch of the source
/// whose bytes have not kept their places.
pub fn write(
    syntax: &impl Syntax,
    source: &[u8],
    change: Change,
    out: &mut Buffer,
    mut resized: impl FnMut(Resize),
) -> Result<(), SpliceError> {
    let mut cursor = Cursor { new: change.new, resizes: change.resizes, old_at: 0, new_at: 0 };
    let origin = out.len();
    let mut source_at = 0;
    let mut fault = None;
    syntax.segments(source, |segment| {
        let replacement = cursor.take(segment.text().len());
        let old = source_at..source_at + segment.source().len();
        let start = out.len() - origin;
        source_at = old.end;
        match write_segment(syntax, segment, replacement, out) {
            Ok(true) => {}
            Ok(false) => resized(Resize { old, new: start..out.len() - origin }),
            Err(cause) => fault = Some(cause),
        }
    });
    fault.map_or(Ok(()), Err)
}

/// Whether `source` stands for just this `text`.
pub fn reads_as(syntax: &impl Syntax, source: &[u8], text: &[u8]) -> bool {
    let mut rest = Some(text);
    syntax
        .segments(source, |segment| rest = rest.and_then(|rest| rest.strip_prefix(segment.text())));
    rest.is_some_and(<[u8]>::is_empty)
}
