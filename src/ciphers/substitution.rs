//! A substitution: the key is the alphabet in another order.
//!
//! Simulated annealing on sequences of four letters finds nearly all of the key. Sequences say too
//! little of the rare letters, so keys that differ in those are proposed as rivals. The solver
//! prices the rivals by whole words, and its doubt among them lowers the answer's confidence.

use foldhash::HashMap;

use super::clues::{Clues, Letters, Stage};
use super::keys::{parse_letters, show_letters};
use super::kind::{CipherImpl, KeyContext};
use super::mapping::map_places;
use crate::base::{Alphabet, Buffer, Eighths, bits::choice_cost, bits::split_mix};
use crate::options::Cipher;
use crate::recipe::{Direction, LONGEST_KEY, Rule};
use crate::score::spelling::Rows;
use crate::tuning::long_keys::*;

/// The most letters that annealing reads.
const MOST_ANNEALED: usize = 800;
/// The most letters that are read. A long text may have none of its rare letters in its opening.
const MOST_READ: usize = 8000;

pub struct Substitution;

/// For each letter of the ciphertext, the letter of the plaintext. The number after the last letter
/// stands for a word's edge, and maps to itself.
type Decryption = [u8; 64];

/// A decryption with its cost. These sort by cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Solution {
    cost: Eighths,
    decryption: Decryption,
}

/// A letter of the ciphertext, after the three letters or word edges that come before it.
struct Sequence {
    letters: [u8; 4],
    ends_word: bool,
    /// How often the sequence occurs in the ciphertext.
    occurrences: Eighths,
    /// The set of `letters`, with one bit for each.
    letter_set: u64,
}

/// A ciphertext as its distinct sequences, so that a swap of two letters is rescored quickly.
struct Ciphertext<'a> {
    /// The costs of a letter after its context, and the costs of ending a word.
    rows: &'a [Rows; 2],
    alphabet_len: usize,
    sequences: Vec<Sequence>,
    /// For each letter, the indexes of the sequences that hold it.
    sequences_with: Vec<Vec<usize>>,
}

/// The inverse of the permutation `key`. The places past the end of `key` map to themselves.
fn inverse(key: &[u8]) -> Decryption {
    let mut inverse = std::array::from_fn(|place| place as u8);
    key.iter().zip(0..).for_each(|(&to, from)| inverse[usize::from(to)] = from);
    inverse
}

/// `decryption` with the plaintexts of two letters swapped.
#[inline]
fn swapped(mut decryption: Decryption, [a, b]: [usize; 2]) -> Decryption {
    decryption.swap(a, b);
    decryption
}

/// Each pair of different letters of an alphabet, once.
fn all_pairs(alphabet_len: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..alphabet_len).flat_map(|a| (0..a).map(move |b| [a, b]))
}

impl<'a> Ciphertext<'a> {
    fn new(Letters { spelling, list, is_joined, .. }: &Letters<'a>) -> Self {
        let alphabet_len = spelling.count;
        let word_edge = alphabet_len as u8;
        let mut sequences = Vec::new();
        let mut sequences_with = vec![Vec::new(); alphabet_len];
        let mut indexes = HashMap::default();
        for (at, letter) in list.iter().enumerate() {
            let ends_word = letter.ends_word;
            let letters = [3, 2, 1, 0].map(|distance| {
                if distance > letter.depth {
                    word_edge
                } else {
                    list[at - usize::from(distance)].place
                }
            });
            let index = *indexes.entry((letters, ends_word)).or_insert_with(|| {
                let index = sequences.len();
                let letter_set = letters.iter().fold(0, |set, letter| set | 1 << letter);
                for letter in (0..alphabet_len).filter(|letter| letter_set >> letter & 1 == 1) {
                    sequences_with[letter].push(index);
                }
                sequences.push(Sequence { letters, ends_word, occurrences: 0, letter_set });
                index
            });
            sequences[index].occurrences += 1;
        }
        Self { rows: spelling.sequences(*is_joined), alphabet_len, sequences, sequences_with }
    }

    /// What all occurrences of `sequence` cost under `decryption`.
    #[inline]
    fn cost(&self, sequence: &Sequence, decryption: &Decryption) -> Eighths {
        let [letter_rows, ending_rows] = self.rows;
        // The remainder changes no letter, but spares a bounds check.
        let [a, b, c, d] =
            sequence.letters.map(|letter| usize::from(decryption[usize::from(letter % 64)]));
        let base = self.alphabet_len + 2;
        let ending =
            Eighths::from(ending_rows.get(b * base + c, d)) * Eighths::from(sequence.ends_word);
        let letter = Eighths::from(letter_rows.get((a * base + b) * base + c, d));
        sequence.occurrences * (letter + ending)
    }

