//! The `decaesar` command.

mod advice;
mod args;
mod atomic;
mod attributes;
mod bench;
mod destination;
mod explain;
mod failure;
mod gzip;
mod help;
mod identity;
mod inputs;
mod manual;
mod mirror;
mod output_file;
mod packing;
mod paint;
mod report;
mod run;
mod settings;
mod shapes;
#[cfg(unix)]
mod signals;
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
