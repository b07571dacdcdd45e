//! The calls of every playstyle of `packs/fantasy`, against the same rules in Lua.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tagalong_compiler::Options;

use crate::peers;
use crate::race::Checksum;
use crate::stream::{self, Reader, mix};

/// Campaigns of each playstyle.
const SEEDS: u64 = 20;
const STEPS: u64 = 200;
const PARTY_SIZE: usize = 3;

/// FNV-1a, 64 bits.
fn hash(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// A rule's first rolls, by the formula in `docs/language.md`. Luau has no cheap 64-bit arithmetic to make them with.
fn rolls(seed: u64, rule: &str, count: usize) -> Vec<f64> {
    // None of these rules rolls for an actor, so the actor's hash is 0.
    let start = mix(mix(mix(seed) ^ hash(rule)));
    (0..count as u64).map(|counter| (mix(start ^ counter) >> 11) as f64 / (1u64 << 53) as f64).collect()
}

pub fn run() -> Result<()> {
    let shipped = crate::rules("../packs/fantasy", Options::default())?;
    let measured = crate::rules("../packs/fantasy", tagalong_sim::options())?;
    let (manifest, styles) = (shipped.manifest(), &measured.output.as_ref().context("no output")?.playstyles);
    let (mut batches, mut campaigns, mut count) = (Vec::new(), Vec::new(), 0);
    for seed in 0..SEEDS {
        for style in styles {
            let calls = tagalong_sim::calls(&measured, style, seed, STEPS)?;
            let columns = stream::columns(manifest, &calls)?;
            let fractions = json!({
                "hints": rolls(seed, "lines reaction-hint", calls.len() * PARTY_SIZE),
                "rumors": rolls(seed, "event bad-rumor", calls.len()),
                "blows": rolls(seed, "event attack-player", calls.len()),
            });
            campaigns.push(json!({"stream": columns, "rolls": fractions}));
            batches.push((seed, stream::packed(manifest, &calls)?));
            count += calls.len();
        }
    }
    let globals = peers::globals(&[("campaigns", Value::Array(campaigns)), ("ids", stream::ids(manifest))]);
    let (mut world, reader) = (shipped.pack.world(0)?, Reader::new(manifest));
    stream::race_script("A call on packs/fantasy, batched", "work/fantasy/ordinary.lua", &globals, count, |_| {
        let mut checksum = Checksum::default();
        for (seed, batch) in &batches {
            world.restart(*seed)?;
            reader.read(&world.run(batch)?, &mut checksum)?;
        }
        Ok(checksum.value())
    })
}