    /// The indexes of the sequences that hold either of two letters, each index once.
    fn touched(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = usize> {
        let lacks_a = move |&&index: &&usize| self.sequences[index].letter_set >> a & 1 == 0;
        self.sequences_with[a].iter().chain(self.sequences_with[b].iter().filter(lacks_a)).copied()
    }

    /// The cost of each sequence under `decryption`.
    fn costs(&self, decryption: &Decryption) -> Vec<Eighths> {
        self.sequences.iter().map(|sequence| self.cost(sequence, decryption)).collect()
    }

    /// How much more the text costs under `trial` than under the decryption that gave `costs`. The
    /// two decryptions must differ only in the letters of `pair`.
    fn extra_cost(&self, trial: &Decryption, costs: &[Eighths], pair: [usize; 2]) -> Eighths {
        self.touched(pair)
            .map(|index| self.cost(&self.sequences[index], trial) - costs[index])
            .sum()
    }

    /// `decryption` after swaps of two letters, until no swap makes the text cheaper.
    fn polish(&self, mut decryption: Decryption) -> Decryption {
        let mut costs = self.costs(&decryption);
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for pair in all_pairs(self.alphabet_len) {
                let trial = swapped(decryption, pair);
                if self.extra_cost(&trial, &costs, pair) < 0 {
                    decryption = trial;
                    costs = self.costs(&decryption);
                    has_improved = true;
                }
            }
        }
        decryption
    }

    /// The best solution that one run of annealing meets, starting from `decryption`. The text has
    /// `letter_count` letters.
    fn anneal(
        &self,
        mut decryption: Decryption,
        letter_count: usize,
        random: &mut impl FnMut() -> u64,
    ) -> Solution {
        let mut costs = self.costs(&decryption);
        let mut total = costs.iter().sum();
        let first_temperature =
            (letter_count as Eighths).min(HOTTEST_LETTERS) * HEAT_FOR_TEN_LETTERS / 10 + LEAST_HEAT;
        let mut best = Solution { cost: total, decryption };
        for step in 0..SWAPS {
            // The low half of one random number picks the letters, and the high half the luck.
            let drawn = random();
            let pair = [drawn as u16, (drawn >> 16) as u16]
                .map(|bits| (usize::from(bits) * self.alphabet_len) >> 16);
            let trial = swapped(decryption, pair);
            let extra_cost = self.extra_cost(&trial, &costs, pair);
            // The length of a run of zero bits, with a random fraction, is about exponentially
            // distributed. The luck is in quarters.
            let luck = 4 * (drawn >> 34).trailing_zeros().min(16) as Eighths
                + (drawn >> 32 & 3) as Eighths;
            // The temperature falls evenly to a quarter of where it started.
            let temperature = first_temperature * (2 * SWAPS - 3 * step / 2) / (2 * SWAPS);
            if extra_cost <= temperature * luck / 4 {
                self.touched(pair)
                    .for_each(|index| costs[index] = self.cost(&self.sequences[index], &trial));
                decryption = trial;
                total += extra_cost;
                if total < best.cost {
                    best = Solution { cost: total, decryption };
                }
            }
        }
        best
    }
}

/// How often each letter occurs.
fn letter_counts(letters: &Letters) -> [usize; 64] {
    let mut counts = [0; 64];
    letters.list.iter().for_each(|letter| counts[usize::from(letter.place)] += 1);
    counts
}

/// Whether `letters`, which have these `counts`, are many, varied and as uneven in frequency as the
/// letters of a language. A substitution changes none of that.
fn may_be_language(letters: &Letters, counts: &[usize; 64]) -> bool {
    let len = letters.list.len();
    let alphabet_len = letters.spelling.count;
    let coincidences: usize = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
    let distinct = counts.iter().filter(|&&count| count > 0).count();
    let is_uneven = 100 * coincidences * alphabet_len >= LEAST_COINCIDENCE * len * (len - 1);
    len >= FEWEST_SUBSTITUTED && is_uneven && 2 * distinct > alphabet_len
}

/// The decryption that pairs the letters of the text with those of the language, in the order of
/// their frequencies.
fn by_frequency(Letters { spelling, list, .. }: &Letters, counts: &[usize; 64]) -> Decryption {
    let mut in_text = Vec::from_iter(0..spelling.count);
    in_text.sort_by_key(|&letter| list.len() - counts[letter]);
    let mut in_language = Vec::from_iter(0..spelling.count);
    in_language.sort_by_key(|&letter| spelling.singles.get(0, letter));
    let mut decryption = inverse(&[]);
    for (hidden, plain) in in_text.into_iter().zip(in_language) {
        decryption[hidden] = plain as u8;
    }
    decryption
}

/// The runs of annealing on one text, in one language.
struct Runs<'a> {
    letters: Letters<'a>,
    /// The opening of `letters` that is annealed.
    text: Ciphertext<'a>,
    start: Decryption,
    /// The state of the random numbers. It comes from the text, so that a message always gets the same
    /// answer.
    seed: u64,
    /// The result of each run, with the cheapest first. There is always one.
    found: Vec<Solution>,
}

