//! These tests pin the crate's ciphers with long keys, its layers, and the ciphers of spans.

use decaesar::{Cipher, Span};

use super::{LONG, cracker};
use crate::{PLAIN, SHIFTED};

#[test]
fn each_cipher_with_a_long_key_has_its_name_its_key_and_its_rule() {
    let ciphers: [(&str, Cipher, &str, &[u8]); 7] = [
        ("vigenere-chars", Cipher::VigenereChars, "OAK", b"Hho fofri"),
        ("autokey", Cipher::Autokey, "OAK", b"Hho ylvwc"),
        ("repeating-xor", Cipher::RepeatingXor, "0x0102", b"Ujd\"ggspx"),
        ("repeating-xor", Cipher::RepeatingXor, "AB", b"\x15*$b''308"),
        ("substitution", Cipher::Substitution, "QWERTYUIOPASDFGHJKLZXCVBNM", b"Zit ytkkn"),
        ("substitution", Cipher::Substitution, "ZEBRAS", b"Qda saoox"),
        ("railfence", Cipher::Railfence, "3", b"Tfyh erer"),
    ];
    let all = Cipher::list("auto").unwrap();
    for (name, cipher, key, hidden) in ciphers {
        assert_eq!((name.parse(), cipher.to_string()), (Ok(cipher), name.to_owned()));
        assert!(Cipher::NAMES.contains(&name) && all.contains(&cipher), "{name}");
        let told = cracker(|o| {
            o.cipher = vec![cipher];
            o.key = Some(key.to_owned());
        });
        assert_eq!(told.encrypt(b"The ferry").unwrap(), hidden, "{name} {key}");
        assert_eq!(told.crack_bytes(hidden).text, b"The ferry", "{name} {key}");
    }
}

#[test]
fn a_long_key_is_found_and_can_be_given_back() {
    let plain = format!(
        "{LONG} Bring the maps to the old mill, and wait there for the others. If the weather \
         holds, we shall cross the river before dawn and reach the village by the evening. Nobody \
         must know which road we have taken, so burn this letter when you have read it."
    );
    let auto = cracker(|o| o.cipher = Cipher::list("auto").unwrap());
    for (cipher, key) in [
        (Cipher::VigenereChars, "OAK"),
        (Cipher::Autokey, "OAK"),
        (Cipher::RepeatingXor, "0x9b33d9"),
        (Cipher::Substitution, "QWERTYUIOPASDFGHJKLZXCVBNM"),
        (Cipher::Railfence, "3"),
    ] {
        let told = |key: &str| {
            cracker(|o| {
                o.cipher = vec![cipher];
                o.key = Some(key.to_owned());
            })
        };
        let hidden = told(key).encrypt(plain.as_bytes()).unwrap();
        let found = auto.crack_bytes(&hidden);
        assert_eq!((found.cipher, found.shift, &*found.text), (cipher, 0, plain.as_bytes()));
        assert_eq!(told(&found.key).crack_bytes(&hidden).text, plain.as_bytes(), "{cipher}");
    }
}

#[test]
fn rot13_needs_no_key_and_is_reported_as_a_shift() {
    assert_eq!(("rot13".parse(), Cipher::Rot13.to_string()), (Ok(Cipher::Rot13), "rot13".into()));
    assert!(Cipher::NAMES.contains(&"rot13"));
    let rot13 = cracker(|o| o.cipher = Cipher::list("rot13").unwrap());
    assert_eq!(rot13.encrypt(b"The ferry").unwrap(), b"Gur sreel");
    let found = rot13.crack("Gur sreel");
    assert_eq!((&*found.text, found.shift), ("The ferry", 13));
    assert_eq!((found.cipher, &*found.key), (Cipher::Caesar, "13"));
}

#[test]
fn encrypt_takes_a_shift_as_its_key() {
    let told = cracker(|o| o.key = Some("3".into()));
    assert_eq!(told.encrypt(PLAIN.as_bytes()).unwrap(), SHIFTED.as_bytes());
}

#[test]
fn each_layer_has_its_forms_and_its_name() {
    let each_byte = |write: fn(u8) -> String, between: &str| {
        PLAIN.bytes().map(write).collect::<Vec<_>>().join(between)
    };
    let unwrapper = cracker(|o| o.unwrap = true);
    for (hidden, layer) in [
        (each_byte(|byte| byte.to_string(), " "), "decimal"),
        (format!("[{}]", each_byte(|byte| byte.to_string(), ", ")), "decimal"),
        (each_byte(|byte| format!("(cid:{byte})"), ""), "decimal"),
        (each_byte(|byte| format!("{byte:08b}"), ""), "bits"),
        (each_byte(|byte| format!("{byte:08b}"), " "), "bits"),
        (each_byte(|byte| format!("\\x{byte:02x}"), ""), "hex"),
        (each_byte(|byte| format!("0x{byte:02x}"), ","), "hex"),
        (each_byte(|byte| format!("%{byte:02X}"), ""), "hex"),
        (each_byte(|byte| format!("{byte:02x}"), ":"), "hex"),
        ("krugkidgmvzhe6janrswc5tfomqgc5banzxw63q".into(), "base32"),
    ] {
        let found = unwrapper.crack(&hidden);
        assert_eq!((&*found.text, &*found.layers), (PLAIN, &[layer][..]), "{hidden}");
    }
    for hidden in ["20-8-5 6-5-18-18-25 12-5-1-22-5-19", "20 8 5 / 6 5 18 18 25 / 12 5 1 22 5 19"] {
        let found = unwrapper.crack(hidden);
        assert_eq!(found.text.to_lowercase(), "the ferry leaves");
        assert_eq!(found.layers, ["a1z26"]);
    }
    let found = unwrapper.crack("VABoAGUAIABmAGUAcgByAHkAIABsAGUAYQB2AGUAcwA=");
    assert_eq!((&*found.text, &*found.layers), ("The ferry leaves", &["base64", "utf16"][..]));
}

#[test]
fn a_span_names_its_cipher_key_and_layers() {
    let auto = cracker(|o| {
        o.spans = true;
        o.cipher = Cipher::list("auto").unwrap();
        o.unwrap = true;
    });
    let found =
        auto.crack(r#"token="dGhlIGtleSBpcyB1bmRlciB0aGUgbWF0" note: %96 76CCJ =62G6D 2E ?@@?"#);
    assert_eq!(found.text, r#"token="the key is under the mat" note: The ferry leaves at noon"#);
    assert_eq!(found.spans[0].layers, ["base64"]);
    let Span { cipher, key, layers, .. } = found.spans[1].clone();
    let fields: (Cipher, String, Vec<&'static str>) = (cipher, key, layers);
    assert_eq!(fields, (Cipher::Ascii94, "47".into(), Vec::new()));
}
