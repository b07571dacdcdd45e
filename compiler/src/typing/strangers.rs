//! What lies between add-ons that know nothing of each other. Neither author could fill it in, so the compiler does.

use super::Checker;
use super::grids::Axis;
use crate::model::{Constant, Named, Type};
use crate::resolve::{Declaration, Grid};
use crate::schema::Keyword;
use crate::source::Span;
use crate::typed::{Cell, Expr};

impl Checker<'_> {
    /// Whether what is written at a place can know of a member or a field.
    pub(super) fn sees(&self, place: Span, named: &Named) -> bool {
        self.names.packs.sees(place.file.pack, self.names.packs.owner(&named.name))
    }

    /// Whether the author of `own` cannot edit `other`.
    pub(super) fn is_out_of_reach(&self, other: Span, own: Span) -> bool {
        !self.reader.is_library(own)
            && (self.reader.is_library(other) || !self.names.packs.sees(other.file.pack, own.file.pack))
    }

    pub(super) fn is_a_strangers(&self, member: &Named, table: &Declaration) -> bool {
        self.names.packs.has_strangers(&[self.names.packs.owner(&member.name), table.node.span.file.pack])
    }

    /// The members that strangers have added to an axis, and that are not `listed`.
    pub(super) fn strangers_on(&self, axis: Option<Axis>, listed: &[Option<usize>], table: &Declaration) -> Vec<usize> {
        let members: Vec<&Named> = match axis {
            Some(Axis::Enum(id)) => self.pack.types[id].members.iter().collect(),
            Some(Axis::Actor) => self.declared(&[Keyword::Actor]).map(|actor| &actor.named).collect(),
            None => Vec::new(),
        };
        let added = members
            .into_iter()
            .enumerate()
            .filter(|(_, member)| self.is_a_strangers(member, table))
            .map(|(index, _)| index);
        added.filter(|&index| !listed.contains(&Some(index))).collect()
    }

    /// The cell where one add-on's row meets a stranger's column.
    pub(super) fn cell_between_strangers(&self, grid: &Grid, (row, column): (usize, usize), ty: &Type) -> Option<Cell> {
        let [row, column] = [grid.rows[row].span, grid.columns[column].span];
        self.starting_cell(ty, row).filter(|_| self.names.packs.has_strangers(&[row.file.pack, column.file.pack]))
    }

    pub(super) fn starting_cell(&self, ty: &Type, span: Span) -> Option<Cell> {
        Some(Cell { value: self.starting_value(ty, span)?, written: None })
    }

    /// An enum starts as its first member, and an `actor` has no such value.
    pub(super) fn starting_value(&self, ty: &Type, span: Span) -> Option<Expr> {
        Some(Expr::of(self.starting_constant(ty)?, ty.clone(), span))
    }

    pub(super) fn starting_constant(&self, ty: &Type) -> Option<Constant> {
        match ty {
            Type::Enum(id) => self.pack.types[*id].members.first().map(|_| Constant::Int(0)),
            Type::Record(id) => {
                let fields = self.pack.types[*id].fields.iter().map(|field| self.starting_constant(&field.ty));
                fields.collect::<Option<_>>().map(Constant::Items)
            }
            _ => Constant::zero(ty),
        }
    }
}
