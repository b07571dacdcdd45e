//! What the Tab key offers.

use rustyline::completion::Completer;
use tagalong_runtime::manifest::{Signature, StateKind};

use super::{Vocabulary, split};

impl Vocabulary {
    /// What can follow the words typed so far.
    fn following(&self, typed: &[&str], partial: &str) -> Vec<String> {
        let manifest = self.manifest();
        let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect::<Vec<_>>();
        let parameter = |signature: &Signature, position: usize| {
            owned(signature.fields.get(position).map_or(Vec::new(), |field| self.choices(&field.ty)))
        };
        let places = || match partial.rsplit_once('.') {
            Some((actor, _)) => manifest
                .state
                .iter()
                .filter(|state| state.kind == StateKind::Stat)
                .map(|state| format!("{actor}.{}", state.name))
                .collect(),
            None => manifest
                .state
                .iter()
                .filter(|state| state.kind == StateKind::Fact)
                .map(|state| state.name.clone())
                .chain(self.actors.iter().map(|actor| format!("{actor}.")))
                .collect::<Vec<_>>(),
        };
        let Some((first, rest)) = typed.split_first() else { return owned(self.commands().collect()) };
        let name = first.trim_start_matches(['/', ':']);
        if let Some(signature) = self.signatures().find(|signature| signature.name == name && !first.starts_with(':')) {
            return parameter(signature, rest.len());
        }
        match (name, rest) {
            ("help", []) => owned(self.commands().collect()),
            ("language", []) => manifest.languages.clone(),
            ("get" | "set", []) => places(),
            ("preview", []) => manifest.events.iter().map(|event| event.name.clone()).collect(),
            ("why", []) => {
                let watchers = manifest
                    .thresholds
                    .iter()
                    .map(|threshold| &threshold.name)
                    .chain(manifest.unlocks.iter().map(|unlock| &unlock.name))
                    .chain(self.rules.sets.iter().map(|set| &set.name))
                    .cloned();
                watchers.chain(self.signatures().map(|signature| signature.name.clone())).chain(places()).collect()
            }
            ("preview" | "why", [subject, given @ ..]) => {
                match self.signatures().find(|signature| signature.name == *subject) {
                    Some(signature) => parameter(signature, given.len()),
                    None => self.actors.clone(),
                }
            }
            ("tag" | "untag" | "despawn", []) | ("spawn", [_]) => self.actors.clone(),
            ("tag" | "untag", [_]) | ("actors", []) => owned(self.choices("tag")),
            _ => Vec::new(),
        }
    }
}

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let word = line[..cursor].rsplit(' ').next().unwrap_or_default();
        let (typed, partial) = (split(&line[..cursor - word.len()]), word.trim_start_matches(['/', ':']));
        let mut candidates = self.following(&typed, partial);
        candidates.retain(|candidate| candidate.starts_with(partial));
        candidates.sort();
        candidates.dedup();
        candidates.iter_mut().filter(|candidate| !candidate.ends_with('.')).for_each(|candidate| candidate.push(' '));
        Ok((cursor - partial.len(), candidates))
    }
}

impl rustyline::hint::Hinter for Vocabulary {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Vocabulary {}

impl rustyline::validate::Validator for Vocabulary {}

impl rustyline::Helper for Vocabulary {}
