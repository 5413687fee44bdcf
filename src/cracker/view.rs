//! The texts that are scored: messages without their quoting, and without what a lens leaves out.

use super::scheme::Scheme;
use crate::base::{Buffer, Message, Quoting, limits::KEPT_BYTES, limits::MAX_RECORD};
use crate::record::{Found, Lens, Picks, quoting};
use crate::solve::Texts;

/// In a batch of up to this many bytes the picks are kept. Each takes 16 bytes.
const MOST_PICKED: usize = 512 << 10;

/// A batch's texts, where they are not simply its messages.
#[derive(Default)]
pub struct Scored {
    bytes: Option<Buffer>,
    messages: Vec<Message>,
}

impl Scored {
    /// The texts of the batch that it was made of.
    pub fn texts<'a>(&'a self, bytes: &'a [u8], messages: &'a [Message]) -> Texts<'a> {
        let messages = if self.messages.is_empty() { messages } else { &self.messages };
        let bytes = self.bytes.as_deref().filter(|copy| !copy.is_empty()).unwrap_or(bytes);
        Texts { bytes, messages }
    }

    /// Forgets them, and gives back the memory that a huge message took.
    pub fn reset(&mut self) {
        self.bytes.iter_mut().for_each(|bytes| bytes.reset(KEPT_BYTES));
        self.messages.clear();
    }
}

pub struct View {
    /// A pattern searches faster for the thread that has its own copy.
    lens: Lens,
    has_only_letters: bool,
    /// Whether places in a text matter, and not only its letters.
    is_exact: bool,
    unquoted: Buffer,
    shifted: Buffer,
}

impl View {
    pub fn new(scheme: &Scheme) -> Self {
        let (unquoted, shifted) = Default::default();
        Self {
            // Under a cipher of bytes, an escape is a letter like any other.
            lens: if scheme.ciphers.is_wide { scheme.lens.blind() } else { scheme.lens.clone() },
            has_only_letters: scheme.has_only_letters(),
            is_exact: scheme.needs_whole_messages().is_some(),
            unquoted,
            shifted,
        }
    }

    /// Gives back the memory that a huge message took.
    pub fn shrink(&mut self) {
        [&mut self.unquoted, &mut self.shifted].into_iter().for_each(|room| room.reset(KEPT_BYTES));
    }

    /// The quoting that must come off. Marks that no key moves can stay, unless places matter.
    fn to_remove(&self, quoting: Quoting) -> Quoting {
        match quoting {
            _ if self.is_exact => quoting,
            Quoting::SimpleJson | Quoting::QuotedCell if !self.has_only_letters => quoting,
            Quoting::Json | Quoting::Mail | Quoting::Mailbox => quoting,
            _ => Quoting::None,
        }
    }

    /// Puts the texts of a batch into `scored`. A key comes from the first [`MAX_RECORD`] bytes at most.
    pub fn make(&mut self, bytes: &[u8], found: &Found, picks: &mut Picks, scored: &mut Scored) {
        scored.reset();
        let mut copy = scored.bytes.take().unwrap_or_default();
        let (messages, is_covered) =
            (&found.messages[..], self.lens.covers(bytes, found.lacks_escapes));
        // A splitter quotes all of its messages or none.
        let is_unquoted = |m: &Message| matches!(m.quoting, Quoting::None | Quoting::Returns);
        let is_bare = !self.is_exact && messages.first().is_none_or(is_unquoted);
        let is_quoted = |message: &Message| self.to_remove(message.quoting) != Quoting::None;
        let are_in_place = is_covered && (is_bare || !messages.iter().any(is_quoted));
        if are_in_place && bytes.len() <= MAX_RECORD {
            return;
        }
        scored.messages.extend(
            messages.iter().map(|m| Message { end: m.end.min(m.start + MAX_RECORD as u32), ..*m }),
        );
        if are_in_place {
            return;
        }
        // No text but that of a mail is longer than it was written, so each can take its place in a
        // copy of the batch. Those of mails go end to end.
        let is_mail = messages
            .first()
            .is_some_and(|first| matches!(first.quoting, Quoting::Mail | Quoting::Mailbox));
        copy.push(if is_mail { b"\n" } else { bytes });
        picks.clear();
        for (index, written) in messages.iter().enumerate() {
            let (message, quoting) = (scored.messages[index], self.to_remove(written.quoting));
            if quoting == Quoting::None && is_covered {
                continue;
            }
            let text = quoting::unquote(&bytes[message.range()], quoting, &mut self.unquoted);
            if bytes.len() <= MOST_PICKED {
                self.lens.pick(text, picks);
            }
            self.shifted.truncate(0);
            self.lens.append_shifted(text, picks.of(index), &mut self.shifted);
            if is_mail {
                self.shifted.truncate(MAX_RECORD);
                scored.messages[index] =
                    Message::new(copy.len()..copy.len() + self.shifted.len(), 0);
                copy.push(&self.shifted);
                copy.push(b"\n");
                continue;
            }
            scored.messages[index].end = message.start + self.shifted.len() as u32;
            copy[scored.messages[index].range()].copy_from_slice(&self.shifted);
        }
        scored.bytes = Some(copy);
    }
}
