//! What a kind of cipher does, and what it is given for that.

use std::panic::{RefUnwindSafe, UnwindSafe};

use smallvec::SmallVec;

use crate::base::{Alphabet, Buffer, Eighths, terminal, text};
use crate::kernel::Kernel;
use crate::model::reading::is_in_groups;
use crate::model::shape::Shape;
use crate::options::Cipher;
use crate::recipe::{Direction, LONGEST_KEY, Rule};
use crate::score::Languages;
use crate::score::spelling::{CipherLetter, Spelling, read_letters};
use crate::tuning::proposals::*;

/// One message, or those that share a key. The key starts again in each.
pub type Parts = Vec<Vec<u8>>;

/// A key at work.
#[derive(Clone, Copy)]
pub struct Keyed<'a> {
    pub languages: &'a Languages,
    pub rule: &'a Rule,
    /// The rule's own, if it is one of letters.
    pub alphabet: &'a Alphabet,
    pub direction: Direction,
}

/// When a search asks for keys. It stops once it has a fluent plaintext, so the cheap come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Keys of one number.
    Short,
    Middling,
    Long,
    /// A whole alphabet.
    Alphabet,
    /// The long keys again, if they found anything, at many times the cost.
    Longer,
}

/// A ciphertext, and how good a key must be to be worth proposing.
pub struct Clues<'a> {
    pub languages: &'a Languages,
    pub kernel: Kernel,
    pub parts: &'a Parts,
    /// That of `sample`.
    pub shape: Shape,
    /// The first bytes of the parts, and the last of a lone one, with long runs of one byte cut.
    pub sample: &'a [u8],
    /// What the plaintext of that may cost, before the price of its key.
    pub budget: Eighths,
    pub stage: Stage,
    /// Whether the cipher is known, so that some key is wanted however badly it reads.
    pub is_known: bool,
}

pub trait Kind: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The numbers of a `key` as people write it, or else what such a key is.
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String>;

    /// The key as [`parse`](Self::parse) reads it.
    fn show(&self, _: &Alphabet, key: &[u8]) -> String {
        key.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
    }

    /// Appends `text` under a key.
    fn apply(&self, keyed: Keyed, text: &[u8], out: &mut Buffer);

    /// What it costs to name `key` among this cipher's, over an alphabet of `count` letters.
    fn key_cost(&self, key: &[u8], count: usize) -> Eighths;

    /// All its keys, if they are few enough to be tried in turn.
    fn keys(&self, _: &Languages) -> Vec<Rule> {
        Vec::new()
    }

    fn stage(&self) -> Stage;

    /// Adds the keys that are worth the judge's time to `rules`.
    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>);

    /// Adds the keys that differ a little from `best`, and that only whole words can tell from it.
    fn rivals(&self, _: &Clues, _best: &Rule, _: &mut Vec<Rule>) {}

    /// The keys that are too many to try in turn, and under which `text` holds `crib`.
    fn keys_for_crib(&self, _: &Languages, _text: &[u8], _crib: &str) -> Vec<CribKey> {
        Vec::new()
    }

    /// How far `text` moves a key on that runs from message to message.
    fn steps(&self, _: &Alphabet, _text: &[u8]) -> u64 {
        0
    }
}

/// A key that a crib gives.
pub struct CribKey {
    pub rule: Rule,
    /// Whether the crib opens the text, and more than the key itself speaks for that.
    pub is_backed: bool,
}

/// The shortest part of `key` that it repeats whole.
pub fn shortest(key: &[u8]) -> &[u8] {
    let repeats = |&len: &usize| key.chunks(len).all(|part| *part == key[..len]);
    &key[..(1..key.len()).find(repeats).unwrap_or(key.len())]
}

/// The shortest key that gives the numbers `stream` from its number `first` on.
pub fn repeating(stream: &[u8], first: usize) -> Option<Vec<u8>> {
    let period = (1..=stream.len().min(LONGEST_KEY))
        .find(|&period| stream[period..] == stream[..stream.len() - period])?;
    let mut key = stream[..period].to_vec();
    key.rotate_right(first % period);
    Some(key)
}

