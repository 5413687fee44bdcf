//! Cracking a list of messages that is already in memory, such as a data frame's column.
//!
//! The result equals that of a file with one message on each line.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;

use super::answer::Span;
use super::crew::Crew;
use super::engine::Engine;
use super::learning::learn;
use super::writer::{Passage, Room};

use super::worker::Pass;
use crate::base::{Buffer, limits::MAX_RECORD};
use crate::cipher::{Layer, Plans, Recipe};
use crate::format::{self, Place, WholeFile};
use crate::options::{Cipher, Keys};
use crate::solve::neighbours::{REACH, REACH_BYTES};
use crate::solve::senders::Senders;
use crate::solve::verdict::{Link, Verdict, probability};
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
    /// The plans of the batch, in which the first row is message `first`.
    plans: &'a Plans,
    first: usize,
    engine: &'a Engine,
}

impl<'a> Rows<'a> {
    pub(crate) fn recipe(&self, row: usize) -> Recipe {
        self.verdicts[row].recipe(self.plans.of(self.first + row))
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

/// For each batch, by its first row: the links of its unsure rows to their senders' sure ones.
fn link<'a>(
    engine: &Engine,
    crew: &Crew,
    row: impl Fn(usize) -> &'a [u8] + Sync,
    group: Group,
) -> BTreeMap<usize, Vec<Link>> {
    let heard = crew.map(engine, |worker, batch, range| {
        batch.load(range.clone().map(&row));
        worker.solve(batch, Pass::Crack);
        let mut groups = format::Senders::default();
        range.clone().for_each(|i| groups.name_up_to(i + 1 - range.start, group(i)));
        (
            range.start,
            batch.verdicts.without_doubts(),
            Vec::from_iter((0..range.len()).map(|i| groups.hash(i))),
        )
    });
    let mut senders = Senders::default();
    let mut hear = |verdicts, names: Vec<_>| {
        senders.hear(&verdicts, names.into_iter().map(|name| (name, 0)), 0)
    };
    let counts: Vec<_> =
        heard.into_iter().map(|(first, verdicts, names)| (first, hear(verdicts, names))).collect();
    counts.into_iter().map(|(first, count)| (first, senders.take(count))).collect()
}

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
    // For each batch, by its first row: how far those before it move a key that runs on.
    let mut steps = BTreeMap::new();
    if let Some(rule) = pooled
        .iter()
        .flat_map(|answer| &answer.plan)
        .find(|plan| plan.runs_on)
        .map(|plan| plan.recipe().rule)
    {
        let own = crew.map(engine, |_, _, range| {
            (range.end, range.map(|i| engine.setup.ciphers.steps(&rule, row(i))).sum::<u64>())
        });
        own.into_iter().fold(0, |done, (end, own)| *steps.entry(end).or_insert(done + own));
    }
    let links = group
        .filter(|_| engine.options.keys == Keys::Runs)
        .map(|group| link(engine, &crew, &row, group));
    // How many rows beyond an edge a message inside could lean on.
    let margin = |outwards: &mut dyn Iterator<Item = usize>| {
        let mut between = 0;
        let in_reach = |&i: &usize| {
            let before = between;
            between += row(i).len() as u64 + 1;
            before <= REACH_BYTES
        };
        outwards
            .take_while(|_| engine.options.keys == Keys::Runs && links.is_none())
            .take_while(in_reach)
            .count()
    };
    crew.map(engine, |worker, batch, range| {
        let (before, after) =
            (margin(&mut (0..range.start).rev()), margin(&mut (range.end..count).take(REACH)));
        batch.load((range.start - before..range.end + after).map(&row));
        worker.solve(batch, pass);
        batch.setting.steps = steps.get(&range.start).copied().unwrap_or(0);
        batch.verdicts.links = links.as_ref().map(|links| links[&range.start].clone());
        worker.finish(batch, true, 0);

        let verdicts = &batch.verdicts.list[before..before + range.len()];
        let (mut text, mut offsets, mut room) = (Buffer::default(), vec![0], Room::default());
        let (mut spans, mut span_ends) = (Vec::new(), Vec::new());
        text.room(batch.source.len());
        for ((i, &message), verdict) in range.clone().zip(&batch.messages()[before..]).zip(verdicts)
        {
            let (index, start) = (before + i - range.start, text.len());
            let (plan, how) = (batch.verdicts.plan(index), batch.verdicts.treatment(index));
            let place = Place { bytes: &batch.source, found: &batch.found, index };
            let passage = Passage { format: &WholeFile, place, picks: batch.picks.of(index) };
            match message.range().len() {
                MAX_RECORD => engine.writer.write((row(i), None), how, &mut room.marks, &mut text),
                _ => engine.writer.write_text(passage, how, &mut room, &mut text),
            }
            offsets.push(text.len());
            if engine.options.spans {
                let own =
                    |span: Span| Span { start: span.start - start, end: span.end - start, ..span };
                spans
                    .extend(Span::all(&engine.setup.ciphers, *verdict, plan, &room.marks).map(own));
                span_ends.push(spans.len());
            }
        }
        let (text, plans, first) = (text.into(), &batch.verdicts.plans, before);
        finish(Rows { range, text, offsets, verdicts, spans, span_ends, plans, first, engine })
    })
}
