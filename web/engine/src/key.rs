//! Work under a key that is known: encrypting, showing how the key works, and turning it by hand.
//!
//! Each function takes a cracker that has been given that key.

use decaesar::Cracker;
use decaesar::internal::{config, key_table, letter_shares};
use serde::Serialize;

use crate::Outcome;
use crate::reading::Recipe;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Ciphertext {
    text: String,
    is_hex: bool,
}

/// The alphabet in order, and what the key makes of each symbol.
#[derive(Serialize)]
struct Table {
    plain: String,
    cipher: String,
}

/// One symbol's share of the ciphertext, of the plaintext and of the language.
#[derive(Serialize)]
struct Letter {
    symbol: char,
    cipher: f64,
    plain: f64,
    usual: f64,
}

/// What a teacher shows of a key.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// There is no table for a cipher that encrypts one letter in several ways.
    table: Option<Table>,
    /// The ciphertext of each plaintext.
    ciphertexts: Vec<Ciphertext>,
    letters: Vec<Letter>,
    /// How many shifts the alphabet has.
    shift_count: u8,
}

/// Encrypts `plaintext`. A ciphertext that could not be copied as text comes in hex, which cracking
/// unwraps.
fn encrypt(cracker: &Cracker, plaintext: &str) -> Outcome<Ciphertext> {
    let bytes = cracker.encrypt(plaintext.as_bytes())?;
    let is_new_control = |c: char| c.is_control() && !plaintext.contains(c);
    Ok(match str::from_utf8(&bytes) {
        Ok(text) if !text.contains(is_new_control) => {
            Ciphertext { text: text.to_owned(), is_hex: false }
        }
        _ => {
            let text = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            Ciphertext { text, is_hex: true }
        }
    })
}

/// Encrypts `plaintexts`, and shows how the key of `recipe` works on them.
pub fn describe(cracker: &Cracker, plaintexts: &[String], recipe: &Recipe) -> Outcome<Description> {
    let config = config(cracker);
    let ciphertexts =
        plaintexts.iter().map(|text| encrypt(cracker, text)).collect::<Outcome<Vec<_>>>()?;
    let whole_ciphertext: String = ciphertexts.iter().map(|own| own.text.as_str()).collect();
    // The answer for any message names the key that was given, in the form that the table needs.
    let given = cracker.crack(&whole_ciphertext);
    let table =
        key_table(config, &given).map(|table| Table { plain: table.plain, cipher: table.cipher });

    let shares = |text: &str| letter_shares(config, text.as_bytes(), &given.alphabet, &recipe.lang);
    let letters = std::iter::zip(shares(&whole_ciphertext), shares(&plaintexts.concat()))
        .map(|(cipher, plain)| Letter {
            symbol: plain.symbol,
            cipher: cipher.seen,
            plain: plain.seen,
            usual: plain.usual,
        })
        .collect();
    Ok(Description { table, ciphertexts, letters, shift_count: config.shift_count() })
}

/// What `plaintexts`, which came of the shift in `recipe`, would be under `shift`. Since this starts
/// from the plaintexts, any layer that was peeled off stays off.
pub fn turn(cracker: &Cracker, plaintexts: &[String], recipe: &Recipe, shift: u8) -> Vec<String> {
    let difference = i64::from(recipe.shift) - i64::from(shift);
    plaintexts.iter().map(|text| cracker.encode(text, difference)).collect()
}
