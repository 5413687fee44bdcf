//! The shift's relatives and wrappings.

use data_encoding::{BASE32, BASE64, BASE64URL_NOPAD, HEXUPPER};
use decaesar::{Cipher, Cracker, Keys, Model, Options};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

const LONG: &str =
    "Keep the lamp under the stairs until the ferry has left the harbour, then wait.";

fn told(cipher: &str, key: &str) -> Cracker {
    cracker(|o| (o.cipher, o.key) = (Cipher::list(cipher).unwrap(), Some(key.into())))
}

fn auto(adjust: impl FnOnce(&mut Options)) -> Cracker {
    cracker(|options| {
        (options.cipher, options.unwrap) = (Cipher::list("auto").unwrap(), true);
        adjust(options);
    })
}

fn hide(cipher: &str, key: &str, text: &str) -> String {
    String::from_utf8(told(cipher, key).encrypt(text.as_bytes()).unwrap()).unwrap()
}

fn sentences(count: usize) -> Vec<String> {
    held_out("en-sentences")
        .into_iter()
        .filter(|s| s.len() > 80 && s.is_ascii())
        .take(count)
        .collect()
}

#[test]
fn each_cipher_follows_its_rule_both_ways() {
    for (cipher, key, expected) in [
        ("caesar", "-1", &b"Zx, ya!"[..]),
        ("ascii94", "47", b"pJ[ K3P"),
        ("ascii95", "94", b"@x+~ya "),
        ("bytes", "227", b"$\\\x0F\x03]E\x04"),
        ("XOR", "0x17", b"Vn;7mu6"),
        ("affine", "5, 8", b"Iy, dn!"),
        ("atbash", "25,25", b"Zb, ay!"),
        ("progressive", "3,1", b"Dc, eh!"),
        ("Vigenère", "oak", b"Oy, jp!"),
        ("beaufort", "OAK", b"Oc, ln!"),
        ("vigenere-chars", "OAK", b"Oy, zl!"),
        ("autokey", "OA", b"Oy, zz!"),
        ("repeating-xor", "0x0120", b"@Y-\0{B "),
        ("repeating-xor", "  ", b"aY\x0C\0ZB\x01"),
        ("substitution", "zebra", b"Zx, ye!"),
        ("railfence", "3", b"Azy b,!"),
        ("rot13", "13", b"Nl, mo!"),
    ] {
        let told = told(cipher, key);
        assert_eq!(told.encrypt(b"Ay, zb!").unwrap(), expected, "{cipher}");
        let found = told.crack_bytes(expected);
        assert_eq!((&*found.text, found.confidence), (&b"Ay, zb!"[..], 1.0), "{cipher}");
    }
    assert_eq!(hide("vigenere", "BC", "a\x1b[1ma"), "b\x1b[1mc");
}

#[test]
fn keys_that_cannot_work_are_refused_with_the_reason() {
    for (cipher, key, reason) in [
        ("affine", "13,1", "no factor with 26"),
        ("affine", "5", "two numbers"),
        ("xor", "256", "one byte"),
        ("vigenere", "O4K", "letters"),
        ("beaufort", &"A".repeat(41), "40 letters"),
        ("repeating-xor", "0x9b3", "in hex"),
        ("railfence", "1", "rails"),
        ("atbash", "5,8", "25,25"),
        ("auto", "3", "one cipher"),
    ] {
        let mut options = Options::default();
        (options.cipher, options.key) = (Cipher::list(cipher).unwrap(), Some(key.into()));
        assert!(Cracker::new(&options).unwrap_err().to_string().contains(reason), "{key}");
    }
    assert!(Cipher::list("xor,enigma").unwrap_err().to_string().contains("'enigma'"));
}

#[test]
fn each_cipher_is_found_with_a_key_that_can_be_given_back() {
    let (auto, mut random) = (auto(|_| {}), Rng::with_seed(1));
    let mut wrong = Vec::new();
    for text in sentences(40) {
        let word: String = (0..random.usize(2..8)).map(|_| random.uppercase()).collect();
        let [small, odd] = [random.u8(1..26), [3, 5, 7, 9, 11, 15, 25][random.usize(..7)]];
        let (byte, pair) = (random.u8(1..94).to_string(), format!("{odd},{small}"));
        for cipher in &Cipher::NAMES[..=Cipher::Beaufort as usize] {
            let key = match *cipher {
                "vigenere" | "beaufort" => &word,
                "affine" | "progressive" => &pair,
                "atbash" => "atbash",
                _ => &byte,
            };
            let hidden = told(cipher, key).encrypt(text.as_bytes()).unwrap();
            let found = auto.crack_bytes(&hidden);
            assert_eq!(
                told(&found.cipher.to_string(), &found.key).crack_bytes(&hidden).text,
                found.text
            );
            wrong.extend((found.text != text.as_bytes()).then(|| (cipher, key.to_owned())));
        }
    }
    assert!(wrong.len() <= 2, "{wrong:?}");
}

#[test]
fn the_simplest_cipher_that_fits_is_reported() {
    let auto = auto(|_| {});
    for (cipher, key, simplest) in [
        ("vigenere", "DDD", "caesar 3"),
        ("vigenere", "OAKOAK", "vigenere OAK"),
        ("vigenere", "DQ", "progressive 3,13"),
        ("beaufort", "Z", "affine 25,25"),
        ("affine", "1,0", "caesar 0"),
    ] {
        let found = auto.crack(&hide(cipher, key, LONG));
        assert_eq!(
            (&*found.text, format!("{} {}", found.cipher, found.key)),
            (LONG, simplest.into())
        );
    }
}

