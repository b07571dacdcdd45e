//! Which of a pack's messages a player can see, and the id of each.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use tagalong_abi::hash;

use super::source;
use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Constant, Named, TaskKind, Type};
use crate::schema::{Function, Keyword};
use crate::texts::Text;
use crate::typed::{
    Expr, ExprKind, Formula, FormulaBody, Line, Pack, Part, Placeholder, SetKind, StmtKind, Table, Unit,
};

/// One thing to translate.
pub struct Gathered {
    pub id: String,
    pub key: u64,
    /// The first of the pack's messages that it stands for.
    pub message: usize,
    pub is_behind_wall: bool,
    pub is_known_by_position: bool,
    /// What a translator should know about it.
    context: String,
}

/// What a message is called, where it has more than a position.
#[derive(Default)]
struct Naming {
    id: Option<String>,
    /// What its key is the hash of.
    known_as: Option<String>,
    context: String,
}

impl Placeholder {
    /// Behind the wall a translation must not give away an actor's true name, which its source could not.
    pub fn is_withheld(&self, is_behind_wall: bool) -> bool {
        is_behind_wall && self.root.is_some() && *self.value.ty.present() == Type::Actor
    }
}

impl Gathered {
    pub fn placeholders<'p>(&self, pack: &'p Pack) -> impl Iterator<Item = &'p Placeholder> + Clone {
        pack.messages[self.message].placeholders.iter().filter(|offered| !offered.is_withheld(self.is_behind_wall))
    }

    pub fn describe(&self, pack: &Pack) -> Text {
        let message = &pack.messages[self.message];
        let placeholders: Vec<String> =
            self.placeholders(pack).map(|offered| source::described(offered, pack)).collect();
        Text {
            id: self.id.clone(),
            source: source::icu(message),
            context: self.context.clone(),
            placeholders: placeholders.join("\n"),
            span: message.span,
        }
    }
}

/// Also gives, for each of the pack's messages, the position of what was gathered for it.
pub fn gather(pack: &Pack, diagnostics: &mut Diagnostics) -> (Vec<Gathered>, Vec<Option<usize>>) {
    let mut search = Search { pack, seen: IndexMap::new(), behind_wall: HashSet::new() };
    if !pack.messages.is_empty() {
        search.everywhere();
    }
    let Search { mut seen, behind_wall, .. } = search;
    seen.sort_by_key(|&message, _| pack.messages[message].span);

    let (mut gathered, mut positions) = (IndexMap::<u64, Gathered>::new(), vec![None; pack.messages.len()]);
    let (mut counts, mut ids) = (HashMap::<&str, usize>::new(), HashMap::new());
    for (index, Naming { id, known_as, context }) in seen {
        let (message, source) = (&pack.messages[index], source::icu(&pack.messages[index]));
        if source.is_empty() {
            continue;
        }
        // With only a position for an id, it is known by its wording, so that no other text can take its place in a save.
        let key = hash::bytes(
            known_as.unwrap_or_else(|| format!("{} {}", message.owner.oldest(), source::whole(message))).as_bytes(),
        ) | 2;
        let entry = gathered.entry(key);
        positions[index] = Some(entry.index());
        let found = entry.or_insert_with(|| {
            let (owner, is_known_by_position) = (&message.owner, id.is_none());
            let id = id.unwrap_or_else(|| {
                format!("{}.{}", owner.name, counts.entry(&owner.name).and_modify(|count| *count += 1).or_insert(1))
            });
            let context =
                [&context, &owner.doc].map(|part| part.trim().to_string()).into_iter().filter(|part| !part.is_empty());
            Gathered {
                id,
                key,
                message: index,
                is_behind_wall: false,
                is_known_by_position,
                context: context.collect::<Vec<_>>().join("\n"),
            }
        });
        found.is_behind_wall |= behind_wall.contains(&index);
        if let Some((_, first)) = ids.insert(found.id.clone(), (key, message.span)).filter(|(other, _)| *other != key) {
            diagnostics
                .add(Code::Repeated, message.span, format!("two texts have the id `{}`", found.id))
                .label(first, "first here");
        }
    }
    (gathered.into_values().collect(), positions)
}

struct Search<'a> {
    pack: &'a Pack,
    seen: IndexMap<usize, Naming>,
    behind_wall: HashSet<usize>,
}