/// Appends `text` with each letter at the place that `turn` makes of its own. That is called for
/// the other characters too, with `None`.
pub fn map_places(
    alphabet: &Alphabet,
    text: &[u8],
    out: &mut Buffer,
    mut turn: impl FnMut(Option<usize>) -> usize,
) {
    terminal::outside_sequences(text, out, |part, out| {
        for (c, bytes) in text::char_ranges(part) {
            // A stray byte is read as Latin-1, but is no letter to be shifted.
            let place = alphabet
                .place(c)
                .filter(|_| bytes.len() == c.len_utf8())
                .map(|own| usize::from(own.index));
            match (place, turn(place)) {
                (Some(from), to) => out.push_char(alphabet.turn(
                    c,
                    (to + alphabet.len() - from) % alphabet.len(),
                    false,
                )),
                (None, _) => out.push(&part[bytes]),
            }
        }
    });
}

/// A key of letters, as people write it.
pub fn parse_letters(alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
    let places: Option<Vec<_>> = key.chars().map(|c| Some(alphabet.place(c)?.index)).collect();
    let places = places.filter(|places| (1..=LONGEST_KEY).contains(&places.len()));
    places.ok_or(format!("1 to {LONGEST_KEY} letters of the alphabet '{alphabet}'"))
}

pub fn show_letters(alphabet: &Alphabet, key: &[u8]) -> String {
    key.iter().map(|&place| alphabet.turn(alphabet.symbols()[0], place.into(), true)).collect()
}

/// A whole number, in decimal or after `0x`.
pub fn number(word: &str) -> Option<i64> {
    let word = word.trim().to_ascii_lowercase();
    word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16)).ok()
}

/// The cheapest few of the keys that are offered with rough costs, in order.
pub struct Shortlist {
    keys: SmallVec<[(Eighths, Rule); 2 * MOST_KEYS]>,
    most: usize,
    /// No key is taken that costs this much.
    pub limit: Eighths,
}

impl Shortlist {
    pub fn new(clues: &Clues, limit: Eighths) -> Self {
        let most = if clues.sample.len() < SHORT_TEXT { 2 * MOST_KEYS } else { MOST_KEYS };
        Self {
            keys: SmallVec::new(),
            most,
            limit: if clues.is_known { Eighths::MAX } else { limit },
        }
    }

    #[inline]
    pub fn offer(&mut self, cost: Eighths, rule: impl FnOnce() -> Option<Rule>) {
        if cost < self.limit
            && let Some(rule) = rule()
        {
            self.keys.truncate(self.most - 1);
            self.keys.insert(self.keys.partition_point(|key| key.0 <= cost), (cost, rule));
            let last = self.keys.get(self.most - 1).map_or(self.limit, |last| last.0);
            self.limit = last.min(cost + CLOSE_KEY);
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.keys.iter().take_while(|key| key.0 < self.keys[0].0 + CLOSE_KEY).map(|key| key.1)
    }
}

/// Appends `text` with each letter's place `x` made `times * x + plus[i]`, where `i` counts the
/// letters and starts again after the last of `plus`. To decrypt, it does the inverse.
pub fn map_letters(keyed: Keyed, mut times: usize, plus: &mut [u8], text: &[u8], out: &mut Buffer) {
    let (alphabet, count, mut column) = (keyed.alphabet, keyed.alphabet.len(), 0);
    if keyed.direction == Direction::Decrypt {
        times = inverse(times, count).unwrap_or(1);
        plus.iter_mut().for_each(|b| *b = ((count - usize::from(*b)) * times % count) as u8);
    }
    let moves_always = keyed.rule.cipher == Cipher::VigenereChars;
    if !alphabet.is_latin() || moves_always {
        return map_places(alphabet, text, out, |place| {
            let turned = (times * place.unwrap_or(0) + usize::from(plus[column])) % count;
            column = (column + usize::from(place.is_some() || moves_always)) % plus.len();
            turned
        });
    }
    terminal::outside_sequences(text, out, |part, out| {
        for (&byte, to) in part.iter().zip(out.room(part.len())) {
            let place = usize::from((byte | 0x20).wrapping_sub(b'a'));
            let turned = ((times * place + usize::from(plus[column])) % 26) as u8;
            column += usize::from(place < 26);
            column = if column == plus.len() { 0 } else { column };
            *to = if place < 26 { byte & 0xE0 | (turned + 1) } else { byte };
        }
        out.advance(part.len());
    });
}

/// The number that undoes multiplying by `times`, which is under `count`, among that many letters.
pub fn inverse(times: usize, count: usize) -> Option<usize> {
    let next = |product: &usize| Some((product + times).min((product + times).wrapping_sub(count)));
    std::iter::successors(Some(0), next).take(count).position(|product| product == 1)
}

/// The letters of a ciphertext over one alphabet, for one language.
#[derive(Clone)]
pub struct Letters<'a> {
    pub family: u8,
    pub spelling: &'a Spelling,
    pub list: Vec<CipherLetter>,
    /// Whether its gaps mean nothing.
    pub is_joined: bool,
}

