//! A survey on one terminal screen of 80 columns by 24 rows.

use std::io::{self, IsTerminal};

use console::{Alignment, pad_str};
use decaesar::internal::{FileCounts, Sender};

use super::chart::Chart;
use super::findings::{CLASSES, Findings, describe_file, describe_keys, with_commas};
use super::next_command;
use crate::paint::{Palette, bar, excerpt};

/// The most columns of a headline or a sample.
const WIDTH: usize = 79;
/// The columns of a chart. Two charts stand side by side.
const CHART_WIDTH: usize = 40;
/// The most samples of each class.
const MOST_SAMPLES: usize = 2;
/// The most runs of one key that are listed.
const MOST_RUNS: usize = 4;
/// The most files, and the most senders, that are listed.
const MOST_LISTED: usize = 3;

pub fn render(findings: &Findings) -> String {
    let palette = Palette::of(io::stdout().is_terminal());
    let mut screen = Screen { findings, palette, lines: Vec::new() };
    screen.heading(&excerpt(findings.headline().as_bytes(), WIDTH));
    screen.classes();
    let [keys, confidence, languages, ciphers] = findings.charts();
    screen.chart_pair(&keys, &confidence, 4);
    screen.chart_pair(&languages, &ciphers, 2);

    let files: Vec<_> = findings.survey.files.ranked().into_iter().map(|(file, _)| file).collect();
    let senders = findings.senders();
    let has_files = findings.has_several_files() && !files.is_empty();
    if has_files {
        screen.files(&files);
    }
    if !senders.is_empty() {
        screen.senders(&senders);
    }
    if !has_files && senders.is_empty() {
        screen.runs();
    }
    let label = screen.palette.paint(Palette::BOLD, "next:");
    screen.lines.push(format!("{label} {}", next_command::suggest(findings)));
    screen.lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The screen so far. Each method named after a section appends that section's lines.
struct Screen<'a> {
    findings: &'a Findings<'a>,
    palette: Palette,
    lines: Vec<String>,
}

impl Screen<'_> {
    fn heading(&mut self, text: &str) {
        self.lines.push(self.palette.paint(Palette::BOLD, text));
    }

    /// Appends a bar for each class of message, with samples under it.
    fn classes(&mut self) {
        let findings = self.findings;
        let survey = findings.survey;
        // Lists of files and of senders take the room of half the samples.
        let has_lists = findings.has_several_files() || !survey.groups.list.is_empty();
        let most_samples = if has_lists { 1 } else { MOST_SAMPLES };
        let colours = [Palette::GREEN, Palette::CYAN, Palette::YELLOW];
        for (class, colour) in CLASSES.into_iter().zip(colours) {
            let name = self.palette.paint(Palette::BOLD, &format!("{class:14}"));
            let count = survey.classes[class as usize];
            let share = findings.share(count);
            let bar = self.palette.paint(colour, &bar(share, 40));
            self.lines.push(format!(
                "{name} {bar} {:>5.1}%  {}",
                100.0 * share,
                with_commas(count)
            ));
            for sample in survey.samples[class as usize].iter().take(most_samples) {
                let location = format!("  {}: ", findings.location(sample.input, sample.line));
                let line = [location.as_bytes(), &sample.text].concat();
                self.lines.push(self.palette.paint(Palette::DIM, &excerpt(&line, WIDTH)));
            }
        }
    }

    /// Appends two charts side by side, each with at most `most_bars` bars.
    fn chart_pair(&mut self, left: &Chart, right: &Chart, most_bars: usize) {
        let left = self.chart_lines(left, most_bars);
        let right = self.chart_lines(right, most_bars);
        let cell = |lines: &[String], row: usize| {
            lines.get(row).cloned().unwrap_or_else(|| " ".repeat(CHART_WIDTH))
        };
        for row in 0..left.len().max(right.len()) {
            self.lines.push(cell(&left, row) + &cell(&right, row));
        }
    }

    /// The title and the first bars of `chart`, as lines of [`CHART_WIDTH`] columns.
    fn chart_lines(&self, chart: &Chart, most_bars: usize) -> Vec<String> {
        let mut lines = vec![self.palette.paint(Palette::BOLD, &fitted(chart.title, CHART_WIDTH))];
        for shown in chart.shortened(most_bars) {
            let share = self.findings.share(shown.count);
            let bar = self.palette.paint(Palette::CYAN, &bar(share, 16));
            lines.push(format!("  {} {bar} {:>5.1}%  ", fitted(&shown.label, 12), 100.0 * share));
        }
        lines
    }

    fn files(&mut self, files: &[&FileCounts]) {
        self.heading(&format!("files that hold something: {}", with_commas(files.len() as u64)));
        for file in files.iter().take(MOST_LISTED) {
            let name = fitted(&path_tail(self.findings.file_name(file.input), 40), 40);
            self.lines.push(format!("  {name} {}", describe_file(file)));
        }
    }

    fn senders(&mut self, senders: &[&Sender]) {
        self.heading(&format!("senders: {}", with_commas(senders.len() as u64)));
        for sender in senders.iter().take(MOST_LISTED) {
            let keys = fitted(&describe_keys(sender), 52);
            self.lines.push(format!("  {} {keys}", fitted(&sender.name, 24)));
        }
    }

    /// Appends how often the key changes, and the first runs of one key, two to a line.
    fn runs(&mut self) {
        let findings = self.findings;
        self.heading(&findings.describe_key_changes());
        let runs = &findings.survey.runs;
        for pair in runs[..runs.len().min(MOST_RUNS)].chunks(2) {
            let cell = |run| format!("  {}", fitted(&findings.describe_run(run), 38));
            self.lines.push(pair.iter().map(cell).collect());
        }
    }
}

/// `path`, cut to `most` characters by an ellipsis at its start. The end of a path is what tells it
/// from the other paths.
fn path_tail(path: &str, most: usize) -> String {
    let is_too_long = path.chars().nth(most).is_some();
    match path.char_indices().nth_back(most - 2) {
        Some((start, _)) if is_too_long => format!("…{}", &path[start..]),
        _ => path.to_owned(),
    }
}

/// `text`, escaped, and cut or padded to exactly `width` columns.
fn fitted(text: &str, width: usize) -> String {
    pad_str(&excerpt(text.as_bytes(), width), width, Alignment::Left, None).into_owned()
}
