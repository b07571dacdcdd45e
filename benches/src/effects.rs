//! Four effects on 16 actors: applied, stacked, cleared and run out, and the value that they change read.

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_runtime::script::Call;

use crate::{BATCH, stream};

const CALLS: usize = 50 * BATCH;

pub fn run() -> Result<()> {
    let rules = crate::rules("work/effects", Options::default())?;
    let actors = &rules.manifest().actors;
    let call = |position: usize| {
        let [kind, who, _] = stream::draws(position);
        let event = match kind % 20 {
            0 => return Call::Advance(1),
            1..=3 => "enrage",
            4 => "bless",
            5..=6 => "weaken",
            7..=8 => "poison",
            9 => "cure",
            _ => "strike",
        };
        stream::send(event, json!({"who": actors[who % actors.len()].name}))
    };
    let calls: Vec<Call> = (0..CALLS).map(call).collect();
    stream::race_calls("A call on effects, batched", "work/effects/ordinary.lua", "", rules.pack.world(0)?, &calls)
}
