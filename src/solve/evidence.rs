//! What a text says for each key at first sight. Evidence adds up, so it can be pooled.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::base::{BIT, FINE_BIT, Fine};
use crate::config::Config;
use crate::recipe::Key;
use crate::score::crib::Finds;

/// The evidence for one family's shifts, each against "not language".
#[derive(Clone, Debug, Default)]
pub struct Gains {
    /// Empty if the text has none of the family's symbols.
    pub shifts: Vec<Fine>,
    pub spaced_letters: Fine,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub families: Vec<Gains>,
    pub cribs: Finds,
}

impl Evidence {
    /// Starts on `text`, with nothing but its cribs.
    pub fn begin(&mut self, config: &Config, text: &[u8]) {
        self.families.resize_with(config.languages.families.len(), Gains::default);
        for gains in &mut self.families {
            gains.shifts.clear();
            gains.spaced_letters = 0;
        }
        if config.has_cribs() {
            self.cribs = config.find_cribs(text);
        }
    }

    pub fn add(&mut self, more: &Self) {
        self.families.resize_with(self.families.len().max(more.families.len()), Gains::default);
        for (all, more) in self.families.iter_mut().zip(&more.families) {
            all.shifts.resize(all.shifts.len().max(more.shifts.len()), 0);
            all.shifts.iter_mut().zip(&more.shifts).for_each(|(all, more)| *all += more);
            all.spaced_letters += more.spaced_letters;
        }
        self.cribs.extend(&more.cribs);
    }

    /// The same with what the cribs earn added to the gains of their keys.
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
        let (all, mut best) = (self.with_cribs(), None);
        for (gains, family) in all.families.iter().zip(0..) {
            // With the shift in the low bits, one maximum finds both.
            let tagged =
                gains.shifts.iter().zip((0..128).rev()).map(|(gain, tag)| gain << 7 | tag).max();
            best = best.max(tagged.map(|tagged| {
                (tagged >> 7, Reverse(Key::caesar(family, 127 - (tagged & 127) as u8)))
            }));
        }
        best.map(|(_, Reverse(key))| key)
    }
}
