//! The search for one message's recipe: the cheap proposals first, until one reads well.
//!
//! Its work has a bound. A message unfolds into a few texts, each cipher proposes a few keys from a
//! sample of each, and the judge reads only their openings.

use super::judge::{Judge, crib_bonus};
use super::layers::{self, Peeled};
use super::sample::{Sample, has_spaces};
use super::symbols::may_be_symbol_shift;
use crate::base::terminal::ESC;
use crate::base::{Buffer, Eighths, bits::among, text::cut_at_a_gap};
use crate::ciphers::{Clues, Parts, Stage};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Direction, Key, Recipe, Rule};
use crate::score::{Scorer, crib::bonus_for_length, noise};
use crate::solve::candidate::{Candidates, Kind};
use crate::solve::decide::decide;
use crate::solve::prior::{Outlook, Prior};
use crate::solve::verdict::Text;
use crate::tuning::context::BORROWED_SWAP;
use crate::tuning::priors::{CRIB_SYMBOL, DATA, KEYWORD};
use crate::tuning::search::*;
use crate::tuning::shape::COLOUR_CODE;

/// The most matches of a pattern that are read.
const MOST_PARTS: usize = 64;
/// The most keys that are weighed for giving a crib.
const MOST_FOR_CRIBS: usize = 16;
/// The most readings that are weighed: so many, and one more for each byte of the message.
const FEWEST_READINGS: usize = 128;

pub struct Search<'s, 'a> {
    pub config: &'a Config,
    pub judge: Judge<'s, 'a>,
    /// The ciphers whose keys are searched for, or else the rules that are known.
    pub ciphers: &'a [Cipher],
    told: &'s [Rule],
    /// Whether to go on after a good plaintext, for the sake of its rivals.
    pub is_thorough: bool,
    /// How many readings the message may have.
    budget: usize,
    rules: Vec<Rule>,
}

/// The likeliest recipe of a text that stands alone.
#[derive(Clone, Copy)]
pub struct Best {
    pub recipe: Recipe,
    pub lang: u8,
    pub confidence: u16,
    /// How far the recipe is ahead of leaving the text as it came.
    pub lead: Eighths,
    /// The odds of all other recipes against this one.
    pub variants: f64,
}

impl<'s, 'a> Search<'s, 'a> {
    /// A search among the run's ciphers, or among the `given` rules if there are any.
    pub fn new(config: &'a Config, scorer: &'s mut Scorer<'a>, given: &'s [Rule]) -> Self {
        let ciphers = if given.is_empty() { &config.searched[..] } else { &[] };
        Self {
            config,
            judge: Judge::new(config, scorer),
            ciphers,
            told: given,
            is_thorough: false,
            budget: 0,
            rules: Vec::new(),
        }
    }

    /// The matches that `text` is made of, as far as a search reads them.
    pub fn parts(text: Text) -> Parts {
        text.parts().take(MOST_PARTS).map(|part| text.bytes[part].to_vec()).collect()
    }

    fn prior(&self, text: &Peeled, recipe: Recipe) -> Eighths {
        self.config.recipe_cost(recipe) + text.frame as Eighths * COLOUR_CODE / 2
    }

    /// Weighs `rule` on what the layers of `text` leave.
    fn add(&mut self, text: &Peeled, rule: Rule) {
        let recipe = text.recipe.with(rule);
        let known = &self.judge.readings;
        if known.len() < self.budget && known.iter().all(|known| known.recipe != recipe) {
            self.judge.add(recipe, rule, &text.parts, self.prior(text, recipe));
        }
    }

