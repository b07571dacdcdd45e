//! A choice among many values, by position.

use tagalong_abi::layout::Word;
use wasm_encoder::{MemArg, ValType};

use super::TooLarge;
use super::ops::Op;
use super::writer::{Writer, half_at, value_type, word_at};
use crate::ir::{Expr, ExprKind, FunctionId, Type};
use crate::limits;
use crate::source::Span;

/// Beside formulas, a few constants are quicker as branches than as a second lookup.
const MOST_CONSTANTS_AS_CODE: usize = 16;
const MOST_CALLS_AS_CODE: usize = 16;

/// If most arms are columns of constants that one local chooses a row of, and the rest are constants: that local, and
/// the cells row by row.
fn as_one_table(arms: &[Expr]) -> Option<(&Expr, Vec<&Expr>)> {
    let mut columns = arms.iter().filter(|arm| arm.constant().is_none());
    let ExprKind::Select(row, first) = &columns.clone().next()?.kind else { return None };
    let is_alike = |arm: &Expr| {
        matches!(&arm.kind, ExprKind::Select(index, cells) if index.local() == row.local()
            && cells.len() == first.len() && cells.iter().all(|cell| cell.constant().is_some()))
    };
    if row.local().is_none() || first.is_empty() || columns.clone().count() * 2 < arms.len() || !columns.all(is_alike) {
        return None;
    }
    let of_row =
        |row| arms.iter().map(move |arm| if let ExprKind::Select(_, cells) = &arm.kind { &cells[row] } else { arm });
    Some((row, (0..first.len()).flat_map(of_row).collect()))
}

/// If there are many arms, and each only calls a function that takes nothing.
fn as_calls(arms: &[Expr]) -> Option<Vec<FunctionId>> {
    let called = |arm: &Expr| match &arm.kind {
        ExprKind::Call(function, arguments) if arguments.is_empty() => Some(*function),
        _ => None,
    };
    arms.iter().map(called).collect::<Option<Vec<_>>>().filter(|all| all.len() > MOST_CALLS_AS_CODE)
}

impl Writer<'_, '_> {
    /// Constant arms are data, and only the others are code.
    pub fn select(&mut self, index: &Expr, arms: &[Expr], ty: &Type, span: Span) {
        if arms.is_empty() {
            return self.zero(ty);
        }
        self.position_among(index, arms.len());
        if let Some((row, cells)) = as_one_table(arms) {
            self.position_among(row, cells.len() / arms.len());
            self.code().i32_const(arms.len() as i32).i32_mul().i32_add();
            return self.look_up_constant(cells, ty);
        }
        if let Some(functions) = as_calls(arms) {
            let entries: Vec<u32> = functions.into_iter().map(|function| self.module.entry(Some(function))).collect();
            let table = self.module.image.array(&entries).address;
            self.code().i32_const(2).i32_shl().i64_load32_u(half_at(table));
            self.op(Op::Call);
            return self.unpack_word(ty);
        }
        let formulas: Vec<&Expr> = arms.iter().filter(|arm| arm.constant().is_none()).collect();
        if formulas.len() > limits::FORMULAS_IN_A_CHOICE {
            let reason = format!("this has more than {} formulas to choose from", limits::FORMULAS_IN_A_CHOICE);
            self.module.too_large = Some(TooLarge { span, reason });
            return;
        }
        if formulas.is_empty() {
            return self.look_up_constant(arms, ty);
        }
        let position = self.stash(ValType::I32);
        let has_data = arms.len() - formulas.len() > MOST_CONSTANTS_AS_CODE;
        let branches: Vec<&Expr> = if has_data { formulas } else { arms.iter().collect() };
        let end = self.open(Some(value_type(ty)));
        let branch_count = branches.len() + usize::from(has_data);
        for _ in 0..branch_count {
            self.open(None);
        }
        self.code().local_get(position);
        if has_data {
            self.look_up_branch(arms, branches.len());
        }
        let last_branch = branch_count as u32 - 1;
        self.code().br_table(0..last_branch, last_branch);
        for branch in branches {
            self.close();
            self.value(branch);
            self.jump(end);
        }
        if has_data {
            self.close();
            self.code().local_get(position);
            self.look_up_constant(arms, ty);
        }
        self.close();
        self.release([position]);
    }

    /// Pushes an index as an `i32`, or the last position if it is past that.
    fn position_among(&mut self, index: &Expr, count: usize) {
        self.value(index);
        let (position, last) = (self.stash(ValType::I64), count as i64 - 1);
        self.code()
            .local_get(position)
            .i64_const(last)
            .local_get(position)
            .i64_const(last)
            .i64_lt_u()
            .select()
            .i32_wrap_i64();
        self.release([position]);
    }

    /// Takes an arm's position from the stack. Each arm takes as few bytes as the largest needs.
    fn look_up_constant<'e>(&mut self, arms: impl IntoIterator<Item = &'e Expr>, ty: &Type) {
        let word = |arm: &Expr| arm.constant().map_or(0, |constant| self.module.image.word(constant));
        let words: Vec<Word> = arms.into_iter().map(word).collect();
        let fits =
            |shift: &u32| *ty != Type::Number && words.iter().all(|&word| matches!(word >> ((8 << shift) - 1), 0 | -1));
        let shift = (0..3).find(fits).unwrap_or(3);
        let table = self.module.image.narrow(&words, 1 << shift).address;
        let at = MemArg { align: shift, ..word_at(table) };
        let mut code = self.code();
        code.i32_const(shift as i32).i32_shl();
        match shift {
            0 => _ = code.i64_load8_s(at),
            1 => _ = code.i64_load16_s(at),
            2 => _ = code.i64_load32_s(at),
            _ => self.load(ty, table),
        }
    }

    /// Turns an arm's position into its number among the formulas, or else into `constant_branch`.
    fn look_up_branch(&mut self, arms: &[Expr], constant_branch: usize) {
        let mut formulas = 0..;
        let branch = |arm: &Expr| if arm.constant().is_some() { Some(constant_branch as u32) } else { formulas.next() };
        let branches: Vec<u32> = arms.iter().filter_map(branch).collect();
        let table = self.module.image.array(&branches).address;
        self.code().i32_const(2).i32_shl().i32_load(half_at(table));
    }
}
