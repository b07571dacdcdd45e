//! What one pack may not do to another: use what it keeps private, or give a thing that another add-on gives too.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::outline::{Outline, Symbol};
use crate::packs::PackId;
use crate::source::{Sources, Span};

pub fn check_privacy(outline: &Outline, sources: &Sources, diagnostics: &mut Diagnostics) {
    let declared = outline.symbols.iter().filter(|symbol| symbol.is_private);
    let mut private: HashMap<Span, &Symbol> = declared.map(|symbol| (symbol.span, symbol)).collect();
    // Members and fields are as private as their declaration.
    for part in &outline.symbols {
        private.extend(private.get(&part.owner).map(|&owner| (part.span, owner)));
    }
    for (used, declared) in &outline.references {
        let Some(symbol) = private.get(declared) else { continue };
        if used.file.pack != PackId::TOOL && !sources.are_one_unit(used.file, declared.file) {
            diagnostics
                .add(
                    Code::Private,
                    *used,
                    format!("`{}` is private to {}", symbol.name, sources.unit_name(declared.file)),
                )
                .label(symbol.span, "declared here")
                .help("its author may change it at any time, so use what is public");
        }
    }
}

/// What would be a repeat within one pack is a conflict between two add-ons, which neither author can see.
pub fn name_conflicts(sources: &Sources, diagnostics: &mut Diagnostics) {
    for Diagnostic { code, message, span, labels, help, .. } in diagnostics.iter_mut() {
        let other = labels.first().and_then(|(other, _)| sources.packs.add_on(other.file.pack));
        let Some((later, earlier)) = sources.packs.add_on(span.file.pack).zip(other) else { continue };
        if *code == Code::Repeated && later.name != earlier.name {
            let [first, second] = [&earlier.name, &later.name];
            (*code, *message) = (Code::AddOnConflict, format!("`{first}` and `{second}` conflict: {message}"));
            *help = Some(format!("to let `{second}` win, write `after {first}` in the block of its `pack` line"));
        }
    }
}
