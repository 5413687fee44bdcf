//! What is in a corpus, summed up in memory that does not grow with it.

use std::collections::BTreeMap;

use super::class::Class;
use super::message::Scratch;
use super::report::Report;
use super::tallies::{GroupKey, Groups, Holding, Holdings, KeyMap};
use crate::base::{Buffer, text::safe_cut};
use crate::format::count_line_ends;
use crate::options::Cipher;
use crate::recipe::Recipe;
use crate::solve::verdict::Standing;

/// The most runs that are listed.
const MOST_RUNS: usize = 1000;
/// The samples that are kept of each class, and their most bytes.
const SAMPLES: usize = 5;
const SAMPLE_BYTES: usize = 240;
/// Where each class of confidence starts, in ten-thousandths.
const CONFIDENCES: [u16; 4] = [9900, 9000, 5000, 0];

/// Lines whose sure messages all have one key. Unsure ones, and those with no letters, end no run.
#[derive(Clone, Debug)]
pub struct KeyRun {
    /// The number of its input.
    pub input: usize,
    /// Where its first message starts.
    pub first_line: u64,
    /// Where its last ends.
    pub last_line: u64,
    /// As in a message's own report.
    pub shift: u8,
    /// Likewise.
    pub cipher: Cipher,
    /// Likewise.
    pub key: String,
}

/// The opening of one message, as it would be written.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The number of its input.
    pub input: usize,
    /// Where it starts.
    pub line: u64,
    /// Its text.
    pub text: Vec<u8>,
}

/// But for `classes` and `confidences`, counts are of the messages that have letters and are not unsure.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// By [`Class`].
    pub classes: [u64; 3],
    /// From 0.99, from 0.9, from 0.5, and below.
    pub confidences: [u64; 4],
    /// Of Caesar's cipher.
    pub shifts: BTreeMap<u8, u64>,
    /// By name.
    pub languages: BTreeMap<String, u64>,
    /// Plain text is under none.
    pub ciphers: BTreeMap<Cipher, u64>,
    /// The first 1,000.
    pub runs: Vec<KeyRun>,
    /// How many there are in all.
    pub run_count: u64,
    /// The inputs and keys of the first run and of the last.
    ends: Option<[(usize, Recipe); 2]>,
    /// By [`Class`].
    pub samples: [Vec<Sample>; 3],
    /// By input.
    pub files: Holdings,
    /// By sender.
    pub groups: Groups,
}

fn add_counts<K: Ord + Clone>(
    all: &mut BTreeMap<K, u64>,
    more: impl IntoIterator<Item = (K, u64)>,
) {
    more.into_iter()
        .filter(|entry| entry.1 > 0)
        .for_each(|(key, count)| *all.entry(key).or_default() += count);
}

impl Survey {
    /// That of a batch of input number `input`.
    pub(crate) fn of(report: &Report, input: usize, scratch: &mut Scratch) -> Self {
        let (mut survey, batch) = (Self::default(), report.batch);
        let lines = batch.messages.last().map_or(0, |&last| report.line(last));
        let (mut map, mut column) = (
            KeyMap { scale: KeyMap::scale_for(lines), lines, ..KeyMap::default() },
            (0, Vec::new()),
        );
        let mut close = |column: &mut (u64, Vec<(Option<u8>, u64)>)| {
            add_counts(
                &mut map.cells,
                column.1.drain(..).map(|(shift, count)| ((column.0, shift), count)),
            );
        };
        let (scale, mut shifts, mut langs, mut ciphers) =
            (KeyMap::scale_for(lines), [0; 256], [0; 256], [0; Cipher::NAMES.len()]);
        for (index, ((&message, &verdict), &class)) in
            batch.messages.iter().zip(report.verdicts).zip(report.classes).enumerate()
        {
            survey.classes[class as usize] += 1;
            survey.confidences
                [CONFIDENCES.iter().filter(|&&least| verdict.confidence < least).count()] += 1;
            survey.count_for_sender(report, index);
            if class == Class::Plain && verdict.standing == Standing::Blank {
                continue;
            }
            let line = report.line(message);
            if (line - 1) >> scale != column.0 {
                close(&mut column);
                column.0 = (line - 1) >> scale;
            }
            if survey.samples[class as usize].len() < SAMPLES {
                let mut plain = Buffer::default();
                report.plaintext(index, report.treatment(index), scratch, &mut plain);
                let text = plain[..safe_cut(&plain, plain.len().min(SAMPLE_BYTES))].to_vec();
                survey.samples[class as usize].push(Sample { input, line, text });
            }
            let recipe = report.recipe(index);
            let is_shift = class != Class::Unsure && recipe.rule.cipher == Cipher::Caesar;
            let row = is_shift.then_some(verdict.key.shift);
            match column.1.iter_mut().find(|cell| cell.0 == row) {
                Some(cell) => cell.1 += 1,
                None => column.1.push((row, 1)),
            }
            if class != Class::Unsure {
                shifts[usize::from(verdict.key.shift)] += u64::from(is_shift);
                langs[usize::from(verdict.lang)] += 1;
                ciphers[recipe.rule.cipher as usize] += u64::from(class == Class::Decoded);
                survey.extend_runs(report, (input, recipe), index);
            }
        }
        close(&mut column);
        add_counts(&mut survey.shifts, (0..=u8::MAX).zip(shifts));
        add_counts(
            &mut survey.languages,
            report.config.languages.models.iter().map(|model| model.name().to_owned()).zip(langs),
        );
        add_counts(&mut survey.ciphers, Cipher::ALL.iter().copied().zip(ciphers));
        survey.files.list.extend((lines > 0).then_some(Holding {
            input,
            classes: survey.classes,
            map: Some(map),
        }));
        survey
    }

