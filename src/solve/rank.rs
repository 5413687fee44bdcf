//! Every key of one message in order, for those who ask for its rivals.

use super::candidate::Candidate;
use super::decide::decide;
use super::prior::Prior;
use super::solver::Solver;
use super::verdict::{Answer, Standing};
use super::wide::Search;
use crate::cipher::Key;

impl Solver<'_> {
    /// The answers for `text`: every shift, and the best keys of any other ciphers. The `chosen` one
    /// comes first unless it leaves the message, and then the likeliest.
    pub fn rank(&mut self, text: &[u8], mut chosen: Answer) -> Vec<Answer> {
        let setup = self.setup;
        let prior = Prior::alone(setup.outlook(&[]));
        let has_shifts = setup.has_shifts(&setup.given);
        self.proposer.candidates.clear();
        if has_shifts {
            self.proposer.every_shift(text, &prior);
        }
        let candidates = &mut self.proposer.candidates;
        if has_shifts && candidates.list.is_empty() {
            let shifts = setup.languages.family(chosen.verdict.key).all_shifts().iter();
            let key = |shift| Key::caesar(chosen.verdict.key.family, shift);
            candidates
                .list
                .extend(shifts.map(|shift| Candidate::shift(key(shift), chosen.verdict.lang, 0)));
        }
        if setup.ciphers.is_wide {
            let mut search = Search::new(setup, &mut self.proposer.scorer, &setup.given);
            search.is_thorough = true;
            search.propose_recipes(search.parts(text), candidates);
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
