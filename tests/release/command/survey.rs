//! These tests pin what `survey` says about files and senders.

use serde_json::json;

use super::{INTERCEPTS, MAKE_INTERCEPTS, check, check_fields, json};

#[test]
fn files_with_something_to_find_are_ranked() {
    let found = json(
        "mkdir f; echo Keep the lamp lit > f/a; (echo $S; echo Keep the lamp lit) > f/b; \
         (echo $S; echo $S) > f/c; d survey f --json",
    );
    let files = found["files"].as_array().unwrap();
    assert_eq!(files.len(), 2);
    check_fields(
        &files[0],
        json!({"file": "f/c", "messages": 2, "decoded": 2, "plain": 0, "unsure": 0}),
    );
    check_fields(
        &files[1],
        json!({"file": "f/b", "messages": 2, "decoded": 1, "plain": 1, "unsure": 0}),
    );
}

#[test]
fn senders_are_listed_with_their_keys() {
    let survey = format!("{MAKE_INTERCEPTS}; d survey {INTERCEPTS} --key-by from");
    let found = json(&format!("{survey} --json"));
    assert_eq!(found["groups"].as_array().unwrap().len(), 4);
    assert_eq!(found["groups_cut"], false);
    let busiest = &found["groups"][0];
    check_fields(
        busiest,
        json!({"name": "gull", "messages": 3, "decoded": 3, "plain": 0, "unsure": 0}),
    );
    check_fields(&busiest["keys"][0], json!({"shift": 3, "messages": 3}));
    check(&[
        (
            &format!("{survey} | grep -A 3 '^senders' | tr -s ' '"),
            "senders: 4\n gull shift 3 (3)\n tern plain (1)\n heron@example.org shift 13 (1)\n",
        ),
        (&format!("{survey} --html p > s; grep -q gull p && ! grep '<script' p"), ""),
    ]);
}

#[test]
fn a_key_of_a_sender_names_its_cipher() {
    let found = json(
        r"printf 'by,k\nal,Gsv uviib ovzevh zg mllm\n' \
          | d survey --split csv --field k --key-by by --cipher auto --json",
    );
    let expected = json!({"shift": 0, "cipher": "affine", "key": "25,25", "messages": 1});
    check_fields(&found["groups"][0]["keys"][0], expected);
}

#[test]
fn a_survey_takes_the_options_of_decoding() {
    let found = json(
        r#"printf 'k\n%s\n' "$S" | d survey - --json --split csv --field 1 --header yes \
           --encoding utf-8 --no-mmap --line-buffered --lang en --model v1.model --alphabet latin \
           --digits keep --only '.*' --method model --crib ferry --keys each --min-confidence 0.5 \
           --kernel table --stats --quiet"#,
    );
    check_fields(&found, json!({"messages": 1, "decoded": 1}));
    for flags in ["--shift 3", "--key 3", "--spans", "--unwrap", "--learn"] {
        assert_eq!(
            json(&format!("echo $S | d survey --json {flags}"))["shifts"]["3"],
            1,
            "{flags}"
        );
    }
}
