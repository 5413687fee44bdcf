//! The questions that the rest of the solver asks of a [`Search`].

use super::judge::Judge;
use super::peeled::Peeled;
use super::search::{AMPLE_BUDGET, Search};
use crate::base::Eighths;
use crate::ciphers::{Clues, Parts, Stage};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Recipe, Rule};
use crate::score::noise;
use crate::solve::candidate::{Candidates, Kind};
use crate::solve::decide::decide;
use crate::solve::outlook::Outlook;
use crate::solve::prior::Prior;
use crate::solve::verdict::Text;
use crate::tuning::context::BORROWED_SWAP;
use crate::tuning::priors::DATA;

/// The likeliest recipe of a text that is judged without its neighbours.
#[derive(Clone, Copy)]
pub struct Best {
    pub recipe: Recipe,
    /// The number of the plaintext's language.
    pub lang: u8,
    pub confidence: u16,
    /// How far the recipe is ahead of the best explanation that needs no recipe.
    pub lead: Eighths,
    /// The odds of all other recipes against this one.
    pub variants: f64,
}

/// The plaintexts of `parts` under `recipe`, or `None` if some part lacks one of the layers.
fn undo_all(config: &Config, recipe: &Recipe, parts: &Parts) -> Option<Parts> {
    parts.iter().map(|part| config.undo(recipe, part, true)).collect()
}

/// Has `judge` price `parts` under all of `recipe`, at this `prior`.
fn try_recipe(config: &Config, judge: &mut Judge, recipe: Recipe, parts: &Parts, prior: Eighths) {
    if let Some(plain) = undo_all(config, &recipe, parts) {
        judge.add(recipe, Rule::PLAIN, &plain, prior);
    }
}

impl Search<'_, '_> {
    /// Adds the likely recipes of `parts` to `candidates`. If Caesar's cipher is among those
    /// searched, `candidates` may already hold the shifts of `parts`.
    pub fn propose_recipes(&mut self, parts: Parts, candidates: &mut Candidates) {
        let shift = candidates.best_shift().filter(|_| self.given.is_empty()).map(|best| best.key);
        self.run(parts, shift);
        self.judge.propose(candidates);
    }

    /// The recipe that best explains `parts` on their own. Returns `None` if a bare shift, or no
    /// key at all, explains them better.
    pub fn best(&mut self, parts: Parts) -> Option<Best> {
        let mut candidates = Candidates::default();
        self.propose_recipes(parts, &mut candidates);
        let decision = decide(&candidates, &Prior::alone(Outlook::alone(self.config, self.given)));
        let chosen = candidates.list[decision.choice?];
        let recipe = Some(candidates.recipe(&chosen)).filter(|_| chosen.key.is_planned)?;
        let chance = decision.chance(&candidates, |candidate| candidate.kind == chosen.kind);
        let chance_of_others = decision.chance(&candidates, |candidate| {
            candidate.kind != chosen.kind && matches!(candidate.kind, Kind::Recipe(_))
        });
        Some(Best {
            recipe,
            lang: chosen.lang,
            confidence: decision.confidence(&candidates, decision.choice),
            lead: self.judge.lead(recipe),
            variants: chance_of_others / chance,
        })
    }

    /// Whether `block` is one coded message that was folded into lines. Its first `lines` must cost
    /// less together than they do as separate messages, and all of `block` must decode.
    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        let best = self.best(vec![lines.concat()]).filter(|best| best.recipe.has_coding());
        let Some(Best { recipe, .. }) = best else { return false };
        let cost_together = self.judge.bound();
        let cost_alone = |line: &&[u8]| {
            self.run(vec![line.to_vec()], None);
            let as_data = (DATA + noise::uniform_cost(line)).into();
            if self.judge.trials.is_empty() { as_data } else { self.judge.bound().min(as_data) }
        };
        cost_together < lines.iter().map(cost_alone).sum()
            && self.config.undo(&recipe, block, true).is_some()
    }

    /// Adds `recipe`, which a neighbouring message has, to the `candidates` for `text`. `cost`
    /// takes the place of the recipe's usual prior.
    pub fn borrow(
        &mut self,
        text: Text,
        recipe: Recipe,
        cost: Eighths,
        candidates: &mut Candidates,
    ) {
        let config = self.config;
        let message = Peeled::as_it_came(Self::parts(text));
        let recipe = recipe.fitted_to(text.bytes);
        self.most_trials = usize::MAX;
        self.judge.begin(&message.parts, false);
        self.judge.add_data(&message.parts, 0);
        if let Some(best) = candidates.best_shift() {
            self.try_rule(&message, Recipe::of_shift(best.key).rule);
        }
        // The recipe's layers may hold data, or a text without a cipher.
        let only_layers = recipe.with(Rule::PLAIN);
        if let Some(inside) = undo_all(config, &only_layers, &message.parts)
            && only_layers != Recipe::PLAIN
            && only_layers != recipe
        {
            let prior = config.recipe_cost(only_layers);
            self.judge.add_data(&inside, prior);
            self.judge.add(only_layers, Rule::PLAIN, &inside, prior);
        }
        try_recipe(config, &mut self.judge, recipe, &message.parts, cost);
        if recipe.rule.cipher == Cipher::Substitution && recipe.layers().next().is_none() {
            self.try_swaps(&message, recipe, cost + BORROWED_SWAP);
        }
        self.judge.propose(candidates);
    }

    /// Tries on `message` the keys that swap two letters of the substitution `recipe`, each at this
    /// `prior`. The neighbour that lent the key may have lacked letters that `message` has.
    fn try_swaps(&mut self, message: &Peeled, recipe: Recipe, prior: Eighths) {
        let config = self.config;
        let sample = message.sample();
        let clues = Clues {
            languages: &config.languages,
            kernel: config.kernel,
            parts: &message.parts,
            shape: sample.shape,
            sample: &sample.bytes,
            budget: AMPLE_BUDGET,
            stage: Stage::Alphabet,
            is_known: true,
        };
        config.kind(Cipher::Substitution).rivals(&clues, &recipe.rule, &mut self.rules);
        for rule in self.rules.drain(..) {
            try_recipe(config, &mut self.judge, recipe.with(rule), &message.parts, prior);
        }
    }
}
