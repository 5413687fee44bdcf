//! The command: every flag, every JSON field, and the exit statuses.

mod ciphers;
mod cracking;
mod files;
mod json_paths;
mod mail;
mod selecting;
mod senders;
mod subcommands;
mod survey;
mod tables;

use std::process::Command;

use serde_json::Value;

use crate::{MODEL, PLAIN, SHIFTED};

/// Runs a shell script in an empty folder, with the command as `d`, and `$S` for a shifted
/// sentence. Returns its exit status and its output.
fn shell(script: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("v1.model"), MODEL).unwrap();
    let done = Command::new("sh")
        .args(["-c", &format!("d() {{ \"$DECAESAR\" \"$@\"; }}; {script}")])
        .envs([("DECAESAR", env!("CARGO_BIN_EXE_decaesar")), ("S", SHIFTED)])
        .current_dir(folder.path())
        .output()
        .unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap())
}

/// Each script must succeed and print its text, in which `$P` is the sentence's plaintext.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (script, expected) in cases {
        assert_eq!(shell(script), (0, expected.replace("$P", PLAIN)), "{script}");
    }
}

fn json(script: &str) -> Value {
    serde_json::from_str(&shell(script).1).unwrap()
}

/// The objects that a script prints, one on each line. The script must succeed.
#[track_caller]
fn json_lines(script: &str) -> Vec<Value> {
    let (status, output) = shell(script);
    assert_eq!(status, 0, "{script}");
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each field of `expected` must have the same value in `object`, which may have more fields.
#[track_caller]
fn check_fields(object: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(name), Some(value), "{name} in {object}");
    }
}

/// This script makes the folder `intercepts` of the worked example in docs/corpora.md.
const MAKE_INTERCEPTS: &str = r#"mkdir intercepts
echo '{
 "name": "Harbour",
 "messages": [
  {"from": "gull", "text": "Wkh ihuub ohdyhv dw qrrq"},
  {"from": "tern", "action": "joined"},
  {"from": "tern", "text": "Is the weather holding?"},
  {"from": "gull", "text": "rn"}
 ]
}' > intercepts/chat.json
echo 'Nothing to report from the bridge' > intercepts/notes.txt
echo 'From: Heron <heron@example.org>
Subject: Plans
MIME-Version: 1.0
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: base64

T2V2YXQgZ3VyIHpuY2YgZ2IgZ3VyIGJ5cSB6dnl5Cg==' > intercepts/post.eml
echo 'from,text
wren,Vppa esp wlxa wte ezytrse
gull,qr' > intercepts/radio.csv"#;

/// These arguments name the folder `intercepts` and the fields that hold its messages.
const INTERCEPTS: &str = "intercepts --field 'messages[].text?' --field 'text?'";

fn names(object: &Value) -> String {
    let mut names: Vec<_> = object.as_object().unwrap().keys().cloned().collect();
    names.sort();
    names.join(" ")
}

