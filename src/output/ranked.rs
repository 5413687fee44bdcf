//! `--top` as plain text: the best few keys of each message, for a person to read.

use super::message::Scratch;
use super::report::Report;
use crate::base::{Buffer, text::printable};
use crate::solve::verdict::{Answer, probability};

/// Appends the place of each selected message that is not blank, and a line for each of its
/// candidates.
pub fn write(report: &Report, scratch: &mut Scratch, out: &mut Buffer) {
    let mut plain = Buffer::default();
    for (index, (&message, ranked)) in report.batch.messages.iter().zip(report.ranked).enumerate() {
        let is_blank = report.batch.bytes[message.range()].trim_ascii().is_empty();
        if is_blank || !report.is_selected(index) {
            continue;
        }
        let field = report.field(index).map(|name| format!(" {name}")).unwrap_or_default();
        let place = format!("{}:{}{field}", report.file, report.line(message));
        out.push(format!("{}\n", printable(place.as_bytes())).as_bytes());
        for (answer, rank) in ranked.iter().zip(1..) {
            let label = describe(report, answer, rank);
            report.candidate_text(index, answer, scratch, &mut plain);
            out.push(format!("{label}  {}\n", printable(&plain)).as_bytes());
        }
    }
}

/// What stands before a candidate's plaintext: its rank, key, confidence and layers, and its
/// language and alphabet unless those go without saying.
fn describe(report: &Report, answer: &Answer, rank: i32) -> String {
    let config = report.config;
    let verdict = answer.verdict;
    let recipe = config.as_named(verdict.recipe(answer.plan.as_ref()));
    let percent = 100.0 * probability(verdict.confidence);
    let mut label = if config.names_ciphers() {
        let key = config.show_key(recipe.rule);
        format!("{rank:>3}. {percent:>6.2}% {} {key}", recipe.rule.cipher)
    } else {
        format!("{rank:>3}. shift {:>2} {percent:>6.2}%", verdict.key.shift)
    };
    for layer in recipe.layers() {
        label = label + " +" + layer.name();
    }
    let names_language = config.languages.expected_models().len() > 1 || verdict.lang > 0;
    let language = names_language.then(|| config.languages.name(verdict.lang));
    for name in language.into_iter().chain(report.alphabet(verdict)) {
        label = label + " " + name;
    }
    label
}
