//! Splitting, formats and flags.

use serde_json::{Value, json};

use crate::support::*;
use crate::{Desk, run, two_lines};

fn records(args: &str, stdin: impl AsRef<[u8]>) -> Vec<Value> {
    let out = run(&format!("--format jsonl --quiet {args}"), stdin).clean();
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_sample_of_the_readme_is_decoded() {
    let plain = std::fs::read_to_string(repository("tests/fixtures/sample-plain.txt")).unwrap();
    assert_eq!(run("", std::fs::read(repository("data/sample.txt")).unwrap()).clean(), plain);
}

#[test]
fn blocks_are_recognised_however_they_were_saved() {
    let blocks = format!(
        "START\n{}\nEND\n start \n{}\nEnd\nENDOFINPUT\n",
        encrypt(FERRY, 4),
        encrypt(LAMP, 21)
    );
    let plain = two_lines().1.to_uppercase();
    for input in [
        blocks.replace('\n', "\r\n"),
        blocks.replace('\n', "\r"),
        format!("\u{FEFF}{}", blocks.trim_end()),
        blocks.replace("ENDOFINPUT\n", ""),
    ] {
        assert_eq!(run("", input).clean(), plain);
    }
    assert_eq!(run("--case keep", &blocks).clean(), two_lines().1);
    assert_eq!(
        run("", format!("Week 3\n{blocks}Week 4\n{blocks}")).saying(0, "<stdin>:1: skipped"),
        format!("{plain}WEEK 4\n{plain}")
    );
    assert_eq!(run("--quiet", format!("Week 3\n{blocks}")).clean(), plain);
    assert_eq!(run("", "ENDOFINPUT\n").clean(), "");
}

#[test]
fn a_block_may_have_several_lines_or_read_like_a_marker() {
    let input = "START\r\nEND\r\nEND\r\nSTART\r\nn\r\n\r\nEND\r\no\r\nEND\r\nSTART\r\nEND\r\nSTART\r\nSTART\r\nEND\r\n";
    assert_eq!(run("--shift 13", input).clean(), "RAQ\nA\n\nRAQ\nB\n\nFGNEG\n");
}

#[test]
fn an_unclosed_block_is_decoded_and_reported() {
    assert_eq!(
        run("--shift 1", "START\nb\nEND\nSTART\nc\nSTART\nd\nEND\n")
            .saying(1, "<stdin>:4: this block has no END"),
        "A\nB\nC\n"
    );
}

#[test]
fn a_lone_start_among_lines_is_a_line() {
    assert_eq!(run("--shift 0", "one\nstart\ntwo\n").clean(), "one\nstart\ntwo\n");
}

#[test]
fn paragraphs_and_files_each_have_one_key() {
    let (first, second) = (format!("Jo\n{FERRY}\n"), format!(" \n{LAMP}\nJo"));
    assert_eq!(
        run("--split paragraphs --keys each", encrypt(&first, 3) + &encrypt(&second, 8)).clean(),
        first.clone() + &second
    );
    let desk = Desk::new();
    desk.put("a", encrypt(&first, 3)).put("b", encrypt(&second, 8));
    for flag in ["--split whole", "--keys one"] {
        assert_eq!(
            desk.run(&format!("{flag} a - b"), encrypt(LETTER, 9)).clean(),
            format!("{first}{LETTER}{second}")
        );
    }
}

#[test]
fn one_key_is_taken_from_all_of_a_pipe() {
    let body = held_out("en-sentences").join("\n");
    let input = body.clone() + &encrypt(&body.repeat(2), 6);
    assert!(run("--keys one", input).clean().ends_with(&body));
}

#[test]
fn json_lines_carry_the_place_the_key_and_valid_text() {
    let got =
        records("", [encrypt(FERRY, 4).as_bytes(), b"\n\n\"\\\x1b\xff\x7f\xe2\x80\xa8\n"].concat());
    assert_eq!(
        got[0],
        json!({"file": "-", "line": 1, "shift": 4, "confidence": 0.9999, "lang": "en", "text": FERRY})
    );
    assert_eq!((&got[1]["text"], &got[1]["confidence"]), (&json!(""), &json!(1.0)));
    assert_eq!(
        (&got[2]["line"], &got[2]["text"]),
        (&json!(3), &json!("\"\\\u{1b}\u{FFFD}\u{7f}\u{2028}"))
    );
    assert_eq!(records("--lang ru --shift 0", "мир")[0]["alphabet"], "ru33");
}

#[test]
fn top_lists_candidates_in_both_formats() {
    let record = &records("--top 26", FERRY)[0];
    let candidates = record["candidates"].as_array().unwrap();
    assert_eq!(
        (candidates.len(), &candidates[0]["shift"], &candidates[0]["text"]),
        (26, &json!(0), &json!(FERRY))
    );
    let text = run("--top 2", encrypt(FERRY, 4) + "\x1b\n").clean();
    assert_eq!(
        text.lines().take(2).collect::<Vec<_>>(),
        ["-:1", &format!(r"  1. shift  4  99.99%  {FERRY}\x1b")]
    );
    assert_eq!(text.lines().count(), 3);
}

#[test]
fn escape_sequences_are_neither_shifted_nor_scored() {
    let line = "\x1b]8;;http://example.org\x1b\\\x1b[1;31m<\x1b(B\x1b[m>\x1b[K\n";
    let coloured =
        |shift| line.replace('<', &encrypt("hel", shift)).replace('>', &encrypt("lo", shift));
    for flags in ["", "--split whole", "--split paragraphs", "--only '\\w+'", "--keys one"] {
        assert_eq!(run(flags, coloured(9)).clean(), coloured(0), "{flags}");
    }
    assert_eq!(run("encode --shift 9", coloured(0)).clean(), coloured(9));
    assert_eq!(records("", coloured(9))[0]["confidence"], records("", "hello")[0]["confidence"]);
    assert_eq!(run("--shift 1 --case upper", "b\x1b[mb").clean(), "A\x1b[mA");
}

#[test]
fn a_word_given_as_an_alphabet_gets_a_note() {
    for word in ["auto", "bytes", "rot13", "en"] {
        run(&format!("--alphabet {word} --shift 1"), "").saying(0, "the names are latin");
    }
    for spec in ["abcdef", "acgt", "qwertyuiopasdfghjklzxcvbnm", "rot47", "ROT47", "Latin"] {
        run(&format!("--alphabet {spec} --shift 1"), "").clean();
    }
    assert_eq!(run("--alphabet rot47", "%96 76CCJ =62G6D 2E ?@@?").clean(), FERRY);
}

#[test]
fn doubtful_messages_are_left_and_counted() {
    let input = format!("START\nxqz wvk jjpr\nEND\nSTART\n{}\nEND\n", encrypt(FERRY, 4));
    assert_eq!(
        run("--min-confidence 0.9", &input).saying(0, "1 of 2 messages"),
        format!("xqz wvk jjpr\n{}\n", FERRY.to_uppercase())
    );
    assert_eq!(records("--min-confidence 0.9", &input)[0]["decoded"], false);
}

#[test]
fn stats_name_the_messages_keys_and_kernel() {
    let ran = run("--stats --kernel table", two_lines().0);
    for part in ["messages    2\n", "bytes       56\n", "4:1 21:1\n", "kernel      table\n"] {
        assert!(ran.err.contains(part), "{}", ran.err);
    }
}

#[test]
fn bad_usage_is_status_2_and_names_the_cause() {
    for (args, cause) in [
        ("--field a --split lines", "--split"),
        ("--lang xx", "'xx'"),
        ("--alphabet abca", "'a'"),
        ("--only '('", "unclosed group"),
        ("--min-confidence 2", "0 to 1"),
        ("--min-confidence NaN", "0 to 1"),
        ("--crib ''", "empty"),
        ("--encoding klingon", "klingon"),
        ("--threads 0", "--threads"),
        ("--keys one --line-buffered", "whole input"),
        ("encode", "--shift"),
        ("encode --shift 1 --seed 2", "random"),
    ] {
        let ran = run(args, "");
        assert!(
            ran.status == Some(2) && ran.err.contains(cause) && ran.bytes.is_empty(),
            "{args}: {ran:?}"
        );
    }
}
