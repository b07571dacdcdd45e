//! Where a game starts and is kept, and the scripts that drive one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tagalong_files::{Output, Usage, read_argument};
use tagalong_runtime::{Error, World};
use tagalong_session::{Rules, Session, words};

const LONGEST_LINE: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Start {
    /// The same seed gives the same rolls.
    #[arg(long, default_value_t = 0, conflicts_with = "load")]
    pub seed: u64,

    /// Go on from a save.
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,

    /// Load a save even if it has used an add-on that is missing, and say what went.
    #[arg(long)]
    pub drop_missing: bool,

    /// Write a save at the end.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl Start {
    /// A game that is played by hand cannot be made again, so a new one may not replace it.
    pub fn spare_an_old_save(&self) -> Result<()> {
        self.spare_another_game()?;
        match &self.save {
            Some(path) if self.load.is_none() && Output::SAVE.check(path)? => Err(Usage(format!(
                "`{}` holds a game already; go on from it with `--load`, or save to another file",
                path.display()
            ))
            .into()),
            _ => Ok(()),
        }
    }

    /// A game that goes on from one save may replace that save, and no other.
    fn spare_another_game(&self) -> Result<()> {
        let Some(save) = &self.save else { return Ok(()) };
        let holds_a_game = Output::SAVE.check(save)?;
        match &self.load {
            Some(load) if holds_a_game && !is_same_file(load, save) => Err(Usage(format!(
                "`{}` holds a game already, and not the one being loaded; save to `{}` or to a new file",
                save.display(),
                load.display()
            ))
            .into()),
            _ => Ok(()),
        }
    }

    pub fn saves(&self) -> bool {
        self.save.is_some()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.load.iter().chain(&self.save).cloned().collect()
    }

    /// Loads the save, if there is one. Gives whether there is.
    pub fn load_into(&self, world: &mut World) -> Result<bool> {
        let Some(path) = &self.load else { return Ok(false) };
        let save = read_argument(path, tagalong_runtime::SAVE_BYTES)?;
        let dropped =
            if self.drop_missing { world.load_dropping_missing(&save) } else { world.load(&save).map(|()| Vec::new()) };
        let with_advice = |error: Error| match error.code.as_str() {
            "missing-add-on" => Error {
                message: format!("{error}; give what is missing by `--with`, or lose its part by `--drop-missing`"),
                ..error
            },
            _ => error,
        };
        // Standard output may belong to a protocol.
        for thing in dropped.map_err(with_advice).with_context(|| format!("cannot load `{}`", path.display()))? {
            writeln!(io::stderr(), "Dropped the {thing}.")?;
        }
        Ok(true)
    }

    pub fn keep(&self, session: &mut Session) -> Result<()> {
        self.save.as_ref().map_or(Ok(()), |path| Output::SAVE.write(path, &session.world.save()?))
    }
}

#[derive(clap::Args)]
pub struct Game {
    #[command(flatten)]
    pub start: Start,

    /// Write each call and the digest after it to a new file, for `tagalong replay`.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub struct Playing<'a> {
    pub session: Session,
    game: &'a Game,
    recording: Option<File>,
}

impl Game {
    pub fn begin(&self, rules: Rules) -> Result<Playing<'_>> {
        if self.record.is_some() && self.record == self.start.save {
            return Err(Usage("`--record` and `--save` need a file each".into()).into());
        }
        self.start.spare_another_game()?;
        let mut session = Session::new(rules, self.start.seed)?;
        self.start.load_into(&mut session.world)?;
        let create =
            |path: &PathBuf| File::create_new(path).with_context(|| format!("cannot record to `{}`", path.display()));
        let recording = self.record.as_ref().map(create).transpose()?;
        if recording.is_some() {
            session.world.record()?;
        }
        Ok(Playing { session, game: self, recording })
    }
}

impl Playing<'_> {
    /// Writes what has been recorded, so that a game that is killed loses none of it.
    pub fn keep_recording(&mut self) -> Result<()> {
        let Some(file) = &mut self.recording else { return Ok(()) };
        let lines: String =
            self.session.world.take_recording().iter().map(|entry| words::to_json(&entry.to_json()) + "\n").collect();
        file.write_all(lines.as_bytes()).context("cannot write the recording")
    }

    pub fn end(&mut self) -> Result<()> {
        self.keep_recording()?;
        self.game.start.keep(&mut self.session)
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
