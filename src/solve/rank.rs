//! Every key of one message in order, for those who ask for its rivals.

use super::candidate::Candidate;
use super::decide::decide;
use super::other_ciphers::Search;
use super::outlook::Outlook;
use super::prior::Prior;
use super::solver::Solver;
use super::verdict::{Answer, Standing, Text, Verdict};
use crate::recipe::Key;

impl Solver<'_> {
    /// The answers for `message`: every shift, and the best keys of any other ciphers. The `chosen`
    /// answer comes first, unless it leaves the message unexplained. The rest follow, likeliest
    /// first.
    pub fn rank(&mut self, message: Text, mut chosen: Answer) -> Vec<Answer> {
        let prior = Prior::alone(Outlook::alone(self.config, &[]));
        self.propose_every_key(message, chosen.verdict, &prior);
        let candidates = &self.proposer.candidates;
        let decision = decide(candidates, &prior);
        let mut numbers = decision.ranking(candidates);
        // A method that counts letters ranks by its counts, and the model only gives confidences.
        if let Some(counting) = &mut self.counting {
            let evidence = counting.gather(message.bytes).with_cribs();
            let gain = |key: Key| {
                let gains = &evidence.families[usize::from(key.family)].shifts;
                gains.get(usize::from(key.shift)).copied()
            };
            numbers.sort_by_key(|&number| gain(candidates.list[number].key).map(|gain| -gain));
        }
        if chosen.verdict.standing == Standing::Unexplained && !numbers.is_empty() {
            return numbers
                .into_iter()
                .map(|number| decision.answer(candidates, Some(number)))
                .collect();
        }
        let chosen_number = candidates.position(chosen.verdict.key, chosen.plan.as_ref());
        numbers.retain(|&number| Some(number) != chosen_number);
        chosen.verdict.standing = Standing::Unsure;
        // No runner-up is surer than the chosen answer, unless counts made the choice.
        let most = self.counting.is_none().then_some(chosen.verdict.confidence);
        let others = decision.runners_up(candidates, &numbers, chosen.verdict.confidence, most);
        std::iter::once(chosen).chain(others).collect()
    }

    /// Replaces the proposer's candidates with all the keys of `message` that are to be ranked.
    fn propose_every_key(&mut self, message: Text, chosen: Verdict, prior: &Prior) {
        let config = self.config;
        let has_shifts = config.has_shifts(&config.given);
        self.proposer.candidates.clear();
        if has_shifts {
            self.proposer.propose_every_shift(message.bytes, chosen.key, prior);
        }
        let candidates = &mut self.proposer.candidates;
        // A message without letters still lists every shift, all with one score.
        if has_shifts && candidates.list.is_empty() {
            let shifts = config.languages.family(chosen.key).all_shifts().iter();
            let keys = shifts.map(|shift| Key::caesar(chosen.key.family, shift));
            candidates.list.extend(keys.map(|key| Candidate::shift(key, chosen.lang, 0)));
        }
        if config.is_beyond_caesar {
            let mut search = Search::new(config, &mut self.proposer.scorer, &config.given);
            search.is_thorough = true;
            search.propose_recipes(Search::parts(message), candidates);
        }
    }
}
