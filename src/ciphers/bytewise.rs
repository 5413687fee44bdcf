//! The ciphers whose key is one byte, which is added to every byte of the text or XORed with it.
//!
//! The costs of single bytes score all 256 keys at once.

use std::sync::OnceLock;

use super::clues::{Clues, Stage};
use super::keys::parse_number;
use super::kind::{CipherImpl, KeyContext};
use super::shortlist::Shortlist;
use crate::base::{Alphabet, BIT, Buffer, Eighths};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::score::spelling::add_up;
use crate::score::{Languages, bytes};
use crate::tuning::proposals::*;

/// A cost for each of the 256 keys, in blocks that are one vector wide.
type KeyCosts<T> = [[T; 32]; 8];

/// [`Cipher::Bytes`] or [`Cipher::Xor`].
pub struct Bytewise {
    cipher: Cipher,
    /// For each byte of ciphertext, the cost of its plaintext under each key.
    rows: OnceLock<Vec<KeyCosts<u8>>>,
}

impl Bytewise {
    pub fn new(cipher: Cipher) -> Self {
        Self { cipher, rows: OnceLock::new() }
    }

    fn change(&self, byte: u8, key: u8, direction: Direction) -> u8 {
        match (self.cipher, direction) {
            (Cipher::Xor, _) => byte ^ key,
            (_, Direction::Encrypt) => byte.wrapping_add(key),
            (_, Direction::Decrypt) => byte.wrapping_sub(key),
        }
    }

    fn build_rows(&self, languages: &Languages) -> Vec<KeyCosts<u8>> {
        let costs = bytes::singles(languages);
        let cost = |byte: u8, key: usize| {
            costs[usize::from(self.change(byte, key as u8, Direction::Decrypt))]
        };
        let row = |byte| {
            std::array::from_fn(|block| std::array::from_fn(|key| cost(byte, 32 * block + key)))
        };
        (0..=u8::MAX).map(row).collect()
    }
}

/// The cost of the plaintext of `sample` under each key.
#[inline(always)]
fn totals(rows: &[KeyCosts<u8>], sample: &[u8]) -> KeyCosts<u16> {
    let mut totals = [[0; 32]; 8];
    for (block, totals) in totals.iter_mut().enumerate() {
        *totals = add_up(sample.iter().map(|&byte| &rows[usize::from(byte)][block]));
    }
    totals
}

impl CipherImpl for Bytewise {
    fn parse(&self, _: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        let is_xor = self.cipher == Cipher::Xor;
        let key = parse_number(key).filter(|key| !is_xor || (0..256).contains(key));
        let wanted = if is_xor { "one byte, such as 23 or 0x17" } else { "a whole number" };
        Ok(vec![key.ok_or(wanted)? as u8])
    }

    fn show(&self, _: &Alphabet, key: &[u8]) -> String {
        if self.cipher == Cipher::Xor { format!("{:#04x}", key[0]) } else { key[0].to_string() }
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let start = out.len();
        let key = keyed.rule.numbers()[0];
        out.push(text);
        out[start..].iter_mut().for_each(|byte| *byte = self.change(*byte, key, keyed.direction));
    }

    fn key_cost(&self, _: &[u8], _: usize) -> Eighths {
        9 * BIT
    }

    fn keys(&self, _: &Languages) -> Vec<Rule> {
        (1..=u8::MAX).map(|key| Rule::new(self.cipher, 0, &[key])).collect()
    }

    fn stage(&self) -> Stage {
        Stage::Short
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let rows = self.rows.get_or_init(|| self.build_rows(clues.languages));
        let totals = dispatch!(
            clues.kernel,
            simd => totals(rows, clues.sample),
            else totals(rows, clues.sample)
        );
        // Key 0 changes nothing, and is left out.
        let totals = &totals.as_flattened()[1..];
        let least = Eighths::from(totals.iter().copied().fold(u16::MAX, u16::min));
        let is_text = clues.is_known || least < clues.sample.len() as Eighths * DEAREST_BYTE;
        if is_text && clues.allows(least, PRICE_OVER_BYTES) {
            let mut best = Shortlist::new(clues, least + CLOSE_KEY);
            for (index, &total) in totals.iter().enumerate() {
                best.offer(total.into(), || Some(Rule::new(self.cipher, 0, &[index as u8 + 1])));
            }
            rules.extend(best.rules());
        }
    }
}
