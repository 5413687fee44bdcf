//! What a text says for each key at first sight. The evidence comes from letter pairs or from
//! letter counts, and adds up, so that the evidence of many texts can be pooled.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::base::{BIT, FINE_BIT, Fine};
use crate::config::Config;
use crate::recipe::Key;
use crate::score::crib::Finds;

/// The evidence for one family's shifts, each against "not language".
#[derive(Clone, Debug, Default)]
pub struct Gains {
    /// The gain of each shift. The list is empty if the text has none of the family's symbols.
    pub shifts: Vec<Fine>,
    /// The gain of reading the text as spaced letters, such as `M E E T`.
    pub spaced_letters: Fine,
}

/// The evidence for every key of a run.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The gains of each common family, without what the cribs earn.
    pub families: Vec<Gains>,
    /// The cribs that were found, each with its key.
    pub cribs: Finds,
}

impl Evidence {
    /// Forgets the last text, and finds the cribs of `text`. The caller then fills in the gains.
    pub fn begin(&mut self, config: &Config, text: &[u8]) {
        self.families.resize_with(config.languages.common().len(), Gains::default);
        for gains in &mut self.families {
            gains.shifts.clear();
            gains.spaced_letters = 0;
        }
        if config.has_cribs() {
            self.cribs = config.find_cribs(text);
        }
    }

    /// Adds the evidence of `more` text.
    pub fn add(&mut self, more: &Self) {
        self.families.resize_with(self.families.len().max(more.families.len()), Gains::default);
        for (all, more) in self.families.iter_mut().zip(&more.families) {
            all.shifts.resize(all.shifts.len().max(more.shifts.len()), 0);
            all.shifts.iter_mut().zip(&more.shifts).for_each(|(all, more)| *all += more);
            all.spaced_letters += more.spaced_letters;
        }
        self.cribs.extend(&more.cribs);
    }

    /// This evidence, with what each crib earns added to the gain of its key.
    pub fn with_cribs(&self) -> Cow<'_, Self> {
        let mut all = Cow::Borrowed(self);
        for found in &self.cribs {
            let gains = &mut all.to_mut().families[usize::from(found.key.family)].shifts;
            if let Some(gain) = gains.get_mut(usize::from(found.key.shift)) {
                *gain += Fine::from(found.bonus) * FINE_BIT / Fine::from(BIT);
            }
        }
        all
    }

    /// Whether any key changes the text.
    pub fn has_letters(&self) -> bool {
        self.families.iter().any(|gains| !gains.shifts.is_empty())
    }

    /// The key with the most evidence, cribs included; of equals, the first.
    #[inline]
    pub fn best(&self) -> Option<Key> {
        let all = self.with_cribs();
        let mut best = None;
        for (gains, family) in all.families.iter().zip(0..) {
            // The low seven bits hold 127 less the shift. So one maximum finds both the best gain
            // and the lowest shift that has it.
            let tagged = gains.shifts.iter().zip((0..128).rev()).map(|(gain, tag)| gain << 7 | tag);
            let best_of_family = tagged.max().map(|tagged| {
                let gain = tagged >> 7;
                let shift = 127 - (tagged & 127) as u8;
                (gain, Reverse(Key::caesar(family, shift)))
            });
            best = best.max(best_of_family);
        }
        best.map(|(_, Reverse(key))| key)
    }
}
