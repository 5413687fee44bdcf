//! The price of each recipe of a message: that of its plaintext, and its own. The prices steer the
//! search, and then become the scores of candidates.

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
const JUDGED_BYTES: usize = 1000;

/// One way in which a message may have been made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub recipe: Recipe,
    pub lang: u8,
    /// The price of the plaintext and the recipe, and that of the recipe alone.
    total: i64,
    prior: Eighths,
    /// A hash of the plaintext.
    print: u64,
    /// The odds of its words against random letters, and how many letters they have. A lone letter
    /// is some word by chance, so no word counts for fewer than three.
    score: Eighths,
    letters: Eighths,
    words: Eighths,
}

pub struct Judge<'s, 'a> {
    config: &'a Config,
    pub scorer: &'s mut Scorer<'a>,
    pub readings: Vec<Reading>,
    /// The least cost of the message as data, and as random letters in the shape of text.
    data: i64,
    letters: i64,
    /// How far behind the best a reading may be and still be kept.
    margin: Eighths,
    plain: Buffer,
}

/// The opening of `part` that is read, and a function from its cost to that of all of `part`.
fn opening(part: &[u8], most: usize) -> (&[u8], impl Fn(Eighths) -> i64) {
    let read = &part[..cut_at_a_gap(part, most)];
    (read, |cost| i64::from(cost) * part.len().max(1) as i64 / read.len().max(1) as i64)
}

/// What the cribs in `plain` earn it.
pub fn crib_bonus(config: &Config, plain: &[u8]) -> Eighths {
    let lower = LazyCell::new(|| String::from_utf8_lossy(plain).to_lowercase());
    let held = config.lowercase_cribs.iter().filter(|crib| match crib.as_bytes() {
        [first, ..] if crib.is_ascii() => {
            let opens = |own: &&[u8]| own[0] | 0x20 == first | 0x20;
            plain
                .windows(crib.len())
                .filter(opens)
                .any(|own| own.eq_ignore_ascii_case(crib.as_bytes()))
        }
        _ => lower.contains(*crib),
    });
    held.map(|crib| crib::bonus_for_length(crib.chars().count())).sum()
}

impl<'s, 'a> Judge<'s, 'a> {
    pub fn new(config: &'a Config, scorer: &'s mut Scorer<'a>) -> Self {
        Self {
            config,
            scorer,
            readings: Vec::new(),
            data: NEVER,
            letters: NEVER,
            margin: 0,
            plain: Buffer::default(),
        }
    }

    /// Starts on the message `parts`, as it came. A `thorough` judge keeps hopeless readings too.
    pub fn begin(&mut self, parts: &Parts, thorough: bool) {
        self.readings.clear();
        (self.data, self.letters) = (NEVER, NEVER);
        self.margin = if thorough { Eighths::MAX / 2 } else { HOPELESS };
        self.add(Recipe::PLAIN, Rule::PLAIN, parts, self.config.recipe_cost(Recipe::PLAIN));
    }

    /// Notes that `parts` may be data, inside layers that cost `prior`.
    pub fn add_data(&mut self, parts: &Parts, prior: Eighths) {
        let of_part = |(read, stretched): (&[u8], _)| -> i64 {
            let stretched: &dyn Fn(Eighths) -> i64 = &stretched;
            stretched(self.scorer.as_data(read))
        };
        let cost: i64 =
            parts.iter().map(|part| opening(part, noise::LONGEST_DATA)).map(of_part).sum();
        self.data = self.data.min(cost + i64::from(prior + DATA * parts.len() as Eighths));
    }

    /// Weighs `recipe` at this `prior`. Of it, only `rule` is left to be taken off `parts`.
    pub fn add(&mut self, recipe: Recipe, rule: Rule, parts: &Parts, prior: Eighths) {
        let (config, most) = (self.config, self.bound() + i64::from(self.margin));
        let mut new = Reading { recipe, total: prior.into(), prior, ..Reading::default() };
        // Marks are dear, so some key makes any row of them cheaper. Its words must pay for it.
        // So must those of a list, since any numbers are some characters.
        let is_list = recipe.layers().any(|layer| Layer::LISTS.contains(&layer));
        let must_pay =
            is_list || (recipe.rule.cipher != Cipher::Caesar && !config.is_cipher_known());
        let (mut longest, mut as_letters) = (0, i64::from(RANDOM_LETTERS));
        for part in parts {
            let (read, stretched) =
                opening(part, (JUDGED_BYTES / parts.len()).max(noise::LONGEST_DATA));
            self.plain.truncate(0);
            // The opening of a transposed text comes from all over it.
            let is_spread = rule.cipher == Cipher::Railfence;
            config.apply(
                &rule,
                Direction::Decrypt,
                if is_spread { part } else { read },
                &mut self.plain,
            );
            if is_spread {
                self.plain.truncate(safe_cut(&self.plain, read.len()));
            }
            let bonus = crib_bonus(config, &self.plain);
            let is_alone = parts.len() == 1 && bonus < prior && rule == recipe.rule;
            if must_pay && is_alone && !may_gain(&config.languages, &self.plain, prior - bonus) {
                return;
            }
            let left = if bonus > 0 { NEVER } else { most - new.total };
            let left = left.clamp(0, Eighths::MAX.into()) as Eighths;
            let Some(price) = self.scorer.price_within(&self.plain, left) else { return };
            // What stands around a crib, as in a flag, need be no language.
            let total = if bonus > 0 {
                price.total.min(noise::uniform_cost(&self.plain))
            } else {
                price.total
            };
            new.total += stretched(total) - i64::from(bonus);
            as_letters += stretched(price.total + price.score);
            new.print = FixedState::default().hash_one((new.print, &*self.plain));
            new.words += price.shape.words;
            new.letters += price.shape.letters.max(3 * price.shape.words);
            new.score += if bonus > 0 { price.score.max(0) + bonus } else { price.score };
            (longest, new.lang) = (longest, new.lang).max((read.len(), price.lang));
        }
        if recipe.rule == Rule::PLAIN {
            self.letters = self.letters.min(as_letters + i64::from(prior));
        }
        // Another order of the same characters can improve the shape by chance, and so can any key in a
        // short text. The words must then be better than those of the text as it came.
        let came = self.readings.first().map_or(0, |came| came.score);
        let is_reordered =
            recipe.rule.cipher == Cipher::Railfence || recipe.layers().eq([Layer::Reverse]);
        let is_short = parts.iter().map(Vec::len).sum::<usize>() < SHORTEST_BY_SHAPE;
        let has_gained = match () {
            () if config.is_cipher_known() || !recipe.key().is_planned => true,
            () if is_short && came > 0 => new.score >= came + 2 * prior,
            () => !is_reordered || new.score >= came + prior / 2,
        };
        if has_gained && (!must_pay || new.score >= prior) {
            self.readings.push(new);
        }
    }

