//! Shell completions and the manual page, both made from the flags.

use std::io::{self, Write};

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Cli;
use crate::failure::{Failure, Outcome, print};
use crate::help::{EXAMPLES, EXIT_STATUS};

pub fn completions(shell: Shell) -> Outcome {
    // The script is made in memory first, because `generate` panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "decaesar", &mut script);
    print(script)
}

pub fn man_page() -> Outcome {
    print(render_man_page().map_err(|error| Failure::on("the manual page", &error))?)
}

/// Makes `text` literal in the markup of manual pages.
fn escape(text: &str) -> String {
    text.replace('\\', "\\e").replace('-', "\\-")
}

/// One page for the command and its subcommands.
fn render_man_page() -> io::Result<Vec<u8>> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    for subcommand in command.get_subcommands() {
        render_subcommand(subcommand, &command, &mut page)?;
    }
    writeln!(page, ".SH EXAMPLES\n.nf\n{}\n.fi", escape(EXAMPLES))?;
    writeln!(page, ".SH EXIT STATUS\n{EXIT_STATUS}")?;
    Ok(page)
}

/// Describes `subcommand`, with those of its flags that the `main` command does not have.
fn render_subcommand(subcommand: &Command, main: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let usage = subcommand.clone().render_usage().to_string();
    let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
    writeln!(page, ".SS {}\n{}.", escape(usage.trim_start_matches("Usage: ")), escape(&about))?;
    let is_shared = |arg: &Arg| main.get_arguments().any(|own| own.get_help() == arg.get_help());
    for arg in subcommand.get_arguments().filter(|arg| !is_shared(arg)) {
        let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
        writeln!(page, ".TP\n.B {}\n{}", escape(&arg.to_string()), escape(&help))?;
    }
    Ok(())
}
