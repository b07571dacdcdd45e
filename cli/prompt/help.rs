//! What `/help` says.

use tagalong_runtime::manifest::Signature;

use super::{BUILT_IN, Parsed, Vocabulary, unknown};

const WIDTH: usize = 100;

pub fn usage(signature: &Signature) -> String {
    signature.fields.iter().fold(format!("/{}", signature.name), |usage, field| {
        let name = field.name.to_uppercase();
        if field.ty.ends_with('?') { format!("{usage} [{name}]") } else { format!("{usage} {name}") }
    })
}

fn row(usage: String, doc: &str) -> String {
    format!("  {usage:<36}  {}", doc.lines().next().unwrap_or_default()).trim_end().into()
}

/// Those with a doc get a line each, and the rest share lines.
fn listed(signatures: &[Signature]) -> Vec<String> {
    let mut lines: Vec<String> =
        signatures.iter().filter(|found| !found.doc.is_empty()).map(|found| row(usage(found), &found.doc)).collect();
    let first_shared = lines.len();
    for usage in signatures.iter().filter(|found| found.doc.is_empty()).map(usage) {
        match lines[first_shared..].last_mut().filter(|line| line.len() + usage.len() < WIDTH) {
            Some(line) => *line += &format!("  {usage}"),
            None => lines.push(format!("  {usage}")),
        }
    }
    lines
}

impl Vocabulary {
    pub(super) fn help(&self, subject: Option<&str>) -> Parsed<String> {
        let built_in = |(name, usage, doc): &(&str, &str, &str)| {
            let mark = if self.signatures().any(|signature| signature.name == *name) { ':' } else { '/' };
            row(format!("{mark}{name} {usage}"), doc)
        };
        let Some(name) = subject.map(|name| name.trim_start_matches(['/', ':'])) else {
            let sections = [
                ("Events", listed(&self.manifest().events)),
                ("Queries", listed(&self.manifest().queries)),
                ("Built in", BUILT_IN.iter().map(built_in).collect()),
            ];
            return Ok(sections.map(|(title, lines)| format!("{title}\n{}", lines.join("\n"))).join("\n"));
        };
        let mut lines: Vec<String> = BUILT_IN.iter().filter(|(known, ..)| *known == name).map(built_in).collect();
        for signature in self.signatures().filter(|signature| signature.name == name) {
            lines.extend(
                [usage(signature)]
                    .into_iter()
                    .chain(signature.doc.lines().map(String::from))
                    .map(|line| format!("  {line}")),
            );
            lines.extend(signature.fields.iter().map(|field| {
                let choices = Some(self.choices(&field.ty)).filter(|choices| (1..=30).contains(&choices.len()));
                format!(
                    "    {}: {}",
                    field.name.to_uppercase(),
                    choices.map_or(field.ty.clone(), |choices| choices.join(", "))
                )
            }));
        }
        if lines.is_empty() { Err(unknown("command", name, self.commands())) } else { Ok(lines.join("\n")) }
    }
}
