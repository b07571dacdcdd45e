//! A writer's sheet of lines, one to a row.

use std::collections::HashMap;
use std::sync::Arc;

use super::header::are_alike;
use super::sheet::label;
use super::speech::{Spoken, is_an_id};
use super::{Declaration, Resolver};
use crate::diagnostic::{Code, Diagnostic, Fix, listing, nearest};
use crate::packs::bare;
use crate::schema::{Keyword, Line};
use crate::source::Span;
use crate::syntax::sheets::names::{Vocabulary, plain};
use crate::syntax::sheets::{Cell, Sheet, cell_at};
use crate::syntax::tree::{Entry, Name, Node, Value};
use crate::texts::Gap;

/// A heading, and what its column is for. A column for a property has that property's name.
type Headings = &'static [(&'static str, &'static str)];

const TEXT: &str = "the text";
const NOTE: &str = "the note";
const ANSWERS: &str = "the line that it answers";
const OF_ALL: Headings = &[
    ("text", TEXT),
    ("line", TEXT),
    ("id", "id"),
    ("line-id", "id"),
    ("when", "when"),
    ("was", "was"),
    ("note", NOTE),
    ("notes", NOTE),
];
const OF_LINES: Headings = &[("priority", "priority")];
const OF_BARKS: Headings = &[
    ("speaker", "self"),
    ("character", "self"),
    ("self", "self"),
    ("cooldown", "cooldown"),
    ("once", "once"),
    ("reply-to", ANSWERS),
    ("after", "after"),
];

/// What each column is for, and its position from 0.
type Plan = Vec<(String, usize)>;

fn cell_for(purpose: &str, plan: &Plan, row: &[Cell]) -> Option<Cell> {
    let (_, column) = plan.iter().find(|(planned, _)| planned == purpose)?;
    Some(cell_at(row, *column)).filter(|cell| !cell.is_blank())
}

fn id_in(text: &str) -> String {
    let has_only_spaces_amiss = !is_an_id(text) && is_an_id(&text.replace(' ', "-"));
    if has_only_spaces_amiss { plain(text) } else { text.into() }
}

