//! A survey's counts as the things that its pages show.

use std::sync::LazyLock;

use std::cmp::Reverse;
use std::ffi::OsStr;

use decaesar::internal::{
    Class, Config, Group, Holding, KeyRun, Survey, Totals, is_unprintable, printable,
};
use decaesar::{Cipher, Options};

use crate::advice;
use crate::inputs::Listing;

pub const CLASSES: [Class; 3] = [Class::Decoded, Class::Plain, Class::Unsure];

/// A bar chart: its title, and each bar's label and count.
pub struct Chart(pub &'static str, pub Vec<(String, u64)>);

impl Chart {
    /// At most `most` of `bars`, of which the last stands for all that do not fit.
    pub fn shortened(bars: &[(String, u64)], most: usize) -> Vec<(String, u64)> {
        let mut shown = bars.to_vec();
        if bars.len() > most {
            let rest = shown.split_off(most - 1);
            shown.push((format!("{} others", rest.len()), rest.iter().map(|bar| bar.1).sum()));
        }
        shown
    }
}

pub struct Findings<'a> {
    pub totals: &'a Totals,
    pub survey: &'a Survey,
    pub config: &'a Config,
    options: &'a Options,
    listing: &'a Listing,
}

/// `count` with commas between its thousands.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

fn key_name(cipher: Cipher, shift: u8, key: &str) -> String {
    match (cipher, shift) {
        (Cipher::Caesar, 0) => "plain".into(),
        (Cipher::Caesar, shift) => format!("shift {shift}"),
        (cipher, _) => format!("{cipher} {key}"),
    }
}

