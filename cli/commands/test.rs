use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::instrument::{COVERAGE_QUERY, Instrument, Point};
use tagalong_compiler::{Options, Output, Span};
use tagalong_files::{PackFiles, Usage};
use tagalong_runtime::World;
use tagalong_session::scenario::{self, Failure};
use tagalong_session::{Opened, Rules};

use crate::ci::github::Annotation;
use crate::ci::junit::{self, Case};
use crate::packs::Sources;
use crate::print::{Printer, summary};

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

    /// Also write the results as JUnit XML.
    #[arg(long, value_name = "OUT.xml")]
    junit: Option<PathBuf>,
}

impl Test {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        // A report from an earlier run must not stand for one that ends in an error.
        self.write_junit("tagalong", &[self.failed("the tests ran to their end", "they did not".into())])?;
        self.sources.each_time(printer, |files: PackFiles| {
            let instrument = if self.coverage { Instrument::Coverage } else { Instrument::Off };
            let Opened { files, compilation, rules } =
                Rules::compile(files, Options { with_scenarios: true, instrument, ..Options::default() })?;
            let results = match (self.sources.accepts(&files, &compilation, printer)?, &rules) {
                (true, Some(rules @ Rules { output: Some(output), .. })) => self.test(rules, output, printer)?,
                _ => vec![self.failed("the pack has no mistakes", summary(&compilation))],
            };
            self.write_junit(rules.as_ref().map_or("tagalong", |rules| &rules.manifest().name), &results)?;
            let passed = results.iter().all(|case| case.failure.is_none());
            Ok((files, passed))
        })
    }

    fn failed(&self, name: &str, failure: String) -> Case {
        Case { name: name.into(), file: self.sources.pack.display().to_string(), line: 1, failure: Some(failure) }
    }

    fn write_junit(&self, suite: &str, results: &[Case]) -> Result<()> {
        self.junit
            .iter()
            .try_for_each(|path| tagalong_files::Output::JUNIT.write(path, &junit::report(suite, results)?))
    }

    fn test(&self, rules: &Rules, output: &Output, printer: Printer) -> Result<Vec<Case>> {
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|part| name.contains(part));
        let (mut world, mut results) = (rules.pack.world(0)?, Vec::new());
        for scenario in output.scenarios.iter().filter(|scenario| is_chosen(&scenario.name)) {
            results.push(report(
                &scenario.name,
                scenario.span,
                scenario::play(scenario, &mut world, rules.sources()).err(),
                rules,
                printer,
            )?);
        }
        let packs = &rules.sources().packs;
        for style in &output.playstyles {
            for balance in style
                .balances
                .iter()
                .filter(|balance| is_chosen(&balance.name) && packs.concerns(balance.span.file.pack))
            {
                let verdict = tagalong_sim::weigh(rules, style, balance)?;
                let name = format!("{}: {} ({})", style.name, balance.name, verdict.found);
                let failure = (!verdict.holds).then(|| Failure {
                    span: balance.span,
                    expected: verdict.expected,
                    found: vec![verdict.found],
                });
                // CI follows a test by its name, so that one leaves the figure out.
                let case = report(&name, balance.span, failure, rules, printer)?;
                results.push(Case { name: format!("{}: {}", style.name, balance.name), ..case });
            }
        }
        if let Some(part) = self.only.as_ref().filter(|_| results.is_empty()) {
            return Err(Usage(format!("no scenario's name contains `{part}`")).into());
        }
        if self.coverage {
            self.report_coverage(&mut world, &output.points, rules, printer)?;
        }
        let passed = results.iter().filter(|case| case.failure.is_none()).count();
        printer.remark(&format!("\n{passed} passed, {} failed", results.len() - passed))?;
        Ok(results)
    }

    fn report_coverage(&self, world: &mut World, points: &[Point], rules: &Rules, printer: Printer) -> Result<()> {
        let flags: Vec<bool> = world.query(COVERAGE_QUERY, ())?;
        let mut counted: Vec<(&Point, bool)> = points
            .iter()
            .zip(flags)
            .filter(|(point, _)| self.libraries || !rules.sources()[point.span.file].is_library)
            .filter(|(point, _)| rules.sources().packs.concerns(point.span.file.pack))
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

fn report(name: &str, declared: Span, failure: Option<Failure>, rules: &Rules, printer: Printer) -> Result<Case> {
    let span = failure.as_ref().map_or(declared, |failure| failure.span);
    let (file, position) = (rules.file(span), rules.sources()[span.file].position(span.start));
    let case = Case { name: name.into(), file: file.clone(), line: position.line, failure: None };
    let Some(Failure { expected, found, .. }) = failure else {
        return printer.say(|| format!("ok      {name}"), json!({"scenario": name, "passed": true})).map(|()| case);
    };
    let (place, step) = (rules.locate(span), rules.sources().text(span));
    let message = format!("{place}: {step}\nexpected: {expected}\nfound:    {}", found.join("\n          "));
    printer.say(
        || format!("FAILED  {name}\n        {}", message.replace('\n', "\n        ")),
        json!({"scenario": name, "passed": false, "file": file, "line": position.line, "expected": expected, "found": found}),
    )?;
    printer.annotate(&Annotation { severity: "error", file: &file, position, title: name, message: &message })?;
    Ok(Case { failure: Some(message), ..case })
}