impl Resolver<'_, '_, '_> {
    pub(super) fn lines_in_sheet(&mut self, set: &Declaration, part: &Node, lines: &mut Vec<Spoken>) {
        let Some(from) = self.sheet_of(part) else { return };
        let reported = self.reader.diagnostics.len();
        if let Some(sheet) = self.open_sheet(part, from)
            && let Some(header) = self.header_of_lines(&sheet, part, from)
            && let Some(plan) = self.plan_lines(set, part, &sheet.rows[header..], sheet.separator.is_some())
        {
            self.rows_of_lines(&sheet, header, &plan, lines);
        }
        self.resolved.lacks_members |= self.reader.diagnostics.len() > reported;
    }

    fn reject(&mut self, code: Code, cell: &Cell, message: impl Into<String>) -> &mut Diagnostic {
        let diagnostic = self.reader.report(code, cell.span, message);
        diagnostic.cell = Some((cell.row, cell.column));
        diagnostic
    }

    /// Its position among the filled rows.
    fn header_of_lines(&mut self, sheet: &Sheet, part: &Node, from: &Entry) -> Option<usize> {
        let heads_the_text = |cell: &Cell| OF_ALL.contains(&(&plain(&cell.text), TEXT));
        let is_named =
            |row: &[Cell]| part.prop("header").is_none_or(|given| given.value == Value::Int(row[0].row as i128));
        let found = sheet.rows.iter().position(|row| is_named(row) && row.iter().any(heads_the_text));
        if found.is_none() {
            self.reader
                .report(Code::TableShape, part.prop("header").unwrap_or(from).span, "the sheet has no header")
                .help("put one above the lines, with `text` over their words");
        }
        found
    }

    /// `rows` starts with the header.
    fn plan_lines(&mut self, set: &Declaration, part: &Node, rows: &[Vec<Cell>], is_delimited: bool) -> Option<Plan> {
        let is_barks = set.keyword == Keyword::Barks;
        let known = OF_ALL.iter().chain(if is_barks { OF_BARKS } else { OF_LINES });
        let parameters = set.node.args.iter().skip(1).filter(|_| is_barks).filter_map(Entry::name);
        let parameters: Vocabulary = parameters.map(|name| name.text).collect();
        let ignored = part.prop("ignore").map(|ignore| self.reader.names_in(ignore)).unwrap_or_default();

        let (mut plan, mut strays) = (Plan::new(), Vec::new());
        for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
            let heading = cell_at(&rows[0], column);
            let is_empty = || rows.iter().all(|row| row.get(column).is_none_or(Cell::is_blank));
            if ignored.iter().any(|name| plain(&name.text) == plain(&label(&heading))) || is_empty() {
                continue;
            }
            let usual = known.clone().find(|(word, _)| *word == plain(&heading.text)).map(|(_, purpose)| *purpose);
            match parameters.find(&heading.text).map(String::as_str).or(usual) {
                Some(purpose) if plan.iter().any(|(planned, _)| planned == purpose) => {
                    let earlier = cell_for(purpose, &plan, &rows[0]).map(|cell| label(&cell)).unwrap_or_default();
                    let message = format!("the columns `{earlier}` and `{}` would hold the same thing", heading.text);
                    self.reject(Code::Repeated, &heading, message).help("rename one of them, or list it in `ignore=`");
                    return None;
                }
                None if heading.is_blank() && is_delimited && column >= rows[0].len() => {
                    let mut cells = rows.iter().filter_map(|row| row.get(column));
                    self.reject(
                        Code::TableShape,
                        cells.find(|cell| !cell.is_blank())?,
                        "this cell has no heading above it",
                    )
                    .help("put a text that holds the file's separator in double quotes, or give this column a heading");
                    return None;
                }
                Some(purpose) => plan.push((purpose.into(), column)),
                None => strays.push(heading),
            }
        }
        let Some(first) = strays.first() else { return Some(plan) };

        // A misspelt criterion would otherwise let its line be said anywhere.
        let labels: Vec<String> = strays.iter().map(label).collect();
        let list = ignored.iter().map(|name| name.text.replace(['"', '\\'], " ")).chain(labels.clone());
        let list = format!("\"{}\"", list.collect::<Vec<_>>().join(", "));
        let words = || known.clone().map(|(word, _)| *word).chain(parameters.names.iter().map(String::as_str));
        let slip = labels.iter().find_map(|label| Some((label, nearest(label, words())?)));
        let diagnostic = self.reject(Code::TableShape, first, format!("a line has no use for {}", listing(&labels)));
        match (slip, part.prop("ignore"), part.prop("from")) {
            (Some((label, meant)), ..) => _ = diagnostic.help(format!("is `{label}` a slip for `{meant}`?")),
            (None, Some(ignore), _) => {
                diagnostic.fix = Some(Fix { span: ignore.span, replacement: list.clone(), is_certain: false })
            }
            (None, None, from) => diagnostic.fix = from.map(|from| Fix::after(from.span, format!(" ignore={list}"))),
        }
        diagnostic
            .help
            .get_or_insert(format!("the columns can be {}; skip others with `ignore={list}`", listing(words())));
        None
    }

    fn rows_of_lines(&mut self, sheet: &Sheet, header: usize, plan: &Plan, lines: &mut Vec<Spoken>) {
        let mut replies = Vec::new();
        let starts = sheet.rows[header..].iter().map(|row| self.start_of(row)).collect();
        for row in sheet.rows[header + 1..].iter().filter(|row| !are_alike(row, &sheet.rows[header])) {
            let Some(node) = self.row_of_a_line(sheet, plan, row) else { continue };
            replies.extend(cell_for(ANSWERS, plan, row).map(|cell| (lines.len(), cell)));
            let gap = node.prop("id").is_none().then(|| self.gap_in(sheet, &starts, plan, row));
            lines.push(Spoken { gap, ..self.spoken(node, None) });
        }
        let positions: HashMap<String, usize> =
            lines.iter().enumerate().map(|(position, line)| (line.id.name.clone(), position)).collect();
        for (reply, cell) in &replies {
            lines[*reply].answers = positions.get(&id_in(&cell.text)).copied();
            if lines[*reply].answers.is_none() {
                self.reject(Code::UnknownName, cell, format!("no line has the id `{}`", cell.text))
                    .suggest(&cell.text, lines.iter().map(|line| line.id.name.as_str()));
            }
        }
        for (reply, cell) in &replies {
            let chain = std::iter::successors(Some(*reply), |&line| lines[line].answers);
            if chain.take(crate::limits::REPLIES + 2).count() > crate::limits::REPLIES + 1 {
                let message = format!("these replies go in a circle, or more than {} deep", crate::limits::REPLIES);
                self.reject(Code::Circle, cell, message);
                lines[*reply].answers = None;
            }
            self.drop_repeated_criteria(*reply, lines);
        }
    }

    /// The row as if it had been typed.
    fn row_of_a_line(&mut self, sheet: &Sheet, plan: &Plan, row: &[Cell]) -> Option<Node> {
        let Some(text) = cell_for(TEXT, plan, row) else {
            let stray = plan
                .iter()
                .filter(|(purpose, _)| purpose != NOTE)
                .find_map(|(purpose, _)| cell_for(purpose, plan, row))?;
            self.reject(Code::BadCell, &stray, "this row has no text").help("write its line, or clear the row");
            return None;
        };
        let mut node = Node {
            name: Name::new(Line::Bark.word(), text.span),
            args: vec![sheet.entry(&text)],
            doc: cell_for(NOTE, plan, row).map(|note| note.text).unwrap_or_default(),
            span: row[0].span.to(row[row.len() - 1].span),
            ..Node::default()
        };
        for (purpose, _) in plan.iter().filter(|(purpose, _)| ![TEXT, NOTE, ANSWERS].contains(&purpose.as_str())) {
            let Some(cell) = cell_for(purpose, plan, row) else { continue };
            let mut entry = sheet.entry(&cell);
            match (purpose.as_str(), entry.in_sheet.as_ref().and_then(|meaning| meaning.not_text.clone())) {
                ("id" | "was", Some(problem)) => {
                    _ = self.reject(Code::BadCell, &cell, format!("this cell {}", problem.what)).help(problem.help)
                }
                ("id", None) => entry = Entry::word(&id_in(&cell.text), cell.span),
                ("was", None) => {
                    let ids: Vec<String> = cell.text.split([',', ';', '\n']).map(|id| id_in(id.trim())).collect();
                    entry = Entry::word(&ids.join(","), cell.span);
                }
                ("self", _)
                    if ["anyone", "any", "anybody"].contains(&plain(&cell.text).as_str())
                        && !self.is_an_actor(&cell) =>
                {
                    continue;
                }
                ("self", _) if plain(&cell.text) == "opener" && !self.is_an_actor(&cell) => {
                    entry = Entry::word("opener", cell.span)
                }
                ("self", _) if cell.text.contains([',', '/', ';']) && !cell.text.contains(['(', '[']) => {
                    self.reject(Code::BadCell, &cell, "a line has one speaker")
                        .help("leave this empty, and write `self in (mira, kael)` under `when`");
                    continue;
                }
                ("once", _) => entry.value = Value::Bool(self.is_ticked(&cell)),
                _ => {}
            }
            node.props.push((Name::new(purpose, cell.span), entry));
        }
        let is_a_reply = cell_for(ANSWERS, plan, row).is_some();
        if is_a_reply { self.as_a_reply(node, &text) } else { self.as_an_opening(node, plan, row) }
    }

    fn as_an_opening(&mut self, node: Node, plan: &Plan, row: &[Cell]) -> Option<Node> {
        let has_replies = plan.iter().any(|(purpose, _)| purpose == ANSWERS);
        if let Some(after) = cell_for("after", plan, row).filter(|_| has_replies) {
            self.reject(Code::BadCell, &after, "only a reply comes after a line")
                .help("fill in `reply to`, or clear this cell");
            return None;
        }
        Some(node)
    }

    fn as_a_reply(&mut self, mut node: Node, text: &Cell) -> Option<Node> {
        let Some(speaker) = node.props.iter().position(|(name, _)| name.text == "self") else {
            self.reject(Code::BadCell, text, "this reply has no speaker");
            return None;
        };
        node.args.insert(0, node.props.remove(speaker).1);
        node.name.text = Line::Reply.word().into();
        Some(node)
    }

    fn is_an_actor(&self, cell: &Cell) -> bool {
        self.declarations.of(&[Keyword::Actor]).any(|actor| plain(bare(&actor.named.name)) == plain(&cell.text))
    }

    /// Writers fill a parameter's column all the way down, so a reply may repeat what its first line has.
    fn drop_repeated_criteria(&mut self, reply: usize, lines: &mut [Spoken]) {
        let first =
            std::iter::successors(Some(reply), |&line| lines[line].answers).take(crate::limits::REPLIES + 1).last();
        let opening = lines[first.unwrap_or(reply)].node.props.clone();
        let is_a_criterion = |(name, _): &mut (Name, Entry)| Line::Reply.form().property(&name.text).is_none();
        for (name, entry) in lines[reply].node.props.extract_if(.., is_a_criterion) {
            let words = |entry: &Entry| plain(self.reader.sources.text(entry.span));
            if !opening.iter().any(|(same, given)| same.text == name.text && words(given) == words(&entry)) {
                let message = format!("a reply has the `{}` of the line that it answers", name.text);
                self.reader.report(Code::BadCell, entry.span, message).help("clear this cell");
            }
        }
    }

    fn is_ticked(&mut self, cell: &Cell) -> bool {
        let word = cell.text.trim_start_matches('#').to_lowercase();
        let is_yes = ["yes", "y", "x", "true", "1", "once", "✓", "✔"].contains(&word.as_str());
        if !is_yes && !["no", "n", "false", "0"].contains(&word.as_str()) {
            self.reject(Code::BadCell, cell, "this cell is neither yes nor no").help("write `yes`, or leave it empty");
        }
        is_yes
    }

    /// Only a quote and padding stand between a row's start and its first cell.
    fn start_of(&self, row: &[Cell]) -> Span {
        let start = self.reader.sources[row[0].span.file].text[..row[0].span.start].trim_end_matches([' ', '"']).len();
        Span { start, end: start, ..row[0].span }
    }

    fn gap_in(&self, sheet: &Sheet, starts: &Arc<[Span]>, plan: &Plan, row: &[Cell]) -> Gap {
        // A file of one column shows no separator, so its name decides.
        let is_one_column = sheet.rows.iter().all(|row| row.len() == 1);
        let is_csv = self.reader.sources[row[0].span.file].path.to_lowercase().ends_with(".csv");
        let separator = sheet.separator.map(|found| if is_one_column && is_csv { ',' } else { found });
        let Some(separator) = separator.map(String::from) else { return Gap::ByHand };
        let source = &self.reader.sources[row[0].span.file].text;
        match plan.iter().find(|(purpose, _)| purpose == "id") {
            None => Gap::Column { row: self.start_of(row), others: starts.clone(), separator },
            Some(&(_, column)) if column < row.len() => Gap::Text { at: row[column].span, before: "".into() },
            Some(&(_, column)) => {
                let last = row[row.len() - 1].span;
                let after_last =
                    last.end + source[last.end..].find([',', ';', '\t', '\r', '\n']).unwrap_or(source.len() - last.end);
                let wanted = column + 1 - row.len();
                let present =
                    source[after_last..].chars().take(wanted).take_while(|&next| Some(next) == sheet.separator).count();
                let start = after_last + present * separator.len();
                // An empty cell may be a pair of quotes.
                let end = start + if source[start..].starts_with("\"\"") { 2 } else { 0 };
                let is_plain =
                    present == wanted || source[end..].chars().next().is_none_or(|next| "\r\n".contains(next));
                let before = separator.repeat(wanted - present);
                if is_plain { Gap::Text { at: Span { start, end, ..last }, before } } else { Gap::ByHand }
            }
        }
    }
}
