//! These tests pin the manual's examples of cracking plain text, and the rules beside them.

use serde_json::json;

use super::{check, check_fields, json, json_lines};
use crate::PLAIN;

#[test]
fn line_ends_and_colour_codes_stay() {
    check(&[
        (
            r#"printf '%s\r%s\r\n%s' "$S" 'Xrrc gur ynzc yvg' "$S" | d"#,
            "$P\rKeep the lamp lit\r\n$P",
        ),
        (r#"printf '\033[1;31m%s\033[0m' "$S" | d"#, "\x1B[1;31m$P\x1B[0m"),
    ]);
}

#[test]
fn blocks_come_out_in_capitals_without_their_markers() {
    check(&[
        (r#"printf 'START\n%s\nEND\nENDOFINPUT\n' "$S" | d"#, "THE FERRY LEAVES AT NOON\n"),
        (r"printf 'START\na\nEND\n' | d encode --shift 1", "START\nb\nEND\n"),
    ]);
}

#[test]
fn alphabets_and_languages_are_as_the_manual_shows() {
    check(&[
        (
            "echo 'Nbobñb qps mb nbobñb' | d --shift 1 --alphabet abcdefghijklmnñopqrstuvwxyz",
            "Mañana por la mañana\n",
        ),
        ("echo '%96 76CCJ =62G6D 2E ?@@?' | d --alphabet rot47", "$P\n"),
        ("echo е | d encode --lang ru --shift 1", "ё\n"),
        ("echo c0 | d encode --shift -2 --digits shift", "a4\n"),
    ]);
    check_fields(
        &json("echo pw ecpy dlwp op wl awlkl l wld znsz | d --lang auto --format jsonl"),
        json!({"shift": 11, "lang": "es", "text": "el tren sale de la plaza a las ocho"}),
    );
}

#[test]
fn spans_are_as_the_manual_shows() {
    check(&[(
        "echo 'I loved the ending, where gur ohgyre oheaf gur jvyy and leaves' | d --spans",
        "I loved the ending, where the butler burns the will and leaves\n",
    )]);
    let record = json("echo '[north side] haqre gur veba orapu' | d --spans --format jsonl");
    check_fields(&record, json!({"shift": 13, "text": "[north side] under the iron bench"}));
    check_fields(&record["spans"][0], json!({"start": 13, "end": 33, "shift": 13}));
    let record = json("echo Keep the lamp lit | d --spans --format jsonl");
    check_fields(&record, json!({"shift": 0, "spans": []}));
}

#[test]
fn a_report_has_an_object_for_each_line_and_is_valid_json() {
    let records = json_lines(r#"printf '\n%s \377\n' "$S" | d --format jsonl"#);
    check_fields(&records[0], json!({"line": 1, "text": ""}));
    check_fields(&records[1], json!({"line": 2, "text": format!("{PLAIN} \u{FFFD}")}));
    assert_eq!(json("echo $S | d --split whole --format jsonl")["text"], format!("{PLAIN}\n"));
}
