//! Files that are read as what they are, with no flag.

use std::io::Read;

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::support::{FERRY, LAMP, encrypt};
use crate::{Desk, Ran, run};

/// `template` with what stands between tildes shifted by `key`.
fn hide(template: &str, key: usize) -> String {
    let pieces = template.split('~').enumerate();
    pieces.map(|(number, piece)| encrypt(piece, key * (number % 2))).collect()
}

fn on_file(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Ran {
    Desk::new().put(name, content).run(&format!("{flags} {name}"), "")
}

#[track_caller]
fn comes_back(name: &str, template: &str, flags: &str) {
    assert_eq!(on_file(name, hide(template, 13), flags).clean(), hide(template, 0));
}

fn mail(kind: &str, coding: &str, body: &str) -> String {
    format!(
        "From: a@example.org\nContent-Type: {kind}\nContent-Transfer-Encoding: {coding}\n\n{body}\n"
    )
}

#[test]
fn what_was_shifted_whole_comes_back_whole() {
    comes_back("a.csv", &format!("~id,name,sex,body\n1,Alice,F,{FERRY}\n2,Bo,M,{LAMP}\n~"), "");
    comes_back("a.html", &format!("~<html><body><p>{FERRY}</p><p>{LAMP}</p></body></html>\n~"), "");
    comes_back("a.html", &format!("~<frameset><frame src=\"{FERRY}\"></frameset>\n~"), "");
    comes_back("a.eml", &format!("~From: the harbour master\nSubject: {LAMP}\n\n{FERRY}\n~"), "");
    let page = format!("~<div>{FERRY}</div><div>{LAMP}</div>~");
    comes_back("a.eml", &mail("text/html", "7bit", &page), "");
}

#[test]
fn a_first_row_is_a_header_only_if_it_hides_nothing() {
    comes_back("a.csv", &format!("Alice,~Meet me tonight~\nRobert,~{LAMP}~\n"), "");
    comes_back("a.csv", &format!("~{LAMP}~\n\nqty,sku,msg\n1,2,~{FERRY}~\n3,4,~{LAMP}~\n"), "");
}

#[test]
fn a_short_cell_leans_on_its_own_column_or_path() {
    let rows = [("Margaret", FERRY), ("William", LAMP), ("Jo", "no"), ("Margaret", FERRY)];
    let lines = |row: fn(&str, &str) -> String| String::from_iter(rows.map(|(a, b)| row(a, b)));
    comes_back("a.csv", &format!("by,body\n{}", lines(|by, text| format!("{by},~{text}~\n"))), "");
    comes_back(
        "a.jsonl",
        &lines(|by, text| format!("{{\"a\":\"{by}\",\"b\":\"~{text}~\"}}\n")),
        "",
    );
    comes_back("a.jsonl", &lines(|by, text| format!("[\"{by}\",\"~{text}~\"]\n")), "");
    comes_back("a.html", &lines(|by, text| format!("<tr><td>{by}<td>~{text}~</tr>\n")), "");
}

#[test]
fn text_that_only_opens_like_json_or_mail_is_text() {
    for opening in ["[1] ", "[10:02] ", "{1} ", "Subject: ", "From "] {
        let text = hide(&format!("{opening}~{FERRY}, and it waits for nobody at all~\n"), 0);
        let hidden = encrypt(&text, 5);
        assert_eq!(run("", &text).clean(), text);
        assert_eq!(run("", hidden).clean(), text);
    }
    comes_back("a.log", &format!("{{\"level\":\"~{FERRY}~\"}}\n~{LAMP}~\n{{\"seen\":true}}\n"), "");
}

#[test]
fn lines_give_the_old_reading() {
    let record = format!("{{\"text\":\"{FERRY}\"}}\n");
    assert_eq!(on_file("a.jsonl", encrypt(&record, 3), "--split lines").clean(), record);
}

#[test]
fn reports_and_selections_need_no_field() {
    let table = hide(&format!("id,from,body\n1,Alice,{LAMP}\n2,Robert,~{FERRY}~\n3,4,5\n"), 3);
    let selected = on_file("a.csv", &table, "--select decoded").clean();
    assert_eq!(selected, format!("id,from,body\n2,Robert,{FERRY}\n"));
    let placed = on_file("a.csv", &table, "--select decoded -H").clean();
    assert_eq!(placed, format!("a.csv:3:2,Robert,{FERRY}\n"));
    let annotated = on_file("a.csv", &table, "--annotate").clean();
    assert!(annotated.starts_with("id,from,body,from_shift,from_confidence,from_lang,body_shift,"));
    assert!(annotated.lines().all(|row| row.split(',').count() == 9), "{annotated}");

    let messages =
        json!([{"from": "Alice", "text": LAMP}, {"from": "Robert", "text": encrypt(FERRY, 3)}]);
    let export = format!("{:#}", json!({"name": "Book club", "messages": messages}));
    let parsed = |flags: &str| -> Value {
        serde_json::from_str(&on_file("a.json", &export, flags).clean()).unwrap()
    };
    assert_eq!(parsed("--select decoded"), json!({"from": "Robert", "text": FERRY}));
    assert_eq!(parsed("--select decoded --format jsonl")["field"], "messages[].text");
    assert_eq!(parsed("--annotate")["messages"][1]["text_shift"], 3);
    assert_eq!(parsed("survey --json")["decoded"], 1);
    assert_eq!(on_file("a.json", &export, "-l").clean(), "a.json\n");
}

#[test]
fn a_path_that_ends_at_a_list_takes_the_texts_in_it() {
    let export = r#"{"m":[{"text":["~Meet ~",{"type":"bold","text":"~me~"},"~ there~"]}]}"#;
    comes_back("a.json", export, "--field m[].text --shift 13");
}

#[test]
fn a_field_needs_no_split_on_a_pipe() {
    for text in ["{\"by\":\"Qzx\",\"body\":\"~@~\"}\n", "by,body\nQzx,~@~\n"] {
        let text = text.replace('@', FERRY);
        assert_eq!(run("--field body", hide(&text, 4)).clean(), hide(&text, 0));
    }
}

#[test]
fn a_tsv_is_cut_at_its_tabs() {
    let table = format!("Smith, Ann\t~{FERRY}~\nJones, Bob\t~{LAMP}~\n");
    comes_back("a.tsv", &table, "--field 2 --header no");
    comes_back(
        "a.tsv",
        &format!("~{FERRY},or~\n~{LAMP},or~\n"),
        "--field 1 --header no --shift 13",
    );
}

#[test]
fn binary_data_is_refused_unless_raw_bytes_are_asked_for() {
    let data = [b"PAR1\x15\x04\0\0\x01", encrypt(FERRY, 3).as_bytes(), b"\0\0\0PAR1"].concat();
    assert_eq!(on_file("a.parquet", &data, "").saying(1, "a.parquet: this holds binary data"), "");
    assert!(on_file("a.parquet", &data, "--split whole --shift 3").clean().contains(FERRY));
}

#[test]
fn text_outside_blocks_is_read_but_for_a_title() {
    let text =
        hide(&format!("Week 3\nSTART\n~{FERRY}~\nEND\n~{LAMP}~\nENDOFINPUT\n~{FERRY}~\n"), 4);
    assert_eq!(run("--case keep", text).saying(0, "title"), format!("{FERRY}\n{LAMP}\n{FERRY}\n"));
}

#[test]
fn a_folded_block_leaves_a_short_word_after_it() {
    let story = format!(
        "{FERRY} and waits for nobody. {LAMP}, and bring the papers and the money with you"
    );
    for len in [114, 108] {
        let coded = BASE64.encode(encrypt(&story[..len], 13).as_bytes());
        let text = format!("{}\n{}\nBill\n", &coded[..76], &coded[76..]);
        assert_eq!(run("--unwrap", text).clean(), format!("{}\nBill\n", &story[..len]));
    }
}

#[test]
fn quoted_printable_keeps_its_odd_bytes_and_its_ending() {
    let first =
        mail("text/plain; charset=utf-8", "quoted-printable", &format!("~{FERRY}~, 5 € =~ no~="));
    comes_back("inbox", &format!("From x\n{first}\nFrom y\nFrom: b\n\n~{LAMP}~\n"), "");
    let boxed =
        format!("From x\n{}\nFrom y\nFrom: b\n\n", mail("text/plain", "quoted-printable", FERRY));
    let hidden = run("encode --cipher xor --key 0x97", &boxed).clean();
    assert!(
        hidden.is_ascii()
            && hidden.contains("\n\nFrom y\n")
            && hidden.lines().all(|line| line.len() <= 76)
    );
    let back = run("--cipher xor --key 0x97 --format jsonl", hidden).clean();
    assert!(back.contains(FERRY), "{back}");
}

#[test]
fn a_coding_in_html_leaves_the_tags_where_they_are() {
    let page = |text: &str| format!("<div>{text}</div><div>Please pay <b>100</b> to Ann</div>");
    let coded = page(&BASE64.encode(format!("{LAMP} & <wait>").as_bytes()));
    let plain = page(&format!("{LAMP} &amp; &lt;wait>"));
    assert_eq!(on_file("a.html", &coded, "--unwrap").clean(), plain);
    let [coded, plain] = [coded, plain].map(|page| mail("text/html", "8bit", &page));
    assert_eq!(run("--unwrap --spans", coded).clean(), plain);
}

#[test]
fn a_forwarded_mail_is_read_under_a_transfer_encoding() {
    let forwarded = |key| {
        let inner = mail("text/plain", "8bit", &encrypt(FERRY, key));
        mail("message/global", "base64", &BASE64.encode(inner.as_bytes()))
    };
    assert_eq!(run("", forwarded(9)).clean(), forwarded(0));
}

#[test]
fn a_charset_that_is_unknown_is_not_shifted() {
    let japanese =
        [mail("text/plain; charset=cp932", "8bit", "").as_bytes(), b"\x83e\x83X\x83g\n"].concat();
    let ran = run("--shift 3", &japanese);
    assert_eq!(ran.bytes, japanese);
    ran.saying(1, "'cp932', is unknown");
    comes_back("a.eml", &mail("text/plain; charset=cp932", "7bit", &format!("~{FERRY}~")), "");
}

#[test]
fn a_plaintext_never_becomes_a_boundary() {
    let parts = |coding: &str, line: &str| {
        let part = format!("--stop\nContent-Transfer-Encoding: {coding}\n\n{line}\n--stop--");
        mail("multipart/mixed; boundary=stop", "7bit", &part)
    };
    let hidden = parts("7bit", "--fgbc");
    assert_eq!(run("--shift 13", &hidden).saying(1, "would be a boundary"), hidden);
    let escaped = run("--shift 13", parts("quoted-printable", "--fgbc")).clean();
    assert_eq!(escaped, parts("quoted-printable", "=2D-stop"));
}

#[test]
fn encode_leaves_no_row_in_plaintext_on_a_guess() {
    let flags = "encode --shift 1 --field 2";
    assert_eq!(on_file("a.csv", "ann,Meet me\nbob,Keep it\n", flags).saying(1, "--header"), "");
    assert_eq!(on_file("a.csv", "id,body\n1,a\n", flags).saying(0, "header"), "id,body\n1,b\n");
    assert_eq!(on_file("a.csv", "ann,a\n", "encode --shift 1").clean(), "boo,b\n");
}

#[test]
fn encode_reports_what_could_not_be_decoded_again() {
    let latin = mail("text/plain; charset=iso-8859-1", "8bit", FERRY);
    assert_eq!(run("encode --cipher xor --key 0x80", &latin).saying(1, "not encrypted"), latin);
    run("encode --cipher railfence --key 2 --split paragraphs", "a\nb\nc\n")
        .saying(1, "a blank line");
    run("encode --shift 13", "START\nFGNEG\nab\nEND\n").saying(1, "reads START");
    on_file("a.csv", "k\nAN\n", "encode --shift 13 --field k").saying(1, "a null");
}

#[test]
fn compressed_output_is_one_member_or_frame() {
    let desk = Desk::new();
    let plain = format!("{FERRY}\n").repeat(130_000);
    desk.put("in", &plain);
    let packed = |name: &str, threads: usize| {
        desk.run(&format!("in --shift 0 --threads {threads} -o {name}"), "").clean();
        std::fs::read(desk.path(name)).unwrap()
    };
    let [gzip, zstd] = ["a.gz", "a.zst"].map(|name| packed(name, 3));
    assert!(gzip == packed("a.gz", 1) && zstd == packed("a.zst", 1));
    let mut both = String::new();
    flate2::read::GzDecoder::new(&gzip[..]).read_to_string(&mut both).unwrap();
    zstd::Decoder::new(&zstd[..]).unwrap().single_frame().read_to_string(&mut both).unwrap();
    assert!(both == plain.repeat(2));
}

#[test]
fn odd_names_stay_text_and_do_no_harm() {
    let record = json!({"by": "a\u{9b}2J", "text": FERRY}).to_string();
    let survey = run("survey --json --key-by by", record).clean();
    assert!(survey.contains("a\\u009b2J"), "{survey}");
    on_file("a.json", "{}", &format!("--field {}", "é".repeat(35_000))).saying(1, "no field");
}

/// The values of `key` in the JSON Lines of a `report`.
fn reported(report: &str, key: &str) -> Vec<Value> {
    report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()[key].clone()).collect()
}

