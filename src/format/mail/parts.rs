//! Finding the text parts of a mail among its multiparts, attachments and forwarded mails.

use std::ops::Range;
use std::sync::Arc;

use mailparse::ParsedContentType;

use super::body::{Layer, Part};
use super::charset::Charset;
use super::headers::Headers;
use super::transfer::read_base64;
use crate::format::html::has_shifted_tags;
use crate::format::lines::lines_from;
use crate::format::splice::Wrapped;

/// The most multiparts and forwarded mails that a text is looked for in, one inside the other.
const DEEPEST: usize = 20;

/// The types of part that hold prose. Other types of text, such as calendars, have a syntax.
const PROSE: [&str; 4] = ["text/plain", "text/html", "text/markdown", "text/x-markdown"];

/// What lies around a part.
#[derive(Clone)]
pub struct Enclosure {
    depth: usize,
    boundaries: Arc<[Vec<u8>]>,
    is_in_mailbox: bool,
    line_end: &'static [u8],
    /// The type of a part that names none.
    default_type: &'static str,
}

impl Enclosure {
    /// What lies around the whole of `mail`.
    pub fn of_mail(mail: &[u8], is_in_mailbox: bool) -> Self {
        let first_end = memchr::memchr(b'\n', mail);
        let has_returns = first_end.is_some_and(|at| mail[..at].ends_with(b"\r"));
        let line_end: &[u8] = if has_returns { b"\r\n" } else { b"\n" };
        Self {
            depth: 0,
            boundaries: Arc::default(),
            is_in_mailbox,
            line_end,
            default_type: PROSE[0],
        }
    }

    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, default_type: PROSE[0], ..self.clone() }
    }
}

/// The text parts of one mail, and why any others cannot be read.
#[derive(Default)]
pub struct Parts {
    pub readable: Vec<Part>,
    pub faults: Vec<String>,
}

/// `end`, less the line end that `bytes` have before it, if that is not before `start`.
fn before_line_end(bytes: &[u8], start: usize, end: usize) -> usize {
    match bytes[start..end] {
        [.., b'\r', b'\n'] => end - 2,
        [.., b'\n' | b'\r'] => end - 1,
        _ => end,
    }
}

/// The parts of a multipart `body`, each with the line end before the next `boundary`.
fn subparts(bytes: &[u8], body: Range<usize>, boundary: &[u8]) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = None;
    for line in lines_from(&bytes[..body.end], body.start, true) {
        let rest = bytes[line.text.clone()].strip_prefix(boundary).map(<[u8]>::trim_ascii_end);
        if let Some(rest @ (b"" | b"--")) = rest {
            parts.extend(start.replace(line.next).map(|start| start..line.text.start));
            if rest == b"--" {
                return parts;
            }
        }
    }
    parts.extend(start.map(|start| start..body.end));
    parts
}

/// Whether a part is a file, whether it is attached or shown inline.
fn is_file(headers: &Headers, content_type: Option<&ParsedContentType>) -> bool {
    let disposition = headers.structured("Content-Disposition");
    disposition
        .is_some_and(|own| own.mimetype == "attachment" || own.params.contains_key("filename"))
        || content_type.is_some_and(|own| own.params.contains_key("name"))
}

/// The layer of a part's transfer encoding, if it has one.
fn transfer_layer(headers: &Headers, body: &[u8]) -> Result<Option<Layer>, String> {
    let name = headers.structured("Content-Transfer-Encoding").map(|own| own.mimetype);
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
    pub fn add(&mut self, bytes: &[u8], range: Range<usize>, enclosure: &Enclosure) {
        let headers = Headers::read(&bytes[range.clone()]);
        let body = range.start + headers.end..range.end;
        let content_type = headers.structured("Content-Type");
        // The standard takes a type that is not well formed, such as `text`, for the default.
        let named = content_type.as_ref().map(|own| own.mimetype.as_str());
        let kind = named.filter(|kind| kind.contains('/')).unwrap_or(enclosure.default_type);
        let parameter = |name: &str| content_type.as_ref().and_then(|own| own.params.get(name));
        let is_forwarded = ["message/rfc822", "message/global", "message/news"].contains(&kind);
        if enclosure.depth > DEEPEST {
            self.faults.push(format!("the mail's parts are nested more than {DEEPEST} deep"));
        } else if kind.starts_with("multipart/") {
            let boundary = format!("--{}", parameter("boundary").map_or("", |own| own.trim_end()));
            let mut inner = enclosure.deeper();
            inner.boundaries =
                enclosure.boundaries.iter().cloned().chain([boundary.clone().into()]).collect();
            inner.default_type =
                if kind == "multipart/digest" { "message/rfc822" } else { PROSE[0] };
            let parts = subparts(bytes, body, boundary.as_bytes());
            if parts.is_empty() || boundary == "--" {
                return self
                    .faults
                    .push("the mail has none of the parts that its header announces".into());
            }
            parts.into_iter().for_each(|part| self.add(bytes, part, &inner));
        } else if is_forwarded
            || (PROSE.contains(&kind) && !is_file(&headers, content_type.as_ref()))
        {
            let charset = parameter("charset").map_or("us-ascii", |label| label.trim());
            let outcome = match transfer_layer(&headers, &bytes[body.clone()]) {
                Ok(None) if is_forwarded => return self.add(bytes, body, &enclosure.deeper()),
                Ok(transfer) => {
                    // The last line end belongs to the boundary or the mailbox that follows.
                    let end = before_line_end(bytes, body.start, body.end);
                    let part = Part {
                        bytes: range.start..end,
                        body: body.start,
                        layers: enclosure
                            .is_in_mailbox
                            .then_some(Layer::FromLines)
                            .into_iter()
                            .chain(transfer)
                            .collect(),
                        boundaries: enclosure.boundaries.clone(),
                        line_end: enclosure.line_end,
                    };
                    self.add_content(bytes, part, kind, charset, enclosure)
                }
                Err(cause) => Err(cause),
            };
            self.faults.extend(
                outcome.err().map(|cause| format!("a part of the mail cannot be read: {cause}")),
            );
        }
    }

    /// Adds `part`, which has its outer layers, with the layers that its `kind` and `charset` call for.
    fn add_content(
        &mut self,
        bytes: &[u8],
        mut part: Part,
        kind: &str,
        charset: &str,
        enclosure: &Enclosure,
    ) -> Result<(), String> {
        let content = part.read(bytes);
        if kind.starts_with("message/") {
            let inner =
                Enclosure { depth: enclosure.depth + 1, ..Enclosure::of_mail(&content, false) };
            let mut forwarded = Self::default();
            forwarded.add(&content, 0..content.len(), &inner);
            self.faults.append(&mut forwarded.faults);
            part.layers.push(Layer::Forwarded(forwarded.readable));
        } else {
            part.layers.extend(Charset::of(charset, &content)?.map(Layer::Charset));
            let is_html = kind == "text/html" && !has_shifted_tags(&content);
            part.layers.push(if is_html { Layer::Html } else { Layer::Prose });
        }
        self.readable.extend((!part.bytes.is_empty()).then_some(part));
        Ok(())
    }
}
