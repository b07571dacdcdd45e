//! Warns of what is declared but never emitted, run, read or granted.

use std::collections::{HashMap, HashSet};

use crate::check::Checked;
use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{self, Part, StmtKind};
use crate::source::Span;

pub fn check(checked: &Checked, diagnostics: &mut Diagnostics) {
    let Checked { program, outline, .. } = checked;
    let (mut live, mut may_grant_any): (HashSet<Span>, bool) =
        (program.initial_tags.iter().map(|&(tag, _)| program.tags()[tag].span).collect(), false);
    for function in program.functions.iter().take(checked.shipped_functions) {
        ir::walk(&function.body, &mut |part| match part {
            Part::Stmt(stmt) => match &stmt.kind {
                StmtKind::Emit(outcome, _) => _ = live.insert(program[program[*outcome].params].named.span),
                StmtKind::Schedule(_, task, _) if !std::ptr::eq(&program[program[*task].run], function) => {
                    _ = live.insert(program[program[*task].run].span)
                }
                StmtKind::SetTag(_, tag, true) => match tag.index() {
                    Some(tag) => _ = live.insert(program.tags()[tag].span),
                    None => may_grant_any = true,
                },
                _ => {}
            },
            Part::Expr(expr) => live.extend(expr.callee().map(|(callee, _)| program[callee].span)),
        });
    }
    let mut uses: HashMap<Span, Vec<Span>> = HashMap::new();
    outline.references.iter().for_each(|&(used, declared)| uses.entry(declared).or_default().push(used));

    for symbol in &outline.symbols {
        let is_read = || {
            uses.get(&symbol.span)
                .into_iter()
                .flatten()
                .any(|used| !symbol.extents.iter().any(|extent| extent.contains(*used)))
        };
        let verb = match symbol.kind.as_str() {
            "outcome" if !live.contains(&symbol.span) => "emits",
            "routine" if !live.contains(&symbol.span) => "runs",
            "table" | "const" | "lines" | "curve" if !is_read() => "reads",
            "ability" if !live.contains(&symbol.span) && !may_grant_any => {
                let help = "if the game gives it, add `allow=never-granted` to the ability";
                diagnostics
                    .add(
                        Code::NeverGranted,
                        symbol.span,
                        format!("no actor has `{}`, and no rule grants it", symbol.name),
                    )
                    .help(help);
                continue;
            }
            _ => continue,
        };
        diagnostics
            .add(Code::Unused, symbol.span, format!("nothing {verb} `{}`", symbol.name))
            .help("use it, remove it, or add `allow=unused`");
    }
    for &ability in &checked.idle_abilities {
        let help = "give it a modifier, as in `{ some-value add=1 }`, or declare it as a plain `tag`";
        diagnostics.add(Code::NoEffect, ability, "this ability modifies nothing").help(help);
    }
}