impl Clues<'_> {
    /// Whether a plaintext could be within the budget, if a cheap model gives it this `rough` cost,
    /// and the judge's price is at least so many `eighths` of that.
    pub fn allows(&self, rough: Eighths, eighths: Eighths) -> bool {
        self.is_known || rough * eighths / 8 < self.budget
    }

    /// Up to `most` letters for each language, unless no cipher of letters could be within the
    /// budget once it has paid for a key of so many `numbers`.
    pub fn letters(&self, most: usize, numbers: Eighths) -> Vec<Letters<'_>> {
        let least = self.shape.cost + self.shape.least_for_words() + numbers * LEAST_FOR_A_NUMBER;
        let (mut all, scripts) = (Vec::new(), self.languages.scripts());
        let openings = || self.parts.iter().map(|part| &part[..part.len().min(8 * most)]);
        let has_gaps = |text: &[u8]| {
            text.trim_ascii().iter().any(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
        };
        let fewest = if self.is_known { 1 } else { FEWEST_LETTERS };
        let len = openings().map(<[u8]>::len).sum::<usize>();
        for (number, family) in scripts.filter(|_| len >= fewest && self.allows(least, 8)) {
            let (mut list, is_joined) = (
                Vec::with_capacity(len.min(most)),
                openings().all(|text| is_in_groups(text) || !has_gaps(text)),
            );
            for text in openings() {
                read_letters(&family.alphabet, text, (most - list.len(), is_joined), &mut list);
            }
            if list.len() >= fewest {
                let own =
                    |spelling| Letters { family: number, spelling, list: list.clone(), is_joined };
                all.extend(family.spellings().iter().map(own));
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortlist_keeps_what_sorting_all_keys_would() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let (most, limit) = (random.usize(1..=2 * MOST_KEYS), random.i32(0..4 * CLOSE_KEY));
            let key = |number| (random.i32(0..3 * CLOSE_KEY), Rule::new(Cipher::Xor, 0, &[number]));
            let mut keys: Vec<_> = (1..40).map(key).collect();
            let mut list = Shortlist { keys: SmallVec::new(), most, limit };
            keys.iter().for_each(|&(cost, rule)| list.offer(cost, || Some(rule)));

            keys.sort_by_key(|key| key.0);
            let close = keys.iter().take_while(|key| key.0 < limit.min(keys[0].0 + CLOSE_KEY));
            let expected: Vec<_> = close.take(most).map(|key| key.1).collect();
            assert_eq!(list.rules().collect::<Vec<_>>(), expected);
        }
    }
}
