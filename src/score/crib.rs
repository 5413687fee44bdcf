//! Cribs: pieces of text that the plaintext probably holds, in any letter case.
//!
//! A text's *steps*, from each symbol to the next, are the same under every key. So one search for
//! the first few steps of each crib finds the places where some key could give it, and each such
//! place is then decrypted and compared.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;

use crate::base::{Alphabet, Eighths, Error, Message, limits::KEPT_BYTES, text};
use crate::kernel::{Kernel, dispatch};
use crate::recipe::{Caesar, Key};
use crate::tuning::priors::*;

/// The most bytes that all cribs together may have.
const MAX_BYTES: usize = 64 << 10;
/// The most characters of a crib that are compared. No text agrees with that many by chance.
const COMPARED: usize = 256;
/// The number of characters at the start of a crib whose steps are searched for. If the alphabet
/// tells small letters from capitals, each of these characters doubles the number of patterns.
const SEARCHED: usize = 5;
/// The most characters of a long text that are held at a time.
const WINDOW: usize = 16 << 10;

/// A crib that occurs in the plaintext under some key. Finds sort by their keys first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Find {
    pub key: Key,
    /// The index of the crib, so that each crib counts once for each key.
    crib: usize,
    /// What the crib adds to the key's score.
    pub bonus: Eighths,
}

pub type Finds = BTreeSet<Find>;

/// What a crib of this many `symbols` adds to the score of a key under which it is found.
pub fn bonus_for_length(symbols: usize) -> Eighths {
    symbols as Eighths * CRIB_SYMBOL - CRIB_DISCOUNT
}

/// What the cribs in `finds` earn `key`.
pub fn bonus(finds: &Finds, key: Key) -> Eighths {
    let from_key = finds.range(Find { key, crib: 0, bonus: 0 }..);
    from_key.take_while(|found| found.key == key).map(|found| found.bonus).sum()
}

struct Crib {
    /// The characters that are compared, in small letters.
    small: Vec<char>,
    /// What the crib adds to a key's score.
    bonus: Eighths,
}

/// The cribs, ready to be found under the keys of one alphabet.
pub struct Cribs {
    /// The number of the alphabet's family, which the keys that are found carry.
    family: u8,
    /// The cipher that decrypts a place where a crib may be.
    caesar: Caesar,
    cribs: Vec<Crib>,
    /// The search for the steps that the cribs start with. A crib may have several patterns.
    searcher: AhoCorasick,
    /// For each of the searcher's patterns: the index of its crib.
    crib_of_pattern: Vec<usize>,
    /// Whether [`byte_steps`] gives the same as [`steps`] wherever a pattern could match. A batch
    /// can then be searched without decoding its characters.
    is_bytewise: bool,
}

/// The small letter `c`, and also its capital unless `alphabet` takes the two for one symbol.
fn cases(alphabet: &Alphabet, c: char) -> impl Iterator<Item = char> {
    let capital = c.to_uppercase().next().filter(|&capital| capital != c && !alphabet.keeps_case());
    std::iter::once(c).chain(capital)
}

/// Every way to write `small` in small letters and capitals that `alphabet` tells apart.
fn case_forms(alphabet: &Alphabet, small: &[char]) -> Vec<Vec<char>> {
    small.iter().fold(vec![Vec::new()], |forms, &c| {
        let longer = |c| forms.iter().map(move |form| [&form[..], &[c]].concat());
        cases(alphabet, c).flat_map(longer).collect()
    })
}

/// One byte that no key changes, for each of `chars` but the first.
///
/// A symbol of the alphabet gives its distance from the symbol before it, or 0 after any other
/// character. All digits give the same byte, since a key may shift digits too. Any other character
/// gives a few of its bits.
fn steps(alphabet: &Alphabet, chars: &[char]) -> impl Iterator<Item = u8> {
    chars.windows(2).map(|pair| match (alphabet.place(pair[0]), alphabet.place(pair[1])) {
        (Some(from), Some(to)) => alphabet.reduce(i64::from(to.index) - i64::from(from.index)),
        (None, Some(_)) => 0,
        _ if pair[1].is_ascii_digit() => 0x80,
        _ => 0x80 | text::lower(pair[1]) as u8,
    })
}

