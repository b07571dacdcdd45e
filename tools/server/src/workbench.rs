//! What the workbench is shown, and what it can order.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Write;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tagalong_runtime::Error;
use tagalong_runtime::script::{Answer, Call};
use tagalong_session::{Question, save, scenario, words};

use crate::table::Table;
use crate::tools;

const MOST_ACTORS_SHOWN: usize = 300;
const MOST_ENTRIES_SHOWN: usize = 400;
const MOST_STEPS_SHOWN: usize = 500;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Order {
    /// A line of script.
    Call {
        call: Value,
    },
    Why {
        question: Question,
    },
    /// Leaves so many steps, or undoes the last.
    Back {
        steps: Option<usize>,
    },
    Restart {
        seed: u64,
    },
    Pause {
        paused: bool,
    },
    Scenario {
        name: String,
    },
    SaveScenario {
        name: String,
    },
}

/// What one page has been sent.
#[derive(Default)]
pub struct Shown {
    reloads: Option<u64>,
    changes: Option<u64>,
}

impl Table {
    pub(crate) fn obey(&mut self, order: Order) -> Answer {
        self.orders += 1;
        let failed = |error: anyhow::Error| Error::new("failed", format!("{error:#}"));
        match order {
            Order::Call { call } => Call::from_json(call).map_or_else(Answer::Error, |call| self.play(call)),
            Order::Why { question } => Answer::of(self.session.why(&question).map(|explanations| json!(explanations))),
            Order::Back { steps } => Answer::of(self.step_back(steps.unwrap_or(self.steps().saturating_sub(1)))),
            Order::Restart { seed } => Answer::of(self.restart(seed)),
            Order::Pause { paused } => {
                (self.is_paused, self.changes) = (paused, self.changes + 1);
                Answer::Value(Value::Null)
            }
            Order::Scenario { name } => Answer::of(self.scenario(&name).map_err(failed)),
            Order::SaveScenario { name } => Answer::of(self.save_scenario(&name).map_err(failed)),
        }
    }

    fn scenario(&self, name: &str) -> anyhow::Result<String> {
        ensure!(self.forgotten == 0, "the start of this game has dropped off the timeline");
        let seed = self.seed.context("this game began from a save, and a scenario begins with a new one")?;
        let mut writer = scenario::Writer::new(self.session.rules.manifest(), seed);
        for step in &self.timeline {
            writer.add(&Call::Language(step.language.clone()), None)?;
            writer.add(&step.call, Some(&Answer::Outcomes(step.outcomes.clone())))?;
        }
        writer.finish(name)
    }

    /// Gives the new file's path.
    fn save_scenario(&mut self, name: &str) -> anyhow::Result<String> {
        ensure!(
            self.path.is_dir() || self.path.ends_with("pack.kdl"),
            "only a pack that is a folder can take another file"
        );
        ensure!(!self.scenario_names.iter().any(|taken| taken == name), "the pack already has a scenario of that name");
        let stem = name
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(8)
            .collect::<Vec<_>>()
            .join("-");
        ensure!(!stem.is_empty(), "the scenario needs a name");
        ensure!(
            self.files.selection().with.is_empty(),
            "a scenario is kept with one pack, so it cannot be saved under `--with`"
        );
        let (text, folder) = (self.scenario(name)?, self.files.own().folder.join("scenarios"));
        let path = folder.join(format!("{}.kdl", stem.to_lowercase()));
        fs::create_dir_all(&folder)
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write `{}`", path.display()))?;
        self.scenario_names.push(name.into());
        Ok(path.display().to_string())
    }

    pub(crate) fn updates(&mut self, shown: &mut Shown, has_clock: bool) -> Vec<Value> {
        let (rules, mut updates) = (self.session.rules.clone(), Vec::new());
        if shown.reloads.replace(self.reloads) != Some(self.reloads) {
            updates.push(json!({"pack": {
                "manifest": rules.manifest(),
                "tables": rules.output.as_ref().map_or(&[][..], |output| &output.reaction_tables),
                "diagnostics": self.diagnostics,
                "problem": self.problem,
                "reloads": self.reloads,
                "traced": self.session.is_traced(),
                "explainers": rules.output.iter().flat_map(|output| output.trace.explainers.keys()).collect::<BTreeSet<_>>(),
                "playable": tools::require_playable(rules.manifest()).is_ok(),
                "clock": has_clock,
            }}));
        }
        let since = shown.changes.replace(self.changes);
        if since != Some(self.changes) {
            let mut world = self.state().unwrap_or_else(|error| json!({"problem": error.to_string()}));
            world["timeline"] = self.steps_since(since);
            updates.push(json!({"world": world}));
        }
        updates
    }

    /// They replace the page's steps from `from` on.
    fn steps_since(&self, changes: Option<u64>) -> Value {
        let unchanged = self
            .timeline
            .partition_point(|step| Some(step.changed) <= changes)
            .max(self.timeline.len().saturating_sub(MOST_STEPS_SHOWN));
        let steps = self.timeline.iter().skip(unchanged).map(|step| json!({"call": step.call.to_json(), "text": words::call(&step.call), "tick": step.tick, "number": step.number, "outcomes": step.outcomes}));
        json!({"from": self.forgotten + unchanged, "earliest": self.forgotten, "steps": steps.collect::<Vec<_>>()})
    }

    fn state(&mut self) -> anyhow::Result<Value> {
        let save::Save { header, places } = save::read(&self.session.world.save()?)?;
        let (mut entries, mut tags): (HashMap<_, Vec<Value>>, HashMap<_, Vec<&String>>) = Default::default();
        for save::Entry { place, value, .. } in
            places.into_iter().filter(|entry| matches!(entry.section, "stats" | "facts"))
        {
            // A save holds only the source of a text.
            let is_translated = !(self.session.world.language().is_empty() || value.is_number() || value.is_boolean());
            let value = if is_translated { self.session.world.get(&place)? } else { value };
            let own = entries.entry(place.actor).or_default();
            own.extend(
                (own.len() < MOST_ENTRIES_SHOWN).then(|| json!({"name": place.name, "key": place.key, "value": value})),
            );
        }
        for (tag, members) in header["tags"].as_object().into_iter().flatten() {
            members.as_array().into_iter().flatten().for_each(|member| tags.entry(member).or_default().push(tag));
        }
        let names = header["actors"].as_array().map_or(&[][..], Vec::as_slice);
        let actors = names.iter().take(MOST_ACTORS_SHOWN).map(|name| json!({"name": name, "tags": tags.remove(name).unwrap_or_default(), "stats": entries.remove(&name.as_str().map(String::from)).unwrap_or_default()}));
        let actors: Vec<Value> = actors.collect();
        Ok(json!({
            "tick": self.tick,
            "seed": header["seed"].to_string(),
            "language": self.session.world.language(),
            "paused": self.is_paused,
            "players": self.seats.actors().collect::<Vec<_>>(),
            "status": self.session.world.query::<String>("status", ()).ok(),
            "unlocks": self.session.world.query::<Value>("unlocks", ()).unwrap_or(json!([])),
            "facts": entries.remove(&None).unwrap_or_default(),
            "actor_count": names.len(),
            "actors": actors,
        }))
    }
}
