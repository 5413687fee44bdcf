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
/// The characters of a crib that are compared. No text agrees with that many by chance.
const COMPARED: usize = 256;
/// The characters whose steps are searched for. Where a key changes case, each doubles the forms.
const SEARCHED: usize = 5;
/// The characters of a long text that are held at a time.
const WINDOW: usize = 16 << 10;

/// A crib that a key gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Find {
    pub key: Key,
    crib: usize,
    pub bonus: Eighths,
}

pub type Finds = BTreeSet<Find>;

/// What a crib of so many `symbols` earns.
pub fn earning(symbols: usize) -> Eighths {
    symbols as Eighths * CRIB_SYMBOL - CRIB_DISCOUNT
}

/// What the cribs in `finds` earn `key`.
pub fn bonus(finds: &Finds, key: Key) -> Eighths {
    let from_key = finds.range(Find { key, crib: 0, bonus: 0 }..);
    from_key.take_while(|found| found.key == key).map(|found| found.bonus).sum()
}

/// The cribs, ready to be found under the keys of one alphabet.
pub struct Cribs {
    family: u8,
    /// Decrypts.
    caesar: Caesar,
    /// Each crib in small letters, and what it earns.
    cribs: Vec<(Vec<char>, Eighths)>,
    searcher: AhoCorasick,
    /// The crib of each of the searcher's patterns.
    owners: Vec<usize>,
    /// Whether the steps of bytes are those of characters wherever a pattern could match.
    is_bytewise: bool,
}

/// `c`, and those of its other cases that `alphabet` tells from it.
fn cases(alphabet: &Alphabet, c: char) -> impl Iterator<Item = char> {
    let capital = c.to_uppercase().next().filter(|&capital| capital != c && !alphabet.keeps_case());
    std::iter::once(c).chain(capital)
}

/// What no key changes of each character but the first: how far a symbol is from the one before
/// it, and a few bits of any other character.
fn steps(alphabet: &Alphabet, chars: &[char]) -> impl Iterator<Item = u8> {
    chars.windows(2).map(|pair| match (alphabet.place(pair[0]), alphabet.place(pair[1])) {
        (Some(from), Some(to)) => alphabet.reduce(i64::from(to.index) - i64::from(from.index)),
        (None, Some(_)) => 0,
        _ if pair[1].is_ascii_digit() => 0x80,
        _ => 0x80 | text::lower(pair[1]) as u8,
    })
}

/// The same over A to Z, for each byte but the first. The compiler turns it into vector code.
#[inline(always)]
fn byte_steps(bytes: &[u8], steps: &mut [u8]) {
    for ((&from, &to), step) in bytes.iter().zip(bytes.get(1..).unwrap_or_default()).zip(steps) {
        let [from_place, to_place] = [from, to].map(|byte| (byte | 0x20).wrapping_sub(b'a'));
        let far = to_place.wrapping_sub(from_place);
        let of_letter = if from_place < 26 { far.min(far.wrapping_add(26)) } else { 0 };
        let of_other = if to.is_ascii_digit() { 0x80 } else { 0x80 | to };
        *step = if to_place < 26 { of_letter } else { of_other };
    }
}

impl Cribs {
    pub fn new(given: &[String], family: u8, caesar: Caesar) -> Result<Self, Error> {
        if given.iter().any(String::is_empty) {
            return Err(Error::bad_value("a crib cannot be empty"));
        }
        if given.iter().map(String::len).sum::<usize>() > MAX_BYTES {
            let most = MAX_BYTES >> 10;
            return Err(Error::bad_value(format!("the cribs are longer than {most} KiB in all")));
        }
        let alphabet = caesar.alphabet();
        let (mut cribs, mut patterns) = (Vec::new(), BTreeSet::new());
        for crib in given {
            let small: Vec<char> = crib.chars().take(COMPARED).map(|c| alphabet.small(c)).collect();
            let is_symbol =
                |&c: &char| cases(alphabet, text::lower(c)).any(|c| alphabet.contains(c));
            let symbols = crib.chars().filter(is_symbol).count() as i32;
            if symbols == 0 {
                continue;
            }
            let forms = small.iter().take(SEARCHED).fold(vec![Vec::new()], |forms, &c| {
                let longer = |c| forms.iter().map(move |form| [&form[..], &[c]].concat());
                cases(alphabet, c).flat_map(longer).collect()
            });
            let pattern =
                |form: &Vec<char>| (steps(alphabet, form).collect::<Vec<_>>(), cribs.len());
            patterns.extend(forms.iter().map(pattern));
            cribs.push((small, earning(symbols as usize)));
        }
        let searcher = AhoCorasick::new(patterns.iter().map(|pattern| &pattern.0))
            .map_err(|error| Error::bad_value(format!("cannot search for the cribs: {error}")))?;
        let owners = patterns.iter().map(|pattern| pattern.1).collect();
        let is_bytewise = alphabet.is_latin()
            && cribs.iter().all(|crib| crib.0.iter().take(SEARCHED).all(char::is_ascii));
        Ok(Self { family, caesar, cribs, searcher, owners, is_bytewise })
    }

