//! Turns the sheet that a `from=` names into the lines that its table would have if it were typed.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::header::{Guess, are_alike};
use super::layout::{Columns, Layout, Rows};
use super::{Reader, Resolver};
use crate::diagnostic::{Code, Diagnostic, Fix, listing, nearest};
use crate::schema::READING;
use crate::source::Span;
use crate::syntax::expression::is_name;
use crate::syntax::files;
use crate::syntax::sheets::messages::{cell_name, column_name};
use crate::syntax::sheets::names::{hyphenated, plain};
use crate::syntax::sheets::{self, Cell, Problem, Request, Sheet, cell_at};
use crate::syntax::tree::{Entry, Name, Node, Value};

/// Each sheet that has been read, by its path, `sheet=` and `encoding=`, so that an enum and a table can share one.
pub type Sheets = HashMap<(String, [Option<String>; 2]), Option<Rc<Sheet>>>;

/// What a line's `from=` gives.
#[derive(Default)]
pub struct Lines {
    /// The header, and then the rows.
    pub nodes: Vec<Node>,
    /// Something is already reported, so a gap proves nothing.
    pub is_damaged: bool,
}

impl Resolver<'_, '_, '_> {
    pub(super) fn sheet_lines(&mut self, line: &Node, layout: &Layout) -> Lines {
        let Some(from) = self.sheet_of(line) else { return Lines::default() };
        let reported = self.reader.diagnostics.len();
        let nodes = self
            .open_sheet(line, from)
            .and_then(|sheet| Reading { reader: self.reader, sheet: &sheet, layout, line, from }.lines());
        Lines {
            is_damaged: nodes.is_none() || self.reader.diagnostics.len() > reported,
            nodes: nodes.unwrap_or_default(),
        }
    }

    /// A line's `from=`.
    pub(super) fn sheet_of<'n>(&mut self, line: &'n Node) -> Option<&'n Entry> {
        if let Some(stray) = READING.iter().find(|property| line.prop(property.name).is_some()) {
            self.reader.required(line, "from", &format!("\"sheet.csv\" {}=...", stray.name));
        }
        line.prop("from")
    }

    pub(super) fn open_sheet(&mut self, line: &Node, from: &Entry) -> Option<Rc<Sheet>> {
        let request = request(line, from, self.reader)?;
        let options = [&request.tab, &request.encoding].map(|name| name.as_ref().map(|name| name.text.to_lowercase()));
        let known = self.sheets.entry((request.path.clone(), options));
        known
            .or_insert_with(|| {
                sheets::read(self.files, &request, self.reader.sources, self.reader.diagnostics).map(Rc::new)
            })
            .clone()
    }
}

/// Which file a line's `from=` names, and how to read it.
pub fn request(line: &Node, from: &Entry, reader: &mut Reader) -> Option<Request> {
    let name = reader.word(from).and(from.as_typed())?;
    let [tab, encoding] = ["sheet", "encoding"].map(|key| {
        let entry = line.prop(key)?;
        // A sheet may be called `2024`.
        Some(entry.name().unwrap_or_else(|| Name::new(reader.sources.text(entry.span), entry.span)))
    });
    let path = files::join(name.span.file, &name.text, reader.sources);
    Some(Request { path, named_at: name.span, from_at: from.span, tab, encoding })
}

struct Reading<'r, 's> {
    reader: &'r mut Reader<'s>,
    sheet: &'r Sheet,
    layout: &'r Layout,
    line: &'r Node,
    from: &'r Entry,
}

/// What each column is for. A column is known by its heading.
struct Plan {
    key: Cell,
    /// With one row to a pair.
    second_key: Option<Cell>,
    values: Vec<Cell>,
    was: Option<Cell>,
}

fn take(headings: &mut Vec<Cell>, is_it: impl Fn(&Cell) -> bool) -> Option<Cell> {
    headings.iter().position(is_it).map(|position| headings.remove(position))
}

/// How `ignore=` names a column: by its heading, or by its letter if it has none.
pub(super) fn label(heading: &Cell) -> String {
    if plain(&heading.text).is_empty() {
        column_name(heading.column)
    } else {
        heading.text.replace([',', '"', '\\', '\n'], " ")
    }
}

fn under(heading: &Cell, row: &[Cell]) -> Cell {
    cell_at(row, heading.column - 1)
}

