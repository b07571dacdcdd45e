//! `lines`, and the choosing that `barks` share with them.

use tagalong_abi::layout;

use super::Lowerer;
use super::frame::Cell;
use super::index::Index;
use super::sharing::table;
use crate::instrument::{Instrument, Note, verdict};
use crate::ir::{Builtin, Expr, ExprKind, Set, Stmt, StmtKind};
use crate::model::{Comparison, Named, Type};
use crate::source::Span;
use crate::typed::{self, Formula, Line, Signature};

/// A `lines` or `barks` that is being lowered.
#[derive(Clone, Copy)]
pub struct Speech<'t> {
    pub named: &'t Named,
    pub params: &'t Signature,
    pub lines: &'t [Line],
}

/// The lines that fit, of the highest rank that has any.
pub struct Fitting {
    /// Each line's identity, paired with its position.
    pub all: Cell,
    /// The position of the last.
    pub last: Cell,
    /// How many lines that rank has.
    rank_size: Cell,
    pub may_tie: bool,
}

impl Fitting {
    pub fn are_more_than(&self, count: i64) -> Expr {
        let length = self.all.get().apply(Builtin::Length, Type::Int);
        let count = Expr::int(count, length.span);
        length.compare(Comparison::Above, count)
    }
}

pub fn fits(verdict: Expr) -> Expr {
    let fits = Expr::int(verdict::FITS, verdict.span);
    verdict.compare(Comparison::Equal, fits)
}

