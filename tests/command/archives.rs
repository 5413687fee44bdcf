//! Zip and tar files, read as folders are.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;
use tar::EntryType;

use crate::inputs::gzip;
use crate::support::*;
use crate::{Desk, Ran, run};

type Members = Vec<(String, Vec<u8>)>;

fn members<const N: usize>(all: [(&str, &[u8]); N]) -> Members {
    all.into_iter().map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
}

/// The header of a member. The name is set directly, since the library refuses unsafe names.
fn tar_header(name: &str, kind: EntryType, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(0o644);
    header.set_cksum();
    header.as_bytes().to_vec()
}

fn tar_entry(name: &str, kind: EntryType, bytes: &[u8]) -> Vec<u8> {
    let mut entry = [&tar_header(name, kind, bytes.len() as u64), bytes].concat();
    entry.resize(entry.len().next_multiple_of(512), 0);
    entry
}

fn tar(members: &Members) -> Vec<u8> {
    let entries =
        members.iter().flat_map(|(name, bytes)| tar_entry(name, EntryType::Regular, bytes));
    entries.chain([0; 1024]).collect()
}

/// What a zip says of one member.
struct ZipFields {
    flags: u16,
    method: u16,
    crc: u32,
    size: u32,
    mode: u32,
}

/// A zip of deflated `members`. `adjust` may change what the zip says of each, by its name.
fn zip_with(members: &Members, adjust: impl Fn(&str, &mut ZipFields)) -> Vec<u8> {
    let mut zip = Vec::new();
    let mut list = Vec::new();
    for (name, bytes) in members {
        let mut deflate =
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        deflate.write_all(bytes).unwrap();
        let packed = deflate.finish().unwrap();
        let crc = crc32fast::hash(bytes);
        let mut fields =
            ZipFields { flags: 0, method: 8, crc, size: bytes.len() as u32, mode: 0o100_644 };
        adjust(name, &mut fields);
        let shared = [
            &[20, 0][..],
            &fields.flags.to_le_bytes(),
            &fields.method.to_le_bytes(),
            &[0; 4],
            &fields.crc.to_le_bytes(),
            &(packed.len() as u32).to_le_bytes(),
            &fields.size.to_le_bytes(),
            &(name.len() as u16).to_le_bytes(),
            &[0; 2],
        ]
        .concat();
        let mode = (fields.mode << 16).to_le_bytes();
        let offset = (zip.len() as u32).to_le_bytes();
        list.extend(
            [&b"PK\x01\x02\x14\x03"[..], &shared, &[0; 6], &mode, &offset, name.as_bytes()]
                .concat(),
        );
        zip.extend([&b"PK\x03\x04"[..], &shared, name.as_bytes(), &packed].concat());
    }
    let count = (members.len() as u16).to_le_bytes();
    let list_len = (list.len() as u32).to_le_bytes();
    let list_start = (zip.len() as u32).to_le_bytes();
    [&zip[..], &list, b"PK\x05\x06\0\0\0\0", &count, &count, &list_len, &list_start, &[0; 2]]
        .concat()
}

fn zip(members: &Members) -> Vec<u8> {
    zip_with(members, |_, _| {})
}