    /// Weighs the keys that the `wanted` ciphers of a `stage` propose. Returns whether there were any.
    fn propose(&mut self, text: &Peeled, stage: Stage, wanted: impl Fn(Cipher) -> bool) -> bool {
        let (set, len) = (self.config, text.parts.iter().map(Vec::len).sum::<usize>() as i64);
        let (mut rules, mut has_any) = (std::mem::take(&mut self.rules), false);
        let paid = self.prior(text, text.recipe) - if self.is_thorough { STRONG } else { 0 };
        let is_due = |&cipher: &Cipher| {
            set.kind(cipher).stage() == if stage == Stage::Longer { Stage::Long } else { stage }
                && wanted(cipher)
        };
        for cipher in self.ciphers.iter().copied().filter(is_due) {
            let left = self.judge.bound() - i64::from(paid + set.cipher_cost(cipher));
            if !set.is_cipher_known()
                && left < i64::from(LEAST_FOR_A_TEXT) + len * i64::from(LEAST_FOR_A_BYTE)
            {
                continue;
            }
            let is_ruled_out = match stage {
                _ if text.is_backwards && !cipher.moves_bytes() => true,
                _ if text.is_reversed() && !text.sample().may_be_reversed(cipher) => true,
                Stage::Short => {
                    cipher.moves_bytes() && cipher != Cipher::Ascii94 && text.sample().keeps_spaces
                }
                _ if self.judge.is_settled(FLUENT) => true,
                Stage::Longer if cipher == Cipher::RepeatingXor => true,
                _ if cipher == Cipher::RepeatingXor => {
                    !text.recipe.has_coding() && text.sample().is_typed()
                }
                _ if cipher == Cipher::Railfence || text.recipe.has_coding() => false,
                Stage::Middling => self.judge.is_plain(),
                _ => !self.judge.is_junk(),
            };
            if is_ruled_out && !self.is_thorough && !set.is_cipher_known() {
                continue;
            }
            let &Sample { bytes: ref sample, covered, shape, .. } = text.sample();
            let budget = (left * covered as i64 / len.max(1)).min(1 << 20) as Eighths;
            let parts = &text.parts;
            let is_known = set.is_cipher_known();
            let clues = Clues {
                languages: &set.languages,
                kernel: set.kernel,
                parts,
                shape,
                sample,
                budget,
                stage,
                is_known,
            };
            set.kind(cipher).propose(&clues, &mut rules);
            // A keyword of one letter is a shift.
            has_any |= rules.first().is_some_and(|rule| rule.numbers().len() > 1);
            let mut polished = None;
            for _ in 0..MOST_ROUNDS {
                rules.drain(..).for_each(|rule| self.add(text, rule));
                let best = self.judge.best().map(|best| best.recipe);
                let Some(best) = best.filter(|&own| {
                    own.rule.cipher == cipher
                        && own == text.recipe.with(own.rule)
                        && polished != best
                }) else {
                    break;
                };
                set.kind(cipher).rivals(&clues, &polished.insert(best).rule, &mut rules);
            }
            rules.clear();
        }
        self.rules = rules;
        has_any
    }

    /// A text that holds a crib need not look like language, so every small key is tried for one.
    fn try_cribs(&mut self, text: &Peeled) {
        let (config, mut plain) = (self.config, Buffer::default());
        let openings =
            || text.parts.iter().map(|part| &part[..cut_at_a_gap(part, noise::LONGEST_DATA)]);
        let gives_crib = |rule: &&Rule| {
            openings().any(|opening| {
                plain.truncate(0);
                config.apply(rule, Direction::Decrypt, opening, &mut plain);
                crib_bonus(config, &plain) > 0
            })
        };
        let all = config.small_keys();
        let filters = config.crib_filters();
        let likely =
            all.iter().zip(filters).filter(|pair| openings().any(|text| pair.1.passes(text)));
        let rules = likely.flat_map(|pair| pair.0).filter(gives_crib).take(MOST_FOR_CRIBS);
        Vec::from_iter(rules).into_iter().for_each(|&rule| self.add(text, rule));
    }

    /// Weighs the long keys that the cribs give. Any text gives some, so the part of a crib that the
    /// key is made of earns no more than the key costs, unless something backs it.
    fn try_keys_of_cribs(&mut self, text: &Peeled) {
        let (set, Some(part)) = (self.config, text.parts.first()) else { return };
        let (part, mut keys) = (&part[..part.len().min(noise::LONGEST_DATA)], Vec::new());
        for (crib, &cipher) in self
            .config
            .options
            .crib
            .iter()
            .take(MOST_FOR_CRIBS)
            .flat_map(|crib| self.ciphers.iter().map(move |own| (crib, own)))
        {
            keys.extend(
                set.kind(cipher).keys_for_crib(&set.languages, part, crib).into_iter().map(|key| {
                    let (recipe, len) =
                        (text.recipe.with(key.rule), key.rule.numbers().len() as Eighths);
                    let (prior, place) = (self.prior(text, recipe), among(part.len().min(128)));
                    let prior = match key.is_backed {
                        true => prior,
                        // Some key gives a word by chance, so its other words must speak for it.
                        false if crib.chars().all(|c| c.is_alphabetic() || c == ' ') => {
                            prior + bonus_for_length(crib.chars().count())
                        }
                        false => prior.max(len * CRIB_SYMBOL + KEYWORD) + place,
                    };
                    (prior, recipe)
                }),
            );
        }
        keys.sort_unstable();
        for &(prior, recipe) in keys.iter().take(2 * MOST_FOR_CRIBS) {
            self.judge.add(recipe, recipe.rule, &text.parts, prior);
        }
    }

    /// Whether the user has said which cipher, which key or which words to expect.
    pub fn is_narrow(&self) -> bool {
        self.config.is_cipher_known() || !self.told.is_empty() || self.config.has_cribs()
    }

