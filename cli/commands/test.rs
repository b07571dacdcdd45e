use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::scenario::Scenario;
use tagalong_compiler::{Options, Sources};
use tagalong_runtime::Pack;

use crate::files::PackFiles;
use crate::print::{Printer, Usage};
use crate::scenarios::{self, Failure};

#[derive(clap::Args)]
pub struct Test {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    /// Play only the scenarios whose names contain this.
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

impl Test {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let files = PackFiles::find(&self.pack)?;
        let compilation = files.compile(Options { with_scenarios: true, ..Options::default() }, printer)?;
        let Some(output) = &compilation.output else {
            return printer.remark(&super::check::summary(&compilation)).map(|()| false);
        };
        let chosen: Vec<&Scenario> = output
            .scenarios
            .iter()
            .filter(|scenario| self.only.as_ref().is_none_or(|part| scenario.name.contains(part)))
            .collect();
        if let Some(part) = self.only.as_ref().filter(|_| chosen.is_empty()) {
            return Err(Usage(format!("no scenario's name contains `{part}`")).into());
        }

        let (mut world, mut failed) = (Pack::new(&output.component)?.world(0)?, 0);
        for scenario in &chosen {
            let name = &scenario.name;
            match scenarios::play(scenario, &mut world, &compilation.sources) {
                Ok(()) => printer.say(|| format!("ok      {name}"), json!({"scenario": name, "passed": true}))?,
                Err(failure) => {
                    failed += 1;
                    report(name, &failure, &files, &compilation.sources, printer)?;
                }
            }
        }
        printer.remark(&format!("\n{} passed, {failed} failed", chosen.len() - failed))?;
        Ok(failed == 0)
    }
}

fn report(name: &str, failure: &Failure, files: &PackFiles, sources: &Sources, printer: Printer) -> Result<()> {
    let Failure { span, expected, found } = failure;
    let (file, line) = (files.display(sources, span.file), sources[span.file].line(span.start));
    let text = || {
        let found = found.join("\n                  ");
        format!(
            "FAILED  {name}\n        {file}:{line}: {}\n        expected: {expected}\n        found:    {found}",
            sources.text(*span)
        )
    };
    printer.say(
        text,
        json!({"scenario": name, "passed": false, "file": file, "line": line, "expected": expected, "found": found}),
    )
}
