use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tagalong_compiler::{Code, MemoryFiles, Options, compile};
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Outcome, Pack, World};
use tagalong_session::Rules;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a folder of the project holds, in order. It must hold something.
pub fn listed(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}\n{}", self.out, self.err);
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no `{text}` in:\n{}\n{}", self.out, self.err);
        self
    }
}

/// A scratch folder to run commands in.
pub struct Desk(pub tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With one file, `p.kdl`.
    pub fn with(rules: &str) -> Self {
        let desk = Self::new();
        desk.write("p.kdl", named(rules));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A word that starts with `@` is a path in the project.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line)
            .unwrap()
            .into_iter()
            .map(|word| word.strip_prefix('@').map_or(word.clone().into(), project));
        let mut command = Command::new(env!("CARGO_BIN_EXE_tagalong"));
        command
            .args(words)
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        // The command may end without reading it.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// Adds a `pack` line if there is none.
pub fn named(rules: &str) -> String {
    if rules.lines().any(|line| line.starts_with("pack ")) {
        rules.into()
    } else {
        format!("{rules}\npack test version=\"1.0.0\"\n")
    }
}

pub fn component(rules: &str) -> Vec<u8> {
    let compilation = compile(&MemoryFiles::single(&named(rules)), Options::default());
    compilation.output.unwrap_or_else(|| panic!("{:#?}", compilation.diagnostics)).component
}

pub fn pack(rules: &str) -> Pack {
    Pack::new(&component(rules)).unwrap()
}

/// A game of the old rules that has played these lines, going on under the new ones.
#[track_caller]
pub fn patched(old: &str, lines: &str, new: &str) -> World {
    let mut world = pack(old).world(0).unwrap();
    play(&mut world, lines);
    world.reload(&pack(new)).unwrap();
    world
}

/// Whether `check --against` finds that the new rules break the old ones' saves.
pub fn breaks_saves(old: &str, new: &str) -> bool {
    let released = [compile(&MemoryFiles::single(&named(old)), Options::default()).output.unwrap().manifest];
    let options = Options { against: &released, check_only: true, ..Options::default() };
    let errors = compile(&MemoryFiles::single(&named(new)), options).diagnostics;
    assert!(errors.iter().all(|error| error.code.is_warning() || error.code == Code::BreaksSaves), "{errors:#?}");
    errors.iter().any(|error| error.code == Code::BreaksSaves)
}

pub fn shipped(name: &str) -> Pack {
    Rules::open(&project("packs").join(name), Options::default()).unwrap().rules.unwrap().pack
}

pub fn answer(world: &mut World, line: &str) -> Answer {
    world.play(&Call::parse(line).unwrap())
}

/// Plays lines of script, none of which may fail.
#[track_caller]
pub fn play(world: &mut World, lines: &str) -> Vec<Outcome> {
    let outcomes = lines.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| match answer(world, line) {
        Answer::Outcomes(outcomes) => outcomes,
        other => panic!("{line} gave {other:?}"),
    });
    outcomes.collect()
}

pub fn count(outcomes: &[Outcome], name: &str) -> usize {
    outcomes.iter().filter(|outcome| outcome.name == name).count()
}