#[test]
fn a_message_in_the_first_row_does_not_make_a_header_of_it() {
    for (first, second) in [("Ada", "Bill"), ("Jo", "Al"), ("Eve", "Max")] {
        for key in [3, 13] {
            let rows = |one, two| {
                let texts = [encrypt("The ferry leaves", one), encrypt("Keep the lamp lit", two)];
                format!("{first},{}\n{second},{}\n", texts[0], texts[1])
            };
            assert_eq!(run("--split csv", rows(3, key)).clean(), rows(0, 0));
            let report = run("--split csv --format jsonl", rows(3, key)).clean();
            assert_eq!(reported(&report, "field"), ["1", "2", "1", "2"]);
        }
    }
}

#[test]
fn a_shifted_header_does_not_name_fields_in_ciphertext() {
    let table = encrypt(&format!("name,body\nAlice,{FERRY}\n"), 3);
    let report = on_file("a.csv", table, "--format jsonl").clean();
    assert_eq!(reported(&report, "field"), ["1", "2", "1", "2"]);
    assert_eq!(reported(&report, "text"), ["name", "body", "Alice", FERRY]);
}

#[test]
fn nulls_and_timestamps_stay_in_json() {
    let others = r#""n":"12","z":"NaN","y":"N\/A","at":"2026-03-02T10:00:00Z""#;
    let record = format!("{{\"a\":\"~The ferry~\",{others}}}\n");
    for flags in ["", "--shift 13", "--field a --field z --field y --shift 13"] {
        comes_back("a.json", &record, flags);
        comes_back("a.jsonl", &record.repeat(3), flags);
    }
}

