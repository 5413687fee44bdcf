//! Methods, cribs, `only`, candidates and the least confidence.

use decaesar::{Cipher, Cracker, ErrorKind, Keys, Method, Model, Options, crack};

use crate::cracker;
use crate::support::*;

#[test]
fn frequency_is_the_likeliest_shift_under_the_published_percentages() {
    let percent = [
        8.08, 1.67, 3.18, 3.99, 12.56, 2.17, 1.80, 5.27, 7.24, 0.14, 0.63, 4.04, 2.60, 7.38, 7.47,
        1.91, 0.09, 6.42, 6.59, 9.15, 2.79, 1.00, 1.89, 0.21, 1.65, 0.07f64,
    ];
    let by_frequency = cracker(|o| o.method = Method::Frequency);
    for text in held_out("en-word-pairs") {
        let fit = |shift: u8| -> f64 {
            let letters = text.bytes().filter(u8::is_ascii_lowercase);
            letters.map(|letter| percent[usize::from(letter - b'a' + 26 - shift) % 26].ln()).sum()
        };
        let best = (0..26).map(fit).fold(f64::MIN, f64::max);
        assert!(fit(by_frequency.crack(&text).shift) > best - 0.05, "{text}");
    }
}

#[test]
fn top_e_fails_alone_admits_it_and_passes_when_pooled() {
    let lines = ["A cat sat at a mat", "Seven geese feed here"].map(|line| encrypt(line, 5));
    let by = |keys| cracker(|o| (o.method, o.keys) = (Method::TopE, keys)).crack_many(&lines);
    let alone = by(Keys::Each);
    assert_eq!((alone[0].shift, alone[1].shift), (1, 5));
    assert!(alone[0].confidence < 0.01 && alone[1].confidence > 0.99);
    assert!(by(Keys::One).iter().all(|found| found.shift == 5));
}

#[test]
fn a_crib_ranks_and_does_not_filter() {
    let with_crib = cracker(|o| o.crib = vec!["qxvz{".into(), "a.*".into()]);
    let flag = "qxvz{z9_k2v}";
    assert_ne!(crack(&encrypt(flag, 11)).text, flag);
    assert_eq!(with_crib.crack(&encrypt(flag, 11)).text, flag);
    assert_eq!(with_crib.crack(&encrypt(FERRY, 6)).text, FERRY);
    // Under another shift the sentence holds a "q", which is no reason to choose that shift.
    assert_eq!(cracker(|o| o.crib = vec!["q".into()]).crack(&encrypt(FERRY, 6)).text, FERRY);
}

#[test]
fn a_crib_ignores_case_in_every_alphabet() {
    let long = "zq x".repeat(4000);
    for (alphabet, crib, plain) in [
        ("ascii94", "zq{x9", "Zq{X9_K2V}"),
        ("ascii95", &*long, &*long.to_uppercase()),
        ("ru33", "щЪх", "ЩъХ"),
    ] {
        let cracker =
            cracker(|o| (o.alphabet, o.crib) = (alphabet.parse().ok(), vec![crib.into()]));
        assert_eq!(cracker.crack(&cracker.encode(plain, 30)).text, plain);
    }
}

#[test]
fn only_scores_and_shifts_its_matches() {
    let only =
        |pattern: &str, text: &str| cracker(|o| o.only = Some(pattern.into())).crack(text).text;
    let (over, wall) = (encrypt("overthe", 5), encrypt("garden wall", 5));
    assert_eq!(
        only(r"\{(.*?)\}", &format!("please read{{{over}}} and then{{{wall}}}")),
        "please read{overthe} and then{garden wall}"
    );
    assert_eq!(
        only("[A-Z ]{4,}", &format!("the answer is{}", encrypt(" GO HOME", 3))),
        "the answer is GO HOME"
    );
    assert_eq!(only("[0-9]+", "Wkh ihuub"), "Wkh ihuub");
}

