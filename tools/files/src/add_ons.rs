//! Puts a game's files together with those of its add-ons.

use std::path::{Path, PathBuf};

use anyhow::Result;
use tagalong_compiler::{Bundle, Heading, heading};

use crate::{PackFiles, Usage};

/// Which packs a command works on.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A game or an add-on.
    pub pack: PathBuf,
    pub with: Vec<PathBuf>,
    /// For an add-on, in place of its `game=`.
    pub game: Option<PathBuf>,
}

impl From<&Path> for Selection {
    fn from(pack: &Path) -> Self {
        Self { pack: pack.into(), ..Self::default() }
    }
}

pub fn is_bundle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Bundle::EXTENSION))
}

impl PackFiles {
    pub fn find(path: &Path) -> Result<Self> {
        Self::open(&path.into())
    }

    pub fn open(selection: &Selection) -> Result<Self> {
        let first = Self::one(&selection.pack)?;
        let (mut game, subject) = match (heading(&first), &selection.game) {
            (Some(heading), Some(game)) => (Self::one(game)?, Some((heading, first))),
            (Some(heading), None) => match first.beside(heading.game.as_deref()) {
                Some(game) => (game, Some((heading, first))),
                // The compiler says that its game is missing.
                None => return Ok(Self { given: selection.clone(), ..first }),
            },
            (None, Some(_)) => {
                return Err(
                    Usage(format!("`{}` is not an add-on, so it takes no `--game`", selection.pack.display())).into()
                );
            }
            (None, None) => (first, None),
        };
        for path in &selection.with {
            let add_on = Self::one(path)?;
            let Some(Heading { name, .. }) = heading(&add_on) else {
                return Err(Usage(format!(
                    "`{}` is not an add-on: it has no `pack` line with `extends=`",
                    path.display()
                ))
                .into());
            };
            game.link(name, add_on)?;
        }
        game.subject = subject.as_ref().map(|(heading, _)| heading.name.clone());

        // Only the author's own add-on leads to other places. One that is given by `--with` is not trusted so far.
        let mut waiting = Vec::from_iter(subject);
        while let Some((Heading { name, needs, .. }, add_on)) = waiting.pop() {
            for (needed, path) in needs {
                let is_found = needed == name
                    || game.add_ons.contains_key(&needed)
                    || waiting.iter().any(|(other, _)| other.name == needed);
                let found = add_on.beside(path.as_deref().filter(|_| !is_found));
                waiting.extend(
                    found.and_then(|files| Some((heading(&files).filter(|found| found.name == needed)?, files))),
                );
            }
            game.link(name, add_on)?;
        }
        Ok(Self { given: selection.clone(), ..game })
    }

    /// A pack at a path that an add-on keeps for its author's tools.
    fn beside(&self, path: Option<&str>) -> Option<Self> {
        Self::one(&self.folder.join(path.filter(|_| self.bundle.is_none())?)).ok()
    }

    fn link(&mut self, name: String, add_on: Self) -> Result<()> {
        let place = |files: &Self| files.given.pack.canonicalize().ok();
        if let Some(other) = self.add_ons.get(&name).filter(|other| place(other) != place(&add_on)) {
            let [first, second] = [other, &add_on].map(|files| files.given.pack.display());
            return Err(Usage(format!("`{first}` and `{second}` are both the add-on `{name}`")).into());
        }
        self.add_ons.insert(name, add_on);
        Ok(())
    }

    /// The pack that the command was given: the game, or an add-on that is being worked on.
    pub fn own(&self) -> &Self {
        self.subject.as_ref().and_then(|name| self.add_ons.get(name)).unwrap_or(self)
    }
}
