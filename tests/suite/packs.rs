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
