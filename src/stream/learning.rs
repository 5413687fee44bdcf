//! Reading the first part of a run's inputs ahead, to learn from it.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::Mutex;

use super::input::{Input, Origin, Pull, ReadOptions, Spare, Stream};
use super::job::{Job, Task};
use super::lock::lock;
use super::source::Chunks;
use super::stages::Stages;
use crate::cracker::{Engine, LEARNED_BYTES, learn};

/// An input that can be read only once, with what has been read ahead of it.
#[derive(Default)]
struct Tape<'a> {
    recorded: Vec<u8>,
    at: usize,
    rest: Option<Stream<'a>>,
    /// What ended it early.
    failure: Option<io::Error>,
    is_recording: bool,
}

impl Tape<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.at < self.recorded.len() {
            return (&self.recorded[self.at..]).read(into).inspect(|len| self.at += len);
        } else if let Some(failure) = &self.failure {
            return Err(io::Error::new(failure.kind(), failure.to_string()));
        }
        match self.rest.as_mut().map_or(Ok(0), |rest| rest.read(into)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                self.failure = Some(error);
                self.read(into)
            }
            // A terminal would give more after its end.
            Ok(0) if !into.is_empty() => {
                self.rest = None;
                Ok(0)
            }
            Ok(len) if self.is_recording => {
                self.recorded.extend_from_slice(&into[..len]);
                self.at += len;
                Ok(len)
            }
            outcome => outcome,
        }
    }
}

/// Has `engine` learn from the start of `inputs`, then calls `then` with a job that knows more, and
/// inputs that give the same bytes. What is wrong with an input is left for that run to report.
pub fn after_learning<R>(
    job: &Job,
    engine: &Engine,
    inputs: &[Input],
    then: impl FnOnce(&Job, &[Input]) -> R,
) -> R {
    let tapes: Vec<Mutex<Tape>> = inputs.iter().map(|_| Mutex::default()).collect();
    let reads: Vec<_> =
        tapes.iter().map(|tape| move |into: &mut [u8]| lock(tape).read(into)).collect();
    let mut replayed: Vec<_> =
        inputs.iter().map(|input| Input { live: false, ..input.clone() }).collect();
    let read = ReadOptions { mmap: false, progress: Default::default(), ..job.read };
    let (reading, mut stages) = (Job { read, ..job.clone() }, Stages::new(job));
    let (mut left, mut texts, mut ends, spare) =
        (LEARNED_BYTES, Vec::new(), vec![0], &mut Spare::default());
    for (number, input) in replayed.iter_mut().enumerate() {
        if left == 0 {
            break;
        } else if let Ok(Some(stream)) = inputs[number].fleeting() {
            *lock(&tapes[number]) =
                Tape { rest: Some(stream), is_recording: true, ..Tape::default() };
            input.origin = Origin::Reader(Pull(&reads[number]));
        }
        let mut chunks = stages.with_judge(|judge| Chunks::open(&reading, input, spare, judge));
        while left > 0
            && let Some(mut chunk) = chunks.next(spare)
        {
            stages.each_message(&mut chunk, left, |text| {
                texts.extend_from_slice(text);
                ends.push(texts.len());
            });
            left = left.saturating_sub(chunk.len());
            chunk.bytes.recycle(spare);
        }
    }
    let row = |i: usize| &texts[ends[i]..ends[i + 1]];
    let learned = learn(engine, ends.len() - 1, row, NonZeroUsize::new(job.thread_count()));
    drop((texts, ends));
    for mut tape in tapes.iter().map(lock) {
        (tape.at, tape.is_recording) = (0, false);
    }
    then(&Job { task: Task::Decode(learned.as_ref().unwrap_or(engine)), ..job.clone() }, &replayed)
}
