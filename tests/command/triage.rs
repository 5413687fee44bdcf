//! `--select`, `--annotate`, `--split nul`, `survey`, and the hints of the first minutes.

use serde_json::{Value, json};

use crate::support::*;
use crate::{Desk, run};

const NOISE: &str = "qzx7 Vk0pw jjRb xq wvkz";

/// `template` with a plain message for `P`, a shifted one for `S`, its plaintext for `D`, and noise
/// for `N`.
fn fill(template: &str) -> String {
    let piece = |c: char| match c {
        'P' => LAMP.into(),
        'S' => encrypt(FERRY, 8),
        'D' => FERRY.into(),
        'N' => NOISE.into(),
        _ => c.to_string(),
    };
    template.chars().map(piece).collect()
}

#[track_caller]
fn check(flags: &str, input: &str, expected: &str) {
    assert_eq!(run(flags, fill(input)).clean(), fill(expected), "{flags}");
}

#[test]
fn a_selection_keeps_whole_records_of_its_classes() {
    check("--select decoded", "P\r\nS\r\nN\r\n\r\nS", "D\r\nD");
    check("--select unsure,plain", "P\nS\nN\n12\n", "P\nN\n12\n");
    check("--select decoded --shift 8", "S\n12\n", "D\n");
    check("--select decoded --split paragraphs", "\nS\nS\n\n\nP\n\nS\n", "D\nD\n\nD\n");
    check("--select plain --split whole", "S\n", "");
    check("--select decoded --case keep", "start\nP\nend\nstart\nS\nend\n", "D\n");
    check("--select decoded --split nul", "P\0S\nS\0N\0", "D\nD\0");
    check(
        "--select decoded --split jsonl --field k",
        "{\"k\":\"P\"}\n{\"k\":null}\n{\"k\":\"S\"}\n",
        "{\"k\":\"D\"}\n",
    );
    check(
        "--select decoded --split csv --field a --field b",
        "title\nn,a,b,c\n\"1\n\",P,P,x\n\"2\n\",N,S,\"y\nz\"\n3,P,N,\n",
        "title\nn,a,b,c\n\"2\n\",N,D,\"y\nz\"\n",
    );
    let report = run("--select decoded --format jsonl", fill("P\nS\nN\n")).clean();
    assert!(report.lines().count() == 1 && report.contains("\"line\":2"), "{report}");
    run("--select plain --split jsonl --field k", "{oops\n").saying(1, "left out");

    let desk = Desk::new();
    desk.put("in", fill("P\nS\n")).run("in --select plain -o in", "").saying(1, "not replaced");
    assert_eq!(desk.get("in"), fill("P\nS\n"));
}

#[test]
fn annotations_are_written_in_the_files_own_style() {
    let (csv, json) = ("--annotate --split csv --field body", "--annotate --split jsonl --field k");
    check(
        csv,
        "title\r\nbody;n\r\nS;1\r\n\r\nP\r\nS;3;extra\r\n",
        "title\r\nbody;n;body_shift;body_confidence;body_lang\r\nD;1;8;0.9999;en\r\n\r\nP;;0;0.9999;en\r\nD;3;8;0.9999;en;extra\r\n",
    );
    check(
        "--annotate --split csv --field 2 -q",
        "\"n\",\"m\"\n\"1\",\"S\"",
        "\"n\",\"m\",\"m_shift\",\"m_confidence\",\"m_lang\"\n\"1\",\"D\",\"8\",\"0.9999\",\"en\"",
    );
    check(
        json,
        "{\"k\":\"S\"}\n{ \"k\": \"S\", \"n\": {} }\n{\"k\":null}\n",
        "{\"k\":\"D\",\"k_shift\":8,\"k_confidence\":0.9999,\"k_lang\":\"en\"}\n{ \"k\": \"D\", \"n\": {}, \"k_shift\": 8, \"k_confidence\": 0.9999, \"k_lang\": \"en\" }\n{\"k\":null}\n",
    );
    let table =
        run(&format!("{csv} --cipher auto"), "n,body\n1,Gsv uviib ovzevh zg mllm\n").clean();
    assert!(
        table.ends_with(
            "body_cipher,body_key\n1,The ferry leaves at noon,0,0.9999,en,affine,\"25,25\"\n"
        ),
        "{table}"
    );

    assert_eq!(run(csv, fill("body,Body_Lang\nS,x\n")).saying(1, "'body_lang'"), "");
    let clash = fill("{\"k\":\"S\",\"k_shift\":1}\n");
    assert_eq!(
        run(json, clash).saying(1, ":1: the record already has"),
        fill("{\"k\":\"D\",\"k_shift\":1}\n")
    );
    run(&format!("{json} --top 2"), "").saying(2, "--annotate");
}

