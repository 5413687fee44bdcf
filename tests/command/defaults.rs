//! With no flags, what is shifted is read and the rest is left. `--all` only adds answers.

use serde_json::Value;

use crate::support::*;
use crate::{Desk, run};

const SPOILER: &str = "I loved the ending, where gur ohgyre oheaf gur jvyy and leaves\n";

fn record(args: &str, stdin: &str) -> Value {
    serde_json::from_str(&run(&format!("-q --format jsonl {args}"), stdin).clean()).unwrap()
}

#[test]
fn plain_text_that_no_model_knows_is_left() {
    for plain in [
        "Yadda yadda yadda\n",
        "Croeso cynnes i chwi, mae'r tywydd yn hyfryd heddiw.\n",
        "1f4a beef 77c0 dada 0ace fe12\n",
    ] {
        assert_eq!(run("-q", plain).clean(), plain);
        assert_eq!(run("-q --all", plain).clean(), plain);
        assert_eq!(record("", plain)["decoded"], false, "{plain}");
    }
}

#[test]
fn an_odd_line_of_source_code_is_left() {
    let source =
        "// Scales a tiny number up.\nif (exponent == 0) {\n    z = x1p_90;\n    return z;\n}\n";
    assert_eq!(run("", source).clean(), source);
    assert_eq!(run("--all", source).clean(), source);
}

#[test]
fn a_table_of_hex_numbers_is_read_by_its_prefixes() {
    let table = "\t0x1f4a, 0xbeef, 0x77c0, 0xdada, 0x0ace, 0xfe12,\n";
    for shift in [0, 3, 17] {
        assert_eq!(run("", encrypt(table, shift)).clean(), table);
    }
}

#[test]
fn any_language_is_read_unless_one_is_named() {
    let russian = "Поезд уходит завтра рано утром\n";
    let secret = encrypt_over("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", russian, 7);
    assert_eq!(run("", &secret).clean(), russian);
    assert_eq!(run("-q --lang en", &secret).clean(), secret);
    assert_eq!(run("", "YHQL YLGL YLFL\n").clean(), "VENI VIDI VICI\n");
}

#[test]
fn a_part_is_read_unless_spans_are_ruled_out() {
    let read = "I loved the ending, where the butler burns the will and leaves\n";
    assert_eq!(run("", SPOILER).clean(), read);
    assert_eq!(record("", SPOILER)["spans"][0]["shift"], 13);
    assert_eq!(record("--no-spans", SPOILER).get("spans"), None);
    assert_eq!(record("", &encrypt(FERRY, 3)).get("spans"), None);
}

#[test]
fn names_mentions_and_labels_stay() {
    for prefix in ["<alice> ", "<@U02XYZ> ", "[EN] "] {
        let said = format!("{prefix}{}\n", encrypt(FERRY, 3));
        assert_eq!(run("", said).clean(), format!("{prefix}{FERRY}\n"));
    }
}

#[test]
fn a_doubtful_word_follows_the_lines_around_it() {
    let choice_cost = |shift: usize| {
        let lines = [FERRY, LAMP, FERRY, LAMP].map(|line| encrypt(line, shift));
        let text = format!("{}\n{}\nrn\n{}\n{}\n", lines[0], lines[1], lines[2], lines[3]);
        run("-q", text).clean().lines().nth(2).unwrap().to_owned()
    };
    assert_eq!(choice_cost(0), "rn");
    assert_eq!(choice_cost(3), "ok");
}

#[test]
fn another_coding_is_left_with_one_hint_and_read_under_all() {
    let secret = data_encoding::BASE64.encode(encrypt(FERRY, 13).as_bytes()) + "\n";
    assert_eq!(run("", &secret).saying(0, "--all"), secret);
    assert_eq!(run("-a", &secret).clean(), format!("{FERRY}\n"));
}

#[test]
fn all_keeps_the_answers_of_the_default() {
    let sentences = held_out("en-sentences");
    let shifted = sentences.iter().take(200).zip(1..).map(|(line, key)| encrypt(line, key % 26));
    let secret = shifted.collect::<Vec<_>>().join("\n");
    let narrow = run("-q", &secret).clean();
    let wide = run("-q --all", &secret).clean();
    for ((narrow, wide), plain) in narrow.lines().zip(wide.lines()).zip(&sentences) {
        assert!(narrow != plain || wide == plain, "{wide}");
    }
    assert_eq!(wide.lines().count(), 200);
}

#[test]
fn one_key_is_found_for_each_file_and_each_column() {
    let desk = Desk::new();
    desk.put("a.txt", encrypt(FERRY, 4) + "\n").put("b.txt", encrypt(LAMP, 9) + "\n");
    let both = desk.run("--spans --keys one a.txt b.txt", "").clean();
    assert_eq!(both, format!("{FERRY}\n{LAMP}\n"));

    let table = |first: usize, second: usize| {
        let row =
            |text: &str| format!("\"{}\",\"{}\"\n", encrypt(text, first), encrypt(text, second));
        format!("note,reply\n{}{}{}", row(FERRY), row("ok"), row(LAMP))
    };
    desk.put("t.csv", table(4, 9));
    assert_eq!(desk.run("--keys one t.csv", "").clean(), table(0, 0));
}

