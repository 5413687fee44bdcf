//! Where hypotheses meet. Each costs the bits of its plaintext, of its key, and of its cipher's
//! prior. That is what keeps a key of 20 letters from explaining noise.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::base::bits::{BIT, Eighths, cost};
use crate::base::text::cut_at_a_gap;
use crate::cipher::{Direction, Layer, Recipe, Rule};
use crate::options::Cipher;
use crate::score::bytes::as_random;
use crate::score::{Prose, crib};
use crate::solve::menu::Menu;
use crate::solve::odds::tempered;
use crate::solve::setup::Setup;
use crate::solve::verdict::confidence;

/// This much of each text is read, and the rest is taken to cost as much for each byte.
const READ_BYTES: usize = 400;
/// What it costs to suppose any cipher but Caesar's, one layer, and that a message is noise.
const OTHER_CIPHER: Eighths = 9 * BIT;
const LAYER: Eighths = 6 * BIT;
const NOISE: Eighths = 8 * BIT;
/// A shift is taken even if it is this far behind noise, as a rare name is.
const BENEFIT_OF_DOUBT: i64 = 16 * BIT as i64;
/// Prose gains over 2 bits a character on noise. With one word in four wrong it gains less than this.
const FLUENT: Eighths = 13 * BIT / 8;

/// One message, or those that share a key. The key starts again in each.
pub type Parts = Vec<Vec<u8>>;

/// One way in which a message may have been made.
#[derive(Clone, Copy, Debug)]
pub struct Hypothesis {
    pub recipe: Recipe,
    pub lang: u8,
    /// The chance that its plaintext is right, once [`Scale::rank`] has been called.
    pub confidence: u16,
    total: i64,
    /// A hash of the plaintext.
    print: u64,
    /// What its words gain on noise for each character.
    fluency: Eighths,
}

pub struct Scale<'a> {
    pub setup: &'a Setup,
    pub menu: &'a Menu,
    prose: Prose<'a>,
    pub found: Vec<Hypothesis>,
    /// The least cost of the message as no language at all.
    noise: i64,
    plain: Vec<u8>,
}

/// `cost`, which is that of the first `read` of `len` bytes, for all of them.
fn stretched(cost: Eighths, read: usize, len: usize) -> i64 {
    i64::from(cost) * len as i64 / read.max(1) as i64
}

impl<'a> Scale<'a> {
    pub fn new(setup: &'a Setup, menu: &'a Menu) -> Self {
        let prose = Prose::new(&setup.languages);
        Self { setup, menu, prose, found: Vec::new(), noise: 0, plain: Vec::new() }
    }

    pub fn begin(&mut self) {
        self.found.clear();
        self.noise = i64::MAX / 2;
    }

    /// What it costs to name `recipe`.
    pub fn price(&self, recipe: Recipe) -> Eighths {
        let (rule, layers) = (recipe.rule, recipe.layers().count() as Eighths * LAYER);
        let count = self.setup.languages.families[usize::from(rule.family)].alphabet.len();
        let letter = cost(1.0 / count as f64);
        let key = match (rule.cipher, rule.numbers()) {
            _ if !self.menu.told.is_empty() => return layers,
            (Cipher::Caesar, [0]) => return layers + letter / 2,
            (Cipher::Caesar, _) => return layers + letter,
            (Cipher::Ascii94, [47]) => BIT,
            (Cipher::Affine, &[a, b]) if a == b && usize::from(a) + 1 == count => BIT,
            // People pick small keys, and only those can be taken for a shift of the letters.
            (Cipher::Ascii94, [1..=5]) => 5 * BIT,
            (Cipher::Ascii94 | Cipher::Ascii95, _) => 7 * BIT,
            (Cipher::Bytes | Cipher::Xor, _) => 8 * BIT,
            (Cipher::Affine, _) => 2 * letter - BIT,
            (Cipher::Progressive, _) => 2 * letter,
            (cipher, word) => {
                3 * BIT
                    + BIT * i32::from(cipher == Cipher::Beaufort)
                    + word.len() as Eighths * letter
            }
        };
        layers + key + if self.menu.is_sure_of_cipher() { 0 } else { OTHER_CIPHER }
    }

    /// Notes that the message may be noise inside the layers of `recipe`, which leave `parts`.
    pub fn add_noise(&mut self, recipe: Recipe, parts: &Parts) {
        let of_part = |part: &Vec<u8>| {
            let read = &part[..cut_at_a_gap(part, READ_BYTES)];
            stretched(as_random(read).min(self.prose.noise(read)), read.len(), part.len())
        };
        let layers = recipe.layers().count() as Eighths * LAYER;
        self.noise =
            self.noise.min(parts.iter().map(of_part).sum::<i64>() + i64::from(NOISE + layers));
    }

    /// Weighs `rule` on `parts`, which the layers of `outer` leave.
    pub fn add(&mut self, outer: Recipe, rule: Rule, parts: &Parts) {
        self.add_as(outer.with(rule), rule, parts, self.price(outer.with(rule)));
    }

