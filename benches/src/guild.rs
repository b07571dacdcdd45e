//! (b) The guild hall's tick: income from three buildings, two abilities and eight unlocks.

use anyhow::{Context, Result};
use tagalong_compiler::Options;
use tagalong_runtime::Place;
use tagalong_runtime::packed::Batch;

use crate::race::{Checksum, Contender, race};
use crate::{BATCH, peers};

const TICKS: usize = 200 * BATCH;

struct Unlock {
    goal: f64,
    percent: f64,
}

struct Guild {
    gold: f64,
    earned: f64,
    /// How many are owned, and what each earns.
    buildings: Vec<(u32, f64)>,
    /// What each member's ability adds, and its percentage.
    hall: Vec<Option<(f64, f64)>>,
    /// By ascending goal, so that only one can be next.
    unlocks: Vec<Unlock>,
    /// How many unlocks are earned, and their percentage.
    unlocked: usize,
    bonus: f64,
    /// Kept until something changes it.
    income: Option<f64>,
}

impl Guild {
    fn new() -> Self {
        let unlocks = [
            (5e2, 10.0),
            (5e3, 25.0),
            (4e4, 15.0),
            (3e5, 40.0),
            (2e6, 20.0),
            (9e6, 50.0),
            (1e12, 100.0),
            (1e15, 200.0),
        ];
        Self {
            gold: 0.0,
            earned: 0.0,
            buildings: vec![(10, 0.5), (3, 4.0), (1, 30.0)],
            hall: vec![Some((0.0, 20.0)), None, Some((5.0, 0.0))],
            unlocks: unlocks.map(|(goal, percent)| Unlock { goal, percent }).into(),
            unlocked: 0,
            bonus: 0.0,
            income: None,
        }
    }

    fn reckon_income(&self) -> f64 {
        let base: f64 = self.buildings.iter().map(|&(owned, rate)| f64::from(owned) * rate).sum();
        let (add, percent) = self
            .hall
            .iter()
            .flatten()
            .fold((0.0, 0.0), |(add, percent), ability| (add + ability.0, percent + ability.1));
        (base + add) * (100.0 + percent + self.bonus) / 100.0
    }

    fn tick(&mut self, unlocked: &mut Vec<usize>) {
        let amount = self.income.unwrap_or_else(|| self.reckon_income());
        self.income = Some(amount);
        (self.gold, self.earned) = ((self.gold + amount).max(0.0), (self.earned + amount).max(0.0));
        while self.unlocks.get(self.unlocked).is_some_and(|next| self.earned >= next.goal) {
            self.bonus += self.unlocks[self.unlocked].percent;
            unlocked.push(self.unlocked);
            self.unlocked += 1;
            self.income = None;
        }
    }
}

fn native(count: usize) -> Result<f64> {
    // Hidden from the optimiser, as a game's loaded state would be.
    let (mut guild, mut unlocked, mut checksum) = (std::hint::black_box(Guild::new()), Vec::new(), Checksum::default());
    for _ in 0..count {
        guild.tick(&mut unlocked);
        unlocked.drain(..).for_each(|id| checksum.add(id as i64 + 1));
    }
    Ok(checksum.value() + guild.gold.round())
}

pub fn run() -> Result<()> {
    let mut world = crate::rules("work/guild", Options::default())?.pack.world(0)?;
    let mut ours = |count: usize| -> Result<f64> {
        let mut checksum = Checksum::default();
        world.restart(0)?;
        for _ in 0..count / BATCH {
            let reply = world.run(Batch::default().advance(BATCH as u64))?;
            reply
                .results()
                .next()
                .context("no reply")??
                .0
                .chunks(2)
                .for_each(|unlocked| checksum.add(unlocked[1] as i64 + 1));
        }
        Ok(checksum.value() + world.get::<f64>(&Place::fact("gold"))?.round())
    };
    race(
        "(b) The guild hall's tick, batched",
        [
            Contender { name: "Tagalong", count: TICKS, play: Box::new(&mut ours) },
            Contender { name: "Rust, by hand", count: TICKS, play: Box::new(native) },
            Contender { name: "LuaJIT", count: TICKS, play: peers::lua("work/guild/ordinary.lua", "")? },
            Contender { name: "LuaJIT, tuned", count: TICKS, play: peers::lua("work/guild/tuned.lua", "")? },
            Contender {
                name: "Rhai",
                count: TICKS / 20,
                play: peers::rhai("work/guild/rules.rhai", rhai::Scope::new())?,
            },
        ],
    )?;
    peers::luau("work/guild/ordinary.lua", "", TICKS, &mut ours)
}
