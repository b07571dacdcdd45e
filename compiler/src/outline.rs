//! What a pack declares and where each name is used, for warnings and for editors.

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// A use of a name, and the name where it is declared.
    pub references: Vec<(Span, Span)>,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its declaration's keyword, or `member`, `field`, `parameter`, `let` or `row`.
    pub kind: String,
    pub name: String,
    pub span: Span,
    pub doc: String,
    /// The line that declares it.
    pub head: Span,
    /// The whole declaration and each `extend` of it.
    pub extents: Vec<Span>,
    /// The warnings that its `allow=` names.
    pub allowed: Vec<String>,
}

impl Outline {
    /// Adds a name that lives inside a declaration.
    pub(crate) fn add_part(&mut self, kind: &str, name: &str, span: Span, head: Span) {
        if span != Span::default() {
            let (kind, name) = (kind.into(), name.into());
            self.symbols.push(Symbol {
                kind,
                name,
                span,
                doc: String::new(),
                head,
                extents: Vec::new(),
                allowed: Vec::new(),
            });
        }
    }

    pub(crate) fn refer(&mut self, used: Span, declared: Span) {
        if declared != Span::default() && used != declared {
            self.references.push((used, declared));
        }
    }
}

/// A `reactions` table with all its `extend`s, for showing.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ReactionTable {
    pub name: String,
    pub doc: String,
    pub changes: String,
    pub columns: Vec<String>,
    /// Each trigger, and its cells as they are written.
    pub rows: Vec<(String, Vec<String>)>,
}
