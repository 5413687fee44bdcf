//! `decaesar strings`.

use serde_json::{Value, json};

use crate::support::{encrypt, held_out, repository};
use crate::{Desk, run};

const SENTENCE: &str = "Leave the parcel under the third bench in the park";
/// The offset at which the first chunk's own bytes end.
const CHUNK_EDGE: usize = (256 + 4) << 10;

fn noise(len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    std::iter::repeat_with(|| random.u8(..)).take(len).collect()
}

fn xor(text: impl AsRef<[u8]>, key: u8) -> Vec<u8> {
    text.as_ref().iter().map(|byte| byte ^ key).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Noise in which `hidden` starts at offset `at`, with two NULs on each side.
fn program(at: usize, hidden: &[u8]) -> Vec<u8> {
    [&noise(at - 2), &[0, 0][..], hidden, &[0, 0], &noise(5000)].concat()
}

fn hits(flags: &str, bytes: impl AsRef<[u8]>) -> Vec<Value> {
    let out = run(&format!("strings --format jsonl {flags}"), bytes).clean();
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn texts(flags: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    hits(flags, bytes).iter().map(|hit| hit["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_cipher_is_named_with_its_key_in_both_widths() {
    let shifted = encrypt(SENTENCE, 11);
    for (encoding, plain, shifted) in [
        ("ascii", SENTENCE.into(), shifted.clone().into_bytes()),
        ("utf-16", utf16(SENTENCE), utf16(&shifted)),
    ] {
        let changed = |change: fn(u8) -> u8| Vec::from_iter(plain.iter().copied().map(change));
        for (cipher, key, hidden) in [
            ("xor", "0x5a", changed(|byte| byte ^ 0x5A)),
            ("xor", "0x01", changed(|byte| byte ^ 1)),
            ("bytes", "1", changed(|byte| byte + 1)),
            ("bytes", "170", changed(|byte| byte.wrapping_add(170))),
            ("rol", "3", changed(|byte| byte.rotate_left(3))),
            ("caesar", "11", shifted),
        ] {
            let expected = json!({
                "file": "-", "offset": 301, "length": hidden.len(), "cipher": cipher, "key": key,
                "encoding": encoding, "confidence": 0.9999, "text": SENTENCE,
            });
            assert_eq!(hits("", program(301, &hidden)), [expected]);
        }
    }
}

#[test]
fn sentences_are_found_without_nuls_around_them() {
    let mut random = fastrand::Rng::with_seed(3);
    let sentences = held_out("en-sentences");
    let long = sentences.iter().filter(|line| line.is_ascii() && line.len() >= 60);
    let planted = Vec::from_iter(long.take(200).map(|line| &line[..random.usize(24..=60)]));
    let mut bytes = noise(200 * planted.len());
    for (place, text) in bytes.chunks_mut(200).zip(&planted) {
        place[50..][..text.len()].copy_from_slice(&xor(text, random.u8(1..)));
    }
    let found = texts("", bytes);
    let is_found = |text: &&&str| found.iter().any(|hit| hit.contains(&text[3..text.len() - 3]));
    assert!(planted.iter().filter(is_found).count() >= 185);
}

#[test]
fn urls_paths_commands_and_capitals_count_as_text() {
    for text in [
        "https://files.example.com/download/setup.bin",
        r"C:\Windows\System32\drivers\etc\hosts",
        "/home/user/.config/autostart",
        "schtasks /create /sc minute /tn Updater",
        "YOUR FILES HAVE BEEN MOVED",
    ] {
        assert_eq!(texts("", program(99, &xor(text, 0xB7))), [text]);
    }
}

#[test]
fn a_table_under_one_key_is_listed_string_by_string() {
    let strings = ["cannot open the settings file", "password", "connection was refused"];
    assert_eq!(texts("", program(99, &xor(strings.join("\0"), 0xC3))), strings);
    assert_eq!(texts("", program(99, &strings.map(|text| xor(text, 0xC3)).join(&0))), strings);
}

#[test]
fn plain_text_tables_and_compressed_data_are_not_listed() {
    let prose = std::fs::read(repository("data/test/en-sentences.txt")).unwrap();
    let words = prose.iter().map(|&byte| if byte == b' ' { 0 } else { byte });
    let counting = (0..60_000_u32).map(|number| (number % 251 / 2) as u8);
    let packed = zstd::encode_all(&prose[..], 3).unwrap();
    let all = [
        packed,
        prose.clone(),
        prose.to_ascii_uppercase(),
        utf16(&String::from_utf8_lossy(&prose)),
        words.collect(),
        counting.collect(),
        noise(1 << 20),
    ];
    assert_eq!(texts("", all.concat()), [""; 0]);
    assert_eq!(run("strings", "").clean(), "");
}

#[test]
fn a_crib_is_found_under_every_key_and_not_where_it_is_plain() {
    let hidden = (1..=u8::MAX).map(|key| [xor("beacon", key), vec![0; 40]].concat());
    let bytes = [hidden.flatten().collect(), b"beacon\0\0".to_vec()].concat();
    let found = hits("--crib beacon", &bytes);
    let offsets = found.iter().map(|hit| hit["offset"].as_u64().unwrap());
    assert_eq!(Vec::from_iter(offsets), Vec::from_iter((0..255).map(|number| 46 * number)));
    assert!(found.iter().all(|hit| hit["text"] == "beacon"));
    assert_eq!(texts("", &bytes), [""; 0]);
    assert_eq!(texts("--crib beacon --min-confidence 0.5", "\0BEACON\0"), [""; 0]);
    assert_eq!(texts("--crib beacon", program(99, &xor(utf16("Beacon 7"), 0x91))), ["Beacon 7"]);
    assert_eq!(texts("--crib key --min-confidence 0.9", noise(1 << 20)), [""; 0]);
    run("strings --crib ab", "").saying(2, "3 or more characters");
}

#[test]
fn a_string_across_the_edge_of_a_chunk_is_listed_once() {
    for at in [CHUNK_EDGE - SENTENCE.len(), CHUNK_EDGE - 20, CHUNK_EDGE - 1, CHUNK_EDGE] {
        let out = run("strings", program(at, &xor(SENTENCE, 0x9C))).clean();
        assert_eq!(out, format!("{at}\txor 0x9c\t{SENTENCE}\n"));
    }
}

#[test]
fn a_line_longer_than_a_chunk_loses_nothing() {
    let line = vec![SENTENCE; 12_000].join(". ");
    assert!(texts("", program(99, &xor(&line, 0x9C))).concat() == line);
}

#[test]
fn output_is_the_same_however_the_file_is_read() {
    let parts = (1..=12).map(|number| program(60_000 + number, &xor(SENTENCE, 7 * number as u8)));
    let desk = Desk::new();
    desk.put("a.bin", parts.collect::<Vec<_>>().concat());
    let expected = desk.run("strings a.bin", "").clean();
    assert_eq!(expected.lines().count(), 12);
    for flags in ["--threads 1", "--threads 5", "--no-mmap", "--kernel table"] {
        assert_eq!(desk.run(&format!("strings {flags} a.bin"), "").clean(), expected, "{flags}");
    }
    assert_eq!(desk.run("strings", std::fs::read(desk.path("a.bin")).unwrap()).clean(), expected);
}

#[test]
fn several_files_are_named_and_a_missing_one_costs_only_itself() {
    let desk = Desk::new();
    desk.put("bin/a\x1b", program(40, &xor("Press\tany key to continue the setup", 0x9C)));
    desk.put("bin/b", program(50, &xor(utf16(SENTENCE), 0x17))).put("bin/empty", "");
    let first = "bin/a\\x1b\t40\txor 0x9c\tPress\\tany key to continue the setup\n";
    let second = format!("bin/b\t50\txor 0x17 utf-16\t{SENTENCE}\n");
    assert_eq!(desk.run("strings bin", "").clean(), format!("{first}{second}"));
    assert_eq!(desk.run("strings gone.exe bin/b", "").saying(1, "gone.exe"), second);
}

#[test]
fn the_list_never_replaces_its_own_input() {
    let bytes = program(40, &xor(SENTENCE, 0x9C));
    let desk = Desk::new();
    assert_ne!(desk.put("a.bin", &bytes).run("strings a.bin -o a.bin", "").status, Some(0));
    assert_eq!(std::fs::read(desk.path("a.bin")).unwrap(), bytes);
}

#[test]
fn the_error_for_a_binary_file_names_the_command() {
    run("\"$0\"", "").saying(1, "decaesar strings");
    run("", program(999, b"")).saying(1, "decaesar strings");
}
