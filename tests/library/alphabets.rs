//! Alphabets and digits.

use decaesar::{Alphabet, Case, Cracker, Digits, Keys, Method, Model, Options};

use crate::cracker;
use crate::support::*;

pub const RU33: &str = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя";
const SPANISH: &str = "abcdefghijklmnñopqrstuvwxyz";
const RUSSIAN: &str = "Завтра утром мы встретимся у старого моста, если не будет дождя";

fn over(alphabet: &str, lang: &str) -> Cracker {
    cracker(|o| {
        (o.alphabet, o.lang) = (Some(alphabet.parse().unwrap()), Model::builtin(lang).unwrap())
    })
}

#[test]
fn every_key_of_every_alphabet_is_found() {
    let (ascii94, ascii95) = (String::from_iter('!'..='~'), String::from_iter(' '..='~'));
    let ru32 = RU33.replace('ё', "");
    for (name, symbols, lang, text) in [
        ("ascii94", &*ascii94, "en", "Meet me at 10:30, by the old mill!"),
        ("ascii95", &*ascii95, "en", LAMP),
        ("ru33", RU33, "ru", RUSSIAN),
        ("ru32", &*ru32, "ru", RUSSIAN),
        (SPANISH, SPANISH, "es", "Mañana el niño irá a la montaña"),
    ] {
        let cracker = over(name, lang);
        for shift in 0..symbols.chars().count() {
            let cipher = encrypt_over(symbols, text, shift);
            assert_eq!(cracker.encode(text, shift as i64), cipher);
            let found = cracker.crack(&cipher);
            assert_eq!((&*found.text, usize::from(found.shift)), (text, shift), "{name}");
            assert!(found.confidence > 0.99, "{found:?}");
        }
        assert_eq!(cracker.candidates(text).count(), symbols.chars().count());
    }
}

#[test]
fn the_russian_alphabet_in_use_is_found_with_or_without_the_key() {
    for (name, symbols) in [("ru33", RU33.to_owned()), ("ru32", RU33.replace('ё', ""))] {
        for shift in [None, Some(7)] {
            let russian = cracker(|o| (o.lang, o.shift) = (Model::builtin("ru").unwrap(), shift));
            let found = russian.crack(&encrypt_over(&symbols, RUSSIAN, 7));
            assert_eq!((&*found.text, &*found.alphabet), (RUSSIAN, name));
        }
    }
}

#[test]
fn a_russian_alphabet_implies_russian() {
    assert_eq!(
        cracker(|o| o.alphabet = "ru33".parse().ok()).crack(&encrypt_over(RU33, RUSSIAN, 5)).lang,
        "ru"
    );
}

#[test]
fn plain_words_in_another_script_do_not_hide_the_cipher() {
    let auto = cracker(|o| o.lang = Model::builtin("auto").unwrap());
    let text = "Мы купили билеты: The Royal Opera House presents a night of the best new music";
    assert_eq!(auto.crack(&encrypt_over(RU33, text, 9)).text, text);
    assert_eq!(auto.crack(&encrypt(text, 9)).text, text);
}

#[test]
fn accents_are_evidence_and_stay() {
    let french = over("latin", "fr");
    for word in ["été", "fenêtre", "déjà", "forêt"] {
        assert_eq!(french.crack(&encrypt(word, 11)).text, word);
    }
}

#[test]
fn encoding_and_decoding_are_inverse_for_every_key() {
    let text = "Año 1907, Ёж & Zoë: 0-9?";
    for (alphabet, digits) in [
        ("latin", Digits::Shift),
        ("latin", Digits::Rot5),
        ("ru33", Digits::Shift),
        (SPANISH, Digits::Shift),
        ("αβγδ", Digits::Rot5),
        ("ascii95", Digits::Keep),
    ] {
        for shift in (-100..100).chain([i64::MIN, i64::MAX]) {
            let told = cracker(|o| {
                (o.alphabet, o.digits, o.shift) = (alphabet.parse().ok(), digits, Some(shift))
            });
            assert_eq!(told.crack(&told.encode(text, shift)).text, text, "{alphabet} {shift}");
        }
    }
}

#[test]
fn digits_move_by_five_or_by_the_key() {
    assert_eq!(cracker(|o| o.digits = Digits::Rot5).encode("gate 2049", 13), "tngr 7594");
    let by_key = cracker(|o| o.digits = Digits::Shift);
    assert_eq!(by_key.encode("gate 2049", 12), "smfq 4261");
    let lines = [FERRY, "2049", LAMP].map(|line| by_key.encode(line, -3));
    assert_eq!(by_key.crack_many(&lines)[1].text, "2049");
}

#[test]
fn digits_alone_say_nothing_of_their_key() {
    for (keys, method) in [
        (Keys::Each, Method::Model),
        (Keys::One, Method::Model),
        (Keys::One, Method::TopE),
        (Keys::Runs, Method::Frequency),
    ] {
        let cracker = cracker(|o| (o.digits, o.keys, o.method) = (Digits::Shift, keys, method));
        assert!(cracker.crack_many(&["2049", ""])[0].confidence < 0.2, "{keys} {method}");
        assert_eq!(cracker.crack_many(&["--"])[0].confidence, 1.0);
    }
}

#[test]
fn turkish_pairs_its_two_letters_i() {
    for spec in ["abcçdefgğhıijklmnoöprsştuüvyz", "ABCÇDEFGĞHIİJKLMNOÖPRSŞTUÜVYZ"] {
        let told = cracker(|o| (o.alphabet, o.shift) = (spec.parse().ok(), Some(1)));
        assert_eq!(told.encode("HIİ hıi", 1), "IİJ ıij");
    }
}

#[test]
fn upper_case_covers_the_alphabet_and_nothing_else() {
    let told =
        cracker(|o| (o.alphabet, o.case, o.shift) = ("ru33".parse().ok(), Case::Upper, Some(1)));
    assert_eq!(told.crack("бв é x").text, "АБ é X");
}

#[test]
fn bad_alphabets_are_refused_by_name() {
    for (spec, cause) in
        [("abcñdñ", "'ñ'"), ("ru34", "ru33"), ("a", "2 to 128"), ("ab\n", "control")]
    {
        let error = spec.parse::<Alphabet>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut options = Options::default();
    options.alphabet = "աբգդ".parse().ok();
    assert!(Cracker::new(&options).unwrap_err().to_string().contains("աբգդ"));
    (options.alphabet, options.digits) = ("ascii94".parse().ok(), Digits::Rot5);
    assert!(Cracker::new(&options).unwrap_err().to_string().contains("digits"));
}
