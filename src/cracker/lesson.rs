//! Learning a corpus's own words from the answers that are sure without them.

use std::ops::Deref;

use super::batch::Batch;
use super::engine::Engine;
use super::worker::{Pass, Worker};
use crate::base::Buffer;
use crate::model::Jargon;
use crate::options::Options;
use crate::solve::verdict::Standing;

/// Only messages that end within this many bytes of the start are learned from.
pub const LESSON_BYTES: usize = 4 << 20;
/// The confidence that an answer needs to be learned from.
const TRUSTED: u16 = 9900;

/// What has been learned for each language.
pub struct Lesson(Vec<Jargon>);

impl Lesson {
    pub(super) fn new(engine: &Engine) -> Self {
        Self(engine.setup.languages.models.iter().map(|_| Jargon::default()).collect())
    }

    /// Has `worker` crack `batch`, and learns from the answers that are sure.
    pub fn study(&mut self, worker: &mut Worker, batch: &mut Batch<impl Deref<Target = [u8]>>) {
        worker.solve(batch, Pass::Crack);
        worker.finish(batch, false, 0);
        let (engine, texts, verdicts) = (worker.engine(), batch.texts(), &batch.verdicts);
        let (pen, mut plain) = (engine.scheme.bare_pen(), Buffer::default());
        for (index, (text, verdict)) in texts.iter().zip(&verdicts.list).enumerate() {
            if verdict.confidence >= TRUSTED && verdict.standing != Standing::Blank {
                plain.truncate(0);
                pen.write(text, None, verdicts.treatment(index), &mut Vec::new(), &mut plain);
                self.0[usize::from(verdict.lang)].add(&plain);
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
