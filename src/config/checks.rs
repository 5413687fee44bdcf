//! The options that cannot go together.

use crate::base::{Alphabet, Error};
use crate::options::{Cipher, Digits, Method, Options};
use crate::score::spelling::{MOST_LETTERS, is_spelled};
use crate::score::{Family, Languages};

/// Checks what encrypting needs, as decoding does.
pub fn for_any_run(options: &Options, languages: &Languages) -> Result<(), Error> {
    if !(0.0..=1.0).contains(&options.min_confidence) {
        let given = options.min_confidence;
        return Err(Error::bad_value(format!("the least confidence is from 0 to 1, not {given}")));
    }
    let has_digits = |alphabet: &&Alphabet| ('0'..='9').any(|digit| alphabet.contains(digit));
    let with_digits = languages.families.iter().map(|family| &family.alphabet).find(has_digits);
    match with_digits {
        Some(alphabet) if options.digits != Digits::Keep => Err(Error::conflict(format!(
            "the alphabet '{alphabet}' already shifts digits, so digits must be 'keep'"
        ))),
        _ => Ok(()),
    }
}

/// Checks that keys can be searched for in the way that `options` asks.
pub fn for_decoding(options: &Options, languages: &Languages) -> Result<(), Error> {
    let alphabet_where = |is_unfit: fn(&Family) -> bool| {
        languages.families.iter().find(|family| is_unfit(family)).map(|family| &family.alphabet)
    };
    let method = options.method;
    let has_key = options.shift.is_some() || options.key.is_some();
    let is_affine =
        |cipher: &Cipher| matches!(cipher, Cipher::Caesar | Cipher::Affine | Cipher::Atbash);
    let takes_any_alphabet =
        !options.unwrap && options.cipher.iter().all(is_affine) && languages.families.len() == 1;
    let cause = if let Some(alphabet) = alphabet_where(|family| family.models.is_empty())
        && !has_key
    {
        format!(
            "no chosen language is written in the alphabet '{alphabet}'; choose another language, \
             give the shift, or train a model"
        )
    } else if options.spans && method != Method::Model {
        format!("spans are found by their words, and not by the method '{method}'")
    } else if let Some(alphabet) =
        alphabet_where(|family| family.models.is_empty() || family.alphabet.contains(' '))
        && options.spans
    {
        format!(
            "spans are found by their words, which needs a language that is written in the alphabet \
             '{alphabet}', and spaces that stay"
        )
    } else if options.is_beyond_caesar() && method != Method::Model {
        format!("other ciphers and wrappings cannot go with the method '{method}'")
    } else if let Some(alphabet) = alphabet_where(|family| !is_spelled(&family.alphabet))
        && options.is_beyond_caesar()
        && !takes_any_alphabet
    {
        format!(
            "wrappings and other ciphers than affine cannot go with the alphabet '{alphabet}', which \
             is not one of up to {MOST_LETTERS} letters"
        )
    } else {
        return Ok(());
    };
    Err(Error::conflict(cause))
}
