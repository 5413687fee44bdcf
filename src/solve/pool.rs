//! One key for a whole input, from the evidence of all its messages.
//!
//! A [`Pooler`] gathers a [`Pool`] from each batch. The pools are merged in the order of the input,
//! and the pooler then finds one answer for the merged pool.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::candidate::Candidate;
use super::cascade::{JUDGED_BYTES, PairOutcome, Request, key_set_of, narrow};
use super::counting::Counting;
use super::decide::decide;
use super::evidence::Evidence;
use super::other_ciphers::Search;
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Proposer;
use super::verdict::{Answer, Detail, Texts, Verdict, Verdicts};
use crate::base::{BIT, Eighths, FINE_BIT, Fine, Message};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Plan, Recipe, Rule};
use crate::score::Excerpt;

/// A pool keeps exactly this much of its first messages, wherever batches end. That is enough to
/// fill each window of the rescorer's excerpt from other text.
const SAMPLE_BYTES: usize = 8 * JUDGED_BYTES;
/// The search for another cipher's key reads at most this many bytes of each message.
const OPENING_BYTES: usize = 4096;
/// The search for another cipher's key reads at most this many messages.
const OPENINGS: usize = 64;
/// A keyword that runs on from message to message comes from this many bytes.
const HEAD_BYTES: usize = 2000;

/// The evidence of many messages.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// The sum of what the letters of every message say for each shift.
    evidence: Evidence,
    /// The first messages that have letters, for the rescorer.
    sample: Vec<u8>,
    /// Whether there is a digit that follows the key.
    has_digits: bool,
    /// How many bytes of spans each rule has. Where only spans are shifted, the other fields stay
    /// empty.
    spans: BTreeMap<Rule, u64>,
    /// For other ciphers: the openings of the messages with the lowest hashes, which are a fair
    /// sample of all wherever batches end.
    openings: BTreeMap<u64, Vec<u8>>,
    /// For a keyword that runs on: the first messages as they stand, each ended by a line feed.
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

    /// Keeps `text` among the `openings` if its hash is among the lowest.
    fn offer(&mut self, text: &[u8]) {
        let hash = FixedState::default().hash_one(text);
        if self.openings.len() < OPENINGS || self.openings.keys().next_back() > Some(&hash) {
            self.openings.insert(hash, text.to_vec());
            if self.openings.len() > OPENINGS {
                self.openings.pop_last();
            }
        }
    }

    /// Fills in `head` and `openings` from `texts`. Each match of a pattern is an opening of its
    /// own, since a key starts again in each match.
    fn keep_for_other_ciphers(&mut self, texts: Texts) {
        self.head.extend(texts.iter().flat_map(|text| text.iter().chain(b"\n")).take(HEAD_BYTES));
        let parts_of =
            |index: usize| texts.text(index).parts().map(move |part| &texts.get(index)[part]);
        let parts = (0..texts.messages.len()).flat_map(parts_of);
        for part in parts.filter(|part| !part.trim_ascii().is_empty()) {
            self.offer(&part[..part.len().min(OPENING_BYTES)]);
        }
    }

    /// The pool of the spans that `verdicts` find in `texts`.
    pub fn of_spans(texts: Texts, verdicts: &Verdicts) -> Self {
        let mut pool = Self::default();
        for (index, (message, verdict)) in texts.messages.iter().zip(&verdicts.list).enumerate() {
            let whole = Plan::whole(Recipe::of_shift(verdict.key));
            for span in &verdicts.plan(index).unwrap_or(&whole).spans {
                let rule = span.recipe.rule;
                let bytes = span.bytes.len().min(message.len());
                let is_key = rule.cipher != Cipher::Caesar || rule.shift() != 0;
                *pool.spans.entry(rule).or_default() += if is_key { bytes as u64 } else { 0 };
            }
        }
        pool
    }
}

/// Gathers pools and finds their answers, on one thread.
pub struct Pooler<'a> {
    config: &'a Config,
    proposer: Proposer<'a>,
    counting: Option<Counting<'a>>,
}