impl Reading<'_, '_> {
    fn lines(&mut self) -> Option<Vec<Node>> {
        let sheet = self.sheet;
        if sheet.rows.is_empty() {
            self.reader.report(Code::TableShape, self.from.span, "this spreadsheet has no table in it");
            return None;
        }
        let position = self.header()?;
        let (header, body) = (
            position.map(|position| &sheet.rows[position]),
            &sheet.rows[position.map_or(0, |position| position + 1)..],
        );
        let used: BTreeSet<usize> =
            header.into_iter().chain(body).flatten().filter(|cell| !cell.is_blank()).map(|cell| cell.column).collect();
        let heading = |column: usize| match header {
            Some(header) => cell_at(header, column - 1),
            None => cell_at(&body[0], column - 1).emptied(),
        };
        let headings = self.without_ignored(used.into_iter().map(heading).collect())?;
        let plan = self.plan(headings, body, header.is_some())?;

        let mut nodes = vec![self.header_line(&plan)];
        let mut seen = HashMap::new();
        // A long sheet may repeat its header.
        for row in body.iter().filter(|row| !header.is_some_and(|header| are_alike(row, header))) {
            nodes.extend(self.row_line(&plan, row, &mut seen));
        }
        Some(nodes)
    }

    fn reject(&mut self, code: Code, cell: &Cell, message: impl Into<String>) -> &mut Diagnostic {
        let diagnostic = self.reader.report(code, cell.span, message);
        diagnostic.cell = Some((cell.row, cell.column));
        diagnostic
    }

    /// Its position among the filled rows, which is `None` for `header=0`.
    fn header(&mut self) -> Option<Option<usize>> {
        let (rows, needs_names) = (&self.sheet.rows, matches!(self.layout.columns, Columns::Named { .. }));
        let Some(entry) = self.line.prop("header") else {
            let if_none = if needs_names { "" } else { ", or `header=0` if it has none" };
            let (position, message, help) = match self.layout.guess_header(rows) {
                Guess::Sure(position) => return Some(Some(position)),
                Guess::Unsure(position) => (
                    position,
                    "this may or may not be the header",
                    format!("add `header={}` after `from=` if it is{if_none}", rows[position][0].row),
                ),
                Guess::Missing(position) if let Columns::Named { kind, .. } = &self.layout.columns => (
                    position,
                    "the sheet has no header",
                    format!("no row names any {kind}; put a header above the data"),
                ),
                Guess::Missing(position) => (
                    position,
                    "the sheet has no header",
                    "put one above the data, or add `header=0` after `from=`".into(),
                ),
            };
            self.reject(Code::TableShape, &rows[position][0], message).help(help);
            return None;
        };
        let found = rows.iter().position(|row| entry.value == Value::Int(row[0].row as i128));
        if found.is_none() && (entry.value != Value::Int(0) || needs_names) {
            self.reader
                .report(Code::TableShape, entry.span, "the sheet has no header in such a row")
                .help("give the row's number as the spreadsheet shows it");
            return None;
        }
        Some(found)
    }

    fn without_ignored(&mut self, mut headings: Vec<Cell>) -> Option<Vec<Cell>> {
        let Some(ignore) = self.line.prop("ignore") else { return Some(headings) };
        let (labels, mut are_known): (Vec<String>, _) = (headings.iter().map(label).collect(), true);
        for name in self.reader.names_in(ignore).into_iter().filter(|name| !name.text.is_empty()) {
            headings.retain(|heading| plain(&label(heading)) != plain(&name.text));
            if labels.iter().all(|label| plain(label) != plain(&name.text)) {
                self.reader
                    .report(Code::UnknownName, name.span, format!("the sheet has no column called `{}`", name.text))
                    .suggest(&name.text, labels.iter().map(String::as_str));
                are_known = false;
            }
        }
        are_known.then_some(headings)
    }