#[test]
fn a_named_null_is_reported_as_it_stands_and_is_encrypted() {
    let table = |rows: [&str; 3]| format!("k\n{}\n", rows.join("\n"));
    let records =
        |rows: [&str; 3]| String::from_iter(rows.map(|k| format!("{}\n", json!({"k": k}))));
    for (name, file) in [("a.csv", table as fn([&str; 3]) -> String), ("a.jsonl", records)] {
        let plain = file([FERRY, "None", LAMP]);
        let hidden = file([&encrypt(FERRY, 3), "Qrqh", &encrypt(LAMP, 3)]);
        assert_eq!(on_file(name, &plain, "encode --field k --shift 3").clean(), hidden);
        assert_eq!(on_file(name, &hidden, "--field k").clean(), plain);
        let with_null = hidden.replace("Qrqh", "None");
        for flags in ["--field k", "--field k --shift 3", "--field k --spans"] {
            assert_eq!(on_file(name, &with_null, flags).clean(), plain);
            let report = on_file(name, &with_null, &format!("{flags} --format jsonl")).clean();
            assert_eq!(reported(&report, "text"), [FERRY, "None", LAMP]);
        }
        on_file(name, file([FERRY, "AN", LAMP]), "encode --field k --shift 13").saying(1, "a null");
    }
}

