//! Long keys, whole alphabets, the rail fence, and the ways in which bytes are written down.

use data_encoding::{BASE32, BASE64, HEXLOWER};
use decaesar::{Cipher, Cracker, Keys, Model, Options, crack_stream};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

const STORY: &str = "Keep the lamp under the stairs until the ferry has left the harbour, then wait for us by the old mill.";

fn auto(adjust: impl FnOnce(&mut Options)) -> Cracker {
    cracker(|options| {
        (options.cipher, options.unwrap) = (Cipher::list("auto").unwrap(), true);
        adjust(options);
    })
}

fn told(lang: &str, cipher: &str, key: &str) -> Cracker {
    cracker(|o| {
        (o.lang, o.cipher, o.key) =
            (Model::builtin(lang).unwrap(), Cipher::list(cipher).unwrap(), Some(key.into()))
    })
}

fn streamed(cracker: &Cracker, text: &str) -> String {
    let mut out = Vec::new();
    crack_stream(cracker, text.as_bytes(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn each_is_found_in_every_language_with_a_key_that_can_be_given_back() {
    let mut random = Rng::with_seed(3);
    for lang in ["en", "de", "es", "fr", "it", "la", "nl", "pt", "ru"] {
        let text = held_out(&format!("{lang}-sentences"))[20..28].join(" ");
        let auto = auto(|options| options.lang = Model::builtin(lang).unwrap());
        let mut letters: Vec<_> =
            if lang == "ru" { ('а'..='я').collect() } else { ('a'..='z').collect() };
        random.shuffle(&mut letters);
        let word = |len: usize| String::from_iter(&letters[..len]);
        for (cipher, key) in [
            ("vigenere", word(25)),
            ("vigenere-chars", word(7)),
            ("autokey", word(6)),
            ("substitution", word(26)),
            ("railfence", "5".into()),
            ("repeating-xor", "0x9b33d90a7f".into()),
        ] {
            let hidden = told(lang, cipher, &key).encrypt(text.as_bytes()).unwrap();
            let found = auto.crack_bytes(&hidden);
            let wrong = found.text.iter().zip(text.bytes()).filter(|(a, b)| *a != b).count();
            // The rarest letters of a substitution may be a guess, which then says so.
            let is_guess = cipher == "substitution" && wrong < 8 && found.confidence < 0.9;
            assert!(
                found.cipher.to_string() == cipher && (wrong == 0 || is_guess),
                "{lang} {cipher} {wrong} {}",
                found.cipher
            );
            assert_eq!(told(lang, cipher, &found.key).crack_bytes(&hidden).text, found.text);
        }
    }
}

#[test]
fn bytes_are_read_however_they_are_written_down() {
    let (auto, secret) = (auto(|_| {}), encrypt(STORY, 3));
    let listed = |form: fn(u8) -> String, between: &str| {
        Vec::from_iter(secret.bytes().map(form)).join(between)
    };
    let wide: Vec<u8> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (written, layers) in [
        (listed(|byte| format!("\\x{byte:02x}"), ""), "hex"),
        (format!("{{{}}}", listed(|byte| format!("0x{byte:02X}"), ", ")), "hex"),
        (listed(|byte| format!("%{byte:02X}"), ""), "hex"),
        (listed(|byte| format!("{byte:02x}"), "-"), "hex"),
        (listed(|byte| format!("{byte:02x}"), ";"), "hex"),
        (
            encrypt(&Vec::from_iter(STORY.bytes().map(|byte| format!("{byte:02x}"))).join(" "), 13),
            "hex",
        ),
        (format!("[{}]", listed(|byte| byte.to_string(), ", ")), "decimal"),
        (
            Vec::from_iter(STORY.bytes().map(|byte| format!("(cid:{})", byte - 29))).concat(),
            "decimal",
        ),
        (listed(|byte| format!("{byte:08b}"), ""), "bits"),
        (listed(|byte| format!("{byte:b}"), " "), "bits"),
        (BASE64.encode(&wide), "base64 utf16"),
    ] {
        let found = auto.crack(&written);
        assert_eq!((&*found.text, &*found.layers.join(" ")), (STORY, layers), "{written}");
    }
    for written in ["20-8-5 6-5-18-18-25 12-5-1-22-5-19", "20 8 5 / 6 5 18 18 25 / 12 5 1 22 5 19"]
    {
        assert_eq!(auto.crack(written).text, "the ferry leaves");
    }
}

#[test]
fn a_keyword_runs_on_or_starts_again() {
    let lines = held_out("en-sentences")[..900].join("\n").repeat(12) + "\n";
    for cipher in ["vigenere", "vigenere-chars"] {
        let hide = |text: &str| {
            String::from_utf8(told("en", cipher, "OAKTREE").encrypt(text.as_bytes()).unwrap())
                .unwrap()
        };
        let one = auto(|options| options.keys = Keys::One);
        let (running, afresh) =
            (hide(&lines), lines.split_inclusive('\n').map(hide).collect::<String>());
        assert!(streamed(&one, &running) == lines && streamed(&one, &afresh) == lines, "{cipher}");
        let rows = one.crack_many(&Vec::from_iter(running.lines()));
        assert!(rows.iter().map(|row| &row.text).eq(lines.lines()), "{cipher}");
    }
}

#[test]
fn a_crib_gives_a_long_key_and_makes_nothing_of_noise() {
    let (flag, cribbed) = (
        "someCTF{K3Y5_4R3_5H0R7_9f1c_77aQz}",
        auto(|options| options.crib = vec!["someCTF{".into()]),
    );
    for (cipher, key) in [
        ("vigenere", "OAK"),
        ("vigenere", "HARBOUR"),
        ("repeating-xor", "0x9b33d9"),
        ("repeating-xor", "s3cr3t!k"),
    ] {
        let hidden = told("en", cipher, key).encrypt(flag.as_bytes()).unwrap();
        let written = if cipher == "vigenere" {
            String::from_utf8(hidden).unwrap()
        } else {
            HEXLOWER.encode(&hidden)
        };
        assert_eq!(cribbed.crack(&written).text, flag, "{key}");
    }
    let (cribbed, mut random) =
        (auto(|options| options.crib = vec!["river".into()]), Rng::with_seed(4));
    for _ in 0..50 {
        let letters: String =
            (0..40).map(|at| if at % 6 == 5 { ' ' } else { random.lowercase() }).collect();
        let bytes = BASE32.encode(&Vec::from_iter((0..30).map(|_| random.u8(..))));
        assert!([letters, bytes].iter().all(|noise| cribbed.crack(noise).confidence < 0.9));
    }
}

#[test]
fn what_is_not_cracked_gets_a_low_confidence() {
    let in_columns: String =
        (0..7).flat_map(|column| STORY.chars().skip(column * 3 % 7).step_by(7)).collect();
    for text in ["900 16 21 26", "841 12 0 27 14 0"] {
        assert_eq!(auto(|_| {}).crack(text).text, text);
    }
    for text in
        ["... --- ... / .... . .-.. .--.", &in_columns, "<+ohcAo(mpH#R>5@<6dNF!+m6+Du+>+Du*?"]
    {
        let found = auto(|_| {}).crack(text);
        assert!(found.text == text && found.confidence < 0.5, "{found:?}");
    }
}
