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

/// Sentences in ASCII, `count` to a text.
fn long_texts(count: usize) -> Vec<String> {
    let sentences = Vec::from_iter(held_out("en-sentences").into_iter().filter(|s| s.is_ascii()));
    sentences.chunks_exact(count).map(|some| some.join(" ")).collect()
}

#[test]
fn one_key_for_a_long_text_is_not_broken_into_spans() {
    for plain in long_texts(100).iter().take(4) {
        let reversed = String::from_iter(plain.chars().rev());
        for hidden in
            [encoded("ascii94", "47", plain), encoded("vigenere", "LEMON", plain), reversed]
        {
            assert!(run("--all", &hidden).out == *plain, "{hidden}");
        }
    }
}

#[test]
fn a_plain_stretch_far_inside_a_hidden_text_stays() {
    let hidden = |text: &str| encoded("ascii94", "47", text);
    for [first, middle, last] in long_texts(30).as_chunks().0.iter().take(3) {
        let out = run("--all", format!("{} {middle} {}", hidden(first), hidden(last))).out;
        // A word of one letter at the edge of a span may go either way.
        let inner = |text: &str| text[2..text.len() - 2].to_string();
        assert!(
            [&inner(first), middle, &inner(last)].iter().all(|part| out.contains(*part)),
            "{out}"
        );
    }
}

#[test]
fn a_long_text_over_a_national_alphabet_is_no_substitution_and_has_no_spans() {
    for (language, shifts) in [("es", 13..19), ("fi", 3..6)] {
        let plain = held_out(&format!("{language}-sentences"))[..25].join(" ");
        for shift in shifts {
            let hidden = run(&format!("encode --alphabet {language} --shift {shift}"), &plain).out;
            assert!(run("--all", hidden).out == plain, "{language} {shift}");
        }
    }
}

#[test]
fn an_english_date_in_a_foreign_text_stays() {
    let plain = held_out("da-sentences").join(" ") + " Thu, 07 Apr 2011";
    assert!(run("--all", &plain).out == plain);
}

#[test]
fn repeating_xor_in_base64_is_found_among_plain_lines() {
    let before = held_out("en-sentences")[..4].join("\n");
    for plain in long_texts(15).iter().take(30) {
        let bytes = plain.bytes().zip(b"key".iter().cycle()).map(|(byte, key)| byte ^ key);
        let hidden = data_encoding::BASE64.encode(&Vec::from_iter(bytes));
        let out = run("--all", format!("{before}\n{hidden}\n")).out;
        assert!(out == format!("{before}\n{plain}\n"), "{out}");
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
fn lines_in_groups_may_differ_a_little_in_width() {
    let uneven = |letters: &str| {
        let lines = letters.as_bytes().chunks(105).flat_map(|two_lines| two_lines.chunks(55));
        String::from_iter(lines.map(|line| dealt(&String::from_utf8_lossy(line), 5, " ") + "\n"))
    };
    let plain = capitals(803);
    let hidden = encoded("vigenere", "HARBOUR", &plain);
    assert_eq!(run("--all", uneven(&hidden)).out, uneven(&plain));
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
