//! Where readings meet. Each costs its plaintext's price and its recipe's prior, and one softmax
//! over them and "no language" gives the confidence.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::base::{Buffer, Eighths, text::cut_at_a_gap, text::safe_cut};
use crate::cipher::{Direction, Layer, Plan, Recipe, Rule};
use crate::options::Cipher;
use crate::score::noise;
use crate::score::{Pricer, crib, may_gain};
use crate::solve::ciphers::Parts;
use crate::solve::odds;
use crate::solve::setup::Setup;
use crate::solve::verdict::{Answer, Standing, Verdict, confidence};
use crate::tuning::doubt::HOPELESS;
use crate::tuning::priors::*;
use crate::tuning::search::{JUNK_WORD, PLAIN_WORDS, STRONG, SURE};

/// A cost that no text has, and that still leaves room to add to it.
const NEVER: i64 = i64::MAX / 4;

/// The bytes of a message that are priced: enough to see each letter of the longest key many times.
const JUDGED_BYTES: usize = 1000;

/// One way in which a message may have been made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub recipe: Recipe,
    pub lang: u8,
    /// Once the judge has concluded: the chance that its plaintext is right, and how far it is ahead
    /// of leaving the message as it came.
    pub confidence: u16,
    pub lead: Eighths,
    total: i64,
    /// A hash of the plaintext.
    print: u64,
    /// The odds of its words against random letters, and how many letters they have. A lone letter
    /// is some word by chance, so no word counts for fewer than three.
    score: Eighths,
    letters: Eighths,
    words: Eighths,
}

impl Reading {
    pub fn answer(&self) -> Answer {
        let (key, Self { lang, confidence, .. }) = (self.recipe.key(), *self);
        let standing = if confidence >= SURE { Standing::Sure } else { Standing::Unsure };
        let plan = key.is_planned.then(|| Plan::whole(self.recipe, self.lead));
        Answer { verdict: Verdict { key, lang, standing, confidence }, plan }
    }
}

pub struct Judge<'a> {
    setup: &'a Setup,
    pub pricer: Pricer<'a>,
    pub readings: Vec<Reading>,
    /// The least cost of the message as data, and as random letters in the shape of text.
    data: i64,
    letters: i64,
    /// How far behind the best a reading may be and still be kept.
    margin: Eighths,
    /// How far behind random letters a bare shift may be.
    benefit: Eighths,
    plain: Buffer,
}

/// The opening of `part` that is read, and a function from its cost to that of all of `part`.
fn opening(part: &[u8], most: usize) -> (&[u8], impl Fn(Eighths) -> i64) {
    let read = &part[..cut_at_a_gap(part, most)];
    (read, |cost| i64::from(cost) * part.len().max(1) as i64 / read.len().max(1) as i64)
}

/// What the cribs in `plain` earn it.
pub fn crib_bonus(setup: &Setup, plain: &[u8]) -> Eighths {
    let lower = LazyCell::new(|| String::from_utf8_lossy(plain).to_lowercase());
    let held = setup.crib_texts.iter().filter(|crib| match crib.as_bytes() {
        [first, ..] if crib.is_ascii() => {
            let opens = |own: &&[u8]| own[0] | 0x20 == first | 0x20;
            plain
                .windows(crib.len())
                .filter(opens)
                .any(|own| own.eq_ignore_ascii_case(crib.as_bytes()))
        }
        _ => lower.contains(*crib),
    });
    held.map(|crib| crib::earning(crib.chars().count())).sum()
}

