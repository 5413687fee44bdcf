//! The rounds of learning.

use super::engine::Engine;
use super::lesson::Lesson;
use super::worker::Worker;
use crate::options::{Keys, Options};
use crate::solve::Detail;

/// What the first round learns makes more answers sure, and the second learns from those too.
const ROUNDS: usize = 2;

/// `engine` as it is after its lessons. Each call of `read` has a worker study the same messages.
pub fn teach(engine: &Engine, mut read: impl FnMut(&mut Worker, &mut Lesson)) -> Option<Engine> {
    let mut taught = None;
    for _ in 0..ROUNDS {
        // Each message is judged alone, so the lesson does not depend on where batches end.
        let known = taught.as_ref().unwrap_or(engine).options.clone();
        let options = Options { keys: Keys::Each, min_confidence: 0.0, ..known };
        let (pupil, mut lesson) =
            (Engine::new(&options, engine.setup.kernel).ok()?, Lesson::new(engine));
        read(&mut Worker::new(&pupil, Detail::Full), &mut lesson);
        taught = lesson.apply(engine);
    }
    taught
}