impl Lowerer<'_> {
    pub(super) fn lines(&mut self, formula: &Formula, lines: &[Line]) -> Vec<Stmt> {
        let (speech, span) = (Speech { named: &formula.named, params: &formula.params, lines }, formula.named.span);
        let mut body = vec![StmtKind::Step.at(span)];
        body.extend(self.note_choosing(speech));
        let fitting = self.fitting_lines(speech, &mut body, |_, _, otherwise| otherwise);
        if fitting.may_tie {
            // Behind the wall, what others have said must not sway the choice.
            let speaker = self.frame.is_walled.then(|| self.param(0));
            let has_equals = fitting.rank_size.get().compare(Comparison::Above, Expr::int(1, span));
            body.push(Stmt::when(
                has_equals,
                vec![self.draw_line(formula.named.within("lines ", ""), speaker, &fitting)],
            ));
        }
        let text = self.utter(speech, &fitting.last.get(), &mut body);
        body.push(Stmt::give(text));
        body
    }

    /// `unless_barred` is given a line's position and the verdict of its conditions, and gives the whole verdict.
    pub(super) fn fitting_lines(
        &mut self,
        speech: Speech,
        body: &mut Vec<Stmt>,
        unless_barred: impl FnOnce(&mut Self, &Expr, Expr) -> Expr,
    ) -> Fitting {
        let (Speech { params, lines, .. }, span) = (speech, speech.named.span);
        let present = params.variables.iter().zip(&params.fields).filter(|(_, field)| !field.ty.is_optional());
        let index =
            Index::of(lines, &present.map(|(id, _)| *id).collect::<Vec<_>>(), self.instrument == Instrument::Trace);
        let keys = index.keys.iter().map(|key| self.expr(key).retyped(Type::Int)).collect();
        let keys = self.hold(Expr::new(ExprKind::Make(keys), Type::Int.list(), span), body);
        let fitting = Fitting {
            all: self.cell(Expr::empty_list(Type::Int, span), body),
            last: self.cell(Expr::int(0, span), body),
            rank_size: self.cell(Expr::int(0, span), body),
            may_tie: index.has_ties,
        };

        let [rank, line] = [(); 2].map(|()| self.temporary(&Type::Int, span));
        let verdicts = index.remaining.iter().zip(lines).map(|(conditions, line)| match line.reply {
            None => self.verdict(conditions, span),
            Some(_) => Expr::int(verdict::FITS, span),
        });
        let (verdicts, mut turn) = (verdicts.collect(), Vec::new());
        let verdict = self.select_shared(&line.get(), verdicts, &Type::Int, span);
        let verdict = unless_barred(self, &line.get(), verdict);
        let does_fit = self.judge(speech, &line.get(), verdict, &mut turn);
        let entries = lines.iter().enumerate().map(|(position, line)| layout::pair(line.identity, position as u32));
        turn.push(Stmt::when(
            does_fit,
            vec![fitting.all.push(table(&line.get(), entries)), fitting.last.set(line.get())],
        ));

        let field = |position| Expr::new(ExprKind::Field(rank.get().into(), position), Type::Int, span);
        let candidates = Expr::builtin(Builtin::Candidates, vec![field(0), keys], Type::Int.list(), span);
        let of_a_rank = vec![
            StmtKind::Each(line.local, Set::List(candidates), turn).at(span),
            Stmt::when(fitting.are_more_than(0), vec![fitting.rank_size.set(field(1)), StmtKind::Break.at(span)]),
        ];
        body.push(
            StmtKind::Each(rank.local, Set::List(Expr::of(index.ranks, Type::Int.list(), span)), of_a_rank).at(span),
        );
        fitting
    }

    /// That it fits, or else the number of the first condition that is false.
    pub(super) fn verdict(&mut self, conditions: &[(usize, &typed::Expr)], span: Span) -> Expr {
        let int = |int: i64| Expr::int(int, span);
        let tests: Vec<(usize, Expr)> =
            conditions.iter().map(|(number, condition)| (*number, self.expr(condition))).collect();
        if self.instrument == Instrument::Trace {
            tests
                .into_iter()
                .rev()
                .fold(int(verdict::FITS), |later, (number, test)| test.choose(later, int(number as i64)))
        } else {
            Expr::all(tests.into_iter().map(|(_, test)| test).collect(), span).choose(int(verdict::FITS), int(1))
        }
    }

    /// Gives whether the line fits.
    pub(super) fn judge(&mut self, speech: Speech, line: &Expr, verdict: Expr, body: &mut Vec<Stmt>) -> Expr {
        let verdict = self.hold(verdict, body);
        if self.instrument == Instrument::Trace {
            let fields = vec![("line".into(), line.clone()), ("verdict".into(), verdict.clone())];
            body.push(self.note_speech(speech, Note::Considered, fields));
        }
        fits(verdict)
    }

    /// Leaves one of the fitting lines as the last.
    pub(super) fn draw_line(&mut self, counter: Named, speaker: Option<Expr>, fitting: &Fitting) -> Stmt {
        let (span, used) = (counter.span, self.bookkeeping(counter, speaker.is_some(), vec![Type::Int]));
        let operands = speaker.into_iter().chain([fitting.all.get()]).collect();
        fitting.last.set(Expr::builtin(Builtin::PickLine(used), operands, Type::Int, span))
    }

    /// Gives the text of the line at a position.
    pub(super) fn utter(&mut self, speech: Speech, line: &Expr, body: &mut Vec<Stmt>) -> Expr {
        let span = speech.named.span;
        let points: Vec<usize> = speech.lines.iter().filter_map(|line| self.point("line", line.span)).collect();
        if !points.is_empty() {
            body.push(StmtKind::Mark(table(line, points.into_iter().map(|point| point as i64))).at(span));
        }
        if matches!(self.instrument, Instrument::Trace | Instrument::Simulation) {
            body.push(self.note_speech(speech, Note::Said, vec![("line".into(), line.clone())]));
        }
        let texts = speech.lines.iter().map(|line| self.expr(&line.text)).collect();
        self.select_shared(line, texts, &Type::Text, span)
    }

    pub(super) fn note_choosing(&mut self, speech: Speech) -> Option<Stmt> {
        let names = speech.params.fields.iter().map(|field| field.named.name.clone());
        let fields = names.zip(self.frame.params.clone()).collect();
        (self.instrument == Instrument::Trace).then(|| self.note_speech(speech, Note::Choosing, fields))
    }

    pub(super) fn note_speech(&mut self, speech: Speech, note: fn(usize) -> Note, fields: Vec<(String, Expr)>) -> Stmt {
        let set = self.pack.sets_of_lines().position(|(named, _)| std::ptr::eq(named, speech.named));
        self.program.note(&mut self.trace, note(set.unwrap_or_default()), fields)
    }
}
