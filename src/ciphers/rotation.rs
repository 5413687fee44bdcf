//! A shift along an alphabet: Caesar's cipher over letters, or a shift such as ROT47 over the
//! printable symbols of ASCII.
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

/// [`Cipher::Caesar`], [`Cipher::Ascii94`] or [`Cipher::Ascii95`].
pub struct Rotation {
    cipher: Cipher,
    digits: Digits,
    kernel: Kernel,
    /// For a shift of ASCII's symbols, their alphabet with all of the run's languages.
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
        let symbols = || languages.family_for(&Alphabet::ascii(self.cipher == Cipher::Ascii95));
        match self.cipher {
            Cipher::Caesar => &languages.families,
            _ => std::slice::from_ref(self.symbols.get_or_init(symbols)),
        }
    }

    /// The number of symbols that this cipher shifts along, where the run's alphabet has
    /// `alphabet_len` letters.
    fn symbol_count(&self, alphabet_len: usize) -> usize {
        match self.cipher {
            Cipher::Caesar => alphabet_len,
            cipher => 94 + usize::from(cipher == Cipher::Ascii95),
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
        outside_sequences(text, out, |part, out| {
            caesar.apply(rule.shift(), part, 0..part.len(), out)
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
            _ => choice_cost(self.symbol_count(alphabet_len)) + UNFAMOUS_KEY,
        }
    }

    fn keys(&self, languages: &Languages) -> Vec<Rule> {
        let shifts = |(family, number): (&Family, u8)| {
            (1..family.alphabet.len() as u8).map(move |key| Rule::new(self.cipher, number, &[key]))
        };
        self.families(languages).iter().zip(0..).flat_map(shifts).collect()
    }

    fn stage(&self) -> Stage {
        Stage::Short
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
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
            if is_hopeless || family.models.is_empty() || !family.occurs_in(sample) {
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
