//! A fast way to the plaintexts of a batch's usual messages: those with no quoting, under a Caesar
//! key over the first alphabet. A group of messages is decoded in one call of the kernel.

use super::report::Report;
use crate::base::{Buffer, Quoting};
use crate::recipe::{Caesar, Key};
use crate::solve::verdict::Verdict;

/// The messages in a group are few enough that their text stays in the L1 cache.
const GROUP_LEN: usize = 64;

/// Hands out the plaintexts of one batch, in order.
pub struct Plaintexts<'a> {
    /// The cipher of the usual keys. It is `None` if a shift could change a message's length, or if
    /// more than a shift happens to the messages.
    caesar: Option<&'a Caesar>,
    /// The plaintexts of the current group, end to end.
    texts: Buffer,
    /// Where the next message's plaintext starts in `texts`.
    start: usize,
}

/// The shift of `verdict`, if the verdict applies a Caesar key over the first alphabet.
fn usual_shift(verdict: Verdict) -> Option<u8> {
    verdict.applied().filter(|key| Key::is_usual(*key)).map(|key| key.shift)
}

impl<'a> Plaintexts<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let Report { batch, config, .. } = report;
        let caesar = batch.writer.usual_cipher(batch.bytes, batch.found.lacks_escapes);
        let caesar = caesar.filter(|caesar| !config.lists_spans() && caesar.alphabet().is_ascii());
        Self { caesar, texts: Buffer::default(), start: 0 }
    }

    /// The plaintext of message `index` with padding after it, and its length without the padding.
    /// Returns `None` unless the message is a usual one. Every message must be asked for, in order.
    #[inline(always)]
    pub fn next(&mut self, report: &Report, index: usize) -> Option<(&[u8], usize)> {
        let caesar = self.caesar?;
        let message = report.batch.messages[index];
        if index.is_multiple_of(GROUP_LEN) {
            self.decode_group(caesar, report, index);
        }
        let start = self.start;
        self.start += message.len();
        (usual_shift(report.verdicts[index]).is_some() & (message.quoting == Quoting::None))
            .then(|| (&self.texts.padded()[start..], message.len()))
    }

    /// Fills `texts` with the group that starts at message `first`. A message that is not usual
    /// goes in too, so that every message's offset follows from the lengths alone.
    fn decode_group(&mut self, caesar: &Caesar, report: &Report, first: usize) {
        let Report { batch, verdicts, .. } = report;
        let group = batch.messages[first..].iter().zip(&verdicts[first..]).take(GROUP_LEN);
        let total = group.clone().map(|(message, _)| message.len()).sum();
        let pieces =
            group.map(|(message, &verdict)| (message.range(), usual_shift(verdict).unwrap_or(0)));
        self.texts.truncate(0);
        self.start = 0;
        caesar.apply_each::<false>(batch.bytes, pieces, total, &mut self.texts);
    }
}
