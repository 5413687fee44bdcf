//! Pricing the recipes of one message.
//!
//! A recipe's price is the bits that it takes to describe the recipe and then its plaintext. The
//! recipes compete with each other, with bare shifts, and with the message being no language at
//! all. The prices steer the search, and then become the scores of candidates.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::base::{Buffer, Eighths, text::cut_at_a_gap, text::safe_cut};
use crate::ciphers::Parts;
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Direction, Layer, Recipe, Rule};
use crate::score::{Scorer, crib, may_gain, noise};
use crate::solve::candidate::{Candidate, Candidates};
use crate::tuning::doubt::HOPELESS;
use crate::tuning::priors::*;
use crate::tuning::search::{JUNK_WORD, NOISE_PRIOR, PLAIN_WORDS, SHORTEST_BY_SHAPE, STRONG};

/// A cost that no text has, and that still leaves room to add to it.
const NEVER: i64 = i64::MAX / 4;

/// The bytes of a message that are priced: enough to see each letter of the longest key many times.
pub const JUDGED_BYTES: usize = 1000;

/// One recipe that has been tried on the message, and what came of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial {
    pub recipe: Recipe,
    /// The language of the plaintext, or of its longest part.
    pub lang: u8,
    /// The price of the recipe and the plaintext together.
    total: i64,
    /// The price of the recipe alone.
    prior: Eighths,
    plaintext_hash: u64,
    /// The log odds of the plaintext's words against random letters.
    score: Eighths,
    /// The number of letters in those words, but at least three for each word, since a lone letter
    /// is some word by chance.
    letters: Eighths,
    words: Eighths,
}

impl Trial {
    fn is_bare_shift(&self) -> bool {
        !self.recipe.key().is_planned
    }

    pub fn is_substitution(&self) -> bool {
        self.recipe.rule.cipher == Cipher::Substitution
    }
}

/// Prices recipes for one message at a time, and keeps those that may be right.
pub struct Judge<'s, 'a> {
    config: &'a Config,
    pub scorer: &'s mut Scorer<'a>,
    /// The trials that were kept. Until [`propose`](Self::propose) sorts them, the first is the
    /// message as it came.
    pub trials: Vec<Trial>,
    /// The least cost of the message as data.
    cost_as_data: i64,
    /// The least cost of the message as random letters in the shape of a text.
    cost_as_letters: i64,
    /// A trial is given up once its shape alone puts it this far behind the best.
    margin: Eighths,
    /// Working memory for the plaintext of one part.
    plain: Buffer,
}

/// The opening of a part, which is priced in place of the whole part.
struct Opening<'p> {
    bytes: &'p [u8],
    part: &'p [u8],
}

impl<'p> Opening<'p> {
    fn of(part: &'p [u8], most: usize) -> Self {
        Self { bytes: &part[..cut_at_a_gap(part, most)], part }
    }

    /// The opening of `part` that is judged, if the message has these `parts`.
    fn among(part: &'p [u8], parts: &Parts) -> Self {
        Self::of(part, (JUDGED_BYTES / parts.len()).max(noise::LONGEST_DATA))
    }

    /// The cost of the whole part, if the rest costs as much for each byte as the opening does.
    fn extrapolate(&self, cost: Eighths) -> i64 {
        i64::from(cost) * self.part.len().max(1) as i64 / self.bytes.len().max(1) as i64
    }
}

/// What `plain` earns for the cribs that it holds, in either case.
pub fn crib_bonus(config: &Config, plain: &[u8]) -> Eighths {
    let lower = LazyCell::new(|| String::from_utf8_lossy(plain).to_lowercase());
    let held = config.lowercase_cribs.iter().filter(|crib| match crib.as_bytes() {
        [first, ..] if crib.is_ascii() => {
            let starts_alike = |window: &&[u8]| window[0] | 0x20 == first | 0x20;
            plain
                .windows(crib.len())
                .filter(starts_alike)
                .any(|window| window.eq_ignore_ascii_case(crib.as_bytes()))
        }
        _ => lower.contains(*crib),
    });
    held.map(|crib| crib::bonus_for_length(crib.chars().count())).sum()
}

/// A difference of prices, held within a range that leaves room to add scores to it.
fn clamp_lead(lead: i64) -> Eighths {
    lead.clamp(-1 << 24, 1 << 24) as Eighths
}

