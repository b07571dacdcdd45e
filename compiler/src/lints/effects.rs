//! What effects may not depend on, and what may not depend on them.

use crate::diagnostic::{Code, Diagnostics};
use crate::schema;
use crate::typed::{Expr, ExprKind, Pack, Part, SetKind, Watched};

fn reads_the_world(part: Part) -> bool {
    let is_of_the_world = |set: &SetKind| !matches!(set, SetKind::List(_) | SetKind::Range(..));
    match part {
        Part::Expr(Expr { kind: ExprKind::Builtin(function, _), .. }) => function.form().effect != schema::Effect::None,
        Part::Expr(expr) => {
            matches!(expr.kind, ExprKind::Read(_) | ExprKind::Has(_) | ExprKind::Stacks(..) | ExprKind::Unlocks)
        }
        Part::Set(set) => is_of_the_world(&set.kind),
        Part::Stmt(_) => false,
    }
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    // A timer is set for the start of a fade, and a grant is part of `has`, so none of these may change or lead back.
    for setting in pack.effects.iter().flat_map(|effect| effect.fixed_settings()) {
        let mut reads = None;
        pack.walk_through_calls([setting], &mut |part| reads = reads.or(reads_the_world(part).then(|| part.span())));
        if let Some(read) = reads {
            let diagnostic =
                diagnostics.add(Code::Unexpected, setting.span, "this can depend only on the effect's arguments");
            diagnostic.help("give the effect a parameter for it, and pass the value in `apply`");
            if read != setting.span {
                diagnostic.label(read, "this can change in play");
            }
        }
    }
    for threshold in &pack.thresholds {
        let Some(Watched::Tag(tag)) = threshold.watched else { continue };
        if let Some(&granter) = pack.granters(Some(tag)).first() {
            let ability = &pack.types.tags()[tag].name;
            diagnostics
                .add(
                    Code::Unexpected,
                    threshold.named.span,
                    format!("`for={ability}` would miss those to whom an effect grants it"),
                )
                .label(pack[granter].named.span, "this effect may")
                .help(format!("write `for=actors`, and add `self has {ability}` to the condition"));
        }
    }
}
