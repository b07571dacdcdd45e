//! The expressions inside KDL strings.

mod failures;
mod style;

use std::sync::LazyLock;

use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc, Op, PrattParser};
use tagalong_abi::style::Style;

use super::tree::{Entry, Name, Value};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits;
use crate::packs::{Packs, SEPARATOR};
use crate::source::Span;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/expression/grammar.pest"]
struct Grammar;

#[derive(Clone, Debug)]
pub struct Ast {
    pub kind: AstKind,
    pub span: Span,
    depth: usize,
}

#[derive(Clone, Debug)]
pub enum AstKind {
    /// Already reported.
    Error,
    None,
    Bool(bool),
    Int(i128),
    Number(f64),
    Characters(String),
    Template(Vec<Ast>),
    /// `{n:+.2}` in a text.
    Styled(Box<Ast>, Style),
    Name(Name),
    Member(Name, Name),
    Field(Box<Ast>, Name),
    /// What stands before a `?.`.
    Maybe(Box<Ast>),
    Index(Box<Ast>, Vec<Ast>),
    Call(Box<Call>),
    List(Vec<Ast>),
    /// `(a)`, or the choices after `in`.
    Group(Vec<Ast>),
    Not(Box<Ast>),
    Negate(Box<Ast>),
    Binary(Operator, Box<[Ast; 2]>),
    If(Box<[Ast; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
    In,
    NotIn,
    Has,
    NotHas,
    Range,
    Fallback,
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<(Option<Name>, Ast)>,
    /// `for NAME in SET`.
    pub source: Option<(Name, Ast)>,
    pub filter: Option<Ast>,
    pub order: Option<Ast>,
    pub first: Option<Ast>,
    pub weight: Option<Ast>,
    pub separator: Option<Ast>,
}

impl Ast {
    pub fn new(kind: AstKind, span: Span) -> Self {
        let deepest = |items: &mut dyn Iterator<Item = &Ast>| items.map(|item| item.depth).max().unwrap_or(0);
        let below = match &kind {
            AstKind::Template(items) | AstKind::List(items) | AstKind::Group(items) => deepest(&mut items.iter()),
            AstKind::Styled(inner, _)
            | AstKind::Maybe(inner)
            | AstKind::Field(inner, _)
            | AstKind::Not(inner)
            | AstKind::Negate(inner) => inner.depth,
            AstKind::Index(base, keys) => deepest(&mut keys.iter().chain([&**base])),
            AstKind::Binary(_, operands) => deepest(&mut operands.iter()),
            AstKind::If(parts) => deepest(&mut parts.iter()),
            AstKind::Call(call) => {
                let clauses =
                    [&call.filter, &call.order, &call.first, &call.weight, &call.separator].into_iter().flatten();
                deepest(
                    &mut call
                        .arguments
                        .iter()
                        .map(|(_, ast)| ast)
                        .chain(call.source.iter().map(|(_, ast)| ast))
                        .chain(clauses),
                )
            }
            _ => 0,
        };
        Self { kind, span, depth: below + 1 }
    }

    /// Without the brackets around it.
    pub fn bare(&self) -> &Self {
        match &self.kind {
            AstKind::Group(items) if items.len() == 1 => items[0].bare(),
            _ => self,
        }
    }

    pub fn as_name(&self) -> Option<&Name> {
        if let AstKind::Name(name) = &self.bare().kind { Some(name) } else { None }
    }
}

pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::identifier, text).is_ok_and(|pairs| pairs.as_str() == text)
}

/// A name, perhaps after an add-on's.
pub fn is_full_name(text: &str) -> bool {
    text.splitn(2, SEPARATOR).all(is_name)
}

/// Reads an entry as an expression. `wants_text` sharpens the message if it is not one.
pub fn parse(entry: &Entry, wants_text: bool, packs: &Packs, diagnostics: &mut Diagnostics) -> Ast {
    let kind = match &entry.value {
        Value::Bool(flag) => AstKind::Bool(*flag),
        Value::Int(int) => AstKind::Int(*int),
        Value::Number(number) => AstKind::Number(*number),
        Value::String(_) if entry.is_marked_as_text() => return parse_template(entry, packs, diagnostics),
        Value::String(text) => {
            return Builder { entry, text, wants_text, packs, diagnostics }.run(Rule::whole_expression);
        }
    };
    Ast::new(kind, entry.span)
}

