//! The search for one message's recipe: the cheap proposals first, until one reads fluently.

use super::periodic::{self, Stream};
use super::scale::{Hypothesis, Parts, Scale};
use super::{bytewise, linear, wrapped};
use crate::base::bits::Eighths;
use crate::cipher::{Key, Recipe, Rule, inverse};
use crate::options::Cipher;
use crate::score::spelling::{Letter, read_letters};
use crate::solve::cascade::is_in_groups;
use crate::solve::menu::{BYTEWISE, Menu, Script};
use crate::solve::setup::Setup;

/// The letters of a message that are read: 24 for each of the longest key.
const MOST_LETTERS: usize = 480;
/// The matches of a pattern that are read.
const MOST_PARTS: usize = 256;
/// With fewer letters than this, a second number in a key could not pay for itself.
const FEWEST_LETTERS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Until a plaintext reads fluently.
    Enough,
    /// Every cipher, for the sake of its rivals.
    Thorough,
}

pub struct Search<'a> {
    scale: Scale<'a>,
    /// Every key that is small enough to be tried in turn, the simplest first. Listed on first use.
    small_keys: Option<Vec<Rule>>,
    is_letterless: bool,
}

fn small_keys(menu: &Menu) -> Vec<Rule> {
    let mut rules = menu.told.clone();
    let mut scripts: Vec<_> =
        menu.scripts.iter().map(|script| (script.family, script.spelling.count as u8)).collect();
    scripts.dedup();
    for (family, count) in scripts {
        let pairs = || (1..count).flat_map(|a| (0..count).map(move |b| [a, b]));
        let is_wanted = |key: &[u8; 2]| {
            inverse(key[0].into(), count.into()).is_some()
                && (menu.has(Cipher::Affine)
                    || (menu.has(Cipher::Atbash) && *key == [count - 1; 2]))
        };
        rules.extend(
            (1..count)
                .filter(|_| menu.has(Cipher::Caesar))
                .map(|shift| Rule::new(Cipher::Caesar, family, &[shift])),
        );
        rules.extend(pairs().filter(is_wanted).map(|key| Rule::new(Cipher::Affine, family, &key)));
        rules.extend(
            pairs()
                .filter(|_| menu.has(Cipher::Progressive))
                .map(|[step, first]| Rule::new(Cipher::Progressive, family, &[first, step])),
        );
    }
    for (cipher, last) in
        BYTEWISE.into_iter().zip([93, 94, 255, 255]).filter(|entry| menu.has(entry.0))
    {
        rules.extend((1..=last).map(|key| Rule::new(cipher, 0, &[key])));
    }
    rules
}

impl<'a> Search<'a> {
    pub fn new(setup: &'a Setup, menu: &'a Menu) -> Self {
        Self { scale: Scale::new(setup, menu), small_keys: None, is_letterless: false }
    }

    /// `only` joins its matches by line ends, and each has the key from its start.
    pub fn parts(&self, text: &[u8]) -> Parts {
        if self.scale.setup.has_picks {
            text.split(|&byte| byte == b'\n').take(MOST_PARTS).map(<[u8]>::to_vec).collect()
        } else {
            vec![text.to_vec()]
        }
    }

