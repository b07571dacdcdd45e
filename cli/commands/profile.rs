use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_compiler::instrument::{Instrument, STEPS_QUERY};
use tagalong_files::{Output, Usage};
use tagalong_runtime::script::{Answer, Call, json_line};
use tagalong_session::profile::Profile as Counts;
use tagalong_session::words::{self, counted};

use super::sim;
use crate::print::{Format, Printer};
use crate::{game, packs};

/// For people. The JSON has every rule.
const MOST_PRINTED: usize = 20;

#[derive(clap::Args)]
pub struct Profile {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    /// The playstyle to play [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with = "script")]
    style: Option<String>,

    /// Its moves [default: the playstyle's `steps=`]
    #[arg(long, conflicts_with = "script", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    steps: Option<u64>,

    /// Play this script or recording instead; `-` is standard input.
    #[arg(long, value_name = "FILE", visible_alias = "recording")]
    script: Option<PathBuf>,

    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Write a flame graph.
    #[arg(long, value_name = "OUT.svg")]
    flame: Option<PathBuf>,
}

impl Profile {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        if tagalong_session::is_component(&self.pack) {
            return Err(Usage(format!(
                "`{}` is built already; `profile` needs the pack's sources",
                self.pack.display()
            ))
            .into());
        }
        self.flame.iter().try_for_each(|path| Output::FLAME_GRAPH.check(path).map(drop))?;
        let options = Options { instrument: Instrument::Profile, ..Options::default() };
        let Some(rules) = packs::open(&self.add_ons.and(&self.pack), options, printer)?.rules else { return Ok(false) };

        let (mut world, mut failures) = (rules.pack.world(self.seed)?, 0);
        let mut spent = world.query::<u64>(STEPS_QUERY, ())?;
        let calls = self.calls()?;
        let mut dearest: Option<(u64, usize, &Call)> = None;
        for (number, call) in (1..).zip(&calls) {
            failures += usize::from(matches!(world.play(call), Answer::Error(_)));
            let before = std::mem::replace(&mut spent, world.query::<u64>(STEPS_QUERY, ())?);
            if dearest.is_none_or(|(steps, ..)| spent - before > steps) {
                dearest = Some((spent - before, number, call));
            }
        }

        let counts = Counts::read(&mut world, &rules)?;
        let share = |steps: u64| 100.0 * steps as f64 / counts.steps().max(1) as f64;
        let failed = if failures > 0 { format!(", of which {failures} failed") } else { String::new() };
        printer.remark(&format!("{} steps in {}{failed}.\n", counts.steps(), counted(calls.len(), "call")))?;
        printer.remark(&format!("{:>6} {:>7} {:>10}  rule", "own", "in all", "calls"))?;
        let ranks = counts.ranks();
        for rank in ranks.iter().take(if printer.format == Format::Json { usize::MAX } else { MOST_PRINTED }) {
            let (name, place, calls) = (&rank.rule.name, rules.place_of(rank.rule), rank.calls);
            printer.say(
                || format!("{:>5.1}% {:>6.1}% {calls:>10}  {name} at {place}", share(rank.own_steps), share(rank.all_steps)),
                json!({"rule": name, "at": place, "calls": calls, "steps": rank.own_steps, "steps_in_all": rank.all_steps}),
            )?;
        }
        if ranks.len() > MOST_PRINTED {
            printer.remark(&format!("and {} more", ranks.len() - MOST_PRINTED))?;
        }
        if let Some((steps, number, call)) = dearest {
            printer.say(
                || format!("\nThe dearest is call {number}, with {steps} steps: {}", words::call(call)),
                json!({"dearest": number, "steps": steps, "call": call.to_json()}),
            )?;
        }
        if let Some(path) = &self.flame {
            Output::FLAME_GRAPH.write(path, counts.flame_graph()?.as_bytes())?;
            printer.remark(&format!("Wrote {}.", path.display()))?;
        }
        Ok(true)
    }

    fn calls(&self) -> Result<Vec<Call>> {
        let Some(script) = &self.script else {
            let opened = tagalong_session::Rules::select(&self.add_ons.and(&self.pack), tagalong_sim::options())?;
            let rules = opened.rules.context("the pack's playstyles cannot be built")?;
            let style = sim::styles(&rules, &self.pack, self.style.as_deref())?[0];
            return tagalong_sim::calls(&rules, style, self.seed, self.steps.unwrap_or(style.steps));
        };
        let call = |line: &str| {
            let mut line = json_line(line)?;
            // A recording is a script with a digest on each line.
            line.as_object_mut().and_then(|keys| keys.shift_remove("after"));
            Call::from_json(line)
        };
        let numbered = |(number, line): (usize, tagalong_runtime::Result<String>)| {
            line.and_then(|line| call(&line)).with_context(|| format!("line {number}"))
        };
        game::lines(script)?.map(|line| numbered(line?)).collect()
    }
}
