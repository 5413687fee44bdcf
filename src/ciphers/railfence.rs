//! The rail fence: the characters are written in a zigzag, and read off rail by rail.

use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::kind::{Clues, Keyed, Kind, Shortlist, Stage, number};
use crate::base::{Alphabet, BIT, Buffer, Eighths, text};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::score::bytes;
use crate::tuning::long_keys::*;

/// A longer text is not searched.
const LONGEST: usize = 64 << 10;
/// The characters of each plaintext that are scored.
const SAMPLE: usize = 128;

/// It keeps the costs of pairs of bytes.
#[derive(Default)]
pub struct Railfence(OnceLock<Vec<[u8; 256]>>);

/// The characters of `text`, but for its last line ends, which stay where they are.
fn units(text: &[u8]) -> Vec<&[u8]> {
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    let mut units = Vec::with_capacity(end);
    units.extend(text::char_ranges(&text[..end]).map(|(_, range)| &text[range]));
    units
}

/// For each of `len` places of the plaintext: its place in the ciphertext.
fn places(rails: usize, len: usize) -> impl Iterator<Item = usize> {
    let cycle = 2 * rails - 2;
    let rail_at = move |at: usize| at.min(cycle - at);
    let mut starts: SmallVec<[usize; MOST_RAILS + 1]> = smallvec![0; rails + 1];
    let (whole, rest) = (len / cycle, len % cycle);
    (0..cycle).for_each(|at| starts[rail_at(at) + 1] += whole + usize::from(at < rest));
    (1..rails).for_each(|rail| starts[rail] += starts[rail - 1]);
    (0..cycle).cycle().take(len).map(move |at| {
        starts[rail_at(at)] += 1;
        starts[rail_at(at)] - 1
    })
}

/// What the `units` at these `places` cost by `pairs`, as far as `most`.
fn cost(
    pairs: &[[u8; 256]],
    units: &[&[u8]],
    places: impl Iterator<Item = usize>,
    most: Eighths,
) -> Eighths {
    let (mut before, mut sum) = (b' ', 0);
    for place in places.take(SAMPLE) {
        for &byte in units[place] {
            sum += Eighths::from(pairs[usize::from(before)][usize::from(byte)]);
            before = byte;
        }
        if sum >= most {
            break;
        }
    }
    sum
}

impl Kind for Railfence {
    fn parse(&self, _: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let rails = number(key).filter(|rails| (2..256).contains(rails));
        Ok(vec![rails.ok_or("a number of rails, from 2 to 255")? as u8])
    }

    fn apply(&self, keyed: Keyed, text: &[u8], out: &mut Buffer) {
        let (units, start) = (units(text), out.len());
        let mut moved = units.clone();
        for (plain, hidden) in places(keyed.rule.numbers()[0].into(), units.len()).enumerate() {
            let (to, from) = if keyed.direction == Direction::Encrypt {
                (hidden, plain)
            } else {
                (plain, hidden)
            };
            moved[to] = units[from];
        }
        moved.iter().for_each(|unit| out.push(unit));
        out.push(&text[out.len() - start..]);
    }

    fn key_cost(&self, key: &[u8], _: usize) -> Eighths {
        2 * BIT * key[0].ilog2() as Eighths + BIT
    }

    fn stage(&self) -> Stage {
        Stage::Middling
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let longest =
            clues.parts.iter().filter(|part| part.len() <= LONGEST).max_by_key(|part| part.len());
        let is_worth = clues.is_known || clues.shape.letters >= FEWEST_TRANSPOSED;
        let Some(units) = longest.filter(|_| is_worth).map(|text| units(text)) else { return };
        let pairs = self.0.get_or_init(|| bytes::pairs(clues.languages));
        let (len, rule) =
            (units.len(), |rails: usize| Rule::new(Cipher::Railfence, 0, &[rails as u8]));
        let all = 2..=(len / 2).clamp(2, MOST_RAILS);
        // Pairs of bytes know little of the letters beyond ASCII.
        if units.iter().filter(|unit| unit.len() > 1).count() > len / 2 {
            return rules.extend(all.map(rule));
        }
        let usual = len.min(SAMPLE) as Eighths * DEAREST_TRANSPOSED;
        let mut best = Shortlist::new(clues, cost(pairs, &units, 0..len, usual).min(usual));
        for rails in all {
            best.offer(cost(pairs, &units, places(rails, len), best.limit), || Some(rule(rails)));
        }
        rules.extend(best.rules());
    }
}
