//! A shift along an alphabet: Caesar's cipher over letters, a shift such as ROT47 over the
//! printable symbols of ASCII, or a shift over A to Z together with the space or with the digits.
//!
//! The costs of letter pairs score all shifts at once, as they do under `--alphabet`.

use std::sync::OnceLock;

use super::clues::{Clues, Stage};
use super::keys::parse_number;
use super::kind::{CipherImpl, KeyContext};
use super::shortlist::Shortlist;
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::choice_cost, terminal::outside_sequences};
use crate::kernel::Kernel;
use crate::options::{Case, Cipher, Digits};
use crate::recipe::{Caesar, CaesarSettings, Rule};
use crate::score::{Family, Languages, Tally};
use crate::tuning::priors::*;
use crate::tuning::proposals::*;

/// [`Cipher::Caesar`], [`Cipher::Ascii94`], [`Cipher::Ascii95`], [`Cipher::Space27`] or
/// [`Cipher::Alnum36`].
pub struct Rotation {
    cipher: Cipher,
    digits: Digits,
    kernel: Kernel,
    /// For any cipher but Caesar's: its alphabet with all of the run's languages.
    symbols: OnceLock<Family>,
    /// The code that applies a shift, indexed by direction and then by family.
    caesars: [OnceLock<Vec<Caesar>>; 2],
}

impl Rotation {
    pub fn new(cipher: Cipher, digits: Digits, kernel: Kernel) -> Self {
        Self { cipher, digits, kernel, symbols: OnceLock::new(), caesars: Default::default() }
    }

    /// The alphabets that this cipher shifts along, each with its languages.
    fn families<'a>(&'a self, languages: &'a Languages) -> &'a [Family] {
        let symbols = || {
            languages.family_for(&match self.cipher.added_to_latin() {
                Some(added) => Alphabet::latin_with(&self.cipher.to_string(), added),
                None => Alphabet::ascii(self.cipher == Cipher::Ascii95),
            })
        };
        match self.cipher {
            Cipher::Caesar => &languages.families,
            _ => std::slice::from_ref(self.symbols.get_or_init(symbols)),
        }
    }

    /// The number of symbols that this cipher shifts along, where the run's alphabet has
    /// `alphabet_len` letters.
    fn symbol_count(&self, alphabet_len: usize) -> usize {
        match (self.cipher, self.cipher.added_to_latin()) {
            (Cipher::Caesar, _) => alphabet_len,
            (_, Some(added)) => 26 + added.len(),
            (cipher, None) => 94 + usize::from(cipher == Cipher::Ascii95),
        }
    }

    /// Proposes the keys of a shift over A to Z and some added characters.
    fn propose_with_added(&self, clues: &Clues, added: &str, rules: &mut Vec<Rule>) {
        let sample = clues.sample;
        let count =
            |is_counted: &dyn Fn(&u8) -> bool| sample.iter().filter(|b| is_counted(b)).count();
        let letters = count(&u8::is_ascii_alphabetic);
        let others = count(&|byte| added.as_bytes().contains(byte));
        // With no digit, the text could as well be under a shift of the letters alone.
        let has_added = others > 0 || self.cipher == Cipher::Space27;
        let is_possible = has_added && letters >= FEWEST_IN_A_LONGER_RING.max(sample.len() / 3);
        let family = &self.families(clues.languages)[0];
        if family.models.is_empty() || !(is_possible || clues.is_known) {
            return;
        }
        let mut tally = Tally::default();
        family.pairs().tally(
            clues.kernel,
            &family.alphabet,
            &sample.to_ascii_lowercase(),
            &mut tally,
        );
        // A key must read better than noise does, and better than the text as it came.
        let limit = tally.others[0].min(tally.totals[0]) as Eighths * BIT / 2;
        let mut shortlist = Shortlist::new(clues, limit);
        for (&total, shift) in tally.totals.iter().zip(0..).skip(1) {
            shortlist
                .offer(total as Eighths * BIT / 2, || Some(Rule::new(self.cipher, 0, &[shift])));
        }
        rules.extend(shortlist.rules());
    }
}

/// Appends `text` under a `shift` of `caesar`, whose alphabet has small letters and characters that
/// have no case. A capital is shifted as its small letter is. The result is all in capitals if the
/// letters of `text` are, and otherwise has capitals where `text` has them.
fn apply_in_either_case(caesar: &Caesar, shift: u8, text: &[u8], out: &mut Buffer) {
    let is_in_capitals =
        text.iter().any(u8::is_ascii_uppercase) && !text.iter().any(u8::is_ascii_lowercase);
    let start = out.len();
    caesar.apply(shift, &text.to_ascii_lowercase(), 0..text.len(), out);
    for (new, old) in out[start..].iter_mut().zip(text) {
        if is_in_capitals || old.is_ascii_uppercase() {
            new.make_ascii_uppercase();
        }
    }
}

/// How many bytes of a sample are spaces, and how many are other printable ASCII.
struct Printable {
    graphic: Eighths,
    spaces: Eighths,
}

impl Printable {
    fn count(sample: &[u8]) -> Self {
        sample.iter().fold(Self { graphic: 0, spaces: 0 }, |so_far, &byte| Self {
            graphic: so_far.graphic + Eighths::from(byte.is_ascii_graphic()),
            spaces: so_far.spaces + Eighths::from(byte == b' '),
        })
    }

