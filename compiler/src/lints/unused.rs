//! Warns of what is declared but never emitted, run, read or granted.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Named, OutcomeId, TaskId, TaskKind};
use crate::typed::{EffectId, FormulaBody, Origin, Pack, Part, StmtKind, Unit};

/// What the rules do. Scenarios and playstyles do not count.
#[derive(Default)]
struct Uses {
    emitted: HashSet<OutcomeId>,
    run: HashSet<TaskId>,
    applied: HashSet<EffectId>,
    said: HashSet<usize>,
    /// `None` stands for a tag that is only known in play.
    granted: HashSet<Option<usize>>,
}

impl Uses {
    fn of(pack: &Pack) -> Self {
        let mut uses = Self::default();
        uses.granted.extend(pack.actors.iter().flat_map(|actor| &actor.tags).map(|&tag| Some(tag)));
        let granted = pack.effects.iter().flat_map(|effect| &effect.grants);
        uses.granted.extend(granted.map(|ability| Some(ability.index()? + pack.types.first_ability())));
        for unit in pack.units().filter(|unit| unit.is_shipped()) {
            pack.walk(unit, &mut |part| {
                let Part::Stmt(stmt) = part else { return };
                match stmt.kind {
                    StmtKind::Emit(outcome, _) => uses.emitted.insert(outcome),
                    StmtKind::Run(task, _) | StmtKind::Schedule { task, .. } if unit != Unit::Task(task) => {
                        uses.run.insert(task)
                    }
                    StmtKind::Tag { ref tag, is_given: true, .. } => uses.granted.insert(tag.index()),
                    StmtKind::Say(barks, _) => uses.said.insert(barks),
                    StmtKind::Apply(ref stack) => uses.applied.insert(stack.effect),
                    _ => false,
                };
            });
        }
        uses
    }
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    let uses = Uses::of(pack);
    let mut warn = |verb: &str, named: &Named| {
        diagnostics
            .add(Code::Unused, named.span, format!("nothing {verb} `{}`", named.name))
            .help("use it, remove it, or add `allow=unused`");
    };
    for (index, outcome) in pack.outcomes.iter().enumerate() {
        if outcome.is_declared && !uses.emitted.contains(&OutcomeId(index)) {
            warn("emits", &outcome.named);
        }
    }
    for (index, task) in pack.tasks.iter().enumerate() {
        if task.kind == TaskKind::Routine && !task.is_implied && !uses.run.contains(&TaskId(index)) {
            warn("runs", &task.named);
        }
    }
    for (index, effect) in pack.effects.iter().enumerate() {
        if !uses.applied.contains(&EffectId(index)) {
            warn("applies", &effect.named);
        }
    }
    for (index, barks) in pack.barks.iter().enumerate() {
        if !uses.said.contains(&index) {
            warn("says", &barks.named);
        }
    }
    for constant in pack.constants.iter().filter(|constant| !constant.is_read && constant.origin == Origin::Pack) {
        warn("reads", &constant.named);
    }
    for formula in pack.formulas.iter().filter(|formula| !formula.is_read && formula.origin == Origin::Pack) {
        // The host can ask for a `def` or a `value`.
        if formula.is_private || !matches!(formula.body, FormulaBody::Def(_) | FormulaBody::Value(_)) {
            warn("reads", &formula.named);
        }
    }

    for ability in &pack.abilities {
        let Named { name, span, .. } = &pack.types.tags()[ability.tag];
        if !uses.granted.contains(&Some(ability.tag)) && !uses.granted.contains(&None) {
            diagnostics
                .add(Code::NeverGranted, *span, format!("no actor has `{name}`, and no rule grants it"))
                .help("if the game gives it, add `allow=never-granted` to the ability");
        }
        if !ability.has_modifiers {
            diagnostics
                .add(Code::NoEffect, *span, "this ability modifies nothing")
                .help("give it a modifier, as in `{ some-value add=1 }`, or declare it as a plain `tag`");
        }
    }
}
