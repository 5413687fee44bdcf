//! `--learn`: learning a corpus's own words from the answers that are sure without those words.
//!
//! The first part of the inputs is read ahead and cracked as a list, and the words of its sure
//! answers are blended into the language models. The real run then starts from the beginning. What
//! was read ahead from a pipe is recorded, so that the real run can read it again.

use std::io;
use std::sync::Mutex;

use super::job::Job;
use super::lock::lock;
use super::sink::{Sink, Totals};
use super::work::{Chunks, Content};
use super::worker::Worker;
use crate::config::Config;
use crate::input::{Input, List, Origin, Pull, ReadOptions, Recording};
use crate::model::Jargon;
use crate::options::{Case, Keys, Options};
use crate::output::Rows;
use crate::solve::verdict::Standing;
use crate::tuning::learning::{ROUNDS, TRUSTED};

/// Only messages that end within this many bytes of the start are learned from.
const LEARNED_BYTES: usize = 4 << 20;
/// Batches of this size are small enough to share the learned bytes among all threads.
const BATCH_BYTES: usize = 64 << 10;

/// A function that runs a job with nothing left to learn. It is passed in because `run.rs` imports
/// this module.
type Run = fn(&Job, &[Input], &mut dyn Sink) -> io::Result<Totals>;

/// For each language of `config`: the words of the sure answers for `texts`.
fn count_words(job: &Job, config: &Config, texts: &dyn List, run: Run) -> Vec<Jargon> {
    let new_jargons = || Vec::from_iter(config.languages.models.iter().map(|_| Jargon::default()));
    let all = Mutex::new(new_jargons());
    let collect = |rows: Rows| {
        let mut jargons = new_jargons();
        for (row, verdict) in rows.verdicts().iter().enumerate() {
            if verdict.confidence >= TRUSTED && verdict.standing != Standing::Blank {
                jargons[usize::from(verdict.lang)].add(rows.text(row));
            }
        }
        for (sum, more) in lock(&all).iter_mut().zip(jargons) {
            sum.merge(more);
        }
    };
    let counting = Job {
        collect: Some(&collect),
        threads: job.threads,
        batch_bytes: BATCH_BYTES,
        ..Job::new(config)
    };
    // A list has nothing to note, and this sink cannot fail.
    let _ = run(&counting, &[Input::new("", Origin::List(texts))], &mut (Vec::new(), Vec::new()));
    std::mem::take(&mut lock(&all))
}

/// The configuration of `job` with models that have learned from `texts`. Each round cracks the
/// texts with the models of the round before. Returns `None` if a configuration cannot be made.
fn learn(job: &Job, texts: &dyn List, run: Run) -> Option<Config> {
    let Config { given_options, kernel, languages, .. } = job.config;
    let expects_first_language = languages.expected_models().len() < languages.models.len();
    let mut options = Options { learn: false, expects_first_language, ..given_options.clone() };
    for _ in 0..ROUNDS {
        // Each message is decided alone, so that no answer is sure by its neighbours' words only.
        let alone = Options {
            keys: Keys::Each,
            min_confidence: 0.0,
            only: None,
            case: Case::Keep,
            ..options.clone()
        };
        let jargons = count_words(job, &Config::new(&alone, *kernel).ok()?, texts, run);
        options.lang = jargons
            .iter()
            .zip(&languages.models)
            .map(|(jargon, model)| jargon.blended_with(model))
            .collect();
    }
    Config::new(&options, *kernel).ok()
}

/// The texts of the messages that are learned from.
struct LearningTexts {
    /// The texts, end to end.
    bytes: Vec<u8>,
    /// Where each text starts in `bytes`, and where the last text ends.
    offsets: Vec<usize>,
    /// How many more bytes of input may be read.
    budget: usize,
}

impl LearningTexts {
    fn new() -> Self {
        Self { bytes: Vec::new(), offsets: vec![0], budget: LEARNED_BYTES }
    }

    /// Adds the first messages of `input`, as far as the budget allows.
    fn read(&mut self, job: &Job, input: &Input, worker: &mut Worker) {
        match worker.with_read_context(|spare, judge| Content::open(job, input, spare, judge)) {
            Content::Chunks(chunks) => self.read_chunks(chunks, worker),
            Content::Members(mut members) => {
                while self.budget > 0
                    && let Some(member) = members.next()
                {
                    self.read(job, &member, worker);
                }
            }
        }
    }

    fn read_chunks(&mut self, mut chunks: Chunks, worker: &mut Worker) {
        while self.budget > 0
            && let Some(mut chunk) = worker.with_read_context(|spare, _| chunks.next(spare))
        {
            worker.each_text(&mut chunk, self.budget, |text| {
                self.bytes.extend_from_slice(text);
                self.offsets.push(self.bytes.len());
            });
            self.budget = self.budget.saturating_sub(chunk.len());
        }
    }

    fn list(&self) -> Vec<&[u8]> {
        self.offsets.array_windows().map(|&[start, end]| &self.bytes[start..end]).collect()
    }
}

/// Learns from the start of `inputs` with the help of `run`. Then calls `then` with a job that has
/// the learned models, and with inputs that give all their bytes from the start again. A fault in
/// an input is left for that job to report.
pub fn after_learning<R>(
    job: &Job,
    inputs: &[Input],
    run: Run,
    then: impl FnOnce(&Job, &[Input]) -> R,
) -> R {
    let recordings: Vec<Mutex<Recording>> = inputs.iter().map(|_| Mutex::default()).collect();
    let readers: Vec<_> = recordings
        .iter()
        .map(|recording| move |into: &mut [u8]| lock(recording).read(into))
        .collect();
    let mut replayed: Vec<_> =
        inputs.iter().map(|input| Input { live: false, ..input.clone() }).collect();
    // Reading ahead has a counter of its own, so that it does not move the progress bar.
    let read = ReadOptions { mmap: false, progress: Default::default(), ..job.read };
    let read_ahead = Job { read, ..job.clone() };
    let mut worker = Worker::new(job);
    let mut texts = LearningTexts::new();
    for (number, input) in replayed.iter_mut().enumerate() {
        if texts.budget == 0 {
            break;
        }
        // An input that can be read only once, such as a pipe, is read through a recording.
        if let Ok(Some(stream)) = inputs[number].open_if_read_once() {
            *lock(&recordings[number]) = Recording::of(stream);
            input.origin = Origin::Reader(Pull(&readers[number]));
        }
        texts.read(&read_ahead, input, &mut worker);
    }
    let learned = learn(job, &texts.list(), run);
    // The texts take megabytes, which the real run has no use for.
    drop(texts);
    for recording in &recordings {
        lock(recording).rewind();
    }
    then(&Job { config: learned.as_ref().unwrap_or(job.config), ..job.clone() }, &replayed)
}
