//! The affine and the progressive cipher. Each becomes a shift once its multiplier or its step is
//! taken off, and letter pairs score all shifts at once.

use std::sync::OnceLock;

use super::kind::{Clues, Keyed, Kind, Letters, Shortlist, Stage, inverse, map_letters, number};
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::among};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::Rule;
use crate::score::Languages;
use crate::score::spelling::{MOST_LETTERS, add_row};
use crate::tuning::priors::ATBASH;
use crate::tuning::proposals::*;

/// The letters that are scored.
const SAMPLE: usize = 48;

/// Affine, Atbash or progressive.
pub struct Linear {
    cipher: Cipher,
    /// For each size of alphabet.
    forms: [OnceLock<Vec<Form>>; MOST_LETTERS + 1],
}

/// A multiplier or a step, and what takes it off a letter: by its place, and by its number in the text.
struct Form {
    times: usize,
    step: usize,
    products: [u8; MOST_LETTERS],
    moves: [u8; MOST_LETTERS],
}

/// The cost of `letters` once `form` is taken off, and they are moved on by each lane. The lanes
/// past the alphabet mean nothing.
#[inline(always)]
fn totals(letters: &Letters, form: &Form) -> [u16; MOST_LETTERS] {
    let (pairs, count, mut totals) =
        (&letters.spelling.pairs, letters.spelling.count as u8, [0; MOST_LETTERS]);
    for (totals, first) in totals
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip([0, 32].into_iter().filter(|&first| first < count.into()))
    {
        let (mut sums, mut before) = ([0_u16; 32], 0);
        for letter in &letters.list {
            let sum = form.products[usize::from(letter.place) % MOST_LETTERS]
                + form.moves[usize::from(letter.index) % MOST_LETTERS];
            let place = sum.min(sum.wrapping_sub(count));
            let step = place.wrapping_sub(std::mem::replace(&mut before, place));
            let row = if letter.depth == 0 { count } else { step.min(step.wrapping_add(count)) };
            sums = add_row(sums, pairs.lanes(row.into(), usize::from(place) + first));
            if letter.ends_word {
                let ending = pairs.lanes(usize::from(count) + 1, usize::from(place) + first);
                sums = add_row(sums, ending);
            }
        }
        *totals = sums;
    }
    totals
}

/// Offers the keys of all `forms`, as `rule` makes them of a form and a lane.
#[inline(always)]
fn offer(
    (letters, forms): (&Letters, &[Form]),
    best: &mut Shortlist,
    rule: impl Fn(&Form, usize) -> Option<Rule>,
) {
    let count = letters.spelling.count;
    for form in forms {
        let (totals, most) = (totals(letters, form), best.limit.min(u16::MAX.into()) as u16);
        let is_low = |any, (lane, &total)| any | ((lane < count) & (total < most));
        if totals.iter().enumerate().fold(false, is_low) {
            for (lane, &total) in totals[..count].iter().enumerate() {
                best.offer(total.into(), || rule(form, lane));
            }
        }
    }
}

impl Linear {
    pub fn new(cipher: Cipher) -> Self {
        Self { cipher, forms: [const { OnceLock::new() }; _] }
    }

    fn forms(&self, count: usize) -> &[Form] {
        let form = |number: usize| {
            let (times, step) =
                if self.cipher == Cipher::Progressive { (1, number) } else { (number, 0) };
            let multiples = |of: usize| std::array::from_fn(|at| (at * of % count) as u8);
            let (products, moves) = (multiples(inverse(times, count)?), multiples(count - step));
            (times + step > 1).then_some(Form { times, step, products, moves })
        };
        let first = if self.cipher == Cipher::Atbash { count - 1 } else { 1 };
        let all =
            |forms| OnceLock::get_or_init(forms, || (first..count).filter_map(form).collect());
        self.forms.get(count).map_or(&[], |forms| all(forms))
    }

    /// The rule that multiplies by `times`, adds `plus`, and adds `step` more for each letter. Atbash
    /// is the affine key that it is.
    fn rule(&self, family: u8, count: usize, [times, plus, step]: [usize; 3]) -> Option<Rule> {
        match self.cipher {
            Cipher::Progressive => Some(Rule::new(self.cipher, family, &[plus as u8, step as u8])),
            Cipher::Atbash if plus + 1 != count => None,
            _ => Some(Rule::new(Cipher::Affine, family, &[times as u8, plus as u8])),
        }
    }
}

impl Kind for Linear {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let (count, is_affine) = (alphabet.len(), self.cipher != Cipher::Progressive);
        let pair =
            key.split_once([',', ';', ' ']).and_then(|(a, b)| Some([number(a)?, number(b)?]));
        let pair = pair.or((is_affine && key.eq_ignore_ascii_case("atbash")).then_some([-1; 2]));
        match pair.map(|pair| pair.map(|number| alphabet.reduce(number))) {
            None => Err(format!("two numbers, such as {}", if is_affine { "5,8" } else { "3,1" })),
            Some(pair) if self.cipher == Cipher::Atbash && pair != [count as u8 - 1; 2] => {
                Err(format!("always {0},{0}", count - 1))
            }
            Some([times, _]) if is_affine && inverse(times.into(), count).is_none() => {
                Err(format!("two numbers, of which the first shares no factor with {count}"))
            }
            Some(pair) => Ok(pair.to_vec()),
        }
    }

    fn apply(&self, keyed: Keyed, text: &[u8], out: &mut Buffer) {
        let ([first, second], count) =
            ([0, 1].map(|i| keyed.rule.numbers()[i]), keyed.alphabet.len());
        let mut plus = [second; 128];
        let (times, period) =
            if self.cipher == Cipher::Progressive { (1, count) } else { (first, 1) };
        let mut next = first;
        for plus in plus.iter_mut().take(period).filter(|_| self.cipher == Cipher::Progressive) {
            (*plus, next) = (next, (next + second).min((next + second).wrapping_sub(count as u8)));
        }
        map_letters(keyed, times.into(), &mut plus[..period], text, out);
    }

    fn key_cost(&self, key: &[u8], count: usize) -> Eighths {
        let both = 2 * among(count);
        match self.cipher {
            Cipher::Progressive => both,
            _ if key == [count as u8 - 1; 2] => ATBASH,
            _ => both - BIT,
        }
    }

    fn keys(&self, languages: &Languages) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (number, family) in languages.scripts() {
            let count = family.alphabet.len();
            for &Form { times, step, .. } in self.forms(count) {
                rules.extend((0..count).flat_map(|b| self.rule(number, count, [times, b, step])));
            }
        }
        rules
    }

    fn stage(&self) -> Stage {
        Stage::Middling
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let all = clues.letters(SAMPLE, if self.cipher == Cipher::Atbash { 0 } else { 2 });
        let pairs = |letters: &Letters| {
            letters.list.iter().map(|letter| 1 + Eighths::from(letter.ends_word)).sum::<Eighths>()
        };
        // The pairs of different alphabets do not compare.
        for kindred in all.chunk_by(|a, b| a.family == b.family) {
            let (family, count) = (kindred[0].family, kindred[0].spelling.count);
            let mut best = Shortlist::new(clues, pairs(&kindred[0]) * DEAREST_PAIR);
            let rule = |&Form { times, step, .. }: &Form, lane: usize| {
                self.rule(family, count, [times, (count - lane) * times % count, step])
            };
            for own in kindred.iter().map(|letters| (letters, self.forms(count))) {
                dispatch!(clues.kernel, simd => offer(own, &mut best, rule), else offer(own, &mut best, rule));
            }
            rules.extend(best.rules());
        }
    }
}
