//! The counts behind `decaesar survey`: what is in a corpus. Each batch gets a [`Survey`] of its
//! own, and these are merged in order. Only the first runs of keys and a few samples are kept, so
//! memory does not grow with the number of messages.

use std::collections::BTreeMap;

use super::class::Class;
use super::message::Scratch;
use super::report::Report;
use super::tallies::{FileCounts, FileList, KeyMap, SenderKey, SenderList, add_each};
use crate::base::{Buffer, text::safe_cut};
use crate::format::count_line_ends;
use crate::options::Cipher;
use crate::recipe::Recipe;
use crate::solve::verdict::Standing;

/// The most runs of one key that are listed.
const MOST_RUNS: usize = 1000;
/// The most samples that are kept of each class.
const SAMPLES: usize = 5;
/// The most bytes of a sample.
const SAMPLE_BYTES: usize = 240;
/// Where each band of confidence starts, in ten-thousandths.
const CONFIDENCES: [u16; 4] = [9900, 9000, 5000, 0];

/// Consecutive lines whose sure messages all have one key. An unsure message, or one with no
/// letters, does not end a run.
#[derive(Clone, Debug)]
pub struct KeyRun {
    /// The number of the run's input.
    pub input: usize,
    /// The line where the run's first message starts.
    pub first_line: u64,
    /// The line where the run's last message ends.
    pub last_line: u64,
    /// The key's shift, which is 0 unless the cipher is a shift of some kind.
    pub shift: u8,
    /// The cipher that the key belongs to.
    pub cipher: Cipher,
    /// The key as people write it.
    pub key: String,
}

/// The opening of one message, as it would be written.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The number of the message's input.
    pub input: usize,
    /// The line where the message starts.
    pub line: u64,
    /// The first bytes of the message's plaintext.
    pub text: Vec<u8>,
}

/// What all messages of one [`KeyRun`] have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
struct RunIdentity {
    input: usize,
    recipe: Recipe,
}

/// The first and the last run of a survey, which decide whether a run goes on across two batches.
#[derive(Clone, Copy, Debug)]
struct OuterRuns {
    first: RunIdentity,
    last: RunIdentity,
}

/// The counts of a batch, or of a whole run. A sure message is one that has letters, and whose
/// class is not [`Class::Unsure`].
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The number of messages in each [`Class`].
    pub classes: [u64; 3],
    /// The number of messages with a confidence from 0.99, from 0.9, from 0.5, and below that.
    pub confidences: [u64; 4],
    /// The number of sure messages under each shift of Caesar's cipher.
    pub shifts: BTreeMap<u8, u64>,
    /// The number of sure messages in each language, by the language's name.
    pub languages: BTreeMap<String, u64>,
    /// The number of decoded messages under each cipher. Plain messages are not counted.
    pub ciphers: BTreeMap<Cipher, u64>,
    /// The first 1,000 runs of one key.
    pub runs: Vec<KeyRun>,
    /// The number of runs of one key, listed or not.
    pub run_count: u64,
    /// This is `None` as long as there is no run.
    outer_runs: Option<OuterRuns>,
    /// The first few messages of each [`Class`].
    pub samples: [Vec<Sample>; 3],
    /// The counts for each input.
    pub files: FileList,
    /// The counts for each sender.
    pub groups: SenderList,
}

/// Builds the [`KeyMap`] of one batch. The messages come in the order of their lines, so one column
/// is counted at a time, in a short list that is faster than the map's tree.
struct KeyMapBuilder {
    map: KeyMap,
    /// The column that is being counted.
    column: u64,
    /// The number of messages so far in that column, for each shift that has occurred there.
    counts: Vec<(Option<u8>, u64)>,
}

impl KeyMapBuilder {
    /// A builder for a batch whose last message is on `last_line`.
    fn new(last_line: u64) -> Self {
        let map =
            KeyMap { scale: KeyMap::scale_for(last_line), lines: last_line, ..KeyMap::default() };
        Self { map, column: 0, counts: Vec::new() }
    }

