//! A survey as one HTML page that loads nothing from outside, with charts in SVG.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use decaesar::internal::{KeyMap, printable};

use super::findings::{CLASSES, Findings, describe_file, describe_keys, with_commas};
use super::next_command;

/// The most bars of a chart.
const MOST_BARS: usize = 10;
/// The most items of a list of senders or of runs.
const MOST_LISTED: usize = 60;
const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>decaesar survey</title>\n<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

/// The user's text, escaped for the inside of an element. Quotes are left as they are, so the
/// result must never go in an attribute.
fn escaped(bytes: impl AsRef<[u8]>) -> String {
    printable(bytes.as_ref()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One row of a bar chart. `colour` is a class in `page.css`.
fn bar(findings: &Findings, label: &str, count: u64, colour: &str) -> String {
    let percent = 100.0 * findings.share(count);
    format!(
        "<span>{}</span><svg aria-hidden=\"true\"><rect class=\"{colour}\" width=\"{percent:.2}%\" height=\"100%\"/></svg>\
         <span>{} <span class=\"dim\">({percent:.1}%)</span></span>\n",
        escaped(label),
        with_commas(count),
    )
}

/// The label of the key map's row for `shift`. `None` is the row of messages with no sure shift.
fn row_label(shift: Option<u8>) -> String {
    match shift {
        None => "other".into(),
        Some(0) => "plain".into(),
        Some(shift) => format!("shift {shift}"),
    }
}

/// The class in `page.css` that colours the key map's row for `shift`.
fn row_colour(shift: Option<u8>) -> &'static str {
    match shift {
        None => "unsure",
        Some(0) => "plain",
        Some(_) => "decoded",
    }
}

/// A picture of the shifts along one file. The file's lines run from left to right. The top row is
/// for messages with no sure shift, and below that is a row for each shift that occurs. A cell is
/// the more opaque, the larger its share of its column's messages.
fn key_map(map: &KeyMap) -> String {
    let mut rows: Vec<_> = map.cells.keys().map(|&(_, shift)| shift).collect();
    rows.sort_by_key(|shift| shift.map(Reverse));
    rows.dedup();
    let mut column_totals = BTreeMap::<u64, u64>::new();
    for (&(column, _), count) in &map.cells {
        *column_totals.entry(column).or_default() += count;
    }
    let labels: String =
        rows.iter().map(|&shift| format!("<span>{}</span>", row_label(shift))).collect();
    let width = map.lines as f64 / (1_u64 << map.scale) as f64;
    let height = rows.len();
    let mut svg = format!(
        "<div class=\"map\"><div>{labels}</div>\
         <svg role=\"img\" aria-label=\"The shift at each line\" height=\"{height}em\" \
         viewBox=\"0 0 {width} {height}\" preserveAspectRatio=\"none\" \
         shape-rendering=\"crispEdges\">",
    );
    for (&(column, shift), &count) in &map.cells {
        let row = rows.iter().take_while(|&&above| above != shift).count();
        let colour = row_colour(shift);
        let label = row_label(shift);
        let opacity = (count as f64 / column_totals[&column] as f64).sqrt();
        let line = (column << map.scale) + 1;
        let _ = write!(
            svg,
            "<rect class=\"{colour}\" x=\"{column}\" y=\"{row}\" width=\"1\" height=\"1\" \
             opacity=\"{opacity:.2}\"><title>from line {line}: {label}, {count}</title></rect>"
        );
    }
    svg + &format!(
        "</svg><span></span><div><span>line 1</span><span>line {}</span></div></div>\n",
        with_commas(map.lines)
    )
}

/// A list of the first of `rows`, which says how many of `count` rows in all are left out.
fn list(rows: impl Iterator<Item = String>, count: u64, css_class: &str) -> String {
    let mut items: Vec<_> =
        rows.take(MOST_LISTED).map(|row| format!("<li>{}</li>\n", escaped(row))).collect();
    if let more @ 1.. = count - items.len() as u64 {
        items.push(format!("<li class=\"dim\">and {} more</li>\n", with_commas(more)));
    }
    format!("<ul class=\"{css_class}\">\n{}</ul>\n", items.concat())
}

/// The headline, a bar for each class of message, and the command to run next.
fn summary_section(findings: &Findings) -> String {
    let mut html = format!("<h1>{}</h1>\n<div class=\"bars\">\n", escaped(findings.headline()));
    for class in CLASSES {
        // Each class's name is also its colour in `page.css`.
        let name = class.to_string();
        html += &bar(findings, &name, findings.survey.classes[class as usize], &name);
    }
    let next = escaped(next_command::suggest(findings));
    html + &format!("</div>\n<p>Next: <code>{next}</code></p>\n")
}

/// The key map of the only file, or those of the files with the most decoded messages.
fn files_section(findings: &Findings) -> String {
    let files = &findings.survey.files;
    let ranked = if findings.has_several_files() {
        files.ranked()
    } else {
        files.list.iter().map(|file| (file, true)).collect()
    };
    let (drawn, others): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|&(_, is_drawn)| is_drawn);
    let mut html = String::from("<h2>The key along each file</h2>\n");
    for (file, _) in &drawn {
        html += &format!(
            "<h3>{} <span class=\"dim\">{}</span></h3>\n",
            escaped(findings.file_name(file.input)),
            describe_file(file)
        );
        html.extend(file.map.as_ref().map(key_map));
    }
    if !others.is_empty() {
        html += &format!(
            "<p class=\"dim\">{} more files hold something; --json lists them.</p>\n",
            with_commas(others.len() as u64)
        );
    } else if drawn.is_empty() {
        html += "<p>No file holds anything.</p>\n";
    }
    html
}

