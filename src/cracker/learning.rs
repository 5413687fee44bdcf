//! Learning a corpus's own words from the answers that are sure without them.

use crate::options::{Keys, Options};
use crate::solve::Detail;
use crate::tuning::learning::*;

use super::batch::{Batch, Bytes};
use super::engine::Engine;
use super::worker::{Pass, Worker};

use crate::model::Jargon;

use crate::solve::verdict::Standing;

/// Only messages that end within this many bytes of the start are learned from.
pub const LEARNED_BYTES: usize = 4 << 20;

/// What has been learned for each language.
pub struct WordCounts(Vec<Jargon>);

impl WordCounts {
    pub(super) fn new(engine: &Engine) -> Self {
        Self(engine.setup.languages.models.iter().map(|_| Jargon::default()).collect())
    }

    /// Has `worker` crack `batch`, and learns from the answers that are sure.
    pub fn count_words(&mut self, worker: &mut Worker, batch: &mut Batch<impl Bytes>) {
        worker.solve(batch, Pass::Crack);
        worker.finish(batch, false, 0);
        let (engine, texts, verdicts) = (worker.engine(), batch.texts(), &batch.verdicts);
        let writer = engine.scheme.bare_writer();
        for (index, (text, verdict)) in texts.iter().zip(&verdicts.list).enumerate() {
            if verdict.confidence >= TRUSTED && verdict.standing != Standing::Blank {
                self.0[usize::from(verdict.lang)]
                    .add(&writer.whole(text, verdicts.treatment(index)));
            }
        }
    }

    /// `engine` with what was learned, and nothing left to learn.
    pub(super) fn apply(&self, engine: &Engine) -> Option<Engine> {
        let models = engine.setup.languages.models.iter().zip(&self.0);
        let lang = models.map(|(model, jargon)| jargon.blended_with(model)).collect();
        Engine::new(&Options { lang, learn: false, ..engine.options.clone() }, engine.setup.kernel)
            .ok()
    }
}

/// `engine` as it is once it has learned. Each call of `read` has a worker count the same messages.
pub fn learn_in_rounds(
    engine: &Engine,
    mut read: impl FnMut(&mut Worker, &mut WordCounts),
) -> Option<Engine> {
    let mut learned = None;
    for _ in 0..ROUNDS {
        // Each message is judged alone, so the counts do not depend on where batches end.
        let known = learned.as_ref().unwrap_or(engine).options.clone();
        let options = Options { keys: Keys::Each, min_confidence: 0.0, ..known };
        let (alone, mut counts) =
            (Engine::new(&options, engine.setup.kernel).ok()?, WordCounts::new(engine));
        read(&mut Worker::new(&alone, Detail::Full), &mut counts);
        learned = counts.apply(engine);
    }
    learned
}
