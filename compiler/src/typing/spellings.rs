//! Text as it read before any rename. Saves know a bound or a line by a hash of that.

use super::Checker;
use crate::model::Named;
use crate::source::Span;
use crate::syntax::tree::Entry;

impl Checker<'_> {
    pub(super) fn note_spellings(&mut self) {
        let declared =
            self.resolved.declarations.all().iter().map(|declared| (declared.keyword.word(), &declared.named));
        let members = self.pack.types.enums.iter().flat_map(|of| &of.members).map(|member| ("member", member));
        let fields = self.pack.types.records.iter().flat_map(|of| &of.fields).map(|field| ("field", &field.named));
        // A tag is a member too, and goes by its keyword.
        for (kind, named) in members.chain(fields).chain(declared) {
            self.spellings.insert(named.span, (kind, named.clone()));
        }
    }

    /// Each use in an entry of something that could be renamed, in order. `first_reference` is how many references
    /// there were before the entry was checked.
    fn mentions(&self, entry: &Entry, first_reference: usize) -> Vec<(Span, &(&'static str, Named))> {
        let mut uses = self.reader.outline.references[first_reference..].to_vec();
        uses.retain(|(used, _)| entry.span.contains(*used));
        uses.sort();
        uses.dedup_by_key(|(used, _)| used.start);
        uses.iter().filter_map(|(used, declared)| Some((*used, self.spellings.get(declared)?))).collect()
    }

    /// What an entry names, each with its kind in front.
    pub(super) fn mentioned(&self, entry: &Entry, first_reference: usize) -> Vec<Named> {
        let mentions = self.mentions(entry, first_reference);
        mentions.iter().map(|(_, (kind, named))| named.within(&format!("{kind} "), "")).collect()
    }

    pub(super) fn in_oldest_names(&self, entry: &Entry, first_reference: usize) -> String {
        let mut written = entry.string().unwrap_or_default().to_string();
        for (used, (_, named)) in self.mentions(entry, first_reference).into_iter().rev() {
            let (Some(oldest), name) = (named.was.first(), self.reader.sources.text(used)) else { continue };
            let start =
                written.match_indices(name).map(|(at, _)| at).find(|&at| entry.span_of(at, at).start == used.start);
            if let Some(start) = start {
                written.replace_range(start..start + name.len(), oldest);
            }
        }
        written
    }
}
