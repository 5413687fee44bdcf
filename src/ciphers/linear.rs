//! The affine cipher, with Atbash as one of its keys, and the progressive cipher.
//!
//! The affine key `[multiplier, addend]` moves the letter at place `x` of the alphabet to
//! `multiplier * x + addend`. The progressive key `[addend, step]` shifts the first letter by
//! `addend`, and each later letter by `step` more than the letter before.
//!
//! Either cipher becomes a shift once its multiplier or its step is taken off. The costs of letter
//! pairs then score all shifts at once, with one vector lane for each shift.

use std::sync::OnceLock;

use super::clues::{Clues, Letters, Stage};
use super::keys::parse_number;
use super::kind::{CipherImpl, KeyContext};
use super::mapping::{map_linear, modular_inverse};
use super::shortlist::Shortlist;
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::choice_cost};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::score::spelling::{MOST_LETTERS, add_row, is_spelled};
use crate::score::{Family, Languages, Tally};
use crate::tuning::priors::ATBASH;
use crate::tuning::proposals::*;

/// The most letters that are scored.
const SCORED_LETTERS: usize = 48;

/// [`Cipher::Affine`], [`Cipher::Atbash`] or [`Cipher::Progressive`].
pub struct Linear {
    cipher: Cipher,
    /// The forms to try, indexed by the length of the alphabet.
    forms: [OnceLock<Vec<Form>>; MOST_LETTERS + 1],
}

/// A key without its addend, and the tables that take that much of the key off a letter.
struct Form {
    multiplier: usize,
    step: usize,
    /// For each place in the alphabet, that place divided by the multiplier.
    unmultiplied: [u8; MOST_LETTERS],
    /// For each index of a letter in its message, what to add to undo the steps so far.
    step_undoing: [u8; MOST_LETTERS],
}

/// The cost of `letters` by pairs once `form` is taken off. Lane `t` has the cost if every letter
/// is then moved `t` places on. The lanes past the length of the alphabet mean nothing.
#[inline(always)]
fn totals(letters: &Letters, form: &Form) -> [u16; MOST_LETTERS] {
    let pairs = &letters.spelling.pairs;
    let alphabet_len = letters.spelling.count as u8;
    let mut totals = [0; MOST_LETTERS];
    let first_lanes = [0, 32].into_iter().filter(|&first| first < alphabet_len.into());
    for (block, first_lane) in totals.as_chunks_mut().0.iter_mut().zip(first_lanes) {
        let mut sums = [0_u16; 32];
        let mut place_before = 0;
        for letter in &letters.list {
            let sum = form.unmultiplied[usize::from(letter.place) % MOST_LETTERS]
                + form.step_undoing[usize::from(letter.index) % MOST_LETTERS];
            // Each `min` takes a remainder by the length of the alphabet, without a branch.
            let place = sum.min(sum.wrapping_sub(alphabet_len));
            let distance = place.wrapping_sub(place_before);
            place_before = place;
            // The row for a pair is the distance between its letters, which no shift changes. The
            // two rows after the distances are for the start and the end of a word.
            let row = if letter.depth == 0 {
                alphabet_len
            } else {
                distance.min(distance.wrapping_add(alphabet_len))
            };
            sums = add_row(sums, pairs.lanes(row.into(), usize::from(place) + first_lane));
            if letter.ends_word {
                let ending =
                    pairs.lanes(usize::from(alphabet_len) + 1, usize::from(place) + first_lane);
                sums = add_row(sums, ending);
            }
        }
        *block = sums;
    }
    totals
}

