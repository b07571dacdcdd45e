//! A large game's amount of content: its size, its load, and how a call's cost grows with it.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tagalong_compiler::{MemoryFiles, Options, compile};
use tagalong_runtime::{Pack, World};

use crate::race::{best_times, ratio};
use crate::scaling::build;
use crate::shipped::memory_kilobytes;
use crate::{BATCH, stream};

/// The argument with which the benchmark starts itself, to see how much memory a load takes.
pub const LOAD_ONLY: &str = "--load-only";
const CAST: usize = 12;
const CHOICES: usize = 3000;

/// Three lines for each choice, and a threshold for every ten.
fn studio(choices: usize) -> Result<MemoryFiles> {
    let mut dice = fastrand::Rng::with_seed(1);
    let places: String = (0..50).map(|place| format!(" p{place}")).collect();
    let mut rules = format!(
        r#"pack studio version="1.0.0"
stat (text)name
stat (int)approval min=-100 max=100
tag party
fact (int)chapter
enum place{places}
fact (place)here default=p0
reactions taste by=actor changes=approval among=party from="choices.csv"
outcome said (actor)who (text)words
outcome scene (actor)who (int)number
event idle (actor)who {{ emit said who=who words="bark(who)" }}
"#
    );
    let mut sheet = String::from("trigger");
    for who in 0..CAST {
        writeln!(rules, r#"actor c{who} name="c{who}" {{ tags party }}"#)?;
        write!(sheet, ",c{who}")?;
    }
    rules += "lines bark (actor)who {\n    line \"Hm.\"\n";
    for line in 0..choices * 3 {
        let when =
            format!("who == c{} and here == p{} and chapter >= {}", dice.usize(..CAST), dice.u8(..50), dice.u8(..5));
        let text = format!("Line number {line} spoken by {{who.name}} about the road ahead.");
        writeln!(rules, r#"    line "{text}" when="{when}" priority={}"#, dice.u8(1..4))?;
    }
    rules += "}\n";
    for scene in 0..choices / 10 {
        let when = format!("self.approval >= {} and chapter == {}", dice.u8(5..100), dice.u8(..5));
        writeln!(
            rules,
            r#"threshold t{scene} for=party when="{when}" once=#true {{ emit scene who=self number={scene} }}"#
        )?;
    }
    for choice in 0..choices {
        write!(sheet, "\nchoice{choice}")?;
        for _ in 0..CAST {
            write!(sheet, ",{}", if dice.u8(..4) == 0 { [-5, -1, 1, 5][dice.usize(..4)] } else { 0 })?;
        }
    }
    let mut files = MemoryFiles::single(&rules);
    files.0.insert("choices.csv".into(), sheet.into());
    Ok(files)
}

/// Plays one batch, from a new game, again and again.
fn player(
    mut world: World,
    event: impl Fn(usize) -> (String, serde_json::Value),
) -> Result<impl FnMut() -> Result<()>> {
    let calls: Vec<_> = (0..BATCH).map(event).map(|(name, args)| stream::send(&name, args)).collect();
    let batch = stream::packed(world.pack().manifest(), &calls)?;
    Ok(move || {
        world.restart(0)?;
        (0..10).try_for_each(|_| Ok(world.run(&batch)?.results().try_for_each(|result| result.map(drop))?))
    })
}

fn kilobytes_to_load(component: &[u8]) -> Result<f64> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, component)?;
    let child = Command::new(std::env::current_exe()?).arg(LOAD_ONLY).arg(file.path()).output()?;
    ensure!(child.status.success(), "the load failed");
    Ok(String::from_utf8(child.stdout)?.trim().parse()?)
}

pub fn load_only(path: &str) -> Result<()> {
    Pack::new(&std::fs::read(path)?)?.world(0)?;
    println!("{}", memory_kilobytes("VmHWM:")?);
    Ok(())
}

pub fn run() -> Result<()> {
    let files = studio(CHOICES)?;
    let (small, large) = (build(&studio(CHOICES / 10)?)?, build(&files)?);
    let component =
        |pack: &str| crate::rules(pack, Options::default())?.output.map(|output| output.component).context("no output");
    let fantasy = component("../packs/fantasy")?;
    println!("\n3,000 choices, 9,000 lines and 300 thresholds\n  the component: {} KB", large.len() / 1000);
    println!("  packs/first: {} KB", component("../packs/first")?.len() / 1000);
    println!("  the most memory while loading it: {:.0} MB", kilobytes_to_load(&large)? * 1.024 / 1000.0);
    let load = |component: &[u8]| Ok(Pack::new(component).map(drop)?);
    ratio("loading packs/fantasy, then this", best_times(5, [&mut || load(&fantasy), &mut || load(&large)])?);
    let mut check = || {
        ensure!(!compile(&files, Options { check_only: true, ..Options::default() }).has_errors(), "it has errors");
        Ok(())
    };
    ratio("checking it, then building it", best_times(3, [&mut check, &mut || build(&files).map(drop)])?);

    let (small, large) = (Pack::new(&small)?, Pack::new(&large)?);
    let choice = |choices: usize| move |at: usize| (format!("choice{}", stream::draws(at)[0] % choices), json!({}));
    let (mut few, mut many) =
        (player(small.world(0)?, choice(CHOICES / 10))?, player(large.world(0)?, choice(CHOICES))?);
    ratio("10,240 choices: a tenth of the content, then all", best_times(15, [&mut few, &mut many])?);
    let line = |at: usize| ("idle".to_string(), json!({"who": format!("c{}", stream::draws(at)[0] % CAST)}));
    let (mut few, mut many) = (player(small.world(0)?, line)?, player(large.world(0)?, line)?);
    ratio("10,240 lines: a tenth of the content, then all", best_times(15, [&mut few, &mut many])?);
    Ok(())
}
