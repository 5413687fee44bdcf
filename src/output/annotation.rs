//! What `--annotate` says of a message. Each value goes into a new column or key, whose name is
//! that of the message's field with a suffix such as `_shift`. The input's format does the
//! inserting.

use super::message::Scratch;
use super::report::Report;
use crate::base::Buffer;
use crate::config::Config;
use crate::format::Annotation;
use crate::recipe::Layer;
use crate::solve::verdict::probability;

const SHIFT: &str = "_shift";
const CONFIDENCE: &str = "_confidence";
const LANG: &str = "_lang";
const CIPHER: &str = "_cipher";
const KEY: &str = "_key";
const LAYERS: &str = "_layers";
const SPANS: &str = "_spans";

/// The suffixes of the annotations that a run adds to each field. There are always the first three.
/// A run that names ciphers adds the next two, and `--unwrap` one more. Spans come last, if listed.
pub fn suffixes(config: &Config) -> &'static [&'static str] {
    const ALL: [&str; 7] = [SHIFT, CONFIDENCE, LANG, CIPHER, KEY, LAYERS, SPANS];
    let count = 3 + 2 * usize::from(config.names_ciphers()) + usize::from(config.options.unwrap);
    match (count, config.lists_spans()) {
        (3, true) => &[SHIFT, CONFIDENCE, LANG, SPANS],
        (5, true) => &[SHIFT, CONFIDENCE, LANG, CIPHER, KEY, SPANS],
        (_, has_spans) => &ALL[..count + usize::from(has_spans)],
    }
}

/// The annotation that has `suffix` for message `index`.
pub fn value(report: &Report, index: usize, suffix: &str, scratch: &mut Scratch) -> Annotation {
    let verdict = report.verdicts[index];
    let recipe = report.recipe(index);
    match suffix {
        SHIFT => Annotation::Number(verdict.key.shift.to_string()),
        CONFIDENCE => Annotation::Number(format!("{:.4}", probability(verdict.confidence))),
        LANG => Annotation::Text(report.config.languages.name(verdict.lang).to_owned()),
        CIPHER => Annotation::Text(recipe.rule.cipher.to_string()),
        KEY => Annotation::Text(report.config.show_key(recipe.rule)),
        LAYERS => Annotation::Text(recipe.layers().map(Layer::name).collect::<Vec<_>>().join(" ")),
        // Only `SPANS` is left. Writing the plaintext is what finds the places of the spans in it.
        _ => {
            report.plaintext(index, report.treatment(index), scratch, &mut Buffer::default());
            Annotation::Ranges(scratch.marks.iter().map(|mark| mark.new.clone()).collect())
        }
    }
}