#[test]
fn candidates_are_all_shifts_in_order_with_the_answer_first() {
    for likeliest in [&["No", "Hi"][..], &["sleep", "bunny"], &[FERRY], &["12:30"]] {
        let text = encrypt(likeliest[0], 4);
        let all: Vec<_> = cracker(|_| {}).candidates(&text).collect();
        assert!(all.iter().zip(likeliest).all(|(found, plain)| found.text == *plain), "{all:?}");
        assert!(all[likeliest.len() - 1].confidence > all[likeliest.len()].confidence, "{all:?}");
        assert!(all.is_sorted_by(|a, b| a.confidence >= b.confidence));
        assert!(all.iter().map(|found| found.confidence).sum::<f64>() < 1.000_001);
        assert!(all.iter().all(|found| encrypt(&found.text, found.shift.into()) == text));
        let mut shifts: Vec<_> = all.iter().map(|found| found.shift).collect();
        shifts.sort_unstable();
        assert_eq!(shifts, Vec::from_iter(0..26));
    }
}

#[test]
fn a_doubtful_message_is_left_as_it_came() {
    let careful = cracker(|o| o.min_confidence = 0.9);
    assert_eq!(careful.crack("xqz wvk jjpr").text, "xqz wvk jjpr");
    assert_eq!(careful.crack(&encrypt(FERRY, 3)).text, FERRY);
}

#[test]
fn bytes_outside_the_alphabet_survive() {
    assert_eq!(
        cracker(|_| {}).crack_bytes(b"Gur pns\xe9 bcraf\0 ng avar\xff").text,
        b"The caf\xe9 opens\0 at nine\xff"
    );
}

#[test]
fn a_result_says_whether_it_was_decoded() {
    assert!(crack(&encrypt(FERRY, 3)).decoded);
    assert!(!crack(FERRY).decoded);
    assert!(!crack("xq7 zvk qqj").decoded);
}

#[test]
fn an_error_has_a_kind() {
    let kind = |adjust: fn(&mut Options)| {
        let mut options = Options::default();
        adjust(&mut options);
        Cracker::new(&options).unwrap_err().kind()
    };
    assert_eq!(kind(|o| o.min_confidence = 2.0), ErrorKind::BadValue);
    assert_eq!(kind(|o| (o.spans, o.no_spans) = (true, true)), ErrorKind::Conflict);
    assert_eq!(cracker(|_| ()).encrypt(b"ferry").unwrap_err().kind(), ErrorKind::MissingKey);
    assert_eq!(Model::from_bytes(b"no model".to_vec()).unwrap_err().kind(), ErrorKind::BadModel);
}

#[test]
fn encode_uses_the_cipher_of_the_options() {
    assert_eq!(cracker(|o| o.cipher = vec![Cipher::Ascii94]).encode("The", 47), "%96");
    assert_eq!(cracker(|o| o.cipher = vec![Cipher::Xor]).encode("abc", 1), "`cb");
    assert_eq!(cracker(|o| o.cipher = vec![Cipher::Atbash]).encode("abc", 0), "zyx");
    assert_eq!(cracker(|o| o.shift = Some(3)).encode("abc", 1), "bcd");
}

#[test]
fn all_finds_another_cipher() {
    let secret = cracker(|o| o.cipher = vec![Cipher::Ascii94]).encode(FERRY, 47);
    assert_eq!(crack(&secret).text, secret);
    let found = cracker(|o| o.all = true).crack(&secret);
    assert_eq!((found.text.as_str(), found.cipher), (FERRY, Cipher::Ascii94));
}

#[test]
fn a_lone_message_is_named_by_its_words_and_not_by_its_pairs() {
    for (text, lang) in [("el tren sale a las ocho", "es"), ("il treno parte alle otto", "it")] {
        assert_eq!(crack(&encrypt(text, 11)).lang, lang);
    }
}