/// Offers every key of `forms` to `best`. `rule` makes the key of a form and a lane of [`totals`].
#[inline(always)]
fn offer(
    letters: &Letters,
    forms: &[Form],
    best: &mut Shortlist,
    rule: impl Fn(&Form, usize) -> Option<Rule>,
) {
    let alphabet_len = letters.spelling.count;
    for form in forms {
        let totals = totals(letters, form);
        let limit = best.limit.min(u16::MAX.into()) as u16;
        // Most forms have no key under the limit, which this fold shows in vector code.
        let any_low = |any, (lane, &total)| any | ((lane < alphabet_len) & (total < limit));
        if totals.iter().enumerate().fold(false, any_low) {
            for (lane, &total) in totals[..alphabet_len].iter().enumerate() {
                best.offer(total.into(), || rule(form, lane));
            }
        }
    }
}

/// The number of pairs that [`totals`] scores: one for each letter, and one for each word's end.
fn pair_count(letters: &Letters) -> Eighths {
    letters.list.iter().map(|letter| 1 + Eighths::from(letter.ends_word)).sum()
}

impl Form {
    /// Returns `None` if the multiplier cannot be undone, or if the form leaves only a shift.
    fn new(multiplier: usize, step: usize, alphabet_len: usize) -> Option<Self> {
        let multiples = |of: usize| std::array::from_fn(|at| (at * of % alphabet_len) as u8);
        let unmultiplied = multiples(modular_inverse(multiplier, alphabet_len)?);
        let step_undoing = multiples(alphabet_len - step);
        (multiplier + step > 1).then_some(Self { multiplier, step, unmultiplied, step_undoing })
    }
}

impl Linear {
    pub fn new(cipher: Cipher) -> Self {
        Self { cipher, forms: [const { OnceLock::new() }; _] }
    }

    /// All forms of this cipher's keys. An alphabet of over [`MOST_LETTERS`] letters has none.
    fn forms(&self, alphabet_len: usize) -> &[Form] {
        let Some(forms) = self.forms.get(alphabet_len) else { return &[] };
        let form = |number: usize| match self.cipher {
            Cipher::Progressive => Form::new(1, number, alphabet_len),
            _ => Form::new(number, 0, alphabet_len),
        };
        let first = if self.cipher == Cipher::Atbash { alphabet_len - 1 } else { 1 };
        forms.get_or_init(|| (first..alphabet_len).filter_map(form).collect())
    }

    /// The rule of `form` with `addend`. Atbash has only one addend, and its rule is an affine one.
    fn rule(&self, family: u8, alphabet_len: usize, form: &Form, addend: usize) -> Option<Rule> {
        match self.cipher {
            Cipher::Progressive => {
                Some(Rule::new(self.cipher, family, &[addend as u8, form.step as u8]))
            }
            Cipher::Atbash if addend + 1 != alphabet_len => None,
            _ => Some(Rule::new(Cipher::Affine, family, &[form.multiplier as u8, addend as u8])),
        }
    }

    /// Proposes affine keys over the run's one `family`, whose alphabet has symbols or is too long
    /// for [`totals`]. Each multiplier is taken off the sample, whose pairs then score all shifts.
    fn propose_over_symbols(&self, clues: &Clues, family: &Family, rules: &mut Vec<Rule>) {
        let alphabet = &family.alphabet;
        let alphabet_len = alphabet.len();
        let mut best = Shortlist::new(clues, Eighths::MAX);
        let mut shifted = Buffer::default();
        let mut tally = Tally::default();
        for multiplier in (2..alphabet_len).filter(|&m| modular_inverse(m, alphabet_len).is_some())
        {
            let rule = &Rule::new(Cipher::Affine, 0, &[multiplier as u8, 0]);
            let direction = Direction::Decrypt;
            let keyed = KeyContext { languages: clues.languages, rule, alphabet, direction };
            shifted.truncate(0);
            self.apply(keyed, clues.sample, &mut shifted);
            family.pairs().tally(clues.kernel, alphabet, &shifted, &mut tally);
            for (shift, &total) in tally.totals.iter().enumerate() {
                let key = [multiplier as u8, (shift * multiplier % alphabet_len) as u8];
                let is_allowed =
                    self.cipher == Cipher::Affine || key == [alphabet_len as u8 - 1; 2];
                // A tally is in half bits, and only its distance from noise compares across texts.
                let cost = (total as Eighths - tally.others[0] as Eighths) * BIT / 2;
                best.offer(cost, || is_allowed.then(|| Rule::new(Cipher::Affine, 0, &key)));
            }
        }
        rules.extend(best.rules());
    }
}