#[test]
fn messages_may_end_in_nul() {
    check("--split nul", "S\nS\0\0P\0S", "D\nD\0\0P\0D");
    check("--split nul --shift 1", "b\0c\0d\0e\0", "a\0b\0c\0d\0");
    assert!(
        run("--split nul --format jsonl", fill("P\nP\0S\0"))
            .clean()
            .contains("\"line\":2,\"shift\":8")
    );
    let desk = Desk::new();
    desk.put("a", fill("S\n")).put("b", fill("P\0S\0").repeat(20_000));
    assert!(
        desk.run("--split nul a b", "").clean() == fill("D\n\0") + &fill("P\0D\0").repeat(20_000)
    );
}

#[test]
fn a_survey_counts_and_finds_the_runs_across_batches_and_files() {
    let desk = Desk::new();
    desk.put("a", fill(&("S\n".repeat(30_000) + "N\n\nS\nP\nP\n"))).put("b", fill("P\n"));
    let found: Value =
        serde_json::from_str(&desk.run("survey a b --json --keys each", "").clean()).unwrap();
    assert_eq!(
        json!([found["messages"], found["decoded"], found["plain"], found["unsure"]]),
        json!([30_006, 30_001, 4, 1])
    );
    assert_eq!(
        json!([
            found["shifts"]["8"],
            found["shifts"]["0"],
            found["shifts"]["9"],
            found["languages"]
        ]),
        json!([30_001, 3, 0, {"en": 30_004}])
    );
    let run = |file, first, last, shift| json!({"file": file, "first_line": first, "last_line": last, "shift": shift});
    assert_eq!(
        (&found["runs"], &found["runs_cut"]),
        (
            &json!([run("a", 1, 30_003, 8), run("a", 30_004, 30_005, 0), run("b", 1, 1, 0)]),
            &json!(false)
        )
    );

    let cut: Value =
        serde_json::from_str(&desk.run("survey --json", fill(&"S\nP\n".repeat(20_000))).clean())
            .unwrap();
    assert_eq!(
        json!([
            cut["run_count"],
            cut["runs_cut"],
            cut["runs"][999]["last_line"],
            cut["runs"][1000]
        ]),
        json!([40_000, true, 1000, null])
    );
}

#[test]
fn a_survey_fits_a_screen_and_its_page_keeps_text_as_text() {
    let desk = Desk::new();
    let lines = held_out("en-sentences")
        .into_iter()
        .zip(0..)
        .map(|(text, i)| encrypt(&text, i / 20) + "\n");
    desk.put("<i>a", fill("<script>\x1b[2J P\nN\nN\n") + &String::from_iter(lines));
    let screen = desk.run("survey '<i>a' --html page --lang auto", "").clean();
    assert!(
        screen.lines().count() <= 23 && screen.lines().all(|line| line.chars().count() < 80),
        "{screen}"
    );
    assert!(
        screen.ends_with("next: decaesar '<i>a' --lang auto\n") && !screen.contains('\x1b'),
        "{screen}"
    );
    let page = desk.get("page");
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("&lt;i&gt;a")
            && page.contains("<rect class=\"decoded\" x=")
    );
    assert!(["<script", "<i>", "src=", "href=", "url("].iter().all(|part| !page.contains(part)));
    desk.run("survey page --html page", "").saying(1, "not replaced");
    assert!(
        run("survey --lang en", "Поезд уходит\n")
            .clean()
            .ends_with("next: decaesar survey --lang auto\n")
    );
    assert!(run("survey", "").clean().starts_with("0 messages"));
}

#[test]
fn likely_slips_get_a_hint() {
    run("'Wkh ihuub'", "").saying(1, "explain");
    run("explain notes.txt", "").saying(0, "no file is named 'notes.txt'");
    assert!(run("explain 'Wkh ihuub'", "").clean().ends_with("reads    The ferry\n"));
    let desk = Desk::new();
    desk.put("a.CSV", fill("by,k\nJo,S\n")).put("b.jsonl", fill("{\"k\":\"S\"}\n")).put("c", "x");
    assert_eq!(
        desk.run("--field k a.CSV b.jsonl", "").clean(),
        fill("by,k\nJo,D\n{\"k\":\"D\"}\n")
    );
    desk.run("--field k c", "").saying(1, "c: no column");
    desk.run("--field k a.CSV c", "").saying(0, "c: read as plain text");
}
