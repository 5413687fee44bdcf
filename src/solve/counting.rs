//! The solver for `frequency` and `top-e`, which count single letters.

use super::caesar::Cascade;
use super::evidence::Evidence;
use super::odds;
use super::setup::Setup;
use super::verdict::{Detail, Standing, Texts, Verdict, Verdicts};
use crate::cipher::Key;
use crate::score::letters::LetterRows;

pub struct Counting<'a> {
    setup: &'a Setup,
    rows: &'a [LetterRows],

    evidence: Evidence,
    cascade: Cascade<'a>,
}

impl<'a> Counting<'a> {
    /// `None` unless the chosen method counts letters.
    pub fn new(setup: &'a Setup) -> Option<Self> {
        let (rows, evidence) = (setup.letter_rows.as_ref()?, Default::default());
        Some(Self { setup, rows, evidence, cascade: Cascade::new(setup) })
    }

    pub fn gather(&mut self, text: &[u8]) -> &Evidence {
        self.evidence.begin(self.setup, text);
        let families = self.setup.languages.families.iter().zip(self.rows);
        for ((family, rows), gains) in families.zip(&mut self.evidence.families) {
            rows.gains(self.setup.kernel, &family.alphabet, text, &mut gains.shifts);
        }
        &self.evidence
    }

    /// Counts have no measure of doubt, so the model says how likely their `key` is.
    #[inline]
    pub fn conclude(&mut self, key: Option<Key>, text: &[u8], detail: Detail) -> Verdict {
        let Some(key) = key else {
            return self.cascade.rescorer.letterless(self.setup.has_digits(text));
        };
        let counted = Verdict { key, standing: Standing::Unsure, ..self.setup.blank() };
        if detail == Detail::Key {
            return counted;
        }
        let by_model = std::iter::once(self.cascade.screened(text, detail));
        let own =
            by_model.chain(odds::verdicts(self.cascade.rescorer.odds())).find(|own| own.key == key);
        let lang = own.map_or(self.setup.languages.family(key).models[0].0, |own| own.lang);
        Verdict { lang, confidence: own.map_or(0, |own| own.confidence), ..counted }
    }

    pub fn solve(&mut self, texts: Texts, detail: Detail, verdicts: &mut Verdicts) {
        verdicts.fill(texts.messages.len(), self.setup.blank());
        let only = self.rows.first().filter(|_| self.rows.len() == 1 && !self.setup.has_cribs());
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let shift = only.and_then(|rows| rows.best(self.setup.kernel, text));
            let key = shift.map(|shift| Key::caesar(0, shift)).or_else(|| self.gather(text).best());
            *verdict = self.conclude(key, text, detail);
        }
    }
}
