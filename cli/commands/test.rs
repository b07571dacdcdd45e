use anyhow::Result;
use serde_json::json;
use tagalong_compiler::instrument::{COVERAGE_QUERY, Instrument, Point};
use tagalong_compiler::{Options, Output, Span};
use tagalong_files::{PackFiles, Usage};
use tagalong_runtime::World;
use tagalong_session::scenario::{self, Failure};
use tagalong_session::{Opened, Rules};

use crate::packs::Sources;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    sources: Sources,

    /// Check only the scenarios and balances whose names contain this.
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,

    /// List the rules, branches and table cells that no scenario reached.
    #[arg(long)]
    coverage: bool,

    /// Count those in libraries too.
    #[arg(long, requires = "coverage")]
    libraries: bool,
}

impl Test {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        self.sources.each_time(printer, |files: PackFiles| {
            let instrument = if self.coverage { Instrument::Coverage } else { Instrument::Off };
            let Opened { files, compilation, rules } =
                Rules::compile(files, Options { with_scenarios: true, instrument, ..Options::default() })?;
            let passed = match (self.sources.accepts(&files, &compilation, printer)?, &rules) {
                (true, Some(rules @ Rules { output: Some(output), .. })) => self.test(rules, output, printer)?,
                _ => false,
            };
            Ok((files, passed))
        })
    }

    fn test(&self, rules: &Rules, output: &Output, printer: Printer) -> Result<bool> {
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|part| name.contains(part));
        let (mut world, mut results) = (rules.pack.world(0)?, Vec::new());
        for scenario in output.scenarios.iter().filter(|scenario| is_chosen(&scenario.name)) {
            results.push(report(
                &scenario.name,
                scenario::play(scenario, &mut world, rules.sources()).err(),
                rules,
                printer,
            )?);
        }
        for style in &output.playstyles {
            for balance in style.balances.iter().filter(|balance| is_chosen(&balance.name)) {
                let verdict = tagalong_sim::weigh(rules, style, balance)?;
                let name = format!("{}: {} ({})", style.name, balance.name, verdict.found);
                let failure = (!verdict.holds).then(|| Failure {
                    span: balance.span,
                    expected: verdict.expected,
                    found: vec![verdict.found],
                });
                results.push(report(&name, failure, rules, printer)?);
            }
        }
        if let Some(part) = self.only.as_ref().filter(|_| results.is_empty()) {
            return Err(Usage(format!("no scenario's name contains `{part}`")).into());
        }
        if self.coverage {
            self.report_coverage(&mut world, &output.points, rules, printer)?;
        }
        let passed = results.iter().filter(|&&passed| passed).count();
        printer.remark(&format!("\n{passed} passed, {} failed", results.len() - passed))?;
        Ok(passed == results.len())
    }

    fn report_coverage(&self, world: &mut World, points: &[Point], rules: &Rules, printer: Printer) -> Result<()> {
        let flags: Vec<bool> = world.query(COVERAGE_QUERY, ())?;
        let mut counted: Vec<(&Point, bool)> = points
            .iter()
            .zip(flags)
            .filter(|(point, _)| self.libraries || !rules.sources()[point.span.file].is_library)
            .collect();
        counted.sort_by_key(|(point, _)| point.span);
        printer.remark("")?;
        for (Point { what, span }, _) in counted.iter().filter(|(_, is_reached)| !is_reached) {
            let (file, position) = (rules.file(*span), rules.sources()[span.file].position(span.start));
            let text =
                || format!("unreached {what} at {file}:{}:{}: {}", position.line, position.column, rules.line(*span));
            printer.say(
                text,
                json!({"unreached": what, "file": file, "line": position.line, "column": position.column}),
            )?;
        }
        let reached = counted.iter().filter(|(_, is_reached)| *is_reached).count();
        printer.say(
            || format!("Scenarios reach {reached} of {} rules, branches and cells.", counted.len()),
            json!({"reached": reached, "of": counted.len()}),
        )
    }
}

/// Gives whether it passed.
fn report(name: &str, failure: Option<Failure>, rules: &Rules, printer: Printer) -> Result<bool> {
    let Some(Failure { span: span @ Span { file, start, .. }, expected, found }) = failure else {
        return printer.say(|| format!("ok      {name}"), json!({"scenario": name, "passed": true})).map(|()| true);
    };
    let text = || {
        let found = found.join("\n                  ");
        format!(
            "FAILED  {name}\n        {}: {}\n        expected: {expected}\n        found:    {found}",
            rules.locate(span),
            rules.sources().text(span)
        )
    };
    let line = rules.sources()[file].line(start);
    printer.say(text, json!({"scenario": name, "passed": false, "file": rules.file(span), "line": line, "expected": expected, "found": found}))?;
    Ok(false)
}
