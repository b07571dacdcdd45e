//! Plays a pack's scenarios on its compiled component.

use serde_json::{Map, Value};
use tagalong_compiler::scenario::{Action, Operand, Probe, Scenario, Step};
use tagalong_compiler::{Sources, Span};
use tagalong_runtime::{Error, NewActor, Outcome, World};

use crate::words;

pub struct Failure {
    pub span: Span,
    pub expected: String,
    /// What happened instead, a line each.
    pub found: Vec<String>,
}

type Played<T = ()> = Result<T, Failure>;

pub fn play(scenario: &Scenario, world: &mut World, sources: &Sources) -> Played {
    scenario.seeds.clone().try_for_each(|seed| {
        play_seed(scenario, seed, world, sources).map_err(|mut failure| {
            failure
                .expected
                .extend((scenario.seeds.end - scenario.seeds.start > 1).then(|| format!(", with seed {seed}")));
            failure
        })
    })
}

fn play_seed(scenario: &Scenario, seed: u64, world: &mut World, sources: &Sources) -> Played {
    let expects_failures = mentions_failed(&scenario.steps);
    let mut player =
        Player { world, sources, variables: Map::new(), outcomes: Vec::new(), span: scenario.span, expects_failures };
    player.restart(seed)?;
    let Some((variable, items)) = &scenario.each else { return player.steps(&scenario.steps) };
    let items = player.items(items)?;
    if items.is_empty() {
        return Err(player.failure("something to play this scenario for", vec!["`in=` is empty".into()]));
    }
    items.into_iter().try_for_each(|item| {
        player.restart(seed)?;
        player.turn(variable, item, &scenario.steps)
    })
}

fn mentions_failed(steps: &[Step]) -> bool {
    steps.iter().any(|step| match &step.action {
        Action::Expect { outcome, is_wanted, .. } => *is_wanted && outcome == "failed",
        Action::Each { steps, .. } => mentions_failed(steps),
        _ => false,
    })
}

struct Player<'a> {
    world: &'a mut World,
    sources: &'a Sources,
    variables: Map<String, Value>,
    /// Those of the last call.
    outcomes: Vec<Outcome>,
    span: Span,
    expects_failures: bool,
}