    /// Adds the numbers of the `messages` that may hold a crib to `suspects`. One search of the whole
    /// batch rules out nearly all. `steps` is working memory.
    pub fn suspects(
        &self,
        kernel: Kernel,
        (bytes, messages): (&[u8], &[Message]),
        steps: &mut Vec<u8>,
        suspects: &mut Vec<u32>,
    ) {
        if !self.is_bytewise || bytes.len() > KEPT_BYTES {
            return suspects.extend((0..messages.len() as u32).filter(|_| !self.cribs.is_empty()));
        }
        steps.resize(bytes.len().saturating_sub(1), 0);
        dispatch!(kernel, _simd => byte_steps(bytes, steps), else byte_steps(bytes, steps));
        let mut next = 0;
        while let Some(start) = messages.get(next).map(|message| message.start as usize)
            && let Some(rest) = steps.get(start..)
        {
            // This is the match that ends first, so no message that ends before it has one.
            let Some(end) = self.searcher.find(rest).map(|hit| start + hit.end()) else { return };
            next +=
                messages[next..].iter().take_while(|message| message.end as usize <= end).count();
            suspects.extend((next < messages.len()).then_some(next as u32));
            next += 1;
        }
        // The last byte has no step.
        suspects.extend(next as u32..messages.len() as u32);
    }

    /// Adds the cribs in `bytes` to `finds`.
    pub fn find(&self, bytes: &[u8], finds: &mut Finds) {
        let (mut rest, mut chars) =
            (text::chars(bytes), Vec::with_capacity(bytes.len().min(WINDOW)));
        loop {
            chars.extend(rest.by_ref().take(WINDOW - chars.len()));
            let steps: Vec<u8> = steps(self.caesar.alphabet(), &chars).collect();
            for hit in self.searcher.find_overlapping_iter(&steps) {
                self.compare(self.owners[hit.pattern()], &chars[hit.start()..], finds);
            }
            if chars.len() < WINDOW {
                return;
            }
            chars.drain(..WINDOW - COMPARED);
        }
    }

    /// Adds each key under which `chars` start with crib number `crib`.
    fn compare(&self, crib: usize, chars: &[char], finds: &mut Finds) {
        let (alphabet, (small, bonus)) = (self.caesar.alphabet(), &self.cribs[crib]);
        let pairs = || chars.iter().zip(small);
        let first_symbol = pairs().find_map(|(&c, &plain)| Some((alphabet.place(c)?, plain)));
        let Some((place, plain)) = first_symbol.filter(|_| chars.len() >= small.len()) else {
            return;
        };
        for plain in cases(alphabet, plain).filter_map(|plain| alphabet.place(plain)) {
            let shift = alphabet.reduce(i64::from(place.index) - i64::from(plain.index));
            let found = Find { key: Key::caesar(self.family, shift), crib, bonus: *bonus };
            let agrees = |(&c, &plain): (&char, &char)| {
                let c = self.caesar.apply_to(shift, c);
                // The Kelvin sign and `İ` would pass for letters of A to Z.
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
    use crate::recipe::{Direction, Spec};

    #[test]
    fn a_crib_is_found_under_the_keys_whose_plaintext_holds_it() {
        let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
        let alphabets = ["latin", "ascii95", "abcñ", "ab{", "ru33"]
            .map(|name| name.parse::<Alphabet>().unwrap());
        for round in 0..1500 {
            let alphabet = &alphabets[round % alphabets.len()];
            let digits = if alphabet.keeps_case() { Digits::Shift } else { Digits::Keep };
            let spec =
                |direction| Spec { digits, case: Case::Keep, direction, kernel: Kernel::Table };
            let caesar = |direction| Caesar::new(alphabet, spec(direction));
            let mut word = |most: usize| -> String {
                let len = random.usize(1..most);
                (0..len)
                    .filter_map(|_| random.choice(['a', 'A', 'b', 'B', 'ñ', 'Ж', 'ж', '{', '3']))
                    .collect()
            };
            let (crib, before, after) = (word(8), word(9), word(9));
            let filler = " ".repeat(if round < 40 { WINDOW - 10 } else { 0 });
            let plain = format!("{filler}{before}{}{after}", crib.to_uppercase());
            let (encrypt, decrypt) = (caesar(Direction::Encrypt), caesar(Direction::Decrypt));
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
            let (mut suspects, text, len) = (Vec::new(), [&*cipher; 3].join("\n"), cipher.len());
            let lines = [0, 1, 2].map(|i| Message::new(i * (len + 1)..i * (len + 1) + len, 0));
            cribs.suspects(
                Kernel::default(),
                (text.as_bytes(), &lines),
                &mut vec![],
                &mut suspects,
            );
            assert!(shifts.is_empty() || suspects == [0, 1, 2], "{alphabet} {crib} {text}");
        }
        assert!(hits > 1000, "{hits}");
    }
}
