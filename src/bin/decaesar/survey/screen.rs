//! A survey on one terminal screen of 80 by 24.

use std::io::{self, IsTerminal};

use console::{Alignment, pad_str};

use super::findings::{CLASSES, Chart, Findings, grouped};
use crate::paint::{Palette, bar, excerpt};

const WIDTH: usize = 79;
const SAMPLES: usize = 2;
const RUNS: usize = 4;
/// The most files, and the most senders.
const LISTED: usize = 3;

/// The last `count` characters of `path`, which tell it from the others.
fn tail(path: &str, count: usize) -> String {
    let start = path.char_indices().nth_back(count).and(path.char_indices().nth_back(count - 2));
    start.map_or_else(|| path.to_owned(), |(at, _)| format!("…{}", &path[at..]))
}

fn padded(text: &str, width: usize) -> String {
    pad_str(&excerpt(text.as_bytes(), width), width, Alignment::Left, None).into_owned()
}

/// The `rows` tallest bars of `chart` under its title, each half a screen wide.
fn column(findings: &Findings, chart: &Chart, rows: usize, palette: &Palette) -> Vec<String> {
    let (title, shown) =
        (palette.paint(Palette::BOLD, &padded(chart.0, 40)), Chart::shortened(&chart.1, rows));
    let row = |(label, count): &(String, u64)| {
        let share = findings.share(*count);
        let bar = palette.paint(Palette::CYAN, &bar(share, 16));
        format!("  {} {bar} {:>5.1}%  ", padded(label, 12), 100.0 * share)
    };
    std::iter::once(title).chain(shown.iter().map(row)).collect()
}

pub fn page(findings: &Findings) -> String {
    let (survey, palette) = (findings.survey, Palette::of(io::stdout().is_terminal()));
    let mut lines =
        vec![palette.paint(Palette::BOLD, &excerpt(findings.headline().as_bytes(), WIDTH))];
    // Lists of files and of senders take the room of half the samples.
    let samples =
        if findings.has_several_files() || !survey.groups.list.is_empty() { 1 } else { SAMPLES };
    for (class, colour) in CLASSES.into_iter().zip([Palette::GREEN, Palette::CYAN, Palette::YELLOW])
    {
        let (count, name) =
            (survey.classes[class as usize], palette.paint(Palette::BOLD, &format!("{class:14}")));
        let share = findings.share(count);
        let bar = palette.paint(colour, &bar(share, 40));
        lines.push(format!("{name} {bar} {:>5.1}%  {}", 100.0 * share, grouped(count)));
        for sample in survey.samples[class as usize].iter().take(samples) {
            let place = format!("  {}: ", findings.place(sample.input, sample.line));
            let line = [place.as_bytes(), &sample.text].concat();
            lines.push(palette.paint(Palette::DIM, &excerpt(&line, WIDTH)));
        }
    }
    for (pair, rows) in findings.charts().chunks(2).zip([4, 2]) {
        let [left, right] = [0, 1].map(|side| column(findings, &pair[side], rows, &palette));
        let cell = |column: &[String], row: usize| {
            column.get(row).cloned().unwrap_or_else(|| " ".repeat(40))
        };
        lines.extend(
            (0..left.len().max(right.len())).map(|row| cell(&left, row) + &cell(&right, row)),
        );
    }
    let (files, groups) = (survey.files.ranked(), findings.groups());
    let has_files = findings.has_several_files() && !files.is_empty();
    if has_files {
        lines.push(palette.paint(
            Palette::BOLD,
            &format!("files that hold something: {}", grouped(files.len() as u64)),
        ));
        for (own, _) in files.iter().take(LISTED) {
            lines.push(format!(
                "  {} {}",
                padded(&tail(findings.file(own.input), 40), 40),
                findings.holding(own)
            ));
        }
    }
    if !groups.is_empty() {
        lines.push(
            palette.paint(Palette::BOLD, &format!("senders: {}", grouped(groups.len() as u64))),
        );
        for group in groups.iter().take(LISTED) {
            lines.push(format!(
                "  {} {}",
                padded(&group.name, 24),
                padded(&findings.keys(group), 52)
            ));
        }
    }
    if !has_files && groups.is_empty() {
        lines.push(palette.paint(Palette::BOLD, &findings.changes()));
        for pair in survey.runs[..survey.runs.len().min(RUNS)].chunks(2) {
            let run = |run| format!("  {}", padded(&findings.run(run), 38));
            lines.push(pair.iter().map(run).collect());
        }
    }
    lines.push(format!("{} {}", palette.paint(Palette::BOLD, "next:"), findings.next()));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