#[test]
fn groups_of_five_and_other_languages_work() {
    let letters: Vec<_> = LONG.to_uppercase().chars().filter(char::is_ascii_alphabetic).collect();
    let grouped = String::from_iter(letters.chunks(5).collect::<Vec<_>>().join(&' '));
    for (cipher, key) in [("vigenere", "LEMON"), ("affine", "5,8"), ("progressive", "3,1")] {
        assert_eq!(auto(|_| {}).crack(&hide(cipher, key, &grouped)).text, grouped);
    }
    let (french, russian) = (
        "Le jardinier a brûlé la lettre derrière le vieux chêne avant de partir pour la ville",
        "Поезд уходит с главной площади в восемь часов, и мы будем ждать тебя у старого моста",
    );
    for (text, lang, cipher, key) in [
        (french, "fr", "beaufort", "CLEF"),
        (russian, "ru", "vigenere", "КЛЮЧ"),
        (russian, "ru", "xor", "0x05"),
    ] {
        let all = || Model::builtin("auto").unwrap();
        let told = cracker(|o| {
            (o.lang, o.cipher, o.key) = (all(), Cipher::list(cipher).unwrap(), Some(key.into()))
        });
        let found = auto(|o| o.lang = all()).crack_bytes(&told.encrypt(text.as_bytes()).unwrap());
        assert_eq!((&*found.text, &*found.lang, &*found.key), (text.as_bytes(), lang, key));
    }
}

#[test]
fn layers_are_peeled_on_both_sides_of_the_cipher() {
    let (base64, backwards) = (
        |text: &str| BASE64.encode(text.as_bytes()),
        |text: &str| String::from_iter(text.chars().rev()),
    );
    let shifted = encrypt(LONG, 7);
    for (hidden, layers) in [
        (base64(&format!("{LONG}\n")), "base64"),
        (BASE64URL_NOPAD.encode(hide("xor", "0x2a", LONG).as_bytes()), "base64"),
        (BASE32.encode(shifted.as_bytes()).to_lowercase(), "base32"),
        (HEXUPPER.encode(base64(&backwards(&shifted)).as_bytes()), "hex base64 reverse"),
        (backwards(&base64(&hide("vigenere", "OAK", LONG))), "reverse base64"),
        (encrypt(&base64(LONG), 13), "base64"),
        (hide("ascii94", "47", &base64(&base64(LONG))), "base64 base64"),
        (base64(&hide("atbash", "atbash", &base64(LONG))), "base64 base64"),
    ] {
        let found = auto(|_| {}).crack(&hidden);
        assert_eq!((&*found.text, &*found.layers.join(" ")), (LONG, layers), "{hidden}");
    }
    let four = base64(&base64(&base64(&base64(&shifted))));
    assert_eq!(auto(|_| {}).crack(&four).text, four);
}

#[test]
fn what_nothing_explains_is_left_as_it_came() {
    let mut random = Rng::with_seed(2);
    let mut messages = Vec::from_iter(["12:30 -- 4 + 4", "", "2049", "Yes?"].map(str::to_owned));
    for text in sentences(60) {
        messages.push(
            text.chars().map(|c| if c.is_alphabetic() { random.lowercase() } else { c }).collect(),
        );
        messages.push(BASE64.encode(&Vec::from_iter((0..48).map(|_| random.u8(..)))));
    }
    let found = auto(|_| {}).crack_many(&messages);
    found.iter().zip(&messages).for_each(|(one, message)| assert_eq!(&one.text, message));
    assert!(found[4..].iter().all(|one| one.confidence < 0.5));
}

#[test]
fn a_short_message_takes_a_long_key_from_its_neighbour_or_from_all() {
    let plain = ["Come at once", &LONG.repeat(2), "Bring the map", "Not today"];
    let hidden = plain.map(|text| hide("vigenere", "BLACKBIRD", text));
    let texts = |keys, hidden: &[String]| {
        Vec::from_iter(auto(|o| o.keys = keys).crack_many(hidden).into_iter().map(|one| one.text))
    };
    assert_eq!(texts(Keys::Runs, &hidden), plain);
    assert_ne!(texts(Keys::Each, &hidden)[0], plain[0]);

    let plain = Vec::from_iter(sentences(30).iter().map(|text| text[..18].to_owned()));
    let hidden = Vec::from_iter(plain.iter().map(|text| hide("beaufort", "BLACKBIRDS", text)));
    assert_eq!(texts(Keys::One, &hidden), plain);
}

#[test]
fn a_crib_finds_a_key_that_no_language_would() {
    let (flag, search) = ("zq{x9_k2v_77q}", auto(|o| o.crib = vec!["ZQ{x9".into()]));
    assert_eq!(search.crack(&hide("xor", "0x11", flag)).text, flag);
    let ranked = Vec::from_iter(auto(|_| {}).candidates(&hide("affine", "5,8", LONG)));
    assert!(ranked.len() > 26 && ranked[0].text == LONG && ranked[1].confidence < 0.01);
}
