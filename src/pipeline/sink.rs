//! Where a run's output goes, and what the run counts.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::flaws::Flaws;
use super::pieces::Searched;
use crate::base::Note;
use crate::input::Member;
use crate::options::Cipher;
use crate::output::survey::Survey;

/// Receives a run's output and notes, in order. Inputs are numbered as they were given.
///
/// An archive is delivered member by member, all under the archive's number. Each member starts
/// with [`Self::begin_member`] and ends with [`Self::finish`].
pub trait Sink: Send {
    /// Starts on a `member` of the archive that is this input.
    fn begin_member(&mut self, _input: usize, _member: &Arc<Member>) {}

    /// Takes the next bytes of an input's output.
    fn write(&mut self, input: usize, bytes: &[u8]) -> io::Result<()>;

    /// Takes the next bytes of an input's output, which are a decoded stretch to be shown in
    /// colour.
    fn write_highlighted(&mut self, input: usize, bytes: &[u8]) -> io::Result<()> {
        self.write(input, bytes)
    }

    /// Takes a note on an input.
    fn note(&mut self, input: usize, note: Note);

    /// Ends an input or a member, from which no more output or notes come.
    fn finish(&mut self, _input: usize) -> io::Result<()> {
        Ok(())
    }

    /// Passes on any output that the sink has held back. This is called after every batch.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps all output and all notes in memory.
impl Sink for (Vec<u8>, Vec<Note>) {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn note(&mut self, _: usize, note: Note) {
        self.1.push(note);
    }
}

/// What a run, or one batch of a run, has done.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// The number of messages.
    pub messages: u64,
    /// The bytes of text that were read, after any decompression.
    pub bytes: u64,
    /// The messages that were left as they came for lack of confidence.
    pub withheld: u64,
    /// What became of the messages that were searched for other ciphers.
    pub searched: Searched,
    /// The messages that have a sender.
    pub grouped: u64,
    /// How many messages had each shift. Messages that no key changes are not counted.
    pub keys: BTreeMap<u8, u64>,
    /// How many messages had each cipher, if ciphers are named.
    pub ciphers: BTreeMap<Cipher, u64>,
    /// What is in the inputs, if the job is a survey. The survey numbers the files in the order in
    /// which the sink finishes them, so each member of an archive has a number of its own.
    pub survey: Option<Box<Survey>>,
    /// What the sample of the inputs says is wrong with the run's options.
    pub flaws: Flaws,
    /// The time that threads spent at work under a lock, summed.
    pub locked: Duration,
}

impl Totals {
    /// Adds the counts of the next batch. `locked` is left alone, since it is measured for a whole
    /// pass.
    pub(super) fn add(&mut self, more: &Self) {
        self.messages += more.messages;
        self.bytes += more.bytes;
        self.withheld += more.withheld;
        self.grouped += more.grouped;
        self.searched.add(more.searched);
        if let Some(survey) = &more.survey {
            self.survey.get_or_insert_default().add(survey);
        }
        self.flaws.add(&more.flaws);
        for (&cipher, count) in &more.ciphers {
            *self.ciphers.entry(cipher).or_default() += count;
        }
        for (&shift, count) in &more.keys {
            *self.keys.entry(shift).or_default() += count;
        }
    }
}
