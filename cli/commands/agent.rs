use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use tagalong_compiler::Options;
use tagalong_runtime::script::json_line;
use tagalong_server::Table;
use tagalong_server::agent::{self, Endpoint, Game, Model, Player, Score, Script};
use tagalong_session::words;

use crate::print::Printer;
use crate::{game, packs};

/// Not another service's variable, so that its key is never sent to a URL that it was not meant for.
const KEY_VARIABLE: &str = "TAGALONG_API_KEY";

#[derive(clap::Args)]
pub struct Agent {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    /// An OpenAI-compatible endpoint, up to `/v1`. Its key is read from TAGALONG_API_KEY.
    #[arg(long, requires = "model", required_unless_present = "script")]
    url: Option<String>,

    #[arg(long, requires = "url")]
    model: Option<String>,

    /// In place of a model: lines of `{"tool", "args"}`, or a transcript to replay.
    #[arg(long, value_name = "FILE", conflicts_with = "url")]
    script: Option<PathBuf>,

    /// Score the player on the pack's checkpoints, which the model is told.
    #[arg(long)]
    bench: bool,

    /// What the model should try to do.
    #[arg(long, value_name = "TEXT", conflicts_with = "bench")]
    goal: Option<String>,

    /// A system prompt in place of the shipped one.
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,

    #[arg(long, default_value = "agent")]
    name: String,

    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// [default: 100 for a model, and no limit for a script]
    #[arg(long)]
    turns: Option<u64>,

    /// In all, asking and answering.
    #[arg(long, default_value_t = 500_000)]
    tokens: u64,

    /// Seconds for each request.
    #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,

    /// For each request that fails in passing.
    #[arg(long, default_value_t = 3)]
    retries: u32,

    /// Write each turn to a new file.
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
}

impl Agent {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let read = |line: Result<(usize, Result<String, tagalong_runtime::Error>)>| {
            line.and_then(|(number, line)| {
                line.and_then(|line| json_line(&line)).with_context(|| format!("line {number}"))
            })
        };
        let mut script = self
            .script
            .as_ref()
            .map(|path| game::lines(path)?.map(read).collect::<Result<Vec<_>>>())
            .transpose()?
            .map(|lines| lines.into_iter().peekable());
        // A transcript's first line says how its game began.
        let start =
            script.as_mut().and_then(|lines| lines.next_if(|line| line.get("seed").is_some())).unwrap_or_default();
        let opened = packs::open(&self.add_ons.and(&self.pack), Options::default(), printer)?;
        let mut table = Table::new(&self.pack, opened, start["seed"].as_u64().unwrap_or(self.seed), |_| Ok(false))?;
        let (mut player, turns): (Box<dyn Player>, _) = match script {
            Some(lines) => (Box::new(Script(lines)), u64::MAX),
            None => (Box::new(self.model(&table)?), 100),
        };
        let mut transcript = self
            .transcript
            .as_ref()
            .map(|path| File::create_new(path).with_context(|| format!("cannot write `{}`", path.display())))
            .transpose()?;
        let game = Game {
            name: start["name"].as_str().unwrap_or(&self.name),
            turns: self.turns.unwrap_or(turns),
            is_bench: self.bench,
        };
        let score = agent::play(&mut table, &mut *player, game, |line| {
            anyhow::ensure!(
                line.get("seed").is_none() || start.get("reply").is_none_or(|reply| *reply == line["reply"]),
                "the first envelope differs from the transcript"
            );
            transcript.as_mut().map(|file| writeln!(file, "{}", words::to_json(&line))).transpose()?;
            printer.say(|| turn(&line, self.bench), &line)
        })?;
        printer.say(|| summary(&score), &score).map(|()| !score.failed)
    }

    fn model(&self, table: &Table) -> Result<Model> {
        let mut prompt = match &self.prompt {
            Some(path) => std::fs::read_to_string(path).with_context(|| format!("cannot read `{}`", path.display()))?,
            None => agent::PROMPT.into(),
        };
        let manifest = table.session.rules.manifest();
        let goals: String = manifest
            .checkpoints
            .iter()
            .map(|checkpoint| format!("\n- {}: {}", checkpoint.name, checkpoint.doc))
            .collect();
        prompt += &format!("\n\nThe game: {}. {}", manifest.name, manifest.doc);
        prompt.extend(
            self.goal
                .as_ref()
                .map(|goal| format!("\n\nYour goal: {goal}"))
                .or(self.bench.then(|| format!("\n\nYour goals:{goals}"))),
        );
        let key = std::env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
        let (url, model) = (self.url.clone().unwrap_or_default(), self.model.clone().unwrap_or_default());
        Model::new(
            Endpoint {
                url,
                model,
                key,
                timeout: Duration::from_secs(self.timeout),
                retries: self.retries,
                tokens: self.tokens,
            },
            prompt,
        )
    }
}

fn turn(line: &Value, is_brief: bool) -> String {
    let text = |key: &str| line[key].as_str().unwrap_or_default();
    let heading = match (line["args"].as_object(), line.get("said")) {
        (Some(args), _) => format!("> {}{}", text("tool"), words::fields(args)),
        (None, Some(said)) => format!("> {said}"),
        (None, None) => format!("> identify name={}", words::value(&line["name"])),
    };
    text("reply")
        .lines()
        .take(if is_brief { 2 } else { usize::MAX })
        .fold(heading, |all, line| format!("{all}\n  {line}"))
}

fn summary(score: &Score) -> String {
    let mut text = format!(
        "\nStopped after {} and {} tokens: {}.",
        words::counted(score.turns as usize, "turn"),
        score.tokens,
        score.stopped
    );
    text.extend(
        score.checkpoints.iter().map(|(name, turn)| {
            format!("\n  {name}: {}", turn.map_or("not met".into(), |turn| format!("turn {turn}")))
        }),
    );
    text.extend((score.of > 0).then(|| format!("\nScore: {} of {}", score.score, score.of)));
    text
}