/// Each sender's keys, or nothing if the messages have no senders.
fn senders_section(findings: &Findings) -> String {
    let senders = findings.senders();
    if senders.is_empty() {
        return String::new();
    }
    let rows = senders.iter().map(|sender| format!("{}: {}", sender.name, describe_keys(sender)));
    format!("<h2>Senders</h2>\n{}", list(rows, senders.len() as u64, "senders"))
}

fn charts_section(findings: &Findings) -> String {
    let mut html = String::from("<div class=\"charts\">\n");
    for chart in findings.charts().iter().filter(|chart| !chart.bars.is_empty()) {
        let title = chart.title[..1].to_uppercase() + &chart.title[1..];
        html += &format!("<section><h2>{title}</h2><div class=\"bars\">\n");
        for shown in chart.shortened(MOST_BARS) {
            html += &bar(findings, &shown.label, shown.count, "plain");
        }
        html += "</div></section>\n";
    }
    html + "</div>\n"
}

fn runs_section(findings: &Findings) -> String {
    let survey = findings.survey;
    let runs = survey.runs.iter().filter(|run| findings.is_notable(run.input));
    format!(
        "<h2>Where the key changes</h2>\n<p>{}.</p>\n{}",
        findings.describe_key_changes(),
        list(runs.map(|run| findings.describe_run(run)), survey.run_count, "runs")
    )
}

fn samples_section(findings: &Findings) -> String {
    let mut html = String::from("<h2>Samples</h2>\n");
    for class in CLASSES {
        let samples = &findings.survey.samples[class as usize];
        if samples.is_empty() {
            continue;
        }
        html += &format!("<h3>{class}</h3>\n<ul>\n");
        for sample in samples {
            let location = if findings.is_notable(sample.input) {
                escaped(findings.location(sample.input, sample.line))
            } else {
                String::new()
            };
            let text = escaped(&sample.text);
            html +=
                &format!("<li><span class=\"dim\">{location}</span> <code>{text}</code></li>\n");
        }
        html += "</ul>\n";
    }
    html
}

/// The whole page.
pub fn render(findings: &Findings) -> String {
    let sections = [
        summary_section(findings),
        files_section(findings),
        senders_section(findings),
        charts_section(findings),
        runs_section(findings),
        samples_section(findings),
    ];
    format!("{HEAD}{}</html>\n", sections.concat())
}
