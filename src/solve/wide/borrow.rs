//! A message too short to give away a long key can take that of the nearest sure one, as its prior.

use super::search::Search;
use crate::solve::neighbours::Run;
use crate::solve::verdict::{Answer, Standing};
use crate::tuning::priors::{BORROWED, DISPUTED};

/// A new answer for unsure message `index`. With `ahead` false, only earlier messages count.
pub fn borrow(
    search: &mut Search,
    run: Run,
    index: usize,
    text: &[u8],
    ahead: bool,
) -> Option<Answer> {
    let (plan, [before, after]) = (run.verdicts.plan(index), run.recipes_around(index));
    let (own, after) = (run.verdicts.list[index].recipe(plan), after.filter(|_| ahead));
    let prior = if before.zip(after).is_some_and(|(a, b)| a != b) { DISPUTED } else { BORROWED };
    let own = (own, search.setup.ciphers.price(own) + DISPUTED);
    let others = [before.flatten(), after.flatten().filter(|_| after != before)];
    let others = others.into_iter().flatten().filter(|_| plan.is_none_or(|plan| plan.is_whole()));
    let weigh =
        |other| search.compare(text, [(other, prior), own]).filter(|best| best.recipe == other);
    let mut answer = others.filter_map(weigh).max_by_key(|best| best.confidence)?.answer();
    answer.verdict.standing = Standing::Unsure;
    Some(answer)
}
