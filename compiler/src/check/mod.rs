//! Resolves names, checks types, and lowers each declaration to the IR.

mod actors;
mod aggregates;
mod calls;
mod checkpoints;
mod coerce;
mod decisions;
mod defs;
mod events;
mod expressions;
mod frame;
mod gather;
mod grid;
mod names;
mod operators;
mod patches;
mod playstyles;
mod reactions;
mod scenarios;
mod sets;
mod shape;
mod state;
mod statements;
mod tables;
mod thresholds;
mod types;
mod unlocks;
mod values;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::diagnostic::{Code, Diagnostics};
use crate::instrument::{COVERAGE_QUERY, Instrument, Point};
use crate::ir::{Builtin, EnumId, Expr, Named, Program, Query, SlotId, Stmt, StmtKind, Type};
use crate::load::Loaded;
use crate::outline::{Outline, ReactionTable};
use crate::playstyle::Playstyle;
use crate::scenario::Scenario;
use crate::source::{Sources, Span};
use crate::syntax::tree::Node;
use crate::{Files, Options};
use frame::Frame;
use gather::{Declaration, Declarations};
use names::{Callable, Global, Message, Namespace};
use shape::Shape;

pub use aggregates::AGGREGATES;
pub use calls::FUNCTIONS;
pub use gather::KEYWORDS;
pub use scenarios::STEPS;
pub use statements::STATEMENTS;

/// A condition that the designer expects to be true at times and false at others.
pub struct Condition {
    pub what: &'static str,
    pub expr: Expr,
    /// The conditions that are tried before it, by position, and how each must have come out.
    pub earlier: Vec<(usize, bool)>,
}

#[derive(Default)]
pub struct Checked {
    pub program: Program,
    pub scenarios: Vec<Scenario>,
    pub playstyles: Vec<Playstyle>,
    pub reaction_tables: Vec<ReactionTable>,
    pub outline: Outline,
    pub conditions: Vec<Condition>,
    /// Each constant amount by which a reaction changes a stat.
    pub changes: Vec<(SlotId, f64, Span)>,
    pub idle_abilities: Vec<Span>,
    pub points: Vec<Point>,
    /// The functions after these belong to scenarios.
    pub shipped_functions: usize,
}

struct Checker<'a> {
    files: &'a dyn Files,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    /// Names that an unreadable declaration may have declared.
    doubtful: HashSet<String>,
    program: Program,
    outline: Outline,
    conditions: Vec<Condition>,
    changes: Vec<(SlotId, f64, Span)>,
    idle_abilities: Vec<Span>,
    reaction_tables: Vec<ReactionTable>,
    /// `None` unless the build is instrumented.
    points: Option<IndexMap<Span, &'static str>>,

    types: Namespace<Type>,
    /// Every enum that has a member of this name.
    members: HashMap<String, Vec<(EnumId, usize)>>,
    stats: Namespace<SlotId>,
    globals: Namespace<Global>,
    messages: Namespace<Message>,
    callables: Vec<Callable>,
    constants: Vec<state::NamedConstant<'a>>,
    constant_chain: Vec<usize>,
    hidden_slots: HashMap<(String, bool), SlotId>,
    /// By where a declaration is named.
    oldest_names: HashMap<Span, String>,
    unlocks: unlocks::Unlocks,
    frame: Frame,
}

