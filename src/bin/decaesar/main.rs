//! The `decaesar` command: parses the flags, runs one subcommand, and turns the outcome into an
//! exit status.
//!
//! Decoding and encoding start in `run`. There, `inputs` lists the files to read, the library's
//! pipeline does the work, `destination` takes the output, and `report` speaks to the user.

mod advice;
mod args;
mod atomic;
mod attributes;
mod bench;
mod compression;
mod destination;
mod destination_sink;
mod explain;
mod failure;
mod gzip;
mod help;
mod identity;
mod inputs;
mod links;
mod manual;
mod member_files;
mod mirror;
mod open_output;
mod output_file;
mod paint;
mod report;
mod run;
mod settings;
mod shapes;
#[cfg(unix)]
mod signals;
mod stats;
mod survey;
mod train;
mod walk;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => run::decode(cli.decode),
        Some(Command::Survey(args)) => survey::run(*args),
        Some(Command::Encode(args)) => run::encode(args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
