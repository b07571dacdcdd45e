use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_files::{PackFiles, Usage};
use tagalong_runtime::script::Call;
use tagalong_session::words::counted;
use tagalong_session::{Rules, scenario};
use tagalong_sim::reach::{self, Finding, GOAL, Search};

use crate::packs;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Reach {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    /// An expression, as in a scenario's `check`.
    condition: String,

    /// The game's seed, which decides its rolls.
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How many states each stage of the search may visit.
    #[arg(long, default_value_t = 20_000)]
    states: usize,

    /// Send only these; `advance` lets time pass.
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    events: Vec<String>,

    /// Pass only these as arguments.
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    actors: Vec<String>,
}

impl Reach {
    pub fn run(self, printer: Printer) -> Result<bool> {
        let mut files = PackFiles::open(&self.add_ons.and(&self.pack))?;
        files.add("(the condition)", &format!("def (bool){GOAL} {}\n", scenario::quoted(&self.condition)));
        let Some(rules) =
            packs::report(Rules::compile(files, Options { with_scenarios: true, ..Options::default() })?, printer)?
                .rules
        else {
            return Ok(false);
        };
        let manifest = rules.manifest();
        let unknown_event = self.events.iter().find(|event| *event != "advance" && manifest.event_id(event).is_none());
        if let Some(name) = unknown_event.or(self.actors.iter().find(|actor| manifest.actor_id(actor).is_none())) {
            return Err(Usage(format!("the pack has no event or actor called `{name}`")).into());
        }
        let search = Search { seed: self.seed, states: self.states, events: self.events, actors: self.actors };
        let spinner = indicatif::ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(std::time::Duration::from_millis(100));
        let finding = reach::find(&rules, &search);
        spinner.finish_and_clear();
        let finding = finding?;
        let verdict = verdict(&finding, &search);
        let written = finding.way.as_ref().map(|way| {
            let mut writer = scenario::Writer::new(manifest, self.seed);
            way.iter().try_for_each(|call| writer.add(call, None))?;
            writer.check(&self.condition);
            writer.finish(&format!("a way to {}", self.condition))
        });
        let written = written.transpose()?;
        let text =
            || written.as_ref().map_or(verdict.clone(), |scenario| format!("// {verdict}\n{}", scenario.trim_end()));
        let calls = finding.way.as_ref().map(|way| way.iter().map(|call| call.to_json()).collect::<Vec<_>>());
        printer.say(text, json!({"verdict": verdict, "scenario": written, "calls": calls, "search": finding}))?;
        Ok(written.is_some())
    }
}

fn verdict(finding: &Finding, search: &Search) -> String {
    let is_narrowed = !(search.events.is_empty() && search.actors.is_empty());
    let among = match (is_narrowed, finding.is_sampled) {
        (false, false) => "",
        (true, false) => " among the events and actors named",
        (false, true) => " among the numbers, texts and waits tried",
        (true, true) => " among the events and actors named, and the numbers, texts and waits tried",
    };
    let (states, depth, seed) = (counted(finding.states, "state"), counted(finding.depth, "call"), search.seed);
    match finding.way.as_ref().map(|way| counted(way.len(), "call")) {
        Some(calls) if finding.way.iter().flatten().any(|call| !matches!(call, Call::Send(..) | Call::Advance(_))) => {
            format!(
                "{calls}, from a playstyle. Some are not events, but changes that the game itself would have to make."
            )
        }
        Some(calls) if finding.is_shortest => format!("{calls}. This is the shortest way{among}, with seed {seed}."),
        Some(calls) => {
            format!("{calls}. It may not be the shortest: only ways of up to {depth} were ruled out{among}.")
        }
        None if finding.is_exhausted && among.is_empty() => format!(
            "No events lead there with seed {seed}: it is false at the start and in each of the {states} that they reach. If rolls play a part, try another `--seed`."
        ),
        None if finding.is_exhausted => format!("No way was found in the {states} that can be reached{among}."),
        None => format!(
            "No way was found in {states}. Every way of up to {depth} was tried{among}; `--states` looks further."
        ),
    }
}
