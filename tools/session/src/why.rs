//! Answers "why?" about a stat, value, threshold, unlock, guard or line.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tagalong_compiler::Span;
use tagalong_compiler::instrument::Note;
use tagalong_runtime::manifest::StateKind;
use tagalong_runtime::{Error, Outcome, Place, Result};

use crate::{Rules, Session, words};

/// As a line of script: `{"why": "NAME", "actor": "ana"}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    #[serde(rename = "why")]
    pub name: String,
    #[serde(default)]
    pub actor: Option<String>,
    #[serde(default)]
    pub key: Vec<Value>,
    #[serde(default)]
    pub args: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub verdict: String,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Reason {
    pub text: String,
    /// `file:line`, and what that line says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl Reason {
    pub(crate) fn new(text: String) -> Self {
        Self { text, at: None, source: None }
    }

    pub(crate) fn at(text: String, rules: &Rules, span: Span) -> Self {
        Self { text, at: Some(rules.locate(span)), source: Some(rules.line(span)) }
    }
}

impl Explanation {
    pub fn lines(&self) -> Vec<String> {
        let reasons = self.reasons.iter().flat_map(|Reason { text, at, source }| {
            [format!("  {text}")]
                .into_iter()
                .chain(at.iter().zip(source).map(|(at, source)| format!("      {at}: {source}")))
        });
        [self.verdict.clone()].into_iter().chain(reasons).collect()
    }
}

impl Session {
    /// One name can stand for several things, such as a stat and a threshold. Each that fits the question is explained.
    pub fn why(&mut self, question: &Question) -> Result<Vec<Explanation>> {
        let rules = self.rules.clone();
        let Some(trace) = rules.output.as_ref().map(|output| &output.trace).filter(|_| self.is_traced()) else {
            return Err(Error::new("not-traced", "`why` needs the pack's sources, and for `run` also `--trace`"));
        };
        let (manifest, name) = (rules.manifest(), &question.name);
        let mut answers = Vec::new();
        if manifest.state.iter().any(|state| state.name == *name) {
            answers.push(self.why_state(question));
        }
        answers.extend(self.choices.explain(name, &rules).into_iter().map(Ok));
        for kind in ["threshold", "unlock", "query", "event"] {
            let Some(explainer) = trace.explainers.get(&(kind, name.clone())) else { continue };
            let takes_self = rules
                .pack
                .manifest()
                .events
                .iter()
                .any(|event| event.name == *explainer && event.fields.iter().any(|field| field.name == "self"));
            let mut args = question.args.clone();
            args.extend(
                question.actor.iter().filter(|_| takes_self).map(|actor| ("self".into(), actor.as_str().into())),
            );
            let notes = self.world.preview(explainer, &args).map_err(|error| Error {
                message: error.message.replace(explainer, name).replace("needs `self`", "needs an actor"),
                ..error
            });
            answers.push(notes.and_then(|notes| self.explain(kind, name, &args, &notes)));
        }
        match answers.iter().find(|answer| answer.is_ok()).or(answers.first()) {
            Some(Ok(_)) => Ok(answers.into_iter().flatten().collect()),
            Some(Err(error)) => Err(error.clone()),
            None => {
                let known = manifest
                    .state
                    .iter()
                    .map(|state| state.name.as_str())
                    .chain(trace.explainers.keys().map(|(_, name)| name.as_str()))
                    .chain(rules.sets.iter().map(|set| set.name.as_str()));
                let guess = tagalong_compiler::nearest(name, known)
                    .map_or(String::new(), |guess| format!("; did you mean `{guess}`?"));
                Err(Error::new(
                    "unknown-name",
                    format!("there is no stat, value, threshold, unlock, event or line called `{name}`{guess}"),
                ))
            }
        }
    }

    fn why_state(&mut self, question: &Question) -> Result<Explanation> {
        let is_stat = self
            .rules
            .manifest()
            .state
            .iter()
            .any(|state| state.name == question.name && state.kind == StateKind::Stat);
        let place = Place {
            name: question.name.clone(),
            actor: question.actor.clone().filter(|_| is_stat),
            key: question.key.clone(),
        };
        let (value, written) = (self.world.get(&place)?, words::place(&place));
        let reasons = match self.histories.get(&written) {
            None => vec![Reason::new("no rule has changed it since the game began or was loaded".into())],
            Some(history) => {
                let earlier = (history.forgotten > 0)
                    .then(|| Reason::new(words::counted(history.forgotten as usize, "earlier change") + ", then:"));
                earlier.into_iter().chain(history.changes.iter().map(|(_, change)| change.clone())).collect()
            }
        };
        Ok(Explanation { verdict: format!("{written} is {}", words::value(&value)), reasons })
    }

    /// A row that has happened is the usual reason why nobody reacts to it.
    fn earlier_occurrences(&mut self, event: &str) -> Vec<Reason> {
        let (rules, mut reasons) = (self.rules.clone(), Vec::new());
        for state in &rules.manifest().state {
            let Some(table) = state.name.strip_suffix(".happened") else { continue };
            let place = Place { name: state.name.clone(), actor: None, key: vec![event.into()] };
            if self.world.get(&place).unwrap_or(false) {
                reasons.push(Reason::new(format!(
                    "it has happened before, so if `{table}` has `once=#true` its row does not count again"
                )));
            }
        }
        reasons
    }

    fn explain(&mut self, kind: &str, name: &str, args: &Map<String, Value>, notes: &[Outcome]) -> Result<Explanation> {
        let (rules, subject) = (self.rules.clone(), format!("{name}{}", words::fields(args)));
        let (mut reasons, mut has_fired) = (Vec::new(), false);
        for outcome in notes {
            let is = |field: &str| outcome.args.get(field) == Some(&Value::Bool(true));
            match rules.output.as_ref().and_then(|output| output.trace.notes.get(&outcome.name)) {
                Some(Note::Fired) => has_fired = is("fired"),
                Some(Note::Member(tag)) if !is("member") => reasons
                    .push(Reason::new(format!("it is checked only for `{tag}`, and this actor is not in it now"))),
                Some(Note::Applied(span)) => {
                    reasons.push(Reason::at(words::fields(&outcome.args).trim_start().into(), &rules, *span))
                }
                Some(Note::Tested(span)) => {
                    let operands = outcome
                        .args
                        .iter()
                        .skip(1)
                        .map(|(operand, value)| format!("{operand} is {}", words::value(value)));
                    let operands = operands
                        .reduce(|all, next| all + ", and " + &next)
                        .map_or(String::new(), |all| format!(": {all}"));
                    reasons.push(Reason::at(
                        format!("`{}` is {}{operands}", rules.sources().text(*span), is("holds")),
                        &rules,
                        *span,
                    ));
                }
                _ => {}
            }
        }
        if kind == "event" {
            reasons.extend(self.earlier_occurrences(name));
        }
        let refusal =
            notes.iter().find(|outcome| outcome.name == "refused").and_then(|refused| refused.args.get("reason"));
        let verdict = match (kind, has_fired, refusal) {
            ("query", ..) => format!("{subject} is {}", words::value(&self.world.query(name, args)?)),
            ("event", _, Some(reason)) => format!("{subject} would be refused: {}", words::value(reason)),
            ("event", ..) => format!("{subject} would pass its guards"),
            ("unlock", true, _) => format!("{subject} is unlocked"),
            ("unlock", ..) => format!("{subject} is still locked"),
            (_, true, _) => format!("{subject} has fired, and is not armed again"),
            _ => format!("{subject} is armed, and waiting"),
        };
        Ok(Explanation { verdict, reasons })
    }
}
