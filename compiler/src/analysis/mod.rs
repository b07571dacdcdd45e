//! What can be learnt from the IR as a whole.

pub mod calls;
pub mod circles;
pub mod compatibility;
mod conditions;
mod ranges;
pub mod trace;
mod unused;
pub mod wake;
pub mod wall;
mod wiring;

use crate::check::Checked;
use crate::diagnostic::Diagnostics;
use crate::source::Sources;

/// Looks for rules that compile but can never matter.
pub fn warn(checked: &Checked, sources: &Sources, diagnostics: &mut Diagnostics) {
    conditions::check(checked, sources, diagnostics);
    unused::check(checked, diagnostics);
    wiring::check(checked, diagnostics);

    let allowing: Vec<_> = checked.outline.symbols.iter().filter(|symbol| !symbol.allowed.is_empty()).collect();
    diagnostics.retain(|warning| {
        let mut allowers = allowing.iter().filter(|symbol| symbol.allowed.iter().any(|code| code == warning.code.name()));
        let is_allowed = allowers.any(|symbol| symbol.kind == "pack" || symbol.extents.iter().any(|extent| extent.contains(warning.span)));
        !is_allowed && !sources[warning.span.file].is_library
    });
}