pub fn check(
    loaded: Loaded,
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
    options: &Options,
) -> Checked {
    let nodes = gather::unwrap_edits(loaded.nodes, diagnostics);
    let mut checker = Checker {
        files,
        sources,
        diagnostics,
        doubtful: loaded.doubtful,
        program: Program::default(),
        outline: Outline::default(),
        conditions: Vec::new(),
        changes: Vec::new(),
        idle_abilities: Vec::new(),
        reaction_tables: Vec::new(),
        points: (options.instrument != Instrument::Off).then(IndexMap::new),
        types: Namespace::default(),
        members: HashMap::new(),
        stats: Namespace::default(),
        globals: Namespace::default(),
        messages: Namespace::default(),
        callables: Vec::new(),
        constants: Vec::new(),
        constant_chain: Vec::new(),
        hidden_slots: HashMap::new(),
        oldest_names: HashMap::new(),
        unlocks: unlocks::Unlocks::default(),
        frame: Frame::default(),
    };
    let declarations = checker.gather(&nodes);
    checker.pack(&declarations);
    checker.rules(&declarations);
    let points: Vec<Point> =
        checker.points.take().into_iter().flatten().map(|(span, what)| Point { what, span }).collect();
    checker.program.points = points.len();
    if matches!(options.instrument, Instrument::Coverage | Instrument::Simulation) {
        checker.add_coverage_query();
    }

    let Program { tasks, queries, functions, records, slots, outcomes, .. } = &checker.program;
    let shipped = [tasks.len(), queries.len(), functions.len(), records.len(), slots.len(), outcomes.len()];
    let playstyles = declarations.of(&["playstyle"]).map(|playstyle| checker.playstyle(playstyle)).collect();
    let scenarios = declarations.of(&["scenario"]).filter_map(|scenario| checker.scenario(scenario)).collect();
    let Checker { program, outline, conditions, changes, idle_abilities, reaction_tables, .. } = checker;
    let mut checked = Checked {
        program,
        scenarios,
        playstyles,
        reaction_tables,
        outline,
        conditions,
        changes,
        idle_abilities,
        points,
        shipped_functions: shipped[2],
    };
    if !options.with_scenarios {
        checked.program.tasks.truncate(shipped[0]);
        checked.program.queries.truncate(shipped[1]);
        checked.program.functions.truncate(shipped[2]);
        checked.program.records.truncate(shipped[3]);
        checked.program.slots.truncate(shipped[4]);
        checked.scenarios.clear();
        checked.playstyles.clear();
        checked.program.outcomes.truncate(shipped[5]);
    }
    checked
}

impl<'a> Checker<'a> {
    /// Declarations may stand in any order, so every name is declared before any body is read.
    fn rules(&mut self, declarations: &Declarations<'a>) {
        self.declare_types(declarations);
        let reactions = self.declare_reactions(declarations);
        let decisions = self.declare_decision_enums(declarations);
        self.define_records(declarations);
        self.declare_actors(declarations);
        self.declare_constants(declarations);
        let slots = self.declare_slots(declarations);
        self.declare_unlocks();
        let callables = self.declare_callables(declarations);
        let tasks = self.declare_messages(declarations, &reactions);
        let decisions = self.declare_decisions(decisions);

        let members = self.program.enums.iter().flat_map(|of| &of.members);
        for part in members.chain(self.program.records.iter().flat_map(|of| &of.fields).map(|field| &field.named)) {
            self.oldest_names.extend(part.was.first().map(|oldest| (part.span, oldest.clone())));
        }
        (0..self.constants.len()).for_each(|index| _ = self.constant(index));
        slots.into_iter().for_each(|(slot, declaration)| self.define_slot(slot, declaration));
        declarations.of(&["actor"]).enumerate().for_each(|(id, actor)| self.define_actor(id, actor));
        let mut modifiers = self.modifiers(declarations);
        let reactions = self.declare_reaction_outcomes(reactions);
        for (index, declaration) in callables {
            match declaration.keyword() {
                "def" | "view" => self.define_def(index, declaration),
                "curve" => self.define_curve(index, declaration),
                "lines" => self.define_lines(index, declaration),
                "table" => self.define_table(index, declaration),
                _ => self.define_value(index, declaration, &modifiers.remove(&index).unwrap_or_default()),
            }
        }
        decisions.iter().for_each(|decision| self.define_decision(decision));
        self.define_messages(declarations, tasks, &reactions);
        declarations.of(&["threshold"]).for_each(|threshold| self.define_threshold(threshold));
        self.define_unlocks(declarations);
        declarations.of(&["checkpoint"]).for_each(|checkpoint| self.define_checkpoint(checkpoint));
        declarations.of(&["patch"]).for_each(|patch| self.define_patch(patch));
    }

