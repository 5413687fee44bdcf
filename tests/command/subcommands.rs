//! encode, explain, train, bench, completions and man.

use serde_json::Value;

use crate::support::*;
use crate::{Desk, run};

#[test]
fn encode_takes_negative_keys_and_keeps_the_markers_of_blocks() {
    assert_eq!(run("encode --shift -2", FERRY).clean(), encrypt(FERRY, 24));
    let blocks = format!("START\r\n{FERRY}\r\nEND\r\n").repeat(30);
    let cipher = run("encode --shift random --seed 7", &blocks).clean();
    assert_eq!(cipher, run("encode --shift random --seed 7", &blocks).clean());
    assert_eq!(cipher.matches("START\r\n").count(), 30);
    assert!(cipher.matches(FERRY).count() < 10);
    assert_eq!(run("--case keep", cipher).clean(), format!("{FERRY}\n").repeat(30));
}

#[test]
fn explain_ranks_shifts_and_draws_the_histogram_without_escapes() {
    let cipher = encrypt(FERRY, 4);
    let page = run("explain", format!("{cipher}\x1b[0\n")).clean();
    let best = page.lines().find(|line| line.contains(FERRY)).unwrap();
    assert!(
        best.starts_with("    4  █") && best.ends_with(r"99.99%  The ferry leaves at noon\x1b[0"),
        "{page}"
    );
    assert!(
        page.lines().any(|line| line.starts_with("e   10.0% █")
            && line.contains(" 20.0% █")
            && line.contains(" 12.6% █")),
        "{page}"
    );
    assert!(!page.contains('\x1b'));

    let desk = Desk::new();
    let from_file = desk.put("note", &cipher).run("explain note", "").clean();
    assert_eq!(from_file, run(&format!("explain '{cipher}'"), "").clean());
    assert!(run("explain 'xqz wvk jjpr'", "").clean().contains("unsure"));
    assert!(
        run("explain --alphabet ascii94 '%96 76CCJ =62G6D'", "")
            .clean()
            .contains("The ferry leaves")
    );
}

#[test]
fn a_trained_model_is_used_and_named() {
    let (desk, lines) = (Desk::new(), held_out("nl-sentences"));
    // Dutch under ROT13 is a language that no built-in model would leave as it is.
    desk.put("corpus/a", encrypt(&lines[..500].join("\n"), 13));
    desk.run("train corpus -o jargon.model", "").saying(0, "trained 'jargon'");
    let text = encrypt(&lines[600], 13);
    let record: Value = serde_json::from_str(
        &desk.run("--model jargon.model --format jsonl", encrypt(&text, 3)).clean(),
    )
    .unwrap();
    assert!(record["text"] == text && record["lang"] == "jargon", "{record}");
    assert_eq!(desk.run("--model jargon.model --lang en", encrypt(FERRY, 3)).clean(), FERRY);

    desk.run("--model corpus/a", "").saying(1, "corpus/a: not a decaesar model");
    desk.run("train corpus gone -o other", "").saying(1, "gone");
    desk.run("train corpus -o corpus/a", "").saying(1, "its corpus");
    assert!(!desk.path("other").exists());
}

#[test]
fn bench_times_the_opening_of_each_file_that_it_is_given() {
    let desk = crate::Desk::new();
    desk.put("short", "Wkh ihuub\nohdyhv\n")
        .put("long", "ihuub\n".repeat(400_000))
        .put("empty", "");
    let ran = desk.run("bench short long --size 1 --threads 1 --json", "");
    let report: Value = serde_json::from_str(&ran.clean()).unwrap();
    let sizes = report["results"].as_array().unwrap().iter().map(|own| own["bytes"].as_u64());
    assert_eq!(Vec::from_iter(sizes.flatten()), [17, 1 << 20]);
    desk.run("bench empty", "").saying(1, "empty: nothing to time");
    desk.run("bench missing.txt", "").saying(1, "missing.txt: No such file");
}

#[test]
fn bench_fails_if_a_subfolder_cannot_be_read() {
    // A path that is too long cannot be read by any user, not even by root.
    let desk = Desk::new();
    desk.put("pile/short", "Wkh ihuub\n");
    let deep = format!("{}/", "a".repeat(200)).repeat(21);
    let script = format!("mkdir -p pile/{deep} && exec \"$0\" bench pile --threads 1");
    assert!(crate::finish(desk.script(&script)).saying(1, "too long").contains("pile/short"));
}

#[test]
fn bench_reports_each_shape_and_thread_count() {
    let report: Value =
        serde_json::from_str(&run("bench --size 1 --threads 3 --json", "").clean()).unwrap();
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|result| result["threads"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 2, 3].repeat(13)
    );
    let bytes =
        |name| results.iter().find(|result| result["shape"] == name).unwrap()["bytes"].as_u64();
    assert_eq!(["chat", "chat, cold"].map(|name| bytes(name).unwrap() >> 10), [1024, 256]);
    let size =
        |result: &Value| result["bytes"].as_u64().unwrap() / result["messages"].as_u64().unwrap();
    assert!(
        (60..90).contains(&size(&results[0])) && (3500..4700).contains(&size(&results[8])),
        "{report}"
    );
}

#[test]
fn help_completions_and_the_manual_cover_the_flags() {
    for (args, part) in [
        ("--help", "Examples:"),
        ("--help", "Finding the key:"),
        ("completions zsh", "--min-confidence"),
        ("man", r"\-\-seed"),
    ] {
        assert!(run(args, "").clean().contains(part), "{args}");
    }
}

#[test]
fn the_short_help_fits_a_screen_and_the_long_one_has_every_flag() {
    let short = run("-h", "").clean();
    assert!(short.lines().count() <= 40, "{short}");
    assert!(short.lines().all(|line| line.len() <= 80), "{short}");
    assert!(short.contains("--all") && !short.contains("--kernel"), "{short}");
    let long = run("--help", "").clean();
    for flag in ["--all", "--kernel", "--key 3", "--keys one", "--key-by sender"] {
        assert!(long.contains(flag), "{flag}");
    }
}
