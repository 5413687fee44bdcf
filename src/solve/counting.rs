//! The solver for `frequency` and `top-e`, which count single letters.

use super::decide::decide;
use super::evidence::Evidence;
use super::findings::Known;
use super::prior::Prior;
use super::proposer::Proposer;
use super::setup::Setup;
use super::verdict::{Detail, Standing, Texts, Verdict, Verdicts};
use crate::cipher::Key;
use crate::score::letters::LetterRows;

pub struct Counting<'a> {
    setup: &'a Setup,
    rows: &'a [LetterRows],
    evidence: Evidence,
}

impl<'a> Counting<'a> {
    /// `None` unless the chosen method counts letters.
    pub fn new(setup: &'a Setup) -> Option<Self> {
        Some(Self { setup, rows: setup.letter_rows.as_ref()?, evidence: Evidence::default() })
    }

    pub fn gather(&mut self, text: &[u8]) -> &Evidence {
        self.evidence.begin(self.setup, text);
        let families = self.setup.languages.families.iter().zip(self.rows);
        for ((family, rows), gains) in families.zip(&mut self.evidence.families) {
            rows.gains(self.setup.kernel, &family.alphabet, text, &mut gains.shifts);
        }
        &self.evidence
    }

    /// The verdict that takes `key` for `text`, or no key if `text` has no letters. Counts have no
    /// measure of doubt, so the model says how likely the key is.
    #[inline]
    pub fn conclude(
        &self,
        proposer: &mut Proposer,
        key: Option<Key>,
        text: &[u8],
        detail: Detail,
    ) -> Verdict {
        if key.is_none() && !self.setup.has_digits(text) {
            return self.setup.blank();
        }
        let key = key.unwrap_or_default();
        let lang = self.setup.languages.family(key).models[0].0;
        let counted = Verdict { key, lang, standing: Standing::Unsure, ..self.setup.blank() };
        if detail == Detail::Key {
            return counted;
        }
        let prior = Prior::alone(self.setup.outlook(&[]));
        proposer.shifts(text, &Known::default(), &prior);
        let candidates = &proposer.candidates;
        match candidates.position(key, None) {
            Some(number) => Verdict {
                key,
                ..decide(candidates, &prior).answer(candidates, Some(number)).verdict
            },
            None => Verdict { confidence: 0, ..counted },
        }
    }

    pub fn solve(
        &mut self,
        proposer: &mut Proposer,
        texts: Texts,
        detail: Detail,
        verdicts: &mut Verdicts,
    ) {
        verdicts.fill(texts.messages.len(), self.setup.blank());
        let only = self.rows.first().filter(|_| self.rows.len() == 1 && !self.setup.has_cribs());
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let shift = only.and_then(|rows| rows.best(self.setup.kernel, text));
            let key = shift.map(|shift| Key::caesar(0, shift)).or_else(|| self.gather(text).best());
            *verdict = self.conclude(proposer, key, text, detail);
        }
    }
}
