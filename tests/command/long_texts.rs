//! Classical ciphertext as it is written down: long, in groups, folded, and under a title.

use crate::run;
use crate::support::*;

/// The first `len` letters of the held-out sentences, in capitals.
fn capitals(len: usize) -> String {
    let text = held_out("en-sentences").concat();
    text.to_uppercase().chars().filter(char::is_ascii_uppercase).take(len).collect()
}

/// `text` with `gap` after every `width` bytes.
fn dealt(text: &str, width: usize, gap: &str) -> String {
    Vec::from_iter(text.as_bytes().chunks(width).map(String::from_utf8_lossy)).join(gap)
}

fn folded_fives(letters: &str) -> String {
    let lines = dealt(letters, 50, "\n");
    String::from_iter(lines.lines().map(|line| dealt(line, 5, " ") + "\n"))
}

fn encoded(cipher: &str, key: &str, text: &str) -> String {
    run(&format!("encode --cipher {cipher} --key {key}"), text).clean()
}

#[test]
fn more_text_does_not_hide_a_keyword() {
    for len in [300, 731, 5000] {
        let plain = dealt(&capitals(len), 5, " ");
        assert!(
            run("--cipher auto", encoded("vigenere", "LEMON", &plain)).clean() == plain,
            "{len}"
        );
    }
}

#[test]
fn folded_lines_are_one_message_and_a_title_stays() {
    let plain = capitals(2023);
    for (cipher, key) in [("vigenere", "HARBOUR"), ("substitution", "ZEBRAS"), ("railfence", "4")] {
        let hidden = encoded(cipher, key, &plain);
        for layout in [folded_fives, |letters: &str| dealt(letters, 70, "\r\n")] {
            let page = |letters: &str| format!("Packing list\n\n{}", layout(letters));
            for flags in ["--all", "--cipher auto --split whole"] {
                let out = run(flags, page(&hidden)).out;
                assert!(out == page(&plain), "{cipher} {flags}: {out}");
            }
        }
    }
}

#[test]
fn lines_of_one_width_keep_their_own_keys() {
    let plain = folded_fives(&capitals(400));
    let lines = plain.lines().zip(3..).map(|(line, key)| encrypt(line, key) + "\n");
    assert_eq!(run("--all", String::from_iter(lines)).out, plain);
}

#[test]
fn a_columnar_transposition_is_left_with_a_low_confidence() {
    let plain = capitals(1200);
    let columns = [3, 0, 4, 1, 5, 2, 6].map(|first| plain.chars().skip(first).step_by(7));
    let hidden = format!("Packing list\n{}", String::from_iter(columns.into_iter().flatten()));
    let out = run("--all --split whole --format jsonl", &hidden).out;
    let found: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(found["text"] == hidden && found["confidence"].as_f64() < Some(0.5), "{found}");
}

#[test]
fn a_crib_with_marks_gives_a_key_that_moves_at_every_character() {
    let flag = "my_own_CTF{K3Y5_4R3_5H0R7_9f1c}\n";
    let hidden = encoded("vigenere-chars", "OAK", flag);
    assert_eq!(run("--cipher auto --crib my_own_CTF{", hidden).out, flag);
}
