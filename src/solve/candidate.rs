//! Candidates: the ways in which one message may have been made. Shifts, spans, other ciphers and
//! layers all propose them, and only `decide` chooses.

use super::odds::{lead, odds};
use crate::base::Eighths;
use crate::recipe::{Key, Plan, Recipe};

/// What a candidate does to its message, which says what its prior is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One shift for the whole message. Shift 0 is plain text.
    Shift,
    /// One shift for all but the names and markup, whose places the plan with this number has.
    AroundMarkup(u16),
    /// The stretches of the plan with this number. Their score has paid the prior's cost of spans.
    Spans(u16),
    /// Another cipher or a layer, by the plan with this number. Its score has paid for the recipe.
    Recipe(u16),
}

/// One way in which a message may have been made.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub kind: Kind,
    /// The candidate's key. For a plan, this is the key of the longest span.
    pub key: Key,
    /// Which of the run's models fits the plaintext best.
    pub lang: u8,
    /// The log of the odds of the message under this candidate, against random letters.
    pub score: Eighths,
    /// The odds of the candidate's variants against it, such as the same spans with other edges.
    pub variants: f32,
    /// Whether the candidate cannot be written, and only casts doubt on the others.
    pub is_rival: bool,
}

impl Candidate {
    /// The candidate that the whole message is under the shift `key`.
    #[inline]
    pub fn shift(key: Key, lang: u8, score: Eighths) -> Self {
        Self { kind: Kind::Shift, key, lang, score, variants: 0.0, is_rival: false }
    }

    /// Whether the candidate says that the message is plain.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.kind == Kind::Shift && self.key.shift == 0 && !self.is_rival
    }
}

/// A plan that a candidate refers to by its number.
#[derive(Clone, Debug)]
struct KeptPlan {
    plan: Plan,
    /// A hash of the plan's plaintext, or 0 if that is unknown.
    hash: u64,
}

/// The candidates for one message.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    pub list: Vec<Candidate>,
    plans: Vec<KeptPlan>,
    /// The score of the message as noise.
    pub noise: Eighths,
}

impl Candidates {
    pub fn clear(&mut self) {
        self.list.clear();
        self.plans.clear();
        self.noise = 0;
    }

    /// Keeps `plan` for a candidate, and returns its number.
    pub fn keep(&mut self, plan: Plan) -> u16 {
        self.plans.push(KeptPlan { plan, hash: 0 });
        (self.plans.len() - 1) as u16
    }

    /// Adds a candidate that has a `plan`, and whose kind `kind_of` gives by the plan's number.
    pub fn add_plan(
        &mut self,
        plan: Plan,
        kind_of: fn(u16) -> Kind,
        lang: u8,
        score: Eighths,
    ) -> &mut Candidate {
        let key = Key { is_planned: true, ..plan.recipe().key() };
        let kind = kind_of(self.keep(plan));
        let place = self.list.len();
        self.list.push(Candidate { kind, ..Candidate::shift(key, lang, score) });
        &mut self.list[place]
    }

    /// Adds a `recipe` for the whole message. Recipes whose plaintexts have the same `hash` are one
    /// candidate, which has the likeliest of those recipes and the odds of them all.
    pub fn add_recipe(&mut self, recipe: Recipe, hash: u64, lang: u8, mut score: Eighths) {
        let is_same = |candidate: &Candidate| match candidate.kind {
            Kind::Recipe(number) => self.plans[usize::from(number)].hash == hash,
            _ => false,
        };
        if let Some(place) = self.list.iter().position(is_same) {
            let earlier = self.list[place].score;
            let both = earlier.max(score) + lead(1.0 + odds(-(earlier - score).abs()));
            if earlier >= score {
                self.list[place].score = both;
                return;
            }
            self.list.remove(place);
            score = both;
        }
        self.add_plan(Plan::whole(recipe), Kind::Recipe, lang, score);
        if let Some(added) = self.plans.last_mut() {
            added.hash = hash;
        }
    }

