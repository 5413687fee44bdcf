//! The layers between the bytes of a text part and its text, and writing a change back through
//! them.
//!
//! Reading takes the layers off from the outermost: say Base64, then a charset, then HTML. Writing
//! starts at the innermost, and the new source of each layer is the new text of the layer around
//! it.

use std::ops::Range;
use std::sync::Arc;

use super::prose::Prose;
use super::quoted_printable::QuotedPrintable;
use super::{base64, from_lines};
use crate::base::Buffer;
use crate::format::change::{Change, Resize, align};
use crate::format::charset::Charset;
use crate::format::html::HtmlText;
use crate::format::lines::{first_line_end, lines_from};
use crate::format::splice::{self, LayeredMessage, Segment, SpliceError, Syntax};
use crate::recipe::Direction;

const SPOILS_FORWARDED: &str = "the new text runs across the parts of a forwarded mail";
const MAKES_BOUNDARY: &str = "a line of the new text would be a boundary between the mail's parts";

/// One encoding or syntax that lies between a body and its text.
pub enum Layer {
    /// A mailbox's `>From`.
    FromLines,
    Base64,
    QuotedPrintable,
    Charset(Charset),
    Prose,
    Html,
    /// A mail that was forwarded under a transfer encoding, with its own text parts.
    Forwarded(Vec<TextPart>),
}

/// A part of a mail that holds text.
pub struct TextPart {
    /// Where the part lies, with its header.
    pub bytes: Range<usize>,
    /// Where the part's body starts.
    pub body: usize,
    /// The layers of the body, from the outermost to the innermost.
    pub layers: Vec<Layer>,
    /// The boundaries of the multiparts around the part, each with its two dashes.
    pub boundaries: Arc<[Vec<u8>]>,
    /// How the mail ends its lines.
    pub line_end: &'static [u8],
}

/// The syntax of a forwarded mail as one text: the texts of its parts, with line feeds between
/// them. Each part is one escape, which the part's own layers rewrite.
struct Forwarded<'a> {
    source: &'a [u8],
    parts: &'a [TextPart],
    direction: Direction,
}

impl Syntax for Forwarded<'_> {
    fn segments(&self, source: &[u8], mut each: impl FnMut(Segment)) {
        let mut done = 0;
        for part in self.parts {
            let text: &[u8] = if done == 0 { b"" } else { b"\n" };
            each(Segment::Markup { source: &source[done..part.bytes.start], text });
            each(Segment::Escape { source: &source[part.bytes.clone()], text: &part.read(source) });
            done = part.bytes.end;
        }
        each(Segment::hidden(&source[done..]));
    }

    fn is_literal(&self, _: u8) -> bool {
        false
    }

    fn escape(&self, new: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        // `replaced` is a slice of the source, so its address shows which part has changed.
        let start = replaced.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        let number = self.parts.binary_search_by_key(&start, |part| part.bytes.start);
        let part =
            &self.parts[number.map_err(|_| SpliceError::Unwritable(SPOILS_FORWARDED.into()))?];
        let old = &part.read(self.source);
        let mut resizes = Vec::new();
        align(old, new, Resize { old: 0..old.len(), new: 0..new.len() }, &mut resizes);
        let change = Change { old, new, resizes: &resizes, direction: self.direction };
        part.splice(self.source, change, out)
    }
}

/// The source of a layer after a change.
struct Rewritten {
    source: Buffer,
    /// How the new source lines up with the old one. Transfer encodings and `>From` list no
    /// resizes, since no layer outside them needs any.
    resizes: Vec<Resize>,
}

impl Layer {
    /// What `source` is without this layer.
    pub fn read(&self, source: &[u8]) -> Buffer {
        let mut text = Buffer::default();
        match self {
            Self::FromLines => from_lines::read_from_lines(source, &mut text),
            Self::Base64 => text.push(&base64::read_base64(source).unwrap_or_default()),
            Self::QuotedPrintable => {
                splice::read(&QuotedPrintable { line_end: b"" }, source, &mut text)
            }
            Self::Charset(charset) => splice::read(charset, source, &mut text),
            Self::Prose => splice::read(&Prose::new(b""), source, &mut text),
            Self::Html => splice::read(&HtmlText, source, &mut text),
            Self::Forwarded(parts) => {
                let syntax = Forwarded { source, parts, direction: Direction::Decrypt };
                splice::read(&syntax, source, &mut text);
            }
        }
        text
    }
}