impl<'a> Judge<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let (pricer, (readings, plain)) = (Pricer::new(&setup.languages), Default::default());
        Self { setup, pricer, readings, data: NEVER, letters: NEVER, margin: 0, benefit: 0, plain }
    }

    /// Starts on the message `parts`, as it came. A `thorough` judge keeps hopeless readings too.
    pub fn begin(&mut self, parts: &Parts, thorough: bool) {
        self.readings.clear();
        (self.data, self.letters) = (NEVER, NEVER);
        let digits =
            parts.iter().flatten().take(noise::LONGEST).filter(|byte| byte.is_ascii_digit());
        self.benefit = if digits.count() < 3 { BENEFIT_OF_DOUBT } else { 0 };
        self.margin = if thorough { Eighths::MAX / 2 } else { HOPELESS };
        self.add(Recipe::PLAIN, Rule::PLAIN, parts, self.setup.ciphers.price(Recipe::PLAIN));
    }

    /// Notes that `parts` may be data, inside layers that cost `prior`.
    pub fn add_data(&mut self, parts: &Parts, prior: Eighths) {
        let of_part = |(read, stretched): (&[u8], _)| -> i64 {
            let stretched: &dyn Fn(Eighths) -> i64 = &stretched;
            stretched(noise::flat(read).min(self.pricer.adaptive.cost(read)))
        };
        let cost: i64 = parts.iter().map(|part| opening(part, noise::LONGEST)).map(of_part).sum();
        self.data = self.data.min(cost + i64::from(prior + DATA * parts.len() as Eighths));
    }

    /// Weighs `recipe` at this `prior`. Of it, only `rule` is left to be taken off `parts`.
    pub fn add(&mut self, recipe: Recipe, rule: Rule, parts: &Parts, prior: Eighths) {
        let (setup, most) = (self.setup, self.bound() + i64::from(self.margin));
        let mut new = Reading { recipe, total: prior.into(), ..Reading::default() };
        // Marks are dear, so some key makes any row of them cheaper. Its words must pay for it.
        // So must those of a list, since any numbers are some characters.
        let is_list = recipe.layers().any(|layer| Layer::LISTS.contains(&layer));
        let must_pay =
            is_list || (recipe.rule.cipher != Cipher::Caesar && !setup.ciphers.is_known());
        let (mut longest, mut as_letters) = (0, i64::from(RANDOM_LETTERS));
        for part in parts {
            let (read, stretched) = opening(part, (JUDGED_BYTES / parts.len()).max(noise::LONGEST));
            self.plain.truncate(0);
            // The opening of a transposed text comes from all over it.
            let is_spread = rule.cipher == Cipher::Railfence;
            setup.ciphers.apply(
                &rule,
                Direction::Decrypt,
                if is_spread { part } else { read },
                &mut self.plain,
            );
            if is_spread {
                self.plain.truncate(safe_cut(&self.plain, read.len()));
            }
            let bonus = crib_bonus(setup, &self.plain);
            let is_alone = parts.len() == 1 && bonus < prior && rule == recipe.rule;
            if must_pay && is_alone && !may_gain(&setup.languages, &self.plain, prior - bonus) {
                return;
            }
            let left = if bonus > 0 { NEVER } else { most - new.total };
            let left = left.clamp(0, Eighths::MAX.into()) as Eighths;
            let Some(price) = self.pricer.within(&self.plain, left) else { return };
            // What stands around a crib, as in a flag, need be no language.
            let total =
                if bonus > 0 { price.total.min(noise::flat(&self.plain)) } else { price.total };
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
        if !must_pay || new.score >= prior {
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

    /// Puts the likeliest reading first, with one for each plaintext: the simplest. Returns the one
    /// to write, unless the message is likeliest no language and its cipher is not known.
    pub fn conclude(&mut self) -> Option<Reading> {
        let known = self.setup.ciphers.is_known();
        let Self { readings, data, letters, benefit, .. } = self;
        let came = *readings.first()?;
        readings.sort_by_key(|reading| (reading.total, reading.recipe));
        readings.dedup_by_key(|reading| reading.recipe);
        // A rare letter is often in a name, of which the dictionary knows less than it claims.
        let (best, is_alphabet) =
            (readings[0], |own: &Reading| own.recipe.rule.cipher == Cipher::Substitution);
        let cost = move |own: &Reading| {
            if is_alphabet(&best) && is_alphabet(own) {
                best.total.midpoint(own.total)
            } else {
                own.total
            }
        };
        let costs = readings.iter().map(cost).chain([*data, *letters]);
        let (mut shares, mut kept) =
            (odds::softmax(costs.clone()).collect::<Vec<_>>(), Vec::<(f32, Reading)>::new());
        let [as_data, as_letters] = shares.split_off(readings.len())[..] else { return None };
        for (reading, share) in readings.iter().zip(shares) {
            match kept.iter_mut().find(|other| other.1.print == reading.print) {
                Some(same) => same.0 += share,
                None => kept.push((share, *reading)),
            }
        }
        kept.sort_by(|a, b| b.0.total_cmp(&a.0));
        let unchanged = kept.iter().position(|entry| entry.1.print == came.print)?;
        let noise = |reading: &Reading| match reading.recipe.key().is_planned {
            _ if known => 0.0,
            true => as_data + as_letters,
            false => as_data + as_letters * odds::tempered(-*benefit),
        };
        let is_changed = kept[0].0 > kept[unchanged].0 + noise(&kept[0].1);
        let is_text = is_changed || kept[unchanged].0 >= noise(&came);
        let left = came.total.min(*data).min(*letters);
        let lead = |reading: &Reading| (left - reading.total).clamp(-1 << 20, 1 << 20) as Eighths;
        readings.clear();
        for &(share, own) in &kept {
            readings.push(Reading { confidence: confidence(share), lead: lead(&own), ..own });
        }
        // A key that changes nothing is not a cipher.
        if !self.setup.ciphers.told.contains(&readings[unchanged].recipe.rule) {
            readings[unchanged].recipe = Recipe::PLAIN;
        }
        is_text.then(|| readings[if is_changed { 0 } else { unchanged }])
    }
}
