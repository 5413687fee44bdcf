//! All that a run says on stderr: notes, their sums, progress and statistics.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use decaesar::internal::{Flaw, Kernel, Note, Severity, Totals, caution};
use decaesar::{Alphabet, Options};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::advice;
use crate::failure::{Failure, Outcome, say};

/// For each severity: how many notes are printed before the rest are only counted, and what the
/// rest are called.
const LIMITS: [(u64, &str); 4] = [
    (5, "notes"),
    (5, "files with a title above their blocks"),
    (10, "broken records"),
    (50, "inputs that failed"),
];
/// A run shorter than this shows no progress bar.
const PROGRESS_AFTER: Duration = Duration::from_secs(1);

struct Progress {
    read: Arc<AtomicU64>,
    bar: ProgressBar,
    /// When the bar is to appear, until it has.
    due: Option<Instant>,
}

pub struct Reporter {
    quiet: bool,
    counts: [u64; 4],
    progress: Option<Progress>,
}

impl Reporter {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, counts: [0; 4], progress: None }
    }

    fn say(&self, line: &str) {
        match &self.progress {
            Some(progress) => progress.bar.suspend(|| say(line)),
            None => say(line),
        }
    }

    pub fn hint(&self, hint: &str) {
        if !self.quiet {
            self.say(&format!("decaesar: {hint}"));
        }
    }

    pub fn hints(&self, hints: Vec<String>) {
        hints.iter().for_each(|hint| self.hint(hint));
    }

    pub fn caution(&self, alphabet: Option<&Alphabet>) {
        if let Some(caution) = alphabet.and_then(caution) {
            self.hint(&caution);
        }
    }

    pub fn note(&mut self, file: &str, note: &Note) {
        if self.quiet && note.severity < Severity::Broken {
            return;
        }
        let kind = note.severity as usize;
        self.counts[kind] += 1;
        if self.counts[kind] <= LIMITS[kind].0 {
            self.say(&match note.line {
                Some(line) => format!("{file}:{line}: {}", note.cause),
                None => format!("decaesar: {file}: {}", note.cause),
            });
        }
    }

    /// Whether an input could not be read.
    pub fn has_failed(&self) -> bool {
        self.counts[Severity::Failed as usize] > 0
    }

    /// Shows how many of `total` bytes have been `read`, if the run turns out to be long.
    pub fn show_progress(&mut self, read: Arc<AtomicU64>, total: Option<u64>) {
        let template = match total {
            Some(_) => {
                "{wide_bar} {percent:>3}%  {bytes}/{total_bytes}  {bytes_per_sec}  {eta} left"
            }
            None => "{bytes}  {bytes_per_sec}  {elapsed}",
        };
        if let (false, Ok(style)) = (self.quiet, ProgressStyle::with_template(template)) {
            let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
                .with_style(style);
            self.progress =
                Some(Progress { read, bar, due: Some(Instant::now() + PROGRESS_AFTER) });
        }
    }

    pub fn tick(&mut self) {
        let Some(Progress { read, bar, due }) = &mut self.progress else { return };
        if due.take_if(|due| Instant::now() >= *due).is_some() {
            bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(5));
        }
        bar.set_position(read.load(Ordering::Relaxed));
    }

    /// Sums up the notes that were not printed. Fails if any note was an error.
    pub fn close(&mut self) -> Outcome {
        if let Some(progress) = self.progress.take() {
            progress.bar.finish_and_clear();
        }
        for (count, (limit, what)) in self.counts.into_iter().zip(LIMITS) {
            if count > limit {
                say(&format!("decaesar: and {} more {what}, {count} in all", count - limit));
            }
        }
        let errors = &self.counts[Severity::Broken as usize..];
        if errors.iter().any(|&count| count > 0) { Err(Failure::Reported) } else { Ok(()) }
    }

    pub fn sum_up(&self, totals: &Totals, options: &Options) {
        let least = options.min_confidence;
        if least > 0.0 {
            let Totals { withheld, messages, .. } = totals;
            self.hint(&format!("{withheld} of {messages} messages were under confidence {least}, and left as they came"));
        }
        let searched = totals.searched.messages;
        let unexplained = totals.searched.unexplained;
        let pieces = totals.searched.pieces;
        if pieces > 1 && 2 * pieces >= searched {
            self.hint("the lines look like pieces of one message, whose ciphertext holds line ends; try --split whole");
        } else if unexplained > 0 && unexplained == searched {
            self.hint(&format!(
                "no cipher explains {}",
                if searched == 1 {
                    "the message, so it was left as it came"
                } else {
                    "any message, so all were left as they came"
                }
            ));
        }
        if let Some(flaw) =
            totals.flaws.commonest().filter(|&flaw| flaw != Flaw::Mixed || unexplained == 0)
        {
            let subject =
                if totals.messages == 1 { "the message looks" } else { "many messages look" };
            let own_script =
                (flaw == Flaw::Script).then_some("--model, or --alphabet with --shift");
            let flags = advice::flags(Some(flaw), options).or(own_script);
            let advice = flags.map(|flags| format!("; try {flags}")).unwrap_or_default();
            self.hint(&format!("{subject} {}{advice}", advice::look(flaw)));
        }
    }
}

pub fn stats(totals: &Totals, time: Duration, kernel: Kernel, threads: usize) {
    let seconds = time.as_secs_f64();
    let (bytes, messages) = (totals.bytes as f64, totals.messages as f64);
    let keys: Vec<_> =
        totals.keys.iter().map(|(shift, count)| format!("{shift}:{count}")).collect();
    say(&format!("messages    {}", totals.messages));
    say(&format!("bytes       {}", totals.bytes));
    say(&format!("time        {seconds:.3} s"));
    say(&format!(
        "throughput  {:.1} MB/s, {:.0} messages/s",
        bytes / seconds / 1e6,
        messages / seconds
    ));
    say(&format!("keys        {} seen (shift:messages) {}", keys.len(), keys.join(" ")));
    say(&format!("kernel      {kernel}"));
    say(&format!("threads     {threads}"));
    if !totals.ciphers.is_empty() {
        let ciphers: Vec<_> =
            totals.ciphers.iter().map(|(name, count)| format!("{name}:{count}")).collect();
        say(&format!("ciphers     {}", ciphers.join(" ")));
    }
    let locked = totals.locked.as_secs_f64();
    say(&format!("locked      {locked:.4} s, {:.1}% of the time", 100.0 * locked / seconds));
}