    /// Weighs `recipe` at this `price`. Of it, only `rule` is left to be taken off `parts`.
    pub fn add_as(&mut self, recipe: Recipe, rule: Rule, parts: &Parts, price: Eighths) {
        let alphabet = &self.setup.languages.families[usize::from(rule.family)].alphabet;
        let mut new = Hypothesis {
            recipe,
            lang: 0,
            confidence: 0,
            total: price.into(),
            print: 0,
            fluency: 0,
        };
        let (mut score, mut letters, mut longest) = (0, 0, 0);
        for part in parts {
            let read = &part[..cut_at_a_gap(part, READ_BYTES)];
            self.plain.clear();
            rule.apply(
                (alphabet, crate::options::Digits::Keep),
                Direction::Decrypt,
                read,
                &mut self.plain,
            );
            let cost = self.prose.cost(&self.plain);
            // What stands around a crib, as in a flag, need be no language.
            let bonus = self.crib_bonus();
            let total = if bonus > 0 { cost.total.min(as_random(&self.plain)) } else { cost.total };
            new.total += stretched(total, read.len(), part.len()) - i64::from(bonus);
            new.print = FixedState::default().hash_one((new.print, &self.plain));
            (score, letters) = (score + cost.score, letters + text_len(&self.plain));
            (longest, new.lang) = (longest, new.lang).max((read.len(), cost.lang));
        }
        new.fluency = score / letters.max(1);
        self.found.push(new);
    }

    fn crib_bonus(&self) -> Eighths {
        if self.menu.cribs.is_empty() {
            return 0;
        }
        let plain = String::from_utf8_lossy(&self.plain).to_lowercase();
        let held = self.menu.cribs.iter().filter(|crib| plain.contains(*crib));
        held.map(|crib| crib::earning(crib.chars().count())).sum()
    }

    /// Whether `rule` turns the opening of one of `parts` into a text that holds a crib.
    pub fn gives_crib(&mut self, rule: Rule, parts: &Parts) -> bool {
        let alphabet = &self.setup.languages.families[usize::from(rule.family)].alphabet;
        parts.iter().any(|part| {
            self.plain.clear();
            rule.apply(
                (alphabet, self.setup.digits),
                Direction::Decrypt,
                &part[..cut_at_a_gap(part, READ_BYTES)],
                &mut self.plain,
            );
            self.crib_bonus() > 0
        })
    }

    fn best(&self) -> Option<&Hypothesis> {
        self.found.iter().min_by_key(|found| found.total)
    }

    /// Whether the best so far reads so well, and so far ahead of noise, that no more need be tried.
    pub fn is_settled(&self) -> bool {
        self.best().is_some_and(|best| best.fluency >= FLUENT && self.lead() >= 30 * i64::from(BIT))
    }

    /// Whether the best so far is mostly words. Under a wrong cipher of letters, next to none are.
    pub fn has_words(&self) -> bool {
        self.best().is_some_and(|best| best.fluency >= FLUENT / 2 && self.lead() > 0)
    }

    /// How far the best so far is ahead of noise.
    pub fn lead(&self) -> i64 {
        self.best().map_or(i64::MIN / 2, |best| self.noise - best.total)
    }

    /// The same for `recipe`.
    pub fn lead_of(&self, recipe: Recipe) -> i64 {
        self.found
            .iter()
            .find(|found| found.recipe == recipe)
            .map_or(i64::MIN / 2, |found| self.noise - found.total)
    }

    pub fn has(&self, recipe: Recipe) -> bool {
        self.found.iter().any(|found| found.recipe == recipe)
    }

    /// Puts the likeliest first, with one for each plaintext: the simplest. Returns whether the
    /// first explains the message.
    pub fn rank(&mut self) -> bool {
        self.found.sort_by_key(|found| (found.total, found.recipe));
        self.found.dedup_by_key(|found| found.recipe);
        let Some(&best) = self.found.first() else { return false };
        let least = best.total.min(self.noise);
        let weight = |total: i64| tempered((least - total).max(-1000) as Eighths);
        let all =
            self.found.iter().map(|found| weight(found.total)).sum::<f32>() + weight(self.noise);
        let mut kept = Vec::<(f32, Hypothesis)>::new();
        for found in &self.found {
            if kept.iter().all(|other| other.1.print != found.print) {
                let alike = self.found.iter().filter(|other| other.print == found.print);
                let share = alike.map(|other| weight(other.total)).sum::<f32>() / all;
                kept.push((share, Hypothesis { confidence: confidence(share), ..*found }));
            }
        }
        kept.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.found = kept.into_iter().map(|entry| entry.1).collect();
        let best = self.found[0];
        let is_shift = best.recipe.rule.cipher == Cipher::Caesar
            && best.recipe.layers().all(|layer| layer != Layer::Reverse);
        self.menu.is_sure_of_cipher()
            || self.noise + if is_shift { BENEFIT_OF_DOUBT } else { 0 } > best.total
    }
}

/// The number of characters.
fn text_len(text: &[u8]) -> Eighths {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as Eighths
}
