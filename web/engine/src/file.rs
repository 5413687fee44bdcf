//! A file, streamed through the command's own pipeline.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use decaesar::Cracker;
use decaesar::internal::{Input, Job, Note, Origin, Pull, Sink, Totals, config, printable, run};
use serde::Serialize;

use crate::Outcome;
use crate::host::Channel;
use crate::notes::Notes;

/// The page's progress bar moves whenever a batch is read. A search for other ciphers can take a tenth
/// of a second for one line, so its batches are this small. The output does not depend on their size.
const SEARCH_BATCH_BYTES: usize = 8 << 10;

/// Sends the plaintext to the worker, and keeps the notes.
#[derive(Default)]
struct Output {
    notes: Notes,
}

impl Sink for Output {
    fn write(&mut self, _input: usize, bytes: &[u8]) -> io::Result<()> {
        Channel::Bytes.write_all(bytes)
    }

    fn note(&mut self, _input: usize, note: Note) {
        self.notes.add(note);
    }
}

#[derive(Serialize)]
struct Sample {
    line: u64,
    text: String,
}

/// What `decaesar survey` finds. Arrays have the decoded messages, the plain and the unsure.
#[derive(Serialize)]
pub struct Survey {
    messages: u64,
    classes: [u64; 3],
    samples: [Vec<Sample>; 3],
    shifts: BTreeMap<u8, u64>,
    languages: BTreeMap<String, u64>,
    ciphers: BTreeMap<String, u64>,
}

/// Runs `job` on the file that the worker supplies.
fn run_on_file(mut job: Job, name: &str, output: &mut Output) -> Outcome<Totals> {
    if job.config.names_ciphers() {
        job.batch_bytes = SEARCH_BATCH_BYTES;
    }
    // The page unpacks an archive beforehand, so one that gets here is inside another, and is refused.
    job.read.opens_archives = false;
    let read = |into: &mut [u8]| Channel::Bytes.read(into);
    Ok(run(&job, &[Input::new(name, Origin::Reader(Pull(&read)))], output)?)
}

/// Writes the plaintext of the file called `name`.
pub fn decode(cracker: &Cracker, name: &str) -> Outcome<Notes> {
    let job = Job { seek_flaws: true, ..Job::new(config(cracker)) };
    let mut output = Output::default();
    let totals = run_on_file(job, name, &mut output)?;
    output.notes.add_flaw(&totals);
    Ok(output.notes)
}

/// Counts what is in the file called `name`.
pub fn survey(cracker: &Cracker, name: &str) -> Outcome<Survey> {
    let job = Job { survey: true, ..Job::new(config(cracker)) };
    let totals = run_on_file(job, name, &mut Output::default())?;
    let survey = *totals.survey.unwrap_or_default();
    let samples = survey.samples.map(|of_class| {
        of_class
            .iter()
            .map(|own| Sample { line: own.line, text: printable(&own.text).into() })
            .collect()
    });
    let ciphers = survey.ciphers.iter().map(|(cipher, &count)| (cipher.to_string(), count));
    Ok(Survey {
        messages: totals.messages,
        classes: survey.classes,
        samples,
        shifts: survey.shifts,
        languages: survey.languages,
        ciphers: ciphers.collect(),
    })
}