impl<'s, 'a> Judge<'s, 'a> {
    pub fn new(config: &'a Config, scorer: &'s mut Scorer<'a>) -> Self {
        Self {
            config,
            scorer,
            trials: Vec::new(),
            cost_as_data: NEVER,
            cost_as_letters: NEVER,
            margin: 0,
            plain: Buffer::default(),
        }
    }

    /// Starts on a new message, and prices its `parts` as they came. A `thorough` judge keeps
    /// hopeless trials too.
    pub fn begin(&mut self, parts: &Parts, thorough: bool) {
        self.trials.clear();
        self.cost_as_data = NEVER;
        self.cost_as_letters = NEVER;
        self.margin = if thorough { Eighths::MAX / 2 } else { HOPELESS };
        self.add(Recipe::PLAIN, Rule::PLAIN, parts, self.config.recipe_cost(Recipe::PLAIN));
    }

    /// Prices `parts` as data, inside layers that cost `prior`.
    pub fn add_data(&mut self, parts: &Parts, prior: Eighths) {
        let mut cost = i64::from(prior + DATA * parts.len() as Eighths);
        for part in parts {
            let opening = Opening::of(part, noise::LONGEST_DATA);
            cost += opening.extrapolate(self.scorer.as_data(opening.bytes));
        }
        self.cost_as_data = self.cost_as_data.min(cost);
    }

    /// Takes the message for a compressed stream, which unpacks to `parts` inside layers that cost
    /// `prior`.
    ///
    /// Compressed bytes may be fewer than any description of their plaintext, but they are no
    /// stream by chance. So no explanation so far may cost less than `parts` do as data.
    pub fn add_unpacked(&mut self, parts: &Parts, prior: Eighths) {
        self.cost_as_data = NEVER;
        self.cost_as_letters = NEVER;
        self.add_data(parts, prior);
        for trial in &mut self.trials {
            trial.total = trial.total.max(self.cost_as_data + 1);
        }
    }

    /// Replaces each trial's recipe with what `change` makes of it, and drops the trial if that is
    /// `None`.
    pub fn change_recipes(&mut self, change: impl Fn(Recipe) -> Option<Recipe>) {
        self.trials
            .retain_mut(|trial| change(trial.recipe).map(|new| trial.recipe = new).is_some());
    }

    /// Prices `recipe` at this `prior`, and keeps the trial unless it is hopeless.
    ///
    /// The recipe's layers have been taken off `parts` already. `rule` is what remains to be taken
    /// off: the recipe's rule, or [`Rule::PLAIN`] if `parts` are the plaintext.
    pub fn add(&mut self, recipe: Recipe, rule: Rule, parts: &Parts, prior: Eighths) {
        let config = self.config;
        let most = self.bound() + i64::from(self.margin);
        let words_must_pay = self.words_must_pay(&recipe);
        let mut trial = Trial { recipe, total: prior.into(), prior, ..Trial::default() };
        let mut longest = 0;
        let mut as_letters = i64::from(RANDOM_LETTERS);
        for part in parts {
            let opening = Opening::among(part, parts);
            self.decrypt(&rule, &opening);
            let bonus = crib_bonus(config, &self.plain);
            // A quick estimate of the words spares most wrong keys the full price.
            let can_estimate = parts.len() == 1 && bonus < prior && rule == recipe.rule;
            if words_must_pay
                && can_estimate
                && !may_gain(&config.languages, &self.plain, prior - bonus)
            {
                return;
            }
            let left = if bonus > 0 { NEVER } else { most - trial.total };
            let left = left.clamp(0, Eighths::MAX.into()) as Eighths;
            let Some(price) = self.scorer.price_within(&self.plain, left) else { return };
            // What stands around a crib, as in a flag, need be no language.
            let total = if bonus > 0 {
                price.total.min(noise::uniform_cost(&self.plain))
            } else {
                price.total
            };
            trial.total += opening.extrapolate(total) - i64::from(bonus);
            let is_unkeyed = recipe.rule == Rule::PLAIN;
            let as_noise =
                |plain| noise::transposed(&config.languages, plain).max(noise::with_repeats(plain));
            let gain_of_noise = if is_unkeyed { as_noise(&self.plain) } else { 0 };
            as_letters += opening.extrapolate(price.total + price.score - gain_of_noise);
            trial.plaintext_hash =
                FixedState::default().hash_one((trial.plaintext_hash, &*self.plain));
            trial.words += price.shape.words;
            trial.letters += price.shape.letters.max(3 * price.shape.words);
            trial.score += if bonus > 0 { price.score.max(0) + bonus } else { price.score };
            if (opening.bytes.len(), price.lang) > (longest, trial.lang) {
                longest = opening.bytes.len();
                trial.lang = price.lang;
            }
        }
        if recipe.rule == Rule::PLAIN {
            self.cost_as_letters = self.cost_as_letters.min(as_letters + i64::from(prior));
        }
        if self.improves_words_enough(&trial, parts)
            && (!words_must_pay || trial.score >= prior)
            && !self.has_needless_key(&trial, &rule, parts)
        {
            self.trials.push(trial);
        } else if recipe.only_unescapes() {
            // The escapes hide nothing, so a key must do better than the text that they stand for.
            self.cost_as_letters = self.cost_as_letters.min(trial.total);
        }
    }

