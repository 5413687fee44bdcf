//! `--spans`, `--learn`, and the notes that name a better flag.

use serde_json::Value;

use crate::support::*;
use crate::{Desk, finish, run};

const SPOILER: [&str; 2] = [
    "I loved the ending, where gur ohgyre oheaf gur jvyy and leaves",
    "I loved the ending, where the butler burns the will and leaves",
];

#[test]
fn spans_are_decoded_under_every_splitter() {
    for (flags, frame) in [
        ("", "@\r\n"),
        ("--split paragraphs", "Dear Jo,\r\n@\r\n\r\n"),
        ("--split whole", "Dear Jo,\n\n@"),
        ("--split csv --field k", "n,k\n1,\"\"\"Yes\"\", \"\"so\"\": @\"\n"),
        ("--split jsonl --field k", "{\"k\": \"\\\"Yes\\\"\\n\\u00e9 \\/ @\"}\n"),
    ] {
        let [cipher, plain] = SPOILER.map(|text| frame.replace('@', text));
        assert_eq!(run(&format!("--spans {flags}"), cipher).clean(), plain);
    }
    let block = format!("START\r\nDear Jo,\r\nyes,\r\n{}\r\nEND\r\n", SPOILER[0]);
    assert_eq!(
        run("--spans", block).clean(),
        format!("Dear Jo,\nyes,\n{}\n", SPOILER[1]).to_uppercase()
    );
}

#[test]
fn short_stretches_of_rot13_are_found_and_doubted() {
    let (mut plain, mut cipher) = (String::new(), String::new());
    for sentence in held_out("en-sentences") {
        let words: Vec<_> = sentence.split(' ').collect();
        if words.len() > 9 && words.iter().all(|word| !word.contains(char::is_numeric)) {
            let [before, hidden, after] =
                [&words[..3], &words[3..7], &words[7..]].map(|part| part.join(" "));
            plain += &format!("{sentence}\n");
            cipher += &format!("{before} {} {after}\n", encrypt(&hidden, 13));
        }
    }
    for flags in ["-q --spans", "-q"] {
        let out = run(&format!("{flags} --format jsonl"), cipher.clone()).clean();
        let records = out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let is_sure_and_wrong = |(record, plain): &(Value, &str)| {
            record["text"] != *plain && record["confidence"].as_f64() > Some(0.99)
        };
        let misses = records.zip(plain.lines()).filter(is_sure_and_wrong).count();
        assert!(50 * misses < plain.lines().count(), "{flags}: {misses}");
    }
    let hints = "[north side] haqre gur veba orapu\n[parking] ng gur onfr bs n gerr\n";
    assert_eq!(
        run("--spans", hints).clean(),
        "[north side] under the iron bench\n[parking] at the base of a tree\n"
    );
}

#[test]
fn offsets_in_json_are_those_of_the_text_that_a_reader_gets() {
    let line = [b"\"caf\xE9\" \xC3\xA9 ", SPOILER[0].as_bytes(), b"\nplain as can be\n"].concat();
    let out = run("--spans --format jsonl --top 2", line).clean();
    let records: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (span, text) = (&records[0]["spans"][0], records[0]["text"].as_str().unwrap());
    let [start, end] = ["start", "end"].map(|name| span[name].as_u64().unwrap() as usize);
    assert!(&text[start..end] == "the butler burns the will" && span["shift"] == 13, "{out}");
    assert!(span["confidence"].as_f64() > Some(0.9) && records[0]["candidates"][0]["text"] == text);
    assert_eq!(records[1]["spans"], serde_json::json!([]));
}

#[test]
fn spans_are_coloured_on_a_terminal_unless_that_is_turned_off() {
    let desk = Desk::new();
    desk.put("in", SPOILER[0]);
    let shown = |setting: &str, args: &str| {
        finish(desk.script(&format!("TERM=xterm NO_COLOR={setting} script -qec \"$0 {args} --spans in\" /dev/null </dev/null"))).out
    };
    assert!(shown("", "").contains("where \x1b[1;33mthe butler burns the will\x1b[0m and"));
    assert!(shown("", "explain").contains("where \x1b[33mthe butler burns the will\x1b[0m and"));
    assert_eq!(shown("1", ""), SPOILER[1]);
    assert!(shown("1", "explain").contains("where «the butler burns the will» and"));
}

#[test]
fn one_note_names_the_flag_that_would_help() {
    let ascii94 = String::from_iter('!'..='~');
    for (line, args, advice) in [
        (encrypt_over(&ascii94, LAMP, 47), "", "another cipher; try --all"),
        ("pqfo!uif!dpouspm!diboofm".into(), "", "another cipher; try --all"),
        ("S2VlcCB0aGUgbGFtcCBsaXQgdW50aWwgSSBzZW5kIHdvcmQ=".into(), "", "try --all"),
        (SPOILER[0].trim_end().to_owned(), "--no-spans", "only partly shifted"),
        ("Поезд уходит с площади".into(), "--lang en", "try --lang auto"),
    ] {
        let text = format!("{line}\n{FERRY}\n{FERRY}\n").repeat(300);
        run(args, &text).saying(0, advice);
        run("-q", &text).clean();
        run(args, format!("{line}\n") + &format!("{FERRY}\n").repeat(300)).clean();
    }
    run("--lang ru", FERRY).saying(0, "--lang auto");
    run("--lang auto", held_out("de-sentences").join("\n")).clean();
}

#[test]
fn learning_gives_one_output_for_a_file_a_pipe_and_an_archive() {
    let sentences = held_out("en-sentences");
    let line = |i: usize| {
        if i % 7 == 6 { "qwzzk\n".to_owned() } else { format!("qwzzk: {}\n", sentences[i % 1000]) }
    };
    let plain: String = (0..45_000).map(line).collect();
    assert!(plain.len() > 4 << 20);
    let desk = Desk::new();
    desk.put("plain", &plain).run("encode --shift random --seed 1 plain -o in", "").clean();
    assert!(desk.run("in", "").clean() != plain);
    for script in [
        "$0 --learn in",
        "cat in | $0 --learn --threads 3",
        "gzip -1 < in | $0 --learn --keys each",
        "$0 --learn < in",
    ] {
        assert!(finish(desk.script(script)).clean() == plain, "{script}");
    }
    desk.run("--learn gone", "").saying(1, "gone");
    desk.run("--learn --line-buffered", "").saying(2, "--learn");
}
