//! The state of the search for one message's recipe, and its basic step: asking the ciphers of one
//! stage for keys, and having the judge price those keys.
//!
//! The work of a search has a bound. A message unfolds into a few texts, each cipher proposes a few
//! keys from a sample of each text, and the judge reads only the openings of the plaintexts.

use super::judge::Judge;
use super::peeled::Peeled;
use super::signs::is_pronounceable;
use crate::base::Eighths;
use crate::ciphers::{Clues, Parts, Stage};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Recipe, Rule};
use crate::score::{LONGEST_TEXT, Scorer, noise};
use crate::solve::verdict::Text;
use crate::tuning::search::*;
use crate::tuning::shape::COLOUR_CODE;

/// The most matches of a pattern that are read.
const MOST_PARTS: usize = 64;
/// A budget for a sample that no plaintext exceeds.
pub(super) const AMPLE_BUDGET: Eighths = 1 << 20;

/// A search for recipes, which can serve one message after another.
pub struct Search<'s, 'a> {
    pub config: &'a Config,
    pub judge: Judge<'s, 'a>,
    /// The ciphers whose keys are searched for. There are none if keys are given.
    pub ciphers: &'a [Cipher],
    /// The keys that the user has given.
    pub(super) given: &'s [Rule],
    /// Whether to go on after a good plaintext, so as to find its rivals.
    pub is_thorough: bool,
    /// Whether other ciphers are unlikely, so that long keys are not sought in a text that looks like
    /// a plain language.
    pub is_sparing: bool,
    /// Whether a search has been left out because of `is_sparing`.
    pub has_spared: bool,
    /// Whether only a recipe with a coding is of use, so that the text as it came gets only short keys.
    pub wants_coding: bool,
    /// [`try_rule`](Self::try_rule) does nothing once the judge holds this many trials.
    pub(super) most_trials: usize,
    /// Working memory for the keys that a cipher proposes.
    pub(super) rules: Vec<Rule>,
}

/// Whether `stage` is one of the slow ones, and `text` is unlikely to be under a long key. It is then
/// either plain in some unknown language, or has the mixed case of Base64, which no prose has.
fn is_spared(text: &Peeled, stage: Stage) -> bool {
    let is_unlikely = |part: &Vec<u8>| {
        noise::looks_coded(part) || is_pronounceable(&part[..part.len().min(LONGEST_TEXT)])
    };
    // The few letters among the control characters that XOR makes may be pronounceable by chance.
    !matches!(stage, Stage::Short | Stage::Middling)
        && text.parts.iter().all(is_unlikely)
        && !text.sample().has_controls()
}

impl<'s, 'a> Search<'s, 'a> {
    /// A search among the run's ciphers, or among the `given` rules if there are any.
    pub fn new(config: &'a Config, scorer: &'s mut Scorer<'a>, given: &'s [Rule]) -> Self {
        Self {
            config,
            judge: Judge::new(config, scorer),
            ciphers: if given.is_empty() { &config.searched[..] } else { &[] },
            given,
            is_thorough: false,
            is_sparing: false,
            has_spared: false,
            wants_coding: false,
            most_trials: 0,
            rules: Vec::new(),
        }
    }

    /// Copies the matches that `text` is made of, as many as a search reads.
    pub fn parts(text: Text) -> Parts {
        text.parts().take(MOST_PARTS).map(|part| text.bytes[part].to_vec()).collect()
    }

    /// Whether the user has said which cipher, which key or which words to expect.
    pub fn is_narrow(&self) -> bool {
        self.config.is_cipher_known() || !self.given.is_empty() || self.config.has_cribs()
    }

    /// What it costs to suppose `recipe`, and the blanks and colour codes that were trimmed off
    /// `text`.
    pub(super) fn prior(&self, text: &Peeled, recipe: Recipe) -> Eighths {
        self.config.recipe_cost(recipe) + text.trimmed_ends as Eighths * COLOUR_CODE / 2
    }

    /// Has the judge price `text` under `rule`, unless the judge already holds that recipe.
    pub(super) fn try_rule(&mut self, text: &Peeled, rule: Rule) {
        let recipe = text.recipe.with(rule);
        let trials = &self.judge.trials;
        let is_wanted = trials.len() < self.most_trials && text.admits(rule.cipher);
        if is_wanted && trials.iter().all(|trial| trial.recipe != recipe) {
            self.judge.add(recipe, rule, &text.parts, self.prior(text, recipe));
        }
    }

