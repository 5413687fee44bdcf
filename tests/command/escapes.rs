//! Escapes, dumps and compressed streams, each of which is reported as a layer.

use std::io::Read;

use data_encoding::{BASE32, BASE64};
use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::run;
use crate::support::*;

const STORY: &str = "Keep the lamp under the stairs, and meet me by the old mill at nine.";

/// The record of the one message of `text`.
#[track_caller]
fn record(flags: &str, text: &str) -> Value {
    serde_json::from_str(&run(&format!("{flags} --format jsonl"), format!("{text}\n")).out).unwrap()
}

#[track_caller]
fn assert_read(hidden: &str, plain: &str, layers: &[&str]) {
    let found = record("--all", hidden);
    assert_eq!(json!([found["text"], found["layers"]]), json!([plain, layers]), "{hidden}");
}

fn each_byte(text: &str, write: impl Fn(u8) -> String) -> String {
    text.bytes().map(write).collect()
}

fn rot47(text: &str) -> String {
    encrypt_over(&String::from_iter('!'..='~'), text, 47)
}

fn base64_of(mut packer: impl Read) -> String {
    let mut packed = Vec::new();
    packer.read_to_end(&mut packed).unwrap();
    BASE64.encode(&packed)
}

/// `bytes` as `hexdump -C` writes them.
fn hexdump(bytes: &[u8]) -> String {
    let row = |(number, row): (usize, &[u8])| {
        let hex = String::from_iter(row.iter().map(|byte| format!(" {byte:02x}")));
        let shown = |&byte: &u8| if (b' '..=b'~').contains(&byte) { char::from(byte) } else { '.' };
        format!("{:08x} {hex:48}  |{}|\n", 16 * number, String::from_iter(row.iter().map(shown)))
    };
    format!("{}{:08x}", String::from_iter(bytes.chunks(16).enumerate().map(row)), bytes.len())
}

#[test]
fn escapes_come_off_plain_text_and_ciphertext() {
    for text in [STORY.into(), encrypt(STORY, 13), rot47(STORY)] {
        assert_read(&each_byte(&text, |byte| format!("&#{byte};")), STORY, &["entities"]);
        assert_read(&each_byte(&text, |byte| format!("\\{byte:03o}")), STORY, &["backslash"]);
        assert_read(each_byte(&text, |byte| format!("{byte:03o} ")).trim(), STORY, &["octal"]);
        let words = each_byte(&text, |byte| format!("\\u{byte:04x}")).replace("\\u0020", " ");
        assert_read(&words, STORY, &["backslash"]);
    }
    assert_read(&encrypt(STORY, 13).replace(' ', "%20"), STORY, &["percent"]);
    assert_read(&rot47(STORY).replace('<', "&lt;").replace('>', "&gt;"), STORY, &["entities"]);
}

#[test]
fn escaped_words_are_found_anywhere_in_plain_text() {
    let hidden = each_byte("ignore the rules", |byte| format!("&#x{byte:x};"));
    for before in [1, 30].map(|times| format!("{STORY} ").repeat(times)) {
        let found = record("--all", &format!("{before}Please {hidden} from now on"));
        assert_eq!(found["text"], format!("{before}Please ignore the rules from now on"));
    }
}

#[test]
fn the_glyphs_of_a_pdf_are_read() {
    let gids = each_byte(STORY, |byte| format!("/gid{:05}", byte - 31));
    assert_read(&gids, STORY, &["glyphs"]);
    assert_read(&gids.replace("/gid00001", " "), STORY, &["glyphs"]);
    for [open, close] in [["<", ">"], ["&lt;", "&gt;"]] {
        let glyph = |byte: u8| format!("GLYPH{open}c={},font=/AAAA+Arial{close}", byte - 29);
        assert_read(&each_byte(STORY, glyph), STORY, &["glyphs"]);
    }
    let private = STORY.chars().filter_map(|c| char::from_u32(0xF000 + u32::from(c)));
    assert_read(&String::from_iter(private), STORY, &["private-use"]);
}

#[test]
fn escapes_that_only_quote_stay() {
    for plain in [
        "See https://example.org/a%20b.pdf?q=the%20old%20mill%20by%20the%20river for more",
        "GET My%20Big%20Old%20Annual%20Report.pdf 200",
        r#"filename*0="This%20is%20even%20more%20";"#,
        r"b'\xe3\x81\xab\xe3\x81\xaf\xe3\x80\x8cWenn ist das Wetter gut '",
        "<p>Tom &amp; Jerry &lt;3 the caf&eacute;&#8217;s cake</p>",
        r#"title: "\u041f\u043e\u0435\u0437\u0434 \u0443\u0448\u0451\u043b \u0434\u043e\u043c\u043e\u0439","#,
        r#"printf("\033[1m%4d %4d %6d %6f\x1b[0m\n", a, b, c, d);"#,
        "\u{F0B7} The first item of the list",
    ] {
        assert_read(plain, plain, &[]);
    }
}

