//! `barks`: a function that chooses a line, one that says it, and the timer of a reply.

use std::collections::HashSet;

use tagalong_abi::hash;

use super::Lowerer;
use super::frame::Luck;
use super::lines::Speech;
use super::sharing::table;
use crate::instrument::{Instrument, Note, verdict};
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, Place, Set, Stmt, StmtKind};
use crate::model::{Arithmetic, Comparison, Constant, Type};
use crate::source::Span;
use crate::typed::{Barks, Line, Part, Signature, Unit};

/// In place of a cooldown.
const FOR_EVER: i64 = -1;

fn wait_of(line: &Line) -> i64 {
    if line.is_once { FOR_EVER } else { line.cooldown }
}

/// What saves know a line by. It fits an `int`.
fn key_of(line: &Line) -> i64 {
    (hash::bytes(line.id.oldest().as_bytes()) >> 12) as i64
}

fn speech(barks: &Barks) -> Speech<'_> {
    Speech { named: &barks.named, params: &barks.params, lines: &barks.lines }
}

fn luck(barks: &Barks) -> Luck {
    Luck::Rule(barks.named.within("rolls in barks ", ""))
}

/// Such a stamp is 0 until something is first said, and then the tick after the latest time.
fn is_cooling(stamp: Expr, cooldown: Expr) -> Expr {
    let span = stamp.span;
    let elapsed = next_tick(span).arithmetic(Arithmetic::Subtract, stamp.clone());
    Expr::all(
        vec![stamp.compare(Comparison::Unequal, Expr::int(0, span)), elapsed.compare(Comparison::Below, cooldown)],
        span,
    )
}

fn next_tick(span: Span) -> Expr {
    Expr::builtin(Builtin::Now, Vec::new(), Type::Int, span).arithmetic(Arithmetic::Add, Expr::int(1, span))
}

