//! Finds every declaration, applies `override` and `extend`, and says which declaration each name means.
//!
//! Declarations may stand in any order, so all of this is known before any expression is read. Names that depend on
//! types or on a scope, such as fields and `let`s, are left to [`crate::typing`].

mod decisions;
mod declarations;
mod displays;
mod effects;
mod enums;
mod grid;
mod happenings;
mod header;
mod layout;
mod line_sheets;
mod names;
mod reader;
mod sheet;
mod speech;

pub use decisions::Choices;
pub use declarations::{Declaration, DeclarationId, Declarations, Origin};
pub use displays::{Display, Displayed};
pub use effects::{Effect, EffectId, EffectRoutines, effect_line};
pub use grid::Grid;
pub use names::{DecisionId, FormulaId, Global, Happening, Names, StateId};
pub use reader::Reader;
pub use sheet::request;
pub use speech::{Barks, Spoken, default_id};

use std::collections::HashMap;

use layout::{Columns, Layout, Rows};

use crate::model::{EnumId, Named, OutcomeId, Record, TaskKind, Type, Types};
use crate::packs::bare;
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::files::Files;
use crate::syntax::load::Edit;
use crate::syntax::tree::{Entry, Node};

/// The declarations that are a function of some kind, in the order that gives each its [`FormulaId`].
pub const FORMULAS: &[Keyword] =
    &[Keyword::Def, Keyword::View, Keyword::Value, Keyword::Curve, Keyword::Lines, Keyword::Table];
/// What a rule can run on.
const SUBJECTS: &[Keyword] =
    &[Keyword::Event, Keyword::Action, Keyword::Outcome, Keyword::Reactions, Keyword::Decision, Keyword::Barks];
/// The `rows=` of a table whose rows are ranges of numbers, unless the pack has a type of that name.
pub const BANDS: &str = "bands";
pub const STATES: &[Keyword] = &[Keyword::Stat, Keyword::Fact];

#[derive(Default)]
pub struct Resolved<'a> {
    pub declarations: Declarations<'a>,
    pub names: Names,
    /// Each enum with its members, and each record, as yet without fields.
    pub types: Types,
    pub tasks: Vec<Task>,
    /// The built-in outcomes have no declaration.
    pub outcomes: Vec<Option<DeclarationId>>,
    pub reactions: Vec<Reactions>,
    pub effects: Vec<Effect>,
    pub decisions: Vec<Choices<'a>>,
    /// The rows and columns of each `table`, and the sheets of each `curve`.
    pub tables: HashMap<DeclarationId, Grid>,
    pub barks: Vec<Barks>,
    /// The lines of each `lines` and `barks`.
    pub spoken: HashMap<DeclarationId, Vec<Spoken>>,
    pub displays: Vec<Display>,
    /// An enum's sheet could not be read whole.
    pub lacks_members: bool,
}

pub struct Task {
    pub kind: TaskKind,
    pub named: Named,
    /// `None` for an event that a reaction's row makes, and for an effect's routines.
    pub declaration: Option<DeclarationId>,
}

pub struct Reactions {
    pub declaration: DeclarationId,
    pub grid: Grid,
    /// Its rows.
    pub triggers: EnumId,
    pub outcome: OutcomeId,
}

struct Resolver<'r, 's, 'a> {
    reader: &'r mut Reader<'s>,
    files: &'r dyn Files,
    declarations: &'r Declarations<'a>,
    resolved: Resolved<'a>,
    sheets: sheet::Sheets,
}

pub fn resolve<'a>(nodes: &'a [(Edit, Node)], files: &dyn Files, reader: &mut Reader) -> Resolved<'a> {
    let declarations = Declarations::gather(nodes, reader);
    let resolved = Resolved { names: Names::new(&reader.sources.packs), ..Resolved::default() };
    let mut resolver = Resolver { reader, files, declarations: &declarations, resolved, sheets: HashMap::new() };
    resolver.types();
    resolver.reaction_rows();
    resolver.decision_choices();
    resolver.bare_names_and_stats();
    resolver.happenings();
    resolver.effects();
    resolver.speech();
    resolver.displays();
    let resolved = resolver.resolved;
    Resolved { declarations, ..resolved }
}

impl Resolver<'_, '_, '_> {
    fn bare_names_and_stats(&mut self) {
        let declarations = self.declarations;
        for (index, actor) in declarations.of(&[Keyword::Actor]).enumerate() {
            self.declare_global(&actor.named, Global::Actor(index));
        }
        for (index, constant) in declarations.of(&[Keyword::Const]).enumerate() {
            self.declare_global(&constant.named, Global::Constant(index));
        }
        for (index, state) in declarations.of(STATES).enumerate() {
            if state.keyword == Keyword::Stat {
                self.resolved.names.stats.declare(&state.named, StateId(index));
            } else {
                self.declare_global(&state.named, Global::Fact(StateId(index)));
            }
        }

        let status = Named::built_in("unlock-status", "");
        let record =
            self.resolved.types.add_record(Record { named: status.clone(), fields: Vec::new(), is_type: true });
        let earlier = self.resolved.names.types.declare(&status, Type::Record(record));
        self.refuse_built_in_name(&status, earlier);
        let unlocks = Named::built_in("unlocks", "");
        let earlier = self.resolved.names.globals.declare(&unlocks, Global::Unlocks(record));
        self.refuse_built_in_name(&unlocks, earlier);

        for (index, formula) in declarations.of(FORMULAS).enumerate() {
            self.declare_global(&formula.named, Global::Formula(FormulaId(index), formula.keyword));
            let mut grid = match formula.keyword {
                Keyword::Table => self.grid(formula, |this, part| this.table_layout(formula, part)),
                Keyword::Curve => self.grid(formula, |_, _| Layout {
                    key: "x".into(),
                    rows: Rows::Numbers,
                    columns: Columns::One(bare(&formula.named.name).into()),
                    can_rename: false,
                }),
                _ => continue,
            };
            let rows = formula.node.prop("rows").and_then(Entry::name);
            if let Some(Type::Enum(rows)) = rows.and_then(|rows| self.resolved.names.types.item(&rows)) {
                // A row that is no member is reported with the table.
                grid.renames.retain(|(row, _)| self.resolved.names.member(rows, row).is_some());
                self.rename_members(rows, std::mem::take(&mut grid.renames));
            }
            self.resolved.tables.insert(formula.id, grid);
        }
    }

    fn declare_global(&mut self, named: &Named, global: Global) {
        let earlier = self.resolved.names.globals.declare(named, global);
        self.reader.clash(&named.name, named.span, earlier);
    }

    fn refuse_built_in_name(&mut self, built_in: &Named, declared: Option<Span>) {
        if let Some(declared) = declared {
            self.reader.clash(&built_in.name, declared, Some(built_in.span));
        }
    }
}