impl CipherImpl for Linear {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let alphabet_len = alphabet.len();
        let is_affine = self.cipher != Cipher::Progressive;
        let pair = key
            .split_once([',', ';', ' '])
            .and_then(|(a, b)| Some([parse_number(a)?, parse_number(b)?]));
        let pair = pair.or((is_affine && key.eq_ignore_ascii_case("atbash")).then_some([-1; 2]));
        match pair.map(|pair| pair.map(|number| alphabet.reduce(number))) {
            None => Err(format!("two numbers, such as {}", if is_affine { "5,8" } else { "3,1" })),
            Some(pair) if self.cipher == Cipher::Atbash && pair != [alphabet_len as u8 - 1; 2] => {
                Err(format!("always {0},{0}", alphabet_len - 1))
            }
            Some([multiplier, _])
                if is_affine && modular_inverse(multiplier.into(), alphabet_len).is_none() =>
            {
                Err(format!("two numbers, of which the first shares no factor with {alphabet_len}"))
            }
            Some(pair) => Ok(pair.to_vec()),
        }
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let key = keyed.rule.numbers();
        if self.cipher != Cipher::Progressive {
            return map_linear(keyed, key[0].into(), &mut [key[1]], text, out);
        }
        // The shifts of a progressive key repeat after as many letters as the alphabet has.
        let alphabet_len = keyed.alphabet.len();
        let mut addends = [0; 128];
        let addends = &mut addends[..alphabet_len];
        let mut next = key[0];
        let step = key[1];
        for addend in addends.iter_mut() {
            *addend = next;
            next = (next + step).min((next + step).wrapping_sub(alphabet_len as u8));
        }
        map_linear(keyed, 1, addends, text, out);
    }

    fn key_cost(&self, key: &[u8], alphabet_len: usize) -> Eighths {
        let two_numbers = 2 * choice_cost(alphabet_len);
        match self.cipher {
            Cipher::Progressive => two_numbers,
            _ if key == [alphabet_len as u8 - 1; 2] => ATBASH,
            // About half of the multipliers cannot be undone.
            _ => two_numbers - BIT,
        }
    }

    fn keys(&self, languages: &Languages) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (number, family) in languages.scripts() {
            let alphabet_len = family.alphabet.len();
            for form in self.forms(alphabet_len) {
                let rule = |addend| self.rule(number, alphabet_len, form, addend);
                rules.extend((0..alphabet_len).flat_map(rule));
            }
        }
        rules
    }

    fn stage(&self) -> Stage {
        Stage::Middling
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let first = &clues.languages.families[0];
        if !is_spelled(&first.alphabet) {
            return self.propose_over_symbols(clues, first, rules);
        }
        let key_len = if self.cipher == Cipher::Atbash { 0 } else { 2 };
        let all = clues.letters(SCORED_LETTERS, key_len);
        // Costs over different alphabets do not compare, so each alphabet has its own shortlist.
        for of_alphabet in all.chunk_by(|a, b| a.family == b.family) {
            let family = of_alphabet[0].family;
            let alphabet_len = of_alphabet[0].spelling.count;
            let forms = self.forms(alphabet_len);
            let mut best = Shortlist::new(clues, pair_count(&of_alphabet[0]) * DEAREST_PAIR);
            let rule = |form: &Form, lane: usize| {
                let addend = (alphabet_len - lane) * form.multiplier % alphabet_len;
                self.rule(family, alphabet_len, form, addend)
            };
            for letters in of_alphabet {
                dispatch!(
                    clues.kernel,
                    simd => offer(letters, forms, &mut best, rule),
                    else offer(letters, forms, &mut best, rule)
                );
            }
            rules.extend(best.rules());
        }
    }
}