    /// Whether the words of the plaintext must gain as much as `recipe` costs, whatever the shape
    /// gains.
    ///
    /// Punctuation is costly, so some key makes any row of it cheaper. A list of numbers proves as
    /// little, since any numbers are some characters, and so do a dump and escapes.
    fn words_must_pay(&self, recipe: &Recipe) -> bool {
        let has_numbers = |layer: Layer| {
            Layer::LISTS.contains(&layer) || Layer::DUMPS.contains(&layer) || layer.is_escapes()
        };
        recipe.layers().any(has_numbers)
            || (recipe.rule.cipher != Cipher::Caesar && !self.config.is_cipher_known())
    }

    /// Puts the plaintext of `opening` under `rule` in `self.plain`.
    fn decrypt(&mut self, rule: &Rule, opening: &Opening) {
        self.plain.truncate(0);
        if rule.cipher == Cipher::Railfence {
            // The opening of a transposed text comes from all over the ciphertext.
            self.config.apply(rule, Direction::Decrypt, opening.part, &mut self.plain);
            self.plain.truncate(safe_cut(&self.plain, opening.bytes.len()));
        } else {
            self.config.apply(rule, Direction::Decrypt, opening.bytes, &mut self.plain);
        }
    }

    /// Whether the words of `trial` are far enough ahead of those of the message as it came.
    ///
    /// Another order of the same characters can improve the shape by chance, and so can any key in
    /// a short text. Taking escapes off always improves the shape. Only in those cases must the
    /// words be better.
    fn improves_words_enough(&self, trial: &Trial, parts: &Parts) -> bool {
        if self.config.is_cipher_known() || trial.is_bare_shift() {
            return true;
        }
        let score_as_it_came = self.trials.first().map_or(0, |first| first.score);
        let is_short = parts.iter().map(Vec::len).sum::<usize>() < SHORTEST_BY_SHAPE;
        if is_short && score_as_it_came > 0 {
            return trial.score >= score_as_it_came + 2 * trial.prior;
        }
        let is_reordered = trial.recipe.rule.cipher == Cipher::Railfence
            || trial.recipe.layers().eq([Layer::Reverse]);
        let proves_little = is_reordered
            || (trial.recipe.has_only_escapes() && !trial.recipe.rule.cipher.moves_bytes());
        !proves_little || trial.score >= score_as_it_came + trial.prior / 2
    }

    /// Whether `trial` has escapes, and its `rule` gives no better words than the unescaped `parts`
    /// have already. A key that changes nothing, or only the case, must not take off the escapes
    /// that plain text would keep.
    fn has_needless_key(&mut self, trial: &Trial, rule: &Rule, parts: &Parts) -> bool {
        if *rule == Rule::PLAIN || !trial.recipe.layers().any(Layer::is_escapes) {
            return false;
        }
        let score_of = |part: &Vec<u8>| self.scorer.price(Opening::among(part, parts).bytes).score;
        trial.score < parts.iter().map(score_of).sum::<Eighths>() + trial.prior / 2
    }

    /// The cheapest trial so far.
    pub fn best(&self) -> Option<&Trial> {
        self.trials.iter().min_by_key(|trial| trial.total)
    }

