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
/// The option after the sites, and its score.
const REST: usize = 8;
const TIRED: f64 = 4.0;

struct Site {
    x: f64,
    y: f64,
    danger: f64,
    food: f64,
}

struct Actor {
    x: f64,
    y: f64,
    home_x: f64,
    home_y: f64,
    fear: f64,
    hunger: f64,
}

/// As the checksum numbers them.
#[derive(Clone, Copy)]
enum Reason {
    None,
    Far,
    Unsafe,
    Fed,
    Tired,
}

impl Actor {
    fn new(id: usize) -> Self {
        let (x, y) = ((id % 16) as f64, (id % 13) as f64);
        Self { x, y, home_x: x, home_y: y, fear: (id % 7) as f64 / 2.0, hunger: (id % 11) as f64 }
    }

    fn distance(&self, site: &Site) -> f64 {
        (site.x - self.x).abs() + (site.y - self.y).abs()
    }

    /// Gives the position of a site, or `REST`. Reasons are worked out only for the best two.
    fn decide(&mut self, sites: &[Site; REST]) -> (usize, Reason) {
        let mut scores = [TIRED; REST + 1];
        for (score, site) in scores.iter_mut().zip(sites) {
            *score = site.food * self.hunger - site.danger * self.fear - self.distance(site);
        }
        let (mut best, mut second) = ((REST, f64::NEG_INFINITY), (REST, f64::NEG_INFINITY));
        for option in scores.into_iter().enumerate() {
            if option.1 > best.1 {
                (best, second) = (option, best);
            } else if option.1 > second.1 {
                second = option;
            }
        }

        let (far, danger) =
            sites.get(second.0).map_or((0.0, 0.0), |site| (self.distance(site), site.danger * self.fear));
        let (mut favour, mut reason, mut change) = (TIRED, Reason::Tired, 1.5);
        if let Some(site) = sites.get(best.0) {
            (favour, change) = (site.food * self.hunger, 2.5 - site.food / 2.0);
            reason = if favour > 0.0 { Reason::Fed } else { Reason::None };
            (self.x, self.y) = ((self.home_x + site.x) / 2.0, (self.home_y + site.y) / 2.0);
        }
        if far > favour || danger > favour {
            reason = if danger > far { Reason::Unsafe } else { Reason::Far };
        }
        self.hunger = (self.hunger + change).clamp(0.0, 10.0);
        (best.0, reason)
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
            let place = if site == REST { 0 } else { site + 1 };
            checksum.add((id + place * 1000 + reason as usize * 10_000) as i64);
        }
    }
    Ok(checksum.value())
}

pub fn run() -> Result<()> {
    let mut world = crate::rules("work/decision", Options::default())?.pack.world(0)?;
    for id in 0..ACTORS {
        let Actor { x, y, home_x, home_y, fear, hunger } = Actor::new(id);
        let stats = json!({"x": x, "y": y, "home-x": home_x, "home-y": home_y, "fear": fear, "hunger": hunger});
        world.spawn(&NewActor {
            name: format!("a{id}"),
            stats: serde_json::from_value(stats)?,
            ..NewActor::default()
        })?;
    }
    let start = world.save()?;
    let mut ours = |count: usize| -> Result<f64> {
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
            Contender { name: "Tagalong", count: DECISIONS, play: Box::new(&mut ours) },
            Contender { name: "Rust, by hand", count: DECISIONS, play: Box::new(native) },
            Contender { name: "LuaJIT", count: DECISIONS, play: peers::lua("work/decision/ordinary.lua", "")? },
            Contender { name: "LuaJIT, tuned", count: DECISIONS, play: peers::lua("work/decision/tuned.lua", "")? },
            Contender {
                name: "Rhai",
                count: DECISIONS / 20,
                play: peers::rhai("work/decision/rules.rhai", rhai::Scope::new())?,
            },
        ],
    )?;
    peers::luau("work/decision/ordinary.lua", "", DECISIONS, &mut ours)
}
