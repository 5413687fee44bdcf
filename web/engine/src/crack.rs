//! The text of the page's box, cracked as the command cracks its standard input.

use decaesar::Cracker;
use decaesar::internal::{Input, Job, Origin, OutputFormat, config, run};
use serde::{Deserialize, Serialize};

use crate::Outcome;
use crate::notes::Notes;
use crate::reading::{Piece, Reading, Recipe, push_undecoded};

/// How many of a message's likeliest readings the page lists.
const READINGS: usize = 6;

/// Where a record of the command's JSON Lines says that its message is.
#[derive(Deserialize)]
struct Place {
    line: u64,
    field: Option<String>,
}

/// What was found for one message.
#[derive(Serialize)]
struct Message {
    line: u64,
    field: Option<String>,
    text: String,
    confidence: f64,
    lang: String,
    recipes: Vec<Recipe>,
}

#[derive(Serialize)]
pub struct Answer {
    /// The command's output.
    pieces: Vec<Piece>,
    messages: Vec<Message>,
    notes: Notes,
}

#[derive(Serialize)]
pub struct Candidate {
    pieces: Vec<Piece>,
    confidence: f64,
}

/// Runs `job` on `text`. Returns the output, and adds the run's notes to `notes`.
fn output_of(job: &Job, text: &str, notes: &mut Notes) -> Outcome<String> {
    let mut sink = (Vec::new(), Vec::new());
    let totals = run(job, &[Input::new("-", Origin::Memory(text.as_bytes()))], &mut sink)?;
    let (output, noted) = sink;
    noted.into_iter().for_each(|note| notes.add(note));
    notes.add_flaw(&totals);
    Ok(String::from_utf8_lossy(&output).into_owned())
}

/// Runs the command twice on `text`: for its output, and for its report on each message.
pub fn crack(cracker: &Cracker, text: &str) -> Outcome<Answer> {
    let mut notes = Notes::default();
    let job = Job { seek_flaws: true, ..Job::new(config(cracker)) };
    let output = output_of(&job, text, &mut notes)?;
    let report_job = Job { format: OutputFormat::Jsonl, ..job };
    let report = output_of(&report_job, text, &mut Notes::default())?;

    let mut pieces = Vec::new();
    let mut messages = Vec::new();
    let mut rest = output.as_str();
    for record in report.lines() {
        let Place { line, field } = serde_json::from_str(record)?;
        let reading: Reading = serde_json::from_str(record)?;
        // A plaintext that its format has escaped is not found in the output, and so is not marked.
        if let Some((before, after)) = rest.split_once(&reading.text) {
            push_undecoded(&mut pieces, before);
            reading.push_pieces(&mut pieces);
            rest = after;
        }
        let recipes = reading.recipes();
        let Reading { text, confidence, lang, .. } = reading;
        messages.push(Message { line, field, text, confidence, lang, recipes });
    }
    push_undecoded(&mut pieces, rest);
    Ok(Answer { pieces, messages, notes })
}

/// The likeliest readings of `text` as one message, as `decaesar explain` lists them.
pub fn readings(cracker: &Cracker, text: &str) -> Vec<Candidate> {
    let candidate = |reading: Reading| {
        let mut pieces = Vec::new();
        reading.push_pieces(&mut pieces);
        Candidate { pieces, confidence: reading.confidence }
    };
    cracker.candidates(text).take(READINGS).map(Reading::from).map(candidate).collect()
}
