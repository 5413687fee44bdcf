//! Text in a charset other than UTF-8. Each character outside ASCII is an escape, so that one which
//! does not change keeps its bytes, whether or not the charset's encoder could write them.

use encoding_rs::{Encoding, UTF_8};

use crate::base::Buffer;
use crate::base::text::encoding_for_label;
use crate::format::change::{Change, Resize};
use crate::format::splice::{self, Segment, SpliceError, Syntax};

#[derive(Clone, Copy)]
pub struct Charset(&'static Encoding);

impl Charset {
    /// The charset that `label` names, or `None` if the bytes of `body` can be taken as they are.
    ///
    /// # Errors
    /// If nothing says which bytes of `body` are letters.
    pub fn of(label: &str, body: &[u8]) -> Result<Option<Self>, String> {
        let lowercase = label.to_ascii_lowercase();
        // These charsets write other scripts with the letters of ASCII.
        let hides_in_ascii =
            ["utf-7", "utf7", "hz", "2022"].iter().any(|name| lowercase.contains(name));
        match encoding_for_label(label) {
            _ if lowercase == "us-ascii" => Ok(None),
            Some(encoding) if encoding == UTF_8 => Ok(None),
            Some(encoding) if encoding.output_encoding() == encoding => Ok(Some(Self(encoding))),
            Some(encoding) => Err(format!("its charset, {}, cannot be written", encoding.name())),
            None if body.is_ascii() && !hides_in_ascii => Ok(None),
            None => Err(format!("its charset, '{label}', is unknown")),
        }
    }

    /// Whether the marks of ASCII, such as `<`, always stand for themselves.
    pub fn keeps_ascii_marks(self) -> bool {
        self.0.is_ascii_compatible()
    }

    /// Appends `source` with `change` made to its text. `resized` is told of each stretch of the
    /// source whose bytes have not kept their places.
    pub fn write(
        self,
        source: &[u8],
        change: Change,
        out: &mut Buffer,
        resized: impl FnMut(Resize),
    ) -> Result<(), SpliceError> {
        let start = out.len();
        splice::write(&self, source, change, out, resized)?;
        // In a charset that switches between scripts, a new character can spoil the next.
        if splice::reads_as(&self, &out[start..], change.new) {
            Ok(())
        } else {
            Err(self.cannot_hold())
        }
    }

    /// The fault for a new text that this charset cannot write.
    fn cannot_hold(self) -> SpliceError {
        SpliceError::Unwritable(
            format!("the charset, {}, cannot hold the new text", self.0.name()).into(),
        )
    }
}

impl Syntax for Charset {
    fn segments(&self, source: &[u8], mut each: impl FnMut(Segment)) {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        // The bytes from `start` to `at` have gone into the decoder, and have given no text yet.
        let mut start = 0;
        let mut at = 0;
        while at < source.len() {
            if start == at && self.0.is_ascii_compatible() && source[at].is_ascii() {
                at += Encoding::ascii_valid_up_to(&source[at..]);
                each(Segment::Literal(&source[start..at]));
                start = at;
                continue;
            }
            let mut scratch = [0; 32];
            let (_, _, len, _) =
                decoder.decode_to_utf8(&source[at..=at], &mut scratch, at + 1 == source.len());
            at += 1;
            match &scratch[..len] {
                [] => continue,
                // An ASCII byte stands for itself. Any bytes before it only switched the decoder to
                // ASCII.
                &[byte] if byte == source[at - 1] => {
                    each(Segment::hidden(&source[start..at - 1]));
                    each(Segment::Literal(&source[at - 1..at]));
                }
                text => each(Segment::Escape { source: &source[start..at], text }),
            }
            start = at;
        }
        each(Segment::hidden(&source[start..]));
    }

    fn is_literal(&self, byte: u8) -> bool {
        byte.is_ascii()
    }

    fn escape(&self, text: &[u8], replaced: &[u8], out: &mut Buffer) -> Result<(), SpliceError> {
        let mut text = str::from_utf8(text).map_err(|_| self.cannot_hold())?;
        // A byte that the charset lacks reads as U+FFFD, along with the ASCII that follows it.
        if let Some(after) = text.strip_prefix(char::REPLACEMENT_CHARACTER)
            && let Some(kept) = replaced.len().checked_sub(after.len()).filter(|&kept| kept > 0)
        {
            out.push(&replaced[..kept]);
            text = after;
        }
        let (bytes, _, has_lost_any) = self.0.encode(text);
        out.push(&bytes);
        if has_lost_any { Err(self.cannot_hold()) } else { Ok(()) }
    }
}
