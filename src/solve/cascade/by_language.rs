//! The letter pairs of a text in each language on its own.
//!
//! The screen knows only the pairs of the expected languages, so it says little of a text in any
//! other. Reading such a text as words under every key of every language is slow, most of all where
//! words have accents. The pairs of each language cost far less, and rule out nearly all of those
//! keys and languages.

use std::ops::Range;

use crate::base::{BIT, Eighths, FINE_BIT, Fine, fine};
use crate::kernel::CLOSE;
use crate::score::{Scorer, ShiftSet, Tally};
use crate::tuning::pairs::BEYOND_DOUBT;

/// That a text is in one language, and under one of some shifts of one alphabet.
#[derive(Clone, Copy)]
pub struct Hypothesis {
    /// The number of the alphabet's family.
    pub family: u8,
    pub lang: u8,
    pub shifts: ShiftSet,
}

/// A [`Hypothesis`] whose pairs have been added up.
struct Tallied {
    hypothesis: Hypothesis,
    /// The [script](crate::score::Family::script) of the hypothesis's family.
    script: usize,
    /// Where the gain of each shift of the alphabet lies in [`PairsByLanguage::gains`].
    gains: Range<usize>,
    /// The highest gain among the hypothesis's shifts.
    best_gain: Fine,
    /// The gain of taking the text for spaced letters, such as `M E E T`.
    spaced_letters: Fine,
}

/// The hypotheses about one text, and what their pairs gain on "not language".
#[derive(Default)]
pub struct PairsByLanguage {
    hypotheses: Vec<Tallied>,
    /// The gains of all hypotheses, each less the cost of its language.
    gains: Vec<Fine>,
    /// Working memory for one hypothesis.
    tally: Tally,
}

impl PairsByLanguage {
    /// Forgets the last text.
    pub fn clear(&mut self) {
        self.hypotheses.clear();
        self.gains.clear();
    }

    /// Adds a `hypothesis` about `text`, whose language has this `cost`.
    pub fn add(&mut self, scorer: &Scorer, text: &[u8], hypothesis: Hypothesis, cost: Eighths) {
        let family = &scorer.languages.families[usize::from(hypothesis.family)];
        let rows = family.pairs_of(family.model_of(hypothesis.lang));
        rows.tally(scorer.kernel, &family.alphabet, text, &mut self.tally);
        let [as_noise, as_spaced_letters] = self.tally.others;
        let cost = Fine::from(cost) * FINE_BIT / Fine::from(BIT);
        let gain = |total: u32| fine(as_noise) - fine(total) - cost;
        let start = self.gains.len();
        self.gains.extend(self.tally.totals.iter().map(|&total| gain(total)));
        let gains = hypothesis.shifts.iter().map(|shift| self.gains[start + usize::from(shift)]);
        self.hypotheses.push(Tallied {
            hypothesis,
            script: family.script,
            gains: start..self.gains.len(),
            best_gain: gains.max().unwrap_or(Fine::MIN),
            spaced_letters: gain(as_spaced_letters),
        });
    }

    /// The best hypothesis in `script`, if its pairs leave no doubt that the text is language.
    fn fluent(&self, script: usize) -> Option<&Tallied> {
        let of_script = self.hypotheses.iter().rev().filter(|tallied| tallied.script == script);
        of_script.max_by_key(|tallied| tallied.best_gain).filter(|best| {
            best.best_gain >= fine(BEYOND_DOUBT).max(best.spaced_letters + fine(CLOSE))
        })
    }

    /// The best hypothesis in `script` with its gain, if that hypothesis is fluent.
    pub fn best(&self, script: usize) -> Option<(Hypothesis, Fine)> {
        self.fluent(script).map(|best| (best.hypothesis, best.best_gain))
    }

    /// The hypotheses that are worth reading as words, with only the shifts that are. Pairs rule out
    /// nothing in a script that has no fluent hypothesis.
    pub fn in_the_running(&self) -> impl Iterator<Item = Hypothesis> {
        let narrowed = self.hypotheses.iter().map(|tallied| {
            let Some(Tallied { best_gain, .. }) = self.fluent(tallied.script) else {
                return tallied.hypothesis;
            };
            // The pairs of two alphabets are measured against different noise, and the difference
            // grows with the text. So half of the best gain is enough, however far behind that is.
            let floor = (best_gain - 2 * fine(CLOSE)).min(best_gain / 2);
            let close = ShiftSet::above(&self.gains[tallied.gains.clone()], floor);
            Hypothesis { shifts: tallied.hypothesis.shifts & close, ..tallied.hypothesis }
        });
        narrowed.filter(|hypothesis| !hypothesis.shifts.is_empty())
    }
}
