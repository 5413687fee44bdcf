//! These tests pin JSON documents, JSON Lines, and the paths that `--field` takes in them.

use super::{check, shell};

/// Decodes `input` under shift 1. Returns the exit status and the output.
fn decode(input: &str, flags: &str) -> (i32, String) {
    shell(&format!("printf %s '{input}' | d --shift 1 {flags}"))
}

#[test]
fn a_path_finds_its_strings_and_leaves_every_other_byte() {
    for (flags, input, expected) in [
        ("--field k", r#"{ "n" : 1.50, "k" : "b" }"#, r#"{ "n" : 1.50, "k" : "a" }"#),
        ("--field p.k", r#"{"k":"b","p":{"k":"b"}}"#, r#"{"k":"b","p":{"k":"a"}}"#),
        ("--field '[].k'", r#"[{"k":"b"},{"k":"c"}]"#, r#"[{"k":"a"},{"k":"b"}]"#),
        ("--field 'p[]'", r#"{"p":["b",7,"c"]}"#, r#"{"p":["a",7,"b"]}"#),
        ("--field 'm[].k'", r#"{"m":[{},{"k":7},{"k":"b"}]}"#, r#"{"m":[{},{"k":7},{"k":"a"}]}"#),
        ("--field 'k?'", "{\"n\":\"b\"}\n{\"k\":\"b\"}\n", "{\"n\":\"b\"}\n{\"k\":\"a\"}\n"),
        ("--field p.k", r#"{"p.k":"b","p":{"k":"b"}}"#, r#"{"p.k":"a","p":{"k":"b"}}"#),
        ("--field k", r#"{"k":"b","k":"b"}"#, r#"{"k":"b","k":"a"}"#),
        ("--field k", "{\"k\":null}\n\n", "{\"k\":null}\n\n"),
        ("--field k", r#"{"k":"\u0062\u00E9"}"#, r#"{"k":"\u0061\u00E9"}"#),
        ("--field k --alphabet ascii94", r##"{"k":"#"}"##, r#"{"k":"\""}"#),
        (
            "--field 'messages[].text[]' --field 'messages[].text[].text'",
            r#"{"messages":[{"text":["b",{"type":"bold","text":"c"}]}]}"#,
            r#"{"messages":[{"text":["a",{"type":"bold","text":"b"}]}]}"#,
        ),
    ] {
        for split in ["json", "jsonl"] {
            let flags = format!("--split {split} {flags}");
            assert_eq!(decode(input, &flags), (0, expected.into()), "{flags}");
        }
    }
}

#[test]
fn a_field_is_cracked_in_place() {
    check(&[
        (
            r#"printf '%s\n' '{"id": 7.50, "body": "Wkh ihuub ohdyhv\nvrrq"}' \
               | d --split jsonl --field body"#,
            "{\"id\": 7.50, \"body\": \"The ferry leaves\\nsoon\"}\n",
        ),
        (
            r#"printf '{\n "k":\n  "%s"\n} {"k": "%s"}' "$S" "$S" | d --split json --field k"#,
            "{\n \"k\":\n  \"$P\"\n} {\"k\": \"$P\"}",
        ),
    ]);
}

#[test]
fn the_records_of_a_document_are_the_elements_of_its_last_array() {
    check(&[
        (
            r#"printf '{"m":[{"k":"Keep the lamp lit"},{"n":2,"k":"%s"}]}' "$S" \
               | d --split json --field 'm[].k' --select decoded"#,
            "{\"n\":2,\"k\":\"$P\"}\n",
        ),
        (
            r#"printf '{"m":[{"k":"b"}]}' | d --split json --field 'm[].k' --shift 1 --annotate"#,
            r#"{"m":[{"k":"a","k_shift":1,"k_confidence":1.0000,"k_lang":"en"}]}"#,
        ),
    ]);
}

#[test]
fn broken_json_passes_through_with_status_1() {
    for (flags, input, expected) in [
        ("--split jsonl --field k", "{}\n{\"k\":\"b\"}\n", "{}\n{\"k\":\"a\"}\n"),
        ("--split jsonl --field k", r#"{"k":7}"#, r#"{"k":7}"#),
        ("--split jsonl --field k --field n", r#"{"k":"b"}"#, r#"{"k":"a"}"#),
        (
            "--split json --field '[].k'",
            r#"[{"k":"b"},{oops},{"k":"b"}]"#,
            r#"[{"k":"a"},{oops},{"k":"b"}]"#,
        ),
        ("--split jsonl --field k --format jsonl", "{oops\n", ""),
    ] {
        assert_eq!(decode(input, flags), (1, expected.into()), "{flags} on {input}");
    }
    check(&[(
        r"printf '\n{oops\n' > a; d a --split jsonl --field k 2>&1 | grep -c 'a:2: '",
        "1\n",
    )]);
}
