use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor};
use serde_json::{Value, json};
use tagalong_compiler::Options;
use tagalong_compiler::instrument::Instrument;
use tagalong_files::{Output, PackFiles, read_argument};
use tagalong_runtime::Error;
use tagalong_runtime::script::{Answer, Call};
use tagalong_session::{Session, words};

use crate::game::{self, Game, Playing};
use crate::packs;
use crate::print::Printer;
use crate::prompt::{Order, Vocabulary};

#[derive(clap::Args)]
pub struct Play {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    #[command(flatten)]
    game: Game,
}

struct Table<'a> {
    playing: Playing<'a>,
    pack: &'a Path,
    files: PackFiles,
    printer: Printer,
}

fn traced() -> Options<'static> {
    Options { instrument: Instrument::Trace, ..Options::default() }
}

impl Play {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        self.game.start.spare_an_old_save()?;
        let opened = packs::open(&self.pack, traced(), printer)?;
        let Some(rules) = opened.rules else { return Ok(false) };
        printer.remark(&format!(
            "{} {}. `/help` lists what you can do.",
            rules.manifest().name,
            rules.manifest().version
        ))?;
        let mut table = Table { playing: self.game.begin(rules)?, pack: &self.pack, files: opened.files, printer };
        let played = if io::stdin().is_terminal() { table.at_a_terminal() } else { table.through_a_pipe() };
        table.playing.end().and(played).map(|()| true)
    }
}

impl Table<'_> {
    fn at_a_terminal(&mut self) -> Result<()> {
        let mut editor = Editor::with_config(
            Config::builder().auto_add_history(true).completion_type(CompletionType::List).build(),
        )?;
        loop {
            editor.set_helper(Some(Vocabulary::of(&mut self.playing.session)?));
            match editor.readline("> ") {
                Ok(line) if self.obey(&line)? => {}
                Err(ReadlineError::Interrupted) => self.printer.remark("`/quit` or Ctrl-D leaves.")?,
                Ok(_) | Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn through_a_pipe(&mut self) -> Result<()> {
        for line in game::lines(Path::new("-"))? {
            match line?.1 {
                Ok(line) => {
                    self.printer.remark(&format!("> {}", line.trim()))?;
                    if !self.obey(&line)? {
                        break;
                    }
                }
                Err(error) => self.show(&Answer::Error(error), None)?,
            }
        }
        Ok(())
    }

    /// Gives whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool> {
        if self.files.have_changed() {
            self.reload()?;
        }
        let session = &mut self.playing.session;
        let failed = |error: anyhow::Error| Answer::Error(Error::new("failed", format!("{error:#}")));
        let (answer, lines) = match Vocabulary::of(session)?.parse(line) {
            Ok(Order::Nothing) => return Ok(true),
            Ok(Order::Quit) => return Ok(false),
            Ok(Order::Help(text)) => return self.printer.say(|| text.clone(), json!({"value": text})).map(|()| true),
            Ok(Order::Request(request)) => {
                let (answer, lines) = request.answer(session);
                (answer, Some(lines))
            }
            Ok(Order::Save(path)) => (save(session, &path).unwrap_or_else(failed), None),
            Ok(Order::Load(path)) => (
                read_argument(&path, tagalong_runtime::SAVE_BYTES)
                    .map_or_else(failed, |save| session.play(&Call::Load(save))),
                None,
            ),
            Err(message) => (Answer::Error(Error::new("bad-command", message)), None),
        };
        self.playing.keep_recording()?;
        self.show(&answer, lines).map(|()| true)
    }

    fn show(&mut self, answer: &Answer, lines: Option<Vec<String>>) -> Result<()> {
        let mut lines = lines.unwrap_or_else(|| words::answer(answer));
        if matches!(answer, Answer::Outcomes(_)) {
            let status = self.playing.session.world.query::<Value>("status", ()).ok();
            lines.extend(
                status
                    .as_ref()
                    .and_then(Value::as_str)
                    .filter(|status| !status.is_empty())
                    .map(|status| format!("  [{status}]")),
            );
        }
        self.printer.say(|| if lines.is_empty() { "  (nothing to tell)".into() } else { lines.join("\n") }, answer)
    }

    fn reload(&mut self) -> Result<()> {
        let reloaded = packs::open(self.pack, traced(), Printer::TEXT).and_then(|opened| {
            self.files = opened.files;
            Ok(self.playing.session.reload(opened.rules.ok_or(anyhow::anyhow!("they have errors"))?)?)
        });
        self.printer.remark(&match reloaded {
            Ok(()) => "  The rules have changed, and are reloaded.".into(),
            Err(error) => format!("  The rules have changed, but the old ones stay: {error:#}"),
        })
    }
}

fn save(session: &mut Session, path: &Path) -> Result<Answer> {
    Output::SAVE.write(path, &session.world.save()?)?;
    Ok(Answer::Value(format!("Saved to {}.", path.display()).into()))
}
