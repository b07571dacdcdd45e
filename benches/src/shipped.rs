//! (d) The packs as they ship.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tagalong_compiler::Options;
use tagalong_runtime::Pack;
use tagalong_runtime::packed::Batch;
use tagalong_sim::Plan;

use crate::race::{best_times, ratio};
use crate::stream;

const WORLDS: usize = 10_000;
const RUNS: u64 = 10_000;
const STEPS: u64 = 1000;
/// The runs whose calls are kept, to be replayed in turn as often as the simulation has runs.
const RECORDED: u64 = 100;

/// `measure` starts a line of the process's status.
pub fn memory_kilobytes(measure: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    Ok(status
        .lines()
        .find_map(|line| line.strip_prefix(measure))
        .context("no such measure")?
        .trim_end_matches("kB")
        .trim()
        .parse()?)
}

pub fn fantasy() -> Result<()> {
    let (shipped, measured) = (
        crate::rules("../packs/fantasy", Options::default())?,
        crate::rules("../packs/fantasy", tagalong_sim::options())?,
    );
    let component = &shipped.output.as_ref().context("no output")?.component;
    let style = measured.output.as_ref().and_then(|output| output.playstyles.first()).context("no playstyle")?;
    let runs =
        (0..RECORDED).map(|seed| tagalong_sim::calls(&measured, style, seed, STEPS)).collect::<Result<Vec<_>>>()?;
    let batches = runs.iter().map(|calls| stream::packed(shipped.manifest(), calls)).collect::<Result<Vec<_>>>()?;
    println!(
        "\n(d) packs/fantasy, played as `{}`\n  the component: {:.1} KB",
        style.name,
        component.len() as f64 / 1000.0
    );

    let (before, mut worlds) = (memory_kilobytes("VmRSS:")?, Vec::new());
    for index in 0..WORLDS {
        let world = worlds.push_mut(shipped.pack.world(0)?);
        runs[index % runs.len()].iter().take(100).for_each(|call| drop(world.play(call)));
    }
    println!(
        "  resident for each of 10,000 worlds, after 100 calls: {:.0} KB",
        (memory_kilobytes("VmRSS:")? - before) * 1.024 / WORLDS as f64
    );
    drop(worlds);

    let folder = tempfile::tempdir()?;
    let mut load = || {
        Ok(Pack::with_options(
            component,
            tagalong_runtime::Options { cache: Some(folder.path().into()), ..Default::default() },
        )
        .map(drop)?)
    };
    let start = Instant::now();
    load()?;
    let first = start.elapsed().as_secs_f64();
    ratio("loading from the cache, then without it", [best_times(5, [&mut load])?[0], first]);

    let mut world = shipped.pack.world(0)?;
    let mut batched = || {
        for (seed, batch) in (0..RECORDED).zip(&batches).cycle().take(RUNS as usize) {
            world.restart(seed)?;
            ensure!(world.run(batch)?.results().all(|result| result.is_ok()), "a call failed");
        }
        Ok(())
    };
    let plan = Plan { runs: RUNS, steps: STEPS, seed: 0, progress: &drop };
    let simulate =
        |threads| tagalong_sim::on_threads(threads, || tagalong_sim::simulate(&measured, style, plan)).map(drop);
    let [batched, one, two] = best_times(2, [&mut batched, &mut || simulate(1), &mut || simulate(2)])?;
    let calls = runs.iter().map(Vec::len).sum::<usize>() as f64 * (RUNS / RECORDED) as f64;
    println!("  an event, batched: {:.0} ns", batched * 1e9 / calls);
    ratio("10,000 runs of 1,000 steps: batched, then simulated", [batched, one]);
    ratio("simulated on two threads, then on one", [two, one]);
    Ok(())
}

pub fn island() -> Result<()> {
    let pack = crate::rules("../packs/island", Options::default())?.pack;
    let month = |people: usize| {
        let mut world = pack.world(0)?;
        (1..people / 10).try_for_each(|_| world.send("found-camp", ()).map(drop))?;
        (0..30).try_for_each(|_| {
            Ok(world.run(Batch::default().advance(24))?.results().try_for_each(|result| result.map(drop))?)
        })
    };
    println!("\npacks/island, at one density");
    ratio("a month of 50 people, then of 500", best_times(3, [&mut || month(50), &mut || month(500)])?);
    Ok(())
}
