//! How often the answer is right, and whether the confidence is honest.

use decaesar::{Keys, Model, crack};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

/// The percentage of `plain` that comes back from a random key each.
fn percent_right(plain: &[String]) -> f64 {
    let mut random = Rng::with_seed(1);
    let right =
        plain.iter().filter(|text| crack(&encrypt(text, random.usize(..26))).text == **text);
    100.0 * right.count() as f64 / plain.len() as f64
}

#[test]
fn sentences_word_pairs_and_single_words_are_cracked() {
    for (name, least) in
        [("en-sentences", 100.0), ("en-word-pairs", 99.6), ("en-single-words", 98.5)]
    {
        let percent = percent_right(&held_out(name));
        assert!(percent >= least, "{name}: {percent}");
    }
}

#[test]
fn text_without_its_spaces_is_cracked() {
    let capitals = |text: &String| {
        text.to_uppercase().chars().filter(char::is_ascii_alphabetic).take(16).collect()
    };
    let joined: Vec<Vec<char>> = held_out("en-sentences").iter().map(capitals).collect();
    for size in [100, 5, 4, 1] {
        let grouped =
            |text: &Vec<char>| String::from_iter(text.chunks(size).collect::<Vec<_>>().join(&' '));
        let percent = percent_right(&joined.iter().map(grouped).collect::<Vec<_>>());
        assert!(percent >= 99.5, "groups of {size}: {percent}");
    }
}

#[test]
fn hard_kinds_of_text_are_cracked_under_every_key() {
    let kinds = [
        "FYI",
        "Thanks!",
        "Margaret",
        "QUIETHARBOUR",
        "parseHttpHeader",
        "max_retry_count",
        "Sleepy_WaLrUs",
        r"D:\Backups\Photos\index.db",
        "flag{h1dd3n_m3ss4g3}",
        "ctf{turn_the_wheel_x7qzk2vb}",
        "S E N D  M O R E  R O P E",
        "https://www.example.org/news/today.html",
    ];
    for text in kinds {
        (0..26).for_each(|shift| assert_eq!(crack(&encrypt(text, shift)).text, text));
    }
}

#[test]
fn a_plain_opening_or_ending_does_not_mislead() {
    let (sentences, mut random) = (held_out("en-sentences"), Rng::with_seed(2));
    for start in 0..300 {
        let body = sentences[start..][..random.usize(2..40)].join(" ");
        let plain = String::from_iter(sentences[500..].join(" ").chars().take(body.len() / 2));
        let (shift, cipher) = (1 + start % 25, encrypt(&body, 1 + start % 25));
        assert_eq!(usize::from(crack(&format!("{plain} {cipher}")).shift), shift);
        assert_eq!(usize::from(crack(&format!("{cipher} {plain}")).shift), shift);
    }
}

#[test]
fn a_few_words_are_found_in_a_long_table_of_figures() {
    let text = format!("{}{FERRY}{}", "3.14 ".repeat(3000), " 2.72".repeat(700));
    assert_eq!(crack(&encrypt(&text, 8)).text, text);
}

#[test]
fn confidence_matches_the_share_that_is_right() {
    let mut random = Rng::with_seed(3);
    let words: Vec<String> = held_out("en-sentences")
        .iter()
        .flat_map(|s| s.split(' ').take(4).map(str::to_owned))
        .collect();
    let results: Vec<_> =
        words.iter().map(|word| (word, crack(&encrypt(word, random.usize(..26))))).collect();
    for (range, slack) in [(0.5..0.9, 0.15), (0.9..0.99, 0.05), (0.99..1.0, 0.003)] {
        let bin: Vec<_> =
            results.iter().filter(|result| range.contains(&result.1.confidence)).collect();
        let right = bin.iter().filter(|result| *result.0 == result.1.text).count() as f64
            / bin.len() as f64;
        let claimed = bin.iter().map(|result| result.1.confidence).sum::<f64>() / bin.len() as f64;
        assert!((right - claimed).abs() < slack, "{range:?}: claimed {claimed}, right {right}");
    }
}

