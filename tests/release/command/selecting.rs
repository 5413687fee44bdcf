//! These tests pin `--select`, `-l`, `-H` and the columns that `--annotate` adds.

use serde_json::json;

use super::{INTERCEPTS, MAKE_INTERCEPTS, check, check_fields, json, shell};
use crate::{PLAIN, SHIFTED};

#[test]
fn files_are_listed_and_named_as_in_grep() {
    let files = r#"echo Keep the lamp lit > a; printf 'Keep the lamp lit\n%s\n' "$S" > b"#;
    check(&[
        (
            &format!("{MAKE_INTERCEPTS}; d {INTERCEPTS} -l"),
            "intercepts/chat.json\nintercepts/post.eml\nintercepts/radio.csv\n",
        ),
        (&format!("{files}; d a b --files-with-matches"), "b\n"),
        (&format!("{files}; d a b -l --select plain"), "a\nb\n"),
        (&format!("{files}; d a -l"), ""),
        (&format!("{files}; d b --with-filename"), "b:1:Keep the lamp lit\nb:2:$P\n"),
        (&format!("{files}; d -H --select decoded a b"), "b:2:$P\n"),
        (r#"printf 'n,k\n7,%s\n' "$S" > a.csv; d -H --field k a.csv"#, "a.csv:2:7,$P\n"),
        (
            r#"printf '{"k":"%s"}\n' "$S" > a.jsonl; d -H --field k a.jsonl"#,
            "a.jsonl:1:{\"k\":\"$P\"}\n",
        ),
    ]);
}

#[test]
fn a_selection_keeps_the_header_and_whole_rows() {
    let table =
        r#"printf 'a,b\nKeep the lamp lit,%s\n' "$S"; echo Keep the lamp lit,Bring the maps"#;
    check(&[(
        &format!("({table}) | d --split csv --field a --field b --select decoded"),
        "a,b\nKeep the lamp lit,$P\n",
    )]);
    let record = json("(echo Keep the lamp lit; echo $S) | d --select decoded --format jsonl");
    check_fields(&record, json!({"line": 2, "text": PLAIN}));
}

#[test]
fn a_selection_or_a_report_never_replaces_its_input() {
    for flags in ["--select decoded", "--format jsonl", "--top 2"] {
        let script = format!("echo $S > a; d a -o a {flags} || cat a");
        assert_eq!(shell(&script), (0, format!("{SHIFTED}\n")), "{flags}");
    }
}

#[test]
fn annotations_follow_the_form_of_the_table() {
    check(&[
        (
            r"printf 'id;body\n1;Wkh ihuub ohdyhv\n' | d --split csv --field body --annotate \
              | cut -d ';' -f 1-3,5",
            "id;body;body_shift;body_lang\n1;The ferry leaves;3;en\n",
        ),
        (
            r"printf 'k,n\nb,7\nb,8\nb\n' \
              | d --split csv --field 1 --header yes --annotate --shift 1",
            "k,n,k_shift,k_confidence,k_lang\na,7,1,1.0000,en\na,8,1,1.0000,en\na,,1,1.0000,en\n",
        ),
        (
            r"printf 'k\nGsv uviib\n' | d --split csv --field k --annotate --cipher atbash \
              | head -n 1",
            "k,k_shift,k_confidence,k_lang,k_cipher,k_key\n",
        ),
    ]);
    let clash = r"printf 'k,k_shift\nb,7\n' | d --split csv --field k --annotate --shift 1";
    assert_ne!(shell(clash).0, 0);
}

#[test]
fn annotations_give_the_edges_of_spans() {
    let partly = "The note said that gur ohgyre oheaf gur jvyy";
    let flags = "--field k --annotate --spans";
    let record = json(&format!(r#"echo '{{"k":"{partly}"}}' | d --split jsonl {flags}"#));
    check_fields(&record, json!({"k_shift": 13, "k_spans": [[19, 44]]}));
    let twice = format!("{partly} and then the other note said {SHIFTED}");
    let (status, table) = shell(&format!(r"printf 'k\n{twice}\n' | d --split csv {flags}"));
    assert!(status == 0 && table.ends_with(",\"[19,44] [74,98]\"\n"), "{table}");
    check(&[(
        &format!(r"printf 'n;k\n1;{partly}\n' | d --split csv {flags} | cut -d ';' -f 2,6"),
        "k;k_spans\nThe note said that the butler burns the will;\"[19,44]\"\n",
    )]);
}

#[test]
fn a_path_through_an_array_is_annotated_with_lists() {
    let record = json(
        r#"printf '{"k":["%s","Xrrc gur ynzc yvg"]}' "$S" \
           | d --split jsonl --field 'k[]' --annotate"#,
    );
    check_fields(&record, json!({"k_shift": [3, 13], "k_lang": ["en", "en"]}));
    assert_eq!(record["k_confidence"].as_array().unwrap().len(), 2);
}
