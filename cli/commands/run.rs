use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Error, Pack, World};

use crate::files;
use crate::print::{self, Printer, Usage};

const LONGEST_LINE: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Run {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    /// One call to a line, as JSON; `-` is standard input.
    #[arg(long, value_name = "FILE")]
    script: PathBuf,

    #[command(flatten)]
    game: Game,
}

/// Where a game starts, and where it is kept.
#[derive(clap::Args)]
pub struct Game {
    /// The same seed gives the same rolls.
    #[arg(long, default_value_t = 0, conflicts_with = "load")]
    pub seed: u64,

    /// Go on from a save.
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,

    /// Write a save at the end.
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Game {
    pub fn begin(&self, pack: &Pack) -> Result<World> {
        let mut world = pack.world(self.seed)?;
        if let Some(path) = &self.load {
            world
                .load(&files::read_argument(path, tagalong_runtime::SAVE_BYTES)?)
                .with_context(|| format!("cannot load `{}`", path.display()))?;
        }
        Ok(world)
    }

    pub fn end(&self, world: &mut World) -> Result<()> {
        self.save.as_ref().map_or(Ok(()), |path| files::write_atomically(path, &world.save()?))
    }
}

impl Run {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let script = lines(&self.script)?;
        let Some(pack) = files::load(&self.pack, printer)? else { return Ok(false) };
        let (mut world, mut all_worked) = (self.game.begin(&pack)?, true);
        for line in script {
            let (number, line) = line?;
            let call = line
                .and_then(|line| Call::parse(&line))
                .map_err(|error| Error { message: format!("line {number}: {error}"), ..error });
            let answer = call.as_ref().map_or_else(|error| Answer::Error(error.clone()), |call| world.play(call));
            all_worked &= !matches!(answer, Answer::Error(_));
            let heading = || format!("> {}", call.as_ref().map_or("?".into(), print::call));
            printer.say(|| [vec![heading()], print::answer(&answer)].concat().join("\n"), &answer)?;
        }
        self.game.end(&mut world)?;
        Ok(all_worked)
    }
}

/// Each line that is not blank, with its number, read as it arrives.
pub fn lines(path: &Path) -> Result<impl Iterator<Item = Result<(usize, Result<String, Error>)>> + use<>> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| Usage(format!("cannot read `{}`: {error}", path.display())))?),
    };
    let mut reader = BufReader::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
    );
    let mut next = move || {
        let mut bytes = Vec::new();
        let length = reader.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes)?;
        let bad_line = |problem| Error::new("bad-script-line", problem);
        if length == LONGEST_LINE && !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            return Ok(Some(Err(bad_line("it is longer than 16 MiB"))));
        }
        io::Result::Ok((length > 0).then(|| String::from_utf8(bytes).map_err(|_| bad_line("it is not UTF-8 text"))))
    };
    let numbered = (1..)
        .map_while(move |number| next().transpose().map(|line| Ok((number, line.context("cannot read the script")?))));
    Ok(numbered.filter(|line| !matches!(line, Ok((_, Ok(text))) if text.trim().is_empty())))
}
