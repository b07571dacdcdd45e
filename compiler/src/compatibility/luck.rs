//! The renames that would change what a rule or an actor rolls, or make a load think that a bound has changed.

use super::{Comparison, Successors};
use crate::diagnostic::Code;
use crate::ir::IN_A_BOUND;

/// `attack`, of `event attack` or `rolls in lines attack`.
fn bare(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or(name)
}

impl Comparison<'_> {
    pub(super) fn luck(&mut self) {
        let lucky = self.program.lucky();
        let successors = Successors::among(&lucky.iter().collect::<Vec<_>>());
        let mut released: Vec<(String, String)> =
            self.old.luck.iter().map(|luck| (luck.name.clone(), luck.oldest.clone())).collect();
        for actor in self.old.actors.iter().map(|actor| format!("actor {}", actor.name)) {
            if self.old.luck.iter().all(|luck| luck.name != actor) {
                released.push((actor.clone(), actor));
            }
        }
        for (name, oldest) in released {
            let Some(now) = successors.of(&name).map(|index| &lucky[index]) else { continue };
            if now.oldest() == oldest {
                continue;
            }
            let mut former = vec![bare(&oldest)];
            former.extend(now.was.iter().map(|was| bare(was)).filter(|was| *was != bare(&oldest)));
            let effect =
                if name.starts_with(IN_A_BOUND) { "make a load apply a bound again" } else { "roll differently" };
            let message = format!(
                "`{}` would {effect}: its oldest name was `{}`, and is now `{}`",
                bare(&now.name),
                bare(&oldest),
                bare(now.oldest())
            );
            let help = if now.name == oldest {
                "`was` is for a rename, and this had its name already; remove it".into()
            } else {
                format!("keep every former name, oldest first: `was=\"{}\"`", former.join(", "))
            };
            self.diagnostics.add(Code::BreaksSaves, now.span, message).help(help);
        }
    }
}