impl Player<'_> {
    fn failure(&self, expected: impl Into<String>, found: Vec<String>) -> Failure {
        Failure { span: self.span, expected: expected.into(), found }
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut World) -> Result<T, Error>) -> Played<T> {
        call(self.world).map_err(|error| self.failure("this to work", vec![error.message]))
    }

    fn restart(&mut self, seed: u64) -> Played {
        self.outcomes.clear();
        self.call(|world| world.restart(seed))
    }

    fn arguments(&self, probe: &Probe) -> Map<String, Value> {
        probe.variables.iter().filter_map(|name| Some((name.clone(), self.variables.get(name)?.clone()))).collect()
    }

    fn items(&mut self, probe: &Probe) -> Played<Vec<Value>> {
        let arguments = self.arguments(probe);
        self.call(|world| world.query(&probe.name, arguments))
    }

    fn value(&mut self, operand: &Operand) -> Played<Value> {
        match operand {
            Operand::Variable(name) => Ok(self.variables.get(name).cloned().unwrap_or_default()),
            Operand::Query(probe) => {
                let arguments = self.arguments(probe);
                self.call(|world| world.query(&probe.name, arguments))
            }
        }
    }

    fn values(&mut self, operands: &[(String, Operand)]) -> Played<Map<String, Value>> {
        operands.iter().map(|(name, operand)| Ok((name.clone(), self.value(operand)?))).collect()
    }

    fn turn(&mut self, variable: &str, item: Value, steps: &[Step]) -> Played {
        self.variables.insert(variable.into(), item.clone());
        self.steps(steps).map_err(|failure| Failure {
            expected: format!("{}, on the turn for {}", failure.expected, words::value(&item)),
            ..failure
        })
    }

    fn steps(&mut self, steps: &[Step]) -> Played {
        steps.iter().try_for_each(|step| {
            self.span = step.span;
            self.step(&step.action)
        })
    }

    fn step(&mut self, action: &Action) -> Played {
        match action {
            Action::Send { event, arguments, is_preview } => {
                let arguments = self.values(arguments)?;
                self.act(
                    |world| if *is_preview { world.preview(event, arguments) } else { world.send(event, arguments) },
                )
            }
            Action::SendRow { row, is_preview } => {
                let row = self.value(row)?;
                let event = row.as_str().unwrap_or_default();
                self.act(|world| if *is_preview { world.preview(event, ()) } else { world.send(event, ()) })
            }
            Action::Advance(ticks) => {
                let ticks = self.value(ticks)?;
                let ticks =
                    ticks.as_u64().ok_or_else(|| self.failure("0 or more ticks", vec![words::value(&ticks)]))?;
                self.act(|world| world.advance(ticks))
            }
            Action::Change(probe) => {
                let arguments = self.arguments(probe);
                self.act(|world| world.send(&probe.name, arguments))
            }
            Action::Let(variable, value) => {
                self.value(value).map(|value| drop(self.variables.insert(variable.clone(), value)))
            }
            Action::Spawn { variable, name, like, stats, tags } => {
                let like = like
                    .as_ref()
                    .map(|like| self.value(like))
                    .transpose()?
                    .and_then(|like| like.as_str().map(String::from));
                // In a loop, the same line spawns many.
                let taken = self.call(|world| world.actors(None))?;
                let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
                let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
                self.variables.insert(variable.clone(), name.clone().into());
                let actor = NewActor { name, like, stats: self.values(stats)?, tags: tags.clone() };
                self.act(|world| world.spawn(&actor))
            }
            Action::Expect { outcome, fields, is_wanted } => self.expect(outcome, fields, *is_wanted),
            Action::Check { condition, .. } if self.value(condition)? == true => Ok(()),
            Action::Check { shown, .. } => {
                let sides = shown.iter().map(|(span, side)| {
                    Ok(format!("{} is {}", self.sources.text(*span), words::value(&self.value(side)?)))
                });
                let sides: Vec<String> = sides.collect::<Played<_>>()?;
                Err(self.failure("this to be true", if sides.is_empty() { vec!["it is false".into()] } else { sides }))
            }
            Action::Each { variable, items, steps } => {
                self.items(items)?.into_iter().try_for_each(|item| self.turn(variable, item, steps))
            }
        }
    }

    fn act(&mut self, call: impl FnOnce(&mut World) -> Result<Vec<Outcome>, Error>) -> Played {
        self.outcomes = self.call(call)?;
        match self.outcomes.iter().find(|outcome| outcome.name == "failed" && !self.expects_failures) {
            Some(failed) => Err(self.failure("no rule to fail", vec![words::outcome(failed)])),
            None => Ok(()),
        }
    }

    fn expect(&mut self, name: &str, fields: &[(String, Operand)], is_wanted: bool) -> Played {
        let wanted = Outcome { name: name.into(), args: self.values(fields)? };
        let matches = |outcome: &&Outcome| {
            outcome.name == name && wanted.args.iter().all(|(field, value)| outcome.args.get(field) == Some(value))
        };
        let spelt_out: String =
            wanted.args.iter().map(|(field, value)| format!(" {field}={}", words::value(value))).collect();
        match (self.outcomes.iter().find(matches), is_wanted) {
            (Some(_), true) | (None, false) => Ok(()),
            (Some(found), false) => Err(self.failure(format!("no {name}{spelt_out}"), vec![words::outcome(found)])),
            (None, true) => {
                // In a long list, those of the same name say the most.
                let alike: Vec<&Outcome> = self.outcomes.iter().filter(|outcome| outcome.name == name).collect();
                let shown =
                    if self.outcomes.len() > 20 && !alike.is_empty() { alike } else { self.outcomes.iter().collect() };
                let mut found: Vec<String> = shown.iter().take(20).map(|outcome| words::outcome(outcome)).collect();
                match self.outcomes.len() - found.len() {
                    0 if found.is_empty() => found.push("no outcomes".into()),
                    0 => {}
                    more => found.push(format!("and {}", words::counted(more, "other outcome"))),
                }
                Err(self.failure(format!("{name}{spelt_out}"), found))
            }
        }
    }
}
