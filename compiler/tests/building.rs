//! The built component, the kernel in it, and input that must not bring the compiler down.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tagalong_compiler::instrument::Instrument;
use tagalong_compiler::{Code, KERNEL, MemoryFiles, Options, close_what_is_open, compile, format};
use wasmparser::{Parser, Payload};

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each file below a path of the project, by its path from there.
fn files_below(path: &str) -> Vec<(String, Vec<u8>)> {
    match project().join(path).read_dir() {
        Ok(entries) => {
            entries.flat_map(|entry| files_below(&format!("{path}/{}", entry.unwrap().file_name().display()))).collect()
        }
        Err(_) => vec![(path.into(), std::fs::read(project().join(path)).unwrap())],
    }
}

fn shipped(name: &str) -> MemoryFiles {
    let folder = format!("packs/{name}");
    MemoryFiles(
        files_below(&folder).into_iter().map(|(path, bytes)| (path[folder.len() + 1..].into(), bytes)).collect(),
    )
}

#[test]
fn the_kernel_is_built_from_these_sources() {
    let mut sources =
        ["abi/src", "kernel/src", "kernel/Cargo.toml", "kernel/build.sh", "wit/pack.wit"].map(files_below).concat();
    sources.sort();
    let hash = Sha256::digest(sources.into_iter().flat_map(|(_, bytes)| bytes).collect::<Vec<_>>());
    let carried = Parser::new(0).parse_all(KERNEL).find_map(|payload| match payload.unwrap() {
        Payload::CustomSection(section) if section.name() == "tagalong-sources" => Some(section.data()),
        _ => None,
    });
    assert_eq!(carried, Some(format!("{hash:x}").as_bytes()), "the kernel is stale: run kernel/build.sh");
}

#[test]
fn a_build_is_repeatable_and_imports_nothing() {
    let [first, second] = [(); 2].map(|()| compile(&shipped("fantasy"), Options::default()).output.unwrap());
    assert!(first.component == second.component);
    for bytes in [&first.component, &first.core] {
        // Inside a component, its own parts import from each other.
        let mut depth = 0;
        for payload in Parser::new(0).parse_all(bytes) {
            match payload.unwrap() {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ImportSection(_) => panic!("a module has imports"),
                Payload::ComponentImportSection(_) => assert!(depth > 1, "the component has imports"),
                _ => {}
            }
        }
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let def = |expression: String| format!("def (int)f \"{expression}\"");
    let chain: String = (0..5000).map(|index| format!("def (int)d{index} d{}\n", index + 1)).collect();
    for (rules, code) in [
        ("a {".repeat(3000) + &"}".repeat(3000), Some(Code::TooLarge)),
        (def("(".repeat(5000) + "1" + &")".repeat(5000)), Some(Code::TooLarge)),
        (def("-".repeat(15_000) + "1"), Some(Code::TooLarge)),
        (def("1 + ".repeat(4000) + "1"), Some(Code::TooLarge)),
        (chain + "def (int)d5000 1", Some(Code::TooLarge)),
        ("/- ".repeat(10_000) + "a", Some(Code::Syntax)),
        (" ".repeat(17 << 20), Some(Code::UnreadableFile)),
        (format!("/*{}*/", "*".repeat(10_000)), None),
    ] {
        let compilation = compile(&MemoryFiles::single(&format!("pack p version=\"1\"\n{rules}")), Options::default());
        assert_eq!(compilation.diagnostics.first().map(|diagnostic| diagnostic.code), code, "{}", &rules[..20]);
    }
}

fn mutate(text: &str, dice: &mut fastrand::Rng) -> String {
    let words: Vec<&str> = text.split_inclusive([' ', '\n', '"', '(', ')', '=', '.']).collect();
    let odd = [
        "{", "}", "\"", "'", "(", ")", "[", "=", "?.", "“", "\u{a0}", "é", "\\", "/*", "/-", "#", ";", "\n", "\r",
        "none ", "self ", "1e308 ", "-1 ", "extend ",
    ];
    let (at, other) = (dice.usize(..words.len()), words[dice.usize(..words.len())]);
    let middle = match dice.u8(..5) {
        0 => String::new(),
        1 | 2 => other.into(),
        3 => odd[dice.usize(..odd.len())].to_string() + words[at],
        _ => words[at].repeat(2),
    };
    words[..at].concat() + &middle + &words[at + 1..].concat()
}

/// Formatting must also be idempotent, and must not change what a pack compiles to.
#[test]
fn mutated_packs_never_bring_the_compiler_or_formatter_down() {
    let (mut dice, mut built) = (fastrand::Rng::with_seed(1), 0);
    for (name, mutations) in [
        ("first", 600),
        ("squad", 60),
        ("cyberpunk", 60),
        ("fantasy", 40),
        ("guild-hall", 40),
        ("island", 10),
        ("frontier", 20),
    ] {
        let pack = shipped(name);
        let paths: Vec<&String> = pack.0.keys().filter(|path| path.ends_with(".kdl")).collect();
        for _ in 0..mutations {
            let (mut files, path) = (pack.clone(), paths[dice.usize(..paths.len())]);
            let text = mutate(std::str::from_utf8(&pack.0[path]).unwrap(), &mut dice);
            let instrument =
                [Instrument::Off, Instrument::Coverage, Instrument::Trace, Instrument::Simulation][dice.usize(..4)];
            let mut build = |text: &str| {
                files.0.insert(path.clone(), text.into());
                let compilation = compile(&files, Options { with_scenarios: true, instrument, ..Options::default() });
                assert!(
                    compilation.diagnostics.iter().all(|diagnostic| !diagnostic.message.contains("cannot be built")),
                    "{text}"
                );
                compilation.output.map(|output| output.component)
            };
            let component = build(&text);
            close_what_is_open(&text);
            if let Ok(formatted) = format(path, &text) {
                assert_eq!(format(path, &formatted).ok().as_ref(), Some(&formatted));
                assert!(
                    formatted == text || instrument == Instrument::Trace || build(&formatted) == component,
                    "{text}"
                );
            }
            built += usize::from(component.is_some());
        }
    }
    assert!(built > 100, "{built}");
}
