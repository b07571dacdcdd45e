//! One file for each command.

mod build;
mod check;
mod run;
mod test;

use anyhow::Result;

use crate::print::Printer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Report a pack's mistakes.
    Check(check::Check),
    /// Compile a pack to a WebAssembly component.
    Build(build::Build),
    /// Play a script of JSON lines through a pack.
    Run(run::Run),
    /// Play a pack's scenarios.
    Test(test::Test),
}

impl Command {
    /// Gives whether all went well.
    pub fn run(self, printer: Printer) -> Result<bool> {
        match self {
            Self::Check(check) => check.run(printer),
            Self::Build(build) => build.run(printer),
            Self::Run(run) => run.run(printer),
            Self::Test(test) => test.run(printer),
        }
    }
}
