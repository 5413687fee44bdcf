//! A shift along an alphabet: Caesar's over the letters, and ROT47's kind over ASCII's symbols.
//! Letter pairs score all shifts at once, as they do under `--alphabet`.

use std::sync::OnceLock;

use super::kind::{Clues, Keyed, Kind, Shortlist, Stage, number};
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::among, terminal::outside_sequences};
use crate::kernel::Kernel;
use crate::options::{Case, Cipher, Digits};
use crate::recipe::{Caesar, Rule, Spec};
use crate::score::Languages;
use crate::score::{Family, Tally};
use crate::tuning::priors::*;
use crate::tuning::proposals::*;

pub struct Rotation {
    cipher: Cipher,
    digits: Digits,
    kernel: Kernel,
    /// For a shift of symbols: their alphabet, with all of the run's languages.
    symbols: OnceLock<Family>,
    /// For each direction and family.
    caesars: [OnceLock<Vec<Caesar>>; 2],
}

impl Rotation {
    pub fn new(cipher: Cipher, digits: Digits, kernel: Kernel) -> Self {
        Self { cipher, digits, kernel, symbols: OnceLock::new(), caesars: Default::default() }
    }

    fn families<'a>(&'a self, languages: &'a Languages) -> &'a [Family] {
        let symbols = || languages.family_for(&Alphabet::ascii(self.cipher == Cipher::Ascii95));
        match self.cipher {
            Cipher::Caesar => &languages.families,
            _ => std::slice::from_ref(self.symbols.get_or_init(symbols)),
        }
    }

    fn count(&self, letters: usize) -> usize {
        match self.cipher {
            Cipher::Caesar => letters,
            cipher => 94 + usize::from(cipher == Cipher::Ascii95),
        }
    }
}

impl Kind for Rotation {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let shift = number(key).ok_or("a whole number")?;
        Ok(vec![shift.rem_euclid(self.count(alphabet.len()) as i64) as u8])
    }

    fn apply(
        &self,
        Keyed { languages, rule, direction, .. }: Keyed,
        text: &[u8],
        out: &mut Buffer,
    ) {
        let spec = Spec { digits: self.digits, case: Case::Keep, direction, kernel: self.kernel };
        let new = |family: &Family| Caesar::new(&family.alphabet, spec);
        let all = || self.families(languages).iter().map(new).collect();
        let caesar = &self.caesars[direction as usize].get_or_init(all)[usize::from(rule.family)];
        outside_sequences(text, out, |part, out| {
            caesar.apply(rule.shift(), part, 0..part.len(), out)
        });
    }

    fn key_cost(&self, key: &[u8], count: usize) -> Eighths {
        match (self.cipher, key[0]) {
            (Cipher::Caesar, 0) => AS_IT_CAME,
            (Cipher::Caesar, 13) if count == 26 => ROT13,
            (Cipher::Caesar, 3) => CAESARS_OWN,
            (Cipher::Ascii94, 47) => ROT47,
            // People pick small keys, and only those can be taken for a shift of the letters.
            (Cipher::Ascii94, 1..=5) => SMALL_KEY,
            _ => among(self.count(count)) + UNFAMOUS_KEY,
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
        let (mut tally, sample) = (Tally::default(), clues.sample);
        let (mut keys, mut rot47) = (Shortlist::new(clues, Eighths::MAX), None);
        let is_letters = self.cipher == Cipher::Caesar;
        let (inside, spaces) = sample.iter().fold((0, 0), |(inside, spaces), &byte| {
            (inside + Eighths::from(byte.is_ascii_graphic()), spaces + Eighths::from(byte == b' '))
        });
        let is_hopeless = match is_letters {
            true => !clues.allows(clues.shape.cost + clues.shape.least_for_words(), 8),
            false => !clues.is_known && 4 * (inside + spaces) < 3 * sample.len() as Eighths,
        };
        for (family, number) in
            self.families(clues.languages).iter().zip(0..).filter(|_| !is_hopeless)
        {
            if family.models.is_empty() || !family.occurs_in(sample) {
                continue;
            }
            family.pairs().tally(clues.kernel, &family.alphabet, sample, &mut tally);
            // Tallies are counted from that of noise, which pays the same for each symbol.
            let noise = inside * 7 * BIT
                + spaces * if self.cipher == Cipher::Ascii95 { 7 * BIT } else { 2 * BIT };
            for (&total, shift) in tally.totals.iter().zip(0..).skip(1) {
                let behind = (total as Eighths - tally.others[0] as Eighths) * BIT / 2;
                let is_near = behind < PAIRS_BEHIND_NOISE
                    && (is_letters || clues.allows(noise + behind, PRICE_OVER_PAIRS));
                let rule = || Some(Rule::new(self.cipher, number, &[shift]));
                if is_near || clues.is_known {
                    if behind < keys.limit {
                        keys.offer(behind + self.key_cost(&[shift], family.alphabet.len()), rule);
                    }
                    if (self.cipher, shift) == (Cipher::Ascii94, 47) {
                        rot47 = rule();
                    }
                }
            }
        }
        // Pairs take capitals and figures for small letters under other keys.
        let best = (0..tally.totals.len()).min_by_key(|&shift| tally.totals[shift]);
        let in_capitals = best.filter(|_| !is_letters).map(|best| (best + 32) % self.count(0));
        rules.extend(in_capitals.map(|shift| Rule::new(self.cipher, 0, &[shift.max(1) as u8])));
        rules.extend(rot47.into_iter().chain(keys.rules()));
    }
}