    /// Whether a message and the `texts` that it unfolds into are data, and hide no coding.
    fn hides_nothing(&self, texts: &[Peeled]) -> bool {
        let is_list = |part: &Vec<u8>| part.contains(&b' ') && !layers::is_in_pairs(part);
        let hides = |text| layers::inside(self.config, text).flatten().next().is_some();
        let mut forward = texts.iter().filter(|text| !text.is_reversed());
        // A reversal changes no counts.
        forward.clone().skip(1).all(Peeled::is_data)
            && (texts[0].parts.iter().any(is_list) || !forward.any(hides))
    }

    /// Weighs the recipes of `parts`, whose best `shift` is known if Caesar's cipher is among those
    /// searched.
    fn run(&mut self, parts: Parts, shift: Option<Key>) {
        self.budget = FEWEST_READINGS * (1 + 2 * usize::from(self.is_thorough))
            + parts.iter().map(Vec::len).sum::<usize>();
        let mut texts = vec![Peeled::new(Recipe::PLAIN, parts, 0)];
        if !self.is_narrow() && !self.is_thorough && texts[0].is_data() {
            // No coding of a text is one symbol over and over.
            let is_rule = |part: &Vec<u8>| part.iter().all(|byte| *byte == part[0]);
            let may_wrap = self.config.options.unwrap && !texts[0].parts.iter().all(is_rule);
            may_wrap.then(|| layers::unfold(&mut texts, false));
            if !may_wrap || self.hides_nothing(&texts) {
                return self.judge.readings.clear();
            }
        }
        self.judge.begin(&texts[0].parts, self.is_thorough);
        shift.into_iter().for_each(|key| self.add(&texts[0], Recipe::of_shift(key).rule));
        self.explore(&mut texts, shift.is_some());
    }

    /// Adds the recipes of `parts` to `candidates`, which has their shifts if Caesar's cipher is among
    /// those searched.
    pub fn propose_recipes(&mut self, parts: Parts, candidates: &mut Candidates) {
        let shift = candidates.best_shift().filter(|_| self.told.is_empty()).map(|best| best.key);
        self.run(parts, shift);
        self.judge.propose(candidates);
    }

    /// The recipe of `parts` on their own, if one explains them that is no bare shift.
    pub fn best(&mut self, parts: Parts) -> Option<Best> {
        let mut candidates = Candidates::default();
        self.propose_recipes(parts, &mut candidates);
        let decision = decide(&candidates, &Prior::alone(Outlook::alone(self.config, self.told)));
        let chosen = candidates.list[decision.choice?];
        let recipe = Some(candidates.recipe(&chosen)).filter(|_| chosen.key.is_planned)?;
        let own = decision.chance(&candidates, |own| own.kind == chosen.kind);
        let others = decision.chance(&candidates, |own| {
            own.kind != chosen.kind && matches!(own.kind, Kind::Recipe(_))
        });
        Some(Best {
            recipe,
            lang: chosen.lang,
            confidence: decision.confidence(&candidates, decision.choice),
            lead: self.judge.lead(recipe),
            variants: others / own,
        })
    }