    /// The cost that a new trial must beat: that of the best trial, of data, or of random letters.
    pub fn bound(&self) -> i64 {
        self.best()
            .map_or(NEVER, |best| best.total)
            .min(self.cost_as_data)
            .min(self.cost_as_letters)
    }

    /// Whether the message is likelier data than any text so far, as a coding under a cipher is.
    pub fn may_be_data(&self) -> bool {
        self.best().is_none_or(|best| self.cost_as_data < best.total)
    }

    /// Whether the message as it came has words that no other cipher of letters would leave.
    pub fn is_plain(&self) -> bool {
        self.trials.first().is_some_and(|as_it_came| as_it_came.score >= PLAIN_WORDS)
    }

    /// Whether the message's words are junk under every bare shift so far, as they are under a long
    /// key.
    pub fn is_junk(&self) -> bool {
        self.bare_shifts().all(|trial| trial.score <= JUNK_WORD * trial.words)
    }

    /// Whether the best trial beats noise, with words that gain at least `rate` for each letter.
    pub fn has_words(&self, rate: Eighths) -> bool {
        let is_good =
            |best: &Trial| best.total == self.bound() && best.score >= (rate * best.letters).max(1);
        self.best().is_some_and(is_good)
    }

    /// Whether the best trial [has words](Self::has_words) at this `rate`, and so many that no
    /// other kind of key could give as good a plaintext by chance.
    pub fn is_settled(&self, rate: Eighths) -> bool {
        self.has_words(rate) && self.best().is_some_and(|best| best.score >= STRONG)
    }

    /// The trials that have no layer, and no cipher but Caesar's.
    fn bare_shifts(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.is_bare_shift())
    }

    /// The least cost of the message without a recipe: under a bare shift, as data or as letters.
    fn bare_cost(&self) -> i64 {
        let as_noise = self.cost_as_data.min(self.cost_as_letters);
        self.bare_shifts().map(|trial| trial.total).fold(as_noise, i64::min)
    }

    /// How far `recipe` is ahead of the best explanation that needs no recipe.
    pub fn lead(&self, recipe: Recipe) -> Eighths {
        let trials = self.trials.iter().filter(|trial| trial.recipe == recipe);
        let total = trials.map(|trial| trial.total).min().unwrap_or(NEVER);
        clamp_lead(self.bare_cost() - total)
    }

    /// Adds the recipes to `candidates`, which should hold the message's shifts. If `candidates` is
    /// empty, it first gets the shifts that were priced here.
    pub fn propose(&mut self, candidates: &mut Candidates) {
        if candidates.list.is_empty() {
            let shifts = self
                .bare_shifts()
                .map(|trial| Candidate::shift(trial.recipe.key(), trial.lang, trial.score));
            candidates.list.extend(shifts);
        }
        self.trials.sort_by_key(|trial| (trial.total, trial.recipe));
        let Some(bare) = self.bare_shifts().next() else { return };
        let Some(shift) = candidates.best_shift() else { return };
        // A recipe scores as much more than the best candidate so far as its price is lower. A
        // shift may score well in a language or a reading of its words that the prices lack. That
        // is no gain for a recipe, so the lower of the shift's two scores counts.
        let bare_score =
            (shift.score.min(bare.score) - bare.prior).max(candidates.noise - NOISE_PRIOR);
        let best = self.trials[0];
        let is_given = |trial: &Trial| {
            self.config.given.contains(&trial.recipe.rule) && trial.recipe.layers().next().is_none()
        };
        for trial in self.trials.iter().filter(|trial| !trial.is_bare_shift()) {
            // A recipe that gives the plaintext of a bare shift is no other answer.
            let repeats_a_shift =
                self.bare_shifts().any(|bare| bare.plaintext_hash == trial.plaintext_hash);
            if repeats_a_shift && !is_given(trial) {
                continue;
            }
            // Rival substitutions differ in rare letters. Those are often in names, of which the
            // dictionary knows less than it claims, so only half of the difference counts.
            let total = if best.is_substitution() && trial.is_substitution() {
                best.total.midpoint(trial.total)
            } else {
                trial.total
            };
            let score = bare_score + clamp_lead(self.bare_cost() - total);
            candidates.add_recipe(trial.recipe, trial.plaintext_hash, trial.lang, score);
        }
    }
}