impl Lowerer<'_> {
    pub(super) fn declare_barks(&mut self) {
        for index in 0..self.pack.barks.len() {
            let (name, span) = self.pack.title(Unit::Barks(index));
            let choose = self.reserve(name, span, &Type::Nothing);
            self.barks.push(choose);
        }
    }

    pub(super) fn define_barks(&mut self) {
        for (barks, choose) in
            self.pack.barks.iter().zip(self.barks.clone()).filter(|(barks, _)| !barks.lines.is_empty())
        {
            // It has the parameters of the reply's timer, but for its line it takes a position.
            let say = self.reserve(format!("a line of `{}`", barks.named.name), barks.named.span, &Type::Nothing);
            let mut kept =
                Signature { variables: barks.params.variables.clone(), ..self.pack[barks.reply].params.clone() };
            kept.variables.push(barks.opener.id);
            self.define(say, &kept, luck(barks), |this| this.say_line(barks));
            self.define(choose, &barks.params, luck(barks), |this| this.choose_bark(barks, say));
            self.define(self.program[barks.reply].run, &kept, luck(barks), |this| this.reply(barks, say));
        }
        for (barks, choose) in
            self.pack.barks.iter().zip(self.barks.clone()).filter(|(barks, _)| barks.lines.is_empty())
        {
            self.define(choose, &barks.params, Luck::None, |_| Vec::new());
        }
    }

    /// When the speaker last said any line of the set.
    fn speaker_stamp(&mut self, barks: &Barks) -> Place {
        let slot = self.bookkeeping(barks.named.within("cooldown of barks ", ""), true, Vec::new());
        Place { slot, owner: Some(self.param(0)), keys: Vec::new() }
    }

    /// When a line was last said, and how long it then waits; or `None` if no line ever does.
    fn line_stamp(&mut self, barks: &Barks, line: &Expr) -> Option<(Place, Expr)> {
        barks.lines.iter().find(|line| wait_of(line) != 0)?;
        let slot = self.bookkeeping(barks.named.within("said in barks ", ""), false, vec![Type::Int]);
        let place = Place { slot, owner: None, keys: vec![table(line, barks.lines.iter().map(key_of))] };
        Some((place, table(line, barks.lines.iter().map(wait_of))))
    }

    fn unless_waiting(&mut self, barks: &Barks, line: &Expr, otherwise: Expr) -> Expr {
        let Some((stamp, wait)) = self.line_stamp(barks, line) else { return otherwise };
        let (span, mut before) = (line.span, Vec::new());
        let int = |int: i64| Expr::int(int, span);
        let wait = self.hold(wait, &mut before);
        let stamp = wait.clone().compare(Comparison::Equal, int(0)).choose(int(0), self.read(stamp, span));
        let stamp = self.hold(stamp, &mut before);
        let is_spent = [
            wait.clone().compare(Comparison::Equal, int(FOR_EVER)),
            stamp.clone().compare(Comparison::Unequal, int(0)),
        ];
        let unless_cooling = is_cooling(stamp, wait).choose(int(verdict::COOLING), otherwise);
        Expr::all(is_spent.into(), span).choose(int(verdict::SPENT), unless_cooling).after(before)
    }

    fn choose_bark(&mut self, barks: &Barks, say: FunctionId) -> Vec<Stmt> {
        let span = barks.named.span;
        let mut body = vec![StmtKind::Step.at(span)];
        body.extend(self.note_choosing(speech(barks)));
        if barks.cooldown > 0 {
            let stamp = self.speaker_stamp(barks);
            let note = (self.instrument == Instrument::Trace)
                .then(|| self.note_speech(speech(barks), Note::Resting, Vec::new()));
            let is_resting = is_cooling(self.read(stamp, span), Expr::int(barks.cooldown, span));
            body.push(Stmt::when(is_resting, note.into_iter().chain([Self::stop(span)]).collect()));
        }
        let fitting = self
            .fitting_lines(speech(barks), &mut body, |this, line, verdict| this.unless_waiting(barks, line, verdict));
        if fitting.may_tie {
            body.push(Stmt::when(
                fitting.are_more_than(1),
                vec![self.draw_line(barks.named.within("barks ", ""), None, &fitting)],
            ));
        }
        let optional = |param: &Expr| param.clone().retyped(param.ty.clone().optional());
        let mut arguments = vec![self.param(0)];
        arguments.extend(self.frame.params[1..].iter().chain([&self.param(0)]).map(optional));
        arguments.push(fitting.last.get());
        body.push(Stmt::when(
            fitting.are_more_than(0),
            vec![StmtKind::Evaluate(self.call(say, arguments, span)).at(span)],
        ));
        body
    }

    /// The last parameter.
    fn line_param(&self) -> Expr {
        self.param(self.frame.params.len() - 1)
    }

    fn say_line(&mut self, barks: &Barks) -> Vec<Stmt> {
        let (span, line, mut body) = (barks.named.span, self.line_param(), Vec::new());
        if barks.cooldown > 0 {
            body.push(StmtKind::Write(self.speaker_stamp(barks), next_tick(span)).at(span));
        }
        if let Some((stamp, wait)) = self.line_stamp(barks, &line) {
            let does_wait = wait.compare(Comparison::Unequal, Expr::int(0, span));
            body.push(Stmt::when(does_wait, vec![StmtKind::Write(stamp, next_tick(span)).at(span)]));
        }
        let text = self.utter(speech(barks), &line, &mut body);
        body.push(
            StmtKind::Emit(barks.outcome, vec![self.param(0), line.clone().retyped(Type::Enum(barks.ids)), text])
                .at(span),
        );
        if barks.lines.iter().any(|line| line.reply.is_some()) {
            body.push(self.schedule_replies(barks, &line));
        }
        body
    }

    fn schedule_replies(&mut self, barks: &Barks, line: &Expr) -> Stmt {
        let (span, who) = (barks.named.span, Type::Actor.optional());
        let list = |replies: Vec<usize>| {
            Expr::of(
                Constant::Items(replies.into_iter().map(|reply| Constant::Int(reply as i64)).collect()),
                Type::Int.list(),
                span,
            )
        };
        let replies = ExprKind::Select(line.clone().into(), replies_of(barks).into_iter().map(list).collect());
        let (reply, mut turn) = (self.temporary(&Type::Int, span), Vec::new());
        let speaker =
            |line: &Line| line.reply.as_ref().map_or(Expr::none(Type::Actor, span), |reply| self.expr(&reply.speaker));
        let speakers = barks.lines.iter().map(speaker).collect();
        let speaker = self.select_shared(&reply.get(), speakers, &who, span);
        let speaker = self.hold(speaker, &mut turn);

        let mut arguments = self.frame.params.clone();
        arguments[0] = speaker.clone().retyped(Type::Actor);
        arguments[self.frame.params.len() - 1] = table(&reply.get(), barks.lines.iter().map(key_of));
        let after =
            table(&reply.get(), barks.lines.iter().map(|line| line.reply.as_ref().map_or(0, |reply| reply.after)));
        turn.push(Stmt::when(speaker.not_none(), vec![StmtKind::Schedule(after, barks.reply, arguments).at(span)]));
        StmtKind::Each(reply.local, Set::List(Expr::new(replies, Type::Int.list(), span)), turn).at(span)
    }

    /// A timer holds its line's key, so one that is loaded finds the line wherever it now stands, or else is dropped.
    fn reply(&mut self, barks: &Barks, say: FunctionId) -> Vec<Stmt> {
        let (span, mut body) = (barks.named.span, vec![StmtKind::Step.at(barks.named.span)]);
        let replies = barks.lines.iter().enumerate().filter(|(_, line)| line.reply.is_some());
        let mut keyed: Vec<(i64, i64)> = replies.map(|(position, line)| (key_of(line), position as i64)).collect();
        if keyed.is_empty() {
            return body;
        }
        keyed.sort_unstable();
        let keys = Expr::of(
            Constant::Items(keyed.iter().map(|(key, _)| Constant::Int(*key)).collect()),
            Type::Int.list(),
            span,
        );
        let found =
            self.hold(Expr::builtin(Builtin::Position, vec![keys, self.line_param()], Type::Int, span), &mut body);
        body.push(Stmt::when(found.clone().compare(Comparison::Below, Expr::int(0, span)), vec![Self::stop(span)]));
        body.extend(self.note_choosing(speech(barks)));

        let line = self.hold(table(&found, keyed.iter().map(|(_, position)| *position)), &mut body);
        let verdicts = barks
            .lines
            .iter()
            .zip(replies_of(barks))
            .map(|(line, replies)| self.reply_verdict(barks, line, &replies))
            .collect();
        let verdict = self.select_shared(&line, verdicts, &Type::Int, span);
        let verdict = self.unless_waiting(barks, &line, verdict);
        let does_fit = self.judge(speech(barks), &line, verdict, &mut body);
        let mut arguments = self.frame.params.clone();
        arguments[self.frame.params.len() - 1] = line;
        body.push(Stmt::when(does_fit, vec![StmtKind::Evaluate(self.call(say, arguments, span)).at(span)]));
        body
    }

    fn reply_verdict(&mut self, barks: &Barks, line: &Line, replies: &[usize]) -> Expr {
        let (span, mut read) = (barks.named.span, HashSet::new());
        if line.reply.is_none() {
            return Expr::int(verdict::FITS, span);
        }
        let speakers =
            replies.iter().filter_map(|&reply| barks.lines[reply].reply.as_ref()).map(|reply| &reply.speaker);
        for expr in line.when.iter().chain([&line.text]).chain(speakers) {
            expr.walk(&mut |part| read.extend(if let Part::Expr(expr) = part { expr.variable() } else { None }));
        }
        let Signature { fields, variables } = &barks.params;
        let needed =
            (1..fields.len()).filter(|&param| !fields[param].ty.is_optional() && read.contains(&variables[param]));
        let are_there = Expr::all(needed.map(|param| self.param(param).not_none()).collect(), span);
        let verdict = self.verdict(&(1..).zip(line.conditions()).collect::<Vec<_>>(), span);
        are_there.choose(verdict, Expr::int(verdict::ORPHANED, span))
    }
}

/// For each line, the positions of those that answer it.
fn replies_of(barks: &Barks) -> Vec<Vec<usize>> {
    let mut replies = vec![Vec::new(); barks.lines.len()];
    for (position, line) in barks.lines.iter().enumerate() {
        line.reply.iter().for_each(|reply| replies[reply.to].push(position));
    }
    replies
}