/// `word` as a shell must be given it.
fn quoted(word: &OsStr) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-_./,=:+".contains(c);
    match word.to_str().filter(|word| !word.contains(is_unprintable)) {
        Some(word) if !word.is_empty() && word.chars().all(is_safe) => word.to_owned(),
        Some(word) => format!("'{}'", word.replace('\'', r"'\''")),
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

impl<'a> Findings<'a> {
    pub fn new(
        totals: &'a Totals,
        listing: &'a Listing,
        config: &'a Config,
        options: &'a Options,
    ) -> Self {
        static EMPTY: LazyLock<Survey> = LazyLock::new(Survey::default);
        Self {
            totals,
            survey: totals.survey.as_deref().unwrap_or(&EMPTY),
            config,
            options,
            listing,
        }
    }

    pub fn file(&self, input: usize) -> &str {
        self.listing.entries[input].name()
    }

    pub fn has_several_files(&self) -> bool {
        self.listing.entries.len() > 1 || self.listing.entries.iter().any(|entry| entry.walked)
    }

    pub fn headline(&self) -> String {
        let (messages, bytes) = (self.totals.messages, indicatif::DecimalBytes(self.totals.bytes));
        let place = match &self.listing.entries[..] {
            [only] => printable(only.label().as_bytes()).into_owned(),
            all => format!("{} files", grouped(all.len() as u64)),
        };
        format!(
            "{} message{}, {bytes}, in {place}",
            grouped(messages),
            if messages == 1 { "" } else { "s" }
        )
    }

    /// `count` as a share of all messages.
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.totals.messages.max(1) as f64
    }

    /// Keys, confidence, languages and ciphers. But for confidence, the tallest bar is first.
    pub fn charts(&self) -> [Chart; 4] {
        fn chart<'c>(title: &'static str, bars: impl Iterator<Item = (String, &'c u64)>) -> Chart {
            let mut bars: Vec<_> = bars.map(|(label, &count)| (label, count)).collect();
            bars.sort_by_key(|bar| Reverse(bar.1));
            Chart(title, bars)
        }
        let (survey, labels) =
            (self.survey, ["0.99 or more", "0.9 to 0.99", "0.5 to 0.9", "under 0.5"]);
        [
            chart(
                "keys",
                survey.shifts.iter().map(|(shift, count)| (format!("shift {shift}"), count)),
            ),
            Chart(
                "confidence",
                labels.map(str::to_owned).into_iter().zip(survey.confidences).collect(),
            ),
            chart("languages", survey.languages.iter().map(|(name, count)| (name.clone(), count))),
            chart(
                "ciphers",
                survey.ciphers.iter().map(|(cipher, count)| (cipher.to_string(), count)),
            ),
        ]
    }

    /// A line, with the name of its file if there are several.
    pub fn place(&self, input: usize, line: u64) -> String {
        let name = self.file(input).rsplit(['/', '\\']).next().filter(|_| self.has_several_files());
        name.map_or(line.to_string(), |name| format!("{name}:{line}"))
    }

    pub fn run(&self, run: &KeyRun) -> String {
        let key = key_name(run.cipher, run.shift, &run.key);
        format!("{}-{}: {key}", self.place(run.input, run.first_line), run.last_line)
    }

    /// What a file holds, in words.
    pub fn holding(&self, Holding { classes: [decoded, plain, unsure], .. }: &Holding) -> String {
        format!(
            "{} decoded, {} unsure, of {}",
            grouped(*decoded),
            grouped(*unsure),
            grouped(decoded + plain + unsure)
        )
    }

    /// The senders, those with the most messages first.
    pub fn groups(&self) -> Vec<&Group> {
        let mut groups: Vec<_> = self.survey.groups.list.iter().collect();
        groups.sort_by_key(|group| Reverse(group.classes.iter().sum::<u64>()));
        groups
    }

    /// A sender's keys in the order of their first use, each with its count.
    pub fn keys(&self, group: &Group) -> String {
        let keys = group.keys.iter().map(|own| {
            format!("{} ({})", key_name(own.cipher, own.shift, &own.key), grouped(own.count))
        });
        let unsure =
            (group.classes[2] > 0).then(|| format!("unsure ({})", grouped(group.classes[2])));
        keys.chain(unsure).collect::<Vec<_>>().join(", ")
    }

    /// Whether `input` is worth naming: it holds something, or none does.
    pub fn is_notable(&self, input: usize) -> bool {
        let files = &self.survey.files.list;
        let own = files.binary_search_by_key(&input, |own| own.input);
        own.is_ok_and(|at| files[at].has_any()) || !files.iter().any(Holding::has_any)
    }

    /// How often the key changes, in words.
    pub fn changes(&self) -> String {
        let (runs, sure) = (self.survey.run_count, self.survey.languages.values().sum::<u64>());
        match runs {
            0 => "no key is sure".into(),
            1 => "one key throughout".into(),
            _ if runs > 10 && 2 * runs > sure => {
                format!("most messages have their own key: {} runs", grouped(runs))
            }
            _ => format!("{} runs of one key", grouped(runs)),
        }
    }

    /// The command to run next: that of this survey, with the flags that would help most.
    pub fn next(&self) -> String {
        let [decoded, plain, unsure] = self.survey.classes;
        let for_flaw =
            self.totals.flaws.commonest().and_then(|flaw| advice::flags(Some(flaw), self.options));
        let for_unsure = || advice::flags(None, self.options).filter(|_| self.share(unsure) > 0.2);
        let added = match for_flaw.or_else(for_unsure) {
            Some(flags) => format!("survey {flags}"),
            None if decoded == 0 && unsure > 0 => "--select unsure".into(),
            None if decoded > 0 && plain > decoded => "--select decoded".into(),
            None => String::new(),
        };
        let mut words = Vec::from_iter(
            ["decaesar"].into_iter().chain(added.split_whitespace()).map(str::to_owned),
        );
        let is_dropped = |flag: &str| {
            let is_covered =
                added.ends_with("--all") && ["--cipher", "--unwrap", "--spans"].contains(&flag);
            is_covered
                || (flag.starts_with("--")
                    && added.split(' ').chain(["--json", "--html"]).any(|own| own == flag))
        };
        let mut given = std::env::args_os().skip(2).map(|word| quoted(&word));
        while let Some(word) = given.next() {
            match word.trim_start_matches(['$', '\'']).split('=').next().unwrap_or_default() {
                "--" => words.extend([word].into_iter().chain(given.by_ref())),
                flag if !is_dropped(flag) => words.push(word),
                "--html" | "--lang" | "--cipher" if !word.contains('=') => drop(given.next()),
                _ => {}
            }
        }
        words.join(" ")
    }
}
