//! `--cipher`, `--key` and `--unwrap`.

use serde_json::{Value, json};

use crate::run;
use crate::support::*;

#[test]
fn reports_name_the_cipher_its_key_and_its_layers() {
    let hidden = "R3N2IHV2aWliIG92emV2aA==\n";
    let record: Value =
        serde_json::from_str(&run("--cipher auto --unwrap --format jsonl --top 2", hidden).clean())
            .unwrap();
    for found in [&record, &record["candidates"][0]] {
        assert_eq!(
            json!([found["cipher"], found["key"], found["layers"], found["text"]]),
            json!(["affine", "25,25", ["base64"], "The ferry leaves"])
        );
    }
    assert_eq!(run("--cipher affine --key 25,25 --unwrap", hidden).clean(), "The ferry leaves\n");
    assert!(
        run("--key 3 --format jsonl", "d")
            .clean()
            .contains(r#""cipher":"caesar","key":"3","layers":[],"text":"a""#)
    );
    assert!(
        run("--cipher auto --unwrap --top 1", hidden)
            .clean()
            .contains("% affine 25,25 +base64  The ferry")
    );
    assert!(run("--cipher auto --unwrap --stats", hidden).err.contains("ciphers     affine:1\n"));
    assert!(
        run("explain --cipher auto --unwrap", hidden)
            .clean()
            .contains("verdict  affine 25,25 +base64")
    );
}

#[test]
fn a_small_shift_of_all_symbols_is_told_from_one_of_letters_by_its_marks() {
    let (symbols, long) = (String::from_iter('!'..='~'), "and then we left the boat ".repeat(5));
    let lines =
        [format!("We came {long}behind, for good."), "In time, the old bridge fell.".into()];
    for (plain, shift) in lines.iter().flat_map(|line| (1..4).map(move |shift| (line, shift))) {
        for cipher in [encrypt_over(&symbols, plain, shift), encrypt(plain, shift)] {
            assert_eq!(&run("--cipher auto", cipher).clean(), plain);
        }
    }
}

#[test]
fn a_field_stays_one_field_whatever_it_wrapped() {
    let wrapped = data_encoding::BASE64
        .encode(encrypt("She said \"wait here\",\nand then left", 3).as_bytes());
    let json =
        run("--unwrap --split jsonl --field k", format!("{{\"k\": \"{wrapped}\"}}\n")).clean();
    assert_eq!(json, "{\"k\": \"She said \\\"wait here\\\",\\nand then left\"}\n");
    let table = run("--unwrap --split csv --field k", format!("n,k\n1,{wrapped}\n")).clean();
    assert_eq!(table, "n,k\n1,\"She said \"\"wait here\"\",\nand then left\"\n");
    let picked =
        run("--unwrap --only '=(\\S+)'", format!("note={wrapped} end\n")).saying(0, "jsonl");
    assert_eq!(picked, "note=She said \"wait here\",\nand then left end\n");
}

#[test]
fn a_cipher_of_bytes_moves_escapes_and_says_when_it_makes_a_line_end() {
    // The space becomes an escape under this key.
    let hidden = run("encode --cipher xor --key 0x3b", format!("{LAMP}\n")).clean();
    assert_eq!(
        (hidden.matches('\x1b').count(), run("--cipher auto", &hidden).clean()),
        (5, format!("{LAMP}\n"))
    );

    run("encode --cipher xor --key 0x2a", "ab\nc d\n")
        .saying(1, "<stdin>:2: this key gives a line end");
    let whole = run("encode --cipher xor --key 0x2a --split whole", LAMP).clean();
    assert_eq!(run("--cipher xor --split whole", whole).clean(), LAMP);
    let record = "{\"k\":\"ab\"}\n";
    assert_eq!(
        run("encode --cipher bytes --key 128 --split jsonl --field k", record)
            .saying(1, "not encrypted"),
        record
    );
}

#[test]
fn flags_that_do_not_fit_together_are_bad_usage() {
    for (args, said) in [
        ("encode --cipher vigenere", "needs a key"),
        ("encode --cipher xor --shift random", "random keys"),
        ("--unwrap --alphabet ascii94", "ascii94"),
        ("--cipher rot14", "caesar"),
    ] {
        run(args, "").saying(2, said);
    }
    assert_eq!(run("encode --cipher atbash", "ab").clean(), "zy");
}

#[test]
fn a_folded_block_is_one_message_if_it_reads_as_one() {
    use data_encoding::{BASE32, BASE64, HEXLOWER};
    let story = format!(
        "{FERRY} and waits for nobody. {LAMP}, and bring the papers and the money with you."
    );
    let secret = encrypt(&story, 3);
    let apart = [4, 9].map(|key| BASE64.encode(encrypt(&story[..57], key).as_bytes())).join("\n");
    for (coding, width, end) in [(&BASE64, 76, "\n"), (&BASE32, 76, "\r\n"), (&HEXLOWER, 60, "\n")]
    {
        let coded = coding.encode(secret.as_bytes());
        let block = coded
            .as_bytes()
            .chunks(width)
            .map(|line| str::from_utf8(line).unwrap())
            .collect::<Vec<_>>()
            .join(end);
        // Enough of them to lie across the edges of batches.
        let hidden = format!("{LAMP}\n{block}\n{block}\n\n{apart}\n").repeat(400);
        let plain = format!("{LAMP}\n{story}\n{story}\n\n{0}\n{0}\n", &story[..57]).repeat(400);
        let out = run("--unwrap", hidden).clean();
        assert!(out == plain, "{}", &out[..600]);
    }
}

#[test]
fn a_run_says_what_else_to_try() {
    let raw: Vec<u8> = FERRY.bytes().map(|byte| byte ^ 42).collect();
    run("--cipher xor --key 42", raw).saying(0, "--split whole");
    let hidden = run("encode --cipher vigenere --key OAK", format!("{FERRY}. {LAMP}")).clean();
    run("", &hidden).saying(0, "--all");
    run("--cipher xor,affine", &hidden).saying(0, "no cipher explains the message");
    assert_eq!(run("--cipher ROT13", "Uv").clean(), "Hi");
    assert_eq!(run("encode --cipher rot13", "Hi").clean(), "Uv");
}
