//! Add-ons, as their authors and a player use them.

use tagalong_runtime::{Error, Options, Pack};

use crate::support::{Desk, Ran, play, project};

const GAME: &str = r#"pack game version="1.2.0" allow=unused
enum role tank healer
stat (int)morale
stat (actor?)friend
tag party
actor mira { tags party }
const (int)size 3
private const (int)secret 7
def (int)size-now "size"
table (int)pay rows=role { role pay; tank 1; healer 2 }
table (int)heat rows=role columns=actor { role mira; tank 1; healer 2 }
event befriend (actor)who { set mira.friend who }
event cheer { add mira.morale 1 }
"#;

const COMPANION: &str = "stat (int)corruption
event corrupt { add mira.corruption 1 }
actor pal
extend table heat { role pal; tank 3; healer 4 }";

fn game() -> Desk {
    let desk = Desk::new();
    write_pack(&desk, "game", GAME);
    desk
}

fn write_pack(desk: &Desk, folder: &str, rules: &str) {
    std::fs::create_dir_all(desk.path(folder)).unwrap();
    desk.write(&format!("{folder}/pack.kdl"), rules);
}

/// `more` ends the `pack` line.
fn add_on(desk: &Desk, name: &str, more: &str, rules: &str) {
    let line = format!("pack {name} version=\"1.0.0\" extends=game game=\"../game\" allow=unused {more}");
    write_pack(desk, name, &format!("{line}\n{rules}\n"));
}

/// With the add-ons `a` and `b`, which are the same but for their names.
fn twins() -> Desk {
    let desk = game();
    add_on(&desk, "a", "", COMPANION);
    add_on(&desk, "b", "", COMPANION);
    desk
}

#[track_caller]
fn fails(desk: &Desk, line: &str) -> Ran {
    let ran = desk.run(line);
    assert_eq!(ran.code, 1, "{}\n{}", ran.out, ran.err);
    ran
}

fn script(desk: &Desk, arguments: &str, lines: &str) -> Ran {
    desk.pipe(&format!("run {arguments} --script - --format json"), lines)
}

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

fn bundled(desk: &Desk, pack: &str) -> Vec<u8> {
    desk.run(&format!("bundle {pack} -o out.tagalong")).ok();
    bytes(desk, "out.tagalong")
}

#[track_caller]
fn link_error(game: &[u8], add_ons: &[&Vec<u8>]) -> Error {
    Pack::link(game, add_ons, Options::default()).err().unwrap()
}