/// `actor.mira.name`, as it is now and as it first was.
fn dotted(word: &str, parts: &[&Named]) -> [String; 2] {
    let join = |name: fn(&Named) -> &str| parts.iter().fold(word.to_string(), |whole, part| whole + "." + name(part));
    [join(|part| &part.name), join(Named::oldest)]
}

impl Search<'_> {
    fn everywhere(&mut self) {
        let pack = self.pack;
        for (set, lines) in pack.sets_of_lines() {
            lines.iter().for_each(|line| self.line(set, line, lines));
        }
        for actor in &pack.actors {
            for (state, keys, value) in
                actor.values.iter().filter(|(state, ..)| !pack.is_verbatim(pack[*state].named.span))
            {
                let keys: Vec<Named> = keys.iter().zip(&pack[*state].keys).map(|(key, ty)| self.key(key, ty)).collect();
                let path: Vec<&Named> = [&actor.named, &pack[*state].named].into_iter().chain(&keys).collect();
                self.data(value, &pack[*state].ty, "actor", &path);
            }
        }
        for state in pack.states.iter().filter(|state| !pack.is_verbatim(state.named.span)) {
            self.data(&state.default, &state.ty, if state.per_actor { "stat" } else { "fact" }, &[&state.named]);
        }
        for unlock in &pack.unlocks {
            let path = [&unlock.named, &Named::built_in("hint", "")];
            unlock.hint.constant().into_iter().for_each(|hint| self.data(hint, &Type::Text, "unlock", &path));
        }
        for (&of, texts) in &pack.displays {
            for (&position, text) in texts {
                let path = [&pack.kind_displayed(of), pack.displayed(of, position)];
                text.constant().into_iter().for_each(|text| self.data(text, &Type::Text, "display", &path));
            }
        }
        for formula in pack.formulas.iter().filter(|formula| !pack.is_verbatim(formula.named.span)) {
            if let FormulaBody::Table(table) = &formula.body {
                self.table(formula, table);
            }
        }
        let walled = walled_units(pack);
        for unit in pack.units().filter(|&unit| unit.is_shipped() && !pack.is_verbatim(pack.title(unit).1)) {
            self.unit(unit, walled.contains(&unit));
        }
    }

    fn see(&mut self, message: usize, naming: Naming) {
        if !self.pack.is_verbatim(self.pack.messages[message].span) {
            self.seen.entry(message).or_insert(naming);
        }
    }

    fn line(&mut self, set: &Named, line: &Line, all: &[Line]) {
        let Some(message) = line.text.message() else { return };
        let speaker = super::sets::speaker(self.pack, line, all).map(|speaker| format!("Said by {speaker}."));
        let answered = line.reply.as_ref().and_then(|reply| all[reply.to].text.message());
        let answers = answered.map(|message| format!("It answers: {}", source::icu(&self.pack.messages[message])));
        let context: Vec<String> = speaker.into_iter().chain(answers).chain([line.id.doc.clone()]).collect();
        let context = format!("A line of `{}`. {}", set.name, context.join("\n"));
        let id = line.gap.is_none().then(|| line.id.name.clone());
        self.see(message, Naming { id, known_as: Some(line.id.oldest().into()), context });
    }

    fn key(&self, key: &Constant, ty: &Type) -> Named {
        match (ty, key.index()) {
            (Type::Enum(id), Some(member)) => self.pack.types[*id].members[member].clone(),
            (Type::Actor, Some(actor)) => self.pack.actors[actor].named.clone(),
            _ => Named::built_in(key.number().unwrap_or_default().to_string(), ""),
        }
    }

    fn table(&mut self, formula: &Formula, table: &Table) {
        if let Some(default) = table.default.as_ref().and_then(Expr::constant) {
            self.data(default, &formula.result, "default", &[&formula.named]);
        }
        for ((row, column), cell) in &table.cells {
            let Some(value) = cell.value.constant().filter(|_| cell.written.is_some()) else { continue };
            let row =
                table.row_numbers.get(*row).map_or(Constant::Int(*row as i64), |&number| Constant::Number(number));
            let keys = [row, Constant::Int(*column as i64)];
            let keys: Vec<Named> =
                keys.iter().zip(&formula.params.fields).map(|(key, axis)| self.key(key, &axis.ty)).collect();
            let path: Vec<&Named> = [&formula.named].into_iter().chain(&keys).collect();
            self.data(value, &formula.result, "table", &path);
        }
    }

    /// Names each text in a value by the way to it.
    fn data(&mut self, value: &Constant, ty: &Type, word: &str, path: &[&Named]) {
        match (value, ty.present()) {
            // Several things may share a constant, which has a name of its own.
            (&Constant::Message(_, message), _)
                if self.pack.messages[message].owner.name.starts_with(Keyword::Const.word()) =>
            {
                self.see(message, Naming::default());
            }
            (&Constant::Message(_, message), _) => {
                let [id, known_as] = dotted(word, path);
                let names: Vec<String> = path.iter().map(|part| format!("`{}`", part.name)).collect();
                let docs = path.iter().skip(1).map(|part| part.doc.as_str()).filter(|doc| !doc.is_empty());
                let context =
                    docs.fold(format!("In the {word} {}.", names.join(" > ")), |context, doc| context + "\n" + doc);
                self.see(message, Naming { id: Some(id), known_as: Some(known_as), context });
            }
            (Constant::Items(fields), Type::Record(id)) => {
                for (value, field) in fields.iter().zip(&self.pack.types[*id].fields) {
                    self.data(value, &field.ty, word, &[path, &[&field.named]].concat());
                }
            }
            (Constant::Items(_), _) => self.constant(value),
            _ => {}
        }
    }

    fn constant(&mut self, value: &Constant) {
        match value {
            Constant::Message(_, message) => self.in_a_rule(*message),
            Constant::Items(items) => items.iter().for_each(|item| self.constant(item)),
            _ => {}
        }
    }

    fn in_a_rule(&mut self, message: usize) {
        let context = match self.pack.messages[message].owner.name.split_once('.') {
            Some((word, name)) => format!("In the {} `{name}`.", crate::packs::bare(word)),
            None => String::new(),
        };
        self.see(message, Naming { context, ..Naming::default() });
    }

    fn unit(&mut self, unit: Unit, is_behind_wall: bool) {
        let (pack, mut unseen) = (self.pack, HashSet::<*const Expr>::new());
        pack.walk(unit, &mut |part| {
            unseen.extend(only_for_rules(pack, part).into_iter().map(std::ptr::from_ref));
            let Part::Expr(expr) = part else { return };
            match &expr.kind {
                _ if unseen.contains(&std::ptr::from_ref(expr)) => {}
                ExprKind::Constant(value) => self.constant(value),
                ExprKind::Message(message, _) => {
                    self.in_a_rule(*message);
                    self.behind_wall.extend(is_behind_wall.then_some(*message));
                }
                _ => {}
            }
        });
    }
}