impl<'a> Pooler<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, proposer: Proposer::new(config), counting: Counting::new(config) }
    }

    /// The texts, with those that only a line end parts taken as one. That gives the same sums,
    /// since a text is scored as if it had a gap on each side; but a crib could be found across the
    /// end, so nothing is joined if there are cribs.
    fn joined<'t>(&self, texts: Texts<'t>) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let may_join = !self.config.has_cribs();
        let between =
            move |a: &Message, b: &Message| &texts.bytes[a.end as usize..b.start as usize];
        let is_next_line = move |a: &Message, b: &Message| {
            may_join && matches!(between(a, b), b"\n" | b"\r" | b"\r\n")
        };
        let runs = texts.messages.chunk_by(is_next_line);
        runs.map(move |run| &texts.bytes[run[0].start as usize..run[run.len() - 1].end as usize])
    }

    /// The pool of one batch's `texts`.
    pub fn gather(&mut self, texts: Texts) -> Pool {
        let mut pool = Pool::default();
        for text in self.joined(texts) {
            pool.evidence.add(match &mut self.counting {
                Some(counting) => counting.gather(text),
                None => self.proposer.cascade.screen.gather(text),
            });
            pool.has_digits |= self.config.has_digits(text);
        }
        if pool.evidence.has_letters() {
            pool.sample = self.first_with_letters(texts);
        }
        if self.config.is_beyond_caesar {
            pool.keep_for_other_ciphers(texts);
        }
        pool
    }

    /// Excerpts of the first `texts` that have letters, one to a line, up to [`SAMPLE_BYTES`].
    fn first_with_letters(&self, texts: Texts) -> Vec<u8> {
        let families = &self.config.languages.families;
        let mut excerpt = Excerpt::default();
        let mut sample = Vec::new();
        for text in texts.iter().filter(|text| families.iter().any(|family| family.occurs_in(text)))
        {
            sample.extend(excerpt.of(families, text, JUDGED_BYTES));
            sample.push(b'\n');
            if sample.len() >= SAMPLE_BYTES {
                break;
            }
        }
        sample.truncate(crate::base::text::safe_cut(&sample, SAMPLE_BYTES.min(sample.len())));
        sample
    }

    /// The one answer for all the messages of `pool`.
    pub fn conclude(&mut self, pool: &Pool) -> Answer {
        let config = self.config;
        if config.options.spans {
            let commonest = pool.spans.iter().max_by_key(|(_, bytes)| *bytes);
            let recipe = Recipe::PLAIN.with(commonest.map_or(Rule::PLAIN, |(&rule, _)| rule));
            let verdict = Verdict { key: recipe.key(), ..Verdict::blank(config) };
            return Answer { verdict, plan: Some(Plan::whole(recipe)) };
        }
        if let Some(counting) = &self.counting {
            let key = pool.evidence.best().filter(|_| !pool.sample.is_empty());
            // The sample keeps only messages with letters, so one digit stands for an input that
            // has digits alone.
            let text =
                if pool.sample.is_empty() && pool.has_digits { b"0" } else { &pool.sample[..] };
            return counting.conclude(&mut self.proposer, key, text, Detail::Full).into();
        }
        self.decide_by_model(pool)
    }

    /// The likeliest shift or other cipher for all the messages of `pool`.
    fn decide_by_model(&mut self, pool: &Pool) -> Answer {
        let config = self.config;
        let prior = Prior::alone(Outlook::alone(config, &config.given));
        self.proposer.candidates.clear();
        if config.has_shifts(&config.given) {
            self.propose_shifts(pool, &prior);
        }
        let Proposer { scorer, candidates, .. } = &mut self.proposer;
        let mut search = Search::new(config, scorer, &config.given);
        if !pool.openings.is_empty() {
            search.propose_recipes(pool.openings.values().cloned().collect(), candidates);
        }
        let decision = decide(candidates, &prior);
        let afresh = decision.answer(candidates, decision.choice);
        if afresh.plan.is_none() && pool.sample.is_empty() && !pool.has_digits {
            return Verdict::blank(config).into();
        }
        running_on(&mut search, &pool.head, &afresh).unwrap_or(afresh)
    }

    /// Proposes the shifts that the letter pairs of all messages leave in the running.
    fn propose_shifts(&mut self, pool: &Pool, prior: &Prior) {
        let Proposer { scorer, cascade, candidates, .. } = &mut self.proposer;
        let finding = narrow(self.config, &pool.evidence);
        let mut keys = match finding.clone() {
            PairOutcome::Open => return cascade.propose_letterless(pool.has_digits, candidates),
            PairOutcome::Settled(key, _) => key_set_of(key, self.config.languages.families.len()),
            PairOutcome::Contenders(keys) => keys,
        };
        keys.iter_mut().filter(|shifts| !shifts.is_empty()).for_each(|shifts| shifts.insert(0));
        let request = Request {
            keys: &keys,
            finds: &pool.evidence.cribs,
            languages: prior.outlook.languages,
            is_contest: true,
        };
        cascade.rescorer.propose(scorer, &pool.sample, request, candidates);
        cascade.add_national(scorer, &pool.sample, prior, candidates);
        let languages = &self.config.languages;
        let is_national = |best: Candidate| languages.family(best.key).is_national();
        // The sample is only the start of the input, and the pairs have seen all of it.
        if let PairOutcome::Settled(key, margin) = finding
            && !candidates.best_shift().is_some_and(is_national)
            && candidates.noise <= 0
        {
            let score = (margin * Fine::from(BIT) / FINE_BIT).min(1 << 16) as Eighths;
            let by_pairs = Candidate::shift(key, 0, score);
            let by_words =
                candidates.position(key, None).map_or(by_pairs, |number| candidates.list[number]);
            candidates.list =
                vec![Candidate { score: by_words.score.max(by_pairs.score), ..by_words }];
        }
        prior.keep_allowed(self.config, candidates);
    }
}

/// The answer under which a keyword runs on through the messages of `head`, if that makes the
/// messages cheaper than the answer `afresh` does, whose key starts again in each message.
fn running_on(search: &mut Search, head: &[u8], afresh: &Answer) -> Option<Answer> {
    let config = search.config;
    if head.is_empty() || config.selection.searches() {
        return None;
    }
    let best = search.best(vec![head.to_vec()])?;
    let recipe = Some(best.recipe)
        .filter(|new| new.rule.cipher.may_run_on() && new.layers().next().is_none())?;
    let afresh_recipe = afresh.verdict.recipe(afresh.plan.as_ref());
    let undo =
        |line: &[u8]| config.undo(&afresh_recipe, line, true).unwrap_or_else(|| line.to_vec());
    let afresh_text = head.split(|&byte| byte == b'\n').map(undo).collect::<Vec<_>>().join(&b'\n');
    let mut cost =
        |plain: &[u8], recipe| search.judge.scorer.price(plain).total + config.recipe_cost(recipe);
    let is_better =
        cost(&config.decrypt(&recipe.rule, head), recipe) < cost(&afresh_text, afresh_recipe);
    let verdict = Verdict {
        key: recipe.key(),
        lang: best.lang,
        confidence: best.confidence,
        ..Verdict::given(config, 0)
    };
    is_better.then(|| Answer { verdict, plan: Some(Plan { runs_on: true, ..Plan::whole(recipe) }) })
}
