//! Learning a corpus's own words from the answers that are sure without them. The first part of the
//! inputs is read ahead for that, and cracked as a list.

use std::io;
use std::sync::Mutex;

use super::job::Job;
use super::lock::lock;
use super::sink::{Sink, Totals};
use super::work::Chunks;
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
/// Batches of this size give all threads some of those messages.
const BATCH_BYTES: usize = 64 << 10;

/// What runs a job that has nothing left to learn.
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

/// The configuration of `job` once it has learned from `texts`, with nothing left to learn.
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

/// Learns from the start of `inputs` with the help of `run`. Then calls `then` with a job that knows
/// more, and with inputs that give the same bytes. What is wrong with an input is left for that job
/// to report.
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
    let read = ReadOptions { mmap: false, progress: Default::default(), ..job.read };
    let reading = Job { read, ..job.clone() };
    let mut worker = Worker::new(job);
    let mut left = LEARNED_BYTES;
    let mut bytes = Vec::new();
    let mut ends = vec![0];
    for (number, input) in replayed.iter_mut().enumerate() {
        if left == 0 {
            break;
        } else if let Ok(Some(stream)) = inputs[number].fleeting() {
            *lock(&recordings[number]) = Recording::of(stream);
            input.origin = Origin::Reader(Pull(&readers[number]));
        }
        let mut chunks = worker.reading(|spare, judge| Chunks::open(&reading, input, spare, judge));
        while left > 0
            && let Some(mut chunk) = worker.reading(|spare, _| chunks.next(spare))
        {
            worker.each_text(&mut chunk, left, |text| {
                bytes.extend_from_slice(text);
                ends.push(bytes.len());
            });
            left = left.saturating_sub(chunk.len());
        }
    }
    let texts: Vec<_> = ends.array_windows().map(|&[start, end]| &bytes[start..end]).collect();
    let learned = learn(job, &texts, run);
    drop(texts);
    drop(bytes);
    for recording in &recordings {
        lock(recording).rewind();
    }
    then(&Job { config: learned.as_ref().unwrap_or(job.config), ..job.clone() }, &replayed)
}
