//! The lines of each `lines` and `barks`, from its blocks and its sheets, with their ids.

use std::collections::HashMap;

use tagalong_abi::hash;

use super::{Declaration, DeclarationId, Happening, Resolver};
use crate::diagnostic::Code;
use crate::model::{EnumId, Named, OutcomeId, TaskId};
use crate::packs::{PackId, bare};
use crate::schema::{Form, Keyword, Line};
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node, is_in_a_name};
use crate::texts::Gap;

pub struct Barks {
    pub declaration: DeclarationId,
    pub outcome: OutcomeId,
    /// A member for each of its lines.
    pub ids: EnumId,
    /// The timer of a reply.
    pub reply: TaskId,
}

pub struct Spoken {
    /// A `line` or a `reply`, without its block.
    pub node: Node,
    /// A line of `lines` with no `id=` has no name yet, since its own depends on what its holes mean.
    pub id: Named,
    /// The position of the line that it answers.
    pub answers: Option<usize>,
    /// Where its id would go, if it has none.
    pub gap: Option<Gap>,
    /// The pack whose name goes before its id.
    pub author: PackId,
}

impl Spoken {
    pub fn text(&self) -> &Entry {
        &self.node.args[usize::from(self.node.is(Line::Reply.word()))]
    }
}

/// The id of a line that is given none. `earlier` counts the lines of its set that have each wording.
pub fn default_id(set: &Named, wording: u32, earlier: &mut HashMap<u32, usize>) -> String {
    match *earlier.entry(wording).and_modify(|count| *count += 1).or_insert(1) {
        1 => format!("{}-{wording:08x}", bare(set.oldest())),
        count => format!("{}-{count}-{wording:08x}", bare(set.oldest())),
    }
}

pub fn is_an_id(text: &str) -> bool {
    (1..=tagalong_abi::limits::NAME_BYTES).contains(&text.len())
        && text.chars().all(|character| is_in_a_name(character) || character == '.')
}

impl Resolver<'_, '_, '_> {
    pub(super) fn speech(&mut self) {
        let mut taken = HashMap::new();
        for declaration in self.declarations.of(&[Keyword::Lines, Keyword::Barks]) {
            let mut lines = Vec::new();
            for part in declaration.parts() {
                let (first, author) = (lines.len(), declaration.author(part));
                self.lines_in_sheet(declaration, part, &mut lines);
                self.written_lines(&part.children, declaration.keyword.form(), None, &mut lines);
                for line in &mut lines[first..] {
                    (line.id, line.author) = (self.reader.qualified(author, std::mem::take(&mut line.id)), author);
                }
            }
            for line in lines.iter().filter(|line| !line.id.name.is_empty()) {
                self.claim_id(&line.id, &mut taken);
            }
            if declaration.keyword == Keyword::Lines {
                self.refuse_shared_former_ids(&lines);
            }
            if declaration.keyword == Keyword::Barks {
                self.barks(declaration, &mut lines);
            }
            self.resolved.spoken.insert(declaration.id, lines);
        }
    }

    /// An id names a voice file, and Windows and macOS do not tell files apart by case.
    fn claim_id(&mut self, id: &Named, taken: &mut HashMap<String, Named>) {
        let Some(first) = taken.insert(id.name.to_lowercase(), id.clone()) else { return };
        let message = match first.name == id.name {
            true => format!("two lines have the id `{}`", id.name),
            false => {
                format!("the ids `{}` and `{}` differ only in case, so they would name one file", first.name, id.name)
            }
        };
        self.reader.report(Code::Repeated, id.span, message).label(first.span, "first here");
    }

    /// The ids of barks are members of an enum, and are checked as such.
    fn refuse_shared_former_ids(&mut self, lines: &[Spoken]) {
        let ids = || lines.iter().map(|line| &line.id);
        let mut owners: HashMap<&str, &Named> = ids().map(|id| (id.name.as_str(), id)).collect();
        for (id, was) in ids().flat_map(|id| id.was.iter().map(move |was| (id, was))) {
            if let Some(other) = owners.insert(was, id).filter(|other| other.name != id.name) {
                let message = format!("a save's `{was}` could be `{}` or `{}`", id.name, other.name);
                self.reader.report(Code::Repeated, id.span, message).label(other.span, "this claims the id too");
            }
        }
    }

    fn written_lines(&mut self, nodes: &[Node], parent: &Form, answers: Option<usize>, lines: &mut Vec<Spoken>) {
        for node in nodes {
            let within = format!("`{}`", parent.word);
            let Some(line) = self.reader.line(node, parent, &within).filter(|&line| line != Line::Was) else {
                continue;
            };
            if self.reader.fits(node, line.form()) {
                let mut spoken = self.spoken(Node { children: Vec::new(), ..node.clone() }, answers);
                let end = spoken.text().span.end;
                let gap = Gap::Text { at: Span { start: end, end, ..node.span }, before: " id=".into() };
                spoken.gap = node.prop("id").is_none().then_some(gap);
                lines.push(spoken);
                self.written_lines(&node.children, line.form(), Some(lines.len() - 1), lines);
            }
        }
    }

    pub(super) fn spoken(&mut self, node: Node, answers: Option<usize>) -> Spoken {
        // An id may look like a number.
        let as_written = |entry: &Entry| Name::new(self.reader.sources.text(entry.span), entry.span);
        let mut id = node.prop("id").map(|entry| entry.name().unwrap_or_else(|| as_written(entry)));
        if let Some(unfit) = id.take_if(|id| !is_an_id(&id.text)) {
            self.reader.report(Code::Syntax, unfit.span, "an id has only letters, digits, `_`, `-` and `.`");
        }
        let Name { text: name, span } = id.unwrap_or(Name::new("", node.span));
        let id = Named { name, was: self.reader.was(&node), doc: node.doc.clone(), span };
        Spoken { node, id, answers, gap: None, author: PackId::GAME }
    }

    fn barks(&mut self, declaration: &Declaration, lines: &mut [Spoken]) {
        let (named, mut wordings) = (&declaration.named, HashMap::<PackId, _>::new());
        let ids = self.add_enum(named.within("", "-line"));
        for line in lines.iter_mut() {
            if line.id.name.is_empty() {
                let wording = hash::bytes(line.text().string().unwrap_or_default().as_bytes()) as u32 >> 1 | 1;
                // A copy of a line whose id has been written must not take that id.
                while line.id.name.is_empty() || self.resolved.names.member_called(ids, &line.id.name).is_some() {
                    let id = default_id(named, wording, wordings.entry(line.author).or_default());
                    line.id.name = self.resolved.names.packs.qualify(line.author, &id);
                }
            } else {
                self.reader.outline_member(&line.id, &self.resolved.types[ids].named);
                self.reader.outline.symbols.last_mut().into_iter().for_each(|symbol| symbol.doc = line.id.doc.clone());
            }
            let members = &mut self.resolved.types[ids].members;
            self.resolved.names.members.entry(line.id.name.clone()).or_default().push((ids, members.len()));
            members.push(line.id.clone());
        }
        let outcome = self.add_outcome(Some(declaration.id));
        self.declare_happening(named, Happening::Outcome(outcome));
        let reply = self.implied_routine(named.within("", ".reply"));
        self.resolved.barks.push(Barks { declaration: declaration.id, outcome, ids, reply });
    }
}