#[test]
fn a_short_name_beside_a_shifted_column_stays() {
    let names = ["ada", "kthx", "jdub", "bill", "zqq", "wren", "mpt", "rww", "jo", "lucas"];
    let table = |shift: usize| -> String {
        let rows = names.iter().map(|name| format!("{name},{}\n", encrypt(LAMP, shift)));
        format!("from,text\n{}", rows.collect::<String>())
    };
    assert_eq!(run("--split csv", table(7)).clean(), table(0));
}

/// A table whose second column has these `values`.
fn table_of(values: &[&str]) -> String {
    let rows = values.iter().enumerate().map(|(number, value)| format!("{number},{value}\n"));
    format!("id,value\n{}", rows.collect::<String>())
}

#[test]
fn a_column_of_codes_stays_although_they_spell_words() {
    let columns = [
        &["PL", "CZ", "NY"][..],
        &["Jul"],
        &["XII", "III"],
        &["WH16 6PS"],
        &["Wed"; 10],
        &["SFO"; 300],
    ];
    for column in columns {
        let table = table_of(column);
        assert_eq!(run("--split csv -q", table.as_str()).clean(), table);
    }
}

#[test]
fn a_column_of_short_words_is_read_if_it_is_long_or_has_one_key() {
    let words = ["home", "road", "milk", "fish", "tree", "book", "east", "cold"];
    let hidden = words.map(|word| encrypt(word, 7));
    let hidden = hidden.each_ref().map(String::as_str);
    assert_eq!(run("--split csv", table_of(&hidden.repeat(4))).clean(), table_of(&words.repeat(4)));
    assert_eq!(run("--split csv --keys one", table_of(&hidden)).clean(), table_of(&words));
}

#[test]
fn a_right_crib_does_not_lower_the_confidence() {
    let secret = encrypt("The ferry leaves at noon, and waits for nobody.", 3);
    let found = record("--all --crib noon", &secret);
    assert!(found["confidence"].as_f64().unwrap() > 0.99, "{found}");
}

#[test]
fn a_word_that_keeps_coming_back_is_no_span() {
    let codes =
        "zh vi uk tl sv sq sk ru ro pt pl nn nl nb ko ja it id hu he gl fr fi eu es el de da cs";
    let files: Vec<_> = codes.split(' ').map(|code| format!("po/{code}.po")).collect();
    let opening = "These are the files that we have to make again whenever one of the messages in the \
                   program has been changed:";
    let line = format!("{opening} {}\n", files.join(", "));
    assert_eq!(run("-q", &line).clean(), line);
}

#[test]
fn a_columnar_transposition_is_not_read_with_confidence() {
    let in_columns = |sentence: &String| {
        let letters: Vec<_> = sentence.bytes().filter(u8::is_ascii_alphabetic).take(60).collect();
        let column =
            |first: usize| letters.iter().skip(first).step_by(6).map(u8::to_ascii_uppercase);
        let read_off: Vec<_> = [2, 5, 0, 3, 1, 4].into_iter().flat_map(column).collect();
        [read_off.chunks(5).collect::<Vec<_>>().join(&b' '), vec![b'\n']].concat()
    };
    let sentences = held_out("en-sentences");
    let long = sentences.iter().filter(|sentence| sentence.len() > 80).take(40);
    let text: Vec<u8> = long.flat_map(in_columns).collect();
    let sure = run("-q --all --keys each --split lines --select plain,decoded", text).clean();
    assert!(sure.lines().count() <= 2, "{sure}");
}

#[test]
fn a_lone_serial_number_is_left() {
    let serials = "474A3HX620OC\n59666J2140JJ70M\n851728IY\n81J87T3TK8\nLK143W2B\n2I10079H31\n";
    assert_eq!(run("-q --all --keys each", serials).clean(), serials);
}

#[test]
fn hidden_lines_are_found_far_into_plain_code() {
    let plain = include_str!("../../src/score/rows.rs");
    let hide = |flags: &str| run(&format!("encode {flags}"), LAMP).clean();
    let hidden = [
        hide("--shift 5"),
        hide("--cipher rot47 --key 47"),
        format!("    // {}", hide("--cipher atbash")),
        format!("    let note = \"{}\";", data_encoding::BASE64.encode(LAMP.as_bytes())),
    ];
    let text: String = hidden.iter().map(|line| format!("{plain}{line}\n")).collect();
    let found = run("--all --select decoded", text).clean();
    assert_eq!(found.lines().filter(|line| line.contains(LAMP)).count(), 4, "{found}");
    assert_eq!(found.lines().count(), 4, "{found}");
}

#[test]
fn rot13_takes_no_other_shift() {
    run("--cipher rot13 --shift 5", "").saying(2, "13");
    assert_eq!(run("--cipher rot13 --shift 13", "sreel\n").clean(), "ferry\n");
}