    /// Counts a message on `line`, which has this `shift` if it is a sure one of Caesar's cipher.
    #[inline]
    fn count(&mut self, line: u64, shift: Option<u8>) {
        let column = (line - 1) >> self.map.scale;
        if column != self.column {
            self.close_column();
            self.column = column;
        }
        match self.counts.iter_mut().find(|(counted, _)| *counted == shift) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((shift, 1)),
        }
    }

    fn close_column(&mut self) {
        let cells = self.counts.drain(..).map(|(shift, count)| ((self.column, shift), count));
        add_counts(&mut self.map.cells, cells);
    }

    fn finish(mut self) -> KeyMap {
        self.close_column();
        self.map
    }
}

/// Adds the counts in `more` to those in `all`. A count of zero makes no entry.
fn add_counts<K: Ord + Clone>(
    all: &mut BTreeMap<K, u64>,
    more: impl IntoIterator<Item = (K, u64)>,
) {
    for (key, count) in more.into_iter().filter(|&(_, count)| count > 0) {
        *all.entry(key).or_default() += count;
    }
}

impl Survey {
    /// The survey of the batch in `report`, which belongs to input number `input`.
    pub(crate) fn of(report: &Report, input: usize, scratch: &mut Scratch) -> Self {
        let batch = report.batch;
        let last_line = batch.messages.last().map_or(0, |&last| report.line(last));
        let mut survey = Self::default();
        let mut key_map = KeyMapBuilder::new(last_line);
        // Arrays are faster to count in than the survey's trees, which get the sums at the end.
        let mut shifts = [0; 256];
        let mut langs = [0; 256];
        let mut ciphers = [0; Cipher::NAMES.len()];
        for (index, ((&message, &verdict), &class)) in
            batch.messages.iter().zip(report.verdicts).zip(report.classes).enumerate()
        {
            survey.classes[class as usize] += 1;
            let band = CONFIDENCES.iter().filter(|&&least| verdict.confidence < least).count();
            survey.confidences[band] += 1;
            survey.count_for_sender(report, index);
            if class == Class::Plain && verdict.standing == Standing::Blank {
                continue;
            }
            let line = report.line(message);
            let samples = &mut survey.samples[class as usize];
            if samples.len() < SAMPLES {
                samples.push(Sample { input, line, text: sample_text(report, index, scratch) });
            }
            let recipe = report.recipe(index);
            let has_sure_shift = class != Class::Unsure && recipe.rule.cipher == Cipher::Caesar;
            key_map.count(line, has_sure_shift.then_some(verdict.key.shift));
            if class != Class::Unsure {
                shifts[usize::from(verdict.key.shift)] += u64::from(has_sure_shift);
                langs[usize::from(verdict.lang)] += 1;
                ciphers[recipe.rule.cipher as usize] += u64::from(class == Class::Decoded);
                survey.extend_runs(report, RunIdentity { input, recipe }, index);
            }
        }
        let lang_names = report.config.languages.models.iter().map(|model| model.name().to_owned());
        add_counts(&mut survey.shifts, (0..=u8::MAX).zip(shifts));
        add_counts(&mut survey.languages, lang_names.zip(langs));
        add_counts(&mut survey.ciphers, Cipher::ALL.iter().copied().zip(ciphers));
        if last_line > 0 {
            survey.files.list.push(FileCounts {
                input,
                classes: survey.classes,
                map: Some(key_map.finish()),
            });
        }
        survey
    }

    /// Counts message `index` for its sender, if it has one.
    #[inline]
    fn count_for_sender(&mut self, report: &Report, index: usize) {
        let Some((name, hash)) =
            report.senders.and_then(|senders| senders.name(index).zip(senders.hash(index)))
        else {
            return;
        };
        let group = self.groups.entry(hash, || String::from_utf8_lossy(name).into_owned());
        let class = report.classes[index];
        group.classes[class as usize] += 1;
        if class == Class::Unsure || report.verdicts[index].standing == Standing::Blank {
            return;
        }
        let rule = report.recipe(index).rule;
        match group.keys.iter_mut().find(|key| key.rule == rule) {
            Some(key) => key.count += 1,
            None => group.keys.push(SenderKey {
                rule,
                shift: rule.shift(),
                cipher: rule.cipher,
                key: report.config.show_key(rule),
                count: 1,
            }),
        }
    }

