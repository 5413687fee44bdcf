//! A survey as one page that loads nothing, with charts in SVG.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use decaesar::internal::{KeyMap, printable};

use super::findings::{CLASSES, Chart, Findings, grouped};

const MOST_BARS: usize = 10;
const MOST_LISTED: usize = 60;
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

/// Lines go across, and there is a row for each shift that occurs, under one for all other messages.
fn key_map(map: &KeyMap) -> String {
    let mut rows: Vec<_> = map.cells.keys().map(|cell| cell.1).collect();
    rows.sort_by_key(|shift| shift.map(Reverse));
    rows.dedup();
    let name = |shift: Option<u8>| match shift {
        None => ("unsure", "other".into()),
        Some(0) => ("plain", "plain".into()),
        Some(shift) => ("decoded", format!("shift {shift}")),
    };
    let mut sums = BTreeMap::<u64, u64>::new();
    map.cells.iter().for_each(|(&(column, _), count)| *sums.entry(column).or_default() += count);
    let labels: String =
        rows.iter().map(|&shift| format!("<span>{}</span>", name(shift).1)).collect();
    let mut svg = format!(
        "<div class=\"map\"><div>{labels}</div>\
         <svg role=\"img\" aria-label=\"The shift at each line\" height=\"{count}em\" viewBox=\"0 0 {} {count}\" preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\">",
        map.lines as f64 / (1_u64 << map.scale) as f64,
        count = rows.len(),
    );
    for (&(column, shift), &count) in &map.cells {
        let (row, (colour, name)) =
            (rows.iter().take_while(|&&own| own != shift).count(), name(shift));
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

/// The files that hold the most, each with the key along it; or the only one.
fn files(findings: &Findings) -> String {
    let (files, mut part) =
        (&findings.survey.files, String::from("<h2>The key along each file</h2>\n"));
    let ranked = if findings.has_several_files() {
        files.ranked()
    } else {
        files.list.iter().map(|own| (own, true)).collect()
    };
    let (drawn, others): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|entry| entry.1);
    for (own, _) in &drawn {
        part += &format!(
            "<h3>{} <span class=\"dim\">{}</span></h3>\n",
            text(findings.file(own.input)),
            findings.holding(own)
        );
        part.extend(own.map.as_ref().map(key_map));
    }
    match others.len() {
        0 if drawn.is_empty() => part + "<p>No file holds anything.</p>\n",
        0 => part,
        more => {
            part + &format!(
                "<p class=\"dim\">{} more files hold something; --json lists them.</p>\n",
                grouped(more as u64)
            )
        }
    }
}

/// A list of the first `rows`, of which there are `count` in all.
fn list(rows: impl Iterator<Item = String>, count: u64, class: &str) -> String {
    let mut items: Vec<_> =
        rows.take(MOST_LISTED).map(|row| format!("<li>{}</li>\n", text(row))).collect();
    if let more @ 1.. = count - items.len() as u64 {
        items.push(format!("<li class=\"dim\">and {} more</li>\n", grouped(more)));
    }
    format!("<ul class=\"{class}\">\n{}</ul>\n", items.concat())
}

pub fn page(findings: &Findings) -> String {
    let (survey, next) = (findings.survey, text(findings.next()));
    let mut page = format!("{HEAD}<h1>{}</h1>\n<div class=\"bars\">\n", text(findings.headline()));
    for class in CLASSES.map(|class| (class.to_string(), survey.classes[class as usize])) {
        page += &bar(findings, &class.0, class.1, &class.0);
    }
    page += &format!("</div>\n<p>Next: <code>{next}</code></p>\n{}", files(findings));
    if let groups @ [_, ..] = &findings.groups()[..] {
        let rows = groups.iter().map(|group| format!("{}: {}", group.name, findings.keys(group)));
        page += &format!("<h2>Senders</h2>\n{}", list(rows, groups.len() as u64, "senders"));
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
    let runs = survey
        .runs
        .iter()
        .filter(|run| findings.is_notable(run.input))
        .map(|run| findings.run(run));
    page += &format!(
        "<p>{}.</p>\n{}<h2>Samples</h2>\n",
        findings.changes(),
        list(runs, survey.run_count, "runs")
    );
    for class in CLASSES.into_iter().filter(|&class| !survey.samples[class as usize].is_empty()) {
        page += &format!("<h3>{class}</h3>\n<ul>\n");
        for sample in &survey.samples[class as usize] {
            let place = findings
                .is_notable(sample.input)
                .then(|| findings.place(sample.input, sample.line));
            let (place, own) = (text(place.unwrap_or_default()), text(&sample.text));
            page += &format!("<li><span class=\"dim\">{place}</span> <code>{own}</code></li>\n");
        }
        page += "</ul>\n";
    }
    page + "</html>\n"
}