/// Reads an entry as text with `{holes}`.
pub fn parse_template(entry: &Entry, packs: &Packs, diagnostics: &mut Diagnostics) -> Ast {
    match entry.string() {
        Some(text) => Builder { entry, text, wants_text: false, packs, diagnostics }.run(Rule::whole_template),
        None => Ast::new(AstKind::Template(vec![parse(entry, false, packs, diagnostics)]), entry.span),
    }
}

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    let comparisons = [
        Rule::unequal,
        Rule::below,
        Rule::at_most,
        Rule::above,
        Rule::at_least,
        Rule::is_in,
        Rule::not_in,
        Rule::has,
        Rule::not_has,
    ];
    PrattParser::new()
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(comparisons.into_iter().fold(left(Rule::equal), |level, rule| level | left(rule)))
        .op(left(Rule::range))
        .op(Op::infix(Rule::fallback, Assoc::Right))
        .op(left(Rule::plus) | left(Rule::minus))
        .op(left(Rule::times) | left(Rule::divide) | left(Rule::remainder))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::positive))
        .op(Op::postfix(Rule::field) | Op::postfix(Rule::index))
});

struct Builder<'a> {
    entry: &'a Entry,
    text: &'a str,
    wants_text: bool,
    packs: &'a Packs,
    diagnostics: &'a mut Diagnostics,
}

