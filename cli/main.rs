//! The `tagalong` command: arguments, files and printing.

mod ci;
mod commands;
mod game;
mod packs;
mod print;
mod prompt;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use print::{Format, Printer};

/// Compiles a game designer's companion rules into one sandboxed WebAssembly component.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print for people, as JSON Lines on standard output, or for GitHub Actions.
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn main() -> ExitCode {
    let Arguments { command, format } = Arguments::parse();
    let printer = Printer { format };
    match command.run(printer) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => printer.fatal(&error),
    }
}