#[test]
fn input_flags() {
    check(&[
        ("echo $S | d", "$P\n"),
        ("echo $S > a; echo $S | d a - --no-mmap", "$P\n$P\n"),
        ("mkdir f; echo $S | gzip > f/a.gz; d f", "$P\n"),
        ("echo $S | d --line-buffered", "$P\n"),
        (r"printf 'START\nb\nEND\nENDOFINPUT\n' | d --shift 1 --split auto", "A\n"),
        (r"printf 'START\nb\nEND\n' | d --shift 1 --split blocks --case keep", "a\n"),
        (r"printf 'START\nb\nEND\n' | d --shift 1 --split lines", "RSZQS\na\nDMC\n"),
        (
            r#"printf 'Mr\n%s\n\n%s\n' "$S" "$S" | d --split paragraphs --keys each"#,
            "Jo\n$P\n\n$P\n",
        ),
        (r#"printf 'Mr\n\n%s' "$S" | d --split whole --keys each"#, "Jo\n\n$P"),
        (
            r#"printf '%s\n' '{"n": 1.50, "m": {"k": "b\n"}}' | d --split jsonl --field m.k --shift 1"#,
            "{\"n\": 1.50, \"m\": {\"k\": \"a\\n\"}}\n",
        ),
        (r#"printf 'By;Body\nQzx;%s\n' "$S" | d --split csv --field body"#, "By;Body\nQzx;$P\n"),
        (r"printf '1,b\n2,b\n' | d --split csv --field 2 --header yes --shift 1", "1,b\n2,a\n"),
        (r"printf 'x,b\n2,b\n' | d --split csv --field 2 --header no --shift 1", "x,a\n2,a\n"),
        (r"printf 'x,b\n2,b\n' | d --split csv --field 2 --header auto --shift 1", "x,b\n2,a\n"),
        (r"printf 'b\351' | d --encoding windows-1252 --shift 1", "aé"),
        (r"printf '\377\376b\000' | d --shift 1", "a"),
    ]);
}

#[test]
fn language_and_cipher_flags() {
    check(&[
        ("echo pw ecpy dlwp op wl awlkl | d --lang auto", "el tren sale de la plaza\n"),
        ("echo $S | d --lang de,en", "$P\n"),
        ("echo wpso abllb | d --model v1.model", "vorn zakka\n"),
        ("echo $S | d --model v1.model --model v1.model --lang en", "$P\n"),
        ("echo '%96 76CCJ =62G6D 2E ?@@?' | d --alphabet ascii94", "$P\n"),
        ("echo 'b!c' | d --alphabet ascii95 --shift 1", "a b\n"),
        ("echo ж | d --alphabet ru33 --shift 1; echo ж | d --alphabet ru32 --shift 1", "ё\nе\n"),
        (
            "echo aB | d --alphabet abc --shift 1; echo aB | d --alphabet latin --shift 1",
            "cA\nzA\n",
        ),
        (
            "for how in keep rot5 shift; do echo b1 | d --shift 1 --digits $how; done",
            "a1\na6\na0\n",
        ),
        (r"echo 'demo{tajwymjbfqq}' | d --only '\{(.*)\}'", "demo{overthewall}\n"),
    ]);
}

#[test]
fn key_flags() {
    check(&[
        ("echo az | d --shift -1", "ba\n"),
        ("echo $S | d --method model; echo $S | d --method frequency", "$P\n$P\n"),
        ("echo xxy | d --method top-e", "eef\n"),
        ("echo 'bigk{k9_v2g}' | d --crib river --crib 'QXVZ{'", "qxvz{z9_k2v}\n"),
        ("(echo $S; echo $S; echo Mr) | d --keys runs", "$P\n$P\nJo\n"),
        ("(echo $S; echo $S; echo the) | d --keys one", "$P\n$P\nqeb\n"),
        ("(echo $S; echo $S; echo the) | d --keys each", "$P\n$P\nthe\n"),
        ("echo xqz wvk jjpr | d --min-confidence 0.9", "xqz wvk jjpr\n"),
    ]);
}

#[test]
fn output_and_running_flags() {
    check(&[
        ("echo $S | d --format text --case upper", "THE FERRY LEAVES AT NOON\n"),
        ("echo $S | d -o a; echo $S | d --output b; echo $S | d -o -; cat a b", "$P\n$P\n$P\n"),
        ("echo $S > a; d a -o a; cat a", "$P\n"),
        ("mkdir f; echo $S | gzip > f/a.gz; d f --out-dir out; cat out/a", "$P\n"),
        ("echo $S | d --threads 3 --kernel table", "$P\n"),
        ("echo $S | d -q --min-confidence 0.5 2>&1; echo $S | d --quiet", "$P\n$P\n"),
        ("echo $S | d --top 2 | cut -c 1-13 | head -n 2", "-:1\n  1. shift  3\n"),
        (
            "echo $S | d --stats 2>&1 >/dev/null | cut -d ' ' -f 1 | head -n 7",
            "messages\nbytes\ntime\nthroughput\nkeys\nkernel\nthreads\n",
        ),
    ]);
}

#[test]
fn json_fields() {
    let record = json("echo $S > a; d a --format jsonl");
    assert_eq!(names(&record), "confidence file lang line shift text");
    assert!(record["file"] == "a" && record["line"] == 1 && record["shift"] == 3, "{record}");
    assert!(record["lang"] == "en" && record["text"] == PLAIN, "{record}");
    assert!((0.99..1.0).contains(&record["confidence"].as_f64().unwrap()));

    let record = json("echo мир | d --format jsonl --lang ru --shift 0");
    assert_eq!(names(&record), "alphabet confidence file lang line shift text");
    assert!(record["alphabet"] == "ru33" && record["confidence"] == 1.0 && record["file"] == "-");

    let record = json("echo xqz wvk jjpr | d --format jsonl --min-confidence 0.9");
    assert_eq!(names(&record), "confidence decoded file lang line shift text");
    assert!(record["decoded"] == false && record["text"] == "xqz wvk jjpr");

    let record = json("echo $S | d --format jsonl --top 2");
    assert_eq!(names(&record), "candidates confidence file lang line shift text");
    let candidates = record["candidates"].as_array().unwrap();
    assert_eq!(names(&candidates[1]), "confidence lang shift text");
    assert!(candidates.len() == 2 && candidates[0]["text"] == PLAIN);

    let record = json(r#"printf 'k\n%s\n' "$S" | d --format jsonl --split csv --field k"#);
    assert_eq!(names(&record), "confidence file lang line shift text");
}

#[test]
fn subcommands() {
    check(&[
        ("echo az | d encode --shift -1", "zy\n"),
        ("echo $S | d | d encode --shift random --seed 5 | d", "$P\n"),
        (
            "printf 'k,n\\na1,a\\n' > a; d encode a --shift 1 --split csv --field k --header auto \
             --encoding utf-8 --no-mmap --line-buffered --lang en --model v1.model --alphabet latin \
             --digits shift --only '.*' --case upper --threads 1 --kernel table --stats -q -o b; \
             d encode --shift 0 b --out-dir out; cat out/b",
            "k,n\nB2,a\n",
        ),
        ("d explain \"$S\" --top 2 | grep -q 'The ferry leaves at noon' && echo yes", "yes\n"),
        (
            "echo $S | d explain - --encoding utf-8 --lang en --model v1.model --alphabet latin \
             --digits keep --only '.*' --shift 3 --method model --crib ferry \
             | grep -q 'The ferry leaves at noon' && echo yes",
            "yes\n",
        ),
        (
            "for i in 1 2 3 4 5 6; do echo $S; done > c; d train c -o m --name own --alphabet latin \
             --encoding utf-8 -q; d train c --output n --quiet; echo $S | d | d --model m --model n",
            "Wkh ihuub ohdyhv dw qrrq\n",
        ),
    ]);
    for args in ["--help", "-h", "--version", "-V", "help", "man"] {
        assert!(shell(&format!("d {args}")).1.contains("decaesar"), "{args}");
    }
    for name in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(shell(&format!("d completions {name}")).1.contains("min-confidence"), "{name}");
    }
}

#[test]
fn bench_fields() {
    let report = json("d bench --size 1 --seed 4 --threads 1 --kernel table --json");
    assert_eq!(names(&report), "kernel results seed");
    assert!(report["kernel"] == "table" && report["seed"] == 4);
    let results = report["results"].as_array().unwrap();
    for (result, shape) in results.iter().zip(["sentences", "blocks", "4 KB messages"]) {
        let fields = "bytes copy_gb_per_s gb_per_s messages messages_per_s seconds shape threads";
        assert!(names(result) == fields && result["shape"] == shape, "{result}");
    }
    assert!(results.len() >= 3);
}

#[test]
fn exit_statuses() {
    assert_eq!(shell("echo $S > a; d gone a"), (1, format!("{PLAIN}\n")));
    assert_eq!(shell("echo '{oops' | d --split jsonl --field k"), (1, "{oops\n".into()));
    assert_eq!(shell("d --no-such-flag"), (2, String::new()));
    assert_eq!(shell("d --lang xx < /dev/null"), (2, String::new()));
}

#[test]
fn the_wider_flags() {
    check(&[
        (
            "echo The note said that gur ohgyre oheaf gur jvyy | d --spans",
            "The note said that the butler burns the will\n",
        ),
        ("echo $S | d --learn", "$P\n"),
        ("echo '%96 76CCJ =62G6D 2E ?@@?' | d --cipher auto", "$P\n"),
        ("echo Gsv uviib ovzevh zg mllm | d --cipher xor,atbash", "$P\n"),
        ("echo Hho tebfy | d --cipher vigenere --key OAK; echo d | d --key 3", "The ferry\na\n"),
        ("echo $S | base64 | d --unwrap", "$P\n"),
        ("echo The ferry | d encode --cipher vigenere --key OAK", "Hho tebfy\n"),
        (
            "echo ab | d encode --cipher atbash; echo ab | d encode --cipher bytes --key -1",
            "zy\n`a\n",
        ),
        (r#"printf 'Mr\n%s\0' "$S" | d --split nul"#, "Jo\n$P\0"),
        (
            r#"printf 'a,b,c\nb,b,b\n' | d --split csv --field a --field c --shift 1"#,
            "a,b,c\na,b,a\n",
        ),
        (r#"printf 'k\n%s\n' "$S" > a.csv; d --field k a.csv"#, "k\n$P\n"),
        (
            "echo $S | d -o a.gz; gzip -d < a.gz; echo $S | d -o a.zst; d --shift 0 a.zst",
            "$P\n$P\n",
        ),
        (
            "d explain 'Gsv uviib ovzevh zg mllm' --cipher auto --unwrap | grep -q 'The ferry' && \
             d explain \"$S\" --spans --key 3 | grep -q 'The ferry' && echo yes",
            "yes\n",
        ),
    ]);
}

#[test]
fn selecting_and_annotating() {
    let lines = "(echo Keep the lamp lit; echo $S; echo qzx7 Vk0pw jjRb xq wvkz)";
    check(&[
        (&format!("{lines} | d --select decoded"), "$P\n"),
        (
            &format!("{lines} | d --select plain,unsure"),
            "Keep the lamp lit\nqzx7 Vk0pw jjRb xq wvkz\n",
        ),
        (
            r"printf 'k\nb\n' | d --split csv --field k --annotate --shift 1",
            "k,k_shift,k_confidence,k_lang\na,1,1.0000,en\n",
        ),
    ]);
    let record = json(
        r#"printf '{"k":"%s"}' "$(echo $S | base64)" | d --split jsonl --field k --annotate --unwrap"#,
    );
    assert_eq!(names(&record), "k k_cipher k_confidence k_key k_lang k_layers k_shift");
    assert!(record["k"] == PLAIN && record["k_shift"] == 3 && record["k_key"] == "3", "{record}");
    assert!(record["k_cipher"] == "caesar" && record["k_layers"] == "base64", "{record}");
}

#[test]
fn the_wider_json_fields() {
    let record =
        json("echo The note said that gur ohgyre oheaf gur jvyy | d --spans --format jsonl");
    assert_eq!(names(&record), "confidence file lang line shift spans text");
    let span = &record["spans"][0];
    assert_eq!(names(span), "confidence end shift start");
    assert!(span["start"] == 19 && span["end"] == 44 && span["shift"] == 13, "{span}");
    let record = json("echo $S | d --spans --key 3 --format jsonl");
    assert_eq!(names(&record["spans"][0]), "confidence end shift start");

    let record =
        json("echo R3N2IHV2aWliIG92emV2aA== | d --cipher auto --unwrap --format jsonl --top 1");
    assert_eq!(names(&record), "candidates cipher confidence file key lang layers line shift text");
    assert_eq!(names(&record["candidates"][0]), "cipher confidence key lang layers shift text");
    assert!(record["cipher"] == "affine" && record["key"] == "25,25", "{record}");
    assert!(record["layers"] == serde_json::json!(["base64"]) && record["shift"] == 0, "{record}");

    let record = json("echo qzxvkpwjjrbxqwvkzzqjxkvbwpfqzj | d --cipher auto --format jsonl");
    assert!(record["decoded"] == false && record["confidence"] == 0.0, "{record}");

    let record =
        json(r"printf 'a,b\nx,y\n' | d --split csv --field a --field b --format jsonl | tail -n 1");
    assert!(
        names(&record) == "confidence field file lang line shift text" && record["field"] == "b"
    );
}

#[test]
fn a_survey() {
    let found = json("(echo $S; echo $S; echo Keep the lamp lit) > a; d survey a --json --html p");
    let fields = "decoded languages messages plain run_count runs runs_cut shifts unsure";
    assert_eq!(names(&found), fields);
    let counts = ["messages", "decoded", "plain", "unsure", "run_count"].map(|name| &found[name]);
    assert_eq!(counts, [3, 2, 1, 0, 2].map(Value::from).each_ref());
    assert!(found["shifts"]["3"] == 2 && found["shifts"]["25"] == 0, "{found}");
    assert!(found["languages"]["en"] == 3 && found["runs_cut"] == false, "{found}");
    let run = serde_json::json!({"file": "a", "first_line": 1, "last_line": 2, "shift": 3});
    assert_eq!(found["runs"][0], run);

    let found =
        json("echo Gsv uviib ovzevh zg mllm | d survey --json --cipher auto --threads 1 -q");
    assert_eq!(names(&found), format!("ciphers {fields}"));
    assert_eq!(names(&found["runs"][0]), "cipher file first_line key last_line shift");
    assert!(found["ciphers"]["affine"] == 1 && found["runs"][0]["key"] == "25,25", "{found}");
    check(&[("echo $S | d survey --html p > s; grep -q '<svg' p && grep -c '^next:' s", "1\n")]);
}
