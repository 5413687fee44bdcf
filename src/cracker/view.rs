//! The texts that are scored: messages without their quoting, and without what a lens leaves out.

use super::scheme::Scheme;
use crate::base::{Buffer, Message, Quoting, limits::KEPT_BYTES, limits::MAX_RECORD};
use crate::cipher::Plans;
use crate::format::{Format, Found, Frame, Lens, Picks, Place};
use crate::solve::Texts;

/// In a batch of up to this many bytes the picks are kept. Each takes 16 bytes.
const MOST_PICKED: usize = 512 << 10;

/// A batch's texts, where they are not simply its messages.
#[derive(Default)]
pub struct Scored {
    bytes: Option<Buffer>,
    messages: Vec<Message>,
    is_ascii: bool,
}

impl Scored {
    /// The texts of the batch that it was made of.
    pub fn texts<'a>(&'a self, bytes: &'a [u8], found: &'a Found) -> Texts<'a> {
        let messages = if self.messages.is_empty() { &found.messages } else { &self.messages };
        let bytes = self.bytes.as_deref().filter(|copy| !copy.is_empty()).unwrap_or(bytes);
        Texts { bytes, messages, is_ascii: self.is_ascii }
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
}

impl View {
    pub fn new(scheme: &Scheme) -> Self {
        Self {
            // Under a cipher of bytes, an escape is a letter like any other.
            lens: if scheme.ciphers.is_wide { scheme.lens.blind() } else { scheme.lens.clone() },
            has_only_letters: scheme.has_only_letters(),
            is_exact: scheme.needs_whole_messages().is_some(),
            unquoted: Buffer::default(),
        }
    }

    /// Gives back the memory that a huge message took.
    pub fn shrink(&mut self) {
        self.unquoted.reset(KEPT_BYTES);
    }

    /// Whether a message with this `quoting` can be scored where it stands. Marks that no key moves
    /// can stay, unless places matter.
    fn reads_in_place(&self, quoting: Quoting) -> bool {
        match quoting {
            Quoting::None => true,
            Quoting::Marks | Quoting::Guarded => self.has_only_letters && !self.is_exact,
            Quoting::Letters => false,
        }
    }

    /// Puts the texts of a batch into `scored`. A key comes from the first [`MAX_RECORD`] bytes at most.
    pub fn make(
        &mut self,
        format: &dyn Format,
        bytes: &[u8],
        found: &Found,
        picks: &mut Picks,
        scored: &mut Scored,
    ) {
        scored.reset();
        let is_covered = self.lens.covers(bytes, found.lacks_escapes);
        let may_be_quoted = format.frame() != Frame::LineEnds;
        let quotings = found.messages.iter().map(|message| message.quoting);
        let most = if may_be_quoted { quotings.max() } else { None };
        if is_covered && most.is_none_or(|most| self.reads_in_place(most)) {
            if bytes.len() > MAX_RECORD {
                let cut =
                    |m: &Message| Message { end: m.end.min(m.start + MAX_RECORD as u32), ..*m };
                scored.messages.extend(found.messages.iter().map(cut));
            }
            return scored.is_ascii = found.is_ascii.unwrap_or_else(|| bytes.is_ascii());
        }
        // The texts go into a buffer of their own, each with a line end after it.
        let copy = scored.bytes.get_or_insert_default();
        picks.clear();
        for (index, message) in found.messages.iter().enumerate() {
            let start = copy.len();
            if self.reads_in_place(message.quoting)
                && (is_covered || self.lens.covers(&bytes[message.range()], false))
            {
                copy.push_from(bytes, message.range());
            } else {
                let text = format.text(Place { bytes, found, index }, &mut self.unquoted);
                if bytes.len() <= MOST_PICKED {
                    self.lens.pick(text, picks);
                }
                self.lens.append_shifted(text, picks.of(index), copy);
            }
            copy.truncate(start + MAX_RECORD);
            scored.messages.push(Message::new(start..copy.len(), 0));
            copy.push(b"\n");
        }
        scored.is_ascii = copy.is_ascii();
    }

    /// Moves the spans of the messages that were scored with their quoting to their places without it.
    pub fn unquote_plans(
        &mut self,
        format: &dyn Format,
        bytes: &[u8],
        found: &Found,
        plans: &mut Plans,
    ) {
        let is_content = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        for (index, plan) in plans.list.iter_mut().filter(|entry| !entry.1.is_whole()) {
            let place = Place { bytes, found, index: *index as usize };
            let quoting = place.message().quoting;
            if quoting == Quoting::None
                || !self.reads_in_place(quoting)
                || !self.lens.covers(place.source(), false)
            {
                continue;
            }
            // Such quoting adds only marks, and a span starts and ends with a letter or a digit.
            let contents =
                |text: &[u8]| Vec::from_iter((0..text.len()).filter(|&at| is_content(&text[at])));
            let quoted = contents(place.source());
            let unquoted = contents(format.text(place, &mut self.unquoted));
            let moved = |at: usize| {
                unquoted.get(quoted.partition_point(|&own| own < at)).copied().unwrap_or(0)
            };
            for span in &mut plan.spans {
                span.bytes = moved(span.bytes.start)..moved(span.bytes.end - 1) + 1;
            }
        }
    }
}