#[test]
fn two_add_ons_may_pick_one_name() {
    let desk = twins();
    script(&desk, "game --with a --with b --save s", r#"{"send": "a::corrupt"}"#).ok();
    let both = "game --with a --with b --load s";
    script(&desk, both, r#"{"get": "a::corruption", "actor": "mira"}"#).ok().says(r#"{"value":1}"#);
    script(&desk, both, r#"{"get": "b::corruption", "actor": "mira"}"#).ok().says(r#"{"value":0}"#);
}

#[test]
fn a_name_that_the_game_has_is_hidden_with_a_warning() {
    let desk = game();
    add_on(&desk, "a", "", r#"const (int)size 9; scenario "both" { check "size == 9 and game::size == 3" }"#);
    desk.run("test a").ok().says("near-miss").says("1 passed");
}

#[test]
fn neither_the_order_nor_the_form_of_the_packs_changes_the_component() {
    let desk = twins();
    desk.run("build game --with a --with b -o first.wasm").ok();
    desk.run("build b --with a -o second.wasm").ok();
    desk.run("bundle game -o game.tagalong").ok();
    desk.run("bundle a -o a.tagalong").ok();
    desk.run("build game.tagalong --with b --with a.tagalong -o third.wasm").ok();
    assert!(bytes(&desk, "first.wasm") == bytes(&desk, "second.wasm"));
    assert!(bytes(&desk, "first.wasm") == bytes(&desk, "third.wasm"));
    assert!(bytes(&desk, "a.tagalong") == bundled(&desk, "a"));
}

#[test]
fn strangers_that_change_one_thing_conflict() {
    let desk = game();
    for rules in ["override const (int)size 4", "override table pay { role pay; tank 5 }", "extend actor mira morale=1"]
    {
        add_on(&desk, "a", "", rules);
        add_on(&desk, "b", "", rules);
        desk.run("check a").ok();
        fails(&desk, "check game --with b --with a").says("add-on-conflict").says("`a` and `b`");
    }
}

#[test]
fn the_add_on_that_comes_after_wins() {
    let desk = game();
    add_on(&desk, "a", "{ after b }", "override const (int)size 4");
    add_on(&desk, "b", "", "override const (int)size 5");
    script(&desk, "game --with a --with b", r#"{"query": "size-now"}"#).ok().says(r#"{"value":4}"#);
    desk.run("check a").ok();
}

#[test]
fn only_needs_gives_another_add_ons_names() {
    let desk = twins();
    let rules = r#"scenario "sees a" { send a::corrupt; check "mira.a::corruption == 1" }"#;
    add_on(&desk, "c", r#"{ needs a version="1" path="../a" }"#, rules);
    desk.run("test c").ok().says("1 passed");
    fails(&desk, "check game --with c").says("missing-add-on");
    add_on(&desk, "c", r#"{ needs a version="2" path="../a" }"#, rules);
    fails(&desk, "check c").says("missing-add-on");
    add_on(&desk, "c", "{ after a }", rules);
    fails(&desk, "check c --with a").says("unknown-name");
}

#[test]
fn an_add_on_fits_only_its_game_and_versions() {
    let desk = game();
    add_on(&desk, "a", r#"fits="1.1""#, "");
    desk.run("check a").ok();
    fails(&desk, "check @packs/first --with a").says("wrong-game");
    add_on(&desk, "a", r#"fits="1.3""#, "");
    fails(&desk, "check a").says("wrong-game").says("1.2.0");
    write_pack(&desk, "a", r#"pack a version="1.0.0" extends=game"#);
    fails(&desk, "check a").says("wrong-game");
    desk.run("check a --game game").ok();
}

#[test]
fn the_cell_between_a_strangers_row_and_column_starts_empty() {
    let desk = twins();
    let rules = r#"extend enum role shade
        extend table pay { role pay; shade 5 }
        extend table heat { role mira; shade 6 }
        def (int)heat-of (actor)who "heat[shade, who]""#;
    add_on(&desk, "c", "", rules);
    let ask = r#"{"query": "c::heat-of", "args": {"who": "a::pal"}}"#;
    script(&desk, "game --with a --with c", ask).ok().says(r#"{"value":0}"#);
    add_on(&desk, "c", "", "extend enum role shade");
    fails(&desk, "check c").says("table-shape");
}

#[test]
fn what_is_private_is_out_of_reach() {
    let desk = game();
    for rules in [r#"def (int)mine "secret""#, "override const (int)secret 1"] {
        add_on(&desk, "a", "", rules);
        fails(&desk, "check a").says("error: private");
    }
    add_on(&desk, "a", "", "const (int)secret 1");
    desk.run("check a --deny-warnings").ok();
}

#[test]
fn an_ejected_library_plays_the_same_and_can_be_changed() {
    let desk = Desk::new();
    let rules = "pack p version=\"1.0.0\"\nuse party-roles\nextend enum zone camp\nactor mira { tags recruitable }";
    write_pack(&desk, "p", rules);
    script(&desk, "p --save s", r#"{"send": "recruit", "args": {"who": "mira"}}"#).ok();
    let before = script(&desk, "p --load s", r#"{"digest": true}"#).ok();
    desk.run("eject party p").ok();
    assert_eq!(script(&desk, "p --load s", r#"{"digest": true}"#).ok().out, before.out);
    let library = desk.read("p/libraries/party.kdl");
    desk.write("p/libraries/party.kdl", library.replace("starting-morale 60", "starting-morale 45"));
    script(&desk, "p", r#"{"get": "morale", "actor": "mira"}"#).ok().says(r#"{"value":45}"#);
    assert_ne!(desk.run("eject party p").code, 0);
}

#[test]
fn an_add_on_reads_no_file_outside_itself() {
    let desk = game();
    desk.write("outside.kdl", "const (int)outside 1");
    desk.write("outside.csv", "Gift\nBeer\n");
    for rules in [r#"use "../outside.kdl""#, r#"enum gift from="../outside.csv""#] {
        add_on(&desk, "a", "", rules);
        fails(&desk, "check game --with a --format json").says("reads no file outside itself");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_no_way_out() {
    let desk = game();
    desk.write("outside.csv", "Gift\nBeer\n");
    add_on(&desk, "a", "", r#"enum gift from="gifts.csv""#);
    std::os::unix::fs::symlink(desk.path("outside.csv"), desk.path("a/gifts.csv")).unwrap();
    fails(&desk, "check game --with a --format json").says("reads no file outside itself");
}

#[test]
fn an_old_save_takes_an_add_on_and_an_untouched_one_goes_silently() {
    let desk = twins();
    script(&desk, "game --save s", r#"{"send": "cheer"}"#).ok();
    script(&desk, "game --with a --load s --save s", r#"{"send": "cheer"}"#).ok();
    script(&desk, "game --load s", r#"{"get": "morale", "actor": "mira"}"#).ok().says(r#"{"value":2}"#);
}

#[test]
fn a_touched_add_on_goes_only_when_asked() {
    let desk = twins();
    script(&desk, "game --with a --with b --save s", r#"{"send": "befriend", "args": {"who": "a::pal"}}"#).ok();
    let ask = r#"{"get": "friend", "actor": "mira"}"#;
    script(&desk, "game --with a --load s", ask).ok().says("a::pal");
    assert_eq!(script(&desk, "game --with b --load s", ask).says("`a` 1.0.0").code, 1);
    script(&desk, "game --load s --drop-missing", ask).ok().says("actor a::pal").says(r#"{"value":null}"#);
}

#[test]
fn a_host_links_bundles_and_drops_what_is_missing() {
    let desk = twins();
    let (game, a, b) = (bundled(&desk, "game"), bundled(&desk, "a"), bundled(&desk, "b"));
    let mut world = Pack::link(&game, &[&b, &a], Options::default()).unwrap().world(0).unwrap();
    play(&mut world, r#"{"send": "a::corrupt"}"#);
    let save = world.save().unwrap();
    let mut without = Pack::link(&game, &[&b], Options::default()).unwrap().world(0).unwrap();
    assert_eq!(without.load(&save).unwrap_err().code, "missing-add-on");
    assert!(without.load_dropping_missing(&save).unwrap().iter().any(|gone| gone == "stat a::corruption"));
}

#[test]
fn linking_says_what_is_wrong() {
    let desk = game();
    add_on(&desk, "a", "", "override const (int)size 4");
    add_on(&desk, "b", "", "override const (int)size 5");
    add_on(&desk, "c", r#"{ needs a path="../a" }"#, "");
    add_on(&desk, "d", r#"fits="=1.2.0""#, "");
    let [game, a, b, c, d] = ["game", "a", "b", "c", "d"].map(|pack| bundled(&desk, pack));
    write_pack(&desk, "game", r#"pack game version="2.0.0""#);
    let later = bundled(&desk, "game");
    assert_eq!(link_error(&game, &[&a[..a.len() / 2].to_vec()]).code, "bad-bundle");
    assert_eq!(link_error(&game, &[&game]).code, "bad-bundle");
    assert_eq!(link_error(&game, &[&c]).code, "missing-add-on");
    assert_eq!(link_error(&later, &[&d]).code, "wrong-game");
    let (conflict, broken) = (link_error(&game, &[&b, &a]), link_error(&later, &[&a]));
    assert_eq!([conflict.code.as_str(), broken.code.as_str()], ["add-on-conflict", "bad-add-on"]);
    assert!(conflict.message.lines().next().unwrap().contains("`a` and `b`"), "{conflict}");
    assert!(broken.message.lines().next().unwrap().contains("`a`"), "{broken}");
}

#[test]
fn the_shipped_add_ons_pass_alone_and_together() {
    let desk = Desk::new();
    desk.run("test @add-ons/nyx --deny-warnings").ok().says("nyx::");
    desk.run("test @add-ons/zed --deny-warnings").ok().says("zed::");
    desk.run("test @packs/ember --with @add-ons/nyx --with @add-ons/zed --deny-warnings").ok();
    desk.run("fmt --check @add-ons").ok();
}

#[test]
fn an_add_on_brings_its_translations() {
    let desk = Desk::new();
    let lines = r#"{"language": "de"}
        {"send": "speak", "args": {"who": "zed::zed", "about": "kill"}}"#;
    script(&desk, "@packs/ember --with @add-ons/zed", lines).ok().says("Eine Fußnote.");
}

#[test]
fn ordinary_play_of_ember_touches_no_add_on() {
    let desk = Desk::new();
    let all = "@packs/ember --with @add-ons/nyx --with @add-ons/zed";
    desk.run(&format!("run {all} --script @packs/ember/script.jsonl --save s")).ok();
    script(&desk, &format!("{all} --load s --save s"), r#"{"advance": 10080}"#).ok();
    script(&desk, "@packs/ember --load s", "").ok();
}

#[test]
fn only_a_real_change_touches_an_add_on() {
    let desk = game();
    add_on(&desk, "a", "", "actor pal morale=5 { tags party }\nunlock proud when=\"mira.morale > 0\"");
    for (line, is_touched) in [
        (r#"{"set": "morale", "actor": "a::pal", "value": 5}"#, false),
        (r#"{"set": "morale", "actor": "a::pal", "value": 0}"#, true),
        (r#"{"tag": "party", "actor": "a::pal"}"#, false),
        (r#"{"untag": "party", "actor": "a::pal"}"#, true),
        (r#"{"send": "cheer"}"#, true),
    ] {
        script(&desk, "game --with a --save s", line).ok();
        assert_eq!(script(&desk, "game --load s", "").code, i32::from(is_touched), "{line}");
    }
}

#[test]
fn a_released_bundle_can_be_inspected_and_checked_against() {
    let desk = twins();
    bundled(&desk, "a");
    let about = &desk.run("inspect out.tagalong --format json").ok().lines()[0];
    assert_eq!([&about["pack"], &about["extends"]], ["a", "game"]);
    desk.run("check a --against out.tagalong").ok();
    add_on(&desk, "a", "", &COMPANION.replace("corruption", "taint"));
    fails(&desk, "check a --against out.tagalong").says("breaks-saves");
}

#[test]
fn the_games_tests_cannot_stop_a_player() {
    let desk = game();
    desk.write("game/tests.kdl", "scenario cheering { send cheer }");
    add_on(&desk, "a", "", "override event cheer (int)by { add mira.morale by }");
    desk.run("build game --with a -o p.wasm").ok();
    Pack::link(&bundled(&desk, "game"), &[bundled(&desk, "a")], Options::default()).unwrap();
    fails(&desk, "test game --with a").says("tests.kdl");
}

#[test]
fn an_add_on_cannot_change_how_the_games_state_is_saved() {
    let desk = game();
    for changed in ["stat (number)morale", "stat (int)morale by=role"] {
        add_on(&desk, "a", "", &format!("override {changed}"));
        fails(&desk, "check a").says("cannot change how `morale` is saved");
    }
    add_on(&desk, "a", "", "override stat (int)morale max=9");
    desk.run("check a").ok();
}

#[test]
fn two_add_ons_may_use_one_library_that_overrides_the_games() {
    let desk = Desk::new();
    write_pack(&desk, "game", "pack game version=\"1.0.0\"\nuse party-roles\n");
    add_on(&desk, "a", "", "use combat");
    add_on(&desk, "b", "", "use combat");
    desk.run("check game --with a --with b").ok();
}

/// Each block of the guide that is marked `file=` is added to that file.
#[test]
fn the_guides_add_on_passes() {
    let desk = Desk::new();
    write_pack(&desk, "pip", "");
    let guide = std::fs::read_to_string(project("docs/add-ons.md")).unwrap();
    for (name, text) in guide.split("\n```").filter_map(|block| block.strip_prefix("text file=")?.split_once('\n')) {
        let before = std::fs::read_to_string(desk.path(name)).unwrap_or_default();
        desk.write(name, format!("{before}{text}\n"));
    }
    desk.run("test pip --game @packs/ember --deny-warnings").ok().says("1 passed");
}
