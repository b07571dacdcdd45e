//! The rows of `reactions` as story choices: `happened`, and sending a row that is held as a value.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Constant, EnumId, TaskKind, Type};
use crate::resolve::{Happening, StateId};
use crate::syntax::expression::{Ast, is_name};
use crate::syntax::tree::{Name, Node};
use crate::typed::{Expr, RowEvent, State};

impl Checker<'_> {
    /// The enum of a table's rows, if that is what this type is.
    pub(super) fn rows_in(&self, ty: &Type) -> Option<EnumId> {
        self.resolved.reactions.iter().map(|table| table.triggers).find(|&rows| *ty == Type::Enum(rows))
    }

    /// Makes the pack remember which of a table's rows have happened, in a fact of its own.
    pub(super) fn remember_rows(&mut self, rows: EnumId) {
        let table = self.resolved.reactions.iter().find(|table| table.triggers == rows);
        let Some(table) = table.filter(|_| !self.pack.happened.contains_key(&rows)) else { return };
        let mut named = self.resolved.declarations[table.declaration].named.within("", tagalong_abi::save::HAPPENED);
        named.doc = "Whether each row's event has occurred.".into();
        self.pack.happened.insert(rows, StateId(self.pack.states.len()));
        let (keys, default) = (vec![Type::Enum(rows)], Constant::flag(false));
        self.pack.states.push(State {
            named,
            per_actor: false,
            ty: Type::Bool,
            keys,
            default,
            bounds: None,
            is_grammar: false,
        });
    }

    /// The argument of `happened`. A bare name is a row of the first table that has it.
    pub(super) fn remembered_row(&mut self, ast: &Ast) -> Expr {
        let tables = || self.resolved.reactions.iter().map(|table| table.triggers);
        let is_a_value = |name: &Name| self.type_of_name(name).is_some_and(|ty| self.rows_in(ty.present()).is_some());
        let row = match ast.as_name().filter(|name| !is_a_value(name)) {
            None => self.expr(ast, None),
            Some(name) => match tables().find(|&rows| self.names.member(rows, name).is_some()) {
                Some(rows) => self.member_expr(rows, name),
                None => {
                    let all = tables().flat_map(|rows| self.member_names(rows)).collect();
                    self.reader.unknown("row of `reactions`", name, all);
                    Expr::error(name.span)
                }
            },
        };
        match self.rows_in(row.ty.present()) {
            Some(rows) => {
                self.remember_rows(rows);
                self.coerce(row, &Type::Enum(rows))
            }
            None if row.is_error() => row,
            None => self.fail(
                Code::WrongType,
                row.span,
                format!("{}, but a row of `reactions` is needed here", self.described(&row)),
            ),
        }
    }

    /// Whether a `do` or a `send` is given a value, where it mostly has an event's name.
    pub(super) fn sends_a_value(&self, line: &Node) -> bool {
        let Some(name) = line.args.first().and_then(|entry| entry.name()) else { return false };
        let is_a_row = self.type_of_name(&name).is_some_and(|ty| self.rows_in(ty.present()).is_some());
        !self.names.happenings.has(&name) && (is_a_row || !is_name(&name.text))
    }

    pub(super) fn row_event(&mut self, line: &Node) -> Option<RowEvent> {
        let ast = self.parse(&line.args[0]);
        let row = self.expr(&ast, None);
        let Some(rows) = self.rows_in(row.ty.present()) else {
            if !row.is_error() {
                self.report(
                    Code::WrongType,
                    row.span,
                    format!("{}, but an event or a row of `reactions` is needed here", self.described(&row)),
                );
            }
            return None;
        };
        if let Some((name, _)) = line.props.first() {
            self.report(Code::Unexpected, name.span, "a row is sent without arguments");
        }
        let mut events = Vec::new();
        for member in &self.pack.types[rows].members {
            match self.names.happenings.called(&member.name) {
                Some(Happening::Task(task))
                    if self.pack[task].kind == TaskKind::Event && self.pack[task].params.fields.is_empty() =>
                {
                    events.push(task)
                }
                _ => {
                    self.reader
                        .report(
                            Code::WrongType,
                            row.span,
                            format!("this could be `{}`, which is not an event without parameters", member.name),
                        )
                        .label(member.span, "this row")
                        .help("keep the story's choices in a `reactions` table of their own");
                    return None;
                }
            }
        }
        Some(RowEvent { row: self.coerce(row, &Type::Enum(rows)), events })
    }
}
