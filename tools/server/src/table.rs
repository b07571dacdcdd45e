//! The world that everyone shares, with its timeline and the files that it comes from.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tagalong_compiler::Options;
use tagalong_compiler::instrument::Instrument;
use tagalong_compiler::outline::Kind;
use tagalong_compiler::schema::Keyword;
use tagalong_files::PackFiles;
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Error, Outcome, Result, World};
use tagalong_session::{Moment, Opened, Rules, Session};

use crate::players::Seats;

const MOST_STEPS: usize = 5000;
const MOST_KEPT_BYTES: usize = 64 << 20;
const MOST_OUTCOMES_KEPT: usize = 200;
const MOST_DIAGNOSTICS: usize = 20;

pub(crate) struct Step {
    pub call: Call,
    /// The last ones, if there were very many.
    pub outcomes: Vec<Outcome>,
    /// The language that its outcomes are in, or empty.
    pub language: String,
    pub tick: u64,
    /// The number by which `why` knows its last call.
    pub number: u64,
    /// The table's `changes` when this was last altered.
    pub changed: u64,
    before: Moment,
}

pub struct Table {
    pub session: Session,
    pub(crate) seats: Seats,
    pub(crate) path: PathBuf,
    pub(crate) files: PackFiles,
    pub(crate) diagnostics: Vec<String>,
    /// Why the files' rules are not the ones running.
    pub(crate) problem: Option<String>,
    pub(crate) scenario_names: Vec<String>,
    pub(crate) reloads: u64,
    pub(crate) timeline: VecDeque<Step>,
    /// Steps that have dropped off the timeline's start.
    pub(crate) forgotten: usize,
    /// The game's seed, unless it began from a save.
    pub(crate) seed: Option<u64>,
    pub(crate) tick: u64,
    pub(crate) is_paused: bool,
    pub(crate) changes: u64,
    pub(crate) orders: u64,
    kept_bytes: usize,
}

impl Table {
    /// How to compile a pack for the workbench.
    pub fn options() -> Options<'static> {
        Options { instrument: Instrument::Trace, ..Options::default() }
    }

    /// `load` may replace the new game with a save, and gives whether it has.
    pub fn new(
        path: &Path,
        mut opened: Opened,
        seed: u64,
        load: impl FnOnce(&mut World) -> anyhow::Result<bool>,
    ) -> anyhow::Result<Self> {
        let mut session = Session::new(opened.rules.take().context("the pack has errors")?, seed)?;
        let is_loaded = load(&mut session.world)?;
        let tick = tagalong_session::save::read(&session.world.save()?)?.header["tick"].as_u64().unwrap_or_default();
        let mut table = Self {
            session,
            seats: Seats::default(),
            path: path.into(),
            files: PackFiles::empty(path),
            diagnostics: Vec::new(),
            problem: None,
            scenario_names: Vec::new(),
            reloads: 0,
            timeline: VecDeque::new(),
            forgotten: 0,
            seed: (!is_loaded).then_some(seed),
            tick,
            is_paused: false,
            changes: 0,
            orders: 0,
            kept_bytes: 0,
        };
        table.take_sources(opened);
        Ok(table)
    }

    fn take_sources(&mut self, Opened { files, compilation, rules }: Opened) -> Option<Rules> {
        let mut diagnostics: Vec<_> = compilation.diagnostics.iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.code.is_warning());
        self.diagnostics = diagnostics
            .iter()
            .take(MOST_DIAGNOSTICS)
            .map(|diagnostic| files.draw(&compilation.sources, diagnostic, false))
            .collect();
        self.scenario_names = compilation
            .outline
            .symbols
            .into_iter()
            .filter(|symbol| symbol.kind == Kind::Declared(Keyword::Scenario))
            .map(|symbol| symbol.name)
            .collect();
        self.files = files;
        rules
    }

    pub(crate) fn reload(&mut self, opened: Opened) {
        self.problem = match self.take_sources(opened) {
            Some(rules) => self.session.reload(rules).err().map(|error| error.message),
            None => Some("the rules have errors".into()),
        };
        self.reloads += 1;
        self.changes += 1;
    }

    pub(crate) fn steps(&self) -> usize {
        self.forgotten + self.timeline.len()
    }

    /// Makes a call, and puts it on the timeline if it can change the world.
    pub(crate) fn play(&mut self, call: Call) -> Answer {
        let before = match call {
            Call::Get(_) | Call::Query(..) | Call::Preview(..) | Call::Actors(_) | Call::Digest | Call::Save => {
                return self.session.play(&call);
            }
            Call::Language(_) => {
                self.changes += 1;
                return self.session.play(&call);
            }
            Call::Run(_) | Call::Load(_) | Call::LoadDroppingMissing(_) | Call::Start(_) => {
                return Answer::Error(Error::new("bad-script-line", "the timeline cannot hold this call"));
            }
            _ => self.session.moment(),
        };
        let (before, answer) = match before.map(|before| (before, self.session.play(&call))) {
            Ok(played) => played,
            Err(error) => return Answer::Error(error),
        };
        if let Answer::Outcomes(outcomes) = &answer {
            self.changes += 1;
            self.tick += if let Call::Advance(ticks) = call { ticks } else { 0 };
            let outcomes = outcomes[outcomes.len().saturating_sub(MOST_OUTCOMES_KEPT)..].to_vec();
            self.note(Step {
                number: self.session.calls(),
                call,
                outcomes,
                language: self.session.world.language().into(),
                tick: self.tick,
                changed: self.changes,
                before,
            });
        }
        answer
    }

    fn note(&mut self, step: Step) {
        match (self.timeline.back_mut(), &step.call) {
            // The clock's ticks are one step, until something happens.
            (
                Some(Step { call: Call::Advance(ticks), outcomes, language, tick, changed, number, .. }),
                Call::Advance(1),
            ) if outcomes.is_empty() => {
                (*number, *language) = (step.number, step.language);
                (*ticks, *outcomes, *tick, *changed) = (*ticks + 1, step.outcomes, step.tick, step.changed);
            }
            _ => {
                self.kept_bytes += step.before.bytes();
                self.timeline.push_back(step);
            }
        }
        while self.timeline.len() > MOST_STEPS || (self.kept_bytes > MOST_KEPT_BYTES && self.timeline.len() > 1) {
            self.kept_bytes -= self.timeline.pop_front().map_or(0, |oldest| oldest.before.bytes());
            self.forgotten += 1;
        }
    }

    /// Undoes steps until `steps` are left.
    pub(crate) fn step_back(&mut self, steps: usize) -> Result<()> {
        let index = steps.checked_sub(self.forgotten).filter(|&index| index < self.timeline.len());
        let index = index.ok_or_else(|| Error::new("bad-argument", "there is no such step to go back to"))?;
        self.session.rewind(&self.timeline[index].before)?;
        for undone in self.timeline.drain(index..) {
            self.kept_bytes -= undone.before.bytes();
            self.tick -= if let Call::Advance(ticks) = undone.call { ticks } else { 0 };
        }
        self.seats.unseat_after(steps);
        self.changes += 1;
        Ok(())
    }

    pub(crate) fn restart(&mut self, seed: u64) -> Result<()> {
        let mut session = Session::new(self.session.rules.clone(), seed)?;
        session.world.follow_language(&self.session.world);
        self.session = session;
        (self.timeline, self.seats) = Default::default();
        (self.forgotten, self.kept_bytes, self.tick, self.seed) = (0, 0, 0, Some(seed));
        self.changes += 1;
        Ok(())
    }
}
