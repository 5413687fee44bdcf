//! One key for a whole input, from the evidence of all its messages.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::caesar::Cascade;
use super::cascade::JUDGED_BYTES;
use super::counting::Counting;
use super::evidence::Evidence;
use super::setup::Setup;
use super::verdict::{Answer, Detail, Texts, Verdict, Verdicts};
use super::wide::{self, Search};
use crate::base::Message;
use crate::cipher::{Plan, Recipe, Rule};
use crate::options::Cipher;
use crate::score::Excerpt;

/// A pool keeps exactly this much of its first messages, wherever batches end. It is enough to
/// fill each window of the rescorer's excerpt from other text.
const SAMPLE_BYTES: usize = 8 * JUDGED_BYTES;
/// Another cipher's key comes from this many bytes of each of this many messages.
const OPENING_BYTES: usize = 4096;
const OPENINGS: usize = 64;
/// A keyword that runs on from message to message comes from this many bytes.
const HEAD_BYTES: usize = 2000;

/// The evidence of many messages.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    evidence: Evidence,
    /// The first messages that have letters, for the rescorer.
    sample: Vec<u8>,
    /// Whether there is a digit that follows the key.
    has_digits: bool,
    /// Where only spans are shifted, in place of all that: how many bytes each rule has.
    spans: BTreeMap<Rule, u64>,
    /// For other ciphers: the openings of the messages with the lowest hashes, which are a fair
    /// sample of all wherever batches end.
    openings: BTreeMap<u64, Vec<u8>>,
    /// And the first of them as they stand, each ended by a line feed.
    head: Vec<u8>,
}

impl Pool {
    /// Adds the messages that follow.
    pub fn merge(&mut self, later: &Self) {
        self.evidence.add(&later.evidence);
        self.sample.extend(later.sample.iter().take(SAMPLE_BYTES - self.sample.len()));
        later.openings.values().for_each(|text| self.offer(text));
        self.head.extend(later.head.iter().take(HEAD_BYTES - self.head.len()));
        self.has_digits |= later.has_digits;
        later.spans.iter().for_each(|(&key, bytes)| *self.spans.entry(key).or_default() += bytes);
    }

    fn offer(&mut self, text: &[u8]) {
        let hash = FixedState::default().hash_one(text);
        if self.openings.len() < OPENINGS || self.openings.keys().next_back() > Some(&hash) {
            self.openings.insert(hash, text.to_vec());
            (self.openings.len() > OPENINGS).then(|| self.openings.pop_last());
        }
    }

    /// The pool of the spans that `verdicts` find in `texts`.
    pub fn of_spans(texts: Texts, verdicts: &Verdicts) -> Self {
        let mut pool = Self::default();
        for (index, (message, verdict)) in texts.messages.iter().zip(&verdicts.list).enumerate() {
            let whole = Plan::whole(Recipe::of_shift(verdict.key), 0);
            for span in &verdicts.plan(index).unwrap_or(&whole).spans {
                let (rule, bytes) = (span.recipe.rule, span.bytes.len().min(message.len()));
                let is_key = rule.cipher != Cipher::Caesar || rule.shift() != 0;
                *pool.spans.entry(rule).or_default() += if is_key { bytes as u64 } else { 0 };
            }
        }
        pool
    }
}

pub struct Pooler<'a> {
    setup: &'a Setup,
    cascade: Cascade<'a>,
    counting: Option<Counting<'a>>,
}