    #[inline]
    fn count_for_sender(&mut self, report: &Report, index: usize) {
        let Some((name, hash)) =
            report.senders.and_then(|own| own.name(index).zip(own.hash(index)))
        else {
            return;
        };
        let group = self.groups.entry(hash, || String::from_utf8_lossy(name).into_owned());
        let (verdict, class) = (report.verdicts[index], report.classes[index]);
        group.classes[class as usize] += 1;
        let rule = report.recipe(index).rule;
        match group.keys.iter_mut().find(|key| key.rule == rule) {
            _ if class == Class::Unsure || verdict.standing == Standing::Blank => {}
            Some(key) => key.count += 1,
            None => group.keys.push(GroupKey {
                rule,
                shift: rule.shift(),
                cipher: rule.cipher,
                key: report.config.show_key(rule),
                count: 1,
            }),
        }
    }

    #[inline]
    fn extend_runs(&mut self, report: &Report, own: (usize, Recipe), index: usize) {
        let is_new = self.ends.is_none_or(|ends| ends[1] != own);
        self.ends.get_or_insert([own; 2])[1] = own;
        self.run_count += u64::from(is_new);
        // The first may turn out to go on from the batch before, so one more is kept.
        if self.run_count > MOST_RUNS as u64 + 1 {
            return;
        }
        let (message, rule) = (report.batch.messages[index], own.1.rule);
        let text = &report.batch.bytes[message.range()];
        let first_line = report.line(message);
        let last_line = first_line + count_line_ends(text.trim_ascii_end()) as u64;
        match self.runs.last_mut().filter(|_| !is_new) {
            Some(run) => run.last_line = last_line,
            None => {
                let (shift, cipher, key) =
                    (rule.shift(), rule.cipher, report.config.show_key(rule));
                self.runs.push(KeyRun { input: own.0, first_line, last_line, shift, cipher, key });
            }
        }
    }

    /// Adds the messages that follow.
    pub(crate) fn add(&mut self, more: &Self) {
        let counts = self.classes.iter_mut().chain(&mut self.confidences);
        counts
            .zip(more.classes.iter().chain(&more.confidences))
            .for_each(|(all, more)| *all += more);
        add_counts(&mut self.shifts, more.shifts.clone());
        add_counts(&mut self.languages, more.languages.clone());
        add_counts(&mut self.ciphers, more.ciphers.clone());
        for (all, more) in self.samples.iter_mut().zip(&more.samples) {
            all.extend(more.iter().take(SAMPLES - all.len()).cloned());
        }
        more.files.list.iter().for_each(|more| self.files.add(more));
        self.groups.add(&more.groups);
        let Some([first, last]) = more.ends else { return };
        let goes_on = self.ends.is_some_and(|ends| ends[1] == first);
        if let Some(run) =
            self.runs.last_mut().filter(|_| goes_on && self.run_count <= MOST_RUNS as u64)
        {
            run.last_line = more.runs[0].last_line;
        }
        let room = MOST_RUNS - self.runs.len();
        self.runs.extend(more.runs.iter().skip(goes_on.into()).take(room).cloned());
        self.run_count += more.run_count - u64::from(goes_on);
        self.ends.get_or_insert([first; 2])[1] = last;
    }
}
