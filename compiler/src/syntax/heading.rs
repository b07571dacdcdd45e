//! An add-on's `pack` line: which game it is for, and what it needs of other add-ons.

use std::collections::BTreeSet;

use semver::{Prerelease, Version, VersionReq};

use super::expression::is_name;
use super::files::{Files, decode};
use super::tree::{self, Entry, Name, Node};
use crate::diagnostic::{Code, Diagnostics, listing};
use crate::packs::{PackId, Packs};
use crate::schema::{Keyword, Line};
use crate::source::FileId;

/// What tools must know of an add-on before they can compile it.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// The name of its game.
    pub extends: String,
    /// Where its author keeps that game, from the add-on's folder.
    pub game: Option<String>,
    /// Each add-on that it needs, and where its author keeps that.
    pub needs: Vec<(String, Option<String>)>,
}

fn text<'n>(line: &'n Node, key: &str) -> Option<&'n str> {
    line.prop(key).and_then(Entry::string)
}

fn subject(line: &Node) -> Name {
    line.args.first().and_then(Entry::name).unwrap_or(Name::new("", line.span))
}

pub(super) fn pack_line<'n>(mut nodes: impl Iterator<Item = &'n Node>) -> Option<&'n Node> {
    nodes.find(|node| node.is(Keyword::Pack.word()))
}

/// `None` for a pack that is no add-on.
pub fn heading(files: &dyn Files) -> Option<Heading> {
    let texts = files.roots().into_iter().filter_map(|path| Some((decode(&files.read(&path).ok()?).ok()?, path)));
    texts.filter(|(text, _)| text.contains("extends")).find_map(|(source, path)| {
        let document = tree::parse(FileId::default(), &source, &mut Diagnostics::default());
        let line = pack_line(document.nodes.iter())?;
        let place = |line, key| text(line, key).map(|place| super::files::beside(&path, place));
        let needs = line.children.iter().filter(|child| child.is(Line::Needs.word()));
        Some(Heading {
            name: Some(subject(line).text).filter(|name| is_name(name))?,
            extends: text(line, "extends")?.into(),
            game: place(line, "game"),
            needs: needs.map(|need| (subject(need).text, place(need, "path"))).collect(),
        })
    })
}

/// Checks that the add-ons suit the game and each other, and puts them in order. Each pack comes with its `pack` line.
pub(super) fn relate(game: &Node, add_ons: &[&Node], packs: &mut Packs, diagnostics: &mut Diagnostics) {
    if let Some(extends) = game.prop("extends") {
        let (span, problem) =
            game.prop("game").map_or((extends.span, "is not given"), |path| (path.span, "is not at this path"));
        diagnostics
            .add(Code::WrongGame, span, format!("`{}` is an add-on, and its game {problem}", subject(game).text))
            .help("`game=\"PATH\"` here, or `--game PATH`, says where the game is");
        return;
    }
    for (index, line) in add_ons.iter().enumerate() {
        let add_on = &mut packs.all[index];
        add_on.version = text(line, "version").unwrap_or_default().into();
        add_on.game = text(line, "extends").unwrap_or_default().into();
        check_game(game, line, diagnostics);
        for child in &line.children {
            let (other, is_needed) = (subject(child), child.is(Line::Needs.word()));
            match packs.called(&other.text) {
                Some(id) => {
                    let wanted = child.prop("version").map(|range| (range, add_ons[usize::from(id.0) - 1]));
                    wanted
                        .into_iter()
                        .for_each(|(range, of)| check_version(line, range, of, Code::MissingAddOn, diagnostics));
                    packs.all[index].needs.extend(is_needed.then_some(id));
                    packs.all[index].follows.insert(id);
                }
                None if is_needed => {
                    let message = format!("`{}` needs the add-on `{}`", subject(line).text, other.text);
                    diagnostics
                        .add(Code::MissingAddOn, other.span, message)
                        .help("`path=\"PATH\"` here, or `--with PATH`, says where it is");
                }
                None => {}
            }
        }
    }
    put_in_order(add_ons, packs, diagnostics);
}

fn check_game(game: &Node, add_on: &Node, diagnostics: &mut Diagnostics) {
    let (own, name, extends) = (subject(add_on), subject(game).text, text(add_on, "extends").unwrap_or_default());
    let was_called = text(game, "was").is_some_and(|was| was.split(',').any(|former| former.trim() == extends));
    if extends != name && !was_called {
        let message = format!("`{}` is an add-on for `{extends}`, not for `{name}`", own.text);
        diagnostics.add(Code::WrongGame, add_on.prop("extends").map_or(own.span, |entry| entry.span), message);
    } else if own.text == extends {
        diagnostics.add(Code::Repeated, own.span, "an add-on cannot have its game's name");
    } else if let Some(range) = add_on.prop("fits") {
        check_version(add_on, range, game, Code::WrongGame, diagnostics);
    }
}

/// Games have versions such as `1.2` too, and a beta counts as the version that it leads to.
fn version_of(pack: &Node) -> Option<Version> {
    let written = text(pack, "version")?;
    let version = ["", ".0", ".0.0"].iter().find_map(|rest| Version::parse(&format!("{written}{rest}")).ok())?;
    Some(Version { pre: Prerelease::EMPTY, ..version })
}

fn check_version(add_on: &Node, range: &Entry, of: &Node, code: Code, diagnostics: &mut Diagnostics) {
    let Some(wanted) = range.string().and_then(|range| VersionReq::parse(range).ok()) else {
        diagnostics
            .add(Code::Syntax, range.span, "this is not a range of versions")
            .help("write `\"1.2\"` for 1.2 up to 2.0, or such as `\">=1.2, <1.5\"`, in quotes");
        return;
    };
    if !version_of(of).is_some_and(|version| wanted.matches(&version)) {
        let (own, other, version) = (subject(add_on).text, subject(of).text, text(of, "version").unwrap_or_default());
        let message =
            format!("`{own}` needs version {} of `{other}`, which has {version}", range.string().unwrap_or_default());
        diagnostics.add(code, range.span, message);
    }
}

/// Each comes after those that it follows, and otherwise by name.
fn put_in_order(lines: &[&Node], packs: &mut Packs, diagnostics: &mut Diagnostics) {
    for rank in 1..=lines.len() {
        let is_placed = |other: &PackId| packs.rank(*other) > 0;
        let Some(next) = packs.all.iter().position(|add_on| add_on.rank == 0 && add_on.follows.iter().all(is_placed))
        else {
            let left: Vec<usize> = (0..lines.len()).filter(|&index| packs.all[index].rank == 0).collect();
            let names = listing(left.iter().map(|&index| &packs.all[index].name));
            let message = format!("there is no order for {names} in which each comes after what it names");
            diagnostics.add(Code::AddOnConflict, subject(lines[left[0]]).span, message);
            return;
        };
        let (mut needs, mut follows) = (BTreeSet::new(), BTreeSet::new());
        for earlier in &packs.all[next].follows {
            let Some(add_on) = packs.add_on(*earlier) else { continue };
            needs.extend(add_on.needs.iter().filter(|_| packs.all[next].needs.contains(earlier)).copied());
            follows.extend(add_on.follows.iter().copied());
        }
        packs.all[next].needs.append(&mut needs);
        packs.all[next].follows.append(&mut follows);
        packs.all[next].rank = rank;
    }
}
