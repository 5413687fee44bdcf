//! Every key of one message in order, for those who ask for its rivals.

use super::candidate::Candidate;
use super::decide::decide;
use super::other_ciphers::Search;
use super::prior::{Outlook, Prior};
use super::solver::Solver;
use super::verdict::{Answer, Standing, Text};
use crate::recipe::Key;

impl Solver<'_> {
    /// The answers for `text`: every shift, and the best keys of any other ciphers. The `chosen` one
    /// comes first unless it leaves the message, and then the likeliest.
    pub fn rank(&mut self, message: Text, mut chosen: Answer) -> Vec<Answer> {
        let text = message.bytes;
        let config = self.config;
        let prior = Prior::alone(Outlook::alone(config, &[]));
        let has_shifts = config.has_shifts(&config.given);
        self.proposer.candidates.clear();
        if has_shifts {
            self.proposer.every_shift(text, &prior);
        }
        let candidates = &mut self.proposer.candidates;
        if has_shifts && candidates.list.is_empty() {
            let shifts = config.languages.family(chosen.verdict.key).all_shifts().iter();
            let key = |shift| Key::caesar(chosen.verdict.key.family, shift);
            candidates
                .list
                .extend(shifts.map(|shift| Candidate::shift(key(shift), chosen.verdict.lang, 0)));
        }
        if config.is_beyond_caesar {
            let mut search = Search::new(config, &mut self.proposer.scorer, &config.given);
            search.is_thorough = true;
            search.propose_recipes(Search::parts(message), candidates);
        }
        let decision = decide(candidates, &prior);
        let mut numbers = decision.ranking(candidates);
        if let Some(counting) = &mut self.counting {
            let evidence = counting.gather(text).with_cribs();
            let gain = |key: Key| {
                evidence.families[usize::from(key.family)]
                    .shifts
                    .get(usize::from(key.shift))
                    .copied()
            };
            numbers.sort_by_key(|&number| gain(candidates.list[number].key).map(|gain| -gain));
        }
        if chosen.verdict.standing == Standing::Left && !numbers.is_empty() {
            return numbers
                .into_iter()
                .map(|number| decision.answer(candidates, Some(number)))
                .collect();
        }
        let own = candidates.position(chosen.verdict.key, chosen.plan.as_ref());
        numbers.retain(|&number| Some(number) != own);
        chosen.verdict.standing = Standing::Unsure;
        let most = self.counting.is_none().then_some(chosen.verdict.confidence);
        let others = decision.runners_up(candidates, &numbers, chosen.verdict.confidence, most);
        std::iter::once(chosen).chain(others).collect()
    }
}
