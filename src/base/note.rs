//! What the user is told when something goes wrong: a [`Note`] about an input, or a [`Flaw`] in an
//! answer.

use std::borrow::Cow;
use std::io;

/// How much a note matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A guess or an outcome that the user may not want.
    Remark,
    /// Text was left out of the output, as the format asks.
    Skipped,
    /// A record is faulty. Plain text output still has the whole record.
    Broken,
    /// The input could not be read whole.
    Failed,
}

/// One line for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// How much the note matters.
    pub severity: Severity,
    /// The line that the note is about, counted from 1. Inside the pipeline, lines are counted from
    /// the start of the batch.
    pub line: Option<u64>,
    /// What happened.
    pub cause: Cow<'static, str>,
}

impl Note {
    /// A note on the line that has `ends` line ends before it.
    pub(crate) fn at(severity: Severity, ends: usize, cause: impl Into<Cow<'static, str>>) -> Self {
        Self { severity, line: Some(ends as u64 + 1), cause: cause.into() }
    }

    /// A note that the input, or the rest of it, cannot be read.
    pub fn failure(cause: impl Into<Cow<'static, str>>) -> Self {
        Self { severity: Severity::Failed, line: None, cause: cause.into() }
    }
}

/// An error in words, without the system's error number.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// A sign that an answer is wrong or incomplete, and that other options may do better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Part of the message has another key, or none.
    Mixed,
    /// No shift makes language of the message, or its punctuation was shifted too.
    OtherCipher,
    /// The message's script is that of a built-in language which was not chosen.
    Language,
    /// No built-in language is written in the message's script.
    Script,
}
