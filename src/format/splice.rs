//! Writing a changed text back into a source that has escapes or markup.
//!
//! A [`Syntax`] cuts a source into pieces, each of which stands for some text. Reading joins those
//! texts. Splicing goes through the pieces again, and copies each piece whose text has not changed.
//! Syntaxes can be stacked, as HTML in a charset in quoted-printable is: what one writes is the
//! change for the next.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::{Buffer, text::char_ranges};
use crate::recipe::Direction;

/// A stretch of a source, with the text that the stretch stands for.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// Bytes that stand for themselves.
    Literal(&'a [u8]),
    /// An escape such as `\n` or `&eacute;`. It is written anew if its text changes.
    Escape { source: &'a [u8], text: &'a [u8] },
    /// Bytes that always stay, such as a tag. Their text is empty, or a line end that parts words.
    Markup { source: &'a [u8], text: &'a [u8] },
}

impl<'a> Piece<'a> {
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
pub enum Fault {
    /// The new text has been written, but what it holds makes it read as other messages.
    Misread(&'static str),
    /// The format cannot hold the new text, for this reason. What has been written is to be dropped.
    Unwritable(Cow<'static, str>),
}

/// A way to write text down.
pub trait Syntax {
    /// Calls `each` with all of `source`, a piece at a time.
    fn pieces(&self, source: &[u8], each: impl FnMut(Piece));

    /// Whether a new `byte` of text can be written as itself.
    fn is_literal(&self, byte: u8) -> bool;

    /// Appends any `text`. `replaced` is the escape whose place the text takes, or is empty.
    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), Fault>;
}

/// A stretch of a text whose new bytes do not stand one for one in the places of the old bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resize {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// A text before and after a key was applied.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    /// In order. A shift over A to Z has none.
    pub resizes: &'a [Resize],
    pub direction: Direction,
}

/// A message under a stack of syntaxes of its own, as a part of a mail is.
pub trait Wrapped: Send {
    /// The text of the message, which lies in `bytes`.
    fn read(&self, bytes: &[u8]) -> Buffer;

    /// Appends the source of the message, which lies in `bytes`, with `change` made to its text.
    fn splice(&self, bytes: &[u8], change: Change, out: &mut Buffer) -> Result<(), Fault>;
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// Adds the resizes that lead from `old` to `new` within one `stretch` of the two texts.
pub fn align(old: &[u8], new: &[u8], stretch: Resize, resizes: &mut Vec<Resize>) {
    let before = &old[stretch.old.clone()];
    let after = &new[stretch.new.clone()];
    let are_text = || str::from_utf8(before).is_ok() && str::from_utf8(after).is_ok();
    if before.len() == after.len() {
        let differ = |(&a, &b): (&u8, &u8)| starts_character(a) != starts_character(b);
        let is_moved = before.iter().zip(after).fold(false, |found, pair| found | differ(pair));
        if !is_moved || !are_text() {
            return;
        }
    }
    let mut add = |old: Range<usize>, new: Range<usize>| {
        resizes.push(Resize {
            old: stretch.old.start + old.start..stretch.old.start + old.end,
            new: stretch.new.start + new.start..stretch.new.start + new.end,
        });
    };
    if are_text() && char_ranges(before).count() == char_ranges(after).count() {
        for ((_, old), (_, new)) in char_ranges(before).zip(char_ranges(after)) {
            if old.len() != new.len() {
                add(old, new);
            }
        }
        return;
    }
    // Bytes outside ASCII are not counted as common, so that no character is cut in two.
    let is_common = |(a, b): &(&u8, &u8)| a == b && a.is_ascii();
    let prefix = before.iter().zip(after).take_while(is_common).count();
    let ends = before[prefix..].iter().rev().zip(after[prefix..].iter().rev());
    let suffix = ends.take_while(is_common).count();
    add(prefix..before.len() - suffix, prefix..after.len() - suffix);
}

/// Hands out the new text in the order of the old text.
struct Cursor<'a> {
    new: &'a [u8],
    /// The resizes that do not end before `old_at`.
    resizes: &'a [Resize],
    old_at: usize,
    new_at: usize,
}

impl<'a> Cursor<'a> {
    /// The new text for the next `len` bytes of the old, and whether it follows them byte for byte.
    /// All the new text of a resize goes to the first piece that the resize touches.
    #[inline]
    fn take(&mut self, len: usize) -> (&'a [u8], bool) {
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
        (&self.new[start..self.new_at], is_aligned)
    }
}

/// Appends the text that `source` stands for.
pub fn read(syntax: &impl Syntax, source: &[u8], text: &mut Buffer) {
    syntax.pieces(source, |piece| text.push(piece.text()));
}

/// Appends `new`, and escapes the bytes that need it. A byte that `old` has at the same offset needs
/// no escape, since it stood there without one. Returns whether nothing was escaped.
fn write_literal(
    syntax: &impl Syntax,
    old: &[u8],
    new: &[u8],
    out: &mut Buffer,
) -> Result<bool, Fault> {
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

/// Appends `piece` with `new` for its text. Returns whether each byte has kept its place.
fn write_piece(
    syntax: &impl Syntax,
    piece: Piece,
    new: &[u8],
    is_aligned: bool,
    out: &mut Buffer,
) -> Result<bool, Fault> {
    match piece {
        Piece::Literal(old) if is_aligned => write_literal(syntax, old, new, out),
        _ if new == piece.text() => {
            out.push(piece.source());
            Ok(true)
        }
        Piece::Literal(_) => write_literal(syntax, b"", new, out).map(|_| false),
        Piece::Escape { source, .. } => {
            let start = out.len();
            syntax.escape(new, source, out)?;
            Ok(out.len() - start == source.len())
        }
        Piece::Markup { source, .. } => {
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
) -> Result<(), Fault> {
    let mut cursor = Cursor { new: change.new, resizes: change.resizes, old_at: 0, new_at: 0 };
    let origin = out.len();
    let mut source_at = 0;
    let mut fault = None;
    syntax.pieces(source, |piece| {
        let (new, is_aligned) = cursor.take(piece.text().len());
        let old = source_at..source_at + piece.source().len();
        let start = out.len() - origin;
        source_at = old.end;
        match write_piece(syntax, piece, new, is_aligned, out) {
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
    syntax.pieces(source, |piece| rest = rest.and_then(|rest| rest.strip_prefix(piece.text())));
    rest.is_some_and(<[u8]>::is_empty)
}
