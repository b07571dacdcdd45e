//! The index of a set of lines: a tree for each rank, by the values that their conditions ask for.
//! `kernel/src/values/index.rs` walks it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::model::{Comparison, Constant, Type};
use crate::typed::{Expr, ExprKind, Line, Part, StateId, VariableId};

/// Every key is worked out for every choice.
const MOST_KEYS: usize = 8;
/// A key that fewer lines ask about is quicker to test.
const FEWEST_USES: usize = 4;

/// What a condition asks about.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Variable(VariableId),
    State(StateId, Option<Box<Subject>>),
}

fn subject(expr: &Expr) -> Option<Subject> {
    match &expr.kind {
        ExprKind::Variable(id) => Some(Subject::Variable(*id)),
        ExprKind::Convert(inner) if inner.ty.present() == expr.ty.present() => subject(inner),
        ExprKind::Read(place) if place.keys.is_empty() => {
            let owner = place.owner.as_ref().map_or(Some(None), |owner| Some(Some(subject(owner)?.into())))?;
            Some(Subject::State(place.state, owner))
        }
        _ => None,
    }
}

/// A condition that holds for just one value of its subject.
struct Test<'a> {
    subject: Subject,
    read: &'a Expr,
    value: &'a Constant,
}

/// `params` are those that cannot be `none`, and so can be read through before any condition has held.
fn test<'a>(condition: &'a Expr, params: &[VariableId]) -> Option<Test<'a>> {
    let ExprKind::Compare(Comparison::Equal, sides) = &condition.kind else { return None };
    let (read, value) =
        [(0, 1), (1, 0)].into_iter().find_map(|(read, value)| Some((&sides[read], sides[value].constant()?)))?;
    let subject =
        subject(read).filter(|_| matches!(read.ty.present(), Type::Bool | Type::Int | Type::Actor | Type::Enum(_)))?;
    let is_safe = match &subject {
        Subject::State(_, Some(owner)) => matches!(**owner, Subject::Variable(id) if params.contains(&id)),
        Subject::State(_, None) | Subject::Variable(_) => true,
    };
    is_safe.then_some(Test { subject, read, value })
}

/// Whether skipping it changes nothing: it makes no roll, and cannot fail.
fn is_harmless(condition: &Expr) -> bool {
    use ExprKind::*;
    let mut is_harmless = true;
    condition.walk(&mut |part| {
        is_harmless &= matches!(
            part,
            Part::Expr(Expr {
                kind: Constant(_)
                    | Variable(_)
                    | Read(_)
                    | Field(..)
                    | Convert(_)
                    | Not(_)
                    | And(_)
                    | Or(_)
                    | Compare(..)
                    | Has(_)
                    | Tested(..),
                ..
            })
        );
    });
    is_harmless
}

#[derive(Default)]
struct Node {
    lines: Vec<usize>,
    /// By the position of a key, and then in the order of the values' words.
    branches: BTreeMap<usize, BTreeMap<i64, (Constant, Node)>>,
}

impl Node {
    fn data(&self) -> Constant {
        let items = |items: Vec<Constant>| Constant::Items(items.into());
        let branch = |(&key, nodes): (&usize, &BTreeMap<i64, (Constant, Node)>)| {
            let (values, nodes) = nodes.values().map(|(value, node)| (value.clone(), node.data())).unzip();
            items(vec![Constant::Int(key as i64), items(values), items(nodes)])
        };
        let lines = self.lines.iter().map(|&line| Constant::Int(line as i64)).collect();
        items(vec![items(lines), items(self.branches.iter().map(branch).collect())])
    }
}

pub struct Index<'a> {
    pub keys: Vec<&'a Expr>,
    /// From the highest rank down: a record of its tree, and how many lines it has.
    pub ranks: Constant,
    pub has_ties: bool,
    /// For each line, the conditions that are left to test, each with its number from 1.
    pub remaining: Vec<Vec<(usize, &'a Expr)>>,
}

impl<'a> Index<'a> {
    /// With `only_criteria`, every part of a `when=` is left to test, so that `why` can name the one that is false.
    pub fn of(lines: &'a [Line], params: &[VariableId], only_criteria: bool) -> Self {
        let tests = |line: &'a Line| -> Vec<(usize, Test<'a>)> {
            let conditions =
                line.conditions().into_iter().take(if only_criteria { line.criteria.len() } else { usize::MAX });
            let early = conditions.take_while(|condition| is_harmless(condition));
            early.enumerate().filter_map(|(position, condition)| Some((position, test(condition, params)?))).collect()
        };
        let openings = || lines.iter().enumerate().filter(|(_, line)| line.reply.is_none());
        let mut uses: IndexMap<Subject, (usize, &Expr)> = IndexMap::new();
        for (_, Test { subject, read, .. }) in openings().flat_map(|(_, line)| tests(line)) {
            uses.entry(subject).or_insert((0, read)).0 += 1;
        }
        uses.retain(|_, (count, _)| *count >= FEWEST_USES);
        uses.sort_by_key(|_, (count, _)| Reverse(*count));
        uses.truncate(MOST_KEYS);

        let mut ranks: BTreeMap<Reverse<i64>, (Node, i64)> = BTreeMap::new();
        let numbered = |line: &'a Line| (1..).zip(line.conditions()).collect();
        let mut remaining: Vec<Vec<(usize, &Expr)>> = lines.iter().map(numbered).collect();
        for (position, line) in openings() {
            let mut way = BTreeMap::new();
            for (condition, Test { subject, value, .. }) in tests(line) {
                if let Some(key) = uses.get_index_of(&subject).filter(|key| !way.contains_key(key)) {
                    way.insert(key, value);
                    remaining[position].retain(|(number, _)| *number != condition + 1);
                }
            }
            let (root, size) = ranks.entry(Reverse(line.priority)).or_default();
            *size += 1;
            let leaf = way.into_iter().fold(root, |node, (key, value)| {
                let order = match *value {
                    Constant::Int(int) => int,
                    Constant::Actor(id) => id as i64,
                    _ => tagalong_abi::layout::NONE,
                };
                &mut node
                    .branches
                    .entry(key)
                    .or_default()
                    .entry(order)
                    .or_insert_with(|| (value.clone(), Node::default()))
                    .1
            });
            leaf.lines.push(position);
        }
        Self {
            keys: uses.into_values().map(|(_, read)| read).collect(),
            has_ties: ranks.values().any(|(_, size)| *size > 1),
            ranks: Constant::Items(
                ranks
                    .values()
                    .map(|(root, size)| Constant::Items([root.data(), Constant::Int(*size)].into()))
                    .collect(),
            ),
            remaining,
        }
    }
}
