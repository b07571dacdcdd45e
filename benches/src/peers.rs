//! Running the scripts in `work/`.

use anyhow::{Result, anyhow};
use mlua::Lua;
use rhai::{Engine, Scope};

use crate::race::Play;

/// `prepare` sets the script's globals. The FFI, which tuned scripts use, needs the unsafe constructor.
pub fn lua_state(script: &str, prepare: impl FnOnce(&Lua) -> mlua::Result<()>) -> Result<Lua> {
    let (lua, source) = (unsafe { Lua::unsafe_new() }, std::fs::read_to_string(crate::path(script))?);
    prepare(&lua).and_then(|()| lua.load(source).exec()).map_err(|error| anyhow!("{script}: {error}"))?;
    Ok(lua)
}

/// The whole loop runs inside the VM.
pub fn lua(script: &str, prepare: impl FnOnce(&Lua) -> mlua::Result<()>) -> Result<Play<'static>> {
    let lua = lua_state(script, prepare)?;
    Ok(Box::new(move |count| {
        lua.globals()
            .get::<mlua::Function>("play")
            .and_then(|play| play.call(count))
            .map_err(|error| anyhow!("{error}"))
    }))
}

pub fn rhai(script: &str, mut scope: Scope<'static>) -> Result<Play<'static>> {
    let engine = Engine::new();
    let ast = engine.compile(std::fs::read_to_string(crate::path(script))?)?;
    Ok(Box::new(move |count| {
        let globals = scope.len();
        let sum =
            engine.eval_ast_with_scope(scope.push("count", count as i64), &ast).map_err(|error| anyhow!("{error}"));
        scope.rewind(globals);
        sum
    }))
}
