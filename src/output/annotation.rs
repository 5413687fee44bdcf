//! What `--annotate` says of a message. The input's format puts that into the record.

use super::message::Scratch;
use super::report::Report;
use crate::base::Buffer;
use crate::config::Config;
use crate::format::Annotation;
use crate::recipe::Layer;
use crate::solve::verdict::probability;

/// What follows a field's name in the columns or keys that are added for the field.
pub fn suffixes(config: &Config) -> &'static [&'static str] {
    const ALL: [&str; 7] = ["_shift", "_confidence", "_lang", "_cipher", "_key", "_layers", SPANS];
    let count = 3 + 2 * usize::from(config.names_ciphers()) + usize::from(config.options.unwrap);
    match (count, config.lists_spans()) {
        (3, true) => &[ALL[0], ALL[1], ALL[2], SPANS],
        (5, true) => &[ALL[0], ALL[1], ALL[2], ALL[3], ALL[4], SPANS],
        (_, has_spans) => &ALL[..count + usize::from(has_spans)],
    }
}

const SPANS: &str = "_spans";

/// The annotation that has `suffix` for message `index`.
pub fn value(report: &Report, index: usize, suffix: &str, scratch: &mut Scratch) -> Annotation {
    let verdict = report.verdicts[index];
    let recipe = report.recipe(index);
    match suffix {
        "_shift" => Annotation::Number(verdict.key.shift.to_string()),
        "_confidence" => Annotation::Number(format!("{:.4}", probability(verdict.confidence))),
        "_lang" => Annotation::Text(report.config.languages.name(verdict.lang).to_owned()),
        "_cipher" => Annotation::Text(recipe.rule.cipher.to_string()),
        "_key" => Annotation::Text(report.config.show_key(recipe.rule)),
        "_layers" => {
            Annotation::Text(recipe.layers().map(Layer::name).collect::<Vec<_>>().join(" "))
        }
        _ => {
            report.plaintext(index, report.treatment(index), scratch, &mut Buffer::default());
            Annotation::Ranges(scratch.marks.iter().map(|mark| mark.new.clone()).collect())
        }
    }
}