    fn plan(&mut self, mut headings: Vec<Cell>, body: &[Vec<Cell>], has_header: bool) -> Option<Plan> {
        let layout = self.layout;
        let is_wanted = |heading: &Cell| matches!(&layout.columns, Columns::Named { names, .. } if names.find(&heading.text).is_some());
        let was =
            take(&mut headings, |heading| layout.can_rename && plain(&heading.text) == "was" && !is_wanted(heading));
        let has_blank_corner = headings.first().is_some_and(Cell::is_blank);
        let named_key = take(&mut headings, |heading| !has_blank_corner && layout.heads_the_rows(heading));
        let may_be_pairs =
            (named_key.is_some() || matches!(layout.rows, Rows::New(_))) && !headings.iter().any(is_wanted);
        let pair = layout.pair().filter(|_| may_be_pairs);
        if named_key.is_none() && self.reports_columns_before_the_names(&headings, body) {
            return None;
        }
        let second_key =
            pair.and_then(|[_, second]| take(&mut headings, |heading| plain(&heading.text) == plain(second)));
        let Some(key) = named_key.or_else(|| take(&mut headings, |_| true)) else {
            self.reader.report(Code::TableShape, self.from.span, "the sheet has no column left for the rows' names");
            return None;
        };

        let unheaded = headings
            .iter()
            .filter(|heading| has_header && heading.is_blank() && !matches!(layout.columns, Columns::None));
        if let Some(stray) =
            unheaded.flat_map(|heading| body.iter().map(|row| under(heading, row))).find(|cell| !cell.is_blank())
        {
            let help = format!("name its column, or skip it with `ignore=\"{}\"`", column_name(stray.column));
            self.reject(Code::BadCell, &stray, "this cell has no heading above it").help(help);
            return None;
        }
        let values = match &layout.columns {
            Columns::None => Vec::new(),
            Columns::Any => headings,
            Columns::One(name) => self.only_value(headings, name, &key)?,
            Columns::Named { .. } if second_key.is_some() => {
                self.only_value(headings, &self.line.args[0].name()?.text, &key)?
            }
            Columns::Named { names, kind, .. } => {
                let (values, extras): (Vec<Cell>, _) = headings.into_iter().partition(is_wanted);
                let mut absent: BTreeSet<&String> = names.names.iter().collect();
                for found in values.iter().filter_map(|heading| names.find(&heading.text)) {
                    absent.remove(found);
                }
                // While a column is absent, an extra one may be a slip for it.
                if !absent.is_empty() && !extras.is_empty() {
                    self.report_extras(&extras, &format!("not the name of any {kind}"), &absent);
                }
                values
            }
        };
        Some(Plan { key, second_key, values, was })
    }

    fn reports_columns_before_the_names(&mut self, headings: &[Cell], body: &[Vec<Cell>]) -> bool {
        let Rows::Known(names) = &self.layout.rows else { return false };
        let is_of_names = |heading: &Cell| body.iter().any(|row| names.find(&under(heading, row).text).is_some());
        let before = &headings[..headings.iter().position(is_of_names).unwrap_or(0)];
        if !before.is_empty() {
            self.report_extras(before, "in front of the rows' names", &BTreeSet::new());
        }
        !before.is_empty()
    }

    fn only_value(&mut self, mut headings: Vec<Cell>, name: &str, key: &Cell) -> Option<Vec<Cell>> {
        let is_named = |heading: &Cell| plain(&heading.text) == plain(name);
        if let Some(named) = take(&mut headings, is_named) {
            if let Some(second) = take(&mut headings, is_named) {
                self.reject(Code::Repeated, &second, format!("the column `{}` appears twice", second.text))
                    .label(named.span, "first here");
            }
            return Some(vec![named]);
        }
        let Some((first, extras)) = headings.split_first() else {
            self.reject(Code::TableShape, key, "the sheet has no column of values beside this one");
            return None;
        };
        if !extras.is_empty() {
            self.report_extras(
                extras,
                &format!("more than the one column of values, `{}`", label(first)),
                &BTreeSet::new(),
            );
        }
        extras.is_empty().then_some(headings)
    }

    fn report_extras(&mut self, extras: &[Cell], what: &str, absent: &BTreeSet<&String>) {
        let labels: Vec<String> = extras.iter().map(label).collect();
        let ignored = self.line.prop("ignore").and_then(Entry::string).map(|ignored| ignored.replace(['"', '\\'], " "));
        let list = format!("\"{}\"", ignored.into_iter().chain(labels.clone()).collect::<Vec<_>>().join(", "));
        let fix = match self.line.prop("ignore") {
            Some(ignore) => Fix { span: ignore.span, replacement: list.clone(), is_certain: false },
            None => Fix::after(self.from.span, format!(" ignore={list}")),
        };
        let slip =
            labels.iter().find_map(|label| Some((label, nearest(label, absent.iter().map(|name| name.as_str()))?)));
        let (verb, them) = if extras.len() == 1 { ("is", "it") } else { ("are", "them") };
        let skip = format!("to skip {them}, write `ignore={list}`");
        let diagnostic = self.reject(Code::TableShape, &extras[0], format!("{} {verb} {what}", listing(&labels)));
        diagnostic
            .help(slip.map_or(skip.clone(), |(label, meant)| format!("is `{label}` a slip for `{meant}`? Or {skip}")));
        diagnostic.fix = slip.is_none().then_some(fix);
    }

