//! A quick test of whether any key of a cipher could reveal a crib in a text, so that the keys need
//! not be tried in turn.

use crate::base::Buffer;
use crate::recipe::Rule;

/// The most bytes at the start of each crib that are compared.
const COMPARED_BYTES: usize = 8;
/// With more cribs than this, nearly every text would pass, so the filter is not built.
const MOST_CRIBS: usize = 64;

/// A set of keys, with one bit for each key.
type KeySet = Vec<u64>;

/// The ciphertexts that the keys of one cipher make of the cribs' first bytes.
///
/// The cribs need only be encrypted as if they opened the text. A key that changes along the text
/// acts, from any position on, as some other key of its cipher does from the start.
pub struct CribFilter {
    /// For each position in a crib and each byte, the keys that may write that byte there. If there
    /// are no positions, every text passes.
    positions: Vec<[KeySet; 256]>,
}

impl CribFilter {
    /// Builds the filter for the keys `rules`. `encrypt` appends a text under a rule.
    pub fn new(
        cribs: &[String],
        rules: &[Rule],
        encrypt: impl Fn(&Rule, &[u8], &mut Buffer),
    ) -> Self {
        let cribs = if cribs.len() <= MOST_CRIBS { cribs } else { &[] };
        let forms: Vec<_> =
            cribs.iter().flat_map(|crib| [crib.clone(), crib.to_uppercase()]).collect();
        let len = forms.iter().map(String::len).min().unwrap_or(0).min(COMPARED_BYTES);
        let mut positions = vec![std::array::from_fn(|_| vec![0; rules.len().div_ceil(64)]); len];
        let mut ciphertext = Buffer::default();
        for (number, rule) in rules.iter().enumerate() {
            for form in &forms {
                ciphertext.truncate(0);
                encrypt(rule, &form.as_bytes()[..form.ceil_char_boundary(len)], &mut ciphertext);
                for (position, &byte) in positions.iter_mut().zip(&*ciphertext) {
                    position[usize::from(byte)][number / 64] |= 1 << (number % 64);
                }
            }
        }
        Self { positions }
    }

    /// Whether some key may reveal a crib in `text`.
    pub fn passes(&self, text: &[u8]) -> bool {
        let Some(first) = self.positions.first() else { return true };
        text.windows(self.positions.len()).any(|window| {
            // The keys, among one block of 64, that may write every byte of the window.
            let keys = |block: usize| {
                let positions = self.positions.iter().zip(window);
                positions.fold(u64::MAX, |keys, (position, &byte)| {
                    keys & position[usize::from(byte)][block]
                })
            };
            (0..first[0].len()).any(|block| keys(block) != 0)
        })
    }
}
