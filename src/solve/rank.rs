//! Every key of one message in order, for those who ask for its rivals.

use std::cmp::Reverse;

use super::cascade::Rescorer;
use super::counting::Counting;
use super::odds;
use super::setup::Setup;
use super::verdict::{Answer, CERTAIN, Standing, Verdict};
use super::wide::Search;
use crate::cipher::Key;
use crate::options::Cipher;

pub struct Ranker<'a> {
    setup: &'a Setup,
    rescorer: Rescorer<'a>,
    counting: Option<Counting<'a>>,
    search: Option<Search<'a>>,
}

impl<'a> Ranker<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let search = setup.ciphers.is_wide.then(|| Search::new(setup));
        Self { setup, search, rescorer: Rescorer::new(setup), counting: Counting::new(setup) }
    }

    /// The answers for `text`, the likeliest first, starting with `chosen`: every shift, and the best
    /// keys of any other ciphers.
    pub fn rank(&mut self, text: &[u8], mut chosen: Answer) -> Vec<Answer> {
        chosen.verdict.standing = Standing::Unsure;
        let has_shifts =
            self.search.as_ref().is_none_or(|search| search.ciphers.contains(&Cipher::Caesar));
        let shifts = if has_shifts { self.shifts(text, chosen.verdict) } else { Vec::new() };
        let mut others: Vec<Answer> = shifts.iter().map(|&verdict| verdict.into()).collect();
        if let Some(search) = &mut self.search {
            search.is_thorough = true;
            search.run(search.parts(text), shifts.first().map(|best| best.key));
            let found = search.judge.readings.iter().map(|found| found.answer());
            others.splice(..0, found.filter(|answer| answer.plan.is_some()));
            others.sort_by_key(|other| Reverse(other.verdict.confidence));
        }
        others
            .retain(|other| (other.verdict.key, &other.plan) != (chosen.verdict.key, &chosen.plan));

        // Neighbours may have lifted the chosen key, and the others share what it leaves.
        let claimed: u32 = others.iter().map(|other| u32::from(other.verdict.confidence)).sum();
        let left = u32::from(CERTAIN - chosen.verdict.confidence).min(claimed);
        let most = if self.counting.is_none() { chosen.verdict.confidence } else { CERTAIN };
        for Answer { verdict, .. } in &mut others {
            verdict.confidence =
                ((u32::from(verdict.confidence) * left / claimed.max(1)) as u16).min(most);
        }
        others.insert(0, chosen);
        others
    }

    fn shifts(&mut self, text: &[u8], chosen: Verdict) -> Vec<Verdict> {
        let languages = &self.setup.languages;
        let keys = languages.shifts_where(|_, f| !f.models.is_empty() && f.occurs_in(text));
        let odds = self.rescorer.weigh_each(text, &keys, &self.setup.find_cribs(text));
        let mut others: Vec<Verdict> = odds::verdicts(odds).collect();
        if others.is_empty() {
            let key = |shift| Key::caesar(chosen.key.family, shift);
            let hopeless = |shift| Verdict { key: key(shift), confidence: 0, ..chosen };
            others.extend(languages.family(chosen.key).all_shifts().iter().map(hopeless));
        } else if let Some(counting) = &mut self.counting {
            let evidence = counting.gather(text).with_cribs();
            let gain = |key: Key| {
                evidence.families[usize::from(key.family)].shifts.get(usize::from(key.shift))
            };
            others.sort_by_key(|other| gain(other.key).map(|gain| -gain));
        }
        others
    }
}
