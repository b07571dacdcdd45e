//! The shipped packs and libraries, and the packs that pin the language's behaviour.

use crate::support::{Desk, listed};

fn names(folder: &str) -> impl Iterator<Item = String> {
    listed(folder).into_iter().map(move |path| format!("@{folder}/{}", path.file_name().unwrap().display()))
}

#[test]
fn shipped_packs_pass_with_no_warning() {
    for pack in names("packs") {
        assert!(
            Desk::new().run(&format!("test {pack} --deny-warnings --format json")).ok().lines().len() >= 2,
            "{pack}"
        );
    }
}

#[test]
fn shipped_scripts_play_with_no_error() {
    names("packs").for_each(|pack| _ = Desk::new().run(&format!("run {pack} --script {pack}/script.jsonl")).ok());
}

#[test]
fn the_languages_scenarios_pass() {
    for pack in names("tests/language") {
        assert!(!Desk::new().run(&format!("test {pack} --format json")).ok().lines().is_empty(), "{pack}");
    }
}

#[test]
fn shipped_rules_are_formatted() {
    Desk::new().run("fmt --check @packs @rules @cli").ok();
}

#[test]
fn every_library_works_alone_and_beside_all_the_others() {
    let names: Vec<String> = listed("rules")
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".kdl")?.into()))
        .collect();
    let uses: Vec<String> = names.iter().map(|name| format!("use {name}\n")).collect();
    assert!(uses.len() > 20);
    // Interception needs a role to be the protector.
    for lines in uses.iter().filter(|line| !line.contains("party-interception")).chain([&uses.concat()]) {
        Desk::with(&format!("pack mixed version=\"1.0.0\"\n{lines}")).run("test p.kdl").ok();
    }
}