/// `members` as a zip and as a tar, each after its file name.
fn both_kinds(members: &Members) -> [(&'static str, Vec<u8>); 2] {
    [("in.zip", zip(members)), ("in.tar.gz", gzip(tar(members)))]
}

/// Checks that `ran` failed with one line for each of `causes`, in order. Returns its output.
#[track_caller]
fn failing(ran: Ran, causes: &[&str]) -> String {
    let lines: Vec<_> = ran.err.lines().collect();
    let is_as_said = lines.iter().zip(causes).all(|(line, cause)| line.contains(cause));
    assert!(ran.status == Some(1) && lines.len() == causes.len() && is_as_said, "{}", ran.err);
    ran.out
}

/// Members in several formats and sizes, in the order of their names. Their messages are short, so
/// many depend on their neighbours.
fn corpus() -> Members {
    let sentences = held_out("en-sentences");
    let mut random = fastrand::Rng::with_seed(35);
    let mut message = |shift| {
        let words = sentences[random.usize(..sentences.len())].split(' ');
        let words = words.filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        encrypt(&words.take(random.usize(1..9)).collect::<Vec<_>>().join(" "), shift)
    };
    let mut lines = |count, shift| (0..count).map(|_| message(shift)).collect::<Vec<_>>();
    let chat = |texts: Vec<String>| -> Vec<u8> {
        let record = |text| format!("{{\"from\":\"jo\",\"text\":\"{text}\"}}\n").into_bytes();
        texts.into_iter().flat_map(record).collect()
    };
    let mut all = members([
        ("a/chat.jsonl", &chat(lines(50, 7))),
        ("a/empty.txt", b""),
        ("a/large.txt", lines(60_000, 9).join("\n").as_bytes()),
        ("a/log.txt.gz", &gzip(lines(20, 11).join("\n"))),
        (
            "a/table.csv",
            format!("from,text\njo,{}\nal,{}\n", encrypt(LAMP, 5), encrypt(FERRY, 5)).as_bytes(),
        ),
    ]);
    assert!(all[2].1.len() > 1 << 20);
    all.extend(
        (100..400).map(|number| (format!("b/{number}"), lines(2, number % 26).join("\n").into())),
    );
    all.push(("c.jsonl".into(), chat(lines(3, 7))));
    all
}

#[test]
fn every_kind_of_archive_gives_what_its_folder_gives() {
    let corpus = corpus();
    let folder = Desk::new();
    for (name, bytes) in &corpus {
        folder.put(&format!("in/{name}"), bytes);
    }
    let tar = tar(&corpus);
    let archives = [zip(&corpus), zstd::encode_all(&tar[..], 1).unwrap(), tar].map(|bytes| {
        let desk = Desk::new();
        desk.put("in", bytes);
        desk
    });
    for flags in [
        "",
        "-l",
        "-H --select decoded",
        "--format jsonl",
        "--keys one",
        "--learn",
        "--key-by from",
        "survey --json",
        "encode --shift random --seed 1",
    ] {
        let wanted = folder.run(&format!("{flags} -q in"), "").clean();
        for (archive, threads) in archives.iter().zip([3, 1, 2]) {
            let found = archive.run(&format!("{flags} -q --threads {threads} in"), "").clean();
            assert!(found == wanted, "{flags}, on {threads} threads");
        }
    }
    for flags in ["-q", "-q --keys one", "-q --learn"] {
        let wanted = folder.run(&format!("{flags} in"), "").clean();
        for archive in &archives {
            assert!(run(flags, fs::read(archive.path("in")).unwrap()).clean() == wanted, "{flags}");
        }
    }
    folder.run("train -q in -o own.model", "").clean();
    archives[1].run("train -q in -o own.model", "").clean();
    assert!(
        fs::read(folder.path("own.model")).unwrap()
            == fs::read(archives[1].path("own.model")).unwrap()
    );
}

#[test]
fn archives_in_a_folder_keep_their_place_and_their_names() {
    let secret = encrypt(LAMP, 3);
    let inside = members([("./x/one.txt", secret.as_bytes()), ("two.txt", FERRY.as_bytes())]);
    let desk = Desk::new();
    desk.put("in/a.txt", &secret).put("in/z.txt", &secret);
    for (name, bytes) in both_kinds(&inside) {
        desk.put(&format!("in/{name}"), bytes);
    }
    let names = ["in/a.txt", "in/in.tar.gz/x/one.txt", "in/in.zip/x/one.txt", "in/z.txt"];
    assert_eq!(desk.run("-l in", "").clean().lines().collect::<Vec<_>>(), names);
    assert_eq!(desk.run("-l in --keys one", "").clean().lines().collect::<Vec<_>>(), names);
    let survey: Value = serde_json::from_str(&desk.run("survey --json in", "").clean()).unwrap();
    let surveyed = survey["files"].as_array().unwrap().iter().map(|file| &file["file"]);
    assert_eq!(surveyed.collect::<Vec<_>>(), names);
    desk.run("in --out-dir out", "").clean();
    for name in names {
        assert_eq!(desk.get(&name.replacen("in", "out", 1)), LAMP);
    }
    desk.run("in/in.zip --out-dir alone", "").clean();
    assert_eq!([desk.get("alone/x/one.txt"), desk.get("alone/two.txt")], [LAMP, FERRY]);
}

#[test]
fn long_names_are_read_and_what_is_no_file_is_left_out() {
    let long = "long/".repeat(40) + "name.txt";
    let pax = format!("{} path={long}2\n", long.len() + 11);
    let apple = b"\0\x05\x16\x07\0\x02\0\0Mac OS X";
    let archive = [
        tar_entry("pax_global_header", EntryType::XGlobalHeader, b"13 comment=a\n"),
        tar_entry("./", EntryType::Directory, b""),
        tar_entry("././@LongLink", EntryType::GNULongName, long.as_bytes()),
        tar_entry("cut", EntryType::Regular, b"b"),
        tar_entry("PaxHeaders/cut", EntryType::XHeader, pax.as_bytes()),
        tar_entry("cut", EntryType::Regular, b"c"),
        vec![0; 1024],
        tar(&members([("__MACOSX/._a", apple), ("._text", b"d")])),
    ];
    assert_eq!(
        run("--shift 1 -H", archive.concat()).clean(),
        format!("-/{long}:1:a\n-/{long}2:1:b\n-/._text:1:c")
    );
    assert_eq!(run("", zip(&Vec::new())).clean(), "");
}

#[test]
fn a_member_that_cannot_be_read_is_reported_and_the_rest_go_on() {
    let good = members([("good", b"b\n")]);
    let mut all = members([
        ("inner.zip", &zip(&good)),
        ("inner.tgz", &gzip(tar(&good))),
        ("letter.docx", &zip(&good)),
        ("photo", b"\x89PNG\r\n\x1A\n\0\0"),
    ]);
    all.extend(
        ["locked", "link", "bzip2", "sum", "size", "good"].map(|name| (name.into(), b"b\n".into())),
    );
    let archive = zip_with(&all, |name, fields| match name {
        "locked" => fields.flags = 1,
        "link" => fields.mode = 0o120_777,
        "bzip2" => fields.method = 12,
        "sum" => fields.crc ^= 1,
        "size" => fields.size += 1,
        _ => {}
    });
    let causes = [
        "in/inner.zip: this is a zip inside an archive",
        "in/inner.tgz: this is a tar inside an archive",
        "in/letter.docx: this is a document (docx)",
        "in/photo: this holds png",
        "in/locked: this member is encrypted",
        "in/link: this member is a link",
        "in/bzip2: this member is packed by method 12",
        "in/sum: this member is damaged: its checksum",
        "in/size: this member is damaged: its size",
    ];
    assert_eq!(
        failing(Desk::new().put("in", archive).run("--shift 1 in", ""), &causes),
        "a\na\na\n"
    );

    let mut damaged = tar_entry("damaged", EntryType::Regular, &[b'x'; 2000]);
    damaged[0] ^= 1;
    let archive = [
        tar_entry("link", EntryType::Symlink, b""),
        tar_entry("null", EntryType::Char, b""),
        damaged,
        tar(&good),
    ];
    let causes = ["<stdin>/link: this member is a link", "device", "damaged header at byte 1024"];
    assert_eq!(failing(run("--shift 1", archive.concat()), &causes), "a\n");
}

#[test]
fn a_document_is_refused_by_its_name_or_its_content() {
    let desk = Desk::new();
    desk.put("a.XLSX", zip(&members([("a", b"b")])))
        .put("b", zip(&members([("[Content_Types].xml", b"<a/>")])));
    assert_eq!(failing(desk.run("a.XLSX b", ""), &["a document (xlsx)", "a document"]), "");
}

#[test]
fn an_archive_that_is_cut_anywhere_is_an_error() {
    let all = members([("one", b"b\n"), ("two", &b"c\n".repeat(400))]);
    let whole = tar(&all);
    for len in [512, 513, 1024, 1100, 1600, 2336, 2560] {
        let ran = run("--shift 1", &whole[..len]);
        assert!(
            ran.status == Some(1) && ran.err.contains("the tar is cut short"),
            "{len}: {ran:?}"
        );
        assert_eq!(ran.out.matches('b').count(), len.saturating_sub(1536).min(800) / 2);
    }
    for (_, whole) in both_kinds(&all) {
        run("--shift 1", &whole[..whole.len() - 3]).saying(1, "cut short");
    }
    let large = tar(&members([("large", &b"b\n".repeat(1 << 20))]));
    for flags in ["--shift 1", "--keys one -q"] {
        let ran = run(flags, &large[..512 + 300_000]);
        assert_eq!(failing(ran, &["large: the tar is cut short", "cut short"]).len(), 300_000);
    }
}

#[test]
fn an_archive_past_a_limit_is_refused_before_it_is_unpacked() {
    let claims = zip_with(&members([("a", b"b"), ("c", b"d")]), |_, fields| fields.size = 3 << 30);
    assert_eq!(run("", claims).saying(1, "more than 4 GiB"), "");
    let claims = gzip(tar_header("a", EntryType::Regular, 1 << 40));
    Desk::new().put("a.tgz", claims).run("a.tgz", "").saying(1, "more than 4 GiB");
}

#[test]
fn no_member_is_written_outside_the_folder() {
    let desk = Desk::new();
    let absolute = desk.path("stray").display().to_string();
    let all = members([
        ("../stray", b"b"),
        (&absolute, b"b"),
        ("a/../../stray", b"b"),
        ("way/stray", b"b"),
        ("z", b"b"),
    ]);
    fs::create_dir(desk.path("out")).unwrap();
    symlink("..", desk.path("out/way")).unwrap();
    for (name, bytes) in both_kinds(&all) {
        let ran = desk.put(name, bytes).run(&format!("--shift 1 {name} --out-dir out"), "");
        failing(ran, &["leads out of out", "leads out of out", "leads out of out", "is a link"]);
        assert!(!desk.path("stray").exists() && desk.get("out/z") == "a");
    }
}

#[test]
fn members_that_want_one_file_do_not_replace_each_other() {
    let all = members([
        ("twice", b"b"),
        ("twice", b"c"),
        ("twice/below", b"b"),
        ("log.gz", &gzip("d")),
        ("log", b"e"),
        ("alone.gz", &gzip("f")),
    ]);
    for (name, bytes) in both_kinds(&all) {
        let desk = Desk::new();
        assert_eq!(
            desk.put(name, bytes).run(&format!("--shift 1 {name}"), "").clean(),
            "a\nb\na\nc\nd\ne"
        );
        // The second run replaces the files of the first.
        for _ in 0..2 {
            let ran = desk.run(&format!("--shift 1 {name} --out-dir out"), "");
            failing(ran, &["out/twice belongs to another input", "twice/below"]);
            assert_eq!(
                ["twice", "log", "alone"].map(|name| desk.get(&format!("out/{name}"))),
                ["a", "d", "e"]
            );
            assert_eq!(desk.run("--shift 0 out/log.gz", "").clean(), "c");
        }
    }
}

#[test]
fn an_archive_is_never_replaced() {
    for all in [members([("in.zip", b"b")]), Vec::new()] {
        let desk = Desk::new();
        desk.put("dir/in.zip", zip(&all));
        desk.run("--shift 1 dir/in.zip -o dir/in.zip", "").saying(1, "since it is an archive");
        for input in ["dir", "dir/in.zip"] {
            let ran = desk.run(&format!("--shift 1 {input} --out-dir dir"), "");
            assert_eq!(ran.status, Some(all.len() as i32));
        }
        assert_eq!(fs::read(desk.path("dir/in.zip")).unwrap(), zip(&all));
    }
}

#[test]
fn the_members_of_a_private_archive_stay_private() {
    let desk = Desk::new();
    desk.put("in.zip", zip(&members([("a/b", b"b")])));
    fs::set_permissions(desk.path("in.zip"), fs::Permissions::from_mode(0o600)).unwrap();
    desk.run("--shift 1 in.zip --out-dir out", "").clean();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("out/a"), mode("out/a/b")], [0o700, 0o600]);
}

