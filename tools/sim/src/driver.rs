//! Plays one run of a playstyle, a packed call to each step.

use anyhow::{Context, Result};
use tagalong_abi::packed;
use tagalong_compiler::instrument::SAMPLE_QUERY;
use tagalong_compiler::playstyle::{CALL_PREFIX, Playstyle};
use tagalong_runtime::packed::{Batch, Numbers};
use tagalong_runtime::script::Call;
use tagalong_runtime::{Error, Manifest, Type, World};
use tagalong_session::Rules;

/// Stats are sampled after the opening, and at this many even points after it.
pub const SAMPLES: u64 = 20;

/// What a run reports as it goes.
pub trait Watcher {
    /// `code` is the number that the packed call starts with.
    fn call(&mut self, _step: u64, _code: f64, _error: Option<Error>) {}

    fn outcome(&mut self, id: usize, fields: &[f64]);

    fn sample(&mut self, _point: usize, _numbers: &[f64]) {}
}

pub struct Driver<'a> {
    pub rules: &'a Rules,
    /// With the hidden events and outcomes.
    pub manifest: &'a Manifest,
    /// Each outcome's fields as a record, and its width if that is fixed.
    pub shapes: Vec<(Type, Option<usize>)>,
    style: &'a Playstyle,
    draw: usize,
    is_call: Vec<bool>,
}

/// The steps after which stats are sampled.
pub fn sample_steps(steps: u64) -> Vec<u64> {
    let mut points: Vec<u64> =
        (0..=SAMPLES).map(|point| (u128::from(steps) * u128::from(point) / u128::from(SAMPLES)) as u64).collect();
    points.dedup();
    points
}

impl<'a> Driver<'a> {
    pub fn new(rules: &'a Rules, style: &'a Playstyle) -> Result<Self> {
        let manifest = rules.pack.manifest();
        let shape = |outcome: &tagalong_runtime::manifest::Signature| {
            manifest.resolve_fields(&outcome.fields).map(Type::Record).map(|ty| (ty.clone(), ty.width()))
        };
        Ok(Self {
            rules,
            manifest,
            shapes: manifest
                .outcomes
                .iter()
                .map(shape)
                .collect::<Option<_>>()
                .context("an outcome's type is too large to simulate")?,
            style,
            draw: manifest.event_id(&style.event).context("the playstyle was not compiled")?,
            is_call: manifest.outcomes.iter().map(|outcome| outcome.name.starts_with(CALL_PREFIX)).collect(),
        })
    }

    #[inline]
    fn each_outcome<'n>(&self, mut numbers: Numbers<'n>, mut visit: impl FnMut(usize, &'n [f64])) -> Result<()> {
        while let Some(&id) = numbers.0.split_off_first() {
            let (ty, width) = &self.shapes[id as usize];
            visit(id as usize, if let Some(width) = width { numbers.take(*width) } else { numbers.value(ty) }?);
        }
        Ok(())
    }

    fn each_drawn(
        &self,
        result: Option<Result<Numbers, Error>>,
        step: u64,
        mut visit: impl FnMut(&[f64]),
    ) -> Result<()> {
        let drawn = result
            .context("no reply")?
            .with_context(|| format!("the playstyle `{}` failed at step {step}", self.style.name))?;
        self.each_outcome(drawn, |id, call| {
            if self.is_call[id] {
                visit(call)
            }
        })
    }

    /// One request makes the last step's calls, samples, and draws the next step's.
    pub fn play(&self, world: &mut World, seed: u64, steps: u64, watcher: &mut impl Watcher) -> Result<()> {
        let sampler = self.manifest.query_id(SAMPLE_QUERY);
        let mut points = sample_steps(steps).into_iter().enumerate().filter(|_| sampler.is_some()).peekable();
        let (mut request, mut codes) = (Batch::default(), Vec::new());
        world.restart(seed)?;
        for step in 0..=steps + 1 {
            let point = points
                .next_if(|&(_, after)| after + 1 == step)
                .zip(sampler)
                .inspect(|&(_, query)| _ = request.query(query, &[]));
            if step <= steps {
                request.preview(self.draw, &[step as f64]);
            }
            let reply = world.run(&request)?;
            let mut results = reply.results();
            for (code, result) in codes.drain(..).zip(&mut results) {
                watcher.call(step - 1, code, result.as_ref().err().cloned());
                result
                    .map_or(Ok(()), |outcomes| self.each_outcome(outcomes, |id, fields| watcher.outcome(id, fields)))?;
            }
            if let Some(((point, _), _)) = point {
                watcher.sample(point, &results.next().context("no reply")??.0[1..]);
            }
            request.clear();
            if step <= steps {
                let keep = |call: &[f64]| {
                    codes.push(call[0]);
                    request.numbers(call);
                };
                self.each_drawn(results.next(), step, keep).with_context(|| format!("in the run with seed {seed}"))?;
            }
        }
        Ok(())
    }

    /// Plays from where the world stands, handing on each call by name once it is made, for as long as `visit` gives true.
    pub fn each_call(
        &self,
        world: &mut World,
        steps: u64,
        mut visit: impl FnMut(&mut World, Call) -> Result<bool>,
    ) -> Result<()> {
        for step in 0..=steps {
            let mut drawn: Vec<Vec<f64>> = Vec::new();
            self.each_drawn(
                world.run(Batch::default().preview(self.draw, &[step as f64]))?.results().next(),
                step,
                |call| drawn.push(call.into()),
            )?;
            for numbers in drawn {
                // A call on an actor who is gone fails, and changes nothing.
                let Ok(Some(call)) = world.unpack_call(&mut Numbers(&numbers)) else { continue };
                world.run(&numbers)?;
                if !visit(world, call)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Events keep their ids, and the other calls follow them.
    pub fn cause(&self, code: f64) -> usize {
        self.manifest.events.len() * usize::from(code < 0.0)
            + if code < 0.0 { usize::from(code as i32 != packed::ADVANCE) } else { code as usize }
    }

    pub fn cause_name(&self, cause: usize) -> &str {
        self.manifest
            .events
            .get(cause)
            .map_or(if cause == self.manifest.events.len() { "time passing" } else { "set by the game" }, |event| {
                &event.name
            })
    }
}
