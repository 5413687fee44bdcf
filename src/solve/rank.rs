//! Every shift of one message in order, for those who ask for its rivals.

use super::cascade::{Judge, KeySet};
use super::counting::Counting;
use super::odds;
use super::setup::Setup;
use super::verdict::{CERTAIN, Standing, Verdict};
use crate::cipher::Key;
use crate::score::{Family, ShiftSet};

pub struct Ranker<'a> {
    setup: &'a Setup,
    judge: Judge<'a>,
    counting: Option<Counting<'a>>,
}

impl<'a> Ranker<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, judge: Judge::new(setup), counting: Counting::new(setup) }
    }

    /// Every key for `text`, the likeliest first, starting with `chosen`.
    pub fn rank(&mut self, text: &[u8], chosen: Verdict) -> Vec<Verdict> {
        let (languages, chosen) =
            (&self.setup.languages, Verdict { standing: Standing::Plain, ..chosen });
        let judged = |family: &Family| match !family.models.is_empty() && family.occurs_in(text) {
            true => family.all_shifts(),
            false => ShiftSet::default(),
        };
        let keys: KeySet = languages.families.iter().map(judged).collect();
        let odds = self.judge.weigh_each(text, &keys, &self.setup.find_cribs(text));
        let mut others: Vec<Verdict> = odds::verdicts(odds).collect();
        if others.is_empty() {
            let hopeless = |shift| Verdict {
                key: Key::caesar(chosen.key.family, shift),
                confidence: 0,
                ..chosen
            };
            others.extend(languages.family(chosen.key).all_shifts().iter().map(hopeless));
        } else if let Some(counting) = &mut self.counting {
            let evidence = counting.gather(text).with_cribs();
            let gain = |key: Key| {
                evidence.families[usize::from(key.family)].shifts.get(usize::from(key.shift))
            };
            others.sort_by_key(|other| gain(other.key).map(|gain| -gain));
        }
        others.retain(|other| other.key != chosen.key);

        // Neighbours may have lifted the chosen key, and the others share what it leaves.
        let claimed: u32 = others.iter().map(|other| u32::from(other.confidence)).sum();
        let left = u32::from(CERTAIN - chosen.confidence).min(claimed);
        let most = if self.counting.is_none() { chosen.confidence } else { CERTAIN };
        for other in &mut others {
            other.confidence =
                ((u32::from(other.confidence) * left / claimed.max(1)) as u16).min(most);
        }
        others.insert(0, chosen);
        others
    }
}