    /// Tries on `text` the keys that the `wanted` ciphers of `stage` propose. Returns whether some
    /// cipher's first proposal had more than one number. A keyword of one letter is only a shift.
    pub(super) fn try_stage(
        &mut self,
        text: &Peeled,
        stage: Stage,
        wanted: impl Fn(Cipher) -> bool,
    ) -> bool {
        let config = self.config;
        if self.wants_coding && stage != Stage::Short && !text.recipe.has_coding() {
            return false;
        }
        if self.is_sparing && is_spared(text, stage) {
            self.has_spared = true;
            return false;
        }
        let is_known = config.is_cipher_known();
        let len = text.len() as i64;
        let least_for_plaintext = i64::from(LEAST_FOR_A_TEXT) + len * i64::from(LEAST_FOR_A_BYTE);
        // A thorough search also wants the recipes that are somewhat behind the best.
        let allowance = if self.is_thorough { STRONG } else { 0 };
        let paid = self.prior(text, text.recipe) - allowance;
        let cipher_stage = if stage == Stage::Longer { Stage::Long } else { stage };
        let is_due =
            |&cipher: &Cipher| config.kind(cipher).stage() == cipher_stage && wanted(cipher);
        let mut rules = std::mem::take(&mut self.rules);
        let mut has_long_key = false;
        for cipher in self.ciphers.iter().copied().filter(is_due).filter(|&due| text.admits(due)) {
            let left = self.judge.bound() - i64::from(paid + config.cipher_cost(cipher));
            if !is_known && left < least_for_plaintext {
                continue;
            }
            if self.is_ruled_out(text, stage, cipher) && !self.is_thorough && !is_known {
                continue;
            }
            let sample = text.sample();
            let sample_share = left * sample.covered as i64 / len.max(1);
            let clues = Clues {
                languages: &config.languages,
                kernel: config.kernel,
                parts: &text.parts,
                shape: sample.shape,
                sample: &sample.bytes,
                budget: sample_share.min(AMPLE_BUDGET.into()) as Eighths,
                stage,
                is_known,
            };
            config.kind(cipher).propose(&clues, &mut rules);
            has_long_key |= rules.first().is_some_and(|rule| rule.numbers().len() > 1);
            self.try_and_improve(text, cipher, &clues, &mut rules);
        }
        self.rules = rules;
        has_long_key
    }

    /// Whether the look of `text`, or the plaintexts so far, make `cipher` not worth its time.
    fn is_ruled_out(&self, text: &Peeled, stage: Stage, cipher: Cipher) -> bool {
        match stage {
            _ if text.has_spoilt_shape && !cipher.moves_bytes() => true,
            _ if text.is_reversed() && !text.sample().may_be_reversed(cipher) => true,
            Stage::Short => {
                // These ciphers leave spaces alone, or may turn a common letter into spaces.
                let has_spaces = cipher == Cipher::Ascii94 || cipher.added_to_latin().is_some();
                cipher.moves_bytes() && !has_spaces && text.sample().keeps_spaces
            }
            _ if self.judge.is_settled(FLUENT) => true,
            // Repeating XOR has no wider search, and nearly always leaves control characters.
            Stage::Longer if cipher == Cipher::RepeatingXor => true,
            _ if cipher == Cipher::RepeatingXor => {
                !text.recipe.has_coding() && text.sample().is_typed()
            }
            // The last two tests look at the words of the message itself, which say nothing of a
            // transposed or a coded text.
            _ if cipher == Cipher::Railfence || text.recipe.has_coding() => false,
            Stage::Middling => self.judge.is_plain(),
            _ => !self.judge.is_junk(),
        }
    }

    /// Tries the proposed `rules` of `cipher` on `text`, and leaves `rules` empty.
    ///
    /// If one of those keys becomes the best recipe, its near rivals are tried too, and so on until
    /// the best recipe stays the same.
    fn try_and_improve(
        &mut self,
        text: &Peeled,
        cipher: Cipher,
        clues: &Clues,
        rules: &mut Vec<Rule>,
    ) {
        let mut last_best = None;
        for _ in 0..MOST_ROUNDS {
            rules.drain(..).for_each(|rule| self.try_rule(text, rule));
            let Some(best) = self.judge.best().map(|best| best.recipe) else { break };
            let is_from_here = best.rule.cipher == cipher && best == text.recipe.with(best.rule);
            if !is_from_here || last_best == Some(best) {
                break;
            }
            last_best = Some(best);
            self.config.kind(cipher).rivals(clues, &best.rule, rules);
        }
        rules.clear();
    }
}
