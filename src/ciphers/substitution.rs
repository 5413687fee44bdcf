//! A substitution: the key is the alphabet in another order.
//!
//! Annealing on sequences of four letters finds nearly all of it. The rare letters are left to the
//! judge, which knows whole words, and whose doubt among them is the answer's.

use foldhash::HashMap;

use super::kind::{Clues, Keyed, Kind, Letters, Stage, map_places, parse_letters, show_letters};
use crate::base::{Alphabet, Buffer, Eighths, bits::among, bits::split_mix};
use crate::options::Cipher;
use crate::recipe::{Direction, LONGEST_KEY, Rule};
use crate::score::spelling::Rows;
use crate::tuning::long_keys::*;

/// The most letters that are read.
const MOST_READ: usize = 800;

pub struct Substitution;

/// For each letter of the ciphertext, the plaintext's; and the edge of a word for itself.
type Plain = [u8; 64];

/// A letter of the ciphertext after three others or a word's edge.
struct Sequence {
    letters: [u8; 4],
    ends_word: bool,
    times: Eighths,
    /// A bit for each of its letters.
    holds: u64,
}

struct Text<'a> {
    rows: &'a [Rows; 2],
    count: usize,
    sequences: Vec<Sequence>,
    /// For each letter: the sequences that hold it.
    places: Vec<Vec<usize>>,
}

fn inverse(key: &[u8]) -> Plain {
    let mut inverse = std::array::from_fn(|place| place as u8);
    key.iter().zip(0..).for_each(|(&to, from)| inverse[usize::from(to)] = from);
    inverse
}

impl<'a> Text<'a> {
    fn new(Letters { spelling, list, is_joined, .. }: &Letters<'a>) -> Self {
        let (count, mut sequences, mut known) = (spelling.count, Vec::new(), HashMap::default());
        let mut places = vec![Vec::new(); count];
        for (at, letter) in list.iter().enumerate() {
            let letters = [3, 2, 1, 0].map(|far| {
                if far > letter.depth { count as u8 } else { list[at - usize::from(far)].place }
            });
            let number = *known.entry((letters, letter.ends_word)).or_insert_with(|| {
                let holds = letters.iter().fold(0, |holds, letter| holds | 1 << letter);
                (0..count)
                    .filter(|letter| holds >> letter & 1 == 1)
                    .for_each(|letter| places[letter].push(sequences.len()));
                sequences.push(Sequence { letters, ends_word: letter.ends_word, times: 0, holds });
                sequences.len() - 1
            });
            sequences[number].times += 1;
        }
        Self { rows: spelling.sequences(*is_joined), count, sequences, places }
    }

    #[inline]
    fn cost(&self, sequence: &Sequence, plain: &Plain) -> Eighths {
        let ([a, b, c, d], base) =
            (sequence.letters.map(|own| usize::from(plain[usize::from(own % 64)])), self.count + 2);
        let ending =
            Eighths::from(self.rows[1].get(b * base + c, d)) * Eighths::from(sequence.ends_word);
        sequence.times * (Eighths::from(self.rows[0].get((a * base + b) * base + c, d)) + ending)
    }

