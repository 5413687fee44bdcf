//! Compression, encodings, folders and live feeds.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::*;
use crate::{Desk, finish, run, two_lines};

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_file_on_standard_input_is_read_from_where_it_stands_to_its_end() {
    let ((cipher, plain), desk) = (two_lines(), Desk::new());
    desk.put("in", cipher.repeat(9000));
    let output = |script| finish(desk.script(script)).clean();
    assert!(output(r#"{ "$0"; cat; } < in"#) == plain.repeat(9000));
    assert!(output(r#"{ read -r a; read -r b; "$0"; cat; } < in"#) == plain.repeat(8999));
}

#[test]
fn all_members_and_frames_are_read() {
    let (cipher, plain) = two_lines();
    let skippable = b"\x50\x2A\x4D\x18\x02\0\0\0hi".to_vec();
    assert_eq!(
        run("", [gzip(&cipher), gzip(""), gzip(&cipher), vec![0; 700]].concat()).clean(),
        plain.repeat(2)
    );
    assert_eq!(
        run("", [skippable, zstd(&cipher), zstd(""), zstd(&cipher)].concat()).clean(),
        plain.repeat(2)
    );
    assert_eq!(run("", gzip(utf16(&cipher, u16::to_le_bytes))).clean(), plain);
}

#[test]
fn a_damaged_stream_gives_what_it_can_and_names_its_format() {
    for text in [two_lines().1, held_out("en-sentences").join("\n").repeat(5)] {
        for (name, packed) in [("gzip", gzip(&text)), ("zstd", zstd(&text))] {
            assert!(run("--shift 0", &packed).clean() == text);
            let mut wrong_sum = packed.clone();
            *wrong_sum.last_mut().unwrap() ^= 1;
            for damaged in
                [&wrong_sum, &packed[..packed.len() - 2], &[&packed[..], b"trailing junk"].concat()]
            {
                assert!(run("--shift 0", damaged).saying(1, name) == text, "{name}");
            }
            let half = run("--shift 0", &packed[..packed.len() / 2]);
            assert!(text.as_bytes().starts_with(&half.bytes) && half.err.contains("cut short"));
        }
    }
}

#[test]
fn utf_16_is_recognised_with_or_without_its_mark() {
    let (cipher, plain) = two_lines();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["", "\u{FEFF}"] {
            assert_eq!(
                run("", utf16(&format!("{mark}{cipher}🙂"), order)).clean(),
                format!("{plain}🙂")
            );
        }
        assert_eq!(run("--lang ru --shift 0", utf16("Привет, мир", order)).clean(), "Привет, мир");
    }
}

#[test]
fn a_named_encoding_becomes_utf_8() {
    // The second byte of this Shift_JIS character is an ASCII letter, which must not be shifted.
    assert_eq!(run("--encoding shift_jis --shift 1", b"b \x83\x41").clean(), "a ア");
    assert_eq!(run("--encoding windows-1251 --alphabet ru33 --shift 1", b"\xE1\xE2").clean(), "аб");
    assert_eq!(
        run("--encoding gbk --shift 1", b"b\nb\xFF\nb")
            .saying(1, "<stdin>:2: bytes that are not valid GBK"),
        "a\na\u{FFFD}\na"
    );
    assert_eq!(run("--shift 1", b"\xEF\xBB\xBFb\xFF").bytes, b"\xEF\xBB\xBFa\xFF");
}

#[test]
fn utf_8_is_checked_when_it_is_named() {
    let ran = run("--encoding utf-8 --shift 1", b"\xEF\xBB\xBFb\nb\xFF");
    assert_eq!(ran.saying(1, "<stdin>:2: bytes that are not valid UTF-8"), "\u{FEFF}a\na\u{FFFD}");
}

#[test]
fn binary_formats_are_refused_by_name_however_they_are_wrapped() {
    let tar = [&b"notes.txt"[..], &[0; 248], b"ustar\0", &[0; 300_000]].concat();
    for (name, bytes) in [
        ("xz", &b"\xFD7zXZ\0\0"[..]),
        ("bzip2", b"BZh91AY&SY\x9A\xF1\x88\x88"),
        ("lz4", b"\x04\x22\x4D\x18\x64\x40\xA7\x01\0\0\x80b"),
        ("png", b"\x89PNG\r\n\x1A\n\0\0"),
        ("pdf", b"%PDF-1.7\n"),
        ("tar", &tar),
    ] {
        assert_eq!(Desk::new().put("a", bytes).run("a", "").saying(1, name), "");
        assert_eq!(run("--encoding gbk", zstd(bytes)).bytes.is_empty(), name != "bzip2", "{name}");
        assert_eq!(run("", gzip(bytes)).saying(1, name), "");
    }
    assert_eq!(run("", gzip(gzip("b"))).saying(1, "gzip"), "");
}

#[test]
fn ciphertext_that_starts_like_a_magic_number_is_text() {
    for text in ["MZ", "BM", "GIFT", "BZh", "CWS", "%!x", "a %PDF", "<html>", "#!/bin/sh\0"] {
        assert_eq!(run("--shift 0", format!("{text} ok\n")).clean(), format!("{text} ok\n"));
    }
}

#[test]
fn folders_are_walked_in_order_and_mirrored() {
    let desk = Desk::new();
    desk.put("in/b.txt", "c\n")
        .put("in/a/z.txt.gz", gzip("b\n"))
        .put("in/b.txt.gz", gzip("d\n"))
        .put("in/empty", "");
    assert_eq!(desk.run("--shift 1 in", "").clean(), "a\nb\nc\n");
    // Twice, with the mirror inside the tree: it is not taken for input.
    for _ in 0..2 {
        assert_eq!(desk.run("--shift 1 in --out-dir in/out", "").clean(), "");
    }
    assert_eq!(
        ["a/z.txt", "b.txt", "empty"].map(|name| desk.get(&format!("in/out/{name}"))),
        ["a\n", "b\n", ""]
    );
    assert_eq!(desk.run("--shift 0 in/out/b.txt.gz", "").clean(), "c\n");
    assert!(!desk.path("in/out/out").exists());
}

#[test]
fn a_wide_and_deep_tree_is_walked_depth_first_on_any_number_of_threads() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(6));
    let path = |number: usize| {
        let depth = if number < 600 { 0 } else { random.usize(..6) };
        let mut names = Vec::from_iter((0..depth).map(|_| format!("{}", random.u8(..5))));
        names.push(format!("{}-{number}", random.u8(..5)));
        names
    };
    let mut paths: Vec<_> = (0..900).map(path).collect();
    paths.sort();
    let lines = Vec::from_iter(paths.iter().map(|names| names.join("/") + "\n"));
    for line in &lines {
        desk.put(&format!("in/{}", line.trim_end()), line);
    }
    for threads in [1, 3] {
        assert_eq!(
            desk.run(&format!("--shift 0 --threads {threads} in"), "").clean(),
            lines.concat()
        );
    }
}

#[test]
fn two_inputs_never_share_an_output() {
    let desk = Desk::new();
    desk.put("x/a", "b").put("y/a", "c");
    desk.run("--shift 1 x/a y/a --out-dir out", "").saying(1, "y/a: skipped");
    desk.run("--shift 1 x y --out-dir out", "").clean();
    assert_eq!(["out/a", "out/x/a", "out/y/a"].map(|name| desk.get(name)), ["a", "a", "b"]);
}

#[test]
fn many_small_files_keep_their_order() {
    let (desk, sentences) = (Desk::new(), &held_out("en-sentences")[..300]);
    for (i, sentence) in sentences.iter().enumerate() {
        desk.put(&format!("in/{i:03}"), encrypt(sentence, i) + "\n");
    }
    assert_eq!(desk.run("--threads 4 in", "").clean(), sentences.join("\n") + "\n");
}

#[test]
fn a_live_feed_is_answered_message_by_message() {
    for (flags, opening, frame, answer) in [
        ("", "", "TEXT\n", FERRY.to_owned()),
        ("", "", "START\nTEXT\nEND\n", FERRY.to_uppercase()),
        ("--split csv --field b --format jsonl", "a,b\n", "1,TEXT\n", FERRY.to_owned()),
    ] {
        let desk = Desk::new();
        let mut child = desk.start(&format!("--line-buffered {flags}"));
        let (mut stdin, stdout) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        stdin.write_all(opening.as_bytes()).unwrap();
        for shift in [3, 9] {
            stdin.write_all(frame.replace("TEXT", &encrypt(FERRY, shift)).as_bytes()).unwrap();
            assert!(answers.recv_timeout(Duration::from_secs(60)).unwrap().contains(&answer));
        }
        drop(stdin);
        finish(child).clean();
    }
}