#[test]
fn json_that_was_shifted_whole_comes_back_whole() {
    let values = [
        json!({"text": FERRY, "seen": true}),
        json!({"text": FERRY, "id": 7}),
        json!({"departure": FERRY, "reminder": LAMP}),
    ];
    for value in values {
        let lines = format!("{value}\n").repeat(2);
        for (name, plain) in [("a.jsonl", lines), ("a.json", format!("{value:#}\n"))] {
            for key in [3, 13, 20] {
                assert_eq!(on_file(name, encrypt(&plain, key), "").clean(), plain);
                assert_eq!(run("", encrypt(&plain, key)).clean(), plain);
            }
        }
    }
    comes_back("a.jsonl", &format!("~{{\"text\":\"{FERRY}\"}}\n~"), "--shift 13");
}

#[test]
fn odd_keys_beside_anything_plain_are_not_taken_for_shifted_ones() {
    comes_back("a.json", &format!("{{\"grkg\":\"~{FERRY}~\",\"qz\":true}}"), "");
    comes_back("a.json", &format!("{{\"grkg\":\"{FERRY}\"}}"), "");
    comes_back("a.json", &format!("{{\"qzx\":\"~{FERRY}~\",\"kkv\":7}}"), "");
}

#[test]
fn bad_json_that_looks_shifted_names_the_flag_that_reads_it() {
    run("--split jsonl", "{\"vhhq\":wuxh}\n").saying(1, "--split lines");
    run("--split json", "{\"whaw\":\"d\\qe\"}\n").saying(1, "--split lines");
    assert!(!run("--split jsonl", "{\"seen\":yes}\n").err.contains("--split"));
}