    /// The sequences that hold either letter.
    fn touched(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = usize> {
        let others = self.places[b]
            .iter()
            .filter(move |&&number| self.sequences[number].holds >> a & 1 == 0);
        self.places[a].iter().chain(others).copied()
    }

    fn costs(&self, plain: &Plain) -> Vec<Eighths> {
        self.sequences.iter().map(|sequence| self.cost(sequence, plain)).collect()
    }

    /// What it adds to `costs` if two letters swap their plaintexts, and the key that has them so.
    fn swapped(&self, mut plain: Plain, costs: &[Eighths], pair: [usize; 2]) -> (Eighths, Plain) {
        plain.swap(pair[0], pair[1]);
        (
            self.touched(pair)
                .map(|number| self.cost(&self.sequences[number], &plain) - costs[number])
                .sum(),
            plain,
        )
    }

    /// The best key that one cooling from `plain` passes, after its cost.
    fn anneal(
        &self,
        mut plain: Plain,
        len: usize,
        random: &mut impl FnMut() -> u64,
    ) -> (Eighths, Plain) {
        let mut costs = self.costs(&plain);
        let (mut total, heat) = (
            costs.iter().sum(),
            (len as Eighths).min(HOTTEST_LETTERS) * HEAT_FOR_TEN_LETTERS / 10 + LEAST_HEAT,
        );
        let mut best = (total, plain);
        for step in 0..SWAPS {
            let drawn = random();
            let pair = [drawn as u16, (drawn >> 16) as u16]
                .map(|bits| (usize::from(bits) * self.count) >> 16);
            let (more, swapped) = self.swapped(plain, &costs, pair);
            // A number of zero bits in a row, and a little more, is about exponential.
            let luck = 4 * (drawn >> 34).trailing_zeros().min(16) as Eighths
                + (drawn >> 32 & 3) as Eighths;
            if more <= heat * (2 * SWAPS - 3 * step / 2) / (2 * SWAPS) * luck / 4 {
                self.touched(pair).for_each(|number| {
                    costs[number] = self.cost(&self.sequences[number], &swapped)
                });
                (plain, total) = (swapped, total + more);
                best = if total < best.0 { (total, plain) } else { best };
            }
        }
        best
    }
}

/// The key that gives the commonest letters of the text to the language's, unless the text has none
/// that are as common as a language's are.
fn by_frequency(Letters { spelling, list, .. }: &Letters, is_known: bool) -> Option<Plain> {
    let (mut counts, mut plain) = ([0; 64], inverse(&[]));
    list.iter().for_each(|letter| counts[usize::from(letter.place)] += 1);
    let [mut seen, mut usual] = [0; 2].map(|_| Vec::from_iter(0..spelling.count));
    seen.sort_by_key(|&letter| list.len() - counts[letter]);
    usual.sort_by_key(|&letter| spelling.singles.get(0, letter));
    seen.iter().zip(usual).for_each(|(&letter, usual)| plain[letter] = usual as u8);
    let equal: usize = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
    let kinds = counts.iter().filter(|&&count| count > 0).count();
    let is_lumpy =
        100 * equal * spelling.count >= LEAST_COINCIDENCE * list.len() * (list.len() - 1);
    (is_known || (list.len() >= FEWEST_SUBSTITUTED && is_lumpy && 2 * kinds > spelling.count))
        .then_some(plain)
}

fn rule(letters: &Letters, plain: &Plain) -> Rule {
    let count = letters.spelling.count;
    Rule::new(Cipher::Substitution, letters.family, &inverse(&plain[..count])[..count])
}

fn letters<'a>(clues: &'a Clues) -> impl Iterator<Item = Letters<'a>> {
    clues.letters(MOST_READ, 12).into_iter().filter(|letters| letters.spelling.count <= LONGEST_KEY)
}

impl Kind for Substitution {
    /// A keyword's letters, each once, and then the rest of the alphabet.
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        if alphabet.len() > LONGEST_KEY {
            return Err(format!("for an alphabet of up to {LONGEST_KEY} letters"));
        }
        let mut order = Vec::new();
        for place in parse_letters(alphabet, &key.replace(' ', ""))?
            .into_iter()
            .chain(0..alphabet.len() as u8)
        {
            order.extend((!order.contains(&place)).then_some(place));
        }
        Ok(order)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(&self, Keyed { rule, alphabet, direction, .. }: Keyed, text: &[u8], out: &mut Buffer) {
        let key =
            if direction == Direction::Encrypt { rule.numbers() } else { &inverse(rule.numbers()) };
        map_places(alphabet, text, out, |place| key[place.unwrap_or(0)].into());
    }

    /// The last few letters are seldom in a text.
    fn key_cost(&self, _: &[u8], count: usize) -> Eighths {
        (7..=count).map(among).sum()
    }

    fn stage(&self) -> Stage {
        Stage::Alphabet
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let is_wordy = 2 * clues.shape.letters as usize
            > clues.sample.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        for letters in letters(clues).filter(|_| is_wordy || clues.is_known) {
            let Some(first) = by_frequency(&letters, clues.is_known) else { continue };
            let (text, len) = (Text::new(&letters), letters.list.len());
            let mut seed =
                letters.list.iter().fold(0, |seed, letter| split_mix(seed, letter.place.into()));
            let mut random = || {
                seed = seed.wrapping_add(1);
                split_mix(0, seed)
            };
            let mut found = Vec::new();
            for _ in 0..STARTS {
                found.push(text.anneal(first, len, &mut random));
                found.sort_unstable();
                // Two starts seldom agree on a wrong key.
                if found.get(1).is_some_and(|second| second.0 - found[0].0 < SAME_KEY) {
                    break;
                }
            }
            rules.extend(found.iter().take(4).map(|entry| rule(&letters, &entry.1)));
        }
    }

    fn rivals(&self, clues: &Clues, best: &Rule, rules: &mut Vec<Rule>) {
        let plain = inverse(best.numbers());
        let texts = letters(clues)
            .filter(|letters| letters.family == best.family)
            .map(|own| (Text::new(&own), own));
        let Some((text, letters)) =
            texts.min_by_key(|(text, _)| text.costs(&plain).iter().sum::<Eighths>())
        else {
            return;
        };
        let (costs, pairs) =
            (text.costs(&plain), (0..text.count).flat_map(|a| (0..a).map(move |b| [a, b])));
        let changing = pairs.filter(|&pair| text.touched(pair).next().is_some());
        let near = changing
            .map(|pair| text.swapped(plain, &costs, pair))
            .filter(|entry| entry.0 < NEAR_RIVAL);
        rules.extend(near.map(|entry| rule(&letters, &entry.1)));
    }
}
