//! The format of one mail, or of a mailbox in which a `From ` line after an empty line opens each
//! mail. Such a line is the mail's *envelope*.

use std::ops::Range;

use super::headers::{Headers, field_name};
use super::parts::{PartContext, Parts};
use crate::base::{Buffer, Message, Note, Quoting, Severity};
use crate::format::change::Change;
use crate::format::contract::{Ending, Format, MessageRef, Overlong, Sight};
use crate::format::found::Found;
use crate::format::layout::Layout;
use crate::format::lines::{LineCounter, after_line};
use crate::format::splice::SpliceError;

pub struct Mailbox {
    /// Whether the input opens with a `From ` line, and so may hold many mails.
    has_envelopes: bool,
    /// The header field that names the sender, if senders were asked for.
    sender: Option<String>,
}

impl Mailbox {
    /// The format of an input that opens with `head`, or `None` to see more of the input.
    pub fn open(layout: &Layout, head: &[u8], sight: Sight) -> Option<Self> {
        let head = head.trim_ascii_start();
        let first_line = &head[..after_line(head, 0)];
        let has_envelopes = first_line.starts_with(b"From ") && field_name(first_line).is_none();
        let can_tell = !head.is_empty() || matches!(sight, Sight::All | Sight::Most);
        can_tell.then(|| Self { has_envelopes, sender: layout.key_by.map(str::to_owned) })
    }

    /// The start of the first mail after `from`.
    fn next_mail(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let rest = bytes.get(from..).filter(|_| self.has_envelopes)?;
        let mut ends = memchr::memmem::find_iter(rest, b"\nFrom ").map(|at| from + at);
        ends.find(|&at| matches!(bytes[..at], [.., b'\n'] | [.., b'\n', b'\r'])).map(|at| at + 1)
    }

    /// The mail that lies at `range` of `bytes`, without its envelope and without the empty line
    /// that parts it from the next mail.
    fn mail_within(&self, bytes: &[u8], range: Range<usize>) -> Range<usize> {
        let start = range.end - bytes[range.clone()].trim_ascii_start().len();
        if !self.has_envelopes {
            return start..range.end;
        }
        let start = after_line(&bytes[..range.end], start);
        let empty_line = match bytes[start..range.end] {
            [.., b'\n', b'\r', b'\n'] => 2,
            [.., b'\n', b'\n'] => 1,
            _ => 0,
        };
        start..range.end - empty_line
    }

    /// Adds a message for each text part of `mail`, and a note for each part that cannot be read.
    fn add_mail(
        &self,
        bytes: &[u8],
        mail: Range<usize>,
        lines: &mut LineCounter,
        found: &mut Found,
    ) {
        let line = lines.before(mail.start);
        let headers = Headers::read(&bytes[mail.clone()]);
        if headers.names().next().is_none() {
            let cause = "this is no mail, since it opens with no header";
            return found.notes.push(Note::at(Severity::Broken, line, cause));
        }
        let mut parts = Parts::default();
        parts.add(bytes, mail.clone(), &PartContext::of_mail(&bytes[mail], self.has_envelopes));
        parts.faults.dedup();
        for cause in parts.faults {
            found.notes.push(Note::at(Severity::Broken, line, cause));
        }
        for part in parts.readable {
            let message = Message::new(part.bytes.clone(), lines.before(part.bytes.start));
            found.messages.push(Message { quoting: Quoting::Letters, ..message });
            found.parts.push(Box::new(part));
        }
        if let Some(field) = &self.sender {
            let name = headers.sender(field).unwrap_or_default();
            found.senders.name_up_to(found.messages.len(), name.as_bytes());
        }
    }
}

impl Format for Mailbox {
    fn boundary(&self, bytes: &[u8], from: usize, _: Sight) -> Option<usize> {
        self.next_mail(bytes, from)
    }

    fn overlong(&self, _: &[u8]) -> Overlong {
        Overlong::Refused("the mail is longer than 16 MiB")
    }

    fn ending(&self, bytes: &[u8], _: bool) -> Option<Ending> {
        self.next_mail(bytes, 0).map(|next| Ending::at(next..next))
    }

    fn split(&self, bytes: &[u8], found: &mut Found) {
        let mut lines = LineCounter::new(bytes);
        let mut start = 0;
        while start < bytes.len() {
            let end = self.next_mail(bytes, start).unwrap_or(bytes.len());
            let mail = self.mail_within(bytes, start..end);
            if !mail.is_empty() {
                self.add_mail(bytes, mail, &mut lines, found);
            }
            start = end;
        }
        found.line_ends = lines.before(bytes.len());
        found.record_each(|end| end);
    }

    fn read(&self, place: MessageRef, text: &mut Buffer) {
        text.push(&place.found.parts[place.index].read(place.bytes));
    }

    fn splice(
        &self,
        place: MessageRef,
        change: Change,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        place.found.parts[place.index].splice(place.bytes, change, out)
    }

    fn lists_texts(&self, _: bool) -> bool {
        true
    }

    fn has_syntax(&self) -> bool {
        true
    }
}
