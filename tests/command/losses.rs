//! No flag loses text, or misreports it, in silence.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use data_encoding::BASE64;

use crate::support::*;
use crate::{Desk, finish, run};

fn base64(text: impl AsRef<[u8]>) -> String {
    BASE64.encode(text.as_ref())
}

#[test]
fn a_rule_under_a_title_is_no_coding() {
    let rules =
        "=-*#~_+./: ".chars().flat_map(|c| [4, 13, 16, 72].map(|n| c.to_string().repeat(n)));
    let text = String::from_iter(rules.map(|rule| format!("{LAMP}\n{rule}\n")));
    for flags in ["--unwrap", "--unwrap --keys one", "--unwrap --key 0", "--cipher auto --unwrap"] {
        assert_eq!(run(&format!("-q {flags}"), &text).clean(), text, "{flags}");
    }
}

#[test]
fn a_json_field_that_would_not_be_utf_8_is_reported_and_left() {
    let field = base64([b"Caf\xe9 shut, so ", FERRY.as_bytes()].concat());
    let (desk, record) = (Desk::new(), format!("{{\"k\":\"{field}\"}}\n"));
    let ran = desk.put("a", &record).run("a -o a --unwrap --split jsonl --field k", "");
    ran.saying(1, "a:1: the new text is not UTF-8");
    assert_eq!(desk.get("a"), record);
}

#[test]
fn a_plaintext_that_holds_the_separator_is_written_with_a_note() {
    for (split, separator) in
        [("lines", "\n"), ("lines", "\r"), ("nul", "\0"), ("paragraphs", "\n\n")]
    {
        let plain = format!("{FERRY}{separator}{LAMP}");
        let flags = format!("--unwrap --split {split}");
        assert_eq!(run(&flags, base64(&plain)).saying(0, "--format jsonl"), plain);
        run(&format!("{flags} --format jsonl"), base64(&plain)).clean();
    }
    run("--unwrap --split paragraphs", base64(format!("{FERRY}\n{LAMP}"))).clean();
}

#[test]
fn markers_in_small_letters_mean_blocks_only_with_no_text_outside() {
    let block = "Start\nBuy the milk\nEnd\n";
    for text in [
        format!("Checklist\n{block}Then go home\n"),
        format!("{block}Then go home\n{block}"),
        format!("{}Then go home", block.repeat(2000)),
    ] {
        assert_eq!(run("", &text).clean(), text);
    }
    assert_eq!(
        run("", format!("{block}\n{block}EndOfInput\n")).clean(),
        "BUY THE MILK\n".repeat(2)
    );
    assert_eq!(
        run("-q", "START\nBuy the milk\nEND\nThen go home\n").clean(),
        "BUY THE MILK\nTHEN GO HOME\n"
    );
}

#[test]
fn a_survey_of_nothing_leaves_the_old_page() {
    let desk = Desk::new();
    desk.put("page", "old").run("survey absent.txt --html page", "").saying(1, "absent.txt");
    assert_eq!(desk.get("page"), "old");
}

#[test]
fn new_plaintext_is_no_more_readable_than_its_source() {
    let desk = Desk::new();
    for name in ["in/closed/deep/a", "in/open/own", "in/open/shared"] {
        desk.put(name, encrypt(FERRY, 3));
    }
    let modes = [
        ("in", 0o755),
        ("in/closed", 0o700),
        ("in/open", 0o755),
        ("in/open/own", 0o640),
        ("in/open/shared", 0o644),
    ];
    for (name, mode) in modes {
        fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
    }
    let script = "umask 022; $0 in --out-dir out; $0 in -o all; $0 survey in --html page; $0 in/open/shared -o one";
    finish(desk.script(script)).clean();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["out/closed", "out/open"].map(mode), [0o700, 0o755]);
    assert_eq!(["out/closed/deep/a", "out/open/own", "all", "page"].map(mode), [0o600; 4]);
    assert_eq!(["out/open/shared", "one"].map(mode), [0o644; 2]);
}

#[test]
fn layers_leave_colours_blanks_and_line_ends_where_they_are() {
    let backwards = |text: &str| String::from_iter(text.chars().rev());
    let green = |text: &str| format!("\x1b[32m{text}\x1b[0m\n");
    let (ferry, lamp) = (backwards(FERRY), backwards(LAMP));
    for (flags, hidden, plain) in [
        ("", green(&ferry), green(FERRY)),
        ("", green(&base64(encrypt(FERRY, 3))), green(FERRY)),
        ("", green(&encrypt(&base64(FERRY), 3)), green(FERRY)),
        ("", format!("\t{} \n", base64(FERRY)), format!("\t{FERRY} \n")),
        ("--split whole", format!("{lamp}\r\n{ferry}\r\n"), format!("{FERRY}\r\n{LAMP}\r\n")),
        ("--split whole", base64(FERRY) + "\n", format!("{FERRY}\n")),
        ("--split whole", base64(format!("{FERRY}\n")) + "\n", format!("{FERRY}\n")),
        ("--split whole", base64(format!("{FERRY}\n")), format!("{FERRY}\n")),
        ("--digits rot5", base64(encrypt(FERRY, 13) + " 67"), format!("{FERRY} 12")),
        ("--digits shift", base64(encrypt(FERRY, 3) + " 45"), format!("{FERRY} 12")),
    ] {
        assert_eq!(run(&format!("--unwrap {flags}"), &hidden).clean(), plain, "{hidden:?}");
    }
}