    fn column_name(&self, cell: &Cell) -> Entry {
        match &self.layout.columns {
            Columns::Named { names, .. } => Entry::word(&names.name_for(&cell.text), cell.span),
            Columns::One(_) | Columns::None | Columns::Any => Entry::word(&plain(&cell.text), cell.span),
        }
    }

    fn header_line(&self, plan: &Plan) -> Node {
        let second =
            plan.second_key.as_ref().zip(self.layout.pair()).map(|(cell, [_, second])| Entry::word(second, cell.span));
        let args = second.into_iter().chain(plan.values.iter().map(|heading| self.column_name(heading))).collect();
        Node { name: Name::new(&self.layout.key, plan.key.span), args, span: plan.key.span, ..Node::default() }
    }

    /// `seen` has the first cell that gave each name.
    fn row_line(&mut self, plan: &Plan, row: &[Cell], seen: &mut HashMap<String, Cell>) -> Option<Node> {
        let keys: Vec<Cell> =
            [&plan.key].into_iter().chain(&plan.second_key).map(|heading| under(heading, row)).collect();
        let values: Vec<Cell> = plan.values.iter().map(|heading| under(heading, row)).collect();
        if keys.iter().chain(&values).all(Cell::is_blank) {
            return None;
        }
        if let Some(blank) = keys.iter().find(|key| key.is_blank()) {
            self.reject(Code::BadCell, blank, "this cell is empty, so its row has no name")
                .help("name the row, or clear it");
            return None;
        }
        let name = Name { text: self.row_name(&keys[0])?, span: keys[0].span };
        let first = seen.entry(name.text.clone()).or_insert_with(|| keys[0].clone()).clone();
        if first.row != keys[0].row
            && (plan.second_key.is_none() || (first.text != keys[0].text && matches!(self.layout.rows, Rows::New(_))))
        {
            let message = format!(
                "`{}` in {} and `{}` are one name, `{}`",
                first.text,
                cell_name((first.row, first.column)),
                keys[0].text,
                name.text
            );
            self.reject(Code::Repeated, &keys[0], message)
                .label(first.span, "first here")
                .help("rename one of the two rows");
            return None;
        }
        let args = keys[1..]
            .iter()
            .map(|key| self.column_name(key))
            .chain(values.iter().map(|value| self.sheet.entry(value)))
            .collect();
        let was = self.former_names(plan, row, &name);
        let props =
            (!was.is_empty()).then(|| (Name::new("was", Span::default()), Entry::word(&was.join(","), name.span)));
        Some(Node {
            name,
            args,
            props: props.into_iter().collect(),
            span: row[0].span.to(row[row.len() - 1].span),
            ..Node::default()
        })
    }

    fn row_name(&mut self, key: &Cell) -> Option<String> {
        let meaning = self.sheet.entry(key).in_sheet?;
        let name = match (&self.layout.rows, meaning.as_value) {
            (Rows::Known(names) | Rows::New(names), _) => {
                meaning.not_text.map_or_else(|| Ok(names.name_for(&key.text)), Err)
            }
            (Rows::Numbers, Ok(Some(Value::Int(int)))) => Ok(int.to_string()),
            (Rows::Numbers, Ok(Some(Value::Number(number)))) => Ok(number.to_string()),
            (Rows::Numbers, reading) => reading.map(|_| hyphenated(&key.text)),
        };
        if let Err(Problem { what, help }) = &name {
            self.reject(Code::BadCell, key, format!("this cell {what}")).help(*help);
        }
        name.ok()
    }

    /// Those in the `was` column, and the spellings that saves in format 1 may have.
    fn former_names(&self, plan: &Plan, row: &[Cell], name: &Name) -> Vec<String> {
        let listed = plan.was.as_ref().map(|heading| under(heading, row).text).unwrap_or_default();
        let (own, mut names) = (under(&plan.key, row).text, Vec::new());
        let declares = matches!(self.layout.rows, Rows::New(_)) && !matches!(self.layout.columns, Columns::None);
        for former in listed.split([',', ';', '\n']).chain(declares.then_some(own.as_str())) {
            names.extend([hyphenated(former), plain(former)]);
        }
        names.dedup();
        names.retain(|former| is_name(former) && *former != name.text);
        names
    }
}
