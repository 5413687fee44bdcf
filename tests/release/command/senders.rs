//! These tests pin `--key-by`, which gives each sender a key.

use serde_json::json;

use super::{INTERCEPTS, MAKE_INTERCEPTS, check, check_fields, json_lines, shell};

#[test]
fn a_sender_keeps_a_key_across_files() {
    check(&[(
        &format!("{MAKE_INTERCEPTS}; d {INTERCEPTS} --key-by from --select decoded -H"),
        "intercepts/chat.json:4:$P\n\
         intercepts/chat.json:7:ok\n\
         intercepts/post.eml:1:Bring the maps to the old mill\n\
         intercepts/radio.csv:2:wren,Keep the lamp lit tonight\n\
         intercepts/radio.csv:3:gull,no\n",
    )]);
}

#[test]
fn a_sender_is_a_column_or_a_path() {
    check(&[
        (
            r#"printf 'by,k\nal,%s\njo,Xrrc gur ynzc yvg\n AL ,rn\n' "$S" \
               | d --split csv --field k --key-by by"#,
            "by,k\nal,$P\njo,Keep the lamp lit\n AL ,ok\n",
        ),
        (
            r#"printf '{"by":{"id":"%s"},"k":"%s"}\n' al rn jo 'Xrrc gur ynzc yvg' al "$S" \
               | d --split jsonl --field k --key-by by.id | head -n 1"#,
            "{\"by\":{\"id\":\"al\"},\"k\":\"ok\"}\n",
        ),
    ]);
}

#[test]
fn a_report_names_the_sender_in_group() {
    for keys in ["runs", "each"] {
        let records = json_lines(&format!(
            r#"printf '{{"by":"al","k":"%s"}}\n{{"k":"%s"}}\n' "$S" "$S" \
               | d --split jsonl --field k --key-by by --keys {keys} --format jsonl"#
        ));
        check_fields(&records[0], json!({"group": "al", "shift": 3}));
        check_fields(&records[1], json!({"group": null, "shift": 3}));
    }
}

#[test]
fn one_key_for_all_senders_is_bad_usage() {
    let script = r"printf 'by,k\nal,b\n' | d --split csv --field k --key-by by --keys one";
    assert_eq!(shell(script), (2, String::new()));
}
