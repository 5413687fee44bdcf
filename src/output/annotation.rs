//! What `--annotate` says of a message. The input's format puts that into the record.

use super::report::Report;
use crate::base::Buffer;
use crate::cipher::Layer;
use crate::cracker::Room;
use crate::format::Annotation;
use crate::solve::verdict::probability;

/// What follows a field's name in those that are added: the first `count`, and that of spans.
pub fn suffixes(count: usize, has_spans: bool) -> &'static [&'static str] {
    const ALL: [&str; 7] = ["_shift", "_confidence", "_lang", "_cipher", "_key", "_layers", SPANS];
    match (count, has_spans) {
        (3, true) => &[ALL[0], ALL[1], ALL[2], SPANS],
        (5, true) => &[ALL[0], ALL[1], ALL[2], ALL[3], ALL[4], SPANS],
        _ => &ALL[..count + usize::from(has_spans)],
    }
}

const SPANS: &str = "_spans";

/// The annotation that has `suffix` for message `index`.
pub fn value(report: &Report, index: usize, suffix: &str, room: &mut Room) -> Annotation {
    let verdict = report.verdicts[index];
    let recipe = verdict.recipe(report.page.plan(index));
    match suffix {
        "_shift" => Annotation::Number(verdict.key.shift.to_string()),
        "_confidence" => Annotation::Number(format!("{:.4}", probability(verdict.confidence))),
        "_lang" => Annotation::Text(report.languages.name(verdict.lang).to_owned()),
        "_cipher" => Annotation::Text(recipe.rule.cipher.to_string()),
        "_key" => Annotation::Text(report.ciphers.key(recipe.rule)),
        "_layers" => {
            Annotation::Text(recipe.layers().map(Layer::name).collect::<Vec<_>>().join(" "))
        }
        _ => {
            report.plaintext(index, report.treatment(index), room, &mut Buffer::default());
            Annotation::Ranges(room.marks.iter().map(|mark| mark.new.clone()).collect())
        }
    }
}
