//! The languages' own alphabets, and the other rings that people shift over.

use decaesar::{Cipher, Cracker, Keys, Model, Options};

use crate::cracker;
use crate::support::*;

const NATIONAL: [&str; 8] = ["da", "el", "es", "fi", "pl", "sv", "tr", "uk"];
const POLISH: &str = "Prom odpływa jutro w południe, więc bądź gotów";

/// Encrypts over the alphabet with this `name`.
fn over(name: &str) -> Cracker {
    cracker(|o| o.alphabet = Some(name.parse().unwrap()))
}

fn sentences(code: &str) -> Vec<String> {
    let all = held_out(&format!("{code}-sentences")).into_iter();
    all.filter(|line| line.chars().filter(|c| c.is_alphabetic()).count() >= 20).take(100).collect()
}

/// How many of the held-out sentences of language `code` a default run gets wrong, when each has
/// its own key over `alphabet`.
fn misses(code: &str, alphabet: &str) -> usize {
    let plain = sentences(code);
    let hider = over(alphabet);
    let hidden: Vec<_> = plain.iter().zip(0..).map(|(line, i)| hider.encode(line, 7 * i)).collect();
    let found = cracker(|_| {}).crack_many(&hidden);
    found.iter().zip(&plain).filter(|(found, plain)| found.text != **plain).count()
}

#[test]
fn each_name_stands_for_its_letters() {
    for (name, plain, hidden) in [
        ("da", "Zæøå", "Æøåa"),
        ("el", "Ωρα άλλος", "Ασβ άμμπς"),
        ("es", "Niño", "Ñjop"),
        ("fi", "Zåäö", "Åäöa"),
        ("pl", "Żal pq", "Aął rq"),
        ("sv", "Zåäö", "Åäöa"),
        ("tr", "HIİ hıi", "IİJ ıij"),
        ("uk", "Гия ї", "Ґіа й"),
    ] {
        assert_eq!(over(name).encode(plain, 1), hidden, "{name}");
    }
}

#[test]
fn no_flag_is_needed_over_either_alphabet() {
    let over_latin = ["cs", "da", "fi", "id", "pl", "sv", "tr"].map(|code| (code, "latin"));
    for (code, alphabet) in over_latin.into_iter().chain(NATIONAL.map(|code| (code, code))) {
        let misses = misses(code, alphabet);
        assert!(misses <= 2, "{code} over {alphabet}: {misses}");
    }
}

#[test]
fn plain_text_in_every_language_stays() {
    for model in Model::builtin("auto").unwrap() {
        let plain = sentences(model.name());
        for (found, plain) in cracker(|_| {}).crack_many(&plain).iter().zip(&plain) {
            assert_eq!(found.text, *plain);
        }
    }
}

#[test]
fn a_lone_message_is_found_under_every_key() {
    let spanish = "La llave esta debajo de la mesa del comedor";
    let ukrainian = "Завтра вранці ми зустрінемося біля старого мосту";
    for (code, len, plain) in [("es", 27, spanish), ("pl", 32, POLISH), ("uk", 33, ukrainian)] {
        for shift in 1..len {
            let found = decaesar::crack(&over(code).encode(plain, shift));
            assert_eq!((&*found.text, &*found.lang), (plain, code), "{shift}");
        }
    }
}

#[test]
fn a_named_alphabet_implies_its_language() {
    for code in NATIONAL {
        let plain = &sentences(code)[0];
        let found = over(code).crack(&over(code).encode(plain, 9));
        assert_eq!((&found.text, &*found.lang, &*found.alphabet), (plain, code, code));
    }
}

#[test]
fn short_lines_take_the_national_key_of_their_neighbours() {
    let plain = [POLISH, POLISH, "Tak", "Na pewno", POLISH, POLISH];
    let hidden = plain.map(|line| over("pl").encode(line, 11));
    for keys in [Keys::Runs, Keys::One] {
        let found = cracker(|o| o.keys = keys).crack_many(&hidden);
        assert_eq!(Vec::from_iter(found.iter().map(|found| &found.text)), plain, "{keys}");
    }
}

#[test]
fn cribs_and_learning_work_over_a_national_alphabet() {
    let hidden = over("pl").encode("bądź", 4);
    assert_eq!(cracker(|o| o.crib = vec!["bądź".into()]).crack(&hidden).text, "bądź");
    let hidden = [over("pl").encode(POLISH, 4), over("pl").encode(POLISH, 9)];
    assert!(cracker(|o| o.learn = true).crack_many(&hidden).iter().all(|one| one.text == POLISH));
}

#[test]
fn a_known_key_keeps_to_a_to_z() {
    let told = cracker(|o| (o.lang, o.shift) = (Model::builtin("es").unwrap(), Some(1)));
    assert_eq!(told.crack("nbñbob").text, "mañana");
}

#[test]
fn the_space_and_the_digits_may_be_in_the_ring() {
    let all = cracker(|o| o.all = true);
    for (added, cipher, plain) in [
        (" ", Cipher::Space27, "send more horses to the north gate before the night"),
        (
            "0123456789",
            Cipher::Alnum36,
            "the heavy ferry leaves every day at 1230 from the west quay",
        ),
    ] {
        let ring = format!("{LATIN}{added}");
        // Under shift 1 no letter becomes a digit, so nothing shows that the digits have moved.
        for shift in 2..ring.len() {
            let hidden = encrypt_over(&ring, plain, shift);
            let found = all.crack(&hidden);
            assert_eq!((&*found.text, found.cipher), (plain, cipher), "{shift}");
            assert_eq!(all.crack(&hidden.to_uppercase()).text, plain.to_uppercase(), "{shift}");
        }
    }
}

#[test]
fn affine_takes_any_alphabet() {
    let plain = "Meet me at 10:30 by the old mill, and bring the lamp";
    for alphabet in ["ascii95", "ascii94", " abcdefghijklmnopqrstuvwxyz.,"] {
        let affine = |o: &mut Options| {
            o.alphabet = alphabet.parse().ok();
            o.cipher = vec![Cipher::Affine];
        };
        let hider = cracker(|o| {
            affine(o);
            o.key = Some("7,12".into());
        });
        let found = cracker(affine).crack_bytes(&hider.encrypt(plain.as_bytes()).unwrap());
        assert_eq!((&*found.text, &*found.key), (plain.as_bytes(), "7,12"), "{alphabet}");
    }
}

#[test]
fn an_unknown_language_points_to_training() {
    assert!(Model::builtin("hu").unwrap_err().to_string().contains("decaesar train"));
}