    /// Goes through the stages until a plaintext reads well enough. The best shift of the message
    /// itself may be known: it `has_shift`.
    fn explore(&mut self, texts: &mut Vec<Peeled>, has_shift: bool) -> Option<()> {
        let (set, is_thorough) = (self.config, self.is_thorough);
        let goes_on = |is_done: bool| (is_thorough || !is_done).then_some(());
        let (first, shift) = (texts[0].parts.first()?, self.judge.best()?.recipe.rule.shift());
        // A keyword with some equal letters, or an affine key, may leave a shift part of the words.
        let is_settled = self.judge.is_settled(if shift == 0 { WORDY } else { FLUENT });
        if !is_thorough
            && self.told.is_empty()
            && is_settled
            && has_spaces(first)
            && !noise::may_be_hex(first)
        {
            let is_open = !self.config.languages.families[0].alphabet.is_latin()
                || may_be_symbol_shift(first, shift.min(25));
            self.propose(&texts[0], Stage::Short, |cipher| is_open && cipher == Cipher::Ascii94);
            return None;
        }
        if set.options.unwrap && texts.len() == 1 {
            layers::unfold(texts, false);
        }
        texts.iter_mut().for_each(Peeled::compare_shapes);
        for text in texts.iter().filter(|text| !text.is_reversed()) {
            self.judge.add_data(&text.parts, self.prior(text, text.recipe));
        }
        for wanted in [false, true] {
            for text in texts.iter().filter(|text| text.is_reversed() == wanted) {
                let is_done = has_shift && text.recipe == Recipe::PLAIN && !is_thorough;
                (0..self.told.len()).for_each(|number| self.add(text, self.told[number]));
                if !text.is_backwards || is_thorough {
                    self.add(text, Rule::PLAIN);
                }
                self.propose(text, Stage::Short, |cipher| !is_done || cipher != Cipher::Caesar);
                if !self.config.lowercase_cribs.is_empty() && !self.judge.has_words(WORDY) {
                    self.try_cribs(text);
                    if !text.is_reversed() {
                        self.try_keys_of_cribs(text);
                    }
                }
            }
            goes_on(self.judge.is_settled(WORDY))?;
        }
        texts.iter().for_each(|text| _ = self.propose(text, Stage::Middling, |_| true));
        let is_coloured = texts[0].parts.iter().any(|part| part.contains(&ESC));
        let may_hide =
            set.options.unwrap && (is_thorough || is_coloured || self.judge.may_be_data());
        for text in texts.iter().filter(|text| may_hide && !text.is_reversed()) {
            goes_on(self.judge.has_words(WORDY))?;
            for inner in layers::inside(set, text).flatten() {
                let prior = self.prior(&inner, inner.recipe);
                self.judge.add(inner.recipe, Rule::PLAIN, &inner.parts, prior);
            }
        }
        // Under a key of one number, text with a keyword reads no better than noise.
        goes_on(self.judge.has_words(if set.is_cipher_known() { FLUENT } else { WORDY / 2 }))?;
        let mut promising = Vec::new();
        for text in texts.iter() {
            promising.extend(self.propose(text, Stage::Long, |_| true).then_some(text));
            goes_on(self.judge.is_settled(FLUENT))?;
        }
        for text in texts.iter() {
            self.propose(text, Stage::Alphabet, |_| true);
            goes_on(
                self.judge.is_settled(WORDY)
                    && self.judge.best()?.recipe.rule.cipher == Cipher::Substitution,
            )?;
        }
        promising.iter().try_for_each(|text| {
            self.propose(text, Stage::Longer, |_| true);
            goes_on(self.judge.is_settled(FLUENT))
        })
    }

    /// Whether `lines`, the first of a folded `block`, cost less as one message than each alone.
    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        let Some(Best { recipe, .. }) =
            self.best(vec![lines.concat()]).filter(|best| best.recipe.has_coding())
        else {
            return false;
        };
        let whole = self.judge.bound();
        let cost = |line: &&[u8]| {
            self.run(vec![line.to_vec()], None);
            let as_data = (DATA + noise::uniform_cost(line)).into();
            if self.judge.readings.is_empty() { as_data } else { self.judge.bound().min(as_data) }
        };
        whole < lines.iter().map(cost).sum() && self.config.undo(&recipe, block, true).is_some()
    }

    /// Adds `recipe`, which a neighbour has, to the `candidates` for `text`, at this `cost`.
    pub fn borrow(
        &mut self,
        text: Text,
        recipe: Recipe,
        cost: Eighths,
        candidates: &mut Candidates,
    ) {
        let set = self.config;
        let came = Peeled::new(Recipe::PLAIN, Self::parts(text), 0);
        self.budget = usize::MAX;
        self.judge.begin(&came.parts, false);
        self.judge.add_data(&came.parts, 0);
        candidates
            .best_shift()
            .into_iter()
            .for_each(|best| self.add(&came, Recipe::of_shift(best.key).rule));
        let weigh = |judge: &mut Judge, recipe: Recipe, cost: Eighths| {
            let plain: Option<Parts> =
                came.parts.iter().map(|part| set.undo(&recipe, part, true)).collect();
            plain.into_iter().for_each(|plain| judge.add(recipe, Rule::PLAIN, &plain, cost));
        };
        // What the layers hold may be noise, as in a search.
        let layers = recipe.with(Rule::PLAIN);
        let inside: Option<Parts> =
            came.parts.iter().map(|part| set.undo(&layers, part, true)).collect();
        if let Some(inside) = inside.filter(|_| layers != Recipe::PLAIN && layers != recipe) {
            self.judge.add_data(&inside, set.recipe_cost(layers));
            self.judge.add(layers, Rule::PLAIN, &inside, set.recipe_cost(layers));
        }
        weigh(&mut self.judge, recipe, cost);
        // A borrowed alphabet is only as sure as each letter that it is used for.
        if recipe.rule.cipher == Cipher::Substitution && recipe.layers().next().is_none() {
            let Sample { bytes: sample, shape, .. } = came.sample();
            let clues = Clues {
                languages: &set.languages,
                kernel: set.kernel,
                parts: &came.parts,
                shape: *shape,
                sample,
                budget: 1 << 20,
                stage: Stage::Alphabet,
                is_known: true,
            };
            set.kind(Cipher::Substitution).rivals(&clues, &recipe.rule, &mut self.rules);
            for rule in self.rules.drain(..) {
                weigh(&mut self.judge, recipe.with(rule), cost + BORROWED_SWAP);
            }
        }
        self.judge.propose(candidates);
    }
}
