//! Timing contenders against each other.

use std::time::Instant;

use anyhow::{Result, ensure};

const ROUNDS: usize = 9;

/// Plays so many events from a new game, and gives a checksum of their outcomes.
pub type Play<'a> = Box<dyn FnMut(usize) -> Result<f64> + 'a>;

pub struct Contender<'a> {
    pub name: &'static str,
    /// Slow contenders play only the first events.
    pub count: usize,
    pub play: Play<'a>,
}

/// Depends on each outcome's fields, and on their order.
#[derive(Default)]
pub struct Checksum {
    sum: i64,
    seen: i64,
}

impl Checksum {
    #[inline]
    pub fn add(&mut self, code: i64) {
        self.sum += code * ((self.seen & 15) + 1);
        self.seen += 1;
    }

    pub fn value(&self) -> f64 {
        self.sum as f64
    }
}

/// Each one's best time in seconds. They take turns, so that a busy moment falls on all alike.
pub fn best_times<const N: usize>(rounds: usize, mut work: [&mut dyn FnMut() -> Result<()>; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (work, best) in work.iter_mut().zip(&mut best) {
            let start = Instant::now();
            work()?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

/// The first is Tagalong, whose outcomes each of the others must give before any is timed.
pub fn race<const N: usize>(title: &str, mut contenders: [Contender; N]) -> Result<()> {
    for index in 1..N {
        let Contender { name, count, .. } = contenders[index];
        let (ours, theirs) = ((contenders[0].play)(count)?, (contenders[index].play)(count)?);
        ensure!(ours == theirs, "{title}: {name} gives {theirs}, but Tagalong {ours}");
    }
    let mut timed = contenders.each_mut().map(|contender| || (contender.play)(contender.count).map(drop));
    let times = best_times(ROUNDS, timed.each_mut().map(|work| work as &mut dyn FnMut() -> Result<()>))?;
    println!("\n{title}");
    let ours = times[0] / contenders[0].count as f64;
    contenders.iter().zip(times).for_each(|(contender, time)| row(contender.name, time / contender.count as f64, ours));
    Ok(())
}

pub fn row(name: &str, seconds: f64, ours: f64) {
    println!("  {name:<34}{:>12.1} ns {:>10.2} x Tagalong's time", seconds * 1e9, seconds / ours);
}

pub fn ratio(what: &str, [small, large]: [f64; 2]) {
    println!("  {what:<58}{:>8.2} x  ({:.3} ms, then {:.3} ms)", large / small, small * 1e3, large * 1e3);
}
