//! The texts that are scored: messages without their quoting, and without what no key may touch.

use crate::base::{Buffer, Message, Quoting, limits::KEPT_BYTES, limits::MAX_RECORD};
use crate::config::Config;
use crate::format::{Found, Frame, Place};
use crate::input::Chunk;
use crate::recipe::Plans;
use crate::selection::{Picks, Selection};
use crate::solve::Texts;

/// In a batch of up to this many bytes the picks are kept. Each takes 16 bytes.
const MOST_PICKED: usize = 512 << 10;

/// A batch's texts, where they are not simply its messages.
#[derive(Default)]
pub struct ScoredTexts {
    bytes: Option<Buffer>,
    messages: Vec<Message>,
    is_ascii: bool,
    /// Where two matches of a pattern meet in `bytes`.
    joints: Vec<u32>,
}

impl ScoredTexts {
    /// The texts of the batch that has these `bytes`, and in which these messages were `found`.
    pub fn texts<'a>(&'a self, bytes: &'a [u8], found: &'a Found) -> Texts<'a> {
        let messages = if self.messages.is_empty() { &found.messages } else { &self.messages };
        let bytes = self.bytes.as_deref().filter(|copy| !copy.is_empty()).unwrap_or(bytes);
        Texts { bytes, messages, is_ascii: self.is_ascii, joints: &self.joints }
    }

    /// Forgets the texts, and gives back the memory that a huge message took.
    pub fn reset(&mut self) {
        self.bytes.iter_mut().for_each(|bytes| bytes.reset(KEPT_BYTES));
        self.messages.clear();
        self.joints.clear();
    }
}

/// Makes the texts of batches, on one thread.
pub struct TextReader {
    /// A pattern searches faster for the thread that has its own copy.
    selection: Selection,
    has_only_letters: bool,
    /// Whether places in a text matter, and not only its letters.
    is_exact: bool,
    unquoted: Buffer,
}

impl TextReader {
    pub fn new(config: &Config) -> Self {
        Self {
            // Under a cipher of bytes, an escape is a letter like any other.
            selection: if config.is_beyond_caesar {
                config.selection.blind()
            } else {
                config.selection.clone()
            },
            has_only_letters: config.has_only_letters(),
            is_exact: config.needs_whole_messages().is_some(),
            unquoted: Buffer::default(),
        }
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
    pub fn read(
        &mut self,
        chunk: &Chunk,
        found: &Found,
        picks: &mut Picks,
        scored: &mut ScoredTexts,
    ) {
        let format = chunk.format();
        let bytes = &chunk[..];
        scored.reset();
        let is_covered = self.selection.covers(bytes, found.lacks_escapes);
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
                && (is_covered || self.selection.covers(&bytes[message.range()], false))
            {
                copy.push_from(bytes, message.range());
            } else {
                let text = format.text(Place { bytes, found, index }, &mut self.unquoted);
                if bytes.len() <= MOST_PICKED {
                    self.selection.pick(text, picks);
                }
                self.selection.append_shifted(text, picks.of(index), copy, &mut scored.joints);
            }
            copy.truncate(start + MAX_RECORD);
            while scored.joints.pop_if(|joint| *joint as usize >= copy.len()).is_some() {}
            scored.messages.push(Message::new(start..copy.len(), 0));
            copy.push(b"\n");
        }
        scored.is_ascii = copy.is_ascii();
        self.unquoted.reset(KEPT_BYTES);
    }

    /// Moves the spans of the messages that were scored with their quoting to their places without it.
    pub fn unquote_plans(&mut self, chunk: &Chunk, found: &Found, plans: &mut Plans) {
        let format = chunk.format();
        let bytes = &chunk[..];
        let is_content = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        for (index, plan) in plans.list.iter_mut().filter(|entry| !entry.1.is_whole()) {
            let place = Place { bytes, found, index: *index as usize };
            let quoting = place.message().quoting;
            if quoting == Quoting::None
                || !self.reads_in_place(quoting)
                || !self.selection.covers(place.source(), false)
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
