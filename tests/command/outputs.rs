//! `-o` and `--out-dir`: what is written where, and what is never replaced.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::{Child, ChildStdin, Command};

use crate::inputs::gzip;
use crate::{Desk, finish, two_lines};

fn names(desk: &Desk) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    fs::read_dir(desk.path("")).unwrap().map(name).collect()
}

/// Gives a run more than a pipe holds, so that it is under way when this returns.
fn under_way(child: &mut Child) -> ChildStdin {
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(two_lines().0.repeat(60_000).as_bytes()).unwrap();
    stdin
}

fn send(signal: &str, child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

#[test]
fn output_replaces_a_file_and_keeps_its_mode_and_links() {
    let ((cipher, plain), desk) = (two_lines(), Desk::new());
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode();
    desk.put("old", "before").put("ordinary", "");
    fs::set_permissions(desk.path("old"), Permissions::from_mode(0o640)).unwrap();
    symlink("old", desk.path("link")).unwrap();
    desk.run("-o link", &cipher).clean();
    desk.run("-o new", &cipher).clean();
    assert_eq!((desk.get("old"), desk.get("new")), (plain.clone(), plain));
    assert_eq!((mode("old") & 0o777, mode("new")), (0o640, mode("ordinary")));
    assert!(desk.path("link").is_symlink() && names(&desk).len() == 4);
}

#[test]
fn a_stopped_run_leaves_the_old_file_and_an_interrupt_no_other() {
    for signal in ["TERM", "INT", "HUP", "USR1", "KILL"] {
        let desk = Desk::new();
        let mut child = desk.put("out", "before").start("-o out");
        let _stdin = under_way(&mut child);
        send(signal, &child);
        assert_eq!(finish(child).status, None);
        assert_eq!(desk.get("out"), "before");
        assert!(signal == "KILL" || names(&desk) == ["out"], "{:?}", names(&desk));
    }
}

#[test]
fn writing_onto_an_input_loses_nothing() {
    let ((cipher, plain), desk) = (two_lines(), Desk::new());
    for args in ["a >> a", "< a >> a", "a -o /dev/stdout >> a"] {
        desk.put("a", &cipher).run(args, "").saying(1, "also the output");
        assert_eq!(desk.get("a"), cipher);
    }
    desk.run("a -o a", "").clean();
    assert_eq!(desk.get("a"), plain);

    let packed = gzip(&cipher);
    for lossy in [&packed[..packed.len() - 9], b"A title\nSTART\nb\nEND\n"] {
        let ran = desk.put("b", lossy).run("b -o b", "");
        assert!(ran.status == Some(1) && ran.err.contains("not replaced"), "{ran:?}");
        assert_eq!(fs::read(desk.path("b")).unwrap(), lossy);
    }
}

#[test]
fn a_run_that_read_nothing_keeps_the_old_output() {
    let desk = Desk::new();
    desk.put("out", "before").run("gone -o out", "").saying(1, "gone");
    assert_eq!((desk.get("out"), names(&desk).len()), ("before".into(), 1));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let desk = Desk::new();
    let mut child = desk.script("trap '' INT HUP; exec \"$0\" -o out");
    let mut stdin = under_way(&mut child);
    ["INT", "HUP"].into_iter().for_each(|signal| send(signal, &child));
    stdin.write_all(two_lines().0.repeat(60_000).as_bytes()).unwrap();
    drop(stdin);
    finish(child).clean();
    assert!(desk.get("out") == two_lines().1.repeat(120_000));
}

#[test]
fn an_input_is_not_replaced_by_a_report_or_by_its_own_tail() {
    let (desk, table) = (Desk::new(), "by,k\nQzx,b\n");
    for args in ["a -o a --format jsonl", "-o a --top 2 < a", "a --out-dir . --top 1"] {
        desk.put("a", table)
            .run(&format!("--split csv --field k {args}"), "")
            .saying(1, "a report");
        assert_eq!((desk.get("a"), names(&desk).len()), (table.into(), 1));
    }
    finish(desk.script("{ read first; \"$0\" -o a; } < a")).saying(1, "lacks some of its text");
    assert_eq!(desk.get("a"), table);
}

#[test]
fn a_file_that_grows_while_it_is_rewritten_is_kept() {
    let desk = Desk::new();
    let mut child = desk.put("log", "b\n").start("log - -o log");
    let stdin = under_way(&mut child);
    File::options().append(true).open(desk.path("log")).unwrap().write_all(b"late\n").unwrap();
    drop(stdin);
    finish(child).saying(1, "changed while");
    assert_eq!((desk.get("log"), names(&desk).len()), ("b\nlate\n".into(), 1));
}

#[test]
fn output_is_compressed_as_its_name_says() {
    let ((cipher, plain), desk) = (two_lines(), Desk::new());
    symlink("a.gz", desk.path("link")).unwrap();
    for name in ["a.gz", "link", "B.GZ"] {
        desk.put(name, gzip(&cipher)).run(&format!("{name} -o {name}"), "").clean();
        let packed = flate2::read::GzDecoder::new(File::open(desk.path(name)).unwrap());
        assert_eq!(std::io::read_to_string(packed).unwrap(), plain);
    }
    desk.run("-o a.zst", &cipher).clean();
    assert_eq!(
        zstd::decode_all(File::open(desk.path("a.zst")).unwrap()).unwrap(),
        plain.as_bytes()
    );
}

#[test]
fn compressed_output_is_whole_and_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    for len in [0, 1 << 20, (3 << 20) + 5] {
        let text = &"the ferry leaves\n".repeat(len / 17 + 1)[..len];
        for name in ["out.gz", "out.zst"] {
            let [one, three] = [1, 3].map(|threads| {
                desk.put("in", text)
                    .run(&format!("in --shift 0 --threads {threads} -o {name}"), "")
                    .clean();
                std::fs::read(desk.path(name)).unwrap()
            });
            let unpacked = match name {
                "out.gz" => std::io::read_to_string(flate2::read::MultiGzDecoder::new(&one[..])),
                _ => std::io::read_to_string(zstd::Decoder::new(&one[..]).unwrap()),
            };
            assert!(one == three && unpacked.unwrap() == text, "{name} of {len}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_group_list_and_attributes() {
    const ACL: &str = "system.posix_acl_access";
    // A version, then a tag, rights and a user for the owner, user 77, the group, the mask and all.
    let entry = |(tag, rights): (u8, u8)| {
        [[tag, 0, rights, 0], if tag == 2 { [77, 0, 0, 0] } else { [255; 4] }]
    };
    let entries = [(1, 6), (2, 4), (4, 0), (16, 4), (32, 0)].map(entry);
    let list = [&[2, 0, 0, 0], entries.as_flattened().as_flattened()].concat();
    let desk = Desk::new();
    desk.put("listed", "").put("private", "");
    // What this user or this file system cannot set is absent both before and after.
    let _ = std::os::unix::fs::chown(desk.path("listed"), None, Some(77));
    let _ = xattr::set(desk.path("listed"), "user.origin", b"desk");
    let _ = xattr::set(desk.path("listed"), ACL, &list);
    let _ = xattr::set(desk.path(""), "system.posix_acl_default", &list);
    let state = |name: &str| {
        let (path, metadata) = (desk.path(name), fs::metadata(desk.path(name)).unwrap());
        (
            metadata.gid(),
            metadata.mode(),
            [ACL, "user.origin"].map(|key| xattr::get(&path, key).ok()),
        )
    };
    for name in ["listed", "private"] {
        let (before, mut child) = (state(name), desk.start(&format!("-o {name}")));
        let stdin = under_way(&mut child);
        let temporary = names(&desk).into_iter().find(|name| name.starts_with(".decaesar-"));
        assert_eq!(state(&temporary.unwrap()), before);
        drop(stdin);
        finish(child).clean();
        assert_eq!(state(name), before);
    }
}

#[test]
fn a_descriptor_is_written_at_its_own_place() {
    let desk = Desk::new();
    for (path, number) in [("/dev/fd/3", 3), ("/dev/stderr", 2)] {
        let script = format!(
            "{{ echo 1 >&{number}; echo b | \"$0\" --shift 1 -o {path}; echo 2 >&{number}; }} {number}> log"
        );
        finish(desk.script(&script)).clean();
        assert_eq!(desk.get("log"), "1\na\n2\n");
    }
    desk.run("log -o /dev/fd/3 3>> log", "").saying(1, "also the output");
    desk.run("log -o /dev/fd/99", "").saying(1, "/dev/fd/99: Bad file descriptor");
}

/// `script` is util-linux's, and runs a command on a terminal of its own.
#[test]
#[cfg(target_os = "linux")]
fn a_terminal_is_spared_control_characters_under_any_name() {
    let desk = Desk::new();
    for output in ["-", "/dev/stdout", "/dev/stderr", "/dev/tty"] {
        let script = format!("script -qec \"'$0' --shift 1 a -o {output}\" /dev/null < /dev/null");
        assert_eq!(
            finish(desk.put("a", "b\x07\x1b[2J\n").script(&script)).clean(),
            "a\\x07\\x1b[2J\r\n"
        );
    }
}

#[test]
fn each_input_starts_on_a_line_of_its_own() {
    let desk = Desk::new();
    desk.put("a", "\u{FEFF}{\"k\":\"b\"}").put("empty", "").put("mark", "\u{FEFF}");
    let joined = desk.run("--split jsonl --field k --shift 1 mark a empty mark a", "").clean();
    assert_eq!(joined, "\u{FEFF}{\"k\":\"a\"}\n{\"k\":\"a\"}");
}

#[test]
fn a_clash_of_names_costs_one_input_at_most() {
    let desk = Desk::new();
    desk.put("in/a/x", "b").put("in/a.gz", gzip("c")).put("in/m", "d").put("in/z", "e");
    desk.put("out/m/old", "").run("--shift 1 in --out-dir out", "").saying(1, "in/m: skipped");
    assert_eq!(desk.run("--shift 0 out", "").clean(), "a\nb\nd");

    fs::create_dir(desk.path("linked")).unwrap();
    symlink("m", desk.path("linked/z")).unwrap();
    desk.run("--shift 1 in --out-dir linked", "").saying(1, "in/z: skipped");
    assert_eq!(desk.get("linked/m"), "c");
}
