//! These tests pin the names and keys of `--cipher`, and how it works with other flags.

use serde_json::json;

use super::{check, check_fields, json, json_lines, shell};
use crate::PLAIN;

#[test]
fn each_cipher_encodes_and_decodes_with_its_key() {
    for (flags, hidden) in [
        ("caesar --key 3", "Wkh ihuub"),
        ("rot13", "Gur sreel"),
        ("ascii94 --key 47", "%96 76CCJ"),
        ("ascii95 --key 1", "Uif!gfssz"),
        ("bytes --key 1", "Uif!gfssz"),
        ("xor --key 0x01", "Uid!gdssx"),
        ("xor --key 1", "Uid!gdssx"),
        ("affine --key 5,8", "Zrc hcppy"),
        ("progressive --key 3,1", "Wlj llzai"),
        ("beaufort --key OAK", "Vtg jwtxc"),
        ("vigenere-chars --key OAK", "Hho fofri"),
        ("autokey --key OAK", "Hho ylvwc"),
        ("repeating-xor --key 0x0102", "Ujd\"ggspx"),
        ("substitution --key ZEBRAS", "Qda saoox"),
        ("railfence --key 3", "Tfyh erer"),
    ] {
        check(&[(
            &format!("echo The ferry | d encode --cipher {flags} > a; cat a; d a --cipher {flags}"),
            &format!("{hidden}\nThe ferry\n"),
        )]);
    }
}

#[test]
fn each_message_has_its_own_cipher_and_layers() {
    check(&[
        (
            "printf '%s\\n' 'Gsv uviib ovzevh zg mllm' '%96 76CCJ =62G6D 2E ?@@?' \
             | d --cipher auto",
            "$P\n$P\n",
        ),
        ("echo $S $S $S $S | base64 | d --unwrap", "$P $P $P $P\n"),
    ]);
    let plain = "The ferry leaves at noon and waits for nobody";
    let hidden = format!("echo {plain} | d encode --cipher vigenere --key OAK | base64");
    check_fields(
        &json(&format!("{hidden} | d --cipher auto --unwrap --format jsonl")),
        json!({"cipher": "vigenere", "key": "OAK", "layers": ["base64"], "text": plain}),
    );
    check(&[(
        &format!("{hidden} | d --cipher vigenere --key OAK --unwrap"),
        &format!("{plain}\n"),
    )]);
}

#[test]
fn a_span_has_its_own_cipher_and_layers() {
    let record = json(
        r#"echo 'token="dGhlIGtleSBpcyB1bmRlciB0aGUgbWF0" note: %96 76CCJ =62G6D 2E ?@@?' \
           | d --spans --cipher auto --unwrap --format jsonl"#,
    );
    assert_eq!(record["text"], format!(r#"token="the key is under the mat" note: {PLAIN}"#));
    check_fields(&record["spans"][0], json!({"start": 7, "end": 31, "layers": ["base64"]}));
    check_fields(&record["spans"][1], json!({"cipher": "ascii94", "key": "47", "layers": []}));
}

#[test]
fn one_keyword_is_found_from_all_the_messages() {
    let records = json_lines(
        "(echo $S | d; echo Bring the maps to the old mill; echo Keep the lamp lit; echo ok) \
         | d encode --cipher vigenere --key OAK | d --cipher auto --keys one --format jsonl",
    );
    check_fields(&records[3], json!({"cipher": "vigenere", "key": "OAK", "text": "ok"}));
}

#[test]
fn a_line_end_in_the_ciphertext_is_written_with_status_1() {
    let encode = "printf b | d encode --cipher xor --key 0x68";
    assert_eq!(shell(encode), (1, "\n".into()));
    assert_eq!(shell(&format!("{encode} --split whole")), (0, "\n".into()));
}
