//! The solver for the methods `frequency` and `top-e`, which choose a key by counting single
//! letters. Its verdicts are final: neighbours and the sample of the input play no part.

use super::decide::decide;
use super::evidence::Evidence;
use super::findings::Known;
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Proposer;
use super::verdict::{Detail, Standing, Texts, Verdict, Verdicts};
use crate::config::Config;
use crate::recipe::Key;
use crate::score::letters::LetterRows;

pub struct Counting<'a> {
    config: &'a Config,
    /// For each family: what each letter says for each shift.
    rows: &'a [LetterRows],
    /// The result of the last call of `gather`.
    evidence: Evidence,
}

impl<'a> Counting<'a> {
    /// Returns `None` unless the chosen method counts letters.
    pub fn new(config: &'a Config) -> Option<Self> {
        Some(Self { config, rows: config.letter_rows.as_ref()?, evidence: Evidence::default() })
    }

    /// What the letters and the cribs of `text` say for each key.
    pub fn gather(&mut self, text: &[u8]) -> &Evidence {
        self.evidence.begin(self.config, text);
        let families = self.config.languages.families.iter().zip(self.rows);
        for ((family, rows), gains) in families.zip(&mut self.evidence.families) {
            rows.gains(self.config.kernel, &family.alphabet, text, &mut gains.shifts);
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
        if key.is_none() && !self.config.has_digits(text) {
            return Verdict::blank(self.config);
        }
        let key = key.unwrap_or_default();
        let lang = self.config.languages.family(key).models[0].lang;
        let counted =
            Verdict { key, lang, standing: Standing::Unsure, ..Verdict::blank(self.config) };
        if detail == Detail::Key {
            return counted;
        }
        let prior = Prior::alone(Outlook::alone(self.config, &[]));
        proposer.propose_shifts(text, &Known::default(), &prior);
        let candidates = &proposer.candidates;
        match candidates.position(key, None) {
            Some(number) => Verdict {
                key,
                ..decide(candidates, &prior).answer(candidates, Some(number)).verdict
            },
            None => Verdict { confidence: 0, ..counted },
        }
    }

    /// Replaces `verdicts` with a verdict on each of `texts`.
    pub fn solve(
        &mut self,
        proposer: &mut Proposer,
        texts: Texts,
        detail: Detail,
        verdicts: &mut Verdicts,
    ) {
        verdicts.fill(texts.messages.len(), Verdict::blank(self.config));
        // With one alphabet and no cribs, the best shift can be found without gathering evidence.
        let only_rows =
            self.rows.first().filter(|_| self.rows.len() == 1 && !self.config.has_cribs());
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let shift = only_rows.and_then(|rows| rows.best(self.config.kernel, text));
            let key = shift.map(|shift| Key::caesar(0, shift)).or_else(|| self.gather(text).best());
            *verdict = self.conclude(proposer, key, text, detail);
        }
    }
}