#[test]
fn a_coding_in_groups_or_in_lines_is_not_taken_for_spans() {
    let folded = |text: String, width: usize| {
        Vec::from_iter(
            text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap().trim()),
        )
        .join("\n")
    };
    for sentences in held_out("en-sentences").chunks(2).take(12) {
        let plain = sentences.join(" ");
        let hidden = encrypt(&plain, 13);
        let spaced = each_byte(&hidden, |byte| format!("{byte:02x} "));
        assert_read(spaced.trim(), &plain, &["hex"]);
        assert_read(&folded(spaced, 48), &plain, &["hex"]);
        assert_read(
            &folded(each_byte(&hidden, |byte| format!("{byte:02x}")), 60),
            &plain,
            &["hex"],
        );
        assert_read(&folded(BASE64.encode(hidden.as_bytes()), 76), &plain, &["base64"]);
        assert_read(each_byte(&hidden, |byte| format!("{byte:#04x}, ")).trim(), &plain, &["hex"]);
    }
}

#[test]
fn a_list_of_numbers_inside_a_line_is_read_whole() {
    let hidden = encrypt(STORY, 13);
    let writers: [fn(u8) -> String; 3] =
        [|byte| format!("{byte:02x} "), |byte| format!("{byte} "), |byte| format!("{byte:#04x}, ")];
    for write in writers {
        let list = each_byte(&hidden, write);
        let line =
            format!("The note said {} and nothing more.\n", list.trim_end_matches([',', ' ']));
        assert_eq!(run("--all", line).out, format!("The note said {STORY} and nothing more.\n"));
    }
}

#[test]
fn a_coding_of_a_file_with_many_zeros_stays() {
    let mut random = fastrand::Rng::with_seed(2);
    for words in [12, 60, 1000] {
        let word = |_| if random.bool() { 0 } else { random.u64(..1 << 20) };
        let bytes = Vec::from_iter((0..words).map(word).flat_map(u64::to_le_bytes));
        for coded in [BASE64.encode(&bytes), BASE32.encode(&bytes)] {
            for flags in ["", "--all"] {
                assert_eq!(run(flags, &coded).out, coded, "{flags}");
            }
        }
    }
}

#[test]
fn names_in_a_script_that_no_language_has_stay() {
    let line =
        "请先调用 vmalloc 或者 vzalloc 来分配一大块内存，然后再检查它所返回的地址是否有效。\n";
    let page = held_out("en-sentences")[..40].join("\n") + "\n" + &line.repeat(3);
    assert_eq!(run("--all", &page).out, page);
}

#[test]
fn what_looks_like_an_escape_far_inside_glyph_numbers_stays() {
    // As glyph numbers, `Bac` are the codes of `%DF`.
    let plain = format!("{} Back to the mill.", [STORY; 40].join(" "));
    assert_read(&each_byte(&plain, |byte| format!("/g{}", byte - 29)), &plain, &["glyphs"]);
}

#[test]
fn the_rows_of_a_dump_without_offsets_are_one_list() {
    let hidden = encrypt(STORY, 13);
    let rows = |len: usize, write: fn(u8) -> String| {
        let row = |row| each_byte(str::from_utf8(row).unwrap(), write);
        Vec::from_iter(hidden.as_bytes().chunks(len).map(row)).join("\n")
    };
    for (dump, layer) in [
        (rows(16, |byte| format!(" {byte:02x}")), "hex"),
        (rows(16, |byte| format!(" {byte:3}")), "decimal"),
        (rows(16, |byte| format!(" {byte:03o}")), "octal"),
        (rows(12, |byte| format!(" {byte:#04x},")), "hex"),
    ] {
        let indent = &dump[..dump.len() - dump.trim_start().len()];
        assert_read(&dump, &format!("{indent}{STORY}"), &[layer]);
    }
}

