//! A pack as a folder of C: its module as wabt's `wasm2c` writes it, and the runtime from `hosts/c-export`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{File, Pack};

/// Before this, `wasm2c` expected other things of its runtime than `wasm-rt.h` gives.
const OLDEST_WABT: [u32; 3] = [1, 0, 39];

const GETTING_WABT: &str = "a C export needs `wasm2c`, from wabt 1.0.39 or later. Get it from \
    https://github.com/WebAssembly/wabt/releases or with `conda install -c conda-forge wabt`, then put it on the PATH \
    or set WASM2C to its path";

/// Each path with its text, from a folder of `hosts/c-export`.
macro_rules! sources {
    ($folder:literal, $($path:literal),+ $(,)?) => {
        &[$(($path, include_str!(concat!("../../../hosts/c-export/", $folder, "/", $path)))),+]
    };
}

/// These are the same in every export.
const RUNTIME: &[(&str, &str)] = sources!(
    "src",
    "tagalong.c",
    "tagalong_export.h",
    "runtime/abi.h",
    "runtime/answers.h",
    "runtime/compiler.h",
    "runtime/errors.h",
    "runtime/exports.h",
    "runtime/floats.h",
    "runtime/instance.h",
    "runtime/json.h",
    "runtime/keys.h",
    "runtime/memory.h",
    "runtime/module.h",
    "runtime/numbers.h",
    "runtime/script.h",
    "runtime/stack.h",
    "runtime/text.h",
    "runtime/wasm-rt.h",
    "runtime/world.h",
);

/// `NAME` stands for the pack's name, in their paths and their text.
const TEMPLATES: &[(&str, &str)] = sources!(
    "template",
    "CMakeLists.txt",
    "NAME_bindings.h",
    "NAME_module.inc",
    "NAME_pack.c",
    "NAME_pack.h",
    "NOTICES-wabt",
    "README.md",
);

const HEADER: &str = include_str!("../../../hosts/c/include/tagalong.h");

pub(crate) fn files(pack: &Pack) -> Result<Vec<File>> {
    let name = pack.name.replace('-', "_");
    ensure!(name != "tagalong", "`tagalong_pack_new` is taken, so give this export another name with --name");
    let module = module_as_c(pack.core)?;

    let mut files = vec![File { path: "tagalong.h".into(), contents: HEADER.into() }];
    for &(path, text) in RUNTIME {
        files.push(File { path: path.into(), contents: text.replace("@VERSION@", env!("CARGO_PKG_VERSION")).into() });
    }
    for &(path, template) in TEMPLATES {
        // The bindings hold users' text, so they go in last.
        let text = template.replace("NAME", &name).replace("// @MODULE@", &module);
        let text = text.replace("// @BINDINGS@", pack.bindings);
        files.push(File { path: path.replace("NAME", &name), contents: text.into() });
    }
    Ok(files)
}

/// Gives `wasm2c`'s header and source as one text, in which every function is static so that packs cannot clash.
fn module_as_c(core: &[u8]) -> Result<String> {
    let program = find_wasm2c()?;
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("pack.wasm"), core)?;
    let output = Command::new(&program)
        .arg(folder.path().join("pack.wasm"))
        .args(["--module-name", "pack", "--no-debug-names", "-o"])
        .arg(folder.path().join("pack.c"))
        .output()?;
    ensure!(output.status.success(), "wasm2c failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    let header = fs::read_to_string(folder.path().join("pack.h"))?;
    let source = fs::read_to_string(folder.path().join("pack.c"))?;
    ensure!(header.contains("load0x2Ddropping0x2Dmissing"), "an older Tagalong built this pack; build it again");

    let mut joined = String::new();
    // A definition keeps the linkage of the declaration before it, so only the header's lines need the word.
    let declarations = header.lines().map(|line| (line.ends_with(");"), line));
    for (is_declaration, line) in declarations.chain(source.lines().map(|line| (false, line))) {
        if line.starts_with("#include \"") {
            continue;
        }
        if is_declaration {
            joined.push_str("static ");
        }
        joined.push_str(line);
        joined.push('\n');
    }
    Ok(joined)
}

fn find_wasm2c() -> Result<OsString> {
    let program = std::env::var_os("WASM2C").filter(|path| !path.is_empty()).unwrap_or_else(|| "wasm2c".into());
    let version = version_of(&program).context(GETTING_WABT)?;
    let numbers: Vec<u32> = version.split(['.', ' ']).map_while(|part| part.parse().ok()).collect();
    ensure!(numbers.as_slice() >= OLDEST_WABT.as_slice(), "{GETTING_WABT}; the one found is version {version}");
    Ok(program)
}

fn version_of(program: &OsStr) -> Result<String> {
    let output = Command::new(program).arg("--version").output();
    let output = output.with_context(|| format!("cannot run `{}`", program.to_string_lossy()))?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
