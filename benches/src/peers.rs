//! Running the scripts in `work/`.

use std::io::ErrorKind;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use mlua::Lua;
use rhai::{Engine, Scope};
use serde_json::Value;

use crate::race::{Play, best_times, row};

/// As many as `work/timer.luau` has.
const LUAU_ROUNDS: usize = 9;

fn source(script: &str) -> Result<String> {
    std::fs::read_to_string(crate::path(script)).with_context(|| format!("cannot read {script}"))
}

/// `null` is `false`, so that no list has holes.
fn literal(value: &Value) -> String {
    let entries: Vec<String> = match value {
        Value::Array(items) => items.iter().map(literal).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| format!("[{name:?}]={}", literal(value))).collect(),
        Value::Null => return "false".into(),
        plain => return plain.to_string(),
    };
    format!("{{{}}}", entries.join(","))
}

/// Lua that sets these globals.
pub fn globals(values: &[(&str, Value)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {}\n", literal(value))).collect()
}

/// `globals` is Lua to run before the script. The FFI, which tuned scripts use, needs the unsafe constructor.
pub fn lua_state(script: &str, globals: &str) -> Result<Lua> {
    let (lua, source) = (unsafe { Lua::unsafe_new() }, source(script)?);
    lua.load(globals).exec().and_then(|()| lua.load(source).exec()).map_err(|error| anyhow!("{script}: {error}"))?;
    Ok(lua)
}

/// The whole loop runs inside the VM.
pub fn lua(script: &str, globals: &str) -> Result<Play<'static>> {
    let lua = lua_state(script, globals)?;
    Ok(Box::new(move |count| {
        lua.globals()
            .get::<mlua::Function>("play")
            .and_then(|play| play.call(count))
            .map_err(|error| anyhow!("{error}"))
    }))
}

/// Luau's best time in seconds, if it is installed. `mlua` cannot hold it beside LuaJIT, so it runs as a child
/// that times itself.
pub fn luau_time(script: &str, globals: &str, count: usize, checksum: f64) -> Result<Option<f64>> {
    let (folder, named) = (tempfile::tempdir()?, std::env::var_os("LUAU"));
    let (file, program) = (folder.path().join("peer.luau"), named.clone().unwrap_or_else(|| "luau".into()));
    let (rules, timer) = (source(script)?, source("work/timer.luau")?);
    std::fs::write(&file, format!("{globals}\n{rules}\nlocal count = {count}\n{timer}"))?;
    let output = match Command::new(&program).arg("-O2").arg(&file).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => return Ok(None),
        output => output.with_context(|| format!("cannot run Luau as {program:?}"))?,
    };
    ensure!(output.status.success(), "{script} failed on Luau: {}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout)?;
    let numbers: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [theirs, seconds] = numbers[..] else { bail!("{script}: Luau printed {printed:?}") };
    ensure!(theirs == checksum, "{script}: Luau gives {theirs}, but Tagalong {checksum}");
    Ok(Some(seconds))
}

/// Both times are for all `count` events.
pub fn luau_row(seconds: Option<f64>, ours: f64, count: usize) {
    match seconds {
        Some(seconds) => row("Luau", seconds / count as f64, ours / count as f64),
        None => println!("  Luau was not measured: put `luau` on the PATH, or its path in the variable LUAU"),
    }
}

/// Adds Luau's row to a race. It cannot take turns with the others, so Tagalong is timed again straight after it.
pub fn luau(script: &str, globals: &str, count: usize, ours: &mut dyn FnMut(usize) -> Result<f64>) -> Result<()> {
    let seconds = luau_time(script, globals, count, ours(count)?)?;
    let [our_seconds] = best_times(LUAU_ROUNDS, [&mut || ours(count).map(drop)])?;
    luau_row(seconds, our_seconds, count);
    Ok(())
}

pub fn rhai(script: &str, mut scope: Scope<'static>) -> Result<Play<'static>> {
    let mut engine = Engine::new();
    engine.set_max_expr_depths(0, 0);
    let ast = engine.compile(source(script)?)?;
    Ok(Box::new(move |count| {
        let globals = scope.len();
        let sum =
            engine.eval_ast_with_scope(scope.push("count", count as i64), &ast).map_err(|error| anyhow!("{error}"));
        scope.rewind(globals);
        sum
    }))
}