#[test]
fn tables_are_read_as_their_writers_meant() {
    let flags = "--split csv --field k --shift 1";
    assert_eq!(run(flags, "n\tm\tk\n1\tb\t\"b\nc\td\"\n").clean(), "n\tm\tk\n1\tb\t\"a\nb\tc\"\n");
    assert_eq!(run(flags, "n\tk\tm\n1\t\"b\tc\nd\"\tb\n").clean(), "n\tk\tm\n1\t\"a\tb\nc\"\tb\n");
    assert_eq!(
        run(flags, "n\tk\n1\t\"b\nc\td\"\n").saying(0, ":2: read as one row"),
        "n\tk\n1\t\"a\nb\tc\"\n"
    );
    assert_eq!(run(flags, "n\tk\nx\t\"b\nx\tb\nx\tb\"\n").clean(), "n\tk\nx\t\"a\nx\ta\nx\ta\"\n");
    assert_eq!(run(flags, "n\tk\n1\t\\N\n2\t\"\\N\"\n").clean(), "n\tk\n1\t\\N\n2\t\"\\M\"\n");
    let annotated = run("--split csv --field 2 --header yes --annotate", "n,\"a\"\"b\"\n").clean();
    assert!(annotated.starts_with("n,\"a\"\"b\",\"a\"\"b_shift\","), "{annotated}");
}

#[test]
fn a_pattern_reads_past_latin_1_and_knows_crlf() {
    assert_eq!(run("--shift 1 --only ': (.*)'", b"k: b\xe9b\n").bytes, b"k: a\xe9a\n");
    assert_eq!(run(r"--shift 1 --only '(?-u)\xE9(b)'", b"b\xe9b\n").bytes, b"b\xe9a\n");
    assert_eq!(
        run("--shift 1 --split whole --only '(?m)b$'", "bb\r\nbb\r\n").clean(),
        "ba\r\nba\r\n"
    );
}

#[test]
fn every_form_of_escape_sequence_stays() {
    let sequences: [&[u8]; 6] =
        [b"\x9b1m", b"\xc2\x9b1m", b"\x1bOB", b"\x8fB", b"\x90bq\x9c", b"\x1bPbq\xc2\x9c"];
    for sequence in sequences {
        // The long line reaches the vector search.
        for count in [1, 100] {
            let line =
                |letter: &str| [letter.repeat(count).as_bytes(), sequence].concat().repeat(2);
            assert_eq!(run("--shift 1", line("b")).bytes, line("a"));
        }
    }
}

#[test]
fn a_surveys_advice_runs_and_comes_to_an_end() {
    let (russian, symbols) =
        ("Поезд уходит с площади в восемь часов", String::from_iter('!'..='~'));
    let texts = [
        format!("{LAMP}, and then {}", encrypt("the butler burns the will today", 13)),
        russian.to_owned(),
        format!("{russian}\n{FERRY}\nՆավը մեկնում է կեսօրին"),
        encrypt_over(&symbols, LAMP, 47),
        "qzxvkpwjjrbxqwvkzzqjxkvbwpfqzj".to_owned(),
    ];
    let starts = [
        "",
        "--lang en",
        "--lang=ru",
        "--cipher auto",
        "--cipher xor",
        "--spans",
        "--shift 3",
        "--method top-e",
        "--alphabet latin",
        "--alphabet ascii95 --",
    ];
    let desk = Desk::new();
    for (text, flags) in texts.iter().flat_map(|text| starts.map(|flags| (text, flags))) {
        desk.put("it's\ta", text);
        let mut next = Some(format!("survey {flags} \"it's\ta\""));
        for _ in 0..5 {
            let Some(args) = next.take() else { break };
            let ran = finish(
                desk.script(&format!("bash -c 'eval \"$0 $(cat)\"' \"$0\" <<'END'\n{args}\nEND")),
            );
            assert_eq!(ran.status, Some(0), "{args}: {}", ran.err);
            next = ran.out.split_once("\nnext: decaesar ").map(|parts| parts.1.to_owned());
        }
        assert_eq!(next, None, "{flags} {text}");
    }
}

#[test]
fn a_flag_that_can_do_nothing_gets_one_note() {
    for flag in
        ["--crib noon", "--learn", "--method top-e", "--keys one", "--header yes --split lines"]
    {
        let said = format!("{} has no effect", flag.split(' ').next().unwrap());
        assert_eq!(run(&format!("--shift 1 {flag}"), "b").saying(0, &said), "a");
    }
    run("--cipher xor --key 1 --digits rot5", "b").saying(0, "--digits has no effect");
    run("--spans --shift 1 --crib noon --learn", FERRY).clean();
}

#[test]
fn encode_says_when_decoding_will_refuse_its_settings() {
    let flags = "--cipher progressive --key 3,1 --alphabet ascii94";
    run(&format!("encode {flags}"), "a").saying(0, "decoding will refuse");
    run(flags, "a").saying(2, "ascii94");
}