impl TextPart {
    fn opens_with_boundary(&self, line: &[u8]) -> bool {
        line.starts_with(b"--") && self.boundaries.iter().any(|boundary| line.starts_with(boundary))
    }

    fn count_boundaries(&self, body: &[u8]) -> usize {
        lines_from(body, 0, true)
            .filter(|line| self.opens_with_boundary(&body[line.text.clone()]))
            .count()
    }

    /// Appends `source` with `change` made inside `layer`, and lists the `resizes` of the source.
    fn write_layer(
        &self,
        layer: &Layer,
        source: &[u8],
        change: Change,
        out: &mut Buffer,
        resizes: &mut Vec<Resize>,
    ) -> Result<(), SpliceError> {
        let resized = |resize| resizes.push(resize);
        match layer {
            Layer::FromLines => from_lines::write_from_lines(change.new, out),
            Layer::Base64 => base64::write_base64(source, change.new, self.line_end, out),
            Layer::QuotedPrintable => {
                let syntax = QuotedPrintable { line_end: self.line_end };
                let mut written = Buffer::default();
                splice::write(&syntax, source, change, &mut written, |_| {})?;
                let is_boundary = |line: &[u8]| self.opens_with_boundary(line);
                syntax.write_for_transport(source, &written, is_boundary, out);
            }
            Layer::Charset(charset) => charset.write(source, change, out, resized)?,
            Layer::Prose => {
                let line_end =
                    if source.contains(&b'\n') { first_line_end(source) } else { self.line_end };
                splice::write(&Prose::new(line_end), source, change, out, resized)?;
            }
            Layer::Html => splice::write(&HtmlText, source, change, out, resized)?,
            Layer::Forwarded(parts) => {
                let syntax = Forwarded { source, parts, direction: change.direction };
                splice::write(&syntax, source, change, out, resized)?;
            }
        }
        Ok(())
    }

    /// `source` with `change` made inside all of `layers`.
    fn write_layers(
        &self,
        layers: &[Layer],
        source: &[u8],
        change: Change,
    ) -> Result<Rewritten, SpliceError> {
        let mut out = Buffer::default();
        let mut resizes = Vec::new();
        match layers {
            [] => {
                out.push(change.new);
                resizes.extend_from_slice(change.resizes);
            }
            [outer, inner @ ..] => {
                let old = &outer.read(source);
                let inside = self.write_layers(inner, old, change)?;
                let change =
                    Change { old, new: &inside.source, resizes: &inside.resizes, ..change };
                self.write_layer(outer, source, change, &mut out, &mut resizes)?;
            }
        }
        Ok(Rewritten { source: out, resizes })
    }
}

impl LayeredMessage for TextPart {
    fn read(&self, bytes: &[u8]) -> Buffer {
        let mut text = Buffer::default();
        text.push(&bytes[self.body..self.bytes.end]);
        self.layers.iter().fold(text, |text, layer| layer.read(&text))
    }

    fn splice(&self, bytes: &[u8], change: Change, out: &mut Buffer) -> Result<(), SpliceError> {
        let old_body = &bytes[self.body..self.bytes.end];
        let body = self.write_layers(&self.layers, old_body, change)?.source;
        if self.count_boundaries(&body) > self.count_boundaries(old_body) {
            return Err(SpliceError::Unwritable(MAKES_BOUNDARY.into()));
        }
        out.push(&bytes[self.bytes.start..self.body]);
        out.push(&body);
        // Ciphertext must read back as it was written. A forwarded mail's parts check themselves.
        let is_forwarded = matches!(self.layers.last(), Some(Layer::Forwarded(_)));
        if change.direction == Direction::Encrypt && !is_forwarded {
            // A CR at the very end would be read as part of the line end that follows the body.
            let ends_in_cr = body.ends_with(b"\r");
            let text = self.layers.iter().fold(body, |text, layer| layer.read(&text));
            if ends_in_cr || *text != *change.new {
                return Err(SpliceError::Misread("line ends or marks that mail reads otherwise"));
            }
        }
        Ok(())
    }
}
