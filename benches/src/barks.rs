//! The most specific of 335 lines, with cooldowns and lines that are said once.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tagalong_compiler::Options;
use tagalong_runtime::Manifest;
use tagalong_runtime::script::Call;

use crate::{BATCH, peers, stream};

const CALLS: usize = 50 * BATCH;

/// A row of the sheet as data for Lua.
fn line(ids: &[String], row: &str) -> Result<Value> {
    let cells: Vec<&str> = row.split(',').collect();
    let [id, about, speaker, when, cooldown, once, text] = cells[..] else { bail!("`{row}` needs seven cells") };
    let (id, speaker) = (ids.iter().position(|member| member == id), Some(speaker).filter(|name| !name.is_empty()));
    let (text, after_name) = text.split_once("{self.name}").map_or((text, None), |(start, end)| (start, Some(end)));
    let (cooldown, tests): (u32, Vec<&str>) = (cooldown.parse().unwrap_or(0), when.split_terminator(" and ").collect());
    let (criteria, once) = (1 + usize::from(speaker.is_some()) + tests.len(), once == "yes");
    let mut line = json!({
        "id": id, "about": about, "speaker": speaker, "criteria": criteria, "cooldown": cooldown, "once": once,
        "text": text, "after_name": after_name, "place": null, "hp_below": 1000, "least_hp": 0, "least_gold": 0,
    });
    for test in tests {
        let (field, value) = match test.rsplit_once(' ') {
            Some(("place ==", place)) => ("place", Value::from(place)),
            Some(("self.hp <", hp)) => ("hp_below", Value::from(hp.parse::<u32>()?)),
            Some(("self.hp >=", hp)) => ("least_hp", Value::from(hp.parse::<u32>()?)),
            Some(("gold >=", gold)) => ("least_gold", Value::from(gold.parse::<u32>()?)),
            _ => bail!("the peer cannot test `{test}`"),
        };
        line[field] = value;
    }
    Ok(line)
}

fn lines(manifest: &Manifest) -> Result<String> {
    let ids = manifest.members("remark-line").context("no lines")?;
    let sheet = std::fs::read_to_string(crate::path("work/barks/lines.csv"))?;
    let lines = sheet.lines().skip(1).map(|row| line(ids, row)).collect::<Result<Vec<Value>>>()?;
    Ok(peers::globals(&[("lines", Value::Array(lines))]))
}

pub fn run() -> Result<()> {
    let rules = crate::rules("work/barks", Options::default())?;
    let manifest = rules.manifest();
    let topics = manifest.members("topic").context("no topics")?;
    let places = manifest.members("place").context("no places")?;
    let call = |position: usize| {
        let [kind, who, detail] = stream::draws(position);
        let who = &manifest.actors[who % manifest.actors.len()].name;
        match kind % 20 {
            0..=6 => Call::Advance(1),
            7 => stream::send("travel", json!({"to": places[detail % places.len()]})),
            8 => stream::send("count-gold", json!({"amount": detail % 1000})),
            9 => stream::send("check-health", json!({"who": who, "hp": detail % 101})),
            _ => stream::send("notice", json!({"who": who, "about": topics[detail % topics.len()]})),
        }
    };
    let calls: Vec<Call> = (0..CALLS).map(call).collect();
    let (lines, world) = (lines(manifest)?, rules.pack.world(0)?);
    stream::race_calls("A call on barks, batched", "work/barks/ordinary.lua", &lines, world, &calls)
}