    pub fn menu(&self) -> &'a Menu {
        self.scale.menu
    }

    /// Whether the last text that was searched had no letters.
    pub fn is_letterless(&self) -> bool {
        self.is_letterless
    }

    /// The hypotheses of the last search, the likeliest first.
    pub fn found(&self) -> &[Hypothesis] {
        &self.scale.found
    }

    fn letters(&self, script: &Script, parts: &Parts) -> (Vec<Letter>, bool) {
        let (alphabet, mut letters) =
            (&self.scale.setup.languages.families[usize::from(script.family)].alphabet, Vec::new());
        let opening = |part: &'_ Vec<u8>| part.len().min(8 * MOST_LETTERS);
        let is_joined = parts.iter().all(|part| {
            let opening = &part[..opening(part)];
            is_in_groups(opening)
                || !opening
                    .trim_ascii()
                    .iter()
                    .any(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
        });
        for part in parts {
            read_letters(
                alphabet,
                &part[..opening(part)],
                (MOST_LETTERS - letters.len(), is_joined),
                &mut letters,
            );
        }
        (letters, is_joined)
    }

    /// Whether a shift of all symbols comes close to explaining `text`, which `key` reads well.
    pub fn has_rival(&self, text: &[u8], key: Key) -> bool {
        let sample = &text[text.len().saturating_sub(48)..];
        let own = bytewise::cost_under(&self.scale, sample, key);
        let keeps_spaces = |cipher| bytewise::keeps_spaces(cipher, sample);
        !bytewise::keys(&self.scale, sample, own - bytewise::CLOSE, keeps_spaces).is_empty()
    }

    /// Weighs the recipes of `parts`, whose best `shift` is known if Caesar's cipher is among those
    /// asked for. Returns the best, if it explains them.
    pub fn run(&mut self, parts: Parts, shift: Option<Key>, effort: Effort) -> Option<Hypothesis> {
        let (menu, mut texts) = (self.scale.menu, vec![(Recipe::PLAIN, parts)]);
        self.scale.begin();
        let families = &self.scale.setup.languages.families;
        self.is_letterless =
            !texts[0].1.iter().any(|part| families.iter().any(|family| family.occurs_in(part)));
        if let Some(key) = shift {
            self.scale.add(Recipe::PLAIN, Recipe::of_shift(key).rule, &texts[0].1);
        }
        if menu.unwrap {
            wrapped::unfold(&mut texts, false);
        }
        for (outer, parts) in &texts {
            self.scale.add_noise(*outer, parts);
            menu.told.iter().for_each(|&rule| self.scale.add(*outer, rule, parts));
            if !menu.is_sure_of_cipher()
                && menu.told.is_empty()
                && (shift.is_none() || *outer != Recipe::PLAIN)
            {
                self.scale.add(*outer, Rule::PLAIN, parts);
            }
            let rival = shift.filter(|_| *outer == Recipe::PLAIN && effort == Effort::Enough);
            bytewise::propose(&mut self.scale, *outer, parts, rival);
        }
        self.try_cribs(&texts);
        let shift_lead = shift
            .map(|key| self.scale.lead_of(Recipe::of_shift(key)))
            .filter(|&lead| lead == self.scale.lead());
        let has_shift = shift_lead.is_some() && self.scale.has_words();
        let is_done = |scale: &Scale| effort == Effort::Enough && (has_shift || scale.is_settled());
        let mut streams = Vec::new();
        for (number, (outer, parts)) in texts.iter().enumerate() {
            streams.push(Vec::new());
            for script in menu.scripts.iter().filter(|_| menu.told.is_empty()) {
                // A small shift of all symbols can read nearly as well as the shift that is there.
                let with_caesar = menu.has(Cipher::Caesar) && (number > 0 || shift.is_none());
                if is_done(&self.scale) && !with_caesar {
                    break;
                }
                let (letters, is_joined) = self.letters(script, parts);
                let bytes: usize = parts.iter().map(|part| part.len().min(MOST_LETTERS)).sum();
                // What a wrong layer leaves is mostly no letters.
                if letters.is_empty()
                    || (!menu.is_sure_of_cipher()
                        && (letters.len() < FEWEST_LETTERS.min(bytes / 2)
                            || (number > 0 && 3 * letters.len() < bytes.min(MOST_LETTERS))))
                {
                    continue;
                }
                linear::propose(
                    &mut self.scale,
                    *outer,
                    parts,
                    (script, &letters),
                    (with_caesar, effort == Effort::Thorough),
                );
                let count = script.spelling.count as u8;
                for cipher in [Cipher::Vigenere, Cipher::Beaufort]
                    .into_iter()
                    .filter(|&cipher| menu.has(cipher))
                {
                    let mirror = |&letter: &Letter| Letter {
                        place: if cipher == Cipher::Beaufort && letter.place > 0 {
                            count - letter.place
                        } else {
                            letter.place
                        },
                        ..letter
                    };
                    streams[number].push(Stream {
                        script,
                        cipher,
                        letters: letters.iter().map(mirror).collect(),
                        is_joined,
                    });
                }
            }
        }
        for (outer, parts) in texts.iter().filter(|_| menu.unwrap) {
            if !is_done(&self.scale) {
                wrapped::propose(
                    &mut self.scale,
                    *outer,
                    parts,
                    self.small_keys.get_or_insert_with(|| small_keys(menu)),
                );
            }
        }
        for ((outer, parts), streams) in texts.iter().zip(&streams) {
            // Under one shift, text with a keyword reads worse than noise.
            if !is_done(&self.scale) && (effort == Effort::Thorough || shift_lead <= Some(0)) {
                periodic::propose(
                    &mut self.scale,
                    *outer,
                    parts,
                    streams,
                    effort == Effort::Thorough,
                );
            }
        }
        self.scale.rank().then(|| self.scale.found[0])
    }

    /// A text that holds a crib need not look like language, so no screen may rule its key out.
    fn try_cribs(&mut self, texts: &[(Recipe, Parts)]) {
        let menu = self.scale.menu;
        for (outer, parts) in texts.iter().filter(|_| !menu.cribs.is_empty()) {
            let rules = self.small_keys.get_or_insert_with(|| small_keys(menu));
            let giving: Vec<_> =
                rules.iter().filter(|&&rule| self.scale.gives_crib(rule, parts)).take(16).collect();
            giving.into_iter().for_each(|&rule| self.scale.add(*outer, rule, parts));
        }
    }

    /// Weighs a message's `own` recipe against one that it would have at this `price`.
    pub fn compare(
        &mut self,
        text: &[u8],
        own: Recipe,
        (other, price): (Recipe, Eighths),
    ) -> Option<Hypothesis> {
        let (parts, families) = (self.parts(text), &self.scale.setup.languages.families);
        self.scale.begin();
        self.scale.add_noise(Recipe::PLAIN, &parts);
        for (recipe, price) in [(own, self.scale.price(own)), (other, price)] {
            let alphabet = &families[usize::from(recipe.rule.family)].alphabet;
            let plain: Parts = parts
                .iter()
                .map(|part| {
                    recipe.undo(part, true, |text| {
                        let mut plain = Vec::new();
                        recipe.rule.apply(
                            (alphabet, self.scale.setup.digits),
                            crate::cipher::Direction::Decrypt,
                            text,
                            &mut plain,
                        );
                        plain
                    })
                })
                .collect::<Option<_>>()?;
            self.scale.add_as(recipe, Rule::PLAIN, &plain, price);
        }
        self.scale.rank();
        self.scale.found.first().copied()
    }
}