/// Writes what [`steps`] gives over A to Z, for each of `bytes` but the first. The compiler turns
/// this loop into vector code.
#[inline(always)]
fn byte_steps(bytes: &[u8], steps: &mut [u8]) {
    for ((&from, &to), step) in bytes.iter().zip(bytes.get(1..).unwrap_or_default()).zip(steps) {
        let [from_place, to_place] = [from, to].map(|byte| (byte | 0x20).wrapping_sub(b'a'));
        let distance = to_place.wrapping_sub(from_place);
        let of_letter = if from_place < 26 { distance.min(distance.wrapping_add(26)) } else { 0 };
        let of_other = if to.is_ascii_digit() { 0x80 } else { 0x80 | to };
        *step = if to_place < 26 { of_letter } else { of_other };
    }
}

impl Cribs {
    /// Prepares the `given` cribs for the alphabet of `caesar`, which must decrypt. A crib with no
    /// symbol of that alphabet says nothing of a key, and is left out.
    pub fn new(given: &[String], family: u8, caesar: Caesar) -> Result<Self, Error> {
        if given.iter().any(String::is_empty) {
            return Err(Error::bad_value("a crib cannot be empty"));
        }
        if given.iter().map(String::len).sum::<usize>() > MAX_BYTES {
            let most = MAX_BYTES >> 10;
            return Err(Error::bad_value(format!("the cribs are longer than {most} KiB in all")));
        }
        let alphabet = caesar.alphabet();
        let mut cribs = Vec::new();
        // Each pattern is some steps, with the index of the crib that starts with them.
        let mut patterns = BTreeSet::new();
        for crib in given {
            let small: Vec<char> = crib.chars().take(COMPARED).map(|c| alphabet.small(c)).collect();
            let is_symbol =
                |&c: &char| cases(alphabet, text::lower(c)).any(|c| alphabet.contains(c));
            let symbols = crib.chars().filter(is_symbol).count();
            if symbols == 0 {
                continue;
            }
            for form in case_forms(alphabet, &small[..small.len().min(SEARCHED)]) {
                patterns.insert((steps(alphabet, &form).collect::<Vec<_>>(), cribs.len()));
            }
            cribs.push(Crib { small, bonus: bonus_for_length(symbols) });
        }
        let searcher = AhoCorasick::new(patterns.iter().map(|(steps, _)| steps))
            .map_err(|error| Error::bad_value(format!("cannot search for the cribs: {error}")))?;
        let crib_of_pattern = patterns.iter().map(|&(_, crib)| crib).collect();
        let is_bytewise = alphabet.is_latin()
            && cribs.iter().all(|crib| crib.small.iter().take(SEARCHED).all(char::is_ascii));
        Ok(Self { family, caesar, cribs, searcher, crib_of_pattern, is_bytewise })
    }

    /// Appends the numbers of the `messages` that may hold a crib to `suspects`. `steps` is working
    /// memory.
    ///
    /// One search of the whole batch rules out nearly all messages. If the batch cannot be searched
    /// as bytes, or is too large for its steps to be kept, every message is a suspect.
    pub fn suspects(
        &self,
        kernel: Kernel,
        bytes: &[u8],
        messages: &[Message],
        steps: &mut Vec<u8>,
        suspects: &mut Vec<u32>,
    ) {
        if !self.is_bytewise || bytes.len() > KEPT_BYTES {
            if !self.cribs.is_empty() {
                suspects.extend(0..messages.len() as u32);
            }
            return;
        }
        steps.resize(bytes.len().saturating_sub(1), 0);
        dispatch!(kernel, _simd => byte_steps(bytes, steps), else byte_steps(bytes, steps));
        let mut next = 0;
        while let Some(start) = messages.get(next).map(|message| message.start as usize)
            && let Some(rest) = steps.get(start..)
        {
            // The searcher gives the match that ends first, so a message that ends earlier has no
            // match.
            let Some(end) = self.searcher.find(rest).map(|hit| start + hit.end()) else { return };
            next +=
                messages[next..].iter().take_while(|message| message.end as usize <= end).count();
            if next < messages.len() {
                suspects.push(next as u32);
            }
            next += 1;
        }
        // Any messages left start past the last step, where the search cannot rule them out.
        suspects.extend(next as u32..messages.len() as u32);
    }

    /// Adds to `finds` each crib and key such that the key decrypts some part of `bytes` to the
    /// crib.
    pub fn find(&self, bytes: &[u8], finds: &mut Finds) {
        let mut rest = text::chars(bytes);
        let mut chars = Vec::with_capacity(bytes.len().min(WINDOW));
        loop {
            chars.extend(rest.by_ref().take(WINDOW - chars.len()));
            let steps: Vec<u8> = steps(self.caesar.alphabet(), &chars).collect();
            for hit in self.searcher.find_overlapping_iter(&steps) {
                self.compare(self.crib_of_pattern[hit.pattern()], &chars[hit.start()..], finds);
            }
            if chars.len() < WINDOW {
                return;
            }
            // The windows overlap, so that each crib lies whole in one of them.
            chars.drain(..WINDOW - COMPARED);
        }
    }

