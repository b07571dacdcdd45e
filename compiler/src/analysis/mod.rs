//! What can be learnt from the IR as a whole.

pub mod calls;
mod chances;
pub mod circles;
pub mod compatibility;
mod conditions;
pub mod former_names;
pub mod own_luck;
mod ranges;
pub mod trace;
mod unused;
pub mod wake;
pub mod wall;
mod wiring;

use crate::check::Checked;
use crate::diagnostic::Diagnostics;
use crate::ir::{self, Builtin, Expr, ExprKind, Part, Program, Stmt, StmtKind};
use crate::source::Sources;

/// Looks for rules that compile but can never matter.
pub fn warn(checked: &Checked, sources: &Sources, diagnostics: &mut Diagnostics) {
    conditions::check(checked, sources, diagnostics);
    chances::check(&checked.program, diagnostics);
    unused::check(checked, diagnostics);
    wiring::check(checked, diagnostics);

    let allowing: Vec<_> = checked.outline.symbols.iter().filter(|symbol| !symbol.allowed.is_empty()).collect();
    diagnostics.retain(|warning| {
        let mut allowers =
            allowing.iter().filter(|symbol| symbol.allowed.iter().any(|code| code == warning.code.name()));
        let is_allowed = allowers
            .any(|symbol| symbol.kind == "pack" || symbol.extents.iter().any(|extent| extent.contains(warning.span)));
        !warning.code.is_warning() || (!is_allowed && !sources[warning.span.file].is_library)
    });
}

pub fn uses_time(program: &Program) -> bool {
    let mut is_used = !program.every.is_empty();
    for function in &program.functions {
        ir::walk(&function.body, &mut |part| {
            is_used |= matches!(
                part,
                Part::Stmt(Stmt { kind: StmtKind::Schedule(..), .. })
                    | Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Now, _), .. })
            );
        });
    }
    is_used
}
