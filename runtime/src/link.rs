//! Combines a game with whichever add-ons a player has.

use tagalong_compiler::{Bundle, Code, Compilation, Diagnostic, compile, heading};

use crate::stack::apart;
use crate::{Error, Options, Pack, Result};

impl Pack {
    /// Loads a game and its add-ons, each a file made by `tagalong bundle`. Their order makes no difference.
    ///
    /// The first line of an error's message is fit to show a player, and names the add-ons at fault. Its code is
    /// `bad-bundle`, `wrong-game`, `missing-add-on`, `add-on-conflict` or `bad-add-on`.
    pub fn link(game: &[u8], add_ons: &[impl AsRef<[u8]>], options: Options) -> Result<Self> {
        let add_ons: Vec<&[u8]> = add_ons.iter().map(AsRef::as_ref).collect();
        Self::with_options(&apart(|| component(game, &add_ons))??, options)
    }
}

fn component(game: &[u8], add_ons: &[&[u8]]) -> Result<Vec<u8>> {
    let unreadable = |what: &str, problem: &str| Error::new("bad-bundle", format!("{what} cannot be read: {problem}"));
    let mut all = Bundle::from_bytes(game).map_err(|problem| unreadable("the game's rules", &problem))?;
    for (number, bytes) in (1..).zip(add_ons) {
        let what = format!("add-on number {number}");
        let add_on = Bundle::from_bytes(bytes).map_err(|problem| unreadable(&what, &problem))?;
        let name = heading(&add_on).ok_or_else(|| unreadable(&what, "it is not an add-on"))?.name;
        all.link(&name, add_on).map_err(|problem| Error::new(Code::AddOnConflict.name(), problem))?;
    }
    let mut compilation = compile(&all, tagalong_compiler::Options::default());
    compilation.output.take().map(|output| output.component).ok_or_else(|| refusal(&compilation))
}

fn refusal(Compilation { diagnostics, sources, .. }: &Compilation) -> Error {
    let is_between_packs = |code| matches!(code, Code::WrongGame | Code::MissingAddOn | Code::AddOnConflict);
    let culprit = |error: &Diagnostic| {
        let mut places = [error.span].into_iter().chain(error.labels.iter().map(|(span, _)| *span));
        places.find_map(|span| sources.packs.add_on(span.file.pack))
    };
    let errors = diagnostics.iter().filter(|diagnostic| !diagnostic.code.is_warning());
    let Some(error) = errors.min_by_key(|error| (!is_between_packs(error.code), culprit(error).is_none())) else {
        return Error::new("bad-bundle", "the game's rules cannot be built");
    };
    let source = &sources[error.span.file];
    let place = format!("{}:{}", source.path, source.line(error.span.start));
    if is_between_packs(error.code) {
        return Error::new(error.code.name(), format!("{}\n{place}", error.message));
    }
    let suspects: Vec<_> =
        culprit(error).map_or_else(|| sources.packs.add_ons().map(|(_, add_on)| add_on).collect(), |one| vec![one]);
    let names: Vec<String> = suspects.iter().map(|add_on| format!("`{}`", add_on.name)).collect();
    let (code, headline) = match &names[..] {
        [] => ("bad-bundle", "the game's rules cannot be built".into()),
        [only] if sources.packs.add_ons().count() > 1 => {
            ("bad-add-on", format!("the add-on {only} does not work with this game and its other add-ons"))
        }
        [only] => ("bad-add-on", format!("the add-on {only} does not work with this game")),
        _ => ("bad-add-on", format!("one of the add-ons {} does not work with this game", names.join(", "))),
    };
    Error::new(code, format!("{headline}\n{place}: {}", error.message))
}