    /// Adds a find for each key that decrypts the start of `chars` to crib number `crib`.
    fn compare(&self, crib: usize, chars: &[char], finds: &mut Finds) {
        let alphabet = self.caesar.alphabet();
        let Crib { small, bonus } = &self.cribs[crib];
        let pairs = || chars.iter().zip(small);
        // The first symbol of the alphabet fixes the shift, once for each case that it could stand
        // for.
        let first_symbol = pairs().find_map(|(&c, &plain)| Some((alphabet.place(c)?, plain)));
        let Some((place, plain)) = first_symbol.filter(|_| chars.len() >= small.len()) else {
            return;
        };
        for plain in cases(alphabet, plain).filter_map(|plain| alphabet.place(plain)) {
            let shift = alphabet.reduce(i64::from(place.index) - i64::from(plain.index));
            let found = Find { key: Key::caesar(self.family, shift), crib, bonus: *bonus };
            let agrees = |(&c, &plain): (&char, &char)| {
                let c = self.caesar.apply_to(shift, c);
                // In lower case the Kelvin sign and `İ` are letters of A to Z, but they must not
                // match those.
                alphabet.small(c) == plain
                    && (c.is_ascii() == plain.is_ascii() || alphabet.contains(c))
            };
            if !finds.contains(&found) && pairs().all(agrees) {
                finds.insert(found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Case, Digits};
    use crate::recipe::{CaesarSettings, Direction};

    #[test]
    fn a_crib_is_found_under_the_keys_whose_plaintext_holds_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut hits = 0;
        let alphabets = ["latin", "ascii95", "abcñ", "ab{", "ru33"]
            .map(|name| name.parse::<Alphabet>().unwrap());
        for round in 0..1500 {
            let alphabet = &alphabets[round % alphabets.len()];
            let digits = if alphabet.keeps_case() { Digits::Shift } else { Digits::Keep };
            let spec = |direction| CaesarSettings {
                digits,
                case: Case::Keep,
                direction,
                kernel: Kernel::Table,
            };
            let caesar = |direction| Caesar::new(alphabet, spec(direction));
            let mut word = |most: usize| -> String {
                let len = random.usize(1..most);
                (0..len)
                    .filter_map(|_| random.choice(['a', 'A', 'b', 'B', 'ñ', 'Ж', 'ж', '{', '3']))
                    .collect()
            };
            let crib = word(8);
            let before = word(9);
            let after = word(9);
            let filler = " ".repeat(if round < 40 { WINDOW - 10 } else { 0 });
            let plain = format!("{filler}{before}{}{after}", crib.to_uppercase());
            let encrypt = caesar(Direction::Encrypt);
            let decrypt = caesar(Direction::Decrypt);
            let cipher: String = plain.chars().map(|c| encrypt.apply_to(2, c)).collect();

            let holds = |&shift: &u8| {
                let hidden = cipher.trim_start_matches(&filler).chars();
                let plain = Vec::from_iter(hidden.map(|c| decrypt.apply_to(shift, c)));
                plain.windows(crib.chars().count()).any(|part| {
                    part.iter().any(|&c| alphabet.contains(c))
                        && String::from_iter(part).to_lowercase() == crib.to_lowercase()
                })
            };
            let expected: Vec<u8> = (0..alphabet.len() as u8).filter(holds).collect();
            let mut finds = Finds::new();
            let cribs = Cribs::new(std::slice::from_ref(&crib), 0, decrypt).unwrap();
            cribs.find(cipher.as_bytes(), &mut finds);
            let shifts: Vec<u8> = finds.iter().map(|found| found.key.shift).collect();
            assert_eq!(shifts, expected, "{alphabet} {crib} {}", cipher.trim());
            hits += shifts.len();
            let mut suspects = Vec::new();
            let text = [&*cipher; 3].join("\n");
            let len = cipher.len();
            let lines = [0, 1, 2].map(|i| Message::new(i * (len + 1)..i * (len + 1) + len, 0));
            cribs.suspects(Kernel::default(), text.as_bytes(), &lines, &mut vec![], &mut suspects);
            assert!(shifts.is_empty() || suspects == [0, 1, 2], "{alphabet} {crib} {text}");
        }
        assert!(hits > 1000, "{hits}");
    }
}