/// The operands of a part that never reach a player: those that it compares, measures, or keeps for the game's code.
fn only_for_rules<'a>(pack: &Pack, part: Part<'a>) -> Vec<&'a Expr> {
    match part {
        Part::Expr(expr) => match &expr.kind {
            ExprKind::Compare(_, sides) => sides.iter().collect(),
            ExprKind::Builtin(Function::Length | Function::Contains, operands) => operands.iter().collect(),
            ExprKind::Member(item, set) if let SetKind::List(list) = &set.kind => vec![item, list],
            _ => Vec::new(),
        },
        Part::Stmt(stmt) => match &stmt.kind {
            StmtKind::Set(place, value) | StmtKind::Append(place, value)
                if pack.is_verbatim(pack[place.state].named.span) =>
            {
                vec![value]
            }
            _ => Vec::new(),
        },
        Part::Set(_) => Vec::new(),
    }
}

/// Those behind the wall, and all that they lead to.
fn walled_units(pack: &Pack) -> HashSet<Unit> {
    let mut waiting: Vec<Unit> = pack.units().filter(|&unit| pack.is_walled(unit)).collect();
    let mut reached: HashSet<Unit> = waiting.iter().copied().collect();
    while let Some(unit) = waiting.pop() {
        pack.walk(unit, &mut |part| {
            let mut next: Vec<Unit> = pack.callees(part).into_iter().map(|(callee, _)| callee).collect();
            if let Part::Stmt(stmt) = part
                && let StmtKind::Schedule { task, .. } = stmt.kind
                && pack[task].kind == TaskKind::Routine
            {
                next.push(Unit::Task(task));
            }
            waiting.extend(next.into_iter().filter(|&callee| reached.insert(callee)));
        });
    }
    reached
}
