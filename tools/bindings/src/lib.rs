//! Writes typed bindings over the packed interface. Each language is a template in `templates/`.

mod interface;
mod names;

use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};
use tagalong_wit::manifest::Manifest;

pub use minijinja::Error;

pub const LANGUAGES: [&str; 5] = ["rust", "typescript", "python", "csharp", "c"];

#[derive(rust_embed::Embed)]
#[folder = "templates"]
struct Templates;

/// A template sees the manifest, with each `type`, `gives` and key resolved to a tree, and the `interface`.
pub fn generate(manifest: &Manifest, language: &str) -> Result<String, Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
    environment.set_loader(|name| {
        Ok(Templates::get(name).map(|file| String::from_utf8_lossy(&file.data).replace("\r\n", "\n")))
    });
    environment.add_filter("identifiers", names::identifiers);
    environment.add_filter("doc_lines", names::doc_lines);
    environment.add_filter("pieces", interface::pieces);
    environment.add_filter("utf8", |text: &str| text.as_bytes().to_vec());

    let mut context = json!(manifest);
    context["interface"] = interface::of(manifest).into();
    for section in ["records", "events", "outcomes", "queries", "state"] {
        for item in context[section].as_array_mut().into_iter().flatten() {
            resolve(item, manifest)?;
        }
    }
    environment.get_template(&format!("{language}.jinja"))?.render(context)
}

fn resolve(item: &mut Value, manifest: &Manifest) -> Result<(), Error> {
    for (key, value) in item.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("fields", Value::Array(fields)) => fields.iter_mut().try_for_each(|field| resolve(field, manifest))?,
            ("keys", Value::Array(keys)) => keys.iter_mut().try_for_each(|key| checked_tree(key, manifest))?,
            ("type" | "gives", ty) => checked_tree(ty, manifest)?,
            _ => {}
        }
    }
    Ok(())
}

fn checked_tree(ty: &mut Value, manifest: &Manifest) -> Result<(), Error> {
    let written = ty.as_str().filter(|written| manifest.resolve(written).is_some());
    *ty = tree(
        written.ok_or_else(|| {
            Error::new(minijinja::ErrorKind::InvalidOperation, format!("the manifest does not define the type {ty}"))
        })?,
        manifest,
    );
    Ok(())
}

/// `kind`; `inner` for a list or optional; `id` for an enum or record; and `width` if it is fixed.
fn tree(written: &str, manifest: &Manifest) -> Value {
    let record = manifest.records.iter().position(|record| record.name == written);
    let mut tree = match (
        written.strip_suffix('?'),
        written.strip_suffix("..."),
        manifest.enums.iter().position(|found| found.name == written),
        record,
    ) {
        (Some(inner), ..) => json!({"kind": "optional", "inner": tree(inner, manifest)}),
        (_, Some(item), ..) => json!({"kind": "list", "inner": tree(item, manifest)}),
        (_, _, Some(id), _) => json!({"kind": "enum", "id": id}),
        (.., Some(id)) => json!({"kind": "record", "id": id}),
        _ if written == "none" => tree("int?", manifest),
        _ => json!({"kind": if written == "nothing" { "int" } else { written }}),
    };
    tree["width"] = json!(manifest.resolve(written).and_then(|ty| ty.width()));
    tree
}