    /// Adds the candidates of `other` that are other ciphers or layers.
    pub fn add_recipes_of(&mut self, other: &Self) {
        for candidate in &other.list {
            if let Kind::Recipe(number) = candidate.kind {
                let KeptPlan { plan, hash } = &other.plans[usize::from(number)];
                self.add_recipe(plan.recipe(), *hash, candidate.lang, candidate.score);
            }
        }
    }

    /// Replaces `other` with the shifts among these candidates.
    pub fn copy_shifts_to(&self, other: &mut Self) {
        other.clear();
        other.noise = self.noise;
        other.list.extend(self.list.iter().filter(|candidate| candidate.kind == Kind::Shift));
    }

    /// Whether `key` has been scored, or cannot change the message.
    pub fn covers(&self, key: Key) -> bool {
        let mut of_family =
            self.list.iter().filter(|candidate| candidate.key.family == key.family).peekable();
        of_family.peek().is_none() || of_family.any(|candidate| candidate.key == key)
    }

    /// The number of the candidate that gives the text of a verdict with this `key` and `plan`. Of
    /// several such candidates, the first with the best score is taken.
    pub fn position(&self, key: Key, plan: Option<&Plan>) -> Option<usize> {
        let is_same = |candidate: &Candidate| match plan {
            Some(plan) => {
                candidate.key == key
                    && self.recipe(candidate) == plan.recipe()
                    && self.plan(candidate).is_some_and(|kept| kept.is_whole() == plan.is_whole())
            }
            None => {
                // Shift 0 gives the same text in every alphabet.
                let are_both_plain = candidate.key.shift | key.shift == 0;
                candidate.kind == Kind::Shift && (candidate.key == key || are_both_plain)
            }
        };
        let same = self
            .list
            .iter()
            .enumerate()
            .filter(|(_, candidate)| !candidate.is_rival && is_same(candidate));
        same.rev().max_by_key(|(_, candidate)| candidate.score).map(|(number, _)| number)
    }

    /// The shift of the whole message that scores best; of equals, the first.
    pub fn best_shift(&self) -> Option<Candidate> {
        let shifts = self
            .list
            .iter()
            .filter(|candidate| candidate.kind == Kind::Shift && !candidate.is_rival);
        shifts.rev().max_by_key(|candidate| candidate.score).copied()
    }

    /// Whether any candidate is of the kind [`Kind::Recipe`].
    pub fn has_recipe(&self) -> bool {
        self.list.iter().any(|candidate| matches!(candidate.kind, Kind::Recipe(_)))
    }

    /// The recipe of the candidate that scores best, or [`Recipe::PLAIN`] if noise scores better.
    pub fn best_recipe(&self) -> Recipe {
        let best = self.list.iter().max_by_key(|candidate| candidate.score);
        best.filter(|best| best.score > self.noise).map_or(Recipe::PLAIN, |best| self.recipe(best))
    }

    /// The recipe of `candidate`, or that of its longest span.
    pub fn recipe(&self, candidate: &Candidate) -> Recipe {
        match candidate.kind {
            Kind::Shift | Kind::AroundMarkup(_) => Recipe::of_shift(candidate.key),
            Kind::Spans(number) | Kind::Recipe(number) => {
                self.plans[usize::from(number)].plan.recipe()
            }
        }
    }

    /// The plan of `candidate`, unless it is one shift for the whole message.
    pub fn plan(&self, candidate: &Candidate) -> Option<Plan> {
        let (Kind::AroundMarkup(number) | Kind::Spans(number) | Kind::Recipe(number)) =
            candidate.kind
        else {
            return None;
        };
        let mut plan = self.plans[usize::from(number)].plan.clone();
        // The shifts around one message's markup share a plan, which has only the places.
        if let Kind::AroundMarkup(_) = candidate.kind {
            plan.spans.iter_mut().for_each(|span| span.recipe = Recipe::of_shift(candidate.key));
        }
        Some(plan)
    }
}
