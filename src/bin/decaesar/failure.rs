//! The ways in which the command can end badly, and their exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use decaesar::internal::{describe, printable};

/// The result of a subcommand, or of one of its steps.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why the command stops early.
#[derive(Debug)]
pub enum Failure {
    /// The flags cannot be followed.
    Usage(String),
    /// An input or the output has failed.
    Io(String),
    /// An input or the output has failed, and the cause is already on stderr.
    Reported,
    /// The reader of the output has closed the pipe, as `head` does. The command ends with success.
    Closed,
}

impl Failure {
    /// The failure for an `error` on the file called `name`.
    pub fn on(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Closed,
            _ => Self::Io(format!("{name}: {}", describe(error))),
        }
    }

    /// Prints the cause, if there is one to print, and returns the exit status.
    pub fn report(self) -> ExitCode {
        match self {
            Self::Usage(cause) => {
                cause.lines().for_each(|line| say(&format!("decaesar: {line}")));
                ExitCode::from(2)
            }
            Self::Io(cause) => {
                say(&format!("decaesar: {cause}"));
                ExitCode::FAILURE
            }
            Self::Reported => ExitCode::FAILURE,
            Self::Closed => ExitCode::SUCCESS,
        }
    }
}

impl From<decaesar::Error> for Failure {
    fn from(error: decaesar::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Writes one line on stderr, with control characters escaped. A failed write is ignored, since
/// there is nowhere left to report it.
pub fn say(line: &str) {
    let _ = io::stderr().write_all(format!("{}\n", printable(line.as_bytes())).as_bytes());
}

/// Writes a subcommand's whole answer on stdout.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout();
    stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
        .map_err(|error| Failure::on("standard output", &error))
}