impl<'a> Pooler<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, cascade: Cascade::new(setup), counting: Counting::new(setup) }
    }

    /// The texts, with those that only a line end parts taken as one. That gives the same sums, since
    /// a text is scored as if it had a gap on each side; but a crib could be found across the end.
    fn joined<'t>(&self, texts: Texts<'t>) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let may_join = !self.setup.has_cribs();
        let between =
            move |a: &Message, b: &Message| &texts.bytes[a.end as usize..b.start as usize];
        let is_next_line = move |a: &Message, b: &Message| {
            may_join && matches!(between(a, b), b"\n" | b"\r" | b"\r\n")
        };
        let runs = texts.messages.chunk_by(is_next_line);
        runs.map(move |run| &texts.bytes[run[0].start as usize..run[run.len() - 1].end as usize])
    }

    pub fn gather(&mut self, texts: Texts) -> Pool {
        let (mut pool, mut excerpt) = (Pool::default(), Excerpt::default());
        for text in self.joined(texts) {
            pool.evidence.add(match &mut self.counting {
                Some(counting) => counting.gather(text),
                None => self.cascade.screen.gather(text),
            });
            pool.has_digits |= self.setup.has_digits(text);
        }
        let families = &self.setup.languages.families;
        let mut with_letters =
            texts.iter().filter(|text| families.iter().any(|family| family.occurs_in(text)));
        while let (true, Some(text)) =
            (pool.sample.len() < SAMPLE_BYTES && pool.evidence.has_letters(), with_letters.next())
        {
            pool.sample.extend(excerpt.of(families, text, JUDGED_BYTES));
            pool.sample.push(b'\n');
        }
        pool.sample.truncate(SAMPLE_BYTES);
        if self.setup.ciphers.is_wide {
            let is_end = |&byte: &u8| self.setup.has_picks && byte == b'\n';
            let parts = texts.iter().flat_map(|text| text.split(is_end));
            pool.head
                .extend(texts.iter().flat_map(|text| text.iter().chain(b"\n")).take(HEAD_BYTES));
            let parts = parts.filter(|text| !text.trim_ascii().is_empty());
            parts.for_each(|text| pool.offer(&text[..text.len().min(OPENING_BYTES)]));
        }
        pool
    }

    /// The one answer for all the messages of `pool`.
    pub fn conclude(&mut self, pool: &Pool) -> Answer {
        if self.setup.spans {
            let most = pool.spans.iter().max_by_key(|entry| entry.1);
            let recipe = Recipe::PLAIN.with(most.map_or(Rule::PLAIN, |entry| *entry.0));
            let verdict = Verdict { key: recipe.key(), ..self.setup.blank() };
            return Answer { verdict, plan: Some(Plan::whole(recipe, 0)) };
        }
        let (shift, parts) = (self.shift(pool), Vec::from_iter(pool.openings.values().cloned()));
        if parts.is_empty() {
            return shift.into();
        }
        let mut search = Search::new(self.setup);
        let afresh = wide::conclude(&mut search, parts, shift);
        self.running_on(&mut search, &pool.head, &afresh).unwrap_or(afresh)
    }

    /// The answer under which a keyword runs on through the messages of `head`, if that makes them
    /// cheaper than the one that starts `afresh` in each.
    fn running_on(&self, search: &mut Search, head: &[u8], afresh: &Answer) -> Option<Answer> {
        let (set, own) = (&self.setup.ciphers, afresh.verdict.recipe(afresh.plan.as_ref()));
        let found = search.run(vec![head.to_vec()], None).filter(|_| !self.setup.has_picks)?;
        let recipe = Some(found.recipe)
            .filter(|new| new.rule.cipher.may_run_on() && new.layers().next().is_none())?;
        let line = |line: &[u8]| set.undo(&own, line, true).unwrap_or_else(|| line.to_vec());
        let lines = head.split(|&byte| byte == b'\n').map(line).collect::<Vec<_>>().join(&b'\n');
        let mut cost =
            |plain: &[u8], recipe| search.judge.pricer.price(plain).total + set.price(recipe);
        let is_better = cost(&set.decrypt(&recipe.rule, head), recipe) < cost(&lines, own);
        let Answer { verdict, plan } = found.answer();
        is_better.then(|| Answer { verdict, plan: plan.map(|plan| Plan { runs_on: true, ..plan }) })
    }

    fn shift(&mut self, pool: &Pool) -> Verdict {
        match &mut self.counting {
            _ if pool.sample.is_empty() => self.cascade.rescorer.letterless(pool.has_digits),
            Some(counting) => counting.conclude(pool.evidence.best(), &pool.sample, Detail::Full),
            None => self.cascade.conclude(&pool.evidence, &pool.sample),
        }
    }
}
