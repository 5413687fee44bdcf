//! Senders, JSON documents, mail, and folders of them.

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::support::{FERRY, LAMP, encrypt};
use crate::{Desk, run};

/// `text` with the ciphertext, and then the plaintext, in place of each `@`.
fn both(text: &str) -> [String; 2] {
    [text.replace('@', &encrypt(FERRY, 8)), text.replace('@', FERRY)]
}

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn paths_enter_arrays_and_real_names_win() {
    for (flags, text) in [
        (
            "json --field a.b[].c[].t",
            r#"{"x":[[{"t":"Qzx"}]],"a":{"b":[{"c":[{"t":"@"},7,{}]},null]}}"#,
        ),
        ("json --field .[].t", "\u{feff}[ {\"t\":\"@\"},\r\n {\"t\":[\"@\"]} ]\r\n[{\"t\":\"@\"}]"),
        ("json --field t --field m[]", r#"{"t":"@","m":["@",1e9]}"#),
        ("json --field m[].t --field m[].t[]", r#"{"m":[{"t":"@"},{"t":["@",{}]}]}"#),
        ("json --field m[].t", r#"{"m":[]}"#),
        ("jsonl --field a[]", "{\"a[]\":\"@\",\"a\":[\"Qzx\"]}\n{\"a\":[\"@\",\"@\"]}\n"),
        ("jsonl --field t?", "{\"t?\":\"@\",\"t\":\"Qzx\"}\n{\"t\":\"@\"}\n{\"u\":\"Qzx\"}\n{}\n"),
        ("csv --field u? --field T?", "Title\n\nby;t\nQzx;@\n"),
    ] {
        let [hidden, plain] = both(text);
        assert_eq!(run(&format!("-q --split {flags}"), hidden).clean(), plain, "{flags}");
    }
}

#[test]
fn a_broken_document_names_its_line_and_loses_nothing() {
    for (text, said) in [
        ("{\"m\":[{\"t\":\"@\"},\n{\"t\" \"Qzx\"}]}", ":2: bad JSON"),
        ("{\"m\":[{\"t\":\"@\"}\n\n{\"t\":\"Qzx\"}]}", ":3: bad JSON"),
        ("{\"m\":[{\"t\":\"@\"},\n{}", ":2: bad JSON: the document is cut short"),
        ("{\"n\":[{\"t\":\"Qzx\"}]}", ":1: the document has no field 'm[].t'"),
    ] {
        let [hidden, plain] = both(text);
        assert_eq!(run("--split json --field m[].t", hidden).saying(1, said), plain);
    }
    run("--split json", "[".repeat(5000)).saying(1, "nested more than");
}

#[test]
fn the_records_of_a_document_are_selected_and_annotated() {
    let [hidden, _] =
        both(&format!(r#"{{"m":[{{"by":7,"t":"@"}},{{"t":"{LAMP}"}},{{"t":"He said: @"}}]}}"#));
    let flags = "--split json --field m[].t --spans --keys each";
    let found = records(&run(&format!("{flags} --select decoded --annotate"), &hidden).clean());
    let spans: Vec<_> =
        found.iter().map(|record| (&record["t_shift"], &record["t_spans"][0][0])).collect();
    assert_eq!(spans, [(&json!(8), &json!(0)), (&json!(8), &json!(9))]);
    let found = records(&run(&format!("{flags} --key-by by --format jsonl"), &hidden).clean());
    assert_eq!([&found[0]["group"], &found[1]["group"]], [&json!("7"), &Value::Null]);
    let [hidden, _] = both("{\"p\":[\"@\",\"@\"]}\n");
    let found = records(&run("--split jsonl --field p[] --annotate", hidden).clean());
    assert_eq!(found[0]["p_shift"], json!([8, 8]));
}

#[test]
fn a_message_leans_on_its_sender_on_both_sides_and_across_files() {
    let desk = Desk::new();
    let row = |by: &str, text: &str, key| format!("{by},{}\n", encrypt(text, key));
    desk.put(
        "a.csv",
        ["By,t\n", &row("gull", "hm", 5), &row("tern", LAMP, 9), &row("tern", "ok", 9)].concat(),
    );
    desk.put("b.jsonl", json!({"by": "Gull", "t": encrypt(FERRY, 5)}).to_string());
    let texts = |flags: &str| {
        let out = desk
            .run(&format!("a.csv b.jsonl --field t --key-by by --format jsonl {flags}"), "")
            .clean();
        Vec::from_iter(
            records(&out).iter().map(|record| record["text"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(texts(""), ["hm", LAMP, "ok", FERRY]);
    assert_ne!(texts("--line-buffered")[0], "hm");
    let survey = &records(&desk.run("survey --json . --field t --key-by by", "").clean())[0];
    assert_eq!(survey["groups"][0]["keys"], json!([{"shift": 5, "messages": 2}]));
    assert_eq!(survey["files"][0]["decoded"], 3);
    desk.run("b.jsonl --field t --key-by nobody", "").saying(0, "no message has a sender");
    desk.run("a.csv --field t --key-by by --keys one", "").saying(2, "--keys one");
}

#[test]
fn a_senders_cipher_is_borrowed() {
    let rows = format!("by,t\ngull,{FERRY}. {LAMP}\ngull,Yes sir\n");
    let hidden = run("encode --split csv --field t --cipher vigenere --key OAKTREE", &rows).clean();
    let (head, last) = hidden.trim_end().rsplit_once('\n').unwrap();
    let out = run(
        "--split csv --field t --key-by by --cipher auto",
        format!("{head}\ntern,{LAMP}\n{last}\n"),
    )
    .clean();
    assert!(out.ends_with("gull,Yes sir\n"), "{out}");
}

fn mail(parts: &[(&str, &str)]) -> String {
    let part = |(headers, body): &(&str, &str)| format!("--b\n{headers}\n\n{body}\n");
    let parts: String = parts.iter().map(part).collect();
    format!(
        "From: qzx@example.org\nContent-Type: multipart/mixed; boundary=b\n\nQzx\n{parts}--b--\n"
    )
}

#[test]
fn mail_keeps_its_codings_and_all_but_its_text() {
    let made = |key| {
        let (ferry, lamp) = (encrypt(FERRY, key), encrypt(LAMP, key));
        let latin = [ferry.as_bytes(), b" \xE9\r\n"].concat();
        mail(&[
            (
                "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: base64",
                &BASE64.encode(&latin),
            ),
            (
                "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable",
                &format!("{ferry} =C3=A9\n{lamp}"),
            ),
            (
                "Content-Type: text/html",
                &format!("<div class=\"a\">{ferry}&nbsp;<b>{lamp}</b></div>"),
            ),
            ("Content-Type: message/rfc822", &format!("Subject: Qzx\n\n{lamp}")),
            ("Content-Type: text/plain\nContent-Disposition: attachment", &encrypt(FERRY, 3)),
        ])
    };
    for end in ["\n", "\r\n"] {
        let [hidden, plain] = [7, 0].map(|key| made(key).replace('\n', end));
        assert_eq!(run("--split mail", &hidden).clean(), plain);
        assert_eq!(run("encode --shift 7 --split mail", &plain).clean(), hidden);
    }
}

#[test]
fn a_mailbox_stays_one_and_broken_mail_passes_through() {
    let boxed = |body: &str| format!("From a Mon Mar  2 10:00:00 2026\nSubject: Qzx\n\n{body}\n\n");
    let broken = "From b Mon Mar  2 10:00:00 2026\nno header here\n\n";
    let hidden = boxed(&encrypt(&format!("{LAMP}\n\nFrom the bridge"), 4))
        + broken
        + &boxed(&encrypt(FERRY, 9));
    let plain = boxed(&format!("{LAMP}\n\n>From the bridge")) + broken + &boxed(FERRY);
    assert_eq!(run("--split mail", &hidden).saying(1, ":9: this is no mail"), plain);
    assert_eq!(run("--split mail --shift 1", "Subject: b\r\rb\r").clean(), "Subject: b\r\ra\r");
    run("--split mail", "Content-Transfer-Encoding: x-uue\n\nQzx").saying(1, "'x-uue'");
    let bad = mail(&[("Content-Transfer-Encoding: base64", "Qzx?!")]);
    assert_eq!(run("--split mail", &bad).saying(1, ":1: a part of the mail cannot be read"), bad);
}

#[test]
fn files_are_named_once_and_places_before_each_message() {
    let (desk, [hidden, _]) = (Desk::new(), both("@\n"));
    desk.put("in/a.txt", hidden.repeat(20_000))
        .put("in/b.txt", LAMP)
        .put("in/c.txt", format!("{LAMP}\n{hidden}"));
    assert_eq!(desk.run("in -l", "").clean(), "in/a.txt\nin/c.txt\n");
    assert_eq!(desk.run("in -l --select plain", "").clean(), "in/b.txt\nin/c.txt\n");
    assert_eq!(
        desk.run("-H in/b.txt in/c.txt", "").clean(),
        format!("in/b.txt:1:{LAMP}\nin/c.txt:1:{LAMP}\nin/c.txt:2:{FERRY}\n")
    );
    desk.run("-H in/c.txt -o in/c.txt", "").saying(1, "not replaced");
}
