//! The best few keys of each message, for a person to read.

use super::message::Scratch;
use super::report::Report;
use crate::base::{Buffer, text::printable};
use crate::solve::verdict::probability;

pub fn write(report: &Report, scratch: &mut Scratch, out: &mut Buffer) {
    let (languages, mut plain) = (&report.config.languages, Buffer::default());
    for (index, (&message, ranked)) in report.batch.messages.iter().zip(report.ranked).enumerate() {
        if report.batch.bytes[message.range()].trim_ascii().is_empty() || !report.is_selected(index)
        {
            continue;
        }
        let field = report.field(index).map(|name| format!(" {name}")).unwrap_or_default();
        let place = format!("{}:{}{field}", report.file, report.line(message));
        out.push(format!("{}\n", printable(place.as_bytes())).as_bytes());
        for (answer, rank) in ranked.iter().zip(1..) {
            let (verdict, recipe) = (
                answer.verdict,
                report.config.as_named(answer.verdict.recipe(answer.plan.as_ref())),
            );
            let percent = 100.0 * probability(verdict.confidence);
            let (cipher, key) = (recipe.rule.cipher, report.config.show_key(recipe.rule));
            let mut line = match report.config.names_ciphers() {
                true => format!("{rank:>3}. {percent:>6.2}% {cipher} {key}"),
                false => format!("{rank:>3}. shift {:>2} {percent:>6.2}%", verdict.key.shift),
            };
            recipe.layers().for_each(|layer| line = format!("{line} +{}", layer.name()));
            let lang = (languages.expected_models().len() > 1 || verdict.lang > 0)
                .then(|| languages.name(verdict.lang));
            for label in lang.into_iter().chain(report.alphabet(verdict)) {
                line = line + " " + label;
            }
            report.candidate(index, answer, scratch, &mut plain);
            out.push(format!("{line}  {}\n", printable(&plain)).as_bytes());
        }
    }
}
