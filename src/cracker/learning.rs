//! Learning a corpus's own words from the answers that are sure without them.

use std::num::NonZeroUsize;

use super::batch::Batch;
use super::crew::Crew;
use super::engine::Engine;
use super::worker::{Pass, Worker};
use crate::base::Buffer;
use crate::model::Jargon;
use crate::options::{Keys, Options};
use crate::solve::verdict::Standing;
use crate::tuning::learning::*;

/// Only messages that end within this many bytes of the start are learned from.
pub const LEARNED_BYTES: usize = 4 << 20;
/// Small enough that all threads get some of those.
const BATCH_BYTES: usize = 64 << 10;

/// Has `worker` crack `batch`, and adds the answers that are sure to the jargon of their language.
fn count_words(
    engine: &Engine,
    worker: &mut Worker,
    batch: &mut Batch<Buffer>,
    jargons: &mut Vec<Jargon>,
) {
    jargons.resize_with(engine.setup.languages.models.len(), Jargon::default);
    worker.solve(batch, Pass::Crack);
    worker.finish(batch, false, 0);
    let (writer, verdicts) = (engine.scheme.bare_writer(), &batch.solution.verdicts);
    let (mut marks, mut plain) = (Vec::new(), Buffer::default());
    for (index, (text, verdict)) in batch.texts().iter().zip(&verdicts.list).enumerate() {
        if verdict.confidence >= TRUSTED && verdict.standing != Standing::Blank {
            plain.truncate(0);
            writer.write((text, None), verdicts.treatment(index), &mut marks, &mut plain);
            jargons[usize::from(verdict.lang)].add(&plain);
        }
    }
}

/// `engine` as it is once it has learned from the first of `count` rows, with nothing left to learn.
pub fn learn<'a>(
    engine: &Engine,
    count: usize,
    row: impl Fn(usize) -> &'a [u8] + Sync,
    threads: Option<NonZeroUsize>,
) -> Option<Engine> {
    let mut bytes = 0;
    let fits = |&i: &usize| {
        bytes += row(i).len() + 1;
        bytes - 1 <= LEARNED_BYTES
    };
    let crew = Crew::new((0..count).take_while(fits).count(), &row, BATCH_BYTES, threads);
    let (models, kernel) = (&engine.setup.languages.models, engine.setup.kernel);
    let mut options = Options {
        learn: false,
        expects_first_language: engine.options.leaves_languages_open(),
        ..engine.options.clone()
    };
    for _ in 0..ROUNDS {
        // Each message is judged alone, so the counts do not depend on where batches end.
        let alone = Engine::new(
            &Options { keys: Keys::Each, min_confidence: 0.0, ..options.clone() },
            kernel,
        )
        .ok()?;
        let shares = crew.fold(&alone, |jargons, worker, batch, range| {
            batch.load(range.map(&row));
            count_words(&alone, worker, batch, jargons);
        });
        let mut jargons: Vec<_> = models.iter().map(|_| Jargon::default()).collect();
        for share in shares {
            jargons.iter_mut().zip(share).for_each(|(all, more)| all.merge(more));
        }
        options.lang =
            jargons.iter().zip(models).map(|(jargon, model)| jargon.blended_with(model)).collect();
    }
    Engine::new(&options, kernel).ok()
}
