//! (c) A decision over eight candidates and a fallback, with its reason, for each of 1,000 actors.

use anyhow::{Context, Result};
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_runtime::NewActor;
use tagalong_runtime::packed::Batch;

use crate::peers;
use crate::race::{Checksum, Contender, race};

const ACTORS: usize = 1000;
const DECISIONS: usize = 200 * ACTORS;

struct Site {
    x: f64,
    y: f64,
    danger: f64,
    food: f64,
}

struct Actor {
    x: f64,
    y: f64,
    fear: f64,
    hunger: f64,
}

#[derive(Clone, Copy)]
struct Scored {
    site: Option<usize>,
    /// Far, unsafe, fed and tired.
    weights: [f64; 4],
    score: f64,
}

impl Scored {
    /// Reasons count from 1, and 0 is none.
    fn strongest(&self, sign: f64) -> (usize, f64) {
        self.weights.iter().zip(1..).fold((0, 0.0), |found, (weight, reason)| {
            if weight * sign > found.1 { (reason, weight * sign) } else { found }
        })
    }
}

impl Actor {
    fn new(id: usize) -> Self {
        Self { x: (id % 16) as f64, y: (id % 13) as f64, fear: (id % 7) as f64 / 2.0, hunger: (id % 11) as f64 }
    }

    fn decide(&mut self, sites: &[Site]) -> (Option<usize>, usize) {
        let mut best = Scored { site: None, weights: [0.0; 4], score: f64::NEG_INFINITY };
        let mut second = best;
        let mut weigh = |option: Scored| {
            if option.score > best.score {
                (best, second) = (option, best);
            } else if option.score > second.score {
                second = option;
            }
        };
        for (index, site) in sites.iter().enumerate() {
            let weights = [
                -((site.x - self.x).abs() + (site.y - self.y).abs()),
                -site.danger * self.fear,
                site.food * self.hunger,
                0.0,
            ];
            weigh(Scored { site: Some(index), weights, score: weights[0] + weights[1] + weights[2] });
        }
        weigh(Scored { site: None, weights: [0.0, 0.0, 0.0, 4.0], score: 4.0 });

        let mut change = 1.5;
        if let Some(site) = best.site.map(|index| &sites[index]) {
            (self.x, self.y, change) = ((self.x + site.x) / 2.0, (self.y + site.y) / 2.0, 2.5 - site.food / 2.0);
        }
        self.hunger = (self.hunger + change).clamp(0.0, 10.0);
        let (in_favour, against) = (best.strongest(1.0), second.strongest(-1.0));
        (best.site, if against.1 > in_favour.1 { against.0 } else { in_favour.0 })
    }
}

fn native(count: usize) -> Result<f64> {
    let sites = [
        [2, 3, 1, 4],
        [9, 1, 2, 7],
        [14, 8, 3, 6],
        [5, 12, 9, 9],
        [11, 14, 6, 3],
        [1, 9, 7, 8],
        [7, 7, 0, 1],
        [15, 15, 8, 10],
    ];
    let sites = sites.map(|site| site.map(f64::from)).map(|[x, y, danger, food]| Site { x, y, danger, food });
    let (mut actors, mut checksum): (Vec<Actor>, _) = ((0..ACTORS).map(Actor::new).collect(), Checksum::default());
    for _ in 0..count / ACTORS {
        for (id, actor) in actors.iter_mut().enumerate() {
            let (site, reason) = actor.decide(&sites);
            checksum.add((id + site.map_or(0, |site| site + 1) * 1000 + reason * 10_000) as i64);
        }
    }
    Ok(checksum.value())
}

pub fn run() -> Result<()> {
    let mut world = crate::rules("work/decision", Options::default())?.pack.world(0)?;
    for id in 0..ACTORS {
        let Actor { x, y, fear, hunger } = Actor::new(id);
        world.spawn(&NewActor {
            name: format!("a{id}"),
            stats: serde_json::from_value(json!({"x": x, "y": y, "fear": fear, "hunger": hunger}))?,
            ..NewActor::default()
        })?;
    }
    let start = world.save()?;
    let ours = |count: usize| {
        let mut checksum = Checksum::default();
        world.load(&start)?;
        for _ in 0..count / ACTORS {
            let reply = world.run(Batch::default().send(0, &[]))?;
            for &[_, who, _, reason, to] in reply.results().next().context("no reply")??.0.as_chunks().0 {
                // `none` is NaN, which converts to 0.
                checksum.add(who as i64 + (to + 1.0) as i64 * 1000 + (reason + 1.0) as i64 * 10_000);
            }
        }
        Ok(checksum.value())
    };
    race(
        "(c) A decision, for each of 1,000 actors",
        [
            Contender { name: "Tagalong", count: DECISIONS, play: Box::new(ours) },
            Contender { name: "Rust, by hand", count: DECISIONS, play: Box::new(native) },
            Contender {
                name: "LuaJIT",
                count: DECISIONS / 4,
                play: peers::lua("work/decision/ordinary.lua", |_| Ok(()))?,
            },
            Contender {
                name: "LuaJIT, tuned",
                count: DECISIONS,
                play: peers::lua("work/decision/tuned.lua", |_| Ok(()))?,
            },
            Contender {
                name: "Rhai",
                count: DECISIONS / 100,
                play: peers::rhai("work/decision/rules.rhai", rhai::Scope::new())?,
            },
        ],
    )
}
