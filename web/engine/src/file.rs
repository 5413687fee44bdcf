//! A file, streamed through the command's own pipeline.

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

use decaesar::Cracker;
use decaesar::internal::{Input, Job, Note, Origin, Pull, Severity, Sink, printable};
use serde_json::{Value, json};

use crate::Outcome;
use crate::host::Channel;

const MOST_NOTES: usize = 5;

#[derive(Default)]
struct Download {
    notes: Vec<String>,
    has_failed: bool,
}

impl Sink for Download {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        Channel::Bytes.write_all(bytes)
    }

    fn note(&mut self, _: usize, Note { severity, line, cause }: Note) {
        self.has_failed |= severity == Severity::Failed;
        if self.notes.len() < MOST_NOTES || severity == Severity::Failed {
            self.notes.push(
                line.map_or_else(|| cause.to_string(), |line| format!("line {line}: {cause}")),
            );
        }
    }
}

/// Writes the file's plaintext, or else takes its `survey`.
pub fn run(cracker: &Cracker, survey: bool) -> Outcome {
    let read = |into: &mut [u8]| Channel::Bytes.read(into);
    let (job, mut sink) =
        (Job { survey, threads: NonZeroUsize::new(1), ..Job::new(cracker) }, Download::default());
    let totals =
        decaesar::internal::run(&job, &[Input::new("", Origin::Reader(Pull(&read)))], &mut sink)?;
    let survey = totals.survey.unwrap_or_default();
    let samples = survey.samples.iter().map(|samples| {
        samples
            .iter()
            .map(|own| json!({"line": own.line, "text": printable(&own.text)}))
            .collect::<Value>()
    });
    Ok(json!({
        "messages": totals.messages, "notes": sink.notes, "hasFailed": sink.has_failed,
        "classes": survey.classes, "samples": Value::from_iter(samples), "runs": survey.run_count,
        "shifts": survey.shifts, "languages": survey.languages,
        "ciphers": Value::from_iter(survey.ciphers.iter().map(|(cipher, &count)| (cipher.to_string(), count))),
    }))
}
