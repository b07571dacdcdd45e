use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use serde_json::{Value, json};
use tagalong_compiler::{Bundle, Files, Heading, heading};
use tagalong_files::read_argument;
use tagalong_runtime::manifest::{Item, Signature, StateKind};
use tagalong_runtime::{Manifest, Pack};
use tagalong_session::{save, words};

use crate::print::Printer;

#[derive(clap::Args)]
pub struct Inspect {
    /// A save, a bundle, or a built `.wasm`.
    file: PathBuf,
}

impl Inspect {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let bytes = read_argument(&self.file, tagalong_runtime::SAVE_BYTES)?;
        let cannot = || format!("cannot inspect `{}`", self.file.display());
        if bytes.starts_with(b"\0asm") {
            let pack = Pack::new(&bytes).with_context(cannot)?;
            printer.say(|| component(pack.manifest(), bytes.len()), pack.manifest())?;
        } else if Bundle::starts(&bytes) {
            let bundle = bundled(&Bundle::from_bytes(&bytes).map_err(Error::msg).with_context(cannot)?);
            printer.say(|| saved(&bundle), &bundle)?;
        } else {
            let save = save::describe(&bytes).with_context(cannot)?;
            printer.say(|| saved(&save), &save)?;
        }
        Ok(true)
    }
}

fn bundled(bundle: &Bundle) -> Value {
    let Some(Heading { name, extends, needs, .. }) = heading(bundle) else {
        return json!({"bundle": "game", "files": bundle.roots()});
    };
    let needs: Vec<_> = needs.into_iter().map(|(name, _)| name).collect();
    json!({"bundle": "add-on", "pack": name, "extends": extends, "needs": needs, "files": bundle.roots()})
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("\n  {line}")).collect();
    if lines.is_empty() { lines } else { format!("\n{title}{lines}") }
}

fn saved(save: &Value) -> String {
    let part = |(title, contents): (&String, &Value)| match contents {
        Value::Object(places) => {
            section(title, places.iter().map(|(place, value)| format!("{place} = {}", words::value(value))))
        }
        Value::Array(items) => section(title, items.iter().map(words::value)),
        other => format!("\n{title} {}", words::value(other)),
    };
    save.as_object().into_iter().flatten().map(part).collect::<String>().trim_start().into()
}

fn component(manifest: &Manifest, bytes: usize) -> String {
    let documented =
        |head: String, doc: &str| doc.lines().next().map_or(head.clone(), |doc| format!("{head}  // {doc}"));
    let items = |title, all: &[Item]| section(title, all.iter().map(|item| documented(item.name.clone(), &item.doc)));
    let signatures = |title, all: &[Signature]| {
        section(title, all.iter().map(|signature| documented(words::signature(signature), &signature.doc)))
    };
    let state = |title, kind| {
        let lines = manifest.state.iter().filter(|state| state.kind == kind).map(|state| {
            let keys = (!state.keys.is_empty()).then(|| format!(" by=\"{}\"", state.keys.join(", ")));
            let bounds = [("min", state.min), ("max", state.max)]
                .map(|(key, bound)| bound.map(|bound| format!(" {key}={}", words::to_json(&bound))));
            documented(
                format!(
                    "({}){}{}",
                    state.ty,
                    state.name,
                    [keys].into_iter().chain(bounds).flatten().collect::<String>()
                ),
                &state.doc,
            )
        });
        section(title, lines)
    };
    let enums = manifest
        .enums
        .iter()
        .filter(|found| !found.members.is_empty())
        .map(|found| format!("{}: {}", found.name, found.members.join(" ")));
    [
        format!("pack {} {} ({bytes} bytes, interface {})", manifest.name, manifest.version, manifest.hash),
        signatures("events", &manifest.events),
        signatures("outcomes", &manifest.outcomes),
        signatures("queries", &manifest.queries),
        state("stats", StateKind::Stat),
        state("facts", StateKind::Fact),
        items("actors", &manifest.actors),
        items("tags", &manifest.tags),
        items(
            "thresholds",
            &manifest
                .thresholds
                .iter()
                .map(|threshold| Item { name: threshold.name.clone(), doc: threshold.doc.clone() })
                .collect::<Vec<_>>(),
        ),
        items("unlocks", &manifest.unlocks),
        section("enums", enums),
        signatures("records", &manifest.records),
    ]
    .concat()
}
