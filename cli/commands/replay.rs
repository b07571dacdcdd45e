use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_runtime::packed::Numbers;
use tagalong_runtime::recording::Entry;
use tagalong_runtime::script::Call;
use tagalong_session::{Rules, scenario, words};

use crate::print::Printer;
use crate::{game, packs};

#[derive(clap::Args)]
pub struct Replay {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    /// Made with `--record`, or by a host.
    recording: PathBuf,

    /// Print the calls, and what they give under these rules, as a scenario with this name.
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
}

impl Replay {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let entries = game::lines(&self.recording)?.map(|line| {
            let (number, line) = line?;
            Ok((number, line.and_then(|line| Entry::parse(&line)).with_context(|| format!("line {number}"))?))
        });
        let Some(rules) = packs::open(&self.add_ons.and(&self.pack), Options::default(), printer)?.rules else {
            return Ok(false);
        };
        if let Some(name) = &self.scenario {
            let text = as_scenario(&rules, entries, name)?;
            return printer.say(|| text.trim_end().into(), json!({"scenario": text})).map(|()| true);
        }
        let (mut world, mut calls) = (rules.pack.world(0)?, 0);
        for entry in entries {
            let (line, entry) = entry?;
            let answer = world.play(&entry.call);
            let (recorded, found) = (format!("{:016x}", entry.digest), format!("{:016x}", world.digest()?));
            if found != recorded {
                let heading = format!(
                    "Line {line} is the first to differ: its digest is {found}, not {recorded}.\n> {}",
                    words::call(&entry.call)
                );
                let text = || [vec![heading], words::answer(&answer)].concat().join("\n");
                return printer
                    .say(
                        text,
                        json!({"differs": line, "call": entry.call.to_json(), "recorded": recorded, "found": found}),
                    )
                    .map(|()| false);
            }
            calls += 1;
        }
        ensure!(calls > 0, "the recording is empty");
        printer
            .say(
                || format!("The same digest after each of {}.", words::counted(calls, "call")),
                json!({"matched": calls}),
            )
            .map(|()| true)
    }
}

fn as_scenario(rules: &Rules, entries: impl Iterator<Item = Result<(usize, Entry)>>, name: &str) -> Result<String> {
    let (mut world, mut writer) = (rules.pack.world(0)?, scenario::Writer::new(rules.manifest(), 0));
    for entry in entries {
        let (line, Entry { call, .. }) = entry?;
        let mut packed = Numbers(if let Call::Run(numbers) = &call { numbers } else { &[] });
        let mut next = Some(call.clone()).filter(|call| !matches!(call, Call::Run(_)));
        while next.is_some() || !packed.0.is_empty() {
            let call = next
                .take()
                .map_or_else(|| world.unpack_call(&mut packed), |call| Ok(Some(call)))
                .with_context(|| format!("line {line}"))?;
            call.map(|call| writer.add(&call, Some(&world.play(&call))))
                .transpose()
                .with_context(|| format!("line {line}"))?;
        }
    }
    writer.finish(name)
}