#[test]
fn an_unclosed_quote_is_reported_in_a_table_of_one_column() {
    run("--split csv", "a\n\"Wkh ihuub\nohdyhv\nb\n").saying(1, ":2: a quote is not closed");
    run("--split csv", "\"Wkh ihuub\na\nb\n").saying(1, ":1: a quote is not closed");
}

#[test]
fn a_title_with_an_open_quote_is_a_message() {
    comes_back("a.csv", &format!("\"~{FERRY}~\n\nid,body\n1,~{LAMP}~\n2,~{FERRY}~\n"), "");
}

#[test]
fn the_sender_is_no_message() {
    let hidden = encrypt(FERRY, 3);
    let table = format!("from,body\nAlice,{hidden}\n");
    let record = format!("{}\n", json!({"from": "Alice", "body": hidden}));
    for (name, file) in [("a.csv", &table), ("a.jsonl", &record), ("a.json", &record)] {
        let report = on_file(name, file, "--key-by from --format jsonl").clean();
        assert_eq!(reported(&report, "field"), ["body"]);
        assert_eq!(reported(&report, "group"), ["Alice"]);
    }
    let annotated = on_file("a.csv", &table, "--key-by from --annotate").clean();
    assert!(annotated.starts_with("from,body,body_shift,"), "{annotated}");
}

