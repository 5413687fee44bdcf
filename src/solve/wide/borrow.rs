//! A message too short to give away a long key can take that of the nearest sure one, as its prior.

use super::search::Search;
use crate::solve::neighbours::Run;
use crate::solve::setup::Setup;
use crate::solve::verdict::{Answer, Standing, Texts};
use crate::tuning::priors::{BORROWED, DISPUTED};

/// New answers for unsure messages, in order. With `ahead` false, only earlier messages count.
pub fn borrow(
    setup: &Setup,
    search: &mut Search,
    run: Run,
    texts: Texts,
    ahead: bool,
) -> Vec<(usize, Answer)> {
    let has_recipes = !run.verdicts.plans.list.is_empty() || run.setting.recipes != [None; 2];
    let unsure = run
        .verdicts
        .list
        .iter()
        .enumerate()
        .take_while(|_| has_recipes)
        .filter(|entry| entry.1.may_borrow());
    let borrowed = unsure.filter_map(|(index, verdict)| {
        let (plan, [before, after]) = (run.verdicts.plan(index), run.recipes_around(index));
        let (own, sides) = (verdict.recipe(plan), [before, after.filter(|_| ahead)]);
        let prior =
            if sides[0].zip(sides[1]).is_some_and(|(a, b)| a != b) { DISPUTED } else { BORROWED };
        let mut others: Vec<_> = sides.into_iter().flatten().flatten().collect();
        others.dedup();
        others.retain(|_| plan.is_none_or(|plan| plan.is_whole()));
        let weighed = others.into_iter().filter_map(|other| {
            let recipes = [(other, prior), (own, setup.ciphers.price(own) + DISPUTED)];
            search.compare(texts.get(index), recipes).filter(|best| best.recipe == other)
        });
        let mut answer = weighed.max_by_key(|best| best.confidence)?.answer();
        answer.verdict.standing = Standing::Unsure;
        Some((index, answer))
    });
    borrowed.collect()
}
