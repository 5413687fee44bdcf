//! Cracking a list of messages that is already in memory, such as a data frame's column.
//!
//! The result equals that of a file with one message on each line.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Mutex;

use super::answer::Span;
use super::batch::Batch;
use super::crew::Crew;
use super::engine::Engine;
use super::learning::learn;
use super::worker::Pass;
use super::writer::{Passage, Room};
use crate::base::{Buffer, limits::MAX_RECORD};
use crate::cipher::{Layer, Plans, Recipe};
use crate::format::{Place, WholeFile};
use crate::options::Cipher;
use crate::solve::context::Linker;
use crate::solve::verdict::{Verdict, probability};
use crate::solve::{Pool, Pooler};

/// A batch stays in a core's cache, and is long enough to be a worthwhile chunk of a table.
const BATCH_BYTES: usize = 1 << 20;

/// The results for consecutive rows.
pub struct Rows<'a> {
    /// Which rows these are.
    pub range: Range<usize>,
    /// Their plaintexts, end to end.
    pub text: Vec<u8>,
    /// Where each starts in `text`, and where the last ends.
    pub offsets: Vec<usize>,
    pub(crate) verdicts: &'a [Verdict],
    /// The spans of all rows, and where those of each row end. Both are empty unless asked for.
    spans: Vec<Span>,
    span_ends: Vec<usize>,
    plans: &'a Plans,
    engine: &'a Engine,
}

impl<'a> Rows<'a> {
    pub(crate) fn recipe(&self, row: usize) -> Recipe {
        self.verdicts[row].recipe(self.plans.of(row))
    }

    /// The cipher, key and layers of row `row` of these.
    pub fn cipher(&self, row: usize) -> (Cipher, String, impl Iterator<Item = &'static str>) {
        let (recipe, ciphers) = (self.recipe(row), &self.engine.setup.ciphers);
        (recipe.rule.cipher, ciphers.key(recipe.rule), recipe.layers().map(Layer::name))
    }

    /// The spans of row `row` of these.
    pub fn spans(&self, row: usize) -> &[Span] {
        let end = |row: usize| self.span_ends.get(row).copied().unwrap_or(0);
        &self.spans[end(row.wrapping_sub(1))..end(row)]
    }

    /// The shift, confidence and language of each.
    pub fn keys(&self) -> impl Iterator<Item = (u8, f64, &'a str)> + Clone + use<'a> {
        let languages = &self.engine.setup.languages;
        let own = |v: &Verdict| (v.key.shift, probability(v.confidence), languages.name(v.lang));
        self.verdicts.iter().map(own)
    }
}

/// Gives the name of a row's sender, which is empty if it has none.
pub type Group<'a> = &'a (dyn Fn(usize) -> &'a [u8] + Sync);

/// Cracks `count` rows on `threads` threads, or else on all cores. Each batch of results goes
/// through `finish` on the thread that made it, and the outcomes come back in order.
pub fn crack_rows<'a, R: Send>(
    engine: &Engine,
    count: usize,
    (row, group): (impl Fn(usize) -> &'a [u8] + Sync, Option<Group>),
    threads: Option<NonZeroUsize>,
    finish: impl Fn(Rows) -> R + Sync,
) -> Vec<R> {
    let learned = engine.learns().then(|| learn(engine, count, &row, threads)).flatten();
    let crew = Crew::new(count, &row, BATCH_BYTES, threads);
    let engine = learned.as_ref().unwrap_or(engine);
    let pooled = engine.pools().then(|| {
        let mut all = Pool::default();
        let pools = crew.map(engine, |worker, batch, range| {
            batch.load(range.map(&row));
            worker.solve(batch, Pass::Pool);
            batch.pool.take()
        });
        pools.iter().flatten().for_each(|pool| all.merge(pool));
        Pooler::new(&engine.setup).conclude(&all)
    });
    let pass = pooled.as_ref().map_or(Pass::Crack, Pass::Apply);
    let offsets: Vec<u64> = (0..count)
        .scan(0, |done, i| Some(std::mem::replace(done, *done + row(i).len() as u64 + 1)))
        .collect();
    let mut batches = crew.map(engine, |worker, _, range| {
        let mut batch = Batch::<Buffer>::default();
        batch.load(range.clone().map(&row));
        batch.solution.context.offset = offsets[range.start];
        for (group, i) in group.iter().flat_map(|group| range.clone().map(move |i| (group, i))) {
            batch.found.senders.name_up_to(i + 1 - range.start, group(i));
        }
        worker.solve(&mut batch, pass);
        (range.start, batch)
    });
    let mut linker = Linker::default();
    let mut steps = 0;
    let mut first_waiting = 0;
    for number in 0..batches.len() {
        let (earlier, [(_, batch), ..]) = batches.split_at_mut(number) else { break };
        linker.link(&mut batch.solution.context, &batch.found.messages, batch.source.len());
        batch.earlier_steps = steps;
        steps += batch.steps.iter().sum::<u64>();
        for (_, waiting) in &mut earlier[first_waiting..] {
            batch.solution.context.lend(&batch.found.messages, &mut waiting.solution.context);
        }
        first_waiting += earlier[first_waiting..]
            .iter()
            .take_while(|own| !linker.is_awaited_by(&own.1.solution.context))
            .count();
    }
    let batches = Mutex::new(std::collections::BTreeMap::from_iter(batches));
    crew.map(engine, |worker, _, range| {
        let batch = &mut batches
            .lock()
            .ok()
            .and_then(|mut all| all.remove(&range.start))
            .unwrap_or_default();
        worker.finish(batch, true, 0);
        let verdicts = &batch.solution.verdicts;
        let (mut text, mut offsets, mut room) = (Buffer::default(), vec![0], Room::default());
        let (mut spans, mut span_ends) = (Vec::new(), Vec::new());
        text.room(batch.source.len());
        for (index, (i, message)) in range.clone().zip(batch.messages()).enumerate() {
            let start = text.len();
            let (plan, how) = (verdicts.plan(index), verdicts.treatment(index));
            let place = Place { bytes: &batch.source, found: &batch.found, index };
            let passage = Passage { format: &WholeFile, place, picks: batch.picks.of(index) };
            match message.range().len() {
                MAX_RECORD => engine.writer.write((row(i), None), how, &mut room.marks, &mut text),
                _ => engine.writer.write_text(passage, how, &mut room, &mut text),
            }
            offsets.push(text.len());
            if engine.options.spans || plan.is_some_and(|plan| !plan.is_whole()) {
                let own =
                    |span: Span| Span { start: span.start - start, end: span.end - start, ..span };
                spans.extend(
                    Span::all(&engine.setup.ciphers, verdicts.list[index], plan, &room.marks)
                        .map(own),
                );
            }
            span_ends.push(spans.len());
        }
        finish(Rows {
            range,
            text: text.into(),
            offsets,
            verdicts: &verdicts.list,
            spans,
            span_ends,
            plans: &verdicts.plans,
            engine,
        })
    })
}