    /// What these bytes cost as noise, in which every symbol that `cipher` shifts is equally
    /// likely.
    fn noise_cost(&self, cipher: Cipher) -> Eighths {
        let space_cost = if cipher == Cipher::Ascii95 { 7 * BIT } else { 2 * BIT };
        self.graphic * 7 * BIT + self.spaces * space_cost
    }
}

impl CipherImpl for Rotation {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let shift = parse_number(key).ok_or("a whole number")?;
        Ok(vec![shift.rem_euclid(self.symbol_count(alphabet.len()) as i64) as u8])
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let KeyContext { languages, rule, direction, .. } = keyed;
        let spec = CaesarSettings {
            digits: self.digits,
            case: Case::Keep,
            direction,
            kernel: self.kernel,
        };
        let new = |family: &Family| Caesar::new(&family.alphabet, spec);
        let all = || self.families(languages).iter().map(new).collect();
        let caesar = &self.caesars[direction as usize].get_or_init(all)[usize::from(rule.family)];
        outside_sequences(text, out, |part, out| match self.cipher.added_to_latin() {
            Some(_) => apply_in_either_case(caesar, rule.shift(), part, out),
            None => caesar.apply(rule.shift(), part, 0..part.len(), out),
        });
    }

    fn key_cost(&self, key: &[u8], alphabet_len: usize) -> Eighths {
        match (self.cipher, key[0]) {
            (Cipher::Caesar, 0) => AS_IT_CAME,
            (Cipher::Caesar, 13) if alphabet_len == 26 => ROT13,
            (Cipher::Caesar, 3) => CAESARS_OWN,
            (Cipher::Ascii94, 47) => ROT47,
            // People pick small keys, and only those can be taken for a shift of the letters.
            (Cipher::Ascii94, 1..=5) => SMALL_KEY,
            (Cipher::Alnum36, _) => choice_cost(self.symbol_count(alphabet_len)) + KEY_WITH_DIGITS,
            _ => choice_cost(self.symbol_count(alphabet_len)) + UNFAMOUS_KEY,
        }
    }

    fn keys(&self, languages: &Languages) -> Vec<Rule> {
        let shifts = |(family, number): (&Family, u8)| {
            (1..family.alphabet.len() as u8).map(move |key| Rule::new(self.cipher, number, &[key]))
        };
        let families = self.families(languages).iter().zip(0..);
        families.filter(|(family, _)| !family.is_national()).flat_map(shifts).collect()
    }

    fn stage(&self) -> Stage {
        Stage::Short
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        if let Some(added) = self.cipher.added_to_latin() {
            return self.propose_with_added(clues, added, rules);
        }
        let sample = clues.sample;
        let shifts_letters = self.cipher == Cipher::Caesar;
        let printable = Printable::count(sample);
        let is_hopeless = if shifts_letters {
            // A shift of letters keeps the shape, so the plaintext must pay for this shape.
            !clues.allows(clues.shape.cost + clues.shape.least_for_words(), 8)
        } else {
            !clues.is_known
                && 4 * (printable.graphic + printable.spaces) < 3 * sample.len() as Eighths
        };
        let noise_cost = printable.noise_cost(self.cipher);
        let mut tally = Tally::default();
        let mut shortlist = Shortlist::new(clues, Eighths::MAX);
        // ROT47 is so common that it is proposed even if other keys fill the shortlist.
        let mut rot47 = None;
        for (family, number) in self.families(clues.languages).iter().zip(0..) {
            let has_letters = match family.is_national() {
                true => family.has_own_letters(sample),
                false => family.occurs_in(sample),
            };
            if is_hopeless || family.models.is_empty() || !has_letters {
                continue;
            }
            family.pairs().tally(clues.kernel, &family.alphabet, sample, &mut tally);
            for (&total, shift) in tally.totals.iter().zip(0..).skip(1) {
                // A tally is in half bits, and the first of its `others` is the cost as noise.
                let behind_noise = (total as Eighths - tally.others[0] as Eighths) * BIT / 2;
                let is_near = behind_noise < PAIRS_BEHIND_NOISE
                    && (shifts_letters
                        || clues.allows(noise_cost + behind_noise, PRICE_OVER_PAIRS));
                if !is_near && !clues.is_known {
                    continue;
                }
                let rule = || Some(Rule::new(self.cipher, number, &[shift]));
                if behind_noise < shortlist.limit {
                    let key_cost = self.key_cost(&[shift], family.alphabet.len());
                    shortlist.offer(behind_noise + key_cost, rule);
                }
                if self.cipher == Cipher::Ascii94 && shift == 47 {
                    rot47 = rule();
                }
            }
        }
        // Pairs favour the shift that turns a plaintext of capitals and digits into small letters.
        // The right shift is then 32 further on.
        let best = (0..tally.totals.len()).min_by_key(|&shift| tally.totals[shift]);
        if let Some(best) = best.filter(|_| !shifts_letters) {
            let in_capitals = (best + 32) % self.symbol_count(0);
            rules.push(Rule::new(self.cipher, 0, &[in_capitals.max(1) as u8]));
        }
        rules.extend(rot47.into_iter().chain(shortlist.rules()));
    }
}