impl<'a> Runs<'a> {
    /// Makes the first run on `letters`, which have these `counts`.
    fn begin(letters: Letters<'a>, counts: &[usize; 64]) -> Self {
        let list: Vec<_> = letters.list.iter().take(MOST_ANNEALED).copied().collect();
        let seed = list.iter().fold(0, |seed, letter| split_mix(seed, letter.place.into()));
        let text = Ciphertext::new(&Letters { list, ..letters });
        let start = by_frequency(&letters, counts);
        let mut runs = Self { letters, text, start, seed, found: Vec::new() };
        runs.run();
        runs
    }

    fn run(&mut self) {
        let mut random = || {
            self.seed = self.seed.wrapping_add(1);
            split_mix(0, self.seed)
        };
        let letter_count = self.letters.list.len().min(MOST_ANNEALED);
        self.found.push(self.text.anneal(self.start, letter_count, &mut random));
        self.found.sort_unstable();
    }

    /// Makes more runs until two agree, which they seldom do on a wrong key. Then adds the best keys
    /// to `rules`.
    fn finish(mut self, rules: &mut Vec<Rule>) {
        let agree = |found: &[Solution]| {
            found.get(1).is_some_and(|second| second.cost - found[0].cost < SAME_KEY)
        };
        while self.found.len() < STARTS && !agree(&self.found) {
            self.run();
        }
        let Self { letters, found, .. } = &self;
        if letters.list.len() > MOST_ANNEALED {
            rules.push(rule(letters, &Ciphertext::new(letters).polish(found[0].decryption)));
        } else {
            rules.extend(found.iter().take(4).map(|best| rule(letters, &best.decryption)));
        }
    }
}

/// The rule that `decryption` undoes.
fn rule(letters: &Letters, decryption: &Decryption) -> Rule {
    let alphabet_len = letters.spelling.count;
    let key = inverse(&decryption[..alphabet_len]);
    Rule::new(Cipher::Substitution, letters.family, &key[..alphabet_len])
}

/// The letters of the ciphertext for each language whose alphabet fits in a key.
fn letters<'a>(clues: &'a Clues) -> impl Iterator<Item = Letters<'a>> {
    clues.letters(MOST_READ, 12).into_iter().filter(|letters| letters.spelling.count <= LONGEST_KEY)
}

impl CipherImpl for Substitution {
    /// Reads a keyword. The key is the keyword's letters, each once, and then the rest of the
    /// alphabet.
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        if alphabet.len() > LONGEST_KEY {
            return Err(format!("for an alphabet of up to {LONGEST_KEY} letters"));
        }
        let keyword = parse_letters(alphabet, &key.replace(' ', ""))?;
        let mut order = Vec::new();
        for place in keyword.into_iter().chain(0..alphabet.len() as u8) {
            if !order.contains(&place) {
                order.push(place);
            }
        }
        Ok(order)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(
        &self,
        KeyContext { rule, alphabet, direction, .. }: KeyContext,
        text: &[u8],
        out: &mut Buffer,
    ) {
        let key =
            if direction == Direction::Encrypt { rule.numbers() } else { &inverse(rule.numbers()) };
        map_places(alphabet, text, out, |place| key[place.unwrap_or(0)].into());
    }

    /// The rarest six letters are seldom in a text, so their places in the key cost nothing.
    fn key_cost(&self, _: &[u8], alphabet_len: usize) -> Eighths {
        (7..=alphabet_len).map(choice_cost).sum()
    }

    fn stage(&self) -> Stage {
        Stage::Alphabet
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let char_count = clues.sample.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let is_mostly_letters = 2 * clues.shape.letters as usize > char_count;
        let mut all = Vec::new();
        for letters in letters(clues).filter(|_| is_mostly_letters || clues.is_known) {
            let counts = letter_counts(&letters);
            if clues.is_known || may_be_language(&letters, &counts) {
                all.push(Runs::begin(letters, &counts));
            }
        }
        if let [_, others @ ..] = &mut all[..] {
            // Alphabets differ in how many letters of the text they read.
            others.sort_by_key(|runs| {
                i64::from(runs.found[0].cost) * 256
                    / runs.letters.list.len().clamp(1, MOST_ANNEALED) as i64
            });
        }
        all.into_iter().take(1 + FURTHER_LANGUAGES).for_each(|runs| runs.finish(rules));
    }

    /// The rivals are the keys that swap two letters of `best`, and cost little more in the
    /// language that suits `best`.
    fn rivals(&self, clues: &Clues, best: &Rule, rules: &mut Vec<Rule>) {
        let decryption = inverse(best.numbers());
        let in_best_language = letters(clues)
            .filter(|letters| letters.family == best.family)
            .map(|letters| (Ciphertext::new(&letters), letters))
            .min_by_key(|(text, _)| text.costs(&decryption).iter().sum::<Eighths>());
        let Some((text, letters)) = in_best_language else { return };
        let costs = text.costs(&decryption);
        let pairs = all_pairs(text.alphabet_len);
        for pair in pairs.filter(|&pair| text.touched(pair).next().is_some()) {
            let trial = swapped(decryption, pair);
            if text.extra_cost(&trial, &costs, pair) < NEAR_RIVAL {
                rules.push(rule(&letters, &trial));
            }
        }
    }
}
