//! Finding the text parts of a mail among its multiparts, attachments and forwarded mails.

use std::ops::Range;
use std::sync::Arc;

use mailparse::ParsedContentType;

use super::base64::read_base64;
use super::body::{Layer, TextPart};
use super::headers::Headers;
use crate::format::charset::Charset;
use crate::format::html::has_shifted_tags;
use crate::format::lines::lines_from;
use crate::format::splice::LayeredMessage;

/// The most multiparts and forwarded mails that a text is looked for in, one inside the other.
const DEEPEST: usize = 20;

/// The types of part that hold prose. Other types of text, such as calendars, have a syntax.
const PROSE_TYPES: [&str; 4] = ["text/plain", "text/html", "text/markdown", "text/x-markdown"];

/// The type of a part that names no type, except in a digest.
const DEFAULT_TYPE: &str = "text/plain";

/// What a part inherits from the mailbox, the mail and the multiparts around it.
#[derive(Clone)]
pub struct PartContext {
    /// The number of multiparts and forwarded mails around the part.
    depth: usize,
    /// The boundaries of the multiparts around the part, each with its two dashes.
    boundaries: Arc<[Vec<u8>]>,
    is_in_mailbox: bool,
    line_end: &'static [u8],
    /// The type of a part that names none.
    default_type: &'static str,
}

impl PartContext {
    /// The context of the whole of `mail`.
    pub fn of_mail(mail: &[u8], is_in_mailbox: bool) -> Self {
        let first_end = memchr::memchr(b'\n', mail);
        let has_returns = first_end.is_some_and(|at| mail[..at].ends_with(b"\r"));
        let line_end: &[u8] = if has_returns { b"\r\n" } else { b"\n" };
        Self {
            depth: 0,
            boundaries: Arc::default(),
            is_in_mailbox,
            line_end,
            default_type: DEFAULT_TYPE,
        }
    }

    /// The context one level further in.
    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, default_type: DEFAULT_TYPE, ..self.clone() }
    }

    /// The layers that lie outside a part's charset: a mailbox's `>From`, and the `transfer`
    /// encoding.
    fn outer_layers(&self, transfer: Option<Layer>) -> Vec<Layer> {
        self.is_in_mailbox.then_some(Layer::FromLines).into_iter().chain(transfer).collect()
    }
}

/// The text parts of one mail, and why any others cannot be read.
#[derive(Default)]
pub struct Parts {
    pub readable: Vec<TextPart>,
    pub faults: Vec<String>,
}

/// Where `bytes[start..end]` ends once any last line end is taken off.
fn before_line_end(bytes: &[u8], start: usize, end: usize) -> usize {
    match bytes[start..end] {
        [.., b'\r', b'\n'] => end - 2,
        [.., b'\n' | b'\r'] => end - 1,
        _ => end,
    }
}

/// Whether some line of `body` could be a boundary. The line above a signature, `-- `, could not.
fn has_dashed_line(body: &[u8]) -> bool {
    lines_from(body, 0, true)
        .any(|line| matches!(body[line.text].trim_ascii_end(), [b'-', b'-', _, ..]))
}

/// The parts of a multipart `body`, each with the line end before the next `boundary`. Returns
/// `None` if the boundary never occurs.
fn subparts(bytes: &[u8], body: Range<usize>, boundary: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut parts = Vec::new();
    let mut start = None;
    for line in lines_from(&bytes[..body.end], body.start, true) {
        let rest = bytes[line.text.clone()].strip_prefix(boundary).map(<[u8]>::trim_ascii_end);
        if let Some(rest @ (b"" | b"--")) = rest {
            parts.extend(start.replace(line.next).map(|start| start..line.text.start));
            if rest == b"--" {
                return Some(parts);
            }
        }
    }
    parts.push(start?..body.end);
    Some(parts)
}

/// Whether a part is a file, whether it is attached or shown inline.
fn is_file(headers: &Headers, content_type: Option<&ParsedContentType>) -> bool {
    let disposition = headers.structured("Content-Disposition");
    let is_attached = disposition.is_some_and(|value| {
        value.mimetype == "attachment" || value.params.contains_key("filename")
    });
    is_attached || content_type.is_some_and(|value| value.params.contains_key("name"))
}

/// The layer of a part's transfer encoding, if it has one.
fn transfer_layer(headers: &Headers, body: &[u8]) -> Result<Option<Layer>, String> {
    let name = headers.structured("Content-Transfer-Encoding").map(|value| value.mimetype);
    match name.as_deref().unwrap_or("") {
        "" | "7bit" | "8bit" | "binary" => Ok(None),
        "quoted-printable" => Ok(Some(Layer::QuotedPrintable)),
        "base64" if read_base64(body).is_some() => Ok(Some(Layer::Base64)),
        "base64" => Err("its Base64 is damaged".into()),
        other => Err(format!("its transfer encoding, '{other}', is unknown")),
    }
}

