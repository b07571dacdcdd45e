//! What can be learnt from the typed tree as a whole: errors that no single declaration shows, and warnings.

mod arithmetic;
mod boundaries;
mod calls;
mod circles;
mod conditions;
mod effects;
mod endless;
mod near_misses;
mod overshadowed;
mod ranges;
mod unused;
mod wall;

pub use boundaries::name_conflicts;

use crate::diagnostic::Diagnostics;
use crate::outline::{Kind, Outline};
use crate::schema::Keyword;
use crate::source::Sources;
use crate::typed::Pack;

/// These run beside other errors too.
pub fn errors(pack: &Pack, outline: &Outline, sources: &Sources, diagnostics: &mut Diagnostics) {
    boundaries::check_privacy(outline, sources, diagnostics);
    // The others follow calls, and would not end if those went in a circle.
    if calls::are_sound(pack, diagnostics) {
        circles::check(pack, diagnostics);
        effects::check(pack, diagnostics);
        wall::check(pack, sources, diagnostics);
    }
}

/// Looks for rules that compile but can never matter, in a pack with no errors.
pub fn warnings(pack: &Pack, outline: &Outline, sources: &Sources, diagnostics: &mut Diagnostics) {
    conditions::check(pack, sources, diagnostics);
    arithmetic::check(pack, sources, diagnostics);
    unused::check(pack, diagnostics);
    near_misses::check(pack, diagnostics);
    endless::check(pack, diagnostics);
    overshadowed::check(pack, diagnostics);

    let allowing: Vec<_> = outline.symbols.iter().filter(|symbol| !symbol.allowed.is_empty()).collect();
    diagnostics.retain(|warning| {
        let mut allowers =
            allowing.iter().filter(|symbol| symbol.allowed.iter().any(|code| code == warning.code.name()));
        let is_allowed = allowers.any(|symbol| {
            (symbol.kind == Kind::Declared(Keyword::Pack) && symbol.span.file.pack == warning.span.file.pack)
                || symbol.extents.iter().any(|extent| extent.contains(warning.span))
        });
        !warning.code.is_warning()
            || (!is_allowed && !sources[warning.span.file].is_library && sources.packs.concerns(warning.span.file.pack))
    });
}
