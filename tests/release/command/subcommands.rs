//! These tests pin what `bench`, `encode`, `explain` and `train` do with files and fields.

use serde_json::json;

use super::{check, check_fields, json, shell};

#[test]
fn bench_times_each_file_unpacked() {
    let report =
        json("echo $S > a; (echo $S; echo $S) | gzip > b.gz; d bench a b.gz --threads 1 --json");
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 2);
    check_fields(&results[0], json!({"shape": "a", "bytes": 25, "messages": 1, "threads": 1}));
    check_fields(&results[1], json!({"shape": "b.gz", "bytes": 50, "messages": 2}));
    for name in ["seconds", "gb_per_s", "copy_gb_per_s", "messages_per_s"] {
        assert!(results[0][name].is_number(), "{name}");
    }
    check(&[("echo $S > a; d bench a | grep -q GB/s", "")]);
}

#[test]
fn bench_times_only_the_start_of_a_large_file() {
    let report = json(r#"yes "$S" | head -n 50000 > a; d bench a --size 1 --threads 1 --json"#);
    assert_eq!(report["results"][0]["bytes"], 1 << 20);
}

#[test]
fn encode_splits_as_decoding_does() {
    check(&[
        ("echo The ferry leaves at noon | d encode --shift -2", "Rfc dcppw jcytcq yr lmml\n"),
        (
            r#"printf '[{"k":"a"}]' | d encode --shift 1 --split json --field '[].k'"#,
            r#"[{"k":"b"}]"#,
        ),
        (r"printf 'To: a\n\na\n' | d encode --shift 1 --split mail", "To: a\n\nb\n"),
    ]);
}

#[test]
fn a_seed_repeats_the_random_keys() {
    let script = "yes a | head -n 20 | d encode --shift random --seed 5";
    let (status, hidden) = shell(script);
    assert!(hidden.lines().any(|line| !hidden.starts_with(line)), "{hidden}");
    assert_eq!((status, shell(script).1), (0, hidden));
}

#[test]
fn explain_reads_a_file_or_standard_input() {
    check(&[
        ("echo $S > a; d explain a | tail -n 1 | grep -o 'The ferry leaves at noon'", "$P\n"),
        ("echo $S | d explain | tail -n 1 | grep -o 'The ferry leaves at noon'", "$P\n"),
    ]);
}

#[test]
fn a_trained_model_is_named_by_its_file_or_by_a_flag() {
    for (flags, name) in [("", "harbour"), ("--name own", "own")] {
        let record = json(&format!(
            "mkdir f; yes The ferry leaves at noon | head -n 9 | gzip > f/a.gz; \
             d train f -o harbour.model -q {flags}; \
             echo $S | d --model harbour.model --format jsonl"
        ));
        check_fields(&record, json!({"lang": name, "shift": 3}));
    }
}
