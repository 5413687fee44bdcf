//! The search for hidden strings as a whole: what a run prepares once, and the steps in order.

use super::costs::Costs;
use super::cribs::Cribs;
use super::judge::{HiddenString, judge};
use super::propose;
use crate::base::Error;
use crate::config::Config;
use crate::solve::outlook::Outlook;
use crate::solve::prior::Prior;
use crate::solve::solver::Solver;
use crate::solve::verdict::probability;

/// The tables of a search for hidden strings, which all threads share.
pub struct StringSearch {
    costs: Costs,
    cribs: Option<Cribs>,
}

impl StringSearch {
    /// Prepares to search in the languages of `config`, and for the words in `cribs`.
    ///
    /// # Errors
    /// If a crib cannot be searched for.
    pub fn new(config: &Config, cribs: &[String]) -> Result<Self, Error> {
        let cribs = (!cribs.is_empty()).then(|| Cribs::new(cribs)).transpose()?;
        Ok(Self { costs: Costs::new(&config.languages), cribs })
    }
}

impl Solver<'_> {
    /// The strings that are hidden in `bytes`, in order. There must be under 4 GiB of bytes.
    pub fn hidden_strings(&mut self, search: &StringSearch, bytes: &[u8]) -> Vec<HiddenString> {
        let config = self.config;
        let mut stretches = propose::stretches(config.kernel, &search.costs, bytes);
        if let Some(cribs) = &search.cribs {
            cribs.find(&search.costs, bytes, &mut stretches);
        }
        let prior = Prior::alone(Outlook::alone(config, &[]));
        let mut found = judge(&mut self.proposer.scorer, &prior, stretches);
        found.retain(|string| probability(string.confidence) >= config.options.min_confidence);
        found
    }
}