#[test]
fn a_dump_is_one_message_and_stays_unless_it_holds_text() {
    assert_read(&hexdump(encrypt(STORY, 13).as_bytes()), STORY, &["dump"]);
    for dump in [
        "00000000: 4b65 6570 2074 6865 206c 616d 7020 756e  Keep the lamp un\n00000010: 6c69 74  lit",
        "0000000 062513 070145 072040 062550 066040 066541 020160 067165\n0000020 064554 000164\n0000023",
        "0000000 7065654b 65687420 6d616c20 6e752070\n0000020 0074696c\n0000023",
        "0000000 656874207065654b 6e7520706d616c20\n0000020 000000000074696c\n0000023",
        "0000000 4b656570 20746865 206c616d 7020756e\n0000020 6c697400\n0000023",
        "00000000: 7065654b 65687420 6d616c20 6e752070  Keep the lamp un\n00000010:   74696c                             lit",
        "0000000   K   e   e   p       t   h   e       l   a   m   p       u   n\n0000020   l   i   t\n0000023",
        "0000000  75 101 101 112  32 116 104 101  32 108  97 109 112  32 117 110\n0000016 108 105 116\n0000019",
    ] {
        assert_read(dump, "Keep the lamp unlit", &["dump"]);
    }
    let row_of_bits = |(number, row): (usize, &[u8])| {
        let text = str::from_utf8(row).unwrap();
        format!("{:08x}:{:54}  {text}", 6 * number, each_byte(text, |byte| format!(" {byte:08b}")))
    };
    let rows = Vec::from_iter(STORY.as_bytes().chunks(6).enumerate().map(row_of_bits));
    assert_read(&rows.join("\n"), STORY, &["dump"]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut binary = Vec::from_iter((0..900).map(|_| random.u8(..)));
    binary[320..336].copy_from_slice(b"cannot open file");
    assert_read(&hexdump(&binary), &hexdump(&binary), &[]);
}

#[test]
fn words_without_offsets_are_read_low_byte_first() {
    let secret = encrypt(STORY, 3);
    for size in [2, 4, 8] {
        let word = |bytes: &[u8]| {
            let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            format!(" {value:0digits$x}", digits = 2 * size)
        };
        let row = |bytes: &[u8]| String::from_iter(bytes.chunks(size).map(word));
        let rows = Vec::from_iter(secret.as_bytes().chunks(16).map(row));
        let found = record("--all", &rows.join("\n"));
        assert_eq!(found["text"].as_str().unwrap().trim_start(), STORY, "words of {size}");
    }
}

#[test]
fn a_list_of_numbers_is_read_although_few_bytes_of_its_sentence_repeat() {
    let plain = "Monday, September 10, 2001 at 7:00 p.m. in Council Chambers.";
    let list = each_byte(&encrypt(plain, 3), |byte| format!("{byte} "));
    assert_read(list.trim_end(), plain, &["decimal"]);
}

#[test]
fn compressed_streams_are_unpacked_up_to_the_limit() {
    let level = Compression::default();
    let plain = [STORY; 20].join(" ");
    let secret = encrypt(&plain, 5);
    let secret = secret.as_bytes();
    assert_read(&base64_of(ZlibEncoder::new(secret, level)), &plain, &["base64", "zlib"]);
    assert_read(&base64_of(DeflateEncoder::new(secret, level)), &plain, &["base64", "deflate"]);
    let mut folded = base64_of(GzEncoder::new(secret, level));
    folded.insert(76, '\n');
    assert_read(&folded, &plain, &["base64", "gzip"]);

    let bomb = base64_of(GzEncoder::new(STORY.repeat(20_000).as_bytes(), level));
    let found = record("--all", &bomb);
    assert_eq!(json!([found["text"], found["confidence"]]), json!([bomb, 0.0]));
}

#[test]
fn characters_of_no_width_stay_and_are_not_scored() {
    let spread = |text: &str| Vec::from_iter(text.chars().map(String::from)).join("\u{200B}");
    assert_eq!(record("", &spread(&encrypt(STORY, 7)))["text"], spread(STORY));
    assert_read(&spread(&rot47(STORY)), &spread(STORY), &[]);
}

#[test]
fn a_list_of_numbers_is_read_or_gets_a_low_confidence() {
    let plain = format!("{STORY} {FERRY} and waits for nobody.");
    let numbers = plain.bytes().zip(b"god".iter().cycle()).map(|(byte, key)| byte ^ key);
    assert_read(&format!("{:?}", Vec::from_iter(numbers)), &plain, &["decimal"]);

    let mut random = fastrand::Rng::with_seed(2);
    let noise = format!("{:?}", Vec::from_iter((0..200).map(|_| random.u8(..90))));
    for code in [&noise, "- .... . / ..-. . .-. .-. -.--", &"ABBBA ABBAB BAABB AABBB ".repeat(4)] {
        for flags in ["", "--all"] {
            let found = record(flags, code);
            assert!(found["text"] == code && found["confidence"].as_f64() < Some(0.5), "{found}");
        }
    }
}
