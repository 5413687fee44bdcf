//! The plaintexts of a batch's usual messages, made a group at a time in one call of the kernel.

use super::report::Report;
use crate::base::{Buffer, Quoting};
use crate::recipe::{Caesar, Key};
use crate::solve::verdict::Verdict;

/// Few enough messages that their text stays in the first cache.
const GROUP: usize = 64;

pub struct Plaintexts<'a> {
    /// `None` unless a shift keeps each message's length, and is all that happens to it.
    caesar: Option<&'a Caesar>,
    /// The group's messages, one after another, and where the next one starts.
    texts: Buffer,
    start: usize,
}

fn usual_shift(verdict: Verdict) -> Option<u8> {
    verdict.applied().filter(|key| Key::is_usual(*key)).map(|key| key.shift)
}

impl<'a> Plaintexts<'a> {
    pub fn new(Report { batch, config, .. }: &Report<'a>) -> Self {
        let caesar = batch.writer.usual(batch.bytes, batch.found.lacks_escapes);
        let caesar = caesar.filter(|caesar| !config.lists_spans() && caesar.alphabet().is_ascii());
        Self { caesar, texts: Buffer::default(), start: 0 }
    }

    /// The padded plaintext of message `index` and its length, if it is a usual one. Every message
    /// must be asked for, in order.
    #[inline(always)]
    pub fn next(&mut self, report: &Report, index: usize) -> Option<(&[u8], usize)> {
        let (caesar, message) = (self.caesar?, report.batch.messages[index]);
        if index.is_multiple_of(GROUP) {
            self.make(caesar, report, index);
        }
        let start = self.start;
        self.start += message.len();
        (usual_shift(report.verdicts[index]).is_some() & (message.quoting == Quoting::None))
            .then(|| (&self.texts.padded()[start..], message.len()))
    }

    fn make(&mut self, caesar: &Caesar, Report { batch, verdicts, .. }: &Report, first: usize) {
        let group = batch.messages[first..].iter().zip(&verdicts[first..]).take(GROUP);
        let total = group.clone().map(|(message, _)| message.len()).sum();
        let pieces =
            group.map(|(message, &verdict)| (message.range(), usual_shift(verdict).unwrap_or(0)));
        self.texts.truncate(0);
        self.start = 0;
        caesar.apply_each::<false>(batch.bytes, pieces, total, &mut self.texts);
    }
}