impl Builder<'_> {
    fn run(mut self, rule: Rule) -> Ast {
        let error = Ast::new(AstKind::Error, self.entry.span);
        let mut open = 0usize;
        let mut depths = self.text.bytes().map(|byte| {
            open = if b"([{".contains(&byte) { open + 1 } else { open.saturating_sub(b")]}".contains(&byte).into()) };
            open
        });
        if self.text.len() > limits::EXPRESSION_BYTES || depths.any(|depth| depth > limits::NESTING) {
            self.too_large();
            return error;
        }
        let before = self.diagnostics.len();
        let ast = match Grammar::parse(rule, self.text).map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) => self.primary(pair),
            Ok(None) => return error,
            Err(failure) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
                let expected = if let ErrorVariant::ParsingError { positives, .. } = failure.variant {
                    positives
                } else {
                    Vec::new()
                };
                self.explain(at, &expected);
                return error;
            }
        };
        if ast.depth > limits::EXPRESSION_DEPTH {
            self.too_large();
        }
        if self.diagnostics.len() > before { error } else { ast }
    }

    fn too_large(&mut self) {
        let start = self.entry.span_of(0, self.text.ceil_char_boundary(20));
        self.diagnostics
            .add(
                Code::TooLarge,
                start,
                format!(
                    "an expression has at most {} KiB, {} brackets deep and {} operations in a chain",
                    limits::EXPRESSION_BYTES >> 10,
                    limits::NESTING,
                    limits::EXPRESSION_DEPTH
                ),
            )
            .help("split it into `def`s");
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        self.entry.span_of(pair.as_span().start(), pair.as_span().start() + pair.as_str().trim_end().len())
    }

    fn name(&self, pair: &Pair<Rule>) -> Name {
        Name::new(pair.as_str().trim_end(), self.span(pair))
    }

    fn names(&self, pair: Pair<Rule>) -> impl Iterator<Item = Name> + use<> {
        pair.into_inner().map(|part| self.name(&part)).collect::<Vec<_>>().into_iter()
    }

    fn expressions(&mut self, pair: Pair<Rule>) -> Vec<Ast> {
        pair.into_inner().filter(|part| part.as_rule() == Rule::expression).map(|part| self.primary(part)).collect()
    }

    fn only_expression(&mut self, pair: Pair<Rule>) -> Ast {
        let span = self.span(&pair);
        self.expressions(pair).pop().unwrap_or(Ast::new(AstKind::Error, span))
    }

    fn operators(&mut self, pairs: Pairs<Rule>) -> Ast {
        let this = std::cell::RefCell::new(self);
        PRECEDENCE
            .map_primary(|pair| this.borrow_mut().primary(pair))
            .map_prefix(|pair, operand| {
                let span = this.borrow().span(&pair).to(operand.span);
                match pair.as_rule() {
                    Rule::not => Ast::new(AstKind::Not(operand.into()), span),
                    Rule::negate => Ast::new(AstKind::Negate(operand.into()), span),
                    _ => operand,
                }
            })
            .map_postfix(|base, pair| {
                let mut this = this.borrow_mut();
                let span = base.span.to(this.span(&pair));
                match pair.as_rule() {
                    Rule::field => {
                        let own_span = base.span;
                        let base = if pair.as_str().starts_with('?') {
                            Ast::new(AstKind::Maybe(base.into()), own_span)
                        } else {
                            base
                        };
                        Ast::new(AstKind::Field(base.into(), this.names(pair).next().unwrap_or_default()), span)
                    }
                    _ => Ast::new(AstKind::Index(base.into(), this.expressions(pair)), span),
                }
            })
            .map_infix(|left, pair, right| this.borrow_mut().binary(left, pair.as_rule(), right))
            .parse(pairs)
    }

    fn binary(&mut self, left: Ast, rule: Rule, right: Ast) -> Ast {
        use Operator::*;
        let operator = match rule {
            Rule::or => Or,
            Rule::and => And,
            Rule::equal => Equal,
            Rule::unequal => Unequal,
            Rule::below => Below,
            Rule::at_most => AtMost,
            Rule::above => Above,
            Rule::at_least => AtLeast,
            Rule::is_in => In,
            Rule::not_in => NotIn,
            Rule::has => Has,
            Rule::not_has => NotHas,
            Rule::range => Range,
            Rule::fallback => Fallback,
            Rule::plus => Plus,
            Rule::minus => Minus,
            Rule::times => Times,
            Rule::divide => Divide,
            _ => Remainder,
        };
        let span = left.span.to(right.span);
        let compares = |operator| matches!(operator, Equal | Unequal | Below | AtMost | Above | AtLeast);
        if compares(operator) && matches!(left.kind, AstKind::Binary(inner, _) if compares(inner)) {
            let help = "write two comparisons joined by `and`, as in `1 < a and a < 5`";
            self.diagnostics.add(Code::BadExpression, span, "comparisons cannot be chained").help(help);
        }
        Ast::new(AstKind::Binary(operator, Box::new([left, right])), span)
    }

    fn primary(&mut self, pair: Pair<Rule>) -> Ast {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::expression => return self.operators(pair.into_inner()),
            Rule::hole => return self.hole(pair),
            Rule::number => self.number(&pair.as_str().replace('_', ""), span),
            Rule::yes => AstKind::Bool(true),
            Rule::no => AstKind::Bool(false),
            Rule::none => AstKind::None,
            Rule::path => self.path(pair),
            Rule::text | Rule::whole_template => {
                let parts = pair.into_inner().filter(|part| !matches!(part.as_rule(), Rule::close_quote | Rule::EOI));
                AstKind::Template(parts.map(|part| self.primary(part)).collect())
            }
            Rule::brace | Rule::apostrophe => AstKind::Characters(pair.as_str()[1..].into()),
            Rule::text_characters | Rule::line_characters => AstKind::Characters(pair.as_str().into()),
            Rule::group => AstKind::Group(self.expressions(pair)),
            Rule::list => AstKind::List(self.expressions(pair)),
            Rule::conditional => self.expressions(pair).try_into().map_or(AstKind::Error, AstKind::If),
            Rule::call => AstKind::Call(self.call(pair).into()),
            _ => AstKind::Error,
        };
        Ast::new(kind, span)
    }

    fn path(&mut self, pair: Pair<Rule>) -> AstKind {
        let (span, mut words, mut names) = (self.span(&pair), self.names(pair), Vec::new());
        while let Some(word) = words.next() {
            let own = self.packs.is_a_prefix(span.file.pack, &word.text).then(|| words.next()).flatten();
            names.push(match own {
                Some(own) => Name { text: [word.text, own.text].join(SEPARATOR), span: word.span.to(own.span) },
                None => word,
            });
        }
        match &names[..] {
            [name] => AstKind::Name(name.clone()),
            [of, member] => AstKind::Member(of.clone(), member.clone()),
            _ => {
                self.diagnostics
                    .add(Code::BadExpression, span, "only an enum or an add-on goes before `::`")
                    .help("to use another add-on's names, write `needs NAME` in the block of the `pack` line");
                AstKind::Error
            }
        }
    }

    fn number(&mut self, digits: &str, span: Span) -> AstKind {
        match (digits.parse(), digits.parse::<f64>()) {
            (Ok(int), _) => AstKind::Int(int),
            (_, Ok(number)) if number.is_finite() => AstKind::Number(number),
            _ => {
                self.diagnostics.add(Code::BadNumber, span, "this number is too large: the most is about 1e308");
                AstKind::Error
            }
        }
    }

    fn call(&mut self, pair: Pair<Rule>) -> Call {
        let mut call = Call::default();
        let mut parts: Vec<Pair<Rule>> = pair.into_inner().rev().collect();
        while let Some(part) = parts.pop() {
            match part.as_rule() {
                Rule::callee => call.name = self.names(part).next().unwrap_or_default(),
                Rule::argument => {
                    let label = part
                        .clone()
                        .into_inner()
                        .find(|inner| inner.as_rule() == Rule::label)
                        .map(|label| self.name(&label));
                    call.arguments.push((label, self.only_expression(part)));
                }
                Rule::comprehension => {
                    let name = part
                        .clone()
                        .into_inner()
                        .find(|inner| inner.as_rule() == Rule::name)
                        .map(|name| self.name(&name));
                    parts.extend(part.clone().into_inner());
                    call.source = Some((name.unwrap_or_default(), self.only_expression(part)));
                }
                Rule::filter => call.filter = Some(self.only_expression(part)),
                Rule::order => call.order = Some(self.only_expression(part)),
                Rule::first => call.first = Some(self.only_expression(part)),
                Rule::weight => call.weight = Some(self.only_expression(part)),
                Rule::separator => call.separator = Some(self.only_expression(part)),
                _ => {}
            }
        }
        call
    }
}
