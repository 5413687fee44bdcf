//! When the world goes wrong: one clear line, the right status, and nothing lost.

use std::fs::File;
use std::io::Read;

use crate::support::{FERRY, LAMP, encrypt};
use crate::{Desk, finish, two_lines};

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let desk = Desk::new();
    desk.put("a", encrypt(FERRY, 4) + "\n").put("b", encrypt(LAMP, 4) + "\n");
    for flags in ["", "-q --keys one --split whole --shift 4", "--keys one"] {
        let ran = desk.run(&format!("{flags} a 'gone\x1b' b"), "");
        assert_eq!(ran.saying(1, r"gone\x1b: No such file"), two_lines().1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_one_line() {
    for args in ["> /dev/full", "-o /dev/full", "completions bash > /dev/full"] {
        Desk::new().run(args, two_lines().0).saying(1, "No space left");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    let mut child = desk.put("big", two_lines().0.repeat(200_000)).start("big");
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    finish(child).clean();
}

#[test]
fn a_file_cut_while_it_is_read_is_an_error_and_invents_nothing() {
    let ((cipher, plain), desk) = (two_lines(), Desk::new());
    for (flags, len) in [("", 0), ("", (cipher.len() * 300_000 - 10) as u64), ("--no-mmap", 0)] {
        desk.put("big", cipher.repeat(300_000)).put("next", "1907\n");
        let mut child = desk.start(&format!("{flags} --threads 2 big next"));
        child.stdout.as_mut().unwrap().read_exact(&mut vec![0; plain.len()]).unwrap();
        File::options().write(true).open(desk.path("big")).unwrap().set_len(len).unwrap();
        let out = finish(child).saying(1, "big: the file was cut short");
        assert!(out.starts_with(&plain) && out.ends_with("1907\n") && !out.contains('\0'));
    }
}
