//! Components that Tagalong's compiler did not make.

use std::time::Duration;

use tagalong_runtime::{Error, Manifest, Options, Pack, World, json};

/// Each export's interface, name and parameters.
const EXPORTS: [(&str, &str, &str); 18] = [
    ("game", "manifest", ""),
    ("game", "start", "i64"),
    ("game", "save", ""),
    ("game", "load", "i32 i32"),
    ("named", "send", "i32 i32 i32 i32"),
    ("named", "preview", "i32 i32 i32 i32"),
    ("named", "advance", "i64"),
    ("named", "query", "i32 i32 i32 i32"),
    ("named", "get", "i32 i32 i32 i32 i32 i32 i32"),
    ("named", "set", "i32 i32 i32 i32 i32 i32 i32 i32 i32"),
    ("named", "spawn", "i32 i32 i32 i32 i32 i32 i32 i32 i32"),
    ("named", "despawn", "i32 i32"),
    ("named", "tag", "i32 i32 i32 i32"),
    ("named", "untag", "i32 i32 i32 i32"),
    ("named", "actors", "i32 i32 i32"),
    ("packed", "run", "i32 i32"),
    ("packed", "run-short", "i32 f64 f64 f64 f64 f64 f64"),
    ("game", "load-dropping-missing", "i32 i32"),
];

/// A body for `send` that calls itself.
pub const RECURSION: &str = "(call 4 (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))";

/// A pack that succeeds with nothing at address 0, except that `export` has this body.
fn impostor(manifest: &str, export: &str, body: &str) -> Vec<u8> {
    let functions = EXPORTS.map(|(interface, name, params)| {
        let usual = format!("(i32.store (i32.const 32) (i32.const 8192)) (i32.store (i32.const 36) (i32.const {})) i32.const 32", manifest.len());
        let body = if name.trim_end_matches("-short") == export { body } else if name == "manifest" { &usual } else { "i32.const 0" };
        format!(r#"(func (export "tagalong:pack/{interface}@1.0.0#{name}") (param {params}) (result i32) (local i32) {body})"#)
    });
    let module = format!(
        r#"(module (memory (export "memory") 64) (data (i32.const 8192) {manifest:?}) {}
            (func (export "tagalong:pack/game@1.0.0#digest") (result i64) i64.const 0)
            (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) i32.const 4096))"#,
        functions.concat()
    );
    let (mut module, mut resolve) = (wat::parse_str(module).unwrap(), wit_parser::Resolve::default());
    let package = resolve.push_str("pack.wit", tagalong_wit::WORLD).unwrap();
    let world = resolve.select_world(&[package], None).unwrap();
    wit_component::embed_component_metadata(&mut module, &resolve, world, wit_component::StringEncoding::UTF8).unwrap();
    wit_component::ComponentEncoder::default().module(&module).unwrap().encode().unwrap()
}

fn load(component: &[u8]) -> Result<Pack, Error> {
    Pack::with_options(
        component,
        Options { time: Duration::from_millis(200), memory_bytes: 16 << 20, ..Options::default() },
    )
}

pub fn world(export: &str, body: &str) -> World {
    load(&impostor(&json!(Manifest::default()).to_string(), export, body)).unwrap().world(0).unwrap()
}

/// Stores 32-bit words from an address.
fn store(address: u32, words: &[u32]) -> String {
    words
        .iter()
        .zip((address..).step_by(4))
        .map(|(word, at)| format!("(i32.store (i32.const {at}) (i32.const {word}))"))
        .collect()
}

fn returning(words: &[u32]) -> String {
    store(64, words) + "i32.const 64"
}

#[test]
fn an_honest_impostor_works() {
    assert_eq!(world("", "").send("any", ()).unwrap(), []);
}

#[test]
fn misbehaviour_in_a_call_ends_only_that_world() {
    // 100,000 outcomes whose names all lie in the same mebibyte.
    let aliased = "(loop (i32.store offset=65540 (local.get 4) (i32.const 1048576)) (local.set 4 (i32.add (local.get 4) (i32.const 16))) \
        (br_if 0 (i32.lt_u (local.get 4) (i32.const 1600000))))"
        .replace("(loop", "(loop (i32.store offset=65536 (local.get 4) (i32.const 2097152))");
    for (body, cause) in [
        ("(loop br 0) unreachable".into(), "time limit"),
        ("(loop (drop (memory.grow (i32.const 16))) br 0) unreachable".into(), "grow"),
        (RECURSION.into(), "stack"),
        ("unreachable".into(), "unreachable"),
        (returning(&[7]), "discriminant"),
        (returning(&[0, 128, 0x0fff_ffff]), "bounds"),
        (aliased + &returning(&[0, 65_536, 100_000]), "too much"),
        (store(128, &[0xffff]) + &returning(&[1, 128, 2, 128, 2]), "utf-8"),
    ] {
        let mut world = world("send", &body);
        let error = world.send("any", ()).unwrap_err();
        assert!(error.is_fatal() && error.message.contains(cause), "{cause}: {error}");
        assert_eq!(world.digest(), Err(error));
    }
}

#[test]
fn malformed_results_are_errors() {
    // One outcome, whose one field claims to be a list of four billion items.
    let lying_list = store(256, &[0, 0, 512, 1]) + &store(512, &[0, 0, 5, 0, u32::MAX]) + &returning(&[0, 256, 1]);
    assert!(world("send", &lying_list).send("any", ()).unwrap_err().is_fatal());
    let lying_length = "(f64.store (i32.const 256) (f64.const 1e18))".to_string() + &returning(&[0, 256, 1]);
    assert!(world("run", &lying_length).run(&[]).unwrap().results().all(|result| result.is_err()));
}

#[test]
fn what_is_no_pack_is_refused_at_load() {
    let text = |source: &str| wat::parse_str(source).unwrap();
    for (component, cause) in [
        (b"junk".to_vec(), "not a WebAssembly component"),
        (b"\x7fELF\x02\x01\x01".to_vec(), "not a WebAssembly component"),
        (text("(module)"), "not a WebAssembly component"),
        (text("(component)"), "not a Tagalong pack"),
        (text(r#"(component (import "clock" (func)))"#), "import `clock`"),
        (text("(component (core module (func (loop br 0)) (start 0)) (core instance (instantiate 0)))"), "time limit"),
        (text("(component (core module (memory 60000)) (core instance (instantiate 0)))"), "memory"),
        (impostor("{}", "", ""), "manifest"),
        (impostor("", "manifest", "(loop br 0) unreachable"), "time limit"),
    ] {
        let error = load(&component).err().unwrap();
        assert!(error.message.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_manifest_that_lies_about_its_types_stops_the_tools_cleanly() {
    let mut manifest = json!(Manifest::default());
    manifest["records"] =
        json!([{"name": "ring", "fields": [{"name": "a", "type": "ring"}, {"name": "b", "type": "ring"}]}]);
    manifest["events"] =
        json!([{"name": "spin", "fields": [{"name": "of", "type": "ring"}, {"name": "at", "type": "nowhere"}]}]);
    let desk = crate::support::Desk::new();
    desk.write("liar.wasm", impostor(&manifest.to_string(), "", ""));
    assert_eq!(desk.run("bindings liar.wasm --lang c").says("does not define").code, 1);
    desk.pipe("play liar.wasm", "/spin x y\n/help spin\n").ok().says("error: a `ring`");
}