    pub fn best(&self) -> Option<&Reading> {
        self.readings.iter().min_by_key(|reading| reading.total)
    }

    /// The cost that a new reading must beat.
    pub fn bound(&self) -> i64 {
        self.best().map_or(NEVER, |best| best.total).min(self.data).min(self.letters)
    }

    /// Whether the message is likelier data than any text so far, as a coding under a cipher is.
    pub fn may_be_data(&self) -> bool {
        self.best().is_none_or(|best| self.data < best.total)
    }

    /// Whether the message as it came has words that no other cipher of letters would leave.
    pub fn is_plain(&self) -> bool {
        self.readings.first().is_some_and(|came| came.score >= PLAIN_WORDS)
    }

    /// Whether it is junk under every bare shift so far, word after word, as a long key leaves a text.
    pub fn is_junk(&self) -> bool {
        let mut shifts = self.readings.iter().filter(|own| !own.recipe.key().is_planned);
        shifts.all(|own| own.score <= JUNK_WORD * own.words)
    }

    /// Whether the best so far beats noise, with words that gain `rate` for each letter.
    pub fn has_words(&self, rate: Eighths) -> bool {
        let is_good = |best: &Reading| {
            best.total == self.bound() && best.score >= (rate * best.letters).max(1)
        };
        self.best().is_some_and(is_good)
    }

    /// The same, and with so many of them that no other kind of key could give as good.
    pub fn is_settled(&self, rate: Eighths) -> bool {
        self.has_words(rate) && self.best().is_some_and(|best| best.score >= STRONG)
    }

    fn bare_shifts(&self) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(|own| !own.recipe.key().is_planned)
    }

    /// The least cost of the message without a recipe: under a bare shift, as data or as letters.
    fn bare_cost(&self) -> i64 {
        self.bare_shifts().map(|own| own.total).fold(self.data.min(self.letters), i64::min)
    }

    /// How far `recipe` is ahead of every reading that needs none.
    pub fn lead(&self, recipe: Recipe) -> Eighths {
        let own =
            self.readings.iter().filter(|own| own.recipe == recipe).map(|own| own.total).min();
        narrowed(self.bare_cost() - own.unwrap_or(NEVER))
    }

    /// Adds the recipes to `candidates`, which has the message's shifts. If it has none, it gets the
    /// shifts that were weighed here.
    pub fn propose(&mut self, candidates: &mut Candidates) {
        if candidates.list.is_empty() {
            let shifts = self
                .bare_shifts()
                .map(|own| Candidate::shift(own.recipe.key(), own.lang, own.score));
            candidates.list.extend(shifts);
        }
        self.readings.sort_by_key(|reading| (reading.total, reading.recipe));
        let Some((bare, shift)) = self.bare_shifts().next().zip(candidates.best_shift()) else {
            return;
        };
        // A recipe is as far ahead of the best candidate so far as its price is below that one's. What
        // a shift gains in a language or a reading that prices lack is no gain for a recipe.
        let bare_score =
            (shift.score.min(bare.score) - bare.prior).max(candidates.noise - NOISE_PRIOR);
        let best = self.readings[0];
        let is_alphabet = |own: &Reading| own.recipe.rule.cipher == Cipher::Substitution;
        let is_told = |own: &Reading| {
            self.config.given.contains(&own.recipe.rule) && own.recipe.layers().next().is_none()
        };
        for own in self.readings.iter().filter(|own| own.recipe.key().is_planned) {
            // A recipe that gives the text of a bare shift is no other answer.
            if self.bare_shifts().any(|bare| bare.print == own.print) && !is_told(own) {
                continue;
            }
            // A rare letter is often in a name, of which the dictionary knows less than it claims.
            let total = if is_alphabet(&best) && is_alphabet(own) {
                best.total.midpoint(own.total)
            } else {
                own.total
            };
            candidates.add_recipe(
                own.recipe,
                own.print,
                own.lang,
                bare_score + narrowed(self.bare_cost() - total),
            );
        }
    }
}

fn narrowed(lead: i64) -> Eighths {
    lead.clamp(-1 << 24, 1 << 24) as Eighths
}
