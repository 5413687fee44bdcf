//! A survey's counts, put into the words and charts that its screen, JSON and HTML page share.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use decaesar::internal::{
    Class, Config, FileCounts, KeyRun, Member, Sender, Survey, Totals, printable,
};
use decaesar::{Cipher, Options};

use super::chart::{Bar, Chart};
use crate::inputs::Listing;

/// The classes of message, in the order in which they are shown.
pub const CLASSES: [Class; 3] = [Class::Decoded, Class::Plain, Class::Unsure];
/// The labels of the counts in [`Survey::confidences`].
const CONFIDENCE_LABELS: [&str; 4] = ["0.99 or more", "0.9 to 0.99", "0.5 to 0.9", "under 0.5"];

/// One file that a survey has read.
pub enum SurveyedFile {
    /// The input with this number in the listing.
    Input(usize),
    Member(Arc<Member>),
}

/// The results of a survey, with the settings and inputs that they came from.
pub struct Findings<'a> {
    pub totals: &'a Totals,
    pub survey: &'a Survey,
    pub config: &'a Config,
    pub options: &'a Options,
    listing: &'a Listing,
    /// The files, by their numbers in the survey.
    files: &'a [SurveyedFile],
}

/// `count` with commas between its thousands.
pub fn with_commas(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A key in words, such as `plain`, `shift 3` or `vigenere OAK`.
fn key_name(cipher: Cipher, shift: u8, key: &str) -> String {
    match (cipher, shift) {
        (Cipher::Caesar, 0) => "plain".into(),
        (Cipher::Caesar, shift) => format!("shift {shift}"),
        (cipher, _) => format!("{cipher} {key}"),
    }
}

/// How many of a file's messages are decoded and unsure, in words.
pub fn describe_file(file: &FileCounts) -> String {
    let [decoded, plain, unsure] = file.classes;
    format!(
        "{} decoded, {} unsure, of {}",
        with_commas(decoded),
        with_commas(unsure),
        with_commas(decoded + plain + unsure)
    )
}

/// A sender's keys in the order of their first use, each with its count, and then the count of the
/// sender's unsure messages.
pub fn describe_keys(sender: &Sender) -> String {
    let keys = sender.keys.iter().map(|used| {
        format!("{} ({})", key_name(used.cipher, used.shift, &used.key), with_commas(used.count))
    });
    let unsure = sender.classes[Class::Unsure as usize];
    let unsure = (unsure > 0).then(|| format!("unsure ({})", with_commas(unsure)));
    keys.chain(unsure).collect::<Vec<_>>().join(", ")
}

impl<'a> Findings<'a> {
    pub fn new(
        totals: &'a Totals,
        listing: &'a Listing,
        files: &'a [SurveyedFile],
        config: &'a Config,
        options: &'a Options,
    ) -> Self {
        // A run that read nothing has no survey in its totals.
        static EMPTY: LazyLock<Survey> = LazyLock::new(Survey::default);
        let survey = totals.survey.as_deref().unwrap_or(&EMPTY);
        Self { totals, survey, config, options, listing, files }
    }

    /// The path of the file that has the number `input` in the survey.
    pub fn file_name(&self, input: usize) -> &str {
        match &self.files[input] {
            SurveyedFile::Input(number) => self.listing.entries[*number].name(),
            SurveyedFile::Member(member) => &member.name,
        }
    }

    /// Whether results must name their file: there are several inputs, or a folder or an archive was
    /// given.
    pub fn has_several_files(&self) -> bool {
        let entries = &self.listing.entries;
        entries.len() > 1
            || matches!(self.files, [SurveyedFile::Member(_), ..])
            || entries.iter().any(|entry| entry.is_from_folder)
    }

    /// How much was read and from where, in words.
    pub fn headline(&self) -> String {
        let messages = self.totals.messages;
        let plural = if messages == 1 { "" } else { "s" };
        let bytes = indicatif::DecimalBytes(self.totals.bytes);
        let source = match &self.listing.entries[..] {
            [only] if self.files.len() == 1 => printable(only.label().as_bytes()).into_owned(),
            _ => format!("{} files", with_commas(self.files.len() as u64)),
        };
        format!("{} message{plural}, {bytes}, in {source}", with_commas(messages))
    }

    /// `count` as a share of all messages.
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.totals.messages.max(1) as f64
    }

    /// The charts of keys, confidence, languages and ciphers, in that order.
    pub fn charts(&self) -> [Chart; 4] {
        let Survey { shifts, confidences, languages, ciphers, .. } = self.survey;
        let keys =
            shifts.iter().map(|(shift, &count)| Bar { label: format!("shift {shift}"), count });
        let confidences = CONFIDENCE_LABELS.into_iter().zip(confidences);
        let confidences = confidences.map(|(label, &count)| Bar { label: label.to_owned(), count });
        let languages = languages.iter().map(|(name, &count)| Bar { label: name.clone(), count });
        let ciphers =
            ciphers.iter().map(|(cipher, &count)| Bar { label: cipher.to_string(), count });
        [
            Chart::tallest_first("keys", keys),
            Chart { title: "confidence", bars: confidences.collect() },
            Chart::tallest_first("languages", languages),
            Chart::tallest_first("ciphers", ciphers),
        ]
    }

    /// The number of a `line`, after the last part of its file's path if there are several files.
    pub fn location(&self, input: usize, line: u64) -> String {
        match self.file_name(input).rsplit(['/', '\\']).next() {
            Some(name) if self.has_several_files() => format!("{name}:{line}"),
            _ => line.to_string(),
        }
    }

    /// The lines and the key of `run`, such as `1-40: shift 3`.
    pub fn describe_run(&self, run: &KeyRun) -> String {
        let key = key_name(run.cipher, run.shift, &run.key);
        format!("{}-{}: {key}", self.location(run.input, run.first_line), run.last_line)
    }

    /// The senders, those with the most messages first.
    pub fn senders(&self) -> Vec<&Sender> {
        let mut senders: Vec<_> = self.survey.groups.list.iter().collect();
        senders.sort_by_key(|sender| Reverse(sender.classes.iter().sum::<u64>()));
        senders
    }

    /// Whether input number `input` is worth naming: either it has a decoded or unsure message, or
    /// no input has one.
    pub fn is_notable(&self, input: usize) -> bool {
        let files = &self.survey.files.list;
        let found = files.binary_search_by_key(&input, |file| file.input);
        found.is_ok_and(|at| files[at].has_any()) || !files.iter().any(FileCounts::has_any)
    }

    /// How often the key changes, in words.
    pub fn describe_key_changes(&self) -> String {
        let runs = self.survey.run_count;
        // Each sure message with letters is counted under exactly one language.
        let sure_messages: u64 = self.survey.languages.values().sum();
        match runs {
            0 => "no key is sure".into(),
            1 => "one key throughout".into(),
            _ if runs > 10 && 2 * runs > sure_messages => {
                format!("most messages have their own key: {} runs", with_commas(runs))
            }
            _ => format!("{} runs of one key", with_commas(runs)),
        }
    }
}