    /// Adds the sure message `index` to the last run if that has this `identity`, and otherwise
    /// starts a new run.
    #[inline]
    fn extend_runs(&mut self, report: &Report, identity: RunIdentity, index: usize) {
        let is_new = self.outer_runs.is_none_or(|outer| outer.last != identity);
        self.outer_runs.get_or_insert(OuterRuns { first: identity, last: identity }).last =
            identity;
        self.run_count += u64::from(is_new);
        // A batch keeps one run more than is listed, since its first run may turn out to continue
        // the last run of the batch before.
        if self.run_count > MOST_RUNS as u64 + 1 {
            return;
        }
        let message = report.batch.messages[index];
        let text = &report.batch.bytes[message.range()];
        let first_line = report.line(message);
        let last_line = first_line + count_line_ends(text.trim_ascii_end()) as u64;
        let rule = identity.recipe.rule;
        match self.runs.last_mut().filter(|_| !is_new) {
            Some(run) => run.last_line = last_line,
            None => self.runs.push(KeyRun {
                input: identity.input,
                first_line,
                last_line,
                shift: rule.shift(),
                cipher: rule.cipher,
                key: report.config.show_key(rule),
            }),
        }
    }

    /// Gives the survey of one batch another number for its `input`.
    pub(crate) fn renumber(&mut self, input: usize) {
        self.runs.iter_mut().for_each(|run| run.input = input);
        self.samples.iter_mut().flatten().for_each(|sample| sample.input = input);
        self.files.list.iter_mut().for_each(|file| file.input = input);
        if let Some(OuterRuns { first, last }) = &mut self.outer_runs {
            first.input = input;
            last.input = input;
        }
    }

    /// Adds the survey of the next batch.
    pub(crate) fn add(&mut self, more: &Self) {
        add_each(&mut self.classes, &more.classes);
        add_each(&mut self.confidences, &more.confidences);
        add_counts(&mut self.shifts, more.shifts.clone());
        add_counts(&mut self.languages, more.languages.clone());
        add_counts(&mut self.ciphers, more.ciphers.clone());
        for (all, more) in self.samples.iter_mut().zip(&more.samples) {
            all.extend(more.iter().take(SAMPLES - all.len()).cloned());
        }
        more.files.list.iter().for_each(|more| self.files.add(more));
        self.groups.add(&more.groups);
        self.add_runs(more);
    }

    /// Appends the runs of the next batch. That batch's first run is joined to the last run so far,
    /// if the two have one input and one key.
    fn add_runs(&mut self, more: &Self) {
        let Some(more_outer) = more.outer_runs else { return };
        let is_joined = self.outer_runs.is_some_and(|outer| outer.last == more_outer.first);
        let is_last_listed = self.run_count <= MOST_RUNS as u64;
        if let Some(run) = self.runs.last_mut().filter(|_| is_joined && is_last_listed) {
            run.last_line = more.runs[0].last_line;
        }
        let room = MOST_RUNS - self.runs.len();
        self.runs.extend(more.runs.iter().skip(is_joined.into()).take(room).cloned());
        self.run_count += more.run_count - u64::from(is_joined);
        self.outer_runs.get_or_insert(more_outer).last = more_outer.last;
    }
}

/// The opening of the plaintext of message `index`, cut between two characters.
fn sample_text(report: &Report, index: usize, scratch: &mut Scratch) -> Vec<u8> {
    let mut plain = Buffer::default();
    report.plaintext(index, report.treatment(index), scratch, &mut plain);
    plain[..safe_cut(&plain, plain.len().min(SAMPLE_BYTES))].to_vec()
}
