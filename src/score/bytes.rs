//! The cost of a text under every key of a cipher that moves single bytes, by the bytes alone.

use fearless_simd::Simd;

use super::family::Languages;
use super::prose;
use super::shape;
use crate::base::bits::{self, BIT, Eighths, weight};
use crate::cipher::{Direction, Rule};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;

/// The shares of prose that are letters, and of those that are capitals.
const LETTERS: f32 = 0.78;
const CAPITALS: f32 = 0.1;

/// The cost of each byte of plaintext, in the language that has it most.
pub fn plain_costs(languages: &Languages) -> [u8; 256] {
    let mut shares: [f32; 256] = std::array::from_fn(|byte| match byte as u8 {
        b' ' => 0.17,
        byte @ 0..0x80 if !byte.is_ascii_alphabetic() => {
            weight(-shape::cost('a', byte.into()) - 2 * BIT - prose::rarity(byte.into()))
        }
        _ => weight(-15 * BIT),
    });
    for model in &languages.models {
        let mut own = [0.0; 256];
        for letter in model.letters() {
            let share =
                LETTERS * weight(-i32::from(model.single(letter.symbol)) - i32::from(letter.extra));
            let forms = [
                (Some(letter.char), 1.0 - CAPITALS),
                (letter.char.to_uppercase().next(), CAPITALS),
            ];
            for (c, part) in forms.into_iter().filter_map(|(c, part)| Some((c?, part))) {
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    own[usize::from(byte)] += share * part / c.len_utf8() as f32;
                }
            }
        }
        shares.iter_mut().zip(own).for_each(|(share, own)| *share = share.max(own));
    }
    shares.map(|share| bits::cost(share.into()).min(255) as u8)
}

/// For one cipher and each byte of ciphertext: its cost under each key, in whole vectors.
pub struct ByteRows {
    keys: usize,
    rows: Vec<[u8; 32]>,
}

impl ByteRows {
    pub fn new(cipher: Cipher, costs: &[u8; 256]) -> Self {
        let keys: usize = match cipher {
            Cipher::Ascii94 => 94,
            Cipher::Ascii95 => 95,
            _ => 256,
        };
        let rules: Vec<_> = (0..keys.next_multiple_of(32))
            .map(|key| Rule::new(cipher, 0, &[(key % keys) as u8]))
            .collect();
        let row = |byte: u8| {
            let part = move |rules: &[Rule; 32]| {
                rules
                    .each_ref()
                    .map(|rule| costs[usize::from(rule.on_byte(byte, Direction::Decrypt))])
            };
            rules.as_chunks().0.iter().map(part)
        };
        Self { keys, rows: (0..=u8::MAX).flat_map(row).collect() }
    }

    #[inline(always)]
    fn add(&self, text: &[u8], totals: &mut [u16; 256]) {
        let width = self.keys.div_ceil(32);
        for (part, totals) in totals.as_chunks_mut().0[..width].iter_mut().enumerate() {
            *totals = add_up(text.iter().map(|&byte| &self.rows[usize::from(byte) * width + part]));
        }
    }

    /// The cost of `text`, of up to 256 bytes, under each key.
    pub fn totals<'t>(&self, kernel: Kernel, text: &[u8], totals: &'t mut [u16; 256]) -> &'t [u16] {
        dispatch!(kernel, simd => self.add(text, totals), else self.add(text, totals));
        &totals[..self.keys]
    }
}

/// The compiler makes vector code of this.
#[inline(always)]
pub fn add_up<'r>(rows: impl Iterator<Item = &'r [u8; 32]>) -> [u16; 32] {
    let mut sums = [0u16; 32];
    for row in rows {
        sums.iter_mut().zip(row).for_each(|(sum, &cost)| *sum = sum.wrapping_add(cost.into()));
    }
    sums
}

/// What a text costs as bytes that are drawn evenly from the least set that holds them.
pub fn as_random(text: &[u8]) -> Eighths {
    let set = |is_in: fn(&u8) -> bool, size: f64| text.iter().all(is_in).then_some(size);
    let size = set(u8::is_ascii_hexdigit, 16.0)
        .or_else(|| set(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7' | b'='), 32.0))
        .or_else(|| set(|byte| byte.is_ascii_alphanumeric() || b"+/-_=".contains(byte), 64.0))
        .or_else(|| set(|byte| (b' '..=b'~').contains(byte), 95.0));
    text.len() as Eighths * bits::cost(1.0 / size.unwrap_or(256.0))
}