#[test]
fn control_characters_in_names_are_never_written() {
    let secret = encrypt(LAMP, 3);
    let all = members([("../\x1B[2J\u{9B}\x07", secret.as_bytes()), ("\x1B]0;\u{9B}", &[0; 99])]);
    let desk = Desk::new();
    desk.put("in.zip", zip(&all));
    for flags in ["-l", "-H", "--top 1", "survey", "survey --json", "--out-dir out", "train -o m"] {
        let Ran { out, err, .. } = desk.run(&format!("{flags} in.zip"), "");
        let said = out + &err;
        assert!(said.contains("[2J") || flags.starts_with("train"), "{flags}: {said}");
        assert!(!said.contains(|c: char| c.is_control() && c != '\n'), "{flags}: {said:?}");
    }
}

#[test]
fn the_library_lists_the_members_of_bytes_in_memory() {
    let all = members([("a/one.txt", b"one"), ("two.gz", &gzip("two"))]);
    for (name, bytes) in both_kinds(&all) {
        let mut found = Members::new();
        let is_archive = decaesar::internal::each_member(name, &bytes, |member, reader| {
            let mut bytes = Vec::new();
            reader.unwrap().read_to_end(&mut bytes).unwrap();
            found.push((member.name.replace(&format!("{name}/"), ""), bytes));
        });
        assert!(is_archive.unwrap() && found == all);
    }
    assert!(!decaesar::internal::each_member("a", b"text", |_, _| panic!()).unwrap());
}
