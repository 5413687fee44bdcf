//! Mail and news: a message, or a mailbox of them. Each text part is a message of ours.

use std::sync::Arc;

use mailparse::body::Body;
use mailparse::{DispositionType, MailHeaderMap, ParsedMail, addrparse_header, parse_mail};

use super::found::Found;
use super::lines::{count_line_ends, line_at};
use super::mime;
use crate::base::{Message, Note, Quoting, Severity};

/// The most multiparts and forwarded mails that a text is looked for in, one inside the other.
const DEEPEST: usize = 20;

/// How an input of mail is read.
#[derive(Clone, Debug)]
pub struct Mail {
    /// Whether it opens with a `From ` line, and so may hold many.
    pub is_mailbox: bool,
    /// The header that names the sender.
    pub sender: Option<Arc<str>>,
}

/// The text parts of `mail`, but for attachments.
fn text_parts<'a>(
    mail: &ParsedMail<'a>,
    depth: usize,
    parts: &mut Vec<&'a [u8]>,
) -> Result<(), String> {
    let (kind, raw) = (mail.ctype.mimetype.as_str(), mail.raw_bytes);
    if depth > DEEPEST {
        return Err(format!("the mail's parts are nested more than {DEEPEST} deep"));
    } else if mail.get_content_disposition().disposition == DispositionType::Attachment {
    } else if kind.starts_with("multipart/") && mail.subparts.is_empty() {
        return Err("the mail has none of the parts that its header announces".into());
    } else if kind.starts_with("text/") {
        mime::fault(mail)
            .map_or(Ok(()), |cause| Err(format!("a part of the mail cannot be read: {cause}")))?;
        parts.push(raw);
    } else if let ("message/rfc822", Body::SevenBit(body) | Body::EightBit(body)) =
        (kind, mail.get_body_encoded())
    {
        let inner = parse_mail(&raw[raw.len() - body.get_raw().len()..])
            .map_err(|error| error.to_string())?;
        text_parts(&inner, depth + 1, parts)?;
    }
    mail.subparts.iter().try_for_each(|part| text_parts(part, depth + 1, parts))
}

impl Mail {
    /// The start of the first mail after `from`: a `From ` line after an empty one.
    pub fn boundary(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let rest = bytes.get(from..).filter(|_| self.is_mailbox)?;
        let mut ends = memchr::memmem::find_iter(rest, b"\nFrom ").map(|at| from + at);
        ends.find(|&at| matches!(bytes[..at], [.., b'\n'] | [.., b'\n', b'\r'])).map(|at| at + 1)
    }

    /// A sender is known by the address alone, if the header has one.
    fn sender(&self, mail: &ParsedMail) -> Option<String> {
        let name = self.sender.as_deref()?;
        let header = mail.headers.get_first_header(name.trim().trim_end_matches(['?', ':']))?;
        let address = addrparse_header(header).ok().and_then(|list| list.extract_single_info());
        Some(address.map_or_else(|| header.get_value(), |own| own.addr.to_lowercase()))
    }

    /// The text parts of the mail `raw`, and its sender.
    fn read<'a>(&self, raw: &'a [u8]) -> Result<(Vec<&'a [u8]>, String), String> {
        let name = raw.split(|&byte| byte == b':').next().filter(|name| name.len() < raw.len());
        if !name.is_some_and(|name| !name.is_empty() && name.iter().all(u8::is_ascii_graphic)) {
            return Err("this is no mail, since it opens with no header".into());
        }
        let mut header =
            raw.split(|&byte| byte == b'\n').take_while(|line| !matches!(line, [] | [b'\r']));
        if header.any(|line| line.trim_ascii().is_empty() || line.trim_ascii_end().contains(&b'\r'))
        {
            return Err(
                "the mail's header has a line that is only blanks, or that ends in CR alone".into(),
            );
        }
        let (mail, mut parts) =
            (parse_mail(raw).map_err(|error| format!("bad mail: {error}"))?, Vec::new());
        text_parts(&mail, 0, &mut parts)?;
        Ok((parts, self.sender(&mail).unwrap_or_default()))
    }

    pub fn split(&self, bytes: &[u8], found: &mut Found) {
        let (mut start, mut line, mut counted) = (0, 0, 0);
        let mut line_of = |part: &[u8]| {
            let at = part.as_ptr().addr() - bytes.as_ptr().addr();
            line += count_line_ends(&bytes[std::mem::replace(&mut counted, at)..at]);
            (at, line)
        };
        let quoting = if self.is_mailbox { Quoting::Mailbox } else { Quoting::Mail };
        while start < bytes.len() {
            let end = self.boundary(bytes, start).unwrap_or(bytes.len());
            let mut raw = &bytes[std::mem::replace(&mut start, end)..end];
            raw = &raw[raw.len() - raw.trim_ascii_start().len()..];
            if self.is_mailbox {
                raw = &raw[line_at(raw, 0, true).map_or(0, |envelope| envelope.next)..];
                // The empty line before the next belongs to the mailbox.
                let gap = [&b"\n\r\n"[..], b"\n\n"].into_iter().find(|gap| raw.ends_with(gap));
                raw = &raw[..raw.len() - gap.map_or(0, |gap| gap.len() - 1)];
            }
            match self.read(raw) {
                Err(_) if raw.is_empty() => {}
                Err(cause) => found.notes.push(Note::at(Severity::Broken, line_of(raw).1, cause)),
                Ok((parts, sender)) => {
                    for part in parts.into_iter().filter(|part| !part.is_empty()) {
                        let (at, line) = line_of(part);
                        found
                            .messages
                            .push(Message { quoting, ..Message::new(at..at + part.len(), line) });
                    }
                    if self.sender.is_some() {
                        found.groups.name_up_to(found.messages.len(), sender.as_bytes());
                    }
                }
            }
        }
        found.line_ends = line_of(&bytes[bytes.len()..]).1;
    }
}
