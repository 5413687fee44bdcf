//! The texts that are scored: messages without their quoting, and without the stretches that no key
//! may touch. Most batches can be scored where they stand. The texts of any other batch are copied
//! to a buffer.

use crate::base::{Buffer, Message, Quoting, limits::KEPT_BYTES, limits::MAX_RECORD};
use crate::config::Config;
use crate::format::{Found, Frame, MessageRef};
use crate::input::Chunk;
use crate::recipe::Plans;
use crate::selection::{Picks, Selection};
use crate::solve::Texts;

/// The matches of `--only` are kept for the writer only in a batch of up to this many bytes, since
/// each match takes 16 bytes.
const MOST_BYTES_WITH_PICKS: usize = 512 << 10;

/// A batch's texts, where they are not simply its messages.
#[derive(Default)]
pub struct ScoredTexts {
    /// A copy of the texts. If this is absent or empty, the texts lie in the chunk.
    bytes: Option<Buffer>,
    /// Where each text lies. If this is empty, the texts are the messages that the format found.
    messages: Vec<Message>,
    /// Whether the bytes that the texts lie in are all ASCII.
    is_ascii: bool,
    /// The offsets in `bytes` where two matches of `--only` meet within one text.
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
    /// Which stretches of a message are scored. Each thread has its own copy, which makes a
    /// pattern's search faster.
    selection: Selection,
    /// Whether the alphabets have only letters, so that no key changes a quoting mark.
    has_only_letters: bool,
    /// Whether offsets in a text matter, and not only the text's letters.
    is_exact: bool,
    /// Working memory for one message without its quoting.
    unquoted: Buffer,
}

impl TextReader {
    pub fn new(config: &Config) -> Self {
        Self {
            // Under a cipher of bytes, a terminal's escape byte is a symbol like any other.
            selection: if config.is_beyond_caesar {
                config.selection.shifting_escapes()
            } else {
                config.selection.clone()
            },
            has_only_letters: config.has_only_letters(),
            is_exact: config.needs_whole_messages().is_some(),
            unquoted: Buffer::default(),
        }
    }

    /// Whether a message with this `quoting` can be scored where it stands. Quoting marks that no
    /// key changes can stay, unless offsets matter.
    fn reads_in_place(&self, quoting: Quoting) -> bool {
        match quoting {
            Quoting::None => true,
            Quoting::Marks | Quoting::Guarded => self.has_only_letters && !self.is_exact,
            Quoting::Letters | Quoting::Null => false,
        }
    }

    /// Puts the texts of a batch into `scored`, and any matches of `--only` into `picks`. A text is
    /// at most the first [`MAX_RECORD`] bytes of its message.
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
        let heaviest = if may_be_quoted { quotings.max() } else { None };
        if !is_covered || heaviest.is_some_and(|quoting| !self.reads_in_place(quoting)) {
            return self.copy_texts(chunk, found, is_covered, picks, scored);
        }
        if bytes.len() > MAX_RECORD {
            let cut = |message: &Message| Message {
                end: message.end.min(message.start + MAX_RECORD as u32),
                ..*message
            };
            scored.messages.extend(found.messages.iter().map(cut));
        }
        scored.is_ascii = found.is_ascii.unwrap_or_else(|| bytes.is_ascii());
    }

    /// Copies the texts of a batch into the buffer of `scored`, each with a line end after it.
    /// `is_covered` says that the selection is known to take all of every message.
    #[inline]
    fn copy_texts(
        &mut self,
        chunk: &Chunk,
        found: &Found,
        is_covered: bool,
        picks: &mut Picks,
        scored: &mut ScoredTexts,
    ) {
        let format = chunk.format();
        let bytes = &chunk[..];
        let copy = scored.bytes.get_or_insert_default();
        picks.clear();
        for (index, message) in found.messages.iter().enumerate() {
            let start = copy.len();
            if self.reads_in_place(message.quoting)
                && (is_covered || self.selection.covers(&bytes[message.range()], false))
            {
                copy.push_from(bytes, message.range());
            } else {
                let text = format.text(MessageRef { bytes, found, index }, &mut self.unquoted);
                if bytes.len() <= MOST_BYTES_WITH_PICKS {
                    self.selection.pick(text, picks);
                }
                self.selection.append_shifted(text, picks.of(index), copy, &mut scored.joints);
            }
            copy.truncate(start + MAX_RECORD);
            // Cutting a huge text may have left joints beyond its end.
            while scored.joints.pop_if(|joint| *joint as usize >= copy.len()).is_some() {}
            scored.messages.push(Message::new(start..copy.len(), 0));
            copy.push(b"\n");
        }
        scored.is_ascii = copy.is_ascii();
        self.unquoted.reset(KEPT_BYTES);
    }

    /// Corrects the spans of the messages that were scored with their quoting in place. The writer
    /// needs a span's offsets in the unquoted text.
    pub fn unquote_plans(&mut self, chunk: &Chunk, found: &Found, plans: &mut Plans) {
        let format = chunk.format();
        let bytes = &chunk[..];
        let is_content = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        for (index, plan) in plans.list.iter_mut().filter(|(_, plan)| !plan.is_whole()) {
            let place = MessageRef { bytes, found, index: *index as usize };
            let quoting = place.message().quoting;
            if quoting == Quoting::None
                || !self.reads_in_place(quoting)
                || !self.selection.covers(place.source(), false)
            {
                continue;
            }
            // Such quoting adds only marks, and a span starts and ends with a letter or a digit. So
            // the nth letter or digit of the source is the nth letter or digit of the text.
            let content_offsets =
                |text: &[u8]| Vec::from_iter((0..text.len()).filter(|&at| is_content(&text[at])));
            let quoted = content_offsets(place.source());
            let unquoted = content_offsets(format.text(place, &mut self.unquoted));
            let in_unquoted = |at: usize| {
                unquoted.get(quoted.partition_point(|&offset| offset < at)).copied().unwrap_or(0)
            };
            for span in &mut plan.spans {
                span.bytes = in_unquoted(span.bytes.start)..in_unquoted(span.bytes.end - 1) + 1;
            }
        }
    }
}
