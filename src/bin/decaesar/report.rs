//! What a run says on stderr while it works: notes on the inputs, hints and a progress bar. The
//! notes also decide the exit status.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use decaesar::Alphabet;
use decaesar::internal::{Note, Severity, caution};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::failure::{Failure, Outcome, say};

/// A limit on the notes of one severity, so that a bad corpus cannot flood the terminal.
struct Limit {
    /// How many notes are printed. Later notes are only counted.
    printed: u64,
    /// What the line that sums up the unprinted notes calls them.
    noun: &'static str,
}

/// The limit for each [`Severity`], in the order of that enum.
const LIMITS: [Limit; 4] = [
    Limit { printed: 5, noun: "notes" },
    Limit { printed: 5, noun: "files with a title above their blocks" },
    Limit { printed: 10, noun: "broken records" },
    Limit { printed: 50, noun: "inputs that failed" },
];
/// A run shorter than this shows no progress bar.
const PROGRESS_AFTER: Duration = Duration::from_secs(1);

struct Progress {
    /// The count of bytes that the pipeline has read, which its threads keep up to date.
    bytes_read: Arc<AtomicU64>,
    bar: ProgressBar,
    /// When the bar is to appear, or `None` once it has appeared.
    due: Option<Instant>,
}

/// Prints notes and hints, and remembers whether any note was an error.
pub struct Reporter {
    /// Whether to print only errors.
    quiet: bool,
    /// The number of notes so far of each [`Severity`].
    counts: [u64; 4],
    progress: Option<Progress>,
}

impl Reporter {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, counts: [0; 4], progress: None }
    }

    /// Prints `line` without tearing the progress bar.
    fn say(&self, line: &str) {
        match &self.progress {
            Some(progress) => progress.bar.suspend(|| say(line)),
            None => say(line),
        }
    }

    /// Prints a line of advice, unless the run is quiet.
    pub fn hint(&self, hint: &str) {
        if !self.quiet {
            self.say(&format!("decaesar: {hint}"));
        }
    }

    pub fn hints(&self, hints: impl IntoIterator<Item = String>) {
        hints.into_iter().for_each(|hint| self.hint(&hint));
    }

    /// Prints the library's warning about the user's `alphabet`, if the library has one.
    pub fn caution(&self, alphabet: Option<&Alphabet>) {
        if let Some(caution) = alphabet.and_then(caution) {
            self.hint(&caution);
        }
    }

    /// Counts a `note` on `file`, and prints the note if its severity is within its limit.
    pub fn note(&mut self, file: &str, note: &Note) {
        if self.quiet && note.severity < Severity::Broken {
            return;
        }
        let severity = note.severity as usize;
        self.counts[severity] += 1;
        if self.counts[severity] <= LIMITS[severity].printed {
            self.say(&match note.line {
                Some(line) => format!("{file}:{line}: {}", note.cause),
                None => format!("decaesar: {file}: {}", note.cause),
            });
        }
    }

    /// Whether an input could not be read, or could not be given its output.
    pub fn has_failed(&self) -> bool {
        self.counts[Severity::Failed as usize] > 0
    }

    /// Sets up a bar of `bytes_read` out of `total`, which appears if the run turns out to be long.
    pub fn show_progress(&mut self, bytes_read: Arc<AtomicU64>, total: Option<u64>) {
        let template = match total {
            Some(_) => {
                "{wide_bar} {percent:>3}%  {bytes}/{total_bytes}  {bytes_per_sec}  {eta} left"
            }
            None => "{bytes}  {bytes_per_sec}  {elapsed}",
        };
        if !self.quiet
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
                .with_style(style);
            self.progress =
                Some(Progress { bytes_read, bar, due: Some(Instant::now() + PROGRESS_AFTER) });
        }
    }

    /// Moves the progress bar on, and reveals the bar once it is due.
    pub fn update_progress(&mut self) {
        let Some(Progress { bytes_read, bar, due }) = &mut self.progress else { return };
        if due.take_if(|due| Instant::now() >= *due).is_some() {
            bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(5));
        }
        bar.set_position(bytes_read.load(Ordering::Relaxed));
    }

    /// Removes the progress bar, and sums up the notes that were not printed. Fails if any note was
    /// an error.
    pub fn close(&mut self) -> Outcome {
        if let Some(progress) = self.progress.take() {
            progress.bar.finish_and_clear();
        }
        for (count, Limit { printed, noun }) in self.counts.into_iter().zip(LIMITS) {
            if count > printed {
                say(&format!("decaesar: and {} more {noun}, {count} in all", count - printed));
            }
        }
        let errors = &self.counts[Severity::Broken as usize..];
        if errors.iter().any(|&count| count > 0) { Err(Failure::Reported) } else { Ok(()) }
    }
}