    fn pack(&mut self, declarations: &Declarations<'a>) {
        match declarations.of(&["pack"]).next() {
            Some(pack) => {
                self.declaration_shape(pack, Shape::new("pack NAME version=\"1.0.0\"").props(&["version"]));
                self.program.pack = self.named(pack);
                self.program.version = self
                    .required(pack.node, "version", "\"1.0.0\"")
                    .map(|entry| self.plain_text(entry))
                    .unwrap_or_default();
            }
            None if self.doubtful.contains("pack") => {}
            None => {
                let own = self.sources.iter().find(|(_, source)| source.path == "pack.kdl").map(|(file, _)| file);
                let start = Span::new(own.unwrap_or_default(), 0, 0);
                self.diagnostics
                    .add(Code::Missing, start, "the pack has no name")
                    .help("begin with `pack my-game version=\"1.0.0\"`");
            }
        }
        declarations.of(&["retired"]).for_each(|retired| self.retired(retired.node));
    }

    fn retired(&mut self, node: &Node) {
        if !self.shape(node, Shape::new("retired KIND NAME").args(2)) {
            return;
        }
        let (Some(kind), Some(name)) = (self.word(&node.args[0]), self.word(&node.args[1])) else { return };
        let kinds = [
            "stat",
            "fact",
            "actor",
            "tag",
            "ability",
            "threshold",
            "unlock",
            "event",
            "action",
            "routine",
            "patch",
            "member",
            "field",
        ];
        let saved_as = match kind.text.as_str() {
            "ability" => "tag",
            "action" | "routine" => "event",
            other if kinds.contains(&other) => other,
            other => {
                self.diagnostics
                    .add(Code::UnknownName, kind.span, format!("a save holds no `{other}`"))
                    .suggest(other, kinds);
                return;
            }
        };
        match (saved_as, name.text.contains("::"), name.text.contains('.')) {
            ("member", false, _) => {
                _ = self.diagnostics.add(Code::Missing, name.span, "say whose member it was, as in `role::scout`")
            }
            ("field", _, false) => {
                _ = self.diagnostics.add(Code::Missing, name.span, "say whose field it was, as in `memory.age`")
            }
            _ => self.program.retired.push(format!("{saved_as} {}", name.text)),
        }
    }

    fn named(&mut self, declaration: &Declaration) -> Named {
        let (name, span) = (declaration.name.text.clone(), declaration.name.span);
        let mut named = Named { name, was: Vec::new(), doc: declaration.doc.into(), span };
        for part in declaration.replaced.iter().copied().chain(declaration.parts()) {
            named.add_former_names(self.was_property(part));
        }
        self.oldest_names.extend(named.was.first().map(|oldest| (span, oldest.clone())));
        named
    }

    fn was_property(&mut self, line: &Node) -> Vec<String> {
        let written = line.prop("was").map(|entry| self.plain_text(entry));
        written.iter().flat_map(|names| names.split(',')).map(|name| name.trim().into()).collect()
    }

    fn is_library(&self, span: Span) -> bool {
        self.sources[span.file].is_library
    }

    fn note_condition(&mut self, what: &'static str, expr: &Expr) {
        self.conditions.push(Condition { what, expr: expr.clone(), earlier: Vec::new() });
    }

    /// Notes one of a row of conditions. The next is tried only if this one comes out as `goes_on_if`.
    fn note_in_row(&mut self, what: &'static str, expr: &Expr, row: &mut Vec<(usize, bool)>, goes_on_if: bool) {
        const MOST_COMPARED: usize = 16;
        self.conditions.push(Condition { what, expr: expr.clone(), earlier: row.clone() });
        row.extend((row.len() < MOST_COMPARED).then_some((self.conditions.len() - 1, goes_on_if)));
    }

    /// In an instrumented build, notes that a rule, branch or cell has been reached.
    fn mark(&mut self, what: &'static str, span: Span) -> Vec<Stmt> {
        self.mark_with(what, span, Vec::new())
    }

    fn mark_with(&mut self, what: &'static str, span: Span, operands: Vec<(String, Expr)>) -> Vec<Stmt> {
        self.points
            .iter_mut()
            .map(|points| StmtKind::Mark(points.insert_full(span, what).0, operands.clone()).at(span))
            .collect()
    }

    fn add_coverage_query(&mut self) {
        let flags = Expr::builtin(Builtin::Reached, Vec::new(), Type::Bool.list(), Span::default());
        let run = self.pure_function(String::new(), Span::default(), &[], "", |_| flags);
        let params = self.add_params(Named::built_in(COVERAGE_QUERY, ""), Vec::new());
        self.program.queries.push(Query { params, run });
    }
}
