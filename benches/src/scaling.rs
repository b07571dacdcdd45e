//! How costs grow with the size of a world or a pack.

use anyhow::{Context, Result, ensure};
use tagalong_compiler::{MemoryFiles, Options, compile};
use tagalong_runtime::{NewActor, Pack, World};

use crate::party::{Table, play_packed};
use crate::race::{best_times, ratio};

/// Ten lines of ordinary rules, of which no party event touches any.
fn unrelated(index: usize) -> String {
    format!(
        r#"stat (int)grudge{index} min=0 max=100
fact (int)count{index} min=0
outcome snapped{index} (actor)who (text)words
def (bool)is-cross{index} (actor)who "who.grudge{index} > 50 and who.morale < 40"
event slight{index} (actor)who (int)size {{
    require "who has party" else=absent
    add who.grudge{index} "size * 2"
    if "is-cross{index}(who)" {{ emit snapped{index} who=who words="'{{who}} snaps'" }}
}}
threshold feud{index} for=roster when="self.grudge{index} >= 90" {{ add count{index} 1 }}
"#
    )
}

fn party_with(groups: usize) -> Result<(MemoryFiles, String)> {
    let text = std::fs::read_to_string(crate::path("work/party/pack.kdl"))?
        + (0..groups).map(unrelated).collect::<String>().as_str();
    let mut files = MemoryFiles::single(&text);
    files.0.insert("reactions.csv".into(), std::fs::read(crate::path("work/party/reactions.csv"))?);
    Ok((files, text))
}

pub fn build(files: &MemoryFiles) -> Result<Vec<u8>> {
    let compilation = compile(files, Options::default());
    compilation.output.map(|output| output.component).with_context(|| format!("{:?}", compilation.diagnostics.first()))
}

fn world(groups: usize, bystanders: usize) -> Result<World> {
    let mut world = Pack::new(&build(&party_with(groups)?.0)?)?.world(0)?;
    (0..bystanders).try_for_each(|index| {
        world.spawn(&NewActor { name: format!("bystander{index}"), ..NewActor::default() }).map(drop)
    })?;
    Ok(world)
}

pub fn events() -> Result<()> {
    println!("\nThe cost of (a), from the smaller to the larger");
    let table = Table::read()?;
    for (what, sizes) in [
        ("10,000 and 100,000 bystanders", [(0, 10_000), (0, 100_000)]),
        ("1,000 and 10,000 lines of unrelated rules", [(100, 0), (1000, 0)]),
    ] {
        let [small, large] = sizes.map(|(groups, bystanders)| {
            world(groups, bystanders).and_then(|world| Ok((table.packed(world.pack().manifest())?, world)))
        });
        let (mut small, mut large) = (small?, large?);
        ensure!(
            play_packed(&mut small.1, &small.0)? == play_packed(&mut large.1, &large.0)?,
            "{what}: the outcomes differ"
        );
        ratio(
            what,
            best_times(
                15,
                [&mut || play_packed(&mut small.1, &small.0).map(drop), &mut || {
                    play_packed(&mut large.1, &large.0).map(drop)
                }],
            )?,
        );
    }
    Ok(())
}

pub fn saves() -> Result<()> {
    println!("\nSaves of 10,000 and 100,000 actors");
    let (mut small, mut large) = (world(0, 10_000)?, world(0, 100_000)?);
    ratio("saving", best_times(9, [&mut || Ok(small.save().map(drop)?), &mut || Ok(large.save().map(drop)?)])?);
    let saves = [small.save()?, large.save()?];
    ratio("loading", best_times(5, [&mut || Ok(small.load(&saves[0])?), &mut || Ok(large.load(&saves[1])?)])?);
    Ok(())
}

pub fn compiling() -> Result<()> {
    println!("\nCompiling");
    let ((small, text), (large, _)) = (party_with(1000)?, party_with(10_000)?);
    let mut parse = || Ok(kdl::KdlDocument::parse_v2(&text).map(drop)?);
    let [parsed, small, large] =
        best_times(3, [&mut parse, &mut || build(&small).map(drop), &mut || build(&large).map(drop)])?;
    ratio("10,000 lines: the kdl crate's bare parse, then all of it", [parsed, small]);
    ratio("10,000 and 100,000 lines", [small, large]);
    Ok(())
}