#[test]
fn what_is_no_shifted_language_is_doubted() {
    let mut random = Rng::with_seed(4);
    let mut believed = 0;
    for sentence in held_out("en-sentences").iter().filter(|sentence| sentence.len() > 50) {
        let start = random.usize(..26);
        let vigenere = sentence
            .chars()
            .enumerate()
            .map(|(i, c)| encrypt(&c.to_string(), start + i % 5 * 4))
            .collect();
        let letters = sentence
            .chars()
            .map(|c| if c.is_alphabetic() { random.lowercase() } else { c })
            .collect();
        let token = sentence.chars().map(|_| random.alphanumeric()).collect();
        believed += [vigenere, letters, token]
            .iter()
            .filter(|noise: &&String| crack(noise).confidence >= 0.5)
            .count();
    }
    assert!(believed <= 3, "{believed}");
}

#[test]
fn text_made_of_a_few_letters_is_doubted() {
    let mut random = Rng::with_seed(6);
    let hashes = (0..300).map(|_| format!("{:032x}", random.u128(..)));
    let repeats = ["x", "ab", "abc", "asdf "]
        .into_iter()
        .flat_map(|unit| [20, 50, 900].map(|n| unit.repeat(n)));
    let believed: Vec<_> =
        hashes.chain(repeats).filter(|text| crack(text).confidence >= 0.5).collect();
    assert!(believed.len() <= 3 && believed.iter().all(|text| text.len() == 32), "{believed:?}");
    assert!(crack(&encrypt("Mississippi", 3)).confidence > 0.9);
}

#[test]
fn long_texts_of_spaced_letters_are_not_read_as_short_words() {
    for sentence in include_str!("../../data/test/en-sentences.txt").lines().take(200) {
        let letters = sentence.chars().filter(char::is_ascii_alphabetic);
        let spaced: String = letters.flat_map(|c| [c.to_ascii_uppercase(), ' ']).collect();
        assert_eq!(crack(&encrypt(&spaced, 7)).text, spaced);
    }
}

#[test]
fn short_messages_lean_on_a_run_but_clear_ones_keep_their_key() {
    let lines: Vec<String> = LETTER.lines().map(|line| encrypt(line, 9)).collect();
    let texts = |keys, lines: &[String]| {
        cracker(|o| o.keys = keys).crack_many(lines).into_iter().map(|r| r.text).collect::<Vec<_>>()
    };
    assert_eq!(texts(Keys::Runs, &lines), LETTER.lines().collect::<Vec<_>>());
    assert_ne!(texts(Keys::Each, &lines), LETTER.lines().collect::<Vec<_>>());

    let mut run = vec![encrypt(FERRY, 4); 9];
    run[4] = encrypt("Thank you", 17);
    assert_eq!(texts(Keys::Runs, &run)[4], "Thank you");
}

#[test]
fn a_neighbour_too_far_away_is_not_leaned_on() {
    let last = |gap: usize| {
        let lines =
            [vec![encrypt(FERRY, 9); 2], vec![String::new(); gap], vec![encrypt("Jo", 9)]].concat();
        cracker(|_| {}).crack_many(&lines).pop().unwrap()
    };
    assert_eq!(last(3).text, "Jo");
    assert_eq!(last(32).text, crack(&encrypt("Jo", 9)).text);
}

#[test]
fn every_language_is_cracked_when_told_and_found_when_not() {
    let auto = cracker(|o| o.lang = Model::builtin("auto").unwrap());
    for code in ["en", "de", "es", "fr", "it", "la", "nl", "pt", "ru"] {
        let alphabet = if code == "ru" { crate::alphabets::RU33 } else { LATIN };
        let told = cracker(|o| o.lang = Model::builtin(code).unwrap());
        let plain: Vec<_> = held_out(&format!("{code}-sentences"))
            .into_iter()
            .filter(|s| s.len() > 50)
            .take(200)
            .collect();
        let mut wrong = [0; 3];
        for (i, text) in plain.iter().enumerate() {
            let cipher = encrypt_over(alphabet, text, i);
            let found = auto.crack(&cipher);
            let misses =
                [told.crack(&cipher).text != *text, found.text != *text, found.lang != code];
            wrong.iter_mut().zip(misses).for_each(|(wrong, miss)| *wrong += usize::from(miss));
        }
        assert!(
            wrong[0] <= 1 && wrong[1] <= 1 && wrong[2] <= 4,
            "{code}: {wrong:?} of {}",
            plain.len()
        );
    }
}
