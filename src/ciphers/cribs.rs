//! Ruling out all keys of a cipher at once, as giving none of the cribs.

use crate::base::Buffer;
use crate::recipe::Rule;

/// The bytes of each crib that are compared.
const COMPARED: usize = 8;
/// With more cribs than this, nearly every text would pass.
const MOST_CRIBS: usize = 64;

/// For each of the cribs' first places and each byte: a bit for each key that may write it there.
///
/// A key that changes along the text is some other key of its cipher from any place on.
pub struct CribFilter(Vec<[Vec<u64>; 256]>);

impl CribFilter {
    /// `encrypt` appends a text under a rule.
    pub fn new(
        cribs: &[String],
        rules: &[Rule],
        encrypt: impl Fn(&Rule, &[u8], &mut Buffer),
    ) -> Self {
        let cribs = if cribs.len() <= MOST_CRIBS { cribs } else { &[] };
        let forms: Vec<_> =
            cribs.iter().flat_map(|crib| [crib.clone(), crib.to_uppercase()]).collect();
        let len = forms.iter().map(String::len).min().unwrap_or(0).min(COMPARED);
        let mut places = vec![std::array::from_fn(|_| vec![0; rules.len().div_ceil(64)]); len];
        let mut hidden = Buffer::default();
        for (number, rule) in rules.iter().enumerate() {
            for form in &forms {
                hidden.truncate(0);
                encrypt(rule, &form.as_bytes()[..form.ceil_char_boundary(len)], &mut hidden);
                for (place, &byte) in places.iter_mut().zip(&*hidden) {
                    place[usize::from(byte)][number / 64] |= 1 << (number % 64);
                }
            }
        }
        Self(places)
    }

    /// Whether some key may give a crib of `text`.
    pub fn passes(&self, text: &[u8]) -> bool {
        let Some(first) = self.0.first() else { return true };
        text.windows(self.0.len()).any(|window| {
            let keys = |word: usize| {
                self.0
                    .iter()
                    .zip(window)
                    .fold(u64::MAX, |keys, (place, &byte)| keys & place[usize::from(byte)][word])
            };
            (0..first[0].len()).any(|word| keys(word) != 0)
        })
    }
}
