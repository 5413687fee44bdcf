//! The affine and the progressive cipher. Each becomes a shift once its multiplier or its step is
//! taken off, and letter pairs score all shifts at once.

use fearless_simd::Simd;

use super::kind::{
    Clues, Context, Keyed, Kind, Letters, Stage, inverse, keep_best, map_letters, number,
};
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::among};
use crate::cipher::Rule;
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::score::spelling::{MOST_LETTERS, add_up};
use crate::tuning::priors::ATBASH;
use crate::tuning::proposals::*;

/// The letters that are scored.
const SAMPLE: usize = 48;

/// Affine, Atbash or progressive.
pub struct Linear(pub Cipher);

/// The cost of `letters` once each has been replaced by its `places`, and moved on by each lane.
#[inline(always)]
fn totals(letters: &Letters, places: &[u8; SAMPLE]) -> [u16; MOST_LETTERS] {
    let (pairs, count, mut totals) =
        (&letters.spelling.pairs, letters.spelling.count, [0; MOST_LETTERS]);
    let (mut rows, mut len, mut before) = ([(0, 0); 2 * SAMPLE], 0, 0);
    for (letter, &place) in letters.list.iter().zip(places) {
        let step = place.wrapping_sub(std::mem::replace(&mut before, place));
        let step = step.min(step.wrapping_add(count as u8));
        rows[len] = (if letter.depth == 0 { count as u8 } else { step }, place);
        rows[len + 1] = (count as u8 + 1, place);
        len += 1 + usize::from(letter.ends_word);
    }
    for (totals, first) in totals.as_chunks_mut().0.iter_mut().zip((0..count).step_by(32)) {
        let lanes = |&(row, place): &(u8, u8)| pairs.lanes(row.into(), usize::from(place) + first);
        *totals = add_up(rows[..len].iter().map(lanes));
    }
    totals
}

impl Linear {
    /// Each multiplier with its inverse, or each step.
    fn forms(&self, count: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let first = if self.0 == Cipher::Atbash { count - 1 } else { 1 };
        (first..count).filter_map(move |number| match self.0 {
            Cipher::Progressive => Some((1, 1, number)),
            _ => Some((number, inverse(number, count).filter(|_| number > 1)?, 0)),
        })
    }

    /// The rule that multiplies by `times`, adds `plus`, and adds `step` more for each letter. Atbash
    /// is the affine key that it is.
    fn rule(&self, family: u8, count: usize, [times, plus, step]: [usize; 3]) -> Option<Rule> {
        match self.0 {
            Cipher::Progressive => Some(Rule::new(self.0, family, &[plus as u8, step as u8])),
            Cipher::Atbash if plus + 1 != count => None,
            _ => Some(Rule::new(Cipher::Affine, family, &[times as u8, plus as u8])),
        }
    }
}

impl Kind for Linear {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let (count, is_affine) = (alphabet.len(), self.0 != Cipher::Progressive);
        let pair =
            key.split_once([',', ';', ' ']).and_then(|(a, b)| Some([number(a)?, number(b)?]));
        let pair = pair.or((is_affine && key.eq_ignore_ascii_case("atbash")).then_some([-1; 2]));
        match pair.map(|pair| pair.map(|number| alphabet.reduce(number))) {
            None => Err(format!("two numbers, such as {}", if is_affine { "5,8" } else { "3,1" })),
            Some(pair) if self.0 == Cipher::Atbash && pair != [count as u8 - 1; 2] => {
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
        let (times, period) = if self.0 == Cipher::Progressive { (1, count) } else { (first, 1) };
        let mut next = first;
        for plus in plus.iter_mut().take(period).filter(|_| self.0 == Cipher::Progressive) {
            (*plus, next) = (next, (next + second).min((next + second).wrapping_sub(count as u8)));
        }
        map_letters(keyed, times.into(), &mut plus[..period], text, out);
    }

    fn key_cost(&self, key: &[u8], count: usize) -> Eighths {
        let both = 2 * among(count);
        match self.0 {
            Cipher::Progressive => both,
            _ if key == [count as u8 - 1; 2] => ATBASH,
            _ => both - BIT,
        }
    }

    fn keys(&self, context: &Context) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (number, family) in context.languages.scripts() {
            let count = family.alphabet.len();
            for (times, _, step) in self.forms(count) {
                rules.extend((0..count).flat_map(|b| self.rule(number, count, [times, b, step])));
            }
        }
        rules
    }

    fn stage(&self) -> Stage {
        Stage::Middling
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let mut keys = Vec::new();
        for letters in clues.letters(SAMPLE, if self.0 == Cipher::Atbash { 0 } else { 2 }) {
            let (count, list) = (letters.spelling.count, &letters.list);
            let pairs = list.len() + list.iter().filter(|letter| letter.ends_word).count();
            let mut most =
                if clues.is_known { Eighths::MAX } else { pairs as Eighths * DEAREST_PAIR };
            for (times, back, step) in self.forms(count) {
                let (mut places, mut products, mut moved) = ([0; SAMPLE], [0; MOST_LETTERS], 0);
                let reduced = |sum: usize| sum.min(sum.wrapping_sub(count));
                (1..count).for_each(|place| products[place] = reduced(products[place - 1] + back));
                for (letter, place) in list.iter().zip(&mut places) {
                    moved = if letter.index == 0 { 0 } else { reduced(moved + count - step) };
                    *place =
                        reduced(products[usize::from(letter.place) % MOST_LETTERS] + moved) as u8;
                }
                let totals = dispatch!(clues.context.kernel, simd => totals(&letters, &places), else totals(&letters, &places));
                for (&total, lane) in totals[..count].iter().zip(0..) {
                    let key = || [times, (count - lane) * times % count, step];
                    if Eighths::from(total) < most
                        && let Some(rule) = self.rule(letters.family, count, key())
                    {
                        most = most.min(Eighths::from(total) + CLOSE_KEY);
                        keys.push((total.into(), rule));
                    }
                }
            }
        }
        keep_best(keys, clues, rules);
    }
}
