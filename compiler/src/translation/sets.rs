//! Describes each `lines` and `barks` to the tools.

use crate::model::{Comparison, Named, Type};
use crate::source::Sources;
use crate::texts::{self, Set};
use crate::typed::{Expr, ExprKind, Line, Pack};

/// The declared actor who alone says a line.
pub fn speaker<'p>(pack: &'p Pack, line: &Line, all: &[Line]) -> Option<&'p str> {
    let is_the_opener = |actor: &Expr| pack.barks.iter().any(|barks| actor.variable() == Some(barks.opener.id));
    if line.reply.as_ref().is_some_and(|reply| is_the_opener(&reply.speaker)) {
        let chain = std::iter::successors(Some(line), |line| line.reply.as_ref().map(|reply| &all[reply.to]));
        return speaker(pack, chain.last()?, all);
    }
    let is_self = |param: &Expr| pack.barks.iter().any(|barks| param.variable() == Some(barks.params.variables[0]));
    let named = line.conditions().into_iter().find_map(|test| match &test.kind {
        ExprKind::Compare(Comparison::Equal, sides) if is_self(&sides[0]) => Some(&sides[1]),
        _ => None,
    });
    let actor =
        line.reply.as_ref().map(|reply| &reply.speaker).or(named).filter(|actor| *actor.ty.present() == Type::Actor)?;
    Some(&pack.actors[actor.index()?].named.name)
}

/// `entries` has the position of each of the pack's messages among the texts to translate.
pub fn describe(pack: &Pack, entries: &[Option<usize>], sources: &Sources) -> Vec<Set> {
    let first_barks = pack.sets_of_lines().count() - pack.barks.len();
    let written = |(position, test): (usize, &Expr), line: &Line| match &test.kind {
        ExprKind::Compare(_, sides) if position < line.criteria.len() => {
            let params = pack.barks.iter().flat_map(|barks| barks.params.variables.iter().zip(&barks.params.fields));
            let param =
                params.filter(|(id, _)| Some(**id) == sides[0].variable()).map(|(_, field)| field.named.name.as_str());
            let actor = sides[1].index().filter(|_| *sides[1].ty.present() == Type::Actor);
            let value = actor.map_or(sources.text(sides[1].span), |actor| &pack.actors[actor].named.name);
            format!("{}={value}", param.collect::<String>())
        }
        _ => sources.text(test.span).into(),
    };
    let described = |line: &Line, all: &[Line]| texts::Line {
        id: line.id.name.clone(),
        text: line.wording.clone(),
        entry: line.text.message().and_then(|message| entries[message]),
        speaker: speaker(pack, line, all).map(String::from),
        conditions: line.conditions().into_iter().enumerate().map(|test| written(test, line)).collect(),
        rank: line.priority,
        answers: line.reply.as_ref().map(|reply| all[reply.to].id.name.clone()),
        note: line.id.doc.clone(),
        span: line.span,
        gap: line.gap.clone(),
    };
    let set = |(position, (named, lines)): (usize, (&Named, &[Line]))| Set {
        name: named.name.clone(),
        is_barks: position >= first_barks,
        lines: lines.iter().map(|line| described(line, lines)).collect(),
    };
    pack.sets_of_lines().enumerate().map(set).collect()
}
