//! `reactions`: each row becomes a rule on its event.

use super::Checker;
use super::gather::{Declaration, Declarations};
use super::grid::{Axis, Grid};
use super::names::{Global, Message};
use super::sets::Loop;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{
    Arithmetic, Comparison, EnumId, Expr, ExprKind, Named, Outcome, OutcomeId, Place, SlotId, Stmt, StmtKind, Type,
};
use crate::outline::ReactionTable;
use crate::syntax::expression::{Ast, AstKind};
use crate::syntax::tree::Name;

pub struct Table<'d, 'a> {
    pub declaration: &'d Declaration<'a>,
    pub triggers: EnumId,
    grid: Grid,
}

#[derive(Clone, Copy)]
enum By {
    Stat(SlotId),
    Actor,
    Tag,
}

/// A table whose header makes sense.
pub struct Reactions<'d, 'a> {
    pub table: Table<'d, 'a>,
    outcome: OutcomeId,
    by: By,
    /// The member, actor or tag of each column.
    columns: Vec<Option<usize>>,
    among: Ast,
    changes: SlotId,
    keys: Vec<Ast>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_reactions<'d>(&mut self, declarations: &'d Declarations<'a>) -> Vec<Table<'d, 'a>> {
        let mut tables = Vec::new();
        for declaration in declarations.of(&["reactions"]) {
            let shape = Shape::new("reactions NAME by=STAT changes=STAT among=TAG { ... }")
                .props(&["by", "changes", "among", "where", "default", "from"])
                .block();
            self.extendable_shape(
                declaration,
                shape,
                Some(Shape::new("extend reactions NAME { ... }").args(1).props(&["from"]).block()),
            );
            let grid = self.grid(declaration);
            let named = self.named(declaration);
            let triggers =
                self.add_enum(Named { name: format!("{}-trigger", named.name), doc: String::new(), ..named });
            for (text, &span) in &grid.rows {
                self.is_fit_name(&Name { text: text.clone(), span });
                self.add_member(triggers, Named { name: text.clone(), span, ..Named::default() });
            }
            for (new, old) in &grid.renames {
                if let Some(row) = self.member(triggers, new) {
                    self.program[triggers].members[row].add_former_names(old.clone());
                }
            }
            if grid.rows.is_empty() && !grid.is_damaged && !self.is_library(declaration.name.span) {
                self.diagnostics
                    .add(Code::Missing, declaration.name.span, "this table has no rows")
                    .help("give it a header, then a row for each event");
            }
            tables.push(Table { declaration, triggers, grid });
        }
        tables
    }

    pub(super) fn declare_reaction_outcomes<'d>(&mut self, tables: Vec<Table<'d, 'a>>) -> Vec<Reactions<'d, 'a>> {
        let mut sound = Vec::new();
        for table in tables {
            let (declaration, node) = (table.declaration, table.declaration.node);
            let changes = self.changed_place(declaration);
            let delta = changes.as_ref().map_or(Type::Unknown, |(slot, _)| self.program[*slot].ty.clone());
            let named = self.named(declaration);
            let params = self.add_params(
                named,
                vec![field("who", Type::Actor), field("trigger", Type::Enum(table.triggers)), field("delta", delta)],
            );
            let outcome = self.program.add(Outcome { params, rules: None });
            self.declare_message(&declaration.name.text, declaration.name.span, Message::Outcome(outcome));

            let among = self.required(node, "among", "TAG").map(|among| self.parse(among));
            let (Some((by, axis)), Some((changes, keys)), Some(among)) =
                (self.reaction_axis(declaration), changes, among)
            else {
                continue;
            };
            let columns = self.resolve_axis(axis, &table.grid, false);
            if node.prop("default").is_none()
                && !table.grid.is_damaged
                && !table.grid.rows.is_empty()
                && matches!(by, By::Stat(_))
            {
                self.require_all(declaration, axis, &columns, "column");
            }
            self.show_reactions(&table, changes);
            sound.push(Reactions { table, outcome, by, columns, among, changes, keys });
        }
        sound
    }

    fn show_reactions(&mut self, Table { declaration, grid, .. }: &Table, changes: SlotId) {
        let cell = |at| {
            let entry = grid.cells.get(&at).or(declaration.node.prop("default"));
            entry.map_or("", |entry| entry.string().unwrap_or(self.sources.text(entry.span))).to_string()
        };
        let rows = grid
            .rows
            .keys()
            .enumerate()
            .map(|(row, name)| (name.clone(), (0..grid.columns.len()).map(|column| cell((row, column))).collect()));
        self.reaction_tables.push(ReactionTable {
            name: declaration.name.text.clone(),
            doc: declaration.doc.into(),
            changes: self.program[changes].named.name.clone(),
            columns: grid.columns.keys().cloned().collect(),
            rows: rows.collect(),
        });
    }

    fn reaction_axis(&mut self, declaration: &Declaration) -> Option<(By, Axis)> {
        let entry = self.required(declaration.node, "by", "STAT")?;
        let name = self.word(entry)?;
        match name.text.as_str() {
            "actor" => Some((By::Actor, Axis::Actor)),
            "tag" => Some((By::Tag, Axis::Enum(EnumId::TAG))),
            _ => {
                let slot = self.stat(&name)?;
                match self.program[slot].ty.present() {
                    Type::Enum(id) if self.program[slot].keys.is_empty() => {
                        return Some((By::Stat(slot), Axis::Enum(*id)));
                    }
                    Type::Unknown => {}
                    _ => {
                        _ = self.diagnostics.add(
                            Code::WrongType,
                            name.span,
                            "`by=` is an enum stat with no key, or `actor`, or `tag`",
                        )
                    }
                }
                None
            }
        }
    }

    /// `stat`, `stat[keys]`, the same after `self.`, or a fact.
    fn changed_place(&mut self, declaration: &Declaration) -> Option<(SlotId, Vec<Ast>)> {
        let entry = self.required(declaration.node, "changes", "STAT")?;
        let ast = self.parse(entry);
        let (base, keys) =
            if let AstKind::Index(base, keys) = &ast.kind { (&**base, keys.clone()) } else { (&ast, Vec::new()) };
        let slot = match &base.kind {
            AstKind::Name(name) => match self.stats.get(&name.text).is_none().then(|| self.global(name)) {
                Some(Some(Global::Fact(slot))) => slot,
                _ => self.stat(name)?,
            },
            AstKind::Field(owner, name) if owner.as_name().is_some_and(|owner| owner.text == "self") => {
                self.stat(name)?
            }
            AstKind::Error => return None,
            _ => {
                self.diagnostics.add(Code::WrongType, ast.span, "`changes=` names one of the reacting actor's stats");
                return None;
            }
        };
        let ty = self.program[slot].ty.clone();
        (ty != Type::Unknown && self.can_be_added_to(&ty, entry)).then_some((slot, keys))
    }

    /// The rule for one row, with its event's parameters in scope.
    pub(super) fn reaction_rule(&mut self, reactions: &Reactions, row: usize) -> Vec<Stmt> {
        let (node, span) = (reactions.table.declaration.node, reactions.table.grid.rows[row]);
        let trigger = Expr::member(row, Type::Enum(reactions.table.triggers), span);
        // The reacting actor takes the name `self` from an action's.
        if let Some(doer) = self.binding("self").filter(|_| self.binding("doer").is_none()) {
            self.bind_implied("doer", doer.value.clone());
        }
        self.bind_implied("trigger", trigger.clone());
        let name = Name { text: "self".into(), ..Name::default() };
        let filter = node.prop("where").map(|filter| self.parse(filter));

        self.iterate(&Loop { filter: filter.as_ref(), ..Loop::over(&name, &reactions.among) }, |this, actor| {
            let actor = this.coerce(actor.at(reactions.among.span), &Type::Actor);
            let mut body = Vec::new();
            let delta = this.reaction_delta(reactions, row, &actor, &mut body);
            let delta = this.hold(delta, &mut body).at(span);
            let Some(keys) =
                this.keys(reactions.changes, &reactions.keys, node.prop("changes").map_or(span, |entry| entry.span))
            else {
                return body;
            };
            let place = Place {
                slot: reactions.changes,
                owner: this.program[reactions.changes].per_actor.then(|| actor.clone()),
                keys,
            };
            let mut react = Vec::new();
            this.add_to_place(place, delta.clone(), &mut react);
            react.push(StmtKind::Emit(reactions.outcome, vec![actor, trigger, delta.clone()]).at(span));
            let zero = Expr::numeric(0, &delta.ty, span);
            body.push(Stmt::when(delta.compare(Comparison::Unequal, zero), react));
            body
        })
    }

    fn reaction_delta(&mut self, reactions: &Reactions, row: usize, actor: &Expr, before: &mut Vec<Stmt>) -> Expr {
        let (grid, ty) = (&reactions.table.grid, self.program[reactions.changes].ty.clone());
        let span = grid.rows[row];
        let zero = Expr::numeric(0, &ty, span);
        let default = reactions.table.declaration.node.prop("default").map(|entry| self.entry_as(entry, &ty));
        let mut cells = Vec::new();
        for (position, column) in reactions.columns.iter().enumerate() {
            let cell = grid.cells.get(&(row, position)).map(|entry| {
                let cell = self.entry_as(entry, &ty);
                self.changes
                    .extend(cell.constant().and_then(|size| Some((reactions.changes, size.number()?, entry.span))));
                cell.after(self.mark("cell", entry.span))
            });
            let cell = cell.or_else(|| default.clone());
            if cell.is_none() {
                self.missing_cell(grid, row, position);
            }
            cells.extend(column.zip(cell));
        }

        let (key, axis) = match reactions.by {
            By::Tag => {
                let (total, read_total) = self.variable(zero, before);
                for (tag, cell) in cells {
                    before.push(Stmt::when(
                        actor.clone().has(tag),
                        vec![Stmt::assign(total, read_total.clone().arithmetic(Arithmetic::Add, cell))],
                    ));
                }
                return read_total;
            }
            By::Actor => (actor.clone(), Some(Axis::Actor)),
            By::Stat(slot) => (
                self.read(Place { slot, owner: Some(actor.clone()), keys: Vec::new() }, span),
                Axis::of(self.program[slot].ty.present()),
            ),
        };
        let mut arms = vec![default.unwrap_or_else(|| zero.clone()); axis.map_or(0, |axis| self.axis_length(axis))];
        cells.into_iter().for_each(|(column, cell)| arms[column] = cell);
        // `none` is past every index, so it takes the last arm.
        arms.extend(key.ty.is_optional().then_some(zero));
        Expr::new(ExprKind::Select(self.axis_position(key).into(), arms), ty, span)
    }
}