#[test]
fn a_page_is_read_and_written_in_the_charset_that_it_declares() {
    let plain = "Паром уходит в полдень и никого не ждет";
    let turn = |c: char| match c {
        'а'..='я' => char::from_u32(0x430 + (c as u32 - 0x430 + 3) % 32).unwrap(),
        'П' => 'Т',
        _ => c,
    };
    let hidden = String::from_iter(plain.chars().map(turn));
    for declaration in [
        "<meta charset=\"windows-1251\">",
        "<META http-equiv=Content-Type content='text/html; CHARSET=cp1251'>",
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?>",
    ] {
        let page =
            |text: &str| format!("{declaration}<p title=\"{hidden}\">{text}<b>!</b>&nbsp;</p>\n");
        let in_charset = |text: &str| encoding_rs::WINDOWS_1251.encode(&page(text)).0.into_owned();
        for text in [&hidden, plain] {
            let ran = on_file("a.html", in_charset(text), "");
            assert_eq!(ran.bytes, in_charset(plain));
            ran.clean();
        }
        // The declaration is out of date once the page is UTF-8.
        assert_eq!(on_file("a.html", page(&hidden), "").clean(), page(plain));
        assert_eq!(
            on_file("a.html", in_charset(&hidden), "--encoding cp1251").clean(),
            page(plain)
        );
    }
}

#[test]
fn a_new_character_in_an_ascii_page_suits_any_charset() {
    let page = |text: &str| format!("<meta charset=latin1><p>{text}</p>");
    assert_eq!(
        on_file("a.html", page("ab"), "encode --alphabet abé --shift 1").out,
        page("b&#233;")
    );
}

#[test]
fn what_noframes_encloses_stays() {
    let page = "<noframes>Wkh<p>ihuub</p></noframes><p>~The ferry~</p>";
    comes_back("a.html", page, "--shift 13");
}

#[test]
fn notes_say_what_happened() {
    on_file("a.html", format!("<p>{FERRY}</p>"), "--annotate").saying(0, "--format jsonl");
    on_file("a.csv", "id,body\n1,a\n", "encode --shift 1 --field 2").saying(0, "no encrypts it");
    assert_eq!(run("--min-confidence 0.9", encrypt(FERRY, 3)).clean(), FERRY);
    run("--min-confidence 0.999", "Uv\n").saying(0, "the message was under confidence");
    let huge = on_file("a.html", format!("<p>{}", "a ".repeat(9 << 20)), "--shift 1");
    assert_eq!(huge.err.matches("passed through").count(), 1, "{}", huge.err);
}

#[test]
fn a_hexadecimal_number_is_no_text() {
    let hidden = on_file("a.csv", "1, 0x1f,ab\n", "encode --shift 7").clean();
    assert_eq!(hidden, "1, 0x1f,hi\n");
}

#[test]
fn a_multipart_is_read_though_its_parts_are_odd() {
    let multipart = |body: &str| mail("multipart/mixed; boundary=b", "7bit", body);
    comes_back("a.eml", &multipart(&format!("~{FERRY}~\n-- \n~{LAMP}~")), "");
    comes_back("a.eml", &multipart("--b--"), "");
    let part = format!("--b\n\n~{FERRY}~\n--b--");
    comes_back(
        "a.eml",
        &mail("multipart/mixed; boundary*=\"ansi-x3.4-1968''b\"", "7bit", &part),
        "",
    );
    on_file("a.eml", multipart("--c\n\nhello\n--c--"), "").saying(1, "none of the parts");
}

#[test]
fn an_indented_document_is_read_though_it_is_called_json_lines() {
    comes_back("a.jsonl", &format!("[\n  {{\n    \"text\": \"~{FERRY}~\"\n  }}\n]\n"), "");
    on_file("a.jsonl", "{\n{\"text\":\"hello\"}\n", "").saying(1, "a.jsonl:1: bad JSON");
}

#[test]
fn a_page_with_the_mark_of_utf_32_is_refused() {
    let page = b"\0\0\xFE\xFF<p>Wkh ihuub ohdyhv</p>";
    assert_eq!(run("--split html", page).saying(1, "this is UTF-32"), "");
}
