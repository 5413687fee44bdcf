//! A message too short to give away a long key can take that of the nearest sure one.

use super::search::Search;
use crate::base::bits::{BIT, Eighths};
use crate::solve::neighbours::Run;
use crate::solve::solver::Texts;
use crate::solve::verdict::{Answer, Standing, Verdict};

/// What a neighbour's recipe costs: less than a shift's key, since keys come in runs.
const BORROWED: Eighths = 0;
/// And if the sure message on the other side has another.
const DISPUTED: Eighths = 4 * BIT;

/// New answers for unsure messages, in order. With `ahead` false, only earlier messages count.
pub fn borrow(search: &mut Search, run: Run, texts: Texts, ahead: bool) -> Vec<(usize, Answer)> {
    let mut answers = Vec::new();
    if run.verdicts.plans.list.is_empty() && run.setting.recipes == [None; 2] {
        return answers;
    }
    for (index, verdict) in
        run.verdicts.list.iter().enumerate().filter(|entry| entry.1.may_borrow())
    {
        let own = verdict.recipe(run.verdicts.plan(index));
        let [before, after] = run.recipes_around(index);
        let sides = [before, after.filter(|_| ahead)];
        let price =
            if sides[0].zip(sides[1]).is_some_and(|(a, b)| a != b) { DISPUTED } else { BORROWED };
        let others = sides.into_iter().flatten().flatten().filter(|&other| other != own);
        let weighed = others.filter_map(|other| {
            search
                .compare(texts.get(index), own, (other, price))
                .filter(|best| best.recipe == other)
        });
        if let Some(Answer { verdict, plan }) =
            weighed.max_by_key(|best| best.confidence).map(|best| best.answer())
        {
            answers.push((
                index,
                Answer { verdict: Verdict { standing: Standing::Plain, ..verdict }, plan },
            ));
        }
    }
    answers
}
