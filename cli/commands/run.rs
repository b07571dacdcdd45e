use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_compiler::instrument::Instrument;
use tagalong_runtime::Error;
use tagalong_runtime::script::{Answer, Call, json_line};
use tagalong_session::{Explanation, Question, Session, words};

use crate::game::{self, Game};
use crate::packs;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Run {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    /// One call to a line, as JSON; `-` is standard input.
    #[arg(long, value_name = "FILE")]
    script: PathBuf,

    /// Keep what `{"why": NAME}` lines need.
    #[arg(long)]
    trace: bool,

    #[command(flatten)]
    game: Game,
}

pub enum Request {
    Call(Call),
    Why(Question),
}

impl Request {
    fn parse(line: &str) -> Result<Self, Error> {
        match json_line(line)? {
            line if line.get("why").is_some() => serde_json::from_value(line)
                .map(Self::Why)
                .map_err(|error| Error::new("bad-script-line", error.to_string())),
            line => Call::from_json(line).map(Self::Call),
        }
    }

    /// Gives the answer, and its lines for people.
    pub fn answer(&self, session: &mut Session) -> (Answer, Vec<String>) {
        let answer = match self {
            Self::Call(call) => session.play(call),
            Self::Why(question) => match session.why(question) {
                Ok(all) => {
                    return (
                        Answer::Value(json!(all)),
                        all.iter().flat_map(Explanation::lines).map(|line| format!("  {line}")).collect(),
                    );
                }
                Err(error) => Answer::Error(error),
            },
        };
        let lines = words::answer(&answer);
        (answer, lines)
    }
}

impl Run {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let script = game::lines(&self.script)?;
        let options =
            Options { instrument: if self.trace { Instrument::Trace } else { Instrument::Off }, ..Options::default() };
        let Some(rules) = packs::open(&self.add_ons.and(&self.pack), options, printer)?.rules else { return Ok(false) };
        let (mut playing, mut all_worked) = (self.game.begin(rules)?, true);
        for line in script {
            let (number, line) = line?;
            let request = line.and_then(|line| Request::parse(&line));
            let (answer, lines) = match &request {
                Ok(request) => request.answer(&mut playing.session),
                Err(error) => {
                    let answer = Answer::Error(Error::new(&error.code, format!("line {number}: {error}")));
                    (answer.clone(), words::answer(&answer))
                }
            };
            all_worked &= !matches!(answer, Answer::Error(_));
            let heading = || match &request {
                Ok(Request::Call(call)) => format!("> {}", words::call(call)),
                Ok(Request::Why(question)) => format!("> why {}?", question.name),
                Err(_) => "> ?".into(),
            };
            playing.keep_recording()?;
            printer.say(|| [vec![heading()], lines].concat().join("\n"), &answer)?;
        }
        playing.end()?;
        Ok(all_worked)
    }
}
