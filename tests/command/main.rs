//! The command, run as a user runs it.
#![cfg(all(feature = "cli", unix))]

mod archives;
mod ciphers;
mod corpora;
mod decoding;
mod defaults;
mod escapes;
mod faults;
mod fields;
mod formats;
mod inputs;
mod judge;
mod long_texts;
mod losses;
mod manual;
mod mixed;
mod outputs;
mod strings;
mod subcommands;
#[path = "../support/mod.rs"]
mod support;
mod triage;

use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_decaesar");

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Starts the command with `args` as a shell would read them.
    fn start(&self, args: &str) -> Child {
        self.script(&format!("exec \"$0\" {args}"))
    }

    /// Starts a shell script, in which the command is `$0`.
    #[allow(unsafe_code)]
    fn script(&self, script: &str) -> Child {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, BINARY]).current_dir(self.0.path());
        // SAFETY: `signal` may be called after a fork. These are ignored in a background job.
        unsafe {
            shell.pre_exec(|| {
                for signal in [libc::SIGINT, libc::SIGHUP] {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            });
        }
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, args: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let (mut child, stdin) = (self.start(args), stdin.as_ref().to_vec());
        let mut pipe = child.stdin.take().unwrap();
        // The command may end without reading.
        std::thread::spawn(move || pipe.write_all(&stdin));
        finish(child)
    }
}

fn finish(child: Child) -> Ran {
    let done = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        status: done.status.code(),
        out: text(&done.stdout),
        err: text(&done.stderr),
        bytes: done.stdout,
    }
}

fn run(args: &str, stdin: impl AsRef<[u8]>) -> Ran {
    Desk::new().run(args, stdin)
}

impl Ran {
    /// The output of a run that had nothing to say.
    #[track_caller]
    fn clean(self) -> String {
        assert_eq!((self.status, &*self.err), (Some(0), ""));
        self.out
    }

    /// The output of a run that ended with `status` and one line that holds `said`.
    #[track_caller]
    fn saying(self, status: i32, said: &str) -> String {
        assert!(
            self.status == Some(status) && self.err.contains(said) && self.err.lines().count() == 1,
            "{:?} {}",
            self.status,
            self.err
        );
        self.out
    }
}

/// Two lines under different keys, and their plaintext.
fn two_lines() -> (String, String) {
    use support::{FERRY, LAMP, encrypt};
    (format!("{}\n{}\n", encrypt(FERRY, 4), encrypt(LAMP, 21)), format!("{FERRY}\n{LAMP}\n"))
}