impl Parts {
    /// Adds the text parts of the mail or part that lies at `range` of `bytes`.
    pub fn add(&mut self, bytes: &[u8], range: Range<usize>, context: &PartContext) {
        let headers = Headers::read(&bytes[range.clone()]);
        let body = range.start + headers.end..range.end;
        let content_type = headers.structured("Content-Type");
        // The standard takes a type that is not well formed, such as `text`, for the default.
        let named = content_type.as_ref().map(|value| value.mimetype.as_str());
        let mime_type =
            named.filter(|mime_type| mime_type.contains('/')).unwrap_or(context.default_type);
        let parameter = |name: &str| content_type.as_ref().and_then(|value| value.params.get(name));
        // Some programs replace the parts of a mail with their text, and leave the header as it is.
        let is_flattened =
            mime_type.starts_with("multipart/") && !has_dashed_line(&bytes[body.clone()]);
        let mime_type = if is_flattened { DEFAULT_TYPE } else { mime_type };
        let is_forwarded =
            ["message/rfc822", "message/global", "message/news"].contains(&mime_type);
        if context.depth > DEEPEST {
            self.faults.push(format!("the mail's parts are nested more than {DEEPEST} deep"));
        } else if mime_type.starts_with("multipart/") {
            // mailparse leaves a boundary in the form `charset'language'text` as it is, if it does
            // not know the charset.
            let extended = || parameter("boundary*")?.splitn(3, '\'').last();
            let boundary = parameter("boundary").map(String::as_str).or_else(extended);
            let boundary = boundary.unwrap_or_default().trim_end();
            self.add_multipart(bytes, body, mime_type, boundary, context);
        } else if is_forwarded
            || (PROSE_TYPES.contains(&mime_type) && !is_file(&headers, content_type.as_ref()))
        {
            let charset = parameter("charset").map_or("us-ascii", |label| label.trim());
            let outcome = match transfer_layer(&headers, &bytes[body.clone()]) {
                Ok(None) if is_forwarded => return self.add(bytes, body, &context.deeper()),
                Ok(transfer) => {
                    // The last line end belongs to the boundary or the mailbox that follows.
                    let end = before_line_end(bytes, body.start, body.end);
                    let part = TextPart {
                        bytes: range.start..end,
                        body: body.start,
                        layers: context.outer_layers(transfer),
                        boundaries: context.boundaries.clone(),
                        line_end: context.line_end,
                    };
                    self.add_content(bytes, part, mime_type, charset, context)
                }
                Err(cause) => Err(cause),
            };
            if let Err(cause) = outcome {
                self.faults.push(format!("a part of the mail cannot be read: {cause}"));
            }
        }
    }

    /// Adds the text parts inside the multipart whose body lies at `body` of `bytes`.
    fn add_multipart(
        &mut self,
        bytes: &[u8],
        body: Range<usize>,
        mime_type: &str,
        boundary: &str,
        context: &PartContext,
    ) {
        let dashed_boundary = format!("--{boundary}").into_bytes();
        let Some(parts) = subparts(bytes, body, &dashed_boundary).filter(|_| !boundary.is_empty())
        else {
            self.faults.push("the mail has none of the parts that its header announces".into());
            return;
        };
        let mut inner = context.deeper();
        inner.boundaries = context.boundaries.iter().cloned().chain([dashed_boundary]).collect();
        if mime_type == "multipart/digest" {
            inner.default_type = "message/rfc822";
        }
        for part in parts {
            self.add(bytes, part, &inner);
        }
    }

    /// Adds `part`, which has its outer layers, with the layers that its `mime_type` and `charset`
    /// call for.
    fn add_content(
        &mut self,
        bytes: &[u8],
        mut part: TextPart,
        mime_type: &str,
        charset: &str,
        context: &PartContext,
    ) -> Result<(), String> {
        let content = part.read(bytes);
        if mime_type.starts_with("message/") {
            let inner =
                PartContext { depth: context.depth + 1, ..PartContext::of_mail(&content, false) };
            let mut forwarded = Self::default();
            forwarded.add(&content, 0..content.len(), &inner);
            self.faults.append(&mut forwarded.faults);
            part.layers.push(Layer::Forwarded(forwarded.readable));
        } else {
            part.layers.extend(Charset::of(charset, &content)?.map(Layer::Charset));
            let is_html = mime_type == "text/html" && !has_shifted_tags(&content);
            part.layers.push(if is_html { Layer::Html } else { Layer::Prose });
        }
        self.readable.extend((!part.bytes.is_empty()).then_some(part));
        Ok(())
    }
}
