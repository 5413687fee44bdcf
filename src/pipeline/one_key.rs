//! `--keys one`: one key for a whole input. A first pass pools the evidence of all messages, and a
//! second pass applies the key.
//!
//! If the user names no field, each column or path has a pool of its own, so that a plain column
//! stays plain beside an encrypted one.

use std::collections::BTreeMap;

use super::job::Job;
use crate::base::Message;
use crate::config::Config;
use crate::format::Found;
use crate::solve::verdict::{Answer, Verdict, Verdicts};
use crate::solve::{Pool, Pooler, Texts};

/// The most pools of one input. Any further columns or paths share pools with the earlier ones.
const MOST_POOLS: u32 = 1024;

/// What one pass over an input is for.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// Deciding each message.
    Crack,
    /// Gathering the evidence for one key.
    Pool,
    /// Giving every message the key that was found.
    Apply(&'a PooledAnswers),
}

/// Whether each column or path of a batch has a pool of its own.
pub fn has_field_pools(job: &Job, found: &Found) -> bool {
    job.layout.fields.is_empty()
        && found.are_fields_apart
        && !found.fields.is_empty()
        && !job.config.options.spans
}

/// The evidence of some messages, by the number of each pool.
#[derive(Default)]
pub struct Pools(BTreeMap<u32, Pool>);

impl From<Pool> for Pools {
    fn from(pool: Pool) -> Self {
        Self([(0, pool)].into())
    }
}

impl Pools {
    /// The evidence of `texts`, which are those of the messages that were `found`.
    pub fn gather(job: &Job, found: &Found, texts: Texts) -> Self {
        let mut pooler = Pooler::new(job.config);
        if !has_field_pools(job, found) {
            return pooler.gather(texts).into();
        }
        let mut by_pool = BTreeMap::<u32, Vec<Message>>::new();
        for (field, &message) in found.fields.iter().zip(texts.messages) {
            by_pool.entry(field % MOST_POOLS).or_default().push(message);
        }
        let pools = by_pool
            .iter()
            .map(|(&number, messages)| (number, pooler.gather(Texts { messages, ..texts })));
        Self(pools.collect())
    }

    /// Adds the evidence of the messages that follow.
    pub fn merge(&mut self, later: Self) {
        for (number, pool) in later.0 {
            self.0.entry(number).or_default().merge(&pool);
        }
    }

    /// Chooses the key of each pool from all its evidence.
    pub fn conclude(&self, config: &Config) -> PooledAnswers {
        let mut pooler = Pooler::new(config);
        let by_pool =
            self.0.iter().map(|(&number, pool)| (number, pooler.conclude(pool))).collect();
        PooledAnswers { by_pool, blank: Verdict::blank(config).into() }
    }
}

/// The answer for each pool of an input.
pub struct PooledAnswers {
    by_pool: BTreeMap<u32, Answer>,
    /// The answer for a pool that has seen no message.
    blank: Answer,
}

impl PooledAnswers {
    /// The answer for the column or path with the number `field`. An input with a single pool uses
    /// number 0.
    pub fn of_field(&self, field: u32) -> &Answer {
        self.by_pool.get(&(field % MOST_POOLS)).unwrap_or(&self.blank)
    }

    /// Gives each message that was `found` the final answer of its own column or path.
    pub fn apply_by_field(&self, found: &Found, verdicts: &mut Verdicts) {
        verdicts.fill(found.messages.len(), self.blank.verdict);
        for (index, &field) in found.fields.iter().enumerate() {
            verdicts.set(index, self.of_field(field).clone());
        }
        verdicts.is_final = true;
    }
}
