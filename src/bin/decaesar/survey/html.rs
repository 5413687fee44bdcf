//! A survey as one page that loads nothing, with charts in SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use decaesar::internal::{KeyMap, MOST_MAPPED, printable};

use super::findings::{CLASSES, Chart, Findings, grouped};

const MOST_BARS: usize = 10;
const MOST_RUNS: usize = 60;
const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>decaesar survey</title>\n<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

/// Users' text, for the inside of an element. None is put in an attribute.
fn text(bytes: impl AsRef<[u8]>) -> String {
    printable(bytes.as_ref()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn bar(findings: &Findings, label: &str, count: u64, colour: &str) -> String {
    let percent = 100.0 * findings.share(count);
    format!(
        "<span>{}</span><svg aria-hidden=\"true\"><rect class=\"{colour}\" width=\"{percent:.2}%\" height=\"100%\"/></svg>\
         <span>{} <span class=\"dim\">({percent:.1}%)</span></span>\n",
        text(label),
        grouped(count),
    )
}

/// Lines go across and shifts go up, with a row on top for messages that have no sure shift.
fn key_map(map: &KeyMap, shifts: u8) -> String {
    let top = map.cells.keys().filter_map(|cell| cell.1).max().unwrap_or(0).max(shifts - 1);
    let (mut sums, rows) = (BTreeMap::<u64, u64>::new(), u32::from(top) + 3);
    map.cells.iter().for_each(|(&(column, _), count)| *sums.entry(column).or_default() += count);
    let mut svg = format!(
        "<div class=\"map\"><div><span>other</span><span>shift {}</span><span>plain</span></div>\
         <svg role=\"img\" aria-label=\"The shift at each line\" viewBox=\"0 0 {} {rows}\" preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\">",
        top.div_ceil(2),
        map.lines as f64 / (1_u64 << map.scale) as f64,
    );
    for (&(column, shift), &count) in &map.cells {
        let (row, colour, name) = match shift {
            None => (0, "unsure", "unsure, or another cipher".into()),
            Some(0) => (rows - 1, "plain", "shift 0".into()),
            Some(shift) => (rows - 1 - u32::from(shift), "decoded", format!("shift {shift}")),
        };
        let (opacity, line) =
            ((count as f64 / sums[&column] as f64).sqrt(), (column << map.scale) + 1);
        let _ = write!(
            svg,
            "<rect class=\"{colour}\" x=\"{column}\" y=\"{row}\" width=\"1\" height=\"1\" opacity=\"{opacity:.2}\"><title>from line {line}: {name}, {count}</title></rect>"
        );
    }
    svg + &format!(
        "</svg><span></span><div><span>line 1</span><span>line {}</span></div></div>\n",
        grouped(map.lines)
    )
}

pub fn page(findings: &Findings) -> String {
    let (survey, next) = (findings.survey, text(findings.next()));
    let mut page = format!("{HEAD}<h1>{}</h1>\n<div class=\"bars\">\n", text(findings.headline()));
    for class in CLASSES.map(|class| (class.to_string(), survey.classes[class as usize])) {
        page += &bar(findings, &class.0, class.1, &class.0);
    }
    page +=
        &format!("</div>\n<p>Next: <code>{next}</code></p>\n<h2>The key along each file</h2>\n");
    for (&input, map) in &survey.maps {
        page += &format!("<h3>{}</h3>\n", text(findings.file(input)));
        page += &key_map(map, findings.engine.shift_count());
    }
    if findings.has_several_files() {
        page += &format!("<p class=\"dim\">At most the first {MOST_MAPPED} files are drawn.</p>\n");
    }
    page += "<div class=\"charts\">\n";
    for Chart(title, bars) in findings.charts().iter().filter(|chart| !chart.1.is_empty()) {
        let (title, bars) =
            (title[..1].to_uppercase() + &title[1..], Chart::shortened(bars, MOST_BARS));
        page += &format!("<section><h2>{title}</h2><div class=\"bars\">\n");
        page.extend(bars.iter().map(|(label, count)| bar(findings, label, *count, "plain")));
        page += "</div></section>\n";
    }
    page += "</div>\n<h2>Where the key changes</h2>\n";
    page += &format!("<p>{}.</p>\n<ul class=\"runs\">\n", findings.changes());
    for run in survey.runs.iter().take(MOST_RUNS) {
        page += &format!("<li>{}</li>\n", text(findings.run(run)));
    }
    if let more @ 1.. = survey.run_count.saturating_sub(MOST_RUNS as u64) {
        page += &format!("<li class=\"dim\">and {} more</li>\n", grouped(more));
    }
    page += "</ul>\n<h2>Samples</h2>\n";
    for class in CLASSES.into_iter().filter(|&class| !survey.samples[class as usize].is_empty()) {
        page += &format!("<h3>{class}</h3>\n<ul>\n");
        for sample in &survey.samples[class as usize] {
            let (place, own) =
                (text(findings.place(sample.input, sample.line)), text(&sample.text));
            page += &format!("<li><span class=\"dim\">{place}</span> <code>{own}</code></li>\n");
        }
        page += "</ul>\n";
    }
    page + "</html>\n"
}
