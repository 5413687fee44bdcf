//! What the command would print on stderr, as values that the page puts into words.

use decaesar::internal::{Flaw, Note, Severity, Totals};
use serde::Serialize;

/// Only this many notes are passed on, and any note that the input could not be read whole.
const MOST_NOTES: usize = 5;

#[derive(Serialize)]
struct ListedNote {
    line: Option<u64>,
    cause: String,
}

/// The notes on one input.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notes {
    listed: Vec<ListedNote>,
    /// How many more notes there were.
    unlisted: u64,
    /// Whether the input could not be read whole.
    has_failed: bool,
    /// What a good share of the messages looks like, if other options would do better.
    flaw: Option<&'static str>,
}

impl Notes {
    pub fn add(&mut self, note: Note) {
        let is_failure = note.severity == Severity::Failed;
        self.has_failed |= is_failure;
        if self.listed.len() < MOST_NOTES || is_failure {
            self.listed.push(ListedNote { line: note.line, cause: note.cause.into() });
        } else {
            self.unlisted += 1;
        }
    }

    /// Takes the commonest flaw from the `totals` of the finished run.
    pub fn add_flaw(&mut self, totals: &Totals) {
        self.flaw = totals.flaws.commonest().map(|flaw| match flaw {
            Flaw::Mixed => "mixed",
            Flaw::OtherCipher => "otherCipher",
            Flaw::Language => "language",
            Flaw::Script => "script",
        });
    }
}
