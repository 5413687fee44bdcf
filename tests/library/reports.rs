//! What is reported of a changed message is enough to make it again.

use data_encoding::{BASE32, BASE64, HEXLOWER};
use decaesar::{Cipher, Digits, Keys, Options};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

fn wrap(text: Vec<u8>, layer: &str, pads: bool) -> Vec<u8> {
    let mut coded: Vec<u8> = match layer {
        "base64" => BASE64.encode(&text).into(),
        "base32" => BASE32.encode(&text).into(),
        "hex" => HEXLOWER.encode(&text).into(),
        _ => match String::from_utf8(text) {
            Ok(text) => String::from_iter(text.chars().rev()).into(),
            Err(bytes) => bytes.into_bytes().into_iter().rev().collect(),
        },
    };
    coded.retain(|&byte| byte != b'=' || pads || layer == "reverse");
    coded
}

/// `plain` under a cipher and `layers`, of which the first `outer` lie outside the cipher.
fn hide(
    plain: &[u8],
    (cipher, key, digits): (Cipher, &str, Digits),
    layers: &[&str],
    (outer, pads): (usize, bool),
) -> Vec<u8> {
    let wrap = |text, layer: &&str| wrap(text, layer, pads);
    let told = cracker(|o| (o.cipher, o.key, o.digits) = (vec![cipher], Some(key.into()), digits));
    let hidden = told.encrypt(&layers[outer..].iter().rev().fold(plain.to_vec(), wrap)).unwrap();
    layers[..outer].iter().rev().fold(hidden, wrap)
}

/// `text` without the choices that a coding ignores.
fn respelled(text: &[u8], layers: &[&str]) -> Vec<u8> {
    let respell = |&byte: &u8| match (layers.iter().find(|&&layer| layer != "reverse"), byte) {
        (None, _) => Some(byte),
        (_, b'=' | b' ' | b':') => None,
        (Some(&"base64"), b'-') => Some(b'+'),
        (Some(&"base64"), b'_') => Some(b'/'),
        (Some(&"base64"), _) => Some(byte),
        _ => Some(byte.to_ascii_lowercase()),
    };
    text.iter().filter_map(respell).collect()
}

#[test]
fn a_changed_message_can_be_rebuilt_from_its_cipher_key_and_layers() {
    let (mut random, sentences, mut changed) = (Rng::with_seed(1), held_out("en-sentences"), 0);
    let keys = [
        (Cipher::Caesar, "0"),
        (Cipher::Caesar, "7"),
        (Cipher::Ascii94, "47"),
        (Cipher::Xor, "0x11"),
        (Cipher::Vigenere, "OAK"),
    ];
    let flags: [fn(&mut Options); 6] = [
        |o| o.cipher = Cipher::list("auto").unwrap(),
        |o| o.cipher = vec![Cipher::Xor],
        |o| o.keys = Keys::One,
        |o| o.keys = Keys::Each,
        |o| o.digits = Digits::Shift,
        |o| o.crib = vec!["the".into()],
    ];
    for _ in 0..40 {
        let (picked, mut digits) =
            ([(); 2].map(|()| flags[random.usize(..flags.len())]), Digits::Keep);
        let cracker = cracker(|options| {
            picked.iter().for_each(|flag| flag(options));
            (options.unwrap, digits) = (true, options.digits);
        });
        let message = |_| {
            let symbols = ["=", "-", "A", "ab=", "0123", "-_+/", "4f: "][random.usize(..7)];
            let plain: String = match random.bool() {
                true => (0..random.usize(..30))
                    .flat_map(|_| random.choice(symbols.as_bytes()))
                    .map(|&byte| char::from(byte))
                    .collect(),
                false => sentences[random.usize(..1000)]
                    .chars()
                    .filter(char::is_ascii)
                    .take(60)
                    .collect(),
            };
            let layers = Vec::from_iter(
                (0..random.usize(..3))
                    .map(|_| ["base64", "base32", "hex", "reverse"][random.usize(..4)]),
            );
            let (cipher, key) = keys[random.usize(..keys.len())];
            String::from_utf8(hide(
                plain.as_bytes(),
                (cipher, key, digits),
                &layers,
                (random.usize(..=layers.len()), true),
            ))
            .unwrap()
        };
        let messages = Vec::from_iter((0..20).map(message));
        for (found, message) in cracker.crack_many(&messages).iter().zip(&messages) {
            let rebuilds = |way| {
                let rebuilt = hide(
                    found.text.as_bytes(),
                    (found.cipher, &found.key, digits),
                    &found.layers,
                    way,
                );
                respelled(&rebuilt, &found.layers) == respelled(message.as_bytes(), &found.layers)
            };
            // Text that is not UTF-8 comes back whole only as bytes.
            if found.text != *message && !found.text.contains('\u{FFFD}') {
                let mut ways =
                    (0..=found.layers.len()).flat_map(|outer| [(outer, true), (outer, false)]);
                assert!(ways.any(rebuilds), "{message:?} {found:?}");
                changed += 1;
            }
        }
    }
    assert!(changed > 150, "{changed}");
}
